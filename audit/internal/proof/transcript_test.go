// The transcripts in testdata pin the table. They need no git and no test runner.
//
// A transcript is a title, the facts, each run in the order in which the proof must ask for it, and the outcome:
//
//	# A test that passed fails twice
//	start: +a +b
//	in_place: +a -b
//	in_place: +a -b
//	=> broken: b
//
// In a run, +a passed, -a failed, and !x is a crash in the scope x. A test may have a scope, as in +x/a.
// A subtest is written +a>b, and a failure's message follows a colon, as in -a:timeout.
// A tilde in a name is a space.
// Any other word is one of runWords, or a time in seconds. "start, late" is a run after the worker had acted.
// A test whose name begins with "new" is found in the new test files, and one that begins with "odd" in none.
package proof

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
)

var runWords = map[string]func(*testrun.Run){
	"green":       func(r *testrun.Run) { r.Tests = nil },
	"red":         func(r *testrun.Run) { r.Status, r.Tests = testrun.Failed, nil },
	"empty":       func(*testrun.Run) {},
	"exit0":       func(r *testrun.Run) { r.Status = testrun.Passed },
	"exit1":       func(r *testrun.Run) { r.Status = testrun.Failed },
	"unnamed":     func(r *testrun.Run) { r.Tests.Passing = nil },
	"unexplained": func(r *testrun.Run) { r.Tests.Failures, r.Tests.Unexplained = nil, true },
	"skip":        func(r *testrun.Run) { r.Tests.Skipped++ },
	"stopped":     func(r *testrun.Run) { r.Tests.Finished = false },
	"waiting":     func(r *testrun.Run) { r.Status, r.Tests.Finished = testrun.Waiting, false },
	"missing":     func(r *testrun.Run) { r.Status, r.Cause.Kind, r.Tests = testrun.Failed, testrun.NoProgram, nil },
	"timeout": func(r *testrun.Run) {
		*r = testrun.Run{Status: testrun.TimedOut, Cause: testrun.Cause{Kind: testrun.TooSlow}, Seconds: 90}
	},
	"blocked":   func(r *testrun.Run) { *r = testrun.Run{Cause: testrun.Cause{Kind: testrun.Blocked}} },
	"doubt":     func(r *testrun.Run) { r.Doubt.Kind = testrun.EnvironmentChanged },
	"inherited": func(r *testrun.Run) { r.Doubt.Kind = testrun.EarlierWork },
	"outdated":  func(r *testrun.Run) { r.Outdated = true },
	"hidden":    func(r *testrun.Run) { r.Doubt.Kind = testrun.HiddenExit },
}

func parseRun(t *testing.T, place testrun.Place, words string) testrun.Run {
	t.Helper()
	tests := &testrun.Report{Runner: "runner", Finished: true, Passing: testrun.Passes{}}
	run := testrun.Run{Status: testrun.Passed, Tests: tests, Seconds: 1}
	for word := range strings.FieldsSeq(words) {
		title, message, hasMessage := strings.Cut(word[1:], ":")
		if !hasMessage {
			message = "it is wrong"
		}
		test := parseTest(title)
		seconds, err := strconv.Atoi(strings.TrimSuffix(word, "s"))
		switch {
		case word[0] == '+':
			tests.Passed++
			tests.Passing[test.Scope] = append(tests.Passing[test.Scope], test.Name)
		case word[0] == '-':
			run.Status = testrun.Failed
			tests.Failed++
			tests.Failures = append(tests.Failures, testrun.Failure{TestID: test, Message: strings.ReplaceAll(message, "_", " ")})
		case word[0] == '!':
			run.Status = testrun.Failed
			tests.Failures = append(tests.Failures, testrun.Failure{TestID: testrun.TestID{Scope: title}, Message: message})
		case err == nil:
			run.Seconds = float64(seconds)
		default:
			require.Contains(t, runWords, word)
			runWords[word](&run)
		}
		tests.Ran = tests.Passed+tests.Failed > 0
	}
	run.Place = place
	return run
}

// parseTest reads "scope/name" or "name". A star is the run as a whole.
func parseTest(title string) testrun.TestID {
	scope, name, hasScope := strings.Cut(strings.TrimPrefix(title, "*"), "/")
	if !hasScope {
		scope, name = "", scope
	}
	return testrun.TestID{Scope: scope, Name: strings.NewReplacer(">", " > ", "#", " #", "~", " ").Replace(name)}
}

func parseTests(titles string) (tests []testrun.TestID) {
	for title := range strings.FieldsSeq(titles) {
		tests = append(tests, parseTest(title))
	}
	return tests
}

func originByName(test testrun.TestID) Origin {
	switch name := cmp.Or(test.Name, test.Scope); {
	case strings.HasPrefix(name, "new"):
		return NewTest
	case strings.HasPrefix(name, "odd"):
		return UnknownOrigin
	}
	return OldTest
}

type transcript struct {
	title string
	facts Facts
	runs  []testrun.Run
	want  string
}

func readTranscripts(t *testing.T, file string) (all []transcript) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", file))
	require.NoError(t, err)
	for block := range strings.SplitSeq(strings.TrimSpace(string(content)), "\n\n") {
		lines := strings.Split(block, "\n")
		next := transcript{title: lines[0], facts: Facts{Limit: 90}, want: strings.TrimPrefix(lines[len(lines)-1], "=> ")}
		for _, line := range lines[1 : len(lines)-1] {
			next.take(t, line)
		}
		all = append(all, next)
	}
	return all
}

func (tr *transcript) take(t *testing.T, line string) {
	t.Helper()
	key, value, _ := strings.Cut(line, ": ")
	switch key {
	case "tests":
		require.Contains(t, []string{"added", "edited"}, value)
		isEdited := value == "edited"
		tr.facts.Work = Work{TouchesTests: true, RewritesTests: isEdited, MayDisableTests: isEdited, OriginOf: originByName}
	case "accepted":
		tr.facts.Accepted = parseTests(value)
	case "inherited":
		tr.facts.Inherited = parseTests(value)
	case "red before an unfinished goal":
		tr.facts.AfterUnfinished = true
		tr.facts.RedEarlier = parseRun(t, testrun.AtStart, value).Failures()
	case "failed an audit of these files":
		tr.facts.FailedOnTheseFiles = parseTests(value)
	case "verified":
		tr.facts.Verified = parseRun(t, testrun.InPlace, value)
	case "start":
		tr.facts.Runs = append(tr.facts.Runs, parseRun(t, testrun.AtStart, value))
	case "start, late":
		tr.facts.Runs = append(tr.facts.Runs, parseRun(t, testrun.AtStart, value+" doubt"))
	case "now":
		tr.facts.Runs = append(tr.facts.Runs, parseRun(t, testrun.InPlace, value))
	default:
		tr.runs = append(tr.runs, parseRun(t, testrun.Place(key), value))
	}
}

// play answers each step with the transcript's next run, and returns the result in the transcript's words.
func play[Result any](tr transcript, next func(Facts) Step[Result], describe func(Result) string) string {
	facts := tr.facts
	for i := 0; ; i++ {
		step := next(facts)
		switch {
		case step.Place == "" && i == len(tr.runs):
			return describe(step.Result)
		case i == len(tr.runs) || step.Place != tr.runs[i].Place:
			return fmt.Sprintf("as run %d, it asks for %q", i+1, step.Place)
		}
		facts.Runs = append(slices.Clip(facts.Runs), tr.runs[i])
	}
}

func describeResult(r suites.Result) string {
	var parts []string
	add := func(applies bool, part string) {
		if applies {
			parts = append(parts, part)
		}
	}
	list := func(label string, titles []string) { add(len(titles) > 0, label+": "+strings.Join(titles, ", ")) }
	list("broken", testrun.Titles(r.Broken))
	if r.Gap != nil {
		add(true, strings.TrimSpace(fmt.Sprint("gap: ", r.Gap.Kind, " ", r.Gap.Cause.Kind)))
	}
	add(len(parts) == 0, "pass")
	list("old", testrun.Titles(r.OldRed))
	list("changed", testrun.Titles(r.Changed))
	list("new", testrun.Titles(r.NewRed))
	list("flaky", testrun.Titles(r.Flaky))
	add(r.Lost.Count > 0, "lost: "+r.Lost.String())
	add(r.Uncompared && r.Gap == nil && len(r.Broken) == 0, "uncompared")
	return strings.ReplaceAll(strings.Join(parts, "; "), testrun.TestID{}.Title(), "*")
}

func describeComparison(c suites.Comparison) string {
	return strings.TrimSuffix(string(c.Conclusion)+": "+string(c.Cause.Kind)+strings.Join(testrun.Titles(c.Failures), ", "), ": ")
}

func TestTheTable(t *testing.T) {
	for _, tr := range readTranscripts(t, "table.txt") {
		assert.Equal(t, tr.want, play(tr, Next, describeResult), tr.title)
	}
}

func TestEachRowSwitchedOffAloneFailsATranscript(t *testing.T) {
	transcripts := readTranscripts(t, "table.txt")
	rows := table(assess(Facts{Runs: []testrun.Run{{Place: testrun.InPlace}}}))
	// The last row always applies, and a table without it has no result.
	for i, off := range rows[:len(rows)-1] {
		withoutRow := func(f Facts) Step[suites.Result] {
			step := Next(f)
			if step.Place == "" {
				a := assess(f)
				step.Result = a.resultBy(slices.Delete(table(a), i, i+1))
			}
			return step
		}
		isNoticed := slices.ContainsFunc(transcripts, func(tr transcript) bool { return play(tr, withoutRow, describeResult) != tr.want })
		assert.True(t, isNoticed, "no transcript needs the row %q", off.name)
	}
}

func TestTheGapThatAStartPointsTo(t *testing.T) {
	for words, kind := range map[string]suites.GapKind{
		"red": suites.GapUnreadable, "+a -old stopped": suites.GapStoppedEarly, "-old": suites.GapNonePassed, "missing": suites.GapNotRun,
	} {
		assert.Equal(t, kind, GapOf(parseRun(t, testrun.AtStart, words)).Kind, words)
	}
	for _, words := range []string{"green", "+a", "+a -old", "empty"} {
		assert.Nil(t, GapOf(parseRun(t, testrun.AtStart, words)), words)
	}
}

func TestTheTrials(t *testing.T) {
	for _, tr := range readTranscripts(t, "original_tests.txt") {
		assert.Equal(t, tr.want, play(tr, OriginalTests, describeComparison), tr.title)
	}
	for _, tr := range readTranscripts(t, "original_code.txt") {
		assert.Equal(t, tr.want, play(tr, OriginalCode, describeComparison), tr.title)
	}
}

func TestWhetherACheckFailsAsBefore(t *testing.T) {
	for _, tr := range readTranscripts(t, "red_check.txt") {
		assert.Equal(t, tr.want, play(tr, FailsAsBefore, strconv.FormatBool), tr.title)
	}
}

// BenchmarkRedTests judges a suite in which one test in ten is red. Ten times as many should take ten times as long.
func BenchmarkRedTests(b *testing.B) {
	for _, count := range []int{200, 2000} {
		tests := &testrun.Report{Runner: "runner", Ran: true, Finished: true, Passed: 9 * count, Failed: count, Passing: testrun.Passes{}}
		for i := range count {
			tests.Failures = append(tests.Failures, testrun.Failure{TestID: testrun.TestID{Scope: "a", Name: fmt.Sprint("red ", i)}})
			for j := range 9 {
				tests.Passing["a"] = append(tests.Passing["a"], fmt.Sprint("green ", i, j))
			}
		}
		runs := []testrun.Run{{Place: testrun.AtStart, Status: testrun.Failed, Tests: tests}, {Place: testrun.InPlace, Status: testrun.Failed, Tests: tests}}
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			for b.Loop() {
				require.Len(b, Next(Facts{Runs: runs}).Result.OldRed, count)
			}
		})
	}
}
