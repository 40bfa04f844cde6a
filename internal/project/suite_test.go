// Which suites are found in which projects.
package project_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"

	"pi-goal/internal/project"
)

type files = map[string]string

func scripts(members string) files { return files{"package.json": `{"scripts": {` + members + `}}`} }

func with(base files, pathsAndContents ...string) files {
	all := maps.Clone(base)
	for i := 0; i < len(pathsAndContents); i += 2 {
		all[pathsAndContents[i]] = pathsAndContents[i+1]
	}
	return all
}

func treeOf(contents files) project.Tree {
	disk := fstest.MapFS{}
	for path, content := range contents {
		disk[path] = &fstest.MapFile{Data: []byte(content)}
	}
	return project.Tree{Paths: slices.Sorted(maps.Keys(contents)), Disk: disk, Read: func(path string) []byte {
		if content, ok := contents[path]; ok {
			return []byte(content)
		}
		return nil
	}}
}

// describe gives a line for each suite, with its candidates parted by |.
func describe(suites []project.Suite) string {
	var lines []string
	for _, suite := range suites {
		line := strings.TrimPrefix(suite.ReachesOut+": ", ": ") + strings.Join(onEverySystem(suite.Candidates), "|")
		if suite.Wrapped {
			line = "wrapped: " + line
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

const pytest = " -m pytest"

var (
	goProject     = files{"go.mod": "module x", "a_test.go": ""}
	pythonProject = files{"setup.py": "", "test_a.py": ""}
	pnpmWorkspace = with(scripts(`"test": "pnpm -r test"`), "pnpm-lock.yaml", "", "pnpm-workspace.yaml", "",
		"p/a/package.json", `{"name": "a", "scripts": {"test": "jest"}}`, "p/b/package.json", `{"name": "b", "scripts": {"test": "jest"}}`)
)

func TestFindSuites(t *testing.T) {
	for name, c := range map[string]struct {
		files files
		start string
		want  string
	}{
		"a plain script":    {scripts(`"test": "jest"`), ".", "npm test"},
		"no tests":          {scripts(`"test": "echo \"Error: no test specified\" && exit 1"`), ".", ""},
		"a script is whole": {scripts(`"pretest": "npm run lint && cd example", "test": "tsc --noEmit && mocha", "posttest": "rm -rf data"`), ".", "npm test"},
		"docker":            {scripts(`"test": "eslint . && npm run up && jest", "up": "docker compose up -d"`), ".", "docker: npm test"},
		"a script's deploy": {files{"Makefile": "test:\n\t./ci/run\n", "ci/run": "#!/bin/sh\n# no ssh\n./deploy.sh\n"}, ".", "deploy: make test"},
		"a workspace's package": {
			files{"pnpm-lock.yaml": "", "packages/a/package.json": `{"scripts": {"test": "vitest"}}`}, "packages/a/src", "cd .. && pnpm test|cd .. && npm test",
		},
		"a workspace's top": {files{"package.json": `{"workspaces": ["p/*"]}`, "p/a/a.test.js": ""}, ".", "npm test --workspaces --if-present"},
		"a target that runs the tests": {
			with(pythonProject, "Makefile", "test:\n\tAPP_DB=test.db pytest\n"), ".", "make test\nwrapped: python3" + pytest,
		},
		"a target that may run them": {with(goProject, "Makefile", "test:\n\tdocker run x\n"), ".", "docker: make test\nwrapped: go test ./..."},
		"a kind that the target does not touch": {
			with(goProject, "package.json", `{"scripts": {"test": "jest"}}`, "Makefile", "GO ?= go\ntest:\n\t@$(GO) test ./...\n"), ".",
			"make test\nnpm test\nwrapped: go test ./...",
		},
		"a target that calls the script": {with(scripts(`"test": "jest"`), "Makefile", "test:\n\tDB=test npm test\n"), ".", "make test\nwrapped: npm test"},
		"Go without tests":               {files{"go.mod": "", "a.go": ""}, ".", ""},
		"go.work":                        {files{"go.work": "use (\n\t./a\n\t./b // x\n)\n", "a/go.mod": "", "b/go.mod": "", "a/a_test.go": ""}, ".", "go test ./a/... ./b/..."},
		"projects side by side": {
			files{"my api/go.mod": "", "my api/a_test.go": "", "web/package.json": `{"scripts": {"test": "jest"}}`, "examples/x/Cargo.toml": ""}, ".",
			"cd 'my api' && go test ./...\ncd web && npm test",
		},
		"a venv":                      {with(pythonProject, ".venv/bin/python", ""), ".", ".venv/bin/python" + pytest + "|python3" + pytest},
		"poetry":                      {files{"pyproject.toml": "\uFEFF[tool.poetry]\r\n", "test_a.py": ""}, ".", "poetry run python" + pytest + "|python3" + pytest},
		"uv":                          {files{"pyproject.toml": "", "uv.lock": "", "test_a.py": ""}, ".", "uv run --frozen python" + pytest + "|python3" + pytest},
		"bare unittest":               {files{"tests/test_a.py": "import unittest"}, ".", "python3 -m unittest discover -s tests|python3" + pytest},
		"a Cargo workspace":           {files{"Cargo.toml": "[workspace]\n"}, ".", "cargo test --workspace|cargo test"},
		"just":                        {files{"justfile": "test:\n    ./run\n"}, ".", "just test"},
		"a quiet recipe":              {files{"justfile": "@test:\n    ./run\n"}, ".", "just test"},
		"a variable in a conditional": {files{"Makefile": "ifndef LOCAL\n\tRUN = docker run x\nendif\ntest:\n\t$(RUN) ./run\n"}, ".", "docker: make test"},
		"a recipe's parameters":       {files{".justfile": "test filter=\"a:b\" *rest: up\n    ./run\nup:\n    docker start db\n"}, ".", "docker: just test"},
		"just's import":               {files{"justfile": "import 'ci.just'\n", "ci.just": "test +args='-q':\n    ./run\n"}, ".", "just test"},
		"make's include": {
			files{"Makefile": "DIR = mk\n-include $(wildcard $(DIR)/*.mk)\ntest: up\n\t./run\n", "mk/a.mk": "include Makefile db.mk", "db.mk": "up:\n\tdocker compose up\n"},
			".", "docker: make test",
		},
		"an included target": {files{"Makefile": "include a.mk", "a.mk": "test:\n\t./run\n"}, ".", "make test"},
		"Rake":               {files{"Rakefile": "Rake::TestTask.new", "test/a_test.rb": ""}, ".", "rake test"},
		"bun":                {files{"package.json": "{}", "a.test.ts": "import 'bun:test'"}, ".", "bun test"},
		"bats":               {files{"test/a.bats": "", "test/bats/test/own.bats": ""}, ".", "bats test"},
		"CMake, not built":   {files{"CMakeLists.txt": ""}, ".", ""},
		"CMake": {
			files{"CMakeLists.txt": "", "out/x/CMakeCache.txt": "", "out/x/CTestTestfile.cmake": ""}, ".", "cmake --build out/x && ctest --test-dir out/x",
		},
	} {
		assert.Equal(t, c.want, describe(project.NewSearch(treeOf(c.files), c.start).Suites()), name)
	}
}

func TestAChangedFileAddsTheNearestProject(t *testing.T) {
	server := with(scripts(`"test": "jest"`), "server/go.mod", "", "server/a_test.go", "")
	for name, c := range map[string]struct {
		files         files
		changed, want string
	}{
		"a module below a package":     {server, "server/x/a.go", "cd server && go test ./..."},
		"past a project of other kind": {with(server, "server/ui/package.json", `{"scripts": {"test": "jest"}}`), "server/ui/embed.go", "cd server/ui && npm test\ncd server && go test ./..."},
		"no fixture":                   {with(server, "server/testdata/m/go.mod", "", "server/testdata/m/a_test.go", ""), "server/testdata/m/a.go", "cd server && go test ./..."},
		"below an entry point":         {with(server, "Makefile", "test:\n\tDB=test go test ./...\n"), "server/a.go", "wrapped: cd server && go test ./..."},
		"with its own entry point":     {pnpmWorkspace, "p/b/a.js", "cd p/b && pnpm test|cd p/b && npm test"},
		"a workspace's crate":          {files{"Cargo.toml": "[workspace]", "a/Cargo.toml": ""}, "a/src/lib.rs", "cargo test --workspace|cargo test"},
		"a Maven module":               {files{"pom.xml": "<module>a</module>", "a/pom.xml": "", "a/src/test/T.java": ""}, "a/src/main/A.java", "mvn test"},
	} {
		assert.Equal(t, c.want, describe(project.NewSearch(treeOf(c.files), ".").SuitesFor(c.changed)), name)
	}
}

func TestCommandsThatInstallTheProject(t *testing.T) {
	for command, installs := range map[string]bool{
		"pip install -e .": true, "python -m pip install -q '.[test]'": true, "uv sync": true, "npm link": true, "mvn -B install": true,
		"pip install -r dev.txt": true, "pip install -r requirements.txt": false, "npm install": false, "mvn test": false, "go install example.org/tool@v1": false,
	} {
		tree := treeOf(files{"Makefile": "test:\n\t" + command + "\n", "dev.txt": "-r more/own.txt\n", "more/own.txt": "pytest\n-e .[test]\n"})
		assert.Equal(t, installs, project.Trace(tree, ".", "make test").Installs != "", command)
	}
}

func TestAFolderNamedSpecMayHoldProductCode(t *testing.T) {
	for path, isTest := range map[string]bool{
		"spec/support/helper.rb": true, "spec/helpers.js": true, "src/spec/parse.spec.js": true, "src/test/setup.ts": true,
		"src/spec/parse.js": false, "internal/spec/load.go": false, "api/spec/model.py": false,
	} {
		assert.Equal(t, isTest, project.IsTest(path) || project.IsTestData(path), path)
	}
}

func TestOnlyTheHarnessOfAManifestIsSwapped(t *testing.T) {
	old := `{"main": "a.js", "scripts": {"test": "jest"}}`
	reach := project.Trace(treeOf(files{"package.json": old}), ".", "npm test")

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
