// A seeded simulation of the plugin under a host that does things in any order
// that Pi could. A failure names its seed and prints what happened.
package extension

import (
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"pi-goal/goal"
	"pi-goal/session"
	"pi-goal/view/screen"
)

var sequences = flag.Uint64("sequences", 250, "how many sequences to simulate")

func TestSimulation(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for seed := range *sequences {
		maps.Copy(seen, simulate(t, seed))
	}
	for _, what := range []string{"audited", "round", "answer", "accepted", "an accepted term in use", "an emptied context", "checkpoint", "measured", "restored", "undo_offered", "spent_elsewhere",
		"a follow-up", "outdated", "commit_requested", "a commit that holds"} {
		if !seen[what] {
			t.Errorf("no sequence has had this: %s", what)
		}
	}
}

type simulation struct {
	simHost
	t            *testing.T
	seed         uint64
	story        []string
	plugin       *plugin
	cancelPlugin func()

	spawned, posted  []func() // the plugin's pending work
	next             func()   // the run's next step, unless it waits for the plugin
	retry            func()   // what the bridge does if the plugin dies while it waits
	running          bool
	launched         bool // the run is the goal's own
	isOfCommit       bool // the run is that of /goal commit
	watched          bool
	aborted          bool
	woken, prolonged bool // by another extension
	atLimit          bool // the goal has stopped at a limit, and the user has typed nothing since
	audited          bool // during the latest run
	opening          bool
	restarting       bool // the plugin has died, and the host has not
	unfinished       bool // the host was killed during the branch's last run
	settling         bool // the run is over, and the host waits for the plugin's last answer

	isTireless bool // the worker never ends its turn, and never repeats a call

	armed    bool // the user has set or resumed, and nothing has disarmed it since
	stopped  bool // the user's stop has been acknowledged
	requests int  // since the last round began

	acceptTyped bool            // and no proposal has been accepted since
	seen        map[string]bool // what has happened, so that no rule holds only because it was never put to the test
}

func newSimulation(t *testing.T, seed uint64) *simulation {
	t.Helper()
	s := &simulation{t: t, seed: seed, seen: map[string]bool{}}
	s.simHost = simHost{random: rand.New(rand.NewPCG(seed, 0)), clock: time.UnixMilli(1e12), stored: s.onStored, used: s.checkOnlyAcceptedTerms, evaluatorAsked: func() {
		s.must(!s.stopped && s.plugin.branch.Goal.IsActive(), "the evaluator was asked after a stop")
		s.checkBudget()
	}}
	s.tokensUsed = map[int]int64{}
	s.isActive = func() bool { return s.plugin.branch.Goal.IsActive() }
	s.startPlugin()
	return s
}

func simulate(t *testing.T, seed uint64) (seen map[string]bool) {
	t.Helper()
	s := newSimulation(t, seed)
	defer func() {
		if cause := recover(); cause != nil {
			s.must(false, "panic: %v\n%s", cause, debug.Stack())
		}
	}()
	s.typeCommand(s.anyGoal())
	calm := pick(&s.simHost, 60, 85, 97)
	for range 120 {
		if !s.chance(calm) || !s.advance() {
			s.disturb()
		}
		s.checkRule()
	}
	s.finish()
	return s.seen
}

func (s *simulation) advanceUntil(reached func() bool) {
	for !reached() {
		s.must(s.advance(), "nothing is left to happen")
	}
}

// finish lets all that is under way come to its end.
func (s *simulation) finish() {
	for steps := 0; s.advance(); steps++ {
		s.must(steps < 5000, "the loop does not end")
		s.checkRule()
	}
	s.must(!s.running, "the host waits for an answer that will never come")
	s.checkReplay()
}

func (s *simulation) note(format string, args ...any) {
	s.story = append(s.story, fmt.Sprintf(format, args...))
}

func (s *simulation) must(holds bool, format string, args ...any) {
	if !holds {
		s.t.Fatalf("seed %d: %s\n%s", s.seed, fmt.Sprintf(format, args...), strings.Join(s.story[max(len(s.story)-25, 0):], "\n"))
	}
}

// What must hold.

func (s *simulation) checkRule() {
	g, p := s.plugin.branch.Goal, s.plugin
	s.must(p.branch.Damage == nil, "damage: %v", p.branch.Damage)
	if g != nil {
		s.checkOnlyAcceptedTerms(strings.Join(slices.Concat(g.Require, g.Checks), " "))
		s.must(g.IsDrafting() == s.shown.ReadOnly, "the worker's tools are blocked outside a draft, or free in one")
	}
	if g != nil && g.State == goal.Complete && p.run != nil {
		s.launched = false // What is left of the run is the worker's summary.
	}
	if !g.Unfinished() {
		s.atLimit = false // The user's audit may have verified a goal that had stopped at a limit.
		return
	}
	s.must(g.Run == "" || s.running, "the goal says that it runs, and nothing does")
	if g.Run == "" && p.job == nil {
		s.must(g.Stop != nil && slices.ContainsFunc(s.shown.Panel, func(l screen.Line) bool { return strings.Contains(l.Text, "next: ") }),
			"nothing runs, and the screen shows no way on: %v", s.shown)
	}
	if isBusy := len(s.shown.Panel) > 0 && strings.ContainsAny(s.shown.Panel[0].Text, "◔◐"); isBusy {
		s.must(p.job != nil && len(s.spawned)+len(s.posted) > 0, "the screen waits for nothing")
	}
}

// checkBudget must hold whenever a request is allowed to start.
func (s *simulation) checkBudget() {
	if g := s.plugin.branch.Goal; g.IsActive() && g.Budget.Tokens > 0 {
		used := s.tokensUsed[s.goalLine()]
		s.must(used < g.Budget.Tokens, "a request starts after %d of %d tokens, on all branches", used, g.Budget.Tokens)
	}
}

var proposedTerm = regexp.MustCompile(`proposed-\d+`)

// checkOnlyAcceptedTerms must hold of the contract, of each command that runs, and of all that the evaluator is told.
func (s *simulation) checkOnlyAcceptedTerms(text string) {
	if !proposedTerm.MatchString(text) {
		return
	}
	var lastProposed string
	accepted := map[string]bool{}
	for _, r := range s.records {
		switch {
		case r.entry == nil:
		case gjson.GetBytes(r.entry.Data, "type").Str == "proposed":
			lastProposed = proposedTerm.FindString(string(r.entry.Data))
		case gjson.GetBytes(r.entry.Data, "type").Str == "accepted":
			accepted[lastProposed] = true
		}
	}
	for _, term := range proposedTerm.FindAllString(text, -1) {
		s.must(accepted[term], "%s is in use, and the user has not accepted it", term)
		s.seen["an accepted term in use"] = true
	}
}

// checkPassStands must hold whenever the host is idle after the run that earned a pass.
func (s *simulation) checkPassStands() {
	if g := s.plugin.branch.Goal; g.PassedInRun() && s.audited {
		s.must(g.Audits.Last.Fingerprint == s.fingerprint(), "complete on the files %s, which are now %d", g.Audits.Last.Fingerprint, s.files)
	}
}

// checkOutcomeOfCommit must hold of each answer, because a script may push once a commit has exited 0.
func (s *simulation) checkOutcomeOfCommit(isOfCommit bool, o orders) {
	if g := s.plugin.branch.Goal; isOfCommit && o.Outcome != nil && o.Outcome.Complete {
		s.must(g.State == goal.Complete && g.Audits.Last.Fingerprint == s.committed, "a commit succeeds, and HEAD does not hold the audited files")
		s.seen["a commit that holds"] = true
	}
}

func (s *simulation) onStored(data session.Data) {
	s.note("  stored %s %s", data.Type, data.Event)
	s.seen[data.Type] = true
	s.seen[gjson.GetBytes(data.Event, "cause").Str] = true
	if data.Type == "accepted" {
		s.must(s.acceptTyped, "a proposal was accepted, and not by the user")
		s.acceptTyped = false
	}
	s.onStoredAfterPass(data)
	s.audited = s.audited || data.Type == "audited"
	if data.Type == "accepted" {
		s.atLimit = false // The user's acceptance replaces the stop, also if another command overtakes its launch.
	}
	if data.Type == "stopped" {
		reason := goal.Reason(gjson.GetBytes(data.Event, "reason").Str)
		s.atLimit = reason == goal.StopBudget || reason == goal.StopMaxRounds
	}
	switch cause := gjson.GetBytes(data.Event, "cause").Str; {
	case cause == "round" || cause == "retry":
		s.must(s.armed, "a round that nothing armed")
		s.must(s.requests > 0, "a doubled round")
		s.requests = 0
	case cause == "extension":
		s.must(!s.stopped && s.plugin.branch.Goal.RoundsUsed() < s.plugin.branch.Goal.MaxRounds, "an extension's round after a stop, or past --rounds")
	case cause == "call":
		s.must(!s.stopped && !s.aborted && s.requests > 0, "a call was asked for after a stop, or twice")
		s.requests = 0
	case data.Type == "stopped" && s.running:
		s.armed = false
	}
}

func (s *simulation) onStoredAfterPass(data session.Data) {
	if gjson.GetBytes(data.Event, "followUp").Exists() {
		s.seen["a follow-up"] = true
	}
	if s.plugin.branch.Goal.IsCommitting() && s.isOfCommit && s.running {
		s.must(!slices.Contains([]string{"reopened", "audited", "started"}, data.Type), "the run of a commit has changed the goal")
	}
}

func (s *simulation) checkReplay() {
	var replayed session.Branch
	page, _ := s.entries(s.t.Context(), 0)
	for _, entry := range page.Entries {
		replayed.Replay(entry)
	}
	replayed.Advance(page.Meter)
	s.plugin.advance(page.Meter)
	s.must(replayed.Damage == nil, "replay is damaged: %v", replayed.Damage)
	// Unlike its JSON, the goal itself holds the tasks' states and all else that is unexported.
	live := s.plugin.branch.Goal
	s.must(reflect.DeepEqual(live, replayed.Goal), "replay differs:\n%+v\n%+v", live, replayed.Goal)
}

// Sequences that found faults.

func TestClearingDuringChatLeavesTheChatAlone(t *testing.T) {
	s := newSimulation(t, 0)
	s.typeCommand("--check make Fix it")
	s.advanceUntil(func() bool { return s.plugin.branch.Goal != nil })
	s.abort()
	s.finish()
	s.message()
	s.advance()
	s.typeCommand("clear")
	s.finish()
	s.must(!s.aborted, "the chat was aborted")
}

func TestAMessageBeforeTheRunBeginsDisarmsIt(t *testing.T) {
	s := newSimulation(t, 0)
	s.typeCommand("--auto --check make Fix it")
	s.advanceUntil(func() bool { return s.running })
	s.message()
	s.advance()
	s.must(s.plugin.branch.Goal.Auto && !s.plugin.run.IsAutomatic(), "the run is armed")
	s.finish()
}

func TestOneLaunchCannotStandInForAnother(t *testing.T) {
	s := newSimulation(t, 0)
	s.typeCommand("--auto First")
	s.advanceUntil(func() bool { return s.running })
	s.plugin.launch(goal.Set{Contract: goal.Contract{Objective: "Second", MaxRounds: 1, CheckTimeout: 1}}, "", "")
	s.finish()
	s.must(s.aborted && s.plugin.branch.Goal == nil, "a goal was set")
}

// Safeguards that random sequences seldom reach.

// simulationUntil returns the first of a goal's undisturbed runs that reaches a state.
func simulationUntil(t *testing.T, typed string, reached func(*simulation) bool) *simulation {
	t.Helper()
	for seed := range uint64(1000) {
		s := newSimulation(t, seed)
		s.typeCommand(typed)
		for s.advance() {
			if reached(s) {
				return s
			}
		}
	}
	t.Fatal("no run reached the state")
	return nil
}

func TestAPassFallsIfTheFilesChangeBeforeEscEndsTheRun(t *testing.T) {
	s := simulationUntil(t, "--check make Fix it", func(s *simulation) bool { return s.plugin.branch.Goal.PassedInRun() })
	s.files++
	s.abort()
	s.finish()
	s.must(s.plugin.branch.Goal.Unfinished(), "the pass stands")
}

func TestASpentBudgetStopsTheNextRequest(t *testing.T) {
	for seed := range uint64(20) {
		s := newSimulation(t, seed)
		s.typeCommand("--tokens 1 --check make Fix it")
		s.finish()
		s.must(s.requests <= 1, "%d requests", s.requests)
	}
}

func TestEveryGoalEndsThoughItsWorkerNeverStops(t *testing.T) {
	t.Parallel()
	for seed := range max(*sequences/100, 12) {
		s := newSimulation(t, seed)
		s.isTireless = true
		s.typeCommand(pick(&s.simHost, "--auto ", "--auto --fresh ", "--auto --measure count --at-most 1 ", "--draft ") + "--rounds 2 --check make Fix it")
		for steps := 0; s.advance(); steps++ {
			s.checkRule()
			s.must(s.requests <= 300 && steps < 20_000, "the round does not end")
		}
		// A measure that gives no value at the start sets no goal.
		g := s.plugin.branch.Goal
		s.must(!s.running && (g == nil || g.Rounds <= 2), "the goal does not end")
		s.checkReplay()
	}
}

func TestACommitEndsThoughItsWorkerNeverStops(t *testing.T) {
	s := simulationUntil(t, "--check make Fix it", func(s *simulation) bool { return !s.running && s.plugin.branch.Goal.PassedInRun() })
	s.isTireless, s.requests = true, 0
	s.typeCommand("commit")
	s.finish()
	s.must(s.requests == 300 && s.seen["commit_checked"], "%d requests", s.requests)
}

func TestGoingBackRefundsNothingInASessionWithoutAFile(t *testing.T) {
	s := simulationUntil(t, "--auto --tokens 300 --check make Fix it", func(s *simulation) bool {
		return !s.running && s.plugin.branch.Goal.StoppedAtLimit()
	})
	s.plugin.openFile = func(string) (io.ReadCloser, error) { return nil, fs.ErrNotExist }
	s.typeCommand("clear")
	s.records = s.records[:1]
	s.reopen()
	s.typeCommand("resume")
	s.finish()
	s.must(s.seen["spent_elsewhere"] && !s.seen["resume"], "the goal was resumed")
}

func TestARunWhoseEndCannotBeStoredIsToldOfAndCanBeResumed(t *testing.T) {
	s := newSimulation(t, 0)
	s.typeCommand("--check make Fix it")
	s.advanceUntil(func() bool { return s.plugin.branch.Goal != nil })
	s.running, s.next, s.diskIsFull = false, nil, true
	var answer orders
	s.send("run/settled", settledParams{facts: s.facts()}, func(o orders) { answer = o })
	s.advanceUntil(func() bool { return answer.Warning != "" })
	s.must(strings.Contains(answer.Warning, "no space") && answer.Outcome == nil, "the answer is %+v", answer)

	s.diskIsFull = false
	s.typeCommand("resume")
	s.finish()
	s.must(s.seen["resume"], "the goal was not resumed")
}
