package extension

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"pi-goal/audit"
	"pi-goal/goal"
	"pi-goal/internal/refusal"
	"pi-goal/internal/secret"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/view/report"
	"pi-goal/view/screen"
	"pi-goal/view/worker"
)

// This file serves /goal commit. The worker makes the commit, so that the user's hooks and permission gates apply as usual.

// maxNamed is how many files of a list are stored and shown.
const maxNamed = 10

// A commitPlan is what is left to commit, with what the worker needs for that.
type commitPlan struct {
	audit.CommitState
	// undecidedList is the path of a file that lists all of Undecided.
	undecidedList string
	// changed lists those of the files to commit that have changed since the audit.
	changed []string
	// savedStaged gives, for each file whose staged version the commit would replace, the path of a copy of that version.
	savedStaged map[string]string
	brief       worker.CommitBrief
}

func (p *plugin) commit(r request) (orders, error) {
	contract, warning, err := p.contractFor(r, p.branch.Goal.Contract)
	if err != nil {
		return fail(err)
	}
	plan, err := p.planCommit(p.branch.Goal.Commits.Outside)
	if err == nil && len(plan.Undecided) > 0 && r.CanAsk {
		var choice goal.OutsideChoice
		if choice, err = p.askAboutOutside(plan); choice == goal.OutsideUndecided {
			return orders{Text: screen.NotCommitted}, err
		}
		plan, err = p.planCommit(choice)
	}
	if err := cmp.Or(err, p.checkStillIdle()); err != nil {
		return fail(err)
	}
	g := p.branch.Goal
	use := goal.BudgetUse{Spent: g.Account.Spent, Limit: contract.Budget}
	switch {
	case len(plan.Own)+len(plan.Undecided) == 0:
		return fail(refusal.Error("There is nothing to commit: while the goal was running, the worker changed no file that belongs in a commit."))
	case len(plan.changed) > 0:
		return fail(screen.ChangedBeforeCommit(g, plan.changed))
	case len(plan.Differing) == 0 && r.Hint() == "":
		if err := p.record(checkOf(plan.CommitState)); err != nil {
			return fail(err)
		}
		return orders{Outcome: p.commitOutcome()}, nil
	case plan.Lock != "":
		return fail(screen.IndexIsLocked(plan.Lock))
	case use.IsSpent():
		return fail(screen.NoBudgetToCommit(use))
	}
	o, err := p.launchCommit(r, contract, plan)
	o.Warning = warning + screen.StagedVersionsSaved(plan.savedStaged)
	return o, err
}

// askAboutOutside has the user decide on the files that may not be the worker's. They stay undecided if the user cancels.
func (p *plugin) askAboutOutside(plan commitPlan) (goal.OutsideChoice, error) {
	question := secret.Masked(p.masker(), dialog{Title: screen.CommitOutsideTitle, Text: screen.CommitOutsideQuestion(plan.Undecided, plan.undecidedList)})
	answer, err := whileUnchanged(p, func(ctx context.Context) (string, error) {
		return p.host.choose(ctx, question, screen.LeaveOutsideOut, screen.CommitOutsideToo)
	})
	if err := cmp.Or(err, p.checkStillIdle()); err != nil {
		return goal.OutsideUndecided, err
	}
	switch answer {
	case screen.CommitOutsideToo:
		return goal.OutsideIncluded, nil
	case screen.LeaveOutsideOut:
		return goal.OutsideLeftOut, nil
	}
	return goal.OutsideUndecided, nil
}

// launchCommit first keeps the files, so that the user can have back whatever the run does to them.
func (p *plugin) launchCommit(r request, contract goal.Contract, plan commitPlan) (orders, error) {
	if r.ChangesContract() {
		if err := p.record(goal.Edited{Contract: contract}); err != nil {
			return fail(err)
		}
	}
	before := p.goalVersion()
	_, err := p.checkpoint()
	event := goal.CommitRequested{Head: plan.Head, Hint: r.Hint(), Outside: plan.Outside, Shared: text.Shorten(plan.Shared, maxNamed)}
	if err := cmp.Or(err, p.checkUnchangedSince(before), p.checkStillIdle(), goal.Check(p.branch.Goal, event)); err != nil {
		return fail(err)
	}
	return p.launch(event, "", worker.Commit(p.branch.Goal, plan.brief, r.Hint())), nil
}

// planCommit compares the goal's files with HEAD and with the workspace, and writes the files that the worker is given.
func (p *plugin) planCommit(choice goal.OutsideChoice) (commitPlan, error) {
	// The goal may have been opened again while a question was open.
	if err := p.branch.Goal.MustBeVerified(); err != nil {
		return commitPlan{}, err
	}
	g := p.shownGoal().Clone()
	files := p.workspaceOf(g.Origin.Dir)
	masker := p.masker()
	return runJob(p, &job{shown: screen.Work{Stage: screen.Committing, Doing: screen.LookingAtFiles}}, func(ctx context.Context) (plan commitPlan, err error) {
		if plan.CommitState, err = files.CompareWithHead(ctx, g, choice); err != nil {
			return plan, refusal.Error("The goal cannot be committed, because " + err.Error() + ".")
		}
		masker.Learn(files.Secrets(ctx))
		reported := reportedFiles(ctx, g, files, nil)
		if reported != nil {
			plan.changed = slices.DeleteFunc(slices.Clone(plan.Differing), func(name string) bool { return !slices.Contains(reported.SinceAudit, name) })
		}
		plan.brief = worker.CommitBrief{Files: plan.Differing, Shared: plan.Shared, Prefix: files.Prefix()}
		if plan.brief.Report, err = files.HandOut(".md", report.Markdown(report.WithoutChat(g), false, reported, masker)+"\n"); err != nil {
			return plan, err
		}
		if plan.savedStaged, err = saveStaged(ctx, files, plan.Differing); err != nil {
			return plan, err
		}
		if len(plan.Undecided) > 0 {
			if plan.undecidedList, err = files.HandOut(".txt", strings.Join(plan.Undecided, "\n")+"\n"); err != nil {
				return plan, err
			}
		}
		if len(plan.Differing) > worker.MaxFilesInBrief {
			plan.brief.List, err = files.HandOut(".txt", strings.Join(plan.Differing, "\n")+"\n")
		}
		return plan, err
	})
}

// saveStaged copies the versions of the given files that only git's index holds, because a checkpoint does not hold them.
func saveStaged(ctx context.Context, files files, paths []string) (copies map[string]string, err error) {
	copies = map[string]string{}
	for name, content := range files.OnlyStaged(ctx, paths) {
		if copies[name], err = files.HandOut(path.Ext(name), string(content)); err != nil {
			return nil, err
		}
	}
	return copies, nil
}

func checkOf(state audit.CommitState) goal.CommitChecked {
	return goal.CommitChecked{
		Head:        state.Head,
		Files:       len(state.Own),
		Outside:     state.Outside,
		Differing:   text.Shorten(state.Differing, maxNamed),
		Undecided:   text.Shorten(state.Undecided, maxNamed),
		Unlisted:    text.Shorten(state.Unlisted, maxNamed),
		Uncommitted: text.Shorten(state.Others, maxNamed),
	}
}

// commitOutcome ends a command without a terminal, once its commit has been checked.
func (p *plugin) commitOutcome() *outcome {
	g := p.branch.Goal
	return &outcome{Complete: g.Commits.Last.IsSuccess(), Text: screen.CommitOutcome(g, p.branch.seen)}
}

// checkCommit stores what the run of /goal commit has come to. The user cannot stop it, because it also follows a run that they have stopped.
func checkCommit(p *plugin, end *roundEnd) error {
	if !p.branch.Goal.IsCommitting() {
		return nil
	}
	g := p.branch.Goal.Clone()
	tracker := p.newFileTracker()
	var now inspection
	event, err := whileUnchanged(p, func(ctx context.Context) (goal.CommitChecked, error) {
		now = tracker.inspect(ctx)
		state, err := tracker.files.CompareWithHead(ctx, g, g.Commits.Outside)
		if err != nil {
			return goal.CommitChecked{Problem: text.Line(err.Error(), maxQuoted)}, nil
		}
		event := checkOf(state)
		if now.Fingerprint != "" {
			changed := workspace.Paths(tracker.changedSinceKept(ctx, now.snapshot))
			event.Disturbed = text.Shorten(slices.DeleteFunc(changed, func(name string) bool { return slices.Contains(state.Own, name) }), maxNamed)
		}
		return event, nil
	})
	if err != nil || !p.branch.Goal.IsCommitting() {
		return err
	}
	p.branch.seen = now.changes
	event.Spent = p.loop().SpentAfterPass(p.now())
	end.isOfCommit = true
	return p.record(event)
}
