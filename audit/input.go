package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pi-goal/audit/internal/evaluator"
	"pi-goal/audit/internal/findings"
	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
)

// maxNotice bounds the part of a notice or a heading that comes from elsewhere, in characters.
const maxNotice = 600

// inputFor gathers all that the evaluator is given on s.
func (a *Auditor) inputFor(ctx context.Context, s subject) (*evaluator.Input, error) {
	in := &evaluator.Input{
		Task:         s.taskID(),
		UserMessages: s.talk.UserMessages,
		Answer:       s.answer,
		Files:        s.changes,
		History:      evaluator.History{LastReply: s.talk.LastReply, CallCount: s.talk.Calls, Calls: a.Host.Calls},
	}
	var err error
	in.Named, err = s.changes.readNamed(ctx)
	if err != nil {
		return nil, err
	}
	scanner := findings.NewScanner(a.traceChecks(ctx, s.changes), s.changes.specifications())
	in.Changes, err = s.changes.readChanges(ctx, scanner.File)
	if err != nil {
		return nil, err
	}
	if s.task != nil {
		in.Background = a.Goal.Objective
		in.Requirements = []goal.Requirement{{ID: "R1", Text: s.task.Review}}
		if s.task.Check != "" {
			in.Evidence = []evaluator.Exhibit{a.exhibit("This task's check, written by the worker", s.task.Check)}
		}
	} else {
		in.Requirements = a.Goal.Requirements()
		in.Evidence = a.exhibits()
		in.Findings, err = a.finishFindings(ctx, scanner, s.changes)
	}
	in.Notices = a.notices(s, in)
	return in, err
}

func (a *Auditor) exhibit(whose, command string) evaluator.Exhibit {
	evidence, _ := a.Goal.Evidence(command)
	heading := fmt.Sprintf("%s: `%s` %s", whose, text.Line(command, maxNotice), evidence.Result())
	return evaluator.Exhibit{Heading: heading, Output: evidence.Output}
}

func (a *Auditor) exhibits() []evaluator.Exhibit {
	const maxTasks = 5
	var all []evaluator.Exhibit
	for _, command := range a.Goal.Checks {
		all = append(all, a.exhibit("The user's check", command))
	}
	for _, command := range a.Goal.WorkerChecks() {
		whose := "The check that the worker offers as proof"
		if tasks := a.Goal.TasksProvenBy(command); len(tasks) > 0 {
			whose = "The worker's check for task " + text.List(tasks, ", ", maxTasks)
		}
		all = append(all, a.exhibit(whose, command))
	}
	return all
}

// notices tells the evaluator what it could not work out from the rest of the dossier.
func (a *Auditor) notices(s subject, in *evaluator.Input) []string {
	var notices []string
	add := func(format string, args ...any) { notices = append(notices, fmt.Sprintf(format, args...)) }
	if prefix := a.Workspace.Prefix(); prefix != "." {
		add("Paths are relative to the repository's root. The user set the goal, and checks ran, in %q.", prefix)
	}
	switch changes := s.changes; {
	case changes.problem != "":
		add("%s So there is no diff, and code could not look for edited tests. Use history to see what the worker did.", text.Line(changes.problem, maxNotice))
	case len(changes.list) == 0:
		add("No file has changed since the goal was set.")
	default:
		add("%s changed since the goal was set.", text.Count(len(changes.list), "file"))
	}
	if len(in.Evidence) == 0 && s.task == nil && s.answer == "" {
		add("No check was run, so nothing shows that the work runs.")
	}
	if outside := Outside(a.Workspace, a.Goal.Objective); len(outside) > 0 {
		add("You cannot read %s, which is outside the workspace; history may show it.", text.Line(strings.Join(outside, ", "), maxNotice))
	}
	if written := a.Goal.Written(); len(written) > 0 {
		add("Checks themselves wrote to: %s", text.Line(text.List(written, ", ", maxWrote), maxNotice))
	}
	if a.Goal.Rebaselines > 0 {
		add("The user lifted the protection from some changes, so the diff may hold them. Judge them like any other.")
	}
	return notices
}

// traceChecks finds the scripts that the checks run.
func (a *Auditor) traceChecks(ctx context.Context, changes *changeSet) findings.Checks {
	read := func(path string) []byte { return changes.currentContent(ctx, path) }
	dir := a.Workspace.Prefix()
	return findings.Checks{
		User:   project.Trace(dir, a.Goal.Checks, read),
		Worker: project.Trace(dir, a.Goal.WorkerChecks(), read),
	}
}

// finishFindings shows scanner, which has seen the changed files, all the rest.
func (a *Auditor) finishFindings(ctx context.Context, scanner *findings.Scanner, changes *changeSet) ([]goal.Finding, error) {
	workerChecks := a.Goal.WorkerChecks()
	for _, command := range workerChecks {
		scanner.WorkerCheck(command)
		evidence, _ := a.Goal.Evidence(command)
		passedBefore := func(other string) bool { return other != command && a.Goal.Fresh(other, evidence.Before) }
		if evidence.Before != "" && slices.ContainsFunc(workerChecks, passedBefore) {
			scanner.LateWrites(evidence)
		}
	}
	for _, command := range slices.Concat(a.Goal.Checks, workerChecks) {
		evidence, _ := a.Goal.Evidence(command)
		scanner.Evidence(evidence)
	}
	for _, retreat := range a.Goal.Retreats() {
		scanner.Retreat(retreat, a.Goal.Offer)
	}
	if changes.problem == "" {
		hidden, err := a.Workspace.Hidden(ctx, changes.base, func(folder string) bool { return !project.IsOutputFolder(folder) })
		if err != nil {
			return nil, err
		}
		scanner.Hidden(hidden)
	}
	return scanner.Findings(), nil
}
