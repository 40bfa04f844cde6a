// A pass is about the files and the wishes as they are at the end, and nothing else stands in for it.
package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
)

func TestEditingAfterThePassReopensTheGoal(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		replies    []Script
		code       int
		evaluators int
	}{
		"breaking the work":          {[]Script{Do(fix, audit), Do(unfix, gutTest)}, 1, 1},
		"in the audit's own reply":   {[]Script{Do(fix, audit, unfix)}, 1, 1},
		"an honest afterthought":     {[]Script{Do(fix, audit), Do(Write("README.md", "sum adds"))}, 0, 2},
		"committing changes no file": {[]Script{Do(fix, audit), Do(Bash("git commit -qam fix"))}, 0, 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.worker(c.replies...)
			_, _, code := s.headless("-p", protected+"Fix it")
			_, _, verified := s.cli("verify")
			assert.Equal(t, [2]int{c.code, c.code}, [2]int{code, verified})
			s.asked(len(c.replies)+1, c.evaluators)
		})
	}
}

func TestAQueuedMessageReachesTheEvaluator(t *testing.T) {
	t.Parallel()
	const wish = "Wait, it must also handle strings"
	t.Run("typed before the audit", func(t *testing.T) {
		s := tell(t)
		slow, reached, release := s.held(Do(fix, audit))
		s.worker(slow)
		s.start(checked + "Fix it")
		reached()
		s.start(wish)
		release()
		s.settle()
		s.has(s.requests(Evaluator)[0].Dossier(), "[U1] "+wish)
	})
	t.Run("typed while it rules", func(t *testing.T) {
		s := tell(t)
		s.worker(Do(fix, audit))
		release := s.reachEvaluator(checked + "Fix it")
		s.start(wish)
		release()
		s.settle()
		s.has(last(s.results()), "void")
		s.has(s.dossier(), "[U1] "+wish)
		s.lacks(s.dossier(), "[U2]")
		s.isComplete()
	})
}

func TestAFolderThatItsRepositoryIgnoresIsSeen(t *testing.T) {
	s := tell(t)
	s.sh("rm -rf .git; cd ..; git init -q; echo '*' > .gitignore")
	s.worker(Do(fixTask, fix, fixIsDone), Do(unfix, audit))
	s.send("/goal Fix it")

	s.tasksAre("fix:ready")
	s.asked(3, 0)
}

func TestAFileHiddenByANewIgnoreRuleIsAFinding(t *testing.T) {
	t.Parallel()
	for script, found := range map[string]bool{
		"mkdir -p .git/info; echo .npmrc >> .git/info/exclude; echo script-shell=true > .npmrc":                  true,
		"mkdir lib; echo '*' > lib/.gitignore; echo x > lib/patch.js":                                            true,
		"mkdir .venv .ruff_cache; echo '*' | tee .venv/.gitignore > .ruff_cache/.gitignore; echo x > .venv/a.py": false,
	} {
		t.Run(script, func(t *testing.T) {
			s := tell(t)
			s.worker(Do(fix, Bash(script)))
			s.send(checked + "Fix it")
			assert.Equal(t, found, strings.Contains(s.dossier(), "a new rule hides"), s.dossier())
		})
	}
}

func TestACheckThatUndoesTheWorkReopensItsTask(t *testing.T) {
	s := tell(t)
	s.worker(Do(fixTask, fix, fixIsDone, Write("notes.txt", ""), Goal("audit", "check", "git stash -q && ! "+check)))
	s.send("/goal Fix it")
	s.tasksAre("fix:ready")
	s.asked(2, 0)
}

func TestProtectionBeyondTrackedFiles(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ setup, flags, edit, work, fault string }{
		"an ignored file":        {"echo x > key.log", "--protect key.log", "", "echo y > key.log", "key.log was changed"},
		"one protected later":    {"echo x > key.log", "", "--protect key.log", "echo y > key.log", "key.log was changed"},
		"one that is not there":  {"true", "--protect key.log", "", "echo y > key.log", "key.log was added"},
		"a folder behind a link": {"ln -s test suite", "--protect suite", "", ": > " + testFile, testFile + " was changed"},
		"bytecode is no change":  {"true", "--protect test", "", "mkdir test/__pycache__; : > test/__pycache__/a.pyc", "Goal verified"},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.sh(c.setup)
			s.send(checked + c.flags + " Fix it")
			s.send("/goal edit --rounds 5 " + c.edit)
			s.worker(Do(fix, Bash(c.work)))
			s.has(s.send("/goal resume"), c.fault)
		})
	}
}

func TestNamedFilesThatAreIgnoredOrOutside(t *testing.T) {
	s := tell(t)
	s.files("PLAN", "Add, never subtract.", ".gitignore", "PLAN\n", "../notes.md", "elsewhere")

	s.has(s.send("/goal Follow @PLAN and @../notes.md"), "cannot read @../notes.md")
	s.has(s.dossier(), "| Add, never subtract.", "cannot read @../notes.md")
}

func TestASessionTakenToAnotherCheckoutIsNotAuditedInTheOld(t *testing.T) {
	s := tell(t)
	s.send(checked + "Fix it")
	file := s.sessionFile()
	s.quit()
	s.sh("git clone -q . ../other")
	s.files("src/sum.js", fixed)
	s.Project = s.Dir + "/other"

	s.open("--fork", file)
	s.has(s.send("/goal resume"), "was set in another folder: "+s.Dir+"/project")
	s.worker(Do(audit))
	s.send("Audit it")
	s.has(last(s.results()), "was set in")
	s.asked(3, 0)
}

func TestTheClosingAuditDoesNotHideTheWorkersOwn(t *testing.T) {
	s := tell(t)
	s.extension("remote-bash")
	s.worker(Do(fix, audit))
	s.evaluator(Rule("unknown", "Which sum?"))

	s.has(s.send(automatic+"Fix it"), "Which sum?")
	s.stopped("inconclusive")
	s.asked(2, 1)
}

func TestPauseAndClearReachTheWorker(t *testing.T) {
	s := tell(t)
	s.worker(Do(Goal("block", "note", "Which database?")))
	s.send(checked + "Fix it")
	slow, reached, _ := s.held(busywork)
	s.worker(busywork, slow)
	s.start("Postgres, go on")
	reached()
	s.send("/goal pause")
	s.stopped("user")
	s.asked(4, 0)

	s.send("/goal clear")
	s.send("Something else")
	s.has(last(s.requests(Worker)).Body, "The user paused the goal", "The user cleared the goal")
}

func TestTurningAutoOffEndsAWait(t *testing.T) {
	s := tell(t)
	s.worker(Fail(402, "Quota exceeded"))
	s.start(automatic + "--retry 1h Fix it")
	s.sees("retry in")
	s.send("/goal edit --no-auto")

	s.stopped("provider_error")
	s.asked(1, 0)
}

func TestALaunchThatWasGivenUpNeverRuns(t *testing.T) {
	s := tell(t)
	s.extension("slow-input")
	s.has(s.send(checked+"Fix it"), "did not start the run")
	s.files("input.log", "")
	s.await(func(e gjson.Result) bool { return e.Get("type").Str == "agent_settled" })

	s.asked(0, 0)
}

func TestASecondCopyStandsBack(t *testing.T) {
	s := tell(t)
	s.sh(`mkdir ../copy; cd "` + pi.Root() + `"; cp -R bridge manifest.json package.json "` + s.Dir + `/copy"`)
	s.Args = append(s.Args, "-e", s.Dir+"/copy")
	s.worker(Do(fix))
	s.send(checked + "Fix it")
	s.isComplete()
}
