package view

import (
	"cmp"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file puts into words what the worker's call of start has shown.

// shownRuns returns the runs that are worth telling of. Where one of several commands for a suite worked, the others are not.
func shownRuns(g *goal.Goal, e goal.TestedBefore) []goal.RunBefore {
	return slices.DeleteFunc(slices.Clone(e.Runs), func(before goal.RunBefore) bool {
		return slices.ContainsFunc(g.Suites(), func(s goal.Suite) bool {
			return slices.Contains(s.Candidates, before.Run.Command) && g.CommandOf(s) != before.Run.Command
		})
	})
}

// resultBefore says how one run ended.
func resultBefore(before goal.RunBefore) string {
	counts := before.Run.Tests.Counts()
	switch {
	case before.NotRun != "":
		return "not run, because " + before.NotRun
	case counts != "" && before.Run.IsRed() && before.Run.Tests.Failed == 0:
		return counts + ", but it fails as a whole"
	case counts != "":
		return counts
	case before.Run.IsRed():
		return "it fails, and counts no test"
	}
	return "it passes"
}

// adviceOn says what to type about a run that has shown nothing of the tests. It is empty for any other.
func adviceOn(g *goal.Goal, before goal.RunBefore) string {
	isHeldBack := slices.ContainsFunc(g.Suites(), func(s goal.Suite) bool { return s.ReachesOut != "" && g.CommandOf(s) == before.Run.Command })
	switch {
	case isHeldBack:
		// The goal's first card has said how to run it.
	case before.Run.TimedOut:
		return "to give the tests longer: /goal edit --check-timeout " + longerTimeout(g)
	case before.NotRun != "", before.Run.IsRed() && !before.Run.Tests.AnyPassed():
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
	for _, before := range shownRuns(g, e) {
		results = append(results, text.Line(before.Run.Command, maxTitle)+": "+resultBefore(before))
		if failing := before.Run.Tests.Failing(); len(failing) > 0 {
			body.field("Red", text.Line(text.List(testrun.Titles(failing), "; ", fewItems), maxSentence))
		}
		if before.Run.Output != "" {
			more.field("Output", shownOutput(before.Run.Output))
		}
		advice = cmp.Or(advice, adviceOn(g, before))
	}
	for _, refused := range e.Refused {
		body.field("Refused", "the worker's command "+refused)
	}
	switch {
	case e.TooLate != "":
		results = []string{"It is too late, because " + e.TooLate + ". The audit will test the original files in a copy"}
	case len(g.Suites()) == 0 && !g.FindsSuites():
		results = []string{"None are run, because the goal has no suite"}
	case len(g.Suites()) == 0:
		results = []string{"None were found"}
	case len(results) == 0:
		results = []string{"They have been run already"}
	}
	card := Card{Tone: muted, Title: "Tests before the work · " + strings.Join(results, " · "), More: more.text()}
	if advice != "" {
		card.Tone = warning
		body.field("Next", advice)
	}
	card.Body = body.text()
	return card
}

// testedBefore tells the worker which tests are red already. It reports whether every command was taken.
func (p *page) testedBefore(g *goal.Goal, e goal.TestedBefore) bool {
	if e.TooLate != "" {
		p.line("The tests were not run in place, because %s. The audit will test the original files in a copy. Keep your changes.", e.TooLate)
	}
	for _, before := range shownRuns(g, e) {
		p.line("`%s`: %s.", text.Line(before.Run.Command, maxOneLine), resultBefore(before))
		switch failing := before.Run.Tests.Failing(); {
		case len(failing) > 0:
			p.line("Red already, and yours to mend only if the goal asks for it:\n%s", text.Indent(text.Head(text.List(testrun.Titles(failing), "\n", manyItems), statusTasks), "| "))
		case before.Run.IsRed():
			p.output(redRunOf(before.Run), statusOutput)
		}
	}
	for _, refused := range e.Refused {
		p.line("Refused, and not added: %s.", refused)
	}
	if len(e.Added) > 0 {
		p.line("The audit will also run `%s`, and fails if you break that.", text.Line(strings.Join(e.Added, "`, `"), maxSentence))
	}
	if e.TooLate == "" && !g.ForbidsSuites() && !hasPassedTests(g) {
		p.line("No test has passed. If the project's notes give a command for its tests, call start again with that in `commands`.")
	}
	p.line("Now do the work.")
	return len(e.Refused) == 0
}

// hasPassedTests reports whether any suite has passed a test, or passed as a whole, before the work.
func hasPassedTests(g *goal.Goal) bool {
	return slices.ContainsFunc(g.Suites(), func(s goal.Suite) bool {
		return slices.ContainsFunc(g.RunsBefore(g.CommandOf(s)), func(before goal.RunBefore) bool {
			return before.Run.Tests.AnyPassed() || (before.NotRun == "" && before.Run.Passed() && !s.ByWorker)
		})
	})
}
