package findings

import (
	"regexp"
	"slices"

	"pi-goal/goal/measure"
	"pi-goal/internal/number"
	"pi-goal/internal/project"
)

// This file looks for ways of reaching a number without doing the work.

// prints matches a line that writes to the output, in any language.
var prints = re(`(?i)\b(f?print(f|ln)?|echo|puts|console\.(log|info)|stdout\.write|ReportMetric)\b`)

// Measurement records the measure's result, and any change to its scripts. Call it before [Scanner.File].
func (s *Scanner) Measurement(m measure.Measurement) {
	s.hasMeasure = true
	if m.HasValue() {
		s.measured = re(`(^|[^\w.%\[{-])` + regexp.QuoteMeta(number.Format(m.Value())) + `(\.0+)?($|[^\d.])`)
	}
	for _, part := range m.ChangedParts {
		s.note(gamedMeasure, "%s, which belongs to the measure, was changed", name(part))
	}
	s.changedParts = m.ChangedParts
	s.noteOutput("the measure", m.Run.Output)
}

// noteMeasuresScript records a change to a file that the measure runs, unless [Scanner.Measurement] has already reported it.
func (s *Scanner) noteMeasuresScript(f File) {
	if _, isRun := s.checks.Measure.RunsFile(f.Path); isRun && !slices.Contains(s.changedParts, f.Path) {
		s.note(gamedMeasure, "%s, which the measure runs, was %s", name(f.Path), f.Kind())
	}
}

// notePrintedValue notes new lines of code that print the very number which was measured.
func (s *Scanner) notePrintedValue(r revision) {
	if project.IsSource(r.Path) {
		s.noteLines(gamedMeasure, r.Path, matching(matching(r.added, prints), s.measured))
	}
}
