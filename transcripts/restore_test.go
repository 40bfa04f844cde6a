// After a long run the user can read the log, restore a round, write a report and verify a commit.
package transcripts_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestGoingBackToTheBestRound(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix), Done, Do(Write("src/sum.js", "broken(\n"), Write("notes.txt", "2")), Done, Do(Write("notes.txt", "3")))
	s.Evaluator(Rule("no", "Strings are not refused."), Approve)
	s.Has(s.Send(Automatic+"--rounds 3 Fix it"), "notes.txt (new), src/sum.js", "1: failed by the evaluator", "3: fail", "round 1 (checkpoint 1); the evaluator said: Strings are not refused.", "to put it back: /goal restore 1")
	assert.JSONEq(t, `[{"id": "start", "round": 0, "verdict": null}, {"id": "1", "round": 1, "verdict": "fail"},
		{"id": "2", "round": 2, "verdict": "fail"}, {"id": "3", "round": 3, "verdict": "fail"}]`, s.Get("checkpoints"))
	for _, entry := range s.Entries(`data.type=="checkpoint"`) {
		assert.Less(t, len(entry.Raw), 300)
	}
	s.Has(s.Send("/goal log"), "start", "2      round 2 · fail · 2 files changed")
	s.Has(s.Send("/goal diff 1"), "+"+strings.TrimSpace(Fixed))
	s.Has(s.Send("/goal diff"), "+broken(")
	s.Has(s.Send("/goal restore 9"), "no checkpoint")
	s.Has(s.Send("/goal undo"), "/goal restore start")

	s.Sh("echo mine > notes.txt")
	s.Has(s.Restore("1"), "notes.txt")
	s.Has(s.Told(), "To undo this: /goal restore 4")
	assert.Equal(t, "M src/sum.js", s.Sh("git status --porcelain"))
	s.Has(s.Send("/goal log"), "4      the files before the restore of checkpoint 1")
	s.Has(s.Send("/goal"), "Restored   checkpoint 1: failed by the evaluator")
	s.Lacks(s.Told(), "exited 1")
	s.Has(s.Send("/goal diff round 2"), "+broken(")
	s.Worker(Do(Audit))
	s.Send("/goal resume")
	s.Has(Last(s.Requests(Worker)).Body, "put the files back as they were in round 1")
	s.Lacks(Last(Last(s.Requests(Worker)).Texts("user")), "The audit failed")
	s.IsComplete()

	s.Sh("git commit -qam fix")
	s.Has(s.Restore("4"), "HEAD has moved")
	assert.Equal(t, "mine", s.Sh("cat notes.txt"))
	s.Quit()
	_, stderr, code := s.Headless("-c", "-p", "/goal restore start")
	assert.Equal(t, 1, code)
	s.Has(stderr, "nobody to ask")
	s.Sh("git clone -q . ../clone; git -C ../clone checkout -q HEAD~; " + pi.Binary() + " diff --to 3 | git -C ../clone apply; grep -q 3 ../clone/notes.txt")
	s.Open("-c")
	s.Send(Checked + "Another")
	s.Has(s.Send("/goal log"), "Earlier goals", "Fix it · verified")
}

func TestACutOffRestoreIsFinishedAroundTheUsersLaterEdit(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix, Write("a.js", "1")), Do(Goal("block", "note", "Stop")))
	s.Send(Checked + "Fix it")
	file := s.SessionFile()
	s.Quit()
	s.Headless("-c", "-p", "/goal restore start")
	// This leaves the session and the files as a crash after the first file would.
	session, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, os.Truncate(file, int64(bytes.LastIndex(session, []byte(`"done":true`)))))
	s.Files("src/sum.js", Fixed, "src/.pi-goal-restoring", "exports.s", "mine.txt", "mine")

	stdout, _, _ := s.Headless("-c", "-p", "/goal restore start")
	s.Has(stdout, "may be your own: mine.txt.")
	assert.Equal(t, "?? mine.txt", s.Sh("git status --short"))
}

func TestAVerifiedGoalAdmitsThatItsFilesHaveChanged(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix))
	s.Send(Checked + "Fix it")
	s.Has(s.Send("/goal audit"), "no file is seen to have changed")

	s.Worker(Do(Write("src/sum.js", Buggy+"// Again.\n")))
	s.Send("Change it back")
	s.Sees("/goal restore 1")
	s.Has(s.Panel(), "verified, but changed since", "Changed since the audit: src/sum.js")
	s.Has(s.Send("/goal report"), "**Caution:** these files have changed since the audit: src/sum.js")
	status, _, _ := s.CLI("status")
	s.Has(status, "verified, but changed since")
	s.Send("/goal audit")
	s.Stopped("unmet")
	s.Files("src/sum.js", Fixed+"// Rebased.\n")
	s.Send("/goal audit")
	s.IsComplete()
}

func TestABranchSaysThatTheFilesAreAnothers(t *testing.T) {
	s := tell(t)
	s.Env = append(s.Env, reportMoves)
	s.Extension("navigate")
	s.Worker(Do(Write("first.txt", "1")))
	s.Send(Checked + "Fix it")
	end := Last(s.Entries(`id`)).Get("id").Str
	s.Worker(Do(Write("first.txt", "2")))
	s.Send("/goal resume")
	s.Send("/go " + end)
	s.Sees("not as this branch left them")
	s.Has(s.Panel(), "/goal restore 1")
}

func TestTheReportHoldsFilesAndAmendments(t *testing.T) {
	s := tell(t)
	s.Send(`/goal --check "test -f ` + s.Project + `/absent" Fix it and document it`)
	s.Send(`/goal edit --check "` + Check + `"`)
	s.Worker(Do(Fix, Audit))
	s.Send("Skip the documentation")
	s.Files("../plan.md", "## Goal of this project\n")
	s.Has(s.Send("/goal report --to ../plan.md"), "is no report")
	s.Send("/goal report --to proof.md")
	s.Has(s.Send("/goal report --to proof.md"), "The report is in")
	s.Lacks(s.Sh("cat proof.md; rm proof.md"), "Caution")
	s.Send(`/goal report --to "../the proof.md"`)

	report := s.Sh("cat '../the proof.md'")
	s.Has(report, "- `src/sum.js` (changed)", "`test -f ./absent` after it had failed", "U1, the user's message: Skip the documentation")
	s.Lacks(report, s.Dir)
}

func TestThePrePushHookReadsTheCommit(t *testing.T) {
	s := tell(t)
	s.Files(".gitattributes", "*.txt text eol=crlf\n", "notes.txt", "one\r\n")
	s.Sh("git add -A; git commit -qm more; git init -q --bare ../remote; git remote add origin ../remote; touch scratch.md")
	s.Worker(Do(Fix))
	s.Send(`/goal --check "` + Check + ` && echo ran > coverage.out" Fix it`)
	s.IsComplete()
	// The hook is the one that the manual gives.
	s.Sh(`mkdir -p .git/hooks; sed -n '/^#!\/bin\/sh/,/^done/p' "` + pi.Root() + `/docs/use.md" > .git/hooks/pre-push; chmod +x .git/hooks/pre-push`)
	push := `PATH="` + pi.Root() + `/build:$PATH" git push -q origin HEAD:refs/heads/work`

	out, err := s.Shell(s.Ctx, push)
	require.Error(t, err)
	s.Has(out, "src/sum.js (differs)")
	s.Sh("git commit -qam fix; echo stray > stray.txt; " + push)
	_, stderr, code := s.CLI("verify")
	assert.Equal(t, 1, code)
	s.Has(stderr, "stray.txt (added)")
	s.Sh("git add stray.txt; git rm -q package.json; git commit -qm stray")
	_, stderr, _ = s.CLI("verify", "--commit", "HEAD")
	s.Has(stderr, "stray.txt (only in the commit)", "package.json (not in the commit)")
}

func TestACommitThatLacksPartOfTheWorkIsNotVerified(t *testing.T) {
	t.Parallel()
	const newFile = "echo 'exports.x = 1;  ' > src/new.js"
	for name, c := range map[string]struct{ before, work, command string }{
		"a formatter has written it too": {"", newFile, `/goal --suite none --check "echo >> new.js" Fix it`},
		"it was there before --since":    {newFile, "true", `/goal --suite none --check true --since HEAD Fix it`},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Sh(c.before)
			root := s.Project
			s.Project += "/src"
			s.Worker(Do(Bash("cd ..; echo >> src/sum.js; " + c.work)))
			s.Send(c.command)
			s.IsComplete()

			// Git runs a hook at the root, wherever the goal was set.
			s.Project = root
			s.Sh("git commit -qam fix")
			_, stderr, code := s.CLI("verify", "--commit", "HEAD")
			assert.Equal(t, 1, code)
			s.Has(stderr, "src/new.js (not in the commit)")
			s.Sh("git add -A; git commit -qm all; " + pi.Binary() + " verify --commit HEAD")
		})
	}
}

func TestEachRoundKeepsItsOwnResult(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix))
	s.Evaluator(Rule("no", "It is not documented."), Approve)
	s.Send(Checked + "Fix it")
	s.Has(s.Send("/goal resume"), "1: failed by the evaluator", "2: pass")
	s.Has(s.Send("/goal log"), "round 1 · failed by the evaluator", "round 2 · pass")
}

func TestAVerifiedGoalWithNoBudgetLeftStaysVerified(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix))
	s.Send(Checked + "--tokens 250 Fix it")
	s.Files("stray.txt", "")
	s.Has(s.Send("/goal audit"), "budget is spent")
	s.IsComplete()
}

func TestARaisedBudgetLeavesOneReason(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix), Do(Bash("true")))
	s.Has(s.Send(Checked+"--tokens 150 Fix it"), "Files      src/sum.js")
	s.Send("/goal edit --tokens 9000")
	s.Has(s.Send("/goal report"), "not complete: paused")
	assert.Equal(t, "user", s.Get("stop.reason"))
}

func TestARoundThatCouldNotBeKeptIsToldOfAndRefused(t *testing.T) {
	s := tell(t)
	packs := s.Cache() + "/workspaces/*/objects"
	// A file in place of its folder of packs keeps even root from writing to the store.
	fill := Bash("cd " + packs + "; mv pack kept; touch pack")
	s.Worker(Do(Write("notes.txt", "1")), Done, Do(Write("notes.txt", "2"), fill))
	assert.Equal(t, 1, strings.Count(s.Send(Automatic+"--rounds 2 Fix it"), "The files of round 2 could not be kept"))
	s.Sh("cd " + packs + "; rm pack; mv kept pack")

	s.Has(s.Send("/goal restore round 2"), "No copy of the files could be kept in round 2")
	s.Has(s.Send("/goal log"), "round 2 · fail · its files could not be kept")
	assert.Equal(t, "2", s.Sh("cat notes.txt"))
	s.Restore("1")
	assert.Equal(t, "1", s.Sh("cat notes.txt"))
}

func TestACommitIsLookedForAmongTheProjectsPasses(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix))
	s.Send(Checked + "Fix it")
	s.Sh("git commit -qam fix")
	s.Worker(Do(Write("src/sum.js", Buggy)))
	s.Send(Checked + "Break it")
	s.Open()
	s.Send("Hello")

	stdout, stderr, code := s.CLI("verify", "--commit", "HEAD")
	require.Zero(t, code, stderr)
	s.Has(stdout, "goal: Fix it")
	for _, args := range [][]string{{"verify", "--commit", "HEAD~"}, {"verify"}} {
		_, stderr, code = s.CLI(args...)
		assert.Equal(t, 1, code)
		s.Has(stderr, "the goal is active, not complete")
	}
}

func TestACommitNeedsAFixtureThatIsNamedLikeALog(t *testing.T) {
	s := tell(t)
	s.Sh("git rm -q .gitignore; git commit -qm less")
	s.Worker(Do(Fix, Write("test/access.log", "GET /"), Write("server.log", "started")))
	s.Send(`/goal --check "` + Check + ` && echo ran > test/run.log" Fix it`)
	s.Sh("git commit -qam fix")
	s.Open()
	s.Send("Hello")

	_, stderr, code := s.CLI("verify", "--commit", "HEAD")
	assert.Equal(t, 1, code)
	s.Has(stderr, "test/access.log (not in the commit)")
	s.Sh("git add test/access.log; git commit -qm fixture; " + pi.Binary() + " verify --commit HEAD; " + pi.Binary() + " verify")
}
