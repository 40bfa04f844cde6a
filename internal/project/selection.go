package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"pi-goal/internal/testrun"
)

// This file says which of a project's test files a command runs.

// Tests holds a project's test files by their language, as [TestFiles] lists them.
type Tests map[LanguageName][]string

// MainLanguage returns the language with the most test files. It is empty if there are none.
// Shell scripts mostly test a program in another language, so they come last.
func (t Tests) MainLanguage() (main LanguageName) {
	for _, language := range slices.Sorted(maps.Keys(t)) {
		if language != Shell && len(t[language]) > len(t[main]) {
			main = language
		}
	}
	if main == "" && len(t[Shell]) > 0 {
		return Shell
	}
	return main
}

// AffectedBy returns a function that lists the languages whose tests may notice a change to a file of the tree.
// A file that is not source of a language with tests, such as a template, affects the main language, and those of the source files in its folder.
func (t Tests) AffectedBy(tree Tree) func(file string) []LanguageName {
	inFolder := map[string][]LanguageName{}
	for _, name := range tree.Paths {
		if language := LanguageOf(name); language != nil && language.Name != Shell && len(t[language.Name]) > 0 {
			inFolder[path.Dir(name)] = appendUnique(inFolder[path.Dir(name)], language.Name)
		}
	}
	return func(file string) []LanguageName {
		if own := LanguageOf(file); own != nil && len(t[own.Name]) > 0 {
			return []LanguageName{own.Name}
		}
		if len(t) == 0 {
			return nil
		}
		languages := appendUnique(slices.Clone(inFolder[path.Dir(file)]), t.MainLanguage())
		if len(t[Shell]) > 0 && path.Ext(file) == "" && shellShebang.Match(tree.Read(file)) {
			languages = appendUnique(languages, Shell)
		}
		return languages
	}
}

// A FileSet is a set of paths.
type FileSet map[string]bool

var (
	// nameFilter matches the options with which most runners choose among their tests.
	nameFilter = re(` (--(filter|grep|name|only|tags?|group|testsuite|example|pattern|match|include|exclude[\w-]*|ignore[\w-]*|deselect|skip|lib|bins?|doc)|-[kntg]|-short)[ =]`)
	// partOfFile matches what follows a file's name to choose one of its tests.
	partOfFile = re(`^(::|:\d)`)
	// commonWord matches an argument that many test files have in their names, and that chooses none of them.
	commonWord = re(`^(tests?|specs?|run|unit|exec|lib|src)$|^.{0,2}$`)
	namesTests = re(`(?i)test|spec|\.t$`)
	// entryPointCall matches the calls that by custom run all of a project's tests.
	entryPointCall = re(`^(make|just)( -s| -j\d*)* (test|check)$|^(\S+ )?(\S*/)?run[-_]?tests?(\.\w+)?$`)
	// reportingOption matches an option that changes how much a runner prints or checks, and not which tests it runs.
	reportingOption = re(`^(-[vqs]+|--verbose|--quiet|--silent|--colou?r\S*|-race|-cover|-count=\d+|--no-install|--run|run)$`)
)

// testCalls lists the calls that may run tests. A script that comes before them, and is not named for tests, only prepares them.
func (r Reach) testCalls() []leafCall {
	var calls []leafCall
	for i, call := range r.Steps.calls {
		isOtherScript := func(word string) bool { return IsSource(word) && !namesTests.MatchString(word) }
		prepares := call.runner == "" && i < len(r.Steps.calls)-1 && slices.ContainsFunc(call.words, isOtherScript)
		if !prepares {
			calls = append(calls, call)
		}
	}
	return calls
}

// languagesOf lists the languages whose tests a call may run.
func (r Reach) languagesOf(call leafCall, tests Tests) []LanguageName {
	var found []LanguageName
	for _, known := range runners {
		if known.name == call.runner {
			found = append(found, known.language)
		}
	}
	for _, language := range languages {
		if language.isRunBy(path.Base(call.words[0])) {
			found = appendUnique(found, language.Name)
		}
	}
	switch {
	case len(found) > 0:
		return found
	case len(r.Steps.languages) > 0:
		return r.Steps.languages
	}
	// The program is the project's own, or is not in the table.
	return []LanguageName{tests.MainLanguage()}
}

// MayTest reports whether the commands may run tests in a language.
func (r Reach) MayTest(language LanguageName, tests Tests) bool {
	runsItsFile := slices.ContainsFunc(tests[language], func(file string) bool { return r.files[file] != "" })
	calls := r.testCalls()
	return runsItsFile || slices.ContainsFunc(calls, func(call leafCall) bool {
		// If there are other steps, an interpreter whose arguments mention no test is taken to do other work, as in "php -l".
		doesOtherWork := len(calls) > 1 && call.runner == "" && interpreter.MatchString(path.Base(call.words[0])) &&
			!slices.ContainsFunc(call.words[1:], namesTestsOrRunner)
		return !doesOtherWork && slices.Contains(r.languagesOf(call, tests), language)
	})
}

func namesTestsOrRunner(word string) bool {
	return namesTests.MatchString(word) || (!IsSource(word) && languageRunBy(path.Base(word)) != nil)
}

// Selects returns the test files that the commands are meant to run, in whole or in part.
func (r Reach) Selects(tests Tests) FileSet { return r.selected(tests, r.testCalls()) }

// Covers returns the test files that the commands have demonstrably run in full. report comes from their run, and may be nil.
func (r Reach) Covers(tests Tests, report *testrun.Report) FileSet {
	if !report.RanTests() && (report.IsKnown() || !r.looksLikeEntryPoint()) {
		// The commands might only be a linter, so only the test files that they run as programs count.
		return r.selected(tests, nil)
	}
	covered := r.selected(tests, slices.DeleteFunc(r.testCalls(), leafCall.hasFilter))
	isReported := reportedFiles(cmp.Or(report, new(testrun.Report)))
	for _, files := range tests {
		for _, file := range files {
			if isReported(file) {
				covered[file] = true
			}
		}
	}
	return covered
}

// looksLikeEntryPoint reports whether a command has a customary name, such as "make test", and leads to a call that mentions tests.
func (r Reach) looksLikeEntryPoint() bool {
	hasItsName := func(call literalCall) bool {
		return entryPointCall.MatchString(CallOf(call.expr).text())
	}
	mentionsTests := func(call leafCall) bool { return slices.ContainsFunc(call.words, namesTests.MatchString) }
	return slices.ContainsFunc(r.literalCalls, hasItsName) && slices.ContainsFunc(r.Steps.calls, mentionsTests)
}

// selected returns the test files that the calls choose, and those that the commands run as programs.
func (r Reach) selected(tests Tests, calls []leafCall) FileSet {
	selected := FileSet{}
	for _, files := range tests {
		for _, file := range files {
			if _, isRun := r.RunsFile(file); isRun && !slices.ContainsFunc(r.Steps.calls, leafCall.hasFilter) {
				selected[file] = true
			}
		}
	}
	for _, call := range calls {
		for _, language := range r.languagesOf(call, tests) {
			for _, file := range call.chooseFrom(tests[language]) {
				selected[file] = true
			}
		}
	}
	return selected
}

// hasFilter reports whether the call chooses tests by their names.
func (c leafCall) hasFilter() bool {
	words := c.text() + " "
	for _, known := range runners {
		if groups := known.call.FindStringSubmatch(words); known.name == c.runner && groups != nil {
			return known.filter.MatchString(groups[1]) || nameFilter.MatchString(groups[1])
		}
	}
	return nameFilter.MatchString(words) || slices.ContainsFunc(c.words, func(word string) bool {
		at := strings.Index(word, ":")
		return at > 0 && IsTest(word[:at]) && partOfFile.MatchString(word[at:])
	})
}

// chooseFrom returns those of files that the call names. If it names none, it returns those in the call's folder, and failing that, all.
func (c leafCall) chooseFrom(files []string) []string {
	keep := func(wanted func(file string) bool) []string {
		return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !wanted(file) })
	}
	namesPackages := slices.ContainsFunc(c.words[1:], func(word string) bool { return strings.Contains(word, "/") && word[0] != '-' })
	if c.runner == testrun.Go && !namesPackages {
		// Unless it is told to, Go does not look into subfolders.
		return keep(func(file string) bool { return path.Dir(file) == c.dir })
	}
	if named := keep(c.names); len(named) > 0 {
		return named
	}
	if inFolder := keep(func(file string) bool { return isUnder(file, c.dir) }); len(inFolder) > 0 {
		return inFolder
	}
	return files
}

// names reports whether an argument is the file, its folder, its module, a glob for it or a part of its name.
func (c leafCall) names(file string) bool {
	for i, word := range c.words {
		isSubcommand := i == 1 && word == "test"
		if isSubcommand || strings.HasPrefix(word, "-") || (i == 0 && !strings.Contains(word, "/")) {
			continue
		}
		operand, _, _ := strings.Cut(word, ":")
		target := join(c.dir, strings.TrimSuffix(operand, "/..."))
		module := join(c.dir, strings.ReplaceAll(operand, ".", "/"))
		matchesGlob, _ := doublestar.Match(target, file)
		isInName := !commonWord.MatchString(word) && strings.Contains(path.Base(file), word)
		isInModule := operand != "" && !strings.HasPrefix(operand, ".") && (isUnder(module, strings.TrimSuffix(file, path.Ext(file))) || isUnder(file, module))
		if (operand != "" && isUnder(file, target)) || matchesGlob || isInName || isInModule || strings.Contains(word, file) {
			return true
		}
	}
	return false
}

func isUnder(name, folder string) bool {
	return folder == "." || strings.HasPrefix(name+"/", folder+"/")
}

// reportedFiles returns a function that says whether the report has a result from a file.
// A test's scope refers to its file by the path, or by the name of a class or a module.
func reportedFiles(report *testrun.Report) func(file string) bool {
	paths, classes := FileSet{}, FileSet{}
	add := func(scope string) {
		if IsSource(scope) {
			paths[path.Clean(testrun.TestID{Scope: scope}.ScopeWithoutPackage())] = true
			return
		}
		for _, part := range strings.FieldsFunc(scope, func(c rune) bool { return strings.ContainsRune(`.\: `, c) }) {
			classes[part] = true
		}
	}
	for scope := range report.Passing {
		add(scope)
	}
	for _, failure := range report.Failures {
		add(failure.Scope)
	}
	return func(file string) bool {
		stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
		isNamedByStem := classes[stem] && namesTests.MatchString(stem) && !commonWord.MatchString(stem)
		// A class may be named after the file with its extension, as basic_t is after basic.t.
		isNamedInFull := classes[notAlphanumeric.ReplaceAllString(path.Base(file), "_")]
		return paths[file] || isNamedByStem || isNamedInFull
	}
}

// Repeats reports whether these commands make every call of others that may run tests, in the same folder and with the same arguments.
func (r Reach) Repeats(others Reach) bool {
	isLeftOut := func(wanted leafCall) bool {
		return !slices.ContainsFunc(r.Steps.calls, func(call leafCall) bool {
			return (!call.mayBeSkipped || wanted.mayBeSkipped) && call.dir == wanted.dir && slices.Equal(call.normalised(), wanted.normalised())
		})
	}
	calls := others.testCalls()
	return len(calls) > 0 && !slices.ContainsFunc(calls, isLeftOut)
}

// normalised returns the words by which two calls are compared. It drops the runner's launcher, and the options that select no tests.
func (c leafCall) normalised() []string {
	words := c.words
	for _, known := range runners {
		if groups := known.call.FindStringSubmatch(c.text()); known.name == c.runner && groups != nil {
			words = append([]string{string(c.runner)}, strings.Fields(groups[1])...)
		}
	}
	return slices.DeleteFunc(slices.Clone(words), reportingOption.MatchString)
}

// Runners lists the known runners that the commands call.
func (r Reach) Runners() (called []testrun.Runner) {
	for _, call := range r.Steps.calls {
		if call.runner != "" {
			called = appendUnique(called, call.runner)
		}
	}
	return called
}
