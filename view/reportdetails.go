package view

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/internal/text"
)

// This file writes the part of a report that is folded away.

const (
	foldStart = "<details>\n<summary>Files, contract, tasks, evidence and spend</summary>"
	foldEnd   = "</details>"
)

func (p *page) reportDetails(g *goal.Goal, withOutput bool, files *Files, withEveryTask bool) {
	p.line("\n%s", foldStart)
	p.reportFiles(g, files)
	p.reportContract(g)
	if withEveryTask {
		p.reportTasks(g)
	} else if g.Tasks.Len() > 0 {
		p.line("\n### Tasks\n\n%s done. They are too many to list here.", tasksDone(g))
	}
	p.reportEvidence(g, withOutput)
	if a := g.Audits.Last; a != nil && a.Ruling != nil {
		p.line("\nRuled by %s on files with the fingerprint %s. `pi-goal verify` tells whether a checkout still has it.",
			code(a.Ruling.Model), code(cmp.Or(string(a.Fingerprint), "unknown")))
	}
	p.reportValues(g)
	p.reportRounds(g)
	p.line("\n### Spend\n\n%s\n\n%s", escaped(spent(g, time.Time{})), foldEnd)
}

func (p *page) reportContract(g *goal.Goal) {
	p.line("\n### Contract\n")
	for _, check := range g.Checks {
		p.line("- Check: %s", code(check))
	}
	for _, suite := range g.Suites() {
		p.line("- Tests that must not get worse: %s", code(g.Tests.CommandOf(suite)))
	}
	if g.Since != "" {
		p.line("- Covers all changes since %s (commit %s).", code(g.Since), code(fmt.Sprintf("%.12s", g.Origin.Baseline.Commit)))
	}
	if g.KeepTests {
		p.line("- The original tests must pass on the new code.")
	}
	if g.FailFirst {
		p.line("- The new tests are also run on the original code.")
	}
	for _, glob := range g.Protect {
		p.line("- Protected: %s", code(glob))
	}
	for _, glob := range g.Ignore {
		p.line("- Not vouched for, as it changes by itself: %s", code(glob))
	}
	p.line("- Evaluator: %s", escaped(evaluatorOf(g.Contract)))
}

func (p *page) reportFiles(g *goal.Goal, files *Files) {
	const maxListed = 100
	if files == nil || len(files.Changed) == 0 {
		return
	}
	p.line("\n### Changed files\n")
	own := ownChanges(g, files)
	listed := own
	var crowded folderCounts
	if len(own) > maxListed {
		listed, crowded = withoutCrowdedFolders(own)
	}
	for _, file := range listed[:min(len(listed), maxListed)] {
		p.line("- %s (%s)", code(file.Path), file.Kind)
	}
	if more := len(listed) - maxListed; more > 0 {
		p.line("- and %d more", more)
	}
	for _, folder := range crowded.names() {
		p.line("- %s", escaped(folder))
	}
	if others := len(files.Changed) - len(own); others > 0 {
		p.line("- Left out: %s that only others' commits changed.", text.Count(others, "file"))
	}
}

func (p *page) reportRounds(g *goal.Goal) {
	const maxListed = 100
	if g.Rounds < 2 || g.HasMeasure() {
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

func (p *page) reportTasks(g *goal.Goal) {
	if g.Tasks.Len() == 0 {
		return
	}
	p.line("\n### Tasks\n")
	p.mermaid(g)
	p.line("\n| Task | State | Contract |\n|---|---|---|")
	for _, task := range g.Tasks.InDependencyOrder() {
		var contract []string
		if task.Check != "" {
			contract = append(contract, cell(code(task.Check)))
		}
		if task.Review != "" {
			contract = append(contract, "review: "+escaped(task.Review))
		}
		if ruling := g.Rulings.Last(task.ID); ruling != nil && task.Review != "" {
			contract = append(contract, reviewRuling(ruling, task.Review))
		}
		p.line("| %s | %s | %s |", escaped(strings.TrimSuffix(task.ID+": "+task.Title, ": ")), escaped(standing(g, task)), strings.Join(contract, "; "))
	}
}

// reviewRuling gives the last ruling on a task's review, with the words that it was on if those have changed since.
func reviewRuling(ruled *ruling.Ruling, review string) string {
	words := fmt.Sprintf("ruled %s: %s", ruled.Verdict(), escaped(ruled.Point("R1").Reason))
	for _, criterion := range ruled.Criteria {
		if criterion.Text != review {
			return fmt.Sprintf("not ruled on in these words; the earlier review “%s” was %s", escaped(criterion.Text), words)
		}
	}
	return words
}

// reportEvidence lists what the last ruling was given, under the numbers that it cites.
// Without a ruling it lists the latest run of each check.
func (p *page) reportEvidence(g *goal.Goal, withOutput bool) {
	exhibits := g.Exhibits()
	if g.Audits.Last != nil && g.Audits.Last.Ruling != nil {
		exhibits = g.Audits.Last.Ruling.Exhibits
	}
	if len(exhibits) == 0 {
		return
	}
	p.line("\n### Evidence\n\n| | Command | Written by | Result | On files |\n|---|---|---|---|---|")
	for i, e := range exhibits {
		files := fmt.Sprintf("%.12s", cmp.Or(e.Fingerprint, "unknown"))
		if e.Trial != "" {
			files = FilesOfTrial(e.Trial)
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
