package goal

import (
	"cmp"
	"slices"
	"time"

	"pi-goal/internal/testrun"
)

// This file holds what is known of the tests as they were before the work.

// maxWorkerSuites bounds the commands that the worker may add, since every audit runs them all.
const maxWorkerSuites = 10

// TestedBefore is the worker's call of start: the suites' runs in place, before the work.
type TestedBefore struct {
	// Runs holds those that were made or withheld. One that is outdated came too late, and no audit compares with it.
	Runs []testrun.Run
	// Added holds the worker's commands that join the suites, and Refused those that could not run.
	Added   []string
	Refused []testrun.Run
	// TooLate says why a run in place could no longer show the tests as they were.
	TooLate testrun.Cause
	// Unsafe is the worker's reason why the original tests must not run, or is empty.
	Unsafe string
	// Gaps lists the gaps that the audit will meet unless the worker names a command.
	Gaps []Gap
	// Found replaces the project's own suites, unless it is nil.
	Found []Suite
}

// MayTestBefore refuses a call of start with the given commands of the worker's.
func (g *Goal) MayTestBefore(commands []string) error {
	if err := g.mustBeAtWork(); err != nil {
		return err
	}
	switch {
	case g.AuditOnly:
		return Refusal("The user wants only an audit, so there is no work to start. Call audit.")
	case len(commands) > 0 && g.ForbidsSuites():
		return Refusal("The user has turned suites off (--suite none), so start takes no commands. Go on with the work.")
	case len(withNew(g.workerSuites, commands)) > maxWorkerSuites:
		return refuse("A goal takes at most %d commands from start. Name only the project's tests, lint and type checks.", maxWorkerSuites)
	}
	for _, command := range commands {
		if err := checkLength("A command", command, maxText); err != nil {
			return err
		}
	}
	return nil
}

func (e TestedBefore) check(g *Goal) error {
	if err := g.mustBeActive(); err != nil {
		return err
	}
	if e.Unsafe != "" && g.Unsafe == "" && len(g.everBroken) > 0 {
		return Refusal("The tests have run already, and some were broken, so unsafe comes too late. If they must not run again, call block and tell the user why.")
	}
	return cmp.Or(g.MayTestBefore(e.Added), checkCandidates(e.Found), checkLength("unsafe", e.Unsafe, maxText))
}

func (e TestedBefore) apply(g *Goal, _ time.Time) {
	if e.Found != nil {
		g.found = e.Found
	}
	for _, before := range e.Runs {
		g.RecordWrites(before)
		if !before.Outdated {
			g.runsBefore = append(slices.Clip(g.runsBefore), before)
		}
	}
	g.Unsafe = cmp.Or(e.Unsafe, g.Unsafe)
	g.addWorkerSuites(e.Added...)
	g.ranWorkersCommand = g.ranWorkersCommand || len(e.Added)+len(e.Refused) > 0
}

func (g *Goal) addWorkerSuites(commands ...string) {
	if len(commands) > 0 {
		g.workerSuites = withNew(g.workerSuites, commands)
		g.revision++
		g.round.audited = nil
	}
}

// withNew returns list with those of items that it lacks. It leaves list alone, because clones of the goal share it.
func withNew[T comparable](list, items []T) []T {
	list = slices.Clone(list)
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// RunsBefore lists a command's runs in place before the work, the earliest first.
func (g *Goal) RunsBefore(command string) []testrun.Run {
	return slices.DeleteFunc(slices.Clone(g.runsBefore), func(run testrun.Run) bool { return run.Command != command })
}

// AwaitsStart reports whether the worker should be told to call start, because the goal has suites and no work on it has been seen.
func (g *Goal) AwaitsStart() bool {
	hasSuites := g.FindsSuites() || len(g.Suites()) > 0
	hasBegun := len(g.runsBefore) > 0 || len(g.Checkpoints) > 1 || g.keptByTask != nil
	return hasSuites && !hasBegun && g.Since == "" && !g.AuditOnly && g.Unsafe == ""
}

// RanWorkersCommand reports whether pi-goal has run any command that the worker wrote.
func (g *Goal) RanWorkersCommand() bool { return g.ranWorkersCommand || len(g.evidence) > 0 }

// AskedForCommand reports whether the worker has been asked how the project's tests are run. That happens once.
func (g *Goal) AskedForCommand() bool { return g.askedForCommand }

// Activity grows whenever the worker runs another tool or the user types, given the counts of such calls and of the user's messages.
// What could not run is tried again once it has grown.
func (g *Goal) Activity(calls, messages int) int { return calls + messages + g.userActions }

// moveBaseline forgets all that was seen of the old baseline's tests.
func (g *Goal) moveBaseline(to Baseline) {
	g.Baseline = to
	g.runsBefore = nil
	g.Inherited = Leftovers{}
	g.verifiedSuites = nil
	clear(g.trials)
}
