package audit

import (
	"context"

	"pi-goal/audit/internal/evaluator"
	"pi-goal/internal/project"
	"pi-goal/internal/workspace"
)

// A changeSet is the workspace now, beside the goal's baseline.
type changeSet struct {
	files   Workspace
	now     scan
	base    workspace.Baseline
	list    []workspace.Change
	named   []mention // the files of the baseline that the objective names
	problem string    // why the two cannot be compared

	// Each of these is nil until it has been asked for.
	roles     []roleChange
	arrival   *arrival
	ownSuites []suite
	hadTests  map[string]bool // by folder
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
		if exists && (m.explicit || !c.base.IsPinned(m.path)) {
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
func (c *changeSet) readNamed(ctx context.Context) []evaluator.NamedFile {
	var named []evaluator.NamedFile
	for _, m := range c.named {
		file, _ := c.base.Find(m.path)
		// The diff shows a source file that the work has changed.
		if current, _ := c.now.Find(m.path); current != file && !m.explicit && project.IsSource(m.path) {
			continue
		}
		if content, err := asText(m.path, keptContent(ctx, c.files, file)); err == nil {
			named = append(named, evaluator.NamedFile{Path: m.path, Text: content})
		}
	}
	return named
}
