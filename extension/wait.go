package extension

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"pi-goal/goal"
	"pi-goal/internal/coroutine"
	"pi-goal/internal/refusal"
)

// This file lets a handler wait for slow work, and tells it afterwards whether it may go on.
//
// Other handlers run during any wait, and may change anything. So a handler never calls [await] alone. It uses:
//   - [runJob] for work that the user can stop;
//   - [whileUnchanged] for other work, such as a dialog;
//   - [inSameRun] around any wait, if it serves a request about a run.

// inBackground runs work on another goroutine, and then gives done its result, or its panic, on the event loop.
func inBackground[T any](ctx context.Context, p *plugin, work func(context.Context) (T, error), done func(T, error)) {
	p.spawn(func() {
		result, err := coroutine.Guard(func() (T, error) { return work(ctx) })
		p.post(func() { done(result, err) })
	})
}

// await waits for slow work that the user cannot stop. Other handlers run meanwhile, and may change anything.
func await[T any](p *plugin, work func(context.Context) (T, error)) (result T, err error) {
	p.scheduler.Wait(func(wake func()) {
		inBackground(p.ctx, p, work, func(workResult T, workErr error) {
			result, err = workResult, workErr
			wake()
		})
	})
	return result, err
}

// A runID tells one of the host's runs from every other, and from the idle time after it.
type runID struct {
	number  int
	isGoing bool
}

func (p *plugin) currentRun() runID { return runID{number: p.runs, isGoing: p.run != nil} }

// errRunIsOver ends a handler whose run has ended, or has been replaced by another, while it waited.
var errRunIsOver = errors.New("the run is over")

// inSameRun takes a step that may wait. It returns [errRunIsOver] if the run is no longer the same afterwards.
func inSameRun[T any](p *plugin, step func() (T, error)) (T, error) {
	run := p.currentRun()
	result, err := step()
	if p.currentRun() != run {
		return result, errRunIsOver
	}
	return result, err
}

const errMovedOn = refusal.Error("The session moved on meanwhile, so nothing changed.")

// A goalVersion identifies one goal on one branch, with the contract that it has.
type goalVersion struct {
	branch   int
	setSeq   int
	contract goal.Contract // zero without a goal
}

func (p *plugin) goalVersion() goalVersion {
	version := goalVersion{branch: p.branch.opened.Branch, setSeq: p.branch.SetSeq}
	if p.branch.Goal != nil {
		version.contract = p.branch.Goal.Contract
	}
	return version
}

// whileUnchanged waits for slow work that the user cannot stop, or for a dialog.
// It returns [errMovedOn] if the branch, the goal or its contract has changed by its end.
func whileUnchanged[T any](p *plugin, work func(context.Context) (T, error)) (T, error) {
	before := p.goalVersion()
	result, err := await(p, work)
	return result, cmp.Or(p.checkUnchangedSince(before), err)
}

func (p *plugin) checkUnchangedSince(before goalVersion) error {
	if !reflect.DeepEqual(before, p.goalVersion()) {
		return errMovedOn
	}
	return nil
}

// checkStillIdle refuses a command that has waited, if a run or a restore has begun meanwhile.
func (p *plugin) checkStillIdle() error {
	switch {
	case p.run != nil:
		return errBusy
	case p.isRestoring():
		return errRestoring
	}
	return nil
}
