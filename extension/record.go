package extension

import (
	"cmp"
	"encoding/json"
	"fmt"

	"pi-goal/goal"
	"pi-goal/internal/secret"
	"pi-goal/session"
	"pi-goal/view/screen"
)

// This file is the only way in which the goal changes: the host stores an event, and then it is applied.

// record has the host store an event, and only then applies it.
func (p *plugin) record(event goal.Event) error { return p.recordAs(event, screen.HasCard(event)) }

func (p *plugin) recordAs(event goal.Event, withCard bool) error {
	if err := goal.Check(p.branch.Goal, event); err != nil {
		return err
	}
	return p.store(event, withCard)
}

// store has the host store an event that has been checked, and then applies it.
func (p *plugin) store(event goal.Event, withCard bool) error {
	data, err := session.Encode(p.branch.NextSeq(), event)
	if err != nil {
		return err
	}
	if withCard {
		data.Card, err = p.cardOf(event)
		if err != nil {
			return err
		}
	}
	stamp, err := p.host.append(p.ctx, p.branch.opened.Branch, data)
	if err != nil {
		return fmt.Errorf("the session could not be written, so nothing changed: %w", err)
	}
	p.advance(stamp.Meter)
	p.rememberSpend()
	earlierGoal := p.branch.SetSeq
	err = p.branch.Apply(data.Seq, event, stamp)
	if _, isAudit := event.(goal.Audited); isAudit && p.run != nil && p.branch.Goal.PassedInRun() {
		p.run.Passed(p.now())
	}
	_, isStop := event.(goal.Stopped)
	_, isCutOff := event.(goal.CutOff)
	if withCard {
		p.branch.wasJustTold = isStop || isCutOff
	}
	p.branch.atLimit = (isStop || p.branch.atLimit) && p.branch.Goal.StoppedAtLimit()
	isNewGoal := p.branch.SetSeq != earlierGoal
	if _, isEdit := event.(goal.Edited); isEdit || isNewGoal {
		p.updateVolatileFiles()
	}
	if _, isCounted := event.(goal.SpentElsewhere); isCounted || isNewGoal {
		p.branch.uncounted = new(goal.Spend)
	}
	if isNewGoal {
		p.branch.left = nil
		p.branch.hasJustLeft = false
	}
	if isNewGoal || !p.branch.Goal.Unfinished() {
		p.removeCopies()
	}
	p.redraw()
	return err
}

// cardOf draws an event on a copy of the goal, because its card is stored before it is applied.
func (p *plugin) cardOf(event goal.Event) (json.RawMessage, error) {
	after, err := goal.Apply(p.shownGoal().Clone(), event, p.now())
	if err != nil {
		return nil, err
	}
	card := screen.CardOf(after, event, p.branch.seen)
	if edit, isEdit := event.(goal.Edited); isEdit {
		card = screen.EditCard(p.branch.Goal, after, edit)
	}
	return json.Marshal(secret.Masked(p.maskerOf(cmp.Or(after, p.branch.Goal)), card))
}

// decide turns a command into its event, and records that.
func (p *plugin) decide(command goal.Command) (goal.Event, error) {
	event, err := goal.Decide(p.branch.Goal, command)
	if err != nil {
		return nil, err
	}
	return event, p.store(event, screen.HasCard(event))
}
