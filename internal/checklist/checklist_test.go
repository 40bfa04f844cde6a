package checklist_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/internal/checklist"
)

// boxes writes each item on a line, a done one after "x ".
func boxes(markdown string) string {
	var lines []string
	for _, item := range checklist.Items(markdown) {
		if item.Done {
			item.Text = "x " + item.Text
		}
		lines = append(lines, item.Text)
	}
	return strings.Join(lines, "|")
}

func TestTheItemsAreThoseThatAReaderSees(t *testing.T) {
	for name, c := range map[string]struct{ markdown, items string }{
		"every bullet":            {"- [ ] a\n\n* [x] b\n\n+ [X] c\n\n1. [ ] d\n\n2) [ ] e\n", "a|x b|x c|d|e"},
		"nested":                  {"- [x] a\n  - [ ] b\n\t- [ ] c\n- plain\n    - [ ] d\n", "x a|b|c|d"},
		"a wrapped line":          {"- [ ] one\n  two\n\n  A detail.\n  - more\n", "one two"},
		"quoted":                  {"> - [ ] a\n", "a"},
		"straight after prose":    {"To do:\n- [ ] a\n", "a"},
		"above a rule":            {"- [ ] a\n  ---\n", "a"},
		"fenced":                  {"```md\n- [ ] a\n```\n~~~\n- [ ] b\n~~~\n- [ ] c\n  ```\n  - [ ] d\n  ```\n", "c"},
		"indented code":           {"Like this:\n\n    - [ ] a\n", ""},
		"a comment":               {"<!--\n- [ ] a\n-->\n- [ ] b\n", "b"},
		"folded":                  {"<details>\n<summary>More</summary>\n\n- [ ] a\n\n</details>\n", "a"},
		"no list":                 {"[ ] a\n\n| [ ] b |\n\n- see [ ] c\n- `[ ]` d\n", ""},
		"links":                   {"- [x](a.md)\n- [ ](b.md)\n- [ ] [c](c.md)\n- [P] d\n", "[c](c.md)"},
		"labels after the box":    {"- [ ] T001 [P] a\n- [ ][P] b\n- [ ]* 2.1 c\n", "T001 [P] a|[P] b|* 2.1 c"},
		"in progress":             {"- [-] a\n- [~] b\n- [/] c\n", "a|b|c"},
		"typed in haste":          {"- [] a\n- [  ] b\n- [\u00a0] c\n- [ ]d\n", "a|b|c|d"},
		"pasted from a web page":  {"-\u00a0[ ]\u00a0a\n\u00a0\u00a0- [ ] b\n", "a|b"},
		"no words":                {"- [ ]\n- [ ]   \n  - [ ] a\n", "a"},
		"Windows' line ends":      {"- [ ] a\r\n```\r\n- [ ] b\r\n```\r\n- [ ] c", "a|c"},
		"old Macs' line ends":     {"- [ ] a\r- [x] b\r", "a|x b"},
		"escapes of the terminal": {"- [ ] \x1b[31ma\x1b[0m\n", "a"},
	} {
		assert.Equal(t, c.items, boxes(c.markdown), name)
	}
}

func TestAnItemKnowsItsHeading(t *testing.T) {
	assert.Equal(t,
		[]checklist.Item{{Text: "a"}, {Text: "b", Heading: "Phase 1"}, {Text: "c", Heading: "Phase 2"}},
		checklist.Items("- [ ] a\n\n## Phase 1\n- [ ] b\n\nPhase 2\n---\n- [ ] c\n"))
}

func TestProgressInAJSONPlan(t *testing.T) {
	const before = `{"stories": [{"id": 1, "title": "Log in", "criteria": ["a", "b"], "passes": false, "status": "pending", "notes": ""},
		{"id": 2, "title": "Log out", "criteria": ["a"], "passes": false}, {"id": 3}], "open": {"Export": false}, "maxMs": 100, "strict": true, "updatedAt": "Monday"}`
	for change, isProgress := range map[[2]string]bool{
		{`"passes": false`, `"passes": true`}:             true,
		{`"pending"`, `"done"`}:                           true,
		{`"notes": ""`, `"notes": "It was easy"`}:         true,
		{`Monday`, `Tuesday`}:                             true,
		{`"id": 1`, `"id": "1"`}:                          true,
		{`, "`, ",\r\n\t\""}:                              true,
		{`["a"]`, `["a", "c"]`}:                           true,
		{`"pending"`, `"cancelled"`}:                      false,
		{`"passes": false`, `"skip": true`}:               false,
		{`Log out`, `Log out, if there is time`}:          false,
		{`"Export": false`, `"Export": true`}:             true,
		{`"pending"`, `"obsolete"`}:                       false,
		{`"Export": false`, ``}:                           false,
		{`, {"id": 3}`, ``}:                               false,
		{`100`, `9000`}:                                   false,
		{`"strict": true`, `"strict": false`}:             false,
		{`["a"]`, `[]`}:                                   false,
		{`{"id": 2, "title": "Log out", `, `{"id": 2, `}:  false,
		{`"updatedAt": "Monday"}`, `"updatedAt": "Monda`}: false,
	} {
		after := strings.ReplaceAll(before, change[0], change[1])
		assert.NotEqual(t, before, after)
		assert.Equal(t, isProgress, checklist.OnlyMarksProgress("x/prd.json", []byte(before), []byte(after)), change)
	}
}

func TestADiffLeavesOutTicksAndTheWayOfSaving(t *testing.T) {
	before := []byte("# Plan\n- [ ] a\n- [ ] b\n- [ ] b\n")
	assert.True(t, checklist.OnlyMarksProgress("plan.md", before, []byte("\uFEFF# Plan\r\n- [x] a\r\n- [-] b\r\n- [ ] b")))
	change, _ := checklist.Compare("plan.md", before, []byte("# Plan\r\n\r\n- [x] a\r\n- [ ] b\r\n- [ ] c\r\n"))
	assert.Equal(t, checklist.Change{Path: "plan.md", Lost: []string{"- [ ] b"}, Gained: []string{"- [ ] c"}}, change)

	_, tickDiffers := checklist.Compare("plan.md", []byte("- [ ] a"), []byte("- [x] a"))
	_, untickDiffers := checklist.Compare("plan.md", []byte("- [x] a"), []byte("- [ ] a"))
	assert.Equal(t, [2]bool{false, true}, [2]bool{tickDiffers, untickDiffers})
}

func FuzzItems(f *testing.F) {
	f.Add("# a\n- [ ] b\n  > 1. [x] c\n```\n- [ ] d")
	f.Fuzz(func(t *testing.T, markdown string) {
		items := checklist.Items(markdown)
		assert.LessOrEqual(t, len(items), strings.Count(markdown, "["))
		for _, item := range items {
			assert.NotEmpty(t, item.Text)
			assert.NotContains(t, item.Text, "\n")
		}
	})
}
