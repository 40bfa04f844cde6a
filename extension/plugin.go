package extension

import (
	"context"
	"io"
	"time"

	"pi-goal/goal"
	"pi-goal/internal/coroutine"
	"pi-goal/internal/refusal"
	"pi-goal/internal/secret"
	"pi-goal/session"
	"pi-goal/view"
	"pi-goal/view/screen"
)

// world holds all effects other than the host, so that a simulation can replace them.
type world struct {
	// scheduler lets a handler wait for slow work while others run.
	scheduler *coroutine.Scheduler
	now       func() time.Time
	sleep     func(context.Context, time.Duration)
	spawn     func(work func()) // runs work on another goroutine
	post      func(func())      // runs something on the event loop
	workspace func(dir, ownFile string) files
	openFile  func(name string) (io.ReadCloser, error)
}

// A plugin holds all live state. Only the event loop may touch it.
type plugin struct {
	world
	ctx  context.Context //nolint:containedctx // the connection's lifetime, which handlers share
	host host

	branch openBranch
	run    *hostRun // nil while the host is idle, or is running something that is not watched
	job    *job     // nil if there is none

	runs    int // how many the host has begun; it tells a late answer that its run is over
	tickets int // how many launches have been issued
	// restores counts the uses of /goal restore under way. The host must report every run meanwhile, so that none begins unseen.
	restores int
	// mostSpent holds the most that each goal has been seen to have spent, by the time at which it was set.
	// It serves a session that has no file.
	mostSpent map[time.Time]goal.Spend
	// workspaces holds each that has been opened, for its cache of hashes and its copy.
	workspaces map[workspaceKey]files
	maskers    map[maskerKey]*secret.Masker
}

// An openBranch is the state that lasts until the host opens another branch.
type openBranch struct {
	session.Branch
	opened openParams
	// pending is the latest launch, until the host begins a run. It may be nil.
	pending *pendingLaunch
	recap   recap
	// left is the goal of another branch of the session, while this one has none. It may be nil.
	left *goal.Goal
	// hasJustLeft says that the user has come from that goal's branch, and has begun nothing since.
	hasJustLeft bool
	// uncounted is nil until [plugin.uncountedSpend] has worked it out.
	uncounted *goal.Spend
	// atLimit says that the goal has stopped at a limit, and the user has typed nothing since.
	atLimit bool
	// warnedOfWake identifies the goal for which the user has been told that background spend is not counted.
	warnedOfWake int
	// seqAfterTerms is the number of the entry that was next when an edit last sent the worker the whole contract, or 0.
	// The stored edit does not show that, because a command may fail after its edit, and /tree may part the two.
	seqAfterTerms int

	// seen is nil until the goal's files have been looked at.
	seen *view.Files
	// shown is what the host was last told to show, or nil.
	shown   *display
	shownAt time.Time
	// wasJustTold says that the card of a stop, or the status, is the last thing that the user has been shown.
	wasJustTold bool
}

// A hostRun is the state that lasts from a prompt until the host is idle again.
type hostRun struct {
	goal.Loop
	// nextWait is to be waited out before the next request. It may be nil.
	nextWait *retryWait
	// shell is what the host has last said of its shell tool, because an ordinary gate does not say it.
	shell facts
	// watch tells the worker's changes from others' under --keep-best.
	watch editWatch
	// hasUndone says that --keep-best has undone a round.
	hasUndone bool
}

func newPlugin(ctx context.Context, h host, w world) *plugin {
	return &plugin{
		world:      w,
		ctx:        ctx,
		host:       h,
		workspaces: map[workspaceKey]files{},
		maskers:    map[maskerKey]*secret.Masker{},
		mostSpent:  map[time.Time]goal.Spend{},
	}
}

// loop returns the loop of the run. Between runs it returns an empty one, which no round follows.
func (p *plugin) loop() *goal.Loop {
	if p.run == nil {
		return new(goal.Loop)
	}
	return &p.run.Loop
}

// damage refuses to act on a branch whose state is not known.
func (p *plugin) damage() error {
	if p.branch.Damage == nil {
		return nil
	}
	return refusal.Error(screen.Damage(p.branch.Damage))
}

func (p *plugin) live() screen.Live {
	var live screen.Live
	if p.job != nil {
		live.Work = p.job.shown
	}
	if p.isWaiting() {
		live.Waiting = p.job.retry.providerError
		live.Until = p.job.retry.until
	}
	live.Now = p.now()
	live.Running = p.run != nil
	live.Files = p.branch.seen
	live.Interrupted = p.run != nil && p.run.Interrupted()
	live.WasJustTold = p.branch.wasJustTold
	if p.branch.Goal.Unfinished() {
		live.WrongFolder = p.wrongFolder()
	}
	return live
}

// redraw shows the state, if that would change anything.
func (p *plugin) redraw() {
	g := p.shownGoal()
	watch := g.IsActive() || p.run != nil || p.branch.atLimit || p.restores > 0 || p.branch.hasJustLeft
	next := display{Screen: screen.Draw(g, p.live()), HasGoal: g != nil, Watch: watch, ReadOnly: g.IsDrafting(), Fresh: g.IsActive() && g.FreshContext}
	next.ReportTools = g != nil && g.KeepBest
	// An abort would leave the files of a restore half written.
	if deadline := p.loop().Deadline(g); !deadline.IsZero() && !p.isRestoring() {
		next.Deadline = deadline.UnixMilli()
	}
	if p.branch.hasJustLeft && p.job == nil {
		next.Screen = screen.DrawLeft(p.branch.left)
	}
	if p.branch.Damage != nil {
		next.Screen = screen.DrawDamage(p.branch.Damage)
	}
	if p.branch.shown != nil && p.branch.shown.equal(next) {
		return
	}
	p.branch.shown = &next
	p.branch.shownAt = p.now()
	p.host.show(secret.Masked(p.masker(), next))
}
