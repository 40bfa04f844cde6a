// A goal with a number to reach names its best round, and --keep-best undoes only the worker's worse ones.
package transcripts_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func warningsLeft(s *Story) string {
	return s.Sh("grep -c warning lint.txt || true")
}

func TestTheBestRoundIsNamed(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Worker(Do(Goal("start")), Do(Warnings(3), Audit), Done, Do(Warnings(66), Audit))
	s.Has(s.Send("/goal --auto --rounds 2 "+Counted+"Clear the warnings"), "at most 0, from 24 at the start", "24 → 3 → 66", "Best       3 in round 1", "to put those files back: /goal restore 1")
	s.Stopped("max_rounds")
	s.Asked(5, 0)
	assert.JSONEq(t, `{"command": "grep -c warning lint.txt", "start": 24, "latest": 66, "best": 3, "bestCheckpoint": "1", "target": 0}`, s.Get("measure"))
	s.Has(s.Panel(), "▃▁█ 24 → 3 → 66")
	s.Has(Last(s.Results()), "The measure is 66, and the target is at most 0.", "best 3")
	s.Has(s.Send("/goal log"), "round 1 · 3 (the best)", "round 2 · 66")
	assert.Equal(t, "66", warningsLeft(s))

	s.Worker(Do(Warnings(0), Audit))
	s.Send("/goal resume")
	s.IsComplete()
	s.Has(s.Dossier(), "gave 0 (the median of 0, 0, 0)", "gave 24")
	s.Has(s.Send("/goal report"), "| start | 24 | 24, 24, 24 | start |", "| 3 | 0 (the best) | 0, 0, 0 | 3 |")
}

func TestKeepBestUndoesAWorseOrBrokenRound(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Worker(Do(Goal("start")), Do(Warnings(3), Audit), Done,
		Do(Warnings(66), Write("new.js", "")), Done,
		Do(Warnings(1), Write("src/sum.js", Buggy), Audit))
	s.Has(s.Send("/goal --auto --rounds 3 --keep-best "+Counted+"Clear the warnings"),
		"Round 2 was undone, because 66 is worse than the best, 3", "Round 3 was undone, because a test is broken")
	s.Has(s.Requests(Worker)[5].Last(), "Your last round was undone, because 66 is worse")
	assert.Equal(t, "3\n"+strings.TrimSpace(Fixed), s.Sh("grep -c warning lint.txt; cat src/sum.js; ls new.js 2>/dev/null || true"))

	s.Worker()
	s.Send("What now?")
	s.Has(Last(s.Requests(Worker)).Body, "the files are no longer as you left them")

	s.Open("-c")
	s.Restore("2")
	assert.Equal(t, "66\nnew.js", s.Sh("grep -c warning lint.txt; ls new.js"))
	s.Worker(Do(Warnings(50), Audit))
	s.Has(s.Send("/goal resume --no-auto"), "Round 4 was not undone", "/goal restore 1")
	assert.Equal(t, "50", warningsLeft(s), "the user had chosen those files")
}

// saveWhileItRuns waits for the command of [untilSaved], saves files as the user, and lets the command end.
func saveWhileItRuns(s *Story, namesAndContents ...string) {
	s.Sh("until rm running.log; do sleep 0.05; done 2>/dev/null")
	s.Files(namesAndContents...)
	s.Files("saved.log", "")
}

var untilSaved = Bash("touch running.log; until rm saved.log; do sleep 0.05; done 2>/dev/null")

func TestKeepBestLeavesWhatTheUserSavesWhileToolsRun(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Worker(Do(Goal("start")), Do(Warnings(66), Bash("echo 66 >>results.tsv; touch try.js"), untilSaved), Done,
		Do(Warnings(70), untilSaved), Done)
	s.Start("/goal --auto --rounds 3 --keep-best " + Counted + "Clear the warnings")
	saveWhileItRuns(s, "letter.md", "mine")
	saveWhileItRuns(s, "src/mine.js", "// mine")
	s.Settle()
	s.Has(s.Told(), "Round 1 was partly undone", "Undone     lint.txt, try.js", "Left       letter.md, results.tsv",
		"Round 2 was not undone", "Files      src/mine.js", "/goal restore start")
	s.Has(Last(s.Requests(Worker)).Last(), "These could not be put back: src/mine.js")
	assert.Equal(t, "66\nmine// mine70", s.Sh("cat results.tsv letter.md src/mine.js; grep -c warning lint.txt"))

	s.Quit()
	stdout, _, code := s.Headless("-c", "-p", "/goal restore start")
	assert.Equal(t, 0, code)
	s.Has(stdout, "Restored checkpoint start", "Files      lint.txt", "may be your own: letter.md, results.tsv, src/mine.js")
	assert.Equal(t, "mine// mine24", s.Sh("cat letter.md src/mine.js; grep -c warning lint.txt"))
}

func TestKeepBestUndoesNothingIfItCannotPutAllSourceBack(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Files("src/local.js", "old")
	s.Worker(Do(Warnings(66), Write("src/local.js", "new"), Write(".gitignore", "*.log\nlocal.js\n")))
	s.Has(s.Send("/goal --keep-best "+Counted+"Clear the warnings"), "Round 1 was not undone", "Files      src/local.js")
	assert.Equal(t, "66", warningsLeft(s))
}

func TestSpentTimeLeavesTheBestFiles(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Worker(Do(Warnings(66), Audit), Do(untilSaved))
	s.Start("/goal --auto --keep-best " + Counted + "Clear the warnings")
	s.Sh("until test -e running.log; do sleep 0.05; done")
	s.Send("/goal edit --time 0.1s")
	s.Stopped("budget_exhausted")
	s.Has(s.Told(), "Round 1 was undone")
	assert.Equal(t, "24", warningsLeft(s))
}

func TestKeepBestLeavesTheUsersEditDuringARuling(t *testing.T) {
	s := tell(t).WithWarnings()
	held, reached, release := s.Held(Rule("no", "Not so."))
	s.Evaluator(held)
	s.Worker(Do(Warnings(0), Audit), Do(Warnings(66), Audit))
	s.Start("/goal --keep-best " + Counted + "Clear the warnings")
	reached()
	s.Files("lint.txt", "mine")
	release()
	s.Settle()
	s.Has(s.Told(), "Round 1 was not undone", "lint.txt")
}

func TestKeepBestWorksWhereCommandsLeaveFilesAbout(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Files("results.md", "")
	s.Worker(Do(Goal("start")), Do(Warnings(66)), Done, Do(Warnings(3)), Done, Do(Warnings(9)))
	s.Has(s.Send(`/goal --auto --rounds 3 --keep-best --suite "echo $RANDOM$RANDOM >results.md" `+
		`--measure "echo $RANDOM$RANDOM >measured.json; grep -c warning lint.txt" --at-most 0 Clear the warnings`), "Round 1 was partly undone", "Round 3 was partly undone")
	assert.Equal(t, "3", warningsLeft(s))
}

func TestKeepBestUndoesNothingAfterEscOrAKill(t *testing.T) {
	s := tell(t).WithWarnings()
	held, reached, _ := s.Held(Done)
	s.Worker(Do(Warnings(66), Audit), held)
	s.Start("/goal --auto --keep-best " + Counted + "Clear the warnings")
	reached()
	s.Esc()
	s.Settle()
	s.Stopped("aborted")
	s.Has(s.Told(), "to put those files back: /goal restore start")

	held, reached, release := s.Held(Done)
	s.Worker(held)
	s.Start("/goal resume")
	reached()
	endPlugin(s, syscall.SIGKILL)
	release()
	s.Settle()
	s.Stopped("interrupted")
	assert.Equal(t, "66", warningsLeft(s))
}

func TestASpentBudgetLeavesTheBestFiles(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Worker(Do(Warnings(3), Audit), Using(5000, Do(Warnings(66))))
	stdout, _, code := s.Headless("-p", "/goal --auto --keep-best --tokens 1000 "+Counted+"Clear the warnings")
	assert.Equal(t, 1, code)
	s.Has(stdout, "24 → 3 → 66", "Best       3 in round 1", "budget_exhausted")
	assert.Equal(t, "3", warningsLeft(s))
}

func TestAMeasureIsTriedBeforeAnythingIsSpent(t *testing.T) {
	s := tell(t).WithWarnings()
	const typed = `/goal --measure "echo 3 warnings in 2 files" --at-most 0 Clear them`
	s.Has(s.Send(typed), `"3 warnings in 2 files"`, "more than one number")
	assert.Equal(t, typed, s.GivenBack())
	s.Has(s.Send(`/goal --measure "no-such-linter | grep -c x" --at-most 0 Clear them`), "exited 127")
	s.Has(s.Send(`/goal --measure "grep -c warning lint.txt" --at-least 2 times as many`), `Does "times" belong to it?`)
	s.Has(s.Send(`/goal --measure "grep -c warning lint.txt" --at-most 1 500 Clear them`), `Does "500" belong to it?`)
	s.Has(s.Send(`/goal --measure "grep -c warning lint.txt" --at-least 2 Double them`), "met already")
	s.Asked(0, 0)

	s.Files("../values", strings.Repeat("100\n80\n120\n", 5))
	s.Has(s.Send(`/goal --measure "head -1 ../values; sed -i.old 1d ../values" --at-most 0.9x Speed it up`), "is noisy", "15 runs on the same files gave 80 to 120")
	s.Has(s.Send("/goal edit "+Counted), "from 24 at the start")
	s.Has(s.Send("/goal edit --at-least 0.5x"), "met already", "would have --at-least 12")
	s.Send("/goal edit --measure none")
	assert.Empty(t, s.Get("measure"))
}
