package report_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/goal/task"
	"pi-goal/internal/secret"
	"pi-goal/internal/testrun"
	"pi-goal/internal/workspace"
	"pi-goal/view"
	"pi-goal/view/internal/given"
	"pi-goal/view/report"
)

func TestTheReportLeadsWithTheRulingsAndFoldsTheRest(t *testing.T) {
	lead, folded, isFolded := strings.Cut(report.Markdown(given.Goal(t, goal.Contract{}, given.Ruled(ruling.Yes, "It adds.")), false, nil, nil), "<details>")
	assert.True(t, isFolded)
	assert.Regexp(t, `(?s)^## Goal verified\n\n> Fix it.*It prints NaN%.*\| R1 \| The objective \| yes \| It adds`, lead)
	assert.Regexp(t, `(?s)### Terms.*### Spend.*</details>$`, folded)
}

func TestTheReportHoldsOutputOnlyWhenAsked(t *testing.T) {
	g := given.Goal(t, goal.Contract{}, goal.Offered{Check: "env"}, given.Audit(goal.Audited{Evidence: []testrun.Run{{Command: "env", Exit: 1, Output: "TOKEN=secret"}}, Faults: given.Faults("red")}))
	assert.NotContains(t, report.Markdown(g, false, nil, nil), "secret")
	assert.Contains(t, report.Markdown(g, true, nil, nil), "TOKEN=secret")
}

func TestAReportFitsAPullRequest(t *testing.T) {
	var tasks []task.Spec
	for i := range 600 {
		tasks = append(tasks, task.Spec{ID: fmt.Sprint("t", i), Title: strings.Repeat("word ", 20), Check: "make test"})
	}
	markdown := report.Markdown(given.Goal(t, goal.Contract{}, goal.Planned{Tasks: tasks}, given.Stopped(goal.StopUnmet)), false, nil, nil)
	assert.Less(t, utf8.RuneCountInString(markdown), 65_536)
	assert.Contains(t, markdown, "0/600 done")
	assert.Contains(t, markdown, "### Spend")
}

// section returns what follows a heading of the report, up to the next one.
func section(markdown, heading string) string {
	_, rest, _ := strings.Cut(markdown, "### "+heading+"\n\n")
	body, _, _ := strings.Cut(rest, "\n\n###")
	return body
}

func TestMarkupInATextIsEscaped(t *testing.T) {
	for objective, want := range map[string]string{
		"- a":        `\- a`,
		"12. a":      `12\. a`,
		"a - b":      "a - b",
		"*a* #1 $x$": `\*a\* \#1 \$x\$`,
	} {
		assert.Contains(t, report.Markdown(given.Goal(t, goal.Contract{Objective: objective}), false, nil, nil), "\n> "+want+"  \n")
	}
	for check, want := range map[string]string{
		"a | b":     "`a \\| b`",
		`a \| b`:    "`a \\\u2060\\| b`",
		"a\nb":      "`a ↵ b`",
		"a `b ``c`": "``` a `b ``c` ```",
	} {
		g := given.Goal(t, goal.Contract{}, goal.Planned{Tasks: []task.Spec{{ID: "t", Check: check}}})
		assert.Contains(t, report.Markdown(g, false, nil, nil), "| t | ready | "+want+" |\n")
	}
}

func TestTheReportNamesNoFolderOfTheUsers(t *testing.T) {
	for _, c := range []struct{ dir, check, want string }{
		{"/home/ann/repo/app", "cd /home/ann/repo/app/src", "cd ./src"},
		{"/home/ann/repo/app", "cat /home/ann/repo/x /home/ann/y /home/z", "cat ../x ../../y /home/z"},
		{"/app", "ls /app /apple /app-2 src/app", "ls . /apple /app-2 src/app"},
		{"/", "ls / x", "ls / x"},
	} {
		g := given.After(t, goal.Set{Dir: filepath.FromSlash(c.dir), Contract: goal.Contract{Checks: []string{filepath.FromSlash(c.check)}}})
		assert.Contains(t, filepath.ToSlash(report.Markdown(g, false, nil, nil)), "- Check: `"+c.want+"`")
	}
}

func TestACutReportClosesItsCodeBlockAndItsFold(t *testing.T) {
	const note = "\nThe rest is cut to fit a pull request. `pi-goal status` has it all."
	long := strings.Repeat("a line\n", 10_000)
	cut := func(output, reason string) string {
		audit := given.Ruled(ruling.No, reason)
		audit.Evidence = []testrun.Run{{Command: "make", Status: testrun.Passed, Output: output}}
		markdown := report.Markdown(given.Goal(t, goal.Contract{Checks: []string{"make"}}, audit), true, nil, nil)
		assert.Less(t, len(markdown), 65_536)
		return markdown
	}
	assert.True(t, strings.HasSuffix(cut(long, ""), "a line\n````\n\n</details>\n"+note))
	assert.True(t, strings.HasSuffix(cut("", long), "|---|---|---|---|\n"+note))
}

func TestTheGraphIsDrawnForSixToAHundredTasksWithDependencies(t *testing.T) {
	tasks := func(specs ...task.Spec) string {
		return section(report.Markdown(given.Goal(t, goal.Contract{}, goal.Planned{Tasks: specs}), false, nil, nil), "Tasks")
	}
	many := []task.Spec{{ID: "b", Check: "lint", DependsOn: []string{"a"}}, {ID: "a", Title: "Go 1", Check: "make", Review: "Tidy"}}
	assert.Equal(t, "| Task | State | Proven by |\n|---|---|---|\n| a: Go 1 | ready | `make`; review: Tidy |\n| b | waits for a | `lint` |", tasks(many...))
	for i := range 99 {
		many = append(many, task.Spec{ID: fmt.Sprint("t", i), Check: "make"})
	}
	assert.Contains(t, tasks(many[:6]...), "```mermaid\nflowchart TD\n  n0[\"· b\"]\n  n1[\"○ a#58; Go 1\"]\n")
	assert.Contains(t, tasks(many[:6]...), "  n1 --> n0\n```\n\n| Task |")
	assert.NotContains(t, tasks(many[:5]...), "mermaid")
	assert.NotContains(t, tasks(many[2:20]...), "mermaid", "no task depends on another")
	assert.Contains(t, tasks(many[:100]...), "```mermaid")
	assert.Contains(t, tasks(many...), "The graph of 101 tasks is too large to draw.")
}

func TestLongListsAreCutAtAHundred(t *testing.T) {
	files := new(view.Files)
	for i := range 101 {
		files.Changed = append(files.Changed, view.ChangedFile{Path: fmt.Sprint("f", i), Kind: workspace.Added})
	}
	g := given.Goal(t, goal.Contract{}, slices.Repeat([]goal.Event{goal.Started{Cause: goal.ByRound}}, 100)...)
	markdown := report.Markdown(g, false, files, nil)
	assert.Regexp(t, "- `f99` \\(added\\)\n- and 1 more$", section(markdown, "Changed files"))
	assert.Regexp(t, `^The last 100 of 101:\n\n- Round 2: no audit\n`, section(markdown, "Rounds"))

	markdown = report.Markdown(given.Values(t, 5, slices.Repeat([]float64{7}, 101)...), false, nil, nil)
	assert.Contains(t, section(markdown, "Measure"), "| start | 5 (the best) | 5, 5, 5 | start |\n| 2 | 7 | 7, 7, 7 | 2 |\n")
	assert.Empty(t, section(markdown, "Rounds"))
}

func TestEachRulingStandsBesideWhatItIsOn(t *testing.T) {
	audit := given.Ruled(ruling.No, "It crashes.")
	audit.Ruling.Findings = []ruling.Finding{{ID: "F1", Text: "A test is gone."}, {ID: "F2", Text: "A lint is off."}}
	audit.Ruling.Points = append(audit.Ruling.Points, ruling.Point{ID: "R2", Met: ruling.Yes, Reason: "Seen.", Cites: []string{"E1", "U1"}},
		ruling.Point{ID: "F1", Met: ruling.No, Reason: "It failed."}, ruling.Point{ID: "F2", Met: ruling.Unknown, Reason: "Unclear."})
	contract := goal.Contract{Require: []string{"It adds"}}
	markdown := report.Markdown(given.Goal(t, contract, audit), false, nil, nil)
	assert.Equal(t, "| | Asked for | Met | The evaluator's reason |\n|---|---|---|---|\n"+
		"| R1 | The objective | **no** | It crashes. |\n| R2 | It adds | yes | Seen. (cites E1, U1) |", section(markdown, "Requirements: 1 of 1 met, besides the objective"))
	assert.Contains(t, section(markdown, "Findings"), "- F1: A test is gone.\n  - **upheld**: It failed.\n- F2: A lint is off.\n  - **undecided**: Unclear.")
	assert.Contains(t, report.Markdown(given.Goal(t, contract), false, nil, nil), "The evaluator has not ruled on these.\n\n- R2: It adds\n")
}

func TestTheReportListsEveryAmendment(t *testing.T) {
	audit := given.Ruled(ruling.No, "")
	audit.Ruling.Messages = []string{"Hurry.", "The left one."}
	g := given.Goal(t, goal.Contract{}, audit)
	assert.NotContains(t, report.Markdown(given.Goal(t, goal.Contract{}), false, nil, nil), "Amendments")

	g.Objective = "Other"
	g.Amendments = goal.Amendments{Plans: "kept", Rebaselines: 1, DroppedChecks: []goal.DroppedCheck{{Command: "a"}, {Command: "b", Failed: true}}}
	g.Tests.AcceptedRed = suites.Tests{"make": {{Name: "old"}}}
	g.Worker.Exchanges = []goal.Exchange{{Question: "Which?", Reply: "The left one."}, {Question: "Now?", Reply: "Yes."}}
	markdown := report.Markdown(g, false, nil, nil)
	assert.Contains(t, markdown, "It now asks for:\n\n- R1: Other\n")
	assert.Contains(t, markdown, strings.Join([]string{
		"### Amendments\n",
		"- The objective was at first: Fix it",
		"- The user accepted the plan as it stood later in the goal.",
		"- The user accepted changes to protected files with `--rebaseline` (1 time).",
		"- The user took out the check `a`.",
		"- The user took out the check `b` after it had failed.",
		"- The user let this test fail: `old`",
		"- U1, the user's message: Hurry.",
		"- The worker asked: Which?\n  - U2, the user's reply: The left one.",
		"- The worker asked: Now?\n  - The user's reply: Yes.\n\n<details>",
	}, "\n"))
}

func TestTheReportListsTheContractAndTheEvidence(t *testing.T) {
	audit := given.Ruled(ruling.No, "")
	audit.Ruling.Exhibits = []ruling.Exhibit{
		{Command: "a", Author: testrun.ByUser, Result: "exited 0", Fingerprint: "0123456789abcdef"},
		{Command: "b", Trial: testrun.OnBaseline},
		{Command: "c", Before: true},
		{Command: "d", Fingerprint: "f"},
	}
	audit.Fingerprint = "f"
	audit.Ruling.Criteria = ruling.OfReview("Fix it")
	contract := goal.Contract{Suite: []string{"unit"}, KeepTests: true, FailFirst: true, Protect: []string{"*.lock"}, Ignore: []string{"*.db"}, Auditor: "p/m"}
	markdown := report.Markdown(given.Goal(t, contract, audit), false, nil, nil)
	assert.Equal(t, "- Tests that must still pass if they did before: `unit`\n- The original tests must pass on the new code.\n- The new tests are also run on the original code.\n"+
		"- Protected: `*.lock`\n- Not verified, because it changes by itself: `*.db`\n- Evaluator: p/m", section(markdown, "Terms"))
	assert.Contains(t, markdown, "| E1 | `a` | user | exited 0 | 0123456789ab |\n| E2 | `b` |  |  | the original files |\n| E3 | `c` |  |  | the files before the work |\n"+
		"| E4 | `d` |  |  | the audited files |\n\nThe evaluator was `p/m`. `pi-goal verify` tells whether a checkout still holds the audited files (fingerprint `f`).")
}

func TestTheReportWarnsOfAnAuditOfOtherFiles(t *testing.T) {
	audited := func(met ruling.Met, later ...goal.Event) *goal.Goal {
		audit := given.Ruled(met, "")
		audit.Fingerprint = "a"
		return given.Goal(t, goal.Contract{}, append([]goal.Event{audit, given.Checkpoint("a", 1)}, later...)...)
	}
	other := &view.Files{Fingerprint: "b", SinceAudit: []string{"a.go"}}
	stop := given.Stopped(goal.StopUnmet)
	assert.NotContains(t, report.Markdown(audited(ruling.No, stop), false, &view.Files{Fingerprint: "a"}, nil), "Caution")
	assert.Contains(t, report.Markdown(audited(ruling.No, stop), false, other, nil), "**Caution:** the goal or its files have changed since the audit below.")
	assert.Contains(t, report.Markdown(audited(ruling.No, stop, goal.Restored{To: "start"}, goal.Restored{To: "start", Done: true}), false, nil, nil),
		"**Caution:** the audit below is of other files. These are checkpoint start: no audit.")
	assert.Contains(t, report.Markdown(audited(ruling.Yes), false, other, nil),
		"## Goal verified, but changed since\n\n> Fix it  \n\n**Caution:** these files have changed since the audit: a.go.")
}

func TestAPassLeadsWithItsGapsAndItsAnswer(t *testing.T) {
	audit := given.Ruled(ruling.Yes, "It prints NaN%.")
	audit.Proof.Gaps = []suites.Gap{{Kind: suites.GapLost, Command: "make", Count: 1, Accepted: true}}
	audit.Blind = "The baseline is lost."
	audit.Basis.Claim = "digest"
	markdown := report.Markdown(given.Goal(t, goal.Contract{}, goal.Offered{Answer: "42"}, audit), false, nil, nil)
	assert.True(t, view.IsReport(markdown))
	assert.Contains(t, markdown, "## Goal verified, with missing proof accepted\n\n> Fix it  \n\n"+
		"**Not proven, and accepted by the user:** \\`make\\` no longer runs 1 test that ran before the goal.\n\n"+
		"**Proof:** no test ran.\n\n**Caution:** The baseline is lost.\n\n### Answer\n\n> 42  \n")
}

func TestAReviewIsQuotedIfItWasRewordedAfterItsRuling(t *testing.T) {
	plan := func(review string) goal.Planned { return goal.Planned{Tasks: []task.Spec{{ID: "a", Review: review}}} }
	failed := goal.TaskChecked{ID: "a", Outcome: goal.ReviewFailed, RulingResult: given.Ruled(ruling.No, "Messy.").RulingResult}
	after := func(events ...goal.Event) string {
		return report.Markdown(given.Goal(t, goal.Contract{}, events...), false, nil, nil)
	}
	assert.Contains(t, after(plan("Tidy"), failed), "| review: Tidy; ruled fail: Messy. |")
	assert.Contains(t, after(plan("Tidy"), failed, plan("Fast")), "| review: Fast; not ruled on in these words; the earlier review “Tidy” was ruled fail: Messy. |")
}

func TestFilesThatOthersChangedAreOnlyCounted(t *testing.T) {
	audit := given.Audit(goal.Audited{Faults: given.Faults("Red."), Proof: suites.Proof{Arrived: &suites.Arrival{Files: []string{"theirs"}}}})
	files := &view.Files{Changed: []view.ChangedFile{{Path: "ours", Kind: workspace.Added}, {Path: "theirs"}}}
	markdown := report.Markdown(given.Goal(t, goal.Contract{}, audit), false, files, nil)
	assert.Contains(t, markdown, "**The audit failed:** Red.")
	assert.Equal(t, "- `ours` (added)\n- Left out: 1 file that only others' commits changed.", section(markdown, "Changed files"))
}

func TestTheReportGivesOnlyTheFirstLineOfAStop(t *testing.T) {
	stop := goal.Stopped{Stop: goal.Stop{Reason: goal.StopStalled, Detail: "It is stuck.\ncp /cache/a b"}}
	assert.Contains(t, report.Markdown(given.Goal(t, goal.Contract{}, stop), false, nil, nil), "> Fix it  \n\nIt is stuck.\n\n<details>")
}

func TestASecretInACommitsSubjectIsMasked(t *testing.T) {
	const phrase = "two  spaced_Words*99x"
	masker := secret.New("salt", []secret.Value{{File: ".env", Text: phrase}})
	files := &view.Files{Commits: []string{"8b6ddce Use " + phrase}}
	markdown := report.Markdown(given.Goal(t, goal.Contract{}), false, files, masker)
	assert.Contains(t, markdown, "secret 1 from .env")
	assert.NotContains(t, markdown, "99x")
}
