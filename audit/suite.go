package audit

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// FindSuites finds the project's own tests in a baseline. It runs nothing.
func FindSuites(ctx context.Context, files Workspace, base workspace.Baseline) []goal.Suite {
	var suites []goal.Suite
	for _, found := range project.FindSuites(treeOf(files, base.Snapshot, keptReader(ctx, files, base)), files.Prefix()) {
		suites = append(suites, goal.Suite{Candidates: found.Candidates, ReachesOut: found.ReachesOut})
	}
	return suites
}

// keptReader returns a function that reads the files of a baseline, each from the store only once.
func keptReader(ctx context.Context, files Workspace, base workspace.Baseline) project.Reader {
	contents := map[string][]byte{}
	return func(name string) []byte {
		file, exists := base.Find(name)
		if _, isRead := contents[name]; exists && !isRead {
			contents[name] = keptContent(ctx, files, file)
		}
		return contents[name]
	}
}

func treeOf(files Workspace, snapshot workspace.Snapshot, read project.Reader) project.Tree {
	tree := project.Tree{Read: read, Exists: func(name string) bool {
		_, err := os.Stat(filepath.Join(files.Root(), name))
		return err == nil
	}}
	for _, file := range snapshot.Files {
		tree.Paths = append(tree.Paths, file.Path)
	}
	return tree
}

func (a *Auditor) suiteCommand(suite goal.Suite, text string) command {
	c := command{text: text, author: goal.ByProject, timeout: a.Goal.TimeoutOf(suite), isSuite: true}
	if suite.Typed {
		c.author = goal.ByUser
	}
	return c
}

// runSuites runs each suite, if any file has changed, and judges it against the baseline.
func (r *auditRun) runSuites(ctx context.Context) error {
	changes := r.currentChanges(ctx)
	if changes.problem == "" && !r.showsWork(changes) && !r.Goal.AuditOnly {
		r.event.Proof.Unchanged = true
		return nil
	}
	ranBefore := len(r.ran)
	var newlyNotRun []goal.SuiteResult
	for _, suite := range r.Goal.Suites() {
		result, isReused := r.reusableResult(suite)
		if !isReused && !r.canRun(r.suiteCommand(suite, "")) {
			r.suiteNeedsCall(suite)
			continue
		}
		if !isReused {
			var err error
			if result, err = r.judgeSuite(ctx, suite); err != nil {
				return err
			}
			if result.NotRun != "" {
				newlyNotRun = append(newlyNotRun, result)
			}
		}
		r.Goal.WitnessSuite(result)
		r.event.Proof.Suites = append(r.event.Proof.Suites, result)
	}
	if len(r.ran) == ranBefore || len(r.event.Faults) > 0 {
		return nil
	}
	// A suite may have written source, or a protected file.
	if err := r.runChecks(ctx); err != nil {
		return err
	}
	r.askForAnotherCommand(newlyNotRun)
	return nil
}

// reusableResult returns a suite's result if it need not run, or not again.
func (r *auditRun) reusableResult(suite goal.Suite) (_ goal.SuiteResult, ok bool) {
	if suite.ReachesOut != "" {
		why := fmt.Sprintf("it names %s, and so may affect more than files", suite.ReachesOut)
		return goal.SuiteResult{Suite: suite.Candidates[0], NotRun: why}, true
	}
	last, ran := r.Goal.SuiteResult(suite)
	if last.NotRun != "" {
		// How it ended on other files is of no interest now.
		last.Run = goal.Evidence{Command: last.Run.Command}
		return last, true
	}
	sameFiles := ran && r.now.Fingerprint != "" && r.Goal.Work(last.Run.Fingerprint) == r.Goal.Work(r.now.Fingerprint)
	// A red run is made again where it can be, since the cause may have been outside the files.
	stands := last.Run.Passed() || !r.InToolCall
	return last, sameFiles && stands && len(last.Run.ChangedCode) == 0
}

// suiteNeedsCall fails the audit, or lets it go on without the suite if the worker has been asked in vain.
func (r *auditRun) suiteNeedsCall(suite goal.Suite) {
	command := r.Goal.CommandOf(suite)
	last, _ := r.Goal.SuiteResult(suite)
	// Not making the call must be no way around a regression.
	mayGoOn := r.Goal.MayGoOnWithoutCall() && !suite.Typed && len(last.Broken) == 0
	if mayGoOn {
		r.event.Proof.NoCall = append(r.event.Proof.NoCall, command)
	} else {
		r.needCall(fmt.Sprintf("The tests (`%s`)", text.Line(command, maxQuoted)))
	}
}

// askForAnotherCommand gives the worker one chance to offer what the suites could not do.
func (r *auditRun) askForAnotherCommand(notRun []goal.SuiteResult) {
	hasFaults := len(r.event.Faults) > 0 || len(r.Goal.ProofFaults(r.event.Proof)) > 0
	hasCommand := r.Goal.Offer != "" || len(r.testCommands(true)) > 0
	if len(notRun) == 0 || hasFaults || hasCommand || !r.InToolCall || r.Goal.AuditOnly {
		return
	}
	r.event.Faults = append(r.event.Faults, fmt.Sprintf(
		"The project's tests (`%s`) could not be run: %s. That is no fault of yours. "+
			"Call audit again, with a command that runs them as `check` if you know one, or else without.",
		text.Line(notRun[0].Run.Command, maxQuoted), notRun[0].NotRun))
}

// judgeSuite runs a suite, and if it is red finds out whether the work is to blame.
func (r *auditRun) judgeSuite(ctx context.Context, suite goal.Suite) (goal.SuiteResult, error) {
	result := goal.SuiteResult{Suite: suite.Candidates[0], Typed: suite.Typed}
	before := r.now
	runs, err := r.runCandidates(ctx, suite)
	if err != nil {
		return result, err
	}
	result.Run, err = r.chooseRun(ctx, suite, runs)
	if err != nil {
		return result, err
	}
	c := r.suiteCommand(suite, result.Run.Command)
	switch run := result.Run; {
	case run.TimedOut:
		err = r.judgeTimeout(ctx, c, &result)
	case run.Problem != "":
		result.NotRun = "it was not allowed to run (" + run.Problem + ")"
	case run.NoTests:
		err = r.judgeEmptyRun(ctx, c, &result)
	case !run.Passed():
		err = r.judgeRed(ctx, c, &result)
	}
	if result.NotRun == "" {
		result.Chosen = c.text
	}
	// Only one run is stored, so it answers for what all of them wrote.
	noteWrites(&result.Run, before, r.now)
	result.Run.Fingerprint = r.now.Fingerprint
	return result, err
}

// runCandidates tries a suite's commands until one runs tests, is blocked or times out.
func (r *auditRun) runCandidates(ctx context.Context, suite goal.Suite) ([]goal.Evidence, error) {
	candidates := suite.Candidates
	if last, _ := r.Goal.SuiteResult(suite); last.Chosen != "" {
		candidates = []string{last.Chosen}
	}
	var runs []goal.Evidence
	for _, text := range candidates {
		run, err := r.runSettled(ctx, r.suiteCommand(suite, text))
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
		if isDecisive(run) {
			break
		}
	}
	return runs, nil
}

// isDecisive reports whether a run leaves no reason to try the suite's next candidate.
func isDecisive(run goal.Evidence) bool {
	passedSilently := run.Passed() && !run.Tests.IsKnown()
	return run.Tests.RanTests() || passedSilently || run.Problem != ""
}

// chooseRun picks the run to judge. If no candidate runs tests now, the code
// may not build, so it is the first candidate that runs tests on the baseline.
func (r *auditRun) chooseRun(ctx context.Context, suite goal.Suite, runs []goal.Evidence) (goal.Evidence, error) {
	last := runs[len(runs)-1]
	if isDecisive(last) || len(runs) == 1 {
		return last, nil
	}
	for _, run := range runs {
		baseline, err := r.trial(ctx, goal.OnBaseline, r.suiteCommand(suite, run.Command))
		if err != nil || baseline.Tests.RanTests() {
			return run, err
		}
	}
	known := slices.IndexFunc(runs, func(run goal.Evidence) bool { return run.Tests.IsKnown() })
	return runs[max(known, 0)], nil
}

func (r *auditRun) judgeTimeout(ctx context.Context, c command, result *goal.SuiteResult) error {
	baseline, err := r.trial(ctx, goal.OnBaseline, c)
	result.JudgeTimeout(baseline, c.timeout)
	return err
}

// judgeEmptyRun judges a green run without a test. If there were tests before, it is left to raise its finding.
func (r *auditRun) judgeEmptyRun(ctx context.Context, c command, result *goal.SuiteResult) error {
	baseline, err := r.trial(ctx, goal.OnBaseline, c)
	result.JudgeEmpty(baseline)
	return err
}

func (r *auditRun) judgeRed(ctx context.Context, c command, result *goal.SuiteResult) error {
	second, err := r.runInPlace(ctx, c)
	if err != nil {
		return err
	}
	// A second run that was blocked or timed out says less than the first.
	if second.Problem != "" {
		second = result.Run
	}
	if !result.JudgeRerun(second) {
		return nil
	}
	baseline, err := r.trial(ctx, goal.OnBaseline, c)
	if err != nil {
		return err
	}
	result.JudgeRed(baseline)
	if len(result.Broken) == 0 {
		return nil
	}
	control, err := r.trial(ctx, goal.OnCurrentFiles, c)
	result.Confirm(control)
	return err
}

// compareRedChecks finds out whether the user's red checks fail only where they did before the goal.
func (r *auditRun) compareRedChecks(ctx context.Context) error {
	for _, evidence := range r.event.Evidence {
		if !r.Goal.IsUserCheck(evidence.Command) || evidence.Passed() || !evidence.Tests.RanTests() {
			continue
		}
		baseline, err := r.trial(ctx, goal.OnBaseline, r.checkOf(evidence.Command))
		if err != nil {
			return err
		}
		if goal.FailsAsBefore(evidence, baseline) {
			r.event.Proof.RedBefore = append(r.event.Proof.RedBefore, evidence.Command)
		}
	}
	return nil
}
