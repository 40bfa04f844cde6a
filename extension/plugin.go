package extension

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"pi-goal/audit"
	"pi-goal/goal"
	"pi-goal/session"
	"pi-goal/view"
)

// world holds the effects other than the host, so that a simulation can stand in for them.
type world struct {
	now       func() time.Time
	sleep     func(context.Context, time.Duration)
	spawn     func(work func()) // runs work beside the loop
	post      func(func())      // runs something on the loop
	workspace func(dir, ownFile string) audit.Workspace
}

// A plugin is touched only on the loop.
type plugin struct {
	world
	ctx  context.Context //nolint:containedctx // the connection's lifetime, which handlers share
	host host

	opened openParams
	branch session.Branch
	recap  string // the goal as it stood at the last compaction

	tickets int    // issued so far
	ordered *order // the latest launch, until the host begins a run
	run     *run   // nil while the host is idle, or is running something that is not watched
	job     *job

	files    audit.Workspace // kept for its cache of hashes
	filesDir string
	shown    *display
	shownAt  time.Time
}

func newPlugin(ctx context.Context, h host, w world) *plugin {
	return &plugin{world: w, ctx: ctx, host: h}
}

// open replays a branch, and forgets everything about the last one.
func (p *plugin) open(params openParams) (struct{}, error) {
	defer p.redraw()
	p.ordered, p.run = nil, nil
	p.dropJob("the branch changed")
	p.opened, p.branch, p.recap, p.shown = params, session.Branch{}, "", nil
	for from, more := 0, true; more; {
		page, err := p.host.entries(p.ctx, from)
		if err != nil {
			p.branch.Sever()
			return struct{}{}, err
		}
		if from == 0 && page.Severed {
			p.branch.Sever()
		}
		for _, entry := range page.Entries {
			p.advance(entry.Meter)
			p.keepRecap(func() { p.branch.Replay(entry) })
		}
		if from, more = from+len(page.Entries), page.More && len(page.Entries) > 0; !more {
			p.advance(page.Meter)
		}
	}
	wasWorking := p.branch.Goal.Working()
	if err := p.closeStaleRun(); err != nil || !params.Running || !p.branch.Goal.IsActive() {
		return struct{}{}, err
	}
	p.run = new(run)
	if wasWorking {
		return struct{}{}, p.record(goal.Started{Cause: goal.ByRecovery})
	}
	return struct{}{}, p.record(goal.Started{Cause: goal.ByChat})
}

func (p *plugin) closeStaleRun() error {
	switch g := p.branch.Goal; {
	case g.Working():
		return p.record(goal.CutOff{})
	case g != nil && g.Run != "":
		return p.recordAs(goal.CutOff{}, false)
	}
	return nil
}

// advance takes in a meter reading. The recap is written when a compaction is
// first seen and then left alone, so that the prompt's prefix stays the same.
func (p *plugin) advance(meter session.Meter) {
	if meter.Compactions > p.branch.Compactions() {
		p.recap = view.Recap(p.branch.Goal)
	}
	p.branch.Advance(meter)
}

// keepRecap runs a change of state, and drops the recap if that ends the goal it is of.
func (p *plugin) keepRecap(change func()) {
	before := p.branch.Goal
	if change(); p.branch.Goal != before {
		p.recap = ""
	}
}

func (p *plugin) recapitulate(params facts) (string, error) {
	p.advance(params.Meter)
	return p.recap, nil
}

// record has the host store an event, and only then applies it.
func (p *plugin) record(event goal.Event) error { return p.recordAs(event, view.HasCard(event)) }

func (p *plugin) recordAs(event goal.Event, withCard bool) error {
	if err := goal.Check(p.branch.Goal, event); err != nil {
		return err
	}
	return p.store(event, withCard)
}

// store takes an event that has been checked.
func (p *plugin) store(event goal.Event, withCard bool) error {
	data, err := session.Encode(p.branch.NextSeq(), event)
	if err == nil && withCard {
		after, _ := goal.Apply(p.branch.Goal.Clone(), event, p.now())
		data.Card, err = json.Marshal(view.CardOf(after, event))
	}
	if err != nil {
		return err
	}
	stamp, err := p.host.append(p.ctx, p.opened.Branch, data)
	if err != nil {
		return fmt.Errorf("the session could not be written, so nothing changed: %w", err)
	}
	p.advance(stamp.Meter)
	p.keepRecap(func() { err = p.branch.Apply(data.Seq, event, stamp) })
	p.redraw()
	return err
}

// decide carries out a command.
func (p *plugin) decide(command goal.Command) (goal.Event, error) {
	event, err := goal.Decide(p.branch.Goal, command)
	if err != nil {
		return nil, err
	}
	return event, p.store(event, view.HasCard(event))
}

// damage refuses to act on a branch whose state is not known.
func (p *plugin) damage() error {
	if p.branch.Damage == nil {
		return nil
	}
	return goal.Refusal(view.Damage(p.branch.Damage))
}

// misplaced refuses to work on a goal whose session has been taken to another workspace.
func (p *plugin) misplaced() error {
	g, here := p.branch.Goal, p.opened.Dir
	if g == nil || here == "" || here == g.Dir || p.workspace(here, "").Root() == p.workspaceOf(g.Dir).Root() {
		return nil
	}
	return goal.Refusal(fmt.Sprintf("This goal was set in %s, and its checks and baseline belong there, not in %s. The user can open the session there, or set a new goal here.", g.Dir, here))
}

func (p *plugin) workspaceOf(dir string) audit.Workspace {
	if key := dir + "\x00" + p.opened.File; p.filesDir != key {
		p.files, p.filesDir = p.workspace(dir, p.opened.File), key
	}
	return p.files
}

func (p *plugin) live() view.Live {
	var live view.Live
	if p.job != nil {
		live = p.job.shown
	}
	live.Now, live.Running = p.now(), p.run != nil
	return live
}

// redraw shows the state, if that would change anything.
func (p *plugin) redraw() {
	g := p.branch.Goal
	next := display{Screen: view.Draw(g, p.live()), HasGoal: g != nil, Watch: g.IsActive() || p.run != nil}
	if p.branch.Damage != nil {
		next.Screen = view.DrawDamage(p.branch.Damage)
	}
	if last := p.shown; last == nil || last.Status != next.Status || last.Watch != next.Watch || !slices.Equal(last.Panel, next.Panel) {
		p.shown, p.shownAt = &next, p.now()
		p.host.show(next)
	}
}
