// What the evaluator is given, what it can reach, and what becomes of its answer.
package transcripts_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestAVerdictInFencedJSONIsAccepted(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix))
	s.Evaluator(func(r Request) Reply {
		verdict, _ := json.Marshal(Verdict(r, "yes", "It adds."))
		return Reply{Text: "Here it is:\n```json\n" + string(verdict) + "\n```"}
	})
	s.Send(Checked + "Fix it")
	s.IsComplete()
}

func TestAnEvaluatorThatCannotBeUsed(t *testing.T) {
	t.Parallel()
	for cause, c := range map[string]struct {
		evaluator Script
		requests  int
	}{
		"Looks good to me":    {Say("Looks good to me, PASS."), 3},
		"no verdict in 20 tu": {Do(Use("list", Fields{})), 23},
	} {
		t.Run(cause, func(t *testing.T) {
			s := tell(t)
			s.Worker(Do(Fix))
			s.Evaluator(c.evaluator)
			s.Has(s.Send(Automatic+"Fix it"), cause)
			s.Stopped("audit_error")
			s.Asked(2, c.requests)
			assert.Empty(t, s.Get("audit"), "it is not a fail either")
		})
	}
}

func TestAHugeDiffFitsASmallEvaluator(t *testing.T) {
	s := tell(t)
	objective := strings.TrimSpace(strings.Repeat("Add every number with great care. ", 450))
	s.Worker(Do(Fix, Bash(`for i in $(seq 300); do seq 3000 > "data$i.txt"; done`)))
	s.Send(Checked + "--auditor scripted/small " + objective)

	s.IsComplete()
	s.Has(s.Dossier(), "[R1] "+objective+"\n", "(cut: ")
	assert.Less(t, len(Last(s.Requests(Evaluator)).Body), 16_000*3)
}

func TestASlowLoudCheck(t *testing.T) {
	t.Parallel()
	for where, work := range map[string]Script{"in the tool": Do(Audit), "at the run's end": Done} {
		t.Run(where, func(t *testing.T) {
			s := tell(t)
			s.Worker(work)
			s.Start(`/goal --check "seq 800000; until [ -f go.log ]; do sleep 0.1; done; echo the very end" Count`)
			s.Sees("2s · seq 800000")
			s.Files("go.log", "")
			s.Settle()

			s.IsComplete()
			s.Has(s.Dossier(), "| 800000\n| the very end")
			assert.Less(t, len(s.Entries(`data.type=="audited"`)[0].Raw), 10_000)
		})
	}
}

func TestRulingsAreMatchedByIDInAnyLanguage(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix))
	s.Send(Checked + "--require “不要改测试” 修复加法函数")

	s.IsComplete()
	s.Has(s.Dossier(), "[R1] 修复加法函数\n[R2] 不要改测试\n")
}

func TestAPassIsVoidIfSomethingChangedMeanwhile(t *testing.T) {
	t.Parallel()
	for what, change := range map[string]func(*Story){
		"the contract": func(s *Story) {
			s.Start(`/goal edit --require "Floats too"`)
			<-s.Requests(Evaluator)[0].Gone
		},
		"the files": func(s *Story) { s.Files("src/sum.js", Buggy) },
	} {
		t.Run(what, func(t *testing.T) {
			s := tell(t)
			s.Worker(Do(Plan(FileTask("a")), Fix), Finish("a"))
			release := s.ReachEvaluator(Checked + "Fix it")
			change(s)
			release()
			s.Settle()

			s.Stopped("unmet")
			s.TasksAre("a:done")
			assert.GreaterOrEqual(t, s.Goal().Get("spent.tokens").Int(), int64(300))
		})
	}
}

func TestAGoalInASubfolderOfAMonorepo(t *testing.T) {
	s := tell(t)
	s.Files("packages/app/index.js", "", "packages/lib/index.js", "")
	s.Project += "/packages/app"
	s.Worker(
		Do(Plan(Fields{"id": "a", "check": "echo ran >> runs.log; test -f index.js"}), Goal("done", "id", "a")),
		Do(Write("../lib/index.js", "// sibling\n"), Audit),
	)
	s.Send("/goal --suite none --protect index.js Tidy up")

	s.IsComplete()
	assert.Equal(t, "ran\nran", s.Sh("cat runs.log"), "the sibling's edit made the evidence stale")
	s.Has(s.Dossier(), "packages/lib/index.js", "1 file changed")
}

func TestAQuestionIsJudgedOnItsAnswer(t *testing.T) {
	t.Parallel()
	for where, reply := range map[string]Script{"in the note": Do(Goal("audit", "note", "It subtracts.")), "in the last reply": Say("It subtracts.")} {
		t.Run(where, func(t *testing.T) {
			s := tell(t)
			s.Worker(reply)
			s.Send("/goal Why does the test fail?")
			s.IsComplete()
			s.Has(s.Dossier(), "[A1] The worker claims:\n| It subtracts.")
			assert.Equal(t, where == "in the note", strings.Contains(s.Send("/goal report"), "> It subtracts."), "a reply is on the screen already")
		})
	}
}

func TestTheEvaluatorSeesWhatTheUserSaidSince(t *testing.T) {
	s := tell(t)
	s.Send("Before the goal")
	s.Send(Checked + "Fix sum and document it")
	s.Worker(Do(Fix, Audit))
	s.Send("Skip the documentation")

	s.Has(s.Dossier(), "[U1] Skip the documentation")
	s.Lacks(s.Dossier(), "[U2]", "[U1] Before the goal")
}

func TestTheEvaluatorsToolsStayInTheWorkspace(t *testing.T) {
	s := tell(t)
	s.Files("../outside.txt", "secret outside", "keys.log", "secret ignored", "spec.log", "named and ignored", ".git/note", "secret in git")
	s.Sh("ln -s ../outside.txt link.txt; ln -s keys.log inner.txt; ln -s .. up")
	calls := []Call{Use("search", Fields{"pattern": "secret"}), Use("list", Fields{"path": ".."}), Use("list", Fields{})}
	for _, path := range []string{"../outside.txt", s.Dir + "/outside.txt", "link.txt", "up/outside.txt", "inner.txt", "keys.log", ".git/note", "spec.log"} {
		calls = append(calls, Use("read", Fields{"path": path}))
	}
	s.Worker(Do(Fix))
	s.Evaluator(Do(calls...), Approve)
	s.Send(Checked + "Follow @spec.log")

	results := Last(s.Requests(Evaluator)).Texts("tool")
	require.Len(t, results, len(calls))
	s.Lacks(strings.Join(results, "\n")+s.Dossier(), "secret")
	s.Has(results[2], "src/sum.js")
	s.Has(Last(results), "named and ignored")
}

func TestAFormatterMayRunAsACheck(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Write("src/sum.js", "exports.sum = (a, b) => a + b\n"), Audit))
	s.Send(`/goal --check "printf '%s\n' '` + strings.TrimSpace(Fixed) + `' > src/sum.js" --check "` + Check + `" Fix it`)

	s.IsComplete()
	s.Has(s.Dossier(), "Checks themselves wrote to: src/sum.js")
	_, _, code := s.CLI("verify")
	assert.Equal(t, 0, code)
}

func TestOnlyTheUserLoosensProtection(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix, Write(TestFile, TestBody+"assert.equal(sum(1, 1), 2);\n")))
	s.Send(protected + "Fix it")
	s.Stopped("unmet")

	s.Send("/goal edit --rebaseline")
	s.Send("/goal audit")
	s.IsComplete()
	s.Has(s.Send("/goal report"), "--rebaseline")
}

func TestALostCacheFailsClosed(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix, Bash("rm -r "+s.Cache())))
	s.Has(s.Send(protected+"Fix it"), "cannot be compared")
	s.Asked(2, 0)

	s.Send("/goal edit --protect none")
	s.Has(s.Send("/goal audit"), "no baseline")
	s.Has(s.Dossier(), "no baseline")
}

func TestVerifyHoldsForExactlyTheAuditedTree(t *testing.T) {
	s := tell(t)
	verify := func() int {
		_, _, code := s.CLI("verify")
		return code
	}
	s.Send(Checked + "Fix it")
	assert.Equal(t, 1, verify())

	s.Worker(Do(Fix))
	s.Send("/goal resume")
	assert.Equal(t, 0, verify())
	s.Sh("git commit -qam fix; echo ignored > debug.log")
	assert.Equal(t, 0, verify())
	s.Files("extra.js", "")
	assert.Equal(t, 1, verify())

	s.Sh("git clone -q . ../clone")
	file := s.SessionFile()
	s.Project = s.Dir + "/clone"
	_, _, code := s.CLI("verify", file)
	assert.Equal(t, 0, code, "as CI would")
}
