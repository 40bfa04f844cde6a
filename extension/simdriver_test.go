// What can happen in a simulation: the user's acts, and the steps of a run as the bridge reports them.
package extension

import (
	"context"
	"encoding/json"
	"time"

	"pi-goal/audit"
	"pi-goal/goal"
)

func (s *simulation) startPlugin() {
	s.beside, s.posted = nil, nil
	s.plugin = newPlugin(s.t.Context(), &s.simHost, world{
		now:       func() time.Time { return s.clock },
		spawn:     func(work func()) { s.beside = append(s.beside, work) },
		post:      func(f func()) { s.posted = append(s.posted, f) },
		workspace: func(string, string) audit.Workspace { return simFiles{host: &s.simHost} },
		sleep: func(ctx context.Context, d time.Duration) {
			if ctx.Err() == nil {
				s.clock = s.clock.Add(d)
			}
		},
	})
	s.reopen()
}

func (s *simulation) reopen() {
	s.armed = false
	_, err := s.plugin.open(openParams{Branch: s.branch, Running: s.running && s.watched})
	s.must(err == nil, "open: %v", err)
}

// advance takes one of the steps that are due, if any.
func (s *simulation) advance() bool {
	var due []*[]func()
	run := []func(){s.next}
	for _, queue := range []*[]func(){&s.beside, &s.posted, &run} {
		if len(*queue) > 0 && (*queue)[0] != nil {
			due = append(due, queue)
		}
	}
	if len(due) == 0 {
		return false
	}
	queue := pick(&s.simHost, due...)
	step := (*queue)[0]
	if *queue = (*queue)[1:]; queue == &run {
		s.next = nil
	}
	step()
	return true
}

func (s *simulation) anyGoal() string {
	h := &s.simHost
	return pick(h, "--auto ", "--auto ", "--auto --retry 20s ", "") + pick(h, "", "", "--tokens 900 ", "--time 9s ", "--rounds 2 ") + "--check make Fix it"
}

func (s *simulation) disturb() {
	switch s.random.IntN(10) {
	case 0:
		s.note("esc")
		s.abort()
	case 1:
		s.message()
	case 2:
		s.note("crash")
		s.checkReplay()
		if s.startPlugin(); s.retry != nil {
			s.next, s.retry = s.retry, nil
		}
	case 3:
		if !s.running {
			s.checkReplay()
			s.branch, s.stopped = s.branch+1, false
			s.records = s.records[:s.random.IntN(len(s.records)+1)]
			s.note("rewind to %d", len(s.records))
			s.reopen()
		}
	default:
		s.typeCommand(pick(&s.simHost, "pause", "clear", "status", "audit", "edit", "edit --no-auto", "edit --auto --tokens 300",
			"resume", "resume", "resume --auto --tokens none --time none", s.anyGoal(), s.anyGoal()))
	}
}

func (s *simulation) message() {
	s.note("message")
	s.records, s.armed = append(s.records, record{meter: s.meter(), user: true}), false
	if _, _ = s.plugin.userSpoke(struct{}{}); !s.running {
		s.beginRun(0)
	}
}

func (s *simulation) facts() facts { return facts{Meter: s.meter()} }

func (s *simulation) typeCommand(text string) {
	s.note("/goal %s", text)
	s.plugin.command(commandParams{facts: s.facts(), Text: text, Idle: !s.running, CanAsk: true, ToolAvailable: true}, func(o orders, err error) {
		s.must(err == nil, "/goal %s: %v", text, err)
		if o.Abort {
			s.abort()
		}
		if (text == "pause" || text == "clear") && o.Refusal == "" {
			s.stopped, s.armed = true, false
		}
		if o.Launch != nil && !s.running {
			s.stopped, s.armed = false, text != "audit"
			s.beginRun(o.Launch.Ticket)
		}
	})
}

// abort ends any wait of the run at once, as the bridge does.
func (s *simulation) abort() {
	if s.armed = false; !s.running {
		_, _ = s.plugin.userAborted(struct{}{})
		return
	}
	waiting := s.retry != nil
	s.aborted, s.retry, s.next = true, nil, s.settle
	if waiting {
		_, _ = s.plugin.userAborted(struct{}{})
	}
}

// ask sends one of the run's requests. then becomes the next step once it is answered.
func (s *simulation) ask(name string, send func(reply func(orders, error)), then func(orders)) {
	if !s.watched {
		s.next = func() { then(orders{}) }
		return
	}
	s.note("%s", name)
	answered := false
	s.retry = func() { s.ask(name, send, then) }
	send(func(o orders, err error) {
		s.must(err == nil && !answered, "%s: error %v, answered before: %t", name, err, answered)
		answered = true
		if s.aborted {
			return
		}
		if s.retry, s.next = nil, func() { then(o) }; o.Abort {
			s.abort()
		}
	})
}

func (s *simulation) beginRun(ticket int) {
	s.running, s.aborted, s.launched, s.watched = true, false, ticket != 0, ticket != 0 || s.shown.Watch
	s.next = func() {
		s.ask("start", func(reply func(orders, error)) { reply(s.plugin.startRun(startParams{s.facts(), ticket})) }, func(orders) { s.gate(nil) })
	}
}

func (s *simulation) gate(calls []goal.Call) {
	s.ask("gate", func(reply func(orders, error)) { s.plugin.gate(gateParams{s.facts(), calls}, reply) }, func(orders) {
		if s.chance(5) {
			s.note("compaction")
			s.spend(1)
			s.gate(nil)
			return
		}
		s.request()
	})
}

func (s *simulation) request() {
	g := s.plugin.branch.Goal
	s.must(!s.launched || !s.stopped, "a request after the user's stop")
	s.must(!s.launched || g.Working(), "a request after the goal stopped")
	if s.requests++; s.chance(15) {
		s.end(endParams{Error: "429"})
		return
	}
	if s.spend(0); s.chance(40) {
		s.end(endParams{Normal: true, Replied: true})
		return
	}
	s.files += pick(&s.simHost, 0, 0, 1)
	arguments := pick(&s.simHost, `{"action": "plan", "tasks": {"id": "a", "check": "make a"}}`, `{"action": "done", "id": "a"}`,
		`{"action": "done", "id": "a"}`, `{"action": "audit"}`, `{"action": "status"}`, `{"action": "status"}`, `{"action": "block", "note": "Help"}`)
	sent := false
	s.ask(arguments, func(reply func(orders, error)) {
		if sent {
			reply(orders{}, nil) // A tool call is not repeated after a crash.
			return
		}
		sent = true
		s.plugin.callTool(toolParams{s.facts(), json.RawMessage(arguments)}, func(_ toolResult, err error) { reply(orders{}, err) })
	}, func(orders) { s.gate([]goal.Call{{Digest: arguments}}) })
}

func (s *simulation) end(params endParams) {
	s.ask("end", func(reply func(orders, error)) { params.facts = s.facts(); s.plugin.endRun(params, reply) }, func(orders) {
		s.ask("next", func(reply func(orders, error)) { s.plugin.nextRound(s.facts(), reply) }, func(o orders) {
			if o.Message == "" {
				s.settle()
			} else {
				s.gate(nil)
			}
		})
	})
}

func (s *simulation) settle() {
	s.note("settled")
	if s.watched {
		_, err := s.plugin.settleRun(settledParams{s.facts(), s.aborted})
		s.must(err == nil, "settled: %v", err)
	}
	s.running, s.armed = false, false
}
