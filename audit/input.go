package audit

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"pi-goal/audit/evaluator"
	"pi-goal/audit/internal/findings"
	"pi-goal/goal/ruling"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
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
	in.Earlier = r.earlierRuling(ctx, s)
	r.scanRuns(scanner)
	scanner.Proof(r.event.Proof, r.Goal.Tests.AcceptedRed)
	r.scanWorkspace(ctx, scanner, changes)
	if s.task == nil {
		in.Findings = scanner.Findings()
		in.Items = r.Goal.ItemsByID()
		for _, requirement := range in.Requirements[1 : 1+len(r.Goal.Require)] {
			if r.Goal.IsDrafted(requirement.Text) {
				in.Drafted = append(in.Drafted, requirement.ID)
			}
		}
		in.Rules = r.rulesForAgents(ctx)
		r.addContext(ctx, in, s.talk)
	} else {
		in.Background = r.Goal.Objective
		in.Requirements = ruling.OfReview(s.task.Review)
	}
	in.Notices = slices.Concat(r.notices(s, changes, in), r.proofNotices(s))
	return in, ctx.Err()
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
	add("Commits since the start", state.Commits, "\n  ")
	add("Changed and not committed", state.Uncommitted, ", ")
	add("New and in no commit", slices.DeleteFunc(state.NotInHead, isPrivate), ", ")
	in.Git = strings.Join(lines, "\n")
}

// rulesForAgents returns the baseline's files of rules that apply to the goal's folder or to a changed file.
func (r *auditRun) rulesForAgents(ctx context.Context) (rules []evaluator.NamedFile) {
	changes := r.currentChanges(ctx)
	workedOn := append(workspace.Paths(changes.list), r.Workspace.Prefix())
	for _, file := range changes.base.Unpinned() {
		folder := strings.TrimSuffix(path.Dir(file.Path), ".github")
		isWorkedOn := func(name string) bool { return workspace.Under(name, path.Clean(folder)) }
		if !project.IsAgentRules(file.Path) || !slices.ContainsFunc(workedOn, isWorkedOn) {
			continue
		}
		name := file.Path
		if file.IsLink() {
			name = path.Join(path.Dir(name), string(keptContent(ctx, r.Workspace, file)))
		}
		content, err := changes.Text(ctx, name, true)
		isRepeated := slices.ContainsFunc(rules, func(other evaluator.NamedFile) bool { return other.Text == content })
		if err == nil && !isRepeated {
			rules = append(rules, evaluator.NamedFile{Path: name, Text: content})
		}
	}
	return rules
}
