package audit

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// maxViolations is the most changed protected files that an audit reports one by one.
const maxViolations = 5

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
			return refusal.Error(fmt.Sprintf("%s %q is outside the workspace, %s.", flag, typed[i], w.Root()))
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

// violations returns a fault for each protected file that differs from its baseline.
// If they cannot be compared, it returns one fault that says why.
func (a *Auditor) violations(ctx context.Context, now scan) []goal.Fault {
	if len(a.Goal.Protect) == 0 {
		return nil
	}
	if now.problem != "" {
		return []goal.Fault{{Kind: goal.FaultProtectedUnknown, Detail: now.problem}}
	}
	base, changes, err := a.protectedChanges(ctx, now.Snapshot)
	if err != nil {
		return []goal.Fault{{Kind: goal.FaultProtectedUnknown, Detail: "The cause: " + err.Error() + "."}}
	}
	if len(changes) == 0 {
		return nil
	}
	// Sort by kind, so that the undo commands work in order: a new file or link may be in the place of a folder that must be restored.
	slices.SortStableFunc(changes, func(a, b workspace.Change) int { return cmp.Compare(a.Kind(), b.Kind()) })
	others := a.fromOthers(ctx)
	var faults []goal.Fault
	for _, change := range changes[:min(len(changes), maxViolations)] {
		protected := goal.ProtectedChange{
			Path:       change.Path,
			How:        string(change.Kind()),
			ByCheck:    slices.Contains(a.Goal.Evidence.Written, change.Path),
			FromOthers: others.Touches(change.Path),
		}
		if !protected.FromOthers {
			protected.UndoCommand = a.Workspace.RestoreCommand(ctx, base, change)
		}
		faults = append(faults, goal.Fault{Kind: goal.FaultProtected, Change: protected})
	}
	if more := len(changes) - maxViolations; more > 0 {
		faults = append(faults, goal.Fault{Kind: goal.FaultMoreProtected, Files: text.Shortened[string]{Count: more}})
	}
	return faults
}

func (a *Auditor) protectedChanges(ctx context.Context, now workspace.Snapshot) (workspace.Baseline, []workspace.Change, error) {
	base, err := a.Workspace.Load(ctx, a.Goal.Amendments.Guard)
	if err != nil {
		return base, nil, err
	}
	globs := globsOf(a.Workspace, a.Goal.Protect)
	unprotected := func(file string) bool {
		return project.IsLitter(file) || !slices.ContainsFunc(globs, func(g glob) bool { return g.covers(file) })
	}
	hidden, err := a.Workspace.Hidden(ctx, base, func(folder string) bool {
		return slices.ContainsFunc(globs, func(g glob) bool { return workspace.Under(folder, g.stem) || workspace.Under(g.stem, folder) })
	})
	if err != nil {
		return base, nil, err
	}
	changes, err := a.Workspace.Since(ctx, base, now, slices.DeleteFunc(hidden, unprotected))
	return base, slices.DeleteFunc(changes, func(c workspace.Change) bool { return unprotected(c.Path) }), err
}
