package extension

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"pi-goal/goal"
	"pi-goal/internal/rpc"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/view"
)

// This file serves the commands that look back on the work, and change nothing of the goal.

func (p *plugin) status() rpc.Answer[orders] {
	return rpc.Then(p.refreshFiles(false), func(struct{}, error) rpc.Answer[orders] {
		return order(orders{Text: view.Status(p.branch.Goal, p.live())})
	})
}

// diff shows the changes from the start to a checkpoint, or to the files as they are.
func (p *plugin) diff(r request) rpc.Answer[orders] {
	from, to, err := p.branch.Goal.DiffRange(r.Argument)
	if err != nil {
		return fail(err)
	}
	files := p.workspaceOf(p.branch.Goal.Dir)
	return whileUnchanged(p, func(ctx context.Context) (orders, error) {
		patch, leftOut, err := files.Patch(ctx, from, to)
		return orders{Text: view.Diff(patch, leftOut)}, err
	})
}

// report shows the report, or writes it to the file that --to names.
func (p *plugin) report(r request) rpc.Answer[orders] {
	if p.branch.Goal == nil {
		return order(orders{Text: view.Report(nil, false)})
	}
	g := p.branch.Goal.Clone()
	files := p.workspaceOf(g.Dir)
	return whileUnchanged(p, func(ctx context.Context) (orders, error) {
		// If the cache has lost the checkpoints, the report lists no files.
		changes, _ := files.Between(ctx, g.Baseline.ID, g.Reported().Kept)
		report := view.ReportWith(g, false, view.FilesOf(changes))
		if r.Argument == "" {
			return orders{Text: report}, nil
		}
		name := workspace.ExpandHome(r.Argument)
		if !filepath.IsAbs(name) {
			name = filepath.Join(r.Dir, name)
		}
		return orders{Text: "The report is in " + text.Plain(name) + "."}, writeReport(name, report)
	})
}

// writeReport overwrites nothing but an earlier report.
func writeReport(name, report string) error {
	old, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the report cannot be written: %w", err)
	}
	if len(old) > 0 && !bytes.HasPrefix(old, []byte("## Goal ")) {
		return goal.Refusal(name + " exists and is no report, so it was left as it is. Name another file.")
	}
	if err := os.WriteFile(name, []byte(report+"\n"), 0o600); err != nil {
		return fmt.Errorf("the report cannot be written: %w", err)
	}
	return nil
}
