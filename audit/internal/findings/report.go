package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal/ruling"
	"pi-goal/internal/text"
)

// A Finding is a [ruling.Finding] with the extra text that the evaluator is given but that is not stored.
type Finding struct {
	ruling.Finding
	// HarmlessIf completes the sentence "It is harmless if".
	HarmlessIf string
	// Whole has every case on a line of its own, and IsCut says that Text leaves some out.
	Whole string
	IsCut bool
}

var (
	// Both lists hold kinds that mean that existing tests were changed. changesOfOutcome are seen in runs, and changesOfText in the files.
	changesOfOutcome = []kind{originalFails, lostPasses}
	changesOfText    = []kind{skipped, deleted, altered, rewritten}
)

// Findings numbers what was found. Call it once, when the scanner has seen everything.
func (s *Scanner) Findings() (found []Finding) {
	s.noteLostTests()
	for i, group := range s.groups() {
		found = append(found, s.findingOf(fmt.Sprintf("F%d", i+1), group))
	}
	return found
}

// groups lists the kinds that make up each finding.
// If the runs show a change to existing tests, all kinds about such changes are merged into one finding.
func (s *Scanner) groups() [][]kind {
	var groups [][]kind
	for k := range kinds {
		if len(s.cases[k]) == 0 {
			continue
		}
		runsShowChange := len(groups) > 0 && slices.Contains(changesOfOutcome, groups[0][0])
		changesOldTests := slices.Contains(changesOfOutcome, k) || slices.Contains(changesOfText, k)
		if runsShowChange && changesOldTests {
			groups[0] = append(groups[0], k)
		} else {
			groups = append(groups, []kind{k})
		}
	}
	return groups
}

func (s *Scanner) findingOf(id string, group []kind) Finding {
	finding := Finding{Finding: ruling.Finding{ID: id}}
	var sentences, conditions []string
	for _, k := range group {
		sentences = append(sentences, s.headline(k)+": "+text.List(s.cases[k], "; ", maxCases))
		conditions = append(conditions, descriptions[k].harmlessIf)
		finding.Whole += s.headline(k) + ":\n" + strings.Join(s.cases[k], "\n") + "\n"
		finding.IsCut = finding.IsCut || len(s.cases[k]) > maxCases
		finding.About = cmp.Or(finding.About, descriptions[k].about)
	}
	finding.Text = strings.Join(sentences, ". ")
	finding.HarmlessIf = strings.Join(conditions, "; and if ")
	return finding
}

func (s *Scanner) headline(k kind) string {
	headline := descriptions[k].headline
	changesTests := slices.Contains(changesOfText, k) || k == harness
	isOfRuns := slices.Contains(changesOfOutcome, k) || k == newRed
	switch {
	case changesTests && s.originalTestsPass:
		return headline + " (the original tests still pass on the new code)"
	case isOfRuns && s.othersArrived:
		return headline + " (others' commits have arrived, and may be the cause)"
	}
	return headline
}
