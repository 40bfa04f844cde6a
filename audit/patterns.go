package audit

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"pi-goal/goal"
	"pi-goal/internal/refusal"
	"pi-goal/internal/workspace"
)

// This file reads the patterns of --protect and --ignore.

// A glob is a pattern of --protect or --ignore, relative to the workspace's root.
type glob struct {
	literal string // the pattern read as a plain path, for names such as app/[id]
	pattern string
	stem    string // the folder or file that it names before any wildcard
	target  string // the real path of stem, if stem leads through a symbolic link
}

func globsOf(w Workspace, typed []string) []glob {
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)
	globs := make([]glob, len(typed))
	for i, one := range typed {
		one = strings.TrimPrefix(one, "@") // as Pi's path completion writes it
		g := glob{literal: workspace.FromRoot(w, one)}
		g.pattern = g.literal
		g.stem = g.literal
		if !filepath.IsAbs(one) {
			g.pattern = path.Join(escape.Replace(w.Prefix()), filepath.ToSlash(one))
		}
		if strings.ContainsAny(one, "*?[{") {
			g.stem, _ = doublestar.SplitPattern(g.pattern)
		}
		if target, err := w.Resolve(g.stem); err == nil && target != g.stem {
			g.target = target
		}
		globs[i] = g
	}
	return globs
}

// covers reports whether g matches file, or a folder that it is in.
func (g glob) covers(file string) bool {
	if g.target != "" && workspace.Under(file, g.target) && !workspace.Under(file, g.stem) {
		file = path.Join(g.stem, strings.TrimPrefix(file, g.target))
	}
	return workspace.Under(file, g.literal) ||
		doublestar.MatchUnvalidated(g.pattern, file) || doublestar.MatchUnvalidated(g.pattern+"/**", file)
}

func anyCovers(globs []glob, file string) bool {
	return slices.ContainsFunc(globs, func(g glob) bool { return g.covers(file) })
}

// CheckPatterns refuses a pattern of --protect or --ignore that could never match anything.
func CheckPatterns(w Workspace, contract goal.Contract) error {
	return cmp.Or(checkGlobs(w, "--protect", contract.Protect), checkGlobs(w, "--ignore", contract.Ignore))
}

func checkGlobs(w Workspace, flag string, typed []string) error {
	for i, g := range globsOf(w, typed) {
		if !doublestar.ValidatePattern(g.pattern) {
			return refusal.Error(fmt.Sprintf("%s %q is not a valid glob: a bracket or brace is left open.", flag, typed[i]))
		}
		if workspace.Under(g.literal, "..") {
			return refusal.Error(fmt.Sprintf("%s %q is outside the project, %s.", flag, typed[i], w.Root()))
		}
	}
	return nil
}

// Unmatched lists the --protect patterns that match no file of a baseline, and so are probably mistyped.
func Unmatched(w Workspace, typed []string, base workspace.Baseline) []string {
	var unmatched []string
	for i, g := range globsOf(w, typed) {
		if !slices.ContainsFunc(base.Files, func(f workspace.File) bool { return g.covers(f.Path) }) {
			unmatched = append(unmatched, typed[i])
		}
	}
	return unmatched
}

// Pins lists the paths that a contract names explicitly. A baseline must store these even if they are ignored.
func Pins(w Workspace, contract goal.Contract) []string {
	var pins []string
	for _, g := range globsOf(w, contract.Protect) {
		if g.stem != w.Prefix() && g.stem != "." {
			pins = append(pins, g.stem)
		}
	}
	for _, m := range mentions(w, contract.Objective) {
		if m.explicit && !w.IsFolder(m.path) {
			pins = append(pins, m.path)
		}
	}
	return pins
}
