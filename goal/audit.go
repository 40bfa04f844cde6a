package goal

import (
	"cmp"
	"slices"
	"time"

	"pi-goal/goal/measure"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/goal/task"
	"pi-goal/internal/hashes"
	"pi-goal/internal/refusal"
	"pi-goal/internal/testrun"
)

// This file holds the requests for an audit, and what an audit does to the goal.

// Offered is the worker's request for the audit, with a check that is to prove the work, or the answer to a goal that is a question.
type Offered struct {
	Check  string
	Answer string
}

func (e Offered) check(g *Goal) error {
	const maxAnswer = 32_000
	return cmp.Or(g.mustBeAtWork(), refusal.IfTooLong("check", e.Check, refusal.MaxText), refusal.IfTooLong("note", e.Answer, maxAnswer))
}

func (e Offered) apply(g *Goal, _ time.Time) {
	switch {
	case e.Check == "" || e.Check == g.Worker.Offer:
	case g.Audits.wantsCommand:
		// The worker was asked how the project's tests are run. Some of those may always have been red, so the command becomes a suite and not a check.
		g.addWorkerSuites(e.Check)
	default:
		g.Worker.Offer = e.Check
		g.Rulings.outdate()
	}
	g.Worker.Answer = cmp.Or(e.Answer, g.Worker.Answer)
	g.round.changedGoal = true
}

// Requested is the user's request for the audit. No earlier ruling is reused for it, and it does not count against the rounds.
type Requested struct{}

func (Requested) check(g *Goal) error { return g.mustBeAtWork() }

func (Requested) apply(g *Goal, _ time.Time) {
	g.Amendments.commands++
	g.Audits.WorkerAsked = false
	g.sinceResume.freeAudit = true
	g.sinceResume.onlyAudit = onlyAudit{}
}

// Audited is one audit of the whole goal, as far as it got.
type Audited struct {
	// Verdict is what [Audited.Judge] gave when the audit was made.
	Verdict ruling.Verdict
	// Faults holds what code has found. If there is any, the evaluator was not asked.
	Faults []Fault
	// Evidence holds the checks that this audit ran.
	Evidence []testrun.Run
	Proof    suites.Proof
	// Measurement is nil if the goal has no measure, or the audit could not run it.
	Measurement *measure.Measurement
	Fingerprint hashes.Fingerprint
	// Blind says why there is no fingerprint or no baseline, so that no change could be seen.
	Blind string
	// InToolCall says that the worker asked for the audit.
	InToolCall bool
	// NeedsWorker says that the audit cannot go on outside a tool call of the worker's.
	NeedsWorker bool
	RulingResult
}

// Judge works out the verdict. That is empty if the evaluator could not be used, which is neither a pass nor a fail.
func (e Audited) Judge() ruling.Verdict {
	switch {
	case e.Error != "":
		return ""
	case len(e.Faults) > 0 || e.Denied.Exists() || e.Ruling == nil:
		return ruling.Fail
	case e.Passed() && len(e.Proof.OpenGaps()) > 0:
		return ruling.Inconclusive
	}
	return e.Ruling.Verdict()
}

// Unmet returns what stands between this audit and a pass.
func (e Audited) Unmet() Unmet {
	unmet := Unmet{Faults: e.Faults, Doubts: e.Ruling.Doubts()}
	if e.Denied.Exists() {
		unmet.Faults = append(slices.Clip(e.Faults), e.Denied)
	}
	if e.FailsOnlyForGaps() {
		unmet.Gaps = len(e.Proof.OpenGaps())
	}
	return unmet
}

// FailsOnlyForGaps reports whether the audit would be a pass if its gaps were accepted.
func (e Audited) FailsOnlyForGaps() bool {
	return e.Verdict == ruling.Inconclusive && e.Passed() && len(e.Proof.OpenGaps()) > 0
}

// WantsCommand reports whether a command for the project's tests is what the audit lacks.
func (e Audited) WantsCommand() bool {
	return e.Proof.AsksForCommand || (e.FailsOnlyForGaps() && slices.ContainsFunc(e.Proof.OpenGaps(), suites.Gap.NeedsCommand))
}

func (e Audited) check(g *Goal) error {
	if err := cmp.Or(g.mustBeAtWork(), suites.Validate(e.Proof.Found)); err != nil {
		return err
	}
	if e.Verdict != e.Judge() {
		return refusal.Errorf("The verdict %q does not follow from the audit.", e.Verdict)
	}
	if e.Verdict == ruling.Pass {
		return g.checkPass(e)
	}
	return nil
}

func (e Audited) apply(g *Goal, _ time.Time) {
	g.Worker.Handover = ""
	g.Worker.question = ""
	g.round.changedGoal = true
	g.round.audited = &e.Fingerprint
	g.recordRunsOf(e)
	if e.Ruling != nil {
		e.Ruling = g.withOutputs(e.Ruling.Completed(g.Requirements(), g.Exhibits()))
	}
	g.recordRulingResult(WholeGoal, e.RulingResult, e.Fingerprint)
	g.countAudit(e)
	g.Audits.wantsCommand = e.WantsCommand()

	switch e.Verdict {
	case "":
		// Without a verdict, the last audit that had one is still the one that is shown.
		return
	case ruling.Pass:
		g.complete(e)
	case ruling.Inconclusive:
		g.round.undecided = &Stop{Reason: StopInconclusive, Kind: WhyAuditUnmet}
	case ruling.Fail:
	}
	g.Audits.record(e, g.Rounds)
	g.score(e)
}

// recordRunsOf records the audit's checks, suites and measurement.
func (g *Goal) recordRunsOf(e Audited) {
	// This comes first, because a red check is about to open its tasks again.
	broken := g.whatBroke(e)
	for _, run := range e.Evidence {
		g.RecordCheck(run)
		if run.Passed() {
			g.Tasks.ForgetFailure(task.Spec{Check: run.Command})
		} else {
			g.reopenTasksOf(run.Command)
		}
	}
	g.Tests.RecordProof(e.Proof)
	for _, result := range e.Proof.Suites {
		g.Evidence.RecordWrites(result.Run)
	}
	g.recordAuditedValue(e, broken)
}

// reopenTasksOf opens the done required tasks whose check has now failed. The tasks that depend on them stay done.
func (g *Goal) reopenTasksOf(command string) {
	for _, t := range g.Tasks.ProvenBy(command) {
		g.Tasks.Reopen(t.ID)
		g.Tasks.SetNote(t.ID, "")
		g.Tasks.RememberFailure(t.Spec)
		g.Rulings.outdate()
	}
	if command == g.Worker.Offer {
		g.Tasks.RememberFailure(task.Spec{Check: command})
	}
}

// countAudit counts an audit against --rounds if the evaluator was paid for it, and against the one audit of --audit-only.
func (g *Goal) countAudit(e Audited) {
	since := &g.sinceResume
	answeredBadly := e.Error != "" && !e.Outage
	wasPaid := !e.Reused && (e.Ruling != nil || e.Void || answeredBadly)
	if wasPaid && !since.freeAudit {
		since.audits++
	}
	since.call = since.call.after(e)
	since.onlyAudit.work = cmp.Or(since.onlyAudit.work, g.Evidence.Lineage.Work(e.Fingerprint))
	// An audit is not over while it waits for the worker's tool call.
	if !e.NeedsWorker {
		since.freeAudit = false
		since.onlyAudit.isOver = true
	}
}

// IsWorthStoring reports whether the audit at the end of a run should be stored. It is not stored if
// the worker has just had the same files audited, and this audit could only ask the worker to call audit again.
func (g *Goal) IsWorthStoring(closing Audited) bool {
	return !closing.NeedsWorker || closing.Proof.AsksForCommand || !g.AuditedInRound(closing.Fingerprint)
}

// AuditedInRound reports whether these files have been audited in this round, and the goal has not changed since.
func (g *Goal) AuditedInRound(files hashes.Fingerprint) bool {
	return g.round.audited != nil && *g.round.audited == files
}

// AuditDue reports whether the normal end of the run under way calls for an audit. g may be nil.
func (g *Goal) AuditDue(now time.Time) bool {
	if !g.IsActive() || g.Draft || !g.Run.isOwn() {
		return false
	}
	mayAudit := !g.onlyAuditIsOver() && g.Worker.Handover == "" && !g.BudgetUse(now).IsSpent()
	// Only an audit can show that a round is the best, so with a measure there is one even while tasks are open.
	return mayAudit && (!g.Tasks.HasOpen() || g.HasMeasure())
}
