package testrun

import (
	"iter"
	"strings"

	"pi-goal/internal/text"
)

// A TestID identifies one test of a suite. Without a name it stands for its whole scope, and the zero value for the whole run.
type TestID struct {
	Scope string // the file, package or class, if the runner gives it
	Name  string // with the names of enclosing groups before it
}

// NameSeparator joins the name of a test to those of its groups.
const NameSeparator = " > "

// ScopeWithoutPackage returns the test's scope without the label of the workspace's package that may come before it.
func (t TestID) ScopeWithoutPackage() string { return t.Scope[strings.LastIndex(t.Scope, " ")+1:] }

// Title names the test in one line.
func (t TestID) Title() string {
	switch {
	case t == TestID{}:
		return "the run as a whole"
	case t.Name == "":
		return t.Scope + " (as a whole)"
	}
	return strings.TrimPrefix(t.Scope+NameSeparator+t.Name, NameSeparator)
}

// A Failure is a failed test, or without a name a build error or a crash.
type Failure struct {
	TestID
	Message string // its first lines, without any stack trace
	// Digest keeps the [Failure.MessageHash] of a message that has been shortened or removed.
	Digest string
}

// IsCrash reports whether f is a build error or a crash, which hides how the tests in its scope would have ended.
func (f Failure) IsCrash() bool { return f.Name == "" }

// IDs lists the tests of failures.
func IDs(failures []Failure) []TestID {
	var tests []TestID
	for _, failure := range failures {
		tests = append(tests, failure.TestID)
	}
	return tests
}

// Titles returns the title of each test, without duplicates.
func Titles[T interface{ Title() string }](tests []T) []string {
	var titles []string
	listed := map[string]bool{}
	for _, test := range tests {
		if title := test.Title(); !listed[title] {
			listed[title] = true
			titles = append(titles, title)
		}
	}
	return titles
}

// NoRunner stands for the runner of a command that is known to run no test.
const NoRunner Runner = "none"

// Passes gives the names of passed tests by their scope. An empty name stands for every test of its scope.
type Passes map[string][]string

func (p Passes) all() iter.Seq[TestID] {
	return func(yield func(TestID) bool) {
		for scope, names := range p {
			for _, name := range names {
				if !yield(TestID{Scope: scope, Name: name}) {
					return
				}
			}
		}
	}
}

// A Report is what the test runners in one output reported.
// Its methods accept nil, which stands for an output without any sign of a test.
type Report struct {
	Runner   Runner // the first that was recognized; empty if none was
	Passed   int
	Failed   int
	Skipped  int
	Failures []Failure
	// Passing names the tests that passed. It may be incomplete, because some runners only count them.
	Passing Passes
	// Ran says that at least one test ran. Some runners say so without a count.
	Ran bool
	// Unexplained says that more tests failed than Failures names.
	Unexplained bool
	// Finished says that a run with failures is known to have reached the last test of its command.
	// [Read] leaves it to the caller, who knows the command's steps.
	Finished bool

	// The remaining fields are not stored. They are only used to work out Finished, and which tests a run has covered.

	// Summaries counts, for each runner, its runs that came to an end.
	Summaries map[Runner]int
	// Packages holds the names or folders of the workspace's packages whose scripts ran.
	Packages []string
	// StoppedEarly says that a runner left tests out because others had failed.
	StoppedEarly bool
	// ContinuedAfterFailure says that mocha ran another test after one had failed. It gives no other sign of whether it bails.
	ContinuedAfterFailure bool
	// Waiting says that a runner printed one of [WaitingPrompts], so nothing after it has run.
	Waiting bool
	// EndsWithFailure says that the last test in one of [Output.Reports] failed, as it would if the runner had stopped there.
	EndsWithFailure bool
	// Places holds the files, classes and suites of the tests in those reports.
	Places []string
}

func (r *Report) addPass(test TestID) {
	if r.Passing == nil {
		r.Passing = Passes{}
	}
	r.Passing[test.Scope] = append(r.Passing[test.Scope], test.Name)
}

// RanTests reports whether a test is known to have run.
func (r *Report) RanTests() bool { return r != nil && r.Ran }

// AnyPassed reports whether a test is known to have passed. Some runners say so without a count.
func (r *Report) AnyPassed() bool {
	return r.RanTests() && (r.Passed > 0 || len(r.Passing) > 0 || !r.AnyFailed())
}

// AnyFailed reports whether a failure was counted or named.
func (r *Report) AnyFailed() bool { return r != nil && r.Failed+len(r.Failures) > 0 }

// IsKnown reports whether a known runner wrote the output.
func (r *Report) IsKnown() bool { return r != nil && r.Runner != "" }

// Failing lists the failed tests, build errors and crashes.
func (r *Report) Failing() []Failure {
	if r == nil {
		return nil
	}
	return r.Failures
}

// Counts gives the numbers of tests, such as "2 passed, 1 failed", or is empty if the runner gave none.
func (r *Report) Counts() string {
	if r == nil {
		return ""
	}
	var counts []string
	add := func(count int, word string) {
		if count > 0 {
			counts = append(counts, text.Grouped(int64(count))+" "+word)
		}
	}
	add(r.Passed, "passed")
	add(r.Failed, "failed")
	add(r.Skipped, "skipped")
	return strings.Join(counts, ", ")
}
