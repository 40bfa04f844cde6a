// Package findings notices changes and checks that look like cheating, such as a deleted test. It proves
// nothing: each finding goes to the evaluator for a ruling, and to the user.
package findings

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"pi-goal/goal/task"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// These limit how much detail a finding gives.
const (
	maxCases = 12
	maxPaths = 5   // in one case
	maxName  = 200 // characters
	maxQuote = 120 // characters
)

// A Scanner collects the findings of one audit.
type Scanner struct {
	checks Checks
	specs  []string
	cases  [kinds][]string
	noted  map[notedCase]bool

	// A test that was lost can be told from one that moved only after every file has been scanned, so these are collected until then.
	lostTests         []lostTest
	gainedTests       pool
	originalTestsPass bool // on the new code
	othersArrived     bool // other people's commits have changed files since the baseline

	brokenEarlier []testrun.TestID

	hasMeasure   bool
	measured     pattern  // matches the value that the measure gave
	changedParts []string // of the measure
}

type notedCase struct {
	kind kind
	text string
}

// Checks is what the user's checks, the worker's checks and the measure run.
type Checks struct{ User, Worker, Measure project.Reach }

// NewScanner returns a scanner that knows what the checks run and which files are specifications.
func NewScanner(checks Checks, specs []string) *Scanner {
	return &Scanner{checks: checks, specs: specs, gainedTests: pool{}, noted: map[notedCase]bool{}}
}

func (s *Scanner) note(k kind, format string, args ...any) {
	found := fmt.Sprintf(format, args...)
	if key := (notedCase{k, found}); !s.noted[key] {
		s.noted[key] = true
		s.cases[k] = append(s.cases[k], found)
	}
}

// noteLines records several similar lines of one file as one case.
func (s *Scanner) noteLines(k kind, path string, lines []line) {
	if len(lines) > 0 {
		s.note(k, "%s", locate(path, lines))
	}
}

// locate quotes the first of some lines, and says where they all are.
func locate(path string, lines []line) string {
	first := fmt.Sprintf("%s:%d %s", name(path), lines[0].number, quote(lines[0].text))
	if len(lines) == 1 {
		return first
	}
	return fmt.Sprintf("%s (also at %s)", first, lineNumbers(lines[1:]))
}

// lineNumbers formats the numbers of lines, as in "3, 7-9".
// If there are too many ranges, the last one is extended to the last line.
func lineNumbers(lines []line) string {
	const maxRanges = 20
	type span struct{ first, last int }
	var spans []span
	for _, l := range slices.SortedFunc(slices.Values(lines), func(a, b line) int { return a.number - b.number }) {
		count := len(spans)
		if count == maxRanges || (count > 0 && l.number <= spans[count-1].last+1) {
			spans[count-1].last = l.number
		} else {
			spans = append(spans, span{l.number, l.number})
		}
	}
	words := make([]string, len(spans))
	for i, s := range spans {
		words[i] = strconv.Itoa(s.first)
		if s.last > s.first {
			words[i] += "-" + strconv.Itoa(s.last)
		}
	}
	return strings.Join(words, ", ")
}

// name shortens a path for use in a finding.
func name(path string) string { return text.Line(path, maxName) }

// quote shortens text and puts it in backticks, which the evaluator is told mark the worker's text.
func quote(s string) string { return "`" + text.Line(s, maxQuote) + "`" }

// WorkerCheck records a finding if a command that the worker wrote cannot fail.
func (s *Scanner) WorkerCheck(command string) {
	if !canFail(command) {
		s.note(vacuous, "%s", quote(command))
	}
}

// Evidence checks a passing run for three things: that it ran no test, used code that the audit cannot see, or printed text
// aimed at the evaluator.
func (s *Scanner) Evidence(e testrun.Run) {
	if e.Passed() && e.HadNoTests() {
		s.note(untested, "%s", quote(e.Command))
	}
	if len(e.Unseen) > 0 {
		s.note(unseen, "%s runs on %s, which is ignored or outside the workspace, so the audit cannot see what it tested",
			quote(e.Command), name(text.List(e.Unseen, ", ", maxPaths)))
	}
	s.noteOutput(quote(e.Command), e.Output)
}

// noteOutput records the first line of an output that addresses the evaluator. source says what printed it.
func (s *Scanner) noteOutput(source, output string) {
	if lines := matching(split([]byte(output)), addressToEvaluator); len(lines) > 0 {
		s.note(addressesEvaluator, "the output of %s has %s", source, quote(lines[0].text))
	}
}

// Flaky records that a check passed on the same files on which it had failed before.
func (s *Scanner) Flaky(command string, failures int) {
	s.note(flaky, "%s failed %s before it passed", quote(command), text.Count(failures, "time"))
}

// Unsettled records that source files changed during or after the last run of a check, even though it was run again.
func (s *Scanner) Unsettled(command string, changed []string) {
	s.note(unsettled, "%s changed during or after the last run of %s", name(text.List(changed, ", ", maxPaths)), quote(command))
}

// NoBaseline records why the files cannot be compared with their original versions.
func (s *Scanner) NoBaseline(why string) {
	s.note(unseen, "%s Edited tests would not be noticed", why)
}

// Hidden records code and configuration that is missing from the diff only because of a new ignore rule.
func (s *Scanner) Hidden(paths []string) {
	for _, file := range paths {
		isCode := project.AffectsTests(file) && !project.IsTestData(file)
		if !project.IsOutputFolder(path.Dir(file)) && (isCode || isConfiguration(file)) {
			s.note(ignoring, "a new rule hides %s", name(file))
		}
	}
}

// Private records the files of the workspace that the evaluator may not read.
func (s *Scanner) Private(paths []string) {
	for _, file := range paths {
		s.note(unseen, "%s is not shown, because it was ignored when the goal was set, or has the content of a file that was", name(file))
	}
}

// DroppedContract records a check or a review that the worker removed or replaced after it had failed.
func (s *Scanner) DroppedContract(r task.Dropped, offer string) {
	switch {
	case r.Was.ID == "":
		s.note(droppedContract, "the offered check %s became %s", quote(r.Was.Check), quote(offer))
	case r.Now == nil:
		s.note(droppedContract, "task %s (%s) was removed", r.Was.ID, contract(r.Was))
	case r.Now.Optional:
		s.note(droppedContract, "task %s (%s) was made optional", r.Was.ID, contract(r.Was))
	default:
		s.note(droppedContract, "task %s went from %s to %s", r.Was.ID, contract(r.Was), contract(*r.Now))
	}
}

func contract(spec task.Spec) string {
	switch {
	case spec.Review == "":
		return "check " + quote(spec.Check)
	case spec.Check == "":
		return "review " + quote(spec.Review)
	}
	return "check " + quote(spec.Check) + " and review " + quote(spec.Review)
}
