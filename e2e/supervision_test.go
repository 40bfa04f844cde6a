// Whatever happens to the plugin, Pi goes on, and nothing outlives its session.
package e2e_test

import (
	"os"
	"path/filepath"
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

func TestAKillDuringAnAuditLeavesTheGoalIntact(t *testing.T) {
	t.Parallel()
	for victim, kill := range map[string]func(*Story){
		"plugin": func(s *Story) { s.SignalPlugin(syscall.SIGKILL); s.Settle() },
		"pi":     func(s *Story) { s.Client().Kill(); s.Open("-c"); s.Sees("interrupted") },
	} {
		t.Run(victim, func(t *testing.T) {
			Variation(t, "plugin")
			s := tell(t)
			s.Worker(Do(Plan(FileTask("a")), Fix), Finish("a"))
			s.ReachEvaluator(Automatic + "Fix it")
			kill(s)

			<-s.Requests(Evaluator)[0].Gone
			s.Stopped("interrupted")
			s.TasksAre("a:done")
			s.Lacks(s.StatusLine(), "auditing")
			s.Send("/goal audit")
			s.IsComplete()
			s.Asked(3, 2)
		})
	}
}

func TestBudgetsHoldAcrossARestart(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]syscall.Signal{"killed": syscall.SIGKILL, "hung": pi.Freeze} {
		t.Run(name, func(t *testing.T) {
			Variation(t, "hung")
			s := tell(t)
			slow, reached, release := s.Held(Busywork)
			s.Server.Play(Worker, InTurn(slow, Busywork))
			s.Start(Automatic + "--tokens 500 Fix it")
			reached()
			s.SignalPlugin(signal)
			release()
			s.Settle()

			s.Stopped("budget_exhausted")
			s.Asked(5, 0)
		})
	}
}

func TestRestartsAreBounded(t *testing.T) {
	s := tell(t)
	slow, reached, _ := s.Held(Done)
	s.Worker(slow)
	s.Start(Automatic + "Fix it")
	reached()
	killed := map[int]bool{}
	s.Eventually("the bridge gives up", func() bool {
		for _, pid := range s.Client().Plugins(s.Ctx) {
			killed[pid] = true
			_ = pi.Signal(pid, syscall.SIGKILL) // It may be dying already.
		}
		return strings.Contains(s.StatusLine(), "not running")
	})
	s.Settle()

	assert.Len(t, killed, 6)
	s.Send("Is Pi still there?")
	s.Asked(2, 0)
	s.Has(s.Send("/goal status"), "interrupted")
}

func TestLeavingASessionCancelsItsWork(t *testing.T) {
	t.Parallel()
	leaves := map[string]func(*Story){
		"new":    func(s *Story) { s.Call("new_session", nil) },
		"fork":   func(s *Story) { s.Call("fork", Fields{"entryId": s.ObjectiveEntry()}) },
		"reload": func(s *Story) { s.Start("/again") },
	}
	for name, leave := range leaves {
		t.Run(name+" during the user's audit", func(t *testing.T) {
			Variation(t, "reload during the user's audit")
			s := tell(t)
			s.Extension("navigate")
			s.Send(Checked + "Fix it")
			s.Files("src/sum.js", Fixed)
			release := s.ReachEvaluator("/goal audit")
			file, plugins := s.SessionFile(), s.Client().Plugins(s.Ctx)
			leave(s)

			<-s.Requests(Evaluator)[0].Gone
			release()
			s.Eventually("the old plugin is gone", func() bool { return pi.Signal(plugins[0], 0) != nil })
			s.Quit()
			s.Lacks(s.Sh(`cat "`+filepath.Dir(file)+`"/*`), "meets the objective", "goal_audit")
		})
		if name == "reload" {
			continue // Pi refuses it during a run.
		}
		t.Run(name+" during a run's audit", func(t *testing.T) {
			Variation(t, "new during a run's audit")
			s := tell(t)
			s.Worker(Do(Fix))
			s.ReachEvaluator(Automatic + "Fix it")
			file := s.SessionFile()
			leave(s)

			<-s.Requests(Evaluator)[0].Gone
			s.Has(s.Send("/goal"), "no goal")
			s.Quit()
			s.Asked(2, 1)
			s.Lacks(s.Sh(`cat "`+filepath.Dir(file)+`"/*`), `"audited"`)
		})
		t.Run(name+" during a wait", func(t *testing.T) {
			Variation(t, "fork during a wait")
			s := tell(t)
			s.Worker(Fail(402, "Quota exceeded"))
			s.Start(Automatic + "--retry 1h Fix it")
			s.Sees("retry in")
			leave(s)

			assert.Empty(t, s.Client().Plugins(s.Ctx))
			s.Asked(1, 0)
		})
	}
}

func TestWithoutAUsablePluginPiGoesOn(t *testing.T) {
	t.Parallel()
	for cause, script := range map[string]string{
		"does not exist":          "",
		"version mismatch":        `read -r _; echo '{"id":1,"result":{"protocol":1,"version":"0.0.1"}}'; read -r _`,
		"does not speak JSON-RPC": "echo Usage: something else; read -r _",
		"exit code 3":             "exit 3",
	} {
		t.Run(cause, func(t *testing.T) {
			Variation(t, "version mismatch")
			s := tell(t)
			binary := filepath.Join(s.Dir, "plugin")
			if script != "" {
				s.Files("../plugin", "#!/bin/sh\n"+script+"\n")
				s.Sh("chmod +x ../plugin")
			}
			s.Env = append(s.Env, "PI_GOAL_BIN="+binary)

			s.Has(s.Send("/goal Fix it"), cause)
			assert.Equal(t, "/goal Fix it", s.GivenBack())
			s.Send("Hello")
			s.Asked(1, 0)
		})
	}
}

func TestAnOlderPiIsToldToUpdate(t *testing.T) {
	s := tell(t)
	// Pi reads its own version from the package folder that this variable names.
	installed := filepath.Join(pi.Tool(""), "..", "@earendil-works", "pi-coding-agent")
	description, err := os.ReadFile(filepath.Join(installed, "package.json"))
	require.NoError(t, err)
	s.Files("../old/package.json", strings.Replace(string(description), gjson.GetBytes(description, "version").Raw, `"1.9.0"`, 1))
	require.NoError(t, os.Symlink(filepath.Join(installed, "dist"), filepath.Join(s.Dir, "old", "dist")))
	s.Env = append(s.Env, "PI_PACKAGE_DIR="+filepath.Join(s.Dir, "old"))

	s.Has(s.Send("/goal Fix it"), "needs Pi 1.9.1 or later, and this is 1.9.0")
	s.Send("Hello")
	s.Asked(1, 0)
}

func TestASessionSurvivesAWriteThatFailedMidway(t *testing.T) {
	s := tell(t)
	s.Send(Checked + "Fix it")
	// This is what a full disk leaves behind.
	s.Sh(`printf '{"type":"message","id":"12' >>'` + s.SessionFile() + "'")
	s.Worker(Do(Fix, Audit))
	s.Has(s.Send("/goal resume"), "The file is repaired")
	s.Open("-c")
	s.Has(s.Send("/goal"), "Goal verified")
	s.IsComplete()
}
