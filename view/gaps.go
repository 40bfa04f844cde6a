package view

import (
	"fmt"
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/text"
)

// This file says what an audit has not proven, and what the user can do about that or about tests that are not the worker's fault.

// verifiedWords is how every headline says that a goal has passed.
func verifiedWords(g *goal.Goal) string {
	if gaps := len(g.Gaps()); gaps > 0 {
		return "verified, with " + text.Count(gaps, "gap")
	}
	return "verified"
}

func (p *page) gaps(a goal.Audited) {
	for _, gap := range a.Proof.Gaps {
		p.field("Not proven", gap)
	}
}

// closingGaps says what to type to have a verified goal's gaps looked at again.
func closingGaps(g *goal.Goal) string {
	for _, result := range g.Audit.Proof.Suites {
		if result.Run.TimedOut {
			return "/goal audit --check-timeout " + longerTimeout(g) + " gives the tests longer"
		}
	}
	suites := g.Suites()
	if i := slices.IndexFunc(suites, func(s goal.Suite) bool { return s.ReachesOut != "" }); i >= 0 {
		// The flag replaces the whole list, so the other suites are named again.
		values := []string{g.CommandOf(suites[i])}
		if len(suites) > 1 {
			values = slices.Concat(g.Suite, values)
		}
		var advice page
		for _, value := range values {
			fmt.Fprintf(&advice, "--suite %q ", value)
		}
		return "/goal audit " + advice.text() + "runs them"
	}
	if len(suites) == 0 {
		return "/goal audit --suite CMD runs the tests that you name"
	}
	return "/goal audit tries again, and with --suite CMD runs your command in place of these suites"
}

func hasRegression(a goal.Audited) bool {
	return slices.ContainsFunc(a.Proof.Suites, func(r goal.SuiteResult) bool { return len(r.Broken) > 0 })
}

// otherCauses tells the user how to go on where the work may not be why tests fail.
func (p *page) otherCauses(g *goal.Goal, a goal.Audited) {
	if g.State == goal.Complete || g.AuditOnly {
		return
	}
	if arrived := a.Proof.Arrived; arrived != nil {
		p.field("Note", fmt.Sprintf("Others' commits have arrived. /goal edit --since %.12s starts from them.", arrived.Commit))
	}
	if hasRegression(a) {
		p.field("Note", "If the work is not why they fail, /goal edit --accept-red accepts these tests as red.")
	}
}

// otherCausesForWorker keeps the worker from mending, or undoing, what is not its own doing.
func (p *page) otherCausesForWorker(a goal.Audited) {
	if arrived := a.Proof.Arrived; arrived != nil {
		p.line("Commits by others have arrived since the goal was set. Leave their changes as they are. If they are the cause, call block and say so.")
	} else if hasRegression(a) {
		p.line("If your work is not the cause, as when a service that the tests need is down, call block and say so.")
	}
}
