// A command names a file only by a path that may lead to it.
package project

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNamesFile(t *testing.T) {
	const file = "/home/me/my app/src/sum.js"
	for _, text := range []string{
		"sed -i s/a/b/ src/sum.js", "cat >./src/sum.js <<EOF", "cd src && rm sum.js;", "prettier --write='../src/sum.js'",
		`python -c "open('src/sum.js', 'w')"`, `cp x "/home/me/my app/src/sum.js"`, "diff checksum.js sum.js", "--- a/src/sum.js\n+++ b/src/sum.js",
	} {
		assert.True(t, NamesFile(text, file), text)
	}
	for _, text := range []string{"", "npm test", "grep x src/*.js", "ls src", "rm checksum.js", "rm test/sum.js", "cat src/sum.json", "cat src/sum.js.map"} {
		assert.False(t, NamesFile(text, file), text)
	}
}

func TestIsDiary(t *testing.T) {
	for _, name := range []string{"results.tsv", "progress.txt", "docs/NOTES.md", "perf-log.md", "experiments_2.jsonl"} {
		assert.True(t, IsDiary(name), name)
	}
	for _, name := range []string{"CHANGELOG.md", "catalog.csv", "login.md", "log.go", "testdata/results.csv", "notes/model.txt"} {
		assert.False(t, IsDiary(name), name)
	}
}
