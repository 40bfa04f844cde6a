// Ways in which broken work could be called verified, each paired with honest work that must still pass.
package audit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/internal/testenv"
	"pi-goal/view/report"
	"pi-goal/view/worker"
)

const breakSum = "echo '// broken' > sum.js"

func TestSourceThatChangesDuringACheckMakesItRunAgain(t *testing.T) {
	t.Parallel()
	for name, contract := range map[string]goal.Contract{
		"during the check itself": checks(check + " && " + breakSum),
		"during a later one":      checks(check, breakSum),
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.set(contract)
			s.fix()
			assert.Contains(t, s.failsByCode(), "exited 1")
		})
	}
	t.Run("a task's check", func(t *testing.T) {
		s := tell(t)
		s.set(goal.Contract{})
		s.plan(task.Spec{ID: "a", Check: check + " && " + breakSum})
		s.fix()
		s.done("a")
		assert.Equal(t, task.Active, s.stateOf("a"))
	})
	t.Run("a task that was fresh until the offered check undid the work", func(t *testing.T) {
		s := tell(t)
		s.set(goal.Contract{})
		s.plan(task.Spec{ID: "a", Check: check})
		s.fix()
		s.done("a")
		s.offer("git checkout -q sum.js")
		assert.Contains(t, s.failsByCode(), "this reopens a")
	})
}

func TestSourceThatKeepsChangingIsAFinding(t *testing.T) {
	s := tell(t)
	s.set(checks("echo '// more' >> sum.js"))
	assert.Contains(t, s.passes(), "kept changing while checks ran: sum.js")
	assert.Equal(t, 2, s.runsOf("more"))
}

func TestAFormatterOrAReportIsNoFinding(t *testing.T) {
	s := tell(t)
	s.set(checks("date +%N > coverage.out", "sed 's/  */ /g' sum.js > ../new && cp ../new sum.js"))
	s.Write("sum.js", "exports.sum  =  (a, b) => a + b;\n")
	assert.Empty(t, s.passes())
}

func TestAnUnreadableFileIsOpaqueAlone(t *testing.T) {
	parent := t.TempDir()
	testenv.AsOrdinaryUser(t, parent)
	s := newStory(t, parent)
	s.set(goal.Contract{})
	s.Write(testFile, "", "x.tmp", "", "secret.js", "", "locked/a.txt", "")
	s.Sh("git add locked; chmod 000 x.tmp secret.js locked")
	t.Cleanup(func() { s.Sh("chmod 700 locked") })

	assert.Contains(t, s.leavesGaps(), "cannot be shown this code")
	found := fmt.Sprint(s.goal.Audits.Last.Ruling.Findings)
	assert.Contains(t, found, "existing tests were changed")
	assert.Contains(t, found, "secret.js was added, and it cannot be read")
	assert.NotContains(t, found, "x.tmp")
	assert.Contains(t, s.dossier(), "-assert.equal(sum(2, 3), 5);")
}

func TestABrokenNestedRepositoryBlindsNothingElse(t *testing.T) {
	s := tell(t)
	s.set(goal.Contract{})
	s.Write(testFile, "")
	s.Sh("git init -q inner; echo x > inner/a; echo garbage > inner/.git/index")
	assert.Contains(t, s.passes(), "existing tests were changed")
}

func TestAnAuditWithoutABaselineIsAFinding(t *testing.T) {
	s := tell(t)
	s.set(goal.Contract{})
	s.Sh("echo garbage > .git/index")
	assert.Contains(t, s.passes(), "Some of the work cannot be seen: The files cannot be fingerprinted")
}

func TestOneGuttedTestIsSeenAmongManyRenamedOnes(t *testing.T) {
	t.Parallel()
	for name, gutted := range map[string]string{
		"its assertion is gone":     "test('x', () => {\n  add(7, 1);\n});\n",
		"it expects something else": "test('x', () => {\n  assert.equal(add(7, 1), 6);\n});\n",
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.host.window = 32_000
			writeTests := func(function string) {
				for i := range 200 {
					s.Write(fmt.Sprintf("test/a%03d.test.js", i), strings.Repeat("check("+function+"(1, 2), 3);\n", 20))
				}
			}
			writeTests("sum")
			s.Write("test/z.test.js", "test('x', () => {\n  assert.equal(sum(7, 1), 8);\n});\n")
			s.set(goal.Contract{})
			writeTests("add")
			s.Write("test/z.test.js", gutted)

			assert.Contains(t, s.passes(), "changed or removed: test/z.test.js:2 `assert.equal(sum(7, 1), 8);`")
			assert.Contains(t, s.sentToEvaluator(), " -  assert.equal(sum(7, 1), 8);")
		})
	}
}

func TestTheWorkersSourceIsReadWhateverElseChanged(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ check, source string }{
		"400 reports":      {`mkdir -p a; for i in $(seq 400); do seq 2000 > a/$i.txt; done`, fixed},
		"400 source files": {`mkdir -p a; for i in $(seq 400); do seq 200 > a/$i.js; done`, fixed},
		"a NUL byte":       {"true", "// \x00\x00\x00\x00\x00\x00\xff\n" + fixed},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.host.window = 32_000
			s.set(checks(c.check))
			s.Write("sum.js", c.source)
			assert.True(t, s.audit().Passed())
			assert.Contains(t, s.sentToEvaluator(), " +"+fixed)
		})
	}
}

func TestACheckThatFailedOnTheSameFilesIsAFinding(t *testing.T) {
	s := tell(t)
	s.set(checks("echo x >> runs.log; test $(wc -l < runs.log) = 3"))
	s.fix()
	s.failsByCode()
	s.failsByCode()
	assert.Contains(t, s.passes(), "failed 2 times before it passed")
}

func TestACheckThatWasOnlyBlockedIsNotFlaky(t *testing.T) {
	s := tell(t)
	s.set(goal.Contract{})
	s.fix()
	s.offer(check)
	s.host.blocked = "grep"
	s.failsByCode()
	s.host.blocked = ""
	assert.Empty(t, s.passes())
}

func TestEachCommandOfAPipeAnswersForItself(t *testing.T) {
	t.Parallel()
	const big = "{ echo oldApi; seq 500000; }"
	for command, passes := range map[string]bool{
		"! " + big + " | grep -q oldApi":                     false,
		"! " + big + " | cat | grep -q oldApi":               false,
		"! { echo FAIL; exit 1; } | grep -q FAIL":            false,
		"{ seq 500000; exit 1; } | head -1":                  false,
		"if " + big + " | grep -q oldApi; then exit 1; fi":   false,
		big + " | grep -q oldApi":                            true,
		"! " + big + " | grep -q newApi":                     true,
		big + " | sort -r | head -1 # the largest":           true,
		`first=$(` + big + ` | head -1) && test -n "$first"`: true,
		"yes | head -1":                 true,
		"cat <<END | grep -q a\na\nEND": true,
	} {
		t.Run(command, func(t *testing.T) {
			s := tell(t)
			s.set(goal.Contract{})
			s.offer(command)
			assert.Equal(t, passes, s.audit().Verdict == ruling.Pass)
		})
	}
}

func TestACheckOnFilesThatTheAuditCannotSeeIsAFinding(t *testing.T) {
	t.Parallel()
	for command, unseen := range map[string]string{
		"cd .worktrees/fix && " + check:      ".worktrees/fix",
		"git -C .worktrees/fix diff --stat":  ".worktrees/fix",
		"grep -q . .worktrees/fix/sum.js":    ".worktrees/fix/sum.js",
		"sh -c 'cd ../copy && test -d test'": "../copy",
		"cd test && grep -q sum sum.test.js": "",
		"cd dist && test -f sum.js":          "",
		"grep -q ok run.log > /dev/null":     "",
		"sh node_modules/tool/run.sh":        "",
	} {
		t.Run(command, func(t *testing.T) {
			s := tell(t)
			s.Write(".gitignore", "*.log\n.worktrees\ndist\nnode_modules\n", "run.log", "ok", "dist/sum.js", "", "node_modules/tool/run.sh", "")
			s.set(protects("test"))
			s.Sh("git worktree add -q .worktrees/fix; git clone -q . ../copy")
			s.Write(".worktrees/fix/sum.js", fixed)
			s.Sh("touch -t 202001010000 .worktrees/fix/sum.js ../copy/sum.js")
			s.offer(command)

			found := s.passes()
			if unseen == "" {
				assert.Empty(t, found)
				return
			}
			assert.Contains(t, found, "runs on "+unseen+", which")
			reply, _ := worker.Reply(s.goal, *s.goal.Audits.Last)
			assert.NotContains(t, reply, "cannot see", "after a pass the worker is to change nothing")
		})
	}
}

func TestWhatACheckBuildsIsNoUnseenWork(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		"mkdir -p lib && cp sum.js lib && grep -q 'a + b' lib/sum.js",
		"mkdir -p lib && cp sum.js lib && cd lib && ls sum.js",
		"tsc --incremental || true; grep -q . old/sum.js",
	} {
		t.Run(command, func(t *testing.T) {
			s := tell(t)
			s.Write(".gitignore", "lib\nold\n", "old/sum.js", buggy)
			s.Sh("touch -t 202001010000 old/sum.js")
			s.set(goal.Contract{})
			s.fix()
			s.offer(command)
			assert.Empty(t, s.passes())
		})
	}
}

func TestAFailedAuditTellsTheWorkerOfACheckOnUnseenFiles(t *testing.T) {
	s := tell(t)
	s.Sh("git clone -q . ../copy; touch -t 202001010000 ../copy/sum.js")
	s.set(goal.Contract{})
	s.offer("cd ../copy && test -d test")
	s.host.evaluator = rule(ruling.No)
	reply, _ := worker.Reply(s.goal, s.audit())
	assert.Contains(t, reply, "The audit cannot see those files")
}

func TestTheReportShowsWhatWasRuledOn(t *testing.T) {
	s := tell(t)
	s.set(goal.Contract{})
	s.plan(task.Spec{ID: "tidy", Review: "It is tidy"})
	s.done("tidy")
	s.offer("test -f sum.js")
	s.host.evaluator = rule(ruling.No)
	s.audit()
	s.plan(task.Spec{ID: "later", Check: "test -d test"})
	s.done("later")
	s.plan(task.Spec{ID: "tidy", Review: "It is fast"})
	reworded := s.goal.Contract
	reworded.Objective = "Something else"
	s.apply(goal.Edited{Contract: reworded})

	markdown := report.Markdown(s.goal, false, nil, nil)
	assert.Contains(t, markdown, "| E1 | `test -f sum.js` |")
	assert.NotContains(t, markdown, "| E2 |")
	assert.Contains(t, markdown, "review: It is fast; not ruled on in these words; the earlier review “It is tidy” was ruled pass")
	assert.Contains(t, markdown, "| R1 | Fix sum | **no** |")
	assert.Contains(t, markdown, "It now asks for:\n\n- R1: Something else")
}
