// A number to reach, in real Pi.
package e2e_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
)

const counted = `--measure "grep -c warning lint.txt" --at-most 0 `

func warnings(count int) Call { return Write("lint.txt", strings.Repeat("warning\n", count)) }

// withWarnings gives the project 24 warnings, and makes its test green.
func (s *story) withWarnings() *story {
	s.files("src/sum.js", fixed, "lint.txt", strings.Repeat("warning\n", 24))
	return s
}

func (s *story) warningsLeft() string {
	return s.sh("grep -c warning lint.txt || true")
}

func TestTheBestRoundIsNamed(t *testing.T) {
	s := tell(t).withWarnings()
	s.worker(Do(Goal("start")), Do(warnings(3), audit), done, Do(warnings(66), audit))
	s.has(s.send("/goal --auto --rounds 2 "+counted+"Clear the warnings"), "at most 0, from 24 at the start", "24 → 3 → 66", "Best       3 in round 1", "to put those files back: /goal restore 1")
	s.stopped("max_rounds")
	s.asked(5, 0)
	assert.JSONEq(t, `{"command": "grep -c warning lint.txt", "start": 24, "latest": 66, "best": 3, "bestCheckpoint": "1", "target": 0}`, s.get("measure"))
	s.has(s.panel(), "▃▁█ 24 → 3 → 66")
	s.has(last(s.results()), "The measure is 66, and the target is at most 0.", "best 3")
	s.has(s.send("/goal log"), "round 1 · 3 (the best)", "round 2 · 66")
	assert.Equal(t, "66", s.warningsLeft())

	s.worker(Do(warnings(0), audit))
	s.send("/goal resume")
	s.isComplete()
	s.has(s.dossier(), "gave 0 (the median of 0, 0, 0)", "gave 24")
	s.has(s.send("/goal report"), "| start | 24 | 24, 24, 24 | start |", "| 3 | 0 (the best) | 0, 0, 0 | 3 |")
}

func TestKeepBestUndoesAWorseOrBrokenRound(t *testing.T) {
	s := tell(t).withWarnings()
	s.worker(Do(Goal("start")), Do(warnings(3), audit), done,
		Do(warnings(66), Write("new.js", "")), done,
		Do(warnings(1), Write("src/sum.js", buggy), audit))
	s.has(s.send("/goal --auto --rounds 3 --keep-best "+counted+"Clear the warnings"),
		"Round 2 was undone, because 66 is worse than the best, 3", "Round 3 was undone, because a test is broken")
	s.has(s.requests(Worker)[5].Last(), "Your last round was undone, because 66 is worse")
	assert.Equal(t, "3\n"+strings.TrimSpace(fixed), s.sh("grep -c warning lint.txt; cat src/sum.js; ls new.js 2>/dev/null || true"))

	s.worker()
	s.send("What now?")
	s.has(last(s.requests(Worker)).Body, "the files are no longer as you left them")

	s.open("-c")
	s.restore("2")
	assert.Equal(t, "66\nnew.js", s.sh("grep -c warning lint.txt; ls new.js"))
	s.worker(Do(warnings(50), audit))
	s.has(s.send("/goal resume --no-auto"), "Round 4 was not undone", "/goal restore 1")
	assert.Equal(t, "50", s.warningsLeft(), "the user had chosen those files")
}

// saveWhileItRuns waits for the command of [untilSaved], saves files as the user, and lets the command end.
func (s *story) saveWhileItRuns(namesAndContents ...string) {
	s.sh("until rm running.log; do sleep 0.05; done 2>/dev/null")
	s.files(namesAndContents...)
	s.files("saved.log", "")
}

var untilSaved = Bash("touch running.log; until rm saved.log; do sleep 0.05; done")

func TestKeepBestLeavesWhatTheUserSavesWhileToolsRun(t *testing.T) {
	s := tell(t).withWarnings()
	s.worker(Do(Goal("start")), Do(warnings(66), Bash("echo 66 >>results.tsv; touch try.js"), untilSaved), done,
		Do(warnings(70), untilSaved), done)
	s.start("/goal --auto --rounds 3 --keep-best " + counted + "Clear the warnings")
	s.saveWhileItRuns("letter.md", "mine")
	s.saveWhileItRuns("src/mine.js", "// mine")
	s.settle()
	s.has(s.told(), "Round 1 was partly undone", "Undone     lint.txt, try.js", "Left       letter.md, results.tsv",
		"Round 2 was not undone", "Files      src/mine.js", "/goal restore start")
	s.has(last(s.requests(Worker)).Last(), "These could not be put back: src/mine.js")
	assert.Equal(t, "66\nmine// mine70", s.sh("cat results.tsv letter.md src/mine.js; grep -c warning lint.txt"))

	s.quit()
	stdout, _, code := s.headless("-c", "-p", "/goal restore start")
	assert.Equal(t, 0, code)
	s.has(stdout, "Restored checkpoint start", "Files      lint.txt", "may be your own: letter.md, results.tsv, src/mine.js")
	assert.Equal(t, "mine// mine24", s.sh("cat letter.md src/mine.js; grep -c warning lint.txt"))
}

func TestKeepBestUndoesWhatAFormatterHasTouched(t *testing.T) {
	s := tell(t).withWarnings()
	s.worker(Do(warnings(66), Write(s.Project+"/src/try.js", "a\n"), Goal("status")), Do(Bash(`for f in src/t*.js; do echo b >>$f; done`)))
	s.has(s.send("/goal --keep-best "+counted+"Clear the warnings"), "Round 1 was undone", "lint.txt, src/try.js")
}

func TestKeepBestUndoesNothingIfItCannotPutAllSourceBack(t *testing.T) {
	s := tell(t).withWarnings()
	s.files("src/local.js", "old")
	s.worker(Do(warnings(66), Write("src/local.js", "new"), Write(".gitignore", "*.log\nlocal.js\n")))
	s.has(s.send("/goal --keep-best "+counted+"Clear the warnings"), "Round 1 was not undone", "Files      src/local.js")
	assert.Equal(t, "66", s.warningsLeft())
}

func TestSpentTimeLeavesTheBestFiles(t *testing.T) {
	s := tell(t).withWarnings()
	s.worker(Do(warnings(66), audit), Do(untilSaved))
	s.start("/goal --auto --keep-best " + counted + "Clear the warnings")
	s.sh("until test -e running.log; do sleep 0.05; done")
	s.send("/goal edit --time 0.1s")
	s.stopped("budget_exhausted")
	s.has(s.told(), "Round 1 was undone")
	assert.Equal(t, "24", s.warningsLeft())
}

func TestKeepBestLeavesTheUsersEditDuringARuling(t *testing.T) {
	s := tell(t).withWarnings()
	held, reached, release := s.held(Rule("no", "Not so."))
	s.evaluator(held)
	s.worker(Do(warnings(0), audit), Do(warnings(66), audit))
	s.start("/goal --keep-best " + counted + "Clear the warnings")
	reached()
	s.files("lint.txt", "mine")
	release()
	s.settle()
	s.has(s.told(), "Round 1 was not undone", "lint.txt")
}

func TestKeepBestWorksWhereCommandsLeaveFilesAbout(t *testing.T) {
	s := tell(t).withWarnings()
	s.files("results.md", "")
	s.worker(Do(Goal("start")), Do(warnings(66)), done, Do(warnings(3)), done, Do(warnings(9)))
	s.has(s.send(`/goal --auto --rounds 3 --keep-best --suite "echo $RANDOM$RANDOM >results.md" `+
		`--measure "echo $RANDOM$RANDOM >measured.json; grep -c warning lint.txt" --at-most 0 Clear the warnings`), "Round 1 was partly undone", "Round 3 was partly undone")
	assert.Equal(t, "3", s.warningsLeft())
}

func TestKeepBestUndoesNothingAfterEscOrAKill(t *testing.T) {
	s := tell(t).withWarnings()
	held, reached, _ := s.held(done)
	s.worker(Do(warnings(66), audit), held)
	s.start("/goal --auto --keep-best " + counted + "Clear the warnings")
	reached()
	s.esc()
	s.settle()
	s.stopped("aborted")
	s.has(s.told(), "to put those files back: /goal restore start")

	held, reached, release := s.held(done)
	s.worker(held)
	s.start("/goal resume")
	reached()
	s.signalPlugin(syscall.SIGKILL)
	release()
	s.settle()
	s.stopped("interrupted")
	assert.Equal(t, "66", s.warningsLeft())
}

func TestASpentBudgetLeavesTheBestFiles(t *testing.T) {
	s := tell(t).withWarnings()
	s.worker(Do(warnings(3), audit), using(5000, Do(warnings(66))))
	stdout, _, code := s.headless("-p", "/goal --auto --keep-best --tokens 1000 "+counted+"Clear the warnings")
	assert.Equal(t, 1, code)
	s.has(stdout, "24 → 3 → 66", "Best       3 in round 1", "budget_exhausted")
	assert.Equal(t, "3", s.warningsLeft())
}

func TestAMeasureIsTriedBeforeAnythingIsSpent(t *testing.T) {
	s := tell(t).withWarnings()
	const typed = `/goal --measure "echo 3 warnings in 2 files" --at-most 0 Clear them`
	s.has(s.send(typed), `"3 warnings in 2 files"`, "more than one number")
	assert.Equal(t, typed, s.givenBack())
	s.has(s.send(`/goal --measure "no-such-linter | grep -c x" --at-most 0 Clear them`), "exited 127")
	s.asked(0, 0)

	s.files("../values", "100\n90\n110\n95\n105\n")
	s.has(s.send(`/goal --measure "head -1 ../values; sed -i.old 1d ../values" --at-most 0.9x Speed it up`), "too noisy", "5 runs on the same files gave 90 to 110")
	s.has(s.send("/goal edit "+counted), "from 24 at the start")
	s.has(s.send("/goal edit --at-least 0.5x"), "at least 12", "meets its target already")
	s.send("/goal edit --measure none")
	assert.Empty(t, s.get("measure"))
}

func TestAMeasureNeverGoesAroundAReplacedBash(t *testing.T) {
	s := tell(t).withWarnings()
	s.extension("remote-bash")
	s.worker(Do(audit), using(5000, Do(warnings(3))))
	s.has(s.send(`/goal --tokens 1000 --measure "echo run >>../runs; echo 5" --at-most 0 Clear the warnings`), "no value at the start")
	s.stopped("budget_exhausted")
	assert.Equal(t, s.sh("grep -c 'echo 5' remote.log"), s.sh("grep -c '' ../runs"), "runs through that tool, and all runs")
}
