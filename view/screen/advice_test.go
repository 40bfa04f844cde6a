package screen_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
	"pi-goal/view"
	"pi-goal/view/internal/given"
	"pi-goal/view/screen"
)

// rowsOf returns the values of the rows with the given label, each with its later lines.
func rowsOf(shown, label string) []string {
	const margin = "           "
	row := regexp.MustCompile(`(?m)^` + label + ` +(.*(?:\n` + margin + `.*)*)`)
	var values []string
	for _, match := range row.FindAllStringSubmatch(shown, -1) {
		values = append(values, strings.ReplaceAll(match[1], margin, ""))
	}
	return values
}

func statusRows(g *goal.Goal, label string) []string {
	return rowsOf(screen.Status(g, screen.Live{}), label)
}

// withGap returns an audit of the files "a" that only the gap keeps from passing.
func withGap(gap suites.Gap) goal.Audited {
	audit := given.Ruled(ruling.Yes, "")
	audit.Proof.Gaps = []suites.Gap{gap}
	audit.Fingerprint = "a"
	return given.Audit(audit)
}

// broke returns an audit in which the named tests of "make" are regressions.
func broke(tests ...string) goal.Audited {
	proof := suites.Proof{Suites: []suites.Result{{Suite: "make", Run: given.Red("make", tests...), Broken: given.Failures(tests...)}}}
	return given.Audit(goal.Audited{Proof: proof, Faults: goal.Contract{}.ProofFaults(proof)})
}

func TestEachStopAdvisesWhatToType(t *testing.T) {
	const retry = "\nor wait for the provider: /goal resume --auto --retry 1h"
	const hint = "remove the cause, then: /goal resume\nor give the worker a hint: /goal resume --hint TEXT"
	const changeFiles = "change the files, then: /goal audit\nor have the worker do it: /goal resume --audit-only=false"
	question := goal.HandedOver{Note: "Which?"}
	proposal := goal.Proposed{Require: []string{"It adds"}}
	for _, c := range []struct {
		contract goal.Contract
		before   goal.Event
		reason   goal.Reason
		want     string
	}{
		{reason: goal.StopProvider, want: "once the provider answers: /goal resume" + retry},
		{contract: goal.Contract{Auto: true}, reason: goal.StopProvider, want: "once the provider answers: /goal resume" + retry},
		{contract: goal.Contract{Auto: true, Retry: 60}, reason: goal.StopProvider, want: "once the provider answers: /goal resume"},
		{contract: goal.Contract{AuditOnly: true}, reason: goal.StopProvider, want: "once the provider answers: /goal resume"},
		{reason: goal.StopAuditError, want: "/goal audit\nor change the evaluator: /goal edit --auditor PROVIDER/MODEL"},
		{contract: goal.Contract{AuditOnly: true}, reason: goal.StopUnmet, want: changeFiles},
		{contract: goal.Contract{AuditOnly: true}, reason: goal.StopInconclusive, want: changeFiles},
		{reason: goal.StopInconclusive, want: "add what the evaluator lacks, then: /goal resume"},
		{reason: goal.StopBlocked, want: hint},
		{reason: goal.StopStalled, want: hint},
		{before: question, reason: goal.StopBlocked, want: "reply to the worker\nor go on without a reply: /goal resume"},
		{contract: goal.Contract{Auto: true}, before: question, reason: goal.StopBlocked, want: "reply to the worker, for one round\nor reply and keep --auto: /goal resume --hint TEXT"},
		{reason: goal.StopUnmet, want: "/goal resume\nor go on until the audit passes: /goal resume --auto"},
		{contract: goal.Contract{Auto: true}, reason: goal.StopUnmet, want: "/goal resume"},
		{contract: goal.Contract{Draft: true}, reason: goal.StopUnmet, want: "/goal resume"},
		{contract: goal.Contract{Draft: true}, before: proposal, reason: goal.StopBlocked, want: "/goal accept\nor reply with what to change"},
		{contract: goal.Contract{Draft: true}, before: proposal, reason: goal.StopUser, want: "/goal accept\nor have the worker propose again: /goal resume"},
	} {
		events := []goal.Event{given.Stopped(c.reason)}
		if c.before != nil {
			events = slices.Insert(events, 0, c.before)
		}
		assert.Equal(t, []string{c.want}, statusRows(given.Goal(t, c.contract, events...), "Next"))
	}
}

func TestTheWayToCloseAGapComesBeforeAcceptingIt(t *testing.T) {
	const accept = "let the goal pass without that proof: /goal accept"
	notRun := func(cause testrun.CauseKind) suites.Gap {
		return suites.Gap{Kind: suites.GapNotRun, Command: "make", Cause: testrun.Cause{Kind: cause}}
	}
	heldBack := suites.Suite{Candidates: []string{"make"}, ReachesOut: "docker"}
	plain := suites.Suite{Candidates: []string{"npm test"}}
	for _, c := range []struct {
		set    goal.Set
		gap    suites.Gap
		paused bool
		want   string
	}{
		{gap: notRun(testrun.Unsafe)},
		{gap: notRun(testrun.TooSlow), paused: true, want: "go on with the work: /goal resume"},
		{set: goal.Set{Contract: goal.Contract{CheckTimeout: 10}}, gap: notRun(testrun.TooSlow), want: "give the tests longer: /goal audit --check-timeout 30s"},
		{set: goal.Set{Found: []suites.Suite{heldBack}}, gap: notRun(testrun.ReachesOut), want: `run them: /goal audit --suite "make"`},
		{set: goal.Set{Found: []suites.Suite{plain, heldBack}}, gap: notRun(testrun.ReachesOut), want: `run them: /goal audit --suite "auto" --suite "make"`},
		{set: goal.Set{Found: []suites.Suite{heldBack}}, gap: suites.Gap{Kind: suites.GapUncovered}, want: "name their command: /goal audit --suite auto --suite CMD"},
		{gap: suites.Gap{Kind: suites.GapUncovered}, want: "name their command: /goal audit --suite CMD"},
		{gap: notRun(testrun.NoProgram), want: "name another command: /goal audit --suite CMD\nor remove the cause, then: /goal audit"},
		{set: goal.Set{Contract: goal.Contract{AuditOnly: true}}, gap: suites.Gap{Kind: suites.GapLost}, want: "remove the cause, then: /goal audit"},
		{gap: suites.Gap{Kind: suites.GapLost}, want: "have the worker look into it: /goal resume"},
	} {
		stop := given.Stopped(goal.StopInconclusive)
		if c.paused {
			stop = given.Stopped(goal.StopUser)
		}
		want := "to " + c.want + "\nor " + accept
		if c.want == "" {
			want = "to " + accept
		}
		assert.Equal(t, []string{want}, statusRows(given.After(t, c.set, withGap(c.gap), stop), "Next"))
	}
}

func TestAFailedAuditNamesCausesOtherThanTheWork(t *testing.T) {
	const redBefore = "These tests failed before the goal too."
	failed := func(proof suites.Proof, checks ...testrun.Run) goal.Audited {
		return given.Audit(goal.Audited{Faults: given.Faults("Red."), Proof: proof, Evidence: checks})
	}
	hung := broke("a")
	hung.Proof.Suites[0].Run.Status = testrun.TimedOut
	for _, c := range []struct {
		contract goal.Contract
		audit    goal.Audited
		want     []string
	}{
		{audit: failed(suites.Proof{Suites: []suites.Result{{Run: testrun.Run{Status: testrun.TimedOut}}}})},
		{goal.Contract{CheckTimeout: 20}, failed(suites.Proof{}, testrun.Run{Command: "make", Status: testrun.TimedOut}), []string{"if it only needs longer: /goal edit --check-timeout 1m"}},
		{goal.Contract{CheckTimeout: 20}, hung, []string{"if it only needs longer: /goal edit --check-timeout 1m", "if the work is not the cause, you can let those tests fail:\n/goal edit --accept-red"}},
		{goal.Contract{}, failed(suites.Proof{ChangedProtected: true}), []string{"to accept the protected files: /goal edit --rebaseline"}},
		{goal.Contract{}, failed(suites.Proof{Arrived: &suites.Arrival{Commit: "0123456789abcdef"}}), []string{"Others' commits have arrived.\nto start from them: /goal edit --since 0123456789ab"}},
		{goal.Contract{Checks: []string{"make"}, Suite: []string{goal.SuiteNone}}, failed(suites.Proof{RedBefore: []string{"make"}}),
			[]string{redBefore + " If it is not about them:\n" + `/goal edit --check none --suite "make"`}},
		{goal.Contract{Checks: []string{"make", "lint"}, Suite: []string{"unit"}}, failed(suites.Proof{RedBefore: []string{"make"}}),
			[]string{redBefore + " If it is not about them:\n" + `/goal edit --check "lint" --suite "unit" --suite "make"`}},
		{goal.Contract{AuditOnly: true}, failed(suites.Proof{RedBefore: []string{"make"}}), []string{redBefore + " With --suite in place of --check, they would block nothing."}},
		{goal.Contract{AuditOnly: true}, failed(suites.Proof{ChangedProtected: true}), nil},
	} {
		assert.Equal(t, c.want, statusRows(given.Goal(t, c.contract, c.audit, given.Stopped(goal.StopUnmet)), "Note"))
	}
}

func TestFilesThatDifferFromTheRecordGetANotice(t *testing.T) {
	const changed = "The files have changed since the audit."
	const goBack = "/goal audit\nor go back to the verified files: /goal restore 1"
	const resume = "/goal resume"
	pass := given.Ruled(ruling.Yes, "")
	pass.Fingerprint = "a"
	kept := given.Checkpoint("a", 1)
	paused := given.Stopped(goal.StopUser)
	other := &view.Files{Fingerprint: "b"}
	foreign := &view.Files{Fingerprint: "b", Foreign: true}
	for _, c := range []struct {
		events     []goal.Event
		live       screen.Live
		note, next string
	}{
		{[]goal.Event{pass, kept}, screen.Live{}, "", "to see the work: /goal diff\nto read the proof: /goal report\nto ask for more: /goal resume --hint TEXT"},
		{[]goal.Event{pass}, screen.Live{Files: other, Running: true}, "", "to read the proof: /goal report"},
		{[]goal.Event{pass}, screen.Live{Files: other}, changed, "/goal audit"},
		{[]goal.Event{pass, kept}, screen.Live{Files: &view.Files{Fingerprint: "b", SinceAudit: []string{"a.go"}}}, "Changed since the audit: a.go", goBack},
		{[]goal.Event{withGap(suites.Gap{Kind: suites.GapLost}), kept, given.Stopped(goal.StopInconclusive)}, screen.Live{Files: other}, changed, "/goal audit"},
		{[]goal.Event{kept, paused}, screen.Live{Files: foreign}, "The files are not as this branch left them.\nto put those back: /goal restore 1", resume},
		{[]goal.Event{kept}, screen.Live{Files: foreign}, "The files are not those of this branch's last checkpoint.\nto put those back: /goal restore 1", resume},
		{[]goal.Event{kept}, screen.Live{Files: foreign, Running: true}, "", "an audit, when the work is finished\nto stop the work: /goal pause"},
		{[]goal.Event{kept, paused, goal.Restored{To: "start", Paths: []string{"a b", "c"}}}, screen.Live{},
			"A restore was cut off, so only some files are restored. Nothing is lost.", `to finish it: /goal restore start "a b" c`},
		{[]goal.Event{paused}, screen.Live{WrongFolder: &screen.WrongFolder{Goal: "/old"}},
			"The goal was set in another folder: /old", "open this session there\nor set a new goal here; --since REF covers the work so far"},
		{[]goal.Event{paused}, screen.Live{WrongFolder: &screen.WrongFolder{Goal: "/old", IsGone: true}}, "The goal was set in a folder that no longer exists: /old",
			"if you renamed or moved it, put it back and start Pi there\nor set a new goal here; --since REF covers the work so far"},
	} {
		status := screen.Status(given.Goal(t, goal.Contract{}, c.events...), c.live)
		assert.Equal(t, c.note, strings.Join(rowsOf(status, "Note"), "\n"))
		assert.Equal(t, []string{c.next}, rowsOf(status, "Next"))
	}
}
