package session

import (
	"io"
	"time"

	"github.com/tidwall/gjson"

	"pi-goal/goal"
)

// SpentOnAllBranches adds up what the goal that was set at the given time has spent anywhere in a session file.
// It is zero if the file is not a session of Pi's.
func SpentOnAllBranches(file io.Reader, setAt time.Time) (total goal.Spend) {
	t, err := readTree(file)
	if err != nil {
		return total
	}
	children := map[int]int{}
	for _, n := range t.nodes {
		children[n.parent]++
	}
	spentOn := func(b *Branch) goal.Spend {
		if b.Goal == nil || !b.Goal.Origin.At.Equal(setAt) {
			return goal.Spend{}
		}
		return b.Goal.Account.Spent
	}
	// Each node is replayed once. open holds the state after each node that has children still to come.
	open := map[int]*Branch{}
	for i, n := range t.nodes {
		branch := open[n.parent]
		children[n.parent]--
		if branch == nil || children[n.parent] > 0 {
			branch = branch.clone()
		} else {
			delete(open, n.parent)
		}
		before := spentOn(branch)
		branch.replayNode(n)
		// A spent_elsewhere event is not added, because the nodes of the other branches are counted themselves.
		if gjson.GetBytes(n.data, "type").Str != spentElsewhere {
			total = total.Plus(spentOn(branch).Beyond(before))
		}
		// In a forked session those other nodes are in another file, so the total must be at least what this branch has spent.
		total = total.AtLeast(spentOn(branch))
		if children[i] > 0 {
			open[i] = branch
		}
	}
	return total
}

// clone returns a copy that later entries can change, or an empty branch in place of nil.
func (b *Branch) clone() *Branch {
	if b == nil {
		return new(Branch)
	}
	c := *b
	c.Goal = b.Goal.Clone()
	return &c
}
