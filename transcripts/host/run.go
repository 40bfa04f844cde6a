package main

import (
	"context"
	"time"

	"github.com/tidwall/gjson"
)

// This file is Pi's loop of requests and tool calls, with the reports that bridge/run.ts makes of it.

// A run is the host's work from a prompt until it is idle.
type run struct {
	host       *host
	isReported bool
	hasOutcome bool // it is a round of the goal, and not chat
	abort      context.CancelFunc
	settled    chan struct{}

	// The host's lock guards these three.
	queued   []string // the user's messages
	waiting  []entry  // the plugin's messages
	deadline *time.Timer

	calls []fields // finished since the last gate
	// isCleared says that nothing has been spent since the plugin last allowed a request.
	isCleared bool
}

func (h *host) currentRun() *run {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.run
}

func (h *host) isReportingRun() bool {
	r := h.currentRun()
	return r != nil && r.isReported
}

func (h *host) newRun(isReported bool) (context.Context, *run) {
	ctx, abort := context.WithCancel(context.Background())
	r := &run{host: h, isReported: isReported, abort: abort, settled: make(chan struct{})}
	h.mu.Lock()
	h.run = r
	h.mu.Unlock()
	h.user.runChanged("agent_start")
	return ctx, r
}

// launch starts the run that the plugin has ordered.
func (h *host) launch(launch gjson.Result) *run {
	ctx, r := h.newRun(true)
	r.hasOutcome = true
	r.isCleared = true
	h.emptyContext(launch.Get("fresh").Str, "")
	if prompt := launch.Get("prompt").Str; prompt != "" {
		record("to the worker, as the user:", prompt)
		h.session.addMessage(textMessage("user", prompt))
	}
	h.tellWorker(launch.Get("message").Str)
	r.report(ctx, "run/start", fields{"ticket": launch.Get("ticket").Int()})
	h.recordScreen()
	go r.work(ctx)
	return r
}

// startChat starts a run that the user or another extension has prompted.
func (h *host) startChat(prompt entry) *run {
	isWatched := h.plugin.hasStarted() && h.shown().Get("watch").Bool()
	ctx, r := h.newRun(isWatched)
	orders := r.report(ctx, "run/start", fields{"byExtension": prompt.Type != "message", "prompt": prompt.Message.text()})
	r.hasOutcome = orders.Get("message").Str != ""
	h.session.add(prompt)
	go r.work(ctx)
	return r
}

// report tells the plugin of the run, and obeys its answer. An abort holds at once.
func (r *run) report(ctx context.Context, method string, params fields) gjson.Result {
	if !r.isReported {
		return gjson.Result{}
	}
	orders := r.host.askUntilAborted(ctx, method, params)
	r.host.obey(orders, "")
	return orders
}

func (h *host) askUntilAborted(ctx context.Context, method string, params fields) gjson.Result {
	if ctx.Err() != nil {
		return gjson.Result{}
	}
	answer, err := h.plugin.ask(ctx, method, params)
	h.awaitCommand(nil)
	if ctx.Err() != nil && err != nil {
		h.plugin.notify("user/abort")
		return gjson.Result{}
	}
	return must(answer, err)
}

// work goes on for as many rounds as the plugin orders, and then settles the run.
func (r *run) work(ctx context.Context) {
	h := r.host
	for goesOn := true; goesOn; {
		r.takeTurns(ctx)
		goesOn = ctx.Err() == nil && (len(h.queued()) > 0 || r.beginsNextRound())
	}
	r.deliver()
	orders := r.report(context.Background(), "run/settled", fields{"aborted": ctx.Err() != nil})
	r.deliver()
	if r.hasOutcome {
		h.conclude(orders.Get("outcome"))
	}
	if r.isReported {
		h.recordScreen()
	} else if h.shown().Get("hasGoal").Bool() {
		h.plugin.notify("files/look")
	}
	h.mu.Lock()
	h.run = nil
	h.mu.Unlock()
	h.user.runChanged("agent_settled")
	close(r.settled)
}

func (r *run) beginsNextRound() bool {
	orders := r.report(context.Background(), "run/next", fields{})
	r.host.emptyContext(orders.Get("fresh").Str, "")
	return orders.Get("message").Str != ""
}

// takeTurns asks the worker until it stops, and reports how it did.
func (r *run) takeTurns(ctx context.Context) {
	h := r.host
	var reply message
	hasReplied := false
	for goesOn := true; goesOn; {
		if !r.isCleared {
			r.gate(ctx, nil)
		}
		r.deliver()
		reply = h.askWorker(ctx)
		r.isCleared = false
		hasReplied = hasReplied || !reply.failed()
		r.useTools(ctx, reply)
		goesOn = !reply.failed() && (len(reply.calls()) > 0 || len(h.queued()) > 0)
	}
	r.report(ctx, "run/end", fields{"normal": !reply.failed(), "error": reply.ErrorMessage, "replied": hasReplied})
}

// gate asks whether the next request may start. contextUse is nil unless the plugin may want the context emptied.
func (r *run) gate(ctx context.Context, contextUse fields) {
	orders := r.report(ctx, "run/gate", fields{"calls": r.calls, "context": contextUse})
	r.host.emptyContext(orders.Get("fresh").Str, r.host.session.latest(isReply).ID)
	r.calls = nil
	r.isCleared = true
}

// deliver puts the messages that have waited on the branch.
func (r *run) deliver() {
	h := r.host
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, message := range r.waiting {
		h.session.add(message)
	}
	for _, text := range r.queued {
		h.session.addMessage(textMessage("user", text))
	}
	r.waiting, r.queued = nil, nil
}

// abortAt replaces the run's deadline, in Unix milliseconds. Zero is none. The caller must hold the host's lock.
func (r *run) abortAt(deadline int64) {
	if r.deadline != nil {
		r.deadline.Stop()
	}
	if deadline != 0 {
		r.deadline = time.AfterFunc(time.Until(time.UnixMilli(deadline)), r.abort)
	}
}
