package extension

import (
	"context"
	"errors"

	"pi-goal/internal/rpc"
	"pi-goal/view"
)

// A job is the one piece of slow work that the user can stop: a verification,
// an audit, a scan of the files, or a wait.
type job struct {
	shown view.Live
	// retry is set if the job is a wait for the provider.
	retry *retryWait
	// drop ends the job at once, with an error for its result.
	drop func(why error)
}

// dropped is the error that ends a job whose result is no longer wanted.
type dropped string

func (d dropped) Error() string { return "This was cut short, and has no result: " + string(d) + "." }

func wasDropped(err error) bool {
	_, ok := errors.AsType[dropped](err)
	return ok
}

// offLoop runs work on another goroutine. The answer is its result, or its panic.
func offLoop[T any](ctx context.Context, p *plugin, work func(context.Context) (T, error)) rpc.Answer[T] {
	start := func(resume func(T, error)) {
		p.spawn(func() {
			var result T
			var err error
			if panicked := rpc.Guard(func() { result, err = work(ctx) }); panicked != nil {
				err = panicked
			}
			p.post(func() { resume(result, err) })
		})
	}
	return rpc.Later(start, rpc.Now[T])
}

// runJob replaces any job with j. The answer is the result of work, or else a
// [dropped] error at the moment that the job is dropped.
func runJob[T any](p *plugin, j *job, work func(context.Context) (T, error)) rpc.Answer[T] {
	start := func(resume func(T, error)) {
		p.dropJob("other work began")
		ctx, cancel := context.WithCancel(p.ctx)
		finished := false
		finish := func(result T, err error) {
			if finished {
				return
			}
			finished = true
			cancel()
			p.job = nil
			resume(result, err)
			p.redraw()
		}
		j.drop = func(why error) { finish(*new(T), why) }
		j.shown.Since = p.now()
		p.job = j
		offLoop(ctx, p, work).Deliver(finish)
		p.redraw()
	}
	return rpc.Later(start, rpc.Now[T])
}

// dropJob ends the job, if there is one. Whatever follows the job runs before this returns.
func (p *plugin) dropJob(why dropped) {
	if p.job != nil {
		p.job.drop(why)
	}
}

// progressOf returns a function, safe on any goroutine, that shows what j is doing.
func (p *plugin) progressOf(j *job) func(doing string) {
	return func(doing string) {
		p.post(func() {
			j.shown.Doing = doing
			j.shown.Since = p.now()
			p.redraw()
		})
	}
}
