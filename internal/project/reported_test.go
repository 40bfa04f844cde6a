// Whether a red run has reached its last test.
package project_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
)

type summaries = map[testrun.Runner]int

func allReported(contents files, command string, report testrun.Report) bool {
	tree := treeOf(contents)
	return project.Trace(tree, ".", command).Steps.AllReported(tree, report)
}

func TestWhetherARedRunReachedItsEnd(t *testing.T) {
	for _, c := range []struct {
		script    string
		jest, tap int // summaries
		reached   bool
	}{
		{"jest", 1, 0, true},
		{"jest", 0, 0, false},
		{"jest --reporters=tap", 0, 1, true},
		{"node setup.js && cross-env A=1 jest 2>&1 | tee log; rm -rf tmp", 1, 0, true},
		{"npm run lint && tsc --noEmit && jest", 1, 0, true},
		{"jest && tsc --noEmit && npm run lint", 1, 0, true},
		{"node smoke.js || rc=1; jest || rc=1; exit $rc", 1, 0, false},
		{"jest && node smoke.js", 1, 0, false},
		{"jest && node smoke.js", 1, 1, true},
		{"./a && jest", 0, 1, false},
		{"./a && jest && ./b", 1, 1, false},
		{"./a && ./b", 0, 1, false},
		{"./a && ./b", 0, 2, true},
		{"./a && ./b", 0, 3, false},
		{"jest && mocha", 2, 0, false},
		{"jest a && jest b", 1, 0, false},
		{"jest a && jest b", 2, 0, true},
		{"for d in a b; do jest $d || exit; done", 1, 0, false},
		{"for t in t/*; do $t || exit; done", 0, 1, false},
		{"node run-all.js", 0, 0, false},
		{"node run-all.js", 0, 3, true},
		{"ava --tap --fail-fast", 0, 1, false},
		{"pnpm -r test", 1, 0, false},
		{"pnpm -r test", 2, 0, true},
		{"sh loop.sh", 0, 1, true},
		{"sh loop.sh", 1, 0, false},
		{"sh loop.sh && ./b", 0, 1, false},
	} {
		contents := with(pnpmWorkspace, "package.json", `{"scripts": {"lint": "./own-linter", "test": "`+c.script+`"}}`,
			"loop.sh", "for t in t/*; do if $t; then echo ok; else echo not ok; fi; n=$((n+1)); done\necho \"1..$n\"\n")
		report := testrun.Report{Summaries: summaries{testrun.Jest: c.jest, testrun.TAP: c.tap}}
		assert.Equal(t, c.reached, allReported(contents, "npm test", report), "%+v", c)
	}
}

func TestMochaThatMayBailMustBeSeenToGoOn(t *testing.T) {
	for _, command := range []string{"mocha", "node run.js"} {
		for _, wentOn := range []bool{false, true} {
			report := testrun.Report{Summaries: summaries{testrun.Mocha: 1}, ContinuedAfterFailure: wentOn}
			assert.Equal(t, wentOn, allReported(files{".mocharc.yml": "bail: true"}, command, report), command)
		}
	}
}

func TestOneSummaryFromARunnerOfTheProjectsOwn(t *testing.T) {
	for _, c := range []struct {
		command, file, content string
		reached                bool
	}{
		{"python runtests.py", "runtests.py", "unittest.main()", true},
		{"python runtests.py", "runtests.py", "unittest.main(failfast=True)", false},
		{"make test", "Makefile", "test:\n\t./a\n\t./b\n", false},
		{"tox", "tox.ini", "[testenv]\ncommands =\n  python run.py \\\n    {posargs}\n  coverage report\ndeps =\n  a\n  b\n", true},
		{"tox", "tox.ini", "[testenv]\ncommands =\n  python a.py\n  python b.py\n", false},
		{"tox", "tox.toml", `commands = [["python", "a.py"], ["python", "b.py"]]`, false},
		{"nox", "noxfile.py", "def a(s):\n    s.run('python', 'a.py')\n\ndef b(s):\n    s.run('python', 'b.py')\n", true},
		{"nox", "noxfile.py", "def a(s):\n    s.run('python', 'a.py')\n\n    s.run('python', 'b.py')\n", false},
	} {
		report := testrun.Report{Summaries: summaries{testrun.Unittest: 1}}
		assert.Equal(t, c.reached, allReported(files{c.file: c.content}, c.command, report), "%+v", c)
	}
	assert.False(t, allReported(nil, "phpunit", testrun.Report{Summaries: summaries{testrun.Other: 1}}))
}

func TestARunnerThatWaitsKeepsLaterStepsFromRunning(t *testing.T) {
	report := testrun.Report{Summaries: summaries{testrun.Vitest: 1}, Waiting: true}
	for command, reached := range map[string]bool{"vitest": true, "vitest && eslint .": true, "vitest && jest": false, "node all.js": false} {
		assert.Equal(t, reached, allReported(nil, command, report), command)
	}
}

func TestJUnitThatEndsWithAFailureMustMentionEveryTestFile(t *testing.T) {
	contents := files{"tests/unit/ATest.php": "", "tests/unit/BTest.php": "", "tests/web/BTest.php": "", "web/a.test.js": ""}
	unit := []string{"tests/unit/ATest.php", `Tests\Unit\BTest`}
	for _, c := range []struct {
		command                  string
		places                   []string
		endsWithFailure, reached bool
	}{
		{"phpunit", unit, false, true},
		{"phpunit", unit, true, false},
		{"phpunit", []string{"other"}, true, false},
		{"phpunit", append([]string{"tests/web/BTest.php"}, unit...), true, true},
		{"phpunit ./tests/unit/", unit, true, true},
		{"phpunit --stop-on-failure tests/unit", unit, true, false},
	} {
		report := testrun.Report{Summaries: summaries{testrun.JUnit: 1}, Places: c.places, EndsWithFailure: c.endsWithFailure}
		assert.Equal(t, c.reached, allReported(contents, c.command, report), "%+v", c)
	}
}

func TestScriptsThatHideTheExitCodeOfTheirTests(t *testing.T) {
	for recipe, hides := range map[string]bool{
		"./runner; rm -rf tmp":                 true,
		"./runner 2>&1 | tee log":              true,
		"./runner || true":                     true,
		"./runner":                             false,
		"./runner && echo done":                false,
		"./runner\n\trm -rf tmp":               false,
		"./build | tee log\n\t./runner":        false,
		"set -e; ./runner; echo done":          false,
		"./runner; c=$$?; rm tmp; exit $$c":    false,
		"./runner || exit 1; echo done":        false,
		"./program > out; diff out wanted.txt": false,
	} {
		tree := treeOf(files{"Makefile": "test:\n\t" + recipe + "\n"})
		assert.Equal(t, hides, project.Trace(tree, ".", "make test").Steps.HidesFailure, recipe)
	}
}

func TestABuildBeforeAnUnknownRunnerNeedsNoReport(t *testing.T) {
	tree := treeOf(files{"t/a.t": "", "t/b.t": "", "xt/c.t": "", "smoke.pl": ""})
	report := testrun.Report{
		Summaries: map[testrun.Runner]int{testrun.JUnit: 1},
		Passing:   testrun.Passes{"t/b.t": {"works"}}, Failures: []testrun.Failure{{TestID: testrun.TestID{Scope: "t/a.t", Name: "fails"}}},
	}
	for command, isFinished := range map[string]bool{
		"make && prove t":          true,
		"prove t && prove xt":      false,
		"prove t && perl smoke.pl": false,
		"prove t && ./smoke":       false,
	} {
		assert.Equal(t, isFinished, project.Trace(tree, ".", command).Steps.AllReported(tree, report), command)
	}
}

func TestASessionWithSeveralCommandsHasFinishedIfEveryTestFileHasAResult(t *testing.T) {
	tree := treeOf(files{"tox.ini": "[testenv]\ncommands =\n  trial a\n  trial b\n", "tests/test_a.py": "", "tests/test_b.py": ""})
	for scope, isFinished := range map[string]bool{"tests.test_b.B": true, "tests.test_a.Other": false} {
		report := testrun.Report{
			Summaries: map[testrun.Runner]int{testrun.JUnit: 1},
			Passing:   testrun.Passes{scope: {"works"}}, Failures: []testrun.Failure{{TestID: testrun.TestID{Scope: "tests.test_a.A", Name: "fails"}}},
		}
		assert.Equal(t, isFinished, project.Trace(tree, ".", "tox").Steps.AllReported(tree, report), scope)
	}
}
