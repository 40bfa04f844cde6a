// How plans and evidence move tasks.
package goal_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/internal/testrun"
)

type states = map[string]task.State

func TestAnUpdateKeepsWhatItLeavesEmpty(t *testing.T) {
	s := begin(t, nil)
	s.plan(planned("a"), task.Patch{ID: "b", Title: "B", Check: "c", Review: "r", DependsOn: []string{"a"}, Optional: new(true)})
	s.plan(task.Patch{ID: "b"})
	assert.Equal(t, task.Spec{"b", "B", []string{"a"}, "c", "r", true}, s.Tasks.All()[1].Spec)

	s.plan(task.Patch{ID: "b", DependsOn: []string{"none"}, Optional: new(false)})
	assert.Equal(t, task.Spec{"b", "B", nil, "c", "r", false}, s.Tasks.All()[1].Spec)
}

func TestWhatReopensADoneTask(t *testing.T) {
	for name, c := range map[string]struct {
		update task.Patch
		want   task.State
	}{
		"a new title":              {task.Patch{ID: "a", Title: "Other"}, task.Done},
		"a finished dependency":    {planned("a", "finished"), task.Done},
		"another check":            {task.Patch{ID: "a", Check: "other"}, task.Ready},
		"a review":                 {task.Patch{ID: "a", Review: "Looks right"}, task.Ready},
		"an unfinished dependency": {planned("a", "open"), task.Pending},
	} {
		s := begin(t, nil)
		s.plan(planned("a"), planned("finished"), planned("open"))
		s.then(verified("a", 0), verified("finished", 0))
		s.plan(c.update)
		assert.Equal(t, c.want, s.states()["a"], name)
	}
}

func TestClaimTakesTheFirstReadyTaskInPlanOrder(t *testing.T) {
	s := begin(t, nil)
	s.plan(planned("z", "m"), planned("m"), planned("a"))
	s.do(Claim{})
	assert.Equal(t, states{"z": task.Pending, "m": task.Active, "a": task.Ready}, s.states())
	assert.Equal(t, []string{"m", "z", "a"}, task.IDs(s.Tasks.InDependencyOrder()))
}

func TestARefusalNamesEveryFault(t *testing.T) {
	s := begin(t, nil)
	s.plan(planned("a"), planned("b", "a"))
	_, err := Decide(s.Goal, Plan{
		Tasks:  []task.Patch{planned("c", "d"), planned("d", "c"), planned("two words"), planned(strings.Repeat("x", 65)), {ID: "e", Check: strings.Repeat("x", 4001)}},
		Remove: []string{"a", "ghost"},
	})
	for _, fault := range []string{"c -> d -> c", "holds a space", "limit is 64", "limit is 4,000", `b depends on "a"`, `"ghost" cannot be removed`} {
		require.ErrorContains(t, err, fault)
	}
}

func TestEachFaultOfAPlanIsNamed(t *testing.T) {
	optional := task.Patch{ID: "extra", Check: "c", Optional: new(true)}
	for fault, plan := range map[string]Plan{
		"plan needs tasks":                   {},
		"task number 2 has no id":            {Tasks: []task.Patch{planned("b"), planned("")}},
		"the id b is used twice":             {Tasks: []task.Patch{planned("b"), planned("b")}},
		"a is both planned and removed":      {Tasks: []task.Patch{planned("a")}, Remove: []string{"a"}},
		`"none" cannot be an id`:             {Tasks: []task.Patch{planned("None")}},
		"b has neither a check nor a review": {Tasks: []task.Patch{{ID: "b"}}},
		"b is required but depends on extra": {Tasks: []task.Patch{optional, planned("b", "extra")}},
	} {
		s := begin(t, nil)
		s.plan(planned("a"))
		_, err := Decide(s.Goal, plan)
		require.ErrorContains(t, err, fault)
	}
	begin(t, nil).plan(optional, task.Patch{ID: "b", Check: "c", DependsOn: []string{"extra"}, Optional: new(true)})
}

func TestLimits(t *testing.T) {
	s := begin(t, nil)
	var drafts []task.Patch
	for i := range 2000 {
		drafts = append(drafts, planned(fmt.Sprint(i)))
	}
	s.plan(drafts...)
	_, err := Decide(s.Goal, Plan{Tasks: []task.Patch{planned("one-more")}})
	require.ErrorContains(t, err, "limit is 2,000")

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

func TestRetreatsFromAFailedContract(t *testing.T) {
	for name, c := range map[string]struct {
		plan Plan
		want int
	}{
		"removed":         {Plan{Remove: []string{"a"}}, 1},
		"made optional":   {Plan{Tasks: []task.Patch{{ID: "a", Optional: new(true)}}}, 1},
		"another check":   {Plan{Tasks: []task.Patch{{ID: "a", Check: "easier"}}}, 1},
		"renamed":         {Plan{Tasks: []task.Patch{{ID: "b", Check: "check a"}}, Remove: []string{"a"}}, 0},
		"review is added": {Plan{Tasks: []task.Patch{{ID: "a", Review: "Also tidy"}}}, 0},
	} {
		s := begin(t, nil)
		s.plan(planned("a"))
		s.then(verified("a", 1))
		s.do(c.plan)
		assert.Len(t, s.DroppedContracts(), c.want, name)

		s.plan(task.Patch{ID: "again", Check: "check a"})
		assert.Empty(t, s.DroppedContracts(), "it lapses once undone: "+name)
	}
}

func TestAPassMustBeEarned(t *testing.T) {
	green := []testrun.Run{{Command: "make", Status: testrun.Passed}}
	for fault, forged := range map[string]Audited{
		"without a run":    {RulingResult: RulingResult{Ruling: ruled(ruling.Yes)}},
		"exited 2":         {Evidence: []testrun.Run{{Command: "make", Status: testrun.Failed, Exit: 2}}, RulingResult: RulingResult{Ruling: ruled(ruling.Yes)}},
		"without a ruling": {Evidence: green, RulingResult: RulingResult{Ruling: &ruling.Ruling{}}},
	} {
		s := begin(t, func(c *Contract) { c.Checks = []string{"make"} })
		s.refuses(forged, fault)
	}
}

func TestAnEditOfDependenciesCannotCloseACycle(t *testing.T) {
	s := begin(t, nil)
	s.plan(planned("a"), planned("b"), planned("c"), planned("d"))
	s.plan(planned("a", "c"))
	s.plan(planned("b", "a"))
	s.do(Plan{Remove: []string{"d", "d"}})
	for _, edit := range [][]task.Patch{{planned("c", "b")}, {planned("c", "a")}, {planned("a", "none"), planned("c", "b"), planned("b", "c")}} {
		_, err := Decide(s.Goal, Plan{Tasks: edit})
		assert.ErrorContains(t, err, "cycle", edit)
	}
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

func TestReopeningATaskReopensThoseThatNewlyDependOnIt(t *testing.T) {
	s := begin(t, nil)
	s.plan(planned("a"), planned("b"))
	s.then(verified("a", 0), verified("b", 0))
	s.plan(planned("a", "b"), task.Patch{ID: "b", Check: "other"})
	assert.Equal(t, states{"a": task.Pending, "b": task.Ready}, s.states())
}

func TestATaskIsWorkedOnOnlyAfterItsDependencies(t *testing.T) {
	s := begin(t, nil)
	s.plan(planned("a"), planned("b", "a"))
	s.refuses(verified("b", 0), "waits for a")
	s.then(verified("a", 1))
	assert.Equal(t, states{"a": task.Active, "b": task.Pending}, s.states())
}

func TestAShelvedTaskReturnsOnlyWithAnotherContractOrOtherDependencies(t *testing.T) {
	for name, c := range map[string]struct {
		update task.Patch
		want   task.State
		note   string
	}{
		"a new title":      {task.Patch{ID: "a", Title: "Other"}, task.Failed, "No key"},
		"another check":    {task.Patch{ID: "a", Check: "other"}, task.Ready, ""},
		"a new dependency": {planned("a", "b"), task.Pending, ""},
	} {
		s := begin(t, nil)
		s.plan(planned("a"), planned("b"))
		s.then(Shelved{ID: "a", State: task.Failed, Note: "No key"})
		s.plan(c.update)
		assert.Equal(t, c.want, s.states()["a"], name)
		assert.Equal(t, c.note, s.Tasks.All()[0].Note, name)
	}
}

func TestOnlyRequiredWorkThatCannotGoOnIsADeadlock(t *testing.T) {
	s := begin(t, nil)
	s.plan(planned("a"), planned("b", "a"), planned("c"), task.Patch{ID: "extra", Check: "c", Optional: new(true)})
	s.then(Shelved{ID: "a", State: task.Blocked, Note: "No key"})
	assert.Empty(t, s.Tasks.Deadlock())
	s.then(verified("c", 0))
	assert.Equal(t, []task.Summary{{ID: "a", State: task.Blocked, Note: "No key"}}, s.Tasks.Summarize(s.Tasks.Deadlock()).First)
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
