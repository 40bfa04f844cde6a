package worker

import (
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file tells the worker what the goal requires, and how to go about it.

const (
	completionRule = "It is complete only when the goal tool's audit passes: the plugin runs the checks itself, then a separate evaluator " +
		"judges your changes against the user's words. Saying \"done\" does not count."
	planningAdvice = "Skip planning for small work. For several steps, plan tasks first, and send each task's done in the same reply as its last edit."
	freshContext   = "Your context is emptied between rounds, and when you finish a task while it is large. So do one task at a time, and never save done calls for the end. " +
		"Your last reply and each done's `note` are kept: say there where you are in the plan, and what later tasks need to know."
	waitingAdvice = "If you must wait for CI or a job, run one command that blocks until it ends. Do not end your turn to wait."
	honestyRule   = "Never weaken a test or a check to get a pass. If the goal cannot be met honestly, or you need the user, " +
		"call block with the reason: that is an acceptable outcome."
)

// terms writes the contract for the worker.
func (p *page) terms(c goal.Contract) {
	// The first requirement is the objective, and the items of a plan come last.
	for _, r := range c.Requirements()[1 : 1+len(c.Require)] {
		p.Line("Also required (%s): %s", r.ID, r.Text)
	}
	p.planTerms(c)
	for _, check := range c.Checks {
		p.Line("Must exit 0: %s", check)
	}
	if len(c.Protect) > 0 {
		p.Line("Do not change, add or remove files matching: %s", strings.Join(c.Protect, ", "))
	}
	if c.KeepTests {
		p.Line("The existing tests, as they are now, must pass on your code.")
	}
}

// instructions tells the worker all that the goal requires, and how to go about it.
func (p *page) instructions(g *goal.Goal) {
	p.terms(g.Contract)
	p.Line("%s %s\n%s\n%s", planningAdvice, howToFinish(g), waitingAdvice, honestyRule)
	if g.FreshContext {
		p.Line(freshContext)
	}
	p.measureAndTests(g)
}

// howToFinish asks the worker for a check of its own only where the user has given none.
func howToFinish(g *goal.Goal) string {
	switch {
	case len(g.Checks) > 0:
		return "When all is finished, call audit."
	case len(namedSuites(g)) > 0:
		return "When all is finished, call audit, giving `check` only for what the tests do not prove or, if the goal is a question, `note` (your answer)."
	}
	return "When all is finished, call audit, giving `check` (a command that proves the work) or, if the goal is a question, `note` (your answer)."
}

// planTerms names the plan's files for the worker, who can read the items there.
func (p *page) planTerms(c goal.Contract) {
	if len(c.Items) > 0 {
		p.Line("Read the plan in %s. The audit rules on each of its %s, as far as the objective asks for it. "+
			"You may mark finished items as done. Never remove or reword an item.", view.PlanFiles(c), text.Count(len(c.Items), "open item"))
	}
}

// namedSuites lists the commands of the suites that the worker could run itself. It is not told of the others.
func namedSuites(g *goal.Goal) []string {
	var commands []string
	for _, suite := range g.Suites() {
		if suite.ReachesOut == "" && !suite.NotInstalled {
			commands = append(commands, g.Tests.CommandOf(suite))
		}
	}
	return commands
}

// measureAndTests tells the worker of the measure and the suites. The suites' commands are cut short, because this text is sent with every request.
func (p *page) measureAndTests(g *goal.Goal) {
	p.measureTerms(g)
	if commands := namedSuites(g); len(commands) > 0 {
		p.Line("The audit also runs the project's tests, and fails if you break one: %s", text.Line(strings.Join(commands, "; "), view.MaxTitle))
	} else if g.FindsSuites() {
		p.Line("The audit also runs the project's tests, and fails if you break one.")
	}
	if inherited := g.Tests.Inherited.Broken.All(); len(inherited) > 0 {
		p.Line("An earlier attempt broke these tests, and they must pass again: %s.", view.ListOfTests(inherited))
	}
	if g.AwaitsStart() {
		p.Line("Call start before you change any file or run any command, to see which tests are red already. If running them would do harm, say why in `unsafe`.")
	}
}
