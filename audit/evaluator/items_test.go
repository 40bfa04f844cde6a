package evaluator

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
)

func TestOnlyAnItemCanBeSkipped(t *testing.T) {
	skip := point("R2", "skip")
	for name, c := range map[string]struct {
		rulings []string
		verdict ruling.Verdict // empty if there is none
	}{
		"an item":               {[]string{r1Yes, f1Yes, skip}, ruling.Pass},
		"in another word":       {[]string{r1Yes, f1Yes, point("R2", "Skipped")}, ruling.Pass},
		"the objective":         {[]string{point("R1", "skip"), f1Yes, skip}, ""},
		"a finding":             {[]string{r1Yes, point("F1", "skip"), skip}, ""},
		"without a reason":      {[]string{r1Yes, f1Yes, strings.Replace(skip, `"r"`, `" "`, 1)}, ""},
		"a part of an item":     {[]string{r1Yes, f1Yes, point("R2.1", "skip")}, ""},
		"after a doubt":         {[]string{r1Yes, f1Yes, point("R2", "unknown"), skip}, ruling.Inconclusive},
		"before a no":           {[]string{r1Yes, f1Yes, skip, point("R2", "no")}, ruling.Fail},
		"an item with no point": {[]string{r1Yes, f1Yes}, ""},
	} {
		s := newStory()
		s.input.Requirements = append(s.input.Requirements, ruling.Requirement{ID: "R2", Text: "Phone the bank"})
		s.input.Items = map[string]goal.Item{"R2": {File: "plan.md"}}
		decision, err := s.rule(t, calls("verdict", verdictOf(c.rulings...)))
		if c.verdict == "" {
			assert.Error(t, err, name)
		} else if assert.NoError(t, err, name) {
			assert.Equal(t, c.verdict, decision.Verdict(), name)
		}
	}
}
