package worker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/goal/timeline"
	"pi-goal/internal/refusal"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file restates a goal for a worker whose context has been compacted or emptied.

// A Conversation is what has been said on a goal's branch.
type Conversation struct {
	Before    []Message // before the goal was set, the latest first
	Opening   string    // the message that set the goal, with what it attaches
	Since     []string  // the user's messages since the goal was set
	LastReply string    // the worker's last reply
	Window    int       // the size of the worker's context window in tokens, or zero if it is not known
}

// A Message is one message of the chat before the goal was set.
type Message struct {
	Role string // "user", "assistant" or "summary"
	Text string
}

// How much of the conversation a recap holds, in characters.
const (
	recapChat     = 80_000 // enough for the longest message that a host passes, and some talk after it
	recapMessages = 8000
	recapHandover = 4000
)

// room is how many characters a recap may quote of the chat before the goal, and again of the message that set it.
// A recap follows every compaction, so each of the two may take only about a quarter of a small window.
func (c Conversation) room() int { return min(recapChat, cmp.Or(c.Window, recapChat)) }

// Recap restates a goal for a worker whose context was compacted. It is empty if none is unfinished. files is nil if they are not known.
func Recap(g *goal.Goal, said Conversation, files *view.Files) string {
	if !g.Unfinished() {
		return ""
	}
	var p page
	if g.FreshContext {
		p.saidBefore(said.Before, said.room())
	}
	p.Line("The user has set this goal:\n%s\n", g.Objective)
	opening := strings.TrimSpace(said.Opening)
	addsToObjective := opening != "" && opening != g.Origin.Objective
	if g.FreshContext && addsToObjective {
		p.Line("The message that set it was, with its attachments:\n%s\n", quoted(opening, said.room()))
	}
	p.amendments(g, said.Since)
	if g.Draft {
		p.draftTerms(g)
	} else {
		p.Line("%s", completionRule)
		p.instructions(g)
	}
	if g.FreshContext {
		p.workSoFar(g, files)
	}
	p.tries(g)
	p.latestValue(g)
	if g.Tasks.HasOpen() {
		p.Line("You have planned tasks already, so go on with those.")
	}
	p.openTasks(g, recapTasks)
	if next, found := g.Tasks.Current(); found && g.FreshContext {
		p.Line("The next task is %s.", next.ID)
		p.taskContract(next)
	}
	if g.AuditApplies() {
		p.leftUnmet(*g.Audits.Last, recapUnmet)
	}
	if g.State == goal.Paused {
		p.Line("The goal is paused. Do not work on it until you are told to.")
	}
	return p.Text()
}

// saidBefore quotes the end of the chat before the goal, because an objective such as "do the plan above" refers to it.
func (p *page) saidBefore(before []Message, room int) {
	speakers := map[string]string{"user": "The user said", "assistant": "You said", "summary": "A summary says"}
	var parts []string
	for i, message := range before {
		if room <= 0 {
			parts = append(parts, messagesLeftOut(len(before)-i))
			break
		}
		parts = append(parts, speakers[message.Role]+":\n"+quoted(message.Text, room))
		room -= utf8.RuneCountInString(message.Text)
	}
	if len(parts) > 0 {
		slices.Reverse(parts)
		p.Line("This is how the chat before the goal ended. It counts only where the goal points to it.\n%s\n", strings.Join(parts, "\n"))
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
			parts = append(parts, messagesLeftOut(i+1))
			break
		}
		part := "The user said:\n" + quoted(message, recapMessages/2)
		if questions[i] != "" {
			part = "You asked:\n" + quoted(questions[i], view.MaxParagraph) + "\n" + part
		}
		parts = append(parts, part)
		room -= len(part)
	}
	if len(parts) > 0 {
		slices.Reverse(parts)
		p.Line("What the user has said since amends the goal:\n%s\n", strings.Join(parts, "\n"))
	}
}

func messagesLeftOut(count int) string {
	return fmt.Sprintf("(Left out here for length: %s before these.)", text.Count(count, "message"))
}

// workSoFar tells a worker that remembers nothing what it had found and done.
func (p *page) workSoFar(g *goal.Goal, files *view.Files) {
	var failing []testrun.Failure
	for _, suite := range g.Suites() {
		for _, before := range g.Tests.RunsBefore(g.Tests.CommandOf(suite)) {
			failing = append(failing, before.Tests.Failing()...)
		}
	}
	if red := testrun.Titles(failing); len(red) > 0 {
		p.Line("Red before the goal, and yours to mend only if the goal asks for it: %s.", text.Line(text.List(red, "; ", view.SomeItems), view.MaxParagraph))
	}
	if files != nil && len(files.Changed) > 0 {
		p.Line("Changed since the goal was set: %s.", view.ManyNames(view.FileNames(files.Changed)))
	}
	p.tasksWithNotes(g)
	if limited, _ := view.Spending(g.BudgetUse(g.Origin.At)); len(limited) > 0 {
		p.Line("Spent of the budget: %s.", strings.Join(limited, ", "))
	}
}

// tasksWithNotes lists the tasks in the order in which they were done, and then the unfinished ones that have a note.
// No note is cut. Where they are too long, the earliest tasks are only named.
func (p *page) tasksWithNotes(g *goal.Goal) {
	ids := g.Timeline.DoneSince(timeline.Checkpoint{}, task.IDs(g.Tasks.InState(task.Done)))
	for _, t := range g.Tasks.All() {
		if !t.IsDone() && t.Note != "" {
			ids = append(ids, t.ID)
		}
	}
	var parts []string
	room := recapNotes
	for i, id := range slices.Backward(ids) {
		t, _ := g.Tasks.Lookup(id)
		part := fmt.Sprintf("- %s (%s)", view.TaskLabel(t), g.Tasks.StateOf(t))
		if t.Note != "" {
			part += "\n" + quoted(t.Note, refusal.MaxText)
		}
		room -= utf8.RuneCountInString(part)
		if room < 0 {
			leftOut := text.List(ids[:i+1], ", ", recapTaskIDs)
			parts = append(parts, "(Left out here for length: "+leftOut+". status with an id shows any task with its note.)")
			break
		}
		parts = append(parts, part)
	}
	if len(parts) > 0 {
		slices.Reverse(parts)
		p.Line("The tasks that you have worked on, with your notes:\n%s", strings.Join(parts, "\n"))
	}
}

// ContextEmptied is the message that replaces the worker's context.
const ContextEmptied = "Your context was emptied to keep the goal's cost down. The goal and its state follow. " +
	"They count over your own last words, because the user may have changed or restored files. Read again only what the next task needs."

// RoundHandover is the message that replaces the context of all earlier rounds.
func RoundHandover(lastReply string) string {
	if lastReply == "" {
		return ContextEmptied
	}
	return ContextEmptied + "\nYour last reply was:\n" + quoted(lastReply, recapHandover)
}

// TaskRequest asks a worker whose context is full to finish a task.
// It asks for the rest of the plan too, because a worker that has no open task left is told to call audit.
func TaskRequest(g *goal.Goal) string {
	var p page
	p.Line("Your context is full, and is emptied only when a task is done. Unless only the audit is left, finish a task now, before you begin anything else.")
	if g.Tasks.HasOpen() {
		p.Line("Send done for every task that is finished. If none is nearly so, call plan to add a task for the part that works, and send its done in the same reply.")
	} else {
		p.Line("Call plan with a task for the part that works, and tasks for all that remains. Send the first one's done in the same reply.")
	}
	p.Line("If nothing works yet, finish the smallest part first. Put in `note` what you must remember: where you are in the plan, your decisions, and the files that matter.")
	return p.Text()
}
