// An entry that stores no decision gets the one that its release made.
package session

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
)

var setGoal = [2]string{"set", `{"objective":"Fix it"}`}

func rulingOf(met string) string { return `"ruling":{"points":[{"id":"R1","met":"` + met + `"}]}` }

func TestTheVerdictOfAnOlderAudit(t *testing.T) {
	for fields, want := range map[string]ruling.Verdict{
		rulingOf("yes"):     ruling.Pass,
		rulingOf("no"):      ruling.Fail,
		rulingOf("unknown"): ruling.Inconclusive,
		rulingOf("perhaps"): ruling.Inconclusive,
		rulingOf("yes") + `,"proof":{"gaps":[{"kind":"lost"}]}`: ruling.Inconclusive,
		rulingOf("yes") + `,"denied":"The pass is void."`:       ruling.Fail,
		`"faults":["It is red."]`:                               ruling.Fail,
	} {
		branch := replayStored(t, setGoal, [2]string{"audited", "{" + fields + "}"})
		assert.Equal(t, want, branch.Goal.Audits.Last.Verdict, fields)
	}
}

func TestAnOlderEntryFinishesATaskOnlyWithAllOfItsProof(t *testing.T) {
	const green = `"evidence":{"command":"make","status":"passed"}`
	plan := [2]string{"planned", `{"tasks":[{"id":"a","check":"make","review":"It is tidy"}]}`}
	for fields, want := range map[string]task.State{
		green + "," + rulingOf("yes"):     task.Done,
		green + "," + rulingOf("unknown"): task.Active,
		green + `,"ruling":{}`:            task.Active,
		green + `,"error":"500"`:          task.Active,
		green:                             task.Active,
		rulingOf("yes"):                   task.Active,
	} {
		tasks := replayStored(t, setGoal, plan, [2]string{"verified", `{"id":"a",` + fields + "}"}).Goal.Tasks
		assert.Equal(t, want, tasks.StateOf(tasks.All()[0]), fields)
	}
}

func TestAnOlderStopForAProposalIsKnownByItsSentence(t *testing.T) {
	for detail, want := range map[string]goal.StopKind{
		"The worker has made a proposal, which waits for you.": goal.WhyProposal,
		"Which database?": goal.WhyRecorded,
	} {
		branch := replayStored(t, setGoal, [2]string{"stopped", `{"reason":"blocked","detail":"` + detail + `"}`})
		assert.Equal(t, want, branch.Goal.Stop.Kind)
	}
}
