package extension

import (
	"context"
	"errors"

	"pi-goal/internal/secret"
	"pi-goal/view/screen"
)

// A job is the one piece of slow work that the user can stop: a verification,
// an audit, a scan of the files, or a wait.
type job struct {
	shown screen.Work
	// masker hides the secrets in the output of the job's commands. Their goal may not be set yet.
	masker *secret.Masker
	// retry is set if the job is a wait for the provider.
	retry *retryWait
	// isRestore says that no run and no other job may begin until this job has ended.
	isRestore bool
	// waiting holds a function for each run that waits for the restore. Calling it lets the run go on.
	waiting []func()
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

// unlessDropped returns nil if err only says that a job was dropped.
func unlessDropped(err error) error {
	if wasDropped(err) {
		return nil
	}
	return err
}

// runJob replaces any job but a restore with j, and waits for the result of work.
// If the job is dropped first, it returns a [dropped] error at that moment.
func runJob[T any](p *plugin, j *job, work func(context.Context) (T, error)) (result T, err error) {
	if p.isRestoring() {
		return result, errRestoring
	}
	p.dropJob("other work began")
	ctx, cancel := context.WithCancel(p.ctx)
	defer cancel()
	p.scheduler.Wait(func(wake func()) {
		finish := func(workResult T, workErr error) {
			if p.job != j {
				return
			}
			p.job = nil
			result, err = workResult, workErr
			wake()
			for _, next := range j.waiting {
				p.post(next)
			}
			p.redraw()
		}
		j.drop = func(why error) { finish(*new(T), why) }
		j.shown.Since = p.now()
		p.job = j
		inBackground(ctx, p, work, finish)
		p.redraw()
	})
	return result, err
}

func (p *plugin) isRestoring() bool { return p.job != nil && p.job.isRestore }

// awaitRestore waits until no restore is under way.
func (p *plugin) awaitRestore() (struct{}, error) {
	for p.isRestoring() {
		p.scheduler.Wait(func(wake func()) { p.job.waiting = append(p.job.waiting, wake) })
	}
	return struct{}{}, nil
}

// dropJob ends the job, if there is one. The handler that waits for the job goes on before this returns.
func (p *plugin) dropJob(why dropped) {
	if p.job != nil {
		p.job.drop(why)
	}
}

// progressOf returns a function, safe on any goroutine, that shows what j is doing.
func (p *plugin) progressOf(j *job) func(doing string) {
	return func(doing string) {
		p.post(func() {
			j.shown = screen.Work{Stage: j.shown.Stage, Doing: doing, Since: p.now()}
			p.redraw()
		})
	}
}

// showOutput serves shell/output.
func (p *plugin) showOutput(params outputParams) (struct{}, error) {
	if p.job != nil {
		p.job.shown.Output = &screen.Output{Line: screen.LatestLine(params.Text, p.job.masker), At: p.now()}
		p.redraw()
	}
	return struct{}{}, nil
}
