package report

import (
	"math"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/view"
)

// A Document is what `pi-goal status --json` prints. Keys may be added, never changed.
type Document struct {
	Version int       `json:"version"`
	Goal    *goalJSON `json:"goal"`
}

type goalJSON struct {
	Objective    string            `json:"objective"`
	State        goal.State        `json:"state"`
	Running      bool              `json:"running"`
	Auto         bool              `json:"auto"`
	Rounds       int               `json:"rounds"`
	Stop         *stopJSON         `json:"stop"`
	Requirements []requirementJSON `json:"requirements"`
	Checks       []string          `json:"checks"`
	Suites       []string          `json:"suites"`
	Since        *string           `json:"since"`
	AuditOnly    bool              `json:"auditOnly"`
	KeepTests    bool              `json:"keepTests"`
	FailFirst    bool              `json:"failFirst"`
	NoTrials     bool              `json:"noTrials"`
	Steer        bool              `json:"steer"`
	Fresh        bool              `json:"fresh"`
	Draft        bool              `json:"draft"`
	Proposal     *proposalJSON     `json:"proposal"`
	Measure      *measureJSON      `json:"measure"`
	AtMost       *string           `json:"atMost"`
	AtLeast      *string           `json:"atLeast"`
	KeepBest     bool              `json:"keepBest"`
	Ignore       []string          `json:"ignore"`
	Protect      []string          `json:"protect"`
	Auditor      *string           `json:"auditor"`
	Limits       limitsJSON        `json:"limits"`
	Spent        spentJSON         `json:"spent"`
	Tasks        []taskJSON        `json:"tasks"`
	Audit        *auditJSON        `json:"audit"`
	History      []outcomeJSON     `json:"history"`
	Checkpoints  []checkpointJSON  `json:"checkpoints"`
}

type stopJSON struct {
	Reason goal.Reason `json:"reason"`
	Detail string      `json:"detail"`
}

type requirementJSON struct {
	ID      string `json:"id"`
	Text    string `json:"text"`
	Heading string `json:"heading,omitempty"`
}

type outcomeJSON struct {
	Round   int            `json:"round"`
	Verdict ruling.Verdict `json:"verdict"`
	Unmet   []string       `json:"unmet"`
}

type findingJSON struct {
	ID    string               `json:"id"`
	Text  string               `json:"text"`
	About ruling.FindingSource `json:"about,omitempty"`
}

type proposalJSON struct {
	Require  []string `json:"require"`
	Commands []string `json:"commands"`
	Note     string   `json:"note"`
}

type measureJSON struct {
	Command        string   `json:"command"`
	Start          *float64 `json:"start"`
	Latest         *float64 `json:"latest"`
	Best           *float64 `json:"best"`
	BestCheckpoint *string  `json:"bestCheckpoint"`
	Target         float64  `json:"target"`
}

func measureJSONOf(g *goal.Goal) *measureJSON {
	if !g.HasMeasure() {
		return nil
	}
	numberOf := func(v measure.Value) *float64 {
		if !v.HasValue() {
			return nil
		}
		return new(v.Value())
	}
	out := &measureJSON{Command: g.Measure, Start: numberOf(g.Values.Start()), Latest: numberOf(g.Values.Latest()), Target: g.Values.Target.Value}
	if best, found := g.Values.Best(); found {
		checkpoint, _ := g.CheckpointOfValue(best)
		out.Best = numberOf(best)
		out.BestCheckpoint = orNull(checkpoint.ID)
	}
	return out
}

type checkpointJSON struct {
	ID      string          `json:"id"`
	Round   int             `json:"round"`
	Verdict *ruling.Verdict `json:"verdict"`
}

func checkpointsJSON(g *goal.Goal) []checkpointJSON {
	kept := []checkpointJSON{}
	for _, c := range g.Timeline.All() {
		if c.Kept != "" {
			kept = append(kept, checkpointJSON{ID: c.ID, Round: c.Round, Verdict: orNull(g.Audits.OfCheckpoint(c).Score.Verdict)})
		}
	}
	return kept
}

type limitsJSON struct {
	Rounds       int           `json:"rounds"`
	Tokens       *int64        `json:"tokens"`
	Cost         *float64      `json:"cost"`
	Seconds      *goal.Seconds `json:"seconds"`
	CheckTimeout goal.Seconds  `json:"checkTimeout"`
	Retry        *goal.Seconds `json:"retry"`
}

type spentJSON struct {
	Tokens  int64        `json:"tokens"`
	Cost    float64      `json:"cost"`
	Seconds goal.Seconds `json:"seconds"`
}

type taskJSON struct {
	ID        string     `json:"id"`
	Title     string     `json:"title"`
	State     task.State `json:"state"`
	DependsOn []string   `json:"depends_on"`
	Optional  bool       `json:"optional"`
	Check     string     `json:"check"`
	Review    string     `json:"review"`
}

type auditJSON struct {
	Verdict     ruling.Verdict `json:"verdict"`
	Answer      *string        `json:"answer"`
	Summary     string         `json:"summary"`
	Remarks     []string       `json:"remarks"`
	Unmet       []string       `json:"unmet"`
	Findings    []findingJSON  `json:"findings"`
	Fingerprint *string        `json:"fingerprint"`
	Proof       *string        `json:"proof"`
	Gaps        []string       `json:"gaps"`
	Rulings     []rulingJSON   `json:"rulings"`
}

type rulingJSON struct {
	ID     string     `json:"id"`
	Met    ruling.Met `json:"met"`
	Reason string     `json:"reason"`
}

func auditJSONOf(g *goal.Goal, a goal.Audited) *auditJSON {
	out := &auditJSON{
		Verdict:     a.Verdict,
		Answer:      orNull(view.JudgedAnswer(g)),
		Summary:     view.AuditSummary(a),
		Unmet:       orEmpty(view.UnmetInWords(a.Unmet())),
		Remarks:     []string{},
		Findings:    []findingJSON{},
		Fingerprint: orNull(string(a.Fingerprint)),
		Proof:       orNull(view.ProofInWords(g, a)),
		Gaps:        view.GapsInWords(a.Proof.Gaps),
		Rulings:     []rulingJSON{},
	}
	if a.Ruling != nil {
		out.Remarks = orEmpty(a.Ruling.Remarks)
		for _, finding := range a.Ruling.Findings {
			out.Findings = append(out.Findings, findingJSON(finding))
		}
	}
	for _, point := range rulingsOn(a.Ruling) {
		out.Rulings = append(out.Rulings, rulingJSON{ID: point.ID, Met: point.Met, Reason: point.Reason})
	}
	return out
}

// JSON returns the machine-readable status.
func JSON(g *goal.Goal) Document {
	if g == nil {
		return Document{Version: 1}
	}
	out := &goalJSON{
		Objective:   g.Objective,
		State:       g.State,
		Running:     g.Working(),
		Auto:        g.Auto,
		Rounds:      g.Rounds,
		Checks:      orEmpty(g.Checks),
		Suites:      []string{},
		Since:       orNull(g.Since),
		AuditOnly:   g.AuditOnly,
		KeepTests:   g.KeepTests,
		FailFirst:   g.FailFirst,
		NoTrials:    g.NoTrials,
		Steer:       g.Steer,
		Fresh:       g.FreshContext,
		Draft:       g.Draft,
		Measure:     measureJSONOf(g),
		AtMost:      orNull(g.AtMost),
		AtLeast:     orNull(g.AtLeast),
		KeepBest:    g.KeepBest,
		Ignore:      orEmpty(g.Ignore),
		Protect:     orEmpty(g.Protect),
		Auditor:     orNull(g.Auditor),
		Limits:      limitsJSON{g.MaxRounds, orNull(g.Budget.Tokens), orNull(g.Budget.Cost), orNull(g.Budget.Time), g.CheckTimeout, orNull(g.Retry)},
		Spent:       spentJSON{g.Account.Spent.Tokens, math.Round(g.Account.Spent.Cost*1e9) / 1e9, g.Account.Spent.Time},
		Tasks:       []taskJSON{},
		History:     []outcomeJSON{},
		Checkpoints: checkpointsJSON(g),
	}
	if proposed := g.Worker.Proposal; proposed != nil {
		out.Proposal = &proposalJSON{Require: orEmpty(proposed.Require), Commands: orEmpty(proposed.Commands), Note: proposed.Note}
	}
	if g.Stop != nil {
		now := view.StandstillOf(g)
		out.Stop = &stopJSON{Reason: now.Reason, Detail: now.Words}
	}
	if g.Audits.Last != nil {
		out.Audit = auditJSONOf(g, *g.Audits.Last)
	}
	for _, requirement := range g.Requirements() {
		out.Requirements = append(out.Requirements, requirementJSON(requirement))
	}
	for _, suite := range g.Suites() {
		out.Suites = append(out.Suites, g.Tests.CommandOf(suite))
	}
	for _, t := range g.Tasks.All() {
		out.Tasks = append(out.Tasks, taskJSON{t.ID, t.Title, g.Tasks.StateOf(t), orEmpty(t.DependsOn), t.Optional, t.Check, t.Review})
	}
	for _, outcome := range g.Audits.History {
		out.History = append(out.History, outcomeJSON{outcome.Round, outcome.Verdict, orEmpty(view.UnmetInWords(outcome.Unmet))})
	}
	return Document{Version: 1, Goal: out}
}

// orEmpty makes a nil list print as [], not null.
func orEmpty[T any](items []T) []T { return append([]T{}, items...) }

// orNull makes a zero value print as null.
func orNull[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// rulingsOn lists the points of a ruling that are on requirements, in their order. The ruling may be nil.
func rulingsOn(r *ruling.Ruling) []ruling.Point {
	if r == nil {
		return nil
	}
	var points []ruling.Point
	for _, requirement := range r.Criteria {
		if point := r.Point(requirement.ID); point.ID != "" {
			points = append(points, point)
		}
	}
	return points
}
