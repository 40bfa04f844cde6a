package view

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file restates a goal for a worker whose context has been compacted or emptied.

// A Conversation is what has been said on a goal's branch.
type Conversation struct {
	Before    []Message // before the goal, the latest first
	Opening   string    // the message that set the goal, with what it attaches
	Since     []string  // the user's messages since
	LastReply string    // the worker's
}

// A Message is one from before the goal.
type Message struct {
	Role string // "user", "assistant" or "summary"
	Text string
}

// How much of the conversation a recap holds, in characters.
const (
	recapOpening  = 32_000
	recapBefore   = 16_000
	recapMessages = 8000
	recapHandover = 4000
)

// Recap restates a goal for a worker whose context was compacted. It is empty if none is unfinished. files is nil if they are not known.
func Recap(g *goal.Goal, said Conversation, files *Files) string {
	if !g.Unfinished() {
		return ""
	}
	var p page
	if g.FreshContext {
		p.saidBefore(said.Before)
	}
	p.line("The user has set this goal:\n%s\n", g.Objective)
	if opening := strings.TrimSpace(said.Opening); g.FreshContext && opening != "" && opening != g.Origin.Objective {
		p.line("The message that set it was, with its attachments:\n%s\n", quoted(opening, recapOpening))
	}
	p.amendments(g, said.Since)
	if g.Draft {
		p.draftTerms(g)
	} else {
		p.line("%s", rule)
		p.instructions(g.Contract, len(namedSuites(g)) > 0)
		p.proofTerms(g)
	}
	if g.FreshContext {
		p.workSoFar(g, files)
	}
	p.latestValue(g)
	if g.Tasks.HasOpen() {
		p.line("You have planned tasks already, so go on with those.")
	}
	p.openTasks(g, recapTasks)
	if task, found := g.Tasks.Current(); found && g.FreshContext {
		p.line("The next task is %s.", task.ID)
		p.taskContract(task)
	}
	if g.AuditApplies() {
		p.line("The last audit left unmet:\n%s", bullets(unmetForWorker(*g.Audits.Last), recapUnmet))
	}
	if g.State == goal.Paused {
		p.line("The goal is paused. Do not work on it until you are told to.")
	}
	return p.text()
}

func quoted(words string, limit int) string { return text.Indent(text.Head(words, limit), "| ") }

// saidBefore carries over the end of the chat before the goal, to which an objective such as "do the plan above" points.
func (p *page) saidBefore(before []Message) {
	speakers := map[string]string{"user": "The user said", "assistant": "You said", "summary": "A summary says"}
	var parts []string
	room := recapBefore
	for _, message := range before {
		if room > 0 {
			parts = append(parts, speakers[message.Role]+":\n"+quoted(message.Text, room))
			room -= len(message.Text)
		}
	}
	if len(parts) > 0 {
		slices.Reverse(parts)
		p.line("This is how the chat before the goal ended. It counts only where the goal points to it.\n%s\n", strings.Join(parts, "\n"))
	}
}

// amendments writes the user's messages since the goal was set, each after the question that it answers.
// Where they are too long, the latest are kept.
func (p *page) amendments(g *goal.Goal, messages []string) {
	var parts []string
	room := recapMessages
	questions := goal.QuestionsBefore(messages, g.Worker.Exchanges)
	for i, message := range slices.Backward(messages) {
		if room <= 0 {
			parts = append(parts, fmt.Sprintf("(Left out here for length: %s before these.)", text.Count(i+1, "message")))
			break
		}
		part := "The user said:\n" + quoted(message, recapMessages/2)
		if questions[i] != "" {
			part = "You asked:\n" + quoted(questions[i], maxParagraph) + "\n" + part
		}
		parts = append(parts, part)
		room -= len(part)
	}
	if len(parts) > 0 {
		slices.Reverse(parts)
		p.line("What the user has said since amends the goal:\n%s\n", strings.Join(parts, "\n"))
	}
}

// workSoFar tells a worker that remembers nothing what it had found and done.
func (p *page) workSoFar(g *goal.Goal, files *Files) {
	var failing []testrun.Failure
	for _, suite := range g.Suites() {
		for _, before := range g.Tests.RunsBefore(g.Tests.CommandOf(suite)) {
			failing = append(failing, before.Tests.Failing()...)
		}
	}
	if red := testrun.Titles(failing); len(red) > 0 {
		p.line("Red before the goal, and yours to mend only if the goal asks for it: %s.", text.Line(text.List(red, "; ", someItems), maxParagraph))
	}
	if files != nil && len(files.Changed) > 0 {
		p.line("Changed since the goal was set: %s.", text.Line(text.List(namesOf(files.Changed), ", ", manyItems), maxParagraph))
	}
	done := g.Tasks.InState(task.Done)
	if len(done) > 0 {
		p.line("The last tasks that were done, with your notes:")
	}
	for _, t := range done[max(len(done)-someItems, 0):] {
		p.line("%s", strings.TrimSuffix("- "+label(t)+" — "+text.Line(t.Note, maxOneLine), " — "))
	}
	if limited, _ := spending(g.BudgetUse(g.Origin.At)); len(limited) > 0 {
		p.line("Spent of the budget: %s.", strings.Join(limited, ", "))
	}
}

const emptied = "Your context was emptied to keep the goal's cost down. The goal and its state follow. " +
	"They count over your own last words, because the user may have changed or restored files. Read what you need again."

// RoundHandover stands for the context of the rounds before this one.
func RoundHandover(lastReply string) string {
	if lastReply == "" {
		return emptied
	}
	return emptied + "\nYour last reply was:\n" + quoted(lastReply, recapHandover)
}

// TaskHandover stands for the context up to a task that the worker has just finished.
func TaskHandover(g *goal.Goal, done goal.TaskChecked) string {
	var p page
	p.line("%s\nYou have just finished the task %s. %s", emptied, done.ID, whatNext(g, done.ID))
	if done.Note != "" {
		p.line("Your note was:\n%s", quoted(done.Note, recapHandover))
	}
	return p.text()
}
