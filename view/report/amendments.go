package report

import (
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file lists how the user has changed the goal.

// amendments lists how the user has changed what was asked.
func (p *page) amendments(g *goal.Goal) {
	var list page
	if g.Objective != g.Origin.Objective {
		list.Line("- The objective was at first: %s", escaped(text.Line(g.Origin.Objective, view.MaxParagraph)))
	}
	if g.Amendments.Plans != "" {
		list.Line("- The user accepted the plan as it stood later in the goal.")
	}
	if g.Amendments.Rebaselines > 0 {
		list.Line("- The user accepted changes to protected files with `--rebaseline` (%s).", text.Count(g.Amendments.Rebaselines, "time"))
	}
	for _, check := range g.Amendments.DroppedChecks {
		when := ""
		if check.Failed {
			when = " after it had failed"
		}
		list.Line("- The user took out the check %s%s.", code(check.Command), when)
	}
	for _, title := range testrun.Titles(g.Tests.AcceptedRed.All()) {
		list.Line("- The user let this test fail: %s", code(title))
	}
	list.messages(g)
	if list.Len() > 0 {
		p.Line("\n### Amendments\n\n%s", list.Text())
	}
}

// messages lists the user's messages that the evaluator saw, and each question of the worker's with its reply.
func (p *page) messages(g *goal.Goal) {
	var messages []string
	if last := lastRuling(g); last != nil {
		messages = last.Messages
	}
	questions := goal.QuestionsBefore(messages, g.Worker.Exchanges)
	for i, message := range messages {
		if questions[i] == "" {
			p.Line("- U%d, the user's message: %s", i+1, escaped(message))
		} else {
			p.Line("- The worker asked: %s\n  - U%d, the user's reply: %s", escaped(questions[i]), i+1, escaped(message))
		}
	}
	for _, exchange := range g.Worker.Exchanges {
		if !slices.Contains(questions, exchange.Question) {
			p.Line("- The worker asked: %s\n  - The user's reply: %s", escaped(exchange.Question), escaped(exchange.Reply))
		}
	}
}

// WithoutChat returns a copy of g whose report counts the user's messages and quotes none.
// It is for a report that may be published although the user has not read it.
func WithoutChat(g *goal.Goal) *goal.Goal {
	g = g.Clone()
	g.Worker.Exchanges = nil
	if last := lastRuling(g); last != nil {
		audit, withoutMessages := *g.Audits.Last, *last
		withoutMessages.Messages = slices.Repeat([]string{"(not quoted here)"}, len(last.Messages))
		audit.Ruling = &withoutMessages
		g.Audits.Last = &audit
	}
	return g
}
