package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
)

// halfRestored is the name under which a file is written before it takes its place.
// One that a crash leaves behind is removed by the next restore.
const halfRestored = ".pi-goal-restoring"

// A Restoration is a restore that is ready to begin: all that it will overwrite or remove is in the store.
type Restoration struct {
	// Before is the workspace as it was found. Restoring it undoes the restore.
	Before Baseline
	// Changes lead from Before to the checkpoint.
	Changes []Change
	// Left describes each file that differs and will not be touched.
	Left []string

	permissions permissions // the checkpoint's
}

// PlanRestore keeps the files as they are, and works out how to put back the kept commit id. It changes no file.
func (w *Workspace) PlanRestore(ctx context.Context, id string) (Restoration, error) {
	target, err := w.Load(ctx, id)
	if err != nil {
		return Restoration{}, errors.New("that checkpoint is no longer in pi-goal's cache")
	}
	plan := Restoration{permissions: target.Permissions}
	if plan.Before, err = w.Keep(ctx, nil); err != nil {
		return Restoration{}, fmt.Errorf("the files cannot first be kept: %w", err)
	}
	// A file that was ignored at the checkpoint is missing from it, but is not new.
	since, err := w.withoutPrivate(ctx, target, Compare(target.Files, plan.Before.Files))
	if err != nil {
		return Restoration{}, err
	}
	since = append(since, withOtherPermissions(target, plan.Before)...)
	since = slices.DeleteFunc(since, func(c Change) bool { return target.IsPinned(c.Path) })
	sides := sidesOf(since)
	whyNot := map[string]string{}
	err = w.ReadKept(ctx, sides, func(i int, content []byte) error {
		if why := Opaque(content); why != "" {
			whyNot[sides[i].Path] = why
		}
		return nil
	})
	for _, change := range since {
		if why := whyNot[change.Path]; why != "" {
			plan.Left = append(plan.Left, change.Path+" ("+why+")")
		} else {
			plan.Changes = append(plan.Changes, Change{Path: change.Path, Old: change.New, New: change.Old})
		}
	}
	return plan, err
}

// withOtherPermissions lists the files that differ only in their permissions.
func withOtherPermissions(before, after Baseline) []Change {
	var changes []Change
	for _, file := range before.Files {
		kept := before.Permissions.of(file)
		current, _ := after.Find(file.Path)
		if current == file && kept != 0 && kept != after.Permissions.of(file) {
			changes = append(changes, Change{Path: file.Path, Old: file, New: file})
		}
	}
	return changes
}

// errInTheWay marks a file that is passed over, so that nothing which was not kept is lost.
var errInTheWay = errors.New("something that is ignored, or has just changed, is in its place")

// Restore carries out a plan, and describes the files that it had to leave. Each file is replaced
// in one step, so after an error or a crash each is either as it was or restored.
func (w *Workspace) Restore(ctx context.Context, plan Restoration) (left []string, err error) {
	root, err := os.OpenRoot(w.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	// Removals make room for files whose names differ only in case, and for folders that were files.
	// Ignore files come last, so that an interrupted restore is taken up under the rules that it began with.
	var removals, writes, ignoreFiles []Change
	for _, change := range plan.Changes {
		switch {
		case isIgnoreFile(change.Path) && !plan.needsRoomOf(path.Dir(change.Path)):
			ignoreFiles = append(ignoreFiles, change)
		case change.Kind() == Removed:
			removals = append(removals, change)
		default:
			writes = append(writes, change)
		}
	}
	changes := slices.Concat(removals, writes, ignoreFiles)
	var wanted []File
	for _, change := range changes {
		wanted = append(wanted, change.New)
	}
	left = slices.Clone(plan.Left)
	err = w.ReadKept(ctx, wanted, func(i int, content []byte) error {
		err := w.restoreFile(ctx, root, changes[i], content, plan.permissions.of(changes[i].New))
		if errors.Is(err, errInTheWay) {
			left = append(left, fmt.Sprintf("%s (%v)", changes[i].Path, err))
			return nil
		}
		return err
	})
	return left, err
}

// needsRoomOf reports whether a file is to take the place of the folder dir, or of one above it.
func (r Restoration) needsRoomOf(dir string) bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.New.exists() && Under(dir, c.Path) })
}

// restoreFile makes one change. bits are the file's permissions at the checkpoint, or zero if they are not known.
func (w *Workspace) restoreFile(ctx context.Context, root *os.Root, change Change, content []byte, bits fs.FileMode) error {
	if change.New.exists() && blobHash(content) != change.New.Hash {
		return fmt.Errorf("pi-goal's cache has lost the content of %s", change.Path)
	}
	if _, found := w.nonFolderAbove(change.Path); found {
		return errInTheWay
	}
	if change.Kind() == Added && w.IsFolder(change.Path) {
		removeEmptyFolders(root, change.Path)
	}
	current := seenFile{File: File{Path: change.Path}}
	w.refreshOne(ctx, &current)
	_, statErr := root.Lstat(change.Path)
	isAsKept := current.File == change.Old || (change.Kind() == Added && errors.Is(statErr, fs.ErrNotExist))
	if !isAsKept {
		return errInTheWay
	}
	if change.Kind() == Removed {
		return w.removeWithFolders(root, change.Path)
	}
	if err := root.MkdirAll(path.Dir(change.Path), 0o777); err != nil {
		return err
	}
	if bits == 0 && current.exists() && !current.IsLink() {
		bits = withExecuteBitsOf(change.New, current.permissions)
	}
	return replaceFile(root, change.New, content, bits)
}

// removeEmptyFolders removes dir, if it holds nothing but folders.
func removeEmptyFolders(root *os.Root, dir string) {
	entries, _ := fs.ReadDir(root.FS(), dir)
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !e.IsDir() || e.Name() == ".git" }) {
		return
	}
	for _, entry := range entries {
		removeEmptyFolders(root, path.Join(dir, entry.Name()))
	}
	// This fails, as it should, if anything is left inside.
	_ = root.Remove(dir)
}

// removeWithFolders removes a file and the folders that this leaves empty, short of the one that Pi runs in.
func (w *Workspace) removeWithFolders(root *os.Root, name string) error {
	if err := root.Remove(name); err != nil {
		return err
	}
	for dir := path.Dir(name); !Under(w.prefix, dir); dir = path.Dir(dir) {
		if root.Remove(dir) != nil {
			break
		}
	}
	return nil
}

// replaceFile writes a file aside and renames it.
func replaceFile(root *os.Root, file File, content []byte, bits fs.FileMode) error {
	aside := path.Join(path.Dir(file.Path), halfRestored)
	if err := root.Remove(aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err := writeNew(root, aside, file, content, bits)
	if err == nil {
		err = root.Rename(aside, file.Path)
	}
	if err != nil {
		_ = root.Remove(aside)
	}
	return err
}

// writeNew gives the file exactly the permissions bits, or the user's default ones if bits is zero.
func writeNew(root *os.Root, name string, file File, content []byte, bits fs.FileMode) error {
	switch {
	case file.IsLink():
		return root.Symlink(string(content), name)
	case bits == 0:
		return root.WriteFile(name, content, withExecuteBitsOf(file, 0o666))
	}
	if err := root.WriteFile(name, content, bits); err != nil {
		return err
	}
	// The umask may have taken some of them away.
	return root.Chmod(name, bits)
}
