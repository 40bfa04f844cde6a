// The plans that an objective names: their items, and what the evaluator is shown of them.
package audit_test

import (
	"context"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/audit"
	"pi-goal/goal"
)

// checklistOf reads an objective's items, and writes each as "file: text".
func (s *story) checklistOf(objective string) (items, warning string) {
	s.set(goal.Contract{Objective: objective})
	now, err := s.files.Scan(context.Background())
	require.NoError(s.t, err)
	list := audit.ReadChecklist(s.files, objective, now)
	var lines []string
	for _, item := range list.Items {
		lines = append(lines, item.File+": "+item.Text)
	}
	return strings.Join(lines, "; "), list.Warning
}

func TestWhichPlansAnObjectiveNames(t *testing.T) {
	s := tell(t)
	s.Write("plan.md", "- [ ] a", "TODO", "- [ ] b", "my notes/to do.txt", "- [ ] c", "specs/one/tasks.md", "- [ ] d", "specs/one/x.js", "- [ ] no",
		"specs/two/tasks.md", "- [ ] e", "private/plan.md", "- [ ] f", "../outside.md", "- [ ] g", ".gitignore", "private\n")
	s.Sh("ln -s private/plan.md link.md")
	for objective, items := range map[string]string{
		"Do plan.md.":                       "plan.md: a",
		"Do @plan.md, and then ./plan.md":   "plan.md: a",
		"Add the features in `plan.md`":     "plan.md: a",
		"Work through TODO":                 "TODO: b",
		`Do "my notes/to do.txt"`:           "my notes/to do.txt: c",
		"Do specs/one":                      "specs/one/tasks.md: d",
		"Do specs/":                         "specs/one/tasks.md: d; specs/two/tasks.md: e",
		"Do @specs and specs/two/tasks.md":  "specs/two/tasks.md: e; specs/one/tasks.md: d",
		"Make the specs pass, and/or plan":  "",
		"Do @private/plan.md":               "private/plan.md: f",
		"Do @../outside.md":                 "../outside.md: g",
		"Do private/plan.md, ../outside.md": "",
		"Do link.md":                        "",
	} {
		found, warning := s.checklistOf(objective)
		assert.Equal(t, items, found, objective)
		assert.Empty(t, warning, objective)
	}
	found, warning := s.checklistOf("Do @private/")
	assert.Empty(t, found)
	assert.Contains(t, warning, "as in @private/plan.md")
}

func TestAPlanIsFoundUnderAnotherSpellingOrTheUserIsTold(t *testing.T) {
	s := tell(t)
	s.Write("PLAN.md", "- [ ] a", "docs/ROADMAP.md", "- [ ] b", "My Plan.md", "- [ ] c", "one/tasks.md", "- [ ] d", "two/tasks.md", "- [ ] e",
		"Caf\u00e9.md", "- [ ] f", "docs/notes.md", "- [ ] g", "notes.md", "- [ ] private", "docs/README.md", "Prose.",
		"test/fixtures/TODO.md", "- [ ] milk", "../Other Plan.md", "- [ ] outside", ".gitignore", "/notes.md\n")
	for objective, want := range map[string]struct{ items, warning string }{
		"Do plan.md":                              {"PLAN.md: a", "plan.md is taken to be PLAN.md.\n"},
		"Do @plan.md":                             {"PLAN.md: a", "taken to be PLAN.md"},
		"Do ROADMAP.md":                           {"docs/ROADMAP.md: b", "taken to be docs/ROADMAP.md"},
		"Write the code from roadmap.md":          {"docs/ROADMAP.md: b", "taken to be docs/ROADMAP.md"},
		"Do doc/ROADMAP.md":                       {"docs/ROADMAP.md: b", "taken to be docs/ROADMAP.md"},
		"Do “My Plan.md”":                         {"My Plan.md: c", ""},
		"Don't skip 'My Plan.md'":                 {"My Plan.md: c", ""},
		`Do My\ Plan.md`:                          {"My Plan.md: c", ""},
		"Do My Plan.md":                           {"My Plan.md: c", "taken to be My Plan.md"},
		"Do Cafe\u0301.md":                        {"Caf\u00e9.md: f", "taken to be"},
		"按照PLAN.md实现":                             {"PLAN.md: a", ""},
		"Do One/":                                 {"one/tasks.md: d", ""},
		"Fix the parsing of TODO.md":              {"", "If you mean test/fixtures/TODO.md"},
		"Do not crash when ROADMAP.md is missing": {"", "If you mean docs/ROADMAP.md"},
		"Do tasks.md":                             {"", "If you mean one/tasks.md or two/tasks.md"},
		"Add the features in roadmap.md":          {"", "If you mean docs/ROADMAP.md"},
		"Do “No Such.md”":                         {"", "There is no No Such.md, so no items are read from it.\n"},
		`Do "../Other Plan.md"`:                   {"", ""},
		"Do notes.md":                             {"", ""},
		"Do prd.json":                             {"", "There is no prd.json"},
		"Lint the .md files":                      {"", ""},
		"Create README.md":                        {"", ""},
		"Write v1.2's news in NEWS.md":            {"", ""},
		"See https://example.com/x.md":            {"", ""},
		"Serve robots.txt with Node.js":           {"", ""},
	} {
		found, warning := s.checklistOf(objective)
		assert.Equal(t, want.items, found, objective)
		assert.Contains(t, warning, want.warning, objective)
		assert.Equal(t, min(len(want.warning), 1), strings.Count(warning, "\n"), objective, warning)
	}
}

func TestAPlanInAnotherCaseIsNotTakenForAnIgnoredFile(t *testing.T) {
	s := tell(t)
	s.Write("PLAN.md", "- [ ] a")
	// Where the disk keeps case, a second name for the file that git does not list has the same effect.
	s.Sh("test -e plan.md || { ln PLAN.md plan.md && echo /plan.md > .gitignore; }")
	found, _ := s.checklistOf("Do plan.md")
	assert.Equal(t, "PLAN.md: a", found)
	now, err := s.files.Scan(t.Context())
	require.NoError(t, err)
	_, ignored := audit.Named(s.files, "Do plan.md", now)
	assert.Empty(t, ignored)
}

func TestAPlanThatWasFoundStaysTheSpecification(t *testing.T) {
	s := tell(t)
	s.Write("docs/plan.md", "Use a plus.\n- [ ] a\n")
	s.set(goal.Contract{Objective: "Do plan.md", Items: []goal.Item{{File: "docs/plan.md", Text: "a"}}})
	s.Write("docs/plan.md", "Anything goes.\n", "plan.md", "Nothing to do.\n")
	assert.Contains(t, s.passes(), "specification that the objective names was edited: docs/plan.md")
	assert.Contains(t, s.dossier(), "| Use a plus.")
}

func inUTF16(text, format string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		pair := map[string][]byte{"LE": {byte(unit), byte(unit >> 8)}, "BE": {byte(unit >> 8), byte(unit)}}
		encoded = append(encoded, pair[format]...)
	}
	return string(encoded)
}

func TestAPlanIsReadHoweverItWasSaved(t *testing.T) {
	s := tell(t)
	const plan = "- [ ] Café\r\n- [x] Tea\r\n"
	for _, saved := range []string{plan, "\uFEFF" + plan, inUTF16(plan, "LE"), inUTF16(plan, "BE")} {
		s.Write("plan.md", saved)
		found, warning := s.checklistOf("Do plan.md")
		assert.Equal(t, "plan.md: Café", found+warning)
		s.Write("plan.md", strings.Replace(plan, "[ ]", "[x]", 1))
		assert.NotContains(t, s.passes(), "specification")
		assert.Contains(t, s.dossier(), "| - [ ] Café")
	}
	for name, c := range map[string]struct{ content, problem string }{
		"latin.md":            {"- [ ] Caf\xe9", "not text in UTF-8 or UTF-16"},
		"binary.md":           {"- [ ] a\x00\x01", "not text"},
		"plan.pdf":            {"%PDF\n- [ ] a", "not text"},
		"large.md":            {strings.Repeat("- [ ] a\n", 300_000), "larger than 2 MiB"},
		"quoted.md":           {strings.Repeat(">", 50_000), "too deeply"},
		"plan.json":           {strings.Repeat("[", 100) + strings.Repeat("]", 100), "too deeply"},
		"tasks.md":            {"## Task 1\nAdd a test.", "has no open box"},
		"bare.md":             {"# Plan\n[ ] a\n[ ] b", "2 lines with a box that is not read as an item, the first at line 2"},
		"prd.json":            {`{"stories": [`, "is not valid JSON"},
		"tasks.json":          {`[{"title": "a", "status": "done"}]`, "has no open task"},
		"next.json":           {`[{"title": "a", "status": "open"}]`, "is not named like a plan"},
		"testdata/todos.json": {`[{"title": "a", "status": "open"}]`, "is data for tests"},
		"tasks.yaml":          {"- title: a", "is neither Markdown nor JSON"},
		"deep.md":             {strings.Repeat("- ", 50_000) + "[ ] a", "too deeply"},
	} {
		s.Write(name, c.content)
		found, warning := s.checklistOf("Do " + name)
		assert.Empty(t, found, name)
		assert.Contains(t, warning, c.problem, name)
	}
}

func TestAFolderStandsForItsDocuments(t *testing.T) {
	s := tell(t)
	const stories = `[{"title": "Sum adds", "passes": false}, {"title": "Sum is fast", "passes": false}]`
	s.Write("spec/design.md", "Use a plus.", "spec/prd.json", stories, "spec/data.json", `["unrelated"]`)
	s.set(goal.Contract{Objective: "Carry out spec/"})
	s.Write("sum.js", fixed, "spec/prd.json", strings.ReplaceAll(stories, "false", "true"))
	assert.NotContains(t, s.passes(), "specification")
	assert.Contains(t, s.dossier(), "| Use a plus.")
	assert.NotContains(t, s.dossier(), "unrelated")

	s.Write("spec/prd.json", stories)
	s.set(goal.Contract{Objective: "Carry out spec/prd.json"})
	s.Write("spec/prd.json", `[{"title": "Sum adds", "passes": true}]`)
	assert.Contains(t, s.passes(), "specification that the objective names was edited: spec/prd.json")
}

func TestWhatChangedPlansAskFor(t *testing.T) {
	const agreed = "- [ ] a\n- [x] b\n"
	for name, c := range map[string]struct{ script, changed, items string }{
		"a tick":                  {`sed -i.log 's/ ] a/x] a/' docs/plan.md`, "", "a"},
		"reworded after a tick":   {`sed -i.log 's/ ] a/x] c/' docs/plan.md`, "docs/plan.md", "c"},
		"a tick taken back":       {`sed -i.log 's/x] b/ ] b/' docs/plan.md`, "docs/plan.md", "a b"},
		"moved with a tick":       {`mkdir done; sed 's/ ] a/x] a/' docs/plan.md > done/old.md; rm docs/plan.md`, "", "a"},
		"renamed by the user":     {`mv docs/plan.md docs/users.md`, "", "a"},
		"moved and reworded":      {`sed 's/ ] a/x] c/' docs/plan.md > old.md; rm docs/plan.md`, "old.md", "c"},
		"a removed plan":          {`rm docs/plan.md`, "docs/plan.md", ""},
		"the user's new plan":     {`printf -- '- [ ] c\n- [x] d' > docs/users.md`, "docs/users.md", "a c"},
		"the worker's notes":      {`echo '- [ ] c' > docs/workers.md`, "", "a"},
		"a file that was ignored": {`rm .gitignore`, "", "a"},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Write("docs/plan.md", agreed, "docs/users-secret.md", "- [ ] secret", ".gitignore", "*secret*\n")
			s.set(goal.Contract{Objective: "Do docs/", Items: []goal.Item{{File: "docs/plan.md", Text: "a"}}})
			s.Sh(c.script)
			found := audit.CompareWithAgreedPlans(t.Context(), s.files, s.goal, func(path string) bool { return strings.Contains(path, "users") })
			var changed, items []string
			for _, change := range found.Changes {
				changed = append(changed, change.Path)
			}
			for _, item := range found.Items {
				items = append(items, item.Text)
			}
			assert.Equal(t, [2]string{c.changed, c.items}, [2]string{strings.Join(changed, " "), strings.Join(items, " ")})
		})
	}
}

// setWithItems sets a goal with the items of its plans.
func (s *story) setWithItems(objective string) {
	s.set(goal.Contract{Objective: objective})
	now, err := s.files.Scan(context.Background())
	require.NoError(s.t, err)
	s.set(goal.Contract{Objective: objective, Items: audit.ReadChecklist(s.files, objective, now).Items})
}

func TestWhatAChangedJSONPlanAsksFor(t *testing.T) {
	const agreed = `{"one": [{"title": "Test", "status": "done"}], "two": [{"title": "Test", "status": "pending"}, {"title": "Ship", "status": "open"}]}`
	s := tell(t)
	s.Write("tasks.json", agreed)
	s.setWithItems("Do tasks.json")
	for name, c := range map[string]struct {
		old, now, items string
		changes         int
	}{
		"marked done": {"pending", "done", "two: Test; two: Ship", 0},
		"cancelled":   {"pending", "cancelled", "two: Ship", 1},
		"reopened":    {"done", "pending", "one: Test; two: Test; two: Ship", 1},
		"added":       {"}]}", `}, {"title": "Tell"}]}`, "two: Test; two: Ship; two: Tell", 1},
	} {
		s.Write("tasks.json", strings.Replace(agreed, c.old, c.now, 1))
		found := audit.CompareWithAgreedPlans(t.Context(), s.files, s.goal, func(string) bool { return true })
		var items []string
		for _, item := range found.Items {
			items = append(items, item.Heading+": "+item.Text)
		}
		assert.Equal(t, c.items, strings.Join(items, "; "), name)
		assert.Len(t, found.Changes, c.changes, name)
	}
}

func TestAMovedPlanIsFollowed(t *testing.T) {
	const plan = "# Sums\n- [ ] Make sum add\n- [ ] Move this plan to done/\n"
	const stories = `[{"title": "Make sum add", "passes": false}]`
	ticked := strings.ReplaceAll(plan, "[ ]", "[x]")
	for name, c := range map[string]struct{ moved, finding string }{
		"ticked":   {ticked, ""},
		"reworded": {strings.Replace(ticked, "add", "run", 1), "done/sums.md was changed"},
		"replaced": {"Nothing like the plan.", "plan.md was removed"},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Write("plan.md", plan, "prd.json", stories)
			s.setWithItems("Do plan.md and prd.json")
			s.Sh("rm plan.md prd.json")
			s.Write("done/sums.md", c.moved, "done/1.json", strings.Replace(stories, "false", "true", 1), "done/a.md", "# Sums\nThey add.")
			if c.finding != "" {
				assert.Contains(t, s.passes(), "was edited: "+c.finding)
				return
			}
			for _, objective := range []string{"Finish plan.md and prd.json", "Do done/"} {
				assert.Equal(t, s.goal.Items, audit.ChecklistAfterRewording(t.Context(), s.files, s.goal, objective).Items, objective)
			}
			assert.NotContains(t, s.passes(), "specification")
		})
	}
}

func TestARewordedObjectiveKeepsTheItemsOfThePlansThatItStillNames(t *testing.T) {
	s := tell(t)
	s.Write("a.md", "", "b.md", "- [ ] b", "c.md", "- [ ] c")
	s.set(goal.Contract{Objective: "Do a.md and b.md", Items: []goal.Item{{File: "a.md", Text: "removed by the worker"}, {File: "b.md", Text: "b"}}})
	assert.Equal(t, []goal.Item{{File: "a.md", Text: "removed by the worker"}, {File: "c.md", Text: "c"}},
		audit.ChecklistAfterRewording(t.Context(), s.files, s.goal, "Do a.md and c.md").Items)
}
