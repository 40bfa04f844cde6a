package audit

import (
	"context"
	"slices"

	"pi-goal/audit/internal/proof"
	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/hashes"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file is the audit's step for the suites. Package proof decides what is run and what that shows.

// A judgedSuite is a suite with its result on the files as they are.
type judgedSuite struct {
	suite
	result suites.Result
}

// comesFromCheck reports whether the result comes from the run of a check, and not from the suite's own command.
func (s judgedSuite) comesFromCheck() bool { return s.InCheck && s.result.Run.Author == testrun.ByUser }

// runSuites runs each suite if any file has changed. It repeats until every result is for the current files.
func (r *auditRun) runSuites(ctx context.Context) error {
	// Tests that an earlier goal left broken must be shown to pass again, even if this goal changes nothing.
	if !r.hasChanges(ctx) && !r.Goal.AuditOnly && !r.Goal.Tests.Inherited.Exist() {
		r.event.Proof.Unchanged = true
		return nil
	}
	if err := r.readActivity(ctx); err != nil {
		return err
	}
	r.event.Proof.Arrived = r.arrivalOf(ctx).summary
	suites := r.listSuites(ctx)
	for {
		ranBefore := len(r.ran)
		if err := r.judgeSuites(ctx, suites); err != nil {
			return err
		}
		if len(r.ran) == ranBefore || len(r.event.Faults) > 0 {
			return nil
		}
		// A suite may have written source or a protected file, and a check that then runs again may outdate a suite.
		if err := r.runChecks(ctx); err != nil || len(r.event.Faults) > 0 {
			return err
		}
	}
}

// judgeSuites gives the proof a result for each suite that is due.
func (r *auditRun) judgeSuites(ctx context.Context, suites []suite) error {
	r.judged = nil
	covered, err := r.judgeChecks(ctx, suites)
	if err != nil {
		return err
	}
	// A suite that had a gap at the start comes last, because the worker's commands may run its tests and make its own run unnecessary.
	lacksCommand := func(s suite) bool { return r.gapAtStart(s) != nil }
	ordered := slices.Concat(
		slices.DeleteFunc(slices.Clone(suites), lacksCommand),
		slices.DeleteFunc(slices.Clone(suites), func(s suite) bool { return !lacksCommand(s) }),
	)
	for _, optional := range []bool{false, true} {
		for _, s := range ordered {
			if s.isOptional() != optional || r.ranAsCheck(s) || (optional && r.maySkip(s, covered)) {
				continue
			}
			result, err := r.resultOf(ctx, s, suites)
			if err != nil {
				return err
			}
			if result.Suite != "" {
				r.judged = append(r.judged, judgedSuite{s, result})
				covered = append(covered, result.Covers...)
			}
		}
	}
	r.findStandIns(ctx)
	r.event.Proof.Suites = nil
	for _, s := range r.judged {
		r.event.Proof.Suites = append(r.event.Proof.Suites, s.result)
	}
	r.event.Proof.Found = r.foundIfChanged(slices.DeleteFunc(slices.Clone(suites), func(s suite) bool {
		return s.isOptional() && !slices.ContainsFunc(r.judged, func(judged judgedSuite) bool { return judged.id() == s.id() })
	}))
	return nil
}

// ranAsCheck reports whether a check has run the suite's tests. One that ran none, or exited 0 in spite of a failure, has not.
func (r *auditRun) ranAsCheck(s suite) bool {
	run, _ := r.Goal.Evidence.Latest(s.check)
	return s.InCheck && !run.HadNoTests() && !run.Doubt.Exists()
}

// maySkip reports whether an optional suite can be skipped. covered lists the suites whose tests have already been run.
func (r *auditRun) maySkip(s suite, covered []string) bool {
	return r.event.NeedsWorker || slices.Contains(covered, s.id()) || slices.ContainsFunc(r.judged, func(earlier judgedSuite) bool {
		// If the project's entry point has a gap, that gap already includes the tests that it wraps.
		isPartOfGap := s.found.Wrapped && earlier.found.IsEntryPoint() && earlier.result.Gap != nil
		return isPartOfGap || len(earlier.result.Broken) > 0
	})
}

// resultOf returns a suite's result, and runs the suite unless an earlier result can be reused.
// The result is zero if the audit has to wait for a tool call.
func (r *auditRun) resultOf(ctx context.Context, s suite, allSuites []suite) (suites.Result, error) {
	if why := r.whyWithheld(s); why.Exists() {
		return notRun(s, r.Goal.Tests.CommandOf(s.Suite), why), nil
	}
	if gap := r.gapAtStart(s); gap != nil && len(r.standInsFor(ctx, s)) > 0 {
		return suites.Result{Suite: s.id(), Run: testrun.Run{Command: gap.Command, Author: s.Author()}, Gap: gap}, nil
	}
	last := r.Goal.Tests.Result(s.id())
	c := r.suiteCommand(s, r.Goal.Tests.CommandOf(s.Suite))
	switch {
	case r.conditionsFor(c, r.now.exact).CanReuseResult(last):
		return last, nil
	case r.canRun(c):
		return r.judgeSuite(ctx, s, allSuites)
	case r.Goal.MayGoOnWithoutCall() && !s.Typed && len(last.Broken) == 0:
		// The worker was asked for a tool call and made none, so go on with a gap.
		// That is not allowed for a suite with broken tests, or the worker could hide a regression by never making the call.
		return notRun(s, c.text, testrun.Cause{Kind: testrun.NoCall}), nil
	}
	r.needCall(goal.FaultSuiteNeedsCall, testrun.Run{Command: c.text})
	return suites.Result{}, nil
}

func notRun(s suite, command string, why testrun.Cause) suites.Result {
	return suites.Result{
		Suite: s.id(),
		Run:   testrun.Run{Command: command, Author: s.Author(), Cause: why},
		Gap:   &suites.Gap{Kind: suites.GapNotRun, Command: command, Cause: why},
	}
}

// whyWithheld says why a suite is not run at all. It is zero if the suite may run.
func (r *auditRun) whyWithheld(s suite) testrun.Cause {
	switch {
	case r.Goal.Tests.Unsafe != "" && (!s.Typed || r.isBeforeWork):
		return r.unsafe()
	case s.found.Wrapped:
		return testrun.Cause{Kind: testrun.Wrapped}
	case s.ReachesOut != "":
		return testrun.Cause{Kind: testrun.ReachesOut, Detail: s.ReachesOut}
	case s.found.Dir != "" && !r.now.Holds(s.found.Dir):
		return testrun.Cause{Kind: testrun.FolderGone}
	case s.isReplaced:
		return testrun.Cause{Kind: testrun.Replaced}
	}
	return testrun.Cause{}
}

func (r *auditRun) unsafe() testrun.Cause {
	return testrun.Cause{Kind: testrun.Unsafe, Detail: text.Line(r.Goal.Tests.Unsafe, maxProblem)}
}

// gapAtStart returns the gap that a suite's last run at the start predicts, or nil if there is none.
func (r *auditRun) gapAtStart(s suite) *suites.Gap {
	starts := r.Goal.Tests.RunsBefore(r.Goal.Tests.CommandOf(s.Suite))
	if len(starts) == 0 {
		return nil
	}
	return proof.GapOf(starts[len(starts)-1])
}

// conditionsFor describes the current conditions, from which package proof decides whether an earlier result of c can be reused.
func (r *auditRun) conditionsFor(c command, files hashes.Exact) proof.Conditions {
	return proof.Conditions{Author: c.author, Files: files, Activity: r.activity, WorkerAsks: r.InToolCall}
}

// judgeSuite tries a suite's candidate commands in turn, until one reports on tests.
// If none does, it returns the result of the first.
func (r *auditRun) judgeSuite(ctx context.Context, s suite, allSuites []suite) (suites.Result, error) {
	var first suites.Result
	for i, text := range r.candidatesOf(s) {
		result, err := r.judgeCommand(ctx, r.suiteCommand(s, text), allSuites)
		if err != nil || result.Run.ShowsTests() || !result.Run.Ended() || len(result.Broken) > 0 || result.Lost.Count > 0 {
			return result, err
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
		originals := r.Goal.Tests.RunsBefore(text)
		if trial, isMade := r.Goal.Tests.LastTrial(testrun.OnBaseline, text); isMade {
			originals = append(originals, trial)
		}
		if len(originals) > 0 && !slices.ContainsFunc(originals, testrun.Run.ShowsTests) {
			idle = append(idle, text)
		} else {
			likely = append(likely, text)
		}
	}
	return slices.Concat(likely, idle)
}

// judgeCommand makes the runs that the proof asks for, and returns what they show.
func (r *auditRun) judgeCommand(ctx context.Context, c command, allSuites []suite) (suites.Result, error) {
	result, err := makeRuns(ctx, r, c, proof.Next)
	if err != nil {
		return suites.Result{}, err
	}
	result.Suite = c.suite
	result.Covers = r.suitesCoveredBy(ctx, result.Run, r.dirOf(c), allSuites)
	result.Broken = withFirstMessages(result.Broken)
	// Only one run is stored, so it must list the files that any of the runs wrote.
	runs := r.runsOf(c)
	r.recordWrites(&result.Run, runs.before, runs.after)
	r.fullRuns[c.text] = result.Run
	result.Run = forStorage(result.Run)
	return result, nil
}

// suitesCoveredBy lists the optional suites whose tests were included in a run. dir is the folder of the run's own project.
func (r *auditRun) suitesCoveredBy(ctx context.Context, run testrun.Run, dir string, allSuites []suite) (covered []string) {
	if !run.Finished() {
		return nil
	}
	tree := r.currentTree(ctx)
	covering := project.CommandRun{Dir: dir, Steps: r.trace(ctx, run.Command).Steps}
	if run.Tests != nil {
		covering.Report = *run.Tests
	}
	for _, other := range allSuites {
		if other.isOptional() && covering.Covers(tree, other.found) {
			covered = append(covered, other.id())
		}
	}
	return covered
}

// judgeChecks handles the checks that ran a suite's tests.
// It compares each with its runs from before the work, and returns the optional suites that the checks covered.
// A failing check fails the audit anyway, so this comparison can only reveal tests that are gone or skipped.
func (r *auditRun) judgeChecks(ctx context.Context, allSuites []suite) (covered []string, _ error) {
	for _, s := range allSuites {
		if !r.ranAsCheck(s) {
			continue
		}
		run := r.fullRuns[s.check]
		covered = append(covered, r.suitesCoveredBy(ctx, run, s.found.Dir, allSuites)...)
		isJudged := slices.ContainsFunc(r.judged, func(earlier judgedSuite) bool { return earlier.check == s.check })
		if isJudged || !run.IsGreen() {
			continue
		}
		result, err := makeRuns(ctx, r, r.checkOf(s.check), withRunInPlace(run, proof.Next))
		if err != nil {
			return nil, err
		}
		result.Suite = s.check
		result.Run = forStorage(run)
		// The check's evidence holds the output.
		result.Run.Output = ""
		r.judged = append(r.judged, judgedSuite{s, result})
	}
	return covered, nil
}
