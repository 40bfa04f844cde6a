package view

import (
	"cmp"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// Reply tells the worker what an event that led to g changed, and what to do
// next. ok is false if the worker did not get what it asked for.
func Reply(g *goal.Goal, event goal.Event) (reply string, ok bool) {
	var p page
	ok = true
	switch event := event.(type) {
	case goal.Planned:
		p.line("Planned: %s tasks done. %s", tasksDone(g), whatNext(g, ""))
	case goal.Claimed:
		task, _ := g.Tasks.Find(event.ID)
		p.line("Now active: %s", label(task))
		p.taskContract(task)
	case goal.Shelved:
		p.line("%s is %s. %s", event.ID, event.State, whatNext(g, ""))
	case goal.HandedOver:
		p.line("The goal is handed to the user and is not complete. Tell them what you need, and end your turn.")
	case goal.Proposed:
		p.line("The user is shown the proposal, so do not repeat it. Change nothing, and end your turn.")
	case goal.TestedBefore:
		ok = p.testedBefore(g, event)
	case goal.TaskChecked:
		ok = p.verified(g, event)
	case goal.Audited:
		ok = p.audited(g, event)
	}
	return text.Head(p.text(), maxReply), ok
}

// whatNext names the tasks that finishing the task after has made ready, or else the next step.
func whatNext(g *goal.Goal, after string) string {
	if stuck := g.Tasks.Deadlock(); len(stuck) > 0 {
		return deadlock(g.Tasks.Summarize(stuck)) + " Claim one to try again, change the plan, or call block without an id to ask the user."
	}
	t, found := g.Tasks.Current()
	if !found || !g.Tasks.HasOpen() {
		return "No required task is open: call audit."
	}
	ready := slices.DeleteFunc(g.Tasks.InState(task.Ready), func(t task.Task) bool { return after != "" && !slices.Contains(t.DependsOn, after) })
	if len(ready) > 0 {
		return "Ready: " + text.List(task.IDs(ready), ", ", someItems) + "."
	}
	return "Next: " + t.ID + "."
}

func (p *page) verified(g *goal.Goal, event goal.TaskChecked) bool {
	t, _ := g.Tasks.Find(event.ID)
	switch {
	case g.Tasks.StateOf(t) == task.Done:
		p.line("%s is done. %s", event.ID, whatNext(g, event.ID))
		if event.Evidence != nil && event.Evidence.HadNoTests() {
			p.line("Its check ran no test, which the final audit will question.")
		}
		if event.Evidence != nil {
			p.unseen(*event.Evidence)
		}
		return true
	case event.Evidence != nil && !event.Evidence.Passed():
		p.line("%s is not done: its check `%s` %s. Fix the cause and send done again.", event.ID, text.Line(t.Check, maxOneLine), event.Evidence.Result())
		p.output(redRunOf(*event.Evidence), replyOutput)
	case event.Ruling != nil:
		p.line("%s is not done: its review did not pass.\n%s", event.ID, bullets(Objections(event.Ruling), replyUnmet))
		p.traced(event.Ruling, "give the task a check that runs it, with plan")
	default:
		p.line("%s is not done. %s", event.ID, cmp.Or(event.Error, faultForWorker(event.Denied)))
	}
	return false
}

func (p *page) audited(g *goal.Goal, a goal.Audited) bool {
	switch a.Verdict {
	case ruling.Pass:
		p.line("The audit passed: the goal is complete. Change nothing more, and give the user a short summary.")
		if skipped := leftOut(a.Ruling); len(skipped) > 0 {
			p.line("Tell them which items were left out:\n%s", bullets(skipped, maxContract))
		}
		if len(a.Proof.Gaps) > 0 {
			p.line("Tell them what was not proven:\n%s", bullets(gapsInWords(a.Proof.Gaps), replyUnmet))
		}
		return true
	case "":
		p.line("No ruling: the goal is not complete. %s\nThis is no fault of your work. Tell the user, and end your turn.", a.Error)
	default:
		p.failedAudit(g, a, replyOutput)
		p.latestValue(g)
		p.unseen(a.Evidence...)
		if a.Reused {
			p.line("This is the earlier ruling: nothing has changed since.")
		}
		if g.AuditOnly {
			p.line("That is the result. Change nothing.")
			return false
		}
		if a.Proof.AsksForCommand || a.FailsOnlyForGaps() {
			return false
		}
		p.line("Put this right and call audit again. If you cannot, call block with the reason.")
	}
	return false
}

func (p *page) failedAudit(g *goal.Goal, a goal.Audited, outputLimit int) {
	if a.Proof.AsksForCommand {
		p.line("The audit cannot go on yet:")
		p.askForCommand(a.Proof.Gaps, asCheckOfAudit)
		return
	}
	if a.FailsOnlyForGaps() {
		p.inconclusiveForGaps(g, a, outputLimit)
		return
	}
	headline := "The audit failed"
	if a.Verdict == ruling.Inconclusive {
		headline = "The audit was inconclusive"
	}
	if a.Ruling != nil {
		headline += " (R1 is the objective)"
	}
	p.line("%s:\n%s", headline, bullets(unmetForWorker(a), replyUnmet))
	p.traced(a.Ruling, "call audit with a `check` that runs it")
	if len(a.Proof.RedBefore) > 0 {
		p.line("These tests failed before the goal too, and the user's check must still pass. If they are no part of the goal, call block and say so.")
	}
	failed := redRuns(g, a)
	const maxOutputs = 3
	failed = failed[:min(len(failed), maxOutputs)]
	for _, run := range failed {
		p.output(run, outputLimit/len(failed))
	}
	if m := a.Measurement; m != nil && !m.HasValue() && len(failed) == 0 {
		p.output(redRunOf(m.Run), outputLimit)
	}
	p.otherCausesForWorker(a)
}

// inconclusiveForGaps tells the worker what it may still do about gaps, which only the user can accept.
func (p *page) inconclusiveForGaps(g *goal.Goal, a goal.Audited, outputLimit int) {
	p.line("The evaluator has passed the work, but the goal is not complete, because this is not proven:\n%s", bullets(gapsInWords(a.Proof.OpenGaps()), statusTasks))
	if failed := redRuns(g, a); len(failed) > 0 {
		p.output(failed[0], outputLimit)
		p.line("If your work is why, put it right and call audit again.")
	}
	if a.Proof.LacksCall() {
		p.line("Call the goal tool with action audit, and the tests will run.")
		return
	}
	if a.WantsCommand() && !g.AuditOnly {
		p.line("If you know a command for these tests, call audit with it as `check`. %s", commandTerms)
	}
	p.line("If there is nothing that you can do about it, tell the user what is not proven, and end your turn. Only they can accept that.")
}

// unmetForWorker is [goal.Audited.Unmet] without the IDs of findings, which the worker cannot look up.
func unmetForWorker(a goal.Audited) []string {
	if a.Ruling == nil || a.FailsOnlyForGaps() {
		return append(UnmetInWords(a.Unmet()), gapsInWords(a.Proof.OpenGaps())...)
	}
	return Objections(a.Ruling)
}

// traced tells the worker how to answer an objection that nobody has run. The ruling may be nil.
func (p *page) traced(ruled *ruling.Ruling, howToAnswer string) {
	if ruled != nil && slices.ContainsFunc(ruled.Points, func(point ruling.Point) bool { return point.Traced }) {
		p.line("Run a traced input before you change anything. If the code is right, %s.", howToAnswer)
	}
}

// output tells the worker why a command failed: its failing tests first, and then part of what it printed.
func (p *page) output(run redRun, limit int) {
	command := "`" + text.Line(run.command, maxTitle) + "`"
	if run.isOriginalTests {
		command += ", in a copy that has your code and the tests as they were before the goal"
	}
	if run.hasMessages() {
		list := text.Head(run.failureList(someItems, outputLines, outputLines), limit)
		p.line("Failing in %s:\n%s", command, text.Indent(list, "| "))
		if !slices.ContainsFunc(run.failures, testrun.Failure.IsCrash) {
			return
		}
		limit -= len(list)
	}
	if output := strings.TrimSpace(run.output); output != "" && limit > 0 {
		p.line("From the output of %s:\n%s", command, text.Indent(text.Excerpt(output, limit), "| "))
	}
}

// unseen tells the worker why a check of its own proves nothing of the workspace.
func (p *page) unseen(runs ...testrun.Run) {
	for _, e := range runs {
		if len(e.Unseen) > 0 {
			p.line("The check `%s` runs on %s, which is ignored or outside the workspace. The audit cannot see those files, "+
				"and judges only the workspace's own: the work and its checks belong there.",
				text.Line(e.Command, maxTitle), text.Line(text.List(e.Unseen, ", ", fewItems), maxOneLine))
		}
	}
}

func (p *page) taskContract(t task.Task) {
	if t.Check != "" {
		p.line("Check: %s", text.Head(t.Check, maxContract))
	}
	if t.Review != "" {
		p.line("Review: %s", text.Head(t.Review, maxContract))
	}
}

// WorkerStatus answers the status action: the goal, or the task with the given ID.
func WorkerStatus(g *goal.Goal, id string) (string, error) {
	if g == nil {
		return "There is no goal. The user sets one with /goal <objective>.", nil
	}
	var p page
	if id != "" {
		task, err := g.Tasks.Find(id)
		if err != nil {
			return "", err
		}
		p.line("%s (%s): %s", task.ID, standing(g, task), text.Head(task.Title, maxParagraph))
		if len(task.DependsOn) > 0 {
			p.line("Depends on: %s", text.List(task.DependsOn, ", ", manyItems))
		}
		p.taskContract(task)
		if task.Note != "" {
			p.line("Note: %s", text.Head(task.Note, maxSentence))
		}
		if evidence, ok := g.Evidence.Latest(task.Check); ok {
			p.line("Its check last %s.", evidence.Result())
			p.output(redRunOf(evidence), statusOutput)
		}
		return text.Head(p.text(), maxReply), nil
	}
	var terms page
	terms.terms(g.Contract)
	terms.proofTerms(g)
	p.line("The goal is %s: %s", g.State, text.Head(g.Objective, maxContract))
	p.WriteString(text.Head(terms.String(), statusTerms))
	p.latestValue(g)
	p.openTasks(g, statusTasks)
	if g.AuditApplies() && g.Unfinished() {
		p.line("The last audit left unmet:\n%s", bullets(unmetForWorker(*g.Audits.Last), statusUnmet))
	}
	if g.IsDrafting() {
		p.line("It is a draft. %s", proposeNow)
	} else if g.IsActive() {
		p.line("%s", text.Head(whatNext(g, ""), statusNextStep))
	}
	return p.text(), nil
}

// otherCausesForWorker keeps the worker from mending, or undoing, what is not its own doing.
func (p *page) otherCausesForWorker(a goal.Audited) {
	if arrived := a.Proof.Arrived; arrived != nil {
		p.line("Commits by others have arrived since the goal was set. Leave their changes as they are. If they are the cause, call block and say so.")
	} else if hasRegression(a) {
		p.line("If your work is not the cause, as when a service that the tests need is down, call block and say so.")
	}
}
