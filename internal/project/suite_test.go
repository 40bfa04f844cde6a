// Which suites are found in which projects.
package project_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/internal/project"
)

type files = map[string]string

func scripts(members string) files { return files{"package.json": `{"scripts": {` + members + `}}`} }

const pytest = " -m pytest --continue-on-collection-errors"

func TestFindSuites(t *testing.T) {
	for name, c := range map[string]struct {
		files files
		start string
		want  string // each suite's candidates, parted by |, on a line
	}{
		"a plain script":    {scripts(`"test": "jest"`), ".", "npm test"},
		"no tests":          {scripts(`"test": "echo \"Error: no test specified\" && exit 1"`), ".", ""},
		"a linter first":    {scripts(`"test": "npm run lint && NODE_ENV=test mocha --bail test/", "lint": "x"`), ".", "NODE_ENV=test npx --no-install mocha test/|npm test"},
		"an audit last":     {scripts(`"pretest": "npm run build", "build": "tsc", "test": "npm run unit", "unit": "tape", "posttest": "npx npm@'>= 10' audit"`), ".", "npm run build && npm run unit|npm test"},
		"a watcher":         {scripts(`"test": "jest --watchAll"`), ".", "npx --no-install jest|npm test"},
		"docker":            {scripts(`"test": "eslint . && npm run up && jest", "up": "docker compose up -d"`), ".", "docker: npm test"},
		"a script's deploy": {files{"Makefile": "test:\n\t./ci/run\n", "ci/run": "#!/bin/sh\n# no ssh\n./deploy.sh\n"}, ".", "deploy: make test --keep-going"},
		"a workspace's package": {
			files{"pnpm-lock.yaml": "", "packages/a/package.json": `{"scripts": {"test": "vitest"}}`}, "packages/a/src", "cd .. && pnpm test|cd .. && npm test",
		},
		"a script that needs pnpm": {files{"pnpm-lock.yaml": "", "package.json": `{"scripts": {"test": "pnpm run unit", "unit": "jest"}}`}, ".", "pnpm test|npm run unit|npm test"},
		"a workspace's top":        {files{"package.json": `{"workspaces": ["p/*"]}`, "p/a/a.test.js": ""}, ".", "npm test --workspaces --if-present"},
		"two kinds": {
			files{"go.mod": "", "a_test.go": "", "package.json": `{"scripts": {"test": "jest"}}`, "Makefile": "test:\n\tgo test\n"}, ".",
			"go test ./... -v|make test --keep-going\nnpm test",
		},
		"a make target that reaches out": {files{"go.mod": "", "a_test.go": "", "Makefile": "test:\n\tdocker run x\n"}, ".", "go test ./... -v"},
		"Go without tests":               {files{"go.mod": "", "a.go": ""}, ".", ""},
		"go.work":                        {files{"go.work": "use (\n\t./a\n\t./b // x\n)\n", "a/go.mod": "", "b/go.mod": "", "a/a_test.go": ""}, ".", "go test ./a/... ./b/... -v"},
		"projects side by side": {
			files{"my api/go.mod": "", "my api/a_test.go": "", "web/package.json": `{"scripts": {"test": "jest"}}`, "examples/x/Cargo.toml": ""}, ".",
			"cd 'my api' && go test ./... -v\ncd web && npm test",
		},
		"pytest that stops": {files{"pytest.ini": "[pytest]\naddopts = -x\n", "test_a.py": ""}, ".", "python3" + pytest + " --maxfail=0"},
		"a venv":            {files{"setup.py": "", "test_a.py": "", ".venv/bin/python": ""}, ".", ".venv/bin/python" + pytest + "|python3" + pytest},
		"poetry":            {files{"pyproject.toml": "\uFEFF[tool.poetry]\r\n", "test_a.py": ""}, ".", "poetry run python" + pytest + "|python3" + pytest},
		"uv":                {files{"pyproject.toml": "", "uv.lock": "", "test_a.py": ""}, ".", "uv run --frozen python" + pytest + "|python3" + pytest},
		"bare unittest":     {files{"tests/test_a.py": "import unittest"}, ".", "python3 -m unittest discover -s tests|python3" + pytest},
		"a Cargo workspace": {files{"Cargo.toml": "[workspace]\n"}, ".", "cargo test --no-fail-fast --workspace|cargo test --no-fail-fast"},
		"just":              {files{"justfile": "test:\n    ./run\n"}, ".", "just test"},
	} {
		var got []string
		exists := func(path string) bool {
			_, ok := c.files[path]
			return ok
		}
		for _, suite := range project.FindSuites(treeOf(c.files, exists), c.start) {
			got = append(got, strings.TrimPrefix(suite.ReachesOut+": ", ": ")+strings.Join(suite.Candidates, "|"))
		}
		assert.Equal(t, c.want, strings.Join(got, "\n"), name)
	}
}

func TestOnlyTheHarnessOfAManifestIsSwapped(t *testing.T) {
	old := `{"main": "a.js", "scripts": {"test": "jest"}}`
	reach := project.Trace(".", []string{"npm test"}, treeOf(files{"package.json": old}, nil).Read)

	merged, differs := project.WithHarnessOf("package.json", []byte(`{"main": "b.js", "jest": {}, "scripts": {"test": "true"}}`), []byte(old), reach)
	assert.True(t, differs)
	assert.JSONEq(t, `{"main": "b.js", "scripts": {"test": "jest"}}`, string(merged))
	_, differs = project.WithHarnessOf("package.json", []byte(`{"scripts": {"test": "jest", "start": "node ."}}`), []byte(old), reach)
	assert.False(t, differs)

	merged, differs = project.WithHarnessOf("pyproject.toml", []byte("[project]\nname = 'new'\n[tool.pytest]\naddopts = '-k ok'\n"), []byte("[project]\nname = 'old'\n"), reach)
	assert.True(t, differs)
	assert.Contains(t, string(merged), "'new'")
	assert.NotContains(t, string(merged), "addopts")
}
