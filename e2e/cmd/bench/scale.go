package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pi-goal/e2e/pi"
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
