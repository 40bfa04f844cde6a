// However Pi or the plugin is stopped or killed, a pass stands only on the audited files, and the goal can go on.
package e2e_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestAPassDoesNotOutliveItsFilesHoweverTheRunEnds(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*Story){
		"Esc": func(s *Story) { s.Esc() },
		"the plugin dies, then Esc": func(s *Story) {
			s.SignalPlugin(syscall.SIGKILL)
			s.Esc()
		},
		"Pi is killed": func(s *Story) {
			file := s.SessionFile()
			s.Client().Kill()
			s.Open("--session", file)
		},
	} {
		t.Run(name, func(t *testing.T) {
			Variation(t, "Esc", "Pi is killed")
			s := tell(t)
			s.Worker(Do(Fix, Audit), Do(Bash("echo broken > src/sum.js; touch broken.log; until [ -f over.log ]; do sleep 0.1; done")))
			s.Start(Checked + "Fix it")
			s.Eventually("the file is broken", func() bool { return s.Sh("ls broken.log 2>/dev/null || true") != "" })
			end(s)
			s.Files("over.log", "")
			s.Eventually("the goal is open again", func() bool { return s.Get("state") == "active" && s.Get("stop") != "" })
		})
	}
}

func TestPauseHoldsWhileThePluginHangs(t *testing.T) {
	s := tell(t)
	slow, reached, _ := s.Held(Busywork)
	s.Worker(slow)
	s.Start(Automatic + "Fix it")
	reached()
	s.SignalPlugin(pi.Freeze)
	s.Send("/goal pause")

	s.Stopped("user")
	s.Asked(1, 0)
}

func TestARestoreThatIsKilledIsToldOfAndFinished(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Bash("mkdir many; cd many; seq 3000 | xargs touch; seq 3000 | xargs -n 500 sh -c 'for f in $0 $@; do echo $f > $f; done'")))
	s.Send(Checked + "Fix it")
	s.Restore("start")
	var plugins []int
	s.Eventually("a plugin runs", func() bool { plugins = s.Client().Plugins(s.Ctx); return len(plugins) == 1 })
	s.StartAside("/goal restore 1")
	s.Answer("confirm", Fields{"confirmed": true})
	s.Await(func(e gjson.Result) bool { return strings.Contains(e.Raw, "restoring the files") })
	require.NoError(t, pi.Signal(plugins[0], syscall.SIGKILL))
	s.Sees("/goal failed")

	s.Has(s.Send("/goal"), "A restore was cut off", "to finish it: /goal restore 1")
	s.StartAside("/goal restore 1")
	// Nothing is asked if the kill came after the last file.
	s.Await(func(e gjson.Result) bool {
		if e.Get("method").Str == "confirm" {
			_ = s.Client().Write(Fields{"type": "extension_ui_response", "id": e.Get("id").Str, "confirmed": true})
		}
		return strings.Contains(e.Raw, "Restored checkpoint 1")
	})
	assert.Equal(t, "3000", s.Sh("cat many/* many/.[a-z]* 2>/dev/null | sort -u | grep -c ''"))
}

func TestResumeAfterPiIsKilled(t *testing.T) {
	s := tell(t)
	slow, reached, _ := s.Held(Done)
	s.Worker(Do(Plan(FileTask("a"), FileTask("b", "a"))), Finish("a"), slow)
	s.Start(Checked + "--auto Fix it")
	reached()
	s.Client().Kill()

	s.Open("-c")
	s.Sees("interrupted")
	s.TasksAre("a:done b:ready")
	s.Asked(3, 0)
	s.Worker(Finish("b"), Do(Fix, Audit))
	s.Send("/goal resume")
	s.IsComplete()
}

func TestPauseJustAsARoundEnds(t *testing.T) {
	s := tell(t)
	s.Extension("slow-settle")
	s.Start(Automatic + "Fix it")
	s.Sees("Round 2")
	s.Start("/goal pause")
	s.Files("settle.log", "")
	s.Settle()

	s.Stopped("user")
	s.Asked(1, 0)
}

func TestWithoutATerminalAnEndingIsPrintedInOnePiece(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Bash("echo 1")), Do(Bash("echo 2")), Do(Bash("echo 3")))
	stdout, stderr, code := s.Headless("-p", Checked+"--tokens 200 Fix it")
	assert.Equal(t, 1, code)
	assert.Regexp(t, `\A■ Goal not complete: out of budget\n(?s:.*)\nGoal not complete: budget_exhausted\.\n\z`, stdout)
	s.Has(stderr, "pi-goal has ended the run.")
	s.Lacks(stderr, "Goal not complete", "aborted")

	s.Worker(Done)
	s.Headless("-c", "-p", "/goal resume --tokens 2K")
	_, stderr, _ = s.Headless("-c", "-p", "/goal pause")
	s.Has(stderr, "Goal not complete: paused")
}
