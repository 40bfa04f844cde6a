package goal

import (
	"slices"

	"pi-goal/internal/text"
)

// This file holds the rules for the worker's question, and for the user's reply to it.

// An Exchange is a question of the worker's with the user's reply.
type Exchange struct{ Question, Reply string }

// QuestionsBefore returns, for each of the user's messages, the question that it replies to, or else nothing.
// The messages may have been cut or put on one line. Several replies may have the same words, so they are matched in order.
func QuestionsBefore(messages []string, exchanges []Exchange) []string {
	const compared = 500 // characters
	questions := make([]string, len(messages))
	next := 0
	for _, exchange := range exchanges {
		reply := text.Line(exchange.Reply, compared)
		if i := slices.IndexFunc(messages[next:], func(message string) bool { return text.Line(message, compared) == reply }); i >= 0 {
			questions[next+i] = exchange.Question
			next += i + 1
		}
	}
	return questions
}

// A wait is how a goal stood before the user's reply. It stands so again if the reply leads to no work.
type wait struct {
	stop               *Stop
	handover, question string
	files              string // their fingerprint
}

// AwaitsReply reports whether the user's next message is a round of the goal.
func (g *Goal) AwaitsReply() bool {
	return g.IsActive() && g.Run == "" && !g.AuditOnly && (g.question != "" || g.Draft)
}

// OpenedByMessage returns the event for the run that the user's message starts, on the given files. The goal must be active.
func (g *Goal) OpenedByMessage(message string, files FileState) Started {
	if !g.AwaitsReply() {
		return Started{Cause: ByChat}
	}
	return Started{Cause: ByAnswer, FileState: files, Reply: g.replyOf(message)}
}

// replyOf returns what is stored of a message, which is nothing unless a question is open.
func (g *Goal) replyOf(message string) string {
	if g.question == "" {
		return ""
	}
	return text.Head(message, maxText)
}

// takeReply closes the open question, if any, as one of the goal's own runs begins.
func (g *Goal) takeReply(reply string) {
	if reply != "" {
		g.Exchanges = append(slices.Clip(g.Exchanges), Exchange{Question: g.question, Reply: reply})
	}
	g.question = ""
}

// IsOnlyTalk reports whether the run is on the user's reply, and has changed neither the files nor the goal.
// Such a run is not audited, and the question stays open.
func (g *Goal) IsOnlyTalk(files FileState) bool {
	before := g.round.beforeReply
	// After a reply to a proposal, the user must see whether that has changed.
	return g.Run == ByAnswer && !g.Draft && before != nil && !g.round.changedGoal && files.Fingerprint != "" && files.Fingerprint == before.files
}

// reopenQuestion lets the user reply again, because the round on the reply was cut short before the worker took it up.
func (g *Goal) reopenQuestion() {
	if before := g.round.beforeReply; before != nil && !g.round.changedGoal {
		g.question = before.question
	}
}
