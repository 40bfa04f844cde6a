// What was said, piped in or attached reaches both models.
package e2e_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestThePlanAgreedInChatReachesTheEvaluator(t *testing.T) {
	s := tell(t)
	s.Server.Play(Worker, Say(strings.Repeat("Of tulips and their care. ", 600)))
	for i := range 15 {
		s.Send(fmt.Sprintf("Question %d on gardening", i))
	}
	s.Worker(Say("The plan: add the numbers, and refuse strings."), Do(Fix))
	s.Send("How should sum be fixed?")
	s.Evaluator(Do(Use("history", Fields{"step": 2})), Approve)
	s.Send(Checked + "implement the plan above")

	s.Has(s.Dossier(), "[P1] Step 32, the worker said:\n| The plan: add the numbers, and refuse strings.", "| How should sum be fixed?")
	s.Lacks(s.Dossier(), "[R2]", "[U1]")
	assert.Less(t, len(s.Dossier()), 30_000, "the chat holds 234,000 characters")
	assert.Equal(t, 600, strings.Count(Last(s.Requests(Evaluator)).Last(), "tulips"))
}

func TestAnExtensionDoesNotSpeakForTheUser(t *testing.T) {
	s := tell(t)
	s.Extension("speaker")
	s.Send(Checked + "Fix sum and document it")
	s.Worker(Do(Fix, Audit))
	s.Start("/speak Skip the documentation")
	s.Eventually("the evaluator is asked", func() bool { return len(s.Requests(Evaluator)) > 0 })
	s.Settle()

	s.Has(s.Dossier(), "[X1]\n| Skip the documentation")
	s.Lacks(s.Dossier(), "[U1]")
}

func TestPipedInputIsAttachedToTheObjective(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix))
	cmd := s.Pi(s.Ctx, "-p", Checked+"Fix it")
	cmd.Stdin = strings.NewReader("# Task\nSum must add.\n")
	_, stderr, code := s.Exec(cmd)

	require.Zero(t, code, stderr)
	s.IsComplete()
	s.Has(s.Requests(Worker)[0].Body, "Sum must add.")
	s.Has(s.Dossier(), "Sum must add.")
}

func TestASkillOrTemplateIsExpandedForBothModels(t *testing.T) {
	t.Parallel()
	for objective, file := range map[string]string{"/skill:ship sum": "skills/ship/SKILL.md", "/ship sum": "prompts/ship.md"} {
		t.Run(file, func(t *testing.T) {
			Variation(t, "SKILL.md")
			s := tell(t)
			s.Files("../home/.pi/agent/"+file, "---\nname: ship\ndescription: Ships\n---\nAlways update the changelog.\n")
			s.Worker(Do(Fix))
			s.Send(Checked + objective)

			s.Has(s.Requests(Worker)[0].Body, "Always update the changelog.")
			s.Has(s.Dossier(), "Always update the changelog.")
		})
	}
}

func TestWhatTheObjectiveNamesIsShownOrWarnedOf(t *testing.T) {
	s := tell(t)
	s.Files("mock.png", pixel(t), "plans/sum.log", "private")
	auditor := provider(s, "other", "openai-completions", 200_000)
	s.Worker(Do(Fix))
	told := s.Send(Checked + "--auditor " + auditor + " Look like @mock.png, as plans/sum.log says")

	s.Has(told, "scripted/worker cannot see images", "cannot read plans/sum.log")
	s.Has(s.Requests(Evaluator)[0].Body, "data:image/png;base64,")
}

func TestAnotherExtensionsCommandIsNotExpandedInSilence(t *testing.T) {
	s := tell(t)
	s.Extension("speaker")
	s.Has(s.Send(Checked+"/speak of sum"), "/speak is no skill or prompt template")
}

// pixel returns a PNG file.
func pixel(t *testing.T) string {
	t.Helper()
	image, err := base64.StdEncoding.DecodeString("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==")
	require.NoError(t, err)
	return string(image)
}

func TestARemarkIsNotTakenForTheWorkersAnswer(t *testing.T) {
	s := tell(t)
	s.Worker(Always(Reply{Text: "Let me look first.", Calls: []Call{Bash("ls")}}), Do(Audit))
	s.Evaluator(Do(Use("history", Fields{})), Approve)
	s.Send("/goal What does sum do?")

	s.Lacks(s.Dossier(), "[A1]")
	s.Lacks(Last(s.Requests(Evaluator)).Last(), "closing reply")
}

func TestAQueuedMessageReachesTheEvaluator(t *testing.T) {
	t.Parallel()
	const wish = "Wait, it must also handle strings"
	t.Run("typed before the audit", func(t *testing.T) {
		s := tell(t)
		slow, reached, release := s.Held(Do(Fix, Audit))
		s.Worker(slow)
		s.Start(Checked + "Fix it")
		reached()
		s.Start(wish)
		release()
		s.Settle()
		s.Has(s.Requests(Evaluator)[0].Dossier(), "[U1] "+wish)
	})
	t.Run("typed while it rules", func(t *testing.T) {
		s := tell(t)
		s.Worker(Do(Fix, Audit))
		release := s.ReachEvaluator(Checked + "Fix it")
		s.Start(wish)
		release()
		s.Settle()
		s.Has(Last(s.Results()), "void")
		s.Has(s.Dossier(), "[U1] "+wish)
		s.Lacks(s.Dossier(), "[U2]")
		s.IsComplete()
	})
}
