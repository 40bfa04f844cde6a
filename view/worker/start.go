package worker

import (
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file answers the call of start.

// testedBefore tells the worker which tests are red already. It reports whether all of the worker's commands were accepted.
func (p *page) testedBefore(g *goal.Goal, e goal.TestedBefore) bool {
	if e.Unsafe != "" {
		p.Line("The original tests are run nowhere in this goal. That is a gap, which the user must accept at the end. Now do the work.")
		return true
	}
	if e.TooLate.Exists() {
		p.Line("The tests were not run in place, because %s. The audit will test the original files in a copy. Keep your changes.", view.CauseInWords(e.TooLate))
	}
	for _, before := range view.RunsBeforeWork(g, e) {
		p.Line("%s: %s.", view.QuotedCommand(before.Command), view.ResultBeforeWork(before))
		switch failing := before.Tests.Failing(); {
		case len(failing) > 0 && g.IsUserCheck(before.Command):
			p.Line("Red already, and yours to mend, because this check must pass:\n%s", listOfRed(failing))
		case len(failing) > 0 && g.Tests.Inherited.Exist():
			p.Line("Red already. Those that an earlier attempt broke must pass again:\n%s", listOfRed(failing))
		case len(failing) > 0:
			p.Line("Red already, and yours to mend only if the goal asks for it:\n%s", listOfRed(failing))
		case before.IsRed():
			p.output(view.RedRunOf(before), statusOutput)
		}
	}
	for _, refused := range e.Refused {
		p.Line("Refused, and not added: %s.", view.RefusedCommand(refused))
	}
	if len(e.Added) > 0 {
		p.Line("The audit will also run `%s`, and fails if you break that.", text.Line(strings.Join(e.Added, "`, `"), view.MaxSentence))
	}
	if len(gapsForCommand(e.Gaps)) == 0 {
		p.Line("Now do the work.")
		return len(e.Refused) == 0
	}
	p.Line("The audit compares the tests before and after your work, and cannot do that for these yet:")
	p.askForCommand(e.Gaps, "in `commands`, in another call of start. Until then, look around if you must, but change nothing. "+
		"If you will change no code in that language, or know of no command, go on with the work: the user then decides at the end.")
	return len(e.Refused) == 0
}

func listOfRed(failing []testrun.Failure) string {
	return text.Indent(text.Head(text.List(testrun.Titles(failing), "\n", view.ManyItems), statusTasks), "| ")
}
