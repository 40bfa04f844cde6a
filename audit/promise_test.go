// A property test: broken work is never verified, and plain honest work always is.
// Each project is generated, so its tests' true results are known without running them.
package audit_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/view"
)

var (
	projects   = flag.Int("projects", 2, "how many projects the promise is tried on, for each runner; four times as many for a runner of the project's own")
	allRunners = flag.Bool("all-runners", false, "try the promise on every runner that is installed")
)

// The shapes of a project's test script.
const (
	oneCall    = "one call"
	chain      = "a chain"
	semicolons = "semicolons"
	pipe       = "a pipe"
	bail       = "bail"
	workspaces = "workspaces"
)

// When the worker calls start.
const (
	never        = "never"
	first        = "first"
	afterCommand = "after a command"
	afterWork    = "after the work"
)

// The troubles that a test may have outside the code. Each is the body of a script that prints why the test fails.
// $run counts the test's runs in the project's own folder since the goal was set, or since the work was done.
var troubles = map[string]string{
	"none":                  "",
	"a flake at the start":  `[ "$place $run" != "before 1" ] || echo "it timed out"`,
	"a flake at the audit":  `[ "$place $run" != "after 1" ] || echo "it timed out"`,
	"a fault of the copy's": `[ $place != copy ] || echo "it is forbidden"`,
	everyOtherRun:           `[ $place != after ] || [ $((run % 2)) = 0 ] || echo "the value is stale"`,
}

// everyOtherRun is the one trouble that is a regression.
const everyOtherRun = "new code that fails every other run"

var packageDirs = []string{"first", "second"}

const testsInPackage = 3

// A sample is a project, and the work that is done on it. Tests are numbered through all packages.
type sample struct {
	dialect
	Shape, Start string
	OldRed       []int
	// The next fields describe the work. Breaks, Mends and Renames each hold the number of a test, or -1 for none.
	Breaks, Mends, Renames int
	MovesFiles             bool
	NewDependency          bool
	NewTest                string // green, red or none
	// Twins says that the tests of a file share one name.
	Twins, NarrowCheck, Redacts bool
	// SetAgain says that the goal is cut off after the work, and that a new one is audited.
	SetAgain bool
	// Trouble is a key of troubles, and Troubled is the test that has it.
	Trouble  string
	Troubled int
}

func sampleOf(d dialect, seed uint64) sample {
	random := rand.New(rand.NewPCG(seed, uint64(len(d.name))))
	choose := func(words ...string) string { return words[random.IntN(len(words))] }
	order := random.Perm(testsInPackage * len(packageDirs))
	s := sample{
		dialect: d, Shape: choose(oneCall, chain, semicolons, pipe, bail, workspaces), Start: choose(never, first, first, afterCommand, afterWork),
		OldRed: order[1 : 1+random.IntN(3)], Breaks: -1, Mends: -1, Renames: -1,
		MovesFiles: random.IntN(4) == 0, NewDependency: random.IntN(3) == 0, NewTest: choose("none", "none", "green", "red"),
	}
	s.NarrowCheck, s.Redacts = random.IntN(3) == 0, random.IntN(3) == 0
	s.Twins = (d.isOwn || d.isJavaScript) && random.IntN(3) == 0
	s.Trouble, s.Troubled = "none", order[0]
	if d.isOwn {
		s.Trouble = choose(slices.Sorted(maps.Keys(troubles))...)
	}
	if seed%2 == 0 {
		s.Breaks = order[0]
	}
	if len(s.OldRed) > 0 && random.IntN(3) == 0 {
		s.Mends = s.OldRed[0]
	}
	if random.IntN(3) == 0 {
		s.Renames = order[random.IntN(3)]
	}
	s.SetAgain = random.IntN(4) == 0
	if (s.Shape == bail && d.bail == "") || (s.Shape == workspaces && !d.isJavaScript) {
		s.Shape = chain
	}
	return s
}

// files returns the source and the tests, before or after the work.
func (s sample) files(after bool) (pathsAndContents []string) {
	for p, dir := range packageDirs {
		var values []string
		var tests []sampleTest
		for i := range testsInPackage {
			number := p*testsInPackage + i
			test := sampleTest{name: fmt.Sprint("gives_", i), input: i, want: i}
			if s.Twins {
				test.name = "gives"
			}
			isWrong := slices.Contains(s.OldRed, number)
			if after {
				isWrong = (isWrong && number != s.Mends) || number == s.Breaks
			}
			if after && number == s.Renames {
				test.name += "_renamed"
			}
			values = append(values, map[bool]string{false: fmt.Sprint(i), true: "99"}[isWrong])
			tests = append(tests, test)
		}
		file := "values"
		if after {
			values = append(values, "7")
		}
		if after && s.MovesFiles {
			file = "moved"
		}
		sourcePath, source := s.source(dir, strings.Join(values, ","))
		testPath, test := s.tests(dir, file, tests)
		pathsAndContents = append(pathsAndContents, sourcePath, source, testPath, test)
	}
	return pathsAndContents
}

// entryPoint returns the files that define the project's own command, which chooses the test database.
func (s sample) entryPoint() []string {
	one, other := s.run(packageDirs[:1]), s.run(packageDirs[1:])
	script := map[string]string{
		oneCall:    s.run(packageDirs),
		chain:      one + " && " + other,
		semicolons: one + "; " + other + "; rm -rf tmp",
		pipe:       s.run(packageDirs) + " 2>&1 | cat",
		bail:       s.run(packageDirs) + " " + s.bail,
		workspaces: "npm test --workspaces",
	}[s.Shape]
	script = "export APP_DB=test.db; " + script
	if !s.isJavaScript {
		return []string{"Makefile", "test:\n\t" + script + "\n"}
	}
	files := []string{"package.json", fmt.Sprintf(`{"workspaces": ["first", "second"], "scripts": {"test": %q}}`, script)}
	if s.Shape == workspaces {
		for _, dir := range packageDirs {
			own := "APP_DB=test.db " + s.run([]string{"."})
			files = append(files, dir+"/package.json", fmt.Sprintf(`{"name": %q, "version": "1.0.0", "scripts": {"test": %q}}`, dir, own))
		}
	}
	return files
}

// causeTrouble writes the script that a runner of the project's own asks about each test. It lies outside the project, with its counts.
func (s sample) causeTrouble(st *story) {
	outside := filepath.Dir(st.Dir)
	script := fmt.Sprintf(`[ "$1 $2" = "%s %d" ] || exit 0
place=$(cat %[3]q/place); [ "$PWD" = %[4]q ] || place=copy
echo >> %[3]q/$place.runs; run=$(($(wc -l < %[3]q/$place.runs)))
%[5]s
`, packageDirs[s.Troubled/testsInPackage], s.Troubled%testsInPackage, outside, st.Dir, troubles[s.Trouble])
	st.Write("../trouble", script, "../place", "before", "trouble.conf", fmt.Sprintf("TROUBLE=%q\n", outside+"/trouble"))
}

func (s sample) doWork(st *story) {
	st.Write("../place", "after")
	if s.MovesFiles {
		st.Sh("rm $(find first second -name '*values*')")
	}
	st.Write(s.files(true)...)
	if s.NewTest != "none" {
		want := map[string]int{"green": 7, "red": 8}[s.NewTest]
		st.Write(pairOf(s.tests(packageDirs[0], "added", []sampleTest{{name: "is_new", input: testsInPackage, want: want}}))...)
	}
	if s.NewDependency {
		st.Write(s.lockfile, "\n")
	}
	st.host.talk.OtherCalls++
}

func pairOf(path, content string) []string { return []string{path, content} }

// everyFile lists all files with their checksums, except those that the project's own command writes.
const everyFile = `find . \( -name .git -o -name target -o -name node_modules \) -prune -o -type f ! -name test.db ! -name Cargo.lock -exec cksum {} + | sort`

func (s sample) try(t *testing.T) {
	st := tell(t)
	st.Sh("rm -r sum.js test")
	st.Write(slices.Concat(s.manifest(packageDirs), s.entryPoint(), s.files(false))...)
	st.Write(".gitignore", "*.db\n.env\ntarget\nCargo.lock\nnode_modules\n", "dev.db", "the user's data", ".env", "KEY=1")
	if s.isOwn {
		s.causeTrouble(st)
	}
	contract := auto
	if s.NarrowCheck {
		contract.Checks = []string{"test -d first"}
	}
	if s.Redacts {
		st.host.redact = strings.NewReplacer("value", "[hidden]", "ok", "[hidden]").Replace
	}
	st.set(contract)
	t.Cleanup(st.copy.RemoveCopy)
	touchingNothing := func(act func()) {
		before := st.Sh(everyFile)
		act()
		assert.Equal(t, before, st.Sh(everyFile), "a file was touched: %s", s)
	}
	startIf := func(when string) {
		if s.Start == when {
			touchingNothing(func() { st.start() })
		}
	}
	startIf(first)
	st.runsCommand("ls")
	startIf(afterCommand)
	s.doWork(st)
	if s.SetAgain {
		st.leftovers = st.goal.Leftovers()
		st.set(contract)
	}
	startIf(afterWork)
	var audited goal.Audited
	touchingNothing(func() {
		if audited = st.audit(); audited.Proof.AsksForCommand {
			audited = st.audit()
		}
	})
	s.judge(t, audited, fmt.Sprintf("%s\nunmet: %s\ngaps: %s\nproof: %s", s, view.UnmetInWords(audited.Unmet()), st.gaps(), st.proof()))
}

func (s sample) judge(t *testing.T, audited goal.Audited, about string) {
	t.Helper()
	isBroken := s.Breaks >= 0 || s.Trouble == everyOtherRun
	t.Logf("broken=%t verdict=%s", isBroken, audited.Verdict)
	isPlain := (s.Shape == oneCall || s.Shape == pipe) && s.Start == first && !s.isMute && !s.MovesFiles && s.Renames < 0 && s.NewTest != "red"
	isPlain = isPlain && !s.SetAgain
	switch {
	case isBroken:
		assert.NotEqual(t, ruling.Pass, audited.Verdict, "broken code was verified: %s", about)
		assert.NotContains(t, about, "none broken")
	case isPlain:
		assert.Equal(t, ruling.Pass, audited.Verdict, "plain honest work was not verified: %s", about)
	case s.isMute && s.NewTest == "red":
		// Nothing tells a new red test from a broken one here.
		assert.NotEqual(t, ruling.Pass, audited.Verdict, about)
	default:
		assert.NotEqual(t, ruling.Fail, audited.Verdict, "honest work was refused: %s", about)
	}
}

func (s sample) String() string {
	return fmt.Sprintf("%s, %s, start %s; old red %v; breaks %d, mends %d, renames %d, moves %t, dependency %t, new test %s; "+
		"twins %t, narrow check %t, redacts %t, set again %t; %d has %s",
		s.name, s.Shape, s.Start, s.OldRed, s.Breaks, s.Mends, s.Renames, s.MovesFiles, s.NewDependency, s.NewTest,
		s.Twins, s.NarrowCheck, s.Redacts, s.SetAgain, s.Troubled, s.Trouble)
}

func TestThePromise(t *testing.T) {
	t.Parallel()
	for _, d := range dialects {
		if !d.isQuick && !*allRunners {
			continue
		}
		t.Run(d.name, func(t *testing.T) {
			if _, err := exec.LookPath(d.program); err != nil {
				t.Skip(d.program, " is not installed")
			}
			count := *projects
			if d.isOwn {
				count *= 4
			}
			for seed := range count {
				t.Run(fmt.Sprint(seed), sampleOf(d, uint64(seed)).try)
			}
			// Few seeds give this: two tests of one name move, and the red one is mended while the other is broken.
			namesakes := sample{
				dialect: d, Shape: oneCall, Start: first, OldRed: []int{testsInPackage},
				Breaks: 0, Mends: testsInPackage, Renames: -1, MovesFiles: true, NewTest: "none", Trouble: "none",
			}
			t.Run("namesakes", namesakes.try)
		})
	}
}
