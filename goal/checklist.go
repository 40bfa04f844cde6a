package goal

import (
	"cmp"
	"fmt"
)

// This file holds the rules for the items of a plan, each of which is a requirement.

// An Item is an open box of a task list, in a file that the objective names.
type Item struct {
	Text    string
	File    string
	Heading string // the nearest above it
}

// requirementID numbers the requirement at a position, from 0.
func requirementID(position int) string { return fmt.Sprintf("R%d", position+1) }

// ItemsByID gives each item under the ID of its requirement.
func (c Contract) ItemsByID() map[string]Item {
	items := make(map[string]Item, len(c.Items))
	for i, item := range c.Items {
		items[requirementID(1+len(c.Require)+i)] = item
	}
	return items
}

// checkSkips refuses a ruling that leaves out anything but an item.
func (c Contract) checkSkips(r *Ruling) error {
	items := c.ItemsByID()
	for _, point := range r.Points {
		if _, isItem := items[point.ID]; point.Met == Skip && !isItem {
			return refuse("A pass that skips %s, which is no item of a plan.", point.ID)
		}
	}
	return nil
}

// IsDoubt reports whether the point stands in the way of a pass.
func (p Point) IsDoubt() bool { return p.Met != Yes && p.Met != Skip }

// AgreedPlans returns the ID of the baseline that holds the plans as the user last agreed to them.
func (g *Goal) AgreedPlans() string { return cmp.Or(g.AmendedPlans, g.Checkpoints[0].Kept) }
