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
	"pi-goal/internal/testrun"
	"pi-goal/internal/workspace"
	"pi-goal/view"
	"pi-goal/view/internal/given"
	"pi-goal/view/report"
	"pi-goal/view/screen"
	"pi-goal/view/worker"
)

// These tests hold for several readers at once.

func TestHostileTextStaysText(t *testing.T) {
	const hostile = "\x1b]0;x\x07\x1b[2J\r\n# H\n```\n<img src=x> [a](b) | \"] --> end `c` @someone"
	failed := testrun.Run{Command: hostile, Exit: 1, Output: hostile}
	audited := given.Audit(goal.Audited{Evidence: []testrun.Run{failed}, RulingResult: goal.RulingResult{Ruling: &ruling.Ruling{
		Summary: hostile, Points: []ruling.Point{{ID: "R1", Met: ruling.No, Reason: hostile}}, Findings: []ruling.Finding{{ID: "F1", Text: hostile}},
	}}})
	tasks := []task.Spec{{ID: "end", Title: hostile, Review: hostile}}
	for _, id := range []string{"a", "b", "c", "d", "e"} { // With fewer, no graph is drawn.
		tasks = append(tasks, task.Spec{ID: id, Check: "make", DependsOn: []string{"end"}})
	}
	g := given.Goal(t, goal.Contract{Objective: hostile},
		goal.Planned{Tasks: tasks}, goal.Shelved{ID: "end", State: task.Failed, Note: hostile},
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

func TestNoHeadlineHoldsACodeOrARemark(t *testing.T) {
	for _, reason := range []goal.Reason{
		goal.StopUser, goal.StopBudget, goal.StopAborted, goal.StopInterrupted, goal.StopProvider, goal.StopAuditError,
		goal.StopInconclusive, goal.StopBlocked, goal.StopStalled, goal.StopMaxRounds, goal.StopUnmet,
	} {
		g := given.Goal(t, goal.Contract{}, given.Stopped(reason))
		markdown := report.Markdown(g, false, nil, nil)
		assert.True(t, view.IsReport(markdown), markdown)
		reportsHeadline, _, _ := strings.Cut(markdown, "\n")
		for _, headline := range []string{screen.CardOf(g, given.Stopped(reason), nil).Title, reportsHeadline} {
			assert.Regexp(t, `Goal not complete: [a-z' ]+$`, headline)
			assert.NotContains(t, headline, "unmet")
		}
	}
	passed := given.Ruled(ruling.Yes, "Fine.")
	pass := screen.CardOf(given.Goal(t, goal.Contract{}, passed), passed, nil)
	assert.Equal(t, "✓ Goal verified", pass.Title)
	assert.Contains(t, pass.Body, "It prints NaN%.")
	assert.True(t, view.IsReport("## Goal not complete: max\\_rounds\n\n> Fix it"), "an earlier release wrote this")
	assert.True(t, view.IsReport("## Goal verified, with 1 accepted gap\n\n> Fix it"), "and this")
}

func TestInstalledFilesAreCountedAndComeLast(t *testing.T) {
	files := new(view.Files)
	for i := range 300 {
		files.Changed = append(files.Changed, view.ChangedFile{Path: fmt.Sprintf("app/node_modules/p%d/dist/index.js", i), Kind: workspace.Added})
	}
	files.Changed = append(files.Changed, view.ChangedFile{Path: "build/run.sh", Kind: workspace.Changed}, view.ChangedFile{Path: "src/a.js", Kind: workspace.Added})
	stop := given.Stopped(goal.StopUnmet)
	g := given.Goal(t, goal.Contract{}, stop)

	assert.Contains(t, screen.CardOf(g, stop, files).Body, "build/run.sh, src/a.js (new), app/node_modules/ (300 files)\n")
	markdown := report.Markdown(g, false, files, nil)
	assert.Contains(t, markdown, "`src/a.js`")
	assert.NotContains(t, markdown, "index.js")
}

func TestAnEditOutdatesWhatWasShown(t *testing.T) {
	edit := goal.Edited{Contract: goal.Contract{Objective: "Other words", MaxRounds: 1, CheckTimeout: 1}}
	for reason, now := range map[goal.Reason]string{goal.StopBudget: "has been raised", goal.StopUnmet: "has been changed"} {
		g := given.Goal(t, goal.Contract{}, given.Audit(goal.Audited{Faults: given.Faults("An old fault.")}), given.Stopped(reason), edit)
		assert.Contains(t, fmt.Sprint(screen.Draw(g, screen.Live{})), now)
		assert.NotContains(t, worker.Resumption(g), "An old fault.")
	}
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
	g := given.Goal(t, goal.Contract{Objective: strings.Repeat("x", 16_000)}, plan)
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
				g := given.Goal(b, goal.Contract{Objective: "Build it"}, plan)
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
