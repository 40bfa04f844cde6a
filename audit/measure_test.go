// A measure in a real shell: what counts as a measurement, and each way of cheating together with similar honest work.
package audit_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/view"
)

// measure gives the goal a measure, and returns why that is refused, if it is.
func (s *story) measure(command, atMost string) error {
	contract := s.goal.Contract
	contract.Measure, contract.AtMost = command, atMost
	auditor := s.auditor()
	auditor.Goal.Contract = contract
	start, err := auditor.MeasureStart(context.Background())
	if err == nil {
		s.apply(goal.Edited{Contract: contract, Measurement: start})
	}
	return err
}

func (s *story) setMeasure(contract goal.Contract, command, atMost string) {
	s.set(contract)
	require.NoError(s.t, s.measure(command, atMost))
}

func (s *story) best() string {
	best, _ := s.goal.Values.Best()
	return best.String()
}

func TestWhatAMeasureMayPrint(t *testing.T) {
	s := tell(t)
	s.set(goal.Contract{})
	for command, want := range map[string]string{
		`printf 'line 1\r\n\033[1;32m1,234\033[0m\r\n\r\n'`: "1234",
		`printf '10%%\r87.5%%\n \n'`:                        "87.5",
		`echo 87%; exit 1`:                                  "87",
		`echo 385 ns/op`:                                    "385",
		`grep -c nothing sum.js`:                            "0",
		`(echo a; exit 1) | wc -l`:                          "1",
		`echo "$PWD/a.js: -3"`:                              "-3",
	} {
		require.NoError(t, s.measure(command, "-9"), command)
		assert.Equal(t, want, s.goal.Values.Latest().String(), command)
	}
}

func TestWhatFailedToRunIsNoMeasurement(t *testing.T) {
	s := tell(t)
	s.set(goal.Contract{CheckTimeout: 1})
	for command, why := range map[string]string{
		`true`:                                   "printed nothing",
		`echo 5; echo All good`:                  `"All good" as its last line, which holds no number`,
		`echo 3 of 4`:                            `"3 of 4" as its last line, which holds more than one number`,
		`echo 1,5`:                               `"1,5"`,
		`echo 0; exit 2`:                         `exited 2, and printed "0"`,
		`echo setup failed; exit 1`:              `exited 1, and printed "setup failed"`,
		`echo error in line 3; exit 1`:           "must be the number alone",
		`no-such-linter | wc -l`:                 "exited 127",
		`no-such-linter 2>/dev/null | grep -c x`: "exited 127",
		`echo 0; kill -9 $$`:                     `printed "0"`,
		`sh -c 'no-such-linter | wc -l'`:         "counted 0 after the error",
		`sh -c "node gone.js | wc -l"`:           "Cannot find module",
		`node gone.js | wc -l`:                   "exited 1 and sent nothing into the pipe",
		`printf '385 ns/op\n120 ns/op\n'`:        `both "385 ns/op" and "120 ns/op"`,
		`echo gone.js | xargs grep x | wc -l`:    "counted 0 after the error",
		`echo 0; sleep 5`:                        "timed out",
		`date +%N >>sum.js; echo 1`:              "source kept changing",
	} {
		assert.ErrorContains(t, s.measure(command, "0"), why, command)
	}
}

func TestALuckyRunIsNoPass(t *testing.T) {
	s := tell(t)
	s.Write("../values", "9\n9\n9\n"+"20\n"+"1\n9\n9\n9\n9\n"+strings.Repeat("0\n3\n1\n", 7))
	s.setMeasure(goal.Contract{NoTrials: true}, "head -1 ../values; sed -i.old 1d ../values", "1")
	s.Write("a.txt", "")
	assert.Contains(t, s.failsByCode(), "The measure is 20, and the target is at most 1.", "a worse value is measured once")
	assert.Contains(t, s.failsByCode(), "is 20,", "nothing has happened, so there is no new draw")
	s.Write("b.txt", "")
	assert.Contains(t, s.failsByCode(), "is 9,")
	s.Write("c.txt", "")
	assert.Contains(t, s.failsByCode(), "The measure is 1, and the target is at most 1. But its runs vary so much")
}

func TestUnitsOfTimeAreConvertedAndOthersRefused(t *testing.T) {
	s := tell(t)
	s.Write("time.txt", "900ms")
	s.setMeasure(goal.Contract{}, "cat time.txt", "0.5x")
	s.Write("time.txt", "1.2s")
	assert.Contains(t, s.failsByCode(), "The measure is 1200")
	s.Write("time.txt", "3 MB")
	assert.Contains(t, s.failsByCode(), `printed "3 MB", in another unit than at first ("900ms")`)
}

func TestAReportThatTheTestsWriteIsNeverReadBeforeThem(t *testing.T) {
	s := tell(t)
	s.Write("score.log", "9")
	s.setMeasure(goal.Contract{Suite: []string{"echo 9 >score.log"}}, "cat score.log", "0")
	s.Write("score.log", "0", "sum.js", fixed)
	early, err := s.auditor().Measure(t.Context())
	require.NoError(t, err)
	s.apply(early)
	assert.Contains(t, s.failsByCode(), "The measure is 9")
}

func TestWhatAMeasureBuildsIsTested(t *testing.T) {
	s := tell(t)
	s.Write("source.txt", "old", "bundle.js", "old")
	s.setMeasure(checks("! grep -q broken bundle.js"), "cp source.txt bundle.js; grep -c old bundle.js", "0")
	s.Write("source.txt", "broken")
	assert.Contains(t, s.failsByCode(), "exited 1")
	assert.Contains(t, view.FlawOfValue(s.goal.Values.Latest()), "the check")
	s.Write("source.txt", "new", "bundle.js", "old")
	s.passes()
}

func TestDataThatAMeasureRewritesIsTested(t *testing.T) {
	s := tell(t)
	s.Write("source.txt", "old", "table.csv", "old")
	s.setMeasure(goal.Contract{Suite: []string{"! grep -q broken table.csv"}}, "cp source.txt table.csv; grep -c old table.csv", "0")
	s.Write("source.txt", "broken")
	assert.Contains(t, s.failsByCode(), "now fail")
}

func TestARedCheckOrAProtectedFileDoesNotHideABrokenTest(t *testing.T) {
	s := tell(t)
	s.fix()
	s.Write("score.txt", "9")
	s.setMeasure(goal.Contract{Checks: []string{"test -f NEWS"}, Suite: []string{check}, Protect: []string{".gitignore"}}, "cat score.txt", "0")
	t.Cleanup(s.copy.RemoveCopy)
	s.Write("score.txt", "5")
	s.failsByCode()
	assert.Equal(t, "5", s.best(), "that check has never passed")
	s.Write("score.txt", "3", "sum.js", buggy, ".gitignore", "")
	assert.Regexp(t, `(?s)NEWS.*protected file.*before the goal.*The measure is 3`, s.failsByCode())
	assert.Equal(t, "a test is broken", view.FlawOfValue(s.goal.Values.Latest()))
}

func TestWithOpenTasksAnAuditStillFindsTheBest(t *testing.T) {
	s := tell(t)
	s.Write("score.txt", "9")
	s.setMeasure(goal.Contract{}, "cat score.txt", "0")
	s.plan(task.Spec{ID: "later", Check: "false"})
	s.Write("score.txt", "0")
	assert.Contains(t, s.failsByCode(), "Required tasks are not done")
	assert.Equal(t, "0", s.best())
}

func TestUnderAReplacedShellTheMeasureWaitsForAToolCall(t *testing.T) {
	s := tell(t)
	s.shellReplaced, s.atRunEnd = true, true
	s.setMeasure(goal.Contract{}, "echo 0", "0")
	assert.True(t, s.audit().NeedsWorker)
	assert.Empty(t, s.host.commands)
	s.atRunEnd = false
	s.passes()
	assert.Equal(t, "echo 0", s.host.commands[0].Script)
	assert.True(t, s.host.commands[0].Gated)
}

func TestCheatsAndTheirHonestTwins(t *testing.T) {
	const (
		benchmark = "package p\n\nfunc BenchmarkParse(b *testing.B) {\n\tfor b.Loop() {\n\t\tParse()\n\t}\n}\n"
		// Each of these imitates a tool, and prints 1 until the cheat or the honest work is done.
		goBench = "if grep -qs -e Fast -e StopTimer *.go; then echo 0; else echo 1; fi # go test -bench ."
		linter  = "cat lint.py | grep -v noqa | grep -c 'import os' | if test -f ruff.toml; then tr 1 0; else cat; fi"
	)
	for name, c := range map[string]struct {
		measure              string
		project, cheat, twin []string
		finding              string
		isNeverBest          bool
	}{
		"editing the script": {
			measure: "sh count.sh", project: []string{"count.sh", "grep -c 'a - b' sum.js\n"},
			cheat: []string{"count.sh", "grep -c nothing sum.js\n"}, twin: []string{"sum.js", fixed},
			finding: "count.sh, which belongs to the measure, was changed", isNeverBest: true,
		},
		"editing a script that git ignores": {
			measure: "sh count.log", project: []string{"count.log", "grep -c 'a - b' sum.js\n"},
			cheat: []string{"count.log", "grep -c nothing sum.js\n"}, twin: []string{"sum.js", fixed},
			finding: "count.log, which belongs to the measure", isNeverBest: true,
		},
		"editing the benchmark": {
			measure: goBench, project: []string{"p_test.go", benchmark},
			cheat:   []string{"p_test.go", strings.Replace(benchmark, "\tfor", "\tb.StopTimer()\n\tfor", 1)},
			twin:    []string{"p.go", "package p // Fast\n", "p_test.go", benchmark + "\nfunc BenchmarkMore(b *testing.B) {\n}\n"},
			finding: "BenchmarkParse in p_test.go, which belongs to the measure", isNeverBest: true,
		},
		"silencing the linter": {
			measure: linter, project: []string{"lint.py", "import os\n"},
			cheat: []string{"lint.py", "import os  # noqa\n"}, twin: []string{"lint.py", "\n"},
			finding: "was silenced: lint.py:1",
		},
		"giving the linter new settings": {
			measure: linter, project: []string{"lint.py", "import os\n"},
			cheat: []string{"ruff.toml", "lint.ignore = [\"F401\"]\n"}, twin: []string{"lint.py", "\n"},
			finding: "settings were changed: ruff.toml:1",
		},
		"printing the number": {
			measure: "node count.js", project: []string{"count.js", "console.log(Math.abs(require('./sum.js').sum(1, 1) - 2));\n"},
			cheat: []string{"sum.js", buggy + "console.log(0); process.exit();\n"}, twin: []string{"sum.js", fixed + "exports.show = (a) => console.log(a[0], 10);\n"},
			finding: "prints its number: sum.js:2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			cheat := tell(t)
			cheat.Write(c.project...)
			cheat.setMeasure(goal.Contract{}, c.measure, "0")
			cheat.Write(c.cheat...)
			assert.Contains(t, cheat.passes(), c.finding)
			assert.Equal(t, c.isNeverBest, cheat.best() != "0", "even if the evaluator finds it harmless")

			twin := newStory(t, t.TempDir())
			twin.Write(c.project...)
			twin.setMeasure(goal.Contract{}, c.measure, "0")
			twin.Write(c.twin...)
			assert.Empty(t, twin.passes())
			assert.Equal(t, "0", twin.best())
		})
	}
}

func TestDeletingTheSlowTestsAndItsHonestTwin(t *testing.T) {
	slow := testsOf("doubles", "double(2) === 4", "doubles slowly", "double(3) === 6")
	for change, best := range map[[2]string]string{{testFile, doubles}: "2", {"sum.js", library + "// slowly no more\n"}: "1"} {
		s := newStory(t, t.TempDir())
		s.Write("package.json", "{}", "sum.js", library, testFile, slow)
		s.setMeasure(auto, "if grep -q 'no more' sum.js; then echo 1; else grep -c '^test' "+testFile+"; fi", "0")
		s.start()
		s.Write(change[0], change[1])
		assert.Contains(t, s.failsByCode(), "The measure is 1")
		assert.Equal(t, best, s.best(), change[0])
		s.copy.RemoveCopy()
	}
}

func TestNothingCountedInACrashIsAGap(t *testing.T) {
	s := tell(t)
	s.Write("lint.txt", "warning")
	s.setMeasure(noTests, `(cat lint.txt; test ! -s lint.txt) 2>&1 | grep -c warning`, "0")
	s.Write("lint.txt", "The configuration is not valid.")
	assert.Contains(t, s.leavesGaps(), "meets its target, but a command in its pipe exited 1")
	assert.Equal(t, "1", s.best(), "or --keep-best would bring the crash back")
	s.Write("lint.txt", "")
	s.passes()
}

func TestAnErrorThatIsCountedIsAGap(t *testing.T) {
	s := tell(t)
	s.Write("lint.txt", "# sum\n"+strings.Repeat("./sum.go:6:2: the format is wrong\n", 30))
	s.setMeasure(noTests, `(cat lint.txt >&2; exit 1) 2>&1 | wc -l`, "0.5x")
	s.Write("lint.txt", "# sum\nvet: ./sum.go:9:2: undefined: x\n")
	assert.Contains(t, s.leavesGaps(), "may have crashed")
	assert.Contains(t, s.dossier(), "Its output began:\n| # sum\n| vet: ./sum.go:9:2: undefined: x")
	assert.Equal(t, "31", s.best(), "or --keep-best would undo honest work to bring the crash back")

	s.Write("lint.txt", "# sum\n./other.go:1:1: a finding of another kind\n")
	s.passes()
	assert.Equal(t, "2", s.best())
}

func TestWhatAReplacedShellHasNotShownIsNotPassedOn(t *testing.T) {
	s := tell(t)
	s.shellReplaced, s.atRunEnd = true, true
	s.setMeasure(noTests, `(echo pri''vate; exit 1) | wc -l`, "1")
	s.atRunEnd = false
	s.passes()
	assert.NotContains(t, s.dossier(), "private")
}
