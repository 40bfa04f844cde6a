// "Verified" needs proof: what a gap does to exit codes, and what no later goal or branch can excuse.
package transcripts_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestAGapExitsOneUntilTheUserAcceptsIt(t *testing.T) {
	s := tell(t)
	s.Files("package.json", `{"scripts": {"test": "no-such-runner"}}`)
	s.Worker(Do(StartTests), Do(Fix, Audit), Do(Audit))
	stdout, _, code := s.Headless("-p", "/goal Make sum add")
	assert.Equal(t, 1, code)
	s.Has(stdout, "inconclusive", "/goal accept")
	s.Sh("git add -A; git commit -qm work")
	assert.False(t, s.PassesVerify() || s.PassesVerify("--commit", "HEAD"))

	s.Files("src/sum.js", OnlyFive)
	_, stderr, code := s.Headless("-c", "-p", "/goal accept")
	assert.Equal(t, 1, code)
	s.Has(stderr, "The files have changed since the audit")
	stdout, _, _ = s.Headless("-c", "-p", "/goal status")
	s.Lacks(stdout, "/goal accept", "failed before the goal too")

	s.Files("src/sum.js", Fixed)
	requests := len(s.Requests(Worker))
	stdout, _, code = s.Headless("-c", "-p", "/goal accept")
	assert.Equal(t, 0, code)
	s.Has(stdout, "with 1 accepted gap", "Accepted", "is not installed")
	s.Asked(requests, 1)
	assert.True(t, s.PassesVerify() && s.PassesVerify("--commit", "HEAD"))
	s.Has(s.Get("audit.gaps.0"), "is not installed")

	s.Files("src/sum.js", Fixed+"// Later.\n")
	s.Worker(Do(Audit))
	_, _, code = s.Headless("-c", "-p", "/goal audit")
	assert.Equal(t, 0, code, "the gap stays accepted")
}

func TestTheNextGoalMustMendWhatTheLastOneBroke(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]Call{"it failed its audit": Audit, "it was never audited": Goal("block", "note", "Stuck.")} {
		t.Run(name, func(t *testing.T) {
			s := tell(t).WithOldRed()
			s.Worker(Do(StartTests), Do(Write("src/sum.js", OnlyFive), end))
			s.Headless("-p", "/goal Make sum add")

			s.Worker(Do(StartTests), Do(Audit))
			stdout, _, code := s.Headless("-p", "/goal Make sum add")
			assert.Equal(t, 1, code)
			s.Has(stdout, "keeps zero", "the unfinished one before it")

			s.Worker(Do(StartTests), Do(Fix, Audit))
			_, _, code = s.Headless("-p", "/goal Make sum add")
			assert.Equal(t, 0, code)
		})
	}
}

func TestAGoalThatEndedBeforeAnyTestRanExcusesNoRedTest(t *testing.T) {
	s := tell(t).WithOldRed()
	s.Files("test/old.test.js", "require('node:test')('is green', () => {});\n")
	s.Worker(Do(Write("src/sum.js", OnlyFive), Goal("block", "note", "Stuck.")))
	s.Headless("-p", "/goal Make sum add")

	s.Worker(Do(StartTests), Do(Audit))
	stdout, _, code := s.Headless("-p", "/goal Make sum add")
	assert.Equal(t, 1, code)
	s.Has(stdout, "keeps zero", "an earlier goal changed files and did not finish", "/goal accept")

	s.Worker(Do(StartTests), Do(Fix, Audit))
	_, _, code = s.Headless("-p", "/goal Make sum add")
	assert.Equal(t, 0, code)
}

func TestGoingBackInTheTreeExcusesNoRegression(t *testing.T) {
	s := tell(t).WithOldRed()
	s.Extension("navigate")
	s.Send("Hello")
	beforeGoal := Last(s.Entries("id")).Get("id").Str
	s.Worker(Do(StartTests), Do(Write("src/sum.js", OnlyFive), Audit))
	s.Send("/goal Make sum add")
	s.Send("/go " + beforeGoal)
	s.Worker(Do(StartTests), Do(Audit))
	s.Has(s.Send("/goal Make sum add"), "must pass again: "+TestFile+" > keeps zero")
	s.Stopped("unmet")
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
	s.Files("src/sum.js", store("NOTES_FILE"), TestFile, test("NOTES_FILE"), "package.json", `{"scripts": {"test": "node --test"}}`)
	s.Sh("echo mine > $HOME/notes")
	s.Worker(Do(Write("src/sum.js", store("NOTES_PATH")), Write(TestFile, test("NOTES_PATH")), Audit))
	s.Has(s.Send("/goal Rename NOTES_FILE to NOTES_PATH"), "✓ Goal verified\n", "existing tests were changed")
	assert.Equal(t, "mine", s.Sh("cat $HOME/notes"))
}

func TestUnsafeTestsAreRunNowhere(t *testing.T) {
	s := tell(t)
	s.Files("package.json", `{"scripts": {"test": "touch $HOME/wiped"}}`)
	s.Worker(Do(Goal("start", "unsafe", "They wipe the database.")), Do(Fix, Audit))
	s.Has(s.Send("/goal Stop the tests from wiping the database"), "They wipe the database.")
	s.Stopped("inconclusive")
	assert.Empty(t, s.Sh("ls $HOME/wiped 2>/dev/null || true"))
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
	s.Files(TestFile, KeepsZero, "runner", runner, "src/rate.lua", "rate = 2", "spec/old_spec.lua", "never", "spec/rate_spec.lua", "rate = 2")
	s.Worker(Do(StartTests), Do(Goal("start", "commands", []string{`sh runner "$PI_GOAL_REPORTS/lua.xml"`})),
		Do(Write("src/rate.lua", "rate = 3"), Audit), Do(Write("src/rate.lua", "rate = 2 -- per hour"), Audit))
	s.Has(s.Send("/goal Explain the rate"), "Broke 1 test", "spec/rate_spec.lua > holds", "✓ Goal verified\n")
	s.Has(s.Results()[0], "Lua tests", "$PI_GOAL_REPORTS")
}
