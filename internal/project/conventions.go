package project

import (
	"regexp"

	"pi-goal/internal/testrun"
)

// This file is the table of what pi-goal knows about each language and its tools.
// To add a language, add a row. To add a tool, add its names to the row of its language. [Language] explains the columns.

// anyLanguage holds the conventions that belong to no one language.
var anyLanguage = &Language{
	lockfiles:     `[^/]+\.lock(file)?`,
	generated:     `vendor/ third_party/ dist/`,
	toolFolders:   `target/ coverage/`,
	outputFolders: `vendor/ dist/ build/ out/ \.\w*cache/`,
	builders:      `make`,
	linters:       `markdownlint\S*`,
}

// A project's suites run in the order of these rows.
var languages = []*Language{
	{
		Name: Go, extensions: "go", grammar: goGrammar,
		testFile:     re(`_test\.go$`),
		onlyByName:   true,
		projectFiles: `go\.mod`,
		manifests:    `go\.mod`,
		lockfiles:    `go\.sum`,
		generated:    `[^/]*\.pb\.go go\.sum`,
		programs:     "go gotestsum",
		installers:   `go`,
		builders:     `go`,
		linters:      `golangci-lint|staticcheck|gofmt|go (vet|fmt)`,
		findCommands: goCommands,
		runners: []runner{{
			name: testrun.Go, call: calls(`go test|gotestsum|richgo test`), filter: re(` -run[ =]| \./\w`),
			directCall: callsDirectly(`go test`), switches: "-json -count=1",
		}},
	},
	{
		Name: JavaScript, extensions: "js jsx mjs cjs ts tsx mts cts vue svelte", grammar: javaScriptGrammar,
		testFile:     re(`(^|[/._-])(test|spec)s?\.\w+$|(^|/)test[-_.][^/]*$`),
		projectFiles: `package\.json`,
		manifests:    `package\.json`,
		lockfiles:    `package-lock\.json npm-shrinkwrap\.json pnpm-lock\.yaml bun\.lockb?`,
		harness:      `\.mocharc\.\w+ (jest|vitest|playwright|cypress|ava|karma)\.(config|conf|setup|workspace)\.\w+ setupTests\.\w+`,
		generated:    `node_modules/ [^/]*\.(min\.js|map|d\.[cm]?ts) package-lock\.json yarn\.lock pnpm-lock\.yaml`,
		toolFolders:  `node_modules/ \.next/`,
		programs:     "node bun deno tsx ts-node jest vitest mocha ava tap tape",
		interpreters: `node|bun|deno|tsx|ts-node`,
		installers:   `npm|pnpm|yarn|bun|deno`,
		builders:     `tsc|tsup|tsdown|rollup|esbuild|webpack|babel|swc|unbuild`,
		linters:      `eslint|prettier|biome|oxlint|tslint|stylelint|standard|semistandard|xo|jshint|tsc|vue-tsc|tsd|tstyche|attw|publint|knip`,
		findCommands: nodeCommands,
		runners: []runner{
			{name: testrun.Node, call: calls(`(?:node|tsx)(?: \S+)*? --test`), filter: nodeFilter},
			{name: testrun.Jest, call: calls(`jest(?:\.js)?|react-scripts test`), filter: nodeFilter},
			{name: testrun.Vitest, call: calls(`vitest`), filter: nodeFilter},
			{name: testrun.Mocha, call: calls(`_?mocha`), filter: nodeFilter},
			{name: testrun.Tape, call: calls(`tape`), filter: nodeFilter},
			{name: testrun.Bun, call: calls(`bun test`), filter: nodeFilter},
		},
	},
	{
		Name: Python, extensions: "py", grammar: pythonGrammar,
		testFile:      re(`(^|/)(test_[^/]*|[^/]*_test|tests?)\.py$`),
		projectFiles:  `pyproject\.toml manage\.py`,
		manifests:     `pyproject\.toml Pipfile`,
		buildFiles:    `setup\.cfg`,
		lockfiles:     `requirements[^/]*\.txt`,
		harness:       `conftest\.py sitecustomize\.py pytest\.(ini|toml) tox\.ini noxfile\.py`,
		litter:        `__pycache__/[^/]+\.pyc \.pytest_cache/`,
		toolFolders:   `\.?venv/ \.tox/`,
		outputFolders: `htmlcov/ __pycache__/`,
		programs:      "python py pypy pytest tox nox uv poetry hatch pdm coverage",
		interpreters:  `python[\d.]*|py`,
		installers:    `uv|poetry|pdm|pipenv`,
		linters:       `ruff|flake8|pylint|black|isort|mypy|pyright`,
		findCommands:  pythonCommands,
		runners: []runner{
			{
				name: testrun.Pytest, call: calls(`pytest|py\.test`), filter: re(` -[km] |::`),
				directCall: callsDirectly(`pytest|py\.test`), switches: pytestSwitches,
			},
			{name: testrun.Unittest, call: calls(`unittest|(?:manage\.py|django-admin|django) test`), filter: re(` -k | \w+\.\w`)},
		},
	},
	{
		Name: Rust, extensions: "rs", grammar: rustGrammar,
		testFile:     re(`(^|[/_])tests?\.rs$`),
		inlineTest:   re(`#\[(\w+::)?test\]`),
		projectFiles: `Cargo\.toml`,
		buildFiles:   `Cargo\.toml`,
		harness:      `nextest\.toml`,
		generated:    `Cargo\.lock`,
		programs:     "cargo",
		installers:   `cargo`,
		builders:     `cargo`,
		linters:      `cargo (clippy|fmt|check)`,
		findCommands: cargoCommands,
		runners: []runner{{
			name: testrun.Cargo, call: calls(`cargo(?: \+\S+)? test`), filter: re(`^ \w| (-p|--package|--test) `),
			directCall: callsDirectly(`cargo( \+\S+)? test`), switches: "--no-fail-fast",
		}},
	},
	{
		Name: Java, extensions: "java kt", grammar: slashGrammar,
		testFile:      re(`(Tests?|IT)\.\w+$|(^|/)src/test/.*Spec\.kt$`),
		testFolder:    re(`(^|/)src/(\w+Test|it)/`),
		projectFiles:  `pom\.xml`,
		buildFiles:    `pom\.xml [^/]+\.gradle(\.kts)?`,
		harness:       `junit-platform\.properties testng\.xml`,
		outputFolders: `\.gradle/`,
		programs:      "java kotlin mvn mvnw gradle gradlew ant",
		builders:      `mvnw?|gradlew?`,
		findCommands:  javaCommands,
		runners: []runner{
			{
				name: testrun.Maven, call: calls(`mvnw?(?: \S+)*? (?:test|verify|package|install)`), filter: re(` (-Dtest=|-pl )`),
				directCall: callsDirectly(`mvnw?( \S+)* (test|verify|package|install)`), switches: "--batch-mode --fail-at-end",
			},
			{
				name: testrun.Gradle, call: calls(`gradlew?(?: \S+)*? (?:\S*test|check|build)`), filter: re(` --tests[ =]`),
				directCall: callsDirectly(`gradlew?( \S+)* (\S*test|check|build)`), switches: "--continue --console=plain --no-build-cache",
			},
		},
	},
	{
		Name: Ruby, extensions: "rb", grammar: rubyGrammar,
		testFile:     re(`_(test|spec)\.rb$|(^|/)test_[^/]*$`),
		manifests:    `Gemfile`,
		harness:      `\.rspec (spec|test|rails)_helper\.rb`,
		programs:     "ruby rake bundle rspec rails",
		interpreters: `ruby`,
		installers:   `bundle`,
		linters:      `rubocop|ruby -w?c`,
		findCommands: rubyCommands,
		runners: []runner{{
			name: testrun.RSpec, call: calls(`rspec`), filter: re(` (-e|--example)[ =]|:\d`),
			directCall: callsDirectly(`rspec`), switches: "--no-fail-fast",
		}},
	},
	{
		Name: C, extensions: "c h cc cpp cxx hh hpp m mm", grammar: slashGrammar,
		testFolder:   testProject,
		programs:     "ctest cmake meson ninja cc gcc g++ c++ clang clang++",
		builders:     `cmake`,
		findCommands: ctestCommands,
		runners: []runner{{
			name: testrun.CTest, call: calls(`ctest`), filter: re(` -[RL] `),
			directCall: callsDirectly(`ctest`), switches: "--output-on-failure",
		}},
	},
	{
		Name: Shell, extensions: "sh bash bats", grammar: shellGrammar,
		testFile:     re(`(^|[/._-])tests?([._-][^/]*)?\.\w+$|\.bats$`),
		onlyByName:   true,
		programs:     "bats",
		interpreters: `(ba|z|da)?sh|source|\.`,
		linters:      `shellcheck`,
		findCommands: batsCommands,
		runners:      []runner{{name: testrun.TAP, call: calls(`bats`), filter: re(` (-f|--filter) `)}},
	},
	{
		Name: "C#", extensions: "cs", grammar: slashGrammar,
		testFolder: testProject,
		manifests:  `[^/]+\.csproj`,
		programs:   "dotnet",
		installers: `dotnet`,
	},
	{Name: "Clojure", extensions: "clj cljs cljc", grammar: plainGrammar(";", "", ""), programs: "lein clojure clj bb"},
	{Name: "Crystal", extensions: "cr", grammar: rubyGrammar, programs: "crystal"},
	{
		Name: "Dart", extensions: "dart", grammar: slashGrammar,
		onlyByName: true,
		manifests:  `pubspec\.yaml`,
		programs:   "dart flutter",
		installers: `pub`,
	},
	{
		Name: "Elixir", extensions: "ex exs", grammar: hashGrammar,
		testFile:   re(`_test\.exs$`),
		onlyByName: true,
		manifests:  `mix\.exs`,
		programs:   "mix elixir",
	},
	{Name: "Elm", extensions: "elm", grammar: haskellGrammar, programs: "elm-test"},
	{
		Name: "Erlang", extensions: "erl hrl", grammar: plainGrammar("%", "", ""),
		testFile: re(`_(tests?|SUITE)\.erl$`),
		programs: "rebar erl escript ct_run",
	},
	{
		Name: "F#", extensions: "fs fsx", grammar: slashGrammar,
		testFolder: testProject,
		manifests:  `[^/]+\.fsproj`,
		programs:   "dotnet",
	},
	{Name: "Gleam", extensions: "gleam", grammar: slashGrammar, programs: "gleam"},
	{Name: "Groovy", extensions: "groovy", grammar: slashGrammar, programs: "groovy gradle gradlew mvn mvnw"},
	{Name: "Haskell", extensions: "hs", grammar: haskellGrammar, programs: "cabal stack runghc runhaskell"},
	{Name: "Julia", extensions: "jl", grammar: plainGrammar("#", "#=", "=#"), programs: "julia"},
	{Name: "Lua", extensions: "lua", grammar: luaGrammar, programs: "lua luajit busted luarocks", interpreters: `lua[\d.]*`},
	{Name: "Nim", extensions: "nim", grammar: plainGrammar("#", "#[", "]#"), programs: "nim nimble testament"},
	{Name: "OCaml", extensions: "ml mli", grammar: plainGrammar("", "(*", "*)"), programs: "dune ocaml opam"},
	{
		Name: "Perl", extensions: "pl pm t", grammar: perlGrammar,
		testFile:     re(`(^|/)((x?t|tests?)/.*|[^/.]+)\.t$`),
		testFolder:   re(`(^|/)x?t/`),
		programs:     "perl prove yath",
		interpreters: `perl`,
		linters:      `perl -w?c`,
	},
	{
		Name: "PHP", extensions: "php", grammar: phpGrammar,
		testFolder:   testProject,
		manifests:    `composer\.json`,
		litter:       `\.phpunit\.cache/ \.phpunit\.result\.cache`,
		programs:     "php phpunit pest composer",
		interpreters: `php[\d.]*`,
		installers:   `composer`,
		linters:      `php -l`,
	},
	{Name: "PowerShell", extensions: "ps1 psm1", grammar: plainGrammar("#", "<#", "#>"), programs: "pwsh powershell"},
	{Name: "R", extensions: "R r", grammar: hashGrammar, programs: "R Rscript"},
	{
		Name: "Scala", extensions: "scala", grammar: slashGrammar,
		testFile: re(`(^|/)test/.*(Tests?|Spec|Suite)\.scala$`),
		programs: "sbt scala scala-cli mill gradle gradlew mvn mvnw",
	},
	{Name: "SQL", extensions: "sql", grammar: plainGrammar("--", "/*", "*/"), hasNoTests: true},
	{Name: "Swift", extensions: "swift", grammar: slashGrammar, testFolder: testProject, programs: "swift xcodebuild"},
	{Name: "Tcl", extensions: "tcl", grammar: hashGrammar, programs: "tclsh"},
	{Name: "Zig", extensions: "zig", grammar: slashGrammar, inlineTest: re(`(?m)^\s*test\b.*\{`), programs: "zig"},
}

var (
	// testProject matches folders such as Tests, AppTests and App.Test.
	testProject = re(`(Tests|\.Test|\.Specs)/`)
	nodeFilter  = re(` (-t|-g|-f|--grep|--fgrep|--testNamePattern|--test-name-pattern)[ =]`)
)

const pytestSwitches = "--continue-on-collection-errors --maxfail=0 -rpfE"

// calls matches a call that names one of the programs, wherever that stands among its words.
func calls(programs programNames) *regexp.Regexp { return re(`(?:^|[ /])(?:` + programs + `)( .*|$)`) }

// callsDirectly matches a call whose arguments are sure to reach one of the programs: it comes first, or after a known launcher.
func callsDirectly(programs programNames) *regexp.Regexp {
	const launcher = `(uv|poetry|pdm|pipenv|hatch) run( --(frozen|locked|no-sync|offline))*|bundle exec|(pnpm|yarn)( exec)?|bunx|` +
		`(\S*/)?(python[\d.]*|py|coverage run) -m`
	return re(`^((` + launcher + `) )*(\S*/)?(` + programs + `)( |$)`)
}
