package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file puts into words what the worker's call of start has shown.

// shownRuns returns the runs that are worth telling of. Where one of several commands for a suite worked, the others are not.
func shownRuns(g *goal.Goal, e goal.TestedBefore) []testrun.Run {
	return slices.DeleteFunc(slices.Clone(e.Runs), func(before testrun.Run) bool {
		return slices.ContainsFunc(g.Suites(), func(s suites.Suite) bool {
			return slices.Contains(s.Candidates, before.Command) && g.Tests.CommandOf(s) != before.Command
		})
	})
}

// resultBefore says how one run ended.
func resultBefore(before testrun.Run) string {
	counts := before.Tests.Counts()
	switch {
	case before.WhyNoTests().Exists():
		return "not run, because " + CauseInWords(before.WhyNoTests())
	case counts != "" && before.IsRed() && before.Tests.Failed == 0:
		return counts + ", but it fails as a whole"
	case counts != "":
		return counts
	case before.IsRed():
		return "it fails, and counts no test"
	}
	return "it passes"
}

// adviceOn says what to type about a run that has shown nothing of the tests. It is empty for any other.
func adviceOn(g *goal.Goal, before testrun.Run) string {
	isHeldBack := slices.ContainsFunc(g.Suites(), func(s suites.Suite) bool { return s.ReachesOut != "" && g.Tests.CommandOf(s) == before.Command })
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
	for _, before := range shownRuns(g, e) {
		results = append(results, text.Line(before.Command, maxTitle)+": "+resultBefore(before))
		if failing := before.Tests.Failing(); len(failing) > 0 {
			body.field("Red", text.Line(text.List(testrun.Titles(failing), "; ", fewItems), maxSentence))
		}
		if before.Output != "" {
			more.field("Output", shownOutput(before.Output))
		}
		advice = cmp.Or(advice, adviceOn(g, before))
	}
	for _, refused := range e.Refused {
		body.field("Refused", "the worker's command "+refusalOf(refused))
	}
	switch {
	case e.Unsafe != "":
		results = []string{"None are run, because the worker says: " + text.Line(e.Unsafe, maxSentence)}
	case e.TooLate.Exists():
		results = []string{"It is too late, because " + CauseInWords(e.TooLate) + ". The audit will test the original files in a copy"}
	case len(g.Suites()) == 0 && !g.FindsSuites():
		results = []string{"None are run, because the goal has no suite"}
	case len(g.Suites())+len(g.Tests.Found) == 0:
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
	if e.Unsafe != "" {
		p.line("The original tests are run nowhere in this goal. That is a gap, which the user must accept at the end. Now do the work.")
		return true
	}
	if e.TooLate.Exists() {
		p.line("The tests were not run in place, because %s. The audit will test the original files in a copy. Keep your changes.", CauseInWords(e.TooLate))
	}
	for _, before := range shownRuns(g, e) {
		p.line("`%s`: %s.", text.Line(before.Command, maxOneLine), resultBefore(before))
		switch failing := before.Tests.Failing(); {
		case len(failing) > 0 && g.IsUserCheck(before.Command):
			p.line("Red already, and yours to mend, because this check must pass:\n%s", listOfRed(failing))
		case len(failing) > 0 && g.Tests.Inherited.Exist():
			p.line("Red already. Those that an earlier attempt broke must pass again:\n%s", listOfRed(failing))
		case len(failing) > 0:
			p.line("Red already, and yours to mend only if the goal asks for it:\n%s", listOfRed(failing))
		case before.IsRed():
			p.output(redRunOf(before), statusOutput)
		}
	}
	for _, refused := range e.Refused {
		p.line("Refused, and not added: %s.", refusalOf(refused))
	}
	if len(e.Added) > 0 {
		p.line("The audit will also run `%s`, and fails if you break that.", text.Line(strings.Join(e.Added, "`, `"), maxSentence))
	}
	if len(gapsForCommand(e.Gaps)) == 0 {
		p.line("Now do the work.")
		return len(e.Refused) == 0
	}
	p.line("The audit compares the tests before and after your work, and cannot do that for these yet:")
	p.askForCommand(e.Gaps, "in `commands`, in another call of start. Until then, look around if you must, but change nothing. "+
		"If you will change no code in that language, or know of no command, go on with the work: the user then decides at the end.")
	return len(e.Refused) == 0
}

func refusalOf(refused testrun.Run) string {
	return fmt.Sprintf("`%s`: %s", text.Line(refused.Command, maxOneLine), CauseInWords(refused.Cause))
}

func listOfRed(failing []testrun.Failure) string {
	return text.Indent(text.Head(text.List(testrun.Titles(failing), "\n", manyItems), statusTasks), "| ")
}
