package extension

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"pi-goal/audit"
	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/git"
	"pi-goal/view/screen"
)

// This file is the slow part of setting a goal. It reads the workspace, and runs outside the event loop.

// A newGoal is the event that sets a goal, with the other things that were found while it was prepared.
type newGoal struct {
	event   goal.Set
	images  []string // that the objective names
	warning string   // whole lines
}

// prepareGoal completes event with the baseline, or with why there is none.
func prepareGoal(ctx context.Context, files files, event goal.Set) (newGoal, error) {
	event.Secrets = files.KeepSecrets(ctx)
	commit := files.Commit(ctx)
	if event.Since != "" {
		var err error
		if commit, err = files.StartOf(ctx, event.Since); err != nil {
			return newGoal{}, refusal.Error("--since cannot be used: " + err.Error() + ".")
		}
	}
	pins := audit.Pins(files, event.Contract)
	now, err := files.Keep(ctx, pins)
	if errors.Is(err, git.ErrDistrusted) {
		// Without git's list of files no suite would be found, and the goal would pass as if the project had no tests.
		return newGoal{}, refusal.Error("The goal is not set: " + err.Error())
	}
	base := now
	if err == nil && event.Since != "" {
		base, err = files.KeepCommit(ctx, commit, pins)
	}
	if err != nil {
		return withoutBaseline(files, event, err)
	}
	event.Inherited = audit.Inherit(ctx, files, event.Inherited, base, now)
	event.Logs = logsOf(ctx, files)
	isVolatile := audit.Volatile(files, goal.Volatility{Contract: event.Contract, Logs: event.Logs})
	event.Baseline = filesOf(base, commit, isVolatile)
	if event.Since != "" {
		event.Start = new(filesOf(now, files.Commit(ctx), isVolatile))
	}
	if event.FindsSuites() {
		event.Found = audit.FindSuites(ctx, files, base, event.Checks)
	}
	if event.FindsSuites() && len(event.Found) == 0 && event.Since != "" {
		// The work under audit may have brought the project's first tests.
		event.Found = audit.FindSuites(ctx, files, now, event.Checks)
	}
	if event.Since == "" {
		state, _ := files.State(ctx, commit, workspace.Snapshot{Files: now.Unpinned()}, nil)
		event.Uncommitted = len(state.Uncommitted) + len(state.NotInHead)
	}
	next := newGoal{event: event, warning: unmatchedGlobs(files, event.Contract, base)}
	next.readObjective(files, workspace.Snapshot{Files: now.Unpinned()})
	return next, ctx.Err()
}

// filesOf returns a kept baseline in the form that a goal stores.
func filesOf(kept workspace.Baseline, commit hashes.Commit, isVolatile func(path string) bool) timeline.Files {
	return timeline.Files{Kept: kept.ID, FileState: hashes.FileState{Fingerprint: workspace.Fingerprint(kept.Unpinned(), isVolatile), Commit: commit}}
}

// logsOf treats log files as changing by themselves, except those that git tracks. If those cannot be listed, it treats no log so.
func logsOf(ctx context.Context, files files) goal.Logs {
	const maxStored = 200
	tracked, err := files.Tracked(ctx, goal.IsLog)
	if err != nil || len(tracked) > maxStored {
		return goal.Logs{FolderViews: true}
	}
	return goal.Logs{Volatile: true, Except: tracked, FolderViews: true}
}

// withoutBaseline lets the goal go on with a warning, unless a flag depends on the baseline.
func withoutBaseline(files files, event goal.Set, cause error) (newGoal, error) {
	event.Inherited.Work = suites.UnprovenWork{}
	if flag := event.FlagNeedingBaseline(); flag != "" {
		return newGoal{}, refusal.Error(flag + " needs a checkpoint of the files, and none can be taken: " + cause.Error() + ".")
	}
	event.Baseline.Problem = text.Line(cause.Error(), maxQuoted)
	next := newGoal{event: event}
	next.warning = screen.NoBaseline(event.Baseline.Problem)
	next.readObjective(files, workspace.Snapshot{})
	return next, nil
}

var laterSkill = regexp.MustCompile(`\s(/skill:[\w-]+)`)

// readObjective finds the images and the items that the objective names, and warns of what it names that cannot be shown.
func (n *newGoal) readObjective(files files, seen workspace.Snapshot) {
	objective := n.event.Objective
	if strings.HasPrefix(objective, aboutCommits) {
		// A file that a commit's message names is no plan of the user's.
		return
	}
	if outside := audit.Outside(files, objective); len(outside) > 0 {
		n.warning += screen.OutsideWorkspace(outside)
	}
	plan := audit.ReadChecklist(files, objective, seen)
	n.event.Items = plan.Items
	var ignored []string
	n.images, ignored = audit.Named(files, objective, seen)
	if len(ignored) > 0 && n.event.Baseline.Kept != "" {
		n.warning += screen.Ignored(ignored)
	}
	if groups := laterSkill.FindStringSubmatch(objective); groups != nil {
		n.warning += screen.SkillNotExpanded(groups[1])
	}
	n.warning += plan.Warning
}
