package extension

import (
	"context"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/secret"
	"pi-goal/view/worker"
)

// This file says which secrets are masked in what the plugin shows, and in what it tells the worker.

type maskerKey struct{ dir, secrets string }

// maskerOf returns the masker of a goal, which may be nil. It reads the goal's secrets only once.
func (p *plugin) maskerOf(g *goal.Goal) *secret.Masker {
	if g == nil {
		return nil
	}
	key := maskerKey{g.Origin.Dir, g.Origin.Secrets}
	if p.maskers[key] == nil {
		p.maskers[key] = p.workspaceOf(g.Origin.Dir).Masker(p.ctx, g.Origin.Secrets)
	}
	return p.maskers[key]
}

// goalToMask returns the goal that is about to be set, or else the present one. It may be nil.
func (p *plugin) goalToMask() *goal.Goal {
	if p.branch.pending != nil {
		if set, isSet := p.branch.pending.event.(goal.Set); isSet {
			return &goal.Goal{Contract: set.Contract, Origin: goal.Origin{Dir: set.Dir, Secrets: set.Secrets}}
		}
	}
	return p.goalOfFiles()
}

func (p *plugin) masker() *secret.Masker { return p.maskerOf(p.goalToMask()) }

// workersMasker does not mask what the user has asked for, or the commands that must pass.
// The worker could not run a command that holds a label, and would write a label where a key belongs.
func (p *plugin) workersMasker() *secret.Masker {
	g := p.goalToMask()
	if g == nil {
		return nil
	}
	needed := slices.Concat([]string{g.Objective, g.Measure}, g.Require, g.Checks, g.Suite, g.WorkerChecks())
	for _, suite := range g.Suites() {
		if suite.ByWorker {
			needed = append(needed, suite.Candidates...)
		}
	}
	for _, exchange := range g.Worker.Exchanges {
		needed = append(needed, exchange.Reply)
	}
	return p.maskerOf(g).Except(strings.Join(needed, "\n"))
}

// masked returns a handler's answer without secrets, each part as its reader may see it.
func (p *plugin) masked(answer any) any {
	forWorker := func(messages ...*string) {
		for _, message := range messages {
			if *message != "" {
				*message = worker.WithLabelsExplained(p.workersMasker().Mask(*message))
			}
		}
	}
	switch answer := answer.(type) {
	case string:
		// This is the recap.
		forWorker(&answer)
		return answer
	case toolResult:
		answer.Text = worker.WithLabelsExplained(answer.Text)
		return secret.Masked(p.masker(), answer)
	case orders:
		answer = secret.Masked(p.masker(), answer)
		forWorker(&answer.Message, &answer.Fresh)
		if answer.Launch != nil {
			forWorker(&answer.Launch.Message, &answer.Launch.Fresh)
		}
		return answer
	}
	return secret.Masked(p.masker(), answer)
}

// MaskerOf returns the masker of a goal that was read from a session file. g may be nil.
func MaskerOf(ctx context.Context, g *goal.Goal) *secret.Masker {
	if g == nil {
		return nil
	}
	return openFiles(g.Origin.Dir, "").Masker(ctx, g.Origin.Secrets)
}
