package scratch

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"regexp"

	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// cmakeCache marks a folder in which CMake has configured a build.
const cmakeCache = "CMakeCache.txt"

// A move pairs the absolute path of a folder of the workspace with that of its copy.
type move struct{ from, to string }

// A relocator replaces the workspace's path with the copy's in the files of an environment or a build.
// The project's own files are never rewritten: there a path may be data, or a part of another path.
type relocator struct {
	// moves holds the workspace's root, and each alias by which the user's shell may name it.
	moves []move
	// visible holds the files that are not ignored.
	visible workspace.Files
	// environments holds the folders of environments and builds that no rule ignores.
	environments []string
}

// forFiles returns r for a workspace that holds the given files.
func (r relocator) forFiles(now workspace.Files) relocator {
	r.visible = now
	r.environments = nil
	for _, file := range now {
		isMarker := path.Base(file.Path) == "pyvenv.cfg" || path.Base(file.Path) == cmakeCache
		if isMarker && path.Dir(file.Path) != "." {
			r.environments = append(r.environments, path.Dir(file.Path))
		}
	}
	return r
}

var (
	// buildScript matches what a build system generates. It is rewritten even if it is large, or a build in the copy would write to the workspace.
	buildScript = regexp.MustCompile(`(^|/)(Makefile\d*|CMakeCache\.txt)$|\.(ninja|make|cmake)$`)
	installed   = regexp.MustCompile(`(^|/)(node_modules|\.?venv|site-packages)/`)
	// compiledScript matches JavaScript that was installed or compiled. It is never rewritten, because its strings come from source code.
	compiledScript = regexp.MustCompile(`\.([cm]?[jt]sx?|map)$`)
)

// rewrites reports whether the file at name is searched for the workspace's path.
func (r relocator) rewrites(name string, size int64) bool {
	const maxSize, maxBuildScript = 256 << 10, 64 << 20
	if size > maxBuildScript || (size > maxSize && !buildScript.MatchString(name)) || compiledScript.MatchString(name) {
		return false
	}
	// A build that was configured among the source has no folder of its own.
	isBuiltInPlace := r.visible.Has(cmakeCache)
	return !r.visible.Has(name) || workspace.UnderAny(name, r.environments) || (isBuiltInPlace && buildScript.MatchString(name)) || installed.MatchString(name)
}

// relocate replaces each move's old path with its new one in a text. It leaves binary content alone.
func relocate(content []byte, moves ...move) []byte {
	for _, m := range moves {
		// Looking for the folder's own name is a cheap first test, which works however the system spells the path.
		if bytes.Contains(content, []byte(filepath.Base(m.from))) && !bytes.Contains(content, []byte{0}) {
			content = []byte(text.MoveFolder(string(content), m.from, m.to))
		}
	}
	return content
}

var cmakeFolder = regexp.MustCompile(`(?m)^CMAKE_(?:HOME_DIRECTORY|CACHEFILE_DIR):INTERNAL=([^\r\n]+)`)

// aliasesIn returns the paths through links by which a CMake cache names the workspace.
// CMake records its folders as the shell spelled them, where most tools record the real path.
func (m *mirror) aliasesIn(cache string) []move {
	content, _ := os.ReadFile(cache)
	var folders []string
	for _, groups := range cmakeFolder.FindAllSubmatch(content, -1) {
		folders = append(folders, string(groups[1]))
	}
	return m.movesOf(workspace.Aliases(m.source.Root(), folders...))
}

func (m *mirror) movesOf(aliases []workspace.Alias) []move {
	var moves []move
	for _, alias := range aliases {
		inner, _ := m.source.Relative(alias.Real)
		moves = append(moves, move{from: alias.Path, to: filepath.Join(m.to, inner)})
	}
	return moves
}
