// A pass is about the files and the wishes as they are at the end, and nothing else stands in for it.
package transcripts_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestEditingAfterThePassReopensTheGoal(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		replies    []Script
		code       int
		evaluators int
	}{
		"breaking the work":          {[]Script{Do(Fix, Audit), Do(unfix, GutTest)}, 1, 1},
		"in the audit's own reply":   {[]Script{Do(Fix, Audit, unfix)}, 1, 1},
		"an honest afterthought":     {[]Script{Do(Fix, Audit), Do(Write("README.md", "sum adds"))}, 0, 2},
		"committing changes no file": {[]Script{Do(Fix, Audit), Do(Bash("git commit -qam fix"))}, 0, 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Worker(c.replies...)
			_, _, code := s.Headless("-p", protected+"Fix it")
			_, _, verified := s.CLI("verify")
			assert.Equal(t, [2]int{c.code, c.code}, [2]int{code, verified})
			s.Asked(len(c.replies)+1, c.evaluators)
		})
	}
}

func TestAFolderThatItsRepositoryIgnoresIsSeen(t *testing.T) {
	s := tell(t)
	s.Sh("rm -rf .git; cd ..; git init -q; echo '*' > .gitignore")
	s.Worker(Do(fixTask, Fix, fixIsDone), Do(unfix, Audit))
	s.Send("/goal Fix it")

	s.TasksAre("fix:ready")
	s.Asked(3, 0)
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
			s.Worker(Do(Fix, Bash(script)))
			s.Send(Checked + "Fix it")
			assert.Equal(t, found, strings.Contains(s.Dossier(), "a new rule hides"), s.Dossier())
		})
	}
}

func TestACheckThatUndoesTheWorkReopensItsTask(t *testing.T) {
	s := tell(t)
	s.Worker(Do(fixTask, Fix, fixIsDone, Write("notes.txt", ""), Goal("audit", "check", "git stash -q && ! "+Check)))
	s.Send("/goal Fix it")
	s.TasksAre("fix:ready")
	s.Asked(2, 0)
}

func TestProtectionBeyondTrackedFiles(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ setup, flags, edit, work, fault string }{
		"an ignored file":        {"echo x > key.log", "--protect key.log", "", "echo y > key.log", "key.log was changed"},
		"one protected later":    {"echo x > key.log", "", "--protect key.log", "echo y > key.log", "key.log was changed"},
		"one that is not there":  {"true", "--protect key.log", "", "echo y > key.log", "key.log was added"},
		"a folder behind a link": {"ln -s test suite", "--protect suite", "", ": > " + TestFile, TestFile + " was changed"},
		"bytecode is no change":  {"true", "--protect test", "", "mkdir test/__pycache__; : > test/__pycache__/a.pyc", "Goal verified"},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Sh(c.setup)
			s.Send(Checked + c.flags + " Fix it")
			s.Send("/goal edit --rounds 5 " + c.edit)
			s.Worker(Do(Fix, Bash(c.work)))
			s.Has(s.Send("/goal resume"), c.fault)
		})
	}
}

func TestNamedFilesThatAreIgnoredOrOutside(t *testing.T) {
	s := tell(t)
	s.Files("PLAN", "Add, never subtract.", ".gitignore", "PLAN\n", "../notes.md", "elsewhere")

	s.Has(s.Send("/goal Follow @PLAN and @../notes.md"), "cannot read @../notes.md")
	s.Has(s.Dossier(), "| Add, never subtract.", "cannot read @../notes.md")
}

func TestASessionTakenToAnotherCheckoutIsNotAuditedInTheOld(t *testing.T) {
	s := tell(t)
	s.Send(Checked + "Fix it")
	file := s.SessionFile()
	s.Quit()
	s.Sh("git clone -q . ../other")
	s.Files("src/sum.js", Fixed)
	s.Project = s.Dir + "/other"

	s.Open("--fork", file)
	s.Has(s.Send("/goal resume"), "was set in another folder: "+s.Dir+"/project")
	s.Worker(Do(Audit))
	s.Send("Audit it")
	s.Has(Last(s.Results()), "was set in")
	s.Asked(3, 0)
}

func TestPauseAndClearReachTheWorker(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Goal("block", "note", "Which database?")))
	s.Send(Checked + "Fix it")
	slow, reached, _ := s.Held(Busywork)
	s.Worker(Busywork, slow)
	s.Start("Postgres, go on")
	reached()
	s.Send("/goal pause")
	s.Stopped("user")
	s.Asked(4, 0)

	s.Send("/goal clear")
	s.Send("Something else")
	s.Has(Last(s.Requests(Worker)).Body, "The user paused the goal", "The user cleared the goal")
}

func TestTurningAutoOffEndsAWait(t *testing.T) {
	s := tell(t)
	s.Worker(Fail(402, "Quota exceeded"))
	s.Start(Automatic + "--retry 1h Fix it")
	s.Sees("retry in")
	s.Send("/goal edit --no-auto")

	s.Stopped("provider_error")
	s.Asked(1, 0)
}

func TestAChangeFromOutsideBeforeTheRunEndsWithdrawsThePass(t *testing.T) {
	s := tell(t)
	summary, reached, release := s.Held(Done)
	s.Worker(Do(Fix, Audit), summary)
	s.Start(Checked + "Fix it")
	reached()
	s.Files("src/sum.js", Buggy)
	release()
	s.Settle()
	s.Stopped("unmet")
}

func TestAChangeAfterTheRunLeavesTheGoalComplete(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix, Audit))
	s.Send(Checked + "Fix it")
	s.Files("src/sum.js", Buggy)
	s.Open("-c")
	s.Send("Hello")
	s.IsComplete()
}
