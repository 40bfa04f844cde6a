package scratch

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/stamp"
)

// maxLinks bounds how many links out of the workspace are followed in a row, as they can form a loop.
const maxLinks = 2

// link copies a symbolic link so that nothing can be written through it to the outside of the copy.
func (u *update) link(p pathPair, n *node) error {
	if _, err := os.Stat(p.from); err != nil {
		return u.danglingLink(p)
	}
	target := workspace.RealPath(p.from)
	source, err := stamp.Of(target)
	if err != nil {
		return err
	}
	inner, isInside := u.source.Relative(target)
	isProgram := source.Mode.IsRegular() && source.Mode&0o100 != 0 && filepath.Base(filepath.Dir(target)) == "bin"

	switch {
	case isInside:
		target, _ = filepath.Rel(filepath.Dir(p.to), filepath.Join(u.to, inner))
	case isProgram:
		// An interpreter, as in a Python virtual environment, finds its libraries by where it really is.
	case p.linksFollowed == maxLinks || workspace.Encloses(target, u.source.Root()) || workspace.Encloses(target, u.to):
		return fs.ErrNotExist
	default:
		p.from = target
		p.linksFollowed++
		return u.fileOrFolder(p, n, source)
	}
	*n = node{}
	return setLink(p.to, target)
}

// danglingLink keeps a link that leads nowhere, unless writing through it would make a file outside the copy.
func (u *update) danglingLink(p pathPair) error {
	target, err := os.Readlink(p.from)
	if err != nil || leadsOutside(p.name, target) {
		return fs.ErrNotExist
	}
	return setLink(p.to, target)
}

// leadsOutside reports whether a link at the workspace's path name, with the given target, would lead out of the copy.
func leadsOutside(name, target string) bool {
	return filepath.IsAbs(target) || !filepath.IsLocal(path.Join(path.Dir(name), target))
}

func setLink(name, target string) error {
	if current, err := os.Readlink(name); err == nil && current == target {
		return nil
	}
	return errors.Join(forceRemove(name), makeLink(target, name))
}
