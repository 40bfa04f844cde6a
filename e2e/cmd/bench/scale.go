package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pi-goal/e2e/internal/pi"
	. "pi-goal/e2e/internal/scripted"
)

// writeSession writes 100,000 entries: a goal of 100 tasks, then work in which
// every tenth entry is pi-goal's, and near the end a compaction.
func writeSession(t trial, textBytes int) string {
	const entries = 100_000
	path := filepath.Join(t.Dir, "large.jsonl")
	file := must(os.Create(path))
	defer file.Close()
	out := bufio.NewWriter(file)
	const stamp = `"timestamp":"2030-01-01T00:00:00.000Z"`
	fmt.Fprintf(out, `{"type":"session","version":3,"id":"01a2af00-81c9-70b8-9e63-19d07e6ba136",%s,"cwd":%q}`+"\n", stamp, t.Project)
	var tasks []string
	for i := range 100 {
		tasks = append(tasks, fmt.Sprintf(`{"id":%q,"check":"true"}`, id(i)))
	}
	seq, content := 0, fmt.Sprintf(`"content":[{"type":"text","text":%q}],"timestamp":1`, strings.Repeat("word ", textBytes/5))
	ours := func(kind, event string) string {
		seq++
		return fmt.Sprintf(`"type":"custom","customType":"pi-goal","data":{"v":1,"seq":%d,"type":%q,"event":%s}`, seq, kind, event)
	}
	for i, parent := 0, "null"; i < entries; i, parent = i+1, fmt.Sprintf(`"%08x"`, i) {
		entry := `"type":"message","message":{"role":"user",` + content + `}`
		switch {
		case i == 1:
			entry = ours("set", fmt.Sprintf(`{"objective":%q,"rounds":10,"checkTimeout":600,"dir":%q}`, objective, t.Project))
		case i == 2:
			entry = ours("planned", `{"tasks":[`+strings.Join(tasks, ",")+`]}`)
		case i == entries-5:
			entry = fmt.Sprintf(`"type":"compaction","summary":"Work was done.","firstKeptEntryId":%s,"tokensBefore":1`, parent)
		case i == entries-2:
			entry = ours("stopped", `{"reason":"unmet","detail":""}`)
		case i%10 == 0 && i > 0:
			entry = ours("claimed", fmt.Sprintf(`{"id":%q}`, id(i/10%100)))
		case i%2 == 1:
			entry = `"type":"message","message":{"role":"assistant",` + content + `,"api":"openai-completions","provider":"scripted","model":"worker","stopReason":"stop",` +
				`"usage":{"input":90,"output":10,"cacheRead":0,"cacheWrite":0,"totalTokens":100,"cost":{"input":0,"output":0,"cacheRead":0,"cacheWrite":0,"total":0}}}`
		}
		fmt.Fprintf(out, `{%s,"id":"%08x","parentId":%s,%s}`+"\n", entry, i, parent, stamp)
	}
	check(out.Flush())
	check(file.Sync()) // or the disk would be busy during the measurement
	return path
}

func (b *bench) largeSessions() {
	pair := []trial{b.trial(bare), b.trial(piGoal)}
	var untilShown []float64
	cells, base := ratios(15, pair, func(t trial) float64 {
		path, start := writeSession(t, 100), time.Now()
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

	cells, base = ratios(15, pair, func(t trial) float64 {
		client := must(t.Start(b.ctx, "--session", writeSession(t, 100)))
		defer client.Close()
		return b.turnTime(t, client, strings.Replace(t.prompt, "/goal "+objective, "/goal resume", 1), 12)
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
		if megabytes = max(megabytes, now); now == 0 {
			check(status.Wait())
			return megabytes
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// largeGraph sets the time that Pi records for each action against a bare turn.
func (b *bench) largeGraph() {
	base := b.trial(bare)
	client := must(base.Start(b.ctx))
	turn := b.turnTime(base, client, objective, 100)
	client.Close()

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
	client = must(t.Start(b.ctx))
	defer client.Close()
	check(client.Send(b.ctx, t.prompt))
	var times []float64
	for _, event := range client.Events() {
		if event.Get("type").Str == "tool_execution_end" && !event.Get("isError").Bool() {
			times = append(times, event.Get("durationMs").Float())
		}
	}
	slowest, name := 0.0, ""
	for i, action := range actions {
		var sample []float64
		for at := 1 + i; at < len(calls); at += len(actions) {
			sample = append(sample, times[at])
		}
		if median(sample) > slowest {
			slowest, name = median(sample), action.name
		}
	}
	row(fmt.Sprintf("Slowest action on 2,000 tasks and 6,000 edges, in bare turns (%.1f ms)", turn), fmt.Sprintf("%.2f× (%s)", slowest/turn, name), "", "1×")
	row("Planning all 2,000 in one call", fmt.Sprintf("%.1f×", times[0]/turn), "", "1×")
}
