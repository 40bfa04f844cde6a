package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/internal/number"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file writes the part of a report that is folded away.

const (
	foldStart = "<details>\n<summary>Files, terms, tasks, evidence and spend</summary>"
	foldEnd   = "</details>"
)

func (p *page) details(g *goal.Goal, files *view.Files) {
	if !p.isForScreen {
		p.Line("\n%s", foldStart)
		defer p.Line("\n%s", foldEnd)
	}
	p.changedFiles(g, files)
	p.contract(g)
	if !p.countsTasks {
		p.tasks(g)
	} else if g.Tasks.Len() > 0 {
		p.Line("\n### Tasks\n\n%s done. They are too many to list here.", view.TasksDone(g))
	}
	p.evidence(g)
	if last := lastRuling(g); last != nil {
		p.Line("\nThe evaluator was %s. `pi-goal verify` tells whether a checkout still holds the audited files (fingerprint %s).",
			code(last.Model), code(cmp.Or(string(g.Audits.Last.Fingerprint), "unknown")))
		if last.SawAllCode() {
			p.Line("The evaluator was shown the changed code in full (%s). Deleted, generated and data files, and large changes to whitespace alone, may only have been named.", text.Count(last.Lines, "line"))
		}
	}
	p.values(g)
	p.rounds(g)
	p.Line("\n### Spend\n\n%s", escaped(view.TotalSpent(g, time.Time{})))
}

func (p *page) contract(g *goal.Goal) {
	p.Line("\n### Terms\n")
	for _, check := range g.Checks {
		p.Line("- Check: %s", code(check))
	}
	for _, suite := range g.Suites() {
		p.Line("- Tests that must still pass if they did before: %s", code(g.Tests.CommandOf(suite)))
	}
	if g.Since != "" {
		p.Line("- Covers all changes since %s (commit %s).", code(g.Since), code(fmt.Sprintf("%.12s", g.Origin.Baseline.Commit)))
	}
	if g.KeepTests {
		p.Line("- The original tests must pass on the new code.")
	}
	if g.FailFirst {
		p.Line("- The new tests are also run on the original code.")
	}
	for _, glob := range g.Protect {
		p.Line("- Protected: %s", code(glob))
	}
	for _, glob := range g.Ignore {
		p.Line("- Not verified, because it changes by itself: %s", code(glob))
	}
	p.Line("- Evaluator: %s", escaped(view.EvaluatorInWords(g.Contract)))
}

func (p *page) changedFiles(g *goal.Goal, files *view.Files) {
	const maxListed = 100
	if files == nil || len(files.Changed) == 0 {
		return
	}
	p.Line("\n### Changed files\n")
	own := view.OwnChanges(g, files)
	listed := own
	var crowded view.FolderCounts
	if len(own) > maxListed {
		listed, crowded = view.WithoutCrowdedFolders(own)
	}
	for _, file := range listed[:min(len(listed), maxListed)] {
		p.Line("- %s (%s)", code(file.Path), file.Kind)
	}
	if more := len(listed) - maxListed; more > 0 {
		p.Line("- and %d more", more)
	}
	for _, folder := range crowded.Names() {
		p.Line("- %s", escaped(folder))
	}
	if others := len(files.Changed) - len(own); others > 0 {
		p.Line("- Left out: %s that only others' commits changed.", text.Count(others, "file"))
	}
}

func (p *page) rounds(g *goal.Goal) {
	const maxListed = 100
	if g.Rounds < 2 || g.HasMeasure() {
		return
	}
	p.Line("\n### Rounds\n")
	if g.Rounds > maxListed {
		p.Line("The last %d of %d:\n", maxListed, g.Rounds)
	}
	for _, round := range view.LastRounds(g, maxListed) {
		p.Line("- Round %s", round)
	}
}

func (p *page) tasks(g *goal.Goal) {
	if g.Tasks.Len() == 0 {
		return
	}
	p.Line("\n### Tasks")
	if !p.isForScreen {
		p.mermaid(g)
	}
	p.Line("\n| Task | State | Proven by |\n|---|---|---|")
	for _, task := range g.Tasks.InDependencyOrder() {
		var contract []string
		if task.Check != "" {
			contract = append(contract, inTableCell(code(task.Check)))
		}
		if task.Review != "" {
			contract = append(contract, "review: "+escaped(task.Review))
		}
		if last := g.Rulings.Last(task.ID); last != nil && task.Review != "" {
			contract = append(contract, reviewRuling(last, task.Review))
		}
		p.Line("| %s | %s | %s |", escaped(view.WithDetail(task.ID, ": ", task.Title)), escaped(view.TaskStanding(g, task)), strings.Join(contract, "; "))
	}
}

// reviewRuling gives the last ruling on a task's review. If the review has been reworded since, it quotes the earlier wording.
func reviewRuling(last *ruling.Ruling, review string) string {
	words := fmt.Sprintf("ruled %s: %s", last.Verdict(), escaped(last.Point("R1").Reason))
	for _, criterion := range last.Criteria {
		if criterion.Text != review {
			return fmt.Sprintf("not ruled on in these words; the earlier review “%s” was %s", escaped(criterion.Text), words)
		}
	}
	return words
}

// evidence lists what the last ruling was given, under the numbers that it cites.
// Without a ruling it lists the latest run of each check.
func (p *page) evidence(g *goal.Goal) {
	exhibits := g.Exhibits()
	if last := lastRuling(g); last != nil {
		exhibits = last.Exhibits
	}
	if len(exhibits) == 0 {
		return
	}
	p.Line("\n### Evidence\n\n| | Command | Written by | Result | On files |\n|---|---|---|---|---|")
	for i, exhibit := range exhibits {
		files := fmt.Sprintf("%.12s", cmp.Or(exhibit.Fingerprint, "unknown"))
		if exhibit.Fingerprint != "" && g.Audits.Last != nil && exhibit.Fingerprint == g.Audits.Last.Fingerprint {
			files = "the audited files"
		}
		if exhibit.Trial != "" {
			files = view.FilesOfTrial(exhibit.Trial)
		}
		if exhibit.Before {
			files = "the files before the work"
		}
		p.Line("| E%d | %s | %s | %s | %s |", i+1, inTableCell(code(exhibit.Command)), escaped(string(exhibit.Author)), escaped(exhibit.Result), escaped(files))
	}
	for i, exhibit := range exhibits {
		if p.withOutput && exhibit.Output != "" {
			fence := "```" + backticks(exhibit.Output)
			p.Line("\nOutput of E%d:\n\n%stext\n%s\n%s", i+1, fence, strings.TrimRight(text.Plain(exhibit.Output), "\n"), fence)
		}
	}
}

// values writes the table of a goal's measurements.
func (p *page) values(g *goal.Goal) {
	const maxListed = 100
	if !g.HasMeasure() {
		return
	}
	p.Line("\n### Measure\n\n%s must be %s.\n\n| Round | Value | Runs | Checkpoint |\n|---|---|---|---|", code(g.Measure), escaped(view.TargetInWords(g.Values.Target)))
	for i, v := range g.Values.All() {
		if i > 0 && i < len(g.Values.All())-maxListed {
			continue
		}
		round := fmt.Sprint(v.Round)
		if i == 0 {
			round = "start"
		}
		checkpoint, _ := g.CheckpointOfValue(v)
		result := view.ResultOfValue(g, v, goal.Score{}, checkpoint.UndoneTo != "")
		p.Line("| %s | %s | %s | %s |", round, escapedInLine(result), number.List(v.Samples), checkpoint.ID)
	}
}
