// A number to reach, in real Pi.
package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestKeepBestUndoesWhatAFormatterHasTouched(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Worker(Do(Warnings(66), Write(s.Project+"/src/try.js", "a\n"), Goal("status")), Do(Bash(`for f in src/t*.js; do echo b >>$f; done`)))
	s.Has(s.Send("/goal --keep-best "+Counted+"Clear the warnings"), "Round 1 was undone", "lint.txt, src/try.js")
}

func TestAMeasureNeverGoesAroundAReplacedBash(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Extension("remote-bash")
	s.Worker(Do(Audit), Using(5000, Do(Warnings(3))))
	s.Has(s.Send(`/goal --tokens 1000 --measure "echo run >>../runs; echo 5" --at-most 0 Clear the warnings`), "no value at the start")
	s.Stopped("budget_exhausted")
	assert.Equal(t, s.Sh("grep -c 'echo 5' remote.log"), s.Sh("grep -c '' ../runs"), "runs through that tool, and all runs")
}
