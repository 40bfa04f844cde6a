package project

import (
	"path"
	"slices"
)

var (
	productFolder = re(`(^|/)(src|lib|app|include|internal|pkg|cmd|bin|tools|scripts|Sources)/`)
	// unmistakableTest matches the names that product code does not have, unlike TypeSpec.cs or test_runner.rb.
	unmistakableTest = re(`[._-](unit)?tests?\.\w+$|\.(spec|Tests)\.\w+$|(^|/)(test_[^/]*\.py|tests\.(py|rs))$|\.(t|bats)$`)

	runnerScript = re(`(^|/)run[-_]?tests?\.\w+$`)

	// sideFolder matches folders whose tests are not those of the project.
	sideFolder = re(`(?i)(^|/)(examples?|eg|samples?|demos?|docs?|website|bench\w*|templates?|deps|extern(al)?|third-?party|3rdparty|Pods)/`)
	// skippedFolder matches folders from which no runner picks tests, even inside a test folder.
	skippedFolder = re(`(?i:(^|/)(\.[^/]+|_*fixtures?_*|__mocks__)/)|(^|/)(tests?|spec)/support/`)
	// helperName matches the files that tests load. Only a few words count after "test_", because test_config.py may well be a test.
	helperName = re(`(?i)^(_*(helpers?|utils?|common|setup|support|bootstrap|config|init|mod)_*|(test|spec)s?[._-]?(helpers?|setup|support|case)|test[.-]?utils?|(?-i:BaseTest))\.\w+$|` +
		`\.(h|hh|hpp|hrl|mli|pm)$`)
)

// mayBeProductCode reports whether a file lies among the product's code, and has a name that such code can have.
func mayBeProductCode(name string) bool {
	return productFolder.MatchString(name) && !isInTestFolder(name) && !unmistakableTest.MatchString(name)
}

// TestFiles returns the sorted files that the project's own tests consist of, by language. It leaves out helpers, fixtures and side projects.
// For each language it takes the files that are named as tests. Failing that, it takes those that lie directly in a test folder,
// and failing that, the source files with inline tests.
func TestFiles(tree Tree) Tests {
	sources := map[*Language][]string{}
	for _, name := range tree.Paths {
		if language := LanguageOf(name); language != nil && !language.hasNoTests {
			sources[language] = append(sources[language], name)
		}
	}
	tests := Tests{}
	for language, names := range sources {
		if found := language.testsAmong(names, tree.Read); len(found) > 0 {
			tests[language.Name] = found
		}
	}
	return tests
}

func (l *Language) testsAmong(names []string, read Reader) []string {
	holdsTests := func(name string) bool { return l.inlineTest != nil && l.inlineTest.Match(read(name)) }
	for _, isTest := range []func(string) bool{l.isPickedByName, l.isPickedByFolder, holdsTests} {
		found := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isTest(name) || !mayBeOwnTest(name) })
		// A script that runs the tests is no test itself, unless it is all that there is.
		if others := slices.DeleteFunc(slices.Clone(found), runnerScript.MatchString); len(others) > 0 {
			return others
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func (l *Language) isPickedByName(name string) bool {
	switch {
	case l.Name == Shell && path.Ext(name) != ".bats" && !isInTestFolder(name):
		// Elsewhere, a script such as test.sh starts the tests of another language.
		return false
	case l.Name == Rust && l.isPickedByFolder(name):
		// Cargo runs these whatever else there is.
		return true
	}
	return l.NamesATest(name) && !mayBeProductCode(name)
}

func (l *Language) isPickedByFolder(name string) bool {
	return !l.onlyByName && directlyInTests.MatchString(name) && !inSourceFolder.MatchString(name)
}

// mayBeOwnTest reports whether a file can be one of the project's own tests: it is no helper, no data, and no part of a side project.
func mayBeOwnTest(name string) bool {
	// Inside a test folder, a folder such as com/example is named after what is tested. So only the path above the test folder can mark a side project.
	outer := name
	for dir := path.Dir(name); dir != "." && isInTestFolder(path.Join(dir, path.Base(name))); dir = path.Dir(dir) {
		outer = dir
	}
	isHelper := helperName.MatchString(path.Base(name)) || HarnessFile.MatchString(name)
	return !isHelper && !sideFolder.MatchString(outer) && !skippedFolder.MatchString(name) && !testData.MatchString(name) && !IsGenerated(name)
}
