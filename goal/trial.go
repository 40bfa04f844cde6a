package goal

import (
	"cmp"
	"fmt"

	"pi-goal/internal/testrun"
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
	Kind     TrialKind       `json:"kind"`
	Command  string          `json:"command"`
	Key      RunKey          `json:"key,omitzero"`
	Activity int             `json:"activity,omitempty"` // that of [Goal.Activity] at the time
	Exit     int             `json:"exit"`
	TimedOut bool            `json:"timedOut,omitempty"`
	Time     Seconds         `json:"seconds,omitempty"`
	Tests    *testrun.Report `json:"tests,omitempty"`
	Output   string          `json:"output,omitempty"` // its end, and perhaps its first failure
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

// LastTrial returns the latest trial of a kind that was made of a command. Its key says whether it still holds.
func (g *Goal) LastTrial(kind TrialKind, command string) (Trial, bool) {
	trial, ok := g.trials[trialKey{kind, command}]
	return trial, ok
}

// RecordTrial takes in a trial ahead of its event, as [Goal.RecordEvidence] does evidence.
func (g *Goal) RecordTrial(t Trial) {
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
	Command    string            `json:"command,omitempty"`
	Conclusion Conclusion        `json:"conclusion"`
	Failures   []testrun.Failure `json:"failures,omitempty"`
	Why        string            `json:"why,omitempty"`
}

// IsRed reports whether the comparison has shown a difference.
func (c *Comparison) IsRed() bool {
	return c != nil && (c.Conclusion == Fails || c.Conclusion == DoesNotRun)
}

// keptTestsFault says why a comparison of the original tests does not meet --keep-tests, or is empty.
func (c Contract) keptTestsFault(original *Comparison) string {
	if !c.KeepTests || original == nil || original.Conclusion == StillPass {
		return ""
	}
	if original.Conclusion == NotComparable {
		return "--keep-tests needs the original tests to be run on the new code, and that cannot be done: " + original.Why +
			".\nLeave the existing tests as they were, or call block."
	}
	fault := "The original tests must still pass (--keep-tests), and on the new code they do not"
	if len(original.Failures) > 0 {
		fault += ": " + listTitles(original.Failures)
	}
	return fault + "."
}

func listTitles(failures []testrun.Failure) string {
	return text.Line(text.List(testrun.Titles(failures), "; ", maxListedTasks), maxTitles)
}
