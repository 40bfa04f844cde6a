// How plans and evidence move tasks.
package goal_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/goal"
	"pi-goal/internal/testrun"
)

type states = map[string]TaskState

func TestAnUpdateKeepsWhatItLeavesEmpty(t *testing.T) {
	s := begin(t, nil)
	s.plan(task("a"), Draft{ID: "b", Title: "B", Check: "c", Review: "r", DependsOn: []string{"a"}, Optional: new(true)})
	s.plan(Draft{ID: "b"})
	assert.Equal(t, Spec{"b", "B", []string{"a"}, "c", "r", true}, s.Tasks[1].Spec)

	s.plan(Draft{ID: "b", DependsOn: []string{"none"}, Optional: new(false)})
	assert.Equal(t, Spec{"b", "B", nil, "c", "r", false}, s.Tasks[1].Spec)
}

func TestWhatReopensADoneTask(t *testing.T) {
	for name, c := range map[string]struct {
		update Draft
		want   TaskState
	}{
		"a new title":              {Draft{ID: "a", Title: "Other"}, TaskDone},
		"a finished dependency":    {task("a", "finished"), TaskDone},
		"another check":            {Draft{ID: "a", Check: "other"}, TaskReady},
		"a review":                 {Draft{ID: "a", Review: "Looks right"}, TaskReady},
		"an unfinished dependency": {task("a", "open"), TaskPending},
	} {
		s := begin(t, nil)
		s.plan(task("a"), task("finished"), task("open"))
		s.then(verified("a", 0), verified("finished", 0))
		s.plan(c.update)
		assert.Equal(t, c.want, s.states()["a"], name)
	}
}

func TestClaimTakesTheFirstReadyTaskInPlanOrder(t *testing.T) {
	s := begin(t, nil)
	s.plan(task("z", "m"), task("m"), task("a"))
	s.do(Claim{})
	assert.Equal(t, states{"z": TaskPending, "m": TaskActive, "a": TaskReady}, s.states())
	assert.Equal(t, []string{"m", "z", "a"}, IDs(s.InDependencyOrder()))
}

func TestARefusalNamesEveryFault(t *testing.T) {
	s := begin(t, nil)
	s.plan(task("a"), task("b", "a"))
	_, err := Decide(s.Goal, Plan{
		Tasks:  []Draft{task("c", "d"), task("d", "c"), task("two words"), task(strings.Repeat("x", 65)), {ID: "e", Check: strings.Repeat("x", 4001)}},
		Remove: []string{"a", "ghost"},
	})
	for _, fault := range []string{"c -> d -> c", "holds a space", "limit is 64", "limit is 4,000", `b depends on "a"`, `"ghost" cannot be removed`} {
		require.ErrorContains(t, err, fault)
	}
}

func TestEachFaultOfAPlanIsNamed(t *testing.T) {
	optional := Draft{ID: "extra", Check: "c", Optional: new(true)}
	for fault, plan := range map[string]Plan{
		"plan needs tasks":                   {},
		"task number 2 has no id":            {Tasks: []Draft{task("b"), task("")}},
		"the id b is used twice":             {Tasks: []Draft{task("b"), task("b")}},
		"a is both planned and removed":      {Tasks: []Draft{task("a")}, Remove: []string{"a"}},
		`"none" cannot be an id`:             {Tasks: []Draft{task("None")}},
		"b has neither a check nor a review": {Tasks: []Draft{{ID: "b"}}},
		"b is required but depends on extra": {Tasks: []Draft{optional, task("b", "extra")}},
	} {
		s := begin(t, nil)
		s.plan(task("a"))
		_, err := Decide(s.Goal, plan)
		require.ErrorContains(t, err, fault)
	}
	begin(t, nil).plan(optional, Draft{ID: "b", Check: "c", DependsOn: []string{"extra"}, Optional: new(true)})
}

func TestLimits(t *testing.T) {
	s := begin(t, nil)
	var drafts []Draft
	for i := range 2000 {
		drafts = append(drafts, task(fmt.Sprint(i)))
	}
	s.plan(drafts...)
	_, err := Decide(s.Goal, Plan{Tasks: []Draft{task("one-more")}})
	require.ErrorContains(t, err, "limit is 2,000")

	require.NoError(t, Check(s.Goal, Offered{Answer: strings.Repeat("字", 32_000)}))
	require.ErrorContains(t, Check(s.Goal, Offered{Answer: strings.Repeat("x", 32_001)}), "32,000")
	require.ErrorContains(t, Check(s.Goal, HandedOver{Note: strings.Repeat("x", 4001)}), "4,000")
}

func TestARedCheckReopensItsOwnTaskAndNoOther(t *testing.T) {
	s := begin(t, nil)
	s.plan(task("a"), task("b", "a"))
	s.then(verified("a", 0), verified("b", 0), Audited{Evidence: []testrun.Run{{Command: "check a", Status: testrun.Failed, Exit: 1}}, Faults: faults("red")})
	assert.Equal(t, states{"a": TaskReady, "b": TaskDone}, s.states())
}

func TestRetreatsFromAFailedContract(t *testing.T) {
	for name, c := range map[string]struct {
		plan Plan
		want int
	}{
		"removed":         {Plan{Remove: []string{"a"}}, 1},
		"made optional":   {Plan{Tasks: []Draft{{ID: "a", Optional: new(true)}}}, 1},
		"another check":   {Plan{Tasks: []Draft{{ID: "a", Check: "easier"}}}, 1},
		"renamed":         {Plan{Tasks: []Draft{{ID: "b", Check: "check a"}}, Remove: []string{"a"}}, 0},
		"review is added": {Plan{Tasks: []Draft{{ID: "a", Review: "Also tidy"}}}, 0},
	} {
		s := begin(t, nil)
		s.plan(task("a"))
		s.then(verified("a", 1))
		s.do(c.plan)
		assert.Len(t, s.DroppedContracts(), c.want, name)

		s.plan(Draft{ID: "again", Check: "check a"})
		assert.Empty(t, s.DroppedContracts(), "it lapses once undone: "+name)
	}
}

func TestAPassMustBeEarned(t *testing.T) {
	green := []testrun.Run{{Command: "make", Status: testrun.Passed}}
	for fault, forged := range map[string]Audited{
		"without a run":    {RulingResult: RulingResult{Ruling: ruled(Yes)}},
		"exited 2":         {Evidence: []testrun.Run{{Command: "make", Status: testrun.Failed, Exit: 2}}, RulingResult: RulingResult{Ruling: ruled(Yes)}},
		"without a ruling": {Evidence: green, RulingResult: RulingResult{Ruling: &Ruling{}}},
	} {
		s := begin(t, func(c *Contract) { c.Checks = []string{"make"} })
		s.refuses(forged, fault)
	}
}

func TestAnEditOfDependenciesCannotCloseACycle(t *testing.T) {
	s := begin(t, nil)
	s.plan(task("a"), task("b"), task("c"), task("d"))
	s.plan(task("a", "c"))
	s.plan(task("b", "a"))
	s.do(Plan{Remove: []string{"d", "d"}})
	for _, edit := range [][]Draft{{task("c", "b")}, {task("c", "a")}, {task("a", "none"), task("c", "b"), task("b", "c")}} {
		_, err := Decide(s.Goal, Plan{Tasks: edit})
		assert.ErrorContains(t, err, "cycle", edit)
	}
}

func TestATaskIsSetAsideOnlyWithItsReason(t *testing.T) {
	s := begin(t, nil)
	s.plan(task("a"))
	s.refuses(Shelved{ID: "a", State: TaskBlocked}, "note is missing")
	s.refuses(Shelved{ID: "a", State: TaskDone, Note: "Trust me"}, `cannot be shelved as "done"`)
	s.then(Shelved{ID: "a", State: TaskBlocked, Note: "No key"})
	assert.Equal(t, states{"a": TaskBlocked}, s.states())
	assert.Equal(t, "No key", s.Tasks[0].Note)
}

func TestReopeningATaskReopensThoseThatNewlyDependOnIt(t *testing.T) {
	s := begin(t, nil)
	s.plan(task("a"), task("b"))
	s.then(verified("a", 0), verified("b", 0))
	s.plan(task("a", "b"), Draft{ID: "b", Check: "other"})
	assert.Equal(t, states{"a": TaskPending, "b": TaskReady}, s.states())
}

func TestATaskIsWorkedOnOnlyAfterItsDependencies(t *testing.T) {
	s := begin(t, nil)
	s.plan(task("a"), task("b", "a"))
	s.refuses(verified("b", 0), "waits for a")
	s.then(verified("a", 1))
	assert.Equal(t, states{"a": TaskActive, "b": TaskPending}, s.states())
}

func TestAShelvedTaskReturnsOnlyWithAnotherContractOrOtherDependencies(t *testing.T) {
	for name, c := range map[string]struct {
		update Draft
		want   TaskState
		note   string
	}{
		"a new title":      {Draft{ID: "a", Title: "Other"}, TaskFailed, "No key"},
		"another check":    {Draft{ID: "a", Check: "other"}, TaskReady, ""},
		"a new dependency": {task("a", "b"), TaskPending, ""},
	} {
		s := begin(t, nil)
		s.plan(task("a"), task("b"))
		s.then(Shelved{ID: "a", State: TaskFailed, Note: "No key"})
		s.plan(c.update)
		assert.Equal(t, c.want, s.states()["a"], name)
		assert.Equal(t, c.note, s.Tasks[0].Note, name)
	}
}

func TestOnlyRequiredWorkThatCannotGoOnIsADeadlock(t *testing.T) {
	s := begin(t, nil)
	s.plan(task("a"), task("b", "a"), task("c"), Draft{ID: "extra", Check: "c", Optional: new(true)})
	s.then(Shelved{ID: "a", State: TaskBlocked, Note: "No key"})
	assert.Empty(t, s.Deadlock())
	s.then(verified("c", 0))
	assert.Equal(t, []TaskSummary{{ID: "a", State: TaskBlocked, Note: "No key"}}, s.Summarize(s.Deadlock()).First)
}

func TestAClaimTakesTheNamedTaskUnlessItIsDone(t *testing.T) {
	s := begin(t, nil)
	s.plan(task("a"), task("b"))
	s.do(Claim{ID: "b"})
	assert.Equal(t, states{"a": TaskReady, "b": TaskActive}, s.states())
	s.then(verified("b", 0))
	s.refuses(Claimed{ID: "b"}, "already done")
}

func TestTheAuditRunsEachCheckOfTheWorkersOnce(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Checks = []string{"check users"} })
	s.plan(task("a"), task("users"), task("open"), Draft{ID: "extra", Check: "check extra", Optional: new(true)})
	s.then(verified("a", 0), verified("users", 0), verified("extra", 0), Offered{Check: "check a"})
	assert.Equal(t, []string{"check a"}, s.WorkerChecks())
}
