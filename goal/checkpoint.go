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
}

// Checkpointed notes that the files have been kept, or that they have changed and could not be.
type Checkpointed struct {
	Kept string `json:"kept"` // the start of the ID of the store's commit; empty with a Problem
	Sight
	Changed int    `json:"changed,omitempty"` // files that differ from the baseline
	Problem string `json:"problem,omitempty"` // why they could not be kept
}

func (Checkpointed) check(g *Goal) error {
	if g == nil {
		return Refusal("There is no goal whose files could be kept.")
	}
	return nil
}

func (e Checkpointed) apply(g *Goal, at time.Time) {
	id := strconv.Itoa(len(g.Checkpoints))
	g.Checkpoints = append(g.Checkpoints, Checkpoint{ID: id, Checkpointed: e, Round: g.Rounds, Spent: g.SpentAt(at)})
	g.current = len(g.Checkpoints) - 1
	if g.Audit != nil {
		g.scoreCheckpoint(*g.Audit)
	}
}

func startingPoint(base Baseline) Checkpoint {
	return Checkpoint{ID: StartCheckpoint, Checkpointed: Checkpointed{Kept: base.ID, Sight: base.Sight}}
}

// Checkpoint looks a checkpoint up by its ID, or by words such as "round 3". It refuses one that does not exist.
func (g *Goal) Checkpoint(id string) (Checkpoint, error) {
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

// Restored is stored before a restore writes its first file, and again with Done after its last.
type Restored struct {
	To   string `json:"to"`
	Done bool   `json:"done,omitempty"`
}

func (e Restored) check(g *Goal) error {
	if g == nil {
		return Refusal("There is no goal whose files could be restored.")
	}
	target, err := g.Checkpoint(e.To)
	if err == nil && target.ID != e.To {
		return refuse("A restore is stored under its checkpoint's ID, and not as %q.", e.To)
	}
	return err
}

func (e Restored) apply(g *Goal, _ time.Time) {
	g.round.audited = nil
	// The user's restore is no part of the run that earned a pass, and so does not withdraw it.
	g.passedIn = ""
	if !e.Done {
		g.Restoring = e.To
		g.Checkpoints[len(g.Checkpoints)-1].BeforeRestoring = e.To
		return
	}
	g.Restoring = ""
	g.current = slices.IndexFunc(g.Checkpoints, func(c Checkpoint) bool { return c.ID == e.To })
	g.restoredSinceAudit = true
	if g.Stop != nil && (g.Stop.Reason == StopUnmet || g.Stop.Reason == StopMaxRounds) {
		g.Stop = &Stop{g.Stop.Reason, "The last round ended without a pass. Checkpoint " + e.To + " has been restored since."}
	}
}

// AuditIsOfOtherFiles reports whether a restore has replaced the files that the last audit judged.
func (g *Goal) AuditIsOfOtherFiles() bool {
	return g.Audit != nil && g.restoredSinceAudit && g.Audit.Fingerprint != g.CurrentCheckpoint().Fingerprint
}

// AuditApplies reports whether there is an audit, and the user has since neither changed what is asked nor restored other files.
func (g *Goal) AuditApplies() bool { return g.Audit != nil && !g.Amended && !g.AuditIsOfOtherFiles() }

// Outdated opens a complete goal again, because the user wants it audited on files that have changed since.
type Outdated struct {
	// ForGap says that the files are the same, and the user wants a gap closed.
	ForGap bool `json:"forGap,omitempty"`
}

func (Outdated) check(g *Goal) error {
	if g == nil || g.State != Complete {
		return Refusal("Only a complete goal can be outdated.")
	}
	return nil
}

func (e Outdated) apply(g *Goal, _ time.Time) {
	g.State = Active
	g.Stop = &Stop{StopInterrupted, "The files changed after the goal was verified, and their audit did not finish."}
	if e.ForGap {
		g.Stop.Detail = "The goal was verified with a gap, and the audit that was to close it did not finish."
	}
	g.Audit = nil
	g.passedIn = ""
	g.round = roundState{}
}
