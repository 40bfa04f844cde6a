package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/text"
)

// This file shows the user what they have set, and what they have changed of it.

// contract writes what the user set, less the objective.
func (p *page) contract(g *goal.Goal) {
	c := g.Contract
	for _, requirement := range c.Require {
		p.add(row{"Require", requirement, listItem})
	}
	p.checklist(c)
	for _, check := range c.Checks {
		p.add(row{"Check", check, listItem})
	}
	p.measureContract(g)
	p.suites(g)
	if len(c.Checks) == 0 && len(g.Suites()) == 0 && !c.HasMeasure() {
		p.add(row{"Check", "none, unless the worker offers one", emptyList})
	}
	if len(c.Protect) > 0 {
		p.field("Protect", strings.Join(c.Protect, ", "))
	}
	if len(c.Ignore) > 0 {
		p.field("Ignore", strings.Join(c.Ignore, ", "))
	}
	p.field("Evaluator", evaluatorOf(c))
	if c.Since != "" {
		p.field("Since", fmt.Sprintf("%s (commit %.8s)", c.Since, g.Origin.Baseline.Commit))
	}
	switch {
	case c.AuditOnly:
		p.field("Work", "one audit of the files as they are, and no more")
	case !c.Auto:
		p.field("Work", "one round, then it stops; --auto goes on until verified")
	case c.Retry > 0:
		p.field("Work", fmt.Sprintf("automatic rounds, at most %d; provider errors are retried for %s", c.MaxRounds, c.Retry))
	default:
		p.field("Work", fmt.Sprintf("automatic rounds, at most %d", c.MaxRounds))
	}
	if c.Steer {
		p.field("Steer", "your messages do not end the automatic rounds")
	}
	if c.CheckTimeout != goal.DefaultContract().CheckTimeout {
		p.field("Timeout", c.CheckTimeout.String()+" for each check or suite")
	}
	if c.Draft {
		p.field("Draft", "the worker looks and proposes; no work begins until you accept")
	}
	if c.FreshContext {
		p.field("Fresh", "the worker's context is emptied between rounds and long tasks")
	}
	p.budgets(c)
}

// budgets says so if automatic rounds have none, because a budget that was mistyped would otherwise go unnoticed.
func (p *page) budgets(c goal.Contract) {
	var budgets []string
	for _, gauge := range gaugesOf(goal.BudgetUse{Limit: c.Budget}) {
		if gauge.limit != "" {
			budgets = append(budgets, gauge.limit)
		}
	}
	if len(budgets) > 0 {
		p.field("Budget", strings.Join(budgets, " · "))
	} else if c.Auto && !c.AuditOnly {
		p.field("Budget", "none; --cost, --tokens or --time sets one")
	}
}

func evaluatorOf(c goal.Contract) string {
	return cmp.Or(c.Auditor, "the same model as the worker, in a fresh context")
}

// setCard leaves out the objective, which the transcript shows just above it.
func setCard(g *goal.Goal, e goal.Set) Card {
	var body page
	body.contract(g)
	if inherited := g.Tests.Inherited.Broken.All(); len(inherited) > 0 {
		body.field("Broken", "by the last goal, and so to be mended: "+listOfTests(inherited))
	}
	uncommitted := text.Count(e.Uncommitted, "file") + " had uncommitted changes, which count as the start\n"
	switch {
	case e.Uncommitted == 0:
	case g.AuditOnly:
		body.field("Note", uncommitted+"to audit them as changes, set the goal with --since HEAD")
	default:
		body.field("Note", uncommitted+"to audit them too: /goal edit --since HEAD")
	}
	return Card{Tone: accent, Title: "● Goal set", Body: body.text(), Print: printWhole}
}

// EditCard shows what an edit has changed. before may be nil, and then the card shows the whole contract.
func EditCard(before, after *goal.Goal, e goal.Edited) Card {
	var body page
	body.changedRows(rowsOf(before), rowsOf(after))
	if e.Rebaseline != "" {
		body.field("Baseline", "the protected files are accepted as they are now")
	}
	if e.Plans != "" {
		body.field("Amended", "the work is held to the plan as it is now")
	}
	if e.AcceptRed {
		body.field("Accepted", "these count as red before the goal: "+listOfTests(after.Tests.AcceptedRed.All()))
	}
	return Card{Tone: accent, Title: "● Goal changed", Body: body.text(), Print: printWhole}
}

// rowsOf returns the fields that show a goal's objective and contract. g may be nil.
func rowsOf(g *goal.Goal) []row {
	if g == nil {
		return nil
	}
	var p page
	p.field("Objective", g.Objective)
	p.contract(g)
	return p.rows
}

// changedRows writes the rows that are new, and then those that are gone. A single value that a new one replaces is left out.
func (p *page) changedRows(before, after []row) {
	isReplaced := map[string]bool{} // by label
	for _, r := range after {
		if !slices.Contains(before, r) {
			p.add(r)
			isReplaced[r.label] = r.kind == singleValue
		}
	}
	for _, r := range before {
		if !slices.Contains(after, r) && !isReplaced[r.label] && r.kind != emptyList {
			p.field("No longer", r.label+": "+text.Line(text.FirstLine(r.value), maxOneLine))
		}
	}
}
