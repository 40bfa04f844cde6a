package worker

import (
	"fmt"
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/goal/timeline"
	"pi-goal/view"
)

// This file holds the messages that the worker is sent. Each stays in every
// later request of the session, so each is as short as it can be and still be clear.

// auditOnlyRequest is all that the worker is told under --audit-only.
const auditOnlyRequest = "The user wants only an audit of the files as they are, against that objective. " +
	"Do no work and change nothing. Call the goal tool with action audit now, and no other tool."

// Opening follows the user's message that sets a goal. It gives the terms, and the tests that were found.
func Opening(g *goal.Goal) string {
	if g.AuditOnly {
		return auditOnlyRequest
	}
	var p page
	if g.Draft {
		p.Line("The message above is now your goal.")
		p.draftTerms(g)
		return p.Text()
	}
	p.Line("The message above is now your goal. %s", completionRule)
	p.instructions(g)
	return p.Text()
}

// Amended tells the worker that the user has just edited the goal.
func Amended(g *goal.Goal) string {
	var p page
	if g.Draft {
		p.Line("The user changed the goal. Its objective is now:\n\n%s\n", g.Objective)
		p.draftTerms(g)
		return p.Text()
	}
	// The contract has a page of its own, so that no empty line follows an objective without terms.
	var contract page
	contract.Line("The user changed the goal. Its objective and terms are now these, and no others:\n\n%s\n", g.Objective)
	contract.terms(g.Contract)
	p.Line("%s", contract.Text())
	p.measureAndTests(g)
	return p.Text()
}

// ChangedBefore tells the worker that an edit has moved the baseline or accepted red tests. It is empty if the edit did neither.
func ChangedBefore(edit goal.Edited) string {
	var p page
	if edit.AcceptRed {
		p.Line("The user has accepted the tests that were red in the last audit. You need not mend them, unless the goal asks for it.")
	}
	if edit.Baseline != nil {
		p.Line("The user has moved the goal's start to the commit %.12s. What that holds is not your work.", edit.Baseline.Commit)
	}
	return p.Text()
}

// Resumption sends the worker back to work. The objective is repeated, as other talk may have come between.
func Resumption(g *goal.Goal) string {
	if g.AuditOnly {
		return auditOnlyRequest
	}
	var p page
	p.Line("The user resumed the goal:\n\n%s\n", g.Objective)
	if g.Draft {
		p.draftTerms(g)
		return p.Text()
	}
	p.terms(g.Contract)
	p.measureAndTests(g)
	p.remainingWork(g, g.Rounds)
	return p.Text()
}

// ResumptionAfterEdit is [Resumption] for a worker that has just been sent [Amended], and so has the objective and the terms.
func ResumptionAfterEdit(g *goal.Goal) string {
	if g.AuditOnly {
		return auditOnlyRequest
	}
	var p page
	p.Line("The user resumed the goal, with the changes above.")
	if g.Draft {
		p.Line("Make your proposal now.")
	} else {
		p.remainingWork(g, g.Rounds)
	}
	return p.Text()
}

// FollowUp follows the user's hint that opens a verified goal again.
func FollowUp(g *goal.Goal) string {
	if g.AuditOnly {
		return auditOnlyRequest
	}
	var p page
	p.Line("The user's message above opens a verified goal again. It is now required too, and counts over the objective where they differ.")
	p.Line("All that was verified must still hold, also the tests that you have added. The objective was:\n\n%s\n", g.Objective)
	// The worker has done the plan's items, and need not read them again.
	contract := g.Contract
	contract.Items = nil
	p.terms(contract)
	p.measureAndTests(g)
	p.Line("Do it, and call audit. If you cannot, call block with the reason.")
	return p.Text()
}

// Round starts a round that follows one which ended without a pass.
func Round(g *goal.Goal, event goal.Started) string {
	asksForCommand := g.Audits.Last != nil && g.Audits.Last.Proof.AsksForCommand
	if event.Cause == goal.ByCall && asksForCommand {
		var p page
		p.Line("The goal is not complete yet.")
		p.askForCommand(g.Gaps(), "as `check`, in a call of the goal tool with action audit. If you know of none, say so and end your turn.")
		return p.Text()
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
	p.Line("The goal is not complete yet (round %d of %d).", g.RoundsUsed(), g.MaxRounds)
	if g.WasLastRoundIdle() {
		p.Line("Your last round brought nothing new. %s", waitingAdvice)
	}
	p.remainingWork(g, g.Rounds-1)
	return p.Text()
}

// Overlong tells the worker why a new round has begun although it had not ended its turn.
func Overlong() string {
	return fmt.Sprintf("Your round was ended after %d replies in which no task was done. Plan smaller tasks, and call done for each as you finish it.", goal.MaxReplies)
}

// remainingWork tells the worker what is left to do after the given round, which must be the last that has ended.
func (p *page) remainingWork(g *goal.Goal, round int) {
	p.lastUndo(g, round)
	p.latestValue(g)
	if g.Tasks.HasOpen() {
		p.openTasks(g, roundTasks)
		if current, ok := g.Tasks.Current(); ok {
			if evidence, ok := g.Evidence.Latest(current.Check); ok && !evidence.Passed() {
				p.output(view.RedRunOf(evidence), roundOutput)
			}
		}
	}
	// With a measure, an audit runs the tests even while tasks are open.
	if g.AuditApplies() && (!g.Tasks.HasOpen() || g.HasMeasure()) {
		p.failedAudit(g, *g.Audits.Last, roundOutput)
	}
	p.Line("Finish the work and call audit. If you cannot, call block with the reason.")
}

// What the worker is told when the user asks for an audit that needs its tool call, pauses
// the goal or clears it, and when a pass is withdrawn.
const (
	AuditRequest = "The user asks for the audit now. Call the goal tool with action audit, change nothing, and report the result."
	Pausing      = "The user paused the goal. Do not work on it unless they ask."
	Clearing     = "The user cleared the goal. It no longer applies."
	Reopening    = "Files changed after the audit, so its pass no longer stands. Call audit again once you have finished changing them."
)

// BudgetWarning tells the worker that a budget is nearly spent.
func BudgetWarning(use goal.BudgetUse) string {
	return fmt.Sprintf("The goal's budget is nearly spent (%s), and the run stops when it is. "+
		"Finish the most important part and leave the work in a usable state. Call audit only if the goal is really met.", view.BudgetsPast(use, goal.NearlySpent))
}

// openTasks lists unfinished tasks within about limit bytes, those that can be worked on first.
func (p *page) openTasks(g *goal.Goal, limit int) {
	if g.Tasks.Len() == 0 {
		return
	}
	p.Line("Tasks: %s done.", view.TasksDone(g))
	tasks := slices.Concat(g.Tasks.InState(task.Active), g.Tasks.InState(task.Failed, task.Blocked), g.Tasks.InState(task.Ready), g.Tasks.InState(task.Pending))
	for i, t := range tasks {
		line := fmt.Sprintf("- %s (%s)", view.TaskLabel(t), view.TaskStanding(g, t))
		limit -= len(line) + 1
		if limit < 0 {
			p.Line("… and %d more. status with an id shows any task in full.", len(tasks)-i)
			return
		}
		p.Line("%s", line)
	}
}

// PlanAmended tells the worker what the user has changed in the plan. It is empty without changes.
func PlanAmended(changes string) string {
	if changes == "" {
		return ""
	}
	return "The user has changed the plan. Read it again, and bring your tasks in line with it.\n" + quoted(changes, maxContract)
}

// Restored tells the worker that the files are no longer as it left them.
func Restored(to timeline.Checkpoint, names []string) string {
	return fmt.Sprintf("The user has put the files back as they were %s. Read these again before you edit them: %s.",
		view.WhenTaken(to), view.ManyNames(names))
}
