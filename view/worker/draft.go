package worker

import (
	"pi-goal/goal"
)

// This file tells the worker how to propose terms for a draft, and what the user has replied.

const proposeNow = "Call the goal tool with action propose. Give `require` (a few criteria that can be checked), " +
	"`commands` (shell commands that must exit 0 at the end, if any fit) and `note` (your questions, if any). Then end your turn."

// draftTerms tells the worker what to do until the user has accepted a proposal.
func (p *page) draftTerms(g *goal.Goal) {
	p.Line("The goal is a draft: the user wants to agree on what done means before any work. Look at the project, and change nothing.")
	p.terms(g.Contract)
	if g.Worker.Proposal != nil {
		var last page
		last.Proposal(*g.Worker.Proposal)
		p.Line("The user has not accepted your last proposal:\n%s", quoted(last.Text(), maxReply))
	}
	p.Line(proposeNow)
}

// Acceptance starts the work on a goal whose proposal the user has just accepted.
func Acceptance(g *goal.Goal) string {
	var p page
	p.Line("The user has accepted your proposal, so the work begins. The goal is:\n\n%s\n\n%s", g.Objective, completionRule)
	p.instructions(g)
	return p.Text()
}

// Answered follows the user's reply to a question or a proposal.
func Answered(g *goal.Goal) string {
	if g.Draft {
		return "That is the user's reply, and the goal is still a draft: only /goal accept starts the work. " +
			"Change no file. Call propose again with the whole proposal, as the reply changes it."
	}
	return "That is the user's reply to your question. If it lets you go on, finish the goal now and call audit. If it does not, answer them and end your turn."
}
