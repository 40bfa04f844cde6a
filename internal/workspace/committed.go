package workspace

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"

	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace/git"
)

// This file reads a commit of the user's repository as if it were checked out.
// It runs none of git's filters. Where a checkout would have converted a file, as with line endings
// or LFS, it infers the conversion from the version that is on the disk now.

// A checkout says which files of which commit are to be read.
type checkout struct {
	dir    string // the repository's folder
	commit string
	now    Files
	wanted func(path string) bool
	// asOnDisk is set by [Repository.committedFiles]. It turns a committed name into the spelling that now has.
	asOnDisk func(committed string) string
}

// checkedOutAt returns the wanted files of a commit, sorted. It leaves out the files that a sparse checkout omits.
func (r Repository) checkedOutAt(ctx context.Context, commit hashes.Commit, now Files, wanted func(path string) bool, contents Contents) (Files, error) {
	listed, err := r.files.list(ctx)
	if err != nil {
		return nil, err
	}
	isWanted := func(path string) bool {
		return wanted(path) && (now.Has(path) || !listed.sparse[path])
	}
	return r.committedFiles(ctx, checkout{dir: ".", commit: string(commit), now: now, wanted: isWanted}, contents)
}

// committedFiles returns the wanted files, sorted, and adds to contents those that differ from the files on disk.
func (r Repository) committedFiles(ctx context.Context, c checkout, contents Contents) (Files, error) {
	trees, err := r.treesAt(ctx, c.dir, c.commit)
	if err != nil {
		return nil, err
	}
	c.asOnDisk = r.files.diskNames(c.now)
	var files []File
	for repository, entries := range trees {
		own, err := r.readCommitted(ctx, c, repository, entries, contents)
		if err != nil {
			return nil, err
		}
		files = append(files, own...)
	}
	// Two committed names that differ only in letter case may be one file here.
	return slices.CompactFunc(Sorted(files), func(a, b File) bool { return a.Path == b.Path }), nil
}

// treesAt lists the files of a commit of the repository dir, and of its submodules, by repository.
// A submodule that is not checked out is one entry, whose ID is its commit.
func (r Repository) treesAt(ctx context.Context, dir, commit string) (map[string][]git.TreeEntry, error) {
	tree, err := git.Output(git.Command(ctx, r.files.Absolute(dir), "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit))
	if err != nil {
		return nil, err
	}
	trees := map[string][]git.TreeEntry{}
	for _, entry := range git.ParseTree(tree) {
		name := path.Join(dir, entry.Path)
		if entry.Mode != modeSubmodule || !isRepository(r.files.Absolute(name)) {
			trees[dir] = append(trees[dir], entry)
			continue
		}
		inner, err := r.treesAt(ctx, name, entry.ID)
		if err != nil {
			return nil, fmt.Errorf("the submodule %s lacks its commit %.12s: %w", name, entry.ID, err)
		}
		maps.Copy(trees, inner)
	}
	return trees, nil
}

// readCommitted does the work of [Repository.committedFiles] for the entries of one repository.
func (r Repository) readCommitted(ctx context.Context, c checkout, repository string, entries []git.TreeEntry, contents Contents) ([]File, error) {
	var files []File
	var ids []string
	for _, entry := range entries {
		name := c.asOnDisk(path.Join(repository, entry.Path))
		if entry.Mode != modeSubmodule && !r.files.Skips(name) && c.wanted(name) {
			files = append(files, File{Path: name, Mode: entry.Mode})
			ids = append(ids, entry.ID)
		}
	}
	blobs, err := git.OpenBlobs(git.Command(ctx, r.files.Absolute(repository)), ids)
	if err != nil {
		return nil, err
	}
	defer blobs.Close()
	modes := r.modesOf(ctx, repository)
	for i := range files {
		file := &files[i]
		content, err := NextBlob(ctx, blobs)
		if err != nil {
			return nil, fmt.Errorf("git does not have the content of %s: %w", file.Path, err)
		}
		current, _ := c.now.Find(file.Path)
		file.Mode = modes.checkedOut(file.Mode, current)
		content = r.asCheckedOut(ctx, repository, content, current)
		file.Hash = BlobHash(content)
		if file.Hash != current.Hash {
			contents[file.Hash] = content
		}
	}
	return files, nil
}

// diskModes says which file modes the disk cannot store, according to the repository's git settings.
type diskModes struct{ lacksExecutableBit, lacksLinks bool }

func (r Repository) modesOf(ctx context.Context, repository string) diskModes {
	isOff := func(setting string) bool {
		return r.files.askGit(ctx, repository, "config", "--bool", setting) == "false"
	}
	return diskModes{lacksExecutableBit: isOff("core.fileMode"), lacksLinks: isOff("core.symlinks")}
}

// checkedOut returns the mode that a committed file would have on this disk. current is the file that is there now.
// Without links, git checks a link out as a plain file that holds its target.
func (d diskModes) checkedOut(committed uint32, current File) uint32 {
	isLost := d.lacksExecutableBit
	if committed == ModeLink {
		isLost = d.lacksLinks
	}
	switch {
	case isLost && current.Exists() && !current.IsLink():
		return current.Mode
	case isLost && committed == ModeLink && !current.Exists():
		return ModeFile
	}
	return committed
}

// asCheckedOut converts committed content as a checkout would: it resolves an LFS pointer, and takes the line endings of the current file.
func (r Repository) asCheckedOut(ctx context.Context, repository string, committed []byte, current File) []byte {
	if BlobHash(committed) == current.Hash {
		return committed
	}
	var onDisk []byte
	if current.Exists() {
		// A file that cannot be read is treated as if it were gone.
		onDisk, _ = r.files.read(ctx, current)
	}
	if pointer := lfsPointer.FindSubmatch(committed); pointer != nil && !lfsPointer.Match(onDisk) {
		id := string(pointer[1])
		if isLFSObject(onDisk, id) {
			return onDisk
		}
		return r.lfsObject(ctx, repository, id)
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

// Contents holds contents that are not those of the files on disk, by their hashes.
type Contents map[[sha256.Size]byte][]byte

// BaselineAt returns a commit as a baseline, as if it were checked out here, with the contents that differ from those on disk.
// now is the workspace as it is, whose ignore rules the result takes over. The result has no fingerprint.
func (r Repository) BaselineAt(ctx context.Context, commit hashes.Commit, now Baseline) (Baseline, Contents, error) {
	contents := Contents{}
	files, err := r.checkedOutAt(ctx, commit, now.Files, func(string) bool { return true }, contents)
	if err != nil && ctx.Err() == nil && r.isPartialClone(ctx) {
		return Baseline{}, nil, fmt.Errorf("this partial clone lacks files of that commit, and pi-goal fetches nothing; "+
			"to fetch them, run git diff --stat %.12s", commit)
	}
	if err != nil {
		return Baseline{}, nil, err
	}
	base := Baseline{Snapshot: Snapshot{Files: files}, Notes: now.Notes}
	for _, change := range Compare(files, now.Files) {
		if change.Kind() == Added {
			base.Visible = append(base.Visible, change.Path)
		}
	}
	return base, contents, nil
}

// isPartialClone reports whether the repository was cloned with a filter, so that git fetches old files only when it needs them.
func (r Repository) isPartialClone(ctx context.Context) bool {
	return r.files.askGit(ctx, ".", "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`) != ""
}

// CheckedOutSince finds the files of now that base lacks only because they were not checked out then, as in an empty submodule.
// It returns their committed versions, and the committed contents of those that have been edited since.
func (r Repository) CheckedOutSince(ctx context.Context, base Baseline, now Files) (originals []File, edited Contents) {
	listed := map[string]bool{}
	hasAppeared := func(path string) bool { return now.Has(path) && !base.Has(path) && !listed[path] }
	edited = Contents{}
	for dir, commit := range base.Absent {
		// If the commit cannot be read, the files show as added.
		files, _ := r.committedFiles(ctx, checkout{dir: dir, commit: commit, now: now, wanted: hasAppeared}, edited)
		for _, file := range files {
			listed[file.Path] = true
		}
		originals = append(originals, files...)
	}
	return originals, edited
}

// UsesSHA256 reports whether the repository names its objects as the store does.
func (r Repository) UsesSHA256(ctx context.Context) bool {
	return r.files.askGit(ctx, ".", "rev-parse", "--show-object-format") == "sha256"
}
