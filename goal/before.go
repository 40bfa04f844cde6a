package goal

import (
	"cmp"
	"time"

	"pi-goal/goal/suites"
	"pi-goal/internal/lists"
	"pi-goal/internal/refusal"
	"pi-goal/internal/testrun"
)

// This file holds the worker's call of start, which runs the tests before the work.

// maxWorkerSuites bounds the commands that the worker may add, since every audit runs them all.
const maxWorkerSuites = 10

// TestedBefore is the worker's call of start: the suites' runs in place, before the work.
type TestedBefore struct {
	// Runs holds the runs that were made or withheld. A run that is marked as outdated came too late, so no audit compares with it.
	Runs []testrun.Run
	// Added holds the worker's commands that join the suites, and Refused those that could not run.
	Added   []string
	Refused []testrun.Run
	// TooLate says why a run in place could no longer show the tests as they were.
	TooLate testrun.Cause
	// Unsafe is the worker's reason why the original tests must not run, or is empty.
	Unsafe string
	// Gaps lists the gaps that the audit will meet unless the worker names a command.
	Gaps []suites.Gap
	// Found replaces the project's own suites, unless it is nil.
	Found []suites.Suite
}

// MayTestBefore refuses a call of start with the given commands of the worker's.
func (g *Goal) MayTestBefore(commands []string) error {
	if err := g.mustBeAtWork(); err != nil {
		return err
	}
	switch {
	case g.AuditOnly:
		return refusal.Error("The user wants only an audit, so there is no work to start. Call audit.")
	case len(commands) > 0 && g.ForbidsSuites():
		return refusal.Error("The user has turned suites off (--suite none), so start takes no commands. Go on with the work.")
	case len(lists.Union(g.Tests.WorkerCommands, commands)) > maxWorkerSuites:
		return refusal.Errorf("A goal takes at most %d commands from start. Name only the project's tests, lint and type checks.", maxWorkerSuites)
	}
	return checkLengths("A command", commands)
}

func (e TestedBefore) check(g *Goal) error {
	if err := g.mustBeActive(); err != nil {
		return err
	}
	if e.Unsafe != "" && g.Tests.Unsafe == "" && len(g.Tests.EverBroken()) > 0 {
		return refusal.Error("The tests have run already, and some were broken, so unsafe comes too late. If they must not run again, call block and tell the user why.")
	}
	return cmp.Or(g.MayTestBefore(e.Added), suites.Validate(e.Found), refusal.IfTooLong("unsafe", e.Unsafe, refusal.MaxText))
}

func (e TestedBefore) apply(g *Goal, _ time.Time) {
	g.Tests.SetFound(e.Found)
	for _, run := range e.Runs {
		g.Evidence.RecordWrites(run)
		g.Tests.RecordRunBefore(run)
	}
	g.Tests.Unsafe = cmp.Or(e.Unsafe, g.Tests.Unsafe)
	g.addWorkerSuites(e.Added...)
	g.Worker.hasCalledStart = true
	if len(e.Added)+len(e.Refused) > 0 {
		g.Worker.namedCommandAtStart = true
	}
}

// AwaitsStart reports whether the worker should be told to call start, because the goal has suites and no work on it has been seen.
func (g *Goal) AwaitsStart() bool {
	mayFindSuites := g.FindsSuites() && !g.Worker.hasCalledStart
	hasSuites := mayFindSuites || len(g.Suites()) > 0
	hasBegun := g.Tests.HasRunsBefore() || g.Timeline.HasChanged()
	return hasSuites && !hasBegun && g.Since == "" && !g.AuditOnly && g.Tests.Unsafe == ""
}

// RanWorkersCommand reports whether pi-goal may have run a command that the worker wrote.
func (g *Goal) RanWorkersCommand() bool {
	return g.Worker.namedCommandAtStart || len(g.Evidence.latest) > 0
}

// Activity grows whenever the worker runs another tool or the user types, given the counts of such calls and of the user's messages.
// A command that could not run is tried again once it has grown.
func (g *Goal) Activity(calls, messages int) int { return calls + messages + g.Amendments.commands }
