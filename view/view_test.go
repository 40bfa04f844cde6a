// Text stays text wherever it is shown, and replies stay small.
package view_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/internal/checklist"
	"pi-goal/internal/testrun"
	"pi-goal/view"
	"pi-goal/view/report"
	"pi-goal/view/screen"
	"pi-goal/view/worker"
)

func goalAfter(tb testing.TB, objective string, events ...goal.Event) *goal.Goal {
	tb.Helper()
	var g *goal.Goal
	contract := goal.Contract{Objective: objective, MaxRounds: 10, CheckTimeout: 600, Budget: goal.Spend{Tokens: 1000}}
	for _, event := range append([]goal.Event{goal.Set{Contract: contract}}, events...) {
		var err error
		g, err = goal.Apply(g, judged(event), time.Time{})
		require.NoError(tb, err)
	}
	return g
}

// judged gives an audit its verdict.
func judged(event goal.Event) goal.Event {
	if audit, isAudit := event.(goal.Audited); isAudit {
		audit.Verdict = audit.Judge()
		return audit
	}
	return event
}

func stopped(reason goal.Reason) goal.Event {
	return goal.Stopped{Stop: goal.Stop{Reason: reason, Detail: "The detail."}}
}

func TestTheScreenNamesEveryState(t *testing.T) {
	now := time.Time{}
	planned := goal.Planned{Tasks: []task.Spec{{ID: "a", Title: "First", Check: "make"}}}
	pass := goal.Audited{RulingResult: goal.RulingResult{Ruling: &ruling.Ruling{Points: []ruling.Point{{ID: "R1", Met: ruling.Yes}}}}}
	for _, c := range []struct {
		event        goal.Event
		live         screen.Live
		status, last string
	}{
		{planned, screen.Live{Running: true}, "working · 0/1 tasks", "○ a: First"},
		{planned, screen.Live{Doing: "make", Since: now, Now: now.Add(75 * time.Second)}, "verifying", "1m15s · make"},
		{planned, screen.Live{Waiting: "429", Until: now.Add(6 * time.Second)}, "waiting", "retry in 6s · 429"},
		{pass, screen.Live{}, "verified", "0 of 1,000 tokens"},
		{stopped(goal.StopUser), screen.Live{}, "paused", "next: /goal resume"},
		{stopped(goal.StopBudget), screen.Live{}, "out of budget", "next: /goal resume --tokens 2,000"},
		{stopped(goal.StopBlocked), screen.Live{}, "blocked", "--hint TEXT"},
		{stopped(goal.StopAuditError), screen.Live{}, "error", "/goal edit --auditor"},
		{stopped(goal.StopUnmet), screen.Live{}, "stopped", "--auto"},
	} {
		g := goalAfter(t, "Fix it")
		spent := int64(500)
		if c.status == "out of budget" {
			spent = 1000
		}
		g.Charge(spent, 0, now)
		g, err := goal.Apply(g, judged(c.event), now)
		require.NoError(t, err)
		drawn := screen.Draw(g, c.live)
		assert.Contains(t, drawn.Status, "goal: "+c.status)
		assert.Contains(t, drawn.Status, "00 of 1,000 tokens")
		assert.Contains(t, drawn.Panel[len(drawn.Panel)-1].Text, c.last)
	}
}

func TestHostileTextStaysText(t *testing.T) {
	const hostile = "\x1b]0;x\x07\x1b[2J\r\n# H\n```\n<img src=x> [a](b) | \"] --> end `c` @someone"
	failed := testrun.Run{Command: hostile, Exit: 1, Output: hostile}
	audited := goal.Audited{Evidence: []testrun.Run{failed}, RulingResult: goal.RulingResult{Ruling: &ruling.Ruling{
		Summary: hostile, Points: []ruling.Point{{ID: "R1", Met: ruling.No, Reason: hostile}}, Findings: []ruling.Finding{{ID: "F1", Text: hostile}},
	}}}
	g := goalAfter(t, hostile,
		goal.Planned{Tasks: []task.Spec{{ID: "end", Title: hostile, Review: hostile}}}, goal.Shelved{ID: "end", State: task.Failed, Note: hostile},
		goal.Offered{Check: hostile}, audited, goal.Stopped{Stop: goal.Stop{Reason: goal.StopUnmet, Detail: hostile}})

	drawn, markdown := screen.Draw(g, screen.Live{}), report.Markdown(g, false, nil, nil)
	shown := fmt.Sprint(drawn, screen.Status(g, screen.Live{}), screen.Outcome(g, nil), screen.CardOf(g, audited, nil), report.Markdown(g, true, nil, nil))
	assert.NotRegexp(t, "[\x1b\x07\r]", shown)
	assert.NotContains(t, fmt.Sprint(drawn), "\n")

	assert.NotContains(t, markdown, "\n# H")
	assert.Equal(t, 2, strings.Count(markdown, "\n```"), "only the graph is fenced")
	assert.Regexp(t, `(?m)^  n0\["✗ end[\w #;]*"\]$`, markdown)
	for line := range strings.Lines(markdown) {
		if !strings.HasPrefix(line, "| E1") { // That one holds a code span.
			assert.NotRegexp(t, `[^\\](<img|\[a\]|@someone)`, line)
		}
	}
	assert.Contains(t, report.Markdown(g, true, nil, nil), "\n````")
}

func TestTheReportHoldsOutputOnlyWhenAsked(t *testing.T) {
	g := goalAfter(t, "Fix it", goal.Offered{Check: "env"}, goal.Audited{Evidence: []testrun.Run{{Command: "env", Exit: 1, Output: "TOKEN=secret"}}, Faults: faults("red")})
	assert.NotContains(t, report.Markdown(g, false, nil, nil), "secret")
	assert.Contains(t, report.Markdown(g, true, nil, nil), "TOKEN=secret")
}

// wide plans tasks that each depend on the three before them.
func wide(tasks int, title string) goal.Planned {
	var plan goal.Planned
	for i := range tasks {
		spec := task.Spec{ID: fmt.Sprint("t", i), Title: title, Check: fmt.Sprint("make ", i)}
		for _, earlier := range plan.Tasks[max(i-3, 0):] {
			spec.DependsOn = append(spec.DependsOn, earlier.ID)
		}
		plan.Tasks = append(plan.Tasks, spec)
	}
	return plan
}

func TestWhatTheWorkerReadsIsSmallWhateverThePlan(t *testing.T) {
	plan := wide(2000, strings.Repeat("字", 4000))
	g := goalAfter(t, strings.Repeat("x", 16_000), plan)
	for _, id := range []string{"", "t1999"} {
		status, err := worker.Status(g, id)
		require.NoError(t, err)
		assert.Less(t, utf8.RuneCountInString(status), 8000)
	}
	reply, _ := worker.Reply(g, plan)
	assert.Equal(t, "Planned: 0/2000 tasks done. Ready: t0.", reply)
}

// BenchmarkGraphAction decides, applies, answers and redraws, as the plugin does for a tool call.
func BenchmarkGraphAction(b *testing.B) {
	for _, tasks := range []int{200, 2000} {
		plan := wide(tasks, "A title")
		rewire := func(to string) goal.Command {
			return goal.Plan{Tasks: []task.Patch{{ID: "t9", DependsOn: []string{to}}}}
		}
		for name, commands := range map[string][2]goal.Command{
			"claim": {goal.Claim{ID: "t0"}, goal.Shelved{ID: "t0", State: task.Failed, Note: "No"}},
			"plan":  {rewire("t0"), rewire("t1")},
		} {
			b.Run(fmt.Sprintf("%s/tasks=%d", name, tasks), func(b *testing.B) {
				g := goalAfter(b, "Build it", plan)
				b.ReportAllocs()
				for i := 0; b.Loop(); i++ {
					event, err := goal.Decide(g, commands[i%2])
					require.NoError(b, err)
					g, _ = goal.Apply(g, event, time.Time{})
					worker.Reply(g, event)
					screen.Draw(g, screen.Live{Running: true})
				}
			})
		}
	}
}

func TestAnEditOutdatesWhatWasShown(t *testing.T) {
	edit := goal.Edited{Contract: goal.Contract{Objective: "Other words", MaxRounds: 1, CheckTimeout: 1}}
	for reason, now := range map[goal.Reason]string{goal.StopBudget: "has been raised", goal.StopUnmet: "has been changed"} {
		g := goalAfter(t, "Fix it", goal.Audited{Faults: faults("An old fault.")}, stopped(reason), edit)
		assert.Contains(t, fmt.Sprint(screen.Draw(g, screen.Live{})), now)
		assert.NotContains(t, worker.Resumption(g), "An old fault.")
	}
}

func TestAReportFitsAPullRequest(t *testing.T) {
	var tasks []task.Spec
	for i := range 600 {
		tasks = append(tasks, task.Spec{ID: fmt.Sprint("t", i), Title: strings.Repeat("word ", 20), Check: "make test"})
	}
	markdown := report.Markdown(goalAfter(t, "Fix it", goal.Planned{Tasks: tasks}, stopped(goal.StopUnmet)), false, nil, nil)
	assert.Less(t, utf8.RuneCountInString(markdown), 65_536)
	assert.Contains(t, markdown, "0/600 done")
	assert.Contains(t, markdown, "### Spend")
}

func TestOnlyTheStartOfALongDiffIsKept(t *testing.T) {
	var start screen.DiffStart
	fmt.Fprintf(&start, "index 12..34\n+%s\n", strings.Repeat("x", 1_000_000))
	for range 1000 {
		fmt.Fprintln(&start, "+a line")
	}
	shown := start.Text(nil)
	assert.Equal(t, 399, strings.Count(shown, "+a line"))
	assert.Contains(t, shown, "and 601 more lines")
	assert.NotContains(t, shown, "index")
	assert.Less(t, len(shown), 5000)
}

func TestEveryItemThatAChangedPlanLosesIsNamed(t *testing.T) {
	var before []goal.Item
	for _, letter := range "abcdefghijklmnopqrstuvwxyz" {
		before = append(before, goal.Item{Text: "item " + string(letter)})
	}
	long := checklist.Change{Path: "notes.md", Gained: strings.Fields(strings.Repeat("line ", 50))}
	shown := view.PlanChanges(before, nil, []checklist.Change{long, {Path: "plan.md"}})
	for _, item := range before {
		assert.Contains(t, shown, "- "+item.Text)
	}
	assert.Contains(t, shown, "plan.md")
}

// faults returns one fault, which is shown as the given words.
func faults(words string) []goal.Fault {
	return []goal.Fault{{Kind: goal.FaultRecorded, Detail: words}}
}
