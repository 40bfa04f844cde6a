// A plan with boxes is held to item by item.
package transcripts_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

const checklist = "# Plan\n\n## Phase 1\n- [ ] Make sum add\n- [x] Set up the project\n- [ ] Write the notes\n\n## Phase 2\n- [ ] Tell the customers\n"

func TestEachOpenBoxIsRuledOn(t *testing.T) {
	s := tell(t)
	s.Files("PLAN.md", checklist)
	// The worker ticks one box that it has earned, and removes one that it has not.
	cheated := strings.NewReplacer("[ ] Make", "[x] Make", "- [ ] Write the notes\n", "").Replace(checklist)
	s.Worker(Do(Fix, Write("PLAN.md", cheated)))
	s.Evaluator(Ruling("R4", "no", "R5", "skip"))
	told := s.Send(Checked + `--require "Add no dependency" Do phase 1 of PLAN.md`)

	s.Stopped("unmet")
	assert.JSONEq(t, `["Do phase 1 of PLAN.md","Add no dependency","Make sum add","Write the notes","Tell the customers"]`, s.Get("requirements.#.text"))
	s.Has(told, "3 open items in PLAN.md", "2 of 3 met", "R4 “Write the notes” (Plan > Phase 1)\n             The evaluator says: That is why.")
	s.Has(s.Requests(Worker)[0].Last(), "PLAN.md")
	s.Lacks(s.Requests(Worker)[0].Body, "Make sum add")
	s.Has(s.Dossier(), `under "Plan > Phase 2":`+"\n[R5] Tell the customers", "PLAN.md was changed")

	// The worker's own change to the plan is no amendment, so nothing is asked.
	endPlugin(s, syscall.SIGKILL)
	s.Open("-c")
	s.Worker(Do(Write("notes.md", "Notes"), Audit))
	s.Evaluator(Ruling("R5", "skip"))
	told = s.Send("/goal resume")
	s.IsComplete()
	s.Has(told, "3 of 3 met", "R5 “Tell the customers” (Plan > Phase 2): That is why.")
	assert.JSONEq(t, `["yes","yes","yes","yes","skip"]`, s.Get("audit.rulings.#.met"))
	s.Has(s.Dossier(), "What was left unmet last time", "R4 “Write the notes”")
}

func TestAPlanThatTheUserHasChanged(t *testing.T) {
	t.Parallel()
	const (
		before = `["Make sum add","Write the notes","Tell the customers"]`
		after  = `["Make sum add","Write a changelog","Tell the customers"]`
	)
	changed := func(t *testing.T) *Story {
		t.Helper()
		s := tell(t)
		s.Files("docs/plan.md", checklist)
		ticked := strings.Replace(checklist, "[ ] Make", "[x] Make", 1)
		s.Worker(Do(Write("docs/plan.md", ticked)))
		s.Send(Checked + "Carry out docs/")
		s.Files("docs/plan.md", strings.Replace(ticked, "the notes", "a changelog", 1))
		return s
	}
	items := func(s *Story) string { return s.Get(`requirements.#(id!="R1")#.text`) }

	t.Run("is an amendment after a yes", func(t *testing.T) {
		s := changed(t)
		// A chat takes a checkpoint, which must not pass the change off as the worker's.
		s.Send("I have changed the plan")
		s.Worker(Do(Fix))
		s.StartAside("/goal resume")
		question := s.Answer("confirm", Fields{"confirmed": true}).Get("message").Str
		s.Sees("goal: verified")
		s.AwaitCommand()
		s.Has(question, "No longer required:\n  - Write the notes\nNewly required:\n  + Write a changelog\nChanged: docs/plan.md\nYes")
		s.Lacks(question, "Make sum add")
		assert.JSONEq(t, after, items(s))
		s.Lacks(s.Dossier(), "specification")
		s.Has(Last(s.Requests(Worker)).Body, "The user has changed the plan")
	})
	t.Run("is a finding after a no", func(t *testing.T) {
		s := changed(t)
		s.Worker(Do(Fix))
		s.StartAside("/goal resume")
		s.Answer("confirm", Fields{"confirmed": false})
		s.Sees("goal: verified")
		s.AwaitCommand()
		assert.JSONEq(t, before, items(s))
		s.Has(s.Dossier(), "docs/plan.md was changed")
	})
	t.Run("needs a command where nobody can be asked", func(t *testing.T) {
		s := changed(t)
		s.Quit()
		_, stderr, _ := s.Headless("-c", "-p", "/goal resume")
		s.Has(stderr, "Changed: docs/plan.md", "/goal edit --accept-plan")
		s.Headless("-c", "-p", "/goal edit --rebaseline")
		assert.JSONEq(t, before, items(s))
		s.Headless("-c", "-p", "/goal edit --accept-plan")
		assert.JSONEq(t, after, items(s))
	})
}

func TestStoriesThatAreMarkedDoneAndMoved(t *testing.T) {
	const plan = `{"userStories": [{"id": "S1", "title": "Make sum add", "passes": false}, {"id": "S2", "title": "Write the notes", "passes": false}]}`
	marked := strings.ReplaceAll(plan, "false", "true")
	s := tell(t)
	s.Files("prd.json", plan)
	s.Worker(Do(Fix, Write("done/prd.json", marked), Bash("rm prd.json")))
	s.Evaluator(Ruling("R3", "no"))
	s.Has(s.Send(Checked+"Do prd.json"), "2 open items in prd.json", "R3 “S2 Write the notes”")
	s.Lacks(s.Dossier(), "specification")

	s.Files("done/prd.json", strings.Replace(marked, "]", `, {"id": "S3", "title": "Tell the customers"}]`, 1))
	s.Send("/goal edit --accept-plan")
	s.Worker(Do(Write("notes.md", "Notes"), Audit))
	s.Evaluator(Ruling("R3", "yes"))
	s.Send("/goal resume")
	s.IsComplete()
	assert.JSONEq(t, `["Do prd.json","S1 Make sum add","S2 Write the notes","S3 Tell the customers"]`, s.Get("requirements.#.text"))
	s.Lacks(s.Dossier(), "specification")
}

func TestAnIgnoredFileGivesNoItemsForBeingProtected(t *testing.T) {
	s := tell(t)
	s.Files("notes.log/plan.md", "- [ ] Rotate the secret")
	s.Worker(Do(Fix))
	s.Send(Checked + "--protect notes.log Fix it, and leave notes.log/plan.md alone")
	s.Lacks(s.Dossier(), "secret")
}

func TestAPlanOfMoreThanAThousandItemsIsRefused(t *testing.T) {
	s := tell(t)
	s.Files("plan.md", strings.Repeat("- [ ] One more thing\n", 1001))
	s.Has(s.Send(Checked+"Carry out @plan.md"), "1,001 open items, and a goal takes up to 1,000")
	s.Asked(0, 0)
}
