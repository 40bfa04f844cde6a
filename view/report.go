package view

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/internal/secret"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// maxReport is in bytes, and so within the 65,536 characters that GitHub takes in a pull request.
const maxReport = 65_000

// Report writes the proof of a goal as Markdown for a pull request. Commands'
// output is left out unless asked for. files is nil if they are not known.
func Report(g *goal.Goal, withOutput bool, files *Files, masker *secret.Masker) string {
	if g == nil {
		return NoGoal
	}
	report := masker.Mask(reportOf(g, withOutput, files, true))
	if len(report) > maxReport {
		report = masker.Mask(reportOf(g, withOutput, files, false))
	}
	if len(report) > maxReport {
		report = cutMarkdown(report, maxReport)
	}
	return withoutLocalPaths(report, g.Origin.Dir)
}

var reportStart = regexp.MustCompile(`\A## Goal (verified(, with \d+ (accepted )?gaps?|, but changed since)?|not complete: [a-z\d\\_ ']+)\n\n> `)

// IsReport reports whether a file's content is a report that pi-goal wrote.
func IsReport(content string) bool { return reportStart.MatchString(content) }

// cutMarkdown ends a report at a line's end, and closes the code block and the fold that this may leave open.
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
	if strings.Contains(kept, "\n"+foldStart) {
		fence += "\n" + foldEnd + "\n"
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

// reportOf leads with what a reviewer needs: what was asked, what was proven and not, and each ruling.
func reportOf(g *goal.Goal, withOutput bool, files *Files, withEveryTask bool) string {
	var p page
	if g.State == goal.Complete {
		p.line("## Goal %s\n", passInWords(g, files))
	} else {
		p.line("## Goal not complete: %s\n", stopInWords(g))
	}
	p.quote(g.Objective)
	for _, gap := range g.Gaps() {
		label := "Not proven"
		if gap.Accepted {
			label += ", and accepted by the user"
		}
		p.line("\n**%s:** %s", label, escaped(GapInWords(gap)))
	}
	if hasChangedSincePass(g, files) {
		p.line("\n**Caution:** these files have changed since the audit: %s.", escaped(text.List(withOutputCounted(files.SinceAudit), ", ", someItems)))
	}
	if g.Unfinished() {
		p.reportStop(g, files)
	}
	if g.Audits.Last != nil {
		p.reportProof(g, *g.Audits.Last)
	}
	if g.HasMeasure() {
		p.line("\n**Measure:** %s", escapedInLine(series(g)+bestAndTarget(g)))
	}
	if answer := judgedAnswer(g); answer != "" {
		p.line("\n### Answer\n")
		p.quote(answer)
	}
	p.reportRulings(g)
	p.reportAmendments(g)
	p.reportDetails(g, withOutput, files, withEveryTask)
	return p.text()
}

// reportStop writes what the headline leaves out of why the goal has stopped.
func (p *page) reportStop(g *goal.Goal, files *Files) {
	// The further lines of a detail may hold a command with this machine's paths.
	if detail := cmp.Or(g.Worker.Handover, text.FirstLine(stopDetail(g))); detail != "" {
		p.line("\n%s", escaped(detail))
	}
	switch {
	case g.Audits.Last == nil:
	case g.AuditIsOfOtherFiles():
		restored := g.Timeline.Current()
		p.line("\n**Caution:** the audit below is of other files. These are checkpoint %s: %s.", escaped(restored.ID), escaped(resultOfFiles(g, restored)))
	case g.Audits.IsAmended || !areJudged(g, files):
		p.line("\n**Caution:** the goal or its files have changed since the audit below.")
	}
}

// reportProof writes what an audit has shown by running, and the evaluator's remarks.
func (p *page) reportProof(g *goal.Goal, a goal.Audited) {
	for _, fault := range faultsForUser(a) {
		p.line("\n**The audit failed:** %s", escaped(fault))
	}
	if proof := proven(g, a); proof != "" {
		p.line("\n**Shown by running the tests:** %s.", escaped(proof))
	}
	if a.Blind != "" {
		p.line("\n**Caution:** %s", escaped(a.Blind))
	}
	if a.Ruling != nil && a.Ruling.Summary != "" && a.Ruling.Summary != a.Ruling.Point("R1").Reason {
		p.line("\n**The evaluator's remarks:** %s", escaped(a.Ruling.Summary))
	}
}

var (
	metWords      = map[ruling.Met]string{ruling.Yes: "yes", ruling.No: "**no**", ruling.Unknown: "**cannot tell**", ruling.Skip: "left out"}
	harmlessWords = map[ruling.Met]string{ruling.Yes: "ruled harmless", ruling.No: "**upheld**"}
)

// reportRulings sets each requirement and each finding beside the evaluator's ruling on it.
func (p *page) reportRulings(g *goal.Goal) {
	if g.Audits.Last == nil || g.Audits.Last.Ruling == nil {
		if further := g.Requirements()[1:]; len(further) > 0 {
			p.line("\n### Requirements\n\nThe evaluator has not ruled on these.\n")
			p.requirementList(further)
		}
		return
	}
	ruling := g.Audits.Last.Ruling
	p.line("\n### %s\n", strings.TrimSuffix("Requirements: "+countMet(ruling), ": "))
	isReworded := !slices.Equal(ruling.Criteria, g.Requirements())
	p.line("| | Asked for | Met | The evaluator's reason |\n|---|---|---|---|")
	for i, requirement := range ruling.Criteria {
		asked := requirement.Text
		if i == 0 && asked == g.Objective {
			asked = "The objective"
		}
		point := ruling.Point(requirement.ID)
		p.line("| %s | %s | %s | %s |", escaped(requirement.ID), escaped(asked), metWords[point.Met], reasonWithCites(point))
	}
	if isReworded {
		p.line("\nThe goal has been reworded since that ruling. It now asks for:\n")
		p.requirementList(g.Requirements())
	}
	if len(ruling.Findings) > 0 {
		p.line("\n### Findings\n\nThese are doubts that pi-goal raised, and that the evaluator ruled on.\n")
	}
	for _, finding := range ruling.Findings {
		point := ruling.Point(finding.ID)
		p.line("- %s: %s\n  - %s: %s", escaped(finding.ID), escaped(finding.Text), cmp.Or(harmlessWords[point.Met], "**undecided**"), reasonWithCites(point))
	}
}

func (p *page) requirementList(requirements []ruling.Requirement) {
	for _, requirement := range requirements {
		p.line("- %s: %s", escaped(requirement.ID), escaped(requirement.Text))
	}
}

func reasonWithCites(point ruling.Point) string {
	if len(point.Cites) == 0 {
		return escaped(markedReason(point.Reason, point.Traced))
	}
	return escaped(markedReason(point.Reason, point.Traced) + " (cites " + strings.Join(point.Cites, ", ") + ")")
}

func (p *page) quote(words string) {
	for line := range strings.SplitSeq(text.Plain(words), "\n") {
		p.line("> %s  ", escaped(line))
	}
}

// reportAmendments lists how the user has changed what was asked.
func (p *page) reportAmendments(g *goal.Goal) {
	var list page
	if g.Objective != g.Origin.Objective {
		list.line("- The objective was at first: %s", escaped(text.Line(g.Origin.Objective, maxParagraph)))
	}
	if g.Amendments.Plans != "" {
		list.line("- The user accepted the plan as it stood later in the goal.")
	}
	if g.Amendments.Rebaselines > 0 {
		list.line("- The user accepted changes to protected files with `--rebaseline` (%s).", text.Count(g.Amendments.Rebaselines, "time"))
	}
	for _, check := range g.Amendments.DroppedChecks {
		when := ""
		if check.Failed {
			when = " after it had failed"
		}
		list.line("- The user took out the check %s%s.", code(check.Command), when)
	}
	for _, title := range testrun.Titles(g.Tests.AcceptedRed.All()) {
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
	if g.Audits.Last != nil && g.Audits.Last.Ruling != nil {
		messages = g.Audits.Last.Ruling.Messages
	}
	questions := goal.QuestionsBefore(messages, g.Worker.Exchanges)
	for i, message := range messages {
		if questions[i] == "" {
			p.line("- U%d, the user's message: %s", i+1, escaped(message))
		} else {
			p.line("- The worker asked: %s\n  - U%d, the user's reply: %s", escaped(questions[i]), i+1, escaped(message))
		}
	}
	for _, exchange := range g.Worker.Exchanges {
		if !slices.Contains(questions, exchange.Question) {
			p.line("- The worker asked: %s\n  - The user's reply: %s", escaped(exchange.Question), escaped(exchange.Reply))
		}
	}
}
