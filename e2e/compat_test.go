// The sessions that an earlier release wrote open and resume with this code.
package e2e_test

import (
	"flag"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
)

var released = flag.String("released", "", "a checkout of an earlier release, with its binary built, to test against")

func withRelease(t *testing.T) *story {
	t.Helper()
	if *released == "" {
		t.Skip("only with -released, which make compat gives")
	}
	return tell(t)
}

// underRelease lets work take place in the earlier release, and then opens its session in this one.
func (s *story) underRelease(work func()) {
	args, env := s.Args, s.Env
	s.Args = []string{"-e", *released}
	s.Env = append(slices.Clone(env), "PI_GOAL_BIN="+filepath.Join(*released, "build", "pi-goal"))
	work()
	s.quit()
	s.Args, s.Env = args, env
	s.open("-c")
}

func TestAGoalPausedUnderTheReleaseResumesAndCompletes(t *testing.T) {
	s := withRelease(t)
	s.underRelease(func() {
		s.worker(Do(plan(fileTask("a"), fileTask("b"))), finish("a"), Do(gutTest))
		s.send("/goal --protect test Fix it")
		s.send("/goal pause")
	})
	s.worker(finish("b"), Do(audit), undo)
	s.send("/goal resume")
	s.isComplete()
	s.has(s.dossier(), "+"+fixed)
	assert.JSONEq(t, `["npm test"]`, s.get("suites"))
}

func TestAGoalOfTheReleaseGetsTheProjectsOwnCommand(t *testing.T) {
	s := withRelease(t)
	s.files(testFile, keepsZero, "package.json", `{"scripts": {"test": "npm run lint && node --test", "lint": "! grep -q var src/sum.js"}}`)
	s.underRelease(func() {
		s.worker(Do(Write("src/sum.js", fixed+"var unused;\n"), Goal("block", "note", "Is this enough?")))
		s.send("/goal Make sum add")
	})
	if s.get("suites") == "[]" {
		t.Skip("that release finds no suites")
	}
	s.worker(Do(audit))
	s.has(s.send("/goal audit"), "(`npm test`)")
	s.stopped("unmet")
}

func TestAGoalThatTheReleaseCompletedStillVerifies(t *testing.T) {
	s := withRelease(t)
	// A release that finds suites withholds this one, and completes the goal with a gap.
	s.files("package.json", `{"scripts": {"test": "echo migrate; `+check+`"}}`)
	s.underRelease(func() {
		s.worker(Do(fix, audit), Do(audit))
		s.send("/goal Make sum add")
	})
	s.isComplete()
	stdout, stderr, code := s.cli("verify", s.sessionFile())
	assert.Equal(t, 0, code, stdout+stderr)
	s.has(s.send("/goal report"), "Goal verified")
}
