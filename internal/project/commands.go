package project

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// This file finds the test commands of a folder, for make, just and every language but JavaScript and Python, which have files of their own.

func hasTestTarget(content []byte) bool { return MakeRules(content)["test"].String() != "" }

func makeCommands(f folder) []string {
	if !hasTestTarget(f.makefile()) {
		return nil
	}
	return []string{"make test"}
}

func justCommands(f folder) []string {
	if !hasTestTarget(f.justfile()) {
		return nil
	}
	return []string{"just test"}
}

var goWorkUse = re(`(?m)^\s*(?:use\s+)?"?(\.[^\s"]*)"?\s*(?://.*)?$`)

func goCommands(f folder) []string {
	if !f.has("go.mod", "go.work") || len(f.testsIn(Go)) == 0 {
		return nil
	}
	var commands, patterns []string
	for _, groups := range goWorkUse.FindAllSubmatch(f.read("go.work"), -1) {
		if module := path.Clean(string(groups[1])); f.has(path.Join(module, "go.mod")) {
			patterns = append(patterns, quoteWord("./"+path.Join(module, "...")))
		}
	}
	if len(patterns) > 0 {
		commands = append(commands, "go test "+strings.Join(patterns, " "))
	}
	if f.has("go.mod") {
		commands = append(commands, "go test ./...")
	}
	return commands
}

// testsWholeWorkspace reports whether f is the top of a Cargo workspace whose members are all tested by default.
func testsWholeWorkspace(f folder) bool {
	workspace, isWorkspace := f.readTOML("Cargo.toml")["workspace"].(map[string]any)
	return isWorkspace && workspace["default-members"] == nil
}

func cargoCommands(f folder) []string {
	if !f.has("Cargo.toml") {
		return nil
	}
	if testsWholeWorkspace(f) {
		return []string{"cargo test --workspace", "cargo test"}
	}
	return []string{"cargo test"}
}

// withWrapper returns a command that uses the project's wrapper script, if it has one, followed by one that uses the program on the PATH.
func (f folder) withWrapper(wrapper, program, arguments string) []string {
	if f.has(wrapper) {
		return []string{"./" + wrapper + arguments, program + arguments}
	}
	return []string{program + arguments}
}

var gradleSettings = []string{"settings.gradle", "settings.gradle.kts"}

// javaCommands uses only Maven if a project has Gradle too, because both would run the same tests.
func javaCommands(f folder) []string {
	isMaven := f.has("pom.xml")
	isGradle := f.has("build.gradle", "build.gradle.kts") || f.has(gradleSettings...)
	isTest := func(name string) bool { return strings.Contains("/"+name, "/test/") && IsSource(name) }
	switch {
	case (!isMaven && !isGradle) || len(f.files(isTest)) == 0:
		return nil
	case isMaven:
		return f.withWrapper("mvnw", "mvn", " test")
	}
	// Without cleanTest, Gradle calls an earlier result up to date and runs nothing.
	return f.withWrapper("gradlew", "gradle", " cleanTest test")
}

// buildsAsMember reports whether the project in outer builds and tests the suite's project as one of its own parts.
func buildsAsMember(outer folder, suite Suite) bool {
	switch suite.Kind {
	case Kind(Rust):
		workspace, _ := outer.readTOML("Cargo.toml")["workspace"].(map[string]any)
		excluded, _ := workspace["exclude"].([]any)
		isExcluded := slices.ContainsFunc(excluded, func(name any) bool {
			dir, _ := name.(string)
			return strings.HasPrefix(suite.Dir+"/", path.Join(outer.dir, dir)+"/")
		})
		return testsWholeWorkspace(outer) && !isExcluded
	case Kind(Java):
		namesModule := outer.mentions(path.Base(suite.Dir))
		return namesModule("pom.xml") || slices.ContainsFunc(gradleSettings, namesModule)
	default:
		return false
	}
}

// rubyCommands prefers RSpec, and otherwise uses the task named test that Rake's and minitest's own helpers define.
func rubyCommands(f folder) []string {
	specs := folder{f.tree, path.Join(f.dir, "spec")}.files(func(name string) bool { return strings.HasSuffix(name, "_spec.rb") })
	command := "rspec"
	if len(specs) == 0 {
		if !f.mentions("TestTask")("Rakefile") || len(f.testsIn(Ruby)) == 0 {
			return nil
		}
		command = "rake test"
	}
	if f.has("Gemfile") {
		return []string{"bundle exec " + command, command}
	}
	return []string{command}
}

// ctestCommands uses a build folder that exists, because configuring one takes choices that are the user's.
func ctestCommands(f folder) []string {
	if !f.has("CMakeLists.txt") {
		return nil
	}
	var commands []string
	for _, pattern := range []string{"build", "*", "*/*", "out/build/*"} {
		caches, _ := fs.Glob(f.tree.Disk, path.Join(escapeGlob(f.dir), pattern, "CMakeCache.txt"))
		for _, cache := range caches {
			if !f.tree.exists(path.Join(path.Dir(cache), "CTestTestfile.cmake")) {
				continue
			}
			build := quoteWord(strings.TrimPrefix(path.Dir(cache), f.dir+"/"))
			commands = appendUnique(commands, "cmake --build "+build+" && ctest --test-dir "+build)
		}
	}
	return commands
}

func batsCommands(f folder) []string {
	isOwnTest := func(name string) bool { return path.Ext(name) == ".bats" && path.Dir(name) == "." }
	for _, dir := range []string{"test", "tests"} {
		if len(folder{f.tree, path.Join(f.dir, dir)}.files(isOwnTest)) > 0 {
			return []string{"bats " + dir}
		}
	}
	return nil
}
