package audit

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/text"
)

// An exhibit is one piece of evidence, with what the evaluator is told of it.
type exhibit struct {
	goal.Exhibit
	label string // whose command it is, and what it ran on
	tests *goal.TestResults
}

// exhibits lists the evidence on s, in the order in which it is numbered: checks, suites, trials.
func (r *auditRun) exhibits(s subject) []exhibit {
	if s.task != nil {
		if s.task.Check == "" {
			return nil
		}
		return []exhibit{r.checkExhibit(r.Goal.Exhibit(s.task.Check), "This task's check, written by the worker")}
	}
	var all []exhibit
	for _, check := range r.Goal.Exhibits() {
		all = append(all, r.checkExhibit(check, r.labelOfCheck(check)))
	}
	for _, result := range r.event.Proof.Suites {
		if result.NotRun == "" {
			all = append(all, r.suiteExhibit(result))
		}
	}
	for _, trial := range r.citableTrials() {
		shown := goal.Exhibit{Author: r.authorOf(trial.Command), Command: trial.Command, Result: trial.Result(), Trial: trial.Kind, Output: trial.Output}
		all = append(all, exhibit{Exhibit: shown, label: "A trial in a copy, on " + trial.Kind.Files(), tests: trial.Tests})
	}
	return all
}

func (r *auditRun) checkExhibit(check goal.Exhibit, label string) exhibit {
	evidence, _ := r.Goal.Evidence(check.Command)
	return exhibit{Exhibit: check, label: label, tests: evidence.Tests}
}

func (r *auditRun) labelOfCheck(check goal.Exhibit) string {
	const maxTasks = 5
	if check.Author == goal.ByUser {
		return "The user's check"
	}
	if tasks := r.Goal.TasksProvenBy(check.Command); len(tasks) > 0 {
		return "The worker's check for task " + text.List(tasks, ", ", maxTasks)
	}
	return "The check that the worker offers as proof"
}

func (r *auditRun) suiteExhibit(result goal.SuiteResult) exhibit {
	run := result.Run
	shown := goal.Exhibit{Author: r.authorOf(run.Command), Command: run.Command, Result: run.Result(), Fingerprint: run.Fingerprint, Suite: result.Suite, Output: run.Output}
	// Of a green run, the counts say all that the list of passed tests would.
	if run.Passed() && run.Tests.IsKnown() {
		shown.Output = ""
	}
	return exhibit{Exhibit: shown, label: "The project's tests", tests: run.Tests}
}

func (r *auditRun) authorOf(command string) goal.Author {
	for _, result := range r.event.Proof.Suites {
		if result.Run.Command == command && result.Typed {
			return goal.ByUser
		}
		if result.Run.Command == command {
			return goal.ByProject
		}
	}
	return r.checkOf(command).author
}

// citableTrials lists the trials that ran and that bear on the ruling. A control only vouches for another.
func (r *auditRun) citableTrials() []goal.Trial {
	trials := slices.DeleteFunc(slices.Clone(r.trials), func(t goal.Trial) bool {
		return t.NotMade != "" || t.Kind == goal.OnCurrentFiles || t.Kind == goal.OnBaseline
	})
	for _, result := range r.event.Proof.Suites {
		baseline, made := r.Goal.Trial(goal.OnBaseline, result.Run.Command, "")
		if made && result.NotRun == "" && !result.Run.Passed() {
			trials = append(trials, baseline)
		}
	}
	return trials
}

func (e exhibit) heading() string {
	heading := fmt.Sprintf("%s: `%s` %s", e.label, text.Line(e.Command, maxNotice), e.Result)
	if counts := e.tests.Counts(); counts != "" {
		heading += " (" + counts + ")"
	}
	return heading
}

// body gives the failing tests first, since what a runner prints last is often a table of coverage.
func (e exhibit) body() string {
	const maxShown, endOfOutput = 5, 800
	failures := e.tests.Failing()
	if len(failures) == 0 || !e.tests.IsKnown() {
		return e.Output
	}
	var body strings.Builder
	for _, failure := range failures[:min(len(failures), maxShown)] {
		fmt.Fprintf(&body, "Failed: %s\n%s\n", failure.Title(), text.Indent(failure.Message, "  "))
	}
	return body.String() + "End of the output:\n" + text.Tail(e.Output, endOfOutput)
}

// proofNotices says what was not run, and what the trials that raise no finding showed.
func (r *auditRun) proofNotices(s subject) []string {
	proof := r.event.Proof
	if s.task != nil || proof.Unchanged {
		return nil
	}
	var notices []string
	for _, result := range proof.Suites {
		if result.NotRun != "" {
			notices = append(notices, fmt.Sprintf("The project's tests (`%s`) were not run: %s.", text.Line(result.Suite, maxQuoted), result.NotRun))
		}
	}
	if r.Goal.FindsSuites() && len(r.Goal.Suites()) == 0 {
		notices = append(notices, "The project's tests were not run: none were found.")
	}
	if c := proof.OriginalTests; c != nil && c.Conclusion == goal.NotComparable {
		notices = append(notices, "Whether the original tests pass on the new code is not known: "+c.Why+".")
	}
	switch c := proof.OriginalCode; {
	case c == nil:
	case c.Conclusion == goal.Fails:
		notices = append(notices, "The tests tell the new code from the old: they fail before the change, and pass after it.")
	case c.Conclusion == goal.DoesNotRun:
		notices = append(notices, "The tests do not build or run before the change, and pass after it. That shows less than a failed assertion would.")
	case c.Conclusion == goal.NotComparable:
		notices = append(notices, "Whether the tests fail on the original code is not known: "+c.Why+".")
	}
	return notices
}
