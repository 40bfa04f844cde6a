package goal

import (
	"cmp"
	"slices"
	"time"

	"pi-goal/internal/testrun"
)

// Offered is the worker's request for the audit, with what it brings.
type Offered struct {
	Check  string
	Answer string
}

func (e Offered) check(g *Goal) error {
	return cmp.Or(g.mustBeAtWork(), checkLength("check", e.Check, maxText), checkLength("note", e.Answer, maxAnswer))
}

func (e Offered) apply(g *Goal, _ time.Time) {
	switch {
	case e.Check == "" || e.Check == g.Offer:
	case g.awaitsCommand:
		// The worker was asked how the project's tests are run, and some of those may always have been red.
		g.addWorkerSuites(e.Check)
	default:
		g.Offer = e.Check
		g.revision++
	}
	g.Answer = cmp.Or(e.Answer, g.Answer)
	g.round.changedGoal = true
}

// Requested is the user's request for the audit. No earlier ruling stands in
// for it, and it does not count against the rounds.
type Requested struct{}

func (Requested) check(g *Goal) error { return g.mustBeAtWork() }

func (Requested) apply(g *Goal, _ time.Time) {
	g.userActions++
	g.sinceResume.freeAudit = true
	g.workerAskedForAudit = false
	g.onlyAudit = onlyAudit{}
}

// Audited is one completion audit, as far as it got.
type Audited struct {
	// Verdict is what [Audited.Judge] gave when the audit was made.
	Verdict     Verdict
	Evidence    []testrun.Run // what this audit ran
	Faults      []Fault       // of the step that failed before the evaluator
	NeedsWorker bool
	Fingerprint string
	Blind       string // why there is no fingerprint or no baseline
	InToolCall  bool   // the worker asked for it
	Proof       Proof
	// Measurement is nil if the goal has no measure, or the audit could not run it.
	Measurement *Measurement
	RulingResult
}

// Judge works out the verdict. That is empty if the evaluator could not be used, which is neither a pass nor a fail.
func (e Audited) Judge() Verdict {
	switch {
	case e.Error != "":
		return ""
	case len(e.Faults) > 0 || e.Denied.Exists() || e.Ruling == nil:
		return Fail
	case e.Passed() && len(e.Proof.OpenGaps()) > 0:
		return Inconclusive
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

// An Outcome is one line of a goal's history.
type Outcome struct {
	Round   int
	Verdict Verdict
	Unmet   Unmet
}

func (e Audited) check(g *Goal) error {
	if err := cmp.Or(g.mustBeAtWork(), checkCandidates(e.Proof.Found)); err != nil {
		return err
	}
	if e.Verdict != e.Judge() {
		return refuse("The verdict %q does not follow from the audit.", e.Verdict)
	}
	if e.Verdict == Pass {
		return e.checkPass(g)
	}
	return nil
}

func (e Audited) apply(g *Goal, _ time.Time) {
	g.Handover = ""
	g.question = ""
	g.round.changedGoal = true
	g.round.audited = &FileState{Fingerprint: e.Fingerprint}
	// This comes first, because a red check is about to reopen its tasks.
	broken := g.whatBroke(e)
	for _, evidence := range e.Evidence {
		g.RecordEvidence(evidence)
		if evidence.Passed() {
			g.forgetFailure(Spec{Check: evidence.Command})
		} else {
			g.reopenTasksOf(evidence.Command)
		}
	}
	g.recordProof(e.Proof)
	g.awaitsCommand = e.WantsCommand()
	g.recordAuditedValue(e, broken)
	g.call = g.call.after(e)
	g.onlyAudit = g.onlyAudit.after(g, e)
	if e.Ruling != nil {
		e.Ruling = g.withOutputs(e.Ruling.orRuledOn(g.Requirements(), g.Exhibits()))
	}
	g.recordRulingResult(&g.rulings, e.RulingResult)
	g.countAudit(e)
	outcome := Outcome{Round: g.Rounds, Verdict: e.Verdict, Unmet: e.Unmet()}
	switch outcome.Verdict {
	case "":
		// Without a verdict, the last audit that had one stays in view.
		return
	case Pass:
		g.complete(e)
	case Inconclusive:
		g.round.undecided = &Stop{Reason: StopInconclusive, Kind: WhyAuditUnmet}
	case Fail:
	}
	isOnSameFiles := g.Audit != nil && g.Audit.Fingerprint == e.Fingerprint
	g.Audit = &e
	g.scoreCheckpoint(e)
	g.scoreRound(e)
	g.Amended = false
	g.restoredSinceAudit = false
	// A run's closing audit often repeats the one that the worker asked for.
	repeatsLast := len(g.History) > 0 && g.History[len(g.History)-1].equal(outcome)
	isNewRuling := e.Ruling != nil && !e.Reused
	if isNewRuling || !repeatsLast {
		g.History = append(g.History, outcome)
	}
	g.workerAskedForAudit = e.InToolCall || (g.workerAskedForAudit && repeatsLast && isOnSameFiles)
}

// complete ends the goal on an audit that passes.
func (g *Goal) complete(pass Audited) {
	g.State = Complete
	g.passedIn = g.Run
	g.Run = ""
	g.Stop = nil
	g.Restoring = ""
	g.verifiedSuites = pass.Proof.Suites
}

// WantsCommand reports whether a command for the project's tests is what the audit lacks.
func (e Audited) WantsCommand() bool {
	return e.Proof.AsksForCommand || (e.FailsOnlyForGaps() && slices.ContainsFunc(e.Proof.OpenGaps(), Gap.NeedsCommand))
}

// WorkerAskedForAudit reports whether the worker asked for the last audit, or for one of the same round with the same files and result.
func (g *Goal) WorkerAskedForAudit() bool { return g.workerAskedForAudit }

// countAudit counts an audit against --rounds if the evaluator was paid for it.
func (g *Goal) countAudit(e Audited) {
	answeredBadly := e.Error != "" && !e.Outage
	paid := !e.Reused && (e.Ruling != nil || e.Void || answeredBadly)
	if paid && !g.sinceResume.freeAudit {
		g.sinceResume.audits++
	}
	// The user's audit is not over while it waits for the worker's tool call.
	if !e.NeedsWorker {
		g.sinceResume.freeAudit = false
	}
}

func (o Outcome) equal(other Outcome) bool {
	return o.Round == other.Round && o.Verdict == other.Verdict && o.Unmet.equal(other.Unmet)
}

// reopenTasksOf reopens the done required tasks whose check this is, and no other.
func (g *Goal) reopenTasksOf(command string) {
	for i := range g.Tasks {
		task := &g.Tasks[i]
		if task.Check == command && task.isDoneAndRequired() {
			task.mark = ""
			task.Note = ""
			g.rememberFailure(task.Spec)
			g.revision++
		}
	}
	if command == g.Offer {
		g.rememberFailure(Spec{Check: command})
	}
}

// IsWorthStoring reports whether the audit at the end of a run should be stored. It should not be if
// the worker has just had an audit of the same files, and this one could only ask the worker for that again.
func (g *Goal) IsWorthStoring(closing Audited) bool {
	return !closing.NeedsWorker || closing.Proof.AsksForCommand || !g.AuditedInRound(closing.Fingerprint)
}

// AuditedInRound reports whether this round has had an audit of these files, since which the goal has not changed.
func (g *Goal) AuditedInRound(fingerprint string) bool {
	return g.round.audited != nil && g.round.audited.Fingerprint == fingerprint
}

// AuditDue reports whether the normal end of the run under way calls for an audit.
func (g *Goal) AuditDue(now time.Time) bool {
	mayAudit := g.IsActive() && !g.Draft && g.Run.isOwn() && !g.onlyAuditIsOver() && g.Handover == "" && !g.BudgetUse(now).IsSpent()
	// Only an audit can show that a round is the best, so with a measure there is one even while tasks are open.
	return mayAudit && (!g.HasOpen() || g.HasMeasure())
}
