package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal/measure"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/internal/number"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file describes the runs as evidence for the evaluator.

// An exhibit is one piece of evidence, with what the evaluator is told of it.
type exhibit struct {
	ruling.Exhibit
	label string      // whose command it is, and what it ran on
	run   testrun.Run // zero for the measure
}

// exhibits lists the evidence on s, in the order in which it is numbered: checks, the measure, suites, trials.
func (r *auditRun) exhibits(s subject) []exhibit {
	if s.task != nil {
		if s.task.Check == "" {
			return nil
		}
		return []exhibit{r.checkExhibit(r.Goal.Exhibit(s.task.Check), "This task's check, written by the worker")}
	}
	var evidence []exhibit
	for _, check := range r.Goal.Exhibits() {
		evidence = append(evidence, r.checkExhibit(check, r.labelOfCheck(check)))
	}
	evidence = append(evidence, r.measureExhibits()...)
	for _, s := range r.judged {
		if s.result.Run.Ended() && !s.comesFromCheck() {
			evidence = append(evidence, suiteExhibit(s))
			evidence = append(evidence, r.beforeExhibits(s)...)
		}
	}
	for _, trial := range r.citableTrials() {
		evidence = append(evidence, trialExhibit(trial))
	}
	return evidence
}

func (r *auditRun) checkExhibit(check ruling.Exhibit, label string) exhibit {
	evidence, _ := r.Goal.Evidence.Latest(check.Command)
	return exhibit{Exhibit: check, label: label, run: evidence}
}

func (r *auditRun) labelOfCheck(check ruling.Exhibit) string {
	const maxTasks = 5
	if check.Author == testrun.ByUser {
		return "The user's check"
	}
	if tasks := r.Goal.Tasks.ProvenBy(check.Command); len(tasks) > 0 {
		return "The worker's check for task " + text.List(task.IDs(tasks), ", ", maxTasks)
	}
	return "The check that the worker offers as proof"
}

func suiteExhibit(s judgedSuite) exhibit {
	run := s.result.Run
	shown := ruling.Exhibit{Author: s.Author(), Command: run.Command, Result: run.Result(), Fingerprint: run.Fingerprint, Suite: s.id(), Output: run.Output}
	label := "The project's tests"
	if s.ByWorker {
		label = "A command that the worker says the project demands"
	}
	return exhibit{Exhibit: shown, label: label, run: run}
}

// beforeExhibits returns, for a failing suite, its run on the original files. It prefers a run in the copy to one at the start.
func (r *auditRun) beforeExhibits(s judgedSuite) []exhibit {
	run := s.result.Run
	if !run.IsRed() {
		return nil
	}
	if trial, isMade := r.Goal.Tests.LastTrial(testrun.OnBaseline, run.Command); isMade {
		return []exhibit{trialExhibit(trial)}
	}
	befores := r.Goal.Tests.RunsBefore(run.Command)
	if len(befores) == 0 {
		return nil
	}
	before := befores[len(befores)-1]
	shown := ruling.Exhibit{Author: s.Author(), Command: run.Command, Result: before.Result(), Fingerprint: before.Fingerprint, Before: true, Output: before.Output}
	return []exhibit{{Exhibit: shown, label: "The same, before the work began", run: before}}
}

func trialExhibit(trial testrun.Run) exhibit {
	shown := ruling.Exhibit{Author: trial.Author, Command: trial.Command, Result: trial.Result(), Trial: trial.Place, Output: trial.Output}
	label := "A trial in a copy, on " + view.FilesOfTrial(trial.Place)
	if trial.Place == testrun.OnOriginalCode {
		label += " (a failure here is good, as it shows that the tests notice the change)"
	}
	return exhibit{Exhibit: shown, label: label, run: trial}
}

// citableTrials lists the trials that ran with the original tests or the original code.
// Control runs are left out, because they only show whether the copy can be trusted.
func (r *auditRun) citableTrials() []testrun.Run {
	var trials []testrun.Run
	for _, runs := range r.runs {
		for _, run := range runs.list {
			swaps := run.Place == testrun.OnOriginalTests || run.Place == testrun.OnOriginalCode
			if swaps && run.Command != "" && run.Status != testrun.NotRun {
				trials = append(trials, run)
			}
		}
	}
	slices.SortFunc(trials, func(a, b testrun.Run) int {
		return cmp.Or(cmp.Compare(b.Place, a.Place), cmp.Compare(a.Command, b.Command), cmp.Compare(a.Author, b.Author))
	})
	return trials
}

func (e exhibit) heading() string {
	heading := fmt.Sprintf("%s: `%s` %s", e.label, text.Line(e.Command, maxNotice), e.Result)
	if counts := e.run.Tests.Counts(); counts != "" {
		heading += " (" + counts + ")"
	}
	return heading
}

// body returns the useful part of the output.
// If the runner's results could be parsed, that is the failures with their messages.
// The heading already counts the passes, and the rest of the output is often just a coverage table.
func (e exhibit) body() string {
	const maxShown, endOfOutput = 10, 800
	failures := e.run.Tests.Failing()
	if !e.run.Tests.RanTests() && len(failures) == 0 {
		return e.Output
	}
	body := describeFailures(failures[:min(len(failures), maxShown)])
	if more := len(failures) - maxShown; more > 0 {
		body += fmt.Sprintf("(cut: %d more; call read with this item's id)\n", more)
	}
	lacksMessage := func(f testrun.Failure) bool { return f.IsCrash() || f.Message == "" }
	isUnexplained := !e.run.Passed() && (len(failures) == 0 || lacksMessage(failures[0]))
	if isUnexplained {
		body += "From the output:\n" + text.Excerpt(e.Output, endOfOutput)
	}
	return body
}

// whole returns everything that was stored of the run.
func (e exhibit) whole() string {
	return describeFailures(e.run.Tests.Failing()) + "From the output:\n" + e.Output
}

func describeFailures(failures []testrun.Failure) string {
	var list strings.Builder
	for _, failure := range failures {
		fmt.Fprintf(&list, "Failed: %s\n", failure.Title())
		if failure.Message != "" {
			list.WriteString(text.Indent(failure.Message, "  ") + "\n")
		}
	}
	return list.String()
}

// measureExhibits gives the measure's output now, and at its start.
func (r *auditRun) measureExhibits() []exhibit {
	if r.event.Measurement == nil {
		return nil
	}
	evidence := []exhibit{measureExhibit(*r.event.Measurement, "The user's measure, whose target is "+view.TargetInWords(r.Goal.Values.Target))}
	if start := r.Goal.Values.Start(); start.HasValue() {
		before := measureExhibit(start.Measurement, "The same, at the start")
		before.Before = true
		evidence = append(evidence, before)
	}
	return evidence
}

func measureExhibit(m measure.Measurement, label string) exhibit {
	result := fmt.Sprintf("%s and gave %s (the median of %s)", m.Run.Result(), m, text.Line(number.List(m.Samples), maxQuoted))
	if len(m.Control.Samples) > 0 {
		result += ", while the original files gave " + number.Format(m.Control.Value()) + " in a copy"
	}
	shown := ruling.Exhibit{Author: testrun.ByUser, Command: m.Run.Command, Result: result, Fingerprint: m.Run.Fingerprint, Measure: true, Output: m.Run.Output}
	if m.FailedOutput != "" {
		shown.Output += "\n\nA command in the pipe exited 1. If it has crashed, the number means nothing. Its output began:\n" + m.FailedOutput
	}
	return exhibit{Exhibit: shown, label: label}
}
