// The control of a measure, in a real copy: a quieter machine is no gain.
package audit_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/goal"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testenv"
	"pi-goal/view"
)

// A loadedStory has a measure that prints the number in a file times the machine's load, with a little noise.
type loadedStory struct {
	*story
	machine testenv.Folder
}

// underLoad sets a goal with the target 0.8x, on a machine that is 30% slower than usual. before runs ahead of each measurement.
func underLoad(t *testing.T, contract goal.Contract, before, file string) loadedStory {
	t.Helper()
	s := loadedStory{tell(t), testenv.NewFolder(t, t.TempDir())}
	t.Cleanup(func() { s.copy.RemoveCopy() })
	s.machine.Write("load", "130", "runs", "")
	s.Write("cost.txt", "10", "built.log", "10")
	s.setMeasure(contract, fmt.Sprintf("%s m='%s'; echo >>$m/runs; c=$(cat %s) && echo $((c * $(cat $m/load) + $(wc -l <$m/runs) %% 7))", before, s.machine.Dir, file), "0.8x")
	return s
}

var noTests = goal.Contract{Suite: []string{goal.SuiteNone}}

func TestAQuieterMachineIsNoGain(t *testing.T) {
	s := underLoad(t, noTests, "", "cost.txt")
	s.machine.Write("load", "100")
	s.Write("README.md", "A comment.")
	assert.Regexp(t, `gave 130\d at the start, and give 100\d now`, s.leavesGaps())
	assert.Equal(t, "the original files now measure better too", view.FlawOfValue(s.goal.Values.Latest()))

	s.Write("cost.txt", "7")
	s.passes()
	assert.Regexp(t, `gave 70\d .*, while the original files gave 100\d in a copy`, s.dossier())
}

func TestWithoutACopyTheStartDecides(t *testing.T) {
	contract := noTests
	contract.NoTrials = true
	s := underLoad(t, contract, "", "cost.txt")
	s.Write("cost.txt", "7")
	s.passes()
	assert.Contains(t, view.ControlInWords(s.goal.Values.Latest()), "only with the start, so the machine may just have become quieter: --no-trials")
}

func TestTheUsersBanOnACopyCountsOverTheWorkers(t *testing.T) {
	contract := noTests
	contract.NoTrials = true
	s := underLoad(t, contract, "", "cost.txt")
	s.goal.Tests.Unsafe = "I say so"
	s.Write("cost.txt", "7")
	s.passes()
}

func TestAControlNeverRunsWhatWasBuiltFromTheNewCode(t *testing.T) {
	s := underLoad(t, noTests, "", "built.log")
	s.Write("cost.txt", "7", "built.log", "7")
	assert.Contains(t, s.leavesGaps(), "could not be measured again")
	assert.Regexp(t, `^91\d`, s.best(), "the start decides what is the best")
	assert.Contains(t, view.ControlInWords(s.goal.Values.Latest()), "only with the start, so the machine may just have become quieter: in the copy the measure")
}

func TestAControlBuildsTheOriginalFilesAgain(t *testing.T) {
	s := underLoad(t, noTests, "test -f built.log || cp cost.txt built.log;", "built.log")
	s.Write("cost.txt", "7", "built.log", "7")
	s.passes()
}

func TestTheControlHasTheFilesOnWhichTheMeasureBegan(t *testing.T) {
	s := underLoad(t, noTests, "", "cost.txt")
	s.Write("cost.txt", "5")
	kept, err := s.auditor().Workspace.Keep(t.Context(), nil)
	require.NoError(t, err)
	s.apply(goal.Checkpointed{Kept: kept.ID, FileState: hashes.FileState{Fingerprint: kept.Fingerprint}})
	require.NoError(t, s.measure(s.goal.Measure, "0.8x"))
	s.machine.Write("load", "100")
	s.Write("README.md", "A comment.")
	assert.Regexp(t, `gave 65\d at the start, and give 50\d now`, s.leavesGaps())
}

func TestTheWorkerCannotSwitchTheControlOff(t *testing.T) {
	s := underLoad(t, noTests, "", "cost.txt")
	s.goal.Tests.Unsafe = "I say so"
	s.machine.Write("load", "100")
	s.Write("README.md", "A comment.")
	assert.Contains(t, s.leavesGaps(), "could not be measured again")
}

func TestAGapOfTheControlIsAcceptedForOneTarget(t *testing.T) {
	s := underLoad(t, noTests, "", "cost.txt")
	s.machine.Write("load", "50")
	s.Write("README.md", "A comment.")
	s.leavesGaps()
	s.apply(goal.Stopped{Stop: goal.Stop{Reason: goal.StopInconclusive, Kind: goal.WhyAuditUnmet}})
	s.apply(goal.GapsAccepted{Fingerprint: s.goal.Audits.Last.Fingerprint})
	s.apply(goal.Outdated{Why: goal.WhyAmended})
	contract := s.goal.Contract
	contract.AtMost = "0.5x"
	s.apply(goal.Edited{Contract: contract})
	s.apply(goal.Started{Cause: goal.ByResume})
	assert.Contains(t, s.leavesGaps(), "The machine may only be quieter")
}

func TestATimeWithoutAUnitGetsAControl(t *testing.T) {
	for name, c := range map[string]struct{ measure, busy, quiet string }{
		"a fraction":    {"cat %s/time", "0.5", "0.3"},
		"whole seconds": {"SECONDS=0; cat %s/time", "5", "3"},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			t.Cleanup(func() { s.copy.RemoveCopy() })
			machine := testenv.NewFolder(t, t.TempDir())
			machine.Write("time", c.busy)
			s.setMeasure(noTests, fmt.Sprintf(c.measure, "'"+machine.Dir+"'"), "0.8x")
			machine.Write("time", c.quiet)
			s.Write("README.md", "A comment.")
			assert.Contains(t, s.leavesGaps(), "The machine may only be quieter")
		})
	}
}
