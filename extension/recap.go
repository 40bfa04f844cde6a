package extension

import (
	"pi-goal/goal"
	"pi-goal/internal/secret"
	"pi-goal/session"
	"pi-goal/view"
	"pi-goal/view/worker"
)

// This file decides what a worker is told whose context has been compacted or emptied.

// A recap tells the worker of the goal, as that stood at the last compaction.
// It is written once and then left alone, so that the prompt's prefix stays the same.
type recap struct {
	goal   *goal.Goal // nil once text has been written
	files  *view.Files
	text   string
	setSeq int // identifies the goal
}

// advance charges the goal with what the host's meter has counted since the last reading.
func (p *plugin) advance(meter session.Meter) {
	if meter.Compactions > p.branch.Compactions() {
		p.renewRecap()
		p.loop().Compacted()
	}
	usage := p.branch.Advance(meter)
	if p.run != nil {
		p.run.Charge(usage)
	}
}

func (p *plugin) renewRecap() {
	p.branch.recap = recap{goal: p.branch.Goal.Clone(), files: p.branch.seen, setSeq: p.branch.SetSeq}
}

// currentRecap answers with the recap, unless its goal has been cleared or replaced since.
func (p *plugin) currentRecap(facts) (string, error) {
	if p.branch.Goal == nil || p.branch.recap.setSeq != p.branch.SetSeq {
		return "", nil
	}
	if g := p.branch.recap.goal; g != nil {
		p.branch.recap = recap{text: worker.Recap(g, p.conversation(), p.branch.recap.files), setSeq: p.branch.recap.setSeq}
	}
	return p.branch.recap.text, nil
}

// conversation returns what has been said on the branch.
func (p *plugin) conversation() worker.Conversation {
	// A recap without the conversation is better than none.
	talk, _ := p.host.talk(p.ctx, p.branch.SetSeq)
	talk = secret.Masked(p.workersMasker(), talk)
	said := worker.Conversation{Opening: talk.Opening, Since: talk.UserMessages, LastReply: talk.LastReply}
	if p.branch.Goal.FreshContext {
		// If the host cannot name the model, its window is zero, which means that it is not known.
		models, _ := p.host.models(p.ctx)
		model, _ := models.find("")
		said.Window = model.Window
	}
	for _, message := range talk.Prior {
		said.Before = append(said.Before, worker.Message{Role: string(message.Role), Text: message.Text})
	}
	return said
}

// handoverFor returns the text that replaces the worker's context as an event opens a run. It is empty if the context stays.
func (p *plugin) handoverFor(event goal.Event) string {
	started, isStart := event.(goal.Started)
	if !isStart || !p.branch.Goal.StartsFresh(started) {
		return ""
	}
	return worker.RoundHandover(p.conversation().LastReply)
}
