package workspace

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"pi-goal/internal/project"
	"pi-goal/internal/secret"
)

// These bound the search, which is made for every audit. Each top-level folder has a limit of its own,
// so that one very large folder cannot keep the others from being searched.
const (
	maxEntriesOfFolder = 5000
	maxEntriesUnderTop = 50_000
)

// Secrets returns the values of the project's credential files as they are now, ignored or not. It needs no git.
func (w *Workspace) Secrets(ctx context.Context) []secret.Value {
	if w.forbidden != nil {
		return nil
	}
	var files []secret.File
	for _, name := range w.credentialFiles(ctx, maxEntriesUnderTop) {
		files = append(files, secret.File{Path: name, Content: w.readSmall(ctx, name)})
	}
	return secret.Values(files)
}

// credentialFiles searches breadth first, and stops in a top-level folder once it has seen limit entries there.
// It does not descend into the subfolders of an output folder, such as node_modules.
func (w *Workspace) credentialFiles(ctx context.Context, limit int) (found []string) {
	entriesUnder := map[string]int{}
	for queue := []string{"."}; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		folder := queue[0]
		top, _, _ := strings.Cut(folder, "/")
		if entriesUnder[top] >= limit {
			continue
		}
		goesDeeper := !project.IsOutputFolder(folder)
		for _, entry := range w.firstEntriesOf(folder) {
			entriesUnder[top]++
			switch name := path.Join(folder, entry.Name()); {
			case entry.Name() == ".git" || w.Skips(name):
			case entry.IsDir() && goesDeeper:
				queue = append(queue, name)
			case secret.MayHoldValues(name):
				found = append(found, name)
			}
		}
	}
	return found
}

// firstEntriesOf lists a folder, or only a part of it if it is very large.
func (w *Workspace) firstEntriesOf(folder string) []os.DirEntry {
	opened, err := os.Open(w.Absolute(folder))
	if err != nil {
		return nil
	}
	defer opened.Close()
	entries, _ := opened.ReadDir(maxEntriesOfFolder)
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

// readSmall returns a small file's content, or else nil. It follows a link, since worktrees often share one .env that way.
func (w *Workspace) readSmall(ctx context.Context, name string) []byte {
	if info, err := os.Stat(w.Absolute(name)); err != nil || !info.Mode().IsRegular() || info.Size() > maxPrivateSize {
		return nil
	}
	content, _ := w.read(ctx, File{Path: name})
	return content
}
