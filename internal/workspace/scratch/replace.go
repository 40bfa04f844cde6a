package scratch

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/stamp"
)

// replace makes the copy differ from the workspace, until the next update.
func (m *mirror) replace(replacements []Replacement) error {
	root, err := os.OpenRoot(m.to)
	if err != nil {
		return err
	}
	defer root.Close()
	// Removals come first, because a file may be giving way to a folder.
	for _, r := range replacements {
		m.invalidate(r.Path)
		if _, err := root.Lstat(r.Path); err != nil {
			continue
		}
		if err := root.RemoveAll(r.Path); err != nil {
			return err
		}
		// A folder that is left empty can still be imported, as in Python. Remove refuses one that is not.
		for dir := path.Dir(r.Path); dir != "." && root.Remove(dir) == nil; {
			dir = path.Dir(dir)
		}
	}
	for _, r := range replacements {
		if r.Mode == 0 {
			continue
		}
		if err := m.write(root, r); err != nil {
			return err
		}
	}
	return nil
}

// invalidate makes the next update look again at a path and the folders that lead to it.
func (m *mirror) invalidate(name string) {
	n := &m.top
	for part := range strings.SplitSeq(name, "/") {
		n.copied = stamp.Stamp{}
		n = n.children[part]
		if n == nil {
			return
		}
	}
	n.copied = stamp.Stamp{}
}

func (m *mirror) write(root *os.Root, r Replacement) error {
	if err := root.MkdirAll(path.Dir(r.Path), 0o700); err != nil {
		return err
	}
	if r.Mode != workspace.ModeLink {
		return root.WriteFile(r.Path, r.Content, fs.FileMode(r.Mode).Perm())
	}
	target := string(r.Content)
	if leadsOutside(r.Path, target) {
		return fmt.Errorf("the link %s led out of the workspace", r.Path)
	}
	return root.Symlink(target, r.Path)
}
