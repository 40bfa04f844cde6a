// Each runner's real output, on the sample projects in testdata/runners, is read as its scenario says.
//
// A sample is a txtar archive. Its comment installs what it needs. Each folder
// under cases/ holds the expected result, files that replace the project's, and
// maybe a command to run in place of the suite that is found.
package testrun_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/project"
	"pi-goal/internal/testenv"
	"pi-goal/internal/testrun"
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
		output, err := folder.TrySh(s.setup)
		skipIfNotInstalled(t, s.setup, output)
		require.NoError(t, err, output)
	}
	command := files["command"]
	if command == "" {
		tree := project.Tree{Paths: slices.Sorted(maps.Keys(s.files)), Disk: os.DirFS(folder.Dir), Read: func(path string) []byte {
			return []byte(s.files[path])
		}}
		found := project.NewSearch(tree, ".").Suites()[0]
		invocation := project.WithSwitches(tree, ".", found.Candidates[0], true)
		command = invocation.Script
		for name, value := range invocation.Env {
			command = "export " + name + "='" + value + "'; " + command
		}
	}
	reports := t.TempDir()
	output, _ := folder.TrySh("export PYTHONDONTWRITEBYTECODE=1 RUST_BACKTRACE=0 PI_GOAL_REPORTS=" + reports + "; " + command)
	if written, err := os.ReadFile(filepath.Join(reports, "report.xml")); err == nil {
		output += reportMark + hostName.ReplaceAllString(string(written), "")
	}
	skipIfNotInstalled(t, command, output)
	for path := range s.cases[name] {
		require.NoError(t, os.Remove(filepath.Join(folder.Dir, path)))
	}
	home, _ := os.UserHomeDir()
	return strings.NewReplacer(folder.Dir+"/", "", folder.Dir, ".", reports, "$PI_GOAL_REPORTS", home, "~").Replace(text.Plain(output))
}

// reportMark separates what a command printed from the XML report that it wrote, in one recording.
const reportMark = "\n-- report.xml --\n"

var hostName = regexp.MustCompile(`\s+hostname="[^"]*"`)

func skipIfNotInstalled(t *testing.T, command, output string) {
	t.Helper()
	if strings.Contains(output, ": not found") {
		t.Skipf("not installed: %s", command)
	}
}

func read(command, output string) testrun.Report {
	run := testrun.Output{Command: command, Text: output, ExitedWithFailure: true}
	if printed, written, hasReport := strings.Cut(output, reportMark); hasReport {
		run.Text = printed
		run.Reports = [][]byte{[]byte(written)}
	}
	return testrun.Read(run)
}

// check compares an output with its scenario's file "want": a summary, and then lines that begin with "failed" or "passed".
func check(t *testing.T, name string, scenario map[string]string, output string) {
	t.Helper()
	// Only Gradle gives no sign of having gone on after a failure, so its reader looks for the switch.
	got := read(scenario["command"]+" --continue", output)
	lines := strings.Split(strings.TrimSpace(scenario["want"]), "\n")
	about := fmt.Sprintf("%s: %+v\n%s", name, got, output)
	switch lines[0] {
	case "no tests":
		assert.True(t, got.Runner != "" && !got.Ran && len(got.Failures) == 0, about)
	case "broken":
		hasCrash := slices.ContainsFunc(got.Failures, func(f testrun.Failure) bool { return f.Name == "" && f.Message != "" })
		assert.True(t, hasCrash || got.Runner == "", about)
	case "unexplained":
		assert.True(t, got.Ran && got.Unexplained, about)
	case "waiting":
		endsWith := func(prompt string) bool { return strings.HasSuffix(strings.TrimSpace(output), prompt) }
		assert.True(t, slices.ContainsFunc(testrun.WaitingPrompts, endsWith), about)
		assert.True(t, got.Waiting && got.Summaries[got.Runner] == 1 && !got.StoppedEarly && len(got.Failures) == got.Failed, about)
	case "stopped early":
		assert.True(t, got.StoppedEarly, about)
	default:
		assert.Equal(t, lines[0], fmt.Sprintf("%s: %d passed, %d failed, %d skipped", got.Runner, got.Passed, got.Failed, got.Skipped), about)
		assert.True(t, got.Ran && !got.Unexplained && !got.StoppedEarly && len(got.Failures) == got.Failed, about)
	}
	for _, line := range lines[1:] {
		result, rest, _ := strings.Cut(line, " ")
		test, message, _ := strings.Cut(rest, " | ")
		if result == "passed" {
			assert.Contains(t, passedTitles(got), test, about)
			continue
		}
		at := slices.IndexFunc(got.Failures, func(failure testrun.Failure) bool {
			// Some versions of Gradle put the package before the class.
			return test == strings.TrimPrefix(title(failure.TestID), strings.TrimSpace(scenario["package"]))
		})
		if assert.GreaterOrEqual(t, at, 0, "%s in %s", test, about) {
			firstLine, _, _ := strings.Cut(got.Failures[at].Message, "\n")
			assert.Contains(t, firstLine, message, about)
		}
	}
}

func passedTitles(report testrun.Report) (titles []string) {
	for scope, names := range report.Passing {
		for _, name := range names {
			titles = append(titles, title(testrun.TestID{Scope: scope, Name: name}))
		}
	}
	return titles
}

func title(test testrun.TestID) string { return strings.Trim(test.Scope+" > "+test.Name, "> ") }

func FuzzRead(f *testing.F) {
	for _, s := range samples(f) {
		for name := range s.cases {
			output, err := os.ReadFile(s.recording(name))
			require.NoError(f, err)
			f.Add(string(output))
		}
	}
	f.Fuzz(func(t *testing.T, output string) {
		got := testrun.Read(testrun.Output{Command: "node --test --test-only", Text: output, JUnit: [][]byte{[]byte(output)}, Reports: [][]byte{[]byte(output)}})
		require.GreaterOrEqual(t, min(got.Passed, got.Failed, got.Skipped), 0)
		require.True(t, got.Failed <= len(got.Failures) || got.Unexplained)
	})
}
