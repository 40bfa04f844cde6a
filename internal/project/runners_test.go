// Each runner's real output, on the sample projects in testdata/runners, is read as its scenario says.
//
// A sample is a txtar archive. Its comment installs what it needs. Each folder
// under cases/ holds the expected result, files that replace the project's, and
// maybe a command to run in place of the suite that is found.
package project_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/project"
	"pi-goal/internal/testenv"
	"pi-goal/internal/text"
)

var (
	live   = flag.Bool("live", false, "run the real test runners, instead of reading their recorded output")
	record = flag.Bool("record", false, "with -live, write testdata/output again")
)

type sample struct {
	name, setup string
	files       map[string]string
	cases       map[string]map[string]string
}

func samples(tb testing.TB) (all []sample) {
	tb.Helper()
	paths, err := filepath.Glob("testdata/runners/*.txtar")
	require.NoError(tb, err)
	require.NotEmpty(tb, paths)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(tb, err)
		s := sample{strings.TrimSuffix(filepath.Base(path), ".txtar"), string(archive.Comment), map[string]string{}, map[string]map[string]string{}}
		for _, file := range archive.Files {
			parts := strings.SplitN(file.Name, "/", 3)
			if parts[0] != "cases" {
				s.files[file.Name] = string(file.Data)
				continue
			}
			if s.cases[parts[1]] == nil {
				s.cases[parts[1]] = map[string]string{}
			}
			s.cases[parts[1]][parts[2]] = string(file.Data)
		}
		all = append(all, s)
	}
	return all
}

func (s sample) recording(name string) string {
	return filepath.Join("testdata", "output", s.name+"-"+name+".txt")
}

func treeOf(files map[string]string, exists func(string) bool) project.Tree {
	return project.Tree{Paths: slices.Sorted(maps.Keys(files)), Exists: exists, Read: func(path string) []byte {
		if content, ok := files[path]; ok {
			return []byte(content)
		}
		return nil
	}}
}

func TestRunners(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.name, func(t *testing.T) {
			var folder testenv.Folder
			if *live {
				folder = testenv.NewFolder(t, t.TempDir())
			}
			for i, name := range slices.Sorted(maps.Keys(s.cases)) {
				if !*live {
					output, err := os.ReadFile(s.recording(name))
					require.NoError(t, err)
					check(t, name, s.cases[name], string(output))
					continue
				}
				output := s.run(t, folder, name, i == 0)
				check(t, name, s.cases[name], output)
				if *record {
					require.NoError(t, os.WriteFile(s.recording(name), []byte(output), 0o600))
				}
			}
		})
	}
}

// run runs one case with the real tools, and returns the output without the paths of this machine.
func (s sample) run(t *testing.T, folder testenv.Folder, name string, isFirst bool) string {
	t.Helper()
	files := maps.Clone(s.files)
	maps.Copy(files, s.cases[name])
	for path, content := range files {
		folder.Write(path, content)
	}
	if isFirst {
		folder.Sh(s.setup)
	}
	command := files["command"]
	if command == "" {
		suites := project.FindSuites(treeOf(s.files, func(path string) bool {
			_, err := os.Stat(filepath.Join(folder.Dir, path))
			return err == nil
		}), ".")
		require.Len(t, suites, 1)
		command = suites[0].Candidates[0]
	}
	output, _ := folder.TrySh("export PYTHONDONTWRITEBYTECODE=1 RUST_BACKTRACE=0; " + command)
	if strings.Contains(output, ": not found") {
		t.Skipf("not installed: %s", command)
	}
	for path := range s.cases[name] {
		require.NoError(t, os.Remove(filepath.Join(folder.Dir, path)))
	}
	home, _ := os.UserHomeDir()
	return strings.NewReplacer(folder.Dir+"/", "", folder.Dir, ".", home, "~").Replace(text.Plain(output))
}

func check(t *testing.T, name string, scenario map[string]string, output string) {
	t.Helper()
	got := project.ReadResults(scenario["command"], output)
	summary, failure, _ := strings.Cut(strings.TrimSpace(scenario["want"]), "\nfailed ")
	about := fmt.Sprintf("%s: %+v\n%s", name, got, output)
	switch summary {
	case "no tests":
		assert.True(t, got.Runner != "" && !got.Ran && len(got.Failures) == 0, about)
	case "broken":
		hasCrash := slices.ContainsFunc(got.Failures, func(f project.Failure) bool { return f.Name == "" && f.Message != "" })
		assert.True(t, hasCrash || got.Runner == "", about)
	default:
		assert.Equal(t, summary, fmt.Sprintf("%s: %d passed, %d failed, %d skipped", got.Runner, got.Passed, got.Failed, got.Skipped), about)
		assert.True(t, got.Ran && !got.Unexplained && len(got.Failures) == got.Failed, about)
	}
	if test, message, _ := strings.Cut(failure, " | "); test != "" && assert.NotEmpty(t, got.Failures, about) {
		first := got.Failures[0]
		assert.Equal(t, test, strings.TrimPrefix(first.Scope+" > "+first.Name, " > "), about)
		assert.Contains(t, first.Message, message, about)
	}
}

func TestCountsThatTheNamesDoNotExplain(t *testing.T) {
	assert.True(t, project.ReadResults("", "FAILED a.py::test_a\n== 2 failed, 1 passed in 0.1s ==\n").Unexplained)
	assert.Empty(t, project.ReadResults("", "Compiled 3 files in 0.2s\n2 passing thoughts\n").Runner)
}

func FuzzResults(f *testing.F) {
	for _, s := range samples(f) {
		for name := range s.cases {
			output, err := os.ReadFile(s.recording(name))
			require.NoError(f, err)
			f.Add(string(output))
		}
	}
	f.Fuzz(func(t *testing.T, output string) {
		got := project.ReadResults("node --test --test-only", output)
		require.GreaterOrEqual(t, min(got.Passed, got.Failed, got.Skipped), 0)
		require.True(t, got.Failed <= len(got.Failures) || got.Unexplained)
	})
}

func TestCargosTwoStreamsMayComeInAnyOrder(t *testing.T) {
	const names = "     Running tests/a.rs (a)\n     Running tests/b.rs (b)\n"
	const results = "running 1 test\ntest x ... FAILED\ntest result: FAILED. 0 passed; 1 failed; 0 ignored\n" +
		"running 1 test\ntest x ... ok\ntest result: ok. 1 passed; 0 failed; 0 ignored\n"
	for _, output := range []string{names + results, results + names} {
		failures := project.ReadResults("cargo test", output).Failures
		require.Len(t, failures, 1)
		assert.Equal(t, "tests/a.rs", failures[0].Scope)
	}
}
