// Package goal is the core of pi-goal: what a goal is, which changes it accepts, and when it is audited, continued or stopped.
//
// The package reads no clock and does no I/O. [Decide] turns a command into an event or a refusal, and changes nothing.
// The caller stores the event, and then gives it to [Replay]. Replaying the stored events later yields the same state.
//
// A [Goal] is made of parts, most of which have a package below this one. A part knows nothing of the others.
// The events are here, and each tells the parts what has happened.
package goal

import (
	"maps"
	"time"

	"pi-goal/goal/measure"
	"pi-goal/goal/suites"
	"pi-goal/goal/task"
	"pi-goal/goal/timeline"
	"pi-goal/internal/refusal"
)

// State is where a goal stands in its life.
type State string

// The states of a goal.
const (
	Active   State = "active"
	Paused   State = "paused"
	Complete State = "complete"
)

// A Goal is the state that a branch's events add up to. Nil stands for "no goal".
// Other packages only read it, except that an audit records its runs on a [Goal.Clone].
type Goal struct {
	Contract
	Origin     Origin
	Amendments Amendments

	State  State
	Run    Cause // why the run under way started; empty between runs
	Stop   *Stop // why the last of the goal's own runs was not followed by another
	Rounds int

	Account  Account           // what has been spent
	Worker   WorkerInput       // what the worker has offered, asked and proposed
	Tasks    task.Graph        // the worker's plan
	Evidence Evidence          // the runs of checks
	Tests    suites.Log        // the runs of the project's tests
	Values   measure.Series    // what the measure has given
	Timeline timeline.Timeline // what has happened to the files
	Audits   Audits            // what the audits have found
	Rulings  Rulings           // what the evaluator has said
	Commits  Commits           // what /goal commit has done

	progress    progress
	sinceResume sinceResume
	round       roundState
}

// An Origin is where and on what a goal was set.
type Origin struct {
	Dir       string // checks and globs are relative to it
	At        time.Time
	Objective string // as it was at first
	// Baseline is the files that the work is compared with. Only the user's --since moves it.
	Baseline timeline.Files
	// Secrets is the ID under which the cache holds the values that the credential files had then.
	Secrets string
	Logs    Logs
}

// Clone returns a copy that later events leave alone, for use on another goroutine. g may be nil.
func (g *Goal) Clone() *Goal {
	if g == nil {
		return nil
	}
	c := *g
	c.Tasks = g.Tasks.Clone()
	c.Evidence = g.Evidence.clone()
	c.Tests = g.Tests.Clone()
	c.Values = g.Values.Clone()
	c.Timeline = g.Timeline.Clone()
	c.Audits = g.Audits.clone()
	c.Rulings = g.Rulings.clone()
	c.progress.reached = maps.Clone(g.progress.reached)
	return &c
}

// Unfinished reports whether there is a goal and it is not complete.
func (g *Goal) Unfinished() bool { return g != nil && g.State != Complete }

// IsActive reports whether there is a goal and it is neither paused nor complete.
func (g *Goal) IsActive() bool { return g != nil && g.State == Active }

// Working reports whether the run under way is work on the goal, and not just chat beside it. g may be nil.
func (g *Goal) Working() bool {
	if g == nil || g.Run == "" {
		return false
	}
	return g.Run != ByChat || g.round.changedGoal
}

func (g *Goal) mustBeUnfinished() error {
	switch {
	case g == nil:
		return refusal.Error("There is no goal. The user sets one with /goal <objective>.")
	case g.State == Complete:
		return refusal.Error("The goal is complete and stays as it was audited. The user can ask for more with /goal resume --hint TEXT.")
	}
	return nil
}

func (g *Goal) mustBeActive() error {
	if g != nil && g.State == Paused {
		return refusal.Error("The goal is paused, so it can only be read. The user continues it with /goal resume.")
	}
	return g.mustBeUnfinished()
}

// mustBeAtWork refuses all work on a goal that is not active, or whose terms are not agreed.
func (g *Goal) mustBeAtWork() error {
	if g.IsDrafting() {
		return refusal.Error("The goal is a draft, so no work or audit begins until the user accepts a proposal with /goal accept. The worker makes one with propose.")
	}
	return g.mustBeActive()
}
