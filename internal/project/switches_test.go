// Which switches a command gets.
package project_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/project"
)

const pytestSwitches = "--continue-on-collection-errors --maxfail=0 -rpfE"

func TestSwitchesOfAFoundCommand(t *testing.T) {
	for want, contents := range map[string]files{
		"npm test":                                      scripts(`"test": "eslint . && jest"`),
		"npm test -- --watchAll=false":                  scripts(`"test": "jest --watchAll"`),
		"pnpm run test --run --reporter=default":        with(scripts(`"test": "vitest"`), "pnpm-lock.yaml", ""),
		"make test -f Makefile -f - <<< '.PHONY: test'": {"Makefile": "test: .env\n\t./run\n", "test/a": ""},
		"go test ./... -json -count=1":                  goProject,
		"npm test -- --no-bail":                         scripts(`"test": "eslint . && mocha --bail"`),
		"npm test -- --run --bail=0":                    with(scripts(`"test": "vitest"`), "vite.config.ts", "export default { test: { bail: 1, reporters: [] } }"),
		"yarn test":                                     with(scripts(`"test": "vitest run --bail 1 --reporter=dot"`), "yarn.lock", "", "vitest.config.js", "export default { test: { bail: 1 } }"),
		"pnpm test":                                     pnpmWorkspace,
		"npm test -- --continue":                        with(scripts(`"test": "turbo run test"`), "turbo.json", "", "a/package.json", `{"scripts": {"test": "jest"}}`),
	} {
		tree := treeOf(contents)
		found := project.NewSearch(tree, ".").Suites()[0]
		assert.Equal(t, want, project.WithSwitches(tree, ".", found.Candidates[0], true).Script)
	}
}

func TestSwitchesOfTheWorkersCommand(t *testing.T) {
	tree := treeOf(files{"web/package.json": `{"scripts": {"test": "mocha --bail", "rust": "cargo test --all"}}`})
	for command, want := range map[string]string{
		"cargo test":                        "cargo test --no-fail-fast",
		"cargo test -- --nocapture":         "cargo test --no-fail-fast -- --nocapture",
		"cargo test 2>&1 | tail -5":         "cargo test --no-fail-fast 2>&1 | tail -5",
		"cd x && go test ./... 2>&1":        "cd x && go test ./... -json -count=1 2>&1",
		"go test -count=3 -run 'A|B' -args": "go test -count=3 -run 'A|B' -json -args",
		".venv/bin/pytest -x > log":         ".venv/bin/pytest -x " + pytestSwitches + " > log",
		"uv run python -m pytest # all":     "uv run python -m pytest " + pytestSwitches + " # all",
		"mvn test":                          "mvn test --batch-mode --fail-at-end -Dmaven.test.failure.ignore=true",
		"mvn test && ./publish":             "mvn test --batch-mode --fail-at-end && ./publish",
		"mvn install":                       "mvn install --batch-mode --fail-at-end",
		"cd web && npm test -- a.js":        "cd web && npm test -- a.js --no-bail",
		"(cd web; npm run rust); npm test":  "(cd web; npm run rust -- --no-fail-fast); npm test",
		"npx jest --watchAll":               "npx jest --watchAll --watchAll=false",
	} {
		assert.Equal(t, want, project.WithSwitches(tree, ".", command, true).Script)
		assert.Equal(t, command, project.WithSwitches(tree, ".", command, false).Script, "the user's command keeps its text")
	}
	for _, command := range []string{
		"cargo test --no-fail-fast", "go test ./... | grep ok", "go test ./... > log", "grep -r pytest .", "uv add pytest", "npm install vitest", "sh -c 'cargo test'", "cargo test '",
	} {
		assert.Equal(t, command, project.WithSwitches(tree, ".", command, true).Script)
	}
}

func TestVariablesBuildOnTheUsersOwn(t *testing.T) {
	goSettings := filepath.Join(t.TempDir(), "env")
	require.NoError(t, os.WriteFile(goSettings, []byte("GOPROXY=off\nGOFLAGS=-tags=db\n"), 0o600))
	for name, value := range map[string]string{"GOENV": goSettings, "GOFLAGS": "", "PYTEST_ADDOPTS": "-p $own", "TOX_OVERRIDE": "", "MOCHA_OPTIONS": ""} {
		t.Setenv(name, value)
	}
	tree := treeOf(with(pnpmWorkspace, "Makefile", "test:\n\tgo test ./...\n", "own/Makefile", "test:\n\tgo build $(GOFLAGS) && go test\n", ".mocharc.yml", "bail: true"))
	variables := func(command string) map[string]string {
		return project.WithSwitches(tree, ".", command, true).Env
	}
	for command, want := range map[string]map[string]string{
		"make test":           {"GOFLAGS": "-tags=db -test.v=true -count=1"},
		"go test ./... | cat": {"GOFLAGS": "-tags=db -test.v=true -count=1"},
		"make -C own test":    {},
		"go test ./...":       {},
		"pytest":              {},
		"nox":                 {"PYTEST_ADDOPTS": "-p $own " + pytestSwitches},
		"npx mocha":           {"AI_AGENT": "", "MOCHA_OPTIONS": "--no-bail"},
		"pnpm test":           {"AI_AGENT": "", "pnpm_config_stream": "true"},
	} {
		assert.Equal(t, want, variables(command), command)
	}
	assert.Regexp(t, `^testenv\.pass_env\+=PYTEST_ADDOPTS,PI_GOAL_REPORTS;`, variables("python3 -m tox")["TOX_OVERRIDE"])
	t.Setenv("GOFLAGS", "-race")
	assert.Equal(t, "-race -test.v=true -count=1", variables("make test")["GOFLAGS"], "the variable replaces go's file")
}
