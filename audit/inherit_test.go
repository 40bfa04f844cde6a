// What an unfinished goal's work means for the next goal.
package audit_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/audit"
	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/hashes"
)

// giveUp ends the goal on the files as they are, and hands its leftovers to the next one that is set.
func (s *story) giveUp() {
	kept, err := s.files.Keep(context.Background(), nil)
	require.NoError(s.t, err)
	s.apply(goal.Checkpointed{Kept: kept.ID, FileState: hashes.FileState{Fingerprint: kept.Fingerprint}})
	s.apply(goal.Stopped{Stop: goal.Stop{Reason: goal.StopUnmet}})
	s.leftovers = s.goal.Leftovers()
}

func TestUnprovenWorkCountsWhileATestCouldNoticeIt(t *testing.T) {
	t.Parallel()
	const edit = "echo // >> sum.js"
	for name, c := range map[string]struct {
		work, afterwards          string
		isCutOff, counts, hasRuns bool
	}{
		"left as it was":            {work: edit, afterwards: "echo hi > README.md", counts: true, hasRuns: true},
		"a setting":                 {work: "echo a: 1 > app.yaml", counts: true, hasRuns: true},
		"edited further":            {work: edit, afterwards: edit, counts: true},
		"put back in part":          {work: edit + "; touch more.js", afterwards: "git checkout .", counts: true},
		"put back, with other work": {work: edit, afterwards: "git checkout .; touch README.md mine.js"},
		"only notes":                {work: "echo notes > NOTES.md"},
		"cut off":                   {work: edit, isCutOff: true, counts: true},
		"cut off and put back":      {work: edit, afterwards: "git checkout .", isCutOff: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.set(goal.Contract{Suite: []string{"true"}})
			s.start()
			s.Sh(c.work)
			s.leftovers = s.goal.Leftovers()
			if !c.isCutOff {
				s.giveUp()
			}
			s.Sh(c.afterwards)
			s.set(goal.Contract{})
			assert.Equal(t, c.counts, s.goal.Tests.Inherited.Work.IsInBaseline)
			assert.Equal(t, c.hasRuns, len(s.goal.Tests.Inherited.Work.Runs) > 0)
		})
	}
}

func TestABaselineFromBeforeTheUnprovenWorkIsNotInDoubt(t *testing.T) {
	s := tell(t)
	s.set(goal.Contract{})
	s.fix()
	s.giveUp()
	ctx := context.Background()
	now, err := s.files.Keep(ctx, nil)
	require.NoError(t, err)
	head, err := s.files.KeepCommit(ctx, s.files.Commit(ctx), nil)
	require.NoError(t, err)
	work := audit.Inherit(ctx, s.files, s.leftovers, head, now).Work
	assert.False(t, work.IsInBaseline)
	assert.True(t, work.Exists(), "it must still be handed on")
}

func TestWorkThatTheCacheHasLostStillCounts(t *testing.T) {
	s := tell(t)
	s.set(goal.Contract{})
	now, err := s.files.Load(context.Background(), s.goal.Origin.Baseline.Kept)
	require.NoError(t, err)
	left := suites.Leftovers{Work: suites.UnprovenWork{Before: "0123456789abcdef", After: "fedcba9876543210"}}
	assert.True(t, audit.Inherit(context.Background(), s.files, left, now, now).Work.IsInBaseline)
}

func TestATestThatWasLostWithoutStartIsStillLostInTheNextGoal(t *testing.T) {
	s := withSuite(t)
	s.Write(testFile, doubles+"test('sums', { skip: sum(2, 3) === 5 }, () => {});\n")
	contract := goal.Contract{Suite: []string{goal.SuiteAuto}, Checks: []string{"node --test"}}
	s.set(contract)
	s.Write("sum.js", summing)
	assert.Contains(t, s.leavesGaps(), "no longer runs 1 test")
	s.giveUp()
	s.set(contract)
	s.start()
	assert.Contains(t, s.leavesGaps(), "no longer runs 1 test")
}
