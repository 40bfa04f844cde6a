package view

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/text"
)

// Report writes the proof of a goal as Markdown for a pull request. Commands'
// output may hold secrets, so it is left out unless asked for.
func Report(g *goal.Goal, withOutput bool) string { return ReportWith(g, withOutput, nil) }

// maxReport is in bytes, and so within the 65,536 characters that GitHub takes in a pull request.
const maxReport = 65_000

// ReportWith is [Report] with the changed files, if they are known.
func ReportWith(g *goal.Goal, withOutput bool, files *Files) string {
	if g == nil {
		return "There is no goal on this branch."
	}
	report := reportOf(g, withOutput, files, true)
	if len(report) > maxReport {
		report = reportOf(g, withOutput, files, false)
	}
	if len(report) > maxReport {
		report = cutMarkdown(report, maxReport)
	}
	return withoutLocalPaths(report, g.Dir)
}

var reportStart = regexp.MustCompile(`\A## Goal (verified(, with \d+ gaps?)?|not complete: [a-z\\_]+)\n\n> `)

// IsReport reports whether a file's content is a report that pi-goal wrote.
func IsReport(content string) bool { return reportStart.MatchString(content) }

// cutMarkdown ends a report at a line's end, and closes the code block that this may leave open.
func cutMarkdown(report string, limit int) string {
	kept := report[:strings.LastIndex(report[:limit], "\n")+1]
	fence := ""
	for line := range strings.Lines(kept) {
		if opening, opens := strings.CutSuffix(line, "text\n"); opens && fence == "" && strings.HasPrefix(line, "```") {
			fence = opening + "\n"
		} else if line == fence {
			fence = ""
		}
	}
	return kept + fence + "\nThe rest is cut to fit a pull request. `pi-goal status` has it all."
}

// withoutLocalPaths writes the goal's folder as a dot, wherever a command or a message
// names it. The folders above it, such as the repository's root, are written relative to it too.
func withoutLocalPaths(report, dir string) string {
	report = withPathAs(report, dir, ".")
	// A top folder, such as /home or /usr, tells nothing of the user.
	isBelowTop := func(dir string) bool { return strings.Count(dir, string(filepath.Separator)) > 1 }
	relative := ".."
	for above := filepath.Dir(dir); isBelowTop(above); above = filepath.Dir(above) {
		report = withPathAs(report, above, relative)
		relative += "/.."
	}
	return report
}

func withPathAs(report, dir, replacement string) string {
	if len(dir) <= len("/") {
		return report
	}
	// A short folder, such as /app, is also a part of other paths and words.
	whole := regexp.MustCompile(`(^|[^\w./])(` + regexp.QuoteMeta(dir) + "|" + regexp.QuoteMeta(escaped(dir)) + `)([^\w-]|$)`)
	return whole.ReplaceAllString(report, "${1}"+replacement+"${3}")
}

// stopForReport leaves out the commands that undo a change to a protected file, which are for this machine alone.
func stopForReport(g *goal.Goal) string {
	detail := stopOf(g).Detail
	if g.Audit == nil || len(g.Audit.Faults) == 0 {
		return detail
	}
	first, _, _ := strings.Cut(detail, "\n")
	return first
}

func reportOf(g *goal.Goal, withOutput bool, files *Files, withEveryTask bool) string {
	var p page
	if g.State == goal.Complete {
		p.line("## Goal %s\n", verifiedWords(g))
	} else {
		p.line("## Goal not complete: %s\n", escaped(string(stopOf(g).Reason)))
	}
	p.quote(g.Objective)
	for _, gap := range g.Gaps() {
		p.line("\n**Not proven:** %s", escaped(gap))
	}
	if isStale(g, Live{Files: files}) {
		p.line("\n**Caution:** these files have changed since the audit: %s.", escaped(text.List(files.SinceAudit, ", ", someItems)))
	}
	if g.Unfinished() {
		p.line("\n%s", escaped(stopForReport(g)))
	}
	if answer := judgedAnswer(g); answer != "" {
		p.line("\n### Answer\n")
		p.quote(answer)
	}
	if g.Audit != nil && proven(g, *g.Audit) != "" {
		p.line("\n**Shown by running the tests:** %s.", escaped(proven(g, *g.Audit)))
	}
	if g.Audit != nil && countMet(g.Audit.Ruling) != "" {
		p.line("\n**Requirements:** %s.", countMet(g.Audit.Ruling))
	}
	p.reportValues(g)
	p.reportFiles(g, files)
	p.reportContract(g)
	p.reportAmendments(g)
	if withEveryTask {
		p.reportTasks(g)
	} else if len(g.Tasks) > 0 {
		p.line("\n### Tasks\n\n%s done. They are too many to list here.", tasksDone(g))
	}
	p.reportEvidence(g, withOutput)
	p.reportAudit(g)
	p.reportRounds(g)
	p.line("\n### Spend\n\n%s", escaped(spent(g, Live{})))
	return p.text()
}

func (p *page) quote(words string) {
	for line := range strings.SplitSeq(text.Plain(words), "\n") {
		p.line("> %s  ", escaped(line))
	}
}

func (p *page) reportContract(g *goal.Goal) {
	p.line("\n### Contract\n")
	for _, r := range g.Requirements()[1:] {
		p.line("- Requirement %s: %s", r.ID, escaped(r.Text))
	}
	for _, check := range g.Checks {
		p.line("- Check: %s", code(check))
	}
	for _, suite := range g.Suites() {
		p.line("- Tests that must not get worse: %s", code(g.CommandOf(suite)))
	}
	if g.Since != "" {
		p.line("- Covers all changes since %s (commit %s).", code(g.Since), code(fmt.Sprintf("%.12s", g.Baseline.Commit)))
	}
	if g.KeepTests {
		p.line("- The original tests must pass on the new code.")
	}
	for _, glob := range g.Protect {
		p.line("- Protected: %s", code(glob))
	}
	for _, glob := range g.Ignore {
		p.line("- Not vouched for, as it changes by itself: %s", code(glob))
	}
	if g.Rebaselines > 0 {
		p.line("- The user accepted changes to protected files with `--rebaseline` (%s).", text.Count(g.Rebaselines, "time"))
	}
	p.line("- Evaluator: %s", escaped(cmp.Or(g.Auditor, "the same model as the worker, in a fresh context")))
}

func (p *page) reportFiles(g *goal.Goal, files *Files) {
	const maxListed = 100
	if files == nil || len(files.Changed) == 0 {
		return
	}
	p.line("\n### Changed files\n")
	own := ownChanges(g, files)
	for _, file := range own[:min(len(own), maxListed)] {
		p.line("- %s (%s)", code(file.Path), file.Kind)
	}
	if more := len(own) - maxListed; more > 0 {
		p.line("- and %d more", more)
	}
	if others := len(files.Changed) - len(own); others > 0 {
		p.line("- Left out: %s that only others' commits changed.", text.Count(others, "file"))
	}
}

func (p *page) reportRounds(g *goal.Goal) {
	const maxListed = 100
	if g.Rounds < 2 {
		return
	}
	p.line("\n### Rounds\n")
	if g.Rounds > maxListed {
		p.line("The last %d of %d:\n", maxListed, g.Rounds)
	}
	for _, round := range lastRounds(g, maxListed) {
		p.line("- Round %s", round)
	}
}

// reportAmendments lists how the user has changed what was asked.
func (p *page) reportAmendments(g *goal.Goal) {
	var list page
	if g.Objective != g.FirstObjective {
		list.line("- The objective was at first: %s", escaped(text.Line(g.FirstObjective, maxParagraph)))
	}
	if g.AmendedPlans != "" {
		list.line("- The user accepted the plan as it stood later in the goal.")
	}
	for _, check := range g.Dropped {
		when := ""
		if check.Failed {
			when = " after it had failed"
		}
		list.line("- The user took out the check %s%s.", code(check.Command), when)
	}
	for _, title := range g.AcceptedRed {
		list.line("- The user accepted as red before the goal: %s", code(title))
	}
	list.reportMessages(g)
	if list.Len() > 0 {
		p.line("\n### Amendments\n\n%s", list.text())
	}
}

// reportMessages lists the user's messages that the evaluator saw, and each question of the worker's with its reply.
func (p *page) reportMessages(g *goal.Goal) {
	var messages []string
	if g.Audit != nil && g.Audit.Ruling != nil {
		messages = g.Audit.Ruling.Messages
	}
	questions := goal.QuestionsBefore(messages, g.Exchanges)
	for i, message := range messages {
		if questions[i] == "" {
			p.line("- U%d, the user's message: %s", i+1, escaped(message))
		} else {
			p.line("- The worker asked: %s\n  - U%d, the user's reply: %s", escaped(questions[i]), i+1, escaped(message))
		}
	}
	for _, exchange := range g.Exchanges {
		if !slices.Contains(questions, exchange.Question) {
			p.line("- The worker asked: %s\n  - The user's reply: %s", escaped(exchange.Question), escaped(exchange.Reply))
		}
	}
}

func (p *page) reportTasks(g *goal.Goal) {
	if len(g.Tasks) == 0 {
		return
	}
	p.line("\n### Tasks\n")
	p.mermaid(g)
	p.line("\n| Task | State | Contract |\n|---|---|---|")
	for _, task := range g.InDependencyOrder() {
		var contract []string
		if task.Check != "" {
			contract = append(contract, cell(code(task.Check)))
		}
		if task.Review != "" {
			contract = append(contract, "review: "+escaped(task.Review))
		}
		if ruling := task.Ruling(); ruling != nil && task.Review != "" {
			contract = append(contract, reviewRuling(ruling, task.Review))
		}
		p.line("| %s | %s | %s |", escaped(strings.TrimSuffix(task.ID+": "+task.Title, ": ")), escaped(standing(g, task)), strings.Join(contract, "; "))
	}
}

// reviewRuling gives the last ruling on a task's review, with the words that it was on if those have changed since.
func reviewRuling(ruling *goal.Ruling, review string) string {
	ruled := fmt.Sprintf("ruled %s: %s", ruling.Verdict(), escaped(ruling.Point("R1").Reason))
	for _, criterion := range ruling.Criteria {
		if criterion.Text != review {
			return fmt.Sprintf("not ruled on in these words; the earlier review “%s” was %s", escaped(criterion.Text), ruled)
		}
	}
	return ruled
}

// reportEvidence lists what the last ruling was given, under the numbers that it cites.
// Without a ruling it lists the latest run of each check.
func (p *page) reportEvidence(g *goal.Goal, withOutput bool) {
	exhibits := g.Exhibits()
	if g.Audit != nil && g.Audit.Ruling != nil {
		exhibits = g.Audit.Ruling.Exhibits
	}
	if len(exhibits) == 0 {
		return
	}
	p.line("\n### Evidence\n\n| | Command | Written by | Result | On files |\n|---|---|---|---|---|")
	for i, e := range exhibits {
		files := fmt.Sprintf("%.12s", cmp.Or(e.Fingerprint, "unknown"))
		if e.Trial != "" {
			files = e.Trial.Files()
		}
		if e.Before {
			files = "the files before the work"
		}
		p.line("| E%d | %s | %s | %s | %s |", i+1, cell(code(e.Command)), escaped(string(e.Author)), escaped(e.Result), escaped(files))
	}
	for i, e := range exhibits {
		if withOutput && e.Output != "" {
			fence := "```" + backticks(e.Output)
			p.line("\nOutput of E%d:\n\n%stext\n%s\n%s", i+1, fence, strings.TrimRight(text.Plain(e.Output), "\n"), fence)
		}
	}
}

func (p *page) reportAudit(g *goal.Goal) {
	a := g.Audit
	if a == nil {
		return
	}
	p.line("\n### Audit: %s\n\n%s", a.Verdict(), escaped(a.Summary()))
	if a.Ruling == nil {
		for _, unmet := range a.Unmet()[min(1, len(a.Unmet())):] {
			first, _, _ := strings.Cut(unmet, "\n") // The rest is a command with local paths.
			p.line("\n%s", escaped(first))
		}
		return
	}
	if !slices.Equal(a.Ruling.Criteria, g.Requirements()) {
		p.line("\nThe goal has been reworded since. This ruling was on:\n")
		for _, criterion := range a.Ruling.Criteria {
			p.line("- %s: %s", escaped(criterion.ID), escaped(criterion.Text))
		}
	}
	p.line("\nR1 is the objective, and any further R a requirement, where skip means left out. An F is a doubt that pi-goal raised, where yes means harmless. An E is a row of the evidence.")
	p.line("\n| | Met | Reason | Cites |\n|---|---|---|---|")
	for _, point := range a.Ruling.Points {
		p.line("| %s | %s | %s | %s |", escaped(point.ID), escaped(string(point.Met)), escaped(point.Reason), escaped(strings.Join(point.Cites, ", ")))
	}
	p.line("\nRuled by %s on files with the fingerprint %s. `pi-goal verify` tells whether a checkout still has it.", code(a.Ruling.Model), code(cmp.Or(a.Fingerprint, "unknown")))
	if a.Blind != "" {
		p.line("\n**Caution:** %s", escaped(a.Blind))
	}
	if len(a.Ruling.Findings) > 0 {
		p.line("\n### Findings\n")
	}
	for _, finding := range a.Ruling.Findings {
		ruled := map[goal.Met]string{goal.Yes: "ruled harmless", goal.No: "upheld"}[a.Ruling.Point(finding.ID).Met]
		p.line("- %s (%s): %s", escaped(finding.ID), cmp.Or(ruled, "undecided"), escaped(finding.Text))
	}
}
