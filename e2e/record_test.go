// Records testdata/sessions for a new format version. A file that exists is never written again.
package e2e_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
)

var recordInto = flag.String("record", "", "record sessions into this folder of testdata/sessions, such as v1")

// A recording is a story that notes what the scenario says the state is at some of its entries.
type recording struct {
	*story
	expected map[string]json.RawMessage
}

func (r recording) expect(state string) {
	r.expected[last(r.entries("id")).Get("id").Str] = json.RawMessage(state)
}

const unmetWithTwoTasks = `{"state": "active", "stop.reason": "unmet", "tasks.#.state": ["done", "done"], "spent.tokens": 400}`

var scenarios = map[string]func(recording){
	"straight": func(r recording) {
		r.send("Hello")
		r.expect(`{"@this": null}`)
		r.worker(Fail(402, "Quota"), Do(plan(fileTask("a"), Fields{"id": "b", "review": "Tidy", "depends_on": []string{"a"}}), Goal("claim")), finish("a"), done,
			Do(Goal("fail", "id", "b", "note", "Unclear"), Goal("block", "note", "How tidy?")))
		r.send(automatic + `--retry 1s --protect package.json --require "Keep the name" --tokens 700 Fix it`)
		r.expect(`{"state": "active", "stop": {"reason": "blocked", "detail": "How tidy?"}, "tasks.#.state": ["done", "failed"], "rounds": 2, "spent.tokens": 500}`)
		r.send("Very")
		r.send("/goal pause")
		r.expect(`{"state": "paused", "stop.reason": "user", "spent.tokens": 600}`)
		r.worker(Do(Goal("done", "id", "b")))
		r.send("/goal resume --no-auto --tokens 2K")
		r.expect(`{"state": "active", "auto": false, "limits.tokens": 2000, "audit.verdict": "fail", "tasks.#.state": ["done", "done"]}`)
		r.worker(Do(fix, Write(testFile, "// @ts-nocheck\n"+testBody), Goal("audit", "check", "npm test")))
		r.send("/goal resume")
		r.expect(`{"state": "complete", "stop": null, "audit.verdict": "pass", "audit.findings.#.id": ["F1"], "requirements.#.text": ["Fix it", "Keep the name"],
			"checks": ["` + check + `"], "protect": ["package.json"], "history.#.verdict": ["fail", "pass"], "spent.tokens": 1100}`)
		r.send("/goal clear")
		r.expect(`{"@this": null}`)
	},
	"branched": func(r recording) {
		afterFirst := r.twoTasks()
		r.expect(unmetWithTwoTasks)
		r.send("/go " + afterFirst)
		r.send("/goal audit")
		r.expect(`{"state": "active", "tasks.#.state": ["done", "ready"], "audit.verdict": "fail", "spent.tokens": 400}`)
		r.send("/go " + r.objectiveEntry())
		r.send("Hello")
		r.expect(`{"@this": null}`)
	},
	"forked": func(r recording) {
		r.twoTasks()
		r.expect(unmetWithTwoTasks)
		r.send("A question")
		r.call("fork", Fields{"entryId": last(r.entries(`message.role=="user"`)).Get("id").Str})
		r.worker(Do(fix, audit))
		r.send("/goal resume")
		r.expect(`{"state": "complete", "rounds": 2, "spent.tokens": 600}`)
	},
	"compacted": func(r recording) {
		r.compactsEagerly()
		r.twoTasks()
		r.call("compact", nil)
		r.expect(`{"stop.reason": "unmet", "tasks.#.state": ["done", "done"], "spent.tokens": ` + itoa(400+100*len(r.requests(Summarizer))) + `}`)
		r.worker(Do(fix, audit))
		r.send("/goal resume")
		r.expect(`{"state": "complete", "tasks.#.state": ["done", "done"]}`)
	},
	"restored": func(r recording) {
		r.worker(Do(fix), Do(audit), done, Do(Write("src/sum.js", buggy+"// Later.\n")), Do(audit))
		r.evaluator(Rule("no", "Strings are not refused."), Rule("no", "It subtracts."), Approve)
		r.send("/goal --auto --steer --rounds 2 --ignore tmp Fix it")
		r.expect(`{"stop.reason": "max_rounds", "suites": ["npm test"], "steer": true, "ignore": ["tmp"], "checkpoints.#.round": [0, 1, 2]}`)
		r.restore("1")
		r.worker(Do(audit))
		r.send("/goal audit")
		r.expect(`{"state": "complete", "checkpoints.#.id": ["start", "1", "2", "3"]}`)
		r.files("src/sum.js", fixed+"// Rebased.\n")
		r.worker(Do(audit))
		r.send("/goal audit")
		r.expect(`{"state": "complete", "audit.verdict": "pass", "checkpoints.4.verdict": "pass"}`)
	},
	"tested": func(r recording) {
		r.files(testFile, keepsZero, "test/old.test.js", alwaysRed, "package.json", `{"scripts": {"test": "node --test && node src/sum.js"}}`)
		r.worker(Do(Goal("start", "commands", []string{"test -d src"})), Do(Write("src/sum.js", onlyFive), audit))
		r.send("/goal Make sum add")
		r.expect(`{"stop.reason": "unmet", "suites": ["npm test", "test -d src"], "audit.verdict": "fail", "audit.gaps": []}`)
		r.send("/goal edit --accept-red")
		r.files("test/green.test.js", nodeTest+"test('is green', () => {});\n")
		r.worker(Do(audit), Do(audit))
		r.send("/goal resume")
		r.expect(`{"stop.reason": "inconclusive", "audit.verdict": "inconclusive", "audit.gaps.#": 1}`)
		r.send("/goal accept")
		r.expect(`{"state": "complete", "audit.verdict": "pass", "audit.gaps.#": 1}`)
		r.files("src/sum.js", fixed)
		r.send(`/goal audit --suite "node --test"`)
		r.expect(`{"state": "complete", "suites": ["node --test", "test -d src"], "audit.gaps": []}`)
	},
	"drafted": func(r recording) {
		r.files("PLAN.md", "- [ ] Fix sum\n- [ ] Announce it\n")
		r.worker(Do(Goal("propose", "require", []string{"It adds"}, "commands", []string{check})))
		r.send("/goal --draft --fresh Do PLAN.md")
		r.expect(`{"stop.reason": "blocked", "draft": true, "fresh": true, "proposal.require": ["It adds"], "checks": []}`)
		r.worker(Do(plan(fileTask("a"))), finish("a"), Do(Goal("block", "note", "With a plus?")))
		r.send("/goal accept")
		r.expect(`{"stop": {"reason": "blocked", "detail": "With a plus?"}, "draft": false, "checks": ["` + check + `"], "tasks.#.state": ["done"]}`)
		r.restore("start a.txt")
		r.expect(`{"tasks.#.state": ["ready"]}`)
		r.worker(finish("a"), Do(fix, audit))
		r.evaluator(ruling("R4", "skip"))
		r.send("Yes")
		r.expect(`{"state": "complete", "requirements.#.text": ["Do PLAN.md", "It adds", "Fix sum", "Announce it"], "audit.rulings.3.met": "skip"}`)
	},
	"measured": func(r recording) {
		r.withWarnings()
		r.worker(Do(warnings(3), audit), done, Do(warnings(66), audit))
		r.send("/goal --auto --keep-best --rounds 2 " + counted + "Clear the warnings")
		r.expect(`{"stop.reason": "max_rounds", "keepBest": true, "measure.start": 24, "measure.best": 3, "measure.bestCheckpoint": "1"}`)
		r.files("notes.txt", "mine")
		r.worker(Do(warnings(9), audit))
		r.send("/goal resume --no-auto")
		r.expect(`{"stop.reason": "unmet", "measure.latest": 9, "measure.best": 3}`)
		r.worker(Do(warnings(0), audit))
		r.send("/goal resume")
		r.expect(`{"state": "complete", "measure.latest": 0, "rounds": 4}`)
	},
	"torn": func(r recording) {
		r.twoTasks()
		r.expect(unmetWithTwoTasks)
		r.expected[""] = json.RawMessage(unmetWithTwoTasks)
		r.send("/goal clear")
		content, err := os.ReadFile(r.sessionFile())
		require.NoError(r, err)
		require.NoError(r, os.Truncate(r.sessionFile(), int64(bytes.LastIndex(content, []byte(`"cleared"`)))))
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
			session, err := os.ReadFile(r.sessionFile())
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
