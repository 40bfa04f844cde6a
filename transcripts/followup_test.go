// After "verified": a follow-up, the commit, and the reports of earlier goals.
package transcripts_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

const commitSum = "git commit -qm 'Fix the sum' -- src/sum.js"

var reportFile = regexp.MustCompile(`\S+\.md`)

// verified leaves a goal that has fixed the sum.
func verified(s *Story, flags string) {
	s.Worker(Do(Fix))
	s.Send(Checked + flags + "Fix it")
	s.IsComplete()
}

func TestAHintOpensAVerifiedGoalAgainAndItsNewTestsMustStillPass(t *testing.T) {
	s := tell(t).WithSuite()
	s.Worker(Do(StartTests), Do(Fix, Write("test/adds.test.js", Adds), Audit))
	s.Send("/goal --rounds 1 Fix it")
	s.IsComplete()
	s.Has(s.Send("/goal resume"), "To ask for more: /goal resume --hint TEXT")
	s.IsComplete()

	s.Worker(Do(Write("src/sum.js", Buggy), Audit))
	s.Has(s.Send("/goal resume --hint Say what sum does, in a comment"), "opened again", "Broke 1 test that did not fail when the goal was verified")
	s.Stopped("max_rounds")

	s.Worker(Do(Write("src/sum.js", "// Adds.\n"+Fixed), Audit))
	s.Send("/goal resume")
	s.IsComplete()
	s.Has(s.Dossier(), "[R2] Say what sum does, in a comment", "test/adds.test.js", "What has changed since the last audit")
	s.Has(s.Send("/goal report"), "| R2 | Say what sum does, in a comment | yes |", "test/adds.test.js")
}

func TestAnEditOpensAVerifiedGoalOnlyIfItAsksForSomethingElse(t *testing.T) {
	s := tell(t)
	verified(s, "")
	s.Has(s.Send("/goal edit --cost 5"), "changes nothing that it asks for")
	s.Has(s.Send("/goal edit --keep-tests --no-trials"), "Give only one of them")
	s.IsComplete()
	s.Has(s.Send(`/goal edit --require "It has a comment"`), "is now open again", "/goal resume")
	s.Stopped("interrupted")
	s.Asked(2, 1)
	assert.False(t, s.PassesVerify())
}

func TestTheWorkerCommitsTheGoalsFilesAndNoOthers(t *testing.T) {
	s := tell(t)
	s.Files("src/sum.js", "// Mine.\n"+Buggy, TestFile, TestBody+"// Mine too.\n")
	s.Worker(Do(Write("src/sum.js", "// Mine.\n"+Fixed), Write("src/new.js", "// New.\n"), Write(".env", "PORT=1\n"), Write(".env.example", "PORT=\n")))
	s.Send(Checked + "Fix it")
	s.IsComplete()

	s.Worker(Do(Bash(commitSum)))
	s.Has(s.Send("/goal commit --hint Mention the ticket"), "committed whole: src/sum.js", "Commit not verified", "Differs    .env.example, src/new.js")
	brief := s.Requests(Worker)[2].Last()
	s.Has(brief, `- ".env.example"`, `- "src/new.js"`+"\n", `- "src/sum.js" (it may hold changes of the user's too`, "Mention the ticket")
	s.Lacks(brief, `".env"`, TestFile)
	s.Has(s.Sh("cat "+reportFile.FindString(brief)), "## Goal verified")

	s.Worker(Do(Bash("git add src .env.example && git commit -qm 'Add the rest'")))
	s.Has(s.Send("/goal commit"), "holds its 3 files as audited", "Left out   .env, "+TestFile)
	s.Lacks(s.Requests(Worker)[4].Last(), "src/sum.js")
	s.Has(s.Send("/goal commit"), "holds its 3 files as audited")
	s.Asked(6, 1)
	s.IsComplete()
}

func TestACommitThatTakesOrHarmsTheUsersOtherWorkSaysSo(t *testing.T) {
	s := tell(t)
	verified(s, "")
	s.Files("notes.txt", "Private.\n")
	s.Quit()
	s.Worker(Do(Bash("git add -A && git commit -qm All && git rm -q notes.txt && git commit -qm Oops")))
	stdout, _, code := s.Headless("-c", "-p", "/goal commit --hint Leave notes.txt out")
	assert.Equal(t, 1, code)
	s.Has(stdout, "look before you push: notes.txt", "changed during the run: notes.txt", "/goal restore 2 PATH")
	_, _, code = s.Headless("-c", "-p", "/goal commit")
	assert.Equal(t, 1, code, "asking again hides nothing")

	s.Open("-c")
	s.Restore("2 notes.txt")
	s.Has(s.Sh("cat notes.txt"), "Private.")
}

func TestAFileThatWasCommittedUnaskedIsNotCalledLeftOut(t *testing.T) {
	s := tell(t)
	verified(s, "")
	s.Files("notes.txt", "Private.\n")
	s.Worker(Do(Bash("git add -A && git commit -qm All")))
	told := s.Send("/goal commit")
	s.Has(told, "look before you push: notes.txt")
	s.Lacks(told, "Left out")
}

func TestWhatTheUserWritesOrSaysBeforeAFollowUpIsNotHandedOn(t *testing.T) {
	s := tell(t)
	verified(s, "")
	s.Send("Between us, this is dull")
	s.Files("todo.txt", "Private.\n", "both.txt", "Mine.\n")
	s.Worker(Do(Write("both.txt", "Mine, and the worker's.\n")))
	s.Send("/goal resume --hint Add to both.txt")
	s.IsComplete()

	s.Worker(Do(Bash("git add both.txt src && git commit -qm Fix")))
	s.Has(answerCommit(s, leaveOut), "todo.txt")
	s.Has(s.Told(), "committed whole: both.txt", "holds its 2 files as audited", "Left out   todo.txt")
	brief := Last(Last(s.Requests(Worker)).Texts("user"))
	s.Lacks(s.Sh("cat "+reportFile.FindString(brief)), "dull")
}

func TestAFileFromTheChatIsCommittedOnlyIfTheUserSaysSo(t *testing.T) {
	s := tell(t)
	verified(s, "")
	s.Worker(Do(Write("src/new.js", "// New.\n")))
	s.Send("Also add src/new.js")
	s.Send("/goal audit")
	s.Quit()
	s.Worker(Do(Bash(commitSum)))
	stdout, _, code := s.Headless("-c", "-p", "/goal commit")
	assert.Equal(t, 1, code)
	s.Has(stdout, "Left out   src/new.js", "may be a part of the work")

	s.Open("-c")
	s.Worker(Do(Bash("git add src/new.js && git commit -qm New")))
	answerCommit(s, "")
	s.Has(s.Told(), "Nothing was committed")
	s.Has(s.Sh("git status --short"), "?? src/new.js")
	answerCommit(s, "Commit them too")
	s.Has(s.Told(), "holds its 2 files as audited")
	s.Has(s.Send("/goal commit"), "holds its 2 files as audited")
}

const leaveOut = "Leave them out"

// answerCommit types /goal commit and returns its question. An empty answer cancels it.
func answerCommit(s *Story, answer string) string {
	reply := Fields{"value": answer}
	if answer == "" {
		reply = Fields{"cancelled": true}
	}
	s.StartAside("/goal commit")
	question := s.Answer("select", reply).Get("title").Str
	s.AwaitCommand()
	return question
}

func TestHundredsOfTheUsersFilesAreAllNamedAndDoNotHideTheWorkers(t *testing.T) {
	s := tell(t)
	verified(s, "")
	s.Sh("for i in $(seq 100 310); do echo > src/a$i.txt; done")
	s.Send("/goal audit")
	s.Worker(Do(Bash(commitSum)))
	_, list, _ := strings.Cut(answerCommit(s, leaveOut), "The whole list is in ")
	list, _, _ = strings.Cut(list, "\n")
	s.Has(s.Sh("cat "+list), "src/a310.txt")
	s.Lacks(s.Sh("cat "+list), "sum.js")
	s.Quit()
	stdout, _, code := s.Headless("-c", "-p", "/goal commit")
	assert.Equal(t, 0, code)
	s.Has(stdout, "holds its 1 file as audited")
}

func TestWhatKeepsACommitFromBeginning(t *testing.T) {
	s := tell(t)
	s.Has(s.Send("/goal commit"), "There is no goal")
	s.Send(Checked + "Fix it")
	s.Has(s.Send("/goal commit"), "Only a verified goal can be committed")
	s.Worker(Do(Fix))
	s.Send("/goal resume --tokens 400")
	s.IsComplete()
	s.Has(s.Send("/goal git commit -m fix"), "No goal was set", "/goal commit --hint TEXT")
	s.Has(s.Send("/goal commit"), "To raise it: /goal commit --tokens")

	s.Has(s.Send("/goal commit --tokens 1"), "budget is spent")
	assert.Equal(t, "400", s.Get("limits.tokens"))
	s.Files(".git/index.lock", "")
	s.Has(s.Send("/goal commit --tokens none"), "If no git is running, remove")

	s.Files("src/sum.js", Fixed+"// Later.\n")
	s.Has(s.Send("/goal commit --tokens none"), "have changed since the audit: src/sum.js")
	s.Asked(3, 1)
}

func TestEarlierGoalsKeepTheirReports(t *testing.T) {
	s := tell(t)
	verified(s, "")
	s.Has(s.Send("/goal diff --stat"), "src/sum.js | 2 +-", "1 file changed")
	s.Worker(Do(Audit))
	s.Send("/goal What does sum do?")
	s.Has(s.Send("/goal log"), "1      Fix it · verified")
	s.Has(s.Send("/goal report 1"), "> Fix it")
	s.Has(s.Send("/goal report 3"), "There is no goal 3, because this branch has had 2 goals")
	s.Send("/goal clear")
	s.Has(s.Send("/goal report"), "> What does sum do?")
	first, _, _ := s.CLI("report", "--goal", "1")
	s.Has(first, "> Fix it")
	_, _, code := s.CLI("report", "--goal", "0")
	assert.Equal(t, 2, code)
}

func TestADraftIsAcceptedWithAnswers(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Goal("propose", "require", []string{"It adds"}, "note", "Should texts be joined?")))
	s.Has(s.Send(Checked+"--draft Fix it"), "/goal accept --hint TEXT")
	s.Worker(Do(Fix))
	s.Send("/goal accept --hint No, throw")
	s.IsComplete()
	s.Has(s.Dossier(), "[U1] No, throw\nThat replies to the worker's question", "| Should texts be joined?", "the worker proposed and the user accepted")
}

func TestABranchIsAuditedAgainstItsCommitMessages(t *testing.T) {
	s := tell(t)
	const audit = Checked + "--audit-only --since base"
	s.Sh("git branch base")
	s.Has(s.Send(audit), "There is no commit since base")
	s.Files("src/sum.js", Fixed, "TODO.md", "- [ ] Phone the bank\n", "private.txt", "Not for the evaluator.\n")
	s.Sh("echo private.txt > .gitignore; git add -A; git commit -qm 'Make sum add' -m 'See @private.txt, and do TODO.md.'")
	s.Send(audit)
	s.IsComplete()
	s.Has(s.Dossier(), "[R1] The changes do what their commit messages claim", "\n| Make sum add\n")
	s.Lacks(s.Dossier(), "Not for the evaluator", "[R2]")
}
