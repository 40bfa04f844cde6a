// How plans and evidence move tasks.
package goal_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/internal/testrun"
)

type states = map[string]task.State

func TestClaimTakesTheFirstReadyTaskInPlanOrder(t *testing.T) {
	s := begin(t, nil)
	s.plan(planned("z", "m"), planned("m"), planned("a"))
	s.do(Claim{})
	assert.Equal(t, states{"z": task.Pending, "m": task.Active, "a": task.Ready}, s.states())
	assert.Equal(t, []string{"m", "z", "a"}, task.IDs(s.Tasks.InDependencyOrder()))
}

func TestLimits(t *testing.T) {
	s := begin(t, nil)
	s.refuses(Planned{Tasks: []task.Spec{{ID: "a", Check: strings.Repeat("x", 4001)}}}, "4,000")
	require.NoError(t, Check(s.Goal, Offered{Answer: strings.Repeat("字", 32_000)}))
	require.ErrorContains(t, Check(s.Goal, Offered{Answer: strings.Repeat("x", 32_001)}), "32,000")
	require.ErrorContains(t, Check(s.Goal, HandedOver{Note: strings.Repeat("x", 4001)}), "4,000")
}

func TestARedCheckReopensItsOwnTaskAndNoOther(t *testing.T) {
	s := begin(t, nil)
	s.plan(planned("a"), planned("b", "a"))
	s.then(verified("a", 0), verified("b", 0), Audited{Evidence: []testrun.Run{{Command: "check a", Status: testrun.Failed, Exit: 1}}, Faults: faults("red")})
	assert.Equal(t, states{"a": task.Ready, "b": task.Done}, s.states())
}

func TestATaskIsSetAsideOnlyWithItsReason(t *testing.T) {
	s := begin(t, nil)
	s.plan(planned("a"))
	s.refuses(Shelved{ID: "a", State: task.Blocked}, "note is missing")
	s.refuses(Shelved{ID: "a", State: task.Done, Note: "Trust me"}, `cannot be shelved as "done"`)
	s.then(Shelved{ID: "a", State: task.Blocked, Note: "No key"})
	assert.Equal(t, states{"a": task.Blocked}, s.states())
	assert.Equal(t, "No key", s.Tasks.All()[0].Note)
}

func TestATaskIsWorkedOnOnlyAfterItsDependencies(t *testing.T) {
	s := begin(t, nil)
	s.plan(planned("a"), planned("b", "a"))
	s.refuses(verified("b", 0), "waits for a")
	s.then(verified("a", 1))
	assert.Equal(t, states{"a": task.Active, "b": task.Pending}, s.states())
}

func TestAClaimTakesTheNamedTaskUnlessItIsDone(t *testing.T) {
	s := begin(t, nil)
	s.plan(planned("a"), planned("b"))
	s.do(Claim{ID: "b"})
	assert.Equal(t, states{"a": task.Ready, "b": task.Active}, s.states())
	s.then(verified("b", 0))
	s.refuses(Claimed{ID: "b"}, "already done")
}

func TestTheAuditRunsEachCheckOfTheWorkersOnce(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Checks = []string{"check users"} })
	s.plan(planned("a"), planned("users"), planned("open"), task.Patch{ID: "extra", Check: "check extra", Optional: new(true)})
	s.then(verified("a", 0), verified("users", 0), verified("extra", 0), Offered{Check: "check a"})
	assert.Equal(t, []string{"check a"}, s.WorkerChecks())
}
