package workspace

import (
	"context"
	"os"
	"strings"

	"pi-goal/internal/project"
	"pi-goal/internal/secret"
)

// maxSearchedFolders bounds the search under each top-level folder, so that one vast tree hides no other's files.
const maxSearchedFolders = 5000

// Secrets returns the values of the project's credential files as they are now, ignored or not. It needs no git.
// The search goes by depth. Of a folder that was installed or built, it reads only the top.
func (w *Workspace) Secrets(ctx context.Context) []secret.Value {
	if w.refusal != nil {
		return nil
	}
	var files []secret.File
	foldersUnder := map[string]int{}
	for queue := []string{""}; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		goesDeeper := !project.IsOutputFolder(strings.TrimSuffix(queue[0], "/"))
		for _, name := range w.entriesOf(queue[0]) {
			isFolder := strings.HasSuffix(name, "/")
			top, _, _ := strings.Cut(name, "/")
			switch {
			case isFolder && goesDeeper && foldersUnder[top] < maxSearchedFolders:
				foldersUnder[top]++
				queue = append(queue, name)
			case !isFolder && secret.MayHoldValues(name):
				files = append(files, secret.File{Path: name, Content: w.readSmall(ctx, name)})
			}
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
