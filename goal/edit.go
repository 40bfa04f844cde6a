package goal

import (
	"cmp"
	"slices"
	"time"

	"pi-goal/goal/measure"
	"pi-goal/goal/suites"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/refusal"
)

// This file holds the user's changes to a goal.

// Amendments is what the user has changed since the goal was set, beyond what the contract shows.
type Amendments struct {
	// Guard is the baseline that protected files must match.
	Guard hashes.Kept
	// Rebaselines counts how often the user has accepted the protected files as they were.
	Rebaselines int
	// Plans is the baseline that holds the plans, if the user has amended them.
	Plans         hashes.Kept
	DroppedChecks []DroppedCheck

	// drafted lists those of the contract's checks and requirements that the worker wrote in a proposal.
	drafted []string
	// commands counts the user's resumes, edits and audits.
	commands int
}

// A DroppedCheck is one of the user's checks that an edit has taken out of the contract.
type DroppedCheck struct {
	Command string
	Failed  bool // in its last run
}

// AgreedPlans returns the baseline that holds the plans as the user last agreed to them.
func (g *Goal) AgreedPlans() hashes.Kept { return cmp.Or(g.Amendments.Plans, g.Timeline.Start().Kept) }

// Edited replaces the contract. The tasks and the spend stay.
type Edited struct {
	Contract
	// Rebaseline is the new baseline for protected files, if the user accepts them as they are.
	Rebaseline hashes.Kept
	// Guard is the existing baseline for protected files, extended by the ignored files that this edit protects.
	Guard hashes.Kept
	// Found lists the project's own suites. It is nil unless they have been looked for again.
	Found []suites.Suite
	// Baseline replaces the goal's, as after a pull. It may be nil.
	Baseline *timeline.Files
	// Plans is a baseline that holds the plans as the user has amended them.
	Plans hashes.Kept
	// AcceptRed makes the tests that were red in the last audit count as red before the goal.
	AcceptRed bool
	// Measurement starts the measure again. It is nil if the measure stays as it was.
	Measurement *measure.Measurement
}

// MayAcceptRed refuses --accept-red if it would accept nothing.
func (g *Goal) MayAcceptRed() error {
	if len(suites.Tests(nil).WithRedOf(g.Audits.lastProof())) == 0 {
		return refusal.Error("--accept-red accepts the tests that failed in the last audit, and there were none. It does not cover a --check.")
	}
	return nil
}

func (e Edited) check(g *Goal) error {
	// A verified goal may be given other limits for a follow-up or a commit. For any other edit, store [Outdated] first.
	if err := g.mustBeUnfinished(); g == nil || (err != nil && e.ChangesWhatIsAsked(g.Contract)) {
		return err
	}
	if problem := g.Origin.Baseline.Problem; e.KeepBest && problem != "" {
		return refusal.Errorf("--keep-best needs a checkpoint of the files, and none could be taken: %s.", problem)
	}
	start := e.Measurement
	if start == nil && e.Measure == g.Measure && g.HasMeasure() {
		start = new(g.Values.Start().Measurement)
	}
	found := e.Found
	if found == nil {
		found = g.Tests.Found
	}
	if err := cmp.Or(e.Validate(), e.checkSuites(found), measure.CheckStart(e.Terms, start)); err != nil || !e.HasNewTarget(g.Contract) {
		return err
	}
	return measure.CheckNewTarget(e.Terms, start, e.AuditOnly)
}

// HasNewTarget reports whether the edit changes the measure or its target.
func (e Edited) HasNewTarget(before Contract) bool {
	return e.Measurement != nil || e.AtMost != before.AtMost || e.AtLeast != before.AtLeast
}

func (e Edited) apply(g *Goal, _ time.Time) {
	before := g.Contract
	g.Contract = e.Contract
	if e.Budget != before.Budget {
		g.Account.hasWarned = false
	}
	if e.CheckTimeout > before.CheckTimeout {
		g.Evidence.forgetTimeouts()
	}
	if !e.Draft || e.Objective != before.Objective {
		g.dropProposal()
	}
	if e.ChangesWhatIsAsked(before) {
		g.amend()
	}
	e.editTests(g, before)
	e.recordAmendments(g, before)
	g.editMeasure(before, e.Measurement)
	g.round.undecided = nil
	g.round.audited = nil
	g.Rulings.outdate()
}

// amend records that the user has changed what is asked, so that the audits so far no longer apply.
func (g *Goal) amend() {
	g.Audits.IsAmended = g.Audits.Last != nil
	g.Audits.beforeAmendment = len(g.Timeline.All())
	g.Rulings.amend()
}

// ChangesWhatIsAsked reports whether an audit under the contract before the edit no longer applies.
func (e Edited) ChangesWhatIsAsked(before Contract) bool {
	changesComparison := e.AcceptRed || e.Baseline != nil || e.Rebaseline != "" || e.Measurement != nil
	return changesComparison || e.Plans != "" || !e.AsksTheSame(before)
}

func (e Edited) editTests(g *Goal, before Contract) {
	g.Tests.SetFound(e.Found)
	if e.AcceptRed || e.Baseline != nil || e.NoTrials != before.NoTrials {
		g.Tests.ForgetResults()
	}
	if e.AcceptRed {
		g.Tests.AcceptedRed = g.Tests.AcceptedRed.WithRedOf(g.Audits.lastProof())
	}
	if e.Baseline != nil {
		g.Origin.Baseline = *e.Baseline
		g.Tests.ForgetBaseline()
	}
}

func (e Edited) recordAmendments(g *Goal, before Contract) {
	a := &g.Amendments
	a.commands++
	a.Plans = cmp.Or(e.Plans, a.Plans)
	a.Guard = cmp.Or(e.Rebaseline, e.Guard, a.Guard)
	if e.Rebaseline != "" {
		a.Rebaselines++
	}
	for _, check := range before.Checks {
		if !e.IsUserCheck(check) {
			last, hasRun := g.Evidence.Latest(check)
			a.DroppedChecks = append(slices.Clip(a.DroppedChecks), DroppedCheck{Command: check, Failed: hasRun && !last.Passed()})
		}
	}
}
