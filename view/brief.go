package view

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/internal/text"
)

// This file holds the messages that the worker is sent. Each stays in every
// later request of the session, so each is as short as it can be and still be clear.

const (
	rule = "It is complete only when the goal tool's audit passes: the plugin runs the checks itself, then a separate evaluator " +
		"judges your changes against the user's words. Saying \"done\" does not count."
	method       = "Skip planning for small work. For several steps, plan tasks first, and send each task's done in the same reply as its last edit."
	freshContext = "Your context is emptied between rounds, and after a done once it is large. " +
		"Put what you will need to know in that done's `note`, or in your last reply."
	wayOut = "Never weaken a test or a check to get a pass. If the goal cannot be met honestly, or you need the user, " +
		"call block with the reason: that is an acceptable outcome."
)

// auditOnlyRequest is all that the worker is told under --audit-only.
const auditOnlyRequest = "The user wants only an audit of the files as they are, against that objective. " +
	"Do no work and change nothing. Call the goal tool with action audit now, and no other tool."

// terms writes the contract for the worker.
func (p *page) terms(c goal.Contract) {
	for _, r := range c.Requirements()[1 : 1+len(c.Require)] {
		p.line("Also required (%s): %s", r.ID, r.Text)
	}
	p.checklistTerms(c)
	for _, check := range c.Checks {
		p.line("Must exit 0: %s", check)
	}
	if len(c.Protect) > 0 {
		p.line("Do not change, add or remove files matching: %s", strings.Join(c.Protect, ", "))
	}
	if c.KeepTests {
		p.line("The existing tests, as they are now, must pass on your code.")
	}
}

// instructions tells the worker how to go about the goal. hasSuite says that the audit has tests to run without its help.
func (p *page) instructions(c goal.Contract, hasSuite bool) {
	p.terms(c)
	finish := "When all is finished, call audit."
	switch {
	case len(c.Checks) > 0:
	case hasSuite:
		finish = "When all is finished, call audit, giving `check` only for what the tests do not prove or, if the goal is a question, `note` (your answer)."
	default:
		finish = "When all is finished, call audit, giving `check` (a command that proves the work) or, if the goal is a question, `note` (your answer)."
	}
	p.line("%s %s\n%s", method, finish, wayOut)
	if c.FreshContext {
		p.line(freshContext)
	}
}

func brief(c goal.Contract, hasSuite bool) string {
	var p page
	p.line("The message above is now your goal. %s", rule)
	p.instructions(c, hasSuite)
	return p.text()
}

// Opening follows the user's message that sets a goal. It gives the terms, and the tests that were found.
func Opening(g *goal.Goal) string {
	if g.AuditOnly {
		return auditOnlyRequest
	}
	var p page
	if g.Draft {
		p.line("The message above is now your goal.")
		p.draftTerms(g)
		return p.text()
	}
	p.line("%s", brief(g.Contract, len(namedSuites(g)) > 0))
	p.proofTerms(g)
	return p.text()
}

// Amendment tells the worker that the user has changed the contract.
func Amendment(c goal.Contract) string {
	var p page
	p.line("The user changed the goal. Its objective and terms are now these, and no others:\n\n%s\n", c.Objective)
	p.terms(c)
	return p.text()
}

// Amended is the [Amendment] of a goal that has just been edited, with its tests.
func Amended(g *goal.Goal) string {
	var p page
	if g.Draft {
		p.line("The user changed the goal. Its objective is now:\n\n%s\n", g.Objective)
		p.draftTerms(g)
		return p.text()
	}
	p.line("%s", Amendment(g.Contract))
	p.proofTerms(g)
	return p.text()
}

// ChangedBefore tells the worker that an edit has changed what the tests are compared with. It is empty if it has not.
func ChangedBefore(edit goal.Edited) string {
	var p page
	if edit.AcceptRed {
		p.line("The user has accepted the tests that were red in the last audit. You need not mend them, unless the goal asks for it.")
	}
	if edit.Baseline != nil {
		p.line("The user has moved the goal's start to the commit %.12s. What that holds is not your work.", edit.Baseline.Commit)
	}
	return p.text()
}

// Resumption sends the worker back to work. The objective is repeated, as other talk may have come between.
func Resumption(g *goal.Goal) string {
	if g.AuditOnly {
		return auditOnlyRequest
	}
	var p page
	p.line("The user resumed the goal:\n\n%s\n", g.Objective)
	if g.Draft {
		p.draftTerms(g)
		return p.text()
	}
	p.terms(g.Contract)
	p.proofTerms(g)
	p.unmet(g, g.Rounds)
	return p.text()
}

// Round follows a run that ended unverified.
func Round(g *goal.Goal, event goal.Started) string {
	if event.Cause == goal.ByCall && g.Audits.Last != nil && g.Audits.Last.Proof.AsksForCommand {
		var p page
		p.line("The goal is not complete yet.")
		p.askForCommand(g.Gaps(), "as `check`, in a call of the goal tool with action audit. If you know of none, say so and end your turn.")
		return p.text()
	}
	if event.Cause == goal.ByCall {
		return "The goal is not complete until its audit has run the tests, and those run only inside a tool call. " +
			"Call the goal tool with action audit now."
	}
	if g.Draft {
		return "The user still waits for your proposal. " + proposeNow
	}
	if event.Wait > 0 {
		return "A provider error interrupted the goal. Go on from where you were, and call audit when it is finished."
	}
	var p page
	p.line("The goal is not complete yet (round %d of %d).", g.RoundsUsed(), g.MaxRounds)
	p.unmet(g, g.Rounds-1)
	return p.text()
}

// OverlongForWorker tells the worker why a new round has begun although it had not ended its turn.
func OverlongForWorker() string {
	return fmt.Sprintf("Your round was ended after %d replies in which no task was done. Plan smaller tasks, and call done for each as you finish it.", goal.MaxReplies)
}

// OverlongForUser tells the user the same, in a whole line.
func OverlongForUser() string {
	return fmt.Sprintf("The last round was ended after %d replies in which no task was done.\n", goal.MaxReplies)
}

// unmet tells the worker where the given round, which is the last that has ended, has left the goal.
func (p *page) unmet(g *goal.Goal, round int) {
	p.lastUndo(g, round)
	p.latestValue(g)
	if g.Tasks.HasOpen() {
		p.openTasks(g, roundTasks)
		if task, ok := g.Tasks.Current(); ok {
			if evidence, ok := g.Evidence.Latest(task.Check); ok && !evidence.Passed() {
				p.output(redRunOf(evidence), roundOutput)
			}
		}
	}
	// With a measure, an audit runs the tests even while tasks are open.
	if g.AuditApplies() && (!g.Tasks.HasOpen() || g.HasMeasure()) {
		p.failedAudit(g, *g.Audits.Last, roundOutput)
	}
	p.line("Finish the work and call audit. If you cannot, call block with the reason.")
}

// What the worker is told when the user asks for an audit that needs its tool call, pauses
// the goal or clears it, and when a pass is withdrawn.
const (
	AuditRequest = "The user asks for the audit now. Call the goal tool with action audit, change nothing, and report the result."
	Pausing      = "The user paused the goal. Do not work on it unless they ask."
	Clearing     = "The user cleared the goal. It no longer applies."
	Reopening    = "Files changed after the audit, so its pass no longer stands. Call audit again once you have finished changing them."
)

// Warning tells the worker that a budget is nearly spent.
func Warning(use goal.BudgetUse) string {
	return fmt.Sprintf("The goal's budget is nearly spent (%s), and the run stops when it is. "+
		"Finish the most important part and leave the work in a usable state. Call audit only if the goal is really met.", budgetsPast(use, goal.NearlySpent))
}

// openTasks lists unfinished tasks within about limit bytes, those that can be worked on first.
func (p *page) openTasks(g *goal.Goal, limit int) {
	if g.Tasks.Len() == 0 {
		return
	}
	p.line("Tasks: %s done.", tasksDone(g))
	tasks := slices.Concat(g.Tasks.InState(task.Active), g.Tasks.InState(task.Failed, task.Blocked), g.Tasks.InState(task.Ready), g.Tasks.InState(task.Pending))
	for i, t := range tasks {
		line := fmt.Sprintf("- %s (%s)", label(t), standing(g, t))
		limit -= len(line) + 1
		if limit < 0 {
			p.line("… and %d more. status with an id shows any task in full.", len(tasks)-i)
			return
		}
		p.line("%s", line)
	}
}

func bullets(items []string, limit int) string {
	return text.Head("- "+strings.Join(items, "\n- "), limit)
}
