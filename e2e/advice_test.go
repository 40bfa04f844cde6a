// Each ending is reached in real Pi, and then each command on its card is typed.
package e2e_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/e2e/scripted"
)

// advised matches a command on a card, which goes on to the end of its line.
var advised = regexp.MustCompile(`/goal\b.*`)

// ownValues are what a user would put in place of the words in capitals.
var ownValues = strings.NewReplacer("CMD", `"`+check+`"`, "TEXT", "Use a plus", "PROVIDER/MODEL", "scripted/judge")

type ending struct {
	headline string
	// reach returns what the user was told on the way.
	reach  func(*story) string
	advice []string
}

// after returns the reach of an ending to which one command and the worker's replies lead.
func after(command string, replies ...Script) func(*story) string {
	return func(s *story) string {
		s.worker(replies...)
		return s.send(command)
	}
}

// judged is [after] for a worker that fixes the bug, before the given evaluator.
func judged(evaluator Script) func(*story) string {
	return func(s *story) string {
		s.evaluator(evaluator)
		return after(checked+"Fix it", Do(fix))(s)
	}
}

// cutInto returns the reach of an ending that the user brings about while the worker waits for its model.
func cutInto(stop func(*story)) func(*story) string {
	return func(s *story) string {
		reply, reached, release := s.held(done)
		s.worker(reply)
		s.start(automatic + "Fix it")
		reached()
		stop(s)
		release()
		s.settle()
		return s.told()
	}
}

const (
	resume     = "/goal resume"
	resumeAuto = "/goal resume --auto"
	hint       = "/goal resume --hint TEXT"
)

var endings = map[string]ending{
	"a pass":      {"✓ Goal verified", after(checked+"Fix it", Do(fix)), []string{"/goal diff", "/goal report"}},
	"a failure":   {"the audit failed", after(checked + "Fix it"), []string{resume, resumeAuto}},
	"a pause":     {"paused", cutInto(func(s *story) { s.start("/goal pause") }), []string{resume}},
	"Esc":         {"the run was aborted", cutInto((*story).esc), []string{resume}},
	"a message":   {"interrupted", cutInto(func(s *story) { s.call("steer", Fields{"message": "Wait"}) }), []string{resume}},
	"a stall":     {"the work has stalled", after(automatic + "Fix it"), []string{resume, hint}},
	"a question":  {"the worker has a question", after(automatic+"Fix it", Do(Goal("block", "note", "How?"))), []string{hint}},
	"a deadlock":  {"the work is blocked", after(checked+"Fix it", Do(plan(Fields{"id": "a", "check": check}), Goal("fail", "id", "a", "note", "No"))), []string{resume, hint}},
	"a proposal":  {"the worker has a proposal", after(checked+"--draft Fix it", Do(Goal("propose", "require", []string{"It adds"}))), []string{"/goal accept"}},
	"a doubt":     {"the evaluator cannot tell", judged(Rule("unknown", "No log.")), []string{resume}},
	"no verdict":  {"the audit has no verdict", judged(Say("Looks good")), []string{"/goal audit", "/goal edit --auditor PROVIDER/MODEL"}},
	"a 429":       {"the model's provider failed", after(checked+"Fix it", Fail(429, "Quota exceeded")), []string{resume, resumeAuto + " --retry 1h"}},
	"only audits": {"the audit failed", after(checked + "--audit-only Fix it"), []string{"/goal audit", resume + " --audit-only=false"}},
	"two budgets": {
		"out of budget", after(checked+"--tokens 500 --cost 0.0005 Fix it", Do(Bash("echo 1")), Do(Bash("echo 2")), Do(Bash("echo 3")), Do(Bash("echo 4")), Do(Bash("echo 5"))),
		[]string{resume + " --tokens 1,000 --cost $0.01"},
	},
	"a gap": {"the tests leave 1 gap", func(s *story) string {
		s.files(testFile, adds, "package.json", `{"scripts": {"test": "echo migrate; node --test"}}`)
		return after("/goal Fix it", Do(fix, audit))(s)
	}, []string{`/goal audit --suite "npm test"`, "/goal accept"}},
	"a worse round": {"out of rounds", func(s *story) string {
		s.evaluator(Rule("no", "Strings are not refused."))
		return after(automatic+"--rounds 2 Fix it", Do(fix), done, Do(Write("src/sum.js", "broken(\n")))(s)
	}, []string{"/goal restore 1", resume}},
}

func TestEveryPieceOfAdviceWorksWhenTyped(t *testing.T) {
	t.Parallel()
	for name, e := range endings {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.extension("navigate")
			told := e.reach(s)
			headlines := regexp.MustCompile(`(?m)^. Goal (verified|not complete).*`).FindAllStringIndex(told, -1)
			require.Len(t, headlines, 1, told)
			s.has(told[headlines[0][0]:headlines[0][1]], e.headline)
			require.Equal(t, e.advice, advised.FindAllString(told[headlines[0][0]:], -1), told)

			end := last(s.entries("id")).Get("id").Str
			for _, command := range e.advice {
				s.follow(command)
				s.send("/go " + end)
			}
		})
	}
}

// follow types a piece of advice, once the bug is fixed. Advice that goes on with the goal must lead to a pass.
func (s *story) follow(command string) {
	s.Helper()
	if checkpoint, isRestore := strings.CutPrefix(command, "/goal restore "); isRestore {
		s.restore(checkpoint)
		return
	}
	s.files("src/sum.js", fixed)
	s.evaluator(Approve)
	s.worker(Do(Goal("done", "id", "a")), Do(audit))
	told := s.send(ownValues.Replace(command))
	assert.NotContains(s, s.shown(s.heard, "notify", "notifyType"), "error", "%s: %s", command, told)
	assert.NotEmpty(s, told, command)
	if regexp.MustCompile(`^/goal (resume|accept|audit)`).MatchString(command) {
		assert.Regexp(s, "✓ Goal verified(, with 1 accepted gap)?\n", told)
	}
}

func TestAProtectedFileIsExplainedToTheUserAndNotToTheWorker(t *testing.T) {
	s := tell(t)
	told := after(checked+"--protect package.json Fix it", Do(Bash("echo >> package.json"), fix))(s)
	s.has(told, "The protected file package.json was changed.")
	s.lacks(told, "call block")
	s.follow(s.advice(told, `/goal edit --rebaseline`))
	s.follow(resume)
}

func TestNoRoundIsCalledBetterThanFilesThatNobodyJudged(t *testing.T) {
	s := tell(t)
	s.evaluator(Rule("no", "Strings are not refused."))
	reply, reached, _ := s.held(done)
	s.worker(Do(fix), done, Do(Write("src/sum.js", buggy+"// Worse.\n")), done, Do(Write("src/sum.js", fixed+"// Better.\n")), reply)
	s.start(automatic + "Fix it")
	reached()
	s.esc()
	s.settle()
	s.has(s.told(), "no audit has judged these files")
	s.lacks(s.told()+s.send("/goal"), "Better     ")
}

func TestASyntaxErrorIsNotCountedAsOneTest(t *testing.T) {
	s := tell(t)
	s.files(testFile, keepsZero+"test('keeps one', () => assert.equal(sum(1, 0), 1));\n", "package.json", `{"scripts": {"test": "node --test"}}`)
	told := after("/goal Fix it", Do(start), Do(Write("src/sum.js", "exports.sum = (\n"), audit))(s)
	s.has(told, "now crash, or do not build or load", "SyntaxError")
	s.lacks(told, "Broke 1 test")
	assert.Equal(t, 1, strings.Count(told, "Failing "), "the ending does not list the tests again")
}

func TestAFailureAboveATableReachesTheWorkerAndTheUser(t *testing.T) {
	s := tell(t)
	s.files("run.sh", `echo "FAILED sum: got -1"; for i in $(seq 80); do echo "src/file$i.js     |  100.00 |  100.00 |  100.00 |"; done; exit 1`)
	told := after(`/goal --check "sh run.sh" Fix it`, Do(audit))(s)
	s.has(told, "FAILED sum: got -1")
	s.has(last(s.results()), "FAILED sum: got -1", "src/file80.js")
}

func TestARenamedFolderIsNotOfferedAsAPlaceToGo(t *testing.T) {
	s := tell(t)
	s.send(checked + "Fix it")
	file := s.sessionFile()
	s.quit()
	s.sh("mv ../project ../renamed")
	s.Project = s.Dir + "/renamed"
	s.open("--fork", file)
	s.has(s.send(resume), "no longer exists", "put it back")
	s.has(s.panel(), "no longer exists")
	s.lacks(s.panel()+s.send("/goal"), resume, "open this session there")

	s.quit()
	s.sh("mv ../renamed ../project")
	s.Project = s.Dir + "/project"
	s.open("--session", file)
	s.follow(resume)
}

func TestAnEvaluatorsErrorIsShownOnce(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string]string{"where it stops the goal": "", "where it is waited out": "--auto --retry 1s "} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.evaluator(Fail(402, "Out of credit"), Approve)
			assert.Equal(t, 1, strings.Count(after(checked+flags+"Fix it", Do(fix))(s), "Out of credit"), s.told())
		})
	}
}

func TestARoundThatIsUndoneSaysWhatItBroke(t *testing.T) {
	s := tell(t).withWarnings()
	told := after(checked+"--keep-best "+counted+"Clear the warnings", Do(warnings(3), Write("src/sum.js", buggy)))(s)
	s.has(told, "was undone", "sum(2, 3) should be 5")
}

func TestAPausedDraftCanBeAccepted(t *testing.T) {
	s := tell(t)
	endings["a proposal"].reach(s)
	s.follow(s.advice(s.send("/goal pause"), `/goal accept`))
}

func TestThePassCountsWhatItsEvaluatorSpent(t *testing.T) {
	s := tell(t)
	s.files("src/sum.js", fixed)
	s.evaluator(func(r Request) Reply {
		reply := Approve(r)
		reply.Input = 50_000
		return reply
	})
	told := s.send(checked + "--audit-only Review it")
	s.has(told, "Spent      50,0")
	s.lacks(told, "/goal edit", "/goal diff")
}

func TestACheckThatTimesOutGetsLongerAndIsNotCalledFlaky(t *testing.T) {
	s := tell(t)
	told := after(`/goal --check "sleep 1.2" --check-timeout 1s Fix it`, Do(fix))(s)
	s.follow(s.advice(told, `/goal edit --check-timeout \w+`))
	s.follow(resume)
	assert.Equal(t, "0", s.get("audit.findings.#"))
}
