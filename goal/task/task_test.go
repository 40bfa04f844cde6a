// How edits and marks move the tasks of a plan.
package task_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/goal/task"
)

// A plan is a graph that a test edits as the worker would.
type plan struct {
	task.Graph
	t *testing.T
}

func planOf(t *testing.T, patches ...task.Patch) *plan {
	t.Helper()
	p := &plan{t: t}
	p.edit(patches)
	return p
}

func (p *plan) edit(patches []task.Patch, remove ...string) {
	p.t.Helper()
	edit := p.EditFor(patches, remove)
	require.NoError(p.t, p.Check(edit))
	p.Apply(edit)
}

func (p *plan) update(patches ...task.Patch) { p.edit(patches) }

func (p *plan) finish(ids ...string) {
	for _, id := range ids {
		p.Mark(id, task.Done)
	}
}

type states = map[string]task.State

func (p *plan) states() states {
	all := states{}
	for _, one := range p.All() {
		all[one.ID] = p.StateOf(one)
	}
	return all
}

func planned(id string, dependsOn ...string) task.Patch {
	return task.Patch{ID: id, Check: "check " + id, DependsOn: dependsOn}
}

func optional(id string, dependsOn ...string) task.Patch {
	patch := planned(id, dependsOn...)
	patch.Optional = new(true)
	return patch
}

func TestAnUpdateKeepsWhatItLeavesEmpty(t *testing.T) {
	p := planOf(t, planned("a"), task.Patch{ID: "b", Title: "B", Check: "c", Review: "r", DependsOn: []string{"a"}, Optional: new(true)})
	p.update(task.Patch{ID: "b"})
	assert.Equal(t, task.Spec{ID: "b", Title: "B", DependsOn: []string{"a"}, Check: "c", Review: "r", Optional: true}, p.All()[1].Spec)

	p.update(task.Patch{ID: "b", DependsOn: []string{"none"}, Optional: new(false)})
	assert.Equal(t, task.Spec{ID: "b", Title: "B", Check: "c", Review: "r"}, p.All()[1].Spec)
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
		p := planOf(t, planned("a"), planned("finished"), planned("open"))
		p.finish("a", "finished")
		p.update(c.update)
		assert.Equal(t, c.want, p.states()["a"], name)
	}
}

func TestReopeningATaskReopensThoseThatNewlyDependOnIt(t *testing.T) {
	p := planOf(t, planned("a"), planned("b"))
	p.finish("a", "b")
	p.update(planned("a", "b"), task.Patch{ID: "b", Check: "other"})
	assert.Equal(t, states{"a": task.Pending, "b": task.Ready}, p.states())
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
		p := planOf(t, planned("a"), planned("b"))
		p.Mark("a", task.Failed)
		p.SetNote("a", "No key")
		p.update(c.update)
		assert.Equal(t, c.want, p.states()["a"], name)
		assert.Equal(t, c.note, p.All()[0].Note, name)
	}
}

func TestARefusalNamesEveryFault(t *testing.T) {
	p := planOf(t, planned("a"), planned("b", "a"))
	patches := []task.Patch{planned("c", "d"), planned("d", "c"), planned("two words"), planned(strings.Repeat("x", 65)), {ID: "e", Check: strings.Repeat("x", 4001)}}
	err := p.Check(p.EditFor(patches, []string{"a", "ghost"}))
	for _, fault := range []string{"c -> d -> c", "holds a space", "limit is 64", "limit is 4,000", `b depends on "a"`, `"ghost" cannot be removed`} {
		require.ErrorContains(t, err, fault)
	}
}

func TestEachFaultOfAPlanIsNamed(t *testing.T) {
	for fault, c := range map[string]struct {
		patches []task.Patch
		remove  []string
		// breaksGraph says that not even replay can make the edit.
		breaksGraph bool
	}{
		"plan needs tasks":                   {},
		"task number 2 has no id":            {patches: []task.Patch{planned("b"), planned("")}, breaksGraph: true},
		"the id b is used twice":             {patches: []task.Patch{planned("b"), planned("b")}, breaksGraph: true},
		"a is both planned and removed":      {patches: []task.Patch{planned("a")}, remove: []string{"a"}, breaksGraph: true},
		`b depends on "ghost"`:               {patches: []task.Patch{planned("b", "ghost")}, breaksGraph: true},
		`"none" cannot be an id`:             {patches: []task.Patch{planned("None")}},
		"b has neither a check nor a review": {patches: []task.Patch{{ID: "b"}}},
		"b is required but depends on extra": {patches: []task.Patch{optional("extra"), planned("b", "extra")}},
	} {
		p := planOf(t, planned("a"))
		edit := p.EditFor(c.patches, c.remove)
		require.ErrorContains(t, p.Check(edit), fault)
		assert.Equal(t, c.breaksGraph, p.CheckStructure(edit) != nil, fault)
	}
	planOf(t, optional("extra"), optional("b", "extra"))
}

func TestAPlanHoldsAtMost2000Tasks(t *testing.T) {
	var patches []task.Patch
	for i := range 2000 {
		patches = append(patches, planned(fmt.Sprint(i)))
	}
	p := planOf(t, patches...)
	require.ErrorContains(t, p.Check(p.EditFor([]task.Patch{planned("one-more")}, nil)), "limit is 2,000")
}

func TestAnEditOfDependenciesCannotCloseACycle(t *testing.T) {
	p := planOf(t, planned("a"), planned("b"), planned("c"), planned("d"))
	p.update(planned("a", "c"))
	p.update(planned("b", "a"))
	p.edit(nil, "d", "d")
	assert.Equal(t, []string{"c", "a", "b"}, task.IDs(p.InDependencyOrder()))
	for _, patches := range [][]task.Patch{{planned("c", "b")}, {planned("c", "a")}, {planned("a", "none"), planned("c", "b"), planned("b", "c")}} {
		assert.ErrorContains(t, p.Check(p.EditFor(patches, nil)), "cycle", patches)
	}
}

func TestOnlyRequiredWorkThatCannotGoOnIsADeadlock(t *testing.T) {
	p := planOf(t, planned("a"), planned("b", "a"), planned("c"), optional("extra"))
	p.Mark("a", task.Blocked)
	p.SetNote("a", "No key")
	assert.Empty(t, p.Deadlock())
	p.finish("c")
	assert.Equal(t, []task.Summary{{ID: "a", State: task.Blocked, Note: "No key"}}, p.Summarize(p.Deadlock()).First)
}

func TestRetreatsFromAFailedContract(t *testing.T) {
	isRunByAudit := func(string) bool { return false }
	for name, c := range map[string]struct {
		patches []task.Patch
		remove  []string
		dropped int
	}{
		"removed":         {nil, []string{"a"}, 1},
		"made optional":   {[]task.Patch{optional("a")}, nil, 1},
		"another check":   {[]task.Patch{{ID: "a", Check: "easier"}}, nil, 1},
		"renamed":         {[]task.Patch{{ID: "b", Check: "check a"}}, []string{"a"}, 0},
		"review is added": {[]task.Patch{{ID: "a", Review: "Also tidy"}}, nil, 0},
	} {
		p := planOf(t, planned("a"))
		p.RememberFailure(p.All()[0].Spec)
		p.edit(c.patches, c.remove...)
		assert.Len(t, p.Dropped(isRunByAudit), c.dropped, name)

		p.update(task.Patch{ID: "again", Check: "check a"})
		assert.Empty(t, p.Dropped(isRunByAudit), "it lapses once undone: "+name)
	}
}

func TestWhyATaskCannotBeWorkedOn(t *testing.T) {
	_, err := new(task.Graph).FindWorkable("a")
	require.ErrorContains(t, err, "the plan is empty")

	p := planOf(t, planned("a"), planned("b", "a"), planned("c", "a", "b"))
	p.finish("a")
	for id, reason := range map[string]string{"a": "already done", "c": "c waits for b.", "ghost": "The tasks are a, b, c."} {
		_, err = p.FindWorkable(id)
		require.ErrorContains(t, err, reason)
	}
	_, err = p.FindWorkable("b")
	require.NoError(t, err)
}

func TestTheCurrentTaskIsTheActiveOneOrElseARequiredOne(t *testing.T) {
	p := planOf(t, optional("extra"), planned("waiting", "a"), planned("a"), planned("b"))
	current := func() string {
		next, _ := p.Current()
		return next.ID
	}
	assert.Equal(t, "a", current())
	p.Mark("b", task.Active)
	assert.Equal(t, "b", current())
	p.finish("a", "b", "waiting")
	assert.Equal(t, "extra", current())
}

func TestOptionalTasksAreNeitherOpenNorProof(t *testing.T) {
	p := planOf(t, planned("a"), planned("b"), optional("done"), optional("undone"))
	p.finish("a", "done")
	assert.Equal(t, []string{"b"}, task.IDs(p.Open()))
	assert.Equal(t, []string{"check a"}, p.PassedChecks())
	assert.Equal(t, []string{"a"}, task.IDs(p.ProvenBy("check a")))
	assert.Empty(t, p.ProvenBy("check done"))
	p.finish("b")
	assert.False(t, p.HasOpen())
}
