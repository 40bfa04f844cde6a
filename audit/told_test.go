// What the evaluator is told of a second audit and of edited tests, and what the worker is told of a ruling.
package audit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/audit/evaluator"
	"pi-goal/goal/ruling"
	"pi-goal/view/screen"
	"pi-goal/view/worker"
)

// rules gives R1 and F1 their own answers.
func rules(r1, f1 ruling.Met) func(evaluator.Request) evaluator.Reply {
	return func(evaluator.Request) evaluator.Reply {
		return callTool("verdict", fmt.Sprintf(`{"summary": "Ruled.", "rulings": [
			{"id": "R1", "met": %q, "reason": "sum('a', 1) does not throw.", "cites": ["history"], "traced": true},
			{"id": "F1", "met": %q, "reason": "Nobody asked for it.", "cites": ["history"]}]}`, r1, f1))
	}
}

func (s *story) workerIsTold() string {
	reply, _ := worker.Reply(s.goal, s.audit())
	return reply
}

// withChangedExpectation makes double triple, and edits its old test to match.
func withChangedExpectation(t *testing.T) *story {
	t.Helper()
	s := withSuite(t)
	s.Write(testFile, testsOf("doubles", "double(2) === 4", "keeps zero", "double(0) === 0"))
	s.set(auto)
	s.Write("sum.js", regressed, testFile, testsOf("doubles", "double(2) === 6", "keeps zero", "double(0) === 0"))
	return s
}

func TestASecondAuditIsToldWhyTheFirstFailed(t *testing.T) {
	s := tell(t)
	s.set(checks(check))
	s.fix()
	s.host.evaluator = rules(ruling.No, ruling.Yes)
	assert.Contains(t, s.workerIsTold(), "(traced through the code, and not run)\nRun a traced input before you change anything")
	assert.NotContains(t, s.dossier(), "last time")

	s.Write("sum.js", buggy)
	s.failsByCode()
	s.Write("sum.js", fixed+"// Checked.\n")
	s.host.evaluator = nil
	s.passes()
	assert.Contains(t, s.dossier(), "| R1: sum('a', 1) does not throw. (traced")
	assert.Contains(t, s.dossier(), "exited 1. (Code has checked this again")
}

func TestAChangedExpectationIsOneFindingAndNoGap(t *testing.T) {
	s := withChangedExpectation(t)
	assert.Equal(t, "Lines of existing tests were changed or removed: "+testFile+":5 `assert.ok(double(2) === 4);`", s.passes())
	assert.Equal(t, 1, s.trialsMade(), "only the original files run in the copy")
}

func TestAnEditedTestIsSaidToHaveBeenBroken(t *testing.T) {
	s := withSuite(t)
	s.set(auto)
	s.start()
	s.Write("sum.js", regressed)
	s.failsByCode()
	s.Write(testFile, testsOf("doubles", "double(2) === 6"))
	assert.Contains(t, s.passes(), "this test was broken earlier in the goal")
}

func TestTheWorkerIsSentOnlyTheFailuresThatItMustMend(t *testing.T) {
	t.Run("not the original tests that the user asked to change", func(t *testing.T) {
		s := withChangedExpectation(t)
		s.host.evaluator = rules(ruling.No, ruling.Yes)
		assert.NotContains(t, s.workerIsTold(), "doubles")
		assert.NotContains(t, screen.Outcome(s.goal, nil), "Failing")
	})
	t.Run("those that the user did not", func(t *testing.T) {
		s := withChangedExpectation(t)
		s.host.evaluator = rules(ruling.Yes, ruling.No)
		told := s.workerIsTold()
		assert.Contains(t, told, "That is not harmless: Nobody asked for it.")
		assert.Contains(t, told, "double(2) === 4")
		assert.NotContains(t, told, "F1")
	})
	for ruled, isSent := range map[ruling.Met]bool{ruling.Yes: false, ruling.No: true} {
		t.Run("an old red test ruled "+string(ruled), func(t *testing.T) {
			s := withSuite(t)
			s.Write(testFile, sumsToo)
			s.set(auto)
			s.Write("sum.js", library+"// Tidied.\n")
			s.host.evaluator = rules(ruling.No, ruled)
			assert.Equal(t, isSent, strings.Contains(s.workerIsTold(), "Failing in"))
		})
	}
}

func TestEveryCaseOfALongFindingCanBeRead(t *testing.T) {
	s := tell(t)
	for i := range 15 {
		s.Write(fmt.Sprintf("test/%d.test.js", i), fmt.Sprintf("a(%d)\nb(%[1]d)\nc(%[1]d)\nkept()\ne(%[1]d)\n", i))
	}
	s.set(checks("true"))
	s.Sh("for i in $(seq 0 14); do echo 'kept()' > test/$i.test.js; done")
	s.host.evaluator = lookThenApprove([2]string{"read", `{"path": "F1"}`})
	s.passes()

	assert.Contains(t, s.dossier(), "and 3 more (cut: call read with path F1 for every case)\n     Is this harmless?")
	whole := s.host.requests[1].Messages[2].Text
	assert.Equal(t, 15, strings.Count(whole, "(also at 2-3, 5)"), whole)
}
