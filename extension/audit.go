package extension

import (
	"context"
	"errors"

	"pi-goal/audit"
	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/internal/hashes"
	"pi-goal/view/screen"
)

// An occasion says who asked for an audit or a verification.
type occasion int

const (
	byToolCall occasion = iota // during a tool call, the host's shell tool can always be reached
	atRunEnd
	byUser
)

// newAuditor returns an auditor that works on a clone of the goal, and the job that shows its progress. Give both to [runJob].
func (p *plugin) newAuditor(stage screen.Stage, f facts, on occasion) (*audit.Auditor, *job) {
	return p.auditorOf(p.branch.Goal.Clone(), stage, f, on)
}

// auditorOf is [plugin.newAuditor] for a goal that the auditor may change.
func (p *plugin) auditorOf(g *goal.Goal, stage screen.Stage, f facts, on occasion) (*audit.Auditor, *job) {
	j := &job{shown: screen.Work{Stage: stage, Doing: screen.LookingAtFiles}, masker: p.maskerOf(g)}
	files := p.workspaceOf(g.Origin.Dir)
	return &audit.Auditor{
		Goal:           g,
		Workspace:      files,
		Repository:     files,
		Copier:         files,
		Host:           auditHost{host: p.host, branch: p.branch.opened.Branch, since: p.branch.SetSeq},
		Masker:         j.masker,
		InToolCall:     on == byToolCall,
		ShellReplaced:  f.ShellReplaced,
		ShellReachable: f.ShellReachable,
		Progress:       p.progressOf(j),
		Now:            p.now,
		Sleep:          p.sleep,
	}, j
}

// runAudit audits the goal. It records a checkpoint of the audited files, and then the result. The user can stop it.
func (p *plugin) runAudit(f facts, on occasion) (goal.Audited, error) {
	auditor, j := p.newAuditor(screen.Auditing, f, on)
	tracker := p.newFileTracker()
	var kept *inspection
	// Files could change during anything slow between a pass and its record, so they are kept before the evaluator rules.
	auditor.BeforeRuling = func(ctx context.Context) { kept = new(tracker.keep(ctx)) }
	event, err := runJob(p, j, func(ctx context.Context) (goal.Audited, error) {
		event, err := auditor.Audit(ctx)
		if err == nil && kept == nil {
			kept = new(tracker.keep(ctx))
		}
		return event, err
	})
	if err != nil {
		return event, err
	}
	if err := p.recordFiles(*kept); err != nil {
		return event, err
	}
	if on == atRunEnd && !p.branch.Goal.IsWorthStoring(event) {
		return event, nil
	}
	if event.Verdict == ruling.Pass {
		p.readMeter()
	}
	withCard := screen.HasCard(event) || (event.Error != "" && !p.wouldStopFor(event))
	return event, p.recordAs(event, withCard)
}

// readMeter asks the host for the evaluator's spend. That would otherwise be known only after the card of the pass is drawn.
func (p *plugin) readMeter() {
	// If the host does not answer, storing the pass fails too.
	if page, err := p.host.entries(p.ctx, p.branch.NextSeq()-1); err == nil && !page.More {
		p.advance(page.Meter)
	}
}

// wouldStopFor reports whether the goal is about to stop because of the evaluator's error in an audit. The stop's card then shows that error.
func (p *plugin) wouldStopFor(failed goal.Audited) bool {
	after, err := goal.Apply(p.branch.Goal.Clone(), failed, p.now())
	if err != nil {
		return false
	}
	stopped, stops := p.loop().Next(after, hashes.FileState{}, p.now()).(goal.Stopped)
	return stops && stopped.Reason == goal.StopAuditError
}

// withdrawPassIfChanged withdraws a pass that was given during the run, unless the files are still the audited ones.
// It does not use [runJob], because the user must not be able to stop it.
func (p *plugin) withdrawPassIfChanged() (withdrawn bool, err error) {
	if !p.branch.Goal.PassedInRun() {
		return false, nil
	}
	auditor, _ := p.newAuditor(screen.Auditing, facts{}, atRunEnd)
	now, err := whileUnchanged(p, auditor.Observe)
	g := p.branch.Goal
	if errors.Is(err, errMovedOn) || !g.PassedInRun() {
		return false, nil
	}
	if err == nil && g.PassStands(now) {
		return false, nil
	}
	return true, p.record(p.loop().WithdrawPass(p.now()))
}
