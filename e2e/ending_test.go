// However a run ends, its pass stands only on the audited files, and a stop holds even if the plugin hangs.
package e2e_test

import (
	"syscall"
	"testing"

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
