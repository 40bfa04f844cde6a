// Checkpoints follow the rounds, also where a round changed nothing or began on restored files.
package goal_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/goal"
)

func goalWithCheckpoints(t *testing.T, events ...Event) *Goal {
	t.Helper()
	contract := DefaultContract()
	contract.Objective = "Fix it"
	var g *Goal
	for _, event := range append([]Event{Set{Contract: contract, Baseline: Baseline{ID: "00"}}}, events...) {
		var err error
		g, err = Apply(g, event, time.Time{})
		require.NoError(t, err)
	}
	return g
}

var (
	kept    = Checkpointed{Kept: "01"}
	stopped = Stopped{Stop{Reason: StopUnmet}}
	resumed = Started{Cause: ByResume}
	next    = Started{Cause: ByRound}
)

func TestARoundNamesTheFilesThatItLeft(t *testing.T) {
	g := goalWithCheckpoints(t,
		next, kept, kept, // Round 1 changes nothing, and round 2 leaves checkpoints 1 and 2.
		next, kept, stopped,
		kept, Restored{To: "1"}, Restored{To: "1", Done: true},
		resumed, // Round 4 changes nothing.
	)
	for round, want := range map[string]string{"round 1": "start", "round 2": "2", "round 3": "3", "round 4": "1"} {
		found, err := g.Checkpoint(round)
		require.NoError(t, err)
		assert.Equal(t, want, found.ID, round)
	}
	_, err := g.Checkpoint("round 5")
	require.ErrorContains(t, err, "4 rounds")
}

func TestARestoreThatWasCutOffIsForgottenOnceTheWorkGoesOn(t *testing.T) {
	cutOff := []Event{stopped, kept, Restored{To: "start"}}
	assert.Equal(t, "start", goalWithCheckpoints(t, cutOff...).Restoring)
	assert.Empty(t, goalWithCheckpoints(t, append(cutOff, resumed)...).Restoring)
}
