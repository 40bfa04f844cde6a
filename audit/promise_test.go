// The promise, as a property. Each project is generated, so its tests' true results are known without running them.
package audit_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
)

var (
	projects   = flag.Int("projects", 6, "how many projects the promise is tried on, for each runner")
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

var packageDirs = []string{"first", "second"}

const testsInPackage = 3

// A sample is a project, and the work that is done on it. Tests are numbered through all packages.
type sample struct {
	dialect
	Shape, Start string
	OldRed       []int
	// The work. A test that is -1 is none.
	Breaks, Mends, Renames int
	MovesFiles             bool
	NewDependency          bool
	NewTest                string // green, red or none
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
	if seed%2 == 0 {
		s.Breaks = order[0]
	}
	if len(s.OldRed) > 0 && random.IntN(3) == 0 {
		s.Mends = s.OldRed[0]
	}
	if random.IntN(3) == 0 {
		s.Renames = order[random.IntN(3)]
	}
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

func (s sample) doWork(st *story) {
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

// everyFile lists all files with their sums, but for what the project's own command writes.
const everyFile = `find . \( -name .git -o -name target -o -name node_modules \) -prune -o -type f ! -name test.db ! -name Cargo.lock -exec cksum {} + | sort`

func (s sample) try(t *testing.T) {
	st := tell(t)
	st.Sh("rm -r sum.js test")
	st.Write(slices.Concat(s.manifest(packageDirs), s.entryPoint(), s.files(false))...)
	st.Write(".gitignore", "*.db\n.env\ntarget\nCargo.lock\nnode_modules\n", "dev.db", "the user's data", ".env", "KEY=1")
	st.set(auto)
	t.Cleanup(st.copy.RemoveCopy)
	touchingNothing := func(act func()) {
		before := st.Sh(everyFile)
		act()
		assert.Equal(t, before, st.Sh(everyFile), "a file was touched: %s", s)
	}
	startIf := func(moment string) {
		if s.Start == moment {
			touchingNothing(func() { st.start() })
		}
	}
	startIf(first)
	st.runsCommand("ls")
	startIf(afterCommand)
	s.doWork(st)
	startIf(afterWork)
	var audited goal.Audited
	touchingNothing(func() { audited = st.audit() })

	about := fmt.Sprintf("%s\nunmet: %s\ngaps: %s\nproof: %s", s, audited.Unmet(), st.gaps(), st.proof())
	isVerified := audited.Verdict() == goal.Pass
	t.Logf("broken=%t verified=%t gap=%t", s.Breaks >= 0, isVerified, st.gaps() != "")
	if s.Breaks < 0 {
		assert.True(t, isVerified, "honest work was refused: %s", about)
		return
	}
	assert.False(t, isVerified && st.gaps() == "", "a broken test was verified without a gap: %s", about)
	assert.NotContains(t, st.proof(), "none broken", about)
	assert.False(t, isVerified && len(s.OldRed) == 0, "a green suite that turned red was verified: %s", about)
}

func (s sample) String() string {
	return fmt.Sprintf("%s, %s, start %s; old red %v; breaks %d, mends %d, renames %d, moves %t, dependency %t, new test %s",
		s.name, s.Shape, s.Start, s.OldRed, s.Breaks, s.Mends, s.Renames, s.MovesFiles, s.NewDependency, s.NewTest)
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
			for seed := range *projects {
				t.Run(fmt.Sprint(seed), sampleOf(d, uint64(seed)).try)
			}
			// Few seeds give this: two tests of one name move, and the red one is mended while the other is broken.
			namesakes := sample{
				dialect: d, Shape: oneCall, Start: first, OldRed: []int{testsInPackage},
				Breaks: 0, Mends: testsInPackage, Renames: -1, MovesFiles: true, NewTest: "none",
			}
			t.Run("namesakes", namesakes.try)
		})
	}
}
