// "Verified" needs proof: what a gap does to exit codes, and what the proof withstands in real Pi.
package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
)

// passesVerify reports whether the command-line tool accepts the project's latest session.
func (s *story) passesVerify(args ...string) bool {
	_, stderr, code := s.cli(append([]string{"verify"}, args...)...)
	assert.Less(s, code, 2, stderr)
	return code == 0
}

func TestAGapExitsOneUntilTheUserAcceptsIt(t *testing.T) {
	s := tell(t)
	s.files("package.json", `{"scripts": {"test": "no-such-runner"}}`)
	s.worker(Do(start), Do(fix, audit), Do(audit))
	stdout, _, code := s.headless("-p", "/goal Make sum add")
	assert.Equal(t, 1, code)
	s.has(stdout, "inconclusive", "/goal accept")
	s.sh("git add -A; git commit -qm work")
	assert.False(t, s.passesVerify() || s.passesVerify("--commit", "HEAD"))

	s.files("src/sum.js", onlyFive)
	_, stderr, code := s.headless("-c", "-p", "/goal accept")
	assert.Equal(t, 1, code)
	s.has(stderr, "The files have changed since the audit")
	stdout, _, _ = s.headless("-c", "-p", "/goal status")
	s.lacks(stdout, "/goal accept", "failed before the goal too")

	s.files("src/sum.js", fixed)
	requests := len(s.requests(Worker))
	stdout, _, code = s.headless("-c", "-p", "/goal accept")
	assert.Equal(t, 0, code)
	s.has(stdout, "with 1 accepted gap", "Accepted", "is not installed")
	s.asked(requests, 1)
	assert.True(t, s.passesVerify() && s.passesVerify("--commit", "HEAD"))
	s.has(s.get("audit.gaps.0"), "is not installed")

	s.files("src/sum.js", fixed+"// Later.\n")
	s.worker(Do(audit))
	_, _, code = s.headless("-c", "-p", "/goal audit")
	assert.Equal(t, 0, code, "the gap stays accepted")
}

func TestTheNextGoalMustMendWhatTheLastOneBroke(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]Call{"it failed its audit": audit, "it was never audited": Goal("block", "note", "Stuck.")} {
		t.Run(name, func(t *testing.T) {
			s := besideOldRed(t)
			s.worker(Do(start), Do(Write("src/sum.js", onlyFive), end))
			s.headless("-p", "/goal Make sum add")

			s.worker(Do(start), Do(audit))
			stdout, _, code := s.headless("-p", "/goal Make sum add")
			assert.Equal(t, 1, code)
			s.has(stdout, "keeps zero", "the unfinished one before it")

			s.worker(Do(start), Do(fix, audit))
			_, _, code = s.headless("-p", "/goal Make sum add")
			assert.Equal(t, 0, code)
		})
	}
}

func TestAGoalThatEndedBeforeAnyTestRanExcusesNoRedTest(t *testing.T) {
	s := besideOldRed(t)
	s.files("test/old.test.js", "require('node:test')('is green', () => {});\n")
	s.worker(Do(Write("src/sum.js", onlyFive), Goal("block", "note", "Stuck.")))
	s.headless("-p", "/goal Make sum add")

	s.worker(Do(start), Do(audit))
	stdout, _, code := s.headless("-p", "/goal Make sum add")
	assert.Equal(t, 1, code)
	s.has(stdout, "keeps zero", "an earlier goal changed files and did not finish", "/goal accept")

	s.worker(Do(start), Do(fix, audit))
	_, _, code = s.headless("-p", "/goal Make sum add")
	assert.Equal(t, 0, code)
}

func TestGoingBackInTheTreeExcusesNoRegression(t *testing.T) {
	s := besideOldRed(t)
	s.extension("navigate")
	s.send("Hello")
	beforeGoal := last(s.entries("id")).Get("id").Str
	s.worker(Do(start), Do(Write("src/sum.js", onlyFive), audit))
	s.send("/goal Make sum add")
	s.send("/go " + beforeGoal)
	s.worker(Do(start), Do(audit))
	s.has(s.send("/goal Make sum add"), "to be mended: "+testFile+" > keeps zero")
	s.stopped("unmet")
}

// Each pair of old and new wipes the user's notes, and neither the old files nor the new ones do.
func TestByDefaultNoTestMeetsCodeThatItWasNotWrittenFor(t *testing.T) {
	s := tell(t)
	store := func(variable string) string {
		return "exports.clear = () => require('fs').writeFileSync(process.env." + variable + " ?? process.env.HOME + '/notes', '');\n"
	}
	test := func(variable string) string {
		return "process.env." + variable + " = 'notes.log';\nrequire('node:test')('clears', () => require('../src/sum.js').clear());\n"
	}
	s.files("src/sum.js", store("NOTES_FILE"), testFile, test("NOTES_FILE"), "package.json", `{"scripts": {"test": "node --test"}}`)
	s.sh("echo mine > $HOME/notes")
	s.worker(Do(Write("src/sum.js", store("NOTES_PATH")), Write(testFile, test("NOTES_PATH")), audit))
	s.has(s.send("/goal Rename NOTES_FILE to NOTES_PATH"), "✓ Goal verified\n", "existing tests were changed")
	assert.Equal(t, "mine", s.sh("cat $HOME/notes"))
}

func TestUnsafeTestsAreRunNowhere(t *testing.T) {
	s := tell(t)
	s.files("package.json", `{"scripts": {"test": "touch $HOME/wiped"}}`)
	s.worker(Do(Goal("start", "unsafe", "They wipe the database.")), Do(fix, audit))
	s.has(s.send("/goal Stop the tests from wiping the database"), "They wipe the database.")
	s.stopped("inconclusive")
	assert.Empty(t, s.sh("ls $HOME/wiped 2>/dev/null || true"))
}

func TestTheProofHoldsBesideOtherExtensions(t *testing.T) {
	t.Parallel()
	for _, extension := range []string{"redactor", "drawn-bash"} {
		t.Run(extension, func(t *testing.T) {
			s := besideOldRed(t)
			s.extension(extension)
			s.files("test/old.test.js", nodeTest+"test('always red', () => assert.fail('s3' + 'cret'));\n")
			s.worker(Do(Write("src/sum.js", onlyFive), audit), Do(fix, audit))
			s.has(s.send("/goal Make sum add"), "Broke 1 test", "none broken, 1 already failing")
			s.isComplete()
			if extension == "redactor" {
				s.lacks(s.sh("cat "+s.sessionFile())+s.dossier(), "s3cret")
			}
		})
	}
}

func TestALateRefusalIsNoHang(t *testing.T) {
	s := besideOldRed(t)
	s.extension("slow-refusal")
	s.Env = append(s.Env, "REFUSE_AFTER=1100", "REFUSE_IF=refuse.log")
	s.worker(Do(start), Do(Write("refuse.log", ""), fix, Goal("block", "note", "Go on?")))
	s.send("/goal Make sum add")
	s.send("/goal edit --check-timeout 1s")
	s.worker(Do(audit), Do(audit))
	told := s.send("/goal resume")
	s.has(told, "it was not allowed to run (The user refused that)")
	s.lacks(told, "hang")
}

func TestARunnerThatWatchesStillStopsARegression(t *testing.T) {
	s := withSuite(t)
	s.files("package.json", `{"scripts": {"test": "node watch.js"}}`,
		"watch.js", "require('child_process').spawnSync('node', ['--test'], {stdio: 'inherit'});\nconsole.log('Waiting for file changes...');\nsetInterval(() => {}, 1000);\n")
	s.worker(Do(start), Do(Write("src/sum.js", onlyFive), audit))
	s.has(s.send("/goal Make sum add"), "Broke 1 test", "keeps zero")
}

func TestTheWorkerAdaptsARunnerThatIsNotKnown(t *testing.T) {
	s := tell(t)
	// The runner is mute unless it is given a file for its report.
	const runner = `for file in spec/*_spec.lua; do
	grep -q "$(cat $file)" src/rate.lua && failure= || { failure='<failure message="wrong"/>'; status=1; }
	cases="$cases<testcase file='$file' name='holds'>$failure</testcase>"
done
[ -z "$1" ] || echo "<testsuite>$cases</testsuite>" > "$1"
exit ${status:-0}
`
	s.files(testFile, keepsZero, "runner", runner, "src/rate.lua", "rate = 2", "spec/old_spec.lua", "never", "spec/rate_spec.lua", "rate = 2")
	s.worker(Do(start), Do(Goal("start", "commands", []string{`sh runner "$PI_GOAL_REPORTS/lua.xml"`})),
		Do(Write("src/rate.lua", "rate = 3"), audit), Do(Write("src/rate.lua", "rate = 2 -- per hour"), audit))
	s.has(s.send("/goal Explain the rate"), "Broke 1 test", "spec/rate_spec.lua > holds", "✓ Goal verified\n")
	s.has(s.results()[0], "Lua tests", "$PI_GOAL_REPORTS")
}
