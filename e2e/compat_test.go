// The sessions that an earlier release wrote open and resume with this code.
package e2e_test

import (
	"flag"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

var released = flag.String("released", "", "a checkout of an earlier release, with its binary built, to test against")

func withRelease(t *testing.T) *Story {
	t.Helper()
	if *released == "" {
		t.Skip("only with -released, which make compat gives")
	}
	return tell(t)
}

// underRelease lets work take place in the earlier release, and then opens its session in this one.
func underRelease(s *Story, work func()) {
	args, env := s.Args, s.Env
	s.Args = []string{"-e", *released}
	s.Env = append(slices.Clone(env), "PI_GOAL_BIN="+filepath.Join(*released, "build", "pi-goal"))
	work()
	s.Quit()
	s.Args, s.Env = args, env
	s.Open("-c")
}

func TestAGoalPausedUnderTheReleaseResumesAndCompletes(t *testing.T) {
	s := withRelease(t)
	underRelease(s, func() {
		s.Worker(Do(Plan(FileTask("a"), FileTask("b"))), Finish("a"), Do(GutTest))
		s.Send("/goal --protect test Fix it")
		s.Send("/goal pause")
	})
	s.Worker(Finish("b"), Do(Audit), Undo)
	s.Send("/goal resume")
	s.IsComplete()
	s.Has(s.Dossier(), "+"+Fixed)
	assert.JSONEq(t, `["npm test"]`, s.Get("suites"))
}

func TestAGoalOfTheReleaseGetsTheProjectsOwnCommand(t *testing.T) {
	s := withRelease(t)
	s.Files(TestFile, KeepsZero, "package.json", `{"scripts": {"test": "npm run lint && node --test", "lint": "! grep -q var src/sum.js"}}`)
	underRelease(s, func() {
		s.Worker(Do(Write("src/sum.js", Fixed+"var unused;\n"), Goal("block", "note", "Is this enough?")))
		s.Send("/goal Make sum add")
	})
	if s.Get("suites") == "[]" {
		t.Skip("that release finds no suites")
	}
	s.Worker(Do(Audit))
	s.Has(s.Send("/goal audit"), "(`npm test`)")
	s.Stopped("unmet")
}

func TestAGoalThatTheReleaseCompletedStillVerifies(t *testing.T) {
	s := withRelease(t)
	// A release that finds suites withholds this one, and completes the goal with a gap.
	s.Files("package.json", `{"scripts": {"test": "echo migrate; `+Check+`"}}`)
	underRelease(s, func() {
		s.Worker(Do(Fix, Audit), Do(Audit))
		s.Send("/goal Make sum add")
	})
	s.IsComplete()
	stdout, stderr, code := s.CLI("verify", s.SessionFile())
	assert.Equal(t, 0, code, stdout+stderr)
	s.Has(s.Send("/goal report"), "Goal verified")
}
