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
)

func TestAKillDuringAnAuditLeavesTheGoalIntact(t *testing.T) {
	t.Parallel()
	for victim, kill := range map[string]func(*story){
		"plugin": func(s *story) { s.signalPlugin(syscall.SIGKILL); s.settle() },
		"pi":     func(s *story) { s.pi().Kill(); s.open("-c"); s.sees("interrupted") },
	} {
		t.Run(victim, func(t *testing.T) {
			s := tell(t)
			s.worker(Do(plan(fileTask("a")), fix), finish("a"))
			s.reachEvaluator(automatic + "Fix it")
			kill(s)

			<-s.requests(Evaluator)[0].Gone
			s.stopped("interrupted")
			s.tasksAre("a:done")
			s.lacks(s.statusLine(), "verifying")
			s.send("/goal audit")
			s.isComplete()
			s.asked(3, 2)
		})
	}
}

func TestBudgetsHoldAcrossARestart(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]syscall.Signal{"killed": syscall.SIGKILL, "hung": pi.Freeze} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			slow, reached, release := s.held(busywork)
			s.server.Play(Worker, InTurn(slow, busywork))
			s.start(automatic + "--tokens 500 Fix it")
			reached()
			s.signalPlugin(signal)
			release()
			s.settle()

			s.stopped("budget_exhausted")
			s.asked(5, 0)
		})
	}
}

func TestRestartsAreBounded(t *testing.T) {
	s := tell(t)
	slow, reached, _ := s.held(done)
	s.worker(slow)
	s.start(automatic + "Fix it")
	reached()
	killed := map[int]bool{}
	s.eventually("the bridge gives up", func() bool {
		for _, pid := range s.pi().Plugins(s.ctx) {
			killed[pid] = true
			_ = pi.Signal(pid, syscall.SIGKILL) // It may be dying already.
		}
		return strings.Contains(s.statusLine(), "not running")
	})
	s.settle()

	assert.Len(t, killed, 6)
	s.send("Is Pi still there?")
	s.asked(2, 0)
	s.has(s.send("/goal status"), "interrupted")
}

func TestLeavingASessionCancelsItsWork(t *testing.T) {
	t.Parallel()
	leaves := map[string]func(*story){
		"new":    func(s *story) { s.call("new_session", nil) },
		"fork":   func(s *story) { s.call("fork", Fields{"entryId": s.objectiveEntry()}) },
		"reload": func(s *story) { s.start("/again") },
	}
	for name, leave := range leaves {
		t.Run(name+" during the user's audit", func(t *testing.T) {
			s := tell(t)
			s.extension("navigate")
			s.send(checked + "Fix it")
			s.files("src/sum.js", fixed)
			release := s.reachEvaluator("/goal audit")
			file, plugins := s.sessionFile(), s.pi().Plugins(s.ctx)
			leave(s)

			<-s.requests(Evaluator)[0].Gone
			release()
			s.eventually("the old plugin is gone", func() bool { return pi.Signal(plugins[0], 0) != nil })
			s.quit()
			s.lacks(s.sh(`cat "`+filepath.Dir(file)+`"/*`), "meets the objective", "goal_audit")
		})
		if name == "reload" {
			continue // Pi refuses it during a run.
		}
		t.Run(name+" during a run's audit", func(t *testing.T) {
			s := tell(t)
			s.worker(Do(fix))
			s.reachEvaluator(automatic + "Fix it")
			file := s.sessionFile()
			leave(s)

			<-s.requests(Evaluator)[0].Gone
			s.has(s.send("/goal"), "no goal")
			s.quit()
			s.asked(2, 1)
			s.lacks(s.sh(`cat "`+filepath.Dir(file)+`"/*`), `"audited"`)
		})
		t.Run(name+" during a wait", func(t *testing.T) {
			s := tell(t)
			s.worker(Fail(402, "Quota exceeded"))
			s.start(automatic + "--retry 1h Fix it")
			s.sees("retry in")
			leave(s)

			assert.Empty(t, s.pi().Plugins(s.ctx))
			s.asked(1, 0)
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
			s := tell(t)
			binary := filepath.Join(s.Dir, "plugin")
			if script != "" {
				s.files("../plugin", "#!/bin/sh\n"+script+"\n")
				s.sh("chmod +x ../plugin")
			}
			s.Env = append(s.Env, "PI_GOAL_BIN="+binary)

			s.has(s.send("/goal Fix it"), cause)
			assert.Equal(t, "/goal Fix it", s.givenBack())
			s.send("Hello")
			s.asked(1, 0)
		})
	}
}

func TestAnOlderPiIsToldToUpdate(t *testing.T) {
	s := tell(t)
	// Pi reads its own version from the package folder that this variable names.
	installed := filepath.Join(pi.Tool(""), "..", "@earendil-works", "pi-coding-agent")
	description, err := os.ReadFile(filepath.Join(installed, "package.json"))
	require.NoError(t, err)
	s.files("../old/package.json", strings.Replace(string(description), gjson.GetBytes(description, "version").Raw, `"1.9.0"`, 1))
	require.NoError(t, os.Symlink(filepath.Join(installed, "dist"), filepath.Join(s.Dir, "old", "dist")))
	s.Env = append(s.Env, "PI_PACKAGE_DIR="+filepath.Join(s.Dir, "old"))

	s.has(s.send("/goal Fix it"), "needs Pi 1.9.1 or later, and this is 1.9.0")
	s.send("Hello")
	s.asked(1, 0)
}

func TestASessionSurvivesAWriteThatFailedMidway(t *testing.T) {
	s := tell(t)
	s.send(checked + "Fix it")
	// This is what a full disk leaves behind.
	s.sh(`printf '{"type":"message","id":"12' >>'` + s.sessionFile() + "'")
	s.worker(Do(fix, audit))
	s.has(s.send("/goal resume"), "The file is repaired")
	s.open("-c")
	s.has(s.send("/goal"), "Goal verified")
	s.isComplete()
}
