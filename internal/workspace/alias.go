package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// This file handles aliases: paths that lead into a workspace but are not its real path. They are common, since on macOS even /tmp is a link.

// RealPath returns the canonical path of a file: absolute, with links followed, and with each name spelled as on the disk.
// The part of the path that does not exist yet is kept as it is.
func RealPath(name string) string {
	name, _ = filepath.Abs(name)
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return diskSpelling{}.absolute(target)
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(RealPath(parent), filepath.Base(name))
	}
	return name
}

// An Alias is an absolute path that leads into a workspace through a link, or in another spelling.
type Alias struct{ Path, Real string }

// aliasIn returns the shortest beginning of an absolute path that leads to root or into it.
func aliasIn(root, absolute string) (_ Alias, found bool) {
	if parent := filepath.Dir(absolute); parent != absolute {
		if outer, found := aliasIn(root, parent); found {
			return outer, true
		}
	}
	// A path can enter the workspace only at a link, or at a folder with the root's name. Checking that is cheaper than resolving the path.
	if _, err := os.Readlink(absolute); err != nil && Folded(filepath.Base(absolute)) != Folded(filepath.Base(root)) {
		return Alias{}, false
	}
	alias := Alias{Path: absolute, Real: RealPath(absolute)}
	return alias, Encloses(root, alias.Real)
}

// relativeTo returns the slash-separated path from root to an absolute path, and whether it lies in root. It sees through aliases.
func relativeTo(root, absolute string) (_ string, inside bool) {
	if filepath.IsAbs(absolute) && !Encloses(root, absolute) {
		absolute = filepath.Clean(absolute)
		if alias, found := aliasIn(root, absolute); found {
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
		alias, found := aliasIn(root, filepath.Clean(name))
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
