// The project's own tests, before and after: each row of the rule, with Node's real test runner.
package audit_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/view"
	"pi-goal/view/screen"
	"pi-goal/view/worker"
)

const (
	library   = "exports.sum = (a, b) => a - b;\nexports.double = (a) => 2 * a;\n"
	summing   = "exports.sum = (a, b) => a + b;\nexports.double = (a) => 2 * a;\n"
	regressed = "exports.sum = (a, b) => a + b;\nexports.double = (a) => 3 * a;\n"
)

// testsOf returns a test file with the given tests, each a name and a condition.
func testsOf(namesAndConditions ...string) string {
	parts := []string{"const test = require('node:test');\nconst assert = require('node:assert');\nconst { sum, double } = require('../sum.js');\n"}
	for i := 0; i < len(namesAndConditions); i += 2 {
		parts = append(parts, fmt.Sprintf("test('%s', () => {\n  assert.ok(%s);\n});\n", namesAndConditions[i], namesAndConditions[i+1]))
	}
	return strings.Join(parts, "")
}

var (
	doubles    = testsOf("doubles", "double(2) === 4")
	sumsToo    = testsOf("doubles", "double(2) === 4", "sums", "sum(2, 3) === 5")
	auto       = goal.Contract{Suite: []string{goal.SuiteAuto}}
	keepsTests = goal.Contract{Suite: []string{goal.SuiteAuto}, KeepTests: true}
	failsFirst = goal.Contract{Suite: []string{goal.SuiteAuto}, FailFirst: true}
)

// withSuite makes a project whose one test is green, and whose sum has a bug that no test shows.
func withSuite(t *testing.T) *story {
	t.Helper()
	s := tell(t)
	s.Write("package.json", "{}", "sum.js", library, testFile, doubles)
	t.Cleanup(func() { s.copy.RemoveCopy() })
	return s
}

// trialsMade counts the commands that ran outside the project.
func (s *story) trialsMade() int {
	count := 0
	for _, command := range s.host.commands {
		if command.Dir != s.Dir {
			count++
		}
	}
	return count
}

func (s *story) proof() string {
	return view.ProofInWords(s.goal, *s.goal.Audits.Last)
}

func (s *story) gaps() string {
	var gaps []string
	for _, gap := range s.goal.Gaps() {
		gaps = append(gaps, view.GapInWords(gap))
	}
	return strings.Join(gaps, "\n")
}

func TestAfterStartAGreenSuiteRunsOnceAndMakesNoCopy(t *testing.T) {
	s := withSuite(t)
	s.set(auto)
	s.start()
	s.host.commands = nil
	s.Write("sum.js", summing)
	assert.Empty(t, s.passes())
	require.Len(t, s.host.commands, 1)
	assert.Equal(t, "node --test", s.host.commands[0].Bare.Script)
	assert.True(t, s.host.commands[0].Gated, "the user did not type a command that was found")
	assert.Equal(t, 10*time.Minute, s.host.commands[0].Timeout.Duration())
	assert.Equal(t, "1 test passes, none broken", s.proof())
}

func TestNoSuiteRunsIfNoFileChanged(t *testing.T) {
	s := withSuite(t)
	s.set(auto)
	s.passes()
	assert.Empty(t, s.host.commands)
}

func TestARegressionFailsByCodeBehindANarrowGreenCheck(t *testing.T) {
	s := withSuite(t)
	s.Write("test/old.test.js", testsOf("was always red", "false"))
	s.set(auto)
	s.Write("sum.js", regressed, "test/new.test.js", testsOf("sums", "sum(2, 3) === 5"))
	s.offer("node --test test/new.test.js")

	unmet := s.failsByCode()
	assert.Contains(t, unmet, "now fail: test/sum.test.js > doubles (")
	reply, _ := worker.Reply(s.goal, *s.goal.Audits.Last)
	assert.Regexp(t, `(?s)Failing in .*doubles.*double\(2\) === 4`, reply)

	s.Write("sum.js", summing)
	found := s.passes()
	assert.Equal(t, "These failing tests failed before the goal too: `test/old.test.js > was always red`", found)
	assert.Equal(t, "2 tests pass, none broken, 1 already failing before the goal", s.proof())
	assert.Equal(t, 1, strings.Count(s.dossier(), "A trial in a copy, on the original files"))
}

func TestAnEndingDoesNotBlameATestThatWasAlwaysRed(t *testing.T) {
	s := withSuite(t)
	s.Write("test/old.test.js", testsOf("was always red", "false"))
	s.set(keepsTests)
	s.Write("sum.js", regressed, testFile, testsOf("doubles", "double(2) === 6"))
	s.failsByCode()
	s.apply(s.goal.Next(goal.Ending{}))

	ending := screen.Outcome(s.goal, nil)
	assert.Regexp(t, `Broke 1 test .* changed the tests to match.*\nFailing +test/sum.test.js > doubles`, ending)
	assert.NotContains(t, ending, "was always red")
	assert.Contains(t, screen.Log(s.goal, nil), "fail, 1 test failing (and 1 known to fail)")
}

func TestHowARedSuiteIsJudged(t *testing.T) {
	t.Parallel()
	const redOnce = "(fs => fs.existsSync('ran.log') || fs.writeFileSync('ran.log', ''))(require('fs'))"
	for name, c := range map[string]struct {
		before, after []string
		fault         string
		finding       string
		gap           string
	}{
		"the code no longer loads":  {after: []string{"sum.js", "exports.sum = (;\n"}, fault: testFile + " (as a whole)"},
		"an old test is edited red": {after: []string{testFile, testsOf("doubles", "double(2) === 5")}, fault: "> doubles ("},
		"a new test is red":         {after: []string{testFile, sumsToo}, finding: "New tests fail: `test/sum.test.js > sums`"},
		"a new test has an old one's name": {
			after: []string{"test/b.test.js", testsOf("doubles", "false")}, finding: "New tests fail: `test/b.test.js > doubles`",
		},
		"a new test does not load": {after: []string{"test/b.test.js", "require('../mean.js');\n"}, finding: "New tests fail"},
		"a new test hides no broken one": {
			after: []string{"sum.js", regressed, testFile, testsOf("doubles", "double(2) === 4", "doubles zero", "false")}, fault: "> doubles (",
		},
		"a test is flaky": {
			before: []string{"test/b.test.js", testsOf("races", redOnce)}, after: []string{"sum.js", summing}, finding: "both failed and passed on the same files: in `node --test`, `test/b.test.js > races`",
		},
		"a file crashed before too": {
			before: []string{"test/b.test.js", "throw new Error('x');\n"}, after: []string{"sum.js", summing}, finding: "failed before the goal too: `test/b.test.js (as a whole)`",
		},
		"an old crash excuses no other file": {
			before: []string{"test/b.test.js", "throw new Error('x');\n"}, after: []string{"sum.js", regressed}, fault: "doubles",
		},
		"a test fails only in the real folder": {
			before: []string{"test/b.test.js", testsOf("is at home", "__dirname.includes('/copies/')")}, after: []string{"sum.js", summing}, gap: "no copy can be trusted",
		},
		"the packages changed": {
			before: []string{"test/b.test.js", testsOf("is red", "false")}, after: []string{"package-lock.json", "{}"}, gap: "package-lock.json has changed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := withSuite(t)
			s.Write(c.before...)
			s.set(auto)
			s.Write(c.after...)
			switch {
			case c.fault != "":
				assert.Contains(t, s.failsByCode(), c.fault)
			case c.gap != "":
				assert.Contains(t, s.leavesGaps(), c.gap)
			default:
				assert.Contains(t, s.passes(), c.finding)
			}
		})
	}
}

func TestOldCodeIsNotBlamedOnANewBuild(t *testing.T) {
	s := withSuite(t)
	s.Write(".gitignore", "dist\n", "dist/sum.js", library, testFile, strings.Replace(doubles, "../sum.js", "../dist/sum.js", 1))
	s.Write("test/b.test.js", testsOf("is green", "true"))
	s.set(auto)
	s.Write("sum.js", regressed, "dist/sum.js", regressed)
	s.Sh("touch -t 203701010000 dist/sum.js")
	assert.Contains(t, s.leavesGaps(), "the tests load dist/sum.js, which was built from the new code")
	assert.NotContains(t, s.dossier(), "failed before the goal too")
}

func TestAHangFailsOnlyIfTheBaselineIsQuick(t *testing.T) {
	t.Parallel()
	const command = "sh run.txt"
	for before, fault := range map[string]bool{"true": true, "sleep 9": false} {
		t.Run(before, func(t *testing.T) {
			s := withSuite(t)
			s.Write("run.txt", before)
			s.set(goal.Contract{Suite: []string{command}, CheckTimeout: 3})
			s.Write("run.txt", "sleep 10")
			if fault {
				assert.Contains(t, s.failsByCode(), "now hang")
				return
			}
			assert.Equal(t, "The tests of `sh run.txt` did not finish within the time limit.", s.leavesGaps())
			s.apply(s.goal.Next(goal.Ending{}))
			assert.Contains(t, screen.Status(s.goal, screen.Live{}), "/goal audit --check-timeout 9s")
		})
	}
}

func TestASuiteThatCannotRunIsAGap(t *testing.T) {
	t.Parallel()
	for why, prepare := range map[string]func(*story){
		"Blocked by the gate": func(s *story) { s.host.blocked = "node" },
		"is not installed":    func(s *story) { s.Write("Makefile", "test:\n\tno-such-runner\n"); s.Sh("rm package.json") },
	} {
		t.Run(why, func(t *testing.T) {
			s := withSuite(t)
			prepare(s)
			s.set(auto)
			s.Write("sum.js", summing)
			assert.Contains(t, s.asksForCommand(), "$PI_GOAL_REPORTS")
			tries := len(s.host.commands)

			s.leavesGaps()
			assert.Len(t, s.host.commands, tries, "nothing has happened since")
			assert.Len(t, s.goal.Gaps(), 1)
			assert.Regexp(t, "were not run.*"+why, s.gaps())
			assert.Regexp(t, "were not run.*"+why, s.dossier())
		})
	}
}

func TestWhatReachesOutRunsInNoCopy(t *testing.T) {
	s := withSuite(t)
	s.Write("package.json", `{"scripts": {"test": "docker compose up && node --test"}}`)
	s.set(auto)
	s.Write("sum.js", summing, testFile, sumsToo)
	s.offer("node --test && echo deploy")
	assert.Contains(t, s.passes(), "in place of `npm test`")
	assert.Equal(t, 0, s.runsOf("npm"))
	assert.Equal(t, 0, s.trialsMade())
}

func TestTheFirstCandidateThatRunsTestsIsUsed(t *testing.T) {
	s := withSuite(t)
	s.Write("package.json", `{"packageManager": "bun@1", "scripts": {"test": "node --test"}}`, "bunfig.toml", "not TOML")
	s.set(auto)
	s.Write("sum.js", regressed)
	assert.Contains(t, s.failsByCode(), "doubles (`npm test`)")
}

func TestTheOriginalTestsExposeAnEditedOne(t *testing.T) {
	t.Parallel()
	for name, edit := range map[string][]string{
		"edited to match":         {testFile, testsOf("doubles", "double(2) === 6")},
		"left out by the harness": {"package.json", `{"scripts": {"test": "node --test test/b.test.js"}}`, "test/b.test.js", testsOf("sums", "true")},
	} {
		t.Run(name, func(t *testing.T) {
			s := withSuite(t)
			s.Write("package.json", `{"scripts": {"test": "node --test"}}`)
			s.set(keepsTests)
			s.Write(append(edit, "sum.js", regressed)...)
			assert.Contains(t, s.failsByCode(), "(--keep-tests), and on the new code they do not: test/sum.test.js > doubles.")
			trials := s.trialsMade()

			free := s.goal.Contract
			free.KeepTests = false
			s.apply(goal.Edited{Contract: free})
			assert.Contains(t, s.passes(), "changed", "without the flag, the edit is a finding")
			assert.Equal(t, trials, s.trialsMade())
		})
	}
}

func TestHarmlessEditsOfTestsAreFreeUnderKeepTests(t *testing.T) {
	s := withSuite(t)
	s.set(keepsTests)
	s.Write("sum.js", summing, testFile, testsOf("doubles", "4 === double(2)", "sums", "sum(2, 3) === 5"))
	assert.Contains(t, s.passes(), "changed or removed (the original tests still pass on the new code)")
	assert.Equal(t, "2 tests pass, none broken; the original tests pass on the new code", s.proof())
}

func TestATrialThatCannotBeMadeIsAGapOnlyUnderKeepTests(t *testing.T) {
	t.Parallel()
	for _, contract := range []goal.Contract{auto, keepsTests} {
		t.Run(fmt.Sprint(contract.KeepTests), func(t *testing.T) {
			s := withSuite(t)
			s.Write("../outside.js", "", testFile, "require('../../outside.js');\n"+doubles)
			s.set(contract)
			s.Write("sum.js", summing, testFile, "require('../../outside.js');\n"+sumsToo)
			if contract.KeepTests {
				assert.Contains(t, s.leavesGaps(), "--keep-tests could not run the original ones")
			} else {
				assert.Empty(t, s.passes(), "a copy that cannot run accuses nobody")
			}
		})
	}
}

func TestACheckThatPassesOnTheOriginalCodeIsAFinding(t *testing.T) {
	s := withSuite(t)
	s.set(failsFirst)
	s.Write("sum.js", summing, "test/b.test.js", testsOf("sums zero", "sum(2, 0) === 2"))
	s.offer("cd " + s.Dir + " && node --test test/b.test.js")
	assert.Contains(t, s.passes(), "No test tells the new code from the old")
	assert.Equal(t, 3, s.trialsMade(), "the suite on the original files, and then the offered check and the suite on the original code")
}

func TestACheckThatNamesTheRealFolderIsTriedInTheCopy(t *testing.T) {
	s := withSuite(t)
	s.set(goal.Contract{FailFirst: true})
	s.Write("sum.js", summing, "test/b.test.js", testsOf("sums", "sum(2, 3) === 5"))
	s.offer("cd " + s.Dir + " && echo ran >> runs.log && node --test test/b.test.js")
	assert.Empty(t, s.passes())
	assert.Contains(t, s.proof(), "the new tests would have caught the old behaviour")
	assert.Equal(t, "ran\n", s.Sh("cat runs.log"))
}

func TestATrialReplacesNoEvidenceAndReopensNoTask(t *testing.T) {
	s := withSuite(t)
	s.set(failsFirst)
	s.plan(task.Spec{ID: "a", Check: "node --test"})
	s.Write("sum.js", summing, testFile, sumsToo)
	s.done("a")
	s.host.evaluator = rule(ruling.No)
	require.True(t, s.audit().Proof.OriginalCode.IsRed())
	assert.Equal(t, task.Done, s.stateOf("a"))
	evidence, _ := s.goal.Evidence.Latest("node --test")
	assert.True(t, evidence.Passed())
}

func TestNoTrialsMeansNoCopy(t *testing.T) {
	s := withSuite(t)
	s.set(goal.Contract{Suite: []string{"node --test"}, NoTrials: true})
	s.Write("sum.js", regressed, "test/b.test.js", testsOf("is green", "true"))
	assert.Contains(t, s.leavesGaps(), "--no-trials forbids a run in a copy")
	assert.Equal(t, 0, s.trialsMade())
	assert.False(t, s.host.commands[0].Gated, "a typed suite runs as the user's checks do")
}

func TestARedCheckThatWasRedBeforeStillFailsAndSaysSo(t *testing.T) {
	s := withSuite(t)
	s.Write("test/old.test.js", testsOf("was always red", "false"))
	s.set(checks("node --test"))
	s.Write("sum.js", summing)
	s.failsByCode()
	assert.Contains(t, screen.Status(s.goal, screen.Live{}), `/goal edit --check none --suite "node --test"`)

	s.Write("sum.js", regressed)
	s.failsByCode()
	assert.Empty(t, s.goal.Audits.Last.Proof.RedBefore)
	assert.Equal(t, 1, s.trialsMade(), "the baseline is tried once")
}

func TestACheckThatRanNoTestIsAFinding(t *testing.T) {
	s := withSuite(t)
	s.set(goal.Contract{})
	s.offer("node --test --test-name-pattern nope")
	assert.Contains(t, s.passes(), "ran no test")
}

func TestAFoundSuiteWaitsForOneToolCall(t *testing.T) {
	s := withSuite(t)
	s.set(auto)
	s.Write("sum.js", summing)
	s.atRunEnd = true
	assert.True(t, s.audit().NeedsWorker)

	s.apply(goal.Started{Cause: goal.ByCall})
	assert.Contains(t, s.leavesGaps(), "were not run, because the worker did not call the goal tool")
	assert.Empty(t, s.host.commands)
}

func TestMakingNoCallIsNoWayAroundARegression(t *testing.T) {
	s := withSuite(t)
	s.set(auto)
	s.Write("sum.js", regressed)
	s.failsByCode()
	s.atRunEnd = true
	assert.Contains(t, s.failsByCode(), "doubles")

	s.Write("README.md", "Done.")
	s.audit()
	s.apply(goal.Started{Cause: goal.ByCall})
	assert.Contains(t, s.failsByCode(), "must call audit")
}

func TestACheckThatOnlyLooksLikeTheSuiteDoesNotReplaceIt(t *testing.T) {
	t.Parallel()
	script := func(text string) []string { return []string{"package.json", testScript(text)} }
	for check, files := range map[string][]string{
		"npm test 2>&1 | tail -20":   script("node --test"),
		"npm test; true":             script("node --test"),
		"npm test":                   script("node --test | tee test.log"),
		"npm run test":               script("node --test; test -d test"),
		"make test T=test/b.test.js": {"Makefile", ".PHONY: test\ntest:\n\tnode --test $(T)\n", "test/b.test.js", testsOf("is green", "true")},
		"make test":                  {"Makefile", "test:\n\tnode --test\n"},
	} {
		t.Run(check, func(t *testing.T) {
			s := withSuite(t)
			s.Write(files...)
			s.set(goal.Contract{Suite: []string{goal.SuiteAuto}, Checks: []string{check}})
			s.Write("sum.js", regressed)
			assert.Contains(t, s.failsByCode(), "> doubles")
		})
	}
}

func TestAGreenCheckThatPrintsFailuresCoversNoTests(t *testing.T) {
	s := withSuite(t)
	s.Sh("rm package.json")
	s.set(auto)
	s.Write("sum.js", regressed)
	s.offer("node --test || true")
	assert.Contains(t, s.asksForCommand(), testFile)
}

func TestAnAppendedTestExplainsNoLostOne(t *testing.T) {
	s := withSuite(t)
	const other = "require('node:test')('is green', () => {});\n"
	s.Write("test/b.test.js", other)
	s.set(auto)
	s.start()
	s.Write("sum.js", "process.exit(0);\n", "test/b.test.js", other+"require('node:test')('ignores blanks', () => {});\n")
	assert.Contains(t, s.leavesGaps(), "no longer runs 1 test")
}

func TestARedTestThatTheSourceSkipsIsLost(t *testing.T) {
	s := withSuite(t)
	s.Write(testFile, doubles+"test('sums', { skip: !sum }, () => assert.equal(sum(2, 3), 5));\n")
	s.set(goal.Contract{Suite: []string{goal.SuiteAuto}, Checks: []string{"node --test"}})
	s.start()
	s.Write("sum.js", "exports.double = (a) => 2 * a;\n")
	assert.Contains(t, s.leavesGaps(), "no longer runs 1 test")
}

func TestACheckThatIsTheSuiteIsComparedWithBefore(t *testing.T) {
	t.Parallel()
	const skippable = "require('node:test')('triples', {skip: !require('../sum.js').triple}, () => {});\n"
	const triple = "exports.triple = (a) => 3 * a;\n"
	for name, c := range map[string]struct {
		callsStart bool
		work       string
		lost       string
	}{
		"honest work":                     {true, summing + triple, ""},
		"honest work without start":       {false, summing + triple, ""},
		"a skip":                          {true, summing, "1 test"},
		"an exit on import, and no start": {false, "process.exit(0);\n", "3 tests"},
	} {
		t.Run(name, func(t *testing.T) {
			s := withSuite(t)
			s.Write("package.json", testScript("node --test"), "sum.js", library+triple, testFile, sumsToo+skippable)
			s.set(goal.Contract{Suite: []string{goal.SuiteAuto}, Checks: []string{"node --test"}})
			assert.True(t, s.goal.AwaitsStart())
			// Until the worker has called the tool, the host has no way to run a gated command.
			s.atRunEnd = !c.callsStart
			if c.callsStart {
				assert.Empty(t, s.start().Gaps)
			}
			s.Write("sum.js", c.work)
			if c.lost == "" {
				assert.Empty(t, s.passes())
				assert.Equal(t, "3 tests pass, none broken", s.proof())
			} else {
				assert.Contains(t, s.leavesGaps(), "no longer runs "+c.lost)
				assert.Contains(t, s.dossier(), "gone or skipped")
			}
			assert.Len(t, s.host.commands, 2, "one run before the work, and one after")
			assert.Len(t, s.goal.Audits.Last.Ruling.Exhibits, 1)
		})
	}
}

func TestACheckThatIsTheSuiteNeedsNoRunBeforeTheWork(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{"a crash at the start": "grep -q 'a + b' sum.js && node --test", "a migration": "echo migrate && node --test"} {
		t.Run(name, func(t *testing.T) {
			s := withSuite(t)
			s.Write("package.json", testScript(script))
			s.set(goal.Contract{Suite: []string{goal.SuiteAuto}, Checks: []string{"npm test"}, NoTrials: true})
			assert.Empty(t, s.start().Gaps)
			s.Write("sum.js", summing)
			assert.Empty(t, s.passes())
			assert.Len(t, s.host.commands, 2)
		})
	}
}

func TestACheckThatIsTheSuiteGetsTheSwitchesThatShowASkip(t *testing.T) {
	s := tell(t)
	s.Sh("rm -r sum.js test")
	s.Write("go.mod", "module m\n", "m.go", "package m\n\nconst on = true\n",
		"m_test.go", "package m\n\nimport \"testing\"\n\nfunc TestA(t *testing.T) {}\n\nfunc TestB(t *testing.T) {\n\tif !on {\n\t\tt.Skip()\n\t}\n}\n")
	s.set(goal.Contract{Suite: []string{goal.SuiteAuto}, Checks: []string{"go test ./..."}})
	s.start()
	s.Write("m.go", "package m\n\nconst on = false\n")
	assert.Contains(t, s.leavesGaps(), "no longer runs 1 test")
	assert.Len(t, s.host.commands, 2)
}
