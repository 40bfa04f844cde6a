package project_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
)

var mixedProject = treeOf(files{
	"package.json":            `{"scripts": {"test": "jest", "test:unit": "jest web/unit", "check": "npm run lint && npm test", "lint": "eslint ."}}`,
	"Makefile":                "check:\n\t./own-runner tests\n",
	"justfile":                "check:\n\tphpstan analyse\n",
	"a_test.go":               "",
	"sub/b_test.go":           "",
	"tests/Http/page.phtml":   "",
	"web/unit/a.test.js":      "",
	"web/api/b.test.js":       "",
	"tests/Unit/SumTest.php":  "",
	"tests/Http/PageTest.php": "",
})

func TestWhichTestFilesACommandIsSeenToRun(t *testing.T) {
	const unit, page = "tests/Unit/SumTest.php", "tests/Http/PageTest.php"
	counted := &testrun.Report{Ran: true}
	namesBoth := &testrun.Report{Ran: true, Passing: testrun.Passes{`Unit\SumTest`: {"adds"}, page: {"loads"}}}
	for _, c := range []struct {
		command string
		report  *testrun.Report
		covered string
	}{
		{"vendor/bin/phpunit", counted, page + " " + unit},
		{"vendor/bin/phpunit", nil, ""},
		{"phpunit tests/Unit", counted, unit},
		{"phpunit --filter Sum", counted, ""},
		{"phpunit --testsuite all", namesBoth, page + " " + unit},
		{"php " + unit, nil, unit},
		{"php -l " + unit, nil, ""},
		{"make -s check", nil, "a_test.go sub/b_test.go"},
		{"make -i check", nil, ""},
		{"just check", nil, ""},
		{"php run-tests.php", nil, page + " " + unit},
		{"make all", nil, ""},
		{"phpunit -g slow", &testrun.Report{Ran: true, Passing: testrun.Passes{"tests.SumTest_php": {"adds"}}}, unit},
		{"npx jest --testPathIgnorePatterns api --ignore api", counted, ""},
		{"go test ./...", counted, "a_test.go sub/b_test.go"},
		{"go test", counted, "a_test.go"},
		{"go test .", counted, "a_test.go"},
		{"npm test", counted, "web/api/b.test.js web/unit/a.test.js"},
		{"npm run test:unit", counted, "web/unit/a.test.js"},
		{"npm test -- -t adds", counted, ""},
		{"npm run lint", nil, ""},
	} {
		covered := project.Trace(mixedProject, ".", c.command).Covers(project.TestFiles(mixedProject), c.report)
		assert.Equal(t, c.covered, strings.Join(slices.Sorted(maps.Keys(covered)), " "), c.command)
	}
}

func TestWhichChecksRepeatTheProjectsOwnCommand(t *testing.T) {
	own := project.Trace(mixedProject, ".", "npm test")
	for check, repeats := range map[string]bool{
		"npx jest":            true,
		"npx jest --verbose":  true,
		"npm run check":       true,
		"npm run test:unit":   false,
		"npm test -- -t adds": false,
		"cd web && npx jest":  false,
		"npm run lint":        false,
		"sh repro.sh":         false,
	} {
		assert.Equal(t, repeats, project.Trace(mixedProject, ".", check).Repeats(own), check)
	}
}

func TestASuiteSpeaksOnlyForItsOwnLanguage(t *testing.T) {
	tests := project.TestFiles(mixedProject)
	own := project.Trace(mixedProject, ".", "npm test")
	assert.True(t, own.MayTest(project.JavaScript, tests))
	assert.False(t, own.MayTest("PHP", tests))
	for command, testsPHP := range map[string]bool{"php artisan routes && jest": false, "jest && php -l a.php": false, "jest && php artisan test": true, "php bin/console && php vendor/bin/phpunit": true} {
		assert.Equal(t, testsPHP, project.Trace(mixedProject, ".", command).MayTest("PHP", tests), command)
	}
}

func TestAFileThatIsNoSourceCountsForTheSourceBesideIt(t *testing.T) {
	tree := treeOf(files{"a.go": "", "a_test.go": "", "web/page.php": "", "tests/PageTest.php": "", "tests/a_test.sh": "", "tests/b_test.sh": "", "bin/tool": "#!/bin/sh\n"})
	languagesOf := project.TestFiles(tree).AffectedBy(tree)
	assert.Equal(t, []project.LanguageName{"PHP", project.Go}, languagesOf("web/page.phtml"))
	assert.Equal(t, []project.LanguageName{project.Go, project.Shell}, languagesOf("bin/tool"))
	assert.Equal(t, []project.LanguageName{project.Go}, languagesOf("assets/logo.svg"))
}

func TestUnittestIsNotChosenWhereItWouldPassOverTests(t *testing.T) {
	const class = "import unittest\nclass T(unittest.TestCase): pass\n"
	for name, content := range map[string]string{"tests/test_a.py": "def test_a(): pass\n", "tests/unit/test_a.py": class} {
		tree := treeOf(files{"pyproject.toml": "", "tests/test_b.py": class, name: content})
		assert.Equal(t, []string{"python3 -m pytest"}, onEverySystem(project.NewSearch(tree, ".").Suites()[0].Candidates), name)
	}
}

func TestAGoCommandSelectsThePackagesThatItNames(t *testing.T) {
	selected := project.Trace(mixedProject, ".", "go test ./sub").Selects(project.TestFiles(mixedProject))
	assert.Equal(t, project.FileSet{"sub/b_test.go": true}, selected)
}
