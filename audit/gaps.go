package audit

import (
	"context"
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
)

// This file lists the gaps of a proof: what the runs have left unproven.

// listGaps records what the runs have not proven.
// If a test command could close a gap, it fails the audit to ask the worker for one. It asks at most once in a goal.
func (r *auditRun) listGaps(ctx context.Context) error {
	proof := &r.event.Proof
	proof.OnlyProse = r.changesOnlyProse(ctx)
	if proof.Unchanged || proof.OnlyProse {
		return nil
	}
	proof.Gaps = r.gapsOf(ctx, r.changedCode(ctx))
	if kept := proof.OriginalTests; kept != nil && kept.Conclusion == suites.NotComparable {
		proof.Gaps = append(proof.Gaps, suites.Gap{Kind: suites.GapKeptTests, Command: kept.Command, Cause: kept.Cause})
	}
	for i, gap := range proof.Gaps {
		proof.Gaps[i].Accepted = r.Goal.Tests.HasAccepted(gap)
	}
	canAsk := (r.InToolCall || r.Goal.MayAskForCall()) && !r.Goal.AuditOnly && !r.Goal.Tests.AskedForCommand
	if canAsk && slices.ContainsFunc(proof.OpenGaps(), suites.Gap.NeedsCommand) {
		proof.AsksForCommand = true
		r.event.NeedsWorker = !r.InToolCall
		r.event.Faults = append(r.event.Faults, goal.Fault{Kind: goal.FaultNeedsCommand})
	}
	return nil
}

// gapsOf lists the gaps that the judged suites leave, given the files that have changed.
func (r *auditRun) gapsOf(ctx context.Context, changed []string) []suites.Gap {
	var gaps []suites.Gap
	for _, s := range r.judged {
		if r.leavesGap(s) {
			gaps = append(gaps, *s.result.Gap)
		}
	}
	gaps = append(gaps, r.uncovered(ctx, changed)...)
	if r.Goal.Tests.Unsafe == "" || len(gaps)+len(r.judged) == 0 {
		return gaps
	}
	// Report all suites that were withheld as unsafe in one gap.
	// Other gaps remain, because the user's own suites did run and may have failed.
	gaps = slices.DeleteFunc(gaps, func(gap suites.Gap) bool { return gap.Kind == suites.GapUncovered || gap.Kind == suites.GapNotRun })
	return append(gaps, suites.Gap{Kind: suites.GapNotRun, Cause: r.unsafe()})
}

// leavesGap reports whether a suite has a gap that must be reported, because no other command has run its tests.
func (r *auditRun) leavesGap(s judgedSuite) bool {
	return s.result.Gap != nil && len(s.result.StandIns) == 0 && !r.isWorkersLinter(s)
}

// isWorkersLinter reports whether a suite is a command of the worker's that has never counted a test.
// Such a command is not relied on to cover any tests, so its failure leaves no gap.
func (r *auditRun) isWorkersLinter(s judgedSuite) bool {
	ranTests := func(run testrun.Run) bool { return run.Tests.RanTests() }
	return s.ByWorker && !ranTests(s.result.Run) && !slices.ContainsFunc(r.Goal.Tests.RunsBefore(s.id()), ranTests)
}
