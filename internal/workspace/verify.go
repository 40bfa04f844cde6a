package workspace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"pi-goal/internal/hashes"
	"pi-goal/internal/project"
	"pi-goal/internal/workspace/git"
)

// A CommitCheck asks whether a commit of the project holds the files that were audited.
type CommitCheck struct {
	Revision string
	// Origin is the repository in which the goal was set. It may be another clone.
	Origin Repository
	// ReadKept reads the contents of Audited from the store.
	ReadKept func(ctx context.Context, files []File, visit func(i int, content []byte) error) error
	// Start is zero if the store has lost it. Every file then counts as changed since.
	Audited, Start Baseline
	StartCommit    hashes.Commit // the project's HEAD at the start
	// MayStayUntracked reports whether an audited file that git does not track may be missing from the commit.
	// Even so, an unchanged file is reported as missing if the commit seems to need it.
	MayStayUntracked func(path string, isUnchanged bool) bool
	// IsVolatile reports whether a file changes by itself, and so is not compared.
	IsVolatile func(path string) bool
}

// A Difference is a file in which a commit differs from the audited files.
type Difference struct {
	Path string
	How  string
}

func (d Difference) String() string { return d.Path + " (" + d.How + ")" }

const notInCommit = "not in the commit"

// Differences lists each file in which the commit differs from the audited files.
// It may run the user's own git filters, to learn what git would store.
func (r Repository) Differences(ctx context.Context, check CommitCheck) ([]Difference, error) {
	commit := r.commitNamed(ctx, check.Revision)
	if commit == "" {
		return nil, cmp.Or(r.checkTrusted(ctx), fmt.Errorf("git knows no commit %q", check.Revision))
	}
	c := commitComparison{CommitCheck: check}
	c.IsVolatile = func(name string) bool { return project.IsFolderView(name) || check.IsVolatile(name) }
	var err error
	if c.committed, err = r.entriesAt(ctx, hashes.Commit(commit)); err != nil {
		return nil, err
	}
	if c.StartCommit != "" {
		if c.atStart, err = c.Origin.entriesAt(ctx, c.StartCommit); err != nil {
			c.atStart, err = r.entriesAt(ctx, c.StartCommit)
		}
		c.startIsLost = err != nil
	}
	c.keepOldSpellings(c.Origin.files.diskNames(c.Start.Files))
	if c.tracked, err = r.Tracked(ctx, func(name string) bool { return c.committed[name].ID == "" }); err != nil {
		return nil, err
	}
	missing, oldUntracked := c.missing()
	needed, err := c.neededAmong(ctx, oldUntracked)
	if err != nil {
		return nil, err
	}
	differing, err := r.differingFiles(ctx, c)
	return slices.Concat(missing, needed, c.extra(), differing), err
}

// A commitComparison is a CommitCheck with what git says of the project.
type commitComparison struct {
	CommitCheck
	committed, atStart map[string]committedEntry // the files of the commit, and of StartCommit
	startIsLost        bool                      // StartCommit cannot be read, so any file may have been tracked then
	tracked            []string                  // the files that git tracks now, and the commit lacks
}

// keepOldSpellings gives a committed file the name on disk, where the two differed in letter case before the goal began.
// A difference that arose later is still reported, because the commit would not work on a disk that distinguishes case.
func (c commitComparison) keepOldSpellings(asAtStart func(committed string) string) {
	for _, name := range slices.Collect(maps.Keys(c.atStart)) {
		onDisk := asAtStart(name)
		for _, entries := range []map[string]committedEntry{c.atStart, c.committed} {
			entry, hasOld := entries[name]
			if _, hasNew := entries[onDisk]; hasOld && !hasNew {
				entries[onDisk] = entry
				delete(entries, name)
			}
		}
	}
}

// missing describes what was audited and is not in the commit.
// oldUntracked lists the files that it excuses because they are untracked and have not changed since the start.
func (c commitComparison) missing() (missing []Difference, oldUntracked []string) {
	submodules := c.absentSubmodules()
	for _, file := range c.Audited.Unpinned() {
		if _, isCommitted := c.committed[file.Path]; isCommitted || c.IsVolatile(file.Path) {
			continue
		}
		atStart, _ := c.Start.Find(file.Path)
		_, wasTracked := c.atStart[file.Path]
		isUntracked := !wasTracked && !c.startIsLost && !slices.Contains(c.tracked, file.Path)
		// If a submodule is not checked out here, its commit ID vouches for its unchanged files.
		isInSubmodule := atStart == file && UnderAny(file.Path, submodules)
		isExcused := isUntracked && c.MayStayUntracked(file.Path, atStart == file)
		switch {
		case isInSubmodule:
		case !isExcused:
			missing = append(missing, Difference{file.Path, notInCommit})
		case atStart == file:
			oldUntracked = append(oldUntracked, file.Path)
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(c.Audited.Absent)) {
		if c.atStart[dir].Mode == modeSubmodule && !c.commitHolds(dir) {
			missing = append(missing, Difference{dir, notInCommit})
		}
	}
	return missing, oldUntracked
}

// absentSubmodules lists the commit's submodules that are not checked out here.
func (c commitComparison) absentSubmodules() []string {
	var folders []string
	for name, entry := range c.committed {
		if entry.Mode == modeSubmodule {
			folders = append(folders, name)
		}
	}
	return folders
}

func (c commitComparison) commitHolds(dir string) bool {
	for name := range c.committed {
		if Under(name, dir) {
			return true
		}
	}
	return false
}

// extra describes what is in the commit and was not audited.
func (c commitComparison) extra() []Difference {
	notCheckedOut := slices.Collect(maps.Keys(c.Audited.Absent))
	var extra []Difference
	for _, name := range slices.Sorted(maps.Keys(c.committed)) {
		entry := c.committed[name]
		if entry.Mode == modeSubmodule {
			if entry.ID != cmp.Or(c.Audited.Absent[name], c.Audited.Nested[name]) {
				extra = append(extra, Difference{name, "a submodule at another commit"})
			}
			continue
		}
		wasNotCheckedOut := !c.Start.Has(name) && c.atStart[name] == entry && UnderAny(name, notCheckedOut)
		if !c.Audited.Has(name) && !wasNotCheckedOut && !c.IsVolatile(name) {
			extra = append(extra, Difference{name, "only in the commit"})
		}
	}
	return extra
}

// differingFiles describes the files that are in both, but not as git would store the audited ones.
func (r Repository) differingFiles(ctx context.Context, c commitComparison) ([]Difference, error) {
	inBoth := c.Audited.Unpinned().Without(func(file File) bool {
		_, isCommitted := c.committed[file.Path]
		return !isCommitted || c.IsVolatile(file.Path)
	})
	modes := r.modesOf(ctx, ".")
	var differing []Difference
	var unequal []File // their bytes differ from the commit's, but git's filters may explain that
	err := c.ReadKept(ctx, inBoth, func(i int, content []byte) error {
		file := inBoth[i]
		entry := c.committed[file.Path]
		if modes.checkedOut(entry.Mode, file) != file.Mode {
			differing = append(differing, Difference{file.Path, "differs"})
		} else if entry.ID != file.ID() && !isBlob(entry.ID, content) {
			unequal = append(unequal, file)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	storedAs := r.hashInPlace(ctx, c.committed, unequal)
	err = c.ReadKept(ctx, unequal, func(i int, content []byte) error {
		file := unequal[i]
		entry := c.committed[file.Path]
		id, isHashed := storedAs[file.Path]
		isSame := id == entry.ID
		if !isHashed || PlaceholderReason(content) != "" {
			isSame = r.isStoredAs(ctx, entry, file, content)
		}
		if !isSame {
			differing = append(differing, Difference{file.Path, "differs"})
		}
		return nil
	})
	slices.SortFunc(differing, func(a, b Difference) int { return cmp.Compare(a.Path, b.Path) })
	return differing, err
}

// hashInPlace returns, by path, the IDs under which git would store the files. It omits those that have changed since the audit.
// It runs git once for each repository, however many files a filter or a line ending applies to.
func (r Repository) hashInPlace(ctx context.Context, committed map[string]committedEntry, files []File) map[string]string {
	byRepository := map[string][]string{}
	for _, file := range files {
		if onDisk, _ := r.files.ScanFile(ctx, file.Path); onDisk == file && !file.IsLink() {
			repository := committed[file.Path].repository
			byRepository[repository] = append(byRepository[repository], file.Path)
		}
	}
	ids := map[string]string{}
	for repository, paths := range byRepository {
		var input strings.Builder
		for _, name := range paths {
			input.WriteString(git.QuotePath(committed[name].Path) + "\n")
		}
		cmd := git.Command(ctx, r.files.Absolute(repository), "hash-object", "--stdin-paths")
		// If git fails, the caller hashes each file separately.
		out, _ := git.OutputFor(cmd, input.String())
		for i, id := range strings.Fields(out) {
			ids[paths[i]] = id
		}
	}
	return ids
}

// A committedEntry is a file of a commit, whose path is relative to its own repository.
type committedEntry struct {
	git.TreeEntry
	repository string
}

// entriesAt lists a commit's files by their paths in the workspace, with those of the submodules that are here.
func (r Repository) entriesAt(ctx context.Context, commit hashes.Commit) (map[string]committedEntry, error) {
	trees, err := r.treesAt(ctx, ".", string(commit))
	entries := map[string]committedEntry{}
	for repository, tree := range trees {
		for _, entry := range tree {
			entries[path.Join(repository, entry.Path)] = committedEntry{entry, repository}
		}
	}
	return entries, err
}

// isStoredAs reports whether git would store an audited file, whose kept content is given, as entry.
func (r Repository) isStoredAs(ctx context.Context, entry committedEntry, file File, content []byte) bool {
	dir := r.files.Absolute(entry.repository)
	if PlaceholderReason(content) == "" {
		filtered := git.Command(ctx, dir, "hash-object", "--stdin", "--path", entry.Path)
		id, _ := git.OutputFor(filtered, string(content))
		return id == entry.ID+"\n"
	}
	// Of a large file only the hash was kept. The commit holds the file itself, or an LFS pointer with that hash.
	blobs, err := git.OpenBlobs(git.Command(ctx, dir), []string{entry.ID})
	if err != nil {
		return false
	}
	defer blobs.Close()
	committed, err := NextBlob(ctx, blobs)
	if pointer := lfsPointer.FindSubmatch(committed); pointer != nil {
		committed = fmt.Appendf(nil, "%s%s\n", largeFile, pointer[1])
	}
	return err == nil && BlobHash(committed) == file.Hash
}
