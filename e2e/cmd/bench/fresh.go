package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
)

// A longCost is what a long plan has sent, in bytes.
type longCost struct {
	sent float64
	// priced counts the start that a request shares with the one before it at a tenth, as a provider's cache would.
	priced float64
}

func source(i int) string { return fmt.Sprintf("source/%d.txt", i+1) }

// reading returns c with a reply before each task in which the worker reads a file.
func reading(c contender) contender {
	work := c.task
	c.task = func(i int) []Script { return append([]Script{Do(Use("read", Fields{"path": source(i)}))}, work(i)...) }
	return c
}

// longPlan runs tasks that each read 20 kB, on the given model.
func (b *bench) longPlan(c contender, tasks int, model string) (cost longCost) {
	const bytesPerToken, lines = 4, 250
	t := b.trial(reading(c))
	defer t.server.Close()
	check(t.Configure(Fields{"defaultModel": model}))
	for i := range tasks {
		check(pi.WriteFiles(t.Project, map[string]string{source(i): strings.Repeat(fmt.Sprintf("%-79s\n", title(i)), lines)}))
	}
	job := t.job(tasks)
	t.server.Play(Worker, func(r Request) Reply {
		reply := job(r)
		reply.Input = len(r.Body) / bytesPerToken
		return reply
	})
	client := must(t.Start(b.ctx))
	defer client.Close()
	check(client.Send(b.ctx, c.prompt))
	must(os.Stat(t.Project + "/" + file(tasks-1)))
	if c.args != nil && must(t.Goal(b.ctx)).Get("state").Str != "complete" {
		check(fmt.Errorf("the goal of %d tasks was not verified", tasks))
	}
	previous := ""
	for _, request := range slices.Concat(t.server.Requests(Worker), t.server.Requests(Summarizer), t.server.Requests(Evaluator)) {
		cached := sharedStart(previous, request.Body)
		cost.sent += float64(len(request.Body))
		cost.priced += float64(len(request.Body)-cached) + float64(cached)/10
		previous = request.Body
	}
	return cost
}

// sharedStart counts the bytes that a provider could serve from its cache. A provider puts the tools before the messages, unlike a request.
func sharedStart(previous, body string) int {
	shared := 0
	for shared < min(len(previous), len(body)) && previous[shared] == body[shared] {
		shared++
	}
	if at := strings.LastIndex(body, `"tools":`); at >= shared && strings.HasSuffix(previous, body[at:]) {
		shared += len(body) - at
	}
	return shared
}

func (b *bench) freshContexts() {
	const tasks = 100
	fresh := piGoal
	fresh.prompt = "/goal --fresh " + objective
	ratio := func(a, b float64) string { return fmt.Sprintf("%.2f×", a/b) }

	ours := b.longPlan(fresh, tasks, "worker")
	base := b.longPlan(bare, tasks, "worker")
	row("With --fresh, all request bytes of 100 tasks that each read 20 kB; Pi never compacts", ratio(ours.sent, base.sent), "", "0.2×")
	row("The same, with cached input at a tenth", ratio(ours.priced, base.priced), "", "")

	// The judge is only a model with a smaller window.
	ours = b.longPlan(fresh, tasks, "judge")
	base = b.longPlan(bare, tasks, "judge")
	row("With --fresh, the 100 tasks in a window of 200,000 tokens, where Pi compacts", ratio(ours.sent, base.sent), "", "")
	row("The same, with cached input at a tenth", ratio(ours.priced, base.priced), "", "")
}
