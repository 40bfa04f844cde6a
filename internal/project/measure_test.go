package project

import (
	"maps"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAFailureAnywhereInAPipeIsReported(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the bash on Windows' PATH may be that of another system")
	}
	for _, c := range []struct {
		command, output string
		failure         int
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
		{"echo 4 | # a comment\n cat", "4", 0},
	} {
		if strings.Contains(c.command, "|&") && exec.CommandContext(t.Context(), "bash", "-nc", c.command).Run() != nil {
			// The bash of macOS is older than this operator.
			continue
		}
		// The output tells how it ended.
		output, _ := exec.CommandContext(t.Context(), "bash", "-c", WithPipeFailures(c.command)).CombinedOutput()
		failure, rest := PipeFailure(string(output))
		assert.Equal(t, c.failure, failure, c.command)
		assert.Equal(t, c.output, strings.Join(strings.Fields(rest), "\n"), c.command)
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
