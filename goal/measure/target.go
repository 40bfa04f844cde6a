// Package measure holds the number that a goal is to reach: its target, the values so far, and which of them is the best.
package measure

import (
	"math"
	"strings"

	"pi-goal/internal/number"
	"pi-goal/internal/refusal"
)

// Terms is the part of a contract that concerns the measure. The zero value asks for none.
type Terms struct {
	// Measure is a command that prints a number.
	Measure string
	// One of AtMost and AtLeast holds the target, as the user typed it.
	AtMost, AtLeast string
	// KeepBest has a round undone that ends worse than the best.
	KeepBest bool
}

// HasMeasure reports whether there is a number to reach.
func (t Terms) HasMeasure() bool { return t.Measure != "" }

// typedTarget returns the target as the user typed it, and its flag.
func (t Terms) typedTarget() (flag, typed string) {
	if t.AtLeast != "" {
		return "--at-least", t.AtLeast
	}
	return "--at-most", t.AtMost
}

// target returns the number of a valid target, and whether it multiplies the value at the start.
func (t Terms) target() (value float64, isFactor bool) {
	_, typed := t.typedTarget()
	value, isFactor, _ = parseTarget(typed)
	return value, isFactor
}

// parseTarget reads a target such as 0, 90% or 2x. isFactor says that it multiplies the value at the start.
func parseTarget(typed string) (value float64, isFactor, ok bool) {
	word := strings.NewReplacer(" x", "x", " X", "x", " ×", "x", "×", "x", " %", "%").Replace(typed)
	word, isPercent := strings.CutSuffix(word, "%")
	quantity, ok := number.Parse(word)
	isFactor = strings.EqualFold(quantity.Unit, "x") && !isPercent
	return quantity.Value, isFactor, ok && (quantity.Unit == "" || (isFactor && quantity.Value >= 0))
}

// Check refuses terms that do not go together. isAuditOnly says that the files will not be changed.
func Check(t Terms, isAuditOnly bool) error {
	flag, typed := t.typedTarget()
	_, isFactor, isTarget := parseTarget(typed)
	switch {
	case t.AtMost != "" && t.AtLeast != "":
		return refusal.Error("A measure has one target. Give only one of --at-most and --at-least.")
	case !t.HasMeasure() && typed != "":
		return refusal.Errorf("%s needs --measure CMD, a command that prints the number.", flag)
	case !t.HasMeasure() && t.KeepBest:
		return refusal.Error("--keep-best needs --measure CMD, a command that prints the number, and a target for it.")
	case !t.HasMeasure():
		return nil
	case typed == "":
		return refusal.Error("--measure needs a target, such as --at-most 0, --at-least 90% or --at-most 0.5x.")
	case !isTarget:
		return refusal.Errorf("%s %.60q is no target. Give a number as the measure prints it and without its unit, such as 200 or 90%%, or a factor such as 0.5x.", flag, typed)
	case isFactor && isAuditOnly:
		return refusal.Errorf("%s %s is a factor of the files as they are, which --audit-only does not change. Give the target as a plain number.", flag, typed)
	}
	return refusal.IfTooLong("The --measure value", t.Measure, refusal.MaxText)
}

// CheckStart refuses terms whose target cannot be worked out from the measurement at the start. That is nil without a measure.
func CheckStart(t Terms, start *Measurement) error {
	flag, typed := t.typedTarget()
	factor, isFactor := t.target()
	switch {
	case t.HasMeasure() != (start != nil):
		return refusal.Error("A measure and its start go together.")
	case !isFactor || !t.HasMeasure():
		return nil
	case !start.HasValue():
		return refusal.Errorf("%s %s needs the value at the start, but the measure %s. Give the target as a plain number.", flag, typed, start.Problem)
	case start.Value() <= 0 || math.IsInf(start.Value()*factor, 0):
		return refusal.Errorf("%s %s multiplies the value at the start, which is %s. Give the target as a plain number.", flag, typed, start)
	}
	return nil
}

// CheckNewTarget refuses a target that was probably not meant, given the measurement at the start. That is nil without a measure.
// Call it only if the target or the measure is new, so that a goal which has such a target can still be edited.
func CheckNewTarget(t Terms, start *Measurement, isAuditOnly bool) error {
	if start == nil || !start.HasValue() {
		return nil
	}
	flag, typed := t.typedTarget()
	_, isFactor := t.target()
	target := targetOf(t, *start)
	isTime := number.IsTime(start.Unit)
	// A tool may print a percentage without its sign.
	mayBePercentage := start.Unit == "%" || (!isTime && start.Value() <= 100)
	switch {
	case strings.HasSuffix(typed, "%") && !mayBePercentage:
		return refusal.Errorf("%s %s is a percentage, and the measure gives %s, which is none. For a share of that, give a factor such as 0.5x or 2x.",
			flag, typed, strings.TrimSpace(start.String()+" "+start.Unit))
	case isTime && isFactor && target.AtLeast:
		return refusal.Errorf("%s %s asks for a longer time than %s %s. For twice as fast, give --at-most 0.5x.", flag, typed, start, start.Unit)
	case target.IsMetBy(start.Value()) && !isAuditOnly:
		return refusal.Errorf("The target is met already: the measure gives %s, and the goal would have %s %s. "+
			"Give a target that is still to be reached. To hold a number where it is, use --check.",
			start, flag, number.Format(target.Value))
	}
	return nil
}

// A Target is the number that a measure must reach.
type Target struct {
	Value float64
	// AtLeast says that more is better.
	AtLeast bool
}

func targetOf(t Terms, start Measurement) Target {
	value, isFactor := t.target()
	if isFactor && start.HasValue() {
		value = number.Times(value, start.Value())
	}
	return Target{Value: value, AtLeast: t.AtLeast != ""}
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
