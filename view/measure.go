package view

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/goal/ruling"
	"pi-goal/goal/timeline"
	"pi-goal/internal/number"
	"pi-goal/internal/text"
)

// This file shows the user a goal's measure and its values.

// MeasureWarning says what is odd about a measure that has just been started. It is empty, or is a whole line.
func MeasureWarning(g *goal.Goal) string {
	if !g.HasMeasure() {
		return ""
	}
	switch start := g.Values.Start(); {
	case !start.HasValue():
		return "The measure has no value at the start, because it " + start.Problem + ".\n"
	case g.Values.IsTooNoisy():
		lowest, highest := start.Range()
		return fmt.Sprintf("The measure is too noisy for its target, %s: %s on the same files gave %s to %s. A round may pass by chance. "+
			"Make the measure steadier, as with a longer run, or set the target farther away.\n",
			TargetInWords(g.Values.Target), text.Count(len(start.Samples), "run"), number.Format(lowest), number.Format(highest))
	case g.Values.Target.IsMetBy(start.Value()) && !g.AuditOnly:
		return fmt.Sprintf("The measure meets its target already: it is %s, and the target is %s. If that is a mistake, /goal edit changes either.\n", start, TargetInWords(g.Values.Target))
	}
	return ""
}

// measureContract writes what the user has set, with the value at the start.
func (p *page) measureContract(g *goal.Goal) {
	if !g.HasMeasure() {
		return
	}
	start := g.Values.Start()
	measure := g.Measure
	if parts := slices.Sorted(maps.Keys(start.Parts)); len(parts) > 0 {
		measure += "\n(no round that changes these is the best: " + text.Line(text.List(parts, ", ", fewParts), maxOneLine) + ")"
	}
	p.field("Measure", measure)
	p.field("Target", fmt.Sprintf("%s, from %s at the start", TargetInWords(g.Values.Target), start))
	if g.KeepBest {
		p.field("Keep best", "a round that ends worse than the best is undone")
	}
}

// fewParts is lower than the other limits of a list, because a project may have many benchmarks.
const fewParts = 2

// valueLine is the measure in one line, as in "▃▁█ 24 → 3 → 66 · best 3 · target at most 0".
func valueLine(g *goal.Goal) string { return chartedSeries(g) + bestAndTarget(g) }

func bestAndTarget(g *goal.Goal) string {
	target := " · target " + TargetInWords(g.Values.Target)
	if best, found := g.Values.Best(); found && len(g.Values.All()) > 1 {
		return " · best " + best.String() + target
	}
	return target
}

func chartedSeries(g *goal.Goal) string {
	if len(g.Values.All()) < 2 {
		return series(g)
	}
	return chart(g.Values.All()) + " " + series(g)
}

// series gives the first value and the last few.
func series(g *goal.Goal) string {
	const maxWidth = 36 // so that a whole line fits a terminal of 80 columns
	var values []string
	for _, v := range g.Values.All() {
		values = append(values, v.String())
	}
	line := strings.Join(values, " → ")
	for first := 2; utf8.RuneCountInString(line) > maxWidth && first < len(values); first++ {
		line = values[0] + " → … → " + strings.Join(values[first:], " → ")
	}
	return line
}

// chart draws the last values as bars, from the lowest to the highest of them. A dot stands for no measurement.
func chart(values []measure.Value) string {
	const maxBars = 12
	bars := []rune("▁▂▃▄▅▆▇█")
	values = values[max(len(values)-maxBars, 0):]
	lowest, highest := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if v.HasValue() {
			// Halves cannot overflow when one is taken from another.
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
	p.field("Values", chartedSeries(g)+"\nthe target is "+TargetInWords(g.Values.Target))
	best, found := g.Values.Best()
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
	// An undo leaves the files that are not the worker's, and a restore would remove them.
	isAtBest := g.IsSameWork(best.Fingerprint, current.Fingerprint) || (g.Values.IsUndone(g.Rounds) && current.AfterRestoring == checkpoint.ID)
	if isKept && !isAtBest {
		if v, isMeasured := g.ValueOn(current.Fingerprint); isMeasured && g.Values.IsPassedOver(v) {
			lines = append(lines, fmt.Sprintf("%s does not count, because %s", v, FlawOfValue(v)))
		}
		lines = append(lines, "to put those files back: /goal restore "+checkpoint.ID)
	}
	p.field("Best", strings.Join(lines, "\n"))
}

// undoCard says what --keep-best has done about the round that has just ended.
func undoCard(g *goal.Goal) Card {
	undo := *g.Values.Undo
	var body page
	if undo.Withheld.Exists() {
		body.field("Why not", ObstacleInWords(undo.Withheld))
		body.someFiles("Files", undo.Files.Left)
		body.field("Undo it", "/goal restore "+undo.To)
		return Card{Tone: warning, Title: fmt.Sprintf("Round %d was not undone, although %s", undo.Round, FlawInWords(undo.Why)), Body: body.text(), Print: printWhole}
	}
	// No later card tells of this round's audit, because its files are gone.
	if g.Audits.OfRound(undo.Round).Verdict == ruling.Fail && !g.Audits.WorkerAsked {
		body.firstFailure(redRuns(g, *g.Audits.Last))
	}
	body.someFiles("Undone", undo.Files.Undone)
	body.someFiles("Left", undo.Files.Left)
	body.field("Kept", "to bring it back: /goal restore "+undo.From)
	extent := "undone"
	if undo.Files.Left.Count > 0 {
		extent = "partly undone"
	}
	return Card{Tone: warning, Title: fmt.Sprintf("↶ Round %d was %s, because %s", undo.Round, extent, FlawInWords(undo.Why)), Body: body.text(), Print: printWhole}
}

// someFiles writes a field, unless the list is empty.
func (p *page) someFiles(label string, files text.Shortened[string]) {
	if files.Count > 0 {
		p.field(label, listOfSome(files))
	}
}

func listOfSome(files text.Shortened[string]) string {
	list := text.Line(strings.Join(files.First, ", "), maxSentence)
	if more := files.Count - len(files.First); more > 0 {
		list += fmt.Sprintf(", and %d more", more)
	}
	return list
}

// NotUndone names the files that the undoing of a round has left as they were. It is empty, or is whole lines.
func NotUndone(left []string) string {
	if len(left) == 0 {
		return ""
	}
	return withLeft("The round was not undone in every file.", left) + "\n"
}

// valueInWords gives a value, and whether it is the best or why it is not.
func valueInWords(g *goal.Goal, v measure.Value) string {
	best, found := g.Values.Best()
	switch {
	case !v.HasValue():
		return "no measurement"
	case found && g.IsSameWork(v.Fingerprint, best.Fingerprint) && v.Value() == best.Value():
		return v.String() + " (the best)"
	case g.Values.IsPassedOver(v):
		return v.String() + " (does not count: " + FlawOfValue(v) + ")"
	}
	return v.String()
}

// resultOfRound is a round's last value, or else the result of its last audit.
func resultOfRound(g *goal.Goal, round int) string {
	for _, v := range slices.Backward(g.Values.All()) {
		if v.Round != round {
			continue
		}
		wasUndone := slices.ContainsFunc(g.Timeline.All(), func(c timeline.Checkpoint) bool { return c.Round == round && c.UndoneTo != "" })
		return resultOfValue(g, v, g.Audits.OfRound(round), wasUndone)
	}
	return scoreInWords(g.Audits.OfRound(round))
}

// resultOfCheckpoint is [resultOfRound] for the files of one checkpoint.
func resultOfCheckpoint(g *goal.Goal, c timeline.Checkpoint) string {
	for _, v := range slices.Backward(g.Values.All()) {
		if v.Round == c.Round && g.IsSameWork(v.Fingerprint, c.Fingerprint) {
			return resultOfValue(g, v, g.Audits.OfCheckpoint(c).ScoreInRound, c.UndoneTo != "")
		}
	}
	return scoreInWords(g.Audits.OfCheckpoint(c).ScoreInRound)
}

// resultOfFiles is the latest that is known of a checkpoint's files, from any round.
func resultOfFiles(g *goal.Goal, c timeline.Checkpoint) string {
	if v, isMeasured := g.ValueOn(c.Fingerprint); isMeasured {
		return valueInWords(g, v)
	}
	return scoreInWords(g.Audits.OfCheckpoint(c).Score)
}

func resultOfValue(g *goal.Goal, v measure.Value, score goal.Score, wasUndone bool) string {
	result := valueInWords(g, v)
	if score.Verdict == ruling.Pass {
		result += ", pass"
	}
	if wasUndone {
		result += ", undone"
	}
	return result
}

// reportValues writes the table of a goal's measurements.
func (p *page) reportValues(g *goal.Goal) {
	const maxListed = 100
	if !g.HasMeasure() {
		return
	}
	p.line("\n### Measure\n\n%s must be %s.\n\n| Round | Value | Runs | Checkpoint |\n|---|---|---|---|", code(g.Measure), escaped(TargetInWords(g.Values.Target)))
	for i, v := range g.Values.All() {
		if i > 0 && i < len(g.Values.All())-maxListed {
			continue
		}
		round := fmt.Sprint(v.Round)
		if i == 0 {
			round = "start"
		}
		checkpoint, _ := g.CheckpointOfValue(v)
		result := resultOfValue(g, v, goal.Score{}, checkpoint.UndoneTo != "")
		p.line("| %s | %s | %s | %s |", round, escapedInLine(result), number.List(v.Samples), checkpoint.ID)
	}
}
