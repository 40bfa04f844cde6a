package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pi-goal/e2e/internal/pi"
	. "pi-goal/e2e/internal/scripted"
)

func (b *bench) largeSessions() {
	pair := []trial{b.trial(bare), b.trial(piGoal)}
	var untilShown []float64
	cells, base := ratios(15, pair, func(t trial) float64 {
		path := writeSession(t, 100)
		start := time.Now()
		client := must(t.Start(b.ctx, "--session", path))
		defer client.Close()
		answered := time.Now()
		if t.args != nil {
			must(client.Await(b.ctx, 0, func(e gjson.Result) bool { return strings.Contains(e.Get("statusText").Str, "0/100 tasks") }))
			untilShown = append(untilShown, milliseconds(time.Since(answered)))
		}
		return milliseconds(answered.Sub(start))
	})
	row(fmt.Sprintf("Opening 100,000 entries, until Pi answers (bare: %.0f ms)", base), cells[0], "", "1.15×")
	row("Then until its 10,000 events are replayed and shown", fmt.Sprintf("+%.2f×", median(untilShown)/base), "", "")

	// Bare Pi's own turn varies twofold from one start to the next at this size, so it takes many sessions.
	cells, base = turnRatios(25, 12, pair, func(t trial) *steppedRun {
		prompt := strings.Replace(t.prompt, "/goal "+objective, "/goal resume", 1)
		return b.stepped(t, prompt, nil, "--session", writeSession(t, 100))
	})
	row(fmt.Sprintf("A turn in that session (bare: %.0f ms)", base), cells[0], "", "1.15×")

	path := writeSession(pair[0], 850)
	var peakMB float64
	cells, base = ratios(3, pair, func(t trial) float64 {
		start := time.Now()
		if t.args == nil {
			defer must(t.Start(b.ctx, "--session", path)).Close()
		} else {
			peakMB = b.peakOfStatus(t, path)
		}
		return milliseconds(time.Since(start))
	})
	row(fmt.Sprintf("`pi-goal status` on %d MB (Pi opens it in %.0f ms)", must(os.Stat(path)).Size()/1e6, base),
		fmt.Sprintf("%s, %.0f MB", cells[0], peakMB), "", "1×, 100 MB")
}

// peakOfStatus samples, because the peak that the system reports for a child starts at its parent's.
func (b *bench) peakOfStatus(t trial, path string) (megabytes float64) {
	status := t.Command(b.ctx, pi.Binary(), "status", path)
	check(status.Start())
	for {
		now := pi.ResidentMB(b.ctx, status.Process.Pid)
		megabytes = max(megabytes, now)
		if now == 0 {
			check(status.Wait())
			return megabytes
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// largeGraph sets the time that Pi records for each action against a bare turn.
func (b *bench) largeGraph() {
	_, turn := turnRatios(1, 100, []trial{b.trial(bare)}, func(t trial) *steppedRun { return b.stepped(t, objective, nil) })

	t := b.trial(piGoal)
	actions := []struct {
		name string
		call Call
	}{
		{"claim", Goal("claim", "id", id(0))}, {"fail", Goal("fail", "id", id(0), "note", "No")}, {"block", Goal("block", "id", id(0), "note", "No")},
		{"status", Goal("status")}, {"plan", Goal("plan", "tasks", Fields{"id": "extra", "check": "true", "depends_on": id(9)}, "remove", id(1999))},
		{"plan", Goal("plan", "tasks", Fields{"id": id(1999), "check": "true", "depends_on": id(9)}, "remove", "extra")},
	}
	calls := []Call{planOf(2000, 3)}
	for range 21 {
		for _, action := range actions {
			calls = append(calls, action.call)
		}
	}
	t.server.Play(Worker, InTurn(Do(calls...), Say("Done.")))
	client := must(t.Start(b.ctx))
	defer client.Close()
	check(client.Send(b.ctx, t.prompt))
	var times []float64
	for _, event := range client.Events() {
		if event.Get("type").Str == "tool_execution_end" && !event.Get("isError").Bool() {
			times = append(times, event.Get("durationMs").Float())
		}
	}
	slowest := 0.0
	name := ""
	for i, action := range actions {
		var sample []float64
		for at := 1 + i; at < len(calls); at += len(actions) {
			sample = append(sample, times[at])
		}
		if median(sample) > slowest {
			slowest = median(sample)
			name = action.name
		}
	}
	row(fmt.Sprintf("Slowest action on 2,000 tasks and 6,000 edges, in bare turns (%.1f ms)", turn), fmt.Sprintf("%.2f× (%s)", slowest/turn, name), "", "1×")
	row("Planning all 2,000 in one call", fmt.Sprintf("%.1f×", times[0]/turn), "", "")
}
