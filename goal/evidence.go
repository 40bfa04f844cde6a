package goal

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"pi-goal/internal/testrun"
)

// maxWritten bounds the list of files that checks wrote.
const maxWritten = 200

// Evidence returns the latest run of a command.
func (g *Goal) Evidence(command string) (testrun.Run, bool) {
	evidence, ok := g.evidence[command]
	return evidence, ok
}

// passedOn reports whether command passed on exactly these files, from its start to its end.
// The fingerprint must cover the files that change by themselves too. Without one nothing is fresh.
func (g *Goal) passedOn(command, fingerprint string) bool {
	evidence, ok := g.evidence[command]
	return ok && evidence.Passed() && evidence.IsOn(fingerprint)
}

// A commandOnFiles is one command on one state of the worker's files.
type commandOnFiles struct{ command, work string }

// Failures counts how often command has failed on the worker's files with this
// fingerprint. A command that was blocked did not run, and so did not fail.
func (g *Goal) Failures(command, fingerprint string) int {
	return g.failures[commandOnFiles{command, g.ProgressKey(fingerprint)}]
}

// forgetTimeouts keeps a command that only needed longer from being called flaky.
func (g *Goal) forgetTimeouts() {
	maps.DeleteFunc(g.failures, func(key commandOnFiles, _ int) bool { return g.evidence[key.command].Status == testrun.TimedOut })
}

// WorkerChecks lists, once each, the commands of done required tasks and the
// offered check. One that is also among the user's checks is left to those.
func (g *Goal) WorkerChecks() []string {
	listed := map[string]bool{"": true}
	for _, command := range g.Checks {
		listed[command] = true
	}
	var commands []string
	add := func(command string) {
		if !listed[command] {
			listed[command] = true
			commands = append(commands, command)
		}
	}
	for _, task := range g.Tasks {
		if task.isDoneAndRequired() {
			add(task.Check)
		}
	}
	add(g.Offer)
	return commands
}

// Written lists files that checks wrote.
func (g *Goal) Written() []string { return g.written }

// CreatedByCheck reports whether a check, and not the worker, brought a file into being.
func (g *Goal) CreatedByCheck(path string) bool { return slices.Contains(g.created, path) }

// ProgressKey answers "is this progress?". It maps a fingerprint to the one that the worker
// itself last left, so that what checks have written since is no change.
//
// It must never decide whether a result holds for the files, because a check can break a test.
// That takes the exact fingerprint, as in [RunKey].
func (g *Goal) ProgressKey(fingerprint string) string {
	return cmp.Or(g.progressKeys[fingerprint], fingerprint)
}

// RecordEvidence takes in evidence ahead of its event. An audit does this to its own
// clone, so that later steps see what earlier ones ran.
func (g *Goal) RecordEvidence(e testrun.Run) {
	if last, ok := g.evidence[e.Command]; ok && !last.Passed() && e.Passed() && !g.countsOnlyGains() {
		g.progress("green " + e.Command)
	}
	if e.Passed() && g.HasMeasure() {
		g.seen[wasGreen+e.Command] = true
	}
	g.evidence[e.Command] = e
	g.RecordWrites(e)
	ranAndFailed := !e.Passed() && e.Status != testrun.NotRun
	if ranAndFailed && e.Fingerprint != "" && len(e.ChangedCode) == 0 {
		g.failures[commandOnFiles{e.Command, g.ProgressKey(e.Fingerprint)}]++
	}
}

// RecordWrites remembers that what a command wrote is not the worker's work.
func (g *Goal) RecordWrites(e testrun.Run) {
	if e.Before != "" && e.Fingerprint != "" {
		g.progressKeys[e.Fingerprint] = g.ProgressKey(e.Before)
	}
	g.written = withPaths(g.written, e.Wrote)
	g.created = withPaths(g.created, e.Created)
}

// withPaths adds the paths that are new, up to a limit. It leaves list alone, because clones of the goal share it.
func withPaths(list, paths []string) []string {
	for _, path := range paths {
		if len(list) < maxWritten && !slices.Contains(list, path) {
			list = append(slices.Clip(list), path)
		}
	}
	return list
}

// Verified is an attempt to finish a task. Only evidence that meets the task's
// whole contract makes it done.
type Verified struct {
	// Outcome is what [Verified.Judge] gave when the attempt was made.
	Outcome  TaskOutcome
	ID       string
	Note     string
	Evidence *testrun.Run
	// Files is nil if the task is not done, or its files could not be kept.
	Files *Checkpointed
	RulingResult
}

func (e Verified) check(g *Goal) error {
	task, err := g.Workable(e.ID)
	if err != nil {
		return err
	}
	if e.Evidence != nil && e.Evidence.Command != task.Check {
		return refuse("The evidence for %s is of another command than its check.", e.ID)
	}
	if e.Outcome != e.Judge(task.Spec) {
		return refuse("The outcome %q does not follow from the evidence for %s.", e.Outcome, e.ID)
	}
	return CheckNote(e.Note)
}

func (e Verified) apply(g *Goal, _ time.Time) {
	g.tasksChanged()
	task := g.task(e.ID)
	task.mark = TaskActive
	task.Note = e.Note
	if e.Evidence != nil {
		g.RecordEvidence(*e.Evidence)
	}
	e.Ruling = e.Ruling.orRuledOn([]Requirement{{ID: "R1", Text: task.Review}}, nil)
	g.recordRulingResult(&task.rulings, e.RulingResult)
	if e.Outcome == Finished {
		task.mark = TaskDone
		g.keepTask(task, e.Files)
		g.forgetFailure(task.Spec)
		g.progress("done " + task.ID)
	} else if e.Outcome != NotRuled {
		g.rememberFailure(task.Spec)
	}
}

// A TaskOutcome is how an attempt to finish a task has ended. Its values are stored.
type TaskOutcome string

// The outcomes.
const (
	Finished     TaskOutcome = "done"
	CheckFailed  TaskOutcome = "check_failed"
	ReviewFailed TaskOutcome = "review_failed"
	NotRuled     TaskOutcome = "not_ruled" // the evaluator gave no ruling on the review
)

// Judge works out the outcome for a task. Only evidence that meets both its check and its review finishes it.
func (e Verified) Judge(spec Spec) TaskOutcome {
	checkPassed := e.Evidence != nil && e.Evidence.Passed()
	reviewPassed := e.Ruling.covers([]string{"R1"}) && e.Passed()
	switch {
	case spec.Check != "" && !checkPassed:
		return CheckFailed
	case spec.Review == "" || reviewPassed:
		return Finished
	case e.Ruling == nil:
		return NotRuled
	}
	return ReviewFailed
}

// rememberFailure remembers a required contract that failed. The offered check has no ID.
func (g *Goal) rememberFailure(spec Spec) {
	if !spec.Optional && !slices.ContainsFunc(g.failedSpecs, spec.sameContract) {
		g.failedSpecs = append(g.failedSpecs, spec)
	}
}

// forgetFailure takes in that a contract has passed, so that dropping it later raises no finding.
func (g *Goal) forgetFailure(spec Spec) {
	g.failedSpecs = slices.DeleteFunc(g.failedSpecs, spec.sameContract)
}

// A DroppedContract is a contract that failed and that the worker then dropped.
type DroppedContract struct {
	Was Spec  // without an ID, the offered check
	Now *Spec // nil if the task was removed
}

// DroppedContracts lists the failed contracts that nothing required holds any more.
func (g *Goal) DroppedContracts() []DroppedContract {
	var dropped []DroppedContract
	for _, was := range g.failedSpecs {
		if g.stillRequires(was) {
			continue
		}
		contract := DroppedContract{Was: was}
		if i, ok := g.position[was.ID]; ok {
			contract.Now = &g.Tasks[i].Spec
		}
		dropped = append(dropped, contract)
	}
	return dropped
}

// stillRequires reports whether a pass still depends on all of a contract, under whatever name.
func (g *Goal) stillRequires(spec Spec) bool {
	isAuditsOwn := spec.Check == g.Offer || g.IsUserCheck(spec.Check)
	if spec.Review == "" && isAuditsOwn {
		return true
	}
	return slices.ContainsFunc(g.Tasks, func(t Task) bool {
		keepsCheck := spec.Check == "" || t.Check == spec.Check
		keepsReview := spec.Review == "" || t.Review == spec.Review
		return !t.Optional && keepsCheck && keepsReview
	})
}
