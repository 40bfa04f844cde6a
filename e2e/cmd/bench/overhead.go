package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
)

func (b *bench) trials() []trial {
	var all []trial
	for _, c := range b.contenders {
		all = append(all, b.trial(c))
	}
	return all
}

func (b *bench) requests() {
	var idle, working, processes []int
	for _, t := range b.trials() {
		// A suite makes the goal's first message longer.
		check(pi.WriteFiles(t.Project, map[string]string{"package.json": `{"scripts": {"test": "node --test"}}`, "a.test.js": ""}))
		client := must(t.Start(b.ctx))
		check(client.Send(b.ctx, objective))
		processes = append(processes, len(client.Plugins(b.ctx)))
		must(client.Call(b.ctx, "new_session", nil))
		check(client.Send(b.ctx, t.prompt))
		client.Close()
		requests := t.server.Requests(Worker)
		idle = append(idle, len(requests[0].Body))
		working = append(working, len(requests[1].Body))
	}
	row("Bytes in a request, no goal", fmt.Sprintf("%d, %d processes", idle[1]-idle[0], processes[1]), fmt.Sprint(idle[2]-idle[0]), "0, and no process")
	row("Bytes in a request, goal set", fmt.Sprint(working[1]-working[0]), fmt.Sprint(working[2]-working[0]), "3,000")
}

type jobCost struct{ sent, stored, prefixChanges, residentMB float64 }

func (b *bench) job(c contender, tasks int) (cost jobCost) {
	t := b.trial(c)
	defer t.server.Close()
	t.server.Play(Worker, c.job(tasks))
	client := must(t.Start(b.ctx))
	defer client.Close()
	check(client.Send(b.ctx, c.prompt))
	session := must(os.ReadFile(must(client.Call(b.ctx, "get_state", nil)).Get("sessionFile").Str))
	if failed := gjson.GetBytes(session, "..#(message.isError==true)"); failed.Exists() {
		check(errors.New("a tool call failed: " + failed.Raw))
	}
	for _, pid := range client.Plugins(b.ctx) {
		cost.residentMB = pi.ResidentMB(b.ctx, pid)
	}
	cost.stored = float64(len(session))
	requests := t.server.Requests(Worker)
	for _, request := range slices.Concat(requests, t.server.Requests(Evaluator)) {
		cost.sent += float64(len(request.Body))
	}
	for i, request := range requests[1:] {
		before := gjson.GetMany(requests[i].Body, "messages", "tools")
		now := gjson.GetMany(request.Body, "messages", "tools")
		if !strings.HasPrefix(now[0].Raw, strings.TrimSuffix(before[0].Raw, "]")) || now[1].Raw != before[1].Raw {
			cost.prefixChanges++
		}
	}
	return cost
}

func (b *bench) jobs() {
	const tasks = 100
	base := b.job(bare, tasks)
	ours := b.job(piGoal, tasks)
	apart := b.job(piGoalApart(), tasks)
	peer := b.job(b.contenders[2], tasks)
	sent := func(c jobCost) string { return fmt.Sprintf("%.2f×", c.sent/base.sent) }
	stored := func(c jobCost) string { return fmt.Sprintf("%.0f", (c.stored-base.stored)/tasks) }
	row("All request bytes, 100 tasks", sent(ours), "", "2.5×")
	row("The same, updates sent apart", sent(apart), sent(peer), "")
	row("Session bytes for each task", stored(ours), stored(peer), "2,700")
	row("Prompt-prefix changes", fmt.Sprint(ours.prefixChanges), fmt.Sprint(peer.prefixChanges), "0")
	row("The plugin's resident memory", fmt.Sprintf("%.0f MB", ours.residentMB), "", "30 MB")
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// startUp takes many samples, because the differences are far smaller than the spread of one start.
func (b *bench) startUp() {
	const samples = 75
	empty := b.trial(bare)
	check(pi.WriteFiles(empty.Dir, map[string]string{"empty.ts": "export default function () {}\n"}))
	empty.Args = []string{"-e", empty.Dir + "/empty.ts"}
	cells, base := ratios(samples, []trial{empty, b.trial(piGoal)}, func(t trial) float64 {
		start := time.Now()
		defer must(t.Start(b.ctx)).Close()
		return milliseconds(time.Since(start))
	})
	row(fmt.Sprintf("Start-up time, against an empty extension's %.0f ms", base), cells[0], "", "1.02×")
}
