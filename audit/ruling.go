package audit

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"

	"pi-goal/audit/evaluator"
	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/internal/secret"
	"pi-goal/internal/text"
)

// This file gets a ruling, from an earlier audit or from the evaluator.

// A subject is what the evaluator is to rule on: the whole goal, or one task's review.
type subject struct {
	task *task.Task // nil for the whole goal
	note string     // the worker's note for the evaluator

	talk   Talk
	answer string // the worker's answer; set only if no file has changed, so that there is nothing else to judge
}

func (s subject) taskID() string {
	if s.task == nil {
		return ""
	}
	return s.task.ID
}

// claim returns a digest of the worker's text that is to be judged, so that a ruling is not reused once that text changes.
func (s subject) claim() string {
	if s.task != nil {
		return digest(s.answer + "\x00" + s.task.Review)
	}
	return digest(s.answer)
}

func digest(words string) string {
	if words == "" {
		return ""
	}
	const digestBytes = 8
	sum := sha256.Sum256([]byte(words))
	return hex.EncodeToString(sum[:digestBytes])
}

// getRuling returns an earlier ruling if it still applies, and otherwise asks the evaluator.
func (r *auditRun) getRuling(ctx context.Context, s subject) (goal.RulingResult, error) {
	changes := r.currentChanges(ctx)
	var err error
	s.talk, err = r.Host.Talk(ctx)
	if err != nil {
		return goal.RulingResult{}, err
	}
	if !r.showsWork(changes) {
		s.answer = cmp.Or(s.note, s.talk.LastReply)
	}
	result, ask := r.Goal.CachedRuling(goal.RulingRequest{
		Task:        s.taskID(),
		Fingerprint: r.now.Fingerprint,
		Claim:       s.claim(),
		Note:        digest(s.note),
		Tools:       s.talk.OtherCalls,
		Messages:    len(s.talk.UserMessages),
	})
	if !ask {
		return result, ctx.Err()
	}
	result.Ruling, err = r.askEvaluator(ctx, s)
	if errors.Is(err, goal.ErrBudgetSpent) {
		result.Denied = goal.Fault{Kind: goal.FaultBudgetSpent, Budget: r.Goal.BudgetUse(r.Now())}
	} else if err != nil {
		const maxError = 1500
		result.Error = text.Head(text.Plain("The evaluator could not be used: "+err.Error()), maxError)
		result.Outage = errors.Is(err, evaluator.ErrOutage)
	}
	if !result.Passed() {
		return result, ctx.Err()
	}
	happened, err := r.duringRuling(ctx, s)
	return result.VoidIfChanged(s.taskID(), happened), cmp.Or(err, ctx.Err())
}

// showsWork reports whether the worker may have changed a file. If not, its answer is what is judged.
func (a *Auditor) showsWork(changes *changeSet) bool {
	if changes.now.problem != "" || a.Goal.Evidence.Lineage.Work(changes.now.Fingerprint) == a.Goal.Origin.Baseline.Fingerprint {
		return false
	}
	return changes.problem != "" || len(changes.list) > 0
}

func (r *auditRun) askEvaluator(ctx context.Context, s subject) (*ruling.Ruling, error) {
	model, err := r.Host.Model(ctx, r.Goal.Auditor)
	if err != nil {
		return nil, err
	}
	doing := "evaluator " + text.Line(model.Name, maxQuoted)
	r.Progress(doing)
	if !model.Images {
		s.talk.Images = 0
	}
	input, err := r.inputFor(ctx, s)
	if err != nil {
		return nil, err
	}
	provider := evaluator.Provider{
		Model:    model,
		Complete: r.completeWithinBudget,
		Sleep:    r.Sleep,
		Progress: func(step string) { r.Progress(doing + ", " + step) },
	}
	decision, err := evaluator.Rule(ctx, provider, r.maskedInput(input))
	if decision != nil {
		decision.Criteria = input.Requirements
		decision.Items = len(input.Items)
		for _, message := range input.UserMessages {
			decision.Messages = append(decision.Messages, text.Line(r.Masker.Mask(message), maxNotice))
		}
		for _, exhibit := range r.exhibits(s) {
			decision.Exhibits = append(decision.Exhibits, exhibit.Exhibit)
		}
	}
	return decision, err
}

// duringRuling finds out what happened while the evaluator ruled.
func (r *auditRun) duringRuling(ctx context.Context, s subject) (goal.DuringRuling, error) {
	before := r.now
	after := r.scanFiles(ctx)
	talk, err := r.Host.Talk(ctx)
	return goal.DuringRuling{
		Before:    goal.Observation{Fingerprint: before.Fingerprint},
		After:     r.observe(ctx, after),
		Changed:   r.withoutVolatile(changedPaths(before, after)),
		UserSpoke: len(talk.UserMessages) > len(s.talk.UserMessages),
	}, err
}

// askForRuling asks the evaluator to rule on the requirements and the findings.
func (r *auditRun) askForRuling(ctx context.Context) (err error) {
	if r.BeforeRuling != nil {
		r.BeforeRuling(ctx)
	}
	r.event.Blind = r.currentChanges(ctx).problem
	r.event.RulingResult, err = r.getRuling(ctx, subject{note: r.Goal.Worker.Answer})
	r.event.Proof.Gaps = append(r.event.Proof.Gaps, r.Goal.GapsOfRuling(r.event.Ruling)...)
	return err
}

// completeWithinBudget makes one of the evaluator's requests, unless the budget is spent.
func (a *Auditor) completeWithinBudget(ctx context.Context, request evaluator.Request) (evaluator.Reply, error) {
	if a.Goal.BudgetUse(a.Now()).IsSpent() {
		return evaluator.Reply{}, goal.ErrBudgetSpent
	}
	// The input is already masked. Mask again for text that the evaluator's tools have added, such as file names.
	request.Messages = secret.Masked(a.Masker, request.Messages)
	reply, err := a.Host.Complete(ctx, request)
	if err != nil {
		return evaluator.Reply{}, err
	}
	a.Goal.Charge(reply.Tokens, reply.Cost, a.Now())
	return reply, nil
}
