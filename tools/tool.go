// Package tools defines the worker's one tool, goal, and turns the arguments
// that a model sends into commands.
package tools

import (
	"encoding/json"
	"fmt"
	"sync"

	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/internal/repair"
	"pi-goal/internal/schema"
)

// Name is the name by which the worker calls the tool.
const Name = "goal"

// The description and the schema are sent with every model request of a goal, so keep them short.
const description = `Track and prove the goal. Actions:
start: run the tests before you change any file.
plan: add or update tasks (omitted fields keep their value), or remove ids. A task needs check, review or both.
claim: mark a task active (optional).
done: verify a task; it is done only if its check and review pass.
fail: mark a task failed, with a note.
block: with id, mark a task blocked; without, hand the goal to the user. Needs a note.
audit: ask for the final audit; only a pass completes the goal.
status: show the goal, or one task.`

type arguments struct {
	Action   string          `json:"action" jsonschema:"enum=status,enum=start,enum=plan,enum=claim,enum=done,enum=fail,enum=block,enum=audit,enum=propose"`
	ID       string          `json:"id,omitempty" jsonschema_description:"Task id"`
	Tasks    []taskArguments `json:"tasks,omitempty"`
	Remove   []string        `json:"remove,omitempty"`
	Note     string          `json:"note,omitempty" jsonschema_description:"The reason; for audit, the answer to a question, or what you tried"`
	Check    string          `json:"check,omitempty" jsonschema_description:"For audit: a shell command that proves the goal"`
	Commands []string        `json:"commands,omitempty" jsonschema_description:"For start: test or lint commands that pi-goal has not found"`
	Unsafe   string          `json:"unsafe,omitempty" jsonschema_description:"For start: why running the tests would do harm"`
	// The action propose is explained only in the first message of a draft, so that other goals do not pay for those tokens.
	Require []string `json:"require,omitempty" jsonschema_description:"For propose"`
}

type taskArguments struct {
	ID        string   `json:"id" jsonschema_description:"Short, no spaces"`
	Title     string   `json:"title,omitempty"`
	DependsOn []string `json:"depends_on,omitempty" jsonschema_description:"Task ids; [\"none\"] clears"`
	Check     string   `json:"check,omitempty" jsonschema_description:"Shell command that must exit 0, at done and at the end"`
	Review    string   `json:"review,omitempty" jsonschema_description:"Criterion for the evaluator, where no lasting check fits"`
	Optional  *bool    `json:"optional,omitempty"`
}

// Definition returns the tool as a host registers it.
func Definition() schema.Tool {
	return schema.Tool{Name: Name, Description: description, Parameters: schema.Of[arguments]()}
}

// A Request is a [Status], a [Start], a [Change], a [Done] or an [Audit].
type Request interface{ request() }

// Status asks for the goal, or with an ID for one task.
type Status struct{ ID string }

// Start asks for the test suites to be run before the work begins. Commands are added to them.
type Start struct {
	Commands []string
	// Unsafe is the reason why the original tests must not run, or is empty.
	Unsafe string
}

// Change asks for a change to the goal that needs no check or review.
type Change struct{ Command goal.Command }

// Done asks for a task to be verified.
type Done struct{ ID, Note string }

// Audit asks for the completion audit.
type Audit struct{ Offer goal.Offered }

func (Status) request() {}
func (Start) request()  {}
func (Change) request() {}
func (Done) request()   {}
func (Audit) request()  {}

var reader = sync.OnceValue(schema.NewReader[arguments])

// Parse repairs and validates a call's arguments. Its errors are for the model to read.
func Parse(raw json.RawMessage) (Request, error) {
	sent, err := repair.Decode(raw)
	if err != nil {
		return nil, fmt.Errorf("the arguments are not JSON that can be read: %w", err)
	}
	args, err := reader().Read(repairCall(sent))
	if err != nil {
		return nil, fmt.Errorf("the arguments do not fit the goal tool: %w", err)
	}
	if args.ID == "" && (args.Action == "done" || args.Action == "fail") {
		return nil, fmt.Errorf("%s needs the id of a task; for the whole goal, use audit to finish or block to give up", args.Action)
	}
	return args.request(), nil
}

func (a arguments) request() Request {
	switch a.Action {
	case "start":
		return Start{Commands: a.Commands, Unsafe: a.Unsafe}
	case "plan":
		plan := goal.Plan{Remove: a.Remove}
		for _, t := range a.Tasks {
			plan.Tasks = append(plan.Tasks, task.Patch(t))
		}
		return Change{plan}
	case "claim":
		return Change{goal.Claim{ID: a.ID}}
	case "done":
		return Done{a.ID, a.Note}
	case "fail":
		return Change{goal.Shelved{ID: a.ID, State: task.Failed, Note: a.Note}}
	case "block":
		if a.ID == "" {
			return Change{goal.HandedOver{Note: a.Note}}
		}
		return Change{goal.Shelved{ID: a.ID, State: task.Blocked, Note: a.Note}}
	case "propose":
		return Change{goal.Proposed{Require: a.Require, Commands: a.Commands, Note: a.Note}}
	case "audit":
		return Audit{goal.Offered{Check: a.Check, Answer: a.Note}}
	}
	return Status{a.ID}
}
