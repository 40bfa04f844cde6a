// The tests before the work, the gaps in a proof, and what the user can type about either.
package e2e_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/e2e/scripted"
)

const alwaysRed = nodeTest + "test('always red', () => assert.fail());\n"

var start = Goal("start")

// besideOldRed gives the project a green test and one that has always failed.
func besideOldRed(t *testing.T) *story {
	t.Helper()
	s := tell(t)
	s.files(testFile, keepsZero, "test/old.test.js", alwaysRed, "package.json", `{"scripts": {"test": "node --test"}}`)
	return s
}

// advice returns the command on the screen that begins with the given words, up to the word that ends it.
func (s *story) advice(screen, pattern string) string {
	command := regexp.MustCompile(pattern).FindString(screen)
	require.NotEmpty(s, command, screen)
	return command
}

func TestStartSeesTheTestsInPlace(t *testing.T) {
	s := besideOldRed(t)
	const lint = "! grep -q var src/sum.js"
	s.worker(Do(Use("read", Fields{"path": "package.json"}), Goal("start", "commands", []string{lint})), Do(Write("src/sum.js", onlyFive), audit))
	told := s.send("/goal --no-trials Make sum add")
	s.has(s.requests(Worker)[0].Last(), "Call start before")
	s.has(s.requests(Worker)[1].Last(), "asks for it:\n| test/old.test.js > always red")
	s.has(told, "Tests before the work", "npm test: 1 passed, 1 failed", "Broke 1 test")
	assert.JSONEq(t, `["npm test", "`+lint+`"]`, s.get("suites"))

	s.open("-c")
	s.worker(Do(fix, audit))
	s.has(s.send("/goal resume"), "✓ Goal verified\n", "1 test passes, none broken, 1 already failing before the goal")
	assert.JSONEq(t, `[]`, s.get("audit.gaps"))
}

func TestARedStartAfterTheWorkersOwnCommandExcusesNothing(t *testing.T) {
	s := besideOldRed(t)
	s.worker(Do(Bash("ls"), start), Do(fix, audit))
	told := s.send("/goal --no-trials Make sum add")
	s.has(told, "(test/old.test.js > always red), and whether the work is why is not known")
	s.stopped("inconclusive")

	s.send("/goal edit --accept-red")
	s.send("/goal audit")
	s.isComplete()
	s.has(s.send("/goal report"), "accepted as red before the goal: `test/old.test.js > always red`")
}

func TestAGapIsShownAndItsAdviceClosesIt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, flags, gap, advice string }{
		"slow tests":         {"sleep 4.1; node --test", "--check-timeout 4s ", "it did not finish within the time limit", `/goal audit --check-timeout \w+`},
		"tests that migrate": {"echo migrate; node --test", "", "it names migrate", `/goal audit --suite "npm test"`},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.files(testFile, keepsZero, "package.json", `{"scripts": {"test": "`+c.script+`"}}`)
			s.worker(Do(start), Do(fix, audit), Do(audit))
			told := s.send("/goal " + c.flags + "Make sum add")
			s.has(told, "npm test: not run, because "+c.gap, "the tests leave 1 gap\n", "Not proven The tests of `npm test` were not run, because "+c.gap)
			s.has(s.get("audit.gaps.0"), c.gap)
			s.stopped("inconclusive")

			s.worker(Do(audit))
			s.has(s.send(s.advice(told, c.advice)), "✓ Goal verified\n", "1 test passes")
		})
	}
}

func TestOnlyAGapLetsAVerifiedGoalBeAuditedAgain(t *testing.T) {
	s := besideOldRed(t)
	s.worker(Do(start), Do(fix, audit))
	s.send("/goal Make sum add")
	s.has(s.send(`/goal audit --suite "node --test"`), "The goal is complete")
	s.has(s.send("/goal audit --suite node --test"), "There is no flag --test")
	s.has(s.send("/goal audit --suite make test"), "is left over")
	s.isComplete()
}

func TestACheckSwitchesNoTestsOff(t *testing.T) {
	s := besideOldRed(t)
	s.files("package.json", `{"scripts": {"test": "node --test", "lint": "node --check src/sum.js"}}`)
	s.worker(Do(Write("src/sum.js", onlyFive), audit))
	s.has(s.send(`/goal --check "npm run lint" Make sum add`), "npm test must not get worse", "Broke 1 test")

	s.files("test/adds.test.js", adds)
	s.worker(Do(audit))
	s.send(`/goal edit --check "node --test test/adds.test.js"`)
	s.has(s.send("/goal resume"), "Broke 1 test")
}

func TestTheBaselineMovesPastAColleaguesRedTest(t *testing.T) {
	s := tell(t)
	s.files(testFile, keepsZero, "src/one.js", "exports.one = 1;\n", "package.json", `{"scripts": {"test": "node --test"}}`,
		"test/one.test.js", nodeTest+"test('is one', () => assert.equal(require('../src/one.js').one, 1));\n")
	s.sh("git add -A; git commit -qm tests; git clone -q . ../theirs; cd ../theirs; echo 'exports.one = 2;' > src/one.js; git commit -qam two")
	s.worker(Do(start), Do(Bash("git pull -q ../theirs"), fix, audit))
	told := s.send("/goal Make sum add")
	s.has(last(s.results()), "Commits by others have arrived")
	s.has(told, "Now failing: 1 test", "Files      src/sum.js\n")

	s.has(s.send("/goal edit --since no-such-branch"), "git knows no commit")
	s.send(s.advice(told, `/goal edit --since \w+`))
	s.worker(Do(audit))
	s.has(s.send("/goal resume"), "none broken, 1 already failing")
	s.isComplete()
	s.lacks(s.dossier(), `File "src/one.js"`)
}

func TestARedRunIsReadWholeHoweverLongItIs(t *testing.T) {
	s := besideOldRed(t)
	s.files("package.json", `{"scripts": {"test": "node --test; code=$?; seq 1400000; exit $code"}}`)
	s.worker(Do(start), Do(Write("src/sum.js", onlyFive), audit))
	s.has(s.send("/goal Make sum add"), "Broke 1 test", "keeps zero")
}
