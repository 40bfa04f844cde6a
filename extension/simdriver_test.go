// What can happen in a simulation: the user's acts, and the steps of a run as the bridge reports them.
package extension

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"pi-goal/internal/coroutine"
)

func (s *simulation) startPlugin() {
	s.endPlugin()
	ctx, cancel := context.WithCancel(s.t.Context())
	s.cancelPlugin = cancel
	s.plugin = newPlugin(ctx, &s.simHost, world{
		scheduler: new(coroutine.Scheduler),
		now:       func() time.Time { return s.clock },
		spawn:     func(work func()) { s.spawned = append(s.spawned, work) },
		post:      func(f func()) { s.posted = append(s.posted, f) },
		workspace: func(dir, _ string) files {
			if s.disk != nil {
				return openFiles(dir, "")
			}
			return simFiles{host: &s.simHost}
		},
		openFile: func(string) (io.ReadCloser, error) { return s.sessionFile(), nil },
		sleep: func(ctx context.Context, d time.Duration) {
			if ctx.Err() == nil {
				s.clock = s.clock.Add(d)
			}
		},
	})
	s.reopen()
}

// endPlugin lets the handlers of a plugin that has died run out, so that none is left suspended. Nothing of theirs reaches the session.
func (s *simulation) endPlugin() {
	if s.plugin == nil {
		return
	}
	s.cancelPlugin()
	for len(s.spawned)+len(s.posted) > 0 {
		steps := slices.Concat(s.spawned, s.posted)
		s.spawned, s.posted = nil, nil
		for _, step := range steps {
			step()
		}
	}
}

func (s *simulation) reopen() {
	s.armed = false
	s.opening = true
	s.atLimit = s.atLimit && s.restarting
	params := openParams{Branch: s.branch, Running: s.running && s.watched, Unfinished: s.unfinished, Restarted: s.restarting}
	s.restarting = false
	s.send("session/open", params, func(orders) { s.opening = false })
	// The host asks nothing more until the branch is open.
	for s.opening {
		s.must(s.advance(), "the branch never opens")
	}
	if s.unfinished {
		s.checkPassStands()
		s.unfinished = false
	}
}

// send makes a request as the host would, and gives then the orders that answer it.
func (s *simulation) send(method string, params any, then func(orders)) {
	raw, err := json.Marshal(params)
	s.must(err == nil, "%s: %v", method, err)
	p := s.plugin
	p.scheduler.Go(func() {
		// The coroutine would pass a panic on without its stack.
		defer func() {
			if cause := recover(); cause != nil {
				panic(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
			}
		}()
		result, err := p.handlers()[method](raw)
		if p.ctx.Err() != nil {
			return
		}
		s.must(err == nil, "%s: %v", method, err)
		o, _ := result.(orders)
		then(o)
	})
}

// advance takes one of the steps that are due, if any.
func (s *simulation) advance() bool {
	var due []*[]func()
	run := []func(){s.next}
	for _, queue := range []*[]func(){&s.spawned, &s.posted, &run} {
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
	return pick(h, "--auto ", "--auto ", "--auto --retry 20s ", "", "", "--audit-only ") + pick(h, "", "", "--tokens 900 ", "--time 9s ", "--rounds 2 ") +
		pick(h, "", "", "--fresh ", "--draft ") + pick(h, "", "", "", "--measure count --at-most 1 ", "--measure count --at-most 0.2x --keep-best ") + "--check make Fix it"
}

func (s *simulation) disturb() {
	switch s.random.IntN(13) {
	case 6:
		if !s.running {
			s.note("an extension wakes the worker")
			s.woken = true
			s.beginRun(0)
			s.woken = false
		}
	case 4:
		// Once the host has said that it is idle, a change is the user's own business.
		if s.running && !s.settling {
			s.note("files change from outside")
			s.files++
		}
	case 5:
		s.killHost()
	case 0:
		s.note("esc")
		s.abort()
	case 1:
		s.message()
	case 2:
		s.killPlugin()
	case 3:
		if !s.running {
			s.checkReplay()
			s.branch, s.stopped = s.branch+1, false
			s.records = s.records[:s.random.IntN(len(s.records)+1)]
			s.note("rewind to %d", len(s.records))
			s.unfinished = false
			s.reopen()
		}
	default:
		if g := s.plugin.branch.Goal; g != nil && !g.Unfinished() && s.chance(70) {
			s.typeCommand(pick(&s.simHost, "commit", "commit", "commit --hint Sign it --tokens none", "resume --hint More", "resume --auto --hint More", "edit --require More"))
			return
		}
		s.typeCommand(pick(&s.simHost, "commit", "pause", "clear", "status", "audit", "edit", "edit --no-auto", "edit --auto --tokens 300",
			"accept", "accept --auto", "resume --hint Try again", "edit --draft=false", "resume --fresh", "edit --measure count --at-least 7", "edit --measure none",
			"resume", "resume", "resume --auto --tokens none --time none", s.anyGoal(), s.anyGoal()))
	}
}

func (s *simulation) killHost() {
	if s.running && !s.settling {
		s.note("the host is killed")
		s.running, s.next, s.retry, s.stopped = false, nil, nil, false
		s.unfinished = s.watched
		s.startPlugin()
	}
}

func (s *simulation) killPlugin() {
	s.note("crash")
	s.checkReplay()
	s.restarting = true
	s.startPlugin()
	if s.retry != nil {
		s.next, s.retry = s.retry, nil
	}
}

func (s *simulation) message() {
	s.note("message")
	s.atLimit = false
	s.add(record{meter: s.meter(), user: true}, `"type":"message"`)
	s.armed = false
	s.plugin.userSpoke()
	if !s.running {
		s.beginRun(0)
	}
}

func (s *simulation) facts() facts { return facts{Meter: s.meter()} }

func (s *simulation) typeCommand(text string) {
	s.note("/goal %s", text)
	s.acceptTyped = s.acceptTyped || strings.HasPrefix(text, "accept")
	s.send("command/run", commandParams{facts: s.facts(), Text: text, Dir: s.disk.dir(), Idle: !s.running, CanAsk: true, ToolAvailable: true}, func(o orders) {
		if o.Abort {
			s.abort()
		}
		s.checkOutcomeOfCommit(strings.HasPrefix(text, "commit"), o)
		if (text == "pause" || text == "clear") && o.Refusal == "" {
			s.stopped, s.armed = true, false
		}
		if o.Launch != nil || text == "clear" {
			s.atLimit = false
		}
		if o.Refusal == "" && o.Launch == nil && strings.HasPrefix(text, "resume") && s.running {
			s.armed = true
		}
		if o.Launch != nil && !s.running {
			s.stopped, s.armed = false, text != "audit" && !strings.HasPrefix(text, "commit")
			s.beginRun(o.Launch.Ticket)
			s.isOfCommit = strings.HasPrefix(text, "commit")
		}
	})
}

// abort ends any wait of the run at once, as the bridge does.
func (s *simulation) abort() {
	s.armed = false
	if !s.running || s.settling {
		s.plugin.userAborted()
		return
	}
	waiting := s.retry != nil
	s.aborted, s.retry, s.next = true, nil, s.settle
	if waiting {
		s.plugin.userAborted()
	}
}

// ask sends one of the run's requests. then becomes the next step once it is answered.
func (s *simulation) ask(method string, params func() any, then func(orders)) {
	if !s.watched {
		s.next = func() { then(orders{}) }
		return
	}
	s.note("%s", method)
	s.retry = func() { s.ask(method, params, then) }
	if method == "tool/call" {
		// A tool call is not repeated after a crash.
		s.retry = func() { then(orders{}) }
	}
	s.send(method, params(), func(o orders) {
		if s.aborted {
			return
		}
		s.retry = nil
		s.next = func() { then(o) }
		if o.Abort {
			s.abort()
		} else if method == "run/gate" {
			s.checkBudget()
		}
	})
}

func (s *simulation) beginRun(ticket int) {
	s.running, s.aborted, s.launched, s.watched = true, false, ticket != 0, ticket != 0 || s.shown.Watch
	s.audited, s.isOfCommit = false, false
	byExtension := s.woken
	s.next = func() {
		// A run of the user's own is answered, also if an audit has reached a limit since the user typed.
		s.atLimit = s.atLimit && byExtension
		s.ask("run/start", func() any {
			return startParams{facts: s.facts(), Ticket: ticket, ByExtension: byExtension, Prompt: "Hello"}
		}, func(orders) { s.gate(nil) })
	}
}

func (s *simulation) gate(calls []finishedCall) {
	prolonged := s.prolonged
	s.prolonged = false
	if len(calls) > 0 && s.chance(10) {
		s.note("usage on a tool result")
		s.spend(0)
	}
	size := contextSize{Tokens: pick(&s.simHost, 1000, 90_000), Window: 200_000}
	s.ask("run/gate", func() any { return gateParams{facts: s.facts(), Calls: calls, Prolonged: prolonged, Context: size} }, func(o orders) {
		if o.Fresh != "" {
			s.must(s.isTireless || size.Tokens > 40_000, "the context was emptied too early")
			s.emptyContext()
		}
		if s.chance(5) {
			s.note("compaction")
			s.spend(1)
			s.gate(nil)
			return
		}
		s.request()
	})
}

func (s *simulation) emptyContext() {
	s.note("the context is emptied")
	s.seen["an emptied context"] = true
	s.spend(1)
	s.send("run/recap", s.facts(), func(orders) {})
}

func (s *simulation) request() {
	g := s.plugin.branch.Goal
	s.must(!s.atLimit, "a request past a limit")
	s.must(!s.launched || !s.stopped, "a request after the user's stop")
	s.must(!s.launched || g.Working(), "a request after the goal stopped")
	if s.isOfCommit {
		s.must(!s.stopped, "a request of a commit after the user's stop")
		if s.chance(50) {
			s.note("the worker commits")
			s.committed = s.fingerprint()
		}
	}
	if s.isTireless {
		s.requests++
		s.spend(0)
		s.gate([]finishedCall{{Tool: "bash", Digest: fmt.Sprint(len(s.lines))}})
		return
	}
	if s.requests++; s.chance(15) {
		s.end(endParams{Error: "429"})
		return
	}
	if s.spend(0); s.chance(40) {
		s.end(endParams{Normal: true, Replied: true})
		return
	}
	if s.shown.ReportTools {
		calls, work := s.disk.planWork()
		s.ask("run/tools", func() any { return toolsParams{s.facts(), calls} }, func(orders) {
			work()
			s.callTools()
		})
	} else {
		s.callTools()
	}
}

func (s *simulation) callTools() {
	g := s.plugin.branch.Goal
	s.files += pick(&s.simHost, 0, 0, 1)
	arguments := pick(&s.simHost, `{"action": "plan", "tasks": {"id": "a", "check": "make a"}}`, `{"action": "done", "id": "a"}`,
		`{"action": "done", "id": "a"}`, `{"action": "audit"}`, `{"action": "status"}`, `{"action": "start", "commands": ["make lint"]}`, `{"action": "block", "note": "Help"}`)
	if g.IsDrafting() && s.chance(60) || s.chance(3) {
		arguments = fmt.Sprintf(`{"action": "propose", "require": ["proposed-%d"], "commands": ["make proposed-%[1]d"]}`, len(s.story))
	}
	s.note("%s", arguments)
	params := func() any { return toolParams{s.facts(), json.RawMessage(arguments)} }
	s.ask("tool/call", params, func(orders) { s.gate([]finishedCall{{Tool: pick(&s.simHost, "goal", "bash"), Digest: arguments}}) })
}

func (s *simulation) end(params endParams) {
	current := func() any {
		params.facts = s.facts()
		return params
	}
	s.ask("run/end", current, func(orders) {
		if params.Normal && s.chance(15) {
			s.note("an extension's follow-up")
			s.prolonged = true
			s.gate(nil)
			return
		}
		s.ask("run/next", func() any { return s.facts() }, func(o orders) {
			if o.Fresh != "" {
				s.emptyContext()
			}
			if o.Message == "" {
				s.settle()
			} else {
				s.gate(nil)
			}
		})
	})
}

// settle tells the plugin that the run is over. The host is idle once that is answered.
func (s *simulation) settle() {
	s.note("settled")
	s.armed = false
	if !s.watched {
		s.running = false
		return
	}
	s.settling = true
	s.retry = s.settle
	s.send("run/settled", settledParams{s.facts(), s.aborted}, func(o orders) {
		s.checkOutcomeOfCommit(s.isOfCommit && !s.aborted, o)
		s.running, s.settling, s.retry = false, false, nil
		s.checkPassStands()
	})
}
