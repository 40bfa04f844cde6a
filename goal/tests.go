package goal

import "strings"

// TestResults is what a test runner reported in one run.
type TestResults struct {
	Runner   string        `json:"runner,omitempty"` // empty if none is known to have written the output
	Passed   int           `json:"passed,omitempty"`
	Failed   int           `json:"failed,omitempty"`
	Skipped  int           `json:"skipped,omitempty"`
	Failures []TestFailure `json:"failures,omitempty"`
	// Ran says that at least one test ran. Some runners say so without a count.
	Ran bool `json:"ran,omitempty"`
	// Passing names the tests that passed, as far as the runner does. It is stored only of runs on the original files.
	Passing PassingTests `json:"passing,omitempty"`
	// Finished says that a red run is shown to have reached the end of its command.
	Finished bool `json:"finished,omitempty"`
	// StoppedEarly says that tests were left out because others had failed.
	StoppedEarly bool `json:"stoppedEarly,omitempty"`
	// Unexplained says that more tests failed than Failures names.
	Unexplained bool `json:"unexplained,omitempty"`
}

// PassingTests gives the names of tests by their scope. An empty name stands for every test of its scope.
type PassingTests map[string][]string

// A TestFailure is a failed test, or without a name a build error or a crash.
type TestFailure struct {
	Scope   string `json:"scope,omitempty"` // the file, package or class; empty for the whole run
	Name    string `json:"name,omitempty"`
	Message string `json:"message,omitempty"`
}

// IsCrash reports whether f is a build error or a crash, which hides how the tests in its scope would have ended.
func (f TestFailure) IsCrash() bool { return f.Name == "" }

// Title names the failure in one line.
func (f TestFailure) Title() string {
	switch {
	case f.IsCrash() && f.Scope == "":
		return "a build error or crash"
	case f.IsCrash():
		return f.Scope + " (as a whole)"
	}
	return strings.TrimPrefix(f.Scope+" > "+f.Name, " > ")
}

// Titles names each failure, and none twice.
func Titles(failures []TestFailure) []string {
	var titles []string
	listed := map[string]bool{}
	for _, failure := range failures {
		if title := failure.Title(); !listed[title] {
			listed[title] = true
			titles = append(titles, title)
		}
	}
	return titles
}

// The methods of TestResults accept nil, which stands for an output without any results.

// RanTests reports whether a test is known to have run.
func (t *TestResults) RanTests() bool { return t != nil && t.Ran }

// AnyPassed reports whether a test is known to have passed. Some runners say so without a count.
func (t *TestResults) AnyPassed() bool {
	return t.RanTests() && (t.Passed > 0 || len(t.Passing) > 0 || len(t.Failures)+t.Failed == 0)
}

// IsKnown reports whether a known runner wrote the output.
func (t *TestResults) IsKnown() bool { return t != nil && t.Runner != "" }

// Failing lists the failed tests, build errors and crashes.
func (t *TestResults) Failing() []TestFailure {
	if t == nil {
		return nil
	}
	return t.Failures
}

// Counts gives the numbers of tests, such as "2 passed, 1 failed", or is empty if the runner gave none.
func (t *TestResults) Counts() string {
	if t == nil {
		return ""
	}
	var counts []string
	add := func(count int, word string) {
		if count > 0 {
			counts = append(counts, grouped(int64(count))+" "+word)
		}
	}
	add(t.Passed, "passed")
	add(t.Failed, "failed")
	add(t.Skipped, "skipped")
	return strings.Join(counts, ", ")
}
