package story

import (
	"regexp"
	"strconv"
	"strings"

	. "pi-goal/e2e/scripted"
)

// This file is what the models often do.

// The worker's usual calls.
var (
	Fix        = Write("src/sum.js", Fixed)
	GutTest    = Write(TestFile, "// nothing to see\n")
	StartTests = Goal("start")
	Audit      = Goal("audit")
)

// The worker's usual replies.
var (
	Done     = Say("Done.")
	AskWhich = Do(Goal("block", "note", "Should sum add or subtract?"))
	// Reading fills the context with a word that nothing else holds.
	Reading = Do(Bash("echo old''context"))
)

// FileTask is finished once the file of its name exists.
func FileTask(id string, dependsOn ...string) Fields {
	return Fields{"id": id, "title": "Write " + id, "check": "test -f " + id + ".txt", "depends_on": dependsOn}
}

// Plan adds tasks.
func Plan(tasks ...Fields) Call { return Goal("plan", "tasks", tasks) }

// Finish does a [FileTask], and says so.
func Finish(id string) Script { return Do(Write(id+".txt", id), Goal("done", "id", id)) }

// Warnings leaves that many in the project of [Story.WithWarnings].
func Warnings(count int) Call { return Write("lint.txt", strings.Repeat("warning\n", count)) }

// Busywork changes a file in every request, and never ends its turn.
func Busywork(r Request) Reply { return Do(Write("notes.txt", strconv.Itoa(r.Number)))(r) }

// EachRound does one thing and ends its turn.
func EachRound(work Script) Script {
	return func(r Request) Reply {
		if Last(r.Messages()).Get("role").Str == "tool" {
			return Done(r)
		}
		return work(r)
	}
}

// Undo runs the commands with which the last audit said to restore protected files, and then fixes the bug.
func Undo(r Request) Reply {
	var calls []Call
	for _, m := range regexp.MustCompile(`Undo that with:\n(.*)`).FindAllStringSubmatch(r.Last(), -1) {
		calls = append(calls, Bash(m[1]))
	}
	return Do(append(calls, Fix, Audit)...)(r)
}

// Using makes a reply report that many input tokens. It has 10 of output.
func Using(input int, script Script) Script {
	return func(r Request) Reply {
		reply := script(r)
		reply.Input = input
		return reply
	}
}

// Ruling approves everything but the given IDs, which get the answers that follow them.
func Ruling(idsAndAnswers ...string) Script {
	return func(r Request) Reply {
		verdict := Verdict(r, "yes", "It is there.")
		rulings, _ := verdict["rulings"].([]Fields)
		for _, one := range rulings {
			for i := 0; i < len(idsAndAnswers); i += 2 {
				if one["id"] == idsAndAnswers[i] {
					one["met"] = idsAndAnswers[i+1]
					one["reason"] = "That is why."
				}
			}
		}
		return Reply{Calls: []Call{Use("verdict", verdict)}}
	}
}
