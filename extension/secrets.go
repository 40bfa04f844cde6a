package extension

import (
	"context"

	"pi-goal/goal"
	"pi-goal/internal/secret"
)

// This file says which secrets are masked in what the plugin shows, and in what it tells the worker.

type maskerKey struct{ dir, secrets string }

// maskerOf returns the masker of a goal, which may be nil. It reads the goal's secrets only once.
func (p *plugin) maskerOf(g *goal.Goal) *secret.Masker {
	if g == nil {
		return nil
	}
	key := maskerKey{g.Dir, g.Secrets}
	if p.maskers[key] == nil {
		p.maskers[key] = p.workspaceOf(g.Dir).Masker(p.ctx, g.Secrets)
	}
	return p.maskers[key]
}

// masker returns the masker of the goal that is about to be set, or else of the present one.
func (p *plugin) masker() *secret.Masker {
	if p.pending != nil {
		if set, isSet := p.pending.event.(goal.Set); isSet {
			return p.maskerOf(&goal.Goal{Dir: set.Dir, Secrets: set.Secrets})
		}
	}
	return p.maskerOf(p.goalOfFiles())
}

// MaskerOf returns the masker of a goal that was read from a session file. g may be nil.
func MaskerOf(ctx context.Context, g *goal.Goal) *secret.Masker {
	if g == nil {
		return nil
	}
	return openFiles(g.Dir, "").Masker(ctx, g.Secrets)
}
