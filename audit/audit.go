package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// A look is the workspace as last seen. Without a snapshot, blind says why.
type look struct {
	workspace.Snapshot
	blind string
}

func (a *Auditor) look(ctx context.Context) look {
	snapshot, err := a.Workspace.Scan(ctx)
	if err != nil {
		return look{blind: "The files cannot be fingerprinted: " + err.Error() + "."}
	}
	return look{Snapshot: snapshot}
}

// Verify runs a task's check and then, if that passed, its review.
func (a *Auditor) Verify(ctx context.Context, task goal.Task, note string) (goal.Verified, error) {
	event := goal.Verified{ID: task.ID, Note: note}
	now := a.look(ctx)
	var evidence []exhibit
	if task.Check != "" {
		ran, err := a.run(ctx, task.Check, &now)
		if event.Evidence = &ran; err != nil || !ran.Passed() {
			return event, err
		}
		evidence = []exhibit{{"This task's check, written by the worker", ran}}
	}
	if task.Review == "" {
		return event, ctx.Err()
	}
	var err error
	event.Hearing, _, err = a.hear(ctx, &matter{
		task: task.ID, requirements: []goal.Requirement{{ID: "R1", Text: task.Review}}, evidence: evidence, note: note, now: now,
	})
	return event, err
}

// Audit takes the completion audit's steps in order, and stops at the first that fails.
func (a *Auditor) Audit(ctx context.Context) (goal.Audited, error) {
	var event goal.Audited
	if open := a.Goal.Open(); len(open) > 0 {
		event.Faults = []string{"Required tasks are not done: " + a.Goal.Describe(open) + "."}
		return event, nil
	}
	now := a.look(ctx)
	if event.Faults = a.guard(ctx, now); len(event.Faults) > 0 {
		return event, ctx.Err()
	}
	if err := a.runChecks(ctx, &event, &now); err != nil {
		return event, err
	}
	if len(event.Evidence) > 0 {
		event.Faults = append(event.Faults, a.guard(ctx, now)...)
	}
	if event.Fingerprint = now.Fingerprint; len(event.Faults) > 0 {
		return event, ctx.Err()
	}
	var err error
	event.Hearing, event.Blind, err = a.hear(ctx, &matter{
		requirements: a.Goal.Requirements(), evidence: a.exhibits(), note: a.Goal.Answer, now: now,
	})
	return event, err
}

// runChecks runs the worker's checks that are stale, each at most once, and then the user's.
func (a *Auditor) runChecks(ctx context.Context, event *goal.Audited, now *look) error {
	run := func(command string) error {
		evidence, err := a.run(ctx, command, now)
		if event.Evidence = append(event.Evidence, evidence); !evidence.Passed() {
			event.Faults = append(event.Faults, a.failure(evidence))
		}
		return err
	}
	// A check that writes files makes others stale, so the search starts over after each.
	for waiting := a.Goal.WorkerChecks(); ; {
		i := slices.IndexFunc(waiting, func(command string) bool { return !a.Goal.Fresh(command, now.Fingerprint) })
		if i < 0 {
			break
		}
		if !a.InToolCall {
			return needWorker(event, waiting[i], "has not passed on the files as they are now")
		}
		if err := run(waiting[i]); err != nil {
			return err
		}
		waiting = slices.Delete(waiting, i, i+1)
	}
	for i, command := range a.Goal.Checks {
		if !a.InToolCall && a.ShellReplaced {
			return needWorker(event, command, "must go through the replaced bash tool")
		}
		if slices.Index(a.Goal.Checks, command) == i {
			if err := run(command); err != nil {
				return err
			}
		}
	}
	return nil
}

func needWorker(event *goal.Audited, command, why string) error {
	event.NeedsWorker = true
	event.Faults = append(event.Faults, fmt.Sprintf(
		"The check `%s` %s, and can run only inside a tool call. The worker must call audit.", text.Line(command, 200), why))
	return nil
}

// owners lists the done required tasks whose check is command.
func (a *Auditor) owners(command string) []string {
	var ids []string
	for _, task := range a.Goal.Tasks {
		if task.Check == command && !task.Optional && a.Goal.StateOf(task) == goal.TaskDone {
			ids = append(ids, task.ID)
		}
	}
	return ids
}

func (a *Auditor) failure(e goal.Evidence) string {
	fault := fmt.Sprintf("The check `%s` %s.", text.Line(e.Command, 200), e.Result())
	if owners := a.owners(e.Command); len(owners) > 0 {
		fault += " It passed before, so this reopens " + text.List(owners, ", ", 10) + "."
	}
	return fault
}

// An exhibit is evidence with whose check it is.
type exhibit struct {
	whose string
	goal.Evidence
}

func (a *Auditor) exhibits() []exhibit {
	var all []exhibit
	add := func(whose, command string) {
		evidence, _ := a.Goal.Evidence(command)
		all = append(all, exhibit{whose, evidence})
	}
	for _, command := range a.Goal.Checks {
		add("The user's check", command)
	}
	for _, command := range a.Goal.WorkerChecks() {
		whose := "The check that the worker offers as proof"
		if owners := a.owners(command); len(owners) > 0 {
			whose = "The worker's check for task " + text.List(owners, ", ", 5)
		}
		add(whose, command)
	}
	return all
}

// hear gets a ruling on m, by precedent if it can. It also says what it could not see.
func (a *Auditor) hear(ctx context.Context, m *matter) (hearing goal.Hearing, blind string, err error) {
	if m.talk, err = a.Host.Talk(ctx); err != nil {
		return hearing, "", err
	}
	a.compare(ctx, m)
	if unchanged := a.Goal.Work(m.now.Fingerprint) == a.Goal.Baseline.Fingerprint; unchanged || m.now.blind != "" || m.blind == "" && len(m.changes) == 0 {
		m.answer = cmp.Or(m.note, m.talk.LastReply)
	}
	hearing, ask := a.Goal.Precedent(goal.Matter{
		Task: m.task, Fingerprint: m.now.Fingerprint, Claim: m.claim(), Tools: m.talk.OtherCalls, Messages: len(m.talk.UserMessages),
	})
	if !ask {
		return hearing, m.blind, ctx.Err()
	}
	if err := a.evaluate(ctx, m, &hearing); err != nil {
		return hearing, m.blind, err
	}
	if hearing.Ruling != nil && hearing.Ruling.Verdict() == goal.Pass {
		if hearing.Denied, err = a.overtaken(ctx, m); hearing.Denied != "" {
			hearing.Ruling, hearing.Void = nil, true
		}
	}
	return hearing, m.blind, cmp.Or(err, ctx.Err())
}

// overtaken says what has happened, while the evaluator ruled, that makes its pass void.
func (a *Auditor) overtaken(ctx context.Context, m *matter) (string, error) {
	if after := a.look(ctx); after.Fingerprint != m.now.Fingerprint || m.task == "" && len(a.guard(ctx, after)) > 0 {
		changed := text.Line(text.List(changedPaths(m.now, after), ", ", 5), 300)
		return "The pass is void, because files changed while the evaluator ruled: " + cmp.Or(changed, "protected ones") + ". Stop whatever is writing them, and try again.", nil
	}
	talk, err := a.Host.Talk(ctx)
	if m.task == "" && len(talk.UserMessages) > len(m.talk.UserMessages) {
		return "The pass is void, because the user sent a message while the evaluator ruled. Act on that first.", err
	}
	return "", err
}

func changedPaths(before, after look) []string {
	var paths []string
	for _, change := range workspace.Compare(before.Files, after.Files) {
		paths = append(paths, change.Path)
	}
	return paths
}
