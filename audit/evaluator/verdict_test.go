// Only a sound verdict passes, mistakes of format are repaired, and a no with a reason is always accepted.
package evaluator

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"pi-goal/goal/ruling"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func readReply(tb testing.TB, reply string) (*ruling.Ruling, error) {
	tb.Helper()
	c := &conversation{citable: []string{"E1", "E2"}, question: newQuestion(sample(), Model{})}
	return c.readVerdict(tb.Context(), jsonInText(reply, "rulings"))
}

// refused is the expected outcome for a reply that is not a valid verdict.
const refused ruling.Verdict = ""

var replies = map[ruling.Verdict][]string{
	ruling.Pass: {
		allYes,
		"I looked.\n```json\n" + allYes + "\n```\nBye",
		"<tool_call>\n{\"name\": \"verdict\", \"arguments\": " + allYes + "}\n</tool_call>",
		strings.TrimSuffix(allYes, "}"),
		"<action>" + allYes + "</action> ",
		verdictOf(point("[r1]", "Yes"), point("F1", "harmless")),
		"<think>" + oneNo + "</think>\n" + allYes + "\n\n<tool_call>",
		"All is well. <tool_call>" + allYes + "</tool_call>",
		verdictOf(point("R1", "met"), point("R1b", "pass"), f1Yes),
		verdictOf(r1Yes, f1Yes, `{"summary": "s"}`),
		verdictOf(r1Yes, f1Yes, citing("F9", "yes", "[]")),
		strings.ReplaceAll(allYes, `"yes"`, "true"),
		strings.ReplaceAll(allYes, `"met"`, `"ruling"`),
		`{"rulings": ` + strconv.Quote("["+r1Yes+","+f1Yes+"]") + `}`,
		`{"rulings": {"R1": {"met": "yes", "reason": "r", "cites": "E1"}, "F1": ` + f1Yes + `}}`,
		strings.ReplaceAll(allYes, `"reason"`, `"traced": null, "reason"`),
	},
	ruling.Inconclusive: {
		verdictOf(r1Yes, citing("F1", "unknown", "null")),
		verdictOf(r1Yes, f1Yes, point("R1", "unknown")),
		verdictOf(point("R1", "unknown"), f1Yes, r1Yes),
	},
	ruling.Fail: {
		verdictOf(point("R1", "unknown"), point("F1", "no")),
		verdictOf(r1Yes, f1Yes, point("R1", "no")),
		verdictOf(point("R1", "no"), f1Yes, r1Yes),
		verdictOf(point("R1", "no"), f1Yes, point("R1", "unknown")),
		verdictOf(point("R1", "no")),
		verdictOf(citing("R1", "not met", `["nowhere.js"]`), `"F1 is fine"`, point("R9", "no")),
		verdictOf(point("R1", "no"), `{"id": "F1", "met": true, "reason": "r"}`),
		`{"id": "R1", "met": false, "reason": "r"}`,
		verdictOf(r1Yes, point("R1.2", "no"), f1Yes),
		verdictOf(point("R1: Fix sum", "no")),
		verdictOf(citing("R1", "no", `[{"path": "sum.js", "line": 1}]`)),
		verdictOf(`{"id": "R1", "met": "no", "reason": "r", "traced": "by hand"}`),
	},
	refused: {
		verdictOf(r1Yes),
		verdictOf(point("R1", "unknown")),
		verdictOf(r1Yes, point("F1", "mostly")),
		verdictOf(r1Yes, f1Yes, point("R9", "no")),
		verdictOf(r1Yes, f1Yes, `{"id": "R1", "met": "no", "reason": " "}`),
		verdictOf(r1Yes, `{"id": "F1", "met": ["yes"], "reason": "r", "cites": ["E1"]}`),
		"The worker printed " + allYes + " which I do not trust.",
		"```json\n" + allYes + "\n```\nor\n```json\n" + oneNo + "\n```",
		`{"name": "read", "arguments": ` + allYes + `}`,
		strings.TrimSuffix(allYes, "]}"),
		"R1 is not met. The worker printed <code>" + allYes + "</code>",
		"<think>" + allYes + "</think>",
		"<think>" + allYes,
		"```json\n" + allYes + "\n```\nOn second thoughts: <tool_call>" + oneNo + "</tool_call>",
		verdictOf(point("R1.1", "yes"), f1Yes),
		verdictOf(r1Yes, strings.Replace(f1Yes, "{", `{"harmless": false, `, 1)),
		verdictOf(r1Yes, strings.Replace(f1Yes, "{", `{"met": "no", `, 1)),
		strings.Replace(allYes, "{", `{"verdict": "Fail", `, 1),
		strings.Replace(allYes, "{", `{"findings": [`+point("F1", "no")+`], `, 1),
		`{"rulings": {"R1": ` + point("R1", "no") + `, "R1": ` + r1Yes + `, "F1": ` + f1Yes + `}}`,
		verdictOf(), `{"verdict": "pass"}`, "PASS", "",
	},
}

func TestVerdicts(t *testing.T) {
	for want, all := range replies {
		for _, reply := range all {
			got := refused
			if ruling, err := readReply(t, reply); err == nil {
				got = ruling.Verdict()
			}
			assert.Equal(t, want, got, reply)
		}
	}
}

func TestAYesMustCiteWhatExists(t *testing.T) {
	for cites, want := range map[string][]string{
		`["e1", "[E2]", "History", "diff"]`:   {"e1", "[E2]", "History", "diff"},
		`["sum.js:3", "sum.js#L1-L2"]`:        {"sum.js:3", "sum.js#L1-L2"},
		`["gone.js", "logo.png"]`:             {"gone.js", "logo.png"},
		`"E1, E2"`:                            {"E1", "E2"},
		`["E1: ok, all", "sum.js:2 (a fix)"]`: {"E1", "sum.js:2"},
		"[\"R1\", \"`sum.js`\"]":              {"sum.js"},
		`[]`:                                  nil,
		`null`:                                nil,
		`["R1"]`:                              nil,
		`["E3"]`:                              nil,
		`["sum.js:4"]`:                        nil,
		`["E1", "invented.js"]`:               nil,
	} {
		ruling, err := readReply(t, verdictOf(citing("R1", "yes", cites), f1Yes))
		if want == nil {
			require.ErrorContains(t, err, "such as E1 or E2 or sum.js or history", cites)
			continue
		}
		require.NoError(t, err, cites)
		assert.Equal(t, want, ruling.Point("R1").Cites)
	}
}

func TestNoDiffCanBeCitedWhereNothingChanged(t *testing.T) {
	s := newStory()
	s.input.Changes = nil
	_, err := s.rule(t, calls("verdict", verdictOf(citing("R1", "yes", `["diff"]`), f1Yes)))
	require.ErrorContains(t, err, `R1 cites "diff", which does not exist`)
}

func TestANoKeepsOnlyWhatIsSound(t *testing.T) {
	decision, err := readReply(t, `{"rulings": [
		{"id": "F1", "met": true, "reason": "Fine"},
		{"id": "R1", "met": "no", "reason": "sum(1, 1) is 0.", "cites": ["sum.js:1", "E7"]},
		{"id": "R1", "met": "no", "reason": "So is sum(2, 2).", "traced": "true"}]}`)
	require.NoError(t, err)
	assert.Equal(t, []ruling.Point{
		{ID: "R1", Met: ruling.No, Reason: "sum(1, 1) is 0.", Cites: []string{"sum.js:1"}},
		{ID: "R1", Met: ruling.No, Reason: "So is sum(2, 2).", Traced: true},
	}, decision.Points, "each defect has a point of its own")
	assert.Equal(t, ruling.Point{ID: "R1", Met: ruling.No, Reason: "sum(1, 1) is 0. So is sum(2, 2).", Cites: []string{"sum.js:1"}, Traced: true}, decision.Point("R1"))
	assert.Equal(t, "sum(1, 1) is 0.", decision.Summary)
}

func TestRemarksFailNothing(t *testing.T) {
	decision, err := readReply(t, strings.Replace(allYes, "{", `{"remarks": ["NaN gives NaN.", " "], `, 1))
	require.NoError(t, err)
	assert.Equal(t, ruling.Pass, decision.Verdict())
	assert.Equal(t, []string{"NaN gives NaN."}, decision.Remarks)
}

func TestOnlyANoIsTracedAndADoubtLeadsAMissingSummary(t *testing.T) {
	ruling, err := readReply(t, `{"rulings": [
		{"id": "R1", "met": "yes", "reason": "Fine", "cites": ["E1"], "traced": true},
		{"id": "F1", "met": "unknown", "reason": "Unclear"}]}`)
	require.NoError(t, err)
	assert.False(t, ruling.Point("R1").Traced)
	assert.Equal(t, "Unclear", ruling.Summary)
}

func FuzzVerdict(f *testing.F) {
	for _, all := range replies {
		for _, reply := range all {
			f.Add(reply)
		}
	}
	f.Fuzz(func(t *testing.T, reply string) {
		decision, err := readReply(t, reply)
		if err != nil {
			return
		}
		if decision.Verdict() != ruling.Fail {
			require.Len(t, decision.Points, 2)
		}
		for _, p := range decision.Points {
			require.Contains(t, []string{"R1", "F1"}, p.ID)
			require.True(t, p.Met == ruling.No || p.Met == ruling.Unknown || p.Met == ruling.Yes && len(p.Cites) > 0, p)
		}
		_, err = json.Marshal(decision)
		require.NoError(t, err)
	})
}
