// What people type and what models send is understood, or refused with the reason.
package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
)

func TestObjectivesThatLookLikeSomethingElse(t *testing.T) {
	s := tell(t)
	for typed, objective := range map[string]string{
		"/goal clear all the type errors":         "clear all the type errors",
		"/goal pause the rollout":                 "pause the rollout",
		"/goal\nFix it\n  - and `don't` --force":  "Fix it\n  - and `don't` --force",
		"/goal make cargo fmt --check pass":       "make cargo fmt --check pass",
		"/goal -- /goal status\u2028should print": "/goal status\u2028should print",
	} {
		s.send(typed)
		assert.Equal(t, objective, s.get("objective"))
		assert.True(t, strings.HasPrefix(last(s.requests(Worker)).Last(), objective+"\n\nThe message above"), objective)
		s.isComplete()
	}
}

func TestARefusalNamesItsCauseAndGivesTheTextBack(t *testing.T) {
	s := tell(t)
	for typed, cause := range map[string]string{
		"/goal Fix it --auto":                  "flags come first",
		"/goal --tokens lots Fix it":           `--tokens "lots"`,
		"/goal --chek x Fix it":                "Did you mean --check?",
		`/goal --check "npm test Fix it`:       "never closed",
		"/goal --protect ../other Fix it":      "outside the workspace",
		"/goal resume":                         "no goal",
		"/goal " + strings.Repeat("x", 16_001): "16,000",
	} {
		s.has(s.send(typed), cause)
		assert.Equal(t, typed, s.givenBack())
	}
	s.has(s.send("/goal help"), "--check CMD", "resume")
	s.asked(0, 0)
}

func TestAReplyToAVerifiedGoalStartsNoOther(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix))
	s.has(s.send(checked+"Add a --check flag"), "--check was read as text")
	for _, typed := range []string{"/goal commit", "/goal pr", "/goal accept 1. yes 2. no"} {
		s.has(s.send(typed), "No goal was set")
	}
	s.isComplete()
	s.asked(2, 1)
}

func TestReplacingAnUnfinishedGoalNeedsAYes(t *testing.T) {
	s := tell(t)
	s.send(checked + "First")

	s.startAside(checked + "Never answered")
	s.sees("Replace the unfinished goal?")
	s.has(s.send("/goal status"), "First")

	s.startAside(checked + "Declined")
	s.has(s.answer("confirm", Fields{"confirmed": false}).Raw, "Now: First", "New: Declined")
	s.sees("was kept")

	s.startAside(checked + "Accepted")
	s.answer("confirm", Fields{"confirmed": true})
	s.sees("not complete")
	s.settle()
	assert.Equal(t, "Accepted", s.get("objective"))
	s.asked(2, 0)
}

func TestEditKeepsTasksAndSpend(t *testing.T) {
	s := tell(t)
	s.worker(Do(plan(fileTask("a"))))
	s.send(checked + "--require One --require Two First words")

	s.startAside("/goal edit")
	assert.Equal(t, "First words", s.answer("editor", Fields{"value": "Second words"}).Get("prefill").Str)
	s.sees("Goal changed")
	s.send("/goal edit --require Three --time 90 min --tokens=1.5M")

	assert.JSONEq(t, `["Second words", "Three"]`, s.get("requirements.#.text"))
	assert.JSONEq(t, `[5400, 1500000, 200, "a"]`, s.get("[limits.seconds,limits.tokens,spent.tokens,tasks.0.id]"))
	s.asked(2, 0)
}

func TestDefaultsComeFromTrustedSettings(t *testing.T) {
	s := tell(t)
	s.settings(Fields{"goal": Fields{"rounds": 3, "checkTimeout": "2m"}})
	s.files(".pi/settings.json", `{"goal": {"check": ["echo from the project"]}}`)

	s.open("--no-approve")
	s.has(s.send("/goal Look around"), "has not loaded goal.check from .pi/settings.json", "does not trust")
	s.asked(0, 0)
	s.send("/goal --check none Look around")
	assert.JSONEq(t, `[3, 120, []]`, s.get("[limits.rounds,limits.checkTimeout,checks]"))

	s.open("--approve")
	s.send("/goal --rounds 5 Look around")
	assert.JSONEq(t, `[5, 120, ["echo from the project"]]`, s.get("[limits.rounds,limits.checkTimeout,checks]"))

	s.settings(Fields{"goal": Fields{"checks": []string{"true"}}})
	s.open()
	s.has(s.send("/goal Look around"), "goal.checks is not a setting. Did you mean goal.check?")
}

func TestSloppyArgumentsAreRepairedAndEraseNothing(t *testing.T) {
	s := tell(t)
	s.worker(Do(
		Goal("PLAN", "tasks", `[{"id": 1, "title": "One", "check": "test -f 1.txt"}, {"id": 2, "check": "test -f 2.txt", "dependsOn": 1}]`, "id", nil),
		Goal("plan", "tasks", Fields{"id": "2", "title": "Two", "check": "", "review": nil, "depends_on": []string{}, "optional": nil}, "remove", []string{}),
		Write("1.txt", ""), Goal("Done", "task_id", 1, "tasks", []string{}, "remove", "", "note", nil, "check", ""),
		Goal("finish"),
	))
	s.send("/goal Write two files")

	s.tasksAre("1:done 2:ready")
	assert.JSONEq(t, `["Two", "test -f 2.txt", ["1"]]`, s.get("tasks.1.[title,check,depends_on]"))
	s.has(last(s.results()), "action", `"audit"`)
}

func TestWithoutCredentialsNothingStarts(t *testing.T) {
	s := tell(t)
	s.sh("rm ~/.pi/agent/models.json")
	s.has(s.send("/goal Fix it"), "/login")
}
