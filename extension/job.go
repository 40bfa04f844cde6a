package extension

import (
	"context"

	"pi-goal/audit"
	"pi-goal/goal"
	"pi-goal/internal/rpc"
	"pi-goal/view"
)

// A job is the one piece of slow work beside the loop: a verification, an
// audit, a look at the files, or a wait.
type job struct {
	shown view.Live
	drop  func(why error)
}

// dropped is the error that ends a job whose result is no longer wanted.
type dropped string

func (d dropped) Error() string { return "This was cut short, and has no result: " + string(d) + "." }

// beside runs work off the loop, and then gives its result, or its panic, to then on the loop.
func beside[R any](ctx context.Context, p *plugin, work func(context.Context) (R, error), then func(R, error)) {
	p.spawn(func() {
		var result R
		var err error
		if panicked := rpc.Guard(func() { result, err = work(ctx) }); panicked != nil {
			err = panicked
		}
		p.post(func() { then(result, err) })
	})
}

// startJob replaces any job with a new one. then is called exactly once: with
// the result, or with [dropped] at the moment that it goes stale.
func startJob[R any](p *plugin, shown view.Live, work func(context.Context) (R, error), then func(R, error)) {
	p.dropJob("other work began")
	ctx, cancel := context.WithCancel(p.ctx)
	self := &job{shown: shown}
	finish := func(result R, err error) {
		if cancel(); p.job == self {
			p.job = nil
			then(result, err)
			p.redraw()
		}
	}
	self.drop = func(why error) { finish(*new(R), why) }
	self.shown.Since, p.job = p.now(), self
	beside(ctx, p, work, finish)
	p.redraw()
}

func (p *plugin) dropJob(why dropped) {
	if p.job != nil {
		p.job.drop(why)
	}
}

// examine runs a verification or an audit as the job, and records its event.
func examine[E goal.Event](p *plugin, f facts, inToolCall bool, work func(*audit.Auditor, context.Context) (E, error), then func(E, error)) {
	g := p.branch.Goal
	var self *job
	auditor := &audit.Auditor{
		Goal: g.Clone(), Workspace: p.workspaceOf(g.Dir), Host: auditHost{p.host, p.opened.Branch, p.branch.SetSeq},
		InToolCall: inToolCall, ShellReplaced: f.ShellReplaced, Now: p.now, Sleep: p.sleep,
		Progress: func(doing string) {
			p.post(func() {
				self.shown.Doing, self.shown.Since = doing, p.now()
				p.redraw()
			})
		},
	}
	startJob(p, view.Live{Doing: "looking at the files"}, func(ctx context.Context) (E, error) { return work(auditor, ctx) }, func(event E, err error) {
		if err == nil {
			err = p.recordExamined(event, inToolCall)
		}
		then(event, err)
	})
	self = p.job
}

func (p *plugin) recordExamined(event goal.Event, inToolCall bool) error {
	audited, isAudit := event.(goal.Audited)
	if isAudit && p.run != nil && !p.branch.Goal.Adds(audited) {
		return nil
	}
	passed := isAudit && audited.Verdict() == goal.Pass
	// The tool's own result already shows the worker's audits that change nothing.
	err := p.recordAs(event, passed || isAudit && !inToolCall)
	if p.run != nil {
		p.run.passed = passed && err == nil
	}
	return err
}

// glance looks at the files, to tell progress. What it cannot see it leaves empty.
func (p *plugin) glance(then func(goal.Sight, error)) {
	files := p.workspaceOf(p.branch.Goal.Dir)
	startJob(p, view.Live{}, func(ctx context.Context) (goal.Sight, error) {
		snapshot, _ := files.Scan(ctx) // The user heard of that when the goal was set.
		return goal.Sight{Fingerprint: snapshot.Fingerprint, Commit: files.Commit(ctx)}, ctx.Err()
	}, then)
}
