// Each ending is reached, and then each command on its card works when it is typed.
package transcripts_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

// advised matches a command on a card, which goes on to the end of its line.
var advised = regexp.MustCompile(`/goal\b.*`)

// ownValues are what a user would put in place of the words in capitals.
var ownValues = strings.NewReplacer("CMD", `"`+Check+`"`, "TEXT", "Use a plus", "PROVIDER/MODEL", "scripted/judge")

type ending struct {
	headline string
	// reach returns what the user was told on the way.
	reach  func(*Story) string
	advice []string
}

// after returns the reach of an ending to which one command and the worker's replies lead.
func after(command string, replies ...Script) func(*Story) string {
	return func(s *Story) string {
		s.Worker(replies...)
		return s.Send(command)
	}
}

// judged is [after] for a worker that fixes the bug, before the given evaluator.
func judged(evaluator Script) func(*Story) string {
	return func(s *Story) string {
		s.Evaluator(evaluator)
		return after(Checked+"Fix it", Do(Fix))(s)
	}
}

// cutInto returns the reach of an ending that the user brings about while the worker waits for its model.
func cutInto(stop func(*Story)) func(*Story) string {
	return func(s *Story) string {
		reply, reached, release := s.Held(Done)
		s.Worker(reply)
		s.Start(Automatic + "Fix it")
		reached()
		stop(s)
		release()
		s.Settle()
		return s.Told()
	}
}

const (
	resume     = "/goal resume"
	resumeAuto = "/goal resume --auto"
	hint       = "/goal resume --hint TEXT"
)

var endings = map[string]ending{
	"a pass":      {"✓ Goal verified", after(Checked+"Fix it", Do(Fix)), []string{"/goal diff", "/goal report", hint, "/goal commit"}},
	"a failure":   {"the audit failed", after(Checked + "Fix it"), []string{resume, resumeAuto}},
	"a pause":     {"paused", cutInto(func(s *Story) { s.Start("/goal pause") }), []string{resume}},
	"Esc":         {"the run was aborted", cutInto((*Story).Esc), []string{resume}},
	"a message":   {"interrupted", cutInto(func(s *Story) { s.Call("steer", Fields{"message": "Wait"}) }), []string{resume}},
	"a stall":     {"the work has stalled", after(Automatic + "Fix it"), []string{resume, hint}},
	"a question":  {"the worker has a question", after(Automatic+"Fix it", Do(Goal("block", "note", "How?"))), []string{hint}},
	"a deadlock":  {"the work is blocked", after(Checked+"Fix it", Do(Plan(Fields{"id": "a", "check": Check}), Goal("fail", "id", "a", "note", "No"))), []string{resume, hint}},
	"a proposal":  {"Proposal ready", after(Checked+"--draft Fix it", Do(Goal("propose", "require", []string{"It adds"}))), []string{"/goal accept"}},
	"a doubt":     {"the evaluator cannot tell", judged(Rule("unknown", "No log.")), []string{resume}},
	"no verdict":  {"the audit has no verdict", judged(Say("Looks good")), []string{"/goal audit", "/goal edit --auditor PROVIDER/MODEL"}},
	"a 429":       {"the model's provider failed", after(Checked+"Fix it", Fail(429, "Quota exceeded")), []string{resume, resumeAuto + " --retry 1h"}},
	"only audits": {"the audit failed", after(Checked + "--audit-only Fix it"), []string{"/goal audit", resume + " --audit-only=false"}},
	"two budgets": {
		"out of budget", after(Checked+"--tokens 500 --cost 0.0005 Fix it", Do(Bash("echo 1")), Do(Bash("echo 2")), Do(Bash("echo 3")), Do(Bash("echo 4")), Do(Bash("echo 5"))),
		[]string{resume + " --tokens 1,000 --cost $0.01"},
	},
	"a gap": {"some proof is missing", func(s *Story) string {
		s.Files(TestFile, Adds, "package.json", `{"scripts": {"test": "echo migrate; node --test"}}`)
		return after("/goal Fix it", Do(Fix, Audit))(s)
	}, []string{`/goal audit --suite "npm test"`, "/goal accept"}},
	"a worse round": {"out of rounds", func(s *Story) string {
		s.Evaluator(Rule("no", "Strings are not refused."))
		return after(Automatic+"--rounds 2 Fix it", Do(Fix), Done, Do(Write("src/sum.js", "broken(\n")))(s)
	}, []string{"/goal restore 1", resume}},
}

func TestEveryPieceOfAdviceWorksWhenTyped(t *testing.T) {
	t.Parallel()
	for name, e := range endings {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Extension("navigate")
			told := e.reach(s)
			headlines := regexp.MustCompile(`(?m)^. (Goal verified|Goal not complete|Proposal ready).*`).FindAllStringIndex(told, -1)
			require.Len(t, headlines, 1, told)
			s.Has(told[headlines[0][0]:headlines[0][1]], e.headline)
			require.Equal(t, e.advice, advised.FindAllString(told[headlines[0][0]:], -1), told)

			end := Last(s.Entries("id")).Get("id").Str
			for _, command := range e.advice {
				follow(s, command)
				s.Send("/go " + end)
			}
		})
	}
}

// follow types a piece of advice, once the bug is fixed. Advice that goes on with the goal must lead to a pass.
func follow(s *Story, command string) {
	s.Helper()
	if checkpoint, isRestore := strings.CutPrefix(command, "/goal restore "); isRestore {
		s.Restore(checkpoint)
		return
	}
	s.Files("src/sum.js", Fixed)
	s.Evaluator(Approve)
	s.Worker(Do(Goal("done", "id", "a")), Do(Audit))
	told := s.Send(ownValues.Replace(command))
	assert.NotContains(s, s.KindsTold(), "error", "%s: %s", command, told)
	assert.NotEmpty(s, told, command)
	if regexp.MustCompile(`^/goal (resume|accept|audit)`).MatchString(command) {
		assert.Regexp(s, "✓ Goal verified(, with missing proof accepted)?\n", told)
	}
}

func TestAProtectedFileIsExplainedToTheUserAndNotToTheWorker(t *testing.T) {
	s := tell(t)
	told := after(Checked+"--protect package.json Fix it", Do(Bash("echo >> package.json"), Fix))(s)
	s.Has(told, "The protected file package.json was changed.")
	s.Lacks(told, "call block")
	follow(s, advice(s, told, `/goal edit --rebaseline`))
	follow(s, resume)
}

func TestNoRoundIsCalledBetterThanFilesThatNobodyJudged(t *testing.T) {
	s := tell(t)
	s.Evaluator(Rule("no", "Strings are not refused."))
	reply, reached, _ := s.Held(Done)
	s.Worker(Do(Fix), Done, Do(Write("src/sum.js", Buggy+"// Worse.\n")), Done, Do(Write("src/sum.js", Fixed+"// Better.\n")), reply)
	s.Start(Automatic + "Fix it")
	reached()
	s.Esc()
	s.Settle()
	s.Has(s.Told(), "no audit has judged these files")
	s.Lacks(s.Told()+s.Send("/goal"), "Better     ")
}

func TestASyntaxErrorIsNotCountedAsOneTest(t *testing.T) {
	s := tell(t)
	s.Files(TestFile, KeepsZero+"test('keeps one', () => assert.equal(sum(1, 0), 1));\n", "package.json", `{"scripts": {"test": "node --test"}}`)
	told := after("/goal Fix it", Do(StartTests), Do(Write("src/sum.js", "exports.sum = (\n"), Audit))(s)
	s.Has(told, "now crash, or do not build or load", "SyntaxError")
	s.Lacks(told, "Broke 1 test")
	assert.Equal(t, 1, strings.Count(told, "Failing "), "the ending does not list the tests again")
}

func TestAFailureAboveATableReachesTheWorkerAndTheUser(t *testing.T) {
	s := tell(t)
	s.Files("run.sh", `echo "FAILED sum: got -1"; for i in $(seq 80); do echo "src/file$i.js     |  100.00 |  100.00 |  100.00 |"; done; exit 1`)
	told := after(`/goal --check "sh run.sh" Fix it`, Do(Audit))(s)
	s.Has(told, "FAILED sum: got -1")
	s.Has(Last(s.Results()), "FAILED sum: got -1", "src/file80.js")
}

func TestARenamedFolderIsNotOfferedAsAPlaceToGo(t *testing.T) {
	s := tell(t)
	s.Send(Checked + "Fix it")
	file := s.SessionFile()
	s.Quit()
	s.Sh("mv ../project ../renamed")
	s.Project = s.Dir + "/renamed"
	s.Open("--fork", file)
	s.Has(s.Send(resume), "no longer exists", "put it back")
	s.Has(s.Panel(), "no longer exists")
	s.Lacks(s.Panel()+s.Send("/goal"), resume, "open this session there")

	s.Quit()
	s.Sh("mv ../renamed ../project")
	s.Project = s.Dir + "/project"
	s.Open("--session", file)
	follow(s, resume)
}

func TestAnEvaluatorsErrorIsShownOnce(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string]string{"where it stops the goal": "", "where it is waited out": "--auto --retry 1s "} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Evaluator(Fail(402, "Out of credit"), Approve)
			assert.Equal(t, 1, strings.Count(after(Checked+flags+"Fix it", Do(Fix))(s), "Out of credit"), s.Told())
		})
	}
}

func TestARoundThatIsUndoneSaysWhatItBroke(t *testing.T) {
	s := tell(t).WithWarnings()
	told := after(Checked+"--keep-best "+Counted+"Clear the warnings", Do(Warnings(3), Write("src/sum.js", Buggy)))(s)
	s.Has(told, "was undone", "sum(2, 3) should be 5")
}

func TestAPausedDraftCanBeAccepted(t *testing.T) {
	s := tell(t)
	endings["a proposal"].reach(s)
	follow(s, advice(s, s.Send("/goal pause"), `/goal accept`))
}

func TestThePassCountsWhatItsEvaluatorSpent(t *testing.T) {
	s := tell(t)
	s.Files("src/sum.js", Fixed)
	s.Evaluator(func(r Request) Reply {
		reply := Approve(r)
		reply.Input = 50_000
		return reply
	})
	told := s.Send(Checked + "--audit-only Review it")
	s.Has(told, "Spent      50,0")
	s.Lacks(told, "/goal edit", "/goal diff")
}

func TestACheckThatTimesOutGetsLongerAndIsNotCalledFlaky(t *testing.T) {
	s := tell(t)
	told := after(`/goal --check "sleep 1.2" --check-timeout 1s Fix it`, Do(Fix))(s)
	follow(s, advice(s, told, `/goal edit --check-timeout \w+`))
	follow(s, resume)
	assert.Equal(t, "0", s.Get("audit.findings.#"))
}
