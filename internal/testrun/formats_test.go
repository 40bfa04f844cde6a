// The reports of runners that are not known: TAP, JUnit XML, and a closing summary.
package testrun_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/internal/testrun"
)

func TestTAPFromAnyProducer(t *testing.T) {
	const node = "TAP version 13\n# Subtest: n\nok 1 - n\n1..1\n# tests 1\n# pass 1\n# fail 0\n# cancelled 0\n"
	const tape = "TAP version 13\n# t\nok 1 fine\n\n1..1\n# tests 1\n# pass  1\n"
	for output, want := range map[string]struct {
		counts, failing string
		streams         int
		stopped         bool
	}{
		"ok - a\nnot ok - b\nnot ok\n1..3\n":                                 {"1 passed, 2 failed", "b|test 3", 1, false},
		"ok\n1..2\nok 1 a\nnot ok 2 b # TODO soon\n":                         {"1 passed, 1 skipped", "", 1, false},
		"1..1\nnot ok 1 a\n1..1\nok 1 b\nok 1 c\n1..1\n":                     {"2 passed, 1 failed", "a", 3, false},
		"1..3\nnot ok 1 a\n":                                                 {"1 failed", "a", 0, true},
		"ok 1 a\nnot ok 2 b\n":                                               {"1 passed, 1 failed", "b", 0, true},
		"1..1\nnot ok 1 a\n1..2\nok 1 b\n":                                   {"1 passed, 1 failed", "a", 1, true},
		"1..2\nok 1 a\nBail out! no database\n":                              {"1 passed", "", 0, true},
		"        not ok 1 c\n    not ok 1 b\n    ok 2 d\nnot ok 1 a\n1..1\n": {"1 passed, 1 failed", "a > b > c", 1, false},
		"    ok 1 b\nnot ok 1 a\n1..1\n":                                     {"1 passed, 1 failed", "a", 1, false},
		"1..1\nnot ok 1 a\n  ---\n  got: |\n    not ok 1 x\n  ...\n":         {"1 failed", "a", 1, false},
		node + "1..1\nnot ok 1 a\n" + tape:                                   {"2 passed, 1 failed", "a", 1, false},
		"ok so far\nnot ok\n":                                                {},
	} {
		got := read("", output)
		assert.Equal(t, want.counts, got.Counts(), output)
		assert.Equal(t, want.failing, strings.Join(failing(got), "|"), output)
		assert.Equal(t, want.streams, got.Summaries[testrun.TAP], output)
		assert.Equal(t, want.stopped, got.StoppedEarly, output)
	}
}

func withReports(text string, reports ...string) testrun.Report {
	output := testrun.Output{Text: text, ExitedWithFailure: true}
	for _, report := range reports {
		output.Reports = append(output.Reports, []byte(report))
	}
	return testrun.Read(output)
}

const pytestXML = `<?xml version="1.0" encoding="ISO-8859-1"?><testsuites><testsuite name="pytest"><testcase classname="a" name="test_b"/>` +
	`<testcase classname="a" name="test_a"><failure message="assert 0">def test_a():` + "\x1b[0m" + `</failure></testcase></testsuite></testsuites>`

func TestAWrittenReportReplacesThePrintedOne(t *testing.T) {
	const pytest = "== short test summary info ==\nFAILED a.py::test_a\n== 1 failed, 1 passed in 0.1s ==\n"
	got := withReports(pytest, pytestXML, "<coverage/>")
	assert.Equal(t, "1 passed, 1 failed", got.Counts())
	assert.Equal(t, []testrun.Failure{{TestID: testrun.TestID{Scope: "a", Name: "test_a"}, Message: "assert 0\ndef test_a():"}}, got.Failures)
	assert.Equal(t, map[testrun.Runner]int{testrun.Pytest: 1, testrun.JUnit: 0}, got.Summaries)
	assert.True(t, got.EndsWithFailure && !got.Unexplained)

	got = withReports("1..1\nnot ok 1 other\n", pytestXML)
	assert.Equal(t, []string{"other", "a > test_a"}, failing(got), "a report hides no failure of another runner")
	assert.Equal(t, map[testrun.Runner]int{testrun.TAP: 1, testrun.JUnit: 1}, got.Summaries)
}

func TestATornReportExplainsNothing(t *testing.T) {
	for _, torn := range []string{"", "Fatal error", pytestXML[:150], strings.TrimSuffix(pytestXML, "</testsuites>")} {
		assert.True(t, withReports("", pytestXML, torn).Unexplained, torn)
		got := withReports("OK (2 tests, 2 assertions)\n", torn)
		assert.True(t, got.Unexplained && !got.AnyPassed(), torn)
	}
}

func TestAClosingSummaryInCommonWords(t *testing.T) {
	for line, counts := range map[string]string{
		"OK (12 tests, 30 assertions)":                                   "12 passed",
		"Tests: 12, Assertions: 30, Errors: 1, Failures: 2, Skipped: 1.": "8 passed, 3 failed, 1 skipped",
		"1 doctest, 12 tests, 0 failures, 2 excluded":                    "11 passed, 2 skipped",
		"12 successes / 1 failure / 0 errors / 0 pending : 1.0 seconds":  "12 passed, 1 failed",
		"Files=3, Tests=40,  1 wallclock secs":                           "40 passed",
		"12 passed":                                                      "12 passed",
		"  3 tests passed":                                               "3 passed",
		"ok | 2 passed | 0 failed (3ms)":                                 "2 passed",
	} {
		got := testrun.Read(testrun.Output{Text: "...\n" + line + "\nDone\n"})
		assert.Equal(t, counts, got.Counts(), line)
		assert.True(t, got.Runner == testrun.Other && got.Ran && got.Unexplained == strings.Contains(counts, "failed"), line)
		assert.True(t, read("", line).Unexplained, line)
	}
	assert.Zero(t, read("", "Files=3, Tests=40,  1 wallclock secs\nResult: FAIL\n").Passed)
	assert.False(t, read("", "0 tests, 0 failures\n").Ran)

	for _, output := range []string{
		"All checks passed!", "✖ 3 problems (3 errors, 0 warnings)", "Found 2 errors in 1 file (checked 12 source files)", "12 files inspected, no offenses detected",
		"Checked 12 files in 3ms. No fixes applied.", "12 checks passed", "Total: 0 warnings / 0 errors in 3 files", "tests/a.py:12:1: E302 2 passed",
		"12 passed\n" + strings.Repeat("compiling\n", 30),
	} {
		assert.Empty(t, read("", output+"\n").Runner, output)
	}
}

func TestAMakeThatDoesNothingIsSeenUnderAnotherMakeToo(t *testing.T) {
	const printed = "make[1]: Entering directory '/app'\nmake[1]: 'test' is up to date.\nmake[1]: Leaving directory '/app'\n"
	report := testrun.Read(testrun.Output{Text: printed})
	assert.True(t, report.IsKnown())
	assert.False(t, report.RanTests())
}

func TestAWarningDoesNotHideThatMakeDidNothing(t *testing.T) {
	for _, warning := range []string{
		"make: warning: jobserver unavailable: using -j1.  Add '+' to parent make rule.",
		"make: Warning: File 'Makefile' has modification time 99 s in the future",
		"Makefile:7: warning: overriding recipe for target 'lint'",
		"make: Circular a <- b dependency dropped.",
	} {
		report := testrun.Read(testrun.Output{Text: warning + "\nmake: 'test' is up to date.\n"})
		assert.True(t, report.IsKnown(), warning)
		assert.False(t, report.RanTests(), warning)
	}
	report := testrun.Read(testrun.Output{Text: "make: 'lib' is up to date.\n./run-tests\n"})
	assert.False(t, report.IsKnown(), "another target has run")
}

func TestAPanicLeavesTheLaterTestsOfAGoPackageUnreached(t *testing.T) {
	const failure, end = "--- PASS: TestA (0.00s)\n--- FAIL: TestB (0.00s)\n", "FAIL\texample/sum\t0.005s\n"
	assert.True(t, withReports(failure+"panic: boom\n"+end).StoppedEarly)
	assert.False(t, withReports(failure+end).StoppedEarly)
}
