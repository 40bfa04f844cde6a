package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
)

// A Meter holds the running totals of Pi's usage records along a branch.
// Totals, unlike increments, can be reported twice or late without harm.
type Meter struct {
	Input       int64   `json:"input,omitempty"`
	CacheWrite  int64   `json:"cacheWrite,omitempty"`
	Output      int64   `json:"output,omitempty"`
	Cost        float64 `json:"cost,omitempty"`
	Compactions int     `json:"compactions,omitempty"`
	At          int64   `json:"at,omitempty"` // of the last record, in Unix milliseconds
}

// Tokens counts what budgets count. Cache reads are left out.
func (m Meter) Tokens() int64 { return m.Input + m.CacheWrite + m.Output }

// A Stamp says when an entry was stored, and what the branch had used by then.
type Stamp struct {
	At    int64 `json:"at"`    // Unix milliseconds
	Meter Meter `json:"meter"` // just before the entry
}

// An Entry is one pi-goal entry of a branch.
type Entry struct {
	Stamp
	Data json.RawMessage `json:"data"`
}

// A Branch is the state that the entries on one path through a session add up to. The zero value is an empty branch.
type Branch struct {
	Goal *goal.Goal // nil if there is no goal, or if there is Damage
	// Damage says why the entries cannot be replayed. It ends when a goal is set or cleared.
	Damage error
	// SetSeq is the sequence number of the entry that set Goal.
	SetSeq int
	// Earlier holds the goals that the branch had before this one, in the order in which they were set.
	Earlier []*goal.Goal

	seq   int
	meter Meter
}

// Goals lists the branch's goals in the order in which they were set. The user knows them by their positions, from 1.
func (b *Branch) Goals() []*goal.Goal {
	if b.Goal == nil {
		return b.Earlier
	}
	return append(slices.Clip(b.Earlier), b.Goal)
}

// Numbered returns the goal with the given number. Without a number, it is [Branch.Latest].
func (b *Branch) Numbered(number *int) (*goal.Goal, error) {
	goals := b.Goals()
	if number == nil {
		return b.Latest(), nil
	}
	if *number < 1 || *number > len(goals) {
		return nil, refusal.Errorf("There is no goal %d, because this branch has had %s. /goal log lists them.", *number, text.Count(len(goals), "goal"))
	}
	return goals[*number-1], nil
}

// Latest returns the branch's last goal, even if it has been cleared since. It is nil if there has been none.
func (b *Branch) Latest() *goal.Goal {
	if b.Goal == nil && len(b.Earlier) > 0 {
		return b.Earlier[len(b.Earlier)-1]
	}
	return b.Goal
}

// Leftovers returns what the branch's last goal passes on to the next, even if it has been cleared since.
func (b *Branch) Leftovers() (_ suites.Leftovers, hadGoal bool) {
	return b.Latest().Leftovers(), b.Latest() != nil
}

// NextSeq returns the sequence number that the next entry must have.
func (b *Branch) NextSeq() int { return b.seq + 1 }

// Compactions counts the compactions on the branch so far.
func (b *Branch) Compactions() int { return b.meter.Compactions }

// Sever records that the branch has lost its beginning, which may have held a goal.
func (b *Branch) Sever() {
	b.Goal = nil
	b.Damage = errors.New("the branch is cut off from its earlier entries by a line that is missing or unreadable")
}

// Advance charges the goal with what m has counted since the last reading, and returns that usage.
func (b *Branch) Advance(m Meter) (usage goal.Spend) {
	if m.Tokens() < b.meter.Tokens() || m.Cost < b.meter.Cost || m.Compactions < b.meter.Compactions || m.At < b.meter.At {
		return usage // A later reading has come first.
	}
	usage = goal.Spend{Tokens: m.Tokens() - b.meter.Tokens(), Cost: m.Cost - b.meter.Cost}
	b.Goal.Charge(usage.Tokens, usage.Cost, time.UnixMilli(m.At))
	b.meter = m
	return usage
}

// Replay decodes and applies the branch's next entry. One that cannot be decoded or applied damages the branch.
func (b *Branch) Replay(entry Entry) {
	var data Data
	if err := json.Unmarshal(entry.Data, &data); err != nil && data.V <= formatVersion {
		b.seq = max(data.Seq, b.seq)
		b.damage(fmt.Errorf("an entry after number %d cannot be read: %w", b.seq, err))
		return
	}
	event, err := data.decode()
	if err == nil {
		err = b.Apply(data.Seq, withDecision(b.Goal, event), entry.Stamp)
	}
	if err != nil {
		b.damage(fmt.Errorf("entry %d: %w", data.Seq, err))
	}
	if data.Seq > 0 {
		b.seq = data.Seq
	}
}

// Apply changes the goal by an event that is stored under seq. A caller that stores a new event must have checked it with [goal.Check].
func (b *Branch) Apply(seq int, event goal.Event, stamp Stamp) error {
	b.Advance(stamp.Meter)
	_, sets := event.(goal.Set)
	_, clears := event.(goal.Cleared)
	if !sets && !clears && seq != b.NextSeq() {
		return fmt.Errorf("there is a gap: entry %d should come here", b.NextSeq())
	}
	next, err := goal.Replay(b.Goal, event, time.UnixMilli(stamp.At))
	if err != nil {
		return err
	}
	if sets || clears {
		b.Earlier = b.Goals()
	}
	b.Goal = next
	b.Damage = nil
	b.seq = seq
	if sets {
		b.SetSeq = seq
	}
	return nil
}

// damage drops the goal. Only the first cause is kept, because the entries after it fail as a result of it.
func (b *Branch) damage(cause error) {
	b.Goal = nil
	if b.Damage == nil {
		b.Damage = cause
	}
}
