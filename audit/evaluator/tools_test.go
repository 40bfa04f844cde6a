// A tool's result is sized to the window, and following the advice of each cut gives the whole.
package evaluator

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// use returns what the model is told for one call.
func (s *story) use(t *testing.T, tool, arguments string, args ...any) string {
	t.Helper()
	s.requests = nil
	_, err := s.rule(t, calls(tool, fmt.Sprintf(arguments, args...)), approve)
	require.NoError(t, err)
	return s.told(1).Text
}

var (
	cutAdvice = regexp.MustCompile(`\(cut: .*call \w+ with (.*)\)\n$`)
	argument  = regexp.MustCompile(`(\w+) (\d+)`)
)

// follow calls a tool again as each cut advises, and returns the results without that advice.
func (s *story) follow(t *testing.T, tool, fixed, first string) (pages []string) {
	t.Helper()
	for arguments := first; ; {
		page := s.use(t, tool, "{%s%s}", fixed, arguments)
		pages = append(pages, cutAdvice.ReplaceAllString(page, ""))
		advice := cutAdvice.FindStringSubmatch(page)
		if advice == nil {
			return pages
		}
		require.Less(t, len(pages), 100, "the advice leads nowhere")
		arguments = ""
		for _, pair := range argument.FindAllStringSubmatch(advice[1], -1) {
			arguments += fmt.Sprintf(", %q: %s", pair[1], pair[2])
		}
	}
}

func (s *story) withHistory(steps ...PastCall) {
	s.input.History.Steps = len(steps)
	s.input.History.Read = func(_ context.Context, from, count int) ([]PastCall, error) {
		return steps[min(from, len(steps)):min(from+count, len(steps))], nil
	}
}

func TestRead(t *testing.T) {
	s := newStory()
	s.input.Files.(memoryFiles)["F1"] = "a file of the worker's"
	s.input.History.Note = "my note"
	s.input.UserMessages = []string{"my wish"}
	s.input.Answer = "my answer"
	s.input.Prior = []PastMessage{{Text: "my plan"}}
	for arguments, want := range map[string]string{
		`"sum.js"`:                        "3 lines in all.\n| 1: one\n| 2: two\n| 3: three\n",
		`"sum.js", "line": 2, "last": 2`:  "3 lines in all.\n| 2: two\n",
		`"sum.js", "line": 3, "last": 99`: "3 lines in all.\n| 3: three\n",
		`"gone.js", "original": true`:     "1 line in all.\n| 1: was\n",
		`"gone.js"`:                       "file does not exist",
		`"logo.png"`:                      "(a binary, very large or unreadable file)\n",
		`"F1"`:                            "2 lines in all.\n| 1: one\n| 2: two\n",
		`"[E1]"`:                          "2 lines in all.\n| 1: npm test exited 0\n| 2: ok\n",
		`"N1"`:                            "1 line in all.\n| 1: my note\n",
		`"U1"`:                            "1 line in all.\n| 1: my wish\n",
		`"A1"`:                            "1 line in all.\n| 1: my answer\n",
		`"P1"`:                            "1 line in all.\n| 1: my plan\n",
	} {
		assert.Equal(t, want, s.use(t, "read", `{"path": %s}`, arguments))
	}
}

func TestALargeWindowGetsALongFileWhole(t *testing.T) {
	s := newStory()
	s.input.Files = memoryFiles{"long": strings.Repeat("\tconst total = items.reduce((sum, item) => sum + item.price, 0);\n", 450)}
	assert.Len(t, s.follow(t, "read", `"path": "long"`, ""), 1)
}

func TestFollowingTheCutsGivesEverythingOnce(t *testing.T) {
	s := newStory()
	s.model.Window = SmallestWindow
	files := memoryFiles{"lines": strings.Repeat("a§ b\n", 2000), "minified": "first\n" + strings.Repeat("a§ b", 9000) + "\n§"}
	for i := range 700 {
		files[fmt.Sprint("many/§", i)] = ""
	}
	s.input.Files = files
	steps := []PastCall{{Name: "bash", Result: strings.Repeat("a§ b\n", 3000)}}
	for range 29 {
		steps = append(steps, PastCall{Role: User, Result: "¶" + strings.Repeat(" word", 100)})
	}
	s.withHistory(steps...)
	for _, c := range []struct {
		tool, fixed, first, mark string
		count                    int
	}{
		{"read", `"path": "lines"`, "", "§", 2000},
		{"read", `"path": "minified"`, "", "§", 9001},
		{"list", `"path": "many"`, "", "§", 700},
		{"history", `"offset": 0`, `, "step": 1`, "§", 3000},
		{"history", `"offset": 0`, `, "from": 1`, "¶", 29},
	} {
		pages := s.follow(t, c.tool, c.fixed, c.first)
		assert.Greater(t, len(pages), 1, c)
		assert.Equal(t, c.count, strings.Count(strings.Join(pages, ""), c.mark), c)
		assert.NotRegexp(t, `(?m)^[^|\n]*§`, strings.Join(pages, ""), "every line is marked as data")
	}
}

func TestSearchAndList(t *testing.T) {
	s := newStory()
	assert.Equal(t, "| sum.js:2: two\n| sum.js:3: three\n", s.use(t, "search", `{"pattern": "^t"}`))
	assert.Equal(t, "Nothing found.\n", s.use(t, "search", `{"pattern": "two", "path": "old"}`))
	assert.Contains(t, s.use(t, "search", `{}`), "must be a regular expression")
	assert.Equal(t, "| old/gone.js\n", s.use(t, "list", `{"path": "old"}`))
	assert.Equal(t, "Nothing found.\n", s.use(t, "list", `{"path": "none"}`))

	s.input.Files = memoryFiles{"long": strings.Repeat("hit\n", 101)}
	assert.Contains(t, s.use(t, "search", `{"pattern": "hit"}`), "| long:100: hit\n(cut: there are more")
}

func TestHistoryBeginsWithTheLatestStepsOfTheGoal(t *testing.T) {
	s := newStory()
	long := "START" + strings.Repeat(" word", 500) + " END"
	s.withHistory(PastCall{Role: User, Result: "Earlier"}, PastCall{Name: "bash", Arguments: "ls", Result: long, IsError: true})
	s.input.History.StepsBefore = 1
	s.input.History.Note = strings.Repeat("note ", 2000)

	page := s.use(t, "history", "{}")
	assert.Contains(t, page, "The history has 2 steps. The goal was set after step 1.\nThe worker's note")
	assert.Contains(t, page, "(cut: call read with path N1 for all of it)")
	assert.Contains(t, page, "Step 2, a call of \"bash\":\n| ls\nIts error:\n| START")
	assert.Regexp(t, `call history with step 2 for all of it\)\n.* END`, page)
	assert.NotContains(t, page, "Earlier")
	assert.NotContains(t, page, "closing reply")

	page = s.use(t, "history", `{"from": 1}`)
	assert.Contains(t, page, "Step 1, the user said:\n| Earlier\n")
	assert.NotContains(t, page, "note")
	assert.Contains(t, s.use(t, "history", `{"step": 3}`), "there is no step 3")
}

func TestAHistoryThatCannotBeReadIsSaidToBeSo(t *testing.T) {
	s := newStory()
	s.input.History.Read = func(context.Context, int, int) ([]PastCall, error) { return nil, errors.New("the host is gone") }
	assert.Equal(t, "the host is gone", s.use(t, "history", "{}"))
	assert.Equal(t, "the host is gone", s.use(t, "history", `{"step": 1}`))
}
