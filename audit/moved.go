package audit

import (
	"context"
	"maps"
	"path"
	"slices"

	"pi-goal/internal/checklist"
)

// This file follows a plan that was moved or renamed during the goal.

// movedPlans maps each specification that has moved since the user agreed to it to its new path.
// As in git, that is the new file which is most like it, if they are at least half alike.
func (c *changeSet) movedPlans(ctx context.Context) map[string]string {
	const minLikeness = 0.5
	if c.moves != nil {
		return c.moves
	}
	c.moves = map[string]string{}
	gone := slices.DeleteFunc(c.specifications(), func(name string) bool { return c.now.Has(name) || c.agreed.IsPinned(name) })
	if len(gone) == 0 {
		return c.moves
	}
	candidates := map[string]checklist.Words{}
	for _, file := range c.now.Files {
		hasSameExtension := slices.ContainsFunc(gone, func(name string) bool { return path.Ext(name) == path.Ext(file.Path) })
		if (hasSameExtension || checklist.IsDocument(file.Path)) && !c.agreed.Has(file.Path) && c.isVisible(file.Path) {
			// A file that cannot be read has no words and so resembles no plan. The plan then counts as removed.
			content, _ := c.files.Read(ctx, file)
			candidates[file.Path] = checklist.CountWords(content)
		}
	}
	for _, from := range gone {
		old, _ := c.agreed.Find(from)
		words := checklist.CountWords(keptContent(ctx, c.files, old))
		best := 0.0
		for _, to := range slices.Sorted(maps.Keys(candidates)) {
			if likeness := words.Likeness(candidates[to]); likeness >= minLikeness && likeness > best {
				best = likeness
				c.moves[from] = to
			}
		}
		delete(candidates, c.moves[from])
	}
	return c.moves
}
