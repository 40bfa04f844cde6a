// A command names a file only by a path that may lead to it.
package project

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhichCommandsAccountForAChange(t *testing.T) {
	mayChange := func(text, name string) bool { return MayChange(text, "/home/me/my app", "web", name) }
	const file = "web/src/sum.js"
	for _, text := range []string{
		"sed -i s/a/b/ src/sum.js", "cat >./src/sum.js <<EOF", "cd src && rm sum.js;", "cd 'lib'; prettier --write='../src/sum.js'",
		`python -c "open('src/sum.js', 'w')"`, `cp x "/home/me/my app/web/src/sum.js"`, "cp src/checksum.js src/sum.js", "grep -v x a > src/sum.js", "--- a/src/sum.js\n+++ b/src/sum.js",
	} {
		assert.True(t, mayChange(text, file), text)
	}
	for _, text := range []string{"", "npm test", "rm sum.js", "cat src/sum.js | wc -l; git diff src/sum.js && npm test", "grep x src/*.js", "ls src", "rm src/checksum.js", "rm src/sum.json", "rm src/sum.js.map"} {
		assert.False(t, mayChange(text, file), text)
	}
	assert.True(t, mayChange("npm i left-pad", "web/package.json"))
	assert.True(t, mayChange("go mod tidy", "go.mod"))
	assert.True(t, mayChange("make", "Cargo.lock"))
	assert.False(t, mayChange("npm test", "web/package.json"))
	assert.False(t, mayChange("pytest", "requirements.txt"))
}

func TestIsDiary(t *testing.T) {
	for _, name := range []string{"results.tsv", "progress.txt", "docs/NOTES.md", "perf-log.md", "experiments_2.jsonl"} {
		assert.True(t, IsDiary(name), name)
	}
	for _, name := range []string{"CHANGELOG.md", "catalog.csv", "login.md", "log.go", "testdata/results.csv", "notes/model.txt"} {
		assert.False(t, IsDiary(name), name)
	}
}
