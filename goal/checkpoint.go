package goal

import (
	"slices"
	"strconv"
	"time"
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
}

// A Score is what an audit found, in figures that can be compared.
type Score struct {
	Verdict Verdict
	Ruled   bool // code found no fault, so it reached the evaluator
	Unmet   int
	Summary string // the evaluator's, if it ruled
	// Passing and Failing count tests. Both are zero if no runner's output was read.
	Passing, Failing int
}

func scoreOf(a Audited) Score {
	score := Score{Verdict: a.Verdict(), Ruled: a.Ruling != nil, Unmet: len(a.Unmet())}
	if score.Ruled {
		score.Summary = a.Ruling.Summary
	}
	runs := slices.Clone(a.Evidence)
	for _, suite := range a.Proof.Suites {
		runs = append(runs, suite.Run)
	}
	// Commands may run the same tests, so their counts are not added up.
	for _, run := range runs {
		if run.Tests != nil {
			score.Passing = max(score.Passing, run.Tests.Passed)
			score.Failing = max(score.Failing, len(run.Tests.Failing()))
		}
	}
	return score
}

// beats reports whether s is plainly the better result.
func (s Score) beats(other Score) bool {
	switch {
	case s.Verdict == "" || other.Verdict == "":
		return false
	case s.Ruled != other.Ruled:
		return s.Ruled
	case s.Ruled:
		return s.Unmet < other.Unmet
	}
	return s.Failing < other.Failing && s.Passing > other.Passing
}

// Checkpointed notes that the files have been kept.
type Checkpointed struct {
	Kept string `json:"kept"` // the start of the ID of the store's commit
	Sight
	Changed int `json:"changed,omitempty"` // files that differ from the baseline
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
	if g.Audit != nil {
		g.score(*g.Audit)
	}
}

func startingPoint(base Baseline) Checkpoint {
	return Checkpoint{ID: StartCheckpoint, Checkpointed: Checkpointed{Kept: base.ID, Sight: base.Sight}}
}

// score notes an audit on the latest checkpoint, if it was of those files.
func (g *Goal) score(a Audited) {
	last := &g.Checkpoints[len(g.Checkpoints)-1]
	if last.Fingerprint == a.Fingerprint && !a.NeedsWorker {
		last.Score = scoreOf(a)
	}
}

// Checkpoint looks a checkpoint up by its ID, and refuses one that does not exist.
func (g *Goal) Checkpoint(id string) (Checkpoint, error) {
	i := slices.IndexFunc(g.Checkpoints, func(c Checkpoint) bool { return c.ID == id })
	switch {
	case i < 0:
		return Checkpoint{}, refuse("There is no checkpoint %.20q. The latest is %s; /goal log lists them.", id, g.LastCheckpoint().ID)
	case g.Checkpoints[i].Kept == "":
		return Checkpoint{}, refuse("No copy of the files could be kept when the goal was set: %s.", g.Baseline.Problem)
	}
	return g.Checkpoints[i], nil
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

// CheckpointOf returns the latest checkpoint whose files have the given fingerprint.
func (g *Goal) CheckpointOf(fingerprint string) (Checkpoint, bool) {
	for _, c := range slices.Backward(g.Checkpoints) {
		if c.Fingerprint == fingerprint && c.Kept != "" {
			return c, true
		}
	}
	return Checkpoint{}, false
}

// Reported returns the checkpoint that a report describes: the verified files, or else the latest.
func (g *Goal) Reported() Checkpoint {
	if g.State == Complete {
		if audited, kept := g.CheckpointOf(g.Audit.Fingerprint); kept {
			return audited
		}
	}
	return g.LastCheckpoint()
}

// BetterCheckpoint returns the best checkpoint, if its audit went better than the last audit.
func (g *Goal) BetterCheckpoint() (best Checkpoint, found bool) {
	if g.Audit == nil || g.State == Complete {
		return Checkpoint{}, false
	}
	best.Score = scoreOf(*g.Audit)
	for _, c := range slices.Backward(g.Checkpoints) {
		if c.Score.beats(best.Score) {
			best = c
			found = true
		}
	}
	return best, found && best.Fingerprint != g.LastCheckpoint().Fingerprint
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
	_, err := g.Checkpoint(e.To)
	return err
}

func (e Restored) apply(g *Goal, _ time.Time) {
	g.Restoring = e.To
	if e.Done {
		g.Restoring = ""
	}
	if e.Done && g.Stop != nil && (g.Stop.Reason == StopUnmet || g.Stop.Reason == StopMaxRounds) {
		g.Stop = &Stop{g.Stop.Reason, "Checkpoint " + e.To + " has been restored since the last round."}
	}
	g.round.audited = nil
	// The user's restore is no part of the run that earned a pass, and so does not withdraw it.
	g.passedIn = ""
}

// Outdated opens a complete goal again, because the user wants it audited on files that have changed since.
type Outdated struct{}

func (Outdated) check(g *Goal) error {
	if g == nil || g.State != Complete {
		return Refusal("Only a complete goal can be outdated.")
	}
	return nil
}

func (Outdated) apply(g *Goal, _ time.Time) {
	g.State = Active
	g.Stop = &Stop{StopInterrupted, "The files changed after the goal was verified, and their audit did not finish."}
	g.Audit = nil
	g.passedIn = ""
	g.round = roundState{}
}
