package view_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
	"pi-goal/internal/workspace"
	"pi-goal/view"
	"pi-goal/view/report"
	"pi-goal/view/screen"
)

func ruled(met ruling.Met, reason string) goal.Audited {
	ruled := &ruling.Ruling{Summary: "It prints NaN%.", Points: []ruling.Point{{ID: "R1", Met: met, Reason: reason}}}
	audit := goal.Audited{RulingResult: goal.RulingResult{Ruling: ruled}}
	audit.Verdict = audit.Judge()
	return audit
}

// lastCard returns the card of the last of the events.
func lastCard(t *testing.T, files *view.Files, events ...goal.Event) screen.Card {
	t.Helper()
	return screen.CardOf(goalAfter(t, "Fix it", events...), events[len(events)-1], files)
}

func TestNoHeadlineHoldsACodeOrARemark(t *testing.T) {
	for _, reason := range []goal.Reason{
		goal.StopUser, goal.StopBudget, goal.StopAborted, goal.StopInterrupted, goal.StopProvider, goal.StopAuditError,
		goal.StopInconclusive, goal.StopBlocked, goal.StopStalled, goal.StopMaxRounds, goal.StopUnmet,
	} {
		g := goalAfter(t, "Fix it", stopped(reason))
		markdown := report.Markdown(g, false, nil, nil)
		assert.True(t, view.IsReport(markdown), markdown)
		reportsHeadline, _, _ := strings.Cut(markdown, "\n")
		for _, headline := range []string{screen.CardOf(g, stopped(reason), nil).Title, reportsHeadline} {
			assert.Regexp(t, `Goal not complete: [a-z' ]+$`, headline)
			assert.NotContains(t, headline, "unmet")
		}
	}
	pass := lastCard(t, nil, ruled(ruling.Yes, "Fine."))
	assert.Equal(t, "✓ Goal verified", pass.Title)
	assert.Contains(t, pass.Body, "It prints NaN%.")
	assert.True(t, view.IsReport("## Goal not complete: max\\_rounds\n\n> Fix it"), "an earlier release wrote this")
}

func TestAFailedAuditGivesItsReasonsWholeAndOnce(t *testing.T) {
	reason := strings.Repeat("It fails. ", 390) + "The end."
	failed := ruled(ruling.No, reason)
	asked := failed
	asked.InToolCall = true
	round := goal.Started{Cause: goal.ByRound}

	assert.Contains(t, lastCard(t, nil, asked).Body, reason)
	assert.False(t, screen.HasCard(failed), "the stop or the round that follows has the card")
	assert.Contains(t, lastCard(t, nil, failed, round).Body, reason)
	assert.Empty(t, lastCard(t, nil, asked, failed, round).Body, "the worker's own audit has said it")
	status := screen.Status(goalAfter(t, "Fix it", failed, goal.Stopped{Stop: goal.Stop{Reason: goal.StopUnmet, Detail: reason}}), screen.Live{})
	assert.Equal(t, 1, strings.Count(status, "The end."))
}

func TestRoundsAfterAResumeAreCountedAgainstTheLimitThatWasSet(t *testing.T) {
	card := lastCard(t, nil, stopped(goal.StopUnmet), goal.Started{Cause: goal.ByResume}, goal.Started{Cause: goal.ByRound})
	assert.Equal(t, "● Round 3 (2 of 10 since the resume)", card.Title)
}

func TestInstalledFilesAreCountedAndComeLast(t *testing.T) {
	files := new(view.Files)
	for i := range 300 {
		files.Changed = append(files.Changed, view.ChangedFile{Path: fmt.Sprintf("app/node_modules/p%d/dist/index.js", i), Kind: workspace.Added})
	}
	files.Changed = append(files.Changed, view.ChangedFile{Path: "build/run.sh", Kind: workspace.Changed}, view.ChangedFile{Path: "src/a.js", Kind: workspace.Added})

	assert.Contains(t, lastCard(t, files, stopped(goal.StopUnmet)).Body, "build/run.sh, src/a.js (new), app/node_modules/ (300 files)\n")
	markdown := report.Markdown(goalAfter(t, "Fix it"), false, files, nil)
	assert.Contains(t, markdown, "`src/a.js`")
	assert.NotContains(t, markdown, "index.js")
}

func TestTheReportLeadsWithTheRulingsAndFoldsTheRest(t *testing.T) {
	lead, folded, isFolded := strings.Cut(report.Markdown(goalAfter(t, "Fix it", ruled(ruling.Yes, "It adds.")), false, nil, nil), "<details>")
	assert.True(t, isFolded)
	assert.Regexp(t, `(?s)^## Goal verified\n\n> Fix it.*It prints NaN%.*\| R1 \| The objective \| yes \| It adds`, lead)
	assert.Regexp(t, `(?s)### Contract.*### Spend.*</details>$`, folded)
}

func TestAnEditShowsWhatItChangedAndWhatItDropped(t *testing.T) {
	contract := goalAfter(t, "Fix it").Contract
	contract.Checks = []string{"npm test"}
	contract.Require = []string{"none of the API changes"}
	first := goal.Edited{Contract: contract}
	contract.Require = nil
	contract.Checks = []string{"npm run lint"}
	contract.Budget.Tokens = 5000
	contract.CheckTimeout = 1800
	second := goal.Edited{Contract: contract}

	card := screen.EditCard(goalAfter(t, "Fix it", first), goalAfter(t, "Fix it", first, second), second)
	assert.Equal(t, "Check      npm run lint\nTimeout    30m for each check or suite\nBudget     5,000 tokens\n"+
		"No longer  Require: none of the API changes\nNo longer  Check: npm test", card.Body)
}

func TestTheEndingShowsAnOutputThatNoCardHasShown(t *testing.T) {
	failed := func(files, output string, inToolCall bool) goal.Audited {
		run := testrun.Run{Command: "make", Exit: 1, Output: output}
		return goal.Audited{Evidence: []testrun.Run{run}, Faults: faults("It is red."), Fingerprint: hashes.Fingerprint(files), InToolCall: inToolCall}
	}
	asked := failed("a", "first error", true)
	stop := stopped(goal.StopUnmet)
	assert.NotContains(t, lastCard(t, nil, asked, failed("a", "first error", false), stop).Body, "first error")
	assert.Contains(t, lastCard(t, nil, asked, failed("b", "second error", false), stop).Body, "second error")
	assert.Contains(t, lastCard(t, nil, asked, goal.Requested{}, failed("a", "first error", false), stop).Body, "first error")
}
