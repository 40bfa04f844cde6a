package worker_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/goal/task"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/text"
	"pi-goal/view/internal/given"
	"pi-goal/view/worker"
)

// A message is checked for the parts that it must have, in their order, and for those that it must not have.
type message struct {
	got        string
	has, lacks []string
}

func assertMessages(t *testing.T, messages map[string]message) {
	t.Helper()
	for name, m := range messages {
		rest := m.got
		for _, part := range m.has {
			assert.Contains(t, rest, part, name)
			_, rest, _ = strings.Cut(rest, part)
		}
		for _, part := range m.lacks {
			assert.NotContains(t, m.got, part, name)
		}
	}
}

func parts(texts ...string) []string { return texts }

var noSuite = []string{goal.SuiteNone}

func TestABriefHoldsOnlyTheTermsThatApply(t *testing.T) {
	full := goal.Set{
		Contract: goal.Contract{
			Require: []string{"It adds"}, Items: []goal.Item{{Text: "Release", File: "plan.md"}}, Checks: []string{"lint"},
			Protect: []string{"a", "b"}, KeepTests: true, FreshContext: true,
		},
		Found:     []suites.Suite{{Candidates: []string{"make"}}, {Candidates: []string{"e2e"}, ReachesOut: "docker"}, {Candidates: []string{"tox"}, NotInstalled: true}},
		Inherited: suites.Leftovers{Broken: suites.Tests{"make": {{Name: "old"}}}},
	}
	draft := given.Goal(t, goal.Contract{Draft: true, Checks: []string{"lint"}}, goal.Proposed{Require: []string{"It adds"}, Commands: []string{"make"}, Note: "Which?"})
	keepBest := given.Values(t, 24)
	keepBest.KeepBest = true
	auditOnly := given.Goal(t, goal.Contract{AuditOnly: true})
	assertMessages(t, map[string]message{
		"every term": {worker.Opening(given.After(t, full)), parts("now your goal. It is complete only", "Also required (R2): It adds\n", "Read the plan in plan.md", "its 1 open item,",
			"Must exit 0: lint\n", "matching: a, b\n", "The existing tests", "finished, call audit.\nIf you must wait for CI", "Never weaken", "Your context is emptied", "break one: make\n", "must pass again: old.", "Call start"), parts("Release")},
		"no term": {worker.Opening(given.Goal(t, goal.Contract{Suite: noSuite})), parts("giving `check` (a command that proves the work)"),
			parts("plan in", "matching", "existing tests", "emptied", "project's tests", "earlier attempt", "Call start", "number")},
		"a suite":          {got: worker.Opening(given.Goal(t, goal.Contract{Suite: []string{"unit"}})), has: parts("only for what the tests do not prove")},
		"no suite yet":     {got: worker.Opening(given.Goal(t, goal.Contract{})), has: parts("fails if you break one.\n")},
		"a measure":        {worker.Opening(given.Values(t, 24)), parts("must be at most 0 (at the start: 24): size\nThe audit measures it."), parts("undone")},
		"keep the best":    {got: worker.Opening(keepBest), has: parts("since the best are undone")},
		"audit only":       {worker.Opening(auditOnly), parts("only an audit"), parts("now your goal")},
		"resumed to audit": {worker.Resumption(auditOnly), parts("only an audit"), parts("resumed")},
		"a draft": {worker.Opening(draft), parts("now your goal.\nThe goal is a draft", "Must exit 0: lint",
			"last proposal:\n| Require    It adds\n| Check      make\n| Question   Which?\n", "action propose"), parts("call audit")},
		"an edited draft":    {got: worker.Amended(draft), has: parts("Its objective is now:\n\nFix it\n\n", "action propose")},
		"a resumed draft":    {worker.Resumption(draft), parts("resumed the goal:\n\nFix it\n\n", "action propose"), parts("call audit")},
		"an edit":            {got: worker.Amended(given.After(t, full)), has: parts("and no others:\n\nFix it\n\nAlso required", "break one: make")},
		"a resume":           {got: worker.Resumption(given.After(t, full)), has: parts("Fix it\n\nAlso required", "break one: make", "Finish the work")},
		"an acceptance":      {got: worker.Acceptance(given.After(t, full)), has: parts("The goal is:\n\nFix it\n\nIt is complete only", "Must exit 0: lint")},
		"a draft's reply":    {got: worker.Answered(draft), has: parts("still a draft")},
		"a question's reply": {got: worker.Answered(auditOnly), has: parts("reply to your question")},
	})
}

func TestARoundSaysWhatIsLeft(t *testing.T) {
	round := goal.Started{Cause: goal.ByRound}
	call := goal.Started{Cause: goal.ByCall}
	failed := given.Ruled(ruling.No, "Wrong.")
	planned := goal.Planned{Tasks: []task.Spec{{ID: "a", Check: "lint"}, {ID: "b", Check: "make"}}}
	red := goal.TaskChecked{ID: "b", Outcome: goal.CheckFailed, Evidence: new(given.Red("make", "x"))}
	asks := given.Audit(goal.Audited{Faults: given.Faults("Red."), Proof: suites.Proof{AsksForCommand: true, Gaps: []suites.Gap{
		{Kind: suites.GapNonePassed, Command: "open"}, {Kind: suites.GapNonePassed, Command: "accepted", Accepted: true}, {Kind: suites.GapLost, Command: "lost"},
	}}})
	after := func(events ...goal.Event) *goal.Goal { return given.Goal(t, goal.Contract{}, events...) }
	assertMessages(t, map[string]message{
		"a failed audit": {worker.Round(after(failed, round), round), parts("(round 2 of 10).\nYour last round brought nothing new. If you must wait for CI", "The audit failed (R1 is the objective):\n- R1: Wrong.\nFinish the work"), parts("Tasks")},
		"open tasks": {worker.Round(after(failed, planned, red, round), round),
			parts("Tasks: 0/2 done.\n- b (active; its check exited 1)\n- a (ready)\nFailing in `make`:\n| x\n|   x is wrong\nFinish"), parts("Wrong.")},
		"a call":    {got: worker.Round(after(failed), call), has: parts("only inside a tool call")},
		"a command": {worker.Round(after(asks), call), parts("- `open` fails", "Name a command", "Give it as `check`, in a call of the goal tool"), parts("accepted", "lost")},
		"a draft":   {got: worker.Round(given.Goal(t, goal.Contract{Draft: true}), round), has: parts("still waits for your proposal")},
		"a retry":   {got: worker.Round(after(), goal.Started{Cause: goal.ByRetry, Wait: 1}), has: parts("A provider error")},
		"values":    {got: worker.Round(given.Values(t, 24, 3), round), has: parts("Values: 24 → 3 · best 24 · target at most 0.\n3 does not count as the best, because no audit")},
	})
}

func TestTheWorkerIsToldOfAnUndoOnce(t *testing.T) {
	left := measure.UndoneFiles{Left: text.Shorten([]string{"notes.md"}, 1)}
	withheld := measure.Obstacle{Kind: measure.HeadMoved}
	undone := func(undo measure.Undo) *goal.Goal {
		g := given.Values(t, 1, 2)
		undo.Why = measure.Flaw{Kind: measure.FlawBrokenTest}
		g.Values.Undo = &undo
		return g
	}
	assertMessages(t, map[string]message{
		"undone":     {worker.Resumption(undone(measure.Undo{Round: 1})), parts("was undone, because a test is broken. The files are the best ones"), parts("These")},
		"in part":    {got: worker.Resumption(undone(measure.Undo{Round: 1, Files: left})), has: parts("was partly undone, because a test is broken.", "user's edits: notes.md.")},
		"withheld":   {worker.Resumption(undone(measure.Undo{Round: 1, Withheld: withheld})), parts("was not undone, although a test is broken."), parts("These", "best ones")},
		"in the way": {got: worker.Resumption(undone(measure.Undo{Round: 1, Withheld: withheld, Files: left})), has: parts("could not be put back: notes.md.")},
		"earlier":    {got: worker.Resumption(undone(measure.Undo{Round: 0})), lacks: parts("undone")},
	})
	assert.Contains(t, worker.Undone(undone(measure.Undo{Round: 1})), "was undone")
	assert.Empty(t, worker.Undone(undone(measure.Undo{Round: 1, Withheld: withheld})))
}

func TestAShortNoticeIsEmptyUnlessItHasNews(t *testing.T) {
	assert.Empty(t, worker.ChangedBefore(goal.Edited{}))
	assert.Empty(t, worker.PlanAmended(""))
	assert.Equal(t, "No label.", worker.WithLabelsExplained("No label."))
	moved := &timeline.Files{FileState: hashes.FileState{Commit: "0123456789abcdef"}}
	nearlySpent := goal.BudgetUse{Spent: goal.Spend{Tokens: 80, Cost: 1}, Limit: goal.Spend{Tokens: 100, Cost: 2}}
	assertMessages(t, map[string]message{
		"an edit":   {got: worker.ChangedBefore(goal.Edited{AcceptRed: true, Baseline: moved}), has: parts("accepted the tests that were red", "commit 0123456789ab.")},
		"a plan":    {got: worker.PlanAmended("+ a"), has: parts("changed the plan", "\n| + a")},
		"a secret":  {got: worker.WithLabelsExplained("x [secret 0123ab]"), has: parts("x [secret 0123ab]\n\n[secret 0123ab] stands for a secret")},
		"a budget":  {got: worker.BudgetWarning(nearlySpent), has: parts("nearly spent (80 of 100 tokens),")},
		"a restore": {got: worker.Restored(timeline.Checkpoint{ID: "2", Round: 3}, []string{"a", "b"}), has: parts("as they were in round 3.", "them: a, b.")},
	})
}

func TestARecapNamesEveryTryWithinABoundedSize(t *testing.T) {
	recapAfter := func(tries int) string {
		g := given.Values(t, 24)
		for round := 1; round <= tries; round++ {
			g.Values.Add(given.Measurement(float64(100+round), ""), hashes.Fingerprint(fmt.Sprint(round)), round, nil)
			g.Values.RecordIdea(round, fmt.Sprintf("idea-%d\n%s", round, strings.Repeat("and more ", 30)))
		}
		return worker.Recap(g, worker.Conversation{}, nil)
	}
	recap := recapAfter(300)
	for round := 1; round <= 300; round++ {
		assert.Regexp(t, fmt.Sprintf(`\n%d: idea-%[1]d and.* → %d`, round, 100+round), recap)
	}
	longest := recapAfter(2000)
	assert.Contains(t, longest, "the first 1700")
	assert.Less(t, len(longest), 36_000)
}
