package evaluator

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pi-goal/goal/ruling"
)

// This file decides which conversations a ruling takes.
//
// Usually one conversation holds all of the changed code, and rules on everything. Where it cannot hold the code, readers first go
// through that in parts (parts.go). Where one reply cannot hold a ruling on every item of a plan, the items are shared out (items.go).

// Rule returns the model's ruling on in. If the provider finds a request too long, it starts again with half the room.
func Rule(ctx context.Context, provider Provider, in *Input) (*ruling.Ruling, error) {
	const maxRestarts = 3
	room := roomOf(provider.Model, in.Images)
	for restarts := 0; ; restarts++ {
		decision, err := newQuestion(in, provider.Model).rule(ctx, provider, room)
		overflow, isTooLong := errors.AsType[*overflowError](err)
		if !isTooLong || restarts == maxRestarts {
			return decision, err
		}
		room = overflow.size / 2
	}
}

// A question is what one conversation is asked and shown.
type question struct {
	Input
	// toRuleOn holds the requirements on which this conversation must rule. It rules on the findings if it rules on the objective.
	toRuleOn []ruling.Requirement
	// settled holds the rulings on items that are carried over from the last audit, or that earlier conversations have given.
	settled []ruling.Point
	// diff holds the changes that this audit reads.
	diff []Change
	// buildsOnEarlier is true if diff holds only the changes that the last audit has not read.
	buildsOnEarlier bool
	// reading is nil unless the code has been read in parts.
	reading *reading
}

// smallDiff is the size up to which all of the changed code is shown again in each audit. That costs less than looking it up with tools.
const smallDiff = 8000 * perToken

func (in *Input) isLarge() bool { return diffSection("", codeOf(in.Changes)).size() > smallDiff }

// newQuestion returns the question that one conversation would have to answer.
func newQuestion(in *Input, model Model) *question {
	q := &question{Input: *in, toRuleOn: in.Requirements, diff: in.Changes}
	if in.isLarge() && in.Earlier.CanBeBuiltOn && in.Earlier.Model == model.Name && in.Earlier.Changes != nil {
		q.buildsOnEarlier = true
		q.diff = in.notYetRead()
		q.carryOverItems()
	}
	return q
}

// notYetRead returns the changes since the last ruling, and the whole change of each file of code that it has not read.
// A file whose change since then is only listed counts as not read.
func (in *Input) notYetRead() []Change {
	isRead := map[string]bool{}
	for _, path := range in.Earlier.Read {
		isRead[path] = true
	}
	for _, change := range in.Earlier.Changes {
		isRead[change.Path] = isRead[change.Path] && change.IsCode
	}
	isUnseen := map[string]bool{}
	for _, change := range codeOf(in.Changes) {
		isUnseen[change.Path] = !isRead[change.Path]
	}
	since := slices.DeleteFunc(slices.Clone(in.Earlier.Changes), func(c Change) bool { return isUnseen[c.Path] })
	unseen := slices.DeleteFunc(slices.Clone(in.Changes), func(c Change) bool { return !isUnseen[c.Path] })
	return slices.Concat(since, unseen)
}

func codeOf(changes []Change) []Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return !c.IsCode })
}

func (q *question) rule(ctx context.Context, provider Provider, room int) (*ruling.Ruling, error) {
	if err := q.readIfTooLarge(ctx, provider, room); err != nil {
		return nil, err
	}
	decision := &ruling.Ruling{Model: provider.Model.Name, Points: q.settled}
	groups := q.groups(provider.Model, room)
	for i, group := range groups {
		if len(groups) > 1 {
			provider.Progress(fmt.Sprintf("ruling %d of %d", i+1, len(groups)))
		}
		answer, err := q.about(group, decision.Points).answer(ctx, provider, room)
		if err != nil {
			return nil, err
		}
		addRuling(decision, answer)
		decision.Summary = answer.Summary
	}
	q.recordWhatWasShown(decision)
	return decision, nil
}

// about returns a copy of q that asks about only one group of its requirements.
func (q *question) about(group []ruling.Requirement, settled []ruling.Point) *question {
	narrowed := *q
	narrowed.toRuleOn = group
	narrowed.settled = settled
	if !narrowed.rulesOnObjective() {
		narrowed.Findings = nil
	}
	return &narrowed
}

func (q *question) rulesOnObjective() bool { return q.toRuleOn[0].ID == q.Requirements[0].ID }

// readIfTooLarge has the code read in parts, unless every conversation can hold all of it.
// The review of a task is never read in parts. It has only one criterion, so the evaluator can look up what was cut.
func (q *question) readIfTooLarge(ctx context.Context, provider Provider, room int) error {
	lacksRoom := func(group []ruling.Requirement) bool { return !q.about(group, q.settled).holdsCode(room) }
	if q.Task != "" || !slices.ContainsFunc(q.groups(provider.Model, room), lacksRoom) {
		return nil
	}
	return q.readInParts(ctx, provider, room)
}

// recordWhatWasShown completes a ruling with the findings, and with how much of the code the evaluator has seen.
func (q *question) recordWhatWasShown(decision *ruling.Ruling) {
	for _, finding := range q.Findings {
		decision.Findings = append(decision.Findings, finding.Finding)
	}
	if q.Task != "" {
		return
	}
	isPartial := map[string]bool{}
	for _, change := range codeOf(q.diff) {
		isPartial[change.Path] = change.IsPartial
	}
	for _, change := range codeOf(q.Changes) {
		switch {
		case change.IsPartial, isPartial[change.Path], q.reading != nil && q.reading.isTooLarge[change.Path]:
			decision.Withheld = append(decision.Withheld, change.Path)
		case q.reading != nil && q.reading.isLeftOut[change.Path]:
			decision.Unread = append(decision.Unread, change.Path)
		default:
			decision.Lines += change.Lines
			decision.Read = append(decision.Read, change.Path)
		}
	}
	if !q.isLarge() {
		decision.Read = nil
	}
}
