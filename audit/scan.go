package audit

import (
	"context"
	"os"

	"pi-goal/goal"
	"pi-goal/internal/hashes"
	"pi-goal/internal/project"
	"pi-goal/internal/workspace"
)

// This file scans the workspace, and gives access to the files of a scan or a baseline.

// A scan is the state of the workspace at one point in time. If scanning failed, the snapshot is empty and problem says why.
type scan struct {
	workspace.Snapshot
	exact   hashes.Exact
	problem string
}

func (a *Auditor) scanFiles(ctx context.Context) scan {
	snapshot, err := a.Workspace.Scan(ctx)
	if err != nil {
		return scan{problem: "The files cannot be fingerprinted: " + err.Error() + "."}
	}
	return scan{Snapshot: snapshot, exact: snapshot.Exact()}
}

// Observe returns the workspace's fingerprint, and any changes to protected files.
func (a *Auditor) Observe(ctx context.Context) (goal.Observation, error) {
	return a.observe(ctx, a.scanFiles(ctx)), ctx.Err()
}

func (a *Auditor) observe(ctx context.Context, now scan) goal.Observation {
	return goal.Observation{Fingerprint: now.Fingerprint, Violations: a.violations(ctx, now)}
}

// changedPaths lists the files that are known to differ between two scans.
func changedPaths(before, after scan) []string {
	if before.problem != "" || after.problem != "" || before.exact == after.exact {
		return nil
	}
	return workspace.Paths(workspace.Compare(before.Files, after.Files))
}

// reader returns a function that reads the files of the latest scan. It is not affected by later scans.
func (r *auditRun) reader(ctx context.Context) project.Reader {
	now := r.now
	return func(name string) []byte {
		file, ok := now.Find(name)
		if !ok {
			return nil
		}
		// A read fails only once ctx has ended, which the caller notices.
		content, _ := r.Workspace.Read(ctx, file)
		return content
	}
}

// currentTree returns the files of the latest scan.
func (r *auditRun) currentTree(ctx context.Context) project.Tree {
	return treeOf(r.Workspace, r.now.Snapshot, r.reader(ctx))
}

// trace follows commands through the scripts of the latest scan, starting in the goal's folder.
func (r *auditRun) trace(ctx context.Context, commands ...string) project.Reach {
	return project.Trace(r.currentTree(ctx), r.Workspace.Prefix(), commands...)
}

// originalTree returns the files of the baseline. A file that has not changed is read in place, which needs no git.
func (r *auditRun) originalTree(ctx context.Context) project.Tree {
	now := r.now
	base := r.currentChanges(ctx).base
	tree := keptTree(ctx, r.Workspace, base)
	readKept := tree.Read
	readCurrent := r.reader(ctx)
	tree.Read = func(name string) []byte {
		old, _ := base.Find(name)
		if current, exists := now.Find(name); exists && current == old {
			return readCurrent(name)
		}
		return readKept(name)
	}
	return tree
}

// keptTree returns the files of a baseline, and reads each from the store only once.
func keptTree(ctx context.Context, files Workspace, base workspace.Baseline) project.Tree {
	contents := map[string][]byte{}
	return treeOf(files, base.Snapshot, func(name string) []byte {
		file, exists := base.Find(name)
		if _, isRead := contents[name]; exists && !isRead {
			contents[name] = keptContent(ctx, files, file)
		}
		return contents[name]
	})
}

func treeOf(files Workspace, snapshot workspace.Snapshot, read project.Reader) project.Tree {
	tree := project.Tree{Read: read, Disk: os.DirFS(files.Root()), Paths: make([]string, len(snapshot.Files))}
	for i, file := range snapshot.Files {
		tree.Paths[i] = file.Path
	}
	return tree
}

// keptContent returns the stored content of a file, or nil if it cannot be read.
func keptContent(ctx context.Context, files Workspace, file workspace.File) (content []byte) {
	_ = files.ReadKept(ctx, []workspace.File{file}, func(_ int, kept []byte) error {
		content = kept
		return nil
	})
	return content
}
