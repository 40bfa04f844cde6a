package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pi-goal/internal/testrun"
)

// This file hands switches to the runners inside a script, through the environment.
// It is the one place where the package looks outside the project, for the values that the user has set.

// variablesFor returns the variables for the runners that the steps may call.
// given counts, for each runner, the calls that already got their switches as arguments.
func variablesFor(tree Tree, steps Steps, given map[testrun.Runner]int) map[string]string {
	variables := map[string]string{}
	set := func(applies bool, name, value string) {
		if applies {
			variables[name] = strings.TrimSpace(value)
		}
	}
	extend := func(applies bool, name, switches string) { set(applies, name, os.Getenv(name)+" "+switches) }
	mayRunUnknown := func(language LanguageName) bool {
		return steps.hasUnknownTests && slices.Contains(steps.languages, language)
	}
	lacksSwitches := func(name testrun.Runner) bool { return steps.count(name) > given[name] }

	if (lacksSwitches(testrun.Go) || mayRunUnknown(Go)) && !steps.readsGoFlags {
		// Only go test knows these two flags. Plain -v and -json would change go build and go list too.
		set(true, "GOFLAGS", goFlags()+" -test.v=true -count=1")
	}
	extend(lacksSwitches(testrun.Pytest) || mayRunUnknown(Python), "PYTEST_ADDOPTS", pytestSwitches)
	extend(steps.call(testrun.Mocha) && mochaBails(tree), "MOCHA_OPTIONS", "--no-bail")
	extend(lacksSwitches(testrun.RSpec), "SPEC_OPTS", "--no-fail-fast")
	// tox hands its commands only the variables that it is told to.
	set(steps.callsProgram("tox"), "TOX_OVERRIDE", strings.TrimPrefix(os.Getenv("TOX_OVERRIDE")+";"+toxPassesSwitches, ";"))
	// Pi sets this variable. While it is set, jest, vitest and bun do not list the test files that passed.
	set(slices.Contains(steps.languages, JavaScript), "AI_AGENT", "")

	root := folder{tree, "."}
	usesNx := steps.inWorkspace && root.has("nx.json", "lerna.json")
	set(steps.inWorkspace && root.has("turbo.json", "turbo.jsonc"), "TURBO_FORCE", "true")
	set(usesNx, "NX_SKIP_NX_CACHE", "true")
	// These two make the tools say which package printed each line.
	// pnpm's own setting for going on is left alone, because it also makes a failed script exit 0.
	set(usesNx, "NX_DEFAULT_OUTPUT_STYLE", "static")
	set(steps.inWorkspace && root.has("pnpm-workspace.yaml"), "pnpm_config_stream", "true")
	return variables
}

// toxPassesSwitches lets those variables through. It names the setting three times, as tox.ini, tox.toml and pyproject.toml each spell it.
const toxPassesSwitches = "testenv.pass_env+=PYTEST_ADDOPTS,PI_GOAL_REPORTS;" +
	"env_run_base.pass_env+=PYTEST_ADDOPTS;env_run_base.pass_env+=PI_GOAL_REPORTS;" +
	"tool.tox.env_run_base.pass_env+=PYTEST_ADDOPTS;tool.tox.env_run_base.pass_env+=PI_GOAL_REPORTS"

var goFlagsSetting = re(`(?m)^GOFLAGS=(.*)$`)

// goFlags returns what `go env GOFLAGS` would print. Running go could download the toolchain that a project names.
func goFlags() string {
	if flags := os.Getenv("GOFLAGS"); flags != "" {
		return flags
	}
	configDir, _ := os.UserConfigDir()
	// A file that is missing, as under GOENV=off, sets nothing.
	settings, _ := os.ReadFile(cmp.Or(os.Getenv("GOENV"), filepath.Join(configDir, "go", "env")))
	if groups := goFlagsSetting.FindSubmatch(settings); groups != nil {
		return strings.TrimSpace(string(groups[1]))
	}
	return ""
}
