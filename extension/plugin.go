package extension

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"pi-goal/audit"
	"pi-goal/goal"
	"pi-goal/internal/rpc"
	"pi-goal/session"
	"pi-goal/view"
)

// world holds the effects other than the host, so that a simulation can stand in for them.
type world struct {
	now       func() time.Time
	sleep     func(context.Context, time.Duration)
	spawn     func(work func()) // runs work on another goroutine
	post      func(func())      // runs something on the connection's loop
	workspace func(dir, ownFile string) files
}

// A plugin holds all live state. Only the connection's loop may touch it.
type plugin struct {
	world
	ctx  context.Context //nolint:containedctx // the connection's lifetime, which handlers share
	host host

	opened openParams
	branch session.Branch
	recap  recap

	runs     int            // that the host has begun; it tells a late answer that its run is over
	tickets  int            // issued so far
	pending  *pendingLaunch // the latest launch, until the host begins a run
	loop     *goal.Loop     // nil while the host is idle, or is running something that is not watched
	nextWait *retryWait     // to be waited out before the run's next request
	job      *job
	// atLimit says that the goal has stopped at a limit, and the user has typed nothing since.
	atLimit bool
	// warnedOfWake identifies the goal for which the user has been told that background spend is not counted.
	warnedOfWake int

	files    files // kept for its cache of hashes
	filesKey workspaceKey
	seen     *view.Files // nil until the goal's files have been looked at
	shown    *display
	shownAt  time.Time
}

// A recap is the goal in words, as it stood at the last compaction.
type recap struct {
	text   string
	setSeq int // identifies the goal
}

type workspaceKey struct{ dir, sessionFile string }

func newPlugin(ctx context.Context, h host, w world) *plugin {
	return &plugin{world: w, ctx: ctx, host: h}
}

// open replays a branch, and forgets everything about the last one.
func (p *plugin) open(params openParams) rpc.Answer[struct{}] {
	defer p.redraw()
	p.pending = nil
	p.loop = nil
	p.dropJob("the branch changed")
	p.opened = params
	p.branch = session.Branch{}
	p.recap = recap{}
	p.shown = nil
	p.seen = nil
	p.atLimit = false
	p.warnedOfWake = 0
	if err := p.replay(); err != nil {
		p.branch.Sever()
		return rpc.Now(struct{}{}, err)
	}
	p.atLimit = params.Restarted && p.branch.Goal.StoppedAtLimit()
	if params.Unfinished && !params.Running && p.branch.Goal.PassedInRun() {
		// Nobody saw the end of the run that passed, so nobody has compared the files since.
		return rpc.Then(p.confirmPass(), func(_ bool, err error) rpc.Answer[struct{}] {
			if err == nil && p.loop == nil {
				err = p.closeStaleRun()
			}
			return rpc.Now(struct{}{}, err)
		})
	}
	err := p.recoverRun(params.Running)
	p.watchFiles(params.Moved)
	return rpc.Now(struct{}{}, err)
}

func (p *plugin) replay() error {
	for from := 0; ; {
		page, err := p.host.entries(p.ctx, from)
		if err != nil {
			return err
		}
		if from == 0 && page.Severed {
			p.branch.Sever()
		}
		for _, entry := range page.Entries {
			p.advance(entry.Meter)
			p.branch.Replay(entry)
		}
		if !page.More || len(page.Entries) == 0 {
			p.advance(page.Meter)
			return nil
		}
		from += len(page.Entries)
	}
}

// recoverRun closes the run that the branch shows as open, and takes up the host's if that is still going.
func (p *plugin) recoverRun(hostIsRunning bool) error {
	cause := goal.ByChat
	if p.branch.Goal.Working() {
		cause = goal.ByRecovery
	}
	if err := p.closeStaleRun(); err != nil {
		return err
	}
	if !hostIsRunning {
		return nil
	}
	p.loop = new(goal.Loop)
	if !p.branch.Goal.IsActive() {
		return nil
	}
	return p.record(goal.Started{Cause: cause})
}

// closeStaleRun closes a run that the branch shows as open. Only work on the goal is worth a card.
func (p *plugin) closeStaleRun() error {
	g := p.branch.Goal
	if g == nil || g.Run == "" {
		return nil
	}
	return p.recordAs(goal.CutOff{}, g.Working())
}

// advance takes in a meter reading. The recap is written when a compaction is
// first seen and then left alone, so that the prompt's prefix stays the same.
func (p *plugin) advance(meter session.Meter) {
	if meter.Compactions > p.branch.Compactions() {
		p.recap = recap{text: view.Recap(p.branch.Goal), setSeq: p.branch.SetSeq}
	}
	p.branch.Advance(meter)
}

// currentRecap answers with the recap, unless its goal has been cleared or replaced since.
func (p *plugin) currentRecap(facts) rpc.Answer[string] {
	if p.branch.Goal == nil || p.recap.setSeq != p.branch.SetSeq {
		return rpc.Now("", nil)
	}
	return rpc.Now(p.recap.text, nil)
}

// record has the host store an event, and only then applies it.
func (p *plugin) record(event goal.Event) error { return p.recordAs(event, view.HasCard(event)) }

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
	stamp, err := p.host.append(p.ctx, p.opened.Branch, data)
	if err != nil {
		return fmt.Errorf("the session could not be written, so nothing changed: %w", err)
	}
	p.advance(stamp.Meter)
	before := p.goalVersion()
	err = p.branch.Apply(data.Seq, event, stamp)
	_, isStop := event.(goal.Stopped)
	p.atLimit = (isStop || p.atLimit) && p.branch.Goal.StoppedAtLimit()
	if !p.branch.Goal.Unfinished() || p.branch.SetSeq != before.setSeq {
		p.removeCopy()
	}
	p.redraw()
	return err
}

// cardOf draws an event on a copy of the goal, because its card is stored before it is applied.
func (p *plugin) cardOf(event goal.Event) (json.RawMessage, error) {
	after, err := goal.Apply(p.branch.Goal.Clone(), event, p.now())
	if err != nil {
		return nil, err
	}
	return json.Marshal(view.CardWith(after, event, p.seen))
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

// wrongWorkspace refuses to work on a goal whose session has been taken to another workspace.
func (p *plugin) wrongWorkspace() error {
	g := p.branch.Goal
	here := p.opened.Dir
	if g == nil || here == "" || here == g.Dir {
		return nil
	}
	if p.workspace(here, "").Root() == p.workspaceOf(g.Dir).Root() {
		return nil
	}
	return goal.Refusal(fmt.Sprintf("This goal was set in %s, and its checks and baseline belong there, not in %s. "+
		"The user can open the session there, or set a new goal here.", g.Dir, here))
}

func (p *plugin) workspaceOf(dir string) files {
	key := workspaceKey{dir: dir, sessionFile: p.opened.File}
	if p.files == nil || p.filesKey != key {
		p.removeCopy()
		p.files = p.workspace(dir, p.opened.File)
		p.filesKey = key
	}
	if g := p.branch.Goal; g != nil {
		p.files.Disregard(audit.Volatile(p.files, g.Volatility()))
	}
	return p.files
}

// removeCopy removes the copy in which a goal's trials ran. That can take seconds, and nothing waits for it.
func (p *plugin) removeCopy() {
	if p.files != nil {
		p.spawn(p.files.RemoveCopy)
	}
}

func (p *plugin) live() view.Live {
	var live view.Live
	if p.job != nil {
		live = p.job.shown
	}
	live.Now = p.now()
	live.Running = p.loop != nil
	live.Files = p.seen
	live.Disarmed = p.loop != nil && p.loop.Interrupted()
	return live
}

// redraw shows the state, if that would change anything.
func (p *plugin) redraw() {
	g := p.branch.Goal
	next := display{Screen: view.Draw(g, p.live()), HasGoal: g != nil, Watch: g.IsActive() || p.loop != nil || p.atLimit}
	if p.branch.Damage != nil {
		next.Screen = view.DrawDamage(p.branch.Damage)
	}
	if p.shown != nil && p.shown.equal(next) {
		return
	}
	p.shown = &next
	p.shownAt = p.now()
	p.host.show(next)
}
