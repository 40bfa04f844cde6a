package workspace

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
)

// A CommitCheck asks whether a commit of the project holds the files that were audited.
type CommitCheck struct {
	Revision string
	// Keeper is the workspace whose store holds Audited and Start. It may be another clone.
	Keeper         *Workspace
	Audited, Start Baseline
	StartCommit    string // the project's HEAD at the start
	// WroteByChecks reports whether only checks wrote a file. If it is not tracked, it need not be committed.
	WroteByChecks func(path string) bool
	// IsVolatile reports whether a file changes by itself, and so is not compared.
	IsVolatile func(path string) bool
}

// Differences describes each file in which the commit differs from the audited files.
// It may run the user's own git filters, to learn what git would store.
func (w *Workspace) Differences(ctx context.Context, c CommitCheck) ([]string, error) {
	commit := w.ask(ctx, ".", "rev-parse", "--quiet", "--verify", "--end-of-options", c.Revision+"^{commit}")
	if commit == "" {
		return nil, fmt.Errorf("git knows no commit %q", c.Revision)
	}

	committed, err := w.entriesAt(ctx, commit)
	if err != nil {
		return nil, err
	}
	// With no commit at the start, nothing was tracked.
	tracked, _ := w.entriesAt(ctx, c.StartCommit)
	var differences []string
	var inBoth []File
	for _, file := range c.Audited.Unpinned() {
		_, isCommitted := committed[file.Path]
		_, wasTracked := tracked[file.Path]
		atStart, _ := c.Start.Find(file.Path)
		switch {
		case c.IsVolatile(file.Path):
		case isCommitted:
			inBoth = append(inBoth, file)
		case wasTracked || (atStart != file && !c.WroteByChecks(file.Path)):
			differences = append(differences, file.Path+" (not in the commit)")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(committed)) {
		_, isAudited := c.Audited.Find(name)
		_, wasOnDisk := c.Start.Find(name)
		wasNotCheckedOut := !wasOnDisk && tracked[name] == committed[name] && underAny(name, slices.Collect(maps.Keys(c.Audited.Absent)))
		if !isAudited && !wasNotCheckedOut && !c.IsVolatile(name) {
			differences = append(differences, name+" (only in the commit)")
		}
	}
	ignoresMode := w.ignoresMode(ctx, ".")
	err = c.Keeper.ReadKept(ctx, inBoth, func(i int, content []byte) error {
		file := inBoth[i]
		entry := committed[file.Path]
		isSameMode := entry.mode == file.Mode || (ignoresMode && entry.mode != modeLink && !file.IsLink())
		if !isSameMode || !w.isStoredAs(ctx, entry, file, content) {
			differences = append(differences, file.Path+" (differs)")
		}
		return nil
	})
	return differences, err
}

// A committedEntry is a file of a commit, whose path is relative to its own repository.
type committedEntry struct {
	treeEntry
	repository string
}

// entriesAt lists a commit's files by their paths in the workspace, with those of the submodules that are here.
func (w *Workspace) entriesAt(ctx context.Context, commit string) (map[string]committedEntry, error) {
	trees, err := w.treesAt(ctx, ".", commit)
	entries := map[string]committedEntry{}
	for repository, tree := range trees {
		for _, entry := range tree {
			entries[path.Join(repository, entry.path)] = committedEntry{entry, repository}
		}
	}
	return entries, err
}

// isStoredAs reports whether git would store an audited file, whose kept content is given, as entry.
func (w *Workspace) isStoredAs(ctx context.Context, entry committedEntry, file File, content []byte) bool {
	if entry.id == file.id() || isBlob(entry.id, content) {
		return true
	}
	dir := w.absolute(entry.repository)
	if Opaque(content) == "" {
		filtered := git(ctx, dir, "hash-object", "--stdin", "--path", entry.path)
		filtered.Stdin = bytes.NewReader(content)
		id, _ := output(filtered)
		return id == entry.id+"\n"
	}
	// Of a large file only the hash was kept. The commit holds the file itself, or an LFS pointer with that hash.
	blobs, err := openBlobs(git(ctx, dir, catBlobs...), []string{entry.id})
	if err != nil {
		return false
	}
	defer blobs.close()
	committed, err := blobs.next(ctx)
	if pointer := lfsPointer.FindSubmatch(committed); pointer != nil {
		committed = fmt.Appendf(nil, "%s%s\n", largeFile, pointer[1])
	}
	return err == nil && blobHash(committed) == file.Hash
}
