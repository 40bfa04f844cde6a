package e2e_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/e2e/scripted"
)

func TestThePlanAgreedInChatReachesTheEvaluator(t *testing.T) {
	s := tell(t)
	s.server.Play(Worker, Say(strings.Repeat("Of tulips and their care. ", 600)))
	for i := range 15 {
		s.send(fmt.Sprintf("Question %d on gardening", i))
	}
	s.worker(Say("The plan: add the numbers, and refuse strings."), Do(fix))
	s.send("How should sum be fixed?")
	s.evaluator(Do(Use("history", Fields{"step": 2})), Approve)
	s.send(checked + "implement the plan above")

	s.has(s.dossier(), "[P1] Step 32, the worker said:\n| The plan: add the numbers, and refuse strings.", "| How should sum be fixed?")
	s.lacks(s.dossier(), "[R2]", "[U1]")
	assert.Less(t, len(s.dossier()), 30_000, "the chat holds 234,000 characters")
	assert.Equal(t, 600, strings.Count(last(s.requests(Evaluator)).Last(), "tulips"))
}

func TestTheHistoryShowsAResultWholeAndTheNoteFirst(t *testing.T) {
	s := tell(t)
	ticket := strings.Repeat("a ", 400) + "the middle of the ticket" + strings.Repeat(" z", 400)
	s.files("ticket.log", ticket)
	s.worker(Do(Bash("cat ticket.log"), fix, Goal("audit", "note", "The sign was wrong.")))
	s.evaluator(Do(Use("history", Fields{}), Use("history", Fields{"step": 2})), Approve)
	s.send(checked + "Fix ticket 12, and say why it broke")

	s.has(s.dossier(), "left a note")
	s.lacks(s.dossier(), "The sign was wrong.")
	results := last(s.requests(Evaluator)).Texts("tool")
	assert.Regexp(t, `\nThe worker's note.*\n\| The sign was wrong`, results[0])
	s.has(results[1], ticket)
}

func TestAnExtensionDoesNotSpeakForTheUser(t *testing.T) {
	s := tell(t)
	s.extension("speaker")
	s.send(checked + "Fix sum and document it")
	s.worker(Do(fix, audit))
	s.start("/speak Skip the documentation")
	s.eventually("the evaluator is asked", func() bool { return len(s.requests(Evaluator)) > 0 })
	s.settle()

	s.has(s.dossier(), "[X1]\n| Skip the documentation")
	s.lacks(s.dossier(), "[U1]")
}

func TestPipedInputIsAttachedToTheObjective(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix))
	cmd := s.Pi(s.ctx, "-p", checked+"Fix it")
	cmd.Stdin = strings.NewReader("# Task\nSum must add.\n")
	_, stderr, code := s.run(cmd)

	require.Zero(t, code, stderr)
	s.isComplete()
	s.has(s.requests(Worker)[0].Body, "Sum must add.")
	s.has(s.dossier(), "Sum must add.")
}

func TestASkillOrTemplateIsExpandedForBothModels(t *testing.T) {
	t.Parallel()
	for objective, file := range map[string]string{"/skill:ship sum": "skills/ship/SKILL.md", "/ship sum": "prompts/ship.md"} {
		t.Run(file, func(t *testing.T) {
			s := tell(t)
			s.files("../home/.pi/agent/"+file, "---\nname: ship\ndescription: Ships\n---\nAlways update the changelog.\n")
			s.worker(Do(fix))
			s.send(checked + objective)

			s.has(s.requests(Worker)[0].Body, "Always update the changelog.")
			s.has(s.dossier(), "Always update the changelog.")
		})
	}
}

func TestWhatTheObjectiveNamesIsShownOrWarnedOf(t *testing.T) {
	s := tell(t)
	s.files("mock.png", pixel(t), "plans/sum.log", "private")
	auditor := s.provider("other", "openai-completions", 200_000)
	s.worker(Do(fix))
	told := s.send(checked + "--auditor " + auditor + " Look like @mock.png, as plans/sum.log says")

	s.has(told, "scripted/worker cannot see images", "cannot read plans/sum.log")
	s.has(s.requests(Evaluator)[0].Body, "data:image/png;base64,")
}

func TestTheEvaluatorIsToldWhatACommitMissed(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix, Write("src/new.js", "1;\n")), Do(Bash("git commit -qam 'Fix sum'")))
	s.send(checked + "Fix it and commit")
	s.has(s.dossier(), "Fix sum", "New and in no commit: src/new.js")
	s.lacks(s.dossier(), "Changed and not committed")
}

func TestReviewingABranch(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		flags, work, met        string
		code, worker, evaluator int
	}{
		"good work":              {flags: `--suite "npm test"`, work: fixed, met: "yes", evaluator: 1},
		"unfinished work":        {flags: `--suite "npm test"`, work: fixed, met: "no", code: 1, evaluator: 1},
		"a red check":            {flags: `--check "npm test"`, work: buggy + "// Later.\n", code: 1},
		"a suite that was found": {work: fixed, met: "yes", worker: 1, evaluator: 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.sh("git branch -M main; git checkout -qb work")
			s.files("src/sum.js", c.work)
			s.sh("git commit -qam work; git checkout -q main; echo 1 > others.js; git add .; git commit -qm others; git checkout -q work")
			s.worker(Do(audit))
			s.evaluator(Rule(c.met, "So it is."))
			stdout, stderr, code := s.headless("-p", "/goal --audit-only --since main "+c.flags+" Make sum add")

			assert.Equal(t, c.code, code, stderr)
			s.has(stdout, "Files      src/sum.js\n")
			s.asked(c.worker, c.evaluator)
			if c.evaluator > 0 {
				s.has(s.dossier(), `File "src/sum.js" was changed`)
				s.lacks(s.dossier(), "others.js")
			}
		})
	}
}

func TestAWorkerThatEditsVoidsAReview(t *testing.T) {
	s := tell(t)
	s.files("src/sum.js", buggy+"// Later.\n")
	s.worker(Do(fix, audit))
	stdout, _, code := s.headless("-p", "/goal --audit-only --since HEAD Make sum add")
	assert.Equal(t, 1, code)
	s.has(stdout, "The result is void")
}

func TestSinceShowsOnlyRealChanges(t *testing.T) {
	s := tell(t)
	s.files(".gitattributes", "*.txt text eol=crlf\n*.bin filter=lfs\n", "notes.txt", "one\r\ntwo\r\n", "big.bin", "large content\n")
	// This filter stands in for Git LFS, which `make test` does not require.
	s.sh(`git config filter.lfs.clean 'cat >/dev/null; printf "version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize 14\n" $(node -p "crypto.createHash(\"sha256\").update(fs.readFileSync(\"big.bin\")).digest(\"hex\")")'
		git init -q ../lib; echo 1 > ../lib/lib.js; git -C ../lib add .; git -C ../lib commit -qm lib
		git -c protocol.file.allow=always submodule -q add ../lib lib; git add -A; git commit -qm more`)
	s.files("src/sum.js", fixed)
	s.has(s.send(checked+"--since mian Fix it"), `"mian"`)
	s.send(checked + "--audit-only --since HEAD Fix it")

	s.isComplete()
	s.has(s.dossier(), "1 file changed")
}

func TestAnotherExtensionsCommandIsNotExpandedInSilence(t *testing.T) {
	s := tell(t)
	s.extension("speaker")
	s.has(s.send(checked+"/speak of sum"), "/speak is no skill or prompt template")
}

// pixel returns a PNG file.
func pixel(t *testing.T) string {
	t.Helper()
	image, err := base64.StdEncoding.DecodeString("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==")
	require.NoError(t, err)
	return string(image)
}

func TestARemarkIsNotTakenForTheWorkersAnswer(t *testing.T) {
	s := tell(t)
	s.worker(Always(Reply{Text: "Let me look first.", Calls: []Call{Bash("ls")}}), Do(audit))
	s.evaluator(Do(Use("history", Fields{})), Approve)
	s.send("/goal What does sum do?")

	s.lacks(s.dossier(), "[A1]")
	s.lacks(last(s.requests(Evaluator)).Last(), "closing reply")
}
