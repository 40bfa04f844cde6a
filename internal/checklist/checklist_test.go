package checklist_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/checklist"
)

// itemsOf writes each item of a plan with write, and joins them with ";".
func itemsOf(t *testing.T, name, content string, write func(checklist.Item) string) string {
	t.Helper()
	plan, err := checklist.Read(name, []byte(content))
	require.NoError(t, err)
	var lines []string
	for _, item := range plan.Items {
		lines = append(lines, write(item))
	}
	return strings.Join(lines, ";")
}

// marked writes a done item after "x ".
func marked(item checklist.Item) string {
	if item.Done {
		return "x " + item.Text
	}
	return item.Text
}

func placed(item checklist.Item) string {
	return strings.TrimPrefix(item.Heading+": "+marked(item), ": ")
}

func TestTheItemsAreThoseThatAReaderSees(t *testing.T) {
	for name, c := range map[string]struct{ markdown, items string }{
		"every bullet":             {"- [ ] a\n\n* [x] b\n\n+ [X] c\n\n1. [ ] d\n\n2) [ ] e\n", "a;x b;x c;d;e"},
		"nested":                   {"- [x] a\n  - [ ] b\n\t- [ ] c\n- plain\n    - [ ] d\n", "x a;b;c;d"},
		"a wrapped line":           {"- [ ] one\n  two\n\n  A detail.\n  - more\n", "one two"},
		"quoted":                   {"> - [ ] a\n", "a"},
		"straight after prose":     {"To do:\n- [ ] a\n", "a"},
		"above a rule":             {"- [ ] a\n  ---\n", "a"},
		"fenced":                   {"```md\n- [ ] a\n```\n~~~\n- [ ] b\n~~~\n- [ ] c\n  ```\n  - [ ] d\n  ```\n", "c"},
		"indented code":            {"Like this:\n\n    - [ ] a\n", ""},
		"indented under a heading": {"# A\n\n    - [ ] a\n        - [ ] b\n\n    - [x] c\n\nB\n===\n\t1. [ ] d\n- [ ] e\n", "a;b;x c;d;e"},
		"indented throughout":      {"    # A\n    - [ ] a\n\n    Prose.\n    - [ ] b\n", "a;b"},
		"no space after a bullet":  {"-[ ] a\n  *[x] b\n\n1.[] c\n\n-[x](d.md)\n", "a;x b;c"},
		"a comment":                {"<!--\n- [ ] a\n-->\n- [ ] b\n", "b"},
		"folded":                   {"<details>\n<summary>More</summary>\n\n- [ ] a\n\n</details>\n", "a"},
		"no list":                  {"[ ] a\n\n| [ ] b |\n\n- see [ ] c\n- `[ ]` d\n", ""},
		"links":                    {"- [x](a.md)\n- [ ](b.md)\n- [ ] [c](c.md)\n- [P] d\n", "[c](c.md)"},
		"labels after the box":     {"- [ ] T001 [P] a\n- [ ][P] b\n- [ ]* 2.1 c\n", "T001 [P] a;[P] b;* 2.1 c"},
		"in progress":              {"- [-] a\n- [~] b\n- [/] c\n", "a;b;c"},
		"typed in haste":           {"- [] a\n- [  ] b\n- [\u00a0] c\n- [ ]d\n", "a;b;c;d"},
		"pasted from a web page":   {"-\u00a0[ ]\u00a0a\n\u00a0\u00a0- [ ] b\n", "a;b"},
		"no words":                 {"- [ ]\n- [ ]   \n  - [ ] a\n", "a"},
		"Windows' line ends":       {"- [ ] a\r\n```\r\n- [ ] b\r\n```\r\n- [ ] c", "a;c"},
		"old Macs' line ends":      {"- [ ] a\r- [x] b\r", "a;x b"},
		"escapes of the terminal":  {"- [ ] \x1b[31ma\x1b[0m\n", "a"},
	} {
		assert.Equal(t, c.items, itemsOf(t, "plan.md", c.markdown, marked), name)
	}
}

func TestBoxesThatAreNotItemsAreReported(t *testing.T) {
	for _, unread := range []string{
		"[ ] a", "• [ ] a", "– [ ] a", "a. [ ] b", "### [ ] a", "- **[ ] a**", "- [?] a", `- \[ \] a`, "☐ a", "| a | [ ] |",
		"    - [ ] a", "<!-- - [ ] a -->", "~~~ - [ ] a",
	} {
		plan, err := checklist.Read("plan.md", []byte("- [ ] read\n\nProse.\n\n"+unread))
		require.NoError(t, err)
		assert.Equal(t, []int{5}, plan.Unread, unread)
	}
	plan, _ := checklist.Read("plan.md", []byte("-[ ] a\r\n> - [ ] b\n- [ ]\n\n[x] done\n- `[ ]` is open\n\nSee [ ] here\n[]byte{}\n[^](a.md) b\n- [-] c"))
	assert.Empty(t, plan.Unread)
}

func TestAnItemKnowsItsHeadings(t *testing.T) {
	for markdown, items := range map[string]string{
		"- [ ] a\n# P\n## One\n### API\n- [ ] b\n\nTwo\n---\n- [ ] c":                                          "a;P > One > API: b;P > Two: c",
		"# P\n- [x] Log in\n  - [ ] a\n- Log out\n  - [ ] a\n- [ ] b":                                          "P: x Log in;P > Log in: a;P > Log out: a;P: b",
		"**Server**\n- [ ] a\n\nClient:\n- [ ] a\n\nSome prose.\n- [ ] b":                                      "Server: a;Client: a;b",
		"# 1\n## 2\n### 3\n#### 4\n##### 5\n###### 6\n- [ ] a":                                                 "2 > 3 > 4 > 5 > 6: a",
		"# A\n## 2\n### 3\n#### 4\n- 5\n  - 6\n    - [ ] a\n# B\n## 2\n### 3\n#### 4\n- 5\n  - 6\n    - [ ] a": "A > 3 > 4 > 5 > 6: a;B > 3 > 4 > 5 > 6: a",
	} {
		assert.Equal(t, items, itemsOf(t, "plan.md", markdown, placed), markdown)
	}
	long := strings.Repeat("word ", 60)
	plan, _ := checklist.Read("plan.md", []byte("# "+long+"\n## Phase "+long+"one\n- [ ] a\n## Phase "+long+"two\n- [ ] a"))
	assert.Regexp(t, `^word .{80,95} > Phase .{80,95} one$`, plan.Items[0].Heading)
	assert.Regexp(t, ` two$`, plan.Items[1].Heading)
}

func TestTheItemsOfAJSONPlan(t *testing.T) {
	for name, c := range map[string]struct{ json, items string }{
		"stories": {`{"project": "Shop", "userStories": [{"id": "S1", "acceptanceCriteria": ["a", "b"], "title": "Log in", "passes": false, "notes": "Easy"},
			{"id": "S2", "title": "Log out", "passes": true}]}`, "S1 Log in | a | b;x S2 Log out"},
		"subtasks": {`{"master": {"tasks": [{"id": 1, "title": "A", "description": "Why", "status": "Done", "subtasks": [{"id": 1, "title": "B", "status": "blocked"}]}],
			"metadata": {"description": "Tasks"}}}`, "x 1 A | Why;1 A: 1 B"},
		"tags":           {`{"master": {"tasks": [{"title": "A", "status": "pending"}]}, "v2": {"tasks": [{"title": "A", "status": "review"}]}}`, "master: A;v2: A"},
		"phases":         {`{"phases": [{"name": "One", "tasks": [{"text": "A", "isDone": false}]}]}`, "One: A"},
		"keyed by ID":    {`{"F1": {"name": "A", "done": "true"}, "F2": {"name": "B", "state": null}}`, "F1: x A;F2: B"},
		"dropped":        {`[{"name": "A", "status": "cancelled", "subtasks": [{"name": "B", "status": "pending"}]}, {"name": "C", "skip": true}, {"name": "D"}]`, "D"},
		"half done":      {`[{"name": "A", "implemented": true, "verified": false}, {"name": "B", "passes": false, "status": "done"}]`, "A;B"},
		"unknown keys":   {`[{"titel": "Anmelden", "status": "offen"}]`, "Anmelden"},
		"without status": {`{"status": "draft", "name": "Plan", "tasks": [{"title": "A"}, "B"]}`, ""},
	} {
		assert.Equal(t, c.items, itemsOf(t, "tasks.json", c.json, placed), name)
	}
	_, err := checklist.Read("tasks.json", []byte("[\n{},\n]"))
	assert.ErrorContains(t, err, "is not valid JSON (line 3: ")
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
	f.Add(`{"a": [{"name": "b", "done": false, "c": [{"id": 1, "status": ""}]}]}`)
	f.Fuzz(func(t *testing.T, content string) {
		for name, opener := range map[string]string{"plan.md": "[", "plan.json": "{"} {
			plan, _ := checklist.Read(name, []byte(content))
			assert.LessOrEqual(t, len(plan.Items), strings.Count(content, opener))
			for _, item := range plan.Items {
				assert.NotEmpty(t, item.Text)
				assert.NotContains(t, item.Heading+item.Text, "\n")
			}
		}
	})
}
