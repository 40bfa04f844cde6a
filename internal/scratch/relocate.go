package scratch

import (
	"bytes"
	"path"
	"regexp"

	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// A relocator makes the files of an environment or a build name the copy, where they name the workspace.
// The project's own files are never rewritten: there a path may be data, or a part of another path.
type relocator struct {
	from, to string
	own      workspace.Snapshot
	// environments holds the folders of environments and builds that no rule ignores.
	environments []string
}

// forFiles returns r for a workspace that holds the given files.
func (r relocator) forFiles(now workspace.Snapshot) relocator {
	r.own = now
	r.environments = nil
	for _, file := range now.Files {
		isMarker := path.Base(file.Path) == "pyvenv.cfg" || path.Base(file.Path) == "CMakeCache.txt"
		if isMarker && path.Dir(file.Path) != "." {
			r.environments = append(r.environments, path.Dir(file.Path))
		}
	}
	return r
}

var (
	// buildScript matches what a build system generates. However large, it must not send a build back to the workspace.
	buildScript = regexp.MustCompile(`(^|/)(Makefile\d*|CMakeCache\.txt)$|\.(ninja|make|cmake)$`)
	installed   = regexp.MustCompile(`(^|/)(node_modules|\.?venv|site-packages)/`)
	// compiledScript matches code that was installed, or compiled from the project's own, and so has the same strings in it.
	compiledScript = regexp.MustCompile(`\.([cm]?[jt]sx?|map)$`)
)

// rewrites reports whether the file at name is searched for the workspace's path.
func (r relocator) rewrites(name string, size int64) bool {
	const maxSize, maxBuildScript = 256 << 10, 64 << 20
	if size > maxBuildScript || (size > maxSize && !buildScript.MatchString(name)) || compiledScript.MatchString(name) {
		return false
	}
	_, isSeen := r.own.Find(name)
	return !isSeen || workspace.UnderAny(name, r.environments) || installed.MatchString(name)
}

// apply leaves binary content alone.
func (r relocator) apply(content []byte) []byte {
	if !bytes.Contains(content, []byte(r.from)) || bytes.Contains(content, []byte{0}) {
		return content
	}
	return []byte(text.ReplaceFolder(string(content), r.from, r.to))
}
