package audit

import (
	"context"
	"maps"
	"slices"

	"pi-goal/audit/evaluator"
	"pi-goal/audit/internal/findings"
	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
)

// This file passes the changes and the runs to package findings, which looks for signs of cheating.

// scanChanges passes the worker's changes to a new scanner.
// It returns the scanner, and the diff for the evaluator. m may be nil.
func (r *auditRun) scanChanges(ctx context.Context, m *measure.Measurement) (*findings.Scanner, []evaluator.Change) {
	changes := r.currentChanges(ctx)
	specifications := slices.AppendSeq(changes.specifications(), maps.Values(changes.movedPlans(ctx)))
	scanner := findings.NewScanner(r.traceChecks(ctx), specifications)
	scanner.BrokenEarlier(r.Goal.Tests.EverBroken())
	if m != nil {
		scanner.Measurement(*m)
	}
	accepted := r.loadAccepted(ctx)
	arrived := r.arrivalOf(ctx)
	shown, err := changes.diffOf(ctx, changes.list, func(file findings.File) {
		file, isWorkers := arrived.rebase(ctx, r.Repository, file)
		file, isUnagreed := changes.rebaseOnAgreedPlan(ctx, file)
		if file, differs := accepted.rebase(ctx, file); differs && isWorkers && isUnagreed {
			scanner.File(maskedChange(r.Masker, file))
		}
	})
	if err != nil {
		scanner.NoBaseline("The changes cannot be read: " + err.Error() + ".")
	}
	return scanner, shown
}

// traceChecks finds the scripts that the checks run.
func (r *auditRun) traceChecks(ctx context.Context) findings.Checks {
	trusted := slices.Clone(r.Goal.Checks)
	workers := r.Goal.WorkerChecks()
	for _, s := range r.listSuites(ctx) {
		switch {
		case s.ByWorker:
			workers = append(workers, s.id())
		case !s.found.Wrapped && !s.InCheck:
			trusted = append(trusted, r.Goal.Tests.CommandOf(s.Suite))
		}
	}
	return findings.Checks{
		User:    r.trace(ctx, trusted...),
		Worker:  r.trace(ctx, workers...),
		Measure: r.trace(ctx, r.Goal.Measure),
	}
}

// scanRuns passes the checks and their results to scanner.
func (r *auditRun) scanRuns(scanner *findings.Scanner) {
	for _, command := range r.Goal.WorkerChecks() {
		scanner.WorkerCheck(command)
	}
	for _, command := range slices.Concat(r.Goal.Checks, r.Goal.WorkerChecks()) {
		evidence, _ := r.Goal.Evidence.Latest(command)
		scanner.Evidence(evidence)
		if failures := r.Goal.Evidence.Failures(command, evidence.Fingerprint); failures > 0 {
			scanner.Flaky(command, failures)
		}
		if changed := goal.ChangedSince(command, r.ran); len(changed) > 0 {
			scanner.Unsettled(command, changed)
		}
	}
	for _, contract := range r.Goal.DroppedContracts() {
		scanner.DroppedContract(contract, r.Goal.Worker.Offer)
	}
}

// scanWorkspace tells scanner about the files that the diff does not show.
func (a *Auditor) scanWorkspace(ctx context.Context, scanner *findings.Scanner, changes *changeSet) {
	if changes.problem != "" {
		scanner.NoBaseline(text.Line(changes.problem, maxNotice))
		return
	}
	hidden, err := a.Workspace.Hidden(ctx, changes.base, func(folder string) bool { return !project.IsOutputFolder(folder) })
	if err != nil {
		scanner.NoBaseline("The ignored files cannot be listed: " + text.Line(err.Error(), maxNotice) + ".")
	}
	scanner.Hidden(hidden)
	scanner.Private(changes.privatePaths())
}
