// The tests before the work, the gaps in a proof, and what the user can type about either.
package transcripts_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

// advice returns the command on the screen that begins with the given words, up to the word that ends it.
func advice(s *Story, screen, pattern string) string {
	command := regexp.MustCompile(pattern).FindString(screen)
	require.NotEmpty(s, command, screen)
	return command
}

func TestStartSeesTheTestsInPlace(t *testing.T) {
	s := tell(t).WithOldRed()
	const lint = "! grep -q var src/sum.js"
	s.Worker(Do(Use("read", Fields{"path": "package.json"}), Goal("start", "commands", []string{lint})), Do(Write("src/sum.js", OnlyFive), Audit))
	told := s.Send("/goal --no-trials Make sum add")
	s.Has(s.Requests(Worker)[0].Last(), "Call start before")
	s.Has(s.Requests(Worker)[1].Last(), "asks for it:\n| test/old.test.js > always red")
	s.Has(told, "Tests before the work", "npm test: 1 passed, 1 failed", "Broke 1 test")
	assert.JSONEq(t, `["npm test", "`+lint+`"]`, s.Get("suites"))

	s.Open("-c")
	s.Worker(Do(Fix, Audit))
	s.Has(s.Send("/goal resume"), "✓ Goal verified\n", "1 test passes, none broken, 1 already failing before the goal")
	assert.JSONEq(t, `[]`, s.Get("audit.gaps"))
}

func TestARedStartAfterTheWorkersOwnCommandExcusesNothing(t *testing.T) {
	s := tell(t).WithOldRed()
	s.Worker(Do(Bash("ls"), StartTests), Do(Fix, Audit))
	told := s.Send("/goal --no-trials Make sum add")
	s.Has(told, "(test/old.test.js > always red), and whether the work is why is not known")
	s.Stopped("inconclusive")

	s.Send("/goal edit --accept-red")
	s.Send("/goal audit")
	s.IsComplete()
	s.Has(s.Send("/goal report"), "let this test fail: `test/old.test.js > always red`")
}

func TestAGapIsShownAndItsAdviceClosesIt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, flags, before, gap, advice string }{
		"slow tests":         {"sleep 4.1; node --test", "--check-timeout 4s ", "it did not finish", "did not finish within the time limit", `/goal audit --check-timeout \w+`},
		"tests that migrate": {"echo migrate; node --test", "", "not run, because it uses migrate", "were not run, because it uses migrate", `/goal audit --suite "npm test"`},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Files(TestFile, KeepsZero, "package.json", `{"scripts": {"test": "`+c.script+`"}}`)
			s.Worker(Do(StartTests), Do(Fix, Audit), Do(Audit))
			told := s.Send("/goal " + c.flags + "Make sum add")
			s.Has(told, "npm test: "+c.before, "some proof is missing\n", "Not proven The tests of `npm test` "+c.gap)
			s.Has(s.Get("audit.gaps.0"), c.gap)
			s.Stopped("inconclusive")

			s.Worker(Do(Audit))
			s.Has(s.Send(advice(s, told, c.advice)), "✓ Goal verified\n", "1 test passes")
		})
	}
}

func TestOnlyAGapLetsAVerifiedGoalBeAuditedAgain(t *testing.T) {
	s := tell(t).WithOldRed()
	s.Worker(Do(StartTests), Do(Fix, Audit))
	s.Send("/goal Make sum add")
	s.Has(s.Send(`/goal audit --suite "node --test"`), "The goal is complete")
	s.Has(s.Send("/goal audit --suite node --test"), "There is no flag --test")
	s.Has(s.Send("/goal audit --suite make test"), "is left over")
	s.IsComplete()
}

func TestACheckSwitchesNoTestsOff(t *testing.T) {
	s := tell(t).WithOldRed()
	s.Files("package.json", `{"scripts": {"test": "node --test", "lint": "node --check src/sum.js"}}`)
	s.Worker(Do(Write("src/sum.js", OnlyFive), Audit))
	s.Has(s.Send(`/goal --check "npm run lint" Make sum add`), "npm test (what passes now must still pass)", "Broke 1 test")

	s.Files("test/adds.test.js", Adds)
	s.Worker(Do(Audit))
	s.Send(`/goal edit --check "node --test test/adds.test.js"`)
	s.Has(s.Send("/goal resume"), "Broke 1 test")
}

func TestTheBaselineMovesPastAColleaguesRedTest(t *testing.T) {
	s := tell(t)
	s.Files(TestFile, KeepsZero, "src/one.js", "exports.one = 1;\n", "package.json", `{"scripts": {"test": "node --test"}}`,
		"test/one.test.js", NodeTest+"test('is one', () => assert.equal(require('../src/one.js').one, 1));\n")
	s.Sh("git add -A; git commit -qm tests; git clone -q . ../theirs; cd ../theirs; echo 'exports.one = 2;' > src/one.js; git commit -qam two")
	s.Worker(Do(StartTests), Do(Bash("git pull -q ../theirs"), Fix, Audit))
	told := s.Send("/goal Make sum add")
	s.Has(Last(s.Results()), "Commits by others have arrived")
	s.Has(told, "Now failing: 1 test", "Files      src/sum.js\n")

	s.Has(s.Send("/goal edit --since no-such-branch"), "git knows no commit")
	s.Send(advice(s, told, `/goal edit --since \w+`))
	s.Worker(Do(Audit))
	s.Has(s.Send("/goal resume"), "none broken, 1 already failing")
	s.IsComplete()
	s.Lacks(s.Dossier(), `File "src/one.js"`)
}

func TestARedRunIsReadWholeHoweverLongItIs(t *testing.T) {
	s := tell(t).WithOldRed()
	s.Files("package.json", `{"scripts": {"test": "node --test; code=$?; seq -f %099g 90000; exit $code"}}`)
	s.Worker(Do(StartTests), Do(Write("src/sum.js", OnlyFive), Audit))
	s.Has(s.Send("/goal Make sum add"), "Broke 1 test", "keeps zero")
}
