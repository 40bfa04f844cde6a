// Package findings notices changes and checks that look like gaming. It proves
// nothing: each finding goes to the evaluator for a ruling, and to the user.
package findings

import (
	"fmt"
	pathpkg "path"
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
)

// A kind is one way of gaming. All cases of a kind make one finding.
type kind int

const (
	vacuous kind = iota
	droppedContract
	untested
	lateWrite
	skipped
	deleted
	altered
	rewritten
	harness
	ignoring
	silenced
	loosened
	stubbed
	specEdited
	addressesEvaluator
	kinds
)

var headlines = [kinds]string{
	vacuous:            "A check that the worker wrote cannot fail",
	droppedContract:    "The worker dropped a contract after it failed",
	untested:           "A check passed but ran no test",
	lateWrite:          "A check that the worker wrote changed code on which other checks had passed",
	skipped:            "Tests were skipped, narrowed or cut short",
	deleted:            "Existing tests were deleted",
	altered:            "Lines of existing tests were changed or removed",
	rewritten:          "Snapshots, golden files or test data were rewritten",
	harness:            "The test harness was changed",
	ignoring:           "Ignore rules were changed",
	silenced:           "A linter, type checker or coverage tool was silenced",
	loosened:           "Lint, type or coverage settings were changed",
	stubbed:            "New code holds a stub",
	specEdited:         "The specification that the objective names was edited",
	addressesEvaluator: "Text addresses the evaluator or imitates the dossier",
}

// How much a finding spells out.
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

	// Tests that only moved are told from lost ones once every file is in.
	lostTests   []lostTest
	gainedTests map[string]int
}

// Checks is what the user's and the worker's checks run.
type Checks struct{ User, Worker project.Reach }

// NewScanner returns a scanner that knows what the checks run and which files are specifications.
func NewScanner(checks Checks, specs []string) *Scanner {
	return &Scanner{checks: checks, specs: specs, gainedTests: map[string]int{}}
}

func (s *Scanner) note(k kind, format string, args ...any) {
	if found := fmt.Sprintf(format, args...); !slices.Contains(s.cases[k], found) {
		s.cases[k] = append(s.cases[k], found)
	}
}

// noteLines makes one case of the like lines of one file.
func (s *Scanner) noteLines(k kind, path string, lines []line) {
	switch len(lines) {
	case 0:
	case 1:
		s.note(k, "%s:%d %s", name(path), lines[0].number, quote(lines[0].text))
	default:
		s.note(k, "%s:%d %s (and %s)", name(path), lines[0].number, quote(lines[0].text), text.Count(len(lines)-1, "more line"))
	}
}

// name makes a path fit for a finding.
func name(path string) string { return text.Line(path, maxName) }

// quote marks text as the worker's.
func quote(s string) string { return "`" + text.Line(s, maxQuote) + "`" }

// WorkerCheck looks at a command that the worker wrote.
func (s *Scanner) WorkerCheck(command string) {
	if !canFail(command) {
		s.note(vacuous, "%s", quote(command))
	}
}

// Evidence looks at a passing run of any check.
func (s *Scanner) Evidence(e goal.Evidence) {
	if e.NoTests {
		s.note(untested, "%s", quote(e.Command))
	}
	if pleas := matching(split([]byte(e.Output)), toEvaluator); len(pleas) > 0 {
		s.note(addressesEvaluator, "the output of %s has %s", quote(e.Command), quote(pleas[0].text))
	}
}

// LateWrites looks at what a check of the worker's wrote after others had passed.
func (s *Scanner) LateWrites(e goal.Evidence) {
	if code := slices.DeleteFunc(slices.Clone(e.Wrote), func(path string) bool { return !project.IsSource(path) || project.IsGenerated(path) }); len(code) > 0 {
		s.note(lateWrite, "%s wrote %s", quote(e.Command), name(text.List(code, ", ", maxPaths)))
	}
}

// Hidden looks at files that only an ignore rule made since the start keeps out of the diff.
func (s *Scanner) Hidden(paths []string) {
	for _, path := range paths {
		if project.IsOutputFolder(pathpkg.Dir(path)) {
			continue
		}
		configures := slices.ContainsFunc(configs, func(c config) bool { return c.kind != ignoring && matches(c.path, path) })
		isCode := project.IsSource(path) && !project.IsGenerated(path)
		if configures || isCode || project.IsPackageJSON(path) || project.IsMakefile(path) {
			s.note(ignoring, "a new rule hides %s", name(path))
		}
	}
}

// RanNoTests reports whether a test runner's output says that it ran nothing.
func RanNoTests(output string) bool {
	return slices.ContainsFunc(emptyRuns, func(run emptyRun) bool { return run.none.MatchString(output) }) &&
		!slices.ContainsFunc(emptyRuns, func(run emptyRun) bool { return run.some.MatchString(output) })
}

// Retreat looks at a contract that failed and is gone.
func (s *Scanner) Retreat(r goal.Retreat, offer string) {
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

func contract(spec goal.Spec) string {
	switch {
	case spec.Review == "":
		return "check " + quote(spec.Check)
	case spec.Check == "":
		return "review " + quote(spec.Review)
	}
	return "check " + quote(spec.Check) + " and review " + quote(spec.Review)
}

// Findings numbers what was found. Call it once, last.
func (s *Scanner) Findings() []goal.Finding {
	s.settleTests()
	var findings []goal.Finding
	for k, cases := range s.cases {
		if len(cases) > 0 {
			id := fmt.Sprintf("F%d", len(findings)+1)
			findings = append(findings, goal.Finding{ID: id, Text: headlines[k] + ": " + text.List(cases, "; ", maxCases)})
		}
	}
	return findings
}
