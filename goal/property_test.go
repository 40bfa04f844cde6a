// Invariants under random sequences of commands and evidence.
package goal_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	. "pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/internal/testrun"
	"pi-goal/session"
)

func TestMain(m *testing.M) {
	// Flags on the command line are parsed later, and win.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "500")
	m.Run()
}

var (
	anyID     = rapid.SampledFrom([]string{"a", "b", "c", "d"})
	anyCheck  = rapid.SampledFrom([]string{"one", "two", "one", ""})
	anyRuling = rapid.SampledFrom([]*ruling.Ruling{ruled(ruling.Yes), ruled(ruling.Yes), ruled(ruling.No), ruled(ruling.Unknown), nil, {}})
	anyPatch  = rapid.Custom(func(t *rapid.T) task.Patch {
		return task.Patch{
			ID: anyID.Draw(t, "id"), DependsOn: rapid.SliceOfN(anyID, 0, 2).Draw(t, "needs"), Check: anyCheck.Draw(t, "check"),
			Review:   rapid.SampledFrom([]string{"", "", "tidy"}).Draw(t, "review"),
			Optional: rapid.SampledFrom([]*bool{nil, nil, new(true), new(false)}).Draw(t, "optional"),
		}
	})
	anyEvidence = rapid.Custom(func(t *rapid.T) testrun.Run {
		green := testrun.Run{Status: testrun.Passed}
		evidence := rapid.SampledFrom([]testrun.Run{green, green, green, {}, {Status: testrun.Failed, Exit: 1}, {Status: testrun.TimedOut}}).Draw(t, "result")
		evidence.Command = anyCheck.Draw(t, "command")
		return evidence
	})
)

// anyStep returns a command or an event, which the goal may well refuse.
func anyStep(t *rapid.T, g *Goal) any {
	id := anyID.Draw(t, "id")
	switch rapid.IntRange(0, 11).Draw(t, "kind") {
	case 0, 1, 2:
		return Plan{Tasks: rapid.SliceOfN(anyPatch, 1, 2).Draw(t, "tasks")}
	case 3, 4, 5, 6:
		return TaskChecked{ID: id, Evidence: rapid.Ptr(anyEvidence, true).Draw(t, "evidence"), RulingResult: RulingResult{Ruling: anyRuling.Draw(t, "ruling")}}
	case 7:
		return Audited{Evidence: rapid.SliceOfN(anyEvidence, 0, 1).Draw(t, "evidence"), RulingResult: RulingResult{Ruling: anyRuling.Draw(t, "ruling")}}
	}
	return rapid.SampledFrom([]any{
		Plan{Remove: []string{id}}, Claim{}, Claim{ID: id}, Shelved{id, task.Failed, "no"}, Shelved{id, task.Blocked, "no"},
		Pause{}, Resume{Contract: g.Contract}, Resume{Contract: g.Contract}, HandedOver{"help"}, Offered{Check: "one"}, CutOff{},
	}).Draw(t, "step")
}

func TestInvariants(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var g *Goal
		var replayed session.Branch
		proven := map[string]task.Spec{} // the contract that accepted evidence was last for
		store := func(event Event) {
			seq := replayed.NextSeq()
			at := epoch.Add(time.Duration(seq) * time.Second).Local()
			var err error
			g, err = Apply(g, event, at)
			require.NoError(t, err)
			data, err := session.Encode(seq, event)
			require.NoError(t, err)
			raw, err := json.Marshal(data)
			require.NoError(t, err)
			replayed.Replay(session.Entry{Stamp: session.Stamp{At: at.UnixMilli()}, Data: raw})
		}
		store(Set{Contract: Contract{Objective: "Fix it", MaxRounds: 10, CheckTimeout: 1}})

		for range rapid.IntRange(20, 80).Draw(t, "steps") {
			before, step := g.Clone(), anyStep(t, g)
			event, isEvent := step.(Event)
			var err error
			if command, ok := step.(Command); ok {
				event, err = Decide(g, command)
			} else if isEvent {
				event = judged(g, event)
				err = Check(g, event)
			}
			require.Equal(t, before, g, "deciding changes nothing")
			if err != nil {
				if event != nil {
					g, err = Apply(g, event, epoch.Add(time.Hour))
					require.Error(t, err)
					require.Equal(t, before, g, "a refusal changes nothing")
				}
				continue
			}
			if v, ok := event.(TaskChecked); ok {
				if one, _ := g.Tasks.Find(v.ID); accepted(one.Spec, v) {
					proven[v.ID] = one.Spec
				}
			}
			printed := fmt.Sprint(*before)
			store(event)
			require.Equal(t, printed, fmt.Sprint(*before), "an event leaves a clone alone")
			require.Equal(t, snapshot(g), snapshot(replayed.Goal), "replay equals live state")
			holds(t, g, proven)
		}
	})
}

func accepted(spec task.Spec, v TaskChecked) bool {
	checked := v.Evidence != nil && v.Evidence.Command == spec.Check && v.Evidence.Status == testrun.Passed
	reviewed := v.Ruling != nil && len(v.Ruling.Points) == 1 && v.Ruling.Points[0].Met == ruling.Yes
	return (spec.Check == "" || checked) && (spec.Review == "" || reviewed)
}

func holds(t *rapid.T, g *Goal, proven map[string]task.Spec) {
	state := map[string]task.State{}
	for _, one := range g.Tasks.All() {
		state[one.ID] = g.Tasks.StateOf(one)
	}
	require.Len(t, state, g.Tasks.Len(), "ids are unique")
	var placed []string
	for _, one := range g.Tasks.InDependencyOrder() {
		require.Subset(t, placed, one.DependsOn, "the graph is closed and acyclic")
		placed = append(placed, one.ID)
		waits := slices.ContainsFunc(one.DependsOn, func(id string) bool { return state[id] != task.Done })
		switch state[one.ID] {
		case task.Ready, task.Active:
			require.False(t, waits, "ready means that all dependencies are done")
		case task.Pending:
			require.True(t, waits)
		case task.Done:
			require.Equal(t, [2]string{proven[one.ID].Check, proven[one.ID].Review}, [2]string{one.Check, one.Review}, "done needs evidence")
		default:
		}
		require.True(t, g.State != Complete || one.Optional || state[one.ID] == task.Done, "complete with a required task open")
	}
	require.Len(t, placed, g.Tasks.Len())
}

// snapshot is all that can be seen of a goal. An empty list and none are alike.
func snapshot(g *Goal) string {
	var states []task.State
	for _, one := range g.Tasks.All() {
		states = append(states, g.Tasks.StateOf(one))
	}
	result, ask := g.CachedRuling(RulingRequest{Fingerprint: "f"})
	encoded, _ := json.Marshal([]any{g, states, g.DroppedContracts(), g.WorkerChecks(), g.Next(Ending{Mode: Automatic}), result, ask})
	return string(encoded)
}
