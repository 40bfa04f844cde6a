package goal

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"pi-goal/internal/text"
)

// StartCheckpoint is the ID of the files as they were when the goal was set.
const StartCheckpoint = "start"

// A Checkpoint is the workspace at one moment, kept in the private store.
type Checkpoint struct {
	ID string // "start", "1", "2" and so on
	Checkpointed
	Round int
	Spent Spend
	// Score is from the latest audit of these files. Its verdict is empty if there was none.
	Score Score
	// ScoreInRound is the same, but leaves out the audits of later rounds.
	ScoreInRound Score
	// BeforeRestoring is the ID of a checkpoint, if this one was taken so that restoring that can be undone.
	BeforeRestoring string
	// AfterRestoring is the ID of a checkpoint, if this one is the result of restoring a task's files or some paths.
	AfterRestoring string
	// UndoneTo is the ID of a checkpoint, if --keep-best has put that in the place of this one.
	UndoneTo string

	moment int // see [Goal.nextMoment]
}

// Checkpointed notes that the files have been kept, or that they have changed and could not be.
type Checkpointed struct {
	Kept string // the start of the ID of the store's commit; empty with a Problem
	FileState
	Changed int    // files that differ from the baseline
	Problem string // why they could not be kept
	// Grew names the changed files if all are prose that has only grown since the checkpoint before.
	Grew []string
}

func (Checkpointed) check(g *Goal) error {
	if g == nil {
		return Refusal("There is no goal whose files could be kept.")
	}
	return nil
}

func (e Checkpointed) apply(g *Goal, at time.Time) {
	id := strconv.Itoa(len(g.Checkpoints))
	g.Checkpoints = append(g.Checkpoints, Checkpoint{ID: id, Checkpointed: e, Round: g.Rounds, Spent: g.SpentAt(at), moment: g.nextMoment()})
	g.current = len(g.Checkpoints) - 1
	g.keptByTask = nil
	if !g.Run.isOwn() {
		g.unwatchedAt = g.nextMoment()
	}
	g.seeFiles(e.Fingerprint)
	if g.Audit != nil {
		g.scoreCheckpoint(*g.Audit)
	}
}

func startingPoint(base Baseline) Checkpoint {
	return Checkpoint{ID: StartCheckpoint, Checkpointed: Checkpointed{Kept: base.ID, FileState: base.FileState}}
}

// Checkpoint looks a checkpoint up by its ID, or by words such as "round 3" and "task a". It refuses one that does not exist.
func (g *Goal) Checkpoint(id string) (Checkpoint, error) {
	if task, isOfTask := strings.CutPrefix(id, TaskPrefix); isOfTask {
		return g.checkpointOfTask(task)
	}
	if number, isRound := strings.CutPrefix(id, "round "); isRound {
		round, _ := strconv.Atoi(number)
		if round < 1 || round > g.Rounds {
			return Checkpoint{}, refuse("There is no %.20s. The goal has had %s.", id, text.Count(g.Rounds, "round"))
		}
		after := g.checkpointAfter(round)
		if after.Round < round && slices.Contains(g.cutOffRounds, round) {
			return Checkpoint{}, refuse("Round %d was cut off before its files were kept. /goal log lists the checkpoints.", round)
		}
		id = after.ID
	}
	i := slices.IndexFunc(g.Checkpoints, func(c Checkpoint) bool { return c.ID == id })
	switch {
	case i < 0:
		return Checkpoint{}, refuse("There is no checkpoint %.20q. The latest is %s; /goal log lists them.", id, g.LastCheckpoint().ID)
	case g.Checkpoints[i].Problem != "":
		return Checkpoint{}, refuse("No copy of the files could be kept in round %d: %s.", g.Checkpoints[i].Round, g.Checkpoints[i].Problem)
	case g.Checkpoints[i].Kept == "":
		return Checkpoint{}, refuse("No copy of the files could be kept when the goal was set: %s.", g.Baseline.Problem)
	}
	return g.Checkpoints[i], nil
}

// checkpointAfter returns the checkpoint of the files as a round left them. A round that changed nothing has none of its own.
func (g *Goal) checkpointAfter(round int) Checkpoint {
	found := g.Checkpoints[0]
	for _, c := range g.Checkpoints {
		switch {
		case c.Round > round:
		case c.UndoneTo != "" && c.BeforeRestoring == "" && c.Round < round:
			found, _ = g.Checkpoint(c.UndoneTo)
		case c.AfterRestoring != "":
			if c.Round < round {
				found = c
			}
		case c.BeforeRestoring == "":
			found = c
		case c.Round < round:
			// The later round began on the restored files.
			found, _ = g.Checkpoint(c.BeforeRestoring)
		}
	}
	return found
}

// IsAtCommit reports whether commit was the project's HEAD at the checkpoint, which may hold only the start of its ID.
func (c Checkpoint) IsAtCommit(commit string) bool {
	if c.Commit == "" {
		return commit == ""
	}
	return strings.HasPrefix(commit, c.Commit)
}

// DiffRange returns the kept commits of the start and of the checkpoint id.
// If id is empty then so is to, which stands for the files as they are.
func (g *Goal) DiffRange(id string) (from, to string, err error) {
	start, err := g.Checkpoint(StartCheckpoint)
	if err != nil || id == "" {
		return start.Kept, "", err
	}
	end, err := g.Checkpoint(id)
	return start.Kept, end.Kept, err
}

// LastCheckpoint returns the latest checkpoint, which is the start if there is no other.
func (g *Goal) LastCheckpoint() Checkpoint { return g.Checkpoints[len(g.Checkpoints)-1] }

// CurrentCheckpoint returns the checkpoint at which the files were last seen: the latest, unless another has been restored since.
func (g *Goal) CurrentCheckpoint() Checkpoint { return g.Checkpoints[g.current] }

// CheckpointOf returns the latest checkpoint whose files have the given fingerprint.
func (g *Goal) CheckpointOf(fingerprint string) (Checkpoint, bool) {
	for _, c := range slices.Backward(g.Checkpoints) {
		if c.Fingerprint == fingerprint && c.Kept != "" {
			return c, true
		}
	}
	return Checkpoint{}, false
}

// Reported returns the checkpoint that a report describes: the verified files, or else the current ones.
func (g *Goal) Reported() Checkpoint {
	if g.State == Complete {
		if audited, kept := g.CheckpointOf(g.Audit.Fingerprint); kept {
			return audited
		}
	}
	return g.CurrentCheckpoint()
}

// AuditApplies reports whether there is an audit, and the user has since neither changed what is asked nor restored other files.
func (g *Goal) AuditApplies() bool { return g.Audit != nil && !g.Amended && !g.AuditIsOfOtherFiles() }

// Outdated opens a complete goal again, because the user wants it audited on files that have changed since.
type Outdated struct {
	// ForGap says that the files are the same, and the user wants a gap closed.
	ForGap bool
}

func (Outdated) check(g *Goal) error {
	if g == nil || g.State != Complete {
		return Refusal("Only a complete goal can be outdated.")
	}
	return nil
}

func (e Outdated) apply(g *Goal, _ time.Time) {
	g.State = Active
	g.Stop = &Stop{Reason: StopInterrupted, Kind: WhyFilesChanged}
	if e.ForGap {
		g.Stop.Kind = WhyGapOpen
	}
	g.Audit = nil
	g.passedIn = ""
	g.round = roundState{}
}
