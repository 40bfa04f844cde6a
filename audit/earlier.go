package audit

import (
	"context"

	"pi-goal/audit/evaluator"
	"pi-goal/audit/internal/findings"
	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace"
	"pi-goal/view"
)

// This file gathers what the evaluator is told of its last ruling.

func (r *auditRun) earlierRuling(ctx context.Context, s subject) evaluator.Earlier {
	earlier := evaluator.Earlier{EarlierRuling: r.Goal.EarlierRuling(s.taskID(), len(s.talk.UserMessages))}
	objections := view.Objections(earlier.Ruling)
	for i, doubt := range earlier.Doubts() {
		earlier.Unmet = append(earlier.Unmet, evaluator.Objection{ID: doubt.ID, Text: objections[i]})
	}
	if s.task != nil {
		return earlier
	}
	if last := r.Goal.Audits.Last; last != nil && !last.NeedsWorker && !last.Proof.AsksForCommand {
		for _, fault := range last.Faults {
			earlier.Unmet = append(earlier.Unmet, evaluator.Objection{Text: view.FaultForUser(fault) + " (Code has checked this again, and it no longer applies.)"})
		}
	}
	if earlier.Ruling != nil {
		earlier.Changes = r.diffSince(ctx, earlier.Files)
	}
	return earlier
}

// diffSince returns the changes since the checkpoint with the given fingerprint. It returns nil if they cannot be determined.
func (r *auditRun) diffSince(ctx context.Context, files hashes.Fingerprint) []evaluator.Change {
	now := r.currentChanges(ctx)
	checkpoint, isKept := r.Goal.Timeline.LatestOf(files)
	if !isKept || now.problem != "" {
		return nil
	}
	kept, err := r.Workspace.Load(ctx, checkpoint.Kept)
	if err != nil {
		return nil
	}
	// Leave out the files that were private at that checkpoint, or their content would appear in the diff as removed lines.
	then := r.compare(ctx, scan{Snapshot: workspace.Snapshot{Files: kept.Unpinned()}})
	changes := workspace.Compare(then.now.Without(then.isPrivate), now.now.Without(now.isPrivate))
	diff, err := now.diffOf(ctx, changes, func(findings.File) {})
	if err != nil || then.problem != "" {
		return nil
	}
	return diff
}
