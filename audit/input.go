package audit

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pi-goal/audit/evaluator"
	"pi-goal/audit/internal/findings"
	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/view"
)

// This file gathers the evaluator's input.

// inputFor gathers everything that the evaluator is given about s. A failure to read the files is not returned as an error.
// The evaluator is told of it, and must rule on it.
func (r *auditRun) inputFor(ctx context.Context, s subject) (*evaluator.Input, error) {
	changes := r.currentChanges(ctx)
	in := &evaluator.Input{
		Task:         s.taskID(),
		Requirements: r.Goal.Requirements(),
		UserMessages: s.talk.UserMessages,
		Exchanges:    r.Goal.Worker.Exchanges,
		Earlier:      r.leftUnmet(s),
		Answer:       s.answer,
		Named:        changes.readNamed(ctx),
		Files:        changes,
		History: evaluator.History{
			Note:        s.note,
			LastReply:   s.talk.LastReply,
			Steps:       cmp.Or(s.talk.Steps, s.talk.Calls),
			StepsBefore: s.talk.StepsBefore,
			Read:        r.Host.Calls,
		},
	}
	for _, exhibit := range r.exhibits(s) {
		in.Evidence = append(in.Evidence, evaluator.Exhibit{Heading: exhibit.heading(), Output: exhibit.body(), Whole: exhibit.whole()})
	}
	var scanner *findings.Scanner
	scanner, in.Changes = r.scanChanges(ctx, r.event.Measurement)
	r.scanRuns(scanner, r.ran)
	scanner.Proof(r.event.Proof)
	r.scanWorkspace(ctx, scanner, changes)
	report := scanner.Report()
	in.Changes = withSuspectsFirst(in.Changes, report.ChangedTests)
	if s.task == nil {
		in.Findings = report.Findings
		in.Items = r.Goal.ItemsByID()
		r.addContext(ctx, in, s.talk)
	} else {
		in.Background = r.Goal.Objective
		in.Requirements = ruling.OfReview(s.task.Review)
	}
	in.Notices = slices.Concat(r.notices(s, changes, in), r.proofNotices(s))
	return in, ctx.Err()
}

// leftUnmet lists the objections of the last ruling on s, and the faults of the last audit.
func (r *auditRun) leftUnmet(s subject) []string {
	if s.task != nil {
		return view.Objections(r.Goal.Rulings.Last(s.task.ID))
	}
	unmet := view.Objections(r.Goal.Rulings.Last(goal.WholeGoal))
	if last := r.Goal.Audits.Last; last != nil && !last.NeedsWorker && !last.Proof.AsksForCommand {
		for _, fault := range last.Faults {
			unmet = append(unmet, view.FaultForUser(fault)+" (Code has checked this again, and it no longer applies.)")
		}
	}
	return unmet
}

// addContext adds what helps to understand the objective: its attachments, the conversation before it, and the state of git.
func (r *auditRun) addContext(ctx context.Context, in *evaluator.Input, talk Talk) {
	if strings.TrimSpace(talk.Opening) != r.Goal.Origin.Objective {
		in.Opening = talk.Opening
	}
	in.Images = talk.Images
	in.Prior = talk.Prior
	in.ExtensionMessages = talk.ExtensionMessages
	changes := r.currentChanges(ctx)
	if r.Repository == nil || changes.problem != "" {
		return
	}
	state, ok := r.Repository.State(ctx, r.Goal.Origin.Baseline.Commit, r.now.Snapshot, workspace.Paths(changes.list))
	if !ok {
		return
	}
	var lines []string
	add := func(label string, items []string, separator string) {
		if len(items) > 0 {
			lines = append(lines, label+": "+text.List(items, separator, maxPaths))
		}
	}
	isPrivate := func(path string) bool { return !changes.isVisible(path) }
	if len(state.Commits) == 0 {
		state.Commits = []string{"none"}
	}
	add("Commits", state.Commits, "\n  ")
	add("Changed and not committed", state.Uncommitted, ", ")
	add("New and in no commit", slices.DeleteFunc(state.NotInHead, isPrivate), ", ")
	in.Git = strings.Join(lines, "\n")
}
