// How the property test writes one small project for each test runner.
package audit_test

import (
	"fmt"
	"strings"
)

// A sampleTest asserts that the package's function gives want for the input.
type sampleTest struct {
	name        string
	input, want int
}

// A dialect writes a package whose one function looks its input up in a list.
type dialect struct {
	name, program string // the program must be installed
	isQuick       bool   // it needs no more than the README lists
	isJavaScript  bool
	// isOwn says that the runner is a script of the project's, and isMute that it reports nothing but its exit code.
	isOwn, isMute bool
	// manifest gives the project's own files, for packages in the given folders.
	manifest func(dirs []string) []string
	lockfile string
	source   func(dir, values string) (path, content string)
	// tests writes a test file. Where it can, each run also empties the database that APP_DB names, or else dev.db.
	tests func(dir, file string, tests []sampleTest) (path, content string)
	// run is the command for the packages, and bail its switch for stopping at the first failure.
	run  func(dirs []string) string
	bail string
}

func eachTest(format string, tests []sampleTest) string {
	var text strings.Builder
	for _, test := range tests {
		fmt.Fprintf(&text, format, test.name, test.input, test.want)
	}
	return text.String()
}

func eachDir(format string, dirs []string) string {
	var words []string
	for _, dir := range dirs {
		words = append(words, fmt.Sprintf(format, dir))
	}
	return strings.Join(words, " ")
}

func only(pathsAndContents ...string) func([]string) []string {
	return func([]string) []string { return pathsAndContents }
}

func javaScript(name, program, command, bail, imports string) dialect {
	// The packages' tests share their names, unless the runner gives no file by which to tell them apart.
	prefix := func(dir string) string { return map[string]string{"mocha": dir + " "}[name] }
	return dialect{
		name: name, program: program, isJavaScript: true, bail: bail, lockfile: "package-lock.json", manifest: only("package.json", "{}"),
		source: func(dir, values string) (string, string) {
			return dir + "/value.js", "exports.value = (i) => [" + values + "][i];\n"
		},
		tests: func(dir, file string, tests []sampleTest) (string, string) {
			return dir + "/" + file + ".test.js", imports + "const assert = require('node:assert');\nconst { value } = require('./value.js');\n" +
				"require('node:fs').writeFileSync(process.env.APP_DB ?? 'dev.db', '');\n" +
				eachTest("it('"+prefix(dir)+"%s', () => { assert.strictEqual(value(%d), %d); });\n", tests)
		},
		run: func(dirs []string) string { return command + " " + eachDir("%s/*.test.js", dirs) },
	}
}

func python(name, program, command, bail string) dialect {
	return dialect{
		name: name, program: program, bail: bail, lockfile: "requirements.txt", manifest: only("setup.cfg", ""),
		source: func(dir, values string) (string, string) {
			return dir + "/__init__.py", "def value(i):\n    return [" + values + "][i]\n"
		},
		tests: func(dir, file string, tests []sampleTest) (string, string) {
			return dir + "/test_" + file + ".py", "import os\nimport unittest\nfrom " + dir + " import value\n\n" +
				"open(os.environ.get('APP_DB', 'dev.db'), 'w').close()\n\nclass Values(unittest.TestCase):\n" +
				eachTest("    def test_%s(self):\n        self.assertEqual(value(%d), %d)\n", tests)
		},
		run: func(dirs []string) string {
			return "PYTHONDONTWRITEBYTECODE=1 " + command + " " + eachDir("%s/test_*.py", dirs)
		},
	}
}

// ownRunner runs the test files that it is given. It asks the script that TROUBLE names whether a test is to fail for a reason outside the code.
const ownRunner = `. ./trouble.conf
: > "${APP_DB:-dev.db}"
expect() {
	count=$((count + 1))
	why=$(sh "$TROUBLE" "${file%%/*}" "$2")
	[ "$(sh "${file%%/*}/value.sh" "$2")" = "$3" ] || why=${why:-"the value is not $3"}
	[ -z "$why" ] || status=1
	report "$1" "$why"
}
`

// own is a runner that pi-goal has no reader for. report is given a test's name and why it failed, and end follows the last test.
func own(name, report, end string) dialect {
	script := ownRunner + "report() {\n" + report + "\n}\nfor file; do . \"./$file\"; done\n" + end + "\nexit ${status:-0}\n"
	return dialect{
		name: name, program: "sh", isQuick: true, isOwn: true, isMute: report == ":", lockfile: "tools.lock", manifest: only("runner", script),
		source: func(dir, values string) (string, string) {
			return dir + "/value.sh", "echo '" + values + "' | cut -d, -f$(($1 + 1))\n"
		},
		tests: func(dir, file string, tests []sampleTest) (string, string) {
			return dir + "/" + file + "_test.sh", eachTest("expect '%s' %d %d\n", tests)
		},
		run: func(dirs []string) string { return "sh runner " + eachDir("%s/*_test.sh", dirs) },
	}
}

func quick(d dialect) dialect {
	d.isQuick = true
	return d
}

var dialects = []dialect{
	own("TAP", `if [ -z "$2" ]; then echo "ok $count - $1"; else printf 'not ok %s - %s\n# %s\n' $count "$1" "$2"; fi`, `echo "1..$count"`),
	own("JUnit XML", `cases="$cases<testcase classname='$file' name='$1'>${2:+<failure message='$2'/>}</testcase>"`,
		`echo "<testsuite>$cases</testsuite>" > "$PI_GOAL_REPORTS/$$.xml"`),
	own("mute", ":", ""),
	quick(javaScript("node", "node", "node --test", "", "const { it } = require('node:test');\n")),
	javaScript("jest", "jest", "jest --runInBand", "--bail", ""),
	javaScript("mocha", "mocha", "mocha", "--bail", ""),
	javaScript("vitest", "vitest", "vitest run --globals --no-file-parallelism", "--bail 1", ""),
	javaScript("bun", "bun", "bun test", "--bail", ""),
	python("pytest", "pytest", "pytest -p no:cacheprovider", "-x"),
	python("unittest", "python3", "python3 -m unittest", "--failfast"),
	{
		name: "go", program: "go", isQuick: true, bail: "-failfast", lockfile: "go.sum", manifest: only("go.mod", "module sample\n\ngo 1.21\n"),
		source: func(dir, values string) (string, string) {
			return dir + "/value.go", "package " + dir + "\n\nfunc Value(i int) int { return []int{" + values + "}[i] }\n"
		},
		tests: func(dir, file string, tests []sampleTest) (string, string) {
			return dir + "/" + file + "_test.go", "package " + dir + "\n\nimport (\n\"os\"\n\"testing\"\n)\n\n" +
				"func init() { if os.Getenv(\"APP_DB\") == \"\" { os.WriteFile(\"../dev.db\", nil, 0o600) } }\n" +
				eachTest("func Test_%s(t *testing.T) { print(\"trying...\"); if Value(%d) != %d { t.Fail() } }\n", tests)
		},
		run: func(dirs []string) string { return "go test -vet=off " + eachDir("./%s", dirs) },
	},
	{
		name: "cargo", program: "cargo", lockfile: "vendor.lock",
		manifest: func(dirs []string) []string {
			files := []string{"Cargo.toml", "[workspace]\nresolver = \"2\"\nmembers = [" + eachDir("%q,", dirs) + "]\n"}
			for _, dir := range dirs {
				files = append(files, dir+"/Cargo.toml", "[package]\nname = \""+dir+"\"\nversion = \"1.0.0\"\nedition = \"2021\"\n")
			}
			return files
		},
		source: func(dir, values string) (string, string) {
			return dir + "/src/lib.rs", "pub fn value(i: usize) -> i32 { [" + values + "][i] }\n"
		},
		tests: func(dir, file string, tests []sampleTest) (string, string) {
			return dir + "/tests/" + file + ".rs", "use " + dir + "::value;\n" + eachTest("#[test]\nfn %s() { assert_eq!(value(%d), %d); }\n", tests)
		},
		run: func(dirs []string) string { return "cargo test --offline " + eachDir("-p %s", dirs) },
	},
	{
		name: "bats", program: "bats", lockfile: "tools.lock", manifest: only(),
		source: func(dir, values string) (string, string) {
			return dir + "/value.sh", "echo '" + values + "' | cut -d, -f$(($1 + 1))\n"
		},
		tests: func(dir, file string, tests []sampleTest) (string, string) {
			return dir + "/" + file + ".bats", eachTest("@test \""+dir+" %s\" {\n  [ $(sh "+dir+"/value.sh %d) = %d ]\n}\n", tests)
		},
		run: func(dirs []string) string { return "bats " + eachDir("%s", dirs) },
	},
}
