package main

import (
	"fmt"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
)

const objective = "Write the numbered files."

// A contender is Pi with or without an extension, and how a model uses that for a job.
type contender struct {
	args   []string
	prompt string
	plan   func(tasks int) []Script
	task   func(i int) []Script
	finish []Script
}

func (c contender) job(tasks int) Script {
	replies := c.plan(tasks)
	for i := range tasks {
		replies = append(replies, c.task(i)...)
	}
	return InTurn(append(append(replies, c.finish...), Say("Done."))...)
}

func title(i int) string { return fmt.Sprintf("Write file %d", i+1) }
func file(i int) string  { return fmt.Sprintf("f%d.txt", i+1) }
func id(i int) string    { return fmt.Sprint("t", i+1) }
func write(i int) Call   { return Write(file(i), fmt.Sprintf("This is file %d.\n", i+1)) }

var bare = contender{
	prompt: objective,
	plan:   func(int) []Script { return nil },
	task:   func(i int) []Script { return []Script{Do(write(i))} },
}

var piGoal = contender{
	args: []string{"-e", pi.Root()}, prompt: "/goal " + objective,
	plan:   func(tasks int) []Script { return []Script{Do(planOf(tasks))} },
	task:   func(i int) []Script { return []Script{Do(write(i), Goal("done", "id", id(i)))} },
	finish: []Script{Do(Goal("audit"))},
}

// planOf makes each task depend on the one before it.
func planOf(tasks int) Call {
	var plan []Fields
	for i := range tasks {
		task := Fields{"id": id(i), "title": title(i), "check": "test -f " + file(i)}
		if i > 0 {
			task["depends_on"] = []string{id(i - 1)}
		}
		plan = append(plan, task)
	}
	return Goal("plan", "tasks", plan)
}

func piGoalApart() contender {
	c := piGoal
	c.task = func(i int) []Script { return []Script{Do(write(i)), Do(Goal("done", "id", id(i)))} }
	return c
}

func piTasks(folder string) contender {
	return contender{
		args: []string{"-e", folder}, prompt: objective,
		plan: func(tasks int) []Script {
			var plan []Fields
			for i := range tasks {
				plan = append(plan, Fields{"title": title(i), "prompt": title(i), "profile": "default"})
			}
			return []Script{
				Do(Use("write_tasks", Fields{"mode": "replace", "phases": []Fields{{"title": "Files", "tasks": plan}}})),
				Do(Use("compile_tasks", Fields{})),
			}
		},
		task: func(i int) []Script {
			advance := Do(Use("advance_tasks", Fields{"ids": []string{fmt.Sprint("t-1.", i+1)}}))
			return []Script{Do(Use("get_ready_tasks", Fields{"count": 1})), Do(write(i)), advance, advance}
		},
	}
}
