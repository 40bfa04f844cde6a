// The mistakes that models really make are repaired, and an error names each one that cannot be.
package tools_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/tools"
)

func planOf(drafts ...task.Patch) tools.Request {
	return tools.Change{Command: goal.Plan{Tasks: drafts}}
}

var repairs = map[string]tools.Request{
	`{"action": "status"}`:                      tools.Status{},
	`"{\"action\": \"status\", \"id\": \"a\"}"`: tools.Status{ID: "a"},
	`{"action": " Done ", "task_id": 7}`:        tools.Done{ID: "7"},
	`{"action": "DONE", "id": "", "taskId": 1.10, "note": null, "tasks": [], "remove": "", "check": []}`:                          tools.Done{ID: "1.10"},
	`{"action": "claim", "id": null, "tasks": [{"id": "", "optional": false}], "budget": 9}`:                                      tools.Change{Command: goal.Claim{}},
	`{"action": "block", "id": "", "note": "Which?"}`:                                                                             tools.Change{Command: goal.HandedOver{Note: "Which?"}},
	`{"action": "fail", "id": "a", "note": "No"}`:                                                                                 tools.Change{Command: goal.Shelved{ID: "a", State: task.Failed, Note: "No"}},
	`{"action": "audit", "check": "[ -f a ]", "note": "{}", "objective": "Less"}`:                                                 tools.Audit{Offer: goal.Offered{Check: "[ -f a ]", Answer: "{}"}},
	`{"action": "plan", "remove": 3}`:                                                                                             tools.Change{Command: goal.Plan{Remove: []string{"3"}}},
	`{"action": "plan", "remove": "[\"a\", 2]"}`:                                                                                  tools.Change{Command: goal.Plan{Remove: []string{"a", "2"}}},
	`{"action": "plan", "tasks": {"id": "a", "depends_on": "b"}}`:                                                                 planOf(task.Patch{ID: "a", DependsOn: []string{"b"}}),
	`{"action": "plan", "tasks": "[{\"id\": 1, \"dependsOn\": [2]}]"}`:                                                            planOf(task.Patch{ID: "1", DependsOn: []string{"2"}}),
	`{"action": "plan", "tasks": ["{\"taskId\": \"a\", \"optional\": \"true\"}"]}`:                                                planOf(task.Patch{ID: "a", Optional: new(true)}),
	`{"action": "plan", "tasks": [{"id": "a", "title": "", "depends_on": [""], "check": null, "optional": "", "state": "done"}]}`: planOf(task.Patch{ID: "a"}),
}

func TestRepairs(t *testing.T) {
	for sent, want := range repairs {
		got, err := tools.Parse(json.RawMessage(sent))
		require.NoError(t, err, sent)
		assert.Equal(t, want, got, sent)
	}
}

func TestWhatCannotBeRepairedIsNamed(t *testing.T) {
	for sent, cause := range map[string]string{
		`{}`:                                    "missing properties: 'action'",
		`null`:                                  "expected object",
		`{"action": "finish"}`:                  `"status", "start", "plan"`,
		`{"action": "done"}`:                    "needs the id",
		`{"action": "plan", "tasks": "[{torn"}`: "tasks/0: expected object",
		`{"action": "plan", "tasks": {"check": 1}}`: "missing properties: 'id'",
		strings.Repeat("[", 100_000):                "depth",
	} {
		_, err := tools.Parse(json.RawMessage(sent))
		require.ErrorContains(t, err, cause)
	}
}

func FuzzParse(f *testing.F) {
	for sent := range repairs {
		f.Add(sent)
	}
	f.Fuzz(func(t *testing.T, sent string) {
		request, err := tools.Parse(json.RawMessage(sent))
		change, changes := request.(tools.Change)
		if require.NotEqual(t, err == nil, request == nil); !changes {
			return
		}
		g, err := goal.Apply(nil, goal.Set{Contract: goal.Contract{Objective: "x", MaxRounds: 1, CheckTimeout: 1}}, time.Time{})
		require.NoError(t, err)
		if event, refusal := goal.Decide(g, change.Command); refusal == nil {
			g, err = goal.Apply(g, event, time.Time{})
			require.NoError(t, err)
			require.Len(t, g.Tasks.InDependencyOrder(), g.Tasks.Len())
		}
	})
}
