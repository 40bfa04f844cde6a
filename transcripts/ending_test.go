// However a run ends, its pass stands only on the audited files, and a stop holds even if the plugin hangs.
package transcripts_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestAChangeFromOutsideBeforeTheRunEndsWithdrawsThePass(t *testing.T) {
	s := tell(t)
	summary, reached, release := s.Held(Done)
	s.Worker(Do(Fix, Audit), summary)
	s.Start(Checked + "Fix it")
	reached()
	s.Files("src/sum.js", Buggy)
	release()
	s.Settle()
	s.Stopped("unmet")
}

func TestAChangeAfterTheRunLeavesTheGoalComplete(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix, Audit))
	s.Send(Checked + "Fix it")
	s.Files("src/sum.js", Buggy)
	s.Open("-c")
	s.Send("Hello")
	s.IsComplete()
}

func TestAGoalInTheHomeFolderCopiesAndShowsNothing(t *testing.T) {
	s := tell(t)
	s.Project = s.Home
	s.Files(".ssh/id", "private key")
	s.Evaluator(Do(Use("read", Fields{"path": ".ssh/id"})), Approve)
	s.Has(s.Send("/goal Tidy up"), "No baseline can be taken: this is your home folder")
	s.Lacks(Last(s.Requests(Evaluator)).Body, "private key")
	assert.NoDirExists(t, filepath.Join(s.Cache(), "workspaces"))
}
