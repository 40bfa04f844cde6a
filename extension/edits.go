package extension

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"pi-goal/goal"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/project"
	"pi-goal/internal/workspace"
)

// This file tells the worker's changes from all others during a run under --keep-best, which undoes only the worker's.
// The files are scanned before and after the calls of each reply. A change is the worker's only if one of those calls accounts for it.

// An editWatch is what is known of the files between two scans. The zero value watches nothing.
type editWatch struct {
	files *workspace.Snapshot // at the last scan
	calls []writingCall       // the worker's calls that may have run since then
	// workersIn holds the last round in which each file was changed by the worker.
	workersIn map[string]int
	// versions holds the files as they were before and after each of the worker's changes in this run.
	versions map[workspace.File]bool
	// began is when the files were first watched in this run.
	began time.Time
}

// restartedAt returns a watch that begins with the given files, and remembers only what holds for the whole run.
func (w editWatch) restartedAt(files workspace.Snapshot) editWatch {
	if w.versions == nil {
		w.versions = map[workspace.File]bool{}
	}
	return editWatch{files: &files, workersIn: map[string]int{}, versions: w.versions, began: w.began}
}

// isWorkersReset reports whether one of the calls has had git bring back a version that the worker's changes have been through.
// A reset or a stash does that without naming the file.
func (w editWatch) isWorkersReset(change workspace.Change) bool {
	resets := func(call writingCall) bool { return project.ResetsFiles(call.Text) }
	_, restored := versionsOf(change)
	return w.versions[restored] && slices.ContainsFunc(w.calls, resets)
}

// versionsOf returns both sides of a change. Each has the path, even if it stands for a missing file.
func versionsOf(change workspace.Change) (before, after workspace.File) {
	before, after = change.Old, change.New
	before.Path = change.Path
	after.Path = change.Path
	return before, after
}

// isWorkers reports whether one of the calls accounts for a change to a file in the given round.
func (w editWatch) isWorkers(place files, name string, round int) bool {
	return slices.ContainsFunc(w.calls, func(call writingCall) bool {
		if call.Path != "" {
			written := workspace.FromRoot(place, workspace.ExpandHome(call.Path))
			target, _ := place.Resolve(written)
			return name == written || name == target
		}
		// A formatter changes the files that the worker has just written, without naming them.
		return w.workersIn[name] == round || project.MayChange(call.Text, filepath.ToSlash(place.Root()), place.Prefix(), name)
	})
}

// watchesEdits stays true until the host is idle, because the last checkpoint of a run can come after a pause or a pass.
func (p *plugin) watchesEdits() bool {
	return p.run != nil && p.branch.Goal != nil && p.branch.Goal.KeepBest
}

// watchEditsFrom begins to watch the files. If they do not have the given fingerprint, all changes since they were last kept count as somebody else's.
func (p *plugin) watchEditsFrom(fingerprint hashes.Fingerprint) error {
	if !p.watchesEdits() {
		return nil
	}
	tracker := p.newFileTracker()
	// Files that cannot be scanned get no checkpoint, and so are never undone.
	found, err := inSameRun(p, func() (idleScan, error) { return await(p, tracker.scanIdle) })
	if err != nil || found.Fingerprint == "" || !p.watchesEdits() {
		return err
	}
	p.run.watch = p.run.watch.restartedAt(found.snapshot)
	p.run.watch.began = cmp.Or(p.run.watch.began, p.now())
	if found.Fingerprint == fingerprint {
		return nil
	}
	return p.recordOutsideEdits(found.changed)
}

// noteEdits scans the files, and records the changes that are not the worker's.
func (p *plugin) noteEdits() error {
	if !p.watchesEdits() || p.run.watch.files == nil {
		return p.watchEditsFrom("")
	}
	files := p.workspaceOf(p.branch.Goal.Origin.Dir)
	now, err := inSameRun(p, func() (workspace.Snapshot, error) {
		// What a failed scan has missed is found by the next.
		now, _ := await(p, files.Scan)
		return now, nil
	})
	if err != nil {
		return err
	}
	return p.recordEdits(now)
}

// recordEdits records each change since the last scan that none of the worker's calls accounts for.
func (p *plugin) recordEdits(now workspace.Snapshot) error {
	if !p.watchesEdits() || p.run.watch.files == nil || now.Fingerprint == "" {
		return nil
	}
	before := p.run.watch.files
	p.run.watch.files = &now
	if before.Fingerprint == now.Fingerprint {
		return nil
	}
	tracker := p.newFileTracker()
	round := p.branch.Goal.Rounds
	var others []string
	for _, change := range workspace.Compare(before.Files, now.Files) {
		if p.run.watch.isWorkers(tracker.files, change.Path, round) || p.run.watch.isWorkersReset(change) {
			p.run.watch.workersIn[change.Path] = round
			was, is := versionsOf(change)
			p.run.watch.versions[was] = true
			p.run.watch.versions[is] = true
		} else if !tracker.isVolatile(change.Path) {
			others = append(others, change.Path)
		}
	}
	if len(others) == 0 {
		return nil
	}
	return p.record(goal.ChangedOutside{Files: timeline.FewerPaths(others), DuringCalls: len(p.run.watch.calls) > 0})
}

// watchCalls records whose the changes so far are, and notes which of the worker's calls may run from now on.
func (p *plugin) watchCalls(calls []writingCall) error {
	run := p.run
	if run == nil {
		return nil
	}
	err := p.noteEdits()
	run.watch.calls = calls
	return err
}

// beforeTools serves run/tools.
func (p *plugin) beforeTools(params toolsParams) (orders, error) {
	return orders{}, p.watchCalls(params.Calls)
}

// withoutWorkersCalls runs a call of the goal's own tool. That may take minutes, during which no other call of the reply runs.
func withoutWorkersCalls[T any](p *plugin, work func() (T, error)) (result T, err error) {
	run := p.run
	if run == nil {
		return work()
	}
	calls := run.watch.calls
	if err := p.watchCalls(nil); err != nil {
		return result, err
	}
	result, err = work()
	if p.run == run && p.watchCalls(calls) != nil {
		// The calls stay unwatched, so that what they change counts as somebody else's.
		run.watch.calls = nil
	}
	return result, err
}
