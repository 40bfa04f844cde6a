package audit

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pi-goal/internal/checklist"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// This file finds the file that an objective means when the name has the wrong letter case or folder, or lacks its quotes.

// mentionsAmong is like [mentions], but corrects each path that can mean exactly one of files. files need not be sorted.
func mentionsAmong(w Workspace, objective string, files []workspace.File) []mention {
	var corrected []mention
	for _, m := range mentions(w, objective) {
		// Do not correct a word that is only the end of a longer name which exists, such as Plan.md in "My Plan.md".
		isEndOfLongerName := slices.ContainsFunc(corrected, func(other mention) bool { return other.lead == m.lead && other.exists(w) })
		if !isEndOfLongerName {
			m.path = m.resolvedPath(w, files)
		}
		if !hasMentionOf(corrected, m.path) {
			corrected = append(corrected, m)
		}
	}
	return corrected
}

func (m mention) exists(w Workspace) bool {
	_, err := os.Stat(m.absolute(w))
	return err == nil
}

// resolvedPath returns the path of the file that m means. That is m.path unless it can be safely corrected.
func (m mention) resolvedPath(w Workspace, files []workspace.File) string {
	if m.isOutside() || (!m.mayBeFolder && path.Ext(m.typed) == "") {
		return m.path
	}
	onDisk, err := os.Stat(m.absolute(w))
	if err != nil && !m.mayBePlan() && !m.mayBeFolder {
		return m.path
	}
	found := m.namesakes(files)
	if len(found) != 1 {
		return m.path
	}
	if err == nil {
		// On a file system that ignores case, both names lead to the same file.
		// If they do not, the typed name is right, and its file is missing from files only because it is ignored.
		if other, err := os.Stat(filepath.Join(w.Root(), found[0])); err != nil || !os.SameFile(onDisk, other) {
			return m.path
		}
	} else if !m.mayBeCorrectedTo(found[0]) {
		return m.path
	}
	return found[0]
}

// mayBeCorrectedTo reports whether a name that matches no file may be corrected to namesake without asking the user.
// A file in another folder is often unrelated, as in "Fix the crash when TODO.md is missing".
func (m mention) mayBeCorrectedTo(namesake string) bool {
	if workspace.Folded(path.Dir(namesake)) == workspace.Folded(path.Dir(m.path)) {
		return !m.mayBeNew
	}
	return m.isSource && !m.mayBeNew && !project.IsAmongTests(namesake)
}

func (m mention) mayBePlan() bool {
	return (checklist.IsDocument(m.path) || strings.EqualFold(path.Ext(m.path), ".txt")) && !project.IsSource(m.path)
}

// namesakes lists the paths that m may mean.
// It prefers the exact path, then paths that differ only in letter case, and then the plans whose last path elements best match
// the end of what was typed.
func (m mention) namesakes(files []workspace.File) []string {
	if slices.ContainsFunc(files, func(file workspace.File) bool { return workspace.Under(file.Path, m.path) }) {
		return []string{m.path}
	}
	var best []string
	bestLength := 0
	wanted := workspace.Folded(m.path)
	lead := workspace.Folded(m.lead)
	depth := strings.Count(m.path, "/")
	mayBePlan := m.mayBePlan()
	for _, file := range files {
		found, length := file.Path, 0
		if start := firstParts(file.Path, depth+1); workspace.Folded(start) == wanted {
			// Give this match a length that beats any match of the last elements, except one of an unquoted name with a space.
			found, length = start, len(workspace.Folded(m.typed))+1
		} else if mayBePlan {
			length = sharedEnd(lead, workspace.Folded(file.Path))
		}
		if length > bestLength {
			best, bestLength = nil, length
		}
		if length == bestLength && length > 0 && !slices.Contains(best, found) {
			best = append(best, found)
		}
	}
	return best
}

// firstParts returns a path up to the end of its nth part.
func firstParts(name string, n int) string {
	parts := strings.SplitN(name, "/", n+1)
	return strings.Join(parts[:min(n, len(parts))], "/")
}

var endsInName = regexp.MustCompile(`[\w.-]$`)

// sharedEnd returns the length in bytes of the longest run of whole path elements with which both name and lead end.
func sharedEnd(lead, name string) int {
	for hasMore := true; hasMore; _, name, hasMore = strings.Cut(name, "/") {
		if before, found := strings.CutSuffix(lead, name); found && !endsInName.MatchString(before[max(len(before)-1, 0):]) {
			return len(name)
		}
	}
	return 0
}

// misnamedPlans returns a line of warning for each plan that is not where the objective says.
func misnamedPlans(w Workspace, objective string, seen workspace.Snapshot) (warning string) {
	if len(seen.Files) == 0 {
		// Without the list of files, every name would seem wrong.
		return ""
	}
	// One name can be read in several ways, such as "My Plan.md" and Plan.md.
	// Those readings share their lead, so at most one warning is given for each lead.
	named := mentions(w, objective)
	isSettled := map[string]bool{}
	for _, m := range named {
		isSettled[m.lead] = isSettled[m.lead] || (m.exists(w) && m.resolvedPath(w, seen.Files) == m.path)
	}
	for _, m := range named {
		if !isSettled[m.lead] && !m.isOutside() && m.mayBePlan() {
			warning += m.misnamedWarning(w, seen)
			isSettled[m.lead] = true
		}
	}
	return warning
}

// misnamedWarning returns a line that tells the user how a name that matches no file exactly was handled.
// It is empty if there is nothing to tell.
func (m mention) misnamedWarning(w Workspace, seen workspace.Snapshot) string {
	const maxListed = 3
	typed := text.Line(m.typed, maxQuoted)
	if found := m.resolvedPath(w, seen.Files); found != m.path {
		return fmt.Sprintf("%s is taken to be %s.\n", typed, text.Line(found, maxQuoted))
	}
	others := m.namesakes(seen.Files)
	if m.mayBeNew {
		others = slices.DeleteFunc(others, func(name string) bool {
			plan, _ := readPlan(filepath.Join(w.Root(), name))
			return !slices.ContainsFunc(plan.Items, func(item checklist.Item) bool { return !item.Done })
		})
	}
	isOnlyExtension := m.typed == path.Ext(m.typed)
	isLikelyPlan := m.explicit || checklist.IsMarkdown(m.path) || checklist.IsJSON(m.path)
	switch {
	case len(others) > 0:
		return fmt.Sprintf("There is no %s, so no items are read from it. If you mean %s, reword the goal: /goal edit\n",
			typed, text.Line(text.List(others, " or ", maxListed), maxQuoted))
	case m.mayBeNew, isOnlyExtension, !isLikelyPlan:
		return ""
	}
	return fmt.Sprintf("There is no %s, so no items are read from it.\n", typed)
}
