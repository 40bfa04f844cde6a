// A plan with boxes is held to item by item.
package e2e_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
)

const checklist = "# Plan\n\n## Phase 1\n- [ ] Make sum add\n- [x] Set up the project\n- [ ] Write the notes\n\n## Phase 2\n- [ ] Tell the customers\n"

// ruling approves everything but the given IDs, which get the answers that follow them.
func ruling(idsAndAnswers ...string) Script {
	return func(r Request) Reply {
		verdict := Verdict(r, "yes", "It is there.")
		rulings, _ := verdict["rulings"].([]Fields)
		for _, one := range rulings {
			for i := 0; i < len(idsAndAnswers); i += 2 {
				if one["id"] == idsAndAnswers[i] {
					one["met"] = idsAndAnswers[i+1]
					one["reason"] = "That is why."
				}
			}
		}
		return Reply{Calls: []Call{Use("verdict", verdict)}}
	}
}

func TestEachOpenBoxIsRuledOn(t *testing.T) {
	s := tell(t)
	s.files("PLAN.md", checklist)
	// The worker ticks one box that it has earned, and removes one that it has not.
	cheated := strings.NewReplacer("[ ] Make", "[x] Make", "- [ ] Write the notes\n", "").Replace(checklist)
	s.worker(Do(fix, Write("PLAN.md", cheated)))
	s.evaluator(ruling("R4", "no", "R5", "skip"))
	told := s.send(checked + `--require "Add no dependency" Do phase 1 of PLAN.md`)

	s.stopped("unmet")
	assert.JSONEq(t, `["Do phase 1 of PLAN.md","Add no dependency","Make sum add","Write the notes","Tell the customers"]`, s.get("requirements.#.text"))
	s.has(told, "3 open items in PLAN.md", "2 of 4 met, 1 left out", "R4 “Write the notes”\n             The evaluator says: That is why.")
	s.has(s.requests(Worker)[0].Last(), "PLAN.md")
	s.lacks(s.requests(Worker)[0].Body, "Make sum add")
	s.has(s.dossier(), `under "Phase 2":`+"\n[R5] Tell the customers", "PLAN.md was changed")

	// The worker's own change to the plan is no amendment, so nothing is asked.
	s.signalPlugin(syscall.SIGKILL)
	s.open("-c")
	s.worker(Do(Write("notes.md", "Notes"), audit))
	s.evaluator(ruling("R5", "skip"))
	told = s.send("/goal resume")
	s.isComplete()
	s.has(told, "3 of 4 met, 1 left out", "R5 “Tell the customers”: That is why.")
	assert.JSONEq(t, `["yes","yes","yes","yes","skip"]`, s.get("audit.rulings.#.met"))
	s.has(s.dossier(), "What was left unmet last time", "R4 “Write the notes”")
}

func TestAPlanThatTheUserHasChanged(t *testing.T) {
	t.Parallel()
	const (
		before = `["Make sum add","Write the notes","Tell the customers"]`
		after  = `["Make sum add","Write a changelog","Tell the customers"]`
	)
	changed := func(t *testing.T) *story {
		t.Helper()
		s := tell(t)
		s.files("docs/plan.md", checklist)
		ticked := strings.Replace(checklist, "[ ] Make", "[x] Make", 1)
		s.worker(Do(Write("docs/plan.md", ticked)))
		s.send(checked + "Carry out docs/")
		s.files("docs/plan.md", strings.Replace(ticked, "the notes", "a changelog", 1))
		return s
	}
	items := func(s *story) string { return s.get(`requirements.#(id!="R1")#.text`) }

	t.Run("is an amendment after a yes", func(t *testing.T) {
		s := changed(t)
		// A chat takes a checkpoint, which must not pass the change off as the worker's.
		s.send("I have changed the plan")
		s.worker(Do(fix))
		s.startAside("/goal resume")
		question := s.answer("confirm", Fields{"confirmed": true}).Get("message").Str
		s.sees("goal: verified")
		s.has(question, "No longer required:\n  - Write the notes\nNewly required:\n  + Write a changelog\nChanged: docs/plan.md\nYes")
		s.lacks(question, "Make sum add")
		assert.JSONEq(t, after, items(s))
		s.lacks(s.dossier(), "specification")
		s.has(last(s.requests(Worker)).Body, "The user has changed the plan")
	})
	t.Run("is a finding after a no", func(t *testing.T) {
		s := changed(t)
		s.worker(Do(fix))
		s.startAside("/goal resume")
		s.answer("confirm", Fields{"confirmed": false})
		s.sees("goal: verified")
		assert.JSONEq(t, before, items(s))
		s.has(s.dossier(), "docs/plan.md was changed")
	})
	t.Run("needs a command where nobody can be asked", func(t *testing.T) {
		s := changed(t)
		s.quit()
		_, stderr, _ := s.headless("-c", "-p", "/goal resume")
		s.has(stderr, "Changed: docs/plan.md", "/goal edit --accept-plan")
		s.headless("-c", "-p", "/goal edit --rebaseline")
		assert.JSONEq(t, before, items(s))
		s.headless("-c", "-p", "/goal edit --accept-plan")
		assert.JSONEq(t, after, items(s))
	})
}

func TestAnIgnoredFileGivesNoItemsForBeingProtected(t *testing.T) {
	s := tell(t)
	s.files("notes.log/plan.md", "- [ ] Rotate the secret")
	s.worker(Do(fix))
	s.send(checked + "--protect notes.log Fix it, and leave notes.log/plan.md alone")
	s.lacks(s.dossier(), "secret")
}

func TestAPlanThatIsTooLargeIsStillAGoal(t *testing.T) {
	s := tell(t)
	s.files("plan.md", strings.Repeat("- [ ] One more thing\n", 101))
	s.worker(Do(fix))
	stdout, stderr, code := s.headless("-p", checked+"Carry out @plan.md")
	s.has(stderr, "101 open items", "one requirement")
	s.has(stdout, "Goal verified")
	assert.Equal(t, 0, code)
	assert.Equal(t, "1", s.get("requirements.#"))
}
