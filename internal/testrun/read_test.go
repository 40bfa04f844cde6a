// Outputs that could mislead a reader, and the reports that are not printed.
package testrun_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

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
		assert.Equal(t, []string{"tests/a.rs (a) > x"}, failing(read("cargo test", output)))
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
	for _, heading := range []string{"> %s@1.0.0 test\n", "npm notice run %s@1.0.0 test\n", "> nx run %s:test\n"} {
		output := fmt.Sprintf(heading+results+heading+heading+results+heading+results, "top", "top", "a", "@x/b")
		assert.Equal(t, []string{"adds", "a > adds", "@x/b > adds"}, failing(read("", output)), heading)
	}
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
	assert.True(t, read("", "    1) b\n    ✔ a\n"+end).ContinuedAfterFailure)
	assert.False(t, read("", "    ✔ a\n    1) b\n"+end).ContinuedAfterFailure)
}

func TestAMissingProgram(t *testing.T) {
	for output, isMissing := range map[string]bool{
		"sh: 1: jest: not found\nnpm error code 127":                          true,
		"make: pytest: No such file or directory\nmake: *** [test] Error 127": true,
		"Python was not found; run without arguments to install":              true,
		"/usr/bin/python3: No module named pytest":                            true,
		"ModuleNotFoundError: No module named 'calc'":                         false,
		"expected 404 not found":                                              false,
	} {
		assert.Equal(t, isMissing, testrun.LacksProgram(1, output+"\n"), output)
	}
}

func TestManyGoSubtestsAreReadInLinearTime(t *testing.T) {
	const subtests = 50_000
	for _, form := range []string{
		"=== RUN   TestA/%[1]d\n    a_test.go:3: got 1\n    --- FAIL: TestA/%[1]d (0.00s)\n",
		`{"Action":"output","Package":"x","Test":"TestA/%[1]d","Output":"got 1\n"}` + "\n" + `{"Action":"fail","Package":"x","Test":"TestA/%[1]d"}` + "\n",
	} {
		timeFor := func(count int) time.Duration {
			var output strings.Builder
			for i := range count {
				fmt.Fprintf(&output, form, i)
			}
			end := "FAIL\tx\t1s\n"
			if form[0] == '{' {
				end = `{"Action":"fail","Package":"x"}`
			}
			began := time.Now()
			require.Len(t, read("", output.String()+end).Failures, count)
			return time.Since(began)
		}
		// Fifty times the tests would take 2,500 times as long if each were compared with every other.
		assert.Less(t, timeFor(subtests), 500*timeFor(subtests/50))
	}
}

func TestAMessageBeginsWithWhyTheTestFailed(t *testing.T) {
	const testify = "--- FAIL: TestA (0.00s)\n    a_test.go:5: starting\n    a_test.go:9: \n        \tError Trace:\ta_test.go:9\n        \t   \t\t\t\tb_test.go:3\n" +
		"        \tError:      \tNot equal: \n        \t   \texpected: \"a\"\n        \t   \tactual  : \"b\"\nFAIL\tx\t0.1s\n"
	firstLine, _, _ := strings.Cut(read("", testify).Failures[0].Message, "\n")
	assert.Equal(t, `Error: Not equal: expected: "a" actual : "b"`, firstLine)
}

func TestTwinsAreNumberedInTheirOrder(t *testing.T) {
	for runner, output := range map[testrun.Runner]string{
		testrun.TAP:   "1..2\nok 1 a\nnot ok 2 a\n",
		testrun.Node:  "# Subtest: a\nok 1 - a\n# Subtest: a\nnot ok 2 - a\n1..2\n# pass 1\n# fail 1\n# cancelled 0\n",
		testrun.CTest: "1/2 Test #2: a ...***Failed 0.1 sec\n2/2 Test #1: a ...   Passed 0.2 sec\n50% tests passed\n",
	} {
		report := read("", output)
		assert.Equal(t, runner, report.Runner)
		assert.Equal(t, []string{"a #2"}, failing(report), runner)
		assert.Equal(t, testrun.Passes{"": {"a"}}, report.Passing, runner)
	}
}
