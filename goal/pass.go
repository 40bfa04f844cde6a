package goal

import (
	"slices"

	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/refusal"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file is the rule for a pass: what it needs, and what makes it void. An audit gathers the facts, and asks here what they amount to.

// An Observation is the workspace as an audit has just seen it.
type Observation struct {
	Fingerprint hashes.Fingerprint // empty if none could be taken
	// Violations holds a fault for each protected file that differs from its baseline, or one that says why that cannot be told.
	Violations []Fault
}

// TaskFaults returns a fault if required tasks are open.
func (g *Goal) TaskFaults() []Fault {
	if !g.Tasks.HasOpen() {
		return nil
	}
	return []Fault{{Kind: FaultOpenTasks, Tasks: g.Tasks.Summarize(g.Tasks.Open())}}
}

// FileFaults lists what in the files keeps the goal from being put to the evaluator.
// now is the workspace as it is, and checks holds the runs of checks that this audit has made so far.
func (g *Goal) FileFaults(now Observation, checks []testrun.Run) []Fault {
	var faults []Fault
	if g.isOtherThanAudited(now.Fingerprint) {
		faults = append(faults, Fault{Kind: FaultChangedSince})
	}
	for _, run := range checks {
		if !run.Passed() {
			faults = append(faults, Fault{
				Kind:  FaultCheck,
				Run:   testrun.Run{Command: run.Command, Status: run.Status, Exit: run.Exit, Cause: run.Cause},
				Tests: firstTests(run.Tests.Failing()),
				Tasks: g.Tasks.Summarize(g.Tasks.ProvenBy(run.Command)),
			})
		}
	}
	return append(faults, now.Violations...)
}

// ProofFaults lists what in a proof fails the audit.
func (c Contract) ProofFaults(p suites.Proof) []Fault {
	var faults []Fault
	for _, result := range p.Suites {
		command := testrun.Run{Command: result.Run.Command}
		switch {
		case len(result.Broken) == 0:
		case result.Run.Status == testrun.TimedOut:
			faults = append(faults, Fault{Kind: FaultHang, Run: command, Detail: result.Broken[0].Message})
		default:
			faults = append(faults, Fault{Kind: FaultBroken, Run: command, Tests: firstTests(result.Broken)})
		}
		if c.KeepTests && result.Lost.Unedited {
			faults = append(faults, Fault{Kind: FaultLostTests, Lost: result.Lost})
		}
	}
	if c.KeepTests && p.OriginalTests.IsRed() {
		faults = append(faults, Fault{Kind: FaultOriginalTests, Tests: firstTests(p.OriginalTests.Failures)})
	}
	return faults
}

// A DuringRuling is what happened while the evaluator ruled.
type DuringRuling struct {
	Before, After Observation
	Changed       []string // the paths that differ between the two
	UserSpoke     bool
}

// VoidIfChanged returns r, unless it is a pass that has been made void by what happened meanwhile. subject is a task's ID, or [WholeGoal].
func (r RulingResult) VoidIfChanged(subject string, meanwhile DuringRuling) RulingResult {
	if !r.Passed() {
		return r
	}
	isAudit := subject == WholeGoal
	filesChanged := meanwhile.After.Fingerprint != meanwhile.Before.Fingerprint
	protectedChanged := isAudit && len(meanwhile.After.Violations) > 0
	void := RulingResult{Basis: r.Basis, Void: true}
	switch {
	case filesChanged || protectedChanged:
		const maxFiles = 5
		void.Denied = Fault{Kind: FaultChangedInRuling, Files: text.Shorten(meanwhile.Changed, maxFiles)}
	case isAudit && meanwhile.UserSpoke:
		void.Denied = Fault{Kind: FaultMessageInRuling}
	default:
		return r
	}
	if len(meanwhile.Changed) > 0 {
		void.ChangedFile = meanwhile.Changed[0]
	}
	return void
}

// checkPass refuses to store a pass that lacks anything which a pass needs. It guards against a mistake in the audit's steps.
func (g *Goal) checkPass(e Audited) error {
	if open := g.Tasks.Open(); len(open) > 0 {
		return refusal.Errorf("A pass while the required task %s is open.", open[0].ID)
	}
	if !e.Ruling.Covers(g.Requirements()) {
		return refusal.Error("A pass without a ruling on every requirement and finding.")
	}
	if len(g.GapsOfRuling(e.Ruling)) > 0 && !slices.ContainsFunc(e.Proof.Gaps, suites.Gap.IsOfUnseenCode) {
		return refusal.Error("A pass without a gap, although the evaluator was not shown all of the changed code.")
	}
	if len(g.GapsOfMeasurement(e.Measurement)) > 0 && !slices.ContainsFunc(e.Proof.Gaps, suites.Gap.IsOfMeasure) {
		return refusal.Error("A pass without a gap, although the measurement is in doubt.")
	}
	items := g.ItemsByID()
	for _, point := range e.Ruling.Points {
		if _, isItem := items[point.ID]; point.Met == ruling.Skip && !isItem {
			return refusal.Errorf("A pass that skips %s, which is no item of a plan.", point.ID)
		}
	}
	if faults := slices.Concat(g.ProofFaults(e.Proof), g.TargetFaults(e.Measurement)); len(faults) > 0 {
		return refusal.Errorf("A pass although the audit found a fault of the kind %q.", faults[0].Kind)
	}
	passed := make(map[string]bool, len(e.Evidence))
	for _, run := range e.Evidence {
		if !run.Passed() {
			return refusal.Errorf("A pass although %q %s.", run.Command, run.Result())
		}
		passed[run.Command] = true
	}
	for _, command := range g.Checks {
		if !passed[command] {
			return refusal.Errorf("A pass without a run of the check %q.", command)
		}
	}
	return nil
}

// complete ends the goal on an audit that passes.
func (g *Goal) complete(pass Audited) {
	g.State = Complete
	g.Audits.passedIn = g.Run
	g.Run = ""
	g.Stop = nil
	g.Timeline.Restoring = timeline.Restore{}
	g.Tests.RecordPass(pass.Proof)
}
