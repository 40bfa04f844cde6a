package store

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/git"
	"pi-goal/internal/workspace/stamp"
)

// This file writes contents and commits to the store.

// keepContents stores the contents that are new to the store, and returns the files as
// they were stored. One that has changed on disk since its scan comes back with its new hash.
func (s *Store) keepContents(ctx context.Context, files []workspace.File, contents workspace.Contents) ([]workspace.File, error) {
	missing, err := s.missingFromStore(ctx, files)
	if err != nil || len(missing) == 0 {
		return files, err
	}
	stored := slices.Clone(files)
	_, err = s.fastImport(ctx, func(out io.Writer) (err error) {
		for _, i := range missing {
			content, isSupplied := contents[files[i].Hash]
			if !isSupplied {
				content, err = s.Read(ctx, files[i])
			}
			if err != nil {
				return err
			}
			stored[i].Hash = workspace.BlobHash(content)
			if _, err := fmt.Fprintf(out, "blob\ndata %d\n%s\n", len(content), content); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return stored, nil
}

// missingFromStore returns the positions of the files whose content the store lacks. It skips zero files.
func (s *Store) missingFromStore(ctx context.Context, files []workspace.File) ([]int, error) {
	var ids strings.Builder
	for _, file := range files {
		ids.WriteString(file.ID() + "\n")
	}
	lookup := s.git(ctx, "cat-file", "--batch-check=%(objecttype)", "--buffer")
	answers, err := git.OutputFor(lookup, ids.String())
	if err != nil {
		return nil, workspace.CacheTrouble(err)
	}
	var missing []int
	for i, answer := range slices.Collect(strings.Lines(answers)) {
		if answer != "blob\n" && files[i].Exists() {
			missing = append(missing, i)
		}
	}
	return missing, nil
}

// A newCommit describes a commit that is to be written. The store must have the contents of its tree.
type newCommit struct {
	parent  hashes.Kept      // may be empty; the commit inherits no files from it
	message any              // stored as JSON
	tree    []workspace.File // zero files are left out
}

// commit writes a commit with a ref of its own, and returns its ID.
func (s *Store) commit(ctx context.Context, c newCommit) (hashes.Kept, error) {
	message, err := json.Marshal(c.message)
	if err != nil {
		return "", err
	}
	return s.fastImport(ctx, func(out io.Writer) error {
		ref := fmt.Sprintf("refs/baselines/%d-%d", time.Now().UnixNano(), os.Getpid())
		fmt.Fprintf(out, "commit %s\nmark :1\ncommitter pi-goal <> 0 +0000\ndata %d\n%s\n", ref, len(message), message)
		if c.parent != "" {
			fmt.Fprintf(out, "from %s\ndeleteall\n", c.parent)
		}
		for _, file := range c.tree {
			if file.Exists() {
				fmt.Fprintf(out, "M %o %s %s\n", file.Mode, file.ID(), git.QuotePath(file.Path))
			}
		}
		_, err := fmt.Fprint(out, "\nget-mark :1\n")
		return err
	})
}

// fastImport runs `git fast-import` on the stream that write produces, and returns what git prints.
// If that fails, nothing half-written stays behind.
func (s *Store) fastImport(ctx context.Context, write func(io.Writer) error) (hashes.Kept, error) {
	began := time.Now().Add(-stamp.RacyWindow)
	stream, input := io.Pipe()
	go func() {
		const bufferSize = 64 << 10
		out := bufio.NewWriterSize(input, bufferSize)
		// If write fails, "done" is left out, and git then refuses the whole stream.
		if write(out) == nil {
			fmt.Fprint(out, "done\n")
		}
		input.CloseWithError(out.Flush())
	}()
	cmd := git.Command(ctx, s.dir, "--git-dir", s.dir, "-c", "core.compression=1", "-c", "core.ignoreCase=false",
		"fast-import", "--quiet", "--force", "--done", "--depth=0")
	cmd.Stdin = stream
	answer, err := git.Output(cmd)
	stream.Close()
	if err == nil {
		return hashes.Kept(strings.TrimSpace(answer)), nil
	}
	s.removeHalfWritten(func(modified time.Time) bool { return modified.After(began) })
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return "", workspace.CacheTrouble(err)
}
