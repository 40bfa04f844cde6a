package audit

import (
	"context"
	"fmt"
	"slices"

	"pi-goal/audit/internal/proof"
	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
)

// This file is the audit's step for the suites. Package proof decides what is run and what that shows.

// A judgedSuite is a suite with its result on the files as they are.
type judgedSuite struct {
	suite
	result goal.SuiteResult
}

// runSuites runs each suite, if any file has changed, until every result is of the files as they are.
func (r *auditRun) runSuites(ctx context.Context) error {
	if !r.hasChanges(ctx) && !r.Goal.AuditOnly {
		r.event.Proof.Unchanged = true
		return nil
	}
	if err := r.readActivity(ctx); err != nil {
		return err
	}
	r.event.Proof.Arrived = r.arrivalOf(ctx).summary
	suites := r.seekSuites(ctx)
	for {
		ranBefore := len(r.ran)
		if err := r.judgeSuites(ctx, suites); err != nil {
			return err
		}
		if len(r.ran) == ranBefore || len(r.event.Faults) > 0 {
			break
		}
		// A suite may have written source or a protected file, and a check that then runs again may outdate a suite.
		if err := r.runChecks(ctx); err != nil || len(r.event.Faults) > 0 {
			return err
		}
	}
	r.askForAnotherCommand()
	return nil
}

// judgeSuites gives the proof a result for each suite that is due.
func (r *auditRun) judgeSuites(ctx context.Context, suites []suite) error {
	r.judged = nil
	r.event.Proof.Suites = nil
	r.event.Proof.NoCall = nil
	var due []suite
	for _, s := range suites {
		if s.isOptional() && r.isSpared(s) {
			continue
		}
		due = append(due, s)
		result, isKnown := r.resultWithoutRun(s)
		if !isKnown && !r.canRun(r.suiteCommand(s, "")) {
			r.suiteNeedsCall(s.Suite)
			continue
		}
		if !isKnown {
			var err error
			if result, err = r.judgeSuite(ctx, s, suites); err != nil {
				return err
			}
		}
		r.judged = append(r.judged, judgedSuite{s, result})
		r.event.Proof.Suites = append(r.event.Proof.Suites, result)
	}
	r.event.Proof.Found = r.foundIfChanged(due)
	return nil
}

// isSpared reports whether an optional suite need not be looked at, given the results so far.
func (r *auditRun) isSpared(s suite) bool {
	isWaiting := r.event.NeedsWorker || len(r.event.Proof.NoCall) > 0
	return isWaiting || slices.ContainsFunc(r.judged, func(earlier judgedSuite) bool {
		// The gap of an entry point also speaks for the tests that it wraps.
		speaksForIt := s.found.Wrapped && earlier.found.IsEntryPoint() && earlier.result.Gap != ""
		return speaksForIt || len(earlier.result.Broken) > 0 || slices.Contains(earlier.result.Covers, s.id())
	})
}

// whyWithheld says why a suite is not run at all, or is empty.
func (r *auditRun) whyWithheld(s suite) string {
	switch {
	case s.found.Wrapped:
		return "the project's own command was not seen to run them, and they may need what it sets up"
	case s.ReachesOut != "":
		return fmt.Sprintf("it names %s, and so may affect more than files", s.ReachesOut)
	case s.found.Dir != "" && !r.now.Holds(s.found.Dir):
		return "the project's folder is gone"
	case s.isReplaced:
		return "the project now has another command for its tests"
	}
	return ""
}

// resultWithoutRun returns a suite's result if it need not run, or not again.
func (r *auditRun) resultWithoutRun(s suite) (_ goal.SuiteResult, ok bool) {
	if why := r.whyWithheld(s); why != "" {
		return goal.SuiteResult{Suite: s.id(), NotRun: why, Gap: proof.NotRunGap(s.id(), why)}, true
	}
	last, _ := r.Goal.SuiteResult(s.Suite)
	return last, r.momentFor(r.suiteCommand(s, last.Key.Command), r.now.exact).ResultStands(last)
}

// momentFor returns the moment at which a result of c is wanted on the given files.
func (r *auditRun) momentFor(c command, files string) proof.Moment {
	return proof.Moment{Key: goal.RunKey{Command: c.text, Author: c.author, Files: files}, Activity: r.activity, WorkerAsks: r.InToolCall}
}

func (r *auditRun) readActivity(ctx context.Context) error {
	talk, err := r.Host.Talk(ctx)
	r.activity = r.Goal.Activity(talk.OtherCalls, len(talk.UserMessages))
	return err
}

// suiteNeedsCall fails the audit, or lets it go on without the suite if the worker has been asked in vain.
func (r *auditRun) suiteNeedsCall(s goal.Suite) {
	command := r.Goal.CommandOf(s)
	last, _ := r.Goal.SuiteResult(s)
	// Not making the call must be no way around a regression.
	mayGoOn := r.Goal.MayGoOnWithoutCall() && !s.Typed && len(last.Broken) == 0
	if mayGoOn {
		r.event.Proof.NoCall = append(r.event.Proof.NoCall, command)
	} else {
		r.needCall(fmt.Sprintf("The tests (`%s`)", text.Line(command, maxQuoted)))
	}
}

// askForAnotherCommand gives the worker one chance to name what the suites could not run.
func (r *auditRun) askForAnotherCommand() {
	i := slices.IndexFunc(r.event.Proof.Suites, proof.LacksCommand)
	hasFaults := len(r.event.Faults) > 0 || len(r.Goal.ProofFaults(r.event.Proof)) > 0
	hasCommand := r.Goal.Offer != "" || slices.ContainsFunc(r.testCommands(true), testCommand.passedTests)
	if i < 0 || hasFaults || hasCommand || !r.InToolCall || r.Goal.AuditOnly || r.Goal.AskedForCommand() {
		return
	}
	r.event.Proof.AsksForCommand = true
	r.event.Faults = append(r.event.Faults, r.event.Proof.Suites[i].Gap+
		"\nCall audit again, with a command that runs the project's tests as `check` if you know one that is safe to run, or else without.")
}

// judgeSuite tries a suite's commands until one shows something of the tests. If none does, the first speaks for it.
func (r *auditRun) judgeSuite(ctx context.Context, s suite, all []suite) (goal.SuiteResult, error) {
	var first goal.SuiteResult
	for i, text := range r.candidatesOf(s) {
		result, err := r.judgeCommand(ctx, r.suiteCommand(s, text), all)
		if err != nil {
			return result, err
		}
		result.Suite = s.id()
		result.Typed = s.Typed
		result.ByWorker = s.ByWorker
		if runOf(result.Run).ShowsTests() {
			result.Chosen = text
		}
		if result.Chosen != "" || len(result.Broken) > 0 || result.Lost.Count > 0 || result.Run.Problem != "" {
			return result, nil
		}
		if i == 0 {
			first = result
		}
	}
	return first, nil
}

// candidatesOf puts last the commands that showed no tests on the original files.
func (r *auditRun) candidatesOf(s suite) []string {
	var likely, idle []string
	for _, text := range s.Candidates {
		var originals []proof.Run
		for _, before := range r.Goal.RunsBefore(text) {
			originals = append(originals, runOfBefore(before))
		}
		if trial, isMade := r.Goal.LastTrial(goal.OnBaseline, text); isMade {
			originals = append(originals, runOfTrial(trial))
		}
		if len(originals) > 0 && !slices.ContainsFunc(originals, proof.Run.ShowsTests) {
			idle = append(idle, text)
		} else {
			likely = append(likely, text)
		}
	}
	return slices.Concat(likely, idle)
}

// judgeCommand makes the runs that the proof asks for, and returns what they show.
func (r *auditRun) judgeCommand(ctx context.Context, c command, all []suite) (goal.SuiteResult, error) {
	outcome, err := carryOut(ctx, r, c, proof.Next)
	if err != nil {
		return goal.SuiteResult{}, err
	}
	runs := r.runsOf(c)
	last := runs.judged()
	result := outcome.SuiteResult
	result.Broken = withFirstMessages(result.Broken)
	result.Run = last.evidence
	result.Run.Tests = forStorage(result.Run.Tests)
	// Only one run is stored, so it answers for what all of them wrote.
	r.noteWrites(&result.Run, runs.inPlace[0].before, last.after)
	result.Activity = r.activity
	if !last.isOutdated {
		result.Key = r.momentFor(c, last.after.exact).Key
	}
	// Where there were no tests, the worker's command can leave none out.
	result.CountedBefore = result.CountedBefore || !r.hadTests(ctx, c)
	// Failures count as known only if the command has reached its end, in place or with the original tests.
	if runOf(last.evidence).ReachedEnd() || outcome.Reason == proof.KnownFailures {
		covering := project.Run{Dir: r.dirOf(c), Steps: last.steps, Report: last.report}
		tree := r.currentTree(ctx, r.now)
		for _, other := range all {
			if other.isOptional() && covering.Covers(tree, other.found) {
				result.Covers = append(result.Covers, other.id())
			}
		}
	}
	return result, nil
}

// dirOf returns the folder of the project whose tests c runs.
func (r *auditRun) dirOf(c command) string {
	if c.author == goal.ByProject {
		return c.found.Dir
	}
	return r.Workspace.Prefix()
}

// compareRedChecks finds out whether the user's red checks fail only where they did before the goal.
func (r *auditRun) compareRedChecks(ctx context.Context) error {
	for _, evidence := range r.event.Evidence {
		if !r.Goal.IsUserCheck(evidence.Command) || evidence.Passed() || !evidence.Tests.RanTests() {
			continue
		}
		check := testCommand{r.checkOf(evidence.Command), evidence}
		failsAsBefore, err := carryOut(ctx, r, check.command, beside(check, proof.FailsAsBefore))
		if err != nil {
			return err
		}
		if failsAsBefore {
			r.event.Proof.RedBefore = append(r.event.Proof.RedBefore, evidence.Command)
		}
	}
	return nil
}

// listGaps notes what the runs have not proven.
func (r *auditRun) listGaps(context.Context) error {
	hasOwnSuite := len(r.event.Proof.NoCall) > 0 || slices.ContainsFunc(r.judged, func(s judgedSuite) bool { return !s.ByWorker })
	untested := ""
	switch {
	case hasOwnSuite:
	case r.Goal.FindsSuites():
		untested = "none were found"
	case len(r.Goal.Checks) == 0:
		untested = "the goal has no suite and no check"
	}
	r.event.Proof.Gaps = proof.Gaps(r.event.Proof, untested)
	return nil
}
