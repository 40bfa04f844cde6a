package e2e_test

import (
	"bytes"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
)

// restore types /goal restore and agrees. It returns the question.
func (s *story) restore(id string) string {
	s.startAside("/goal restore " + id)
	question := s.answer("confirm", Fields{"confirmed": true})
	s.sees("Restored checkpoint " + strings.Fields(id)[0])
	return question.Get("message").Str
}

func TestGoingBackToTheBestRound(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix), done, Do(Write("src/sum.js", "broken(\n"), Write("notes.txt", "2")), done, Do(Write("notes.txt", "3")))
	s.evaluator(Rule("no", "Strings are not refused."), Approve)
	s.has(s.send(automatic+"--rounds 3 Fix it"), "notes.txt (new), src/sum.js", "1: failed by the evaluator", "3: fail", "round 1 (checkpoint 1); the evaluator said: Strings are not refused.", "to put it back: /goal restore 1")
	assert.JSONEq(t, `[{"id": "start", "round": 0, "verdict": null}, {"id": "1", "round": 1, "verdict": "fail"},
		{"id": "2", "round": 2, "verdict": "fail"}, {"id": "3", "round": 3, "verdict": "fail"}]`, s.get("checkpoints"))
	for _, entry := range s.entries(`data.type=="checkpoint"`) {
		assert.Less(t, len(entry.Raw), 300)
	}
	s.has(s.send("/goal log"), "start", "2      round 2 · fail · 2 files changed")
	s.has(s.send("/goal diff 1"), "+"+strings.TrimSpace(fixed))
	s.has(s.send("/goal diff"), "+broken(")
	s.has(s.send("/goal restore 9"), "no checkpoint")
	s.has(s.send("/goal undo"), "/goal restore start")

	s.sh("echo mine > notes.txt")
	s.has(s.restore("1"), "notes.txt")
	s.has(s.told(), "To undo this: /goal restore 4")
	assert.Equal(t, "M src/sum.js", s.sh("git status --porcelain"))
	s.has(s.send("/goal log"), "4      the files before the restore of checkpoint 1")
	s.has(s.send("/goal"), "Restored   checkpoint 1: failed by the evaluator")
	s.lacks(s.told(), "exited 1")
	s.has(s.send("/goal diff round 2"), "+broken(")
	s.worker(Do(audit))
	s.send("/goal resume")
	s.has(last(s.requests(Worker)).Body, "put the files back as they were in round 1")
	s.lacks(last(last(s.requests(Worker)).Texts("user")), "The audit failed")
	s.isComplete()

	s.sh("git commit -qam fix")
	s.has(s.restore("4"), "HEAD has moved")
	assert.Equal(t, "mine", s.sh("cat notes.txt"))
	s.quit()
	_, stderr, code := s.headless("-c", "-p", "/goal restore start")
	assert.Equal(t, 1, code)
	s.has(stderr, "nobody to ask")
	s.sh("git clone -q . ../clone; git -C ../clone checkout -q HEAD~; " + pi.Binary() + " diff --to 3 | git -C ../clone apply; grep -q 3 ../clone/notes.txt")
	s.open("-c")
	s.send(checked + "Another")
	s.has(s.send("/goal log"), "Earlier goals", "Fix it · verified")
}

func TestARestoreThatIsKilledIsToldOfAndFinished(t *testing.T) {
	s := tell(t)
	s.worker(Do(Bash("mkdir many; cd many; seq 3000 | xargs touch; seq 3000 | xargs -n 500 sh -c 'for f in $0 $@; do echo $f > $f; done'")))
	s.send(checked + "Fix it")
	s.restore("start")
	var plugins []int
	s.eventually("a plugin runs", func() bool { plugins = s.pi().Plugins(s.ctx); return len(plugins) == 1 })
	s.startAside("/goal restore 1")
	s.answer("confirm", Fields{"confirmed": true})
	s.await(func(e gjson.Result) bool { return strings.Contains(e.Raw, "restoring the files") })
	require.NoError(t, pi.Signal(plugins[0], syscall.SIGKILL))
	s.sees("/goal failed")

	s.has(s.send("/goal"), "A restore was cut off", "to finish it: /goal restore 1")
	s.startAside("/goal restore 1")
	// Nothing is asked if the kill came after the last file.
	s.await(func(e gjson.Result) bool {
		if e.Get("method").Str == "confirm" {
			_ = s.client.Write(Fields{"type": "extension_ui_response", "id": e.Get("id").Str, "confirmed": true})
		}
		return strings.Contains(e.Raw, "Restored checkpoint 1")
	})
	assert.Equal(t, "3000", s.sh("cat many/* many/.[a-z]* 2>/dev/null | sort -u | grep -c ''"))
}

func TestACutOffRestoreIsFinishedAroundTheUsersLaterEdit(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix, Write("a.js", "1")), Do(Goal("block", "note", "Stop")))
	s.send(checked + "Fix it")
	file := s.sessionFile()
	s.quit()
	s.headless("-c", "-p", "/goal restore start")
	// This leaves the session and the files as a crash after the first file would.
	session, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, os.Truncate(file, int64(bytes.LastIndex(session, []byte(`"done":true`)))))
	s.files("src/sum.js", fixed, "src/.pi-goal-restoring", "exports.s", "mine.txt", "mine")

	stdout, _, _ := s.headless("-c", "-p", "/goal restore start")
	s.has(stdout, "may be your own: mine.txt.")
	assert.Equal(t, "?? mine.txt", s.sh("git status --short"))
}

func TestAVerifiedGoalAdmitsThatItsFilesHaveChanged(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix))
	s.send(checked + "Fix it")
	s.has(s.send("/goal audit"), "no file is seen to have changed")

	s.worker(Do(Write("src/sum.js", buggy+"// Again.\n")))
	s.send("Change it back")
	s.sees("/goal restore 1")
	s.has(s.panel(), "verified, but changed since", "Changed since the audit: src/sum.js")
	s.has(s.send("/goal report"), "**Caution:** these files have changed since the audit: src/sum.js")
	status, _, _ := s.cli("status")
	s.has(status, "verified, but changed since")
	s.send("/goal audit")
	s.stopped("unmet")
	s.files("src/sum.js", fixed+"// Rebased.\n")
	s.send("/goal audit")
	s.isComplete()
}

func TestABranchSaysThatTheFilesAreAnothers(t *testing.T) {
	s := tell(t)
	s.extension("navigate")
	s.worker(Do(Write("first.txt", "1")))
	s.send(checked + "Fix it")
	end := last(s.entries(`id`)).Get("id").Str
	s.worker(Do(Write("first.txt", "2")))
	s.send("/goal resume")
	s.send("/go " + end)
	s.sees("not as this branch left them")
	s.has(s.panel(), "/goal restore 1")
}

func TestTheReportHoldsFilesAndAmendments(t *testing.T) {
	s := tell(t)
	s.send(`/goal --check "test -f ` + s.Project + `/absent" Fix it and document it`)
	s.send(`/goal edit --check "` + check + `"`)
	s.worker(Do(fix, audit))
	s.send("Skip the documentation")
	s.files("../plan.md", "## Goal of this project\n")
	s.has(s.send("/goal report --to ../plan.md"), "is no report")
	s.send("/goal report --to proof.md")
	s.has(s.send("/goal report --to proof.md"), "The report is in")
	s.lacks(s.sh("cat proof.md; rm proof.md"), "Caution")
	s.send(`/goal report --to "../the proof.md"`)

	report := s.sh("cat '../the proof.md'")
	s.has(report, "- `src/sum.js` (changed)", "`test -f ./absent` after it had failed", "U1, the user's message: Skip the documentation")
	s.lacks(report, s.Dir)
}

func TestThePrePushHookReadsTheCommit(t *testing.T) {
	s := tell(t)
	s.files(".gitattributes", "*.txt text eol=crlf\n", "notes.txt", "one\r\n")
	s.sh("git add -A; git commit -qm more; git init -q --bare ../remote; git remote add origin ../remote; touch scratch.md")
	s.worker(Do(fix))
	s.send(`/goal --check "` + check + ` && date > coverage.out" Fix it`)
	s.isComplete()
	// The hook is the one that the manual gives.
	s.sh(`mkdir -p .git/hooks; sed -n '/^#!\/bin\/sh/,/^done/p' "` + pi.Root() + `/docs/use.md" > .git/hooks/pre-push; chmod +x .git/hooks/pre-push`)
	push := `PATH="` + pi.Root() + `/build:$PATH" git push -q origin HEAD:refs/heads/work`

	out, err := s.Shell(s.ctx, push)
	require.Error(t, err)
	s.has(out, "src/sum.js (differs)")
	s.sh("git commit -qam fix; echo stray > stray.txt; " + push)
	_, stderr, code := s.cli("verify")
	assert.Equal(t, 1, code)
	s.has(stderr, "stray.txt (added)")
	s.sh("git add stray.txt; git rm -q package.json; git commit -qm stray")
	_, stderr, _ = s.cli("verify", "--commit", "HEAD")
	s.has(stderr, "stray.txt (only in the commit)", "package.json (not in the commit)")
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
			s.sh(c.before)
			root := s.Project
			s.Project += "/src"
			s.worker(Do(Bash("cd ..; echo >> src/sum.js; " + c.work)))
			s.send(c.command)
			s.isComplete()

			// Git runs a hook at the root, wherever the goal was set.
			s.Project = root
			s.sh("git commit -qam fix")
			_, stderr, code := s.cli("verify", "--commit", "HEAD")
			assert.Equal(t, 1, code)
			s.has(stderr, "src/new.js (not in the commit)")
			s.sh("git add -A; git commit -qm all; " + pi.Binary() + " verify --commit HEAD")
		})
	}
}

func TestEachRoundKeepsItsOwnResult(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix))
	s.evaluator(Rule("no", "It is not documented."), Approve)
	s.send(checked + "Fix it")
	s.has(s.send("/goal resume"), "1: failed by the evaluator", "2: pass")
	s.has(s.send("/goal log"), "round 1 · failed by the evaluator", "round 2 · pass")
}

func TestAVerifiedGoalWithNoBudgetLeftStaysVerified(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix))
	s.send(checked + "--tokens 250 Fix it")
	s.files("stray.txt", "")
	s.has(s.send("/goal audit"), "budget is spent")
	s.isComplete()
}

func TestARaisedBudgetLeavesOneReason(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix), Do(Bash("true")))
	s.has(s.send(checked+"--tokens 150 Fix it"), "Files      src/sum.js")
	s.send("/goal edit --tokens 9000")
	s.has(s.send("/goal report"), "not complete: paused")
	assert.Equal(t, "user", s.get("stop.reason"))
}

func TestARoundThatCouldNotBeKeptIsToldOfAndRefused(t *testing.T) {
	s := tell(t)
	packs := s.Cache() + "/workspaces/*/objects"
	// A file in place of its folder of packs keeps even root from writing to the store.
	fill := Bash("cd " + packs + "; mv pack kept; touch pack")
	s.worker(Do(Write("notes.txt", "1")), done, Do(Write("notes.txt", "2"), fill))
	assert.Equal(t, 1, strings.Count(s.send(automatic+"--rounds 2 Fix it"), "The files of round 2 could not be kept"))
	s.sh("cd " + packs + "; rm pack; mv kept pack")

	s.has(s.send("/goal restore round 2"), "No copy of the files could be kept in round 2")
	s.has(s.send("/goal log"), "round 2 · fail · its files could not be kept")
	assert.Equal(t, "2", s.sh("cat notes.txt"))
	s.restore("1")
	assert.Equal(t, "1", s.sh("cat notes.txt"))
}

func TestAWakeUpWaitsForARestore(t *testing.T) {
	s := tell(t)
	s.extension("neighbour")
	s.worker(Do(fix, Bash("mkdir many; cd many; seq 3000 | xargs touch")))
	s.send(checked + "Fix it")
	s.isComplete()
	s.restore("start")
	s.worker(Do(Bash("ls many | wc -l")))
	s.startAside("/goal restore 1")
	s.answer("confirm", Fields{"confirmed": true})
	s.await(func(e gjson.Result) bool { return e.Get("entry.data.type").Str == "restored" })
	s.startAside("/wake")
	s.eventually("the worker has looked", func() bool { return len(s.requests(Worker)) == 4 })

	assert.Equal(t, "3000", strings.TrimSpace(last(s.results())))
	s.has(s.requests(Worker)[2].Body, "put the files back as they were in round 1")
}

func TestACommitIsLookedForAmongTheProjectsPasses(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix))
	s.send(checked + "Fix it")
	s.sh("git commit -qam fix")
	s.worker(Do(Write("src/sum.js", buggy)))
	s.send(checked + "Break it")
	s.open()
	s.send("Hello")

	stdout, stderr, code := s.cli("verify", "--commit", "HEAD")
	require.Zero(t, code, stderr)
	s.has(stdout, "goal: Fix it")
	for _, args := range [][]string{{"verify", "--commit", "HEAD~"}, {"verify"}} {
		_, stderr, code = s.cli(args...)
		assert.Equal(t, 1, code)
		s.has(stderr, "the goal is active, not complete")
	}
}

func TestACommitNeedsAFixtureThatIsNamedLikeALog(t *testing.T) {
	s := tell(t)
	s.sh("git rm -q .gitignore; git commit -qm less")
	s.worker(Do(fix, Write("test/access.log", "GET /"), Write("server.log", "started")))
	s.send(`/goal --check "` + check + ` && date > test/run.log" Fix it`)
	s.sh("git commit -qam fix")
	s.open()
	s.send("Hello")

	_, stderr, code := s.cli("verify", "--commit", "HEAD")
	assert.Equal(t, 1, code)
	s.has(stderr, "test/access.log (not in the commit)")
	s.sh("git add test/access.log; git commit -qm fixture; " + pi.Binary() + " verify --commit HEAD; " + pi.Binary() + " verify")
}
