package worker

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file tells the worker the result of an audit.

// audited writes the result of an audit and what to do next. It reports whether the audit passed.
func (p *page) audited(g *goal.Goal, a goal.Audited) bool {
	switch a.Verdict {
	case ruling.Pass:
		p.passedAudit(g, a)
		return true
	case "":
		p.Line("No ruling: the goal is not complete. %s\nThis is no fault of your work. Tell the user, and end your turn.", a.Error)
	default:
		p.failedAudit(g, a, replyOutput)
		p.latestValue(g)
		p.checksOnUnseenFiles(a.Evidence...)
		if a.Reused {
			p.Line("This is the earlier ruling: nothing has changed since.")
		}
		if g.AuditOnly {
			p.Line("That is the result. Change nothing.")
			return false
		}
		if a.Proof.AsksForCommand || a.FailsOnlyForGaps() {
			return false
		}
		p.Line("%s", afterFailedAudit(g, a))
	}
	return false
}

func (p *page) passedAudit(g *goal.Goal, a goal.Audited) {
	p.Line("The audit passed: the goal is complete. Change nothing more, and give the user a short summary that claims no more than this.")
	if proof := view.ProofInWords(g, a); proof != "" {
		p.Line("What ran: %s.", proof)
	}
	p.Line("The evaluator says:\n%s", quoted(a.Ruling.Summary, view.MaxParagraph))
	if len(a.Ruling.Remarks) > 0 {
		p.Line("Tell the user of these defects, which remain:\n%s", bullets(a.Ruling.Remarks, maxContract))
	}
	if skipped := view.SkippedItems(a.Ruling); len(skipped) > 0 {
		p.Line("Tell them which items were left out:\n%s", bullets(skipped, maxContract))
	}
	if len(a.Proof.Gaps) > 0 {
		p.Line("Tell them what was not proven:\n%s", bullets(view.GapsInWords(a.Proof.Gaps), replyUnmet))
	}
}

// afterFailedAudit tells the worker what to do next, and how often the evaluator can still be asked.
func afterFailedAudit(g *goal.Goal, a goal.Audited) string {
	const orBlock = " If you cannot, call block with the reason."
	switch {
	case a.Denied.Kind == goal.FaultBudgetSpent, a.Denied.Kind == goal.FaultNoAuditsLeft:
		return "The goal is not complete. Tell the user what you have changed since the last ruling, and end your turn."
	case g.AuditsLeft() == 0:
		return "The evaluator will not be asked again until the user resumes the goal. Put this right, tell the user that it is not verified, and end your turn."
	case a.Ruling == nil:
		return "Put this right and call audit again." + orBlock
	}
	return fmt.Sprintf("Put this right, with any other case of the same kind, and call audit again (%s left).", text.Count(g.AuditsLeft(), "audit")) + orBlock
}

func (p *page) failedAudit(g *goal.Goal, a goal.Audited, outputLimit int) {
	if a.Proof.AsksForCommand {
		p.Line("The audit cannot go on yet:")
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
	p.Line("%s:\n%s", headline, bullets(unmetInWords(a), replyUnmet))
	if a.Ruling != nil && len(a.Ruling.Remarks) > 0 {
		p.Line("These defects fail nothing, so mend them only if that is simple:\n%s", bullets(a.Ruling.Remarks, maxContract))
	}
	p.adviceOnTraced(a.Ruling, "call audit with a `check` that runs it")
	if len(a.Proof.RedBefore) > 0 {
		p.Line("These tests failed before the goal too, and the user's check must still pass. If they are no part of the goal, call block and say so.")
	}
	failed := view.RedRuns(g, a)
	const maxOutputs = 3
	failed = failed[:min(len(failed), maxOutputs)]
	for _, run := range failed {
		p.output(run, outputLimit/len(failed))
	}
	if m := a.Measurement; m != nil && !m.HasValue() && len(failed) == 0 {
		p.output(view.RedRunOf(m.Run), outputLimit)
	}
	p.otherCauses(a)
}

// inconclusiveForGaps tells the worker what it may still do about gaps, which only the user can accept.
func (p *page) inconclusiveForGaps(g *goal.Goal, a goal.Audited, outputLimit int) {
	p.Line("The evaluator has passed the work, but the goal is not complete, because this is not proven:\n%s", bullets(view.GapsInWords(a.Proof.OpenGaps()), statusTasks))
	if failed := view.RedRuns(g, a); len(failed) > 0 {
		p.output(failed[0], outputLimit)
		p.Line("If your work is why, put it right and call audit again.")
	}
	if slices.ContainsFunc(a.Proof.OpenGaps(), suites.Gap.NeedsLargerGain) {
		p.Line("A larger gain would meet the target against both. Go on if you can, and call audit again.")
	}
	if m := a.Measurement; m != nil && m.MayHaveCrashed {
		p.Line("Run that command without the pipe. If your work has broken it, put that right and call audit again.")
	}
	if a.Proof.LacksCall() {
		p.Line("Call the goal tool with action audit, and the tests will run.")
		return
	}
	if a.WantsCommand() && !g.AuditOnly {
		p.Line("If you know a command for these tests, call audit with it as `check`. %s", commandTerms)
	}
	p.Line("If there is nothing that you can do about it, tell the user what is not proven, and end your turn. Only they can accept that.")
}

func (p *page) leftUnmet(a goal.Audited, limit int) {
	p.Line("The last audit left unmet:\n%s", bullets(unmetInWords(a), limit))
}

// unmetInWords is [goal.Audited.Unmet] without the IDs of findings, which the worker cannot look up.
func unmetInWords(a goal.Audited) []string {
	if a.Ruling == nil || a.FailsOnlyForGaps() {
		return append(view.UnmetInWords(a.Unmet()), view.GapsInWords(a.Proof.OpenGaps())...)
	}
	return view.Objections(a.Ruling)
}

// adviceOnTraced tells the worker how to answer an objection that the evaluator found by reading code, and that nobody has run. r may be nil.
func (p *page) adviceOnTraced(r *ruling.Ruling, howToAnswer string) {
	if r != nil && slices.ContainsFunc(r.Points, func(point ruling.Point) bool { return point.Traced }) {
		p.Line("Run a traced input before you change anything. If the code is right, %s.", howToAnswer)
	}
}

// output tells the worker why a command failed: its failing tests first, and then part of what it printed.
func (p *page) output(run view.RedRun, limit int) {
	command := "`" + text.Line(run.Command, view.MaxTitle) + "`"
	if run.IsOriginalTests {
		command += ", in a copy that has your code and the tests as they were before the goal"
	}
	if run.HasMessages() {
		list := text.Head(run.FailureList(view.SomeItems, outputLines, outputLines), limit)
		p.Line("Failing in %s:\n%s", command, text.Indent(list, "| "))
		if !run.HasCrash() {
			return
		}
		limit -= len(list)
	}
	if output := strings.TrimSpace(run.Output); output != "" && limit > 0 {
		p.Line("From the output of %s:\n%s", command, text.Indent(text.Excerpt(output, limit), "| "))
	}
}

// checksOnUnseenFiles warns the worker of each check that uses files which the audit cannot see.
func (p *page) checksOnUnseenFiles(runs ...testrun.Run) {
	for _, run := range runs {
		if len(run.Unseen) > 0 {
			p.Line("The check `%s` runs on %s, which is ignored or outside the workspace. The audit cannot see those files, "+
				"and judges only the workspace's own: the work and its checks belong there.",
				text.Line(run.Command, view.MaxTitle), text.Line(text.List(run.Unseen, ", ", view.FewItems), view.MaxOneLine))
		}
	}
}

// otherCauses warns the worker that it may not have caused the failure, so that it does not undo other people's work.
func (p *page) otherCauses(a goal.Audited) {
	if arrived := a.Proof.Arrived; arrived != nil {
		p.Line("Commits by others have arrived since the goal was set. Leave their changes as they are. If they are the cause, call block and say so.")
	} else if view.HasRegression(a) {
		p.Line("If your work is not the cause, as when a service that the tests need is down, call block and say so.")
	}
}
