package screen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/goal/timeline"
	"pi-goal/view/internal/given"
	"pi-goal/view/screen"
)

// chain plans the tasks t1, t2 and so on, each of which depends on the one before it, and finishes the first ones.
func chain(tasks, done int) []goal.Event {
	var plan goal.Planned
	var finished []goal.Event
	for i := range tasks {
		spec := task.Spec{ID: fmt.Sprint("t", i+1), Check: "make"}
		if i > 0 {
			spec.DependsOn = []string{plan.Tasks[i-1].ID}
		}
		plan.Tasks = append(plan.Tasks, spec)
		if i < done {
			finished = append(finished, goal.TaskChecked{ID: spec.ID, Outcome: goal.Finished, Evidence: new(given.Green("make", 1))})
		}
	}
	return append([]goal.Event{plan}, finished...)
}

func TestThePanelShowsFiveTasksAroundTheCurrentOne(t *testing.T) {
	blocked := goal.Shelved{ID: "t3", State: task.Blocked, Note: "no key"}
	for _, c := range []struct {
		events []goal.Event
		want   string // a > marks the line that stands out
	}{
		{chain(2, 0), ">○ t1 (ready) | · t2 (waits for t1)"},
		{chain(8, 2), "✓ t2 | >○ t3 (ready) | · t4 (waits for t3) | · t5 (waits for t4) | · t6 (waits for t5)"},
		{chain(8, 7), "✓ t4 | ✓ t5 | ✓ t6 | ✓ t7 | >○ t8 (ready)"},
		{chain(6, 6), "✓ t2 | ✓ t3 | ✓ t4 | ✓ t5 | ✓ t6"},
		{append(chain(3, 2), blocked), "✓ t1 | ✓ t2 | >? t3 (blocked: no key)"},
	} {
		var lines []string
		for _, line := range screen.Draw(given.Goal(t, goal.Contract{}, c.events...), screen.Live{Running: true}).Panel[2:] {
			mark := map[screen.Tone]string{"accent": ">"}[line.Tone]
			lines = append(lines, mark+strings.TrimSpace(line.Text))
		}
		assert.Equal(t, c.want, strings.Join(lines, " | "))
	}
}

func TestTheListOfTasksGivesWhatHasBeenSeenOfEach(t *testing.T) {
	plan := goal.Planned{Tasks: []task.Spec{
		{ID: "a", Title: "First", Review: "It is tidy"}, {ID: "b", Check: "make"}, {ID: "c", Check: "lint", Review: "It is fast", Optional: true},
	}}
	reviewed := goal.TaskChecked{ID: "a", Outcome: goal.Finished, Note: "Renamed it.", RulingResult: given.Ruled(ruling.Yes, "Neat.").RulingResult, Files: new(timeline.Files(given.Checkpoint("a", 1)))}
	red := goal.TaskChecked{ID: "b", Outcome: goal.CheckFailed, Note: "Not shown.", Evidence: new(given.Red("make", "x"))}
	g := given.Goal(t, goal.Contract{}, plan, reviewed, red)

	assert.Equal(t, `Tasks: 1/3 done
✓ a: First (done)
    review  It is tidy (last ruled pass: Neat.)
    note    Renamed it.
● b (active; its check exited 1)
    check   make (last exited 1)
○ c (ready; optional)
    check   lint (not run yet)
    review  It is fast (no ruling yet)
To see the work up to a task: /goal diff task a
To put its files back: /goal restore task a`, screen.Tasks(g))
	assert.Equal(t, "The worker has planned no tasks. Small work needs none.", screen.Tasks(given.Goal(t, goal.Contract{})))

	for want, event := range map[string]goal.Event{
		"✓ a: First":            reviewed,
		"● b":                   goal.Claimed{ID: "b"},
		"○ c (ready; optional)": goal.Shelved{ID: "c"},
		"✗ b is not done\n  Why        Its check `make` exited 1.\n  Failing    x\n               x is wrong": red,
		"✗ c is not done\n  Why        The evaluator says: Slow.":                                             goal.TaskChecked{ID: "c", RulingResult: given.Ruled(ruling.No, "Slow.").RulingResult},
		"✗ c is not done\n  Why        429":                                                                   goal.TaskChecked{ID: "c", RulingResult: goal.RulingResult{Error: "429\nmore"}},
		"":                                                                                                    plan,
	} {
		assert.Equal(t, want, screen.ToolLine(g, event))
	}
}

func TestThePlansCardListsTwentyOfTheTasksThatItTouches(t *testing.T) {
	assert.NotContains(t, lastCard(t, nil, chain(20, 0)...).Body, "more")
	assert.Regexp(t, `t20 \(waits for t19\)\n… and 1 more; to list them all: /goal tasks$`, lastCard(t, nil, chain(21, 0)...).Body)
	added := goal.Planned{Tasks: []task.Spec{{ID: "new", Check: "make"}}}
	assert.Equal(t, screen.Card{Tone: "muted", Title: "The worker has planned 1 task", Body: "○ new (ready)"}, lastCard(t, nil, append(chain(2, 0), added)...))
}
