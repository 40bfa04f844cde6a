package project

import (
	"bytes"
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"
)

// This file recognises the test harness, which is the configuration and the scripts that decide which tests run, and how.

// RunnerKeys are the members of package.json that configure a test runner.
var RunnerKeys = []string{"jest", "mocha", "ava", "tap", "nyc", "c8"}

var (
	// testSwitch matches what leaves tests out in a build file.
	testSwitch = re(`<(skip\w*|maven\.test\.[\w.]+|testFailureIgnore|excludes?|excludedGroups)>.*|` +
		`(?m)^\s*(test|doctest|autotests|harness)\s*=\s*false|\b(ignoreFailures|excludeTags|excludeTestsMatching|addopts|testpaths)\b.*`)
	toolScript = re(`\.(sh|bash)$|(^|/)(scripts?|tools?|ci)/`)
	migration  = re(`(?i)(^|/)(migrations?|migrate|alembic)/`)
)

// IsHarness reports whether a whole file is harness. reach is what the tests' commands run.
func IsHarness(name string, reach Reach) bool {
	_, isRun := reach.RunsFile(name)
	return HarnessFile.MatchString(name) || (isRun && toolScript.MatchString(name))
}

// MayHoldHarness reports whether a part of the file can be harness, as the test script in package.json is.
func MayHoldHarness(name string) bool {
	return IsPackageJSON(name) || IsMakefile(name) || buildFile.MatchString(name) || path.Base(name) == "pyproject.toml"
}

// WithHarnessOf takes two versions of a file that is only partly harness, such
// as package.json. It returns content with the harness of other, and whether
// that differs. Where the parts cannot be told apart, the result is all of other.
func WithHarnessOf(name string, content, other []byte, reach Reach) (merged []byte, differs bool) {
	recipesDiffer := func(read func([]byte) map[string]Recipe) bool {
		ours := read(content)
		theirs := read(other)
		for key := range reach.recipes {
			if key.dir == path.Dir(name) && ours[key.name].String() != theirs[key.name].String() {
				return true
			}
		}
		return false
	}
	switch {
	case IsPackageJSON(name):
		settingDiffers := func(key string) bool {
			return !reflect.DeepEqual(gjson.GetBytes(content, key).Value(), gjson.GetBytes(other, key).Value())
		}
		differs = recipesDiffer(PackageScripts) || slices.ContainsFunc(RunnerKeys, settingDiffers)
		return withMembersOf(content, other, append([]string{"scripts"}, RunnerKeys...)), differs
	case path.Base(name) == "pyproject.toml":
		return withPytestOf(content, other)
	case IsMakefile(name):
		return other, recipesDiffer(MakeRules)
	case buildFile.MatchString(name):
		return other, !slices.EqualFunc(testSwitch.FindAll(content, -1), testSwitch.FindAll(other, -1), bytes.Equal)
	}
	return content, false
}

// withMembersOf returns the JSON object content, with the values that other has for the keys. If content is no object, it returns other.
func withMembersOf(content, other []byte, keys []string) []byte {
	var members map[string]json.RawMessage
	if json.Unmarshal(content, &members) != nil || members == nil {
		return other
	}
	for _, key := range keys {
		delete(members, key)
		if value := gjson.GetBytes(other, key); value.Exists() {
			members[key] = json.RawMessage(value.Raw)
		}
	}
	merged, err := json.Marshal(members)
	if err != nil {
		return other
	}
	return merged
}

// withPytestOf returns the pyproject.toml content, with the pytest settings of other.
func withPytestOf(content, other []byte) (merged []byte, differs bool) {
	tables := parseTOML(content)
	ours, _ := tables["tool"].(map[string]any)
	theirs, _ := parseTOML(other)["tool"].(map[string]any)
	if reflect.DeepEqual(ours["pytest"], theirs["pytest"]) {
		return content, false
	}
	if ours == nil {
		return other, true
	}
	ours["pytest"] = theirs["pytest"]
	merged, err := toml.Marshal(tables)
	if err != nil {
		return other, true
	}
	return merged, true
}

// IsManifest reports whether a file lists a project's dependencies. A package manager can change such a file although its command does not name it.
func IsManifest(name string) bool {
	return manifest.MatchString(name) || buildFile.MatchString(name) || lockfile.MatchString(name)
}

// ChangesEnvironment reports whether a change to the file usually comes with a change
// to the installed packages or to a database, which putting the old file back would not undo.
func ChangesEnvironment(name string) bool {
	return lockfile.MatchString(name) || migration.MatchString(name)
}

var (
	builtFile   = re(`(?:^|/)(dist|build|lib|out)/.*\.([cm]?js|py|rb|wasm)$|\.(so|pyd|node)$`)
	cacheFolder = re(`(^|/)\.[^/]*cache/`)
)

// LoadedBuildOutput returns one of the given ignored files that was built and that the tests may load, or "".
func LoadedBuildOutput(ignored []string, tree Tree) string {
	isLoaded := map[string]bool{"": true} // by folder; an extension module lies beside the source that loads it
	for _, name := range ignored {
		groups := builtFile.FindStringSubmatch(name)
		if groups == nil || toolFolder.MatchString(name) || cacheFolder.MatchString(name) {
			continue
		}
		folder := groups[1]
		if _, known := isLoaded[folder]; !known {
			isLoaded[folder] = testsLoad(folder, tree)
		}
		if isLoaded[folder] {
			return name
		}
	}
	return ""
}

// testsLoad reports whether a test, or the entry point of a package, names the folder.
func testsLoad(folder string, tree Tree) bool {
	names := re(`["'/ ]` + folder + `["'/]`)
	return slices.ContainsFunc(tree.Paths, func(name string) bool {
		if IsPackageJSON(name) {
			entryPoints := gjson.GetBytes(tree.Read(name), "[main,exports,bin,scripts.test]").Raw
			return names.MatchString(strings.ReplaceAll(entryPoints, `\/`, "/"))
		}
		return IsTest(name) && names.Match(tree.Read(name))
	})
}
