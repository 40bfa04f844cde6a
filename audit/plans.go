package audit

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/checklist"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// This file finds the plans that an objective names, and their items.

// A Checklist is what the plans of an objective ask for.
type Checklist struct {
	Items []goal.Item
	// Warning has a line for each plan whose items will not be ruled on one by one, or whose name was corrected.
	Warning string
}

// ReadChecklist lists the open items of the plans that an objective names. seen holds the files that are not ignored.
func ReadChecklist(w Workspace, objective string, seen workspace.Snapshot) Checklist {
	list := Checklist{Warning: misnamedPlans(w, objective, seen) + ignoredFolders(w, objective, seen)}
	for _, m := range withDocuments(mentionsAmong(w, objective, seen.Files), seen) {
		list.add(w, m, seen, func(goal.Item) bool { return true })
	}
	return list
}

// add lists the open items of the file that m names, and each ticked item for which isDone returns false.
func (c *Checklist) add(w Workspace, m mention, seen workspace.Snapshot, isDone func(ticked goal.Item) bool) {
	target, _ := w.Resolve(m.path)
	if mayBeRead := m.explicit || (seen.Holds(m.path) && seen.Holds(target)); !mayBeRead {
		return
	}
	plan, err := readPlan(m.absolute(w))
	var items []goal.Item
	for _, found := range plan.Items {
		item := goal.Item{Text: found.Text, File: m.path, Heading: found.Heading}
		if !found.Done || !isDone(item) {
			items = append(items, item)
		}
	}
	var problem string
	isNamedLikePlan := checklist.IsJSON(m.path) && !project.IsTestData(m.path)
	if isData := checklist.HasJSONExtension(m.path) && !isNamedLikePlan && !m.hasItems; !isData {
		c.Items = append(c.Items, items...)
		problem = m.problemOf(plan, err, len(items) == 0 && m.exists(w))
	} else if m.isSource && len(items) > 0 {
		// Records with a status are more often data, such as orders, than a plan.
		problem = "is data for tests, or is not named like a plan, as tasks.json is" + soNoItems
	}
	if problem != "" {
		c.Warning += text.Line(m.path, maxQuoted) + " " + problem + "\n"
	}
}

const soNoItems = ", so no items are read from it. The goal is audited as a whole."

// problemOf says why the items of the plan that m names may not be those that the user expects.
// It returns the end of a sentence whose subject is the file, or nothing.
func (m mention) problemOf(plan checklist.Plan, readErr error, lacksItems bool) string {
	switch {
	case readErr != nil && filepath.Ext(m.path) == "":
		// A file without an extension may well be a program, so it gets no warning.
	case readErr != nil:
		return readErr.Error() + soNoItems
	case len(plan.Unread) > 0:
		return fmt.Sprintf(`has %s with a box that is not read as an item, the first at line %d. An item begins with "- [ ] ", outside code and comments.`,
			text.Count(len(plan.Unread), "line"), plan.Unread[0])
	case lacksItems && checklist.IsJSON(m.path):
		return `has no open task, such as one with "status": "pending" or "passes": false` + soNoItems
	case lacksItems && m.isSource && checklist.IsMarkdown(m.path) && checklist.IsNamedLikePlan(m.path):
		return `has no open box, as in "- [ ] Add a test"` + soNoItems
	}
	return ""
}

// readPlan is like [checklist.Read] for a file on the disk. A file that is missing, or of a kind that holds no plan, has no items.
func readPlan(name string) (checklist.Plan, error) {
	mayBePlan := checklist.IsDocument(name) || checklist.IsPlainText(name) || checklist.HasJSONExtension(name) ||
		checklist.IsBinaryDocument(name) || checklist.IsInOtherFormat(name)
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || !mayBePlan {
		return checklist.Plan{}, nil //nolint:nilerr // misnamedPlans warns of a missing file.
	}
	content, err := readStart(name, checklist.MaxSize+1)
	if err != nil {
		return checklist.Plan{}, errors.New("cannot be read")
	}
	return checklist.Read(filepath.ToSlash(name), content)
}

func readStart(name string, size int64) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, size))
}

// ignoredFolders warns of each named folder whose documents are all ignored.
func ignoredFolders(w Workspace, objective string, seen workspace.Snapshot) (warning string) {
	for _, m := range mentionsAmong(w, objective, seen.Files) {
		if !m.mayBeFolder || len(m.documents(seen)) > 0 {
			continue
		}
		entries, _ := os.ReadDir(m.absolute(w))
		if i := slices.IndexFunc(entries, func(entry os.DirEntry) bool { return checklist.IsMarkdown(entry.Name()) }); i >= 0 {
			warning += fmt.Sprintf("%s is ignored or outside the project, so its documents are not read. Name each with @, as in @%s.\n",
				text.Line(m.typed, maxQuoted), text.Line(m.typed+"/"+entries[i].Name(), maxQuoted))
		}
	}
	return warning
}
