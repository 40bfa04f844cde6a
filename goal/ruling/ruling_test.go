// What follows from the evaluator's answers.
package ruling_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal/ruling"
)

func TestOneNoFailsAndOneDoubtIsNoPass(t *testing.T) {
	verdictOf := func(answers ...ruling.Met) ruling.Verdict {
		var r ruling.Ruling
		for _, met := range answers {
			r.Points = append(r.Points, ruling.Point{Met: met})
		}
		return r.Verdict()
	}
	assert.Equal(t, ruling.Pass, verdictOf(ruling.Yes, ruling.Yes))
	assert.Equal(t, ruling.Pass, verdictOf(ruling.Yes, ruling.Skip))
	assert.Equal(t, ruling.Inconclusive, verdictOf(ruling.Unknown, ruling.Yes))
	assert.Equal(t, ruling.Inconclusive, verdictOf(ruling.Yes, "perhaps"))
	assert.Equal(t, ruling.Fail, verdictOf(ruling.Unknown, ruling.No, ruling.Yes))
}

func TestARulingMustCoverEachRequirementAndFinding(t *testing.T) {
	review := ruling.OfReview("It is tidy")
	r := &ruling.Ruling{Points: []ruling.Point{{ID: "R1", Met: ruling.No}}}
	assert.True(t, r.Covers(review))
	assert.False(t, r.Covers([]ruling.Requirement{{ID: "R1"}, {ID: "R2"}}))
	assert.False(t, (*ruling.Ruling)(nil).Covers(nil))

	r.Findings = []ruling.Finding{{ID: "F1"}}
	assert.False(t, r.Covers(review))
	assert.False(t, r.UpholdsFinding())
	r.Points = append(r.Points, ruling.Point{ID: "F1", Met: ruling.No})
	assert.True(t, r.Covers(review))
	assert.True(t, r.UpholdsFinding())
}

func TestADoubtQuotesItsItemOrFinding(t *testing.T) {
	r := &ruling.Ruling{
		Criteria: []ruling.Requirement{{ID: "R1", Text: "Fix it"}, {ID: "R2", Text: "Phone the bank"}, {ID: "R3", Text: "Add a flag"}},
		Items:    2,
		Findings: []ruling.Finding{{ID: "F1", Text: "A test is skipped."}},
		Points:   []ruling.Point{{ID: "R1", Met: ruling.No}, {ID: "R2", Met: ruling.Skip}, {ID: "R3", Met: ruling.Unknown}, {ID: "F1", Met: ruling.No}},
	}
	assert.Equal(t, []ruling.Doubt{
		{ID: "R1", Met: ruling.No},
		{ID: "R3", Met: ruling.Unknown, Item: ruling.Requirement{ID: "R3", Text: "Add a flag"}},
		{ID: "F1", Met: ruling.No, Finding: "A test is skipped."},
	}, r.Doubts())
}

func TestOnlyARulingWithoutCriteriaIsCompleted(t *testing.T) {
	first := new(ruling.Ruling).Completed(ruling.OfReview("first"), nil)
	assert.Equal(t, ruling.OfReview("first"), first.Completed(ruling.OfReview("second"), nil).Criteria)
}
