package extension

import (
	"context"
	"fmt"

	"pi-goal/goal"
	"pi-goal/internal/rpc"
	"pi-goal/internal/workspace"
	"pi-goal/view"
)

// A keeper takes checkpoints of one goal's files. It may be used off the loop.
type keeper struct {
	files       files
	start, last goal.Checkpoint
	baseline    string // the start's kept commit, unless --since names an earlier one
}

// A sighting is the workspace as a keeper found it. What could not be had is left empty.
type sighting struct {
	goal.Sight
	event *goal.Checkpointed // set if the files differ from the last checkpoint's, and have been kept
	files *view.Files
}

func (p *plugin) newKeeper() keeper {
	g := p.branch.Goal
	return keeper{files: p.workspaceOf(g.Dir), start: g.Checkpoints[0], last: g.LastCheckpoint(), baseline: g.Baseline.ID}
}

// keep stores the files if they have changed. A failure stops no work: the next checkpoint tries again.
func (k keeper) keep(ctx context.Context) sighting {
	now, err := k.files.Scan(ctx)
	s := sighting{Sight: goal.Sight{Fingerprint: now.Fingerprint, Commit: k.files.Commit(ctx)}}
	if err != nil || k.start.Kept == "" {
		return s
	}
	if now.Fingerprint == k.last.Fingerprint {
		s.files = k.changesAt(ctx, k.last.Kept, now.Fingerprint)
		if s.files != nil {
			return s
		}
	}
	kept, err := k.files.Checkpoint(ctx, k.last.Kept, now)
	if err != nil {
		return s
	}
	return k.describe(ctx, kept)
}

// describe returns the sighting of files that have just been kept.
func (k keeper) describe(ctx context.Context, kept workspace.Baseline) sighting {
	s := sighting{Sight: goal.Sight{Fingerprint: kept.Fingerprint, Commit: k.files.Commit(ctx)}}
	s.files = k.changesAt(ctx, kept.ID, kept.Fingerprint)
	// IDs are shortened, because a goal may have a thousand checkpoints.
	s.event = &goal.Checkpointed{
		Kept:  fmt.Sprintf("%.16s", kept.ID),
		Sight: goal.Sight{Fingerprint: s.Fingerprint, Commit: fmt.Sprintf("%.12s", s.Commit)},
	}
	if s.files != nil {
		s.event.Changed = len(s.files.Changed)
	}
	return s
}

// changesAt compares a kept commit with the baseline. It returns nil if the cache has lost either.
func (k keeper) changesAt(ctx context.Context, kept, fingerprint string) *view.Files {
	changes, err := k.files.Between(ctx, k.baseline, kept)
	if err != nil {
		return nil
	}
	return &view.Files{Fingerprint: fingerprint, Changed: ChangedFiles(changes)}
}

// ChangedFiles prepares changes for a card or a report.
func ChangedFiles(changes []workspace.Change) []view.ChangedFile {
	var changed []view.ChangedFile
	for _, change := range changes {
		changed = append(changed, view.ChangedFile{Path: change.Path, How: string(change.Kind())})
	}
	return changed
}

// takeIn records a sighting's checkpoint, if it has one.
func (p *plugin) takeIn(s sighting) error {
	p.seen = s.files
	if s.event == nil {
		return nil
	}
	return p.record(*s.event)
}

// checkpoint keeps the files if they have changed. This is not the job, because a stop is when it matters most.
func (p *plugin) checkpoint() rpc.Answer[goal.Sight] {
	if p.branch.Goal == nil {
		return rpc.Now(goal.Sight{}, nil)
	}
	return rpc.Then(p.look(), func(s sighting, err error) rpc.Answer[goal.Sight] {
		if err != nil || p.pending != nil {
			// The goal is another by now, or an entry would outdate a launch.
			return rpc.Now(goal.Sight{}, nil)
		}
		return rpc.Now(s.Sight, p.takeIn(s))
	})
}

// look finds out how the goal's files stand, and records nothing.
func (p *plugin) look() rpc.Answer[sighting] {
	keeper := p.newKeeper()
	return whileUnchanged(p, func(ctx context.Context) (sighting, error) { return keeper.keep(ctx), nil })
}

// refreshFiles updates what is shown of the files while no run is going. onOtherBranch says that the user has just used /tree.
func (p *plugin) refreshFiles(onOtherBranch bool) rpc.Answer[struct{}] {
	if p.branch.Goal == nil || p.loop != nil {
		return rpc.Now(struct{}{}, nil)
	}
	runs := p.runs
	return rpc.Then(p.look(), func(s sighting, err error) rpc.Answer[struct{}] {
		if err == nil && p.runs == runs && s.files != nil {
			wasForeign := p.seen != nil && p.seen.Foreign
			s.files.Foreign = s.event != nil && (onOtherBranch || wasForeign)
			p.seen = s.files
			p.redraw()
		}
		return rpc.Now(struct{}{}, nil)
	})
}

// watchFiles lets a verified goal, or a branch that the user has moved to, say that its files have changed. Nothing waits for it.
func (p *plugin) watchFiles(onOtherBranch bool) {
	if onOtherBranch || !p.branch.Goal.Unfinished() {
		p.refreshFiles(onOtherBranch).Deliver(func(struct{}, error) {})
	}
}
