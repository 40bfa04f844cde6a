package project

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// emptyScript matches a script that does nothing, such as the one that npm init writes.
var emptyScript = re(`^\s*((echo [^&;|]*|true|exit \d)\s*(&&|;)?\s*)*$`)

// managerLockfiles pairs a lockfile with the package manager that writes it. The first that a project has decides.
var managerLockfiles = []struct{ file, manager string }{{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"}}

// packageManagerOf looks in f and above it, since a workspace has one lockfile at its top.
func packageManagerOf(f folder) string {
	for up := ""; ; up += "../" {
		declared, _, _ := strings.Cut(gjson.GetBytes(f.read(up+"package.json"), "packageManager").Str, "@")
		if packageManager.MatchString(declared) {
			return declared
		}
		for _, lockfile := range managerLockfiles {
			if f.has(up + lockfile.file) {
				return lockfile.manager
			}
		}
		if f.dir == "." || strings.Count(up, "/") > strings.Count(f.dir, "/") {
			return "npm"
		}
	}
}

// scriptCommands returns the commands that run a package's test script, with its pre and post hooks.
func scriptCommands(f folder) []string {
	if emptyScript.MatchString(PackageScripts(f.read("package.json"))["test"].String()) {
		return nil
	}
	switch manager := packageManagerOf(f); manager {
	case "npm":
		return []string{"npm test"}
	case "bun":
		return []string{"bun run test", "npm test"}
	default:
		// npm is tried too, because it comes with Node and the project's manager may not be installed.
		return []string{manager + " test", "npm test"}
	}
}

// nodeCommands returns a command that runs a package's tests without using its test script.
func nodeCommands(f folder) []string {
	manifest := f.read("package.json")
	if manifest == nil {
		return nil
	}
	tests := f.testsIn(JavaScript)
	sample := tests[:min(len(tests), sampledTests)]
	switch {
	case len(tests) == 0:
		return nil
	case packageManagerOf(f) == "pnpm" && f.has("pnpm-workspace.yaml"):
		return []string{"pnpm --recursive --no-bail test"}
	case gjson.GetBytes(manifest, "workspaces").Exists():
		return []string{"npm test --workspaces --if-present"}
	case slices.ContainsFunc(sample, f.mentions("node:test")):
		return []string{"node --test"}
	case slices.ContainsFunc(sample, f.mentions("bun:test")):
		return []string{"bun test"}
	}
	for _, command := range []string{"vitest run", "jest", "mocha"} {
		program, _, _ := strings.Cut(command, " ")
		if gjson.GetBytes(manifest, "devDependencies."+program).Exists() {
			return []string{"npx --no-install " + command}
		}
	}
	return nil
}
