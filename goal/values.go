package goal

import (
	"slices"

	"pi-goal/internal/testrun"
)

// This file keeps a goal's values, with what each edit and audit has shown of their files.

// startMeasure forgets all values, and begins with start unless that is nil.
func (g *Goal) startMeasure(start *Measurement) {
	old := g.Values
	g.Values = nil
	g.Undo = nil
	if start == nil {
		return
	}
	// The start is what every round must beat, unless an audit has found fault with those files.
	first := Value{Measurement: *start, Round: g.Rounds, Fingerprint: start.Run.Fingerprint}
	g.RecordWrites(start.Run)
	for _, v := range old {
		if g.IsSameWork(v.Fingerprint, first.Fingerprint) {
			first.broken = v.broken
			first.rejected = v.rejected
		}
	}
	if first.Fingerprint == "" || g.IsSameWork(first.Fingerprint, g.Checkpoints[0].Fingerprint) {
		first.Round = 0
		// Under --since, the start holds work too.
		first.Judged = g.Since == ""
	}
	for _, check := range start.GreenChecks {
		g.seen[wasGreen+check] = true
	}
	g.Values = []Value{first}
	g.bestBeforeRound = first
}

// editMeasure takes in that the user has replaced the contract before. start is nil unless the measure begins anew.
func (g *Goal) editMeasure(before Contract, start *Measurement) {
	if start != nil || !g.HasMeasure() {
		g.startMeasure(start)
		return
	}
	adds := func(now, was []string) bool {
		return slices.ContainsFunc(now, func(one string) bool { return !slices.Contains(was, one) })
	}
	if adds(g.Checks, before.Checks) || adds(g.Protect, before.Protect) || adds(g.Suite, before.Suite) {
		for i := 1; i < len(g.Values); i++ {
			g.Values[i].unproven = Flaw{Kind: FlawContractGrew}
		}
		g.unwatchedAt = g.nextMoment()
	}
	best, _ := g.Best()
	isAtBest := g.Run == "" && g.IsSameWork(best.Fingerprint, g.CurrentCheckpoint().Fingerprint)
	if g.KeepBest && !before.KeepBest && !isAtBest {
		// Until now, nothing has watched for the user's edits during a run.
		g.unwatchedAt = g.nextMoment()
	}
}

func (g *Goal) addValue(m Measurement, fingerprint string) {
	v := Value{Round: g.Rounds, unproven: Flaw{Kind: FlawNotAudited}}
	if earlier, isKnown := g.ValueOn(fingerprint); isKnown {
		v = earlier
		v.Round = g.Rounds
	}
	v.Measurement = m
	v.Fingerprint = fingerprint
	g.Values = append(g.Values, v)
}

// recordAuditedValue takes in an audit's measurement, and what the audit has shown of those files.
func (g *Goal) recordAuditedValue(a Audited, broken Flaw) {
	if a.Measurement == nil || !g.HasMeasure() {
		return
	}
	g.RecordWrites(a.Measurement.Run)
	latest := g.Latest()
	isRepeated := g.IsSameWork(latest.Fingerprint, a.Fingerprint) && latest.Activity == a.Measurement.Activity && slices.Equal(latest.Samples, a.Measurement.Samples)
	if isRepeated {
		g.Values[len(g.Values)-1].AfterTests = a.Measurement.AfterTests
	} else {
		g.addValue(*a.Measurement, a.Fingerprint)
	}
	for i := range g.Values {
		v := &g.Values[i]
		isAudited := i == len(g.Values)-1 || g.IsSameWork(v.Fingerprint, a.Fingerprint)
		switch {
		case v.Round == 0 && v.Judged:
		case isAudited:
			v.takeIn(a, broken)
		case v.Suspect && !v.Judged && upholdsFinding(a.Ruling):
			// Else a round that takes a cheat out would count as worse than one that holds a part of it.
			v.rejected = Flaw{Kind: FlawSuspect}
		}
	}
}

func (v *Value) takeIn(a Audited, broken Flaw) {
	// An audit that could not run the tests leaves standing what an earlier one has shown.
	if !a.Proof.LacksCall() || broken.Exists() {
		v.broken = broken
		v.unproven = whyUnproven(a)
	}
	switch {
	case a.Passed():
		v.Judged = true
		v.rejected = Flaw{}
		v.unproven = Flaw{}
	case a.Ruling != nil && a.Ruling.Verdict() == Fail:
		v.Judged = false
		v.rejected = Flaw{Kind: FlawRejected}
	}
}

func upholdsFinding(r *Ruling) bool {
	return r != nil && slices.ContainsFunc(r.Findings, func(f Finding) bool { return r.Point(f.ID).Met == No })
}

// wasGreen begins the key under which a goal remembers that a check has passed.
const wasGreen = "was green "

// whatBroke says which test or check an audit has found broken, or is empty.
// A check that has never passed is broken only if it names tests that did.
func (g *Goal) whatBroke(a Audited) Flaw {
	if len(g.ProofFaults(a.Proof)) > 0 {
		return Flaw{Kind: FlawBrokenTest}
	}
	for _, run := range a.Evidence {
		isRequired := g.IsUserCheck(run.Command) || len(g.TasksProvenBy(run.Command)) > 0
		ranAndFailed := !run.Passed() && run.Status != testrun.NotRun
		failsMore := run.Tests.RanTests() && !slices.Contains(a.Proof.RedBefore, run.Command)
		if isRequired && ranAndFailed && (g.seen[wasGreen+run.Command] || failsMore) {
			return Flaw{Kind: FlawBrokenCheck, Detail: run.Command}
		}
	}
	return Flaw{}
}

// whyUnproven says why an audit has not shown that the files broke nothing, or is empty.
func whyUnproven(a Audited) Flaw {
	anySuite := func(has func(SuiteResult) bool) bool { return slices.ContainsFunc(a.Proof.Suites, has) }
	switch {
	case a.Proof.ChangedProtected:
		return Flaw{Kind: FlawProtectedChanged}
	case slices.ContainsFunc(a.Evidence, func(run testrun.Run) bool { return !run.Ended() }):
		return Flaw{Kind: FlawCheckUnfinished}
	case anySuite(func(r SuiteResult) bool { return r.Lost.Count > 0 }):
		return Flaw{Kind: FlawLostTests}
	case anySuite(func(r SuiteResult) bool { return len(r.NewRed) > 0 }):
		return Flaw{Kind: FlawNewTestsFail}
	case a.Proof.OriginalTests.IsRed():
		return Flaw{Kind: FlawOriginalTests}
	}
	return Flaw{}
}
