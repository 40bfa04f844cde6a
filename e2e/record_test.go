// Records testdata/sessions for a new format version. A file that exists is never written again.
package e2e_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

var recordInto = flag.String("record", "", "record sessions into this folder of testdata/sessions, such as v1")

// A recording is a story that notes what the scenario says the state is at some of its entries.
type recording struct {
	*Story
	expected map[string]json.RawMessage
}

func (r recording) expect(state string) {
	r.expected[Last(r.Entries("id")).Get("id").Str] = json.RawMessage(state)
}

const unmetWithTwoTasks = `{"state": "active", "stop.reason": "unmet", "tasks.#.state": ["done", "done"], "spent.tokens": 400}`

var scenarios = map[string]func(recording){
	"straight": func(r recording) {
		r.Send("Hello")
		r.expect(`{"@this": null}`)
		r.Worker(Fail(402, "Quota"), Do(Plan(FileTask("a"), Fields{"id": "b", "review": "Tidy", "depends_on": []string{"a"}}), Goal("claim")), Finish("a"), Done,
			Do(Goal("fail", "id", "b", "note", "Unclear"), Goal("block", "note", "How tidy?")))
		r.Send(Automatic + `--retry 1s --protect package.json --require "Keep the name" --tokens 700 Fix it`)
		r.expect(`{"state": "active", "stop": {"reason": "blocked", "detail": "How tidy?"}, "tasks.#.state": ["done", "failed"], "rounds": 2, "spent.tokens": 500}`)
		r.Send("Very")
		r.Send("/goal pause")
		r.expect(`{"state": "paused", "stop.reason": "user", "spent.tokens": 600}`)
		r.Worker(Do(Goal("done", "id", "b")))
		r.Send("/goal resume --no-auto --tokens 2K")
		r.expect(`{"state": "active", "auto": false, "limits.tokens": 2000, "audit.verdict": "fail", "tasks.#.state": ["done", "done"]}`)
		r.Worker(Do(Fix, Write(TestFile, "// @ts-nocheck\n"+TestBody), Goal("audit", "check", "npm test")))
		r.Send("/goal resume")
		r.expect(`{"state": "complete", "stop": null, "audit.verdict": "pass", "audit.findings.#.id": ["F1"], "requirements.#.text": ["Fix it", "Keep the name"],
			"checks": ["` + Check + `"], "protect": ["package.json"], "history.#.verdict": ["fail", "pass"], "spent.tokens": 1100}`)
		r.Send("/goal clear")
		r.expect(`{"@this": null}`)
	},
	"branched": func(r recording) {
		afterFirst := r.TwoTasks()
		r.expect(unmetWithTwoTasks)
		r.Send("/go " + afterFirst)
		r.Send("/goal audit")
		r.expect(`{"state": "active", "tasks.#.state": ["done", "ready"], "audit.verdict": "fail", "spent.tokens": 400}`)
		r.Send("/go " + r.ObjectiveEntry())
		r.Send("Hello")
		r.expect(`{"@this": null}`)
	},
	"forked": func(r recording) {
		r.TwoTasks()
		r.expect(unmetWithTwoTasks)
		r.Send("A question")
		r.Call("fork", Fields{"entryId": Last(r.Entries(`message.role=="user"`)).Get("id").Str})
		r.Worker(Do(Fix, Audit))
		r.Send("/goal resume")
		r.expect(`{"state": "complete", "rounds": 2, "spent.tokens": 600}`)
	},
	"compacted": func(r recording) {
		r.CompactsEagerly()
		r.TwoTasks()
		r.Call("compact", nil)
		r.expect(`{"stop.reason": "unmet", "tasks.#.state": ["done", "done"], "spent.tokens": ` + strconv.Itoa(400+100*len(r.Requests(Summarizer))) + `}`)
		r.Worker(Do(Fix, Audit))
		r.Send("/goal resume")
		r.expect(`{"state": "complete", "tasks.#.state": ["done", "done"]}`)
	},
	"restored": func(r recording) {
		r.Worker(Do(Fix), Do(Audit), Done, Do(Write("src/sum.js", Buggy+"// Later.\n")), Do(Audit))
		r.Evaluator(Rule("no", "Strings are not refused."), Rule("no", "It subtracts."), Approve)
		r.Send("/goal --auto --steer --rounds 2 --ignore tmp Fix it")
		r.expect(`{"stop.reason": "max_rounds", "suites": ["npm test"], "steer": true, "ignore": ["tmp"], "checkpoints.#.round": [0, 1, 2]}`)
		r.Restore("1")
		r.Worker(Do(Audit))
		r.Send("/goal audit")
		r.expect(`{"state": "complete", "checkpoints.#.id": ["start", "1", "2", "3"]}`)
		r.Files("src/sum.js", Fixed+"// Rebased.\n")
		r.Worker(Do(Audit))
		r.Send("/goal audit")
		r.expect(`{"state": "complete", "audit.verdict": "pass", "checkpoints.4.verdict": "pass"}`)
	},
	"tested": func(r recording) {
		r.Files(TestFile, KeepsZero, "test/old.test.js", AlwaysRed, "package.json", `{"scripts": {"test": "node --test && node src/sum.js"}}`)
		r.Worker(Do(Goal("start", "commands", []string{"test -d src"})), Do(Write("src/sum.js", OnlyFive), Audit))
		r.Send("/goal Make sum add")
		r.expect(`{"stop.reason": "unmet", "suites": ["npm test", "test -d src"], "audit.verdict": "fail", "audit.gaps": []}`)
		r.Send("/goal edit --accept-red")
		r.Files("test/green.test.js", NodeTest+"test('is green', () => {});\n")
		r.Worker(Do(Audit), Do(Audit))
		r.Send("/goal resume")
		r.expect(`{"stop.reason": "inconclusive", "audit.verdict": "inconclusive", "audit.gaps.#": 1}`)
		r.Send("/goal accept")
		r.expect(`{"state": "complete", "audit.verdict": "pass", "audit.gaps.#": 1}`)
		r.Files("src/sum.js", Fixed)
		r.Send(`/goal audit --suite "node --test"`)
		r.expect(`{"state": "complete", "suites": ["node --test", "test -d src"], "audit.gaps": []}`)
	},
	"drafted": func(r recording) {
		r.Files("PLAN.md", "- [ ] Fix sum\n- [ ] Announce it\n")
		r.Worker(Do(Goal("propose", "require", []string{"It adds"}, "commands", []string{Check})))
		r.Send("/goal --draft --fresh Do PLAN.md")
		r.expect(`{"stop.reason": "blocked", "draft": true, "fresh": true, "proposal.require": ["It adds"], "checks": []}`)
		r.Worker(Do(Plan(FileTask("a"))), Finish("a"), Do(Goal("block", "note", "With a plus?")))
		r.Send("/goal accept")
		r.expect(`{"stop": {"reason": "blocked", "detail": "With a plus?"}, "draft": false, "checks": ["` + Check + `"], "tasks.#.state": ["done"]}`)
		r.Restore("start a.txt")
		r.expect(`{"tasks.#.state": ["ready"]}`)
		r.Worker(Finish("a"), Do(Fix, Audit))
		r.Evaluator(Ruling("R4", "skip"))
		r.Send("Yes")
		r.expect(`{"state": "complete", "requirements.#.text": ["Do PLAN.md", "It adds", "Fix sum", "Announce it"], "audit.rulings.3.met": "skip"}`)
	},
	"measured": func(r recording) {
		r.WithWarnings()
		r.Worker(Do(Warnings(3), Audit), Done, Do(Warnings(66), Audit))
		r.Send("/goal --auto --keep-best --rounds 2 " + Counted + "Clear the warnings")
		r.expect(`{"stop.reason": "max_rounds", "keepBest": true, "measure.start": 24, "measure.best": 3, "measure.bestCheckpoint": "1"}`)
		r.Files("notes.txt", "mine")
		r.Worker(Do(Warnings(9), Audit))
		r.Send("/goal resume --no-auto")
		r.expect(`{"stop.reason": "unmet", "measure.latest": 9, "measure.best": 3}`)
		r.Worker(Do(Warnings(0), Audit))
		r.Send("/goal resume")
		r.expect(`{"state": "complete", "measure.latest": 0, "rounds": 4}`)
	},
	"committed": func(r recording) {
		r.Worker(Do(Fix, Audit), Do(Write("src/sum.js", Fixed+"// Later.\n")), Do(Audit))
		r.Send(Checked + "Fix it")
		r.expect(`{"state": "complete", "rounds": 1, "checkpoints.#.id": ["start", "1", "2"]}`)
		r.Worker(Do(Write("src/twice.js", "exports.twice = (a) => a + a;\n")), Do(Audit))
		r.Send("/goal resume --hint Add twice")
		r.expect(`{"state": "complete", "rounds": 2, "requirements.#.text": ["Fix it", "Add twice"]}`)
		r.Worker(Do(Bash("git add src && git commit -qm 'Make sum add'")))
		r.Has(r.Send("/goal commit"), "Goal committed")
		r.expect(`{"state": "complete", "running": false, "rounds": 2}`)
	},
	"searched": func(r recording) {
		r.WithWarnings()
		// The second round leaves source that no call has named, so its undo is only offered.
		r.Worker(Do(Warnings(3)), Do(Goal("audit", "note", "I removed the unused names.")), Done, Do(Bash("cp src/sum.js src/$((6 * 7)).js")), Do(Warnings(9)))
		r.Send("/goal --auto --keep-best --rounds 2 --tokens 500 " + Counted + "Clear the warnings")
		r.expect(`{"stop.reason": "budget_exhausted", "measure.start": 24, "measure.latest": 9, "measure.best": 3, "spent.tokens": 500}`)
	},
	"torn": func(r recording) {
		r.TwoTasks()
		r.expect(unmetWithTwoTasks)
		r.expected[""] = json.RawMessage(unmetWithTwoTasks)
		r.Send("/goal clear")
		content, err := os.ReadFile(r.SessionFile())
		require.NoError(r, err)
		require.NoError(r, os.Truncate(r.SessionFile(), int64(bytes.LastIndex(content, []byte(`"cleared"`)))))
	},
}

func TestRecordSessions(t *testing.T) {
	if *recordInto == "" {
		t.Skip("only with -record")
	}
	folder := filepath.Join(pi.Root(), "testdata", "sessions", *recordInto)
	for name, scenario := range scenarios {
		t.Run(name, func(t *testing.T) {
			require.NoFileExists(t, filepath.Join(folder, name+".jsonl"))
			r := recording{tell(t), map[string]json.RawMessage{}}
			r.Args = append(r.Args, "--system-prompt", "You are a coding agent.")
			scenario(r)
			session, err := os.ReadFile(r.SessionFile())
			require.NoError(t, err)
			expected, err := json.MarshalIndent(r.expected, "", "  ")
			require.NoError(t, err)
			slug := strings.ReplaceAll(strings.TrimPrefix(r.Dir, "/"), "/", "-")
			require.NoError(t, pi.WriteFiles(folder, map[string]string{
				name + ".jsonl":         strings.NewReplacer(r.Dir, "/scratch", slug, "scratch").Replace(string(session)),
				name + ".expected.json": string(expected) + "\n",
			}))
		})
	}
}
