package worker

import (
	"cmp"
	"fmt"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file reminds the worker of all that it has tried in order to move a number.

const (
	// recapIdeas is how many characters the ideas of all tries may take together. The more tries there are, the shorter each is cut.
	recapIdeas = 12_000
	// maxTries leaves 40 characters for each idea. Earlier tries are only counted.
	maxTries = 300
	// maxResult is how many characters the result of one try may take.
	maxResult = 60
)

// tries lists what each round has tried, and with what result.
func (p *page) tries(g *goal.Goal) {
	tries := g.Values.Tries()
	if len(tries) == 0 {
		return
	}
	var lines []string
	if leftOut := len(tries) - maxTries; leftOut > 0 {
		lines = append(lines, fmt.Sprintf("(Left out here for length: the first %d.)", leftOut))
		tries = tries[leftOut:]
	}
	for _, try := range tries {
		idea := cmp.Or(text.Line(try.Idea, recapIdeas/len(tries)), "(no note)")
		lines = append(lines, fmt.Sprintf("%d: %s → %s", try.Round, idea, text.Line(resultOfTry(g, try), maxResult)))
	}
	p.Line("What you have tried, by round and in your own words. Do not repeat a try that brought nothing:\n%s", strings.Join(lines, "\n"))
}

func resultOfTry(g *goal.Goal, try measure.Try) string {
	v, isMeasured := g.Values.ValueOf(try)
	if !isMeasured {
		return "not measured"
	}
	result := v.String()
	best, _ := g.Values.Best()
	switch checkpoint, _ := g.CheckpointOfValue(v); {
	case v.Round == best.Round && v.Fingerprint == best.Fingerprint:
		result += ", the best"
	case checkpoint.UndoneTo != "":
		result += ", undone"
	}
	// Whether a value that is worse than the best may be noise is of no interest.
	isOnlyWorse := v.Flaw().Kind == measure.FlawWithinNoise && !g.Values.IsPassedOver(v)
	if v.HasValue() && v.Flaw().Exists() && !isOnlyWorse {
		result += ", " + view.FlawOfValue(v)
	}
	return result
}
