package audit

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"pi-goal/audit/internal/evaluator"
	"pi-goal/audit/internal/findings"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// No dossier holds more than this of one file's patch, or of all of them, in bytes.
// Past the second limit, each further patch keeps only its start.
const (
	maxPatch   = 100 << 10
	maxPatches = 4 << 20
	minPatch   = 200
)

// A changeSet is the workspace now, beside the goal's baseline.
type changeSet struct {
	files   Workspace
	now     scan
	base    workspace.Baseline
	list    []workspace.Change
	named   []mention // the files of the baseline that the objective names
	problem string    // why the two cannot be compared
}

// compare lists the changes since the baseline.
func (a *Auditor) compare(ctx context.Context, now scan) *changeSet {
	c := &changeSet{files: a.Workspace, now: now, problem: now.problem}
	if c.problem != "" {
		return c
	}
	cause := a.Goal.Baseline.Problem
	if cause == "" {
		if err := c.load(ctx, a.Goal.Baseline.ID); err != nil {
			cause = err.Error()
		}
	}
	if cause != "" {
		c.problem = "There is no baseline to compare with: " + cause + "."
		return c
	}
	for _, m := range mentions(a.Workspace, a.Goal.Objective) {
		_, exists := c.base.Find(m.path)
		if exists && (m.explicit || !c.isPinned(m.path)) {
			c.named = append(c.named, m)
		}
	}
	return c
}

func (c *changeSet) load(ctx context.Context, baselineID string) (err error) {
	c.base, err = c.files.Load(ctx, baselineID)
	if err != nil {
		return err
	}
	c.list, err = c.files.Since(ctx, c.base, c.now.Snapshot, nil)
	return err
}

// currentContent returns a file of the workspace, or nil if it is not there or cannot be read.
func (c *changeSet) currentContent(ctx context.Context, path string) []byte {
	file, ok := c.now.Find(path)
	if !ok {
		return nil
	}
	content, _ := c.files.Read(ctx, file)
	return content
}

// specifications lists the named files that say what to do.
func (c *changeSet) specifications() []string {
	var paths []string
	for _, m := range c.named {
		if m.spec {
			paths = append(paths, m.path)
		}
	}
	return paths
}

// readNamed returns the text files that the objective names, as they stood at the start.
func (c *changeSet) readNamed(ctx context.Context) ([]evaluator.NamedFile, error) {
	files := make([]workspace.File, len(c.named))
	for i, m := range c.named {
		files[i], _ = c.base.Find(m.path)
	}
	var named []evaluator.NamedFile
	err := c.files.ReadKept(ctx, files, func(i int, content []byte) error {
		if workspace.IsText(content) {
			named = append(named, evaluator.NamedFile{Path: files[i].Path, Text: string(content)})
		}
		return nil
	})
	return named, err
}

// readChanges returns the diff, and calls visit with each changed file that may be shown.
// What people wrote comes ahead of what tools generated, which is the first to be cut.
func (c *changeSet) readChanges(ctx context.Context, visit func(findings.File)) ([]evaluator.Change, error) {
	old := make([]workspace.File, len(c.list))
	for i, change := range c.list {
		old[i] = change.Old
	}
	var written, generated []evaluator.Change
	room := maxPatches
	err := c.files.ReadKept(ctx, old, func(i int, before []byte) (err error) {
		file := findings.File{Change: c.list[i], Before: before}
		shown := evaluator.Change{Path: file.Path, Kind: string(file.Kind()), Patch: "(not shown: it is ignored, or lies behind a link)"}
		if c.mayShow(file.Change) {
			if file.Kind() != workspace.Removed {
				file.After, err = c.files.Read(ctx, file.New)
			}
			visit(file)
			shown.Patch = patch(file, min(maxPatch, max(room, minPatch)))
			room -= len(shown.Patch)
		}
		if project.IsGenerated(file.Path) {
			generated = append(generated, shown)
		} else {
			written = append(written, shown)
		}
		return cmp.Or(err, ctx.Err())
	})
	return slices.Concat(written, generated), err
}

// patch describes one file's change, in about limit bytes at most.
func patch(f findings.File, limit int) string {
	switch {
	case workspace.IsLarge(f.Before) || workspace.IsLarge(f.After):
		return "(not shown: it is too large)"
	case !workspace.IsText(f.Before) || !workspace.IsText(f.After):
		return fmt.Sprintf("(binary, from %d to %d bytes)", len(f.Before), len(f.After))
	case bytes.Equal(f.Before, f.After):
		return fmt.Sprintf("(%d bytes, mode %o)", len(f.After), f.New.Mode)
	}
	_, hunks, _ := strings.Cut(string(diff.Diff("a", f.Before, "b", f.After)), "+++ b\n")
	if f.New.IsLink() {
		hunks = "(a symbolic link)\n" + hunks
	}
	if len(hunks) <= limit {
		return hunks
	}
	return fmt.Sprintf("%s\n(cut: the whole change has %d lines; read the file)", text.Head(hunks, limit), strings.Count(hunks, "\n"))
}
