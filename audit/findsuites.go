package audit

import (
	"cmp"
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pi-goal/goal/suites"
	"pi-goal/internal/lists"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
	"pi-goal/internal/workspace"
)

// This file finds out which suites a goal has.

// A suite is one of the goal's test suites, with details on how it was found.
type suite struct {
	suites.Suite
	// found is zero unless the suite is the project's own.
	found project.Suite
	// isExtra is true if the suite is included only because a changed file lies in its project.
	isExtra bool
	// isReplaced is true if the suite exists only in the original files, and the current files have a new suite.
	isReplaced bool
	// check is the user's check that runs the same tests, or is empty.
	check string
}

func (s suite) id() string { return s.Candidates[0] }

// isOptional reports whether the suite is left out once another run has covered its tests.
func (s suite) isOptional() bool { return s.isExtra || s.found.Wrapped }

// FindSuites finds the project's own tests in a baseline, and marks those that one of the user's checks runs. It runs nothing.
func FindSuites(ctx context.Context, files Workspace, base workspace.Baseline, checks []string) []suites.Suite {
	tree := keptTree(ctx, files, base)
	result := []suites.Suite{}
	for _, found := range project.NewSearch(tree, files.Prefix()).Suites() {
		if !found.Wrapped {
			next := suiteOf(files, found)
			next.InCheck = checkThatRuns(tree, files.Prefix(), checks, next) != ""
			result = append(result, next.Suite)
		}
	}
	return result
}

// altersCall matches a variable, which may choose among tests, and the operators after which a failure does not decide the exit code.
var altersCall = regexp.MustCompile(`(^|\s)\w+=|[|;\n]`)

// checkThatRuns returns the check that is a suite's command, or leads to the same calls of the same runners. It is empty if there is none.
func checkThatRuns(tree project.Tree, dir string, checks []string, s suite) string {
	for _, check := range checks {
		reach := project.Trace(tree, dir, check)
		for _, command := range s.Candidates {
			leadsToSameCalls := !altersCall.MatchString(check) && reach.Repeats(project.Trace(tree, dir, command))
			if !reach.Steps.HidesFailure && (check == command || leadsToSameCalls) {
				return check
			}
		}
	}
	return ""
}

// runsSuite reports whether c is a suite's command, or a check that runs the same tests as a suite.
func (r *auditRun) runsSuite(ctx context.Context, c command) bool {
	isUsersCheck := c.author == testrun.ByUser && !c.isMeasure
	return c.suite != "" || (isUsersCheck && slices.ContainsFunc(r.projectSuites(ctx), func(s suite) bool { return s.check == c.text }))
}

// suiteOf converts a suite that was found in the project. Candidate commands whose programs are installed come first.
func suiteOf(files Workspace, found project.Suite) suite {
	var installed, others []string
	for _, command := range found.Candidates {
		dir, program := project.ProgramOf(command)
		if strings.Contains(program, "/") {
			program = filepath.Join(files.Root(), files.Prefix(), dir, program)
		}
		if _, err := exec.LookPath(program); err == nil {
			installed = append(installed, command)
		} else {
			others = append(others, command)
		}
	}
	stored := suites.Suite{Candidates: slices.Concat(installed, others), ReachesOut: found.ReachesOut, NotInstalled: len(installed) == 0}
	return suite{Suite: stored, found: found}
}

// listSuites lists the goal's suites in the order in which they run: the user's, the project's, the worker's.
func (r *auditRun) listSuites(ctx context.Context) []suite {
	var typed, workers []suite
	for _, stored := range r.Goal.Suites() {
		switch {
		case stored.Typed:
			typed = append(typed, suite{Suite: stored})
		case stored.ByWorker:
			workers = append(workers, suite{Suite: stored})
		}
	}
	// Remove duplicates, so that no command runs twice.
	// The user's suite wins over the project's, and the project's over the worker's.
	own := slices.DeleteFunc(slices.Clone(r.projectSuites(ctx)), func(s suite) bool { return slices.ContainsFunc(typed, s.has) })
	workers = slices.DeleteFunc(workers, func(named suite) bool {
		return slices.ContainsFunc(own, func(s suite) bool { return s.has(named) && !r.whyWithheld(s).Exists() })
	})
	return slices.Concat(typed, own, workers)
}

// has reports whether the command of other is one of the candidates of s.
func (s suite) has(other suite) bool { return slices.Contains(s.Candidates, other.id()) }

// projectSuites finds the project's own suites.
// It searches both the original and the current files, so that the work can add a suite but cannot remove one.
func (r *auditRun) projectSuites(ctx context.Context) []suite {
	if !r.Goal.FindsSuites() {
		return nil
	}
	changes := r.currentChanges(ctx)
	if changes.projectSuites != nil {
		return changes.projectSuites
	}
	before := project.NewSearch(r.originalTree(ctx), r.Workspace.Prefix())
	now := project.NewSearch(r.currentTree(ctx), r.Workspace.Prefix())
	merged := mergeSuites(slices.Clone(before.Suites()), now.Suites())
	mainCount := len(merged)
	for _, file := range r.changedCode(ctx) {
		merged = mergeSuites(mergeSuites(merged, before.SuitesFor(file)), now.SuitesFor(file))
	}
	hasNew := slices.ContainsFunc(merged, func(s project.Suite) bool { return !before.Finds(s) && !s.Wrapped })
	suites := make([]suite, len(merged))
	for i, found := range merged {
		suites[i] = suiteOf(r.Workspace, found)
		suites[i].check = checkThatRuns(r.currentTree(ctx), r.Workspace.Prefix(), r.Goal.Checks, suites[i])
		suites[i].InCheck = suites[i].check != ""
		suites[i].isExtra = i >= mainCount
		suites[i].isReplaced = hasNew && !now.Finds(found)
	}
	changes.projectSuites = suites
	return suites
}

// mergeSuites appends the suites of more that are not listed yet.
// A suite that is already listed gains any new candidate commands.
func mergeSuites(listed, more []project.Suite) []project.Suite {
	for _, next := range more {
		i := slices.IndexFunc(listed, next.Is)
		if i < 0 {
			listed = append(listed, next)
			continue
		}
		listed[i].ReachesOut = cmp.Or(listed[i].ReachesOut, next.ReachesOut)
		listed[i].Candidates = lists.Union(listed[i].Candidates, next.Candidates)
	}
	return listed
}

// foundIfChanged returns the project's own suites among the given ones.
// It returns nil if the goal has already recorded exactly those.
func (r *auditRun) foundIfChanged(listed []suite) []suites.Suite {
	found := []suites.Suite{}
	for _, s := range listed {
		if s.Author() == testrun.ByProject && !s.found.Wrapped {
			found = append(found, s.Suite)
		}
	}
	isSame := slices.EqualFunc(found, r.Goal.Tests.Found, func(a, b suites.Suite) bool {
		return slices.Equal(a.Candidates, b.Candidates) && a.ReachesOut == b.ReachesOut && a.NotInstalled == b.NotInstalled && a.InCheck == b.InCheck
	})
	if isSame || !r.Goal.FindsSuites() {
		return nil
	}
	return found
}
