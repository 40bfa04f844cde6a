// Checks and tests still prove the work where another extension gates, replaces or filters bash.
package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestTheProofHoldsBesideOtherExtensions(t *testing.T) {
	t.Parallel()
	for _, extension := range []string{"redactor", "drawn-bash"} {
		t.Run(extension, func(t *testing.T) {
			Variation(t, "redactor")
			s := tell(t).WithOldRed()
			s.Extension(extension)
			s.Files("test/old.test.js", NodeTest+"test('always red', () => assert.fail('s3' + 'cret'));\n")
			s.Worker(Do(Write("src/sum.js", OnlyFive), Audit), Do(Fix, Audit))
			s.Has(s.Send("/goal Make sum add"), "Broke 1 test", "none broken, 1 already failing")
			s.IsComplete()
			if extension == "redactor" {
				s.Lacks(s.Sh("cat "+s.SessionFile())+s.Dossier(), "s3cret")
			}
		})
	}
}

func TestALateRefusalIsNoHang(t *testing.T) {
	Variation(t)
	s := tell(t).WithOldRed()
	s.Extension("slow-refusal")
	s.Env = append(s.Env, "REFUSE_AFTER=1100", "REFUSE_IF=refuse.log")
	s.Worker(Do(StartTests), Do(Write("refuse.log", ""), Fix, Goal("block", "note", "Go on?")))
	s.Send("/goal Make sum add")
	s.Send("/goal edit --check-timeout 1s")
	s.Worker(Do(Audit), Do(Audit))
	told := s.Send("/goal resume")
	s.Has(told, "it was not allowed to run (The user refused that)")
	s.Lacks(told, "hang")
}

func TestARunnerThatWatchesStillStopsARegression(t *testing.T) {
	Variation(t)
	s := tell(t).WithSuite()
	s.Files("package.json", `{"scripts": {"test": "node watch.js"}}`,
		"watch.js", "require('child_process').spawnSync('node', ['--test'], {stdio: 'inherit'});\nconsole.log('Waiting for file changes...');\nsetInterval(() => {}, 1000);\n")
	s.Worker(Do(StartTests), Do(Write("src/sum.js", OnlyFive), Audit))
	s.Has(s.Send("/goal Make sum add"), "Broke 1 test", "keeps zero")
}

func TestAPermissionGateBlocksAModelWrittenCheck(t *testing.T) {
	s := tell(t)
	s.Extension("gate")
	s.Worker(Do(Plan(Fields{"id": "a", "check": "touch forbidden"}), Goal("done", "id", "a")))
	s.Send("/goal Fix it")

	s.Has(Last(s.Results()), "not done", "The gate forbids that")
	assert.NoFileExists(t, s.Project+"/forbidden")
	s.TasksAre("a:active")
}

func TestAReplacedBashRunsEveryCheck(t *testing.T) {
	s := tell(t)
	s.Extension("remote-bash")
	s.Worker(Do(Fix))
	s.Has(s.Send(Checked+"Fix it"), "replaced bash", "can run only inside a tool call")
	s.Stopped("unmet")
	assert.NoFileExists(t, s.Project+"/remote.log")

	s.Worker(Do(Audit))
	s.Send("/goal audit")
	s.IsComplete()
	s.Has(s.Sh("cat remote.log"), Check)
}

func TestAReplacedBashThatDoesNotFinishACheckPassesNothing(t *testing.T) {
	s := tell(t)
	s.Extension("remote-bash")
	s.Worker(Do(Fix, Audit))
	s.Send(`/goal --check "echo slow job" Fix it`)

	s.Has(Last(s.Results()), "no exit code")
	s.Asked(2, 0)
}

func TestTheClosingAuditDoesNotHideTheWorkersOwn(t *testing.T) {
	s := tell(t)
	s.Extension("remote-bash")
	s.Worker(Do(Fix, Audit))
	s.Evaluator(Rule("unknown", "Which sum?"))

	s.Has(s.Send(Automatic+"Fix it"), "Which sum?")
	s.Stopped("inconclusive")
	s.Asked(2, 1)
}

func TestAMeasureNeverGoesAroundAReplacedBash(t *testing.T) {
	Variation(t)
	s := tell(t).WithWarnings()
	s.Extension("remote-bash")
	s.Worker(Do(Audit), Using(5000, Do(Warnings(3))))
	s.Has(s.Send(`/goal --tokens 1000 --measure "echo run >>../runs; echo 5" --at-most 0 Clear the warnings`), "no value at the start")
	s.Stopped("budget_exhausted")
	assert.Equal(t, s.Sh("grep -c 'echo 5' remote.log"), s.Sh("grep -c '' ../runs"), "runs through that tool, and all runs")
}

func TestAWorkerThatHasCalledTheToolNeedNotCallAudit(t *testing.T) {
	s := tell(t).WithSuite()
	s.Extension("allow-list")
	s.Env = append(s.Env, "ALLOWED=npm test")
	s.Worker(Do(StartTests), Do(Write("src/sum.js", OnlyFive)))
	s.Has(s.Send("/goal Make sum add"), "Broke 1 test")
	s.Asked(3, 0)

	s.Files("src/sum.js", Fixed)
	s.Has(s.Send("/goal audit"), "1 test passes, none broken")
	s.Asked(3, 1)
}

func TestEveryToolIsBlocked(t *testing.T) {
	s := tell(t)
	s.Extension("gate")
	s.Env = append(s.Env, "BLOCK_ALL=1")
	s.Server.Play(Worker, Busywork)

	s.Has(s.Send(Automatic+"Fix it"), "The gate forbids that")
	s.Stopped("stalled")
	s.Asked(10, 0)
}
