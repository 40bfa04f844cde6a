// The transcripts in testdata pin the table. They need no git and no test runner.
//
// A transcript is a title, the facts, each run in the order in which the proof must ask for it, and the outcome:
//
//	# A test that passed fails twice
//	start: +a +b
//	in_place: +a -b
//	in_place: +a -b
//	=> test broken; broken: b
//
// In a run, +a passed, -a failed, and !x is a crash in the scope x. A test may have a scope, as in +x/a.
// A subtest is written +a>b.
// Any other word is one of runWords, or a time in seconds. "start, late" is a run after the worker had acted.
package proof

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
)

var runWords = map[string]func(*Run){
	"green":       func(r *Run) { r.Exit, r.Tests = 0, nil },
	"red":         func(r *Run) { r.Exit, r.Tests = 1, nil },
	"empty":       func(*Run) {},
	"exit0":       func(r *Run) { r.Exit = 0 },
	"exit1":       func(r *Run) { r.Exit = 1 },
	"unnamed":     func(r *Run) { r.Tests.Passing = nil },
	"unexplained": func(r *Run) { r.Tests.Failures, r.Tests.Unexplained = nil, true },
	"stopped":     func(r *Run) { r.Tests.Finished = false },
	"missing":     func(r *Run) { r.Exit, r.Missing, r.Tests = 127, true, nil },
	"timeout":     func(r *Run) { r.Exit, r.TimedOut, r.Time, r.Tests = -1, true, 90, nil },
	"blocked":     func(r *Run) { r.Exit, r.NotRun, r.Tests = -1, "blocked", nil },
	"doubt":       func(r *Run) { r.Doubt = "a lockfile changed" },
	"outdated":    func(r *Run) { r.Outdated = true },
}

func parseRun(t *testing.T, words string) Run {
	t.Helper()
	tests := &testrun.Report{Runner: "runner", Finished: true, Passing: testrun.Passes{}}
	run := Run{Tests: tests, Time: 1}
	for word := range strings.FieldsSeq(words) {
		scope, name, hasScope := strings.Cut(word[1:], "/")
		if !hasScope {
			scope, name = "", scope
		}
		name = strings.ReplaceAll(name, ">", " > ")
		seconds, err := strconv.Atoi(strings.TrimSuffix(word, "s"))
		switch {
		case word[0] == '+':
			tests.Passed++
			tests.Passing[scope] = append(tests.Passing[scope], name)
		case word[0] == '-':
			run.Exit = 1
			tests.Failed++
			tests.Failures = append(tests.Failures, testrun.Failure{TestID: testrun.TestID{Scope: scope, Name: name}})
		case word[0] == '!':
			run.Exit = 1
			tests.Failures = append(tests.Failures, testrun.Failure{TestID: testrun.TestID{Scope: name}})
		case err == nil:
			run.Time = goal.Seconds(seconds)
		default:
			require.Contains(t, runWords, word)
			runWords[word](&run)
		}
		tests.Ran = tests.Passed+tests.Failed > 0
	}
	return run
}

type transcript struct {
	title string
	facts Facts
	kinds []goal.TrialKind
	runs  []Run
	want  string
}

func readTranscripts(t *testing.T, file string) (all []transcript) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", file))
	require.NoError(t, err)
	for block := range strings.SplitSeq(strings.TrimSpace(string(content)), "\n\n") {
		lines := strings.Split(block, "\n")
		next := transcript{title: lines[0], facts: Facts{Command: "test", Limit: 90}, want: strings.TrimPrefix(lines[len(lines)-1], "=> ")}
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
	case "terms":
		terms := strings.Fields(value)
		tr.facts.TestsAdded = slices.Contains(terms, "added")
		tr.facts.TestsEdited = slices.Contains(terms, "edited")
		tr.facts.SupportEdited = slices.Contains(terms, "support")
		tr.facts.KeepTests = slices.Contains(terms, "keep-tests")
		tr.facts.Lenient = slices.Contains(terms, "lenient")
	case "test files":
		tr.facts.TestFiles = strings.Fields(value)
	case "accepted":
		tr.facts.AcceptedRed = strings.Split(strings.ReplaceAll(value, "the run", testrun.Failure{}.Title()), ", ")
	case "start":
		tr.facts.Before = append(tr.facts.Before, parseRun(t, value))
	case "start, late":
		tr.facts.Before = append(tr.facts.Before, parseRun(t, value+" doubt"))
	case "now":
		tr.facts.Now = []Run{parseRun(t, value)}
	default:
		tr.kinds = append(tr.kinds, goal.TrialKind(key))
		tr.runs = append(tr.runs, parseRun(t, value))
	}
}

// play answers each step with the transcript's next run, and returns the result in the transcript's words.
func play[Result any](tr transcript, next func(Facts) Step[Result], describe func(Result) string) string {
	facts := tr.facts
	facts.Trials = map[goal.TrialKind]Run{}
	for i := 0; ; i++ {
		step := next(facts)
		switch {
		case step.Run == "" && i == len(tr.runs):
			return describe(step.Result)
		case i == len(tr.runs) || step.Run != tr.kinds[i]:
			return fmt.Sprintf("as run %d, it asks for %q", i+1, step.Run)
		case step.Run == InPlace:
			facts.Now = append(slices.Clip(facts.Now), tr.runs[i])
		default:
			facts.Trials[step.Run] = tr.runs[i]
		}
	}
}

func describeOutcome(o Outcome) string {
	parts := []string{string(o.Reason)}
	add := func(applies bool, part string) {
		if applies {
			parts = append(parts, part)
		}
	}
	list := func(label string, titles []string) { add(len(titles) > 0, label+": "+strings.Join(titles, ", ")) }
	list("broken", testrun.Titles(o.Broken))
	list("old", o.OldRed)
	list("new", o.NewRed)
	list("flaky", o.Flaky)
	add(o.Lost.Count > 0, "lost: "+o.Lost.String())
	add(o.NoOriginal != "", "because: "+o.NoOriginal)
	add(o.Gap != "", "gap")
	add(o.Uncompared && o.Gap == "", "uncompared")
	return strings.ReplaceAll(strings.Join(parts, "; "), testrun.Failure{}.Title(), "the run")
}

func describeComparison(c goal.Comparison) string {
	return strings.TrimSuffix(string(c.Conclusion)+": "+c.Why+strings.Join(testrun.Titles(c.Failures), ", "), ": ")
}

func TestTheTable(t *testing.T) {
	for _, tr := range readTranscripts(t, "table.txt") {
		assert.Equal(t, tr.want, play(tr, Next, describeOutcome), tr.title)
	}
}

func TestEachRowSwitchedOffAloneFailsATranscript(t *testing.T) {
	transcripts := readTranscripts(t, "table.txt")
	for i, off := range table(assess(Facts{Now: []Run{{}}})) {
		withoutRow := func(f Facts) Step[Outcome] {
			return next(f, func(a *assessment) []row { return slices.Delete(table(a), i, i+1) })
		}
		// The row's name is left out, so that the row must matter to more than that.
		withoutReason := func(outcome string) string {
			_, rest, _ := strings.Cut(outcome, "; ")
			return rest
		}
		isNoticed := slices.ContainsFunc(transcripts, func(tr transcript) bool {
			return withoutReason(play(tr, withoutRow, describeOutcome)) != withoutReason(tr.want)
		})
		assert.True(t, isNoticed, "no transcript needs the row %q", off.reason)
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
		run := []Run{{Exit: 1, Tests: tests}}
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			for b.Loop() {
				require.Len(b, Next(Facts{Now: run, Before: run, TestsEdited: true}).Result.OldRed, count)
			}
		})
	}
}
