package goal

import (
	"slices"
	"time"

	"pi-goal/goal/measure"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/lists"
	"pi-goal/internal/refusal"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file joins the measure to the rest of the goal. Package measure has its own rules.

const errNoMeasure = refusal.Error("The goal has no measure.")

// Measured is the measurement at the end of a round whose files no audit has measured.
type Measured struct{ measure.Measurement }

func (Measured) check(g *Goal) error {
	if g != nil && !g.HasMeasure() {
		return errNoMeasure
	}
	return g.mustBeActive()
}

func (e Measured) apply(g *Goal, _ time.Time) {
	g.Evidence.RecordWrites(e.Run)
	g.Values.Add(e.Measurement, e.Run.Fingerprint, g.Rounds, g.Evidence.Lineage)
	g.countTry(e.Run.Fingerprint)
}

// countTry counts files that are measured for the first time as progress, even if the round does not end on them.
func (g *Goal) countTry(files hashes.Fingerprint) {
	for _, m := range g.milestonesOf(hashes.FileState{Fingerprint: files}) {
		g.reach(m)
	}
}

// Tried is the worker's account of what it has just tried: its note for an audit, or else the reply that ends its round.
type Tried struct {
	Idea string
	// MadeNewCall says that the round had a tool call unlike any before it. If the worker has tried something and undone it again, that is the only sign of it.
	MadeNewCall bool
}

// NewTry returns the event for the worker's words, of which it keeps the beginning.
func (l *Loop) NewTry(words string) Tried {
	const maxIdea = 300
	return Tried{Idea: text.Line(words, maxIdea), MadeNewCall: l.ending.madeNewCall}
}

func (Tried) check(g *Goal) error {
	if g == nil || !g.HasMeasure() {
		return errNoMeasure
	}
	return nil
}

func (e Tried) apply(g *Goal, _ time.Time) {
	g.Values.RecordIdea(g.Rounds, e.Idea)
	g.round.progressed = g.round.progressed || e.MadeNewCall
}

// IsSearching reports whether the run under way is the worker's attempt to move a number. g may be nil.
func (g *Goal) IsSearching() bool {
	return g.IsActive() && g.HasMeasure() && !g.Draft && g.Run.isOwn() && !g.AuditOnly
}

// MeasureDue reports whether a round that ends on the given files must still measure them. g may be nil.
func (g *Goal) MeasureDue(files hashes.Fingerprint) bool {
	if !g.IsSearching() || files == "" {
		return false
	}
	_, isMeasured := g.ValueOn(files)
	// The audit that the worker is about to be asked for will measure them.
	return !isMeasured && g.sinceResume.call != callNeeded
}

// ValueOn returns the last value of the worker's files with the given fingerprint.
func (g *Goal) ValueOn(files hashes.Fingerprint) (v measure.Value, isMeasured bool) {
	return g.Values.On(files, g.Evidence.Lineage)
}

// CheckpointOfValue returns the first checkpoint that holds the files of a value.
func (g *Goal) CheckpointOfValue(v measure.Value) (c timeline.Checkpoint, isKept bool) {
	if v.Round == 0 {
		start, err := g.Checkpoint(timeline.StartID)
		return start, err == nil
	}
	return g.Timeline.FirstOf(v.Fingerprint)
}

// TargetFaults returns a fault if a measurement is no pass. m may be nil.
func (g *Goal) TargetFaults(m *measure.Measurement) []Fault {
	switch {
	case !g.HasMeasure():
		return nil
	case m == nil:
		return []Fault{{Kind: FaultNotMeasured}}
	case !m.HasValue():
		return []Fault{{Kind: FaultNoValue, Run: testrun.Run{Command: g.Measure}, Detail: m.Problem}}
	}
	switch g.Values.StandingOf(*m) {
	case measure.Missed:
		return []Fault{{Kind: FaultTargetMissed, Value: m.Value(), Target: g.Values.Target}}
	case measure.MetByChance:
		return []Fault{{Kind: FaultMetByChance, Value: m.Value(), Target: g.Values.Target}}
	case measure.MetOnlyAgainstStart, measure.Met:
	}
	return nil
}

// GapsOfMeasurement lists the doubts about a measurement that meets the target. m may be nil.
func (g *Goal) GapsOfMeasurement(m *measure.Measurement) (gaps []suites.Gap) {
	if m == nil || !m.HasValue() {
		return nil
	}
	add := func(gap suites.Gap) {
		gap.Target = g.Values.Target.Value
		gap.Accepted = g.Tests.HasAccepted(gap)
		gaps = append(gaps, gap)
	}
	if m.MayHaveCrashed {
		add(suites.Gap{Kind: suites.GapMayHaveCrashed, Command: g.Measure})
	}
	switch {
	case g.Values.StandingOf(*m) != measure.MetOnlyAgainstStart:
	case m.Control.Failed.Exists():
		add(suites.Gap{Kind: suites.GapControl, Cause: m.Control.Failed})
	default:
		add(suites.Gap{Kind: suites.GapControl, AtStart: g.Values.Start().Value(), InCopy: m.Control.Value()})
	}
	return gaps
}

// startMeasure forgets all values, and begins with start unless that is nil.
func (g *Goal) startMeasure(start *measure.Measurement) {
	if start == nil {
		g.Values = measure.Series{}
		return
	}
	g.Evidence.RecordWrites(start.Run)
	for _, check := range start.GreenChecks {
		g.Evidence.hasPassed[check] = true
	}
	first := measure.Value{Measurement: *start, Round: g.Rounds, Fingerprint: start.Run.Fingerprint}
	if first.Fingerprint == "" || g.IsSameWork(first.Fingerprint, g.Timeline.Start().Fingerprint) {
		first.Round = 0
		// Under --since, the files at the start hold work too.
		first.Judged = g.Since == ""
	}
	g.Values.Restart(g.Terms, first, g.Evidence.Lineage)
}

// editMeasure updates the values after the user has edited the contract. before is the old contract, and start is nil unless the measure begins again.
func (g *Goal) editMeasure(before Contract, start *measure.Measurement) {
	if start != nil || !g.HasMeasure() {
		g.startMeasure(start)
		return
	}
	g.Values.SetTarget(g.Terms)
	adds := func(now, was []string) bool { return len(lists.Union(was, now)) > len(was) }
	if adds(g.Checks, before.Checks) || adds(g.Protect, before.Protect) || adds(g.Suite, before.Suite) {
		g.Values.RequireNewProof()
		g.Timeline.RecordUnwatched()
	}
	best, _ := g.Values.Best()
	isAtBest := g.Run == "" && g.IsSameWork(best.Fingerprint, g.Timeline.Current().Fingerprint)
	if g.KeepBest && !before.KeepBest && !isAtBest {
		// Until now, nothing has watched for the user's edits during a run.
		g.Timeline.RecordUnwatched()
	}
}

// recordAuditedValue records an audit's measurement, and what the audit has shown of those files.
func (g *Goal) recordAuditedValue(a Audited, broken measure.Flaw) {
	if a.Measurement == nil || !g.HasMeasure() {
		return
	}
	g.Evidence.RecordWrites(a.Measurement.Run)
	g.countTry(a.Fingerprint)
	g.Values.AddAudit(measure.Audit{
		Measurement:   *a.Measurement,
		Files:         a.Fingerprint,
		Round:         g.Rounds,
		Broken:        broken,
		Unproven:      whyUnproven(a),
		LeftOutTests:  a.Proof.LacksCall(),
		Passed:        a.Passed(),
		Rejected:      a.Ruling != nil && a.Ruling.Verdict() == ruling.Fail,
		UpheldFinding: a.Ruling.UpholdsFinding(),
	}, g.Evidence.Lineage)
}

// whatBroke says which test or check an audit has found broken. It is zero if there is none.
// A check that has never passed counts as broken only if it fails tests that were not red before the goal.
func (g *Goal) whatBroke(a Audited) measure.Flaw {
	if len(g.ProofFaults(a.Proof)) > 0 {
		return measure.Flaw{Kind: measure.FlawBrokenTest}
	}
	for _, run := range a.Evidence {
		if !ranAndFailed(run) {
			continue
		}
		isRequired := g.IsUserCheck(run.Command) || len(g.Tasks.ProvenBy(run.Command)) > 0
		failsMoreTests := run.Tests.RanTests() && !slices.Contains(a.Proof.RedBefore, run.Command)
		if isRequired && (g.Evidence.hasPassed[run.Command] || failsMoreTests) {
			return measure.Flaw{Kind: measure.FlawBrokenCheck, Detail: run.Command}
		}
	}
	return measure.Flaw{}
}

// whyUnproven says why an audit has not shown that the files broke nothing. It is zero if the audit has shown that.
func whyUnproven(a Audited) (flaw measure.Flaw) {
	anySuite := func(has func(suites.Result) bool) bool { return slices.ContainsFunc(a.Proof.Suites, has) }
	switch {
	case a.Proof.ChangedProtected:
		flaw.Kind = measure.FlawProtectedChanged
	case slices.ContainsFunc(a.Evidence, func(run testrun.Run) bool { return !run.Ended() }):
		flaw.Kind = measure.FlawCheckUnfinished
	case anySuite(func(r suites.Result) bool { return r.Lost.Count > 0 }):
		flaw.Kind = measure.FlawLostTests
	case anySuite(func(r suites.Result) bool { return len(r.NewRed) > 0 }):
		flaw.Kind = measure.FlawNewTestsFail
	case a.Proof.OriginalTests.IsRed():
		flaw.Kind = measure.FlawOriginalTests
	}
	return flaw
}
