// However a run ends, its pass stands only on the audited files, and a stop holds even if the plugin hangs.
package e2e_test

import (
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
)

func TestAPassDoesNotOutliveItsFilesHoweverTheRunEnds(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*story){
		"Esc": func(s *story) { s.esc() },
		"the plugin dies, then Esc": func(s *story) {
			s.signalPlugin(syscall.SIGKILL)
			s.esc()
		},
		"Pi is killed": func(s *story) {
			file := s.sessionFile()
			s.client.Kill()
			s.open("--session", file)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.worker(Do(fix, audit), Do(Bash("echo broken > src/sum.js; touch broken.log; until [ -f over.log ]; do sleep 0.1; done")))
			s.start(checked + "Fix it")
			s.eventually("the file is broken", func() bool { return s.sh("ls broken.log 2>/dev/null || true") != "" })
			end(s)
			s.files("over.log", "")
			s.eventually("the goal is open again", func() bool { return s.get("state") == "active" && s.get("stop") != "" })
		})
	}
}

func TestAChangeFromOutsideBeforeTheRunEndsWithdrawsThePass(t *testing.T) {
	s := tell(t)
	summary, reached, release := s.held(done)
	s.worker(Do(fix, audit), summary)
	s.start(checked + "Fix it")
	reached()
	s.files("src/sum.js", buggy)
	release()
	s.settle()
	s.stopped("unmet")
}

func TestAChangeAfterTheRunLeavesTheGoalComplete(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix, audit))
	s.send(checked + "Fix it")
	s.files("src/sum.js", buggy)
	s.open("-c")
	s.send("Hello")
	s.isComplete()
}

func TestPauseHoldsWhileThePluginHangs(t *testing.T) {
	s := tell(t)
	slow, reached, _ := s.held(busywork)
	s.worker(slow)
	s.start(automatic + "Fix it")
	reached()
	s.signalPlugin(pi.Freeze)
	s.send("/goal pause")

	s.stopped("user")
	s.asked(1, 0)
}

func TestAGoalInTheHomeFolderCopiesAndShowsNothing(t *testing.T) {
	s := tell(t)
	s.Project = s.Home
	s.files(".ssh/id", "private key")
	s.evaluator(Do(Use("read", Fields{"path": ".ssh/id"})), Approve)
	s.has(s.send("/goal Tidy up"), "No baseline can be taken: this is your home folder")
	s.lacks(last(s.requests(Evaluator)).Body, "private key")
	assert.NoDirExists(t, filepath.Join(s.Cache(), "workspaces"))
}
