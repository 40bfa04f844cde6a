// Package coroutine runs functions one at a time, and lets each wait in the middle while others run.
// Code that shares state therefore reads from top to bottom and needs no lock, and the caller decides the order of all steps.
package coroutine

import (
	"fmt"
	"iter"
)

// A Scheduler runs coroutines. Its methods must not be called from two goroutines at once. The zero value is ready.
type Scheduler struct{ running *coroutine }

type coroutine struct {
	resume  func() (struct{}, bool)
	suspend func(struct{}) bool
}

// Go runs f, and returns once f has ended or waits.
func (s *Scheduler) Go(f func()) {
	c := new(coroutine)
	c.resume, _ = iter.Pull(func(suspend func(struct{}) bool) {
		c.suspend = suspend
		f()
	})
	s.run(c)
}

// Wait suspends the coroutine that calls it. Any other may run meanwhile, so the caller must look at shared state again.
//
// start must arrange for wake to be called exactly once, after start has returned.
// wake resumes the coroutine, and returns once that has ended or waits again.
func (s *Scheduler) Wait(start func(wake func())) {
	c := s.running
	start(func() { s.run(c) })
	c.suspend(struct{}{})
}

func (s *Scheduler) run(c *coroutine) {
	caller := s.running
	s.running = c
	defer func() { s.running = caller }()
	c.resume()
}

// Guard calls f and returns its results. If f panics, Guard returns the panic as an error.
func Guard[T any](f func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return f()
}
