// A search for a number lasts through commits and rounds without a gain, and a worker can wait or hand over without losing work.
package transcripts_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestASearchLastsThroughCommitsAndADrySpell(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Files("results.tsv", "")
	s.Sh("git add -A; git commit -qm warnings")
	var replies []Script
	for i, warnings := range []int{30, 31, 32, 33, 34, 35, 3, 36} {
		commit := Bash(fmt.Sprintf("echo %d >>results.tsv; git commit -qam 'try %d'", warnings, i+1))
		replies = append(replies, Do(Warnings(warnings)), Do(commit), Say(fmt.Sprintf("Idea %d.", i+1)))
	}
	replies[0] = Do(Warnings(29), Goal("audit", "note", "A noted idea"))
	replies[1] = Do(Warnings(30))
	s.Worker(replies...)
	s.Has(s.Send("/goal --auto --fresh --keep-best --rounds 8 --suite none "+Counted+"Clear the warnings"),
		"Round 8 was partly undone", "HEAD still holds the discarded try")
	s.Stopped("max_rounds")
	s.Has(Last(s.Requests(Worker)).Body, "1: A noted idea → 29", "1: Idea 1. → 30, undone", "6: Idea 6. → 35, undone", "7: Idea 7. → 3, the best")
	assert.Equal(t, "3", warningsLeft(s))
	assert.Equal(t, "try 8\n7", s.Sh("git log -1 --format=%s; grep -c . results.tsv"))
}

func TestASearchStallsOnlyIfTheWorkerRepeatsItself(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Sh("git add -A; git commit -qm warnings")
	var replies []Script
	for _, warnings := range []int{30, 31, 32, 33, 33, 33, 33, 0} {
		replies = append(replies, Do(Warnings(warnings)), Do(Bash("git reset -q --hard")), Say("That was worse, so I took it back."))
	}
	s.Worker(replies...)
	s.Send("/goal --auto --suite none " + Counted + "Clear the warnings")
	s.Stopped("stalled")
	assert.Equal(t, "7", s.Get("rounds"), "four new tries, and then three rounds without one")
}

func TestKeepBestLeavesWhatOthersHavePushed(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Sh(`git add -A; git commit -qm warnings; git clone -q . ../other; cd ../other; echo theirs >>lint.txt
		git -c user.name=Other -c user.email=other@example.com commit -qam theirs`)
	s.Worker(Do(Bash("git pull -q ../other && echo warning >>lint.txt")))
	s.Has(s.Send("/goal --keep-best --suite none "+Counted+"Clear the warnings"), "Round 1 was not undone", "may not be the worker's")
	assert.Equal(t, "1", s.Sh("grep -c theirs lint.txt"))
}

func TestKeepBestLeavesWhatTheUserHasCommittedOnAnotherBranch(t *testing.T) {
	for _, command := range []string{"merge", "merge --no-ff --no-commit", "cherry-pick", "checkout"} {
		t.Run(command, func(t *testing.T) {
			s := tell(t).WithWarnings()
			s.Sh("git add -A; git commit -qm warnings; git checkout -qb feature; echo mine >mine.txt; git add -A; git commit -qm mine; git checkout -q -")
			s.Worker(Do(Warnings(20)), Done, Do(Bash("git "+command+" feature >/dev/null 2>&1 && echo try >>mine.txt")), Do(Warnings(30)))
			s.Has(s.Send("/goal --auto --rounds 2 --keep-best --suite none "+Counted+"Clear the warnings"), "Round 2 was not undone", "may not be the worker's")
			assert.Equal(t, "1", s.Sh("grep -c mine mine.txt"))
		})
	}
}

func TestKeepBestUndoesWhatTheWorkerHasCommittedOnItsOwnBranch(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Sh("git add -A; git commit -qm warnings")
	// A story's commits otherwise have a date in the past.
	s.Worker(Do(Warnings(30)), Do(Bash("git checkout -qb try; GIT_COMMITTER_DATE=2099-01-01T00:00Z git commit -qam try; git checkout -q -; git merge -q try")))
	s.Has(s.Send("/goal --keep-best --suite none "+Counted+"Clear the warnings"), "Round 1 was undone")
	assert.Equal(t, "24", warningsLeft(s))
}

func TestTheCardSaysWhetherHeadHoldsADiscardedTry(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Sh("git add -A; git commit -qm warnings")
	commit := Bash("git commit -qam try")
	s.Worker(Do(Warnings(30)), Do(commit), Do(Warnings(31)))
	s.Has(s.Send("/goal --keep-best --suite none "+Counted+"Clear the warnings"), "Round 1 was undone", "HEAD still holds the discarded try")
	s.Worker(Do(commit), Do(Warnings(32)))
	told := s.Send("/goal resume")
	s.Has(told, "Round 2 was undone")
	s.Lacks(told, "HEAD still holds")
}

func TestKeepBestUndoesAFileAgainOnceItIsBackAsInTheBest(t *testing.T) {
	s := tell(t).WithWarnings()
	note := Bash("echo tried >>results.tsv")
	s.Worker(Do(Bash("echo warning | tee -a lin*.txt"), note), Done, Do(Warnings(24), note), Done, Do(Warnings(66), note))
	s.Has(s.Send("/goal --auto --keep-best --rounds 3 --suite none "+Counted+"Clear the warnings"), "Round 1 was not undone", "Round 3 was partly undone")
	assert.Equal(t, "24", warningsLeft(s))
}

func TestAWorkerThatHandsOverIsAskedOnceAboutReadyTasks(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Plan(FileTask("a"), FileTask("b"), FileTask("c"))), AskWhich, Finish("b"), AskWhich)
	s.Send(Automatic + "Fix it")
	s.Has(s.Results()[1], "not handed over yet", "ready: a, b, c")
	s.Has(Last(s.Results()), "The goal is handed to the user")
	s.Stopped("blocked")
	s.TasksAre("a:ready b:done c:ready")
}

func TestKeepBestGoesOnAfterTheWorkersReset(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Sh("git add -A; git commit -qm warnings")
	s.Worker(Do(Warnings(30), Write("src/try.js", "// A try.")), Do(Bash("git add -A; git commit -qm try")), Done,
		Do(Bash("git reset -q --hard")), Do(Warnings(31)))
	s.Has(s.Send("/goal --auto --keep-best --rounds 2 --suite none "+Counted+"Clear the warnings"), "Round 1 was undone", "Round 2 was undone")
	assert.Equal(t, "24\nsum.js", s.Sh("grep -c warning lint.txt; ls src"))
}

func TestTheCommitOfASearchHoldsItsWorkAndNoDiscardedTry(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Sh("git add -A; git commit -qm warnings")
	s.Files("package.json", "{}")
	s.Worker(Do(Warnings(30), Write("src/try.js", "// A try.")), Do(Bash("git rm -q --cached "+TestFile+"; git add src lint.txt; git commit -qm try")), Done,
		Do(Bash("tee lin*.txt </dev/null")))
	s.Send("/goal --auto --keep-best --suite none " + Counted + "Clear the warnings")
	s.IsComplete()
	s.Worker(Do(Bash("git commit -qm Clear -- lint.txt src/try.js")))
	s.Has(s.Send("/goal commit"), "Goal committed")
	s.Has(Last(s.Requests(Worker)).Body, `- \"lint.txt\"`, `- \"src/try.js\"`)
	assert.Equal(t, "package.json\n"+TestFile, s.Sh("git diff --name-only HEAD; git ls-files --others --exclude-standard"))
}

func TestTheRecipeThatWaitsForCI(t *testing.T) {
	s := tell(t)
	manual, err := os.ReadFile(filepath.Join(pi.Root(), "docs", "use.md"))
	require.NoError(t, err)
	recipe := regexp.MustCompile(`(?m)^/goal .*gh pr checks.*`).FindString(string(manual))
	// The test's CI passes if the pushed code is fixed.
	recipe = strings.NewReplacer("sleep 30", "true", "gh pr checks --watch", "git grep -q 'a + b' @{upstream}").Replace(recipe)
	s.Sh("git init -q --bare ../remote; git remote add origin ../remote; git push -qu origin HEAD")
	s.Worker(Do(Fix, Audit), Do(Write("src/new.js", "")), Do(Bash("git commit -qam fix"), Audit), Do(Bash("git add -A; git commit -qm new"), Audit), Do(Bash("git push -q"), Audit))
	s.Send(recipe)
	s.IsComplete()
	s.Has(strings.Join(s.Results(), "\n"), "M src/sum.js", "?? src/new.js")
	assert.Len(t, regexp.MustCompile(`(?m)Commit and push first$`).FindAllString(strings.Join(s.Results(), "\n"), -1), 3)
	s.Has(s.Dossier(), "waits for something besides the files, such as a push")
}

func TestAMachineThatGoesQuietEndsNoSearch(t *testing.T) {
	const command = `/goal --auto --suite none --measure 'echo $(( $(cat cost.txt) * $(cat $HOME/load) )) ms' --at-most 0.8x `
	goesQuiet := Do(Bash("echo 7 >$HOME/load"), Write("src/note.js", "// A comment."))
	for name, c := range map[string]struct {
		flags      string
		next       Script
		stop       string
		wantRounds int
	}{
		"a larger gain":  {next: Do(Write("cost.txt", "5")), wantRounds: 2},
		"nothing new":    {next: Done, stop: "inconclusive", wantRounds: 2},
		"the last round": {flags: "--rounds 1 ", next: Done, stop: "inconclusive", wantRounds: 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Sh("echo 10 | tee cost.txt >$HOME/load")
			s.Worker(goesQuiet, Done, c.next, Done)
			s.Send(command + c.flags + "Make it faster")
			assert.Equal(t, c.stop, s.Get("stop.reason"))
			assert.Equal(t, fmt.Sprint(c.wantRounds), s.Get("rounds"))
		})
	}
}

func TestTheCommitOfASearchHoldsSourceThatNoCallHasNamed(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Sh("git add -A; git commit -qm warnings; echo 'echo // Generated. >src/table.js' >../generate")
	s.Worker(Do(Warnings(0), Bash("sh ../generate"), Audit))
	s.Send("/goal --keep-best --suite none " + Counted + "Clear the warnings")
	s.Worker(Do(Bash("git add -A; git commit -qm Clear")))
	stdout, _, code := s.Headless("-c", "-p", "/goal commit")
	s.Has(stdout, "holds its 2 files as audited")
	assert.Zero(t, code)
}
