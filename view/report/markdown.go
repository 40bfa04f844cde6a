// Package report writes a goal down for readers outside the session: as Markdown for a pull request, and as JSON for scripts.
package report

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/secret"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// page lets this package add its own methods to [view.Page].
type page struct {
	view.Page
	// isForScreen leaves out what only a browser can draw: the fold and the graph.
	isForScreen bool
	withOutput  bool // of the commands
	// countsTasks gives only the number of the tasks, for a report that would be too long.
	countsTasks bool
}

// maxSize is in bytes, and so within the 65,536 characters that GitHub takes in a pull request.
const maxSize = 65_000

// Markdown writes the proof of a goal as Markdown for a pull request. Commands'
// output is left out unless asked for. files is nil if they are not known.
func Markdown(g *goal.Goal, withOutput bool, files *view.Files, masker *secret.Masker) string {
	return (&page{withOutput: withOutput}).report(g, files, masker)
}

// ForScreen is [Markdown] for a terminal that renders it.
func ForScreen(g *goal.Goal, files *view.Files, masker *secret.Masker) string {
	return (&page{isForScreen: true}).report(g, files, masker)
}

func (p *page) report(g *goal.Goal, files *view.Files, masker *secret.Masker) string {
	if g == nil {
		return view.NoGoal
	}
	if files != nil {
		// A subject comes straight from git, and a secret in it is no longer recognised once its spaces are squeezed.
		masked := *files
		masked.Commits = secret.Masked(masker, files.Commits)
		files = &masked
	}
	report := masker.Mask(p.render(g, files))
	if len(report) > maxSize {
		p.Reset()
		p.countsTasks = true
		report = masker.Mask(p.render(g, files))
	}
	if len(report) > maxSize {
		report = cutMarkdown(report, maxSize)
	}
	return withoutLocalPaths(report, g.Origin.Dir)
}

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

// withPathAs replaces dir wherever it is a whole path or begins one, whether or not it has been escaped for Markdown.
func withPathAs(report, dir, replacement string) string {
	if len(dir) <= len("/") {
		return report
	}
	// A short folder, such as /app, is also a part of other paths and words.
	whole := regexp.MustCompile(`(^|[^\w./])(` + regexp.QuoteMeta(dir) + "|" + regexp.QuoteMeta(escaped(dir)) + `)([^\w-]|$)`)
	return whole.ReplaceAllString(report, "${1}"+replacement+"${3}")
}

// render leads with what a reviewer needs: what was asked, what was proven and not, and each ruling.
func (p *page) render(g *goal.Goal, files *view.Files) string {
	if g.State == goal.Complete {
		p.Line("## Goal %s\n", view.PassInWords(g, files))
	} else {
		p.Line("## Goal not complete: %s\n", view.StopInWords(g))
	}
	p.quote(g.Objective)
	for _, gap := range g.Gaps() {
		label := "Not proven"
		if gap.Accepted {
			label += ", and accepted by the user"
		}
		p.Line("\n**%s:** %s", label, escaped(view.GapInWords(gap)))
	}
	if view.HasChangedSincePass(g, files) {
		p.Line("\n**Caution:** these files have changed since the audit: %s.", escaped(text.List(view.PathNames(files.SinceAudit), ", ", view.SomeItems)))
	}
	if g.Unfinished() {
		p.stop(g, files)
	}
	if g.Audits.Last != nil {
		p.proof(g, *g.Audits.Last)
	}
	if g.HasMeasure() {
		p.Line("\n**Measure:** %s", escapedInLine(view.Series(g)+view.BestAndTarget(g)))
		if control := view.ControlInWords(g.Values.Latest()); control != "" {
			p.Line("\n**Compared** %s", escapedInLine(control))
		}
	}
	if answer := view.JudgedAnswer(g); answer != "" {
		p.Line("\n### Answer\n")
		p.quote(answer)
	}
	p.rulings(g)
	p.amendments(g)
	p.commits(files)
	p.details(g, files)
	return p.Text()
}

// commits lists the commits that were made during the goal. files may be nil.
func (p *page) commits(files *view.Files) {
	const maxListed = 50
	if files == nil || len(files.Commits) == 0 {
		return
	}
	var items []string
	for _, commit := range files.Commits {
		items = append(items, escaped(text.Line(commit, view.MaxOneLine)))
	}
	p.Line("\n### Commits\n\n- %s", text.List(items, "\n- ", maxListed))
}

// stop writes why the goal has stopped, as far as the headline does not say so, and warns if the last audit is out of date.
func (p *page) stop(g *goal.Goal, files *view.Files) {
	// The further lines of a detail may hold a command with this machine's paths.
	if detail := cmp.Or(g.Worker.Handover, text.FirstLine(view.StopDetail(g))); detail != "" {
		p.Line("\n%s", escaped(detail))
	}
	switch {
	case g.Audits.Last == nil:
	case g.AuditIsOfOtherFiles():
		restored := g.Timeline.Current()
		p.Line("\n**Caution:** the audit below is of other files. These are checkpoint %s: %s.", escaped(restored.ID), escaped(view.ResultOfFiles(g, restored)))
	case g.Audits.IsAmended || !view.AreFilesJudged(g, files):
		p.Line("\n**Caution:** the goal or its files have changed since the audit below.")
	}
}

// proof writes what an audit has shown by running, and the evaluator's remarks.
func (p *page) proof(g *goal.Goal, a goal.Audited) {
	for _, fault := range a.Unmet().Faults {
		p.Line("\n**The audit failed:** %s", escaped(view.FaultForUser(fault)))
	}
	if proof := view.ProofInWords(g, a); proof != "" {
		p.Line("\n**Proof:** %s.", escaped(proof))
	}
	if a.Blind != "" {
		p.Line("\n**Caution:** %s", escaped(a.Blind))
	}
	if a.Ruling == nil {
		return
	}
	isInTable := a.Ruling.Summary == a.Ruling.Point("R1").Reason
	if a.Ruling.Summary != "" && !isInTable {
		p.Line("\n**The evaluator's summary:** %s", escaped(a.Ruling.Summary))
	}
	for _, remark := range a.Ruling.Remarks {
		p.Line("\n**A minor defect:** %s", escaped(remark))
	}
}
