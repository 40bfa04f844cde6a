package workspace

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	// keepFor is how long a store, and each commit in it, outlives its last use.
	keepFor = 30 * 24 * time.Hour
	// abandonedAfter is the age at which a half-written file cannot be another plugin's work in progress.
	abandonedAfter = time.Hour
)

// storeFiles, with storeFolders, is all that git needs to accept a folder as an empty repository.
var (
	storeFolders = []string{"objects/pack", "refs/baselines"}
	storeFiles   = map[string]string{
		"HEAD":   "ref: refs/heads/none\n",
		"config": "[core]\n\trepositoryformatversion = 1\n\tbare = true\n[extensions]\n\tobjectformat = sha256\n",
	}
)

// storeTrouble names the store as the cause of err, without the local path that err may hold.
func storeTrouble(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("pi-goal's folder in your cache cannot be used (%w); it may be full or read-only", err)
}

// ensureStore marks the store as in use, and makes whatever part of it is
// missing, as after a cache cleaner has been through. What is left is kept.
func (w *Workspace) ensureStore() error {
	if w.cacheErr != nil {
		return storeTrouble(w.cacheErr)
	}
	for _, folder := range storeFolders {
		if err := os.MkdirAll(filepath.Join(w.store, folder), 0o700); err != nil {
			return storeTrouble(err)
		}
	}
	for name, content := range storeFiles {
		path := filepath.Join(w.store, name)
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			continue
		}
		if err := writeAtomically(path, content); err != nil {
			return storeTrouble(err)
		}
	}
	// A store that cannot be written can still be read.
	now := time.Now()
	_ = os.Chtimes(w.store, now, now)
	return nil
}

// writeAtomically writes a file aside and renames it, so that another plugin never sees half of it.
func writeAtomically(path, content string) error {
	aside, err := os.CreateTemp(filepath.Dir(path), "tmp_")
	if err != nil {
		return err
	}
	defer os.Remove(aside.Name())
	_, err = aside.WriteString(content)
	if err := errors.Join(err, aside.Close()); err != nil {
		return err
	}
	return os.Rename(aside.Name(), path)
}

// tidyCache removes what is long unused, and what a crash left in this store. It may fail freely.
func (w *Workspace) tidyCache(ctx context.Context) {
	removeMatching(filepath.Dir(w.store), "*", isLongUnused)
	w.removeAbandonedCopies()
	w.removeHalfWritten(func(modified time.Time) bool { return time.Since(modified) > abandonedAfter })
	w.expire(ctx)
}

func (w *Workspace) removeHalfWritten(shouldGo func(modified time.Time) bool) {
	removeMatching(filepath.Join(w.store, "objects", "pack"), "tmp_*", shouldGo)
	removeMatching(w.store, "fast_import_crash_*", shouldGo)
}

func removeMatching(dir, pattern string, shouldGo func(modified time.Time) bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		matches, _ := filepath.Match(pattern, entry.Name())
		info, err := entry.Info()
		if matches && err == nil && shouldGo(info.ModTime()) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

// A contentSource supplies contents that are not those of the files on disk, by their hashes.
type contentSource map[[sha256.Size]byte][]byte

// areKept reports, for each file, whether the store has its content.
func (w *Workspace) areKept(ctx context.Context, files []File) ([]bool, error) {
	var ids strings.Builder
	for _, file := range files {
		ids.WriteString(file.id() + "\n")
	}
	lookup := w.storeGit(ctx, w.store, "cat-file", "--batch-check=%(objecttype)", "--buffer")
	lookup.Stdin = strings.NewReader(ids.String())
	answers, err := output(lookup)
	if err != nil {
		return nil, storeTrouble(err)
	}
	kept := make([]bool, 0, len(files))
	for answer := range strings.Lines(answers) {
		kept = append(kept, answer == "blob\n")
	}
	return kept, nil
}

// commit stores files as one commit with the given message, and returns its ID.
// Only contents that are new to the store are written.
func (w *Workspace) commit(ctx context.Context, files []File, message []byte, source contentSource) (string, error) {
	return w.commitChanges(ctx, "", Compare(nil, files), message, source)
}

// commitChanges stores a commit that is parent with the given changes. An empty parent has no files.
func (w *Workspace) commitChanges(ctx context.Context, parent string, changes []Change, message []byte, source contentSource) (string, error) {
	var files []File
	for _, change := range changes {
		if change.New.exists() {
			files = append(files, change.New)
		}
	}
	kept, err := w.areKept(ctx, files)
	if err != nil {
		return "", err
	}
	return w.fastImport(ctx, func(out io.Writer) error {
		ref := fmt.Sprintf("refs/baselines/%d-%d", time.Now().UnixNano(), os.Getpid())
		fmt.Fprintf(out, "commit %s\nmark :1\ncommitter pi-goal <> 0 +0000\ndata %d\n%s\n", ref, len(message), message)
		if parent != "" {
			fmt.Fprintf(out, "from %s\n", parent)
		}
		for _, change := range changes {
			if change.Kind() == Removed {
				fmt.Fprintf(out, "D %s\n", quotePath(change.Path))
			}
		}
		for i, file := range files {
			if kept[i] {
				fmt.Fprintf(out, "M %o %s %s\n", file.Mode, file.id(), quotePath(file.Path))
				continue
			}
			content, supplied := source[file.Hash]
			if !supplied {
				content, err = w.Read(ctx, file)
			}
			if err != nil {
				return err
			}
			if _, err := fmt.Fprintf(out, "M %o inline %s\ndata %d\n%s\n", file.Mode, quotePath(file.Path), len(content), content); err != nil {
				return err
			}
		}
		_, err := fmt.Fprint(out, "\nget-mark :1\n")
		return err
	})
}

// storeContents adds contents to the store, outside any commit.
func (w *Workspace) storeContents(ctx context.Context, source contentSource) error {
	_, err := w.fastImport(ctx, func(out io.Writer) error {
		for _, content := range source {
			if _, err := fmt.Fprintf(out, "blob\ndata %d\n%s\n", len(content), content); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

var pathEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func quotePath(path string) string { return `"` + pathEscapes.Replace(path) + `"` }

// fastImport gives `git fast-import` what write writes, and returns its answer.
// If that fails, nothing half-written stays behind.
func (w *Workspace) fastImport(ctx context.Context, write func(io.Writer) error) (string, error) {
	began := time.Now().Add(-racyWindow)
	stream, input := io.Pipe()
	go func() {
		const bufferSize = 64 << 10
		out := bufio.NewWriterSize(input, bufferSize)
		// Without its last line, git refuses the whole stream.
		if write(out) == nil {
			fmt.Fprint(out, "done\n")
		}
		input.CloseWithError(out.Flush())
	}()
	cmd := git(ctx, w.store, "--git-dir", w.store, "-c", "core.compression=1", "-c", "core.ignoreCase=false",
		"fast-import", "--quiet", "--force", "--done", "--depth=0")
	cmd.Stdin = stream
	answer, err := output(cmd)
	stream.Close()
	if err == nil {
		return strings.TrimSpace(answer), nil
	}
	w.removeHalfWritten(func(modified time.Time) bool { return modified.After(began) })
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return "", storeTrouble(err)
}
