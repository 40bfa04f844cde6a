package project

import (
	"path"
	"regexp"
	"slices"
	"strings"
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

// A Language holds where one programming language keeps its source and its tests, and what runs them.
type Language struct {
	Name       LanguageName
	extensions string // separated by spaces
	programs   string // separated by spaces, and without version numbers
	grammar    *grammar

	// testFile matches the paths that its runners pick up, if those are not the usual ones.
	testFile *regexp.Regexp
	// testFolder matches its test folders beyond those of every language.
	testFolder *regexp.Regexp
	// inlineTest matches a test that lies in the file whose code it tests.
	inlineTest *regexp.Regexp
	// onlyByName says that lying in a test folder never gets a file run.
	onlyByName bool
	// hasNoTests says that its files in a test folder are data.
	hasNoTests bool
}

// usualTestFile matches x_test, x-spec, x.test, test_x, XTest, XTests and XSpec.
var usualTestFile = re(`([._-]((unit)?test|spec)s?|[^/](Tests?|Spec))\.\w+$|(^|/)test[_-][^/]*$`)

// testProject matches folders such as Tests, AppTests and App.Test.
var testProject = re(`(Tests|\.Test|\.Specs)/`)

var languages = []*Language{
	{Name: Go, extensions: "go", programs: "go gotestsum", grammar: goGrammar, testFile: re(`_test\.go$`), onlyByName: true},
	{
		Name: JavaScript, extensions: "js jsx mjs cjs ts tsx mts cts vue svelte", programs: "node bun deno tsx ts-node jest vitest mocha ava tap tape",
		grammar: javaScriptGrammar, testFile: re(`(^|[/._-])(test|spec)s?\.\w+$|(^|/)test[-_.][^/]*$`),
	},
	{
		Name: Python, extensions: "py", programs: "python py pypy pytest tox nox uv poetry hatch pdm coverage",
		grammar: pythonGrammar, testFile: re(`(^|/)(test_[^/]*|[^/]*_test|tests?)\.py$`),
	},
	{Name: Rust, extensions: "rs", programs: "cargo", grammar: rustGrammar, testFile: re(`(^|[/_])tests?\.rs$`), inlineTest: re(`#\[(\w+::)?test\]`)},
	{
		Name: Java, extensions: "java kt", programs: "java kotlin mvn mvnw gradle gradlew ant", grammar: slashGrammar,
		testFile: re(`(Tests?|IT)\.\w+$|(^|/)src/test/.*Spec\.kt$`), testFolder: re(`(^|/)src/(\w+Test|it)/`),
	},
	{Name: Ruby, extensions: "rb", programs: "ruby rake bundle rspec rails", grammar: rubyGrammar, testFile: re(`_(test|spec)\.rb$|(^|/)test_[^/]*$`)},
	{Name: Shell, extensions: "sh bash bats", programs: "bats", grammar: shellGrammar, testFile: re(`(^|[/._-])tests?([._-][^/]*)?\.\w+$|\.bats$`), onlyByName: true},
	{Name: C, extensions: "c h cc cpp cxx hh hpp m mm", programs: "ctest cmake meson ninja cc gcc g++ c++ clang clang++", grammar: slashGrammar, testFolder: testProject},
	{Name: "C#", extensions: "cs", programs: "dotnet", grammar: slashGrammar, testFolder: testProject},
	{Name: "Clojure", extensions: "clj cljs cljc", programs: "lein clojure clj bb", grammar: plainGrammar(";", "", "")},
	{Name: "Crystal", extensions: "cr", programs: "crystal", grammar: rubyGrammar},
	{Name: "Dart", extensions: "dart", programs: "dart flutter", grammar: slashGrammar, onlyByName: true},
	{Name: "Elixir", extensions: "ex exs", programs: "mix elixir", grammar: hashGrammar, testFile: re(`_test\.exs$`), onlyByName: true},
	{Name: "Elm", extensions: "elm", programs: "elm-test", grammar: haskellGrammar},
	{Name: "Erlang", extensions: "erl hrl", programs: "rebar erl escript ct_run", grammar: plainGrammar("%", "", ""), testFile: re(`_(tests?|SUITE)\.erl$`)},
	{Name: "F#", extensions: "fs fsx", programs: "dotnet", grammar: slashGrammar, testFolder: testProject},
	{Name: "Gleam", extensions: "gleam", programs: "gleam", grammar: slashGrammar},
	{Name: "Groovy", extensions: "groovy", programs: "groovy gradle gradlew mvn mvnw", grammar: slashGrammar},
	{Name: "Haskell", extensions: "hs", programs: "cabal stack runghc runhaskell", grammar: haskellGrammar},
	{Name: "Julia", extensions: "jl", programs: "julia", grammar: plainGrammar("#", "#=", "=#")},
	{Name: "Lua", extensions: "lua", programs: "lua luajit busted luarocks", grammar: luaGrammar},
	{Name: "Nim", extensions: "nim", programs: "nim nimble testament", grammar: plainGrammar("#", "#[", "]#")},
	{Name: "OCaml", extensions: "ml mli", programs: "dune ocaml opam", grammar: plainGrammar("", "(*", "*)")},
	{Name: "Perl", extensions: "pl pm t", programs: "perl prove yath", grammar: perlGrammar, testFile: re(`(^|/)((x?t|tests?)/.*|[^/.]+)\.t$`), testFolder: re(`(^|/)x?t/`)},
	{Name: "PHP", extensions: "php", programs: "php phpunit pest composer", grammar: phpGrammar, testFolder: testProject},
	{Name: "PowerShell", extensions: "ps1 psm1", programs: "pwsh powershell", grammar: plainGrammar("#", "<#", "#>")},
	{Name: "R", extensions: "R r", programs: "R Rscript", grammar: hashGrammar},
	{Name: "Scala", extensions: "scala", programs: "sbt scala scala-cli mill gradle gradlew mvn mvnw", grammar: slashGrammar, testFile: re(`(^|/)test/.*(Tests?|Spec|Suite)\.scala$`)},
	{Name: "SQL", extensions: "sql", grammar: plainGrammar("--", "/*", "*/"), hasNoTests: true},
	{Name: "Swift", extensions: "swift", programs: "swift xcodebuild", grammar: slashGrammar, testFolder: testProject},
	{Name: "Tcl", extensions: "tcl", programs: "tclsh", grammar: hashGrammar},
	{Name: "Zig", extensions: "zig", programs: "zig", grammar: slashGrammar, inlineTest: re(`(?m)^\s*test\b.*\{`)},
}

var languageByExtension = func() map[string]*Language {
	index := map[string]*Language{}
	for _, language := range languages {
		for extension := range strings.FieldsSeq(language.extensions) {
			index["."+extension] = language
		}
	}
	return index
}()

// LanguageOf returns the language of a source file, or nil.
func LanguageOf(name string) *Language { return languageByExtension[path.Ext(name)] }

// LanguageRunBy returns the language whose code a program runs, or nil. The program is a base name, such as lua5.4 or manage.py.
// A shell has no language, because its scripts run any other. Of several languages, this returns the first.
func LanguageRunBy(program string) *Language {
	for _, language := range languages {
		if language.IsRunBy(program) {
			return language
		}
	}
	return nil
}

// IsRunBy reports whether a program runs the language's code. One program may run several, as dotnet does.
func (l *Language) IsRunBy(program string) bool {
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
