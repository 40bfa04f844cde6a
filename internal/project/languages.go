package project

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"pi-goal/internal/testrun"
)

// A LanguageName identifies a programming language.
type LanguageName string

// The languages that other rules name. JavaScript includes TypeScript, Java includes Kotlin, and C includes C++ and Objective-C.
const (
	Go         LanguageName = "Go"
	JavaScript LanguageName = "JavaScript"
	Python     LanguageName = "Python"
	Rust       LanguageName = "Rust"
	Java       LanguageName = "Java"
	Ruby       LanguageName = "Ruby"
	Shell      LanguageName = "shell"
	C          LanguageName = "C"
)

// A Language is one row of the table [languages]: the conventions of a programming language and of its tools.
// Only the name, the extensions and the grammar are required.
type Language struct {
	Name       LanguageName
	extensions string // separated by spaces
	grammar    *grammar

	// testFile matches the paths that its runners pick up. If it is nil, [usualTestFile] does.
	testFile *regexp.Regexp
	// testFolder matches its test folders, beyond those that every language has.
	testFolder *regexp.Regexp
	// inlineTest matches a test that lies in the file whose code it tests.
	inlineTest *regexp.Regexp
	// onlyByName says that its runners pick a file up only by its name, and never because it lies in a test folder.
	onlyByName bool
	// hasNoTests says that its files in a test folder are data.
	hasNoTests bool

	// projectFiles mark a subfolder as a project of its own.
	projectFiles fileNames
	// manifests list a project's dependencies.
	manifests fileNames
	// buildFiles are the manifests in which a setting can also leave tests out.
	buildFiles fileNames
	// lockfiles record which versions of the dependencies are installed.
	lockfiles fileNames
	// harness holds the files that do nothing but decide which tests run, and how.
	harness fileNames
	// generated holds what is often committed, although a tool or another project wrote it.
	generated fileNames
	// litter holds the caches that appear wherever a test is run.
	litter fileNames
	// toolFolders are filled by tools, and never with a build of the project that its tests would load.
	toolFolders fileNames
	// outputFolders are the other folders that tools fill.
	outputFolders fileNames

	// programs run its code. They are plain words, separated by spaces, and without version numbers.
	programs string
	// interpreters are the programs that run the script which they are given.
	interpreters programNames
	// installers add, remove and update its dependencies.
	installers programNames
	// builders compile or bundle its code.
	builders programNames
	// linters check its code without running it.
	linters programNames
	// runners are the test runners whose output package testrun can read. A call is taken for the first that it matches.
	runners []runner
	// findCommands returns the commands that may run the tests of a project in a folder, the most likely first.
	findCommands func(folder) []string
}

// fileNames holds regular expressions for the names of files, separated by spaces.
// One that ends in a slash names a folder, and stands for every file below it.
type fileNames = string

// programNames holds regular expressions for programs, separated by bars.
type programNames = string

// A runner says how one test runner is called. Its patterns match the words of a call, joined by spaces.
type runner struct {
	name testrun.Runner
	// call matches any call that names the runner. Its group holds the runner's arguments.
	call *regexp.Regexp
	// filter matches the arguments that make it run only some of the tests.
	filter *regexp.Regexp
	// switches make it report in full, and are added to a call that directCall matches. Both may be left out.
	directCall *regexp.Regexp
	switches   string

	language LanguageName // filled in from the row that lists the runner
}

// usualTestFile matches x_test, x-spec, x.test, test_x, XTest, XTests and XSpec.
var usualTestFile = re(`([._-]((unit)?test|spec)s?|[^/](Tests?|Spec))\.\w+$|(^|/)test[_-][^/]*$`)

// Each of these joins one column of the table, over all of its rows.
var (
	languageByExtension = map[string]*Language{}
	runners             []runner

	// HarnessFile matches the paths of the files that do nothing but decide which tests run, and how.
	HarnessFile *regexp.Regexp

	projectFile, manifest, buildFile, lockfile   *regexp.Regexp
	generated, litter, toolFolder, outputFolder  *regexp.Regexp
	interpreter, managesPackages, builds, linter *regexp.Regexp
)

// The columns cannot be joined where they are declared, because the table names functions that use them.
func init() {
	for _, language := range languages {
		for extension := range strings.FieldsSeq(language.extensions) {
			languageByExtension["."+extension] = language
		}
		for _, known := range language.runners {
			known.language = language.Name
			runners = append(runners, known)
		}
	}
	projectFile = pathsOf(func(l *Language) fileNames { return l.projectFiles })
	manifest = pathsOf(func(l *Language) fileNames { return l.manifests })
	buildFile = pathsOf(func(l *Language) fileNames { return l.buildFiles })
	lockfile = pathsOf(func(l *Language) fileNames { return l.lockfiles })
	HarnessFile = pathsOf(func(l *Language) fileNames { return l.harness })
	generated = pathsOf(func(l *Language) fileNames { return l.generated })
	litter = pathsOf(func(l *Language) fileNames { return l.litter })
	toolFolder = pathsOf(func(l *Language) fileNames { return l.toolFolders })
	outputFolder = pathsOf(func(l *Language) fileNames { return l.toolFolders + " " + l.outputFolders })

	const launcher = `((npx|pnpm|yarn|uvx?|poetry|bundle|python[\d.]*|py)( run| exec| -m)? )?`
	const changesDependencies = `\s(i|install|add|remove|rm|uninstall|update|upgrade|get|mod|require|pkg)(\s|$)`
	interpreter = re(`^` + anyOf(func(l *Language) programNames { return l.interpreters }) + `$`)
	managesPackages = re(`\b` + anyOf(func(l *Language) programNames { return l.installers }) + `\b[^\n;|&]*` + changesDependencies)
	builds = re(`^` + anyOf(func(l *Language) programNames { return l.builders }) + `\b|\b(build|compile)\b`)
	linter = re(`^` + launcher + `(\S*/)?` + anyOf(func(l *Language) programNames { return l.linters }) + `( |$)`)
}

// anyOf returns a regular expression that matches what any row has in a column.
func anyOf(column func(*Language) string) string {
	var alternatives []string
	for _, row := range append([]*Language{anyLanguage}, languages...) {
		if own := column(row); own != "" {
			alternatives = append(alternatives, own)
		}
	}
	return "(" + strings.Join(alternatives, "|") + ")"
}

// pathsOf returns a pattern for the paths that any row names in a column.
func pathsOf(column func(*Language) fileNames) *regexp.Regexp {
	return re(`(^|/)` + anyOf(func(row *Language) string {
		alternatives := strings.Fields(column(row))
		for i, name := range alternatives {
			if !strings.HasSuffix(name, "/") {
				alternatives[i] += "$"
			}
		}
		return strings.Join(alternatives, "|")
	}))
}

// LanguageOf returns the language of a source file, or nil.
func LanguageOf(name string) *Language { return languageByExtension[path.Ext(name)] }

// languageRunBy returns the language whose code a program runs, or nil. The program is a base name, such as lua5.4 or manage.py.
// A shell has no language, because its scripts run any other. Of several languages, this returns the first.
func languageRunBy(program string) *Language {
	for _, language := range languages {
		if language.isRunBy(program) {
			return language
		}
	}
	return nil
}

// isRunBy reports whether a program runs the language's code. One program may run several, as dotnet does.
func (l *Language) isRunBy(program string) bool {
	isOwnScript := l.Name != Shell && LanguageOf(program) == l
	return isOwnScript || slices.Contains(strings.Fields(l.programs), strings.TrimRight(program, "0123456789.-"))
}

// NamesATest reports whether path is named so that the language's runners pick it up.
func (l *Language) NamesATest(path string) bool {
	if l.testFile != nil {
		return l.testFile.MatchString(path)
	}
	return !l.hasNoTests && usualTestFile.MatchString(path) && !mayBeProductCode(path)
}
