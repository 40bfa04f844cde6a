package report_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/view/internal/given"
	"pi-goal/view/report"
)

// assertJSON compares the values at paths below "goal" in the goal's JSON.
func assertJSON(t *testing.T, g *goal.Goal, want map[string]string) {
	t.Helper()
	printed, err := json.Marshal(report.JSON(g))
	require.NoError(t, err)
	assert.EqualValues(t, 1, gjson.GetBytes(printed, "version").Int())
	for path, value := range want {
		assert.Equal(t, value, gjson.GetBytes(printed, "goal."+path).Raw, path)
	}
}

func TestJSONHasEmptyListsAndNullsForWhatIsNotSet(t *testing.T) {
	assert.Equal(t, report.Document{Version: 1}, report.JSON(nil))
	assertJSON(t, given.Goal(t, goal.Contract{}), map[string]string{
		"[checks,suites,ignore,protect,tasks,history]":                         `[[],[],[],[],[],[]]`,
		"[stop,since,proposal,measure,auditor,audit,limits.cost,limits.retry]": `[null,null,null,null,null,null,null,null]`,
	})
}

func TestJSONHoldsTheAuditTheStopAndTheTasks(t *testing.T) {
	audit := given.Ruled(ruling.No, "Wrong.")
	audit.Fingerprint = "a"
	audit.Ruling.Findings = []ruling.Finding{{ID: "F1", Text: "A test is gone."}}
	audit.Ruling.Points = append(audit.Ruling.Points, ruling.Point{ID: "F1", Met: ruling.Yes})
	g := given.Goal(t, goal.Contract{Suite: []string{"unit"}}, goal.Planned{Tasks: []task.Spec{{ID: "t", Check: "make", Optional: true}}},
		audit, given.Checkpoint("a", 1), goal.Checkpointed{Problem: "full"}, given.Stopped(goal.StopStalled))
	g.Account.Spent.Cost = 0.30000000000000004
	assertJSON(t, g, map[string]string{
		"stop":           `{"reason":"stalled","detail":"The detail."}`,
		"suites":         `["unit"]`,
		"requirements":   `[{"id":"R1","text":"Fix it"}]`,
		"spent.cost":     `0.3`,
		"tasks":          `[{"id":"t","title":"","state":"ready","depends_on":[],"optional":true,"check":"make","review":""}]`,
		"audit.rulings":  `[{"id":"R1","met":"no","reason":"Wrong."}]`,
		"audit.findings": `[{"id":"F1","text":"A test is gone."}]`,
		"history":        `[{"round":1,"verdict":"fail","unmet":["R1: Wrong."]}]`,
		"checkpoints":    `[{"id":"start","round":0,"verdict":null},{"id":"1","round":1,"verdict":"fail"}]`,
	})
	assertJSON(t, given.Values(t, 24, 30), map[string]string{"measure": `{"command":"size","start":24,"latest":30,"best":24,"bestCheckpoint":"start","target":0}`})
	assertJSON(t, given.Goal(t, goal.Contract{Draft: true}, goal.Proposed{Require: []string{"It adds"}}), map[string]string{"proposal": `{"require":["It adds"],"commands":[],"note":""}`})
}
