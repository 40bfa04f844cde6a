package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"pi-goal/internal/workspace"
)

// halfRestored is the name under which a file is written before it takes its place.
// One that a crash leaves behind is removed by the next restore.
const halfRestored = ".pi-goal-restoring"

// IsHalfRestored reports whether a file is one that a restore has left behind in a crash.
func IsHalfRestored(name string) bool { return path.Base(name) == halfRestored }

// errInTheWay marks a file that is skipped, because restoring it would destroy something of which the store has no copy.
var errInTheWay = errors.New("something that is ignored, or has just changed, is in its place")

// Restore carries out a plan, and describes the files that it had to leave. Each file is replaced
// in one step, so after an error or a crash each is either as it was or restored.
func (s *Store) Restore(ctx context.Context, plan RestorePlan) (left []string, err error) {
	root, err := os.OpenRoot(s.Root())
	if err != nil {
		return nil, err
	}
	defer root.Close()
	// Removals make room for files whose names differ only in case, and for folders that were files.
	// Ignore files come last, so that an interrupted restore can be repeated under the same ignore rules.
	var removals, writes, ignoreFiles []workspace.Change
	for _, change := range plan.Changes {
		switch {
		case workspace.IsIgnoreFile(change.Path) && !plan.replacesFolder(path.Dir(change.Path)):
			ignoreFiles = append(ignoreFiles, change)
		case change.Kind() == workspace.Removed:
			removals = append(removals, change)
		default:
			writes = append(writes, change)
		}
	}
	changes := slices.Concat(removals, writes, ignoreFiles)
	left = slices.Clone(plan.Left)
	err = s.ReadKept(ctx, newVersionsOf(changes), func(i int, content []byte) error {
		err := s.restoreFile(ctx, root, changes[i], content, plan.permissions)
		if errors.Is(err, errInTheWay) {
			left = append(left, fmt.Sprintf("%s (%v)", changes[i].Path, err))
			return nil
		}
		return err
	})
	return left, err
}

// replacesFolder reports whether a file is to take the place of the folder dir, or of one above it.
func (r RestorePlan) replacesFolder(dir string) bool {
	return slices.ContainsFunc(r.Changes, func(c workspace.Change) bool { return c.New.Exists() && workspace.Under(dir, c.Path) })
}

// restoreFile makes one change. kept are the permissions at the checkpoint.
func (s *Store) restoreFile(ctx context.Context, root *os.Root, change workspace.Change, content []byte, kept workspace.Permissions) error {
	if change.New.Exists() && workspace.BlobHash(content) != change.New.Hash {
		return fmt.Errorf("pi-goal's cache has lost the content of %s", change.Path)
	}
	if _, found := s.NonFolderAbove(change.Path); found {
		return errInTheWay
	}
	if change.Kind() == workspace.Added && s.IsFolder(change.Path) {
		removeEmptyFolders(root, change.Path)
	}
	current, currentBits := s.ScanFile(ctx, change.Path)
	isAsPlanned := current == change.Old || (change.Kind() == workspace.Added && isAbsent(root, change.Path))
	if !isAsPlanned {
		return errInTheWay
	}
	if change.Kind() == workspace.Removed {
		return s.removeWithFolders(root, change.Path)
	}
	if err := makeFolders(root, path.Dir(change.Path), kept); err != nil {
		return err
	}
	bits := kept.Of(change.New)
	if bits == 0 && current.Exists() && !current.IsLink() {
		bits = workspace.WithExecuteBitsOf(change.New, currentBits)
	}
	return replaceFile(root, change.New, content, bits)
}

// makeFolders makes dir and those above it, if they are missing, with their kept permissions.
// The owner always gets full access, because the restore must write into them.
func makeFolders(root *os.Root, dir string, kept workspace.Permissions) error {
	const owner = 0o700
	if dir == "." || !isAbsent(root, dir) {
		return nil
	}
	if err := makeFolders(root, path.Dir(dir), kept); err != nil {
		return err
	}
	bits := kept.OfFolder(dir)
	if bits == 0 {
		return root.Mkdir(dir, fs.ModePerm)
	}
	return errors.Join(root.Mkdir(dir, bits|owner), root.Chmod(dir, bits|owner))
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

// removeWithFolders removes a file and the folders that this leaves empty. It never removes the folder that Pi runs in.
func (s *Store) removeWithFolders(root *os.Root, name string) error {
	if err := root.Remove(name); err != nil {
		return err
	}
	for dir := path.Dir(name); !workspace.Under(s.Prefix(), dir); dir = path.Dir(dir) {
		if root.Remove(dir) != nil {
			break
		}
	}
	return nil
}

// replaceFile writes a temporary file and renames it into place.
func replaceFile(root *os.Root, file workspace.File, content []byte, bits fs.FileMode) error {
	temporary := path.Join(path.Dir(file.Path), halfRestored)
	if err := root.Remove(temporary); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err := writeNew(root, temporary, file, content, bits)
	if err == nil {
		err = root.Rename(temporary, file.Path)
	}
	if err != nil {
		_ = root.Remove(temporary)
	}
	return err
}

// writeNew gives the file exactly the permissions bits, or the user's default ones if bits is zero.
func writeNew(root *os.Root, name string, file workspace.File, content []byte, bits fs.FileMode) error {
	switch {
	case file.IsLink():
		return root.Symlink(string(content), name)
	case bits == 0:
		return root.WriteFile(name, content, workspace.WithExecuteBitsOf(file, 0o666))
	}
	if err := root.WriteFile(name, content, bits); err != nil {
		return err
	}
	// The umask may have taken some of them away.
	return root.Chmod(name, bits)
}
