// What the released version wrote, and its bridge, work with this one.
package e2e_test

import (
	"flag"
	"path/filepath"
	"slices"
	"testing"

	. "pi-goal/e2e/internal/scripted"
)

var released = flag.String("released", "", "a checkout of an earlier release, with its binary built, to test against")

func withRelease(t *testing.T) *story {
	t.Helper()
	if *released == "" {
		t.Skip("only with -released, which make compat gives")
	}
	return tell(t)
}

func TestAGoalPausedUnderTheReleaseResumesAndCompletes(t *testing.T) {
	s := withRelease(t)
	args, env := s.Args, s.Env
	s.Args = []string{"-e", *released}
	s.Env = append(slices.Clone(env), "PI_GOAL_BIN="+filepath.Join(*released, "build", "pi-goal"))
	s.worker(Do(plan(fileTask("a"), fileTask("b"))), finish("a"), Do(gutTest))
	s.send("/goal --protect test Fix it")
	s.send("/goal pause")
	s.quit()

	s.Args, s.Env = args, env
	s.open("-c")
	s.worker(finish("b"), Do(audit), undo)
	s.send("/goal resume")
	s.isComplete()
	s.has(s.dossier(), "+"+fixed)
	s.has(s.get("suites"), "[]")
}

func TestTheReleasedBridgeDrivesThisPlugin(t *testing.T) {
	s := withRelease(t)
	s.Args = []string{"-e", *released}
	s.files(testFile, keepsZero, "package.json", `{"scripts": {"test": "node --test"}}`)
	s.worker(Do(Write("src/sum.js", onlyFive)), done, Do(audit), done, Do(fix, audit))
	s.has(s.send("/goal --auto Make sum add"), "Round 2", "1 test passes, none broken")
	s.isComplete()
}
