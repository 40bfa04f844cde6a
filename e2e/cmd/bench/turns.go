package main

import (
	"fmt"
	"time"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
)

// A steppedRun is a Pi whose model writes one file each turn, and answers only when it is told to.
type steppedRun struct {
	client  *pi.Client
	asked   chan time.Time
	replies chan Reply
	written int
}

// stepped starts Pi and sends prompt. It returns once the first replies are used up, and Pi waits for the next.
func (b *bench) stepped(t trial, prompt string, first []Script) *steppedRun {
	run := &steppedRun{client: must(t.Start(b.ctx)), asked: make(chan time.Time, 1), replies: make(chan Reply)}
	t.server.Play(Worker, InTurn(append(first, func(r Request) Reply {
		run.asked <- r.At
		select {
		case reply := <-run.replies:
			return reply
		case <-r.Gone:
			return Reply{}
		}
	})...))
	check(run.client.Type(b.ctx, prompt))
	<-run.asked
	return run
}

// turn returns the milliseconds from the model's reply to Pi's next request.
func (r *steppedRun) turn() float64 {
	began := time.Now()
	r.replies <- Reply{Calls: []Call{write(r.written)}}
	r.written++
	return milliseconds((<-r.asked).Sub(began))
}

// turnRatios is like ratios for the time of a turn. The speed of a shared machine drifts
// from one second to the next, so all the trials are open at once and take their turns in rotation.
func turnRatios(sessions, turns int, trials []trial, start func(trial) *steppedRun) (cells []string, base float64) {
	samples := make([][]float64, len(trials))
	for range sessions {
		var runs []*steppedRun
		for _, t := range trials {
			runs = append(runs, start(t))
		}
		for turn := range turns {
			for step := range runs {
				i := (turn + step) % len(runs)
				samples[i] = append(samples[i], runs[i].turn())
			}
		}
		for _, run := range runs {
			run.client.Close()
		}
	}
	base = median(samples[0])
	for _, sample := range samples[1:] {
		cells = append(cells, fmt.Sprintf("%.2f×", median(sample)/base))
	}
	return cells, base
}

func (b *bench) turns() {
	const sessions, turns, tasks = 21, 100, 20
	cells, base := turnRatios(sessions, turns, []trial{b.trial(bare), b.trial(piGoal)}, func(t trial) *steppedRun {
		return b.stepped(t, t.prompt, t.plan(tasks))
	})
	row(fmt.Sprintf("Time for a tool turn, goal set (bare: %.1f ms)", base), cells[0], "", "1.15×")
}
