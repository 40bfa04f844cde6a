package project

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"mvdan.cc/sh/v3/syntax"
)

// A Tree is a project's files.
type Tree struct {
	Paths []string // sorted
	Read  Reader
	// Exists also finds ignored files, such as those of a virtual environment.
	Exists func(path string) bool
}

// A Suite is the ways in which one project's tests may be run, the most likely first.
type Suite struct {
	Candidates []string
	// ReachesOut is the word for which the suite must not be run, such as "docker", if there is one.
	ReachesOut string
}

// A folder is one place that is searched for projects. Its methods take paths relative to it.
type folder struct {
	tree Tree
	dir  string
}

func (f folder) read(name string) []byte { return f.tree.Read(path.Join(f.dir, name)) }

func (f folder) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, found := slices.BinarySearch(f.tree.Paths, path.Join(f.dir, name))
		return found
	})
}

// files lists those at any depth for which wanted is true.
func (f folder) files(wanted func(name string) bool) []string {
	prefix := strings.TrimPrefix(f.dir+"/", "./")
	var found []string
	for _, name := range f.tree.Paths {
		if inner, ok := strings.CutPrefix(name, prefix); ok && wanted(inner) {
			found = append(found, inner)
		}
	}
	return found
}

// testsIn lists the files of a language that its runners would pick up.
func (f folder) testsIn(name LanguageName) []string {
	return f.files(func(file string) bool {
		language := LanguageOf(file)
		return language != nil && language.Name == name && language.NamesATest(file) && !IsGenerated(file)
	})
}

// sampledTests is how many test files are read to learn which runner they are written for.
const sampledTests = 10

// mentions returns a test of whether a file holds a word.
func (f folder) mentions(word string) func(name string) bool {
	return func(name string) bool { return bytes.Contains(f.read(name), []byte(word)) }
}

// readTOML returns a file's tables. One that cannot be read has none.
func (f folder) readTOML(name string) map[string]any { return parseTOML(f.read(name)) }

func parseTOML(content []byte) map[string]any {
	var tables map[string]any
	if toml.Unmarshal([]byte(strings.TrimPrefix(string(content), "\uFEFF")), &tables) != nil {
		return nil
	}
	return tables
}

// kinds holds, for each kind of project, what gives the candidates of such a project in a folder.
var kinds = []func(folder) []string{goCommands, nodeCommands, pythonCommands, cargoCommands, mavenCommands, gradleCommands, rspecCommands}

// FindSuites finds the tests of the project that the folder start belongs to.
// It runs nothing. The commands are to be run in start.
func FindSuites(tree Tree, start string) []Suite {
	for dir := start; ; dir = path.Dir(dir) {
		if suites := suitesIn(folder{tree, dir}, start); len(suites) > 0 {
			return suites
		}
		if dir == "." {
			break
		}
	}
	if suites := suitesBelow(tree, start); len(suites) > 0 {
		return suites
	}
	// Python needs no file that says where a project begins.
	if commands := pythonRuns(folder{tree, start}); len(commands) > 0 {
		return []Suite{{Candidates: commands}}
	}
	return nil
}

var (
	manifest    = re(`^[^/]+(/[^/]+)?/(go\.mod|package\.json|pyproject\.toml|Cargo\.toml|pom\.xml)$`)
	notAProject = re(`(?i)(^|/)(\.[^/]+|examples?|samples?|docs?|website|bench\w*|tests?|testdata|fixtures?|vendor|third_party|node_modules)/`)
)

// suitesBelow finds projects that stand side by side, such as a server and its client, unless there are many.
func suitesBelow(tree Tree, start string) []Suite {
	const maxSuites = 4
	var suites []Suite
	searched := map[string]bool{}
	manifests := folder{tree, start}.files(func(name string) bool { return manifest.MatchString(name) && !notAProject.MatchString(name) })
	slices.SortStableFunc(manifests, func(a, b string) int { return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")) })
	for _, name := range manifests {
		dir := path.Join(start, path.Dir(name))
		if searched[dir] || searched[path.Dir(dir)] {
			continue
		}
		searched[dir] = true
		suites = append(suites, suitesIn(folder{tree, dir}, start)...)
		if len(suites) > maxSuites {
			return nil
		}
	}
	return suites
}

// suitesIn gives one suite for each kind of project in f. A test target of make
// or just is the last resort of the first, as it often needs more than the tests do.
func suitesIn(f folder, start string) []Suite {
	var all [][]string
	for _, commandsOf := range kinds {
		if commands := commandsOf(f); len(commands) > 0 {
			all = append(all, commands)
		}
	}
	if targets := makeCommands(f); len(all) > 0 {
		all[0] = append(all[0], targets...)
	} else if len(targets) > 0 {
		all = append(all, targets)
	}
	var suites []Suite
	for _, commands := range all {
		suites = append(suites, f.suiteOf(commands, start))
	}
	return suites
}

// suiteOf leaves out the fallbacks that reach out. If the first command does, the whole suite is only for show.
func (f folder) suiteOf(commands []string, start string) Suite {
	move := ""
	if f.dir != start {
		relative, _ := filepath.Rel(start, f.dir)
		move = "cd " + quoteWord(filepath.ToSlash(relative)) + " && "
	}
	var suite Suite
	for i, command := range commands {
		word := Trace(f.dir, []string{command}, f.tree.Read).ReachesOut
		if word != "" && i == 0 {
			return Suite{Candidates: []string{move + command}, ReachesOut: word}
		}
		if word == "" && !slices.Contains(suite.Candidates, move+command) {
			suite.Candidates = append(suite.Candidates, move+command)
		}
	}
	return suite
}

// quoteWord quotes a word for the shell, if it needs that.
func quoteWord(word string) string {
	if strings.HasPrefix(word, "-") {
		word = "./" + word
	}
	// Only a NUL cannot be quoted, and no path holds one.
	quoted, _ := syntax.Quote(word, syntax.LangBash)
	return quoted
}

var goWorkUse = re(`(?m)^\s*(?:use\s+)?"?(\.[^\s"]*)"?\s*(?://.*)?$`)

// goCommands asks for -v, without which go test gives no counts.
func goCommands(f folder) []string {
	if len(f.testsIn(Go)) == 0 {
		return nil
	}
	var commands, patterns []string
	for _, groups := range goWorkUse.FindAllSubmatch(f.read("go.work"), -1) {
		if module := path.Clean(string(groups[1])); f.has(path.Join(module, "go.mod")) {
			patterns = append(patterns, quoteWord("./"+path.Join(module, "...")))
		}
	}
	if len(patterns) > 0 {
		commands = append(commands, "go test "+strings.Join(patterns, " ")+" -v")
	}
	if f.has("go.mod") {
		commands = append(commands, "go test ./... -v")
	}
	return commands
}

func cargoCommands(f folder) []string {
	if !f.has("Cargo.toml") {
		return nil
	}
	const plain = "cargo test --no-fail-fast"
	workspace, isWorkspace := f.readTOML("Cargo.toml")["workspace"].(map[string]any)
	if isWorkspace && workspace["default-members"] == nil {
		return []string{plain + " --workspace", plain}
	}
	return []string{plain}
}

func (f folder) hasJVMTests() bool {
	return len(f.files(func(name string) bool { return IsSource(name) && strings.Contains("/"+name, "/test/") })) > 0
}

// withWrapper gives a command by the project's own wrapper script, if it has one, and then by the program on the PATH.
func (f folder) withWrapper(wrapper, program, arguments string) []string {
	if f.has(wrapper) {
		return []string{"./" + wrapper + arguments, program + arguments}
	}
	return []string{program + arguments}
}

func mavenCommands(f folder) []string {
	if !f.has("pom.xml") || !f.hasJVMTests() {
		return nil
	}
	return f.withWrapper("mvnw", "mvn", " test --batch-mode --fail-at-end")
}

func gradleCommands(f folder) []string {
	if !f.has("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts") || !f.hasJVMTests() {
		return nil
	}
	// A project that has both builds has its tests only once.
	if f.has("pom.xml") {
		return nil
	}
	return f.withWrapper("gradlew", "gradle", " test --continue --console=plain")
}

func rspecCommands(f folder) []string {
	specs := f.files(func(name string) bool { return strings.HasPrefix(name, "spec/") && strings.HasSuffix(name, "_spec.rb") })
	if len(specs) == 0 {
		return nil
	}
	rspec := "rspec"
	if strings.Contains(string(f.read(".rspec")), "fail-fast") {
		rspec += " --no-fail-fast"
	}
	if f.has("Gemfile") {
		return []string{"bundle exec " + rspec, rspec}
	}
	return []string{rspec}
}

func makeCommands(f folder) []string {
	hasTarget := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return MakeRules(f.read(name))["test"].String() != "" })
	}
	var commands []string
	if hasTarget(makefileNames...) {
		command := "make test --keep-going"
		isPhony := func(name string) bool { return slices.Contains(MakeRules(f.read(name))[".PHONY"].Needs, "test") }
		if f.tree.Exists(path.Join(f.dir, "test")) && !slices.ContainsFunc(makefileNames, isPhony) {
			// Otherwise make takes the folder for the target, and does nothing.
			command += " --always-make"
		}
		commands = append(commands, command)
	}
	if hasTarget(justfileNames...) {
		commands = append(commands, "just test")
	}
	return commands
}
