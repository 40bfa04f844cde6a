// Package timeline remembers what has happened to the user's files during a goal: the checkpoints, the restores, and which changes were not the worker's.
package timeline

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"pi-goal/internal/hashes"
)

// Files is the workspace at one moment, with the copy that the private store holds of it.
type Files struct {
	Kept hashes.Kept // empty if there is a Problem
	hashes.FileState
	Changed int    // how many files differ from the baseline
	Problem string // why no copy could be kept
	// Grew lists the changed files, if all of them are prose that has only grown since the checkpoint before.
	Grew []string
}

// StartID is the ID of the checkpoint of the files as they were when the goal was set.
const StartID = "start"

// A Checkpoint is a state of the files that the user can name, and go back to.
type Checkpoint struct {
	ID string // [StartID], a number from 1, or [TaskPrefix] with a task's ID
	Files
	Round int
	// BeforeRestoring is the ID of another checkpoint, if this one was taken so that restoring the other can be undone.
	BeforeRestoring string
	// AfterRestoring is the ID of another checkpoint, if this one is the result of restoring a part of the other.
	AfterRestoring string
	// UndoneTo is the ID of the checkpoint that --keep-best has put in the place of this one, if any.
	UndoneTo string

	taken tick
}

// IsAtCommit reports whether commit was the project's HEAD when the checkpoint was taken.
func (c Checkpoint) IsAtCommit(commit hashes.Commit) bool {
	if c.Commit == "" {
		return commit == ""
	}
	return strings.HasPrefix(string(commit), string(c.Commit))
}

// A tick puts the events of a timeline in order. The goal is set at tick zero.
type tick int

// A Timeline is the history of one goal's files.
type Timeline struct {
	// Restoring is the restore that has begun and has not finished. It is forgotten once the work goes on.
	Restoring Restore

	checkpoints []Checkpoint // the start, and then the numbered ones
	current     int          // the position of [Timeline.Current]
	// afterTask is the checkpoint of the last task that was done. It is nil if there has been another checkpoint or a restore since.
	afterTask *Checkpoint
	tasks     map[string]taskHistory // by ID
	// cutOffRounds lists the rounds whose end nobody saw.
	cutOffRounds []int

	now       tick
	resumed   tick // the last resume
	unwatched tick // the last time that files may have changed without a record of whose change it was
	// changedOutside holds the changes that may be by somebody other than the worker.
	changedOutside lastChanges
	// changedWithoutWorker holds those of them that were made while none of the worker's calls ran.
	changedWithoutWorker lastChanges
	// edits holds the versions of those changes, where they are known.
	edits []Edit
	// lastSeen holds the last time that the files had each fingerprint.
	lastSeen map[hashes.Fingerprint]tick
}

// New returns the timeline of a goal that is set on the given files.
func New(start Files) Timeline {
	return Timeline{
		checkpoints:          []Checkpoint{{ID: StartID, Files: Files{Kept: start.Kept, FileState: start.FileState}}},
		tasks:                map[string]taskHistory{},
		changedOutside:       lastChanges{},
		changedWithoutWorker: lastChanges{},
		lastSeen:             map[hashes.Fingerprint]tick{},
	}
}

// Clone returns a copy that later changes leave alone.
func (t *Timeline) Clone() Timeline {
	c := *t
	c.checkpoints = slices.Clone(t.checkpoints)
	c.tasks = maps.Clone(t.tasks)
	c.cutOffRounds = slices.Clone(t.cutOffRounds)
	c.changedOutside = maps.Clone(t.changedOutside)
	c.changedWithoutWorker = maps.Clone(t.changedWithoutWorker)
	c.lastSeen = maps.Clone(t.lastSeen)
	return c
}

func (t *Timeline) nextTick() tick {
	t.now++
	return t.now
}

// Add gives the files the next numbered checkpoint. byWorker says that they were kept during one of the worker's rounds.
func (t *Timeline) Add(files Files, round int, byWorker bool) {
	t.current = len(t.checkpoints)
	t.checkpoints = append(t.checkpoints, Checkpoint{ID: strconv.Itoa(t.current), Files: files, Round: round, taken: t.nextTick()})
	t.afterTask = nil
	if !byWorker {
		t.RecordUnwatched()
	}
	t.RecordSeen(files.Fingerprint)
}

// All lists the start and the numbered checkpoints, in order. The caller must not change the list.
func (t *Timeline) All() []Checkpoint { return t.checkpoints }

// Start returns the checkpoint of the files as they were when the goal was set.
func (t *Timeline) Start() Checkpoint { return t.checkpoints[0] }

// Last returns the latest checkpoint, which is the start if there is no other.
func (t *Timeline) Last() Checkpoint { return t.checkpoints[len(t.checkpoints)-1] }

// Current returns the checkpoint at which the files were last seen. That is the latest, unless another has been restored since.
func (t *Timeline) Current() Checkpoint { return t.checkpoints[t.current] }

// LastKept returns the current checkpoint, or that of a task which has been done since.
func (t *Timeline) LastKept() Checkpoint {
	if t.afterTask != nil {
		return *t.afterTask
	}
	return t.Current()
}

// HasChanged reports whether any files have been kept since the start.
func (t *Timeline) HasChanged() bool { return len(t.checkpoints) > 1 || t.afterTask != nil }

// Lookup returns the checkpoint with the given ID. It may have no copy of its files.
func (t *Timeline) Lookup(id string) (c Checkpoint, exists bool) {
	if task, isOfTask := strings.CutPrefix(id, TaskPrefix); isOfTask {
		kept := t.tasks[task].kept
		return kept, kept.ID != ""
	}
	if i := t.positionOf(id); i >= 0 {
		return t.checkpoints[i], true
	}
	return Checkpoint{}, false
}

func (t *Timeline) positionOf(id string) int {
	return slices.IndexFunc(t.checkpoints, func(c Checkpoint) bool { return c.ID == id })
}

// LatestOf returns the latest checkpoint that holds a copy of the files with the given fingerprint.
func (t *Timeline) LatestOf(files hashes.Fingerprint) (c Checkpoint, exists bool) {
	return firstCopyOf(files, slices.Backward(t.checkpoints))
}

// FirstOf is [Timeline.LatestOf] for the earliest such checkpoint.
func (t *Timeline) FirstOf(files hashes.Fingerprint) (c Checkpoint, exists bool) {
	return firstCopyOf(files, slices.All(t.checkpoints))
}

func firstCopyOf(files hashes.Fingerprint, checkpoints iter.Seq2[int, Checkpoint]) (c Checkpoint, exists bool) {
	for _, c := range checkpoints {
		if c.Fingerprint == files && c.Kept != "" {
			return c, true
		}
	}
	return Checkpoint{}, false
}

// AfterRound returns the checkpoint of the files as a round left them. That is an earlier round's if this one changed nothing.
func (t *Timeline) AfterRound(round int) Checkpoint {
	found := t.Start()
	for _, c := range t.checkpoints {
		isOfEarlierRound := c.Round < round
		switch {
		case c.Round > round:
		case c.UndoneTo != "" && c.BeforeRestoring == "" && isOfEarlierRound:
			found, _ = t.Lookup(c.UndoneTo)
		case c.AfterRestoring != "":
			if isOfEarlierRound {
				found = c
			}
		case c.BeforeRestoring == "":
			found = c
		case isOfEarlierRound:
			// The later round began on the restored files.
			found, _ = t.Lookup(c.BeforeRestoring)
		}
	}
	return found
}

// RecordCutOff records that nobody saw the end of a round.
func (t *Timeline) RecordCutOff(round int) { t.cutOffRounds = append(t.cutOffRounds, round) }

// WasCutOff reports whether a round may have changed files after its last checkpoint.
func (t *Timeline) WasCutOff(round int) bool { return slices.Contains(t.cutOffRounds, round) }
