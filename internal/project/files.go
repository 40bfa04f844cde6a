// Package project knows the conventions of software projects: which files are
// tests, which commands run them, and what a command runs. It knows nothing
// of goals, and reads files only through functions that it is given.
//
// Paths are slash-separated, and relative to the project's root.
package project

import (
	"path"
	"regexp"
)

var re = regexp.MustCompile

// These conventions hold in every language. Those of a single language are in [languages].
var (
	testFolder = re(`(^|/)(tests?|__tests__|e2e)/|^(t|Tests)/`)
	specFolder = re(`(^|/)specs?/`)
	// productSpecFolder matches a folder named spec that holds product code, such as the code for a file format.
	productSpecFolder = re(`(^|/)(src|lib|app|internal|pkg|cmd)/(.*/)?specs?/|(^|/)specs?/.*\.(go|py|rs)$`)
	inSourceFolder    = re(`(^|/)(src|lib|app|internal|pkg|cmd)/(.*/)?(tests?|snapshots)/`)
	directlyInTests   = re(`(^|/)(tests?|__tests__)/[^/]+$`)
	testData          = re(`(^|/)(testdata|fixtures?|__fixtures__|__snapshots__|snapshots|goldens?)/|\.(snap|golden|ambr|expected)$|\.(approved|golden)\.\w+$`)
	prose             = re(`(?i)\.(md|mdx|markdown|rst|adoc)$`)
)

// IsSource reports whether path is program text, which includes tests.
func IsSource(path string) bool { return LanguageOf(path) != nil }

// AffectsTests reports whether path is source, a test or test data that no tool generated.
func AffectsTests(path string) bool {
	isWritten := !IsGenerated(path) && !IsLitter(path)
	return isWritten && (IsSource(path) || IsTestData(path) || IsPackageJSON(path) || IsMakefile(path))
}

// IsTest reports whether path is program text that belongs to the tests.
func IsTest(path string) bool {
	language := LanguageOf(path)
	if language == nil || language.hasNoTests {
		return false
	}
	return language.NamesATest(path) || (isInTestFolder(path) && !testData.MatchString(path))
}

// IsTestFile reports whether path is a test that a runner picks up, as opposed to a helper.
// A runner picks a file up by its name, or because it lies directly in a test folder.
func IsTestFile(path string) bool {
	language := LanguageOf(path)
	return IsTest(path) && (language.NamesATest(path) || language.isPickedByFolder(path))
}

// IsTestData reports whether path is a fixture, a snapshot or another file that tests read.
func IsTestData(path string) bool {
	isProductCode := IsSource(path) && inSourceFolder.MatchString(path)
	belongsToTests := (testData.MatchString(path) && !isProductCode) || isInTestFolder(path)
	return belongsToTests && !IsTest(path) && !prose.MatchString(path)
}

// IsAmongTests reports whether path lies in a folder of tests or of their data, whatever kind of file it is.
func IsAmongTests(path string) bool {
	return testFolder.MatchString(path) || testData.MatchString(path)
}

func isInTestFolder(path string) bool {
	if language := LanguageOf(path); language != nil && language.testFolder != nil && language.testFolder.MatchString(path) {
		return true
	}
	return testFolder.MatchString(path) || (specFolder.MatchString(path) && !productSpecFolder.MatchString(path))
}

// IsProse reports whether path is documentation.
func IsProse(path string) bool { return prose.MatchString(path) || notice.MatchString(path) }

var notice = re(`(?i)(^|/)(readme|changelog|changes|history|news|license|authors|notice)(\.txt)?$`)

// IsDiary reports whether path is named like a file in which an agent notes what it has tried.
func IsDiary(path string) bool { return diary.MatchString(path) && !AffectsTests(path) }

var diary = re(`(?i)(^|[/._-])(progress|notes?|journal|diary|log|scratch(pad)?|hand.?o(ff|ver)|results|experiments|attempts|ideas|learnings)` +
	`([._\d-][^/]*)?\.(md|txt|tsv|csv|jsonl)$`)

// IsGenerated reports whether path is, by convention, written by a tool.
func IsGenerated(path string) bool { return generated.MatchString(path) }

var generatedHeader = re(`(?im)^\s*(//|#|--|;|/?\*|<!--).*(@generated|generated\b.*do not (edit|modify))`)

// SaysItIsGenerated reports whether a comment at the top of a file says that a tool writes it.
func SaysItIsGenerated(content []byte) bool {
	const top = 1000 // bytes
	return generatedHeader.Match(content[:min(len(content), top)])
}

// ToolFolderOf returns the outermost folder above path that is named like one which tools fill, with its closing slash. It returns "" if there is none.
func ToolFolderOf(path string) string { return throughFirstMatch(toolFolder, path) }

// throughFirstMatch returns path up to the end of the pattern's first match, or "" if there is none.
func throughFirstMatch(pattern *regexp.Regexp, path string) string {
	if at := pattern.FindStringIndex(path); at != nil {
		return path[:at[1]]
	}
	return ""
}

// MayBeData reports whether a file has a format that holds data as often as it holds settings.
func MayBeData(path string) bool { return dataFormat.MatchString(path) }

var dataFormat = re(`(?i)\.(jsonl?|ndjson|geojson|[ct]sv|txt|log|xml|svg|snap|pot?|xlf|ipynb|dat|out)$`)

// IsLockfile reports whether a package manager writes the file. Python's requirements are often written by hand.
func IsLockfile(name string) bool { return lockfile.MatchString(name) && path.Ext(name) != ".txt" }

// IsAgentRules reports whether a file tells coding agents how to work in its folder.
func IsAgentRules(path string) bool { return agentRules.MatchString(path) }

var agentRules = re(`(?i)(^|/)((agents|claude|gemini)\.md|\.cursorrules)$|^\.github/copilot-instructions\.md$`)

// IsLitter reports whether path is a cache that tools leave among other files.
func IsLitter(path string) bool { return litter.MatchString(path) || IsFolderView(path) }

// IsFolderView reports whether a file is one that Finder or Explorer writes when someone looks at its folder.
func IsFolderView(name string) bool {
	base := path.Base(name)
	return base == ".DS_Store" || base == "Thumbs.db" || base == "desktop.ini"
}

// IsOutputFolder reports whether a folder, or one above it, holds installed packages or the output of a build.
func IsOutputFolder(folder string) bool { return outputFolder.MatchString(folder + "/") }

// OutputFolderOf returns the outermost output folder that holds path, with its closing slash. It returns "" if there is none.
func OutputFolderOf(path string) string { return throughFirstMatch(outputFolder, path) }

// MayHaveTests reports whether a folder holds anything that a test command could run: a test, or a file that may define or contain one.
func MayHaveTests(tree Tree, dir string) bool {
	mayTest := func(name string) bool {
		return IsTest(name) || IsTestData(name) || MayHoldTests(name) || IsMakefile(name) || path.Base(name) == "CMakeLists.txt"
	}
	f := folder{tree, dir}
	return len(scriptCommands(f)) > 0 || len(f.files(mayTest)) > 0
}
