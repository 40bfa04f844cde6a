package view

import (
	"cmp"
	"fmt"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/text"
)

// contract writes what the user set, less the objective.
func (p *page) contract(g *goal.Goal) {
	c := g.Contract
	for _, requirement := range c.Require {
		p.field("Require", requirement)
	}
	p.checklist(c)
	for _, check := range c.Checks {
		p.field("Check", check)
	}
	p.measureContract(g)
	p.suites(g)
	if len(c.Checks) == 0 && len(g.Suites()) == 0 && !c.HasMeasure() {
		p.field("Check", "none: the worker is asked to offer one")
	}
	if len(c.Protect) > 0 {
		p.field("Protect", strings.Join(c.Protect, ", "))
	}
	if len(c.Ignore) > 0 {
		p.field("Ignore", strings.Join(c.Ignore, ", "))
	}
	p.field("Evaluator", cmp.Or(c.Auditor, "the same model as the worker, in a fresh context"))
	if c.Since != "" {
		p.field("Since", fmt.Sprintf("%s (commit %.8s)", c.Since, g.Baseline.Commit))
	}
	switch {
	case c.AuditOnly:
		p.field("Rounds", "one audit of the files as they are, and no work")
	case !c.Auto:
		p.field("Rounds", "one round, then it stops; --auto goes on until verified")
	case c.Retry > 0:
		p.field("Rounds", fmt.Sprintf("automatic, at most %d; provider errors are retried for %s", c.MaxRounds, c.Retry))
	default:
		p.field("Rounds", fmt.Sprintf("automatic, at most %d", c.MaxRounds))
	}
	if c.Draft {
		p.field("Draft", "the worker looks and proposes; no work begins until you accept")
	}
	if c.FreshContext {
		p.field("Fresh", "the worker's context is emptied between rounds and long tasks")
	}
	var budgets []string
	for _, gauge := range c.Gauges(goal.Spend{}) {
		if gauge.Limit != "" {
			budgets = append(budgets, gauge.Limit)
		}
	}
	if len(budgets) > 0 {
		p.field("Budget", strings.Join(budgets, " · "))
	}
}

// Status describes the whole goal for the user.
func Status(g *goal.Goal, live Live) string {
	if g == nil {
		return "There is no goal on this branch of the session. Set one with /goal <objective>; /goal help has the flags."
	}
	var p page
	state := phaseOf(g, live)
	p.line("%s Goal %s", state.mark, state.word)
	p.field("Objective", g.Objective)
	p.contract(g)
	p.openProposal(g)
	if g.Offer != "" {
		p.field("Offered", g.Offer+" (the worker's own check)")
	}
	if len(g.Tasks) > 0 {
		p.field("Tasks", tasksDone(g)+" done")
		p.taskList(g, g.InDependencyOrder(), maxStatusTasks, "  ")
	}
	p.changedFiles(g, live.Files)
	p.field("Spent", spent(g, live))
	if g.AuditIsOfOtherFiles() && g.Unfinished() {
		restored := g.CurrentCheckpoint()
		p.field("Restored", fmt.Sprintf("checkpoint %s: %s", restored.ID, resultOfFiles(g, restored)))
	} else if g.Audit != nil {
		p.field("Audit", string(g.Audit.Verdict())+": "+g.Audit.Summary())
		p.gaps(*g.Audit)
		p.failing(g, *g.Audit)
		p.otherCauses(g, *g.Audit)
		p.audit(g, *g.Audit)
		p.rawOutput(g, *g.Audit)
		p.answer(g)
	}
	p.values(g)
	p.betterRound(g)
	notice, next := filesNotice(g, live)
	if notice != "" {
		p.field("Note", notice)
	}
	isAuditsOwnReason := stoppedOnAudit(g) && stopOf(g).Reason != goal.StopMaxRounds
	if state.stopped && !isAuditsOwnReason {
		p.field("Stopped", stopOf(g).Detail)
	}
	switch {
	case notice != "":
		p.field("Next", next)
	case state.stopped:
		p.field("Next", nextCommand(g))
	case g.State == goal.Complete && len(g.Gaps()) > 0:
		p.field("Next", closingGaps(g))
	case g.State == goal.Complete:
		p.field("Next", "/goal report gives the proof, of the files as they were audited; /goal clear puts it away")
	default:
		p.field("Next", "an audit when the work is finished; /goal pause stops it")
	}
	return p.text()
}

func spent(g *goal.Goal, live Live) string {
	limited, unlimited := spending(g, live.Now)
	return strings.Join(append(append(limited, unlimited...), text.Count(g.Rounds, "round")), " · ")
}

// standing gives a task's state, and the reason that it waits.
func standing(g *goal.Goal, task goal.Task) string {
	state := g.StateOf(task)
	words := string(state)
	switch state {
	case goal.TaskPending:
		words = "waits for " + text.List(g.WaitsFor(task), ", ", fewItems)
	case goal.TaskBlocked, goal.TaskFailed:
		words += ": " + text.Line(task.Note, maxOneLine)
	case goal.TaskActive, goal.TaskReady:
		if evidence, ok := g.Evidence(task.Check); ok && !evidence.Passed() {
			words += "; its check " + evidence.Result()
		}
	case goal.TaskDone:
	}
	if task.Optional {
		words += "; optional"
	}
	return words
}

// audit writes what an audit left unmet, and every finding, also the harmless ones.
func (p *page) audit(g *goal.Goal, a goal.Audited) {
	if proof := proven(g, a); proof != "" {
		p.field("Proof", proof)
	}
	p.itemRulings(a.Ruling)
	unmet := a.Unmet()
	summarySaysAll := len(unmet) == 1 && unmet[0] == a.Summary()
	if !summarySaysAll {
		for _, reason := range unmet {
			p.field("Unmet", reason)
		}
	}
	if a.Ruling != nil {
		for _, finding := range a.Ruling.Findings {
			if point := a.Ruling.Point(finding.ID); point.Met == goal.Yes {
				p.field("Finding", finding.Text+"\nRuled harmless: "+point.Reason)
			}
		}
	}
	if a.Blind != "" {
		p.field("Caution", a.Blind)
	}
}

// judgedAnswer returns the worker's note, where the last audit ruled on it.
func judgedAnswer(g *goal.Goal) string {
	if g.Audit == nil || g.Audit.Basis.Claim == "" {
		return ""
	}
	return g.Answer
}

func (p *page) answer(g *goal.Goal) {
	if answer := judgedAnswer(g); answer != "" {
		p.field("Answer", answer)
	}
}

// Replacement sets an unfinished goal beside the one that would replace it.
func Replacement(old *goal.Goal, next goal.Contract) string {
	return fmt.Sprintf("Now: %s\nNew: %s\nIts tasks, checks and budget do not carry over. To keep them, use /goal edit --objective, or /goal resume --hint TEXT.",
		text.Line(old.Objective, maxOneLine), text.Line(next.Objective, maxOneLine))
}
