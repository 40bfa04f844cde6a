package extension

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"pi-goal/audit"
	"pi-goal/goal"
	"pi-goal/internal/hashes"
	"pi-goal/internal/refusal"
	"pi-goal/internal/workspace"
	"pi-goal/view"
	"pi-goal/view/report"
	"pi-goal/view/screen"
)

// report shows the report, or writes it to the file that --to names.
func (p *plugin) report(r request) (orders, error) {
	g, err := p.branch.Numbered(r.Goal)
	switch {
	case err != nil:
		return fail(err)
	case g == nil:
		return orders{Text: view.NoGoal}, nil
	case g == p.branch.Goal:
		g = p.shownGoal().Clone()
	}
	files := p.workspaceOf(g.Origin.Dir)
	masker := p.maskerOf(g)
	return whileUnchanged(p, func(ctx context.Context) (orders, error) {
		masker.Learn(files.Secrets(ctx))
		if r.Argument == "" && r.CanAsk {
			return orders{Text: report.ForScreen(g, reportedFiles(ctx, g, files, nil), masker), IsMarkdown: true}, nil
		}
		if r.Argument == "" {
			return orders{Text: report.Markdown(g, false, reportedFiles(ctx, g, files, nil), masker)}, nil
		}
		name := workspace.ExpandHome(r.Argument)
		if !filepath.IsAbs(name) {
			name = filepath.Join(r.Dir, name)
		}
		earlier, _ := os.Stat(name)
		markdown := report.Markdown(g, false, reportedFiles(ctx, g, files, earlier), masker)
		return orders{Text: screen.ReportWritten(name)}, writeReport(name, markdown)
	})
}

// writeReport overwrites nothing but an earlier report.
func writeReport(name, report string) error {
	old, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the report cannot be written: %w", err)
	}
	if len(old) > 0 && !view.IsReport(string(old)) {
		return refusal.Error(name + " exists and is no report, so it was left as it is. Name another file.")
	}
	if err := os.WriteFile(name, []byte(report+"\n"), 0o600); err != nil {
		return fmt.Errorf("the report cannot be written: %w", err)
	}
	return nil
}

// ReportedFiles tells, for a goal that was read from sessionFile, which files it changed and which have
// changed since it was verified. output is the file that the report goes to, and may be nil.
func ReportedFiles(ctx context.Context, g *goal.Goal, sessionFile string, output fs.FileInfo) *view.Files {
	files := openFiles(g.Origin.Dir, sessionFile)
	files.SetVolatile(audit.Volatile(files, g.Volatility()))
	return reportedFiles(ctx, g, files, output)
}

func reportedFiles(ctx context.Context, g *goal.Goal, files files, output fs.FileInfo) *view.Files {
	// Without the goal's checkpoints, as on another machine, nothing is known of its files.
	hasWork := len(g.Timeline.All()) > 1 || g.Since != ""
	if !hasWork || !files.IsKept(ctx, g.Reported().Kept) {
		return nil
	}
	changes, err := files.Between(ctx, g.Origin.Baseline.Kept, g.Reported().Kept)
	reported := view.FilesOf(changes)
	reported.Unlisted = err != nil
	now := trackerOf(g, files).inspect(ctx)
	reported.Commits = files.Log(ctx, g.Origin.Baseline.Commit, lastCommitOf(g, now.FileState))
	if !g.Unfinished() && now.changes != nil {
		reported.SinceAudit = slices.DeleteFunc(now.changes.SinceAudit, func(path string) bool {
			info, _ := os.Stat(filepath.Join(files.Root(), path))
			return os.SameFile(info, output)
		})
		if len(reported.SinceAudit) > 0 {
			reported.Fingerprint = now.Fingerprint
		}
	}
	return reported
}

// lastCommitOf returns the last commit that belongs to a goal. Once the files have moved on, HEAD may hold other work.
func lastCommitOf(g *goal.Goal, now hashes.FileState) hashes.Commit {
	switch {
	case now.Fingerprint == g.Reported().Fingerprint:
		return now.Commit
	case g.Commits.Last != nil:
		return g.Commits.Last.Head
	}
	return g.Reported().Commit
}
