// The state is the replay of the current branch, damage is reported, and entries stay small.
package transcripts_test

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestTreeBringsAClearedGoalBack(t *testing.T) {
	s := tell(t)
	s.TwoTasks()
	beforeClear := Last(s.Entries(`id`)).Get("id").Str
	s.Send("/goal clear")
	s.Send("/go " + beforeClear)

	s.Has(s.StatusLine(), "2/2 tasks")
}

func TestDamageIsReportedAndCanBeLeftBehind(t *testing.T) {
	t.Parallel()
	planned := regexp.MustCompile(`(?m)^.*"type":"planned".*$`)
	for cause, spoil := range map[string]func(line string) string{
		"gap":            func(line string) string { return strings.Replace(line, `"seq":2`, `"seq":7`, 1) },
		"update pi-goal": func(line string) string { return strings.Replace(line, `"v":4`, `"v":99`, 1) },
		"cycle":          func(line string) string { return strings.Replace(line, `"id":"a"`, `"id":"a","depends_on":["b"]`, 1) },
		"cut off":        func(line string) string { return line[:40] },
	} {
		t.Run(cause, func(t *testing.T) {
			s := tell(t)
			s.TwoTasks()
			file := s.SessionFile()
			s.Quit()
			content, err := os.ReadFile(file)
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(file, []byte(planned.ReplaceAllStringFunc(string(content), spoil)), 0o600))

			_, stderr, code := s.CLI("status")
			assert.Equal(t, 2, code)
			s.Has(stderr, cause)
			s.Open("-c")
			s.Has(s.Send("/goal resume"), "damaged", cause)
			s.Has(s.StatusLine(), "damaged")
			s.Send("/goal clear")
			assert.Equal(t, gjson.Null, s.Goal().Type)
			s.Worker(Do(Fix))
			s.Send(Checked + "Fix it")
			s.IsComplete()
		})
	}
}

func TestStoredBytesDoNotGrowWithThePlan(t *testing.T) {
	s := tell(t)
	var tasks []Fields
	var updates []Call
	for i := range 1000 {
		id := "t" + strconv.Itoa(1000+i)
		tasks, updates = append(tasks, FileTask(id)), append(updates, Goal("claim", "id", id))
	}
	s.Worker(Do(Plan(tasks...)), Do(updates...), Do(Goal("status")))
	s.Send("/goal Write many files")

	claims := s.Entries(`data.type=="claimed"`)
	require.Len(t, claims, 1000)
	for _, claim := range claims {
		require.Less(t, len(claim.Raw), 250)
	}
	assert.Less(t, len(Last(s.Results())), 8000)
}
