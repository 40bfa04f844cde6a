// "Verified" needs proof: what a gap does to exit codes, and what the proof withstands in real Pi.
package e2e_test

import (
	"testing"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestTheProofHoldsBesideOtherExtensions(t *testing.T) {
	t.Parallel()
	for _, extension := range []string{"redactor", "drawn-bash"} {
		t.Run(extension, func(t *testing.T) {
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
	s := tell(t).WithSuite()
	s.Files("package.json", `{"scripts": {"test": "node watch.js"}}`,
		"watch.js", "require('child_process').spawnSync('node', ['--test'], {stdio: 'inherit'});\nconsole.log('Waiting for file changes...');\nsetInterval(() => {}, 1000);\n")
	s.Worker(Do(StartTests), Do(Write("src/sum.js", OnlyFive), Audit))
	s.Has(s.Send("/goal Make sum add"), "Broke 1 test", "keeps zero")
}
