package audit

import (
	"context"
	"maps"
	"path"
	"slices"

	"pi-goal/goal/suites"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
	"pi-goal/internal/workspace"
)

// This file finds out which test files the runs have covered.

// uncovered returns a gap for each language that the changes affect, and whose test files no run has covered.
func (r *auditRun) uncovered(ctx context.Context, changed []string) (gaps []suites.Gap) {
	if !r.Goal.FindsSuites() {
		return nil
	}
	tests := r.testFiles(ctx)
	affected := affectedTests(tests, changed, r.currentTree(ctx))
	if r.currentChanges(ctx).problem != "" || r.Goal.Tests.Inherited.Exist() {
		// The changed files are unknown, or an earlier goal changed some. So assume that the main language is affected.
		main := tests.MainLanguage()
		affected[main] = append(affected[main], tests[main]...)
	}
	for _, language := range slices.Sorted(maps.Keys(affected)) {
		isInSuite := r.suiteMembership(ctx, language)
		if !slices.ContainsFunc(affected[language], func(file string) bool { return !isInSuite(file) }) {
			continue
		}
		covered, _ := r.coveredFiles(ctx, func(other judgedSuite) bool { return other.ByWorker })
		maps.Copy(covered, r.filesInWorkersGaps(ctx))
		left := slices.DeleteFunc(r.inGoalsFolder(tests[language]), func(file string) bool { return covered[file] || isInSuite(file) })
		if len(left) > 0 {
			gaps = append(gaps, suites.Gap{Kind: suites.GapUncovered, Language: string(language), Count: len(left), Paths: pathsForStorage(left)})
		}
	}
	return gaps
}

// filesInWorkersGaps returns the test files of those worker commands that have a gap of their own.
// They must not be reported in a second gap.
func (r *auditRun) filesInWorkersGaps(ctx context.Context) project.FileSet {
	files := project.FileSet{}
	for _, s := range r.judged {
		if s.ByWorker && r.leavesGap(s) {
			maps.Copy(files, r.trace(ctx, s.id()).Covers(r.testFiles(ctx), s.result.Run.Tests))
		}
	}
	return files
}

// affectedTests gives, by language, one of the test files that lie nearest to each changed file.
func affectedTests(tests project.Tests, changed []string, tree project.Tree) project.Tests {
	affected := project.Tests{}
	languagesOf := tests.AffectedBy(tree)
	for _, file := range changed {
		for _, language := range languagesOf(file) {
			for dir := path.Dir(file); ; dir = path.Dir(dir) {
				if i := slices.IndexFunc(tests[language], func(test string) bool { return workspace.Under(test, dir) }); i >= 0 {
					affected[language] = append(affected[language], tests[language][i])
					break
				}
			}
		}
	}
	return affected
}

// inGoalsFolder returns those of files that lie in the goal's folder, or all if none does.
func (r *auditRun) inGoalsFolder(files []string) []string {
	inside := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !workspace.Under(file, r.Workspace.Prefix()) })
	if len(inside) == 0 {
		return slices.Clone(files)
	}
	return inside
}

// suiteMembership returns a function that reports whether a test file in a language belongs to a suite of the project or of the user.
// Such a file needs no gap, because its suite has either run or has a gap of its own.
func (r *auditRun) suiteMembership(ctx context.Context, language project.LanguageName) func(file string) bool {
	var folders []string
	for _, s := range r.listSuites(ctx) {
		hadNoTests := slices.ContainsFunc(r.judged, func(judged judgedSuite) bool {
			return judged.id() == s.id() && judged.result.Run.HadNoTests()
		})
		// A wrapped suite never runs by itself, and gets its gap only at an audit.
		runsNothing := hadNoTests || (s.found.Wrapped && r.isBeforeWork)
		if s.ByWorker || runsNothing || !r.trace(ctx, s.id()).MayTest(language, r.testFiles(ctx)) {
			continue
		}
		folders = append(folders, path.Clean(s.found.Dir))
	}
	return func(file string) bool { return workspace.UnderAny(file, folders) }
}

// findStandIns records, for each suite whose own command leaves a gap, the other commands that ran its tests instead.
func (r *auditRun) findStandIns(ctx context.Context) {
	for i, s := range r.judged {
		r.judged[i].result.StandIns = nil
		if gap := s.result.Gap; gap != nil && gap.NeedsCommand() && !r.isWorkersLinter(s) {
			r.judged[i].result.StandIns = r.standInsFor(ctx, s.suite)
		}
	}
}

// standInsFor lists the commands that have together run all tests of a suite. It is empty if they have not.
func (r *auditRun) standInsFor(ctx context.Context, s suite) []string {
	why := r.whyWithheld(s).Kind
	hasSuccessor := why == testrun.Replaced || why == testrun.FolderGone
	covered, commands := r.coveredFiles(ctx, func(other judgedSuite) bool {
		return other.id() != s.id() && (other.ByWorker || hasSuccessor)
	})
	own := r.trace(ctx, r.Goal.Tests.CommandOf(s.Suite))
	theirs := r.trace(ctx, commands...)
	if theirs.Repeats(own) {
		return commands
	}
	// Each runner of the suite has its own tests, but the files do not show which.
	// So the other commands must use every one of the runners.
	runners := own.Runners()
	if len(runners) > 1 && slices.ContainsFunc(runners, func(runner testrun.Runner) bool { return !slices.Contains(theirs.Runners(), runner) }) {
		return nil
	}
	for file := range own.Selects(r.testFiles(ctx)) {
		if !covered[file] {
			return nil
		}
	}
	return commands
}

// coveredFiles returns the test files that were run, and the commands that ran tests.
// It considers the passing checks, and the suites for which counts returns true.
func (r *auditRun) coveredFiles(ctx context.Context, counts func(judgedSuite) bool) (covered project.FileSet, commands []string) {
	var runs []testrun.Run
	for _, check := range slices.Concat(r.Goal.Checks, r.Goal.WorkerChecks()) {
		if run, _ := r.Goal.Evidence.Latest(check); run.Passed() && !run.Doubt.Exists() {
			runs = append(runs, run)
		}
	}
	for _, s := range r.judged {
		if gap := s.result.Gap; counts(s) && (gap == nil || !gap.NeedsCommand()) {
			runs = append(runs, s.result.Run)
		}
	}
	covered = project.FileSet{}
	for _, run := range runs {
		if whole, isOfThisAudit := r.fullRuns[run.Command]; isOfThisAudit {
			run = whole
		}
		files := r.trace(ctx, run.Command).Covers(r.testFiles(ctx), run.Tests)
		maps.Copy(covered, files)
		if len(files) > 0 || run.Tests.RanTests() {
			commands = append(commands, run.Command)
		}
	}
	return covered, commands
}

// testFiles returns the project's test files as they are now.
func (r *auditRun) testFiles(ctx context.Context) project.Tests {
	changes := r.currentChanges(ctx)
	if changes.tests == nil {
		changes.tests = project.TestFiles(r.currentTree(ctx))
	}
	return changes.tests
}
