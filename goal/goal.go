// Package goal is the core of pi-goal: what a goal is, which changes it
// accepts, and when it is audited, continued or stopped.
//
// The package reads no clock and does no I/O. [Decide] turns a command into an
// event or a refusal and changes nothing. The caller stores the event, then
// gives it to [Apply]. Replaying the stored events yields the same state.
package goal

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"pi-goal/internal/testrun"
)

// State is where a goal stands in its life.
type State string

// The states of a goal.
const (
	Active   State = "active"
	Paused   State = "paused"
	Complete State = "complete"
)

// A Goal is the state that a branch's events add up to; nil is "no goal".
// Its fields are for reading: only [Apply] and [Goal.Charge] change them.
type Goal struct {
	Contract
	Dir            string   // where the goal was set; checks and globs are relative to it
	Baseline       Baseline // the workspace when the goal was set
	Secrets        string   // ID of the values that the credential files had then
	FirstObjective string   // as it was when the goal was set
	SetAt          time.Time
	Guard          string // ID of the baseline that protected files must match
	Rebaselines    int    // how often the user moved Guard
	AmendedPlans   string // ID of the baseline that holds the plans, if the user has amended them

	State     State
	Run       Cause // why the run under way started; empty between runs
	Stop      *Stop // why the last of the goal's own runs was not followed by another
	Rounds    int
	Spent     Spend
	Tasks     []Task     // in plan order
	Offer     string     // the check that the worker offers as proof
	Answer    string     // the worker's latest audit note
	Handover  string     // what the worker asks of the user
	Exchanges []Exchange // the worker's questions that the user has replied to
	Proposal  *Proposed  // the latest, until it is accepted
	Audit     *Audited
	Amended   bool // the user has changed what is asked since Audit
	History   []Outcome

	Checkpoints    []Checkpoint // the start, and then the others in order
	Restoring      string       // ID of the checkpoint whose restore was cut off, until the work goes on
	RestoringPaths []string     // of that restore, if it was not of all files
	Dropped        []DroppedCheck

	// Values holds what the measure has given, from its start. It is empty without a measure.
	Values []Value
	// Undo is the last round that --keep-best has undone, or has only offered to. It may be nil.
	Undo *Undo

	// AcceptedRed holds the tests that the user has said count as red before the goal.
	AcceptedRed SuiteTests
	// Inherited is what the project's last goal has handed on.
	Inherited Leftovers
	// Unsafe is the worker's reason why the original tests must not run, or is empty.
	Unsafe string

	current             int            // the position in Checkpoints of [Goal.CurrentCheckpoint]
	moments             int            // see [Goal.nextMoment]
	resumedAt           int            // the moment of the last resume
	changedOutsideAt    map[string]int // the last such moment of each file or folder
	filesSeenAt         map[string]int // the last moment at which the files had each fingerprint
	unwatchedAt         int            // the last moment at which the files may have changed without anybody noting whose change it was
	bestBeforeRound     Value          // zero if there was none
	keptByTask          *Checkpoint    // by the last done, unless there has been a checkpoint or a restore since
	question            string         // the worker's, until one of the goal's own runs begins
	failingAtStart      []string       // of the round; see [Goal.failing]
	roundScores         []Score        // of each round's last audit, from round 1
	cutOffRounds        []int          // those whose end nobody saw
	restoredSinceAudit  bool
	workerAskedForAudit bool
	position            map[string]int           // of each task in Tasks
	evidence            map[string]testrun.Run   // the latest of each command
	failures            map[commandOnFiles]int   // red runs
	found               []Suite                  // the project's own
	suiteResults        map[string]SuiteResult   // the latest of each suite
	trials              map[trialKey]testrun.Run // the latest of each kind and command
	runsBefore          []testrun.Run            // in place, in their order
	draftedChecks       []string                 // those of Checks that the worker wrote in a proposal
	workerSuites        []string                 // the commands that the worker has added
	askedForCommand     bool                     // the worker has been asked for a command that runs the tests
	awaitsCommand       bool                     // the last audit asked for one, so the next check that the worker offers is a suite
	ranWorkersCommand   bool                     // pi-goal has run a command of the worker's before the work
	everBroken          SuiteTests               // by any audit
	verifiedSuites      []SuiteResult            // at the last audit that passed
	acceptedGaps        []Gap
	logs                Logs
	call                callState
	onlyAudit           onlyAudit
	failedSpecs         []Spec                   // contracts that failed and have not passed since
	written             []string                 // files that checks wrote
	created             []string                 // those of them that were not there before
	progressKeys        map[string]string        // from a fingerprint left by a check to the one that the worker left
	seen                map[string]bool          // what has already counted as progress
	rulings             rulingHistory            // on the whole goal
	removedRulings      map[string]rulingHistory // on the reviews of removed tasks, by criterion
	passedIn            Cause                    // the run in which the goal passed; empty if it passed between runs
	revision            int                      // grows with each change to the contract or the tasks
	userActions         int                      // the user's resumes, edits and audits
	warned              bool                     // the worker has been told that a budget is nearly spent
	clock               time.Time                // Spent.Time is counted up to here
	sinceResume         sinceResume
	round               roundState
}

// sinceResume holds what starts afresh when the user sets or resumes the goal.
type sinceResume struct {
	runs        int
	audits      int // those for which the evaluator was paid
	idleRounds  int // in a row without progress
	waits       int // in the provider's current outage
	outageSince time.Time
	freeAudit   bool // the user asked for the next audit, so it is not counted
}

// roundState holds what starts afresh with each round.
type roundState struct {
	changedGoal bool // the worker changed the tasks, asked for an audit or handed over
	progressed  bool
	hadPass     bool       // which has been withdrawn since
	undecided   *Stop      // the latest ruling was inconclusive, or none could be had
	outage      bool       // none could be had because the evaluator's provider failed
	beforeReply *wait      // nil unless the round is on the user's reply
	audited     *FileState // the files of an audit since which the goal has not changed
}

// A Baseline identifies the workspace at one moment.
type Baseline struct {
	ID string
	FileState
	Problem string // why there is none
}

// A FileState is the workspace's fingerprint and commit at one moment. An empty field is unknown.
type FileState struct {
	Fingerprint string
	Commit      string
}

// A Refusal says, for the user or the model, why a command changed nothing.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// Clone returns a copy that later events leave alone, for reading on another goroutine.
func (g *Goal) Clone() *Goal {
	if g == nil {
		return nil
	}
	c := *g
	c.Tasks = slices.Clone(g.Tasks)
	c.Checkpoints = slices.Clone(g.Checkpoints)
	c.roundScores = slices.Clone(g.roundScores)
	c.Values = slices.Clone(g.Values)
	c.changedOutsideAt = maps.Clone(g.changedOutsideAt)
	c.filesSeenAt = maps.Clone(g.filesSeenAt)
	c.Dropped = slices.Clone(g.Dropped)
	c.position = maps.Clone(g.position)
	c.failedSpecs = slices.Clone(g.failedSpecs)
	c.evidence = maps.Clone(g.evidence)
	c.progressKeys = maps.Clone(g.progressKeys)
	c.seen = maps.Clone(g.seen)
	c.suiteResults = maps.Clone(g.suiteResults)
	c.trials = maps.Clone(g.trials)
	c.failures = maps.Clone(g.failures)
	c.removedRulings = maps.Clone(g.removedRulings)
	return &c
}

// Unfinished reports whether there is a goal and it is not complete.
func (g *Goal) Unfinished() bool { return g != nil && g.State != Complete }

// IsActive reports whether there is a goal and it is neither paused nor complete.
func (g *Goal) IsActive() bool { return g != nil && g.State == Active }

// Working reports whether the run under way is work on the goal, not just chat beside it.
func (g *Goal) Working() bool {
	if g == nil || g.Run == "" {
		return false
	}
	return g.Run != ByChat || g.round.changedGoal
}

func (g *Goal) mustBeUnfinished() error {
	switch {
	case g == nil:
		return Refusal("There is no goal. The user sets one with /goal <objective>.")
	case g.State == Complete:
		return Refusal("The goal is complete and stays as it was audited. The user sets a new one with /goal <objective>.")
	}
	return nil
}

func (g *Goal) mustBeActive() error {
	if g != nil && g.State == Paused {
		return Refusal("The goal is paused, so it can only be read. The user continues it with /goal resume.")
	}
	return g.mustBeUnfinished()
}
