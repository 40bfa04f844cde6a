// State is the replay of the current branch, however the user got there.
package e2e_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "pi-goal/e2e/scripted"
)

// twoTasks leaves a goal with both of its tasks done, and returns the entry just after the first was.
func (s *story) twoTasks() (afterFirst string) {
	s.extension("navigate")
	s.worker(Do(plan(fileTask("a"), fileTask("b", "a"))), finish("a"), finish("b"))
	s.send(checked + "Fix it")
	s.tasksAre("a:done b:done")
	return s.entries(`message.content.0.text%"a is done*"`)[0].Get("id").Str
}

func (s *story) objectiveEntry() string { return s.entries(`message.role=="user"`)[0].Get("id").Str }

func TestTreeShowsEachBranchItsOwnState(t *testing.T) {
	s := tell(t)
	afterFirst := s.twoTasks()
	end := last(s.entries(`id`)).Get("id").Str

	s.send("/go " + afterFirst)
	s.has(s.statusLine(), "1/2 tasks")
	s.tasksAre("a:done b:ready")
	assert.Equal(t, "200", s.get("spent.tokens"))
	s.stopped("interrupted")

	s.send("/go " + end)
	s.has(s.statusLine(), "stopped", "2/2 tasks")
	s.has(s.send("/goal"), "400 tokens")
	s.asked(4, 0)
}

func TestRewindingPastTheGoalLeavesNone(t *testing.T) {
	s := tell(t)
	s.twoTasks()
	s.send("/go " + s.objectiveEntry())

	assert.Empty(t, s.statusLine())
	s.has(s.send("/goal"), "no goal")
	s.worker(Do(fix))
	s.send(checked + "Another goal")
	s.isComplete()
	s.tasksAre("")
}

func TestTreeBringsAClearedGoalBack(t *testing.T) {
	s := tell(t)
	s.twoTasks()
	beforeClear := last(s.entries(`id`)).Get("id").Str
	s.send("/goal clear")
	s.send("/go " + beforeClear)

	s.has(s.statusLine(), "2/2 tasks")
}

func TestForkAndClone(t *testing.T) {
	s := tell(t)
	s.twoTasks()
	original := s.sessionFile()

	s.call("clone", nil)
	s.worker(Do(fix, audit))
	s.send("/goal resume")
	s.isComplete()
	left, err := s.Goal(s.ctx, original)
	require.NoError(t, err)
	assert.Equal(t, "unmet", left.Get("stop.reason").Str)

	s.call("fork", Fields{"entryId": s.objectiveEntry()})
	assert.Empty(t, s.statusLine())
	assert.Empty(t, s.pi().Plugins(s.ctx))
	s.has(s.send("/goal"), "no goal")
}

func TestResumeAfterPiIsKilled(t *testing.T) {
	s := tell(t)
	slow, reached, _ := s.held(done)
	s.worker(Do(plan(fileTask("a"), fileTask("b", "a"))), finish("a"), slow)
	s.start(checked + "--auto Fix it")
	reached()
	s.pi().Kill()

	s.open("-c")
	s.sees("interrupted")
	s.tasksAre("a:done b:ready")
	s.asked(3, 0)
	s.worker(finish("b"), Do(fix, audit))
	s.send("/goal resume")
	s.isComplete()
}

func TestComingBackToAnAutomaticGoalStartsNoRound(t *testing.T) {
	t.Parallel()
	for name, comeBack := range map[string]func(*story){
		"open":   func(s *story) { s.open("-c") },
		"reload": func(s *story) { s.send("/again") },
		"clone":  func(s *story) { s.call("clone", nil) },
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.extension("navigate")
			s.send(checked + "--auto --rounds 1 Fix it")
			comeBack(s)
			s.eventually("the state is shown", func() bool { return strings.Contains(s.panel(), "out of rounds") })
			s.send("How is it going?")

			s.asked(2, 0)
			s.stopped("max_rounds")
			s.has(last(s.requests(Worker)).Body, `"name":"goal"`)
		})
	}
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
			s.twoTasks()
			file := s.sessionFile()
			s.quit()
			content, err := os.ReadFile(file)
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(file, []byte(planned.ReplaceAllStringFunc(string(content), spoil)), 0o600))

			_, stderr, code := s.cli("status")
			assert.Equal(t, 2, code)
			s.has(stderr, cause)
			s.open("-c")
			s.has(s.send("/goal resume"), "damaged", cause)
			s.has(s.statusLine(), "damaged")
			s.send("/goal clear")
			assert.Equal(t, gjson.Null, s.goal().Type)
			s.worker(Do(fix))
			s.send(checked + "Fix it")
			s.isComplete()
		})
	}
}

func TestThePromptPrefixNeverChanges(t *testing.T) {
	s := tell(t)
	slow, reached, _ := s.held(done)
	s.worker(Do(plan(fileTask("a"))), finish("a"), done, slow)
	s.start(checked + "--auto Fix it")
	reached()
	s.send("/goal pause")
	s.send(`/goal edit --require "Keep the name"`)
	s.open("-c")
	s.worker(Do(fix, audit))
	s.send("/goal resume")
	s.send("Thanks")
	s.isComplete()
	s.asked(7, 1)

	requests := s.requests(Worker)
	for i, request := range requests[1:] {
		before, now := gjson.Get(requests[i].Body, "messages").Raw, gjson.Get(request.Body, "messages").Raw
		assert.True(t, strings.HasPrefix(now, strings.TrimSuffix(before, "]")), "request %d rewrites history:\n%s\n%s", i+1, before, now)
		assert.Equal(t, gjson.Get(requests[0].Body, "tools").Raw, gjson.Get(request.Body, "tools").Raw)
	}
	s.has(last(requests).Body, "Keep the name")
}

func TestStoredBytesDoNotGrowWithThePlan(t *testing.T) {
	s := tell(t)
	var tasks []Fields
	var updates []Call
	for i := range 1000 {
		id := "t" + itoa(1000+i)
		tasks, updates = append(tasks, fileTask(id)), append(updates, Goal("claim", "id", id))
	}
	s.worker(Do(plan(tasks...)), Do(updates...), Do(Goal("status")))
	s.send("/goal Write many files")

	claims := s.entries(`data.type=="claimed"`)
	require.Len(t, claims, 1000)
	for _, claim := range claims {
		require.Less(t, len(claim.Raw), 250)
	}
	assert.Less(t, len(last(s.results())), 8000)
}
