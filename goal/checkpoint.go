package goal

import (
	"strconv"
	"strings"
	"time"

	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
)

// This file holds the events that keep the files, and finds the checkpoint that the user names.

// Checkpointed records that the files have been kept, or that they have changed and could not be kept.
type Checkpointed timeline.Files

func (Checkpointed) check(g *Goal) error {
	if g == nil {
		return refusal.Error("There is no goal whose files could be kept.")
	}
	return nil
}

func (e Checkpointed) apply(g *Goal, at time.Time) {
	g.Timeline.Add(timeline.Files(e), g.Rounds, g.Run.isOwn())
	g.describeNewCheckpoint(at)
}

// describeNewCheckpoint gives the current checkpoint the spend so far, and the last audit's score if that was of the same files.
func (g *Goal) describeNewCheckpoint(at time.Time) {
	g.Audits.ofCheckpoints[g.Timeline.Current().ID] = CheckpointResult{Spent: g.SpentAt(at)}
	if g.Audits.Last != nil {
		g.scoreCheckpoint(*g.Audits.Last)
	}
}

// ChangedOutside lists the files that have changed since they were last seen, and not by the worker or a restore.
// A folder stands for all that is in it.
type ChangedOutside struct {
	Files []string
	// Edits has the versions of the files, unless they are too many or were not compared.
	Edits []timeline.Edit
	// DuringCalls says that the worker's calls were running, and did not name the files.
	DuringCalls bool
}

func (ChangedOutside) check(g *Goal) error {
	if g == nil {
		return refusal.Error("There is no goal whose files could have changed.")
	}
	return nil
}

func (e ChangedOutside) apply(g *Goal, _ time.Time) {
	g.Timeline.RecordOutside(e.Files, e.DuringCalls)
	g.Timeline.RecordEdits(e.Edits)
}

// Checkpoint looks a checkpoint up by its ID, or by words such as "round 3". It refuses one that has no copy of its files.
func (g *Goal) Checkpoint(name string) (timeline.Checkpoint, error) {
	c, err := g.lookUpCheckpoint(name)
	switch {
	case err != nil:
		return timeline.Checkpoint{}, err
	case c.Problem != "":
		return timeline.Checkpoint{}, refusal.Errorf("No copy of the files could be kept in round %d: %s.", c.Round, c.Problem)
	case c.Kept == "":
		return timeline.Checkpoint{}, refusal.Errorf("No copy of the files could be kept when the goal was set: %s.", g.Origin.Baseline.Problem)
	}
	return c, nil
}

func (g *Goal) lookUpCheckpoint(name string) (timeline.Checkpoint, error) {
	c, exists := g.Timeline.Lookup(name)
	if exists {
		return c, nil
	}
	if id, isOfTask := strings.CutPrefix(name, timeline.TaskPrefix); isOfTask {
		if _, isPlanned := g.Tasks.Lookup(id); !isPlanned {
			return c, refusal.Errorf("There is no task %.64q. /goal tasks lists them.", id)
		}
		return c, refusal.Errorf("No files are kept for the task %s. They are kept when a task is done.", id)
	}
	number, isRound := strings.CutPrefix(name, "round ")
	if !isRound {
		return c, refusal.Errorf("There is no checkpoint %.20q. The latest is %s; /goal log lists them.", name, g.Timeline.Last().ID)
	}
	round, _ := strconv.Atoi(number)
	if round < 1 || round > g.Rounds {
		return c, refusal.Errorf("There is no %.20s. The goal has had %s.", name, text.Count(g.Rounds, "round"))
	}
	c = g.Timeline.AfterRound(round)
	if c.Round < round && g.Timeline.WasCutOff(round) {
		return c, refusal.Errorf("Round %d was cut off before its files were kept. /goal log lists the checkpoints.", round)
	}
	return c, nil
}

// DiffRange returns the kept files of the start and of the named checkpoint.
// If name is empty then so is to, which stands for the files as they are.
func (g *Goal) DiffRange(name string) (from, to hashes.Kept, err error) {
	start, err := g.Checkpoint(timeline.StartID)
	if err != nil || name == "" {
		return start.Kept, "", err
	}
	end, err := g.Checkpoint(name)
	return start.Kept, end.Kept, err
}

// Reported returns the checkpoint that a report describes: the verified files, or else the current ones.
func (g *Goal) Reported() timeline.Checkpoint {
	if g.State == Complete {
		if audited, isKept := g.Timeline.LatestOf(g.Audits.Last.Fingerprint); isKept {
			return audited
		}
	}
	return g.Timeline.Current()
}
