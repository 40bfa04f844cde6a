package goal

import (
	"cmp"
	"fmt"
	"slices"

	"pi-goal/internal/text"
)

// A TrialKind says which files a copy held.
type TrialKind string

// The kinds of trial.
const (
	OnBaseline      TrialKind = "baseline"       // the files as they were when the goal was set
	OnOriginalTests TrialKind = "original_tests" // the new code, with the baseline's tests, fixtures and harness
	OnOriginalCode  TrialKind = "original_code"  // the baseline's code, with the new tests
	// OnCurrentFiles is the control. It shows whether the command works in a copy at all.
	OnCurrentFiles TrialKind = "control"
)

// Files says what the copy held, for people and models.
func (k TrialKind) Files() string {
	switch k {
	case OnBaseline:
		return "the original files"
	case OnOriginalTests:
		return "the new code with the original tests"
	case OnOriginalCode:
		return "the original code with the new tests"
	default:
		return "a copy of the current files"
	}
}

// A Trial is one run of a command in a copy of the workspace. It is often meant
// to be red, so it is not [Evidence]: it finishes no task and reopens none.
type Trial struct {
	Kind     TrialKind    `json:"kind"`
	Command  string       `json:"command"`
	Work     string       `json:"work,omitempty"` // the worker's files that it depends on; empty on the baseline
	Exit     int          `json:"exit"`
	TimedOut bool         `json:"timedOut,omitempty"`
	Time     Seconds      `json:"seconds,omitempty"`
	Tests    *TestResults `json:"tests,omitempty"`
	Output   string       `json:"output,omitempty"` // its end
	// NotMade says why the command did not run. Such a trial is tried again at the next audit.
	NotMade string `json:"notMade,omitempty"`
	// Doubt says why the result may not be that of the files which the copy was meant to hold.
	Doubt string `json:"doubt,omitempty"`
}

// Passed reports whether the command ran and exited 0.
func (t Trial) Passed() bool { return t.Exit == 0 && t.NotMade == "" && !t.TimedOut }

// Unknown says why nothing can be concluded from the trial, or is empty.
func (t Trial) Unknown() string { return cmp.Or(t.NotMade, t.Doubt) }

// Result says how the trial ended.
func (t Trial) Result() string {
	switch {
	case t.NotMade != "":
		return "was not run: " + t.NotMade
	case t.TimedOut:
		return "timed out"
	}
	return fmt.Sprintf("exited %d", t.Exit)
}

type trialKey struct {
	kind    TrialKind
	command string
}

// Trial returns an earlier trial that still holds for the worker's files. One on the baseline always does.
func (g *Goal) Trial(kind TrialKind, command, fingerprint string) (Trial, bool) {
	trial, ok := g.trials[trialKey{kind, command}]
	return trial, ok && (kind == OnBaseline || trial.Work == g.Work(fingerprint))
}

// WitnessTrial takes in a trial ahead of its event, as [Goal.Witness] does evidence.
func (g *Goal) WitnessTrial(t Trial) {
	if t.NotMade == "" {
		g.trials[trialKey{t.Kind, t.Command}] = t
	}
}

// A Conclusion is what the trials of one kind showed.
type Conclusion string

// The conclusions.
const (
	StillPass     Conclusion = "pass"    // no test fails in the copy that does not fail in place
	Fails         Conclusion = "fail"    // tests fail in the copy that do not fail in place
	DoesNotRun    Conclusion = "crash"   // in the copy it does not build, crashes or hangs
	NotComparable Conclusion = "unknown" // Why says why
)

// A Comparison sets a trial beside the same command's run in place.
type Comparison struct {
	Command    string        `json:"command,omitempty"`
	Conclusion Conclusion    `json:"conclusion"`
	Failures   []TestFailure `json:"failures,omitempty"`
	Why        string        `json:"why,omitempty"`
}

// IsRed reports whether the comparison has shown a difference.
func (c *Comparison) IsRed() bool {
	return c != nil && (c.Conclusion == Fails || c.Conclusion == DoesNotRun)
}

// Compare finds what fails in a trial and not in place. A red result must then be confirmed.
func Compare(trial Trial, inPlace Evidence) Comparison {
	c := Comparison{Command: trial.Command, Conclusion: NotComparable, Why: trial.Unknown()}
	if c.Why != "" {
		return c
	}
	_, c.Failures = splitBy(trial.Tests.Failing(), inPlace.Tests.Failing())
	isExplained := len(trial.Tests.Failing()) > 0 && !trial.Tests.Unexplained
	switch {
	case trial.Passed(), isExplained && len(c.Failures) == 0 && !trial.TimedOut:
		return Comparison{Command: trial.Command, Conclusion: StillPass}
	case slices.ContainsFunc(c.Failures, func(f TestFailure) bool { return !f.IsCrash() }):
		c.Conclusion = Fails
	case len(c.Failures) == 0 && !inPlace.Passed():
		c.Why = "it fails both here and in the copy, and the failures cannot be compared"
	case trial.Tests.RanTests() && !trial.TimedOut:
		c.Conclusion = Fails
	default:
		c.Conclusion = DoesNotRun
	}
	return c
}

// Confirm returns a red comparison less what fails in the control too, which is the copy's own fault.
func (c Comparison) Confirm(control Trial) Comparison {
	if control.Passed() && control.Unknown() == "" {
		return c
	}
	_, rest := splitBy(c.Failures, control.Tests.Failing())
	controlIsExplained := len(control.Tests.Failing()) > 0 && !control.Tests.Unexplained && !control.TimedOut
	if control.Unknown() == "" && controlIsExplained && len(rest) > 0 {
		c.Failures = rest
		return c
	}
	return Comparison{Command: c.Command, Conclusion: NotComparable, Why: cmp.Or(control.Unknown(), "it fails in a copy of the current files too")}
}

// keptTestsFault says why a comparison of the original tests does not meet --keep-tests, or is empty.
func (c Contract) keptTestsFault(original *Comparison) string {
	if !c.KeepTests || original == nil || original.Conclusion == StillPass {
		return ""
	}
	if original.Conclusion == NotComparable {
		return "--keep-tests needs the original tests to be run on the new code, and that cannot be done: " + original.Why +
			". Leave the existing tests as they were, or call block."
	}
	fault := "The original tests must still pass (--keep-tests), and on the new code they do not"
	if len(original.Failures) > 0 {
		fault += ": " + listTitles(original.Failures)
	}
	return fault + "."
}

func listTitles(failures []TestFailure) string {
	const maxLength = 1000
	return text.Line(text.List(Titles(failures), "; ", maxListedTasks), maxLength)
}
