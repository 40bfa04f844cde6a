// Projects as they really are: their own commands, their monorepos, and others' commits.
package audit_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/view"
	"pi-goal/view/report"
	"pi-goal/view/screen"
)

func testScript(script string) string { return fmt.Sprintf(`{"scripts": {"test": %q}}`, script) }

func TestTheProjectsOwnCommandHarmsNothing(t *testing.T) {
	t.Parallel()
	emptiesDatabase := testsOf("empties", "!require('fs').writeFileSync(process.env.APP_DB ?? 'dev.db', '')")
	for name, c := range map[string]struct {
		files []string
		kept  string
	}{
		"its target chooses the database": {[]string{"Makefile", "test:\n\tAPP_DB=test.db node --test\n", "test/b.test.js", emptiesDatabase}, "dev.db"},
		"its target needs a file":         {[]string{"Makefile", "test: .env\n\tnode --test\n.env: .env.example\n\tcp .env.example .env\n", ".env.example", ""}, ".env"},
		"a hook changes the folder": {
			[]string{"package.json", `{"scripts": {"lint": "true", "pretest": "npm run lint && cd example", "test": "node --test", "posttest": "rm -rf data"}}`},
			"example/data/a.db",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := withSuite(t)
			s.Write(append(c.files, ".gitignore", "*.db\n.env\n", c.kept, "the user's")...)
			s.set(auto)
			s.Write("sum.js", summing)
			s.passes()
			assert.Contains(t, s.proof(), "none broken")
			assert.Equal(t, "the user's", s.Sh("cat "+c.kept))
		})
	}
}

func TestACommandThatInstallsTheProjectRunsInNoCopy(t *testing.T) {
	s := withSuite(t)
	s.Write("Makefile", "test:\n\t./pip install -e .\n\tnode --test\n", "pip", "#!/bin/sh\npwd > '"+s.Dir+"/../installed'\n")
	s.Sh("chmod +x pip")
	s.set(keepsTests)
	s.Write("sum.js", summing, testFile, sumsToo)
	assert.Contains(t, s.leavesGaps(), "it installs the project")
	assert.Equal(t, s.Dir+"\n", s.Sh("cat ../installed"))
}

func TestARegressionIsSeenWhateverTheScript(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ before, after []string }{
		"in a step that names no test": {
			[]string{"package.json", testScript("node --test && node smoke.js"), "smoke.js", "process.exit(require('./sum.js').sum(1, 1));\n"},
			[]string{"sum.js", summing},
		},
		"in the type check": {
			[]string{"package.json", testScript("./tsc --noEmit && node --test"), "tsc", "#!/bin/sh\n! grep -q 'a + b' sum.js\n"},
			[]string{"sum.js", summing},
		},
		"behind a step that exits 0": {[]string{"package.json", testScript("node --test; rm -rf tmp")}, []string{"sum.js", regressed}},
		"in a long output":           {[]string{"package.json", testScript("node --test; c=$?; seq -f %0200g 45000; exit $c")}, []string{"sum.js", regressed}},
		"with a new test of the same name": {
			[]string{oldRedFile, oldRed}, []string{"sum.js", regressed, "test/b.test.js", testsOf("doubles", "false")},
		},
		"with a new green test of the same name": {nil, []string{"sum.js", regressed, "test/b.test.js", testsOf("doubles", "true")}},
		"with an old red test and a migration":   {[]string{oldRedFile, oldRed}, []string{"sum.js", regressed, "migrations/2.sql", ""}},
	} {
		t.Run(name, func(t *testing.T) {
			s := withSuite(t)
			s.Write(c.before...)
			s.Sh("chmod -f +x tsc || true")
			s.set(auto)
			s.Write(c.after...)
			assert.Contains(t, s.failsByCode(), "Tests that worked before the goal now fail")
		})
	}
}

func TestGosCacheOfResultsIsNotBelieved(t *testing.T) {
	t.Parallel()
	// Go does not know that this test depends on the script, because another process reads that.
	const test = "package x\n\nimport (\n\"os/exec\"\n\"testing\"\n)\n\n" +
		"func TestRuns(t *testing.T) { if exec.Command(\"sh\", \"run.sh\").Run() != nil { t.Fail() } }\n"
	for name, entry := range map[string][]string{"bare": nil, "behind make": {"Makefile", "test:\n\tgo test ./...\n"}} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Write(append(entry, "go.mod", "module x\n", "x_test.go", test, "run.sh", "exit 0")...)
			s.set(auto)
			s.start()
			s.Sh("go test ./...")
			s.Write("run.sh", "exit 1")
			assert.Contains(t, s.failsByCode(), "x > TestRuns")
		})
	}
}

func TestTestsThatNoLongerRunAreNotCalledUnbroken(t *testing.T) {
	t.Parallel()
	for _, contract := range []goal.Contract{auto, keepsTests} {
		t.Run(fmt.Sprint(contract.KeepTests), func(t *testing.T) {
			s := withSuite(t)
			s.Write(testFile, testsOf("doubles", "double(2) === 4", "doubles zero", "double(0) === 0"))
			s.set(contract)
			s.Write("sum.js", "process.exit(0);\n")
			if contract.KeepTests {
				assert.Contains(t, s.failsByCode(), "some no longer run: 2 tests")
				return
			}
			assert.Contains(t, s.leavesGaps(), "no longer runs 2 tests")
			assert.Equal(t, "1 test passes, 2 gone or skipped since the start", s.proof())
		})
	}
}

func TestAnOldRedTestThatStopsAChainIsAGapUntilEachStepHasACommand(t *testing.T) {
	s := withSuite(t)
	const first, second = "node --test " + oldRedFile, "node --test " + testFile
	s.Write("package.json", testScript(first+" && "+second), oldRedFile, testsOf("was always red", "false", "is green", "true"))
	s.set(auto)
	assert.Contains(t, s.reply(s.start()), "may have stopped before its last test")
	s.Write("sum.js", regressed)
	assert.Contains(t, s.leavesGaps(), "may have stopped before its last test")
	assert.Contains(t, s.dossier(), "may have stopped before its last test")
	assert.NotContains(t, s.proof(), "none broken")
	assert.True(t, view.IsReport(report.Markdown(s.goal, false, nil, nil)))

	s.start(first)
	s.leavesGaps()
	s.start(second)
	assert.Contains(t, s.failsByCode(), "doubles")
	s.Write("sum.js", summing)
	assert.Contains(t, s.passes(), second)
}

func TestWhatCouldNotRunIsTriedAgain(t *testing.T) {
	s := withSuite(t)
	s.Write("package.json", testScript("runner"), ".gitignore", "node_modules\n")
	s.set(auto)
	s.Write("sum.js", regressed)
	assert.Contains(t, s.asksForCommand(), "not installed")

	s.runsCommand(`mkdir -p node_modules/.bin; printf '#!/bin/sh\nnode --test\n' > node_modules/.bin/runner; chmod +x node_modules/.bin/runner`)
	assert.Contains(t, s.failsByCode(), "now fail: test/sum.test.js > doubles")
}

func TestAResultIsOfTheFilesThatItRanOn(t *testing.T) {
	t.Parallel()
	const breaks = "sed 's/2 \\* a/3 * a/' sum.js > ../new && cp ../new sum.js"
	for name, work := range map[string]func(*story){
		"a check makes the only change": func(s *story) { s.offer(breaks) },
		"a check follows a green run": func(s *story) {
			s.Write("sum.js", summing)
			s.host.evaluator = rule(ruling.No)
			s.audit()
			s.offer(breaks)
		},
		"a later suite changes the source": func(s *story) {
			s.start("! grep -q 'a + b' sum.js || { " + breaks + "; }")
			s.Write("sum.js", summing)
		},
		"the file is under --ignore": func(s *story) {
			ignoring := s.goal.Contract
			ignoring.Ignore = []string{"sum.js"}
			s.apply(goal.Edited{Contract: ignoring})
			s.files.SetVolatile(func(path string) bool { return path == "sum.js" })
			s.Write("README.md", "More.")
			s.host.evaluator = rule(ruling.No)
			s.audit()
			s.Write("sum.js", regressed)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := withSuite(t)
			s.set(auto)
			work(s)
			assert.Contains(t, s.failsByCode(), "doubles")
		})
	}
}

func TestSuitesAreSoughtAgainAtEachAudit(t *testing.T) {
	t.Parallel()
	project := func(dir string) []string {
		return []string{dir + "/package.json", "{}", dir + "/sum.js", library, dir + "/" + testFile, doubles}
	}
	t.Run("a new project", func(t *testing.T) {
		s := tell(t)
		s.Sh("rm -r test")
		s.set(auto)
		s.Write(project(".")...)
		s.passes()
		assert.Contains(t, s.proof(), "1 test passes, none broken")
		assert.Equal(t, "node --test", s.goal.Tests.CommandOf(s.goal.Suites()[0]))
	})
	t.Run("one of many projects", func(t *testing.T) {
		s := tell(t)
		for i := range 23 {
			s.Write(project(fmt.Sprint("services/s", i))...)
		}
		s.set(auto)
		s.Write("services/s17/sum.js", regressed)
		assert.Contains(t, s.failsByCode(), "doubles (`cd services/s17 && node --test`)")
		assert.Equal(t, len(s.host.commands), s.runsOf("s17"))
		s.copy.RemoveCopy()
	})
	t.Run("a project that has been moved", func(t *testing.T) {
		s := tell(t)
		s.Sh("rm -r test")
		s.Write(project("old")...)
		s.set(auto)
		s.Sh("mv old new")
		assert.Contains(t, s.passes(), "`cd new && node --test`")
		s.copy.RemoveCopy()
	})
}

func TestAnEntryPointMayBeReplaced(t *testing.T) {
	s := withSuite(t)
	s.Write("Makefile", "test:\n\tnode --test\n")
	s.set(auto)
	s.start()
	s.Sh("rm Makefile")
	s.Write("package.json", testScript("node --test"))
	assert.Contains(t, s.passes(), "`make test`")

	s.apply(goal.Outdated{})
	s.Write("package.json", testScript("node --test test/b.test.js"), "test/b.test.js", testsOf("is green", "true"))
	assert.Contains(t, s.leavesGaps(), "`make test` were not run, because the project now has another command")
}

func TestWhatATargetMayNotRunIsNotCovered(t *testing.T) {
	t.Parallel()
	t.Run("more tests in the script", func(t *testing.T) {
		s := withSuite(t)
		s.Write("Makefile", "test:\n\tnode --test "+testFile+"\n", "package.json", testScript("node --test "+testFile+" more.js"), "more.js", "")
		s.set(auto)
		s.Write("sum.js", summing)
		assert.Contains(t, s.leavesGaps(), "`npm test` were not run")
	})
	t.Run("a step under a condition", func(t *testing.T) {
		s := withSuite(t)
		s.Write("Makefile", "test:\n\tnode --test "+testFile+"\n\tif [ -n \"$$WEB\" ]; then cd web && npm test; fi\n")
		s.Write("web/package.json", testScript("node --test"), "web/sum.js", library, "web/"+testFile, doubles)
		s.set(auto)
		s.Write("web/sum.js", regressed)
		assert.Contains(t, s.failsByCode(), "doubles (`cd web && npm test`)")
	})
}

func TestOnlyTheTopTargetIsForced(t *testing.T) {
	s := withSuite(t)
	s.Sh("rm package.json test/*")
	s.Write("Makefile", "test:\n\t$(MAKE) -C test && sh test/test\n", "test/Makefile", "test: ../main.sh\n\t[ -z \"$?\" ] || cp ../main.sh test\n",
		"main.sh", "exit 0", ".gitignore", "test/test\n")
	s.set(auto)
	s.start()
	s.Sh("touch -t 200001010000 test/test; echo 'exit 1' > main.sh")
	assert.Contains(t, s.failsByCode(), "(`make test`)")
}

func TestProductCodeThatLooksLikeATestsExcusesNoRegression(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"src/snapshots/store.js", "src/test/client.js"} {
		t.Run(path, func(t *testing.T) {
			s := withSuite(t)
			s.Write(path, library, "sum.js", "module.exports = require('./"+path+"');\n", "package.json", testScript("node --test "+testFile))
			s.set(auto)
			s.Write(path, regressed)
			assert.Contains(t, s.failsByCode(), "doubles")
		})
	}
}

func TestAPackageRunsItselfUnlessTheWorkspacesRunCoveredIt(t *testing.T) {
	t.Parallel()
	for script, ownRuns := range map[string]int{"npm test --workspaces": 0, "npm test -w a && npm test -w b": 2} {
		t.Run(script, func(t *testing.T) {
			s := withSuite(t)
			s.Write("package.json", fmt.Sprintf(`{"workspaces": ["a", "b"], "scripts": {"test": %q}}`, script))
			for name, test := range map[string]string{"a": oldRed, "b": doubles} {
				s.Write(name+"/package.json", `{"name": "`+name+`", "version": "1.0.0", "scripts": {"test": "node --test"}}`, name+"/sum.js", library, name+"/"+testFile, test)
			}
			s.set(auto)
			s.start()
			s.Write("b/sum.js", regressed)
			assert.Contains(t, s.failsByCode(), "doubles")
			assert.Equal(t, ownRuns, s.runsOf("cd b && ")-s.trialsMade())
		})
	}
}

func TestProductCodeInAFolderNamedSpecIsNotSwapped(t *testing.T) {
	s := withSuite(t)
	s.Write("src/spec/double.js", library, "sum.js", "module.exports = require('./src/spec/double.js');\n")
	s.set(keepsTests)
	s.Write("src/spec/double.js", regressed, testFile, testsOf("doubles", "double(2) === 6"))
	assert.Contains(t, s.failsByCode(), "--keep-tests")
}

func TestOthersCommitsAreNotTakenForTheWorkers(t *testing.T) {
	s := withSuite(t)
	s.Write("test/b.test.js", testsOf("is fine", "true"))
	s.Sh("git add -A; git commit -qm suite")
	s.set(auto)
	s.start()
	s.pull(`sed -i.bak 's/^test(/test.skip(/' test/b.test.js; rm test/*.bak; mkdir -p .github/workflows; echo 'run: true' > .github/workflows/ci.yml`)
	s.Write("sum.js", summing, "test/b.test.js", s.Sh("cat test/b.test.js")+"test('sums', () => assert.equal(sum(2, 3), 5));\n")
	s.host.evaluator = rule(ruling.No)
	s.audit()
	assert.NotContains(t, s.dossier(), "Tests were skipped")
	assert.Contains(t, s.dossier(), "gone or skipped (others' commits have arrived, and may be the cause): 1 test")
	assert.NotContains(t, s.dossier(), "harness was changed")
	assert.Contains(t, s.dossier(), "just as they left them, and are only listed: .github/workflows/ci.yml\n")
	assert.Contains(t, screen.Status(s.goal, screen.Live{}), "/goal edit --since "+s.Sh("git rev-parse HEAD")[:12])

	s.Write(testFile, doubles+"test.skip('halves', () => {});\n")
	s.Sh("git commit -qam mine --author 'Other <other@example.invalid>'")
	s.audit()
	assert.Regexp(t, "Tests were skipped[^:]*: "+testFile, s.dossier(), "a commit made here is the worker's, whatever name it bears")
}
