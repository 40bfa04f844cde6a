// What people type and what models send is understood, or refused with the reason.
package transcripts_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestObjectivesThatLookLikeSomethingElse(t *testing.T) {
	s := tell(t)
	for _, c := range []struct{ typed, objective string }{
		{"/goal clear all the type errors", "clear all the type errors"},
		{"/goal pause the rollout", "pause the rollout"},
		{"/goal\nFix it\n  - and `don't` --force", "Fix it\n  - and `don't` --force"},
		{"/goal make cargo fmt --check pass", "make cargo fmt --check pass"},
		{"/goal -- /goal status\u2028should print", "/goal status\u2028should print"},
	} {
		s.Send(c.typed)
		assert.Equal(t, c.objective, s.Get("objective"))
		assert.True(t, strings.HasPrefix(Last(s.Requests(Worker)).Last(), c.objective+"\n\nThe message above"), c.objective)
		s.IsComplete()
	}
}

func TestARefusalNamesItsCauseAndGivesTheTextBack(t *testing.T) {
	s := tell(t)
	for _, c := range []struct{ typed, cause string }{
		{"/goal Fix it --auto", "flags come first"},
		{"/goal --tokens lots Fix it", `--tokens "lots"`},
		{"/goal --chek x Fix it", "Did you mean --check?"},
		{`/goal --check "npm test Fix it`, "never closed"},
		{"/goal --protect ../other Fix it", "outside the project"},
		{"/goal resume", "no goal"},
		{"/goal " + strings.Repeat("x", 16_001), "16,000"},
	} {
		s.Has(s.Send(c.typed), c.cause)
		assert.Equal(t, c.typed, s.GivenBack())
	}
	s.Has(s.Send("/goal help"), "--check CMD", "resume")
	s.Asked(0, 0)
}

func TestAReplyToAVerifiedGoalStartsNoOther(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix))
	s.Has(s.Send(Checked+"Add a --check flag"), "--check was read as text")
	for _, typed := range []string{"/goal commit it", "/goal pr", "/goal accept 1. yes 2. no"} {
		s.Has(s.Send(typed), "No goal was set")
	}
	s.IsComplete()
	s.Asked(2, 1)
}

func TestReplacingAnUnfinishedGoalNeedsAYes(t *testing.T) {
	s := tell(t)
	s.Send(Checked + "First")

	s.StartAside(Checked + "Never answered")
	s.Sees("Replace the unfinished goal?")
	s.Has(s.Send("/goal status"), "First")

	s.StartAside(Checked + "Declined")
	s.Has(s.Answer("confirm", Fields{"confirmed": false}).Raw, "Now: First", "New: Declined")
	s.Sees("was kept")
	s.AwaitCommand()

	s.StartAside(Checked + "Accepted")
	s.Answer("confirm", Fields{"confirmed": true})
	s.Sees("not complete")
	s.AwaitCommand()
	assert.Equal(t, "Accepted", s.Get("objective"))
	s.Asked(2, 0)
}
