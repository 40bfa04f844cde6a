package goal

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"pi-goal/internal/lists"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
)

// This file holds the rules of --draft, under which the worker proposes terms and the user accepts them.

// maxProposed bounds each list of a proposal, so that the user can read all of it.
const maxProposed = 10

// Proposed is the worker's offer of terms. It binds nobody, and none of its commands runs, until it is [Accepted].
type Proposed struct {
	Require  []string
	Commands []string
	Note     string // the worker's questions
}

func (e Proposed) decide(*Goal) (Event, error) { return e, nil }

func (e Proposed) check(g *Goal) error {
	if err := g.mustBeActive(); err != nil {
		return err
	}
	switch {
	case !g.Draft:
		return refusal.Error("propose is only for a goal that the user has set with --draft, until they accept it. To ask the user something, call block.")
	case len(e.Require)+len(e.Commands) == 0:
		return refusal.Error("propose needs `require`: a few criteria that can be checked. To ask only a question, call block.")
	case len(e.Require) > maxProposed || len(e.Commands) > maxProposed:
		return refusal.Errorf("A proposal takes at most %d criteria and %[1]d commands, because the user must read them all.", maxProposed)
	}
	for _, term := range slices.Concat(e.Require, e.Commands) {
		if err := cmp.Or(refusal.IfTooLong("A criterion or command", term, refusal.MaxText), checkShowable(term)); err != nil {
			return err
		}
	}
	return CheckNote(e.Note)
}

// checkShowable refuses a term that the user would not see as it is.
func checkShowable(term string) error {
	isInvisible := func(r rune) bool { return unicode.Is(unicode.Cf, r) }
	if strings.TrimSpace(term) == "" || text.Plain(term) != term || strings.ContainsFunc(term, isInvisible) {
		return refusal.Errorf("%.60q is empty, or holds a character that cannot be shown to the user. Write it as plain text.", term)
	}
	return nil
}

func (e Proposed) apply(g *Goal, _ time.Time) {
	g.Worker.Proposal = &e
	g.Worker.Handover = ""
	g.Worker.question = e.Note
	g.round.changedGoal = true
}

// Accepted is the user's yes to the proposal, whose terms become the user's own. Its commands must still pass the host's permission gates.
type Accepted struct{}

func (Accepted) check(g *Goal) error {
	if err := g.mustBeUnfinished(); err != nil {
		return err
	}
	switch {
	case !g.Draft:
		return refusal.Error("There is no proposal to accept, because the goal is no draft.")
	case g.Worker.Proposal == nil:
		return refusal.Error("The worker has made no proposal yet. /goal resume asks for one.")
	}
	return nil
}

func (Accepted) apply(g *Goal, _ time.Time) {
	isUsers := func(term string) bool { return g.IsUserCheck(term) || slices.Contains(g.Require, term) }
	proposed := slices.Concat(g.Worker.Proposal.Require, g.Worker.Proposal.Commands)
	g.Amendments.drafted = lists.Union(g.Amendments.drafted, slices.DeleteFunc(proposed, isUsers))
	g.Require = lists.Union(g.Require, g.Worker.Proposal.Require)
	g.Checks = lists.Union(g.Checks, g.Worker.Proposal.Commands)
	g.Draft = false
	// The proposal's question stays open until the work begins, because a hint may answer it.
	g.Worker.Proposal = nil
	g.Stop = &Stop{Reason: StopInterrupted, Kind: WhyAccepted}
	g.Rulings.outdate()
	g.Amendments.commands++
}

// IsDrafted reports whether the worker wrote a check or a requirement, which the user has then accepted.
func (g *Goal) IsDrafted(term string) bool { return slices.Contains(g.Amendments.drafted, term) }

// dropProposal withdraws the proposal, if any, because it was for another goal than the user now wants.
func (g *Goal) dropProposal() {
	if g.Worker.Proposal == nil {
		return
	}
	g.Worker.Proposal = nil
	g.Worker.question = ""
	if g.Stop != nil && g.Stop.Reason == StopBlocked {
		g.Stop = &Stop{Reason: StopUnmet, Kind: WhyProposalDropped}
	}
}

// IsDrafting reports whether the worker may only look and propose. g may be nil.
func (g *Goal) IsDrafting() bool { return g.IsActive() && g.Draft }
