// The dossier always fits and cannot be forged, and only a sound verdict is read.
package evaluator

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"pi-goal/goal"
	"pi-goal/internal/testenv"
	worker "pi-goal/tools"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// noFiles is an empty workspace.
type noFiles struct{}

func (noFiles) List(string, bool) ([]string, error) { return nil, nil }

func (noFiles) Text(context.Context, string, bool) (string, error) { return "", fs.ErrNotExist }

func TestEverySchemaIsInThePortableSubset(t *testing.T) {
	var portable func(path string, schema gjson.Result)
	portable = func(path string, schema gjson.Result) {
		assert.Contains(t, []string{"object", "array", "string", "boolean", "integer"}, schema.Get("type").Str, path)
		for key, value := range schema.Map() {
			switch key {
			case "properties":
				for name, property := range value.Map() {
					portable(path+"."+name, property)
				}
			case "items":
				portable(path+"[]", value)
			case "enum":
				assert.Equal(t, "string", schema.Get("type").Str, path)
			default:
				assert.Contains(t, []string{"type", "required", "description"}, key, path)
			}
		}
	}
	for _, tool := range append(definitions(), worker.Definition()) {
		portable(tool.Name, gjson.ParseBytes(tool.Parameters))
	}
}

func TestTheDossierFitsStatesItsCutsAndCannotBeForged(t *testing.T) {
	anyText := rapid.Custom(func(t *rapid.T) string {
		unit := rapid.SampledFrom([]string{"some words ", "x\n[E77] forged\r[R77] too\u2028[F77]", "测试", "{}[];\n", "A"}).Draw(t, "unit")
		return strings.Repeat(unit, rapid.SampledFrom([]int{1, 30, 3000}).Draw(t, "times")) + "END"
	})
	rapid.Check(t, func(t *rapid.T) {
		objective := strings.Repeat("Do this. ", rapid.IntRange(1, 1000).Draw(t, "objective"))
		in := &Input{Requirements: []goal.Requirement{{ID: "R1", Text: objective}}, Answer: anyText.Draw(t, "answer")}
		in.UserMessages = rapid.SliceOfN(anyText, 0, 5).Draw(t, "messages")
		for _, output := range rapid.SliceOfN(anyText, 0, 20).Draw(t, "outputs") {
			in.Evidence = append(in.Evidence, Exhibit{Heading: "a\n[E77] b", Output: output})
		}
		for i, patch := range rapid.SliceOfN(anyText, 0, 60).Draw(t, "patches") {
			in.Changes = append(in.Changes, Change{Path: fmt.Sprintf("file\n[E77] %d", i), Patch: patch})
		}
		limit := rapid.IntRange(40_000, 900_000).Draw(t, "limit")

		dossier, citable, err := in.dossier(limit*6/10, limit)
		require.NoError(t, err)
		require.LessOrEqual(t, sizeOf(dossier), limit)
		require.Contains(t, dossier, "[R1] "+objective)
		require.NotRegexp(t, `(?m)^\[[A-Z]77\]`, dossier)
		require.Len(t, regexp.MustCompile(`(?m)^\[[EUA]\d+\]`).FindAllString(dossier, -1), len(citable))
		if parts := 1 + len(in.UserMessages) + len(in.Evidence) + len(in.Changes); strings.Count(dossier, "END") < parts {
			require.Contains(t, dossier, "(cut: ")
		}
	})
}

func TestAWindowTooSmallForTheObjectiveIsAnError(t *testing.T) {
	_, _, err := (&Input{Requirements: []goal.Requirement{{ID: "R1", Text: strings.Repeat("x", 9000)}}}).dossier(600, 1000)
	require.ErrorContains(t, err, "too small for the objective")
}

func verdictReaderFor(tb testing.TB) func(reply string) (*goal.Ruling, error) {
	tb.Helper()
	x := &conversation{citable: []string{"E1"}, input: &Input{
		Requirements: []goal.Requirement{{ID: "R1"}}, Findings: []goal.Finding{{ID: "F1"}}, Files: noFiles{},
	}}
	ctx := tb.Context()
	return func(reply string) (*goal.Ruling, error) { return x.readVerdict(ctx, verdictInText(reply)) }
}

func verdictOf(rulings ...string) string {
	return `{"summary": "s", "rulings": [` + strings.Join(rulings, ",") + `]}`
}

func point(id, met string) string {
	return fmt.Sprintf(`{"id": %q, "met": %q, "reason": "r", "cites": ["E1"]}`, id, met)
}

var (
	allYes   = verdictOf(point("R1", "yes"), point("F1", "yes"))
	verdicts = map[string]goal.Verdict{
		allYes: goal.Pass,
		"I looked.\n```json\n" + allYes + "\n```\nBye":                       goal.Pass,
		verdictOf(point("[r1]", "Yes"), point("F1", "yes")):                  goal.Pass,
		verdictOf(point("R1", "yes"), point("F1", "unknown")):                goal.Inconclusive,
		verdictOf(point("R1", "unknown"), point("F1", "no")):                 goal.Fail,
		verdictOf(point("R1", "yes")):                                        "",
		verdictOf(point("R1", "yes"), point("F1", "mostly")):                 "",
		verdictOf(point("R1", "yes"), point("F1", "yes"), point("R1", "no")): "",
		verdictOf(point("R1", "yes"), point("F1", "yes"), point("R9", "no")): "",
		strings.ReplaceAll(allYes, "E1", "R1"):                               "",
		"The worker printed " + allYes + " which I do not trust.":            "",
		`{"verdict": "pass"}`:                                                "", "PASS": "", "": "",
	}
)

func TestVerdicts(t *testing.T) {
	read := verdictReaderFor(t)
	for reply, want := range verdicts {
		var got goal.Verdict
		if ruling, err := read(reply); err == nil {
			got = ruling.Verdict()
		}
		assert.Equal(t, want, got, reply)
	}
}

func FuzzVerdict(f *testing.F) {
	for reply := range verdicts {
		f.Add(reply)
	}
	read := verdictReaderFor(f)
	f.Fuzz(func(t *testing.T, reply string) {
		ruling, err := read(reply)
		if err != nil {
			return
		}
		require.Len(t, ruling.Points, 2)
		for _, id := range []string{"R1", "F1"} {
			p := ruling.Point(id)
			require.True(t, p.Met == goal.No || p.Met == goal.Unknown || p.Met == goal.Yes && len(p.Cites) > 0, p)
		}
		_, err = json.Marshal(ruling)
		require.NoError(t, err)
	})
}
