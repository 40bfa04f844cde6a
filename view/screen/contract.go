package screen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file shows the user what they have set, and what they have changed of it.

// contract writes what the user has set, except for the objective.
func (p *page) contract(g *goal.Goal) {
	var terms rows
	terms.contract(g)
	for _, r := range terms {
		// How long the work goes on is of no interest once it has ended well.
		if r.label != "Work" || g.Unfinished() {
			p.Field(r.label, r.value)
		}
	}
}

func (r *rows) contract(g *goal.Goal) {
	c := g.Contract
	for _, requirement := range c.Require {
		r.add(listItem, "Require", requirement)
	}
	r.plan(c)
	for _, check := range c.Checks {
		r.add(listItem, "Check", check)
	}
	r.measure(g)
	r.suites(g)
	if len(c.Checks) == 0 && len(g.Suites()) == 0 && !c.HasMeasure() {
		r.add(emptyList, "Check", "none, unless the worker offers one")
	}
	if len(c.Protect) > 0 {
		r.field("Protect", strings.Join(c.Protect, ", "))
	}
	if len(c.Ignore) > 0 {
		r.field("Ignore", strings.Join(c.Ignore, ", "))
	}
	r.field("Evaluator", view.EvaluatorInWords(c))
	if c.Since != "" {
		r.field("Since", fmt.Sprintf("%s (commit %.8s)", c.Since, g.Origin.Baseline.Commit))
	}
	switch {
	case c.AuditOnly:
		r.field("Work", "one audit of the files as they are, and no more")
	case !c.Auto:
		r.field("Work", "ends when the worker stops, even if the audit has failed\n--auto would send the worker back until the audit passes")
	default:
		r.field("Work", "goes on until the audit passes, for at most "+text.Count(c.MaxRounds, "round"))
	}
	if c.Auto && c.Retry > 0 && !c.AuditOnly {
		r.field("Retry", "a provider's errors are waited out for up to "+c.Retry.String())
	}
	if c.Steer {
		r.field("Steer", "your messages do not end --auto")
	}
	if c.CheckTimeout != goal.DefaultContract().CheckTimeout {
		r.field("Timeout", c.CheckTimeout.String()+" for each command")
	}
	if c.Draft {
		r.field("Draft", "the worker first proposes what done means, and changes nothing")
	}
	if c.FreshContext {
		r.field("Fresh", "the worker's context is emptied as it fills, and between rounds")
	}
	r.budgets(c)
}

// budgets adds the budgets. If automatic rounds have none it says so, because a mistyped flag would otherwise go unnoticed.
func (r *rows) budgets(c goal.Contract) {
	var budgets []string
	for _, gauge := range view.Gauges(goal.BudgetUse{Limit: c.Budget}) {
		if gauge.Limit != "" {
			budgets = append(budgets, gauge.Limit)
		}
	}
	if len(budgets) > 0 {
		r.field("Budget", strings.Join(budgets, " · "))
	} else if c.Auto && !c.AuditOnly {
		r.field("Budget", "none; --cost, --tokens or --time sets one")
	}
}

// setCard leaves out the objective, which the transcript shows just above it.
func setCard(g *goal.Goal, e goal.Set) Card {
	var body page
	body.contract(g)
	if inherited := g.Tests.Inherited.Broken.All(); len(inherited) > 0 && !g.ForbidsSuites() {
		body.Field("Broken", "The last goal broke these, and they must pass again: "+view.ListOfTests(inherited))
	}
	uncommitted := text.Count(e.Uncommitted, "file") + " had uncommitted changes, which are not part of the work\n"
	switch {
	case e.Uncommitted == 0:
	case g.AuditOnly:
		body.Field("Note", uncommitted+"to audit them as changes, set the goal with --since HEAD")
	default:
		body.Field("Note", uncommitted+"to audit them too: /goal edit --since HEAD")
	}
	return Card{Tone: accent, Title: "● Goal set", Body: body.Text(), Print: printWhole}
}

// EditCard shows what an edit has changed. before may be nil, and then the card shows the whole contract.
func EditCard(before, after *goal.Goal, e goal.Edited) Card {
	var body page
	body.changedRows(rowsOf(before), rowsOf(after))
	if e.Rebaseline != "" {
		body.Field("Accepted", "the protected files as they are now")
	}
	if e.Plans != "" {
		body.Field("Accepted", "the plan as it is now")
	}
	if e.AcceptRed {
		body.Field("Accepted", "these tests may keep failing: "+view.ListOfTests(after.Tests.AcceptedRed.All()))
	}
	if after.Stop != nil && after.Stop.Kind == goal.WhyAmended {
		body.Field("Note", "The goal was verified, and is now open again.")
		body.Field("Next", nextStep(after))
	}
	return Card{Tone: accent, Title: "● Goal changed", Body: body.Text(), Print: printWhole}
}

// rowsOf returns the fields that show a goal's objective and contract. g may be nil.
func rowsOf(g *goal.Goal) rows {
	if g == nil {
		return nil
	}
	var r rows
	r.field("Objective", g.Objective)
	r.contract(g)
	return r
}

// plan says how many open items were found in the plans that the objective names.
func (r *rows) plan(c goal.Contract) {
	if len(c.Items) > 0 {
		r.field("Plan", fmt.Sprintf("%s in %s; the evaluator rules on each", text.Count(len(c.Items), "open item"), view.PlanFiles(c)))
	}
}

// measure adds the measure and its target, with the value at the start.
func (r *rows) measure(g *goal.Goal) {
	if !g.HasMeasure() {
		return
	}
	start := g.Values.Start()
	command := g.Measure
	if parts := slices.Sorted(maps.Keys(start.Parts)); len(parts) > 0 {
		command += "\nthe audit flags any edit to " + text.Line(text.List(parts, ", ", fewParts), view.MaxOneLine)
	}
	r.field("Measure", command)
	if saysMoreThanValue(start) {
		r.field("Line read", start.Line)
	}
	r.field("Target", fmt.Sprintf("%s, from %s at the start", targetWithUnit(g), start))
	if g.KeepBest {
		r.field("Keep best", "a round of work that ends worse than the best one is undone")
	}
}

// fewParts is how many of the measure's scripts and benchmarks are named. It is low because a project may have many.
const fewParts = 2

// suites says which tests an audit will run, and how to change that.
func (r *rows) suites(g *goal.Goal) {
	const rule = " (what passes now must still pass)"
	const change = "found in the project; to change it: /goal edit --suite CMD"
	withAdvice := func(which, advice string) string {
		// A complete goal cannot be edited, and one that is only audited may be complete at once.
		if g.Unfinished() && !g.AuditOnly && advice != "" {
			return which + "\n" + advice
		}
		return which
	}
	tests := func(which, advice string) { r.add(listItem, "Tests", withAdvice(which, advice)) }
	for _, suite := range g.Suites() {
		command := g.Tests.CommandOf(suite)
		switch {
		case suite.ReachesOut != "":
			tests(command+" is not run, because it uses "+suite.ReachesOut, "to run it: /goal edit "+flagsToRun(g, suite))
		case suite.Typed:
			tests(command+rule, "")
		case suite.ByWorker:
			tests(command+rule+"\nnamed by the worker", "")
		case suite.NotInstalled:
			tests(command+" needs a program that is not installed", change)
		default:
			tests(command+rule, change)
		}
	}
	if g.FindsSuites() && len(g.Suites()) == 0 && len(g.Tests.Found) == 0 {
		const none = "none found yet; each audit looks again, near the changed files"
		r.add(emptyList, "Tests", withAdvice(none, "to name them: /goal edit --suite CMD"))
	}
	if len(g.SuiteValues()) == 0 {
		tests("only those that the checks run", "")
	}
	if g.Tests.Unsafe != "" {
		r.field("Unsafe", "no original test is run, because the worker says: "+text.Line(g.Tests.Unsafe, view.MaxSentence))
	}
	if g.FailFirst {
		r.field("New tests", "are also run on the original code, to see that they fail there")
	}
	if g.KeepTests {
		r.field("Old tests", "must pass on the new code as they were at the start")
	}
	if g.NoTrials {
		r.field("Copy", "nothing is run in a copy of the project")
	}
}
