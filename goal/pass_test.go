// What a pass needs, what makes it void, and how long it stands.
package goal_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/goal/task"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
	"pi-goal/view"
)

func TestWhatKeepsTheGoalFromTheEvaluator(t *testing.T) {
	s := begin(t, nil)
	assert.Empty(t, s.FileFaults(Observation{}, []testrun.Run{{Command: "make", Status: testrun.Passed}}))
	assert.Equal(t, faults("go.mod was changed"), s.FileFaults(Observation{Violations: faults("go.mod was changed")}, nil))

	s.plan(planned("a"), task.Patch{ID: "extra", Check: "check a", Optional: new(true)})
	assert.Equal(t, []string{"Required tasks are not done: a is ready."}, view.UnmetInWords(Unmet{Faults: s.TaskFaults()}))

	s.then(verified("a", 0))
	red := testrun.Run{Command: "check a", Status: testrun.Failed, Exit: 2, Tests: &testrun.Report{Failures: []testrun.Failure{{TestID: testrun.TestID{Scope: "sum", Name: "adds"}}}}}
	assert.Equal(t, []string{
		"The check `check a` exited 2. Failing: sum > adds. It passed before, so this reopens a.",
		"The check `make` did not finish: blocked.",
	}, view.UnmetInWords(Unmet{Faults: s.FileFaults(Observation{}, []testrun.Run{red, {Command: "make", Cause: testrun.Cause{Kind: testrun.Blocked, Detail: "blocked"}}})}))
}

// checksRun plays an audit on the given files. outcome gives the evidence of each run, counted from 0.
func (s *story) checksRun(files string, outcome func(run int) testrun.Run) []string {
	var ran []testrun.Run
	var commands []string
	for command, due := s.NextCheck(hashes.Exact(files), ran); due; command, due = s.NextCheck(hashes.Exact(files), ran) {
		require.Less(s.t, len(ran), 10, "the audit does not end")
		evidence := outcome(len(ran))
		evidence.Command, evidence.Status = command, cmp.Or(evidence.Status, testrun.Passed)
		ran = append(ran, evidence)
		commands = append(commands, command)
	}
	return commands
}

func TestOnlyTheWorkersCheckIsSparedARunOnTheSameFiles(t *testing.T) {
	green := func(int) testrun.Run { return testrun.Run{} }
	both, usersOnly := []string{"check a", "make"}, []string{"make"}
	for name, c := range map[string]struct {
		earlier testrun.Run
		files   string
		want    []string
	}{
		"the same files":               {testrun.Run{Fingerprint: "f"}, "f", usersOnly},
		"other files":                  {testrun.Run{Fingerprint: "f"}, "g", both},
		"files that cannot be seen":    {testrun.Run{}, "", both},
		"another ignored file":         {testrun.Run{Fingerprint: "f", Exact: "f with a log"}, "f", both},
		"source changed while it ran":  {testrun.Run{Fingerprint: "f", ChangedCode: []string{"sum.js"}}, "f", both},
		"the same with an ignored one": {testrun.Run{Fingerprint: "f", Exact: "f with a log"}, "f with a log", usersOnly},
	} {
		s := begin(t, func(c *Contract) { c.Checks = []string{"make"} })
		s.plan(planned("a"))
		c.earlier.Command, c.earlier.Status = "check a", testrun.Passed
		s.then(TaskChecked{ID: "a", Evidence: &c.earlier}, Audited{Evidence: []testrun.Run{{Command: "make", Fingerprint: hashes.Fingerprint(c.files)}}})
		assert.Equal(t, c.want, s.checksRun(c.files, green), name)
	}
}

func TestACheckRunsOnceMoreIfSourceChangedAfterIt(t *testing.T) {
	formats := testrun.Run{ChangedCode: []string{"sum.js"}}
	for name, c := range map[string]struct {
		outcomes map[int]testrun.Run
		want     []string
	}{
		"nothing changes":        {nil, []string{"test", "format"}},
		"the first changes":      {map[int]testrun.Run{0: formats}, []string{"test", "format", "test"}},
		"the last changes":       {map[int]testrun.Run{1: formats}, []string{"test", "format", "test", "format"}},
		"every run changes":      {map[int]testrun.Run{0: formats, 1: formats, 2: formats, 3: formats}, []string{"test", "format", "test", "format"}},
		"a red one gets no more": {map[int]testrun.Run{0: {Status: testrun.Failed, Exit: 1}, 1: formats}, []string{"test", "format", "format"}},
	} {
		s := begin(t, func(c *Contract) { c.Checks = []string{"test", "format"} })
		assert.Equal(t, c.want, s.checksRun("f", func(run int) testrun.Run { return c.outcomes[run] }), name)
	}
}

func TestWhatMakesAPassVoid(t *testing.T) {
	same := Observation{Fingerprint: "f"}
	changed := DuringRuling{Before: same, After: Observation{Fingerprint: "g"}, Changed: []string{"a.js", "b.js"}}
	violated := DuringRuling{Before: same, After: Observation{Fingerprint: "f", Violations: faults(".env")}}
	spoke := DuringRuling{Before: same, After: same, UserSpoke: true}
	for name, c := range map[string]struct {
		task      string
		meanwhile DuringRuling
		denied    string
	}{
		"nothing":                         {"", DuringRuling{Before: same, After: same}, ""},
		"files":                           {"", changed, "files changed while the evaluator ruled: a.js, b.js."},
		"an ignored protected file":       {"", violated, "protected ones"},
		"a message":                       {"", spoke, "the user sent a message"},
		"files, during a review":          {"a", changed, "files changed"},
		"a protected file, in a review":   {"a", violated, ""},
		"a message, during a task review": {"a", spoke, ""},
	} {
		result := RulingResult{Ruling: ruled(ruling.Yes)}.VoidIfChanged(c.task, c.meanwhile)
		assert.Equal(t, c.denied == "", result.Passed(), name)
		assert.Equal(t, c.denied != "", result.Void, name)
		assert.Contains(t, view.FaultForUser(result.Denied), c.denied, name)
	}
	failed := RulingResult{Ruling: ruled(ruling.No)}
	assert.Equal(t, failed, failed.VoidIfChanged("", changed), "a refusal stands")
}

func TestTheSameFileMakesOnlyTwoPassesVoid(t *testing.T) {
	s := begin(t, nil)
	voidBy := func(file string) Reason {
		meanwhile := DuringRuling{After: Observation{Fingerprint: "other"}, Changed: []string{file}}
		s.then(Audited{RulingResult: RulingResult{Ruling: ruled(ruling.Yes)}.VoidIfChanged("", meanwhile)})
		return reasonOf(s.end(hashes.Fingerprint(file)))
	}
	assert.Equal(t, []Reason{"", "", StopStalled}, []Reason{voidBy("app.db"), voidBy("other.db"), voidBy("app.db")})
	assert.Contains(t, view.StopInFull(*s.Stop), `--ignore "app.db"`)
}

func TestAStoredPassNeedsAllThatALiveOneDoes(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Require = []string{"It is fast"} })
	s.refuses(passOn("f"), "without a ruling on every requirement")

	s = begin(t, nil)
	unruled := passOn("f")
	unruled.Ruling.Findings = []ruling.Finding{{ID: "F1"}}
	s.refuses(unruled, "without a ruling on every requirement and finding")
	broken := passOn("f")
	broken.Proof.Suites = []suites.Result{{Broken: []testrun.Failure{{TestID: testrun.TestID{Name: "adds"}}}}}
	s.refuses(broken, `kind "broken"`)
	s.plan(planned("a"))
	s.refuses(passOn("f"), "required task a is open")

	s = begin(t, func(c *Contract) { c.Checks = []string{"make"} })
	s.refuses(passOn("f"), "without a run")
	red := passOn("f")
	red.Evidence = []testrun.Run{{Command: "make", Status: testrun.Failed, Exit: 2}}
	s.refuses(red, "exited 2")
}

func TestWhetherThePassStands(t *testing.T) {
	assert.Equal(t, NoPass, (*Goal)(nil).StandingOn("f"))
	s := begin(t, nil)
	s.then(failOn("f"))
	assert.Equal(t, NoPass, s.StandingOn("f"))

	s.then(passOn("f"))
	for files, want := range map[string]Standing{"f": FilesUnchanged, "g": FilesChanged, "": FilesUnknown} {
		assert.Equal(t, want, s.StandingOn(hashes.Fingerprint(files)), files)
		assert.Equal(t, want == FilesUnchanged, s.PassStands(Observation{Fingerprint: hashes.Fingerprint(files)}), files)
	}
	assert.False(t, s.PassStands(Observation{Fingerprint: "f", Violations: faults(".env")}))

	blind := begin(t, nil)
	blind.then(passOn(""))
	assert.Equal(t, PassOfUnknownFiles, blind.StandingOn("f"))
	assert.True(t, blind.PassStands(Observation{Fingerprint: "f"}))
}

func TestOnlyTheRunThatEarnedAPassCanLoseIt(t *testing.T) {
	s := begin(t, nil)
	s.refuses(Reopened{}, "passed during a run")
	s.then(passOn("f"))
	assert.Equal(t, Complete, s.State)
	s.refuses(Planned{Tasks: []task.Spec{{ID: "a", Check: "true"}}}, "complete")
	s.then(Reopened{})
	assert.Equal(t, Active, s.State)
	assert.Equal(t, BySetting, s.Run)
	assert.Nil(t, s.Audits.Last)
	assert.False(t, s.AuditedInRound("f"))

	s.then(passOn("f"), Restored{To: timeline.StartID})
	s.refuses(Reopened{}, "passed during a run")

	between := begin(t, nil)
	between.stop()
	between.then(passOn("f"))
	assert.Nil(t, between.Stop)
	assert.True(t, between.PassStands(Observation{Fingerprint: "g"}))
	between.refuses(Reopened{}, "passed during a run")
}

func TestTheUserCanHaveAVerifiedGoalAuditedAgain(t *testing.T) {
	for why, want := range map[StopKind]string{WhyFilesChanged: "files changed", WhyGapOpen: "with some proof missing", WhyAmended: "changed after it was verified"} {
		s := begin(t, nil)
		s.refuses(Outdated{}, "Only a complete goal")
		s.then(passOn("f"), Outdated{Why: why})
		assert.Equal(t, Active, s.State)
		assert.Nil(t, s.Audits.Last)
		assert.Contains(t, view.StopInFull(*s.Stop), want)
	}
}

func TestAuditOnlyJudgesTheFilesOnceAndAsTheyWere(t *testing.T) {
	s := begin(t, func(c *Contract) { c.AuditOnly = true })
	loop := new(s.Launched(false))
	assert.False(t, loop.IsAutomatic())
	assert.True(t, s.AuditsAtStart())

	s.then(Audited{Fingerprint: "f", NeedsWorker: true})
	assert.Equal(t, ByCall, causeOf(s.endRound(loop, "f")))
	assert.False(t, s.AuditsAtStart())
	assert.False(t, loop.MustHalt(s.Goal, s.now))
	assert.Empty(t, s.FileFaults(Observation{Fingerprint: "f"}, nil))
	assert.Empty(t, s.FileFaults(Observation{}, nil))
	assert.Len(t, s.FileFaults(Observation{Fingerprint: "edited"}, nil), 1)

	s.then(failOn("f"))
	assert.True(t, loop.MustHalt(s.Goal, s.now))
	assert.False(t, s.AuditDue(s.now))

	s.stop()
	s.resume()
	assert.True(t, s.AuditsAtStart())
	assert.Empty(t, s.FileFaults(Observation{Fingerprint: "edited"}, nil))
	s.then(passOn("edited"))
	assert.True(t, new(Loop).MustHalt(s.Goal, s.now))
	assert.False(t, begin(t, nil).AuditsAtStart())
}
