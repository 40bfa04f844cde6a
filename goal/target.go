package goal

import (
	"cmp"
	"math"
	"strings"

	"pi-goal/internal/number"
	"pi-goal/internal/testrun"
)

// This file holds the number that a goal is to reach.

// HasMeasure reports whether the goal has a number to reach.
func (c Contract) HasMeasure() bool { return c.Measure != "" }

// typedTarget returns the target as the user typed it, and its flag.
func (c Contract) typedTarget() (flag, typed string) {
	if c.AtLeast != "" {
		return "--at-least", c.AtLeast
	}
	return "--at-most", c.AtMost
}

// parseTarget reads a target such as 0, 90% or 2x. isFactor says that it multiplies the value at the start.
func parseTarget(typed string) (value float64, isFactor, ok bool) {
	word := strings.NewReplacer(" x", "x", " X", "x", " ×", "x", "×", "x", " %", "%").Replace(typed)
	word, isPercent := strings.CutSuffix(word, "%")
	quantity, ok := number.Parse(word)
	isFactor = strings.EqualFold(quantity.Unit, "x") && !isPercent
	return quantity.Value, isFactor, ok && (quantity.Unit == "" || (isFactor && quantity.Value >= 0))
}

func (c Contract) checkMeasure() error {
	flag, typed := c.typedTarget()
	_, isFactor, isTarget := parseTarget(typed)
	switch {
	case c.AtMost != "" && c.AtLeast != "":
		return Refusal("A measure has one target. Give only one of --at-most and --at-least.")
	case !c.HasMeasure() && typed != "":
		return refuse("%s needs --measure CMD, a command that prints the number.", flag)
	case !c.HasMeasure() && c.KeepBest:
		return Refusal("--keep-best needs --measure CMD, a command that prints the number, and a target for it.")
	case !c.HasMeasure():
		return nil
	case typed == "":
		return Refusal("--measure needs a target, such as --at-most 0, --at-least 90% or --at-most 0.5x.")
	case !isTarget:
		return refuse("%s %.60q is no target. Give a number as the measure prints it and without its unit, such as 200 or 90%%, or a factor such as 0.5x.", flag, typed)
	case isFactor && c.AuditOnly:
		return refuse("%s %s is a factor of the files as they are, which --audit-only does not change. Give the target as a plain number.", flag, typed)
	}
	return checkLength("The --measure value", c.Measure, maxText)
}

// checkStart refuses a contract whose target cannot be worked out from the measure's start.
func (c Contract) checkStart(start *Measurement) error {
	flag, typed := c.typedTarget()
	factor, isFactor, _ := parseTarget(typed)
	switch {
	case c.HasMeasure() != (start != nil):
		return Refusal("A measure and its start go together.")
	case !isFactor:
		return nil
	case !start.HasValue():
		return refuse("%s %s needs the value at the start, but the measure %s. Give the target as a plain number.", flag, typed, start.Problem)
	case start.Value() <= 0 || math.IsInf(start.Value()*factor, 0):
		return refuse("%s %s multiplies the value at the start, which is %s. Give the target as a plain number.", flag, typed, start)
	}
	return nil
}

// A Target is the number that a measure must reach.
type Target struct {
	Value float64
	// AtLeast says that more is better.
	AtLeast bool
}

// IsBetter reports whether value lies farther in the target's direction than other.
func (t Target) IsBetter(value, other float64) bool {
	if t.AtLeast {
		return value > other
	}
	return value < other
}

// IsMetBy reports whether a value is at the target or beyond it.
func (t Target) IsMetBy(value float64) bool { return !t.IsBetter(t.Value, value) }

// Target returns the number to reach. The goal must have a measure.
func (g *Goal) Target() Target {
	value, isFactor, _ := parseTarget(cmp.Or(g.AtMost, g.AtLeast))
	if isFactor {
		value = number.Times(value, g.Values[0].Value())
	}
	return Target{Value: value, AtLeast: g.AtLeast != ""}
}

func (c Contract) isBetter(value, other float64) bool {
	return Target{AtLeast: c.AtLeast != ""}.IsBetter(value, other)
}

// TargetFaults returns a fault if a measurement is no pass. m may be nil.
func (g *Goal) TargetFaults(m *Measurement) []Fault {
	switch {
	case !g.HasMeasure():
		return nil
	case m == nil:
		return []Fault{{Kind: FaultNotMeasured}}
	case !m.HasValue():
		return []Fault{{Kind: FaultNoValue, Run: testrun.Run{Command: g.Measure}, Detail: m.Problem}}
	case !g.Target().IsMetBy(m.Value()):
		return []Fault{{Kind: FaultTargetMissed, Value: m.Value(), Target: g.Target()}}
	case !m.IsConfirmed():
		return []Fault{{Kind: FaultTooFewSamples}}
	}
	return nil
}

// IsTooNoisy reports whether chance alone may carry the measure from its start to its target.
// A few runs show only a part of the noise, so the target must be farther away than twice their spread.
func (g *Goal) IsTooNoisy() bool {
	start := g.Values[0]
	if !start.HasValue() {
		return false
	}
	lowest, highest := start.Range()
	return math.Abs(g.Target().Value-start.Value()) < 2*(highest-lowest)
}
