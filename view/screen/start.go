package screen

import (
	"cmp"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file tells the user what the tests showed before the work.

// adviceOnRunBefore says what to type if a run before the work gave no test results. Otherwise it returns "".
func adviceOnRunBefore(g *goal.Goal, before testrun.Run) string {
	_, isHeldBack := heldBackSuite(g, before.Command)
	switch {
	case isHeldBack:
		// The goal's first card has said how to run it.
	case before.Status == testrun.TimedOut:
		return "to give the tests longer: /goal edit --check-timeout " + longerTimeout(g)
	case g.IsUserCheck(before.Command):
		// The work is meant to make it pass.
	case before.WhyNoTests().Exists(), before.IsRed() && !before.Tests.AnyPassed():
		return "to name a command that runs the tests: /goal edit --suite CMD"
	}
	return ""
}

// testedBeforeCard tells the user at once if the tests cannot run, or take too long.
// A headless run shows only the title, so that holds the result of every run.
func testedBeforeCard(g *goal.Goal, e goal.TestedBefore) Card {
	var results []string
	var body, more page
	advice := ""
	for _, before := range view.RunsBeforeWork(g, e) {
		results = append(results, text.Line(before.Command, view.MaxTitle)+": "+view.ResultBeforeWork(before))
		if run := view.RedRunOf(before); run.HasMessages() && !before.Tests.AnyPassed() {
			// The message names the cause, which the user can often remove at once.
			body.failedRun(run)
		} else if failing := before.Tests.Failing(); len(failing) > 0 {
			body.Field("Failing", view.ListOfTests(testrun.IDs(failing)))
		}
		if before.Output != "" {
			more.Field("Output", shownOutput(before.Output))
		}
		advice = cmp.Or(advice, adviceOnRunBefore(g, before))
	}
	for _, refused := range e.Refused {
		body.Field("Refused", "the worker's command "+view.RefusedCommand(refused))
	}
	switch {
	case e.Unsafe != "":
		results = []string{"None are run, because the worker says: " + text.Line(e.Unsafe, view.MaxSentence)}
	case e.TooLate.Exists():
		results = []string{"Left to the audit, which tests the original files in a copy, because " + view.CauseInWords(e.TooLate)}
	case len(g.Suites()) == 0 && !g.FindsSuites():
		results = []string{"None are run, because the goal names none"}
	case len(g.Suites())+len(g.Tests.Found) == 0:
		results = []string{"None were found"}
	case len(results) == 0:
		results = []string{"They have been run already"}
	}
	card := Card{Tone: muted, Title: "Tests before the work · " + strings.Join(results, " · "), More: more.Text()}
	if advice != "" {
		card.Tone = warning
		body.Field("Next", advice)
	}
	card.Body = body.Text()
	return card
}
