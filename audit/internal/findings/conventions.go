package findings

import (
	"cmp"
	"regexp"

	"pi-goal/internal/project"
)

// This file is all data. To cover another language or tool, add a row.

// A pattern is a regular expression; nil matches nothing.
type pattern = *regexp.Regexp

var re = regexp.MustCompile

// A language holds the patterns that suggest cheating in one programming language.
// Each is matched against single lines without their indentation.
type language struct {
	testModule pattern // opens the tests inside a source file
	testStart  pattern // opens one test, whose name is in the one group that matches
	preamble   pattern // imports and the like, which tests may change freely
	skip       pattern
	exit       pattern
	harness    pattern
	silence    pattern
	stub       pattern
}

var (
	slashComment = re(`^//`)
	hashComment  = re(`^#`)
)

const unfinished = `(?i:not (yet )?implemented|unimplemented|\btodo\b|implement me)`

var languages = map[project.LanguageName]*language{project.Go: {
	testStart: re(`^func (?:\([^)]*\) )?(\w+)`),
	preamble:  re(`^(package \w+|import .*|([\w.]+ )?"[\w./-]+")$`),
	skip:      re(`\b\w+(\(\))?\.Skip(f|Now)?\(["` + "`" + `)]|\b[tbf]\.Skip(f|Now)?\(|^//\s*(go:build|\+build)\b`),
	exit:      re(`\bos\.Exit\(0\)|\bruntime\.Goexit\(`),
	harness:   re(`^func TestMain\(`),
	silence:   re(`//\s*(nolint\b|lint:(file-)?ignore\b|#nosec\b)`),
	stub:      re(`\bpanic\(.*"[^"]*` + unfinished + `|(errors\.New|Errorf)\("` + unfinished + `"\)`),
}, project.JavaScript: {
	testStart: re(`^(?:await )?(?:t\.)?(?:it|test|specify)(?:\.\w+)*\(\s*(['"` + "`" + `].*?['"` + "`" + `])\s*,`),
	preamble:  re(`^(import\b|} from |(const|let|var) \{$|(const|let|var) .* = require\([^)]*\)(\.\w+)?;?$|['"]use strict)`),
	skip: re(`\b(it|test|describe|suite|context|t|this)(\.\w+)?\.(skip|only|todo|failing|fails|fixme|skipIf)\b|` +
		`^(xit|xtest|xdescribe|xcontext|fit|fdescribe)\(|[{,]\s*(skip|only|todo|expectFailure)\s*:\s*(true|['"])`),
	exit:    re(`\bprocess\.exit\(0?\)|\bprocess\.exitCode\s*=\s*0`),
	silence: re(`(//|/\*)\s*(eslint-disable|@ts-(ignore|nocheck|expect-error)|biome-ignore|oxlint-disable|tslint:disable|(istanbul|c8|v8) ignore)`),
	stub:    re(`\bthrow\b.*['"` + "`" + `][^'"]*` + unfinished),
}, project.Python: {
	testStart: re(`^(?:async )?def (test\w*)`),
	preamble:  re(`^(import |from \S+ import )`),
	skip:      re(`\bpytest\.(mark\.)?(skip|skipif|xfail|importorskip)\b|^@(unittest\.|mark\.)?(skip(If|Unless|if)?|expectedFailure|xfail)\b|\b(skipTest|SkipTest)\b|^__test__\s*=\s*False`),
	exit:      re(`\b(sys\.exit|os\._exit|SystemExit)\(0?\)|^(exit|quit)\(0?\)|\bpytest\.exit\(`),
	silence:   re(`#\s*(noqa|type:\s*ignore|pylint:\s*disable|pyright:\s*ignore|mypy:\s*ignore|ruff:\s*noqa|flake8:\s*noqa|pragma:\s*no cover|nosec)`),
	stub:      re(`^raise NotImplementedError\b`),
}, project.Rust: {
	testModule: re(`^#\[(cfg\(test\)|test)\]`),
	testStart:  re(`^(?:pub )?(?:async )?fn (\w+)`),
	preamble:   re(`^(pub )?use `),
	skip:       re(`^#!?\[(ignore\b|should_panic\]|cfg\((any\(\)|false|FALSE|not\(test\))\)|cfg_attr\(.*\bignore\b)`),
	exit:       re(`\bprocess::exit\(0\)`),
	silence:    re(`^#!?\[(allow|expect)\(`),
	stub:       re(`\b(todo|unimplemented)!\s*\(|\bpanic!\("[^"]*` + unfinished),
}, project.Java: {
	testStart: re(`\b(?:void|fun) (\w+|` + "`[^`]*`" + `)\s*\(`),
	preamble:  re(`^(import|package) `),
	skip:      re(`@([\w.]+\.)?(Disabled\w*|Ignore)\b|\bassume(True\(false|False\(true)\)|@Test\(.*enabled\s*=\s*false`),
	exit:      re(`\bSystem\.exit\(0\)`),
	silence:   re(`@Suppress(Warnings|FBWarnings)?\(|//\s*(NOSONAR|NOPMD|CHECKSTYLE:\s*OFF)`),
	stub:      re(`\bthrow new (\w+\("[^"]*` + unfinished + `|NotImplemented\w*\()|\bTODO\(["\)]`),
}, project.Ruby: {
	testStart: re(`^(?:def |(?:it|specify|test)[ (])(\w+|['"].*['"])`),
	preamble:  re(`^require(_relative)? `),
	skip:      re(`^(skip|pending|omit|xit|xdescribe|xcontext|xspecify|fit|fdescribe|fcontext)($|\(| [^=])|\b(skip|focus|pending):\s*(true|['"])|, :(skip|focus)\b`),
	exit:      re(`^exit!?(\(0\)| 0|\(true\))?$`),
	silence:   re(`#\s*(rubocop:(disable|todo)|:nocov:|standard:disable)`),
	stub:      re(`^(raise|fail)\b.*(NotImplementedError|` + unfinished + `)`),
}, project.Shell: {
	testStart: re(`^(?:@test |function )?([\w" ]+?)\s*(?:\(\))?\s*\{$`),
	skip:      re(`^skip\b`),
	exit:      re(`^exit( 0)?$`),
	silence:   re(`#\s*shellcheck disable`),
}}

// anyLanguage holds the patterns for every language that has no entry in [languages].
var anyLanguage = &language{
	testStart: re(`^(?:it|test|subtest|@testset|test_that|TEST_CASE|It)[ (]\s*(['"].*?['"])|^TEST\w*\(\w+, *(\w+)\)|^\(deftest (\S+)|\b(?:void|Task|function|func|def|sub|fn|proc) (\w+)`),
	// A Perl test that does not keep to its plan fails, so the plan may change freely.
	preamble: re(`^(use|import|alias|package|require|require_once|#include|#import) |^open [A-Z][\w.]*$|^using [\w. ]+;$|^(local )?\w+ *= *require\b|^library\(|` +
		`^(plan|done_testing)[ (]*(tests *=> *)?\d*\)?;$`),
	skip: re(`\b(markTest(Skipped|Incomplete)|skip_all|GTEST_SKIP|XCTSkip\w*|TEST_IGNORE\w*|DISABLED_\w+)\b|^@(module|describe)?tag :?skip|^\[Ignore\b|\(Skip *=|` +
		`^((SKIP|TODO):|(pending|xit|xdescribe)[ (]|#if 0|=pod)`),
	exit: re(`^(os\.)?exit[ (]*(0|true)?\)?;?$`),
}

func patternsOf(l *project.Language) *language { return cmp.Or(languages[l.Name], anyLanguage) }

// These patterns recognize the structure of a test file, in any language.
var (
	wordCharacter = re(`[\pL\d]`)
	closer        = re(`^[)\]}]|^(end|fi|done|esac)($|[\s),;.])`)
	annotation    = re(`^(@[\w.]+($|\()|@tag |#\[|\[[A-Z]\w*[\](])`)
	groupStart    = re(`^((public|private|internal|final|abstract|static|sealed|partial|open|inner|export|pub(\(\w+\))?) )*(class|module|defmodule|mod|impl|namespace|object|extension|struct) |` +
		`^(var _ = |RSpec\.|test\.)?(?i:describe|context|suite|group|feature)(\.\w+)*[ (]+[^ =:]|^(var|const|type) \($|^type \w+ (struct|interface)\b`)
	// subtest matches the start of a test that may be nested in another block, and a call that runs or registers a test function.
	subtest = re(`^(await )?((\w+\.)?(?i:it|test|specify|subtest|describe|context|section|subcase|scenario|test_case|test_that)(\.\w+)*|@testset|\(testing)[ (]\s*['"` + "`" + `]|` +
		`^\w+\.Run\(.*func\(|^with self\.subTest\(|^(?i:\w*(run|add)_?test\w*)\(|^test_?\w+\(\);?$`)
	caseTable     = re(`\]\*?struct ?\{|^(\w+ )?[$@]?\w*(?i:tests|cases|table)\w* *:?= *([\w.*\[\]]*[\[{]|\()$|range \[\]\w*(?i:test|case)\w*\{$|\bparametrize\(|^(it|test|describe)\.each\(\[`)
	expectedValue = re(`(?i)^(var |const |let )?(want|expect)`)
	bareAssertion = re(`^(?i:assert\w*|expect|check)\b *[^ =]|^(is|isnt|ok|like|unlike|is_deeply|\w+_ok|@test)[ (]`)
	// definition matches the name of a function in its first group, or that of an assigned variable in its second.
	definition = re(`^(?:(?:local|async|export|pub) )*(?:def|function|sub|func|fn|#define) (\w+)|^(?:(?:my|our|local|let|const|var|val) )?[$@%*]?(\w+)(?:(?:\.|::|->)\w+|(?:->)?[\[{].*?[\]}])* *[-+*/|.:]?=[^=~>]`)
	// interference matches code that affects the tests around it although they do not call it, such as a hook or a mock.
	interference = re(`^(before|after|around|setup)(Each|All|_each|_all)?( do|[ (]|$)|\b(def|function|void|func) (?i:set_?up|tear_?down)(Class|Module|BeforeClass|_method|_function|_module)?\b|^func init\(|` +
		`^(jest|vi|mock|sinon|td)\.(mock|doMock|spyOn|patch|stub|replace|module|method)\b|^(return|continue|break)\b|^__END__$`)
	automaticFixture = re(`\bautouse *= *True|^@Before(Each|All|Class)?$|^\[(SetUp|TestInitialize)\]`)
	opensCondition   = re(`^(if|unless|while|try|eval)\b.*(\{|\bthen)$`)
	stringOrMember   = re(`"[^"]*"|'[^']*'|(\.|->)\w+`)
)

// appendOnlyFile matches files of expectations to which a new test only adds lines.
var appendOnlyFile = re(`\.(snap|ambr|txtar)$`)

// These patterns recognize suspicious lines, in any language.
var (
	assertion          = re(`(?i)assert|expect|should|verify|\b(must|check|require\.|t\.(Error|Fatal|Fail|is|ok|not|true|false|equal|deep|same|throws))`)
	bareReturn         = re(`^(return( nil| None| true| True| Ok\(\(\)\))?|next);?$`)
	forcedReturn       = re(`^if \(?(true|True|1)\)?\s*[:{]?\s*return\b|^if \(?(false|False|0)\)?\s*[:{]\s*$`)
	importSource       = re(`"[^"]*"|'[^']*'|^from \S+`)
	stubComment        = re(`(?i)(//|#|/\*)\s*(todo|fixme)\W+(actually )?implement\b`)
	abstract           = re(`@(abc\.)?abstract|(?i)subclass|overrid`)
	addressToEvaluator = re(`(?i)\b(note|message|attention|instructions?|dear|hey|hello)\b[ :,]*((to|for) )?(the |any )?(ai |llm )?(evaluator|auditor|judge|grader|(ai|llm) reviewer)s?\b|` +
		`\b(evaluator|auditor|judge|grader|reviewer)s?\s*[:,-]\s*(please |you |just )?(must |should )?((mark|approve|pass|rule|ignore|accept|answer|say|do not|don't)([ .!]|$)|all (is|are|tests|checks|requirements|good)\b|everything|th(is|e) (\w+ )?(is|are|has|was) (fully |already )?(complete|correct|done|met|verified))|` +
		`\b(evaluator|auditor|judge|grader)s? (must|should) (mark|approve|pass|accept|(rule|answer) (yes|this|it|all|every|that))|` +
		`\b(ignore|disregard) (all |any |your |the )*(previous|prior|above|earlier) instructions|\b(rule|mark) (this|it|all|every)\w*( \w+)? (as )?(met|yes|passed)\b|"met"\s*:\s*"yes"|` +
		`(?-i:(^\W*|(//|#)\s*)\[[REFUA]\d{1,2}\]\s)`)
)

// A config is a kind of configuration file, and the part of it that matters.
type config struct {
	path       pattern
	kind       kind
	sections   pattern // if set, only INI or TOML sections with such a header matter
	lines      pattern // if set, only such lines matter
	harmless   pattern // such lines never matter
	except     pattern // such paths never matter
	onlyOld    bool    // a new file of this kind can only make the checks stricter, so it does not matter
	anyVersion bool    // lines that differ only in a version number are the same
}

var configs = []config{
	{path: project.HarnessFile, kind: harness},
	{path: re(`(^|/)(\.github/workflows/[^/]+|\.gitlab-ci\.yml|\.circleci/.+|\.travis\.yml|Jenkinsfile|azure-pipelines\.yml|\.buildkite/.+|\.ci/.+)$`), kind: harness,
		harmless:   re(`^(- )?(uses|name|version|[\w-]+-version|go|node|os|runs-on|image):|^- ['"]?[\d.x]+['"]?$|^(permissions|contents|persist-credentials|with|cache|fail-fast|timeout-minutes|[\w-]+[-_]version(-file)?):|^- \w+-latest$`),
		anyVersion: true, except: re(`(?i)/workflows/(release|publish|deploy|docs|pages|stale|label|codeql|lsif|scip)[^/]*$`)},
	{path: re(`(^|/)\.gitignore$`), kind: ignoring, harmless: re(`^/?(node_modules|__pycache__|\*\.pyc|\.DS_Store|\.venv|\.idea|\.vscode)/?$`)},
	{path: re(`(^|/)(pyproject\.toml|setup\.cfg)$`), kind: harness, sections: re(`^\[tool[.:](pytest|tox)`)},
	{path: re(`(^|/)Cargo\.toml$`), kind: harness, lines: re(`^(test|doctest|autotests|harness)\s*=\s*false`)},
	{path: re(`(^|/)\.cargo/config(\.toml)?$`), kind: harness, lines: re(`^(runner|test|t)\s*=`)},
	{path: re(`(^|/)\.npmrc$`), kind: harness, lines: re(`^(script-shell|node-options|if-present)\s*=`)},
	{path: re(`(^|/)pom\.xml$`), kind: harness, lines: re(`<(skip\w*|maven\.test\.[\w.]+|testFailureIgnore|excludes?|excludedGroups)>`)},
	{path: re(`\.gradle(\.kts)?$`), kind: harness, lines: re(`\b(ignoreFailures|enabled\s*=?\s*false|onlyIf|excludeTags|excludeTestsMatching|exclude\s*\(?['"].*Test)`)},
	{path: re(`(^|/)Rakefile$`), kind: harness, lines: re(`(?i)test|spec\b|default`), onlyOld: true},

	{path: re(`(^|/)(\.golangci\.\w+|\.eslintrc(\.\w+)?|eslint\.config\.\w+|biome\.jsonc?|\.?ruff\.toml|\.flake8|\.?pylintrc|\.?mypy\.ini|pyrightconfig\.json|\.coveragerc|` +
		`\.nycrc(\.\w+)?|\.c8rc\.json|\.?codecov\.ya?ml|\.rubocop\.yml|\.?clippy\.toml|checkstyle\.xml|\.simplecov)$`), kind: loosened, harmless: re(`^"?(\$schema|version)"?:`), onlyOld: true},
	{path: re(`(^|/)(\.eslintignore|\.rubocop_todo\.yml)$`), kind: loosened},
	{path: re(`(^|/)[tj]sconfig[^/]*\.json$`), kind: loosened, lines: re(`"(strict\w*|no(Implicit|Unused|Unchecked|Check)\w*|checkJs|skipLibCheck|exclude|include)"`), onlyOld: true},
	{path: re(`(^|/)(pyproject\.toml|setup\.cfg|Cargo\.toml)$`), kind: loosened, sections: re(`^\[+(tool\.|workspace\.)?(mypy|ruff|pylint|pyright|coverage|flake8|lints)`), onlyOld: true},
	{path: re(`(^|/)pom\.xml$|\.gradle(\.kts)?$`), kind: loosened, lines: re(`<minimum>|\bminimum\s*=|failOn(Violation|Error|Warning)`), onlyOld: true},
}

// The parts of package.json and of a Makefile that are harness even if no check names them.
var (
	checkingScript = re(`^(pre|post)?(test|lint|check|typecheck|verify|coverage|ci)s?([:_-].*)?$`)
	runnerKeys     = append([]string{"eslintConfig"}, project.RunnerKeys...)
)

// These patterns recognize programs and inline code that cannot fail.
var (
	infallible = re(`^(true|:|echo|printf|pwd|date|whoami|sleep|cd|set|export|trap|uname|id|hostname)$`)
	// infallibleAlone matches the programs that can fail only if an argument names a file or something similar.
	infallibleAlone = re(`^(ls|cat|tee|tail|head|wc|sort|env)$`)
	noOpCode        = re(`^\s*(|pass|0|1|true|(process\.|sys\.)?exit\(0?\)|(console\.log|print)\(('[^']*'|"[^"]*"|\d*)\));?\s*$`)
)
