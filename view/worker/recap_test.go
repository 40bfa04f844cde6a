package worker_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/internal/refusal"
	"pi-goal/internal/testrun"
	"pi-goal/view"
	"pi-goal/view/internal/given"
	"pi-goal/view/worker"
)

func TestARecapHoldsMoreWhenTheContextWasEmptied(t *testing.T) {
	said := worker.Conversation{
		Before:  []worker.Message{{Role: "assistant", Text: "A plan."}, {Role: "user", Text: "Plan it."}},
		Opening: "Fix it, see the log",
		Since:   []string{"Hurry.", "The left one."},
	}
	recap := func(contract goal.Contract) string {
		contract.Suite = []string{"make"}
		contract.Budget.Tokens = 100
		g := given.Goal(t, contract,
			goal.TestedBefore{Runs: []testrun.Run{given.Red("make", "old")}},
			given.Ruled(ruling.No, "Wrong."),
			goal.Planned{Tasks: []task.Spec{{ID: "a", Check: "unit"}, {ID: "b", Check: "lint"}}},
			goal.TaskChecked{ID: "a", Outcome: goal.Finished, Note: "It is in a.go.", Evidence: new(given.Green("unit", 1))},
			given.Stopped(goal.StopUser))
		g.Worker.Exchanges = []goal.Exchange{{Question: "Which?", Reply: "The left one."}}
		g.Charge(5, 0, time.Time{})
		return worker.Recap(g, said, &view.Files{Changed: []view.ChangedFile{{Path: "a.go"}}})
	}
	const amendments = "amends the goal:\nThe user said:\n| Hurry.\nYou asked:\n| Which?\nThe user said:\n| The left one.\n"
	const tasks = "go on with those.\nTasks: 1/2 done.\n- b (ready)\n"
	const end = "The last audit left unmet:\n- R1: Wrong.\nThe goal is paused."
	assertMessages(t, map[string]message{
		"compacted": {recap(goal.Contract{}), parts("this goal:\nFix it\n", amendments, "It is complete only", "Never weaken", tasks+end), parts("A plan.", "the log", "a.go")},
		"emptied": {got: recap(goal.Contract{FreshContext: true}), has: parts("The user said:\n| Plan it.\nYou said:\n| A plan.\n", "this goal:\nFix it\n", "| Fix it, see the log", amendments,
			"asks for it: old.\nChanged since the goal was set: a.go.\nThe tasks that you have worked on, with your notes:\n- a (done)\n| It is in a.go.\n",
			tasks+"The next task is b.\nCheck: lint\n"+end)},
		"nothing yet": {got: worker.Recap(given.Goal(t, goal.Contract{FreshContext: true}), worker.Conversation{Opening: "Fix it\n"}, &view.Files{}),
			lacks: parts("chat before", "attachments", "amends", "Red before", "Changed since", "worked on", "Spent", "planned", "unmet", "paused")},
		"a draft": {worker.Recap(given.Goal(t, goal.Contract{Draft: true}), said, nil), parts("The goal is a draft"), parts("Never weaken")},
	})
	assert.Empty(t, worker.Recap(given.Goal(t, goal.Contract{}, given.Ruled(ruling.Yes, "")), said, nil))
}

func TestARecapKeepsTheLatestOfWhatDoesNotFit(t *testing.T) {
	long := func(letter string) string { return strings.Repeat(letter, 10_000) }
	said := worker.Conversation{
		Before: []worker.Message{{Role: "user", Text: long("Z")}, {Role: "summary", Text: long("Y")}, {Role: "user", Text: "The oldest."}},
		Window: 16_000,
		Since:  []string{"The first.", "The second.", long("Q"), long("X")},
	}
	var plan goal.Planned
	var done []goal.Event
	for i := range 200 {
		id := fmt.Sprintf("t%03d", i)
		plan.Tasks = append(plan.Tasks, task.Spec{ID: id, Title: strings.Repeat("a", 83), Check: "make"})
		if i < 11 {
			done = append(done, goal.TaskChecked{ID: id, Outcome: goal.Finished, Evidence: new(given.Green("make", 1))})
		}
	}
	g := given.Goal(t, goal.Contract{FreshContext: true}, append([]goal.Event{plan}, done...)...)
	cut := func(letter string, length int) string { return "| " + long(letter)[:length-1] + "…\n" }
	// The line of an open task takes 100 of the 6,000 bytes, so 60 of the 189 fit.
	assertMessages(t, map[string]message{"recap": {
		worker.Recap(g, said, nil),
		parts("1 message before these.)\nA summary says:\n"+cut("Y", 6000), long("Z"), "(Left out here for length: 2 messages before these.)", cut("Q", 4000), cut("X", 4000), "notes:\n- t000", "- t070", "\n… and 129 more."),
		parts("The oldest.", "The second.", "t071"),
	}})
}

func TestARecapHoldsALongPlanWhole(t *testing.T) {
	plan := strings.Repeat("é", 64_000)
	g := given.Goal(t, goal.Contract{FreshContext: true, Items: []goal.Item{{File: "PLAN.md", Text: "Add it"}}})
	inChat := worker.Conversation{Before: []worker.Message{{Role: "user", Text: "Good."}, {Role: "assistant", Text: plan}, {Role: "user", Text: "Plan it."}}}
	assertMessages(t, map[string]message{
		"in the chat": {got: worker.Recap(g, inChat, nil), has: parts("Plan it.", plan, "Good.")},
		"in a file":   {got: worker.Recap(g, worker.Conversation{}, nil), has: parts("Read the plan in PLAN.md", "where you are in the plan")},
		"attached":    {got: worker.Recap(g, worker.Conversation{Opening: plan, Window: 200_000}, nil), has: parts(plan)},
	})
}

func TestANoteIsWholeInTheRecapOrInTheStatus(t *testing.T) {
	note := func(id string) string { return strings.Repeat(id, refusal.MaxText) }
	var plan goal.Planned
	for _, id := range []string{"a", "b", "c", "d", "e"} {
		plan.Tasks = append(plan.Tasks, task.Spec{ID: id, Check: "make"})
	}
	events := []goal.Event{plan, goal.Shelved{ID: "c", State: task.Failed, Note: note("c")}}
	for _, id := range []string{"e", "d", "b", "a"} {
		events = append(events, goal.TaskChecked{ID: id, Outcome: goal.Finished, Note: note(id), Evidence: new(given.Green("make", 1))})
	}
	g := given.Goal(t, goal.Contract{FreshContext: true}, events...)
	status, err := worker.Status(g, "e")
	require.NoError(t, err)
	assertMessages(t, map[string]message{
		"recap": {worker.Recap(g, worker.Conversation{}, nil),
			parts("length: e, d. status with an id", "- b (done)\n| "+note("b"), "- a (done)\n| "+note("a"), "- c (failed)\n| "+note("c")), parts("ddd", "eee")},
		"status": {got: status, has: parts(note("e"))},
	})
}

func TestAHandoverQuotesTheWorkersLastWords(t *testing.T) {
	assertMessages(t, map[string]message{
		"a reply":  {got: worker.RoundHandover("Half done."), has: parts("was emptied", "Your last reply was:\n| Half done.")},
		"no reply": {worker.RoundHandover(""), parts("was emptied"), parts("Your last reply")},
	})
}

func TestAWorkerWithoutOpenTasksIsAskedToPlanTheRest(t *testing.T) {
	planned := goal.Planned{Tasks: []task.Spec{{ID: "a", Check: "make"}}}
	done := goal.TaskChecked{ID: "a", Outcome: goal.Finished, Evidence: new(given.Green("make", 1))}
	request := func(events ...goal.Event) string {
		return worker.TaskRequest(given.Goal(t, goal.Contract{}, events...))
	}
	assertMessages(t, map[string]message{
		"no plan":      {request(), parts("finish a task now", "all that remains", "`note`"), parts("every task")},
		"an open task": {request(planned), parts("finish a task now", "every task that is finished", "add a task", "`note`"), parts("all that remains")},
		"all are done": {got: request(planned, done), has: parts("all that remains")},
	})
}
