package extension

import (
	"cmp"

	"pi-goal/goal"
	"pi-goal/internal/hashes"
	"pi-goal/view/screen"
)

// This file is the one place where a round ends.
//
// A round can end on several occasions. Each has a list of steps, and all lists take the same steps in the same order:
// confirm a pass, audit, measure, keep the files, and store what follows.

// The steps of each occasion.
var (
	// The worker has ended its turn. The host can still abort, so this is when the slow steps are taken.
	afterLastWord = []roundStep{confirmPass, stopWatchingCalls, keepFilesOfReply, auditIfDue, measureFiles}
	// The worker has stopped for another reason, such as an error of its provider or a message in the queue.
	afterOtherStop = []roundStep{confirmPass, stopWatchingCalls, keepFilesOfReply}
	// After either of those, the host asks whether another round follows.
	beforeNextRound = []roundStep{confirmPass, recordLastTry, keepBestFiles, closeOpenRound}
	// A budget is spent, or the worker is stuck. [plugin.haltIfDue] then closes the round.
	beforeHalt = []roundStep{measureFiles, keepBestFiles}
	// Another extension makes the worker go on after its last word. [plugin.wake] then closes the round.
	beforeProlonging = []roundStep{keepFiles, auditIfLastRound, measureFiles}
	// A run under --audit-only has begun.
	atAuditOnlyStart = []roundStep{auditFiles, closeOpenRound}
	// The host is idle, perhaps after an abort or a pause. The pass is confirmed late, so that no change of the files can come after that.
	afterRun = []roundStep{keepBestFilesIfOutOfTime, keepFilesIfUnfinished, confirmPass, closeOpenRound, checkCommit}
)

// A roundEnd is what the steps have found out so far.
type roundEnd struct {
	facts   facts
	files   hashes.FileState // zero until a step has kept them
	warning string           // for the user, in whole lines
	next    goal.Event       // what follows the round; nil until it has been closed
	// isOfCommit says that the run was that of /goal commit, and that its result has been stored.
	isOfCommit bool
}

type roundStep func(*plugin, *roundEnd) error

// endRound takes the steps of an occasion. It returns [errRunIsOver] if the run has ended while a step waited.
func (p *plugin) endRound(steps []roundStep, f facts) (end roundEnd, err error) {
	end.facts = f
	for _, step := range steps {
		if _, err := inSameRun(p, func() (struct{}, error) { return struct{}{}, step(p, &end) }); err != nil {
			return end, err
		}
	}
	return end, nil
}

// roundIsOpen reports whether the goal has a round under way that nothing has closed yet.
func (p *plugin) roundIsOpen() bool {
	return p.run != nil && p.branch.Goal.IsActive() && p.branch.Goal.Run != ""
}

func confirmPass(p *plugin, _ *roundEnd) error {
	_, err := p.withdrawPassIfChanged()
	return err
}

func stopWatchingCalls(p *plugin, _ *roundEnd) error { return p.watchCalls(nil) }

// auditIfDue makes the audit that the worker has not asked for, unless the round was only talk about the worker's question.
func auditIfDue(p *plugin, end *roundEnd) error {
	g := p.branch.Goal
	if p.run.Halted() || !g.AuditDue(p.now()) || g.IsOnlyTalk(end.files) {
		return nil
	}
	return auditFiles(p, end)
}

// auditIfLastRound is needed because the host reports no last word while a message is queued.
func auditIfLastRound(p *plugin, end *roundEnd) error {
	g := p.branch.Goal
	_, isLastRound := p.run.Woken(g, p.now()).(goal.Stopped)
	if !isLastRound || !g.AuditDue(p.now()) || g.AuditedInRound(end.files.Fingerprint) {
		return nil
	}
	return auditFiles(p, end)
}

func auditFiles(p *plugin, end *roundEnd) error {
	_, err := p.runAudit(end.facts, atRunEnd)
	return unlessDropped(err)
}

// measureFiles measures the files, unless an audit has done that.
func measureFiles(p *plugin, end *roundEnd) error {
	if !p.roundIsOpen() || !p.branch.Goal.HasMeasure() || p.run.Halted() || end.facts.ShellReplaced {
		return nil
	}
	files, err := inSameRun(p, p.checkpoint)
	if err != nil || !p.branch.Goal.MeasureDue(files.Fingerprint) || p.run.Halted() {
		return err
	}
	auditor, j := p.newAuditor(screen.Measuring, end.facts, atRunEnd)
	event, err := inSameRun(p, func() (goal.Measured, error) { return runJob(p, j, auditor.Measure) })
	if err != nil {
		return unlessDropped(err)
	}
	return p.record(event)
}

// recordLastTry takes the worker's last reply for its account of what it has tried, unless it has given one with its audit.
func recordLastTry(p *plugin, _ *roundEnd) error {
	lacksIdea := func() bool {
		return p.branch.Goal.IsSearching() && p.branch.Goal.Values.LacksIdea(p.branch.Goal.Rounds)
	}
	if !lacksIdea() {
		return nil
	}
	reply := p.conversation().LastReply
	if reply == "" || !lacksIdea() {
		return nil
	}
	return p.record(p.loop().NewTry(reply))
}

func keepFiles(p *plugin, end *roundEnd) (err error) {
	end.files, err = inSameRun(p, p.checkpoint)
	return err
}

// keepFilesOfReply finds out whether a round on the user's reply has changed any file.
func keepFilesOfReply(p *plugin, end *roundEnd) error {
	if !p.roundIsOpen() || p.branch.Goal.Run != goal.ByAnswer {
		return nil
	}
	return keepFiles(p, end)
}

func keepFilesIfUnfinished(p *plugin, _ *roundEnd) error {
	if p.branch.Goal.Unfinished() {
		// The run must be closed even if its checkpoint cannot be stored.
		_, _ = p.checkpoint()
	}
	return nil
}

// keepBestFiles takes the round's last checkpoint. Under --keep-best, it then undoes the round if that is due.
func keepBestFiles(p *plugin, end *roundEnd) error {
	if !p.roundIsOpen() {
		return nil
	}
	if err := keepFiles(p, end); err != nil || !p.keepsBest() {
		return err
	}
	undo, isDue := p.run.UndoDue(p.branch.Goal, end.files, p.now())
	if !isDue {
		return nil
	}
	if undo.Withheld.Exists() {
		return p.record(goal.UndoOffered{Undo: undo})
	}
	warning, err := inSameRun(p, func() (string, error) { return p.undoRound(undo) })
	if err != nil {
		return err
	}
	end.warning = warning
	return keepFiles(p, end)
}

// keepBestFilesIfOutOfTime lets a run that the host has aborted at its deadline end on the best files.
func keepBestFilesIfOutOfTime(p *plugin, end *roundEnd) error {
	if !p.keepsBest() || !p.branch.Goal.IsOutOfTime(p.now()) {
		return nil
	}
	// The files are not passed on, so that an aborted round is never mistaken for talk about the worker's question.
	var kept roundEnd
	err := keepBestFiles(p, &kept)
	end.warning = kept.warning
	return err
}

func closeOpenRound(p *plugin, end *roundEnd) (err error) {
	if p.roundIsOpen() {
		end.next, err = p.closeRound(end.files)
	}
	return err
}

// closeRound stores what follows the round that has ended on the given files, which may be unknown.
// Between runs, it stores why the goal stays stopped.
func (p *plugin) closeRound(files hashes.FileState) (goal.Event, error) {
	loop := p.loop()
	providerError := cmp.Or(loop.ProviderError(), screen.EvaluatorsProviderFailed)
	event := loop.Next(p.branch.Goal, files, p.now())
	if err := p.recordEndOfRound(event); err != nil {
		return nil, err
	}
	if started, _ := event.(goal.Started); started.Wait > 0 {
		p.run.nextWait = &retryWait{providerError: providerError, until: p.now().Add(started.Wait.Duration())}
	}
	return event, nil
}

// recordEndOfRound stores the event that closes a round. If it cannot, the run makes no further request.
func (p *plugin) recordEndOfRound(event goal.Event) error {
	if err := p.record(event); err != nil {
		p.loop().Halt()
		return err
	}
	p.loop().Followed(event)
	return nil
}
