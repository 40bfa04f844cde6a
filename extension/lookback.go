package extension

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/rpc"
	"pi-goal/internal/text"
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
	g := p.branch.Goal
	to, err := g.Checkpoint(cmp.Or(r.Argument, goal.StartCheckpoint))
	if err != nil {
		return fail(err)
	}
	keeper := p.newKeeper()
	return whileUnchanged(p, func(ctx context.Context) (orders, error) {
		if r.Argument == "" {
			to = keeper.last
			if now := keeper.keep(ctx); now.event != nil {
				to.Kept = now.event.Kept
			} else if now.Fingerprint != to.Fingerprint {
				return orders{}, errors.New("the files cannot be read, or cannot be kept in pi-goal's cache")
			}
		}
		patch, leftOut, err := keeper.files.Patch(ctx, keeper.start.Kept, to.Kept)
		return orders{Text: view.Diff(patch, leftOut)}, err
	})
}

// report shows the report, or writes it to the file that --to names.
func (p *plugin) report(r request) rpc.Answer[orders] {
	if p.branch.Goal == nil {
		return order(orders{Text: view.Report(nil, false)})
	}
	g := p.branch.Goal.Clone()
	keeper := p.newKeeper()
	return whileUnchanged(p, func(ctx context.Context) (orders, error) {
		report := view.ReportWith(g, false, keeper.changesAt(ctx, g.Reported().Kept, ""))
		if r.Argument == "" {
			return orders{Text: report}, nil
		}
		name := r.Argument
		if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
			home, _ := os.UserHomeDir()
			name = filepath.Join(home, rest)
		} else if !filepath.IsAbs(name) {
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
