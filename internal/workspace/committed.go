package workspace

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"regexp"
)

// This file reads a commit of the user's repository as if it were checked out.
// No filter runs. Where git or LFS would have changed a file on its way to the
// disk, the file that is on disk now shows how.

// A checkout asks for files of one commit.
type checkout struct {
	dir    string // of the repository
	commit string
	now    Snapshot
	wanted func(path string) bool
}

// committedFiles returns the wanted files, and adds to source the contents that differ from those on disk.
func (w *Workspace) committedFiles(ctx context.Context, c checkout, source contentSource) ([]File, error) {
	trees, err := w.treesAt(ctx, c.dir, c.commit)
	if err != nil {
		return nil, err
	}
	var files []File
	for repository, entries := range trees {
		own, err := w.readCommitted(ctx, c, repository, entries, source)
		if err != nil {
			return nil, err
		}
		files = append(files, own...)
	}
	return files, nil
}

// treesAt lists the files of a commit of the repository dir, and of its submodules, by repository.
// A submodule that is not checked out is one entry, whose ID is its commit.
func (w *Workspace) treesAt(ctx context.Context, dir, commit string) (map[string][]treeEntry, error) {
	tree, err := output(git(ctx, w.absolute(dir), "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit))
	if err != nil {
		return nil, err
	}
	trees := map[string][]treeEntry{}
	for _, entry := range parseTree(tree) {
		name := path.Join(dir, entry.path)
		switch {
		case entry.mode != modeSubmodule || !isRepository(w.absolute(name)):
			trees[dir] = append(trees[dir], entry)
		default:
			inner, err := w.treesAt(ctx, name, entry.id)
			if err != nil {
				return nil, fmt.Errorf("the submodule %s lacks its commit %.12s: %w", name, entry.id, err)
			}
			maps.Copy(trees, inner)
		}
	}
	return trees, nil
}

// readCommitted does the work of [Workspace.committedFiles] for the entries of one repository.
func (w *Workspace) readCommitted(ctx context.Context, c checkout, repository string, entries []treeEntry, source contentSource) ([]File, error) {
	var files []File
	var ids []string
	for _, entry := range entries {
		name := path.Join(repository, entry.path)
		if entry.mode != modeSubmodule && !w.skips(name) && c.wanted(name) {
			files = append(files, File{Path: name, Mode: entry.mode})
			ids = append(ids, entry.id)
		}
	}
	blobs, err := openBlobs(git(ctx, w.absolute(repository), catBlobs...), ids)
	if err != nil {
		return nil, err
	}
	defer blobs.close()
	ignoresMode := w.ignoresMode(ctx, repository)
	for i := range files {
		file := &files[i]
		content, err := blobs.next(ctx)
		if err != nil {
			return nil, fmt.Errorf("git does not have the content of %s: %w", file.Path, err)
		}
		current, _ := c.now.Find(file.Path)
		if ignoresMode && current.exists() && !current.IsLink() && !file.IsLink() {
			file.Mode = current.Mode
		}
		content = w.asCheckedOut(ctx, content, current)
		file.Hash = blobHash(content)
		if file.Hash != current.Hash {
			source[file.Hash] = content
		}
	}
	return files, nil
}

// ignoresMode reports whether git takes no notice of the executable bit, as where the file system has none.
func (w *Workspace) ignoresMode(ctx context.Context, repository string) bool {
	return w.ask(ctx, repository, "config", "--bool", "core.fileMode") == "false"
}

var lfsPointer = regexp.MustCompile(`\Aversion https://git-lfs\S+\noid sha256:([0-9a-f]{64})\n`)

// asCheckedOut returns a committed content in the form that the current file has.
func (w *Workspace) asCheckedOut(ctx context.Context, committed []byte, current File) []byte {
	if !current.exists() || blobHash(committed) == current.Hash {
		return committed
	}
	onDisk, err := w.read(ctx, current)
	if err != nil {
		return committed
	}
	if pointer := lfsPointer.FindSubmatch(committed); pointer != nil {
		isSameSmall := fmt.Sprintf("%x", sha256.Sum256(onDisk)) == string(pointer[1])
		isSameLarge := string(onDisk) == largeFile+string(pointer[1])+"\n"
		if isSameSmall || isSameLarge {
			return onDisk
		}
		return committed
	}
	if bytes.Equal(withLF(onDisk), committed) {
		return onDisk
	}
	crlf := []byte("\r\n")
	gitAddsCR := bytes.Contains(onDisk, crlf) && !bytes.Contains(committed, crlf) && IsText(committed)
	if gitAddsCR {
		return bytes.ReplaceAll(committed, []byte("\n"), crlf)
	}
	return committed
}

func withLF(content []byte) []byte { return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")) }
