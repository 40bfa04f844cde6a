package goal

import (
	"maps"
	"slices"
)

// maxStrikes is how many rulings other than a pass the same files can get.
const maxStrikes = 3

// A Verdict is the outcome of an audit or a review.
type Verdict string

// The verdicts.
const (
	Pass         Verdict = "pass"
	Fail         Verdict = "fail"
	Inconclusive Verdict = "inconclusive"
)

// Met is the evaluator's answer on one requirement or finding.
type Met string

// The answers. For a finding, yes means harmless.
const (
	Yes     Met = "yes"
	No      Met = "no"
	Unknown Met = "unknown"
)

// A Point is the evaluator's ruling on one requirement or finding.
type Point struct {
	ID     string   `json:"id"`
	Met    Met      `json:"met"`
	Reason string   `json:"reason"`
	Cites  []string `json:"cites,omitempty"`
}

// A Finding is something that looks like gaming and needs a ruling.
type Finding struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// A Ruling is the evaluator's validated answer.
type Ruling struct {
	Model    string    `json:"model"`
	Summary  string    `json:"summary"`
	Points   []Point   `json:"points"`
	Findings []Finding `json:"findings,omitempty"`
}

// Verdict derives the verdict. The evaluator never states one.
func (r *Ruling) Verdict() Verdict {
	verdict := Pass
	for _, point := range r.Points {
		if point.Met == No {
			return Fail
		}
		if point.Met != Yes {
			verdict = Inconclusive
		}
	}
	return verdict
}

// Point finds the ruling on a requirement or finding.
func (r *Ruling) Point(id string) Point {
	if i := slices.IndexFunc(r.Points, func(p Point) bool { return p.ID == id }); i >= 0 {
		return r.Points[i]
	}
	return Point{}
}

// covers reports whether r rules on the given requirements and on its own findings.
func (r *Ruling) covers(requirements []string) bool {
	return r != nil &&
		!slices.ContainsFunc(requirements, func(id string) bool { return r.Point(id).ID == "" }) &&
		!slices.ContainsFunc(r.Findings, func(f Finding) bool { return r.Point(f.ID).ID == "" })
}

// Doubts gives the reason for each answer but yes.
func (r *Ruling) Doubts() []string {
	var doubts []string
	for _, point := range r.Points {
		if point.Met == Yes {
			continue
		}
		doubt := point.ID + ": " + point.Reason
		if point.Met != No {
			doubt = point.ID + " cannot be told: " + point.Reason
		}
		if i := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.ID == point.ID }); i >= 0 {
			doubt += " (" + r.Findings[i].Text + ")"
		}
		doubts = append(doubts, doubt)
	}
	return doubts
}

// A Basis is all that a ruling depends on. While it is unchanged the ruling stands.
type Basis struct {
	Work     string `json:"work,omitempty"`     // see [Goal.Work]
	Revision int    `json:"revision,omitempty"` // of the contract and the tasks
	Claim    string `json:"claim,omitempty"`    // digest of the worker's answer, and of a review's criterion
	Tools    int    `json:"tools,omitempty"`    // the worker's calls of other tools
	Voice    int    `json:"voice,omitempty"`    // how often the user has spoken
}

// A Hearing is what came of turning to the evaluator. It is zero if nobody did.
type Hearing struct {
	Basis  Basis   `json:"basis,omitzero"`
	Ruling *Ruling `json:"ruling,omitempty"`
	Reused bool    `json:"reused,omitempty"` // no model was asked
	Error  string  `json:"error,omitempty"`  // why the evaluator could not be used
	Outage bool    `json:"outage,omitempty"` // its provider failed
	Void   bool    `json:"void,omitempty"`   // it gave a pass, but the files had changed meanwhile
	Denied string  `json:"denied,omitempty"` // why no ruling may be had, or stand
}

// A bench remembers the hearings on one matter: the goal, or one task's review.
type bench struct {
	last    *Ruling
	basis   Basis
	strikes map[string]int // by Basis.Work, since the user last spoke; replaced, never changed
	failure *Hearing       // the latest, if it had no ruling
	round   int            // when that failure came
}

// A Matter is put to the evaluator: the whole goal, or with a task ID its review.
type Matter struct {
	Task        string
	Fingerprint string
	Claim       string
	Tools       int
	Messages    int // from the user, since the goal was set
}

// Precedent settles a matter without the evaluator where it can: by a ruling
// that still stands, or by a cap. Otherwise ask is true and only Basis is set.
func (g *Goal) Precedent(m Matter) (h Hearing, ask bool) {
	h.Basis = Basis{Work: g.Work(m.Fingerprint), Claim: m.Claim, Tools: m.Tools, Voice: g.spoke + m.Messages}
	b := g.bench
	if m.Task == "" {
		h.Basis.Revision = g.revision
	} else {
		b = g.task(m.Task).bench
	}
	switch {
	case b.last != nil && b.basis == h.Basis && h.Basis.Work != "":
		h.Ruling, h.Reused = b.last, true
	case b.failure != nil && b.failure.Basis == h.Basis && b.round == g.attempt():
		h, h.Reused = *b.failure, true
	case b.basis.Voice == h.Basis.Voice && b.strikes[h.Basis.Work] >= maxStrikes:
		h.Denied = "The evaluator has turned these same files down three times and will not be asked again until they change or the user speaks."
		if h.Basis.Work == "" {
			h.Denied = "The evaluator has turned the work down three times. Without a fingerprint no change can be seen, so it will not be asked again until the user speaks."
		}
	case m.Task == "" && g.leg.audits >= g.MaxRounds && !g.leg.freeAudit:
		h.Denied = "All the evaluator audits that --rounds allows are used. The user can grant more with /goal resume."
	default:
		return h, true
	}
	return h, false
}

// attempt changes with each of the goal's runs, so that a new one may try a failed evaluator again.
func (g *Goal) attempt() int { return g.Rounds + g.leg.waits }

func (g *Goal) hear(b *bench, h Hearing) {
	g.turn.undecided, g.turn.outage = nil, h.Outage
	if h.Error != "" {
		b.failure, b.round = &h, g.attempt()
		g.turn.undecided = &Stop{StopAuditError, h.Error}
	}
	if h.Ruling == nil || h.Reused {
		return
	}
	strikes := map[string]int{}
	if b.basis.Voice == h.Basis.Voice {
		maps.Copy(strikes, b.strikes)
	}
	if h.Ruling.Verdict() != Pass {
		strikes[h.Basis.Work]++
	}
	*b = bench{last: h.Ruling, basis: h.Basis, strikes: strikes}
}
