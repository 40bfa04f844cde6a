package project

import (
	"maps"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFailureAnywhereInAPipeIsReported(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the bash on Windows' PATH may be that of another system")
	}
	for _, c := range []struct {
		command, output string
		failure         int // 1 stands for exit 1 with nothing printed, and -1 for exit 1 otherwise
	}{
		{"echo 3", "3", 0},
		{"printf 'a\\nb\\n' | grep -c x", "0", 0},
		{"no-such-program 2>/dev/null | grep -c x", "0", 127},
		{"{ sh -c 'exit 2' | cat; } 2>/dev/null | wc -l", "0", 2},
		{"echo $(sh -c 'exit 3' | wc -l)", "0", 3},
		{"sh -c 'exit 4' | wc -l || true", "0", 4},
		{"echo a | sh -c 'exit 5' | wc -l; echo 7", "0\n7", 5},
		{"set -e; sh -c 'exit 6' |& wc -l", "0", 6},
		{"seq 1 200000 | head -1", "1", 0},
		{"yes 8 | head -1", "8", 0},
		{"sh <<EOF | wc -l\necho a\nexit 9\nEOF", "1", 9},
		{"sh -c 'echo bad config >&2; exit 1' | wc -l", "bad\nconfig\n0", 1},
		{"false | sort | wc -l", "0", 1},
		{"echo a | sh -c 'cat >/dev/null; exit 1' | grep -c a", "0", 1},
		{"false | grep x | wc -l", "0", 1},
		{"sh -c 'echo a warning; exit 1' | wc -l", "1", -1},
		{"sh -c 'echo a warning >&2; exit 1' 2>&1 | wc -l", "1", -1},
		{"sh -c 'echo a warning >&2; exit 1' |& wc -l", "1", -1},
		{"sh -c 'echo other; exit 1' | sed /other/d | wc -l", "0", -1},
		{"echo a | while read -r f; do false && echo x; done | wc -l", "0", -1},
		{"for f in 'echo a; exit 1' true; do sh -c \"$f\" | wc -l; done", "1\n0", -1},
		{"false $(echo a | grep a) | wc -l", "0", -1},
		{"(false && grep x /dev/null) | wc -l", "0", -1},
		{"IFS=,; echo 12 | cat", "12", 0},
		{"true | wc -l", "0", 0},
		{"(false || true) | wc -l", "0", 0},
		{"echo a | grep x | wc -l", "0", 0},
		{"(cd / && grep x /dev/null) | wc -l", "0", 0},
		{"echo /dev/null | xargs grep x | wc -l", "0", 0},
		{"grep x /no/such/file 2>/dev/null | wc -l", "0", 2},
		{`printf '\0a\0' | wc -c`, "3", 0},
		{`printf '\n%%\n' | wc -l`, "2", 0},
		{"declare -i bytes piece beginning; seq 3 | wc -l", "3", 0},
		{"seq 1 200000 | wc -c", "1288895", 0},
		{`printf 'é' | cat`, "é", 0},
		{"echo 4 | # a comment\n cat", "4", 0},
	} {
		if strings.Contains(c.command, "|&") && exec.CommandContext(t.Context(), "bash", "-nc", c.command).Run() != nil {
			// The bash of macOS is older than this operator.
			continue
		}
		// The output tells how it ended.
		output, _ := exec.CommandContext(t.Context(), "bash", "-c", WithStageReports(c.command)).CombinedOutput()
		failure, rest := FailedStage(string(output))
		if failure.Exit == 1 && !failure.WasSilent {
			failure.Exit = -1
		}
		assert.Equal(t, c.failure, failure.Exit, c.command)
		assert.Equal(t, c.output, strings.Join(strings.Fields(rest), "\n"), c.command)
	}
}

func TestTheFirstWholeLinesOfAFailedStageAreReported(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the bash on Windows' PATH may be that of another system")
	}
	for command, want := range map[string]string{
		`(echo a; sleep 0.1; printf '100%% "é"\\n'; exit 1) | sort | wc -l`: "a\n100% \"é\"\\n",
		`(echo a; printf %02000d 0; exit 1) | wc -l`:                        "a\n",
		`echo a | wc -l`: "",
	} {
		// The output tells how it ended.
		output, _ := exec.CommandContext(t.Context(), "bash", "-c", WithStageReports(command)).CombinedOutput()
		failure, _ := FailedStage(string(output))
		assert.Equal(t, want, failure.Printed, command)
	}
}

func TestStageReportsLeaveNoEncodedTextInAnyShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the bash on Windows' PATH may be that of another system")
	}
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip("it is not installed")
			}
			output, err := exec.CommandContext(t.Context(), shell, "-c", WithStageReports("set -x; echo aa | grep -c aa")).CombinedOutput()
			require.NoError(t, err)
			_, rest := FailedStage(string(output))
			assert.Regexp(t, `(?m)^1$`, rest)
			assert.NotContains(t, rest, "141", "that is the letter a in octal")
		})
	}
}

func TestWhatBelongsToAMeasure(t *testing.T) {
	files := map[string]string{
		"time.sh":         "#!/bin/sh\nnode src/parse.js big.txt\nsh scripts/last.sh\n",
		"scripts/last.sh": "tail -1\n",
		"src/parse.js":    "parse()\n",
		"size.js":         "console.log(1)\n",
		"score.txt":       "3\n",
		"package.json":    `{"scripts": {"size": "node size.js", "test": "jest"}}`,
		"Makefile":        "speed:\n\tgo test -bench .\ntest:\n\tgo test\n",
		"parse_test.go":   "func BenchmarkA(b *testing.B) { run(b) }\n\nfunc TestB(t *testing.T) {\n}\n\nfunc BenchmarkC(b *testing.B) {\n\trun(b)\n}\n",
		"benches/io.rs":   "fn main() {}\n",
		"tool":            "\x7fELF\x00",
		"dist/cli.js":     "run()\n",
		"workbench/a.go":  "package workbench\n",
	}
	tree := Tree{Paths: slices.Sorted(maps.Keys(files)), Read: func(name string) []byte { return []byte(files[name]) }}
	for command, want := range map[string][]string{
		"cat score.txt":      nil,
		"./time.sh":          {"scripts/last.sh", "time.sh"},
		"npm run -s size":    {"size in package.json", "size.js"},
		"go build && ./tool": nil,
		"node dist/cli.js":   nil,
		"make speed":         {"BenchmarkA in parse_test.go", "BenchmarkC in parse_test.go", "benches/io.rs", "speed in Makefile"},
	} {
		assert.Equal(t, want, slices.Sorted(maps.Keys(MeasureParts(tree, ".", command))), command)
	}
	assert.Equal(t, "func BenchmarkA(b *testing.B) { run(b) }", MeasureParts(tree, ".", "make speed")["BenchmarkA in parse_test.go"])
}
