package workspace

import (
	"context"
	"os"
	"strings"

	"pi-goal/internal/project"
	"pi-goal/internal/secret"
)

// Secrets returns the values of the project's credential files as they are now, ignored or not. It needs no git.
// The search goes by depth, and leaves out what was installed or built.
func (w *Workspace) Secrets(ctx context.Context) []secret.Value {
	if w.refusal != nil {
		return nil
	}
	var files []secret.File
	queue := w.entriesOf("")
	for visited := 0; visited < min(len(queue), maxFiles) && ctx.Err() == nil; visited++ {
		name := queue[visited]
		folder, isFolder := strings.CutSuffix(name, "/")
		switch {
		case isFolder && !project.IsOutputFolder(folder):
			queue = append(queue, w.entriesOf(name)...)
		case !isFolder && secret.MayHoldValues(name):
			files = append(files, secret.File{Path: name, Content: w.readSmall(ctx, name)})
		}
	}
	return secret.Values(files)
}

// readSmall returns a small file's content, or else nil. It follows a link, since worktrees often share one .env that way.
func (w *Workspace) readSmall(ctx context.Context, name string) []byte {
	if info, err := os.Stat(w.Absolute(name)); err != nil || !info.Mode().IsRegular() || info.Size() > maxPrivateSize {
		return nil
	}
	content, _ := w.read(ctx, File{Path: name})
	return content
}
