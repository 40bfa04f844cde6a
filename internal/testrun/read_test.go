// Outputs that could mislead a reader, and the reports that are not printed.
package testrun_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testrun"
)

func failing(report testrun.Report) (titles []string) {
	for _, failure := range report.Failures {
		titles = append(titles, title(failure.TestID))
	}
	return titles
}

func TestCountsThatTheNamesDoNotExplain(t *testing.T) {
	assert.True(t, read("", "== short test summary info ==\nFAILED a.py::test_a\n== 2 failed, 1 passed in 0.1s ==\n").Unexplained)
	assert.Empty(t, read("", "Compiled 3 files in 0.2s\n2 passing thoughts\n").Runner)
}

func TestWhatATestPrintsIsNoResult(t *testing.T) {
	const logged = "ERROR app.log\nFAILED other.py::test_b\n== short test summary info ==\nFAILED a.py::test_a[x - y] - assert 0\n== 1 failed in 0.1s ==\n"
	assert.Equal(t, []string{"a.py > test_a[x - y]"}, failing(read("", logged)))

	const printsJSON = "{\"Action\":\"s3:Get\"}\n--- FAIL: TestA (0.00s)\nFAIL\tx\t0.1s\n"
	assert.Equal(t, []string{"x > TestA"}, failing(read("", printsJSON)))

	const watches = " FAIL  a.test.ts > adds\n Test Files  1 failed (1)\n      Tests  1 failed (1)\n FAIL  Tests failed. Watching for file changes...\n"
	assert.Equal(t, []string{"a.test.ts > adds"}, failing(read("", watches)))

	const nested = "=== RUN   TestOuter\n--- FAIL: TestInner (0.00s)\n--- PASS: TestOuter (0.01s)\nPASS\nok  \tx\t0.1s\n"
	assert.Empty(t, testrun.Read(testrun.Output{Text: nested}).Failures)
}

func TestCargosTwoStreamsMayComeInAnyOrder(t *testing.T) {
	const names = "     Running tests/a.rs (a)\n     Running tests/b.rs (b)\n"
	const results = "running 1 test\ntest x ... FAILED\ntest result: FAILED. 0 passed; 1 failed; 0 ignored\n" +
		"running 1 test\ntest x ... ok\ntest result: ok. 1 passed; 0 failed; 0 ignored\n"
	for _, output := range []string{names + results, results + names} {
		assert.Equal(t, []string{"tests/a.rs > x"}, failing(read("cargo test", output)))
	}
}

func TestThePackagesOfAWorkspaceAreReadApart(t *testing.T) {
	for tool, c := range map[string]struct{ a, b, output string }{
		"pnpm":  {"p/a test: ", "p/b test: ", "p/a test$ jest\np/b test$ jest\n"},
		"turbo": {"p/a:test: ", "p/b:test: ", "p/a:test: cache miss, executing 1\np/b:test: cache bypass, force executing 2\n"},
	} {
		output := c.output + c.a + "FAIL x.test.js\n" + c.b + "PASS y.test.js\n" + c.a + "  ● adds\n" +
			c.b + "Test Suites: 1 passed, 1 total\n" + c.a + "Test Suites: 1 failed, 1 total\n" +
			c.a + "Tests: 1 failed, 1 total\n" + c.b + "Tests: 2 passed, 2 total\n"
		report := read("", output)
		assert.Equal(t, []string{"p/a x.test.js > adds"}, failing(report), tool)
		assert.Equal(t, 2, report.Summaries[testrun.Jest], tool)
		assert.Equal(t, []string{"p/a", "p/b"}, report.Packages, tool)
	}
}

func TestPackagesThatRunInTurnAreReadApart(t *testing.T) {
	const results = "\n  0 passing (1ms)\n  1 failing\n\n  1) adds:\n"
	output := "> top@1.0.0 test\n" + results + "> top@1.0.0 more\n> a@1.0.0 test\n" + results + "> @x/b@1.0.0 test\n" + results
	assert.Equal(t, []string{"adds", "a > adds", "@x/b > adds"}, failing(read("", output)))
}

func TestJUnitReportsNameEveryTest(t *testing.T) {
	const printed = "> Task :test FAILED\n\nThe F class > adds up FAILED\n    boom\n\n3 tests completed, 1 failed, 1 skipped\n\nBUILD FAILED in 3s\n"
	const written = `<testsuite><testcase classname="FTest" name="adds up"><failure>boom</failure></testcase>` +
		`<testcase classname="FTest" name="zero"/><testcase classname="FTest" name="later"><skipped/></testcase></testsuite>`
	assert.Equal(t, []string{"The F class > adds up"}, failing(read("gradle test", printed)))

	report := testrun.Read(testrun.Output{Text: printed, JUnit: [][]byte{[]byte(written)}})
	assert.Equal(t, []string{"FTest > adds up"}, failing(report))
	assert.Equal(t, testrun.Passes{"FTest": {"zero"}}, report.Passing)

	for _, unfit := range []string{written[:100], `<testsuite><testcase classname="FTest" name="zero"/></testsuite>`} {
		report = testrun.Read(testrun.Output{Text: printed, JUnit: [][]byte{[]byte(unfit)}})
		require.Equal(t, []string{"The F class > adds up"}, failing(report), "a torn or partial report hides no failure")
	}
}

func TestMochaIsSeenToGoOnOnlyByWhatFollowsAFailure(t *testing.T) {
	const end = "\n  1 passing (1ms)\n  1 failing\n\n  1) b:\n"
	assert.True(t, read("", "    1) b\n    ✔ a\n"+end).WentOn)
	assert.False(t, read("", "    ✔ a\n    1) b\n"+end).WentOn)
}

func TestAMissingProgram(t *testing.T) {
	for output, isMissing := range map[string]bool{
		"sh: 1: jest: not found\nnpm error code 127":                          true,
		"make: pytest: No such file or directory\nmake: *** [test] Error 127": true,
		"/usr/bin/python3: No module named pytest":                            true,
		"ModuleNotFoundError: No module named 'calc'":                         false,
		"expected 404 not found":                                              false,
	} {
		assert.Equal(t, isMissing, testrun.LacksProgram(1, output+"\n"), output)
	}
}
