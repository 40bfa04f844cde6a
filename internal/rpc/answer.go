package rpc

import (
	"errors"
	"fmt"
)

// An Answer is a handler's result, which may not be known yet. Because a
// handler must return one on every path, it cannot leave a request unanswered.
// Make one with [Now] or [Later].
type Answer[R any] struct {
	start func(reply func(R, error))
}

var errNoAnswer = errors.New("internal error: the handler gave no answer")

// Now returns an answer that is known.
func Now[R any](result R, err error) Answer[R] {
	return Answer[R]{func(reply func(R, error)) { reply(result, err) }}
}

// Later returns the answer that then gives for the result of some slow work.
// start begins that work, and must see to it that resume is called exactly
// once, on the loop. If then panics, the answer is an error.
func Later[T, R any](start func(resume func(T, error)), then func(T, error) Answer[R]) Answer[R] {
	return Answer[R]{func(reply func(R, error)) {
		start(func(result T, err error) {
			var next Answer[R]
			if panicked := Guard(func() { next = then(result, err) }); panicked != nil {
				next = Now(*new(R), panicked)
			}
			next.Deliver(reply)
		})
	}}
}

// Then returns the answer that next gives for the result of first.
func Then[T, R any](first Answer[T], next func(T, error) Answer[R]) Answer[R] {
	return Later(first.Deliver, next)
}

// Deliver starts any work that the answer waits for, and calls reply once with the result.
func (a Answer[R]) Deliver(reply func(R, error)) {
	if a.start == nil {
		reply(*new(R), errNoAnswer)
		return
	}
	a.start(reply)
}

// Guard runs f and returns its panic, if any, as an error.
func Guard(f func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	f()
	return nil
}
