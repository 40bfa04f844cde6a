package screen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file advises the user what to type. A command always ends its line, so that the user can copy from "/goal" to the end.
// A word in capitals is for the user to replace.

// nextStep says what to type once nothing works on the goal.
func nextStep(g *goal.Goal) string {
	if g.State == goal.Complete {
		return afterPass(g)
	}
	return afterStop(g)
}

// withRaisedBudgets adds to a command a flag that raises each spent budget, because the command would be refused without it.
func withRaisedBudgets(g *goal.Goal, command string) string {
	return command + raisedBudgets(g.BudgetUse(time.Time{}))
}

func raisedBudgets(use goal.BudgetUse) string {
	var flags strings.Builder
	for _, gauge := range view.Gauges(use) {
		if gauge.IsSpent() {
			flags.WriteString(" " + gauge.Flag + " " + gauge.Raised)
		}
	}
	return flags.String()
}

func afterStop(g *goal.Goal) string {
	resume := withRaisedBudgets(g, "/goal resume")
	reason := view.StandstillOf(g).Reason
	switch {
	case g.Worker.Proposal != nil:
		return afterProposal(g, resume)
	case g.AwaitsAcceptance():
		return afterGaps(g)
	case !view.HasBudgetLeft(g):
		return resume
	case reason == goal.StopProvider:
		return "once the provider answers: " + resume + orWithRetry(g)
	case reason == goal.StopAuditError:
		return "/goal audit" + orWithRetry(g) + "\nor change the evaluator: /goal edit --auditor PROVIDER/MODEL"
	case g.AuditOnly && (reason == goal.StopUnmet || reason == goal.StopInconclusive):
		return "change the files, then: /goal audit\nor have the worker do it: /goal resume --audit-only=false"
	case reason == goal.StopInconclusive:
		return "add what the evaluator lacks, then: " + resume
	case reason == goal.StopBlocked && g.AwaitsReply():
		return afterQuestion(g, resume)
	case reason == goal.StopBlocked, reason == goal.StopStalled:
		return "remove the cause, then: " + resume + "\nor give the worker a hint: /goal resume --hint TEXT"
	case reason == goal.StopUnmet && !g.Auto && !g.Draft:
		return resume + "\nor go on until the audit passes: /goal resume --auto"
	}
	return resume
}

func afterProposal(g *goal.Goal, resume string) string {
	accept := withRaisedBudgets(g, "/goal accept")
	switch {
	case !g.AwaitsReply():
		return accept + "\nor have the worker propose again: " + resume
	case g.Worker.Proposal.Note != "":
		return accept + "\nor accept it with your answers: " + accept + " --hint TEXT\nor reply with what to change"
	}
	return accept + "\nor reply with what to change"
}

func afterQuestion(g *goal.Goal, resume string) string {
	if g.Auto {
		return "reply to the worker, for one round\nor reply and keep --auto: /goal resume --hint TEXT"
	}
	return "reply to the worker\nor go on without a reply: " + resume
}

// orWithRetry returns a further line that advises --retry, if that flag would have avoided the stop. Otherwise it returns "".
func orWithRetry(g *goal.Goal) string {
	hasRetried := g.Auto && g.Retry > 0
	if hasRetried || g.AuditOnly || !g.StoppedByProvider() {
		return ""
	}
	return "\nor wait for the provider: /goal resume --auto --retry 1h"
}

func afterPass(g *goal.Goal) string {
	next := "to read the proof: /goal report"
	if g.AuditOnly || g.Timeline.Current().Changed == 0 {
		return next
	}
	// The diff begins where the goal was set, and so would lack the earlier work that --since covers.
	if g.Since == "" {
		next = "to see the work: /goal diff\n" + next
	}
	next += "\nto ask for more: " + withRaisedBudgets(g, "/goal resume") + " --hint TEXT"
	isCommitted := g.Commits.Last != nil && g.Commits.Last.IsSuccess()
	if g.Origin.Baseline.Commit != "" && !isCommitted {
		next += "\nto commit it: " + withRaisedBudgets(g, "/goal commit")
	}
	return next
}

// afterGaps advises on a goal that only gaps keep from passing. It says how to close a gap before it says how to accept one.
func afterGaps(g *goal.Goal) string {
	const accept = "let the goal pass without that proof: /goal accept"
	if closing := howToCloseGap(g); closing != "" {
		return "to " + closing + "\nor " + accept
	}
	return "to " + accept
}

// howToCloseGap says what to type to close the first open gap. It is empty if no audit could close it.
func howToCloseGap(g *goal.Goal) string {
	gap := g.Audits.Last.Proof.OpenGaps()[0]
	suite, isHeldBack := heldBackSuite(g, gap.Command)
	switch {
	case gap.Cause.Kind == testrun.Unsafe, gap.Kind == suites.GapWithheld, !view.HasBudgetLeft(g):
		return ""
	case g.State == goal.Paused:
		return "go on with the work: /goal resume"
	case gap.NeedsLargerGain():
		return "go on for a larger gain: /goal resume\nor measure again: /goal audit"
	case gap.IsOfMeasure():
		return "measure again, once the cause is gone: /goal audit"
	case gap.Kind == suites.GapUnread:
		return "have the rest read: /goal audit"
	case gap.Cause.Kind == testrun.TooSlow:
		return "give the tests longer: /goal audit --check-timeout " + longerTimeout(g)
	case isHeldBack:
		return "run them: /goal audit " + flagsToRun(g, suite)
	case gap.Kind == suites.GapUncovered && len(g.Suites()) > 0:
		return "name their command: /goal audit --suite auto --suite CMD"
	case gap.Kind == suites.GapUncovered:
		return "name their command: /goal audit --suite CMD"
	case gap.NeedsCommand():
		return "name another command: /goal audit --suite CMD\nor remove the cause, then: /goal audit"
	case g.AuditOnly:
		return "remove the cause, then: /goal audit"
	}
	return "have the worker look into it: /goal resume"
}

// heldBackSuite returns the suite with the given command, if it is not run because it may affect more than files.
func heldBackSuite(g *goal.Goal, command string) (_ suites.Suite, found bool) {
	for _, suite := range g.Suites() {
		if suite.ReachesOut != "" && g.Tests.CommandOf(suite) == command {
			return suite, true
		}
	}
	return suites.Suite{}, false
}

// flagsToRun returns the --suite flags that let a held-back suite run. The flags replace the whole list of suites, so they name the others too.
func flagsToRun(g *goal.Goal, suite suites.Suite) string {
	values := []string{g.Tests.CommandOf(suite)}
	if len(g.Suites()) > 1 {
		values = slices.Concat(g.SuiteValues(), values)
	}
	return text.QuoteFlags("--suite", values)
}

// longerTimeout returns a value for --check-timeout that is well above the current one.
func longerTimeout(g *goal.Goal) string {
	const factor = 3
	return max(factor*g.CheckTimeout, 1).String()
}

// otherCauses tells the user what to type if something other than the work may have made the audit fail.
func (p *page) otherCauses(g *goal.Goal, a goal.Audited) {
	const redBefore = "These tests failed before the goal too."
	if g.AuditOnly {
		// The caller is most likely a CI job, where nobody can type.
		if len(a.Proof.RedBefore) > 0 {
			p.Field("Note", redBefore+" With --suite in place of --check, they would block nothing.")
		}
		return
	}
	if hasTimedOut(a) {
		p.Field("Note", "if it only needs longer: /goal edit --check-timeout "+longerTimeout(g))
	}
	if a.Proof.ChangedProtected {
		p.Field("Note", "to accept the protected files: /goal edit --rebaseline")
	}
	for _, command := range a.Proof.RedBefore {
		p.Field("Note", redBefore+" If it is not about them:\n/goal edit "+flagsToMakeSuite(g, command))
	}
	if arrived := a.Proof.Arrived; arrived != nil {
		p.Field("Note", fmt.Sprintf("Others' commits have arrived.\nto start from them: /goal edit --since %.12s", arrived.Commit))
	}
	switch {
	case view.HasRegression(a) && g.Tests.Inherited.Exist():
		p.Field("Note", "if they may keep failing: /goal edit --accept-red")
	case view.HasRegression(a):
		p.Field("Note", "if the work is not the cause, you can let those tests fail:\n/goal edit --accept-red")
	}
}

// hasTimedOut reports whether a check has reached its time limit, or a suite that counts as broken has.
func hasTimedOut(a goal.Audited) bool {
	checkTimedOut := func(check testrun.Run) bool { return check.Status == testrun.TimedOut }
	suiteTimedOut := func(suite suites.Result) bool { return len(suite.Broken) > 0 && suite.Run.Status == testrun.TimedOut }
	return slices.ContainsFunc(a.Evidence, checkTimedOut) || slices.ContainsFunc(a.Proof.Suites, suiteTimedOut)
}

// flagsToMakeSuite returns the flags that turn one of the user's checks into a suite, and keep the other checks and suites.
func flagsToMakeSuite(g *goal.Goal, check string) string {
	checks := slices.DeleteFunc(slices.Clone(g.Checks), func(other string) bool { return other == check })
	suiteValues := slices.DeleteFunc(slices.Clone(g.Suite), func(suite string) bool { return suite == goal.SuiteNone })
	checkFlags := cmp.Or(text.QuoteFlags("--check", checks), "--check none")
	return checkFlags + " " + text.QuoteFlags("--suite", append(suiteValues, check))
}

// filesNotice says how the files differ from what the goal's record describes, and what to type. Both may be empty.
func filesNotice(g *goal.Goal, live Live) (notice, next string) {
	restoring := g.Timeline.Restoring
	areForeign := live.hasForeignFiles() && !live.Running
	switch {
	case live.WrongFolder != nil:
		return live.WrongFolder.notice(), live.WrongFolder.advice()
	case restoring.To != "" && live.Doing == "":
		return "A restore was cut off, so only some files are restored. Nothing is lost.", "to finish it: /goal restore " + RestoreArguments(restoring.To, restoring.Paths)
	case isStale(g, live) && len(live.Files.SinceAudit) > 0:
		changed := text.List(view.PathNames(live.Files.SinceAudit), ", ", view.FewItems)
		return "Changed since the audit: " + text.Line(changed, view.MaxOneLine), afterChange(g)
	case isTooLateToAccept(g, live):
		return "The files have changed since the audit.", "/goal audit"
	case mayBeMended(g, live) && !areForeign:
		return "The files have changed since the last audit.", "to audit them: /goal audit\nor have the worker go on: /goal resume"
	case isStale(g, live):
		return "The files have changed since the audit.", afterChange(g)
	case areForeign && view.StandstillOf(g).Reason == goal.StopInterrupted:
		// A branch that ends within a round has no checkpoint of that round's files.
		return "The files are not those of this branch's last checkpoint.", "to put those back: /goal restore " + g.Timeline.LastKept().ID
	case areForeign:
		return "The files are not as this branch left them.", "to put those back: /goal restore " + g.Timeline.Current().ID
	}
	return "", ""
}

// isTooLateToAccept reports whether the gaps can no longer be accepted because the files have changed, so that only a new audit helps.
func isTooLateToAccept(g *goal.Goal, live Live) bool {
	if live.Files == nil || live.Running {
		return false
	}
	awaitsUser := g.IsActive() && g.HasOnlyGapsLeft()
	return awaitsUser && live.Files.Fingerprint != g.Audits.Last.Fingerprint
}

// mayBeMended reports whether the files have changed since the audit on which the goal stopped, as they do when the user asks for a fix in the chat.
func mayBeMended(g *goal.Goal, live Live) bool {
	if live.Files == nil || live.Running || !g.IsActive() || !view.StoppedOnAudit(g) {
		return false
	}
	hasChanged := live.Files.Fingerprint != g.Audits.Last.Fingerprint && !view.AreFilesJudged(g, live.Files)
	return hasChanged && view.HasBudgetLeft(g)
}

// afterChange says what to type about a verified goal whose files have changed since.
func afterChange(g *goal.Goal) string {
	next := "/goal audit"
	if !view.HasBudgetLeft(g) {
		next = "the budget is spent, so only a new goal can judge these files"
	}
	if audited, kept := g.Timeline.LatestOf(g.Audits.Last.Fingerprint); kept {
		next += "\nor go back to the verified files: /goal restore " + audited.ID
	}
	return next
}
