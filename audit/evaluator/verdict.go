package evaluator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"pi-goal/goal/ruling"
	"pi-goal/internal/lists"
	"pi-goal/internal/schema"
	"pi-goal/internal/text"
)

// This file decides whether what the model sent is a verdict.

// These limit the summary and each reason, in characters, and the number of faults that the model is told of.
const (
	maxSummary = 1000
	maxReason  = 2000
	maxFaults  = 20
)

// A model writes the fields in this order, and so gives its reasons before its answers.
type verdictArguments struct {
	Rulings []pointArguments `json:"rulings"`
	Remarks []string         `json:"remarks,omitempty" jsonschema_description:"Defects that fail no requirement, one in each"`
	Summary string           `json:"summary" jsonschema_description:"One or two sentences for the user"`
}

type pointArguments struct {
	ID     string     `json:"id" jsonschema_description:"An R or F id of the dossier, such as R1"`
	Reason string     `json:"reason"`
	Cites  []string   `json:"cites" jsonschema_description:"What you saw, each a file path, a path:line, an evidence id such as E1, or history. A yes needs at least one"`
	Met    ruling.Met `json:"met" jsonschema:"enum=yes,enum=no,enum=unknown,enum=skip" jsonschema_description:"Is the requirement met, or the finding harmless? skip is only for an item of a plan"`
	Traced bool       `json:"traced,omitempty" jsonschema_description:"For no: you traced the input through the code, and no run shows it"`
}

var pointReader = sync.OnceValue(schema.NewReader[pointArguments])

var errNoVerdict = errors.New("no verdict was given")

// readVerdict returns the ruling in a verdict's JSON.
//
// A verdict with a reasoned no is accepted even if it has other faults, because the worker can act on it.
// Any other verdict must rule on everything, and must back each yes with a citation.
func (c *conversation) readVerdict(ctx context.Context, raw []byte) (*ruling.Ruling, error) {
	summary, remarks, sent := repairVerdict(raw)
	if len(sent) == 0 {
		return nil, errNoVerdict
	}
	decision := &ruling.Ruling{Remarks: remarks}
	var faults []string
	for _, one := range sent {
		point, err := c.readPoint(ctx, one)
		if err == nil {
			err = c.acceptPoint(decision, point)
		}
		if err != nil {
			faults = append(faults, err.Error())
		}
	}
	if len(faults) == 0 {
		faults = c.missingFrom(decision)
	}
	if doubt := statedDoubt.Find(raw); len(faults) == 0 && doubt != nil && decision.Verdict() == ruling.Pass {
		faults = []string{fmt.Sprintf("no ruling is against the work, and yet it also says %#q", doubt)}
	}
	if len(faults) > 0 && decision.Verdict() != ruling.Fail {
		return nil, errors.New(text.List(faults, "; ", maxFaults))
	}
	decision.Summary = text.Line(cmp.Or(summary, leadingReason(decision)), maxSummary)
	return decision, nil
}

// readPoint checks one of a verdict's rulings by itself.
func (c *conversation) readPoint(ctx context.Context, sent any) (ruling.Point, error) {
	arguments, err := pointReader().Read(sent)
	if err != nil {
		return ruling.Point{}, fmt.Errorf("a ruling is malformed (%w)", err)
	}
	point := ruling.Point{
		ID:     arguments.ID,
		Met:    arguments.Met,
		Reason: text.Line(arguments.Reason, maxReason),
		Traced: arguments.Traced && arguments.Met == ruling.No,
	}
	var invented []string
	point.Cites, invented = c.splitCitations(ctx, arguments.Cites)
	_, isItem := c.question.Items[point.ID]
	switch {
	case point.Met == ruling.Skip && !isItem:
		return point, fmt.Errorf("%.40s is no item of a plan, so it cannot be skipped", point.ID)
	case point.Met == ruling.Skip && point.Reason == "":
		return point, fmt.Errorf("%s is skipped without a reason", point.ID)
	case point.Met != ruling.Yes || !c.question.asks(point.ID):
		return point, nil
	case len(invented) > 0:
		return point, fmt.Errorf("%s cites %.100q, which does not exist; %s", point.ID, invented[0], c.howToCite())
	case len(point.Cites) == 0:
		return point, fmt.Errorf("%s is a yes that cites nothing; %s", point.ID, c.howToCite())
	}
	return point, nil
}

func badnessOf(met ruling.Met) int {
	return slices.Index([]ruling.Met{ruling.Yes, ruling.Skip, ruling.Unknown, ruling.No}, met)
}

// acceptPoint adds a point to a ruling. A doubt about any requirement counts, even one that this conversation was not asked about.
func (c *conversation) acceptPoint(decision *ruling.Ruling, point ruling.Point) error {
	switch {
	case c.question.asks(point.ID), point.IsDoubt() && c.question.knows(point.ID):
		addPoint(decision, point)
	case point.Met != ruling.Yes && !c.question.knows(point.ID):
		// This may be a real objection under a wrong ID.
		return fmt.Errorf("%.40q is not in the dossier", point.ID)
	}
	return nil
}

// addRuling adds the points and the remarks of another ruling. The caller chooses the summary.
func addRuling(decision, other *ruling.Ruling) {
	for _, point := range other.Points {
		addPoint(decision, point)
	}
	decision.Remarks = lists.Union(decision.Remarks, other.Remarks)
}

// addPoint adds a point to a ruling. If two points have the same ID, only the less favourable one is kept.
// But every different no is kept, because each reports a defect of its own.
func addPoint(decision *ruling.Ruling, point ruling.Point) {
	i := slices.IndexFunc(decision.Points, func(p ruling.Point) bool { return p.ID == point.ID })
	isRepeated := slices.ContainsFunc(decision.Points, func(p ruling.Point) bool {
		return p.ID == point.ID && p.Met == point.Met && p.Reason == point.Reason
	})
	switch {
	case isRepeated:
	case i < 0, point.Met == ruling.No && decision.Points[i].Met == ruling.No:
		decision.Points = append(decision.Points, point)
	case badnessOf(point.Met) > badnessOf(decision.Points[i].Met):
		decision.Points[i] = point
	}
}

func (c *conversation) missingFrom(decision *ruling.Ruling) (faults []string) {
	for _, id := range c.question.idsToRuleOn() {
		if decision.Point(id).ID == "" {
			faults = append(faults, id+" has no ruling")
		}
	}
	return faults
}

// asks reports whether the conversation must rule on a requirement or a finding.
func (q *question) asks(id string) bool { return slices.Contains(q.idsToRuleOn(), id) }

// knows reports whether the conversation may rule on an ID: one that it must rule on, or that of any requirement.
func (q *question) knows(id string) bool {
	return q.asks(id) || slices.ContainsFunc(q.Requirements, func(r ruling.Requirement) bool { return r.ID == id })
}

func (q *question) idsToRuleOn() []string {
	var ids []string
	for _, requirement := range q.toRuleOn {
		ids = append(ids, requirement.ID)
	}
	for _, finding := range q.Findings {
		ids = append(ids, finding.ID)
	}
	return ids
}

// leadingReason returns the reason to use if the summary is missing: that of the first doubt, or else of the first point.
// The ruling must have a point.
func leadingReason(decision *ruling.Ruling) string {
	firstDoubt := slices.IndexFunc(decision.Points, ruling.Point.IsDoubt)
	return decision.Points[max(firstDoubt, 0)].Reason
}

// askForVerdict returns the request that ends the dossier, and each message that rejects a verdict.
// Without its last sentence, a small model most often rules in prose.
func (q *question) askForVerdict() string {
	const maxListed = 30
	ids := text.List(q.idsToRuleOn(), ", ", maxListed+len(q.Items))
	return "When you have seen enough, call verdict with a ruling for each of these: " + ids + ". Answer with a function call, and no other text."
}

// explain tells the model what was wrong with its verdict.
func (c *conversation) explain(fault error) string {
	const maxFault = 1500
	cause := strings.TrimSuffix(text.Head(fault.Error(), maxFault), ".")
	return "That is not a valid verdict: " + cause + ". " + c.question.askForVerdict()
}
