package project

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Suite is one project's tests.
type Suite struct {
	// Dir is the project's folder, and Kind says how its tests are started. Together they identify the suite.
	Dir  string
	Kind Kind
	// Candidates are the commands that may run the tests, the most likely first.
	Candidates []string
	// ReachesOut is the word for which the suite must not be run, such as "docker", if there is one.
	ReachesOut string
	// Wrapped says that an entry point may run these tests too. It may set up what they need, so their runner must not be called directly.
	Wrapped bool
}

// A Kind says how a suite is started: by an entry point, which is a command that the project defines, or by a language's runner.
type Kind string

// The entry points.
const (
	MakeTarget    Kind = "make"
	JustRecipe    Kind = "just"
	PackageScript Kind = "script"
)

// IsEntryPoint reports whether the command is one that the project itself defines.
func (s Suite) IsEntryPoint() bool {
	return s.Kind == MakeTarget || s.Kind == JustRecipe || s.Kind == PackageScript
}

// Is reports whether two suites are the same tests, whatever their commands are.
func (s Suite) Is(other Suite) bool { return s.Dir == other.Dir && s.Kind == other.Kind }

// language returns the language of the suite's tests. It is empty for make and just.
func (s Suite) language() LanguageName {
	switch s.Kind {
	case MakeTarget, JustRecipe:
		return ""
	case PackageScript:
		return JavaScript
	}
	return LanguageName(s.Kind)
}

// A finder returns the commands that may run one kind of suite in a folder.
type finder struct {
	kind     Kind
	commands func(folder) []string
}

// finders lists the entry points, and then the languages whose commands are known.
func finders() []finder {
	all := []finder{{MakeTarget, makeCommands}, {JustRecipe, justCommands}, {PackageScript, scriptCommands}}
	for _, language := range languages {
		if language.findCommands != nil {
			all = append(all, finder{Kind(language.Name), language.findCommands})
		}
	}
	return all
}

// A Search finds the suites of one tree, and reads each folder only once. It runs nothing.
type Search struct {
	tree  Tree
	start string
	found map[string][]Suite // by folder
}

// NewSearch returns a search whose commands are to be run in the folder start.
func NewSearch(tree Tree, start string) *Search {
	return &Search{tree: tree, start: start, found: map[string][]Suite{}}
}

// Suites returns the tests of the project that the starting folder belongs to.
func (s *Search) Suites() []Suite {
	here := folder{s.tree, s.start}
	for _, f := range append([]folder{here}, here.above()...) {
		if suites := s.in(f); len(suites) > 0 {
			return suites
		}
	}
	if suites := s.below(here); len(suites) > 0 {
		return suites
	}
	// Python needs no file that says where a project begins.
	if commands := pythonCandidates(here); len(commands) > 0 {
		return []Suite{{Dir: s.start, Kind: Kind(Python), Candidates: commands}}
	}
	return nil
}

var (
	fixture = re(`(?i)(^|/)(\.[^/]+|(tests?|__tests__)/[^/]+|testdata|_*fixtures?_*|templates?|vendor|third_party|node_modules)/`)
	// A side project is tested only if the work changes it.
	sideProject = re(`(?i)(^|/)(examples?|samples?|docs?|website|bench\w*|tests?)/`)
)

// isFixture reports whether a file lies in a folder that holds no project of its own, whatever manifest it has.
func isFixture(name string) bool { return fixture.MatchString(name) }

func isMainProject(name string) bool { return !isFixture(name) && !sideProject.MatchString(name) }

// below finds projects that stand side by side, such as a server and its client.
// If there are many, it returns none, and the caller uses [Search.SuitesFor] for the files that have changed.
func (s *Search) below(here folder) []Suite {
	const maxSuites = 4
	var suites []Suite
	searched := map[string]bool{}
	manifests := here.files(func(name string) bool {
		depth := strings.Count(name, "/")
		return (depth == 1 || depth == 2) && projectFile.MatchString(name) && isMainProject(name)
	})
	slices.SortStableFunc(manifests, func(a, b string) int { return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")) })
	projects := 0
	for _, name := range manifests {
		dir := path.Join(here.dir, path.Dir(name))
		if searched[dir] || searched[path.Dir(dir)] {
			continue
		}
		searched[dir] = true
		found := s.in(folder{s.tree, dir})
		suites = append(suites, found...)
		projects += min(len(found), 1)
		if projects > maxSuites {
			return nil
		}
	}
	return suites
}

// SuitesFor returns the suites of the nearest project that holds a file.
// If none of them tests the file's language, it adds those of the enclosing projects, until one does.
func (s *Search) SuitesFor(file string) []Suite {
	var suites []Suite
	language := LanguageOf(file)
	hasNoKnownRunner := language == nil || !slices.ContainsFunc(runners, func(known runner) bool { return known.language == language.Name })
	for _, f := range (folder{s.tree, file}).above() {
		if isFixture(f.dir+"/") && !isUnder(s.start, f.dir) {
			continue
		}
		found := slices.DeleteFunc(slices.Clone(s.in(f)), func(suite Suite) bool {
			return slices.ContainsFunc(f.above(), func(outer folder) bool { return buildsAsMember(outer, suite) })
		})
		suites = append(suites, found...)
		testsFile := slices.ContainsFunc(found, func(suite Suite) bool {
			return hasNoKnownRunner || suite.language() == "" || suite.language() == language.Name
		})
		if testsFile {
			break
		}
	}
	return suites
}

// Finds reports whether the tree has the suite.
func (s *Search) Finds(suite Suite) bool {
	return slices.ContainsFunc(s.in(folder{s.tree, suite.Dir}), suite.Is) || slices.ContainsFunc(s.Suites(), suite.Is)
}

// in returns a folder's entry points, and a suite for each kind of tests that it holds.
func (s *Search) in(f folder) []Suite {
	suites, isKnown := s.found[f.dir]
	if isKnown {
		return suites
	}
	for _, finder := range finders() {
		commands := finder.commands(f)
		if len(commands) == 0 {
			continue
		}
		suite := Suite{Dir: f.dir, Kind: finder.kind, ReachesOut: Trace(s.tree, f.dir, commands[0]).ReachesOut}
		for _, command := range commands {
			suite.Candidates = append(suite.Candidates, s.cdPrefix(f.dir)+command)
		}
		entries := suites
		// An entry point in an outer folder never wraps one in an inner folder. The inner one runs unless the outer run has covered it.
		if !suite.IsEntryPoint() {
			entries = slices.Concat(suites, s.above(f))
		}
		suite.Wrapped = slices.ContainsFunc(entries, func(entry Suite) bool { return s.wraps(entry, suite) })
		suites = append(suites, suite)
	}
	s.found[f.dir] = suites
	return suites
}

func (s *Search) above(f folder) []Suite {
	var suites []Suite
	for _, outer := range f.above() {
		suites = append(suites, s.in(outer)...)
	}
	return suites
}

// wraps reports whether entry is an entry point that may run the tests of inner.
func (s *Search) wraps(entry, inner Suite) bool {
	if !entry.IsEntryPoint() {
		return false
	}
	steps := Trace(s.tree, s.start, entry.Candidates[0]).Steps
	// A step in no known language, such as a container or a program of the project's own, may run any tests.
	mayRunAnything := steps.hasUnknownTests && len(steps.languages) == 0
	return mayRunAnything || inner.language() == "" || slices.Contains(steps.languages, inner.language())
}

// cdPrefix returns the words that take a command from the starting folder to dir.
func (s *Search) cdPrefix(dir string) string {
	if dir == s.start {
		return ""
	}
	relative, _ := filepath.Rel(s.start, dir)
	return "cd " + quoteWord(filepath.ToSlash(relative)) + " && "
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

// ProgramOf returns the first program that a suite's command starts, and the folder that the command changes to before that.
func ProgramOf(command string) (dir, program string) {
	dir = "."
	file, err := ParseShell(command)
	if err != nil {
		return dir, ""
	}
	for node := range syntax.Preorder(file) {
		switch call := CallOf(node); {
		case len(call.Words) == 0:
		case call.Program() == "cd":
			dir = call.Words[len(call.Words)-1]
		default:
			return dir, call.Words[0]
		}
	}
	return dir, ""
}
