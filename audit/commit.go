package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/project"
	"pi-goal/internal/secret"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/store"
)

// This file compares a commit with the files of a verified goal.

// CommitCheckOf gathers what is needed to compare a commit with the files with which g was verified.
// origin is the store of the goal's folder.
func CommitCheckOf(ctx context.Context, origin *store.Store, g *goal.Goal, revision string) (workspace.CommitCheck, error) {
	checkpoint, _ := g.Timeline.LatestOf(g.Audits.Last.Fingerprint)
	audited, err := origin.Load(ctx, checkpoint.Kept)
	if err != nil {
		return workspace.CommitCheck{}, errors.New("this machine's cache has no copy of the audited files; in Pi, /goal audit keeps one")
	}
	// If a file changed while the checkpoint was being taken, the copy differs from what was audited.
	if g.StandingOn(workspace.Fingerprint(audited.Unpinned(), Volatile(origin, g.Volatility()))) != goal.FilesUnchanged {
		return workspace.CommitCheck{}, errors.New("the cache's copy of the audited files does not have their fingerprint")
	}
	// If the first checkpoint cannot be loaded, no untracked file counts as unchanged.
	start, _ := origin.Load(ctx, g.Timeline.Start().Kept)
	return workspace.CommitCheck{
		Revision:         revision,
		Origin:           origin.Repository(),
		ReadKept:         origin.ReadKept,
		Audited:          audited,
		Start:            start,
		StartCommit:      g.Timeline.Start().Commit,
		MayStayUntracked: func(path string, isAsAtStart bool) bool { return mayStayUntracked(g, path, isAsAtStart) },
		IsVolatile:       volatileInCommit(origin, g),
	}, nil
}

// A CommitState says what is left to commit of a verified goal. Each list is sorted.
type CommitState struct {
	Head hashes.Commit
	// Outside says how the lists treat the files that may have been changed only outside the worker's rounds.
	Outside goal.OutsideChoice
	// Own lists the goal's files: those that its work has changed, without credential files and what its commands have left behind.
	Own []string
	// Differing lists those of them that HEAD does not hold as they were audited.
	Differing []string
	// Shared lists those of Differing that hold changes of the user's too.
	Shared []string
	// Undecided lists the files that the user must be asked about, and that HEAD does not hold as they were audited.
	Undecided []string
	// Others lists the remaining files that HEAD does not hold as they were audited.
	Others []string
	// Unlisted lists the files that have been committed since /goal commit was typed, and are not the goal's own.
	Unlisted []string
	// Lock is the path of the file that keeps git from committing, or is empty.
	Lock string
}

// CompareWithHead compares the files with which g was verified with HEAD.
func CompareWithHead(ctx context.Context, origin *store.Store, g *goal.Goal, choice goal.OutsideChoice) (state CommitState, err error) {
	repository := origin.Repository()
	if !repository.Exists() {
		return state, errors.New("this is no git repository")
	}
	state.Outside = choice
	state.Head = origin.Commit(ctx)
	state.Lock = repository.IndexLock(ctx)
	check, err := CommitCheckOf(ctx, origin, g, string(state.Head))
	if err != nil {
		return state, err
	}
	own, outside, err := changedFiles(ctx, origin, g, check)
	if err != nil {
		return state, err
	}
	state.Own = own
	if choice == goal.OutsideIncluded {
		state.Own = slices.Sorted(slices.Values(slices.Concat(own, outside)))
	}
	differing, err := differingFrom(ctx, repository, check)
	if err != nil {
		return state, err
	}
	state.Differing, state.Others = splitBy(differing, state.Own)
	if choice == goal.OutsideUndecided {
		state.Undecided, state.Others = splitBy(state.Others, outside)
	}
	if state.Shared, err = sharedAmong(ctx, repository, g, check, state.Differing); err != nil || g.Commits.Request == nil {
		return state, err
	}
	committed, err := repository.CommittedBetween(ctx, g.Commits.Request.Head, state.Head)
	_, state.Unlisted = splitBy(committed, state.Own)
	_, state.Others = splitBy(state.Others, state.Unlisted)
	return state, err
}

// splitBy returns the paths that are in a sorted list, and those that are not.
func splitBy(paths, sorted []string) (in, out []string) {
	for _, name := range paths {
		if _, isIn := slices.BinarySearch(sorted, name); isIn {
			in = append(in, name)
		} else {
			out = append(out, name)
		}
	}
	return in, out
}

// EditOf returns a change with short hashes for its two versions.
func EditOf(change workspace.Change) timeline.Edit {
	version := func(file workspace.File) string {
		if !file.Exists() {
			return ""
		}
		return fmt.Sprintf("%.12s:%o", file.ID(), file.Mode)
	}
	return timeline.Edit{Path: change.Path, From: version(change.Old), To: version(change.New)}
}

// changedFiles lists the changed files that belong in a commit.
// own holds those that the worker's rounds have changed, and outside those that may have changed only outside those rounds.
func changedFiles(ctx context.Context, origin *store.Store, g *goal.Goal, check workspace.CommitCheck) (own, outside []string, err error) {
	changes, err := origin.Between(ctx, g.Origin.Baseline.Kept, g.Reported().Kept)
	isInstalled := installedAmong(changes)
	for _, change := range changes {
		isLeftBehind := project.IsLitter(change.Path) || isInstalled(change.Path) || check.MayStayUntracked(change.Path, false)
		switch {
		case check.IsVolatile(change.Path), change.Kind() == workspace.Added && isLeftBehind:
		case change.Private, secret.IsCredentialFile(change.Path):
		case !g.AuditOnly && g.Timeline.MayBeOnlyOutside(EditOf(change), project.IsSource(change.Path)):
			outside = append(outside, change.Path)
		default:
			own = append(own, change.Path)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	discarded, err := discardedInHead(ctx, origin, g, check, workspace.Paths(changes))
	return slices.Sorted(slices.Values(slices.Concat(own, discarded))), outside, err
}

// discardedInHead lists the files of tries that were committed and then undone. Such a file matches the baseline again,
// but HEAD keeps the try's version until the file is committed again. changed lists the files that do differ from the baseline.
func discardedInHead(ctx context.Context, origin *store.Store, g *goal.Goal, check workspace.CommitCheck, changed []string) (discarded []string, _ error) {
	committed, err := origin.Repository().CommittedBetween(ctx, check.StartCommit, g.Reported().Commit)
	if err != nil {
		return nil, err
	}
	candidates := slices.DeleteFunc(text.OnlyIn(committed, changed), func(name string) bool {
		return g.Timeline.ChangedOutsideSinceStart(name) || secret.IsCredentialFile(name) || check.IsVolatile(name)
	})
	for _, try := range g.Timeline.All() {
		if try.UndoneTo == "" || len(candidates) == 0 {
			continue
		}
		// If the cache has lost a try, its files end up in CommitState.Others, so the user still hears of them.
		changes, _ := origin.Between(ctx, g.Origin.Baseline.Kept, try.Kept)
		var tried []string
		tried, candidates = splitBy(candidates, workspace.Paths(changes))
		discarded = append(discarded, tried...)
	}
	return discarded, ctx.Err()
}

// dirtyAtStart lists the files that had uncommitted changes when the goal was set.
func dirtyAtStart(ctx context.Context, repository workspace.Repository, check workspace.CommitCheck) ([]string, error) {
	check.Revision = string(check.StartCommit)
	check.Audited = check.Start
	check.MayStayUntracked = func(string, bool) bool { return false }
	return differingFrom(ctx, repository, check)
}

// differingFrom lists the files in which the commit of a check differs from its audited files. Without a commit, that is all of them.
func differingFrom(ctx context.Context, repository workspace.Repository, check workspace.CommitCheck) (paths []string, err error) {
	if check.Revision == "" {
		for _, file := range check.Audited.Unpinned() {
			paths = append(paths, file.Path)
		}
		return paths, nil
	}
	differences, err := repository.Differences(ctx, check)
	for _, difference := range differences {
		paths = append(paths, difference.Path)
	}
	slices.Sort(paths)
	return paths, err
}

// sharedAmong returns those of paths that the user has changed during the goal, or had changed at its start and has not committed since.
func sharedAmong(ctx context.Context, repository workspace.Repository, g *goal.Goal, check workspace.CommitCheck, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	committedSince, err := repository.CommittedBetween(ctx, check.StartCommit, hashes.Commit(check.Revision))
	if err != nil {
		return nil, err
	}
	dirty, err := dirtyAtStart(ctx, repository, check)
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		isStillDirty := slices.Contains(dirty, name) && !slices.Contains(committedSince, name)
		return !isStillDirty && !g.Timeline.ChangedOutsideSinceStart(name)
	}), err
}
