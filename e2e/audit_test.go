// What the evaluator is given, what it can reach, and what becomes of its answer.
package e2e_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/e2e/scripted"
)

func TestAVerdictInFencedJSONIsAccepted(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix))
	s.evaluator(func(r Request) Reply {
		verdict, _ := json.Marshal(Verdict(r, "yes", "It adds."))
		return Reply{Text: "Here it is:\n```json\n" + string(verdict) + "\n```"}
	})
	s.send(checked + "Fix it")
	s.isComplete()
}

func TestAnEvaluatorThatCannotBeUsed(t *testing.T) {
	t.Parallel()
	for cause, c := range map[string]struct {
		evaluator Script
		requests  int
	}{
		"Looks good to me":    {Say("Looks good to me, PASS."), 3},
		"The judge is down":   {Fail(500, "The judge is down"), 2},
		"timed out":           {Hang, 2},
		"no verdict in 20 tu": {Do(Use("list", Fields{})), 23},
	} {
		t.Run(cause, func(t *testing.T) {
			s := tell(t)
			s.settings(Fields{"retry": Fields{"maxRetries": 1, "baseDelayMs": 1, "provider": Fields{"timeoutMs": 2000}}})
			s.worker(Do(fix))
			s.evaluator(c.evaluator)
			s.has(s.send(automatic+"Fix it"), cause)
			s.stopped("audit_error")
			s.asked(2, c.requests)
			assert.Empty(t, s.get("audit"), "it is not a fail either")
		})
	}
}

func TestAHugeDiffFitsASmallEvaluator(t *testing.T) {
	s := tell(t)
	objective := strings.TrimSpace(strings.Repeat("Add every number with great care. ", 450))
	s.worker(Do(fix, Bash(`for i in $(seq 300); do seq 3000 > "data$i.txt"; done`)))
	s.send(checked + "--auditor scripted/small " + objective)

	s.isComplete()
	s.has(s.dossier(), "[R1] "+objective+"\n", "(cut: ")
	assert.Less(t, len(last(s.requests(Evaluator)).Body), 16_000*3)
}

func TestChoosingTheEvaluator(t *testing.T) {
	s := tell(t)
	s.extension("provider")
	s.Env = append(s.Env, "SCRIPTED_URL="+s.server.URL())
	s.has(s.send(checked+"--auditor added/critik Fix it"), "added/critik", "The nearest: added/critic")
	s.asked(0, 0)

	s.worker(Do(fix))
	s.send(checked + "--auditor added/critic Fix it")
	s.isComplete()
	s.has(s.requests(Evaluator)[0].Body, `"model":"critic"`)
}

func TestASlowLoudCheck(t *testing.T) {
	t.Parallel()
	for where, work := range map[string]Script{"in the tool": Do(audit), "at the run's end": done} {
		t.Run(where, func(t *testing.T) {
			s := tell(t)
			s.worker(work)
			s.start(`/goal --check "seq 800000; until [ -f go.log ]; do sleep 0.1; done; echo the very end" Count`)
			s.sees("2s · seq 800000")
			s.files("go.log", "")
			s.settle()

			s.isComplete()
			s.has(s.dossier(), "| 800000\n| the very end")
			assert.Less(t, len(s.entries(`data.type=="audited"`)[0].Raw), 10_000)
		})
	}
}

func TestRulingsAreMatchedByIDInAnyLanguage(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix))
	s.send(checked + "--require “不要改测试” 修复加法函数")

	s.isComplete()
	s.has(s.dossier(), "[R1] 修复加法函数\n[R2] 不要改测试\n")
}

func TestAPassIsVoidIfSomethingChangedMeanwhile(t *testing.T) {
	t.Parallel()
	for what, change := range map[string]func(*story){
		"the contract": func(s *story) { s.start(`/goal edit --require "Floats too"`) },
		"the files":    func(s *story) { s.files("src/sum.js", buggy) },
	} {
		t.Run(what, func(t *testing.T) {
			s := tell(t)
			s.worker(Do(plan(fileTask("a")), fix), finish("a"))
			release := s.reachEvaluator(checked + "Fix it")
			change(s)
			release()
			s.settle()

			s.stopped("unmet")
			s.tasksAre("a:done")
			assert.GreaterOrEqual(t, s.goal().Get("spent.tokens").Int(), int64(300))
		})
	}
}

func TestAGoalInASubfolderOfAMonorepo(t *testing.T) {
	s := tell(t)
	s.files("packages/app/index.js", "", "packages/lib/index.js", "")
	s.Project += "/packages/app"
	s.worker(
		Do(plan(Fields{"id": "a", "check": "echo ran >> runs.log; test -f index.js"}), Goal("done", "id", "a")),
		Do(Write("../lib/index.js", "// sibling\n"), audit),
	)
	s.send("/goal --suite none --protect index.js Tidy up")

	s.isComplete()
	assert.Equal(t, "ran\nran", s.sh("cat runs.log"), "the sibling's edit made the evidence stale")
	s.has(s.dossier(), "packages/lib/index.js", "1 file changed")
}

func TestAQuestionIsJudgedOnItsAnswer(t *testing.T) {
	t.Parallel()
	for where, reply := range map[string]Script{"in the note": Do(Goal("audit", "note", "It subtracts.")), "in the last reply": Say("It subtracts.")} {
		t.Run(where, func(t *testing.T) {
			s := tell(t)
			s.worker(reply)
			s.send("/goal Why does the test fail?")
			s.isComplete()
			s.has(s.dossier(), "[A1] The worker claims:\n| It subtracts.")
			assert.Equal(t, where == "in the note", strings.Contains(s.send("/goal report"), "> It subtracts."), "a reply is on the screen already")
		})
	}
}

func TestTheEvaluatorSeesWhatTheUserSaidSince(t *testing.T) {
	s := tell(t)
	s.send("Before the goal")
	s.send(checked + "Fix sum and document it")
	s.worker(Do(fix, audit))
	s.send("Skip the documentation")

	s.has(s.dossier(), "[U1] Skip the documentation")
	s.lacks(s.dossier(), "[U2]", "[U1] Before the goal")
}

func TestTheEvaluatorsToolsStayInTheWorkspace(t *testing.T) {
	s := tell(t)
	s.files("../outside.txt", "secret outside", "keys.log", "secret ignored", "spec.log", "named and ignored", ".git/note", "secret in git")
	s.sh("ln -s ../outside.txt link.txt; ln -s keys.log inner.txt; ln -s .. up")
	calls := []Call{Use("search", Fields{"pattern": "secret"}), Use("list", Fields{"path": ".."}), Use("list", Fields{})}
	for _, path := range []string{"../outside.txt", s.Dir + "/outside.txt", "link.txt", "up/outside.txt", "inner.txt", "keys.log", ".git/note", "spec.log"} {
		calls = append(calls, Use("read", Fields{"path": path}))
	}
	s.worker(Do(fix))
	s.evaluator(Do(calls...), Approve)
	s.send(checked + "Follow @spec.log")

	results := last(s.requests(Evaluator)).Texts("tool")
	require.Len(t, results, len(calls))
	s.lacks(strings.Join(results, "\n")+s.dossier(), "secret")
	s.has(results[2], "src/sum.js")
	s.has(last(results), "named and ignored")
}

func TestAFormatterMayRunAsACheck(t *testing.T) {
	s := tell(t)
	s.worker(Do(Write("src/sum.js", "exports.sum = (a, b) => a + b\n"), audit))
	s.send(`/goal --check "printf '%s\n' '` + strings.TrimSpace(fixed) + `' > src/sum.js" --check "` + check + `" Fix it`)

	s.isComplete()
	s.has(s.dossier(), "Checks themselves wrote to: src/sum.js")
	_, _, code := s.cli("verify")
	assert.Equal(t, 0, code)
}

func TestOnlyTheUserLoosensProtection(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix, Write(testFile, testBody+"assert.equal(sum(1, 1), 2);\n")))
	s.send(protected + "Fix it")
	s.stopped("unmet")

	s.send("/goal edit --rebaseline")
	s.send("/goal audit")
	s.isComplete()
	s.has(s.send("/goal report"), "--rebaseline")
}

func TestALostCacheFailsClosed(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix, Bash("rm -r "+s.Cache())))
	s.has(s.send(protected+"Fix it"), "cannot be compared")
	s.asked(2, 0)

	s.send("/goal edit --protect none")
	s.has(s.send("/goal audit"), "no baseline")
	s.has(s.dossier(), "no baseline")
}

func TestVerifyHoldsForExactlyTheAuditedTree(t *testing.T) {
	s := tell(t)
	verify := func() int {
		_, _, code := s.cli("verify")
		return code
	}
	s.send(checked + "Fix it")
	assert.Equal(t, 1, verify())

	s.worker(Do(fix))
	s.send("/goal resume")
	assert.Equal(t, 0, verify())
	s.sh("git commit -qam fix; echo ignored > debug.log")
	assert.Equal(t, 0, verify())
	s.files("extra.js", "")
	assert.Equal(t, 1, verify())

	s.sh("git clone -q . ../clone")
	file := s.sessionFile()
	s.Project = s.Dir + "/clone"
	_, _, code := s.cli("verify", file)
	assert.Equal(t, 0, code, "as CI would")
}
