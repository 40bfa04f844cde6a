package screen

import (
	"fmt"
	"math"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/view"
)

// This file shows the user a goal's measure and its values.

// valueLine is the measure in one line, as in "▃▁█ 24 → 3 → 66 · best 3 · target at most 0".
func valueLine(g *goal.Goal) string { return chartedSeries(g) + view.BestAndTarget(g) }

// targetWithUnit gives the target in the unit of the first measurement, as in "at most 75 ms".
func targetWithUnit(g *goal.Goal) string {
	target := view.TargetInWords(g.Values.Target)
	unit := g.Values.Start().Unit
	if unit == "%" {
		return target + unit
	}
	return view.WithDetail(target, " ", unit)
}

// saysMoreThanValue reports whether the line from which a value was read holds more than that number.
func saysMoreThanValue(v measure.Value) bool {
	return v.HasValue() && v.Line != "" && v.Line != v.String()
}

func chartedSeries(g *goal.Goal) string {
	if len(g.Values.All()) < 2 {
		return view.Series(g)
	}
	return chart(g.Values.All()) + " " + view.Series(g)
}

// chart draws the last values as bars, from the lowest to the highest of them. A dot stands for no measurement.
func chart(values []measure.Value) string {
	const maxBars = 12
	bars := []rune("▁▂▃▄▅▆▇█")
	values = values[max(len(values)-maxBars, 0):]
	lowest, highest := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if v.HasValue() {
			// The values are halved so that the difference between two of them cannot overflow.
			lowest = min(lowest, v.Value()/2)
			highest = max(highest, v.Value()/2)
		}
	}
	var drawn strings.Builder
	for _, v := range values {
		switch {
		case !v.HasValue():
			drawn.WriteRune('·')
		case lowest == highest:
			drawn.WriteRune(bars[len(bars)/2])
		default:
			height := (v.Value()/2 - lowest) / (highest - lowest)
			drawn.WriteRune(bars[int(math.Round(height*float64(len(bars)-1)))])
		}
	}
	return drawn.String()
}

// values writes the figures, and how to get the best files if those are not the present ones.
func (p *page) values(g *goal.Goal) {
	p.Field("Values", chartedSeries(g)+"\nthe target is "+targetWithUnit(g))
	best, found := g.Values.Best()
	reported := best
	if g.State == goal.Complete {
		reported = g.Values.Latest()
		if saysMoreThanValue(reported) {
			p.Field("Line read", reported.Line)
		}
	}
	if control := view.ControlInWords(reported); control != "" {
		p.Field("Compared", control)
	}
	if !found || g.State == goal.Complete {
		return
	}
	where := "at the start"
	if best.Round > 0 {
		where = fmt.Sprintf("in round %d", best.Round)
	}
	if !best.Judged {
		where += ", which the evaluator has not passed"
	}
	lines := []string{best.String() + " " + where}
	current := g.Timeline.Current()
	checkpoint, isKept := g.CheckpointOfValue(best)
	// After an undo, the files may differ from the best by the user's own changes. A restore would remove those, so none is advised.
	wasUndoneToBest := g.Values.IsUndone(g.Rounds) && current.AfterRestoring == checkpoint.ID
	isAtBest := wasUndoneToBest || g.IsSameWork(best.Fingerprint, current.Fingerprint)
	if isKept && !isAtBest {
		if v, isMeasured := g.ValueOn(current.Fingerprint); isMeasured && g.Values.IsPassedOver(v) {
			lines = append(lines, fmt.Sprintf("%s does not count, because %s", v, view.FlawOfValue(v)))
		}
		lines = append(lines, "to put those files back: /goal restore "+checkpoint.ID)
	}
	p.Field("Best", strings.Join(lines, "\n"))
}
