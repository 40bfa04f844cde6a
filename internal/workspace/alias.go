package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// This file knows the paths other than its real one that lead into a workspace. On macOS even /tmp is a link.

// RealPath returns the one absolute path that all the paths of a file have in common:
// with its links followed and its names as the disk has them, for as much of it as exists.
func RealPath(name string) string {
	name, _ = filepath.Abs(name)
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return speller{}.absolute(target)
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(RealPath(parent), filepath.Base(name))
	}
	return name
}

// An Alias is an absolute path that leads into a workspace through a link, or in another spelling.
type Alias struct{ Path, Real string }

// entrance returns the outermost folder of an absolute path that lies at or in root.
func entrance(root, absolute string) (_ Alias, found bool) {
	if parent := filepath.Dir(absolute); parent != absolute {
		if outer, found := entrance(root, parent); found {
			return outer, true
		}
	}
	// From outside, only a link or the root's own name leads in. Asking that first spares most of the work.
	if _, err := os.Readlink(absolute); err != nil && Folded(filepath.Base(absolute)) != Folded(filepath.Base(root)) {
		return Alias{}, false
	}
	alias := Alias{Path: absolute, Real: RealPath(absolute)}
	return alias, Encloses(root, alias.Real)
}

// relativeTo returns the slash-separated path from root to an absolute path, and whether that lies in root by any alias.
func relativeTo(root, absolute string) (_ string, inside bool) {
	if filepath.IsAbs(absolute) && !Encloses(root, absolute) {
		absolute = filepath.Clean(absolute)
		if alias, found := entrance(root, absolute); found {
			absolute = filepath.Join(alias.Real, strings.TrimPrefix(absolute, alias.Path))
		}
	}
	relative, err := filepath.Rel(root, absolute)
	if err != nil {
		// On Windows, no relative path leads to another drive.
		relative = filepath.Join("..", absolute)
	}
	return filepath.ToSlash(relative), filepath.IsLocal(relative)
}

// Aliases returns the aliases by which any of the paths leads into the workspace at root. It passes over relative paths.
func Aliases(root string, paths ...string) []Alias {
	var aliases []Alias
	for _, name := range paths {
		if !filepath.IsAbs(name) {
			continue
		}
		alias, found := entrance(root, filepath.Clean(name))
		if found && alias.Path != alias.Real && !slices.Contains(aliases, alias) {
			aliases = append(aliases, alias)
		}
	}
	return aliases
}

// UsualAliases returns the aliases that the user's shell is likely to use: those in the environment,
// as in PWD and VIRTUAL_ENV, and the short form that macOS has for a path below /private.
func UsualAliases(root string) []Alias {
	paths := []string{strings.TrimPrefix(root, "/private")}
	for _, variable := range os.Environ() {
		_, value, _ := strings.Cut(variable, "=")
		paths = append(paths, filepath.SplitList(value)...)
	}
	return Aliases(root, paths...)
}
