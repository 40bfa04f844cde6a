package goal

import (
	"cmp"
	"slices"
	"time"

	"pi-goal/internal/hashes"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
)

// This file holds the worker's question, and the user's reply to it.

// WorkerInput is what the worker has told the goal, apart from its tasks. None of it is proof.
type WorkerInput struct {
	// Offer is the check that the worker offers as proof of the whole goal.
	Offer string
	// Answer is the worker's latest note for the audit.
	Answer string
	// Handover is what the worker has asked of the user in the latest run.
	Handover string
	// Exchanges holds the worker's questions that the user has replied to.
	Exchanges []Exchange
	// Proposal is the latest, until it is accepted. It may be nil.
	Proposal *Proposed

	// question is the worker's open question. Unlike Handover it outlasts a chat, and ends only when one of the goal's own runs begins.
	question            string
	hasCalledStart      bool
	namedCommandAtStart bool
}

// An Exchange is a question of the worker's with the user's reply.
type Exchange struct{ Question, Reply string }

// HandedOver records that the worker stops because it needs something from the user.
type HandedOver struct{ Note string }

func (e HandedOver) decide(*Goal) (Event, error) { return e, nil }

func (e HandedOver) check(g *Goal) error { return cmp.Or(g.mustBeActive(), requireNote(e.Note)) }

func (e HandedOver) apply(g *Goal, _ time.Time) {
	g.Worker.Handover = e.Note
	g.Worker.question = e.Note
	g.round.changedGoal = true
}

// QuestionsBefore returns, for each of the user's messages, the question that it replies to, or else an empty text.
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

// A beforeReply is the goal's state before the user's reply. That state is put back if the reply leads to no work.
type beforeReply struct {
	stop               *Stop
	handover, question string
	files              hashes.Fingerprint
}

// AwaitsReply reports whether the user's next message starts a round of the goal. g may be nil.
func (g *Goal) AwaitsReply() bool {
	return g.IsActive() && g.Run == "" && !g.AuditOnly && (g.Worker.question != "" || g.Draft)
}

// OpenedByMessage returns the event for the run that the user's message starts, on the given files. The goal must be active.
func (g *Goal) OpenedByMessage(message string, files hashes.FileState) Started {
	if !g.AwaitsReply() {
		return Started{Cause: ByChat}
	}
	return Started{Cause: ByAnswer, FileState: files, Reply: g.Worker.replyOf(message)}
}

// replyOf returns what is stored of a message, which is nothing unless a question is open.
func (w *WorkerInput) replyOf(message string) string {
	if w.question == "" {
		return ""
	}
	return text.Head(message, refusal.MaxText)
}

// closeQuestion closes the open question, if any. reply may be empty.
func (w *WorkerInput) closeQuestion(reply string) {
	if reply != "" {
		w.Exchanges = append(slices.Clip(w.Exchanges), Exchange{Question: w.question, Reply: reply})
	}
	w.question = ""
}

// IsOnlyTalk reports whether the user's reply started the run, and the run has changed neither the files nor the goal.
// Such a run is not audited, and the question stays open.
func (g *Goal) IsOnlyTalk(files hashes.FileState) bool {
	before := g.round.beforeReply
	// After a reply to a proposal, the user must be told whether the proposal has changed.
	if g.Run != ByAnswer || g.Draft || before == nil {
		return false
	}
	return !g.round.changedGoal && files.Fingerprint != "" && files.Fingerprint == before.files
}

// reopenQuestion lets the user reply again, if the round on the reply was cut short before the worker acted on it.
func (g *Goal) reopenQuestion() {
	if before := g.round.beforeReply; before != nil && !g.round.changedGoal {
		g.Worker.question = before.question
	}
}
