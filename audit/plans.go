package audit

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/checklist"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// This file finds the plans that an objective names, and their items.

// These limit how much of a plan becomes requirements.
const (
	maxItem    = 500 // characters
	maxHeading = 80  // characters
)

// A Checklist is what the plans of an objective ask for.
type Checklist struct {
	Items []goal.Item
	// Warning has a line for each plan whose items will not be ruled on one by one, or whose name was corrected.
	Warning string
}

// ReadChecklist lists the open items of the plans that an objective names. seen holds the files that are not ignored.
func ReadChecklist(w Workspace, objective string, seen workspace.Snapshot) Checklist {
	return readChecklist(w, objective, seen, func(goal.Item) bool { return true })
}

// readChecklist is like [ReadChecklist], but also lists each ticked item for which isDone returns false.
func readChecklist(w Workspace, objective string, seen workspace.Snapshot, isDone func(ticked goal.Item) bool) Checklist {
	list := Checklist{Warning: misnamedPlans(w, objective, seen) + ignoredFolders(w, objective, seen)}
	for _, m := range withDocuments(mentionsAmong(w, objective, seen.Files), seen) {
		target, _ := w.Resolve(m.path)
		mayBeRead := m.explicit || (seen.Holds(m.path) && seen.Holds(target))
		if !mayBeRead {
			continue
		}
		boxes, problem := readBoxes(m.absolute(w))
		if problem != "" {
			list.Warning += fmt.Sprintf("%s %s, so no items are read from it. The goal is audited as a whole.\n", text.Line(m.path, maxQuoted), problem)
		}
		for _, box := range boxes {
			item := goal.Item{Text: text.Line(box.Text, maxItem), File: m.path, Heading: text.Line(box.Heading, maxHeading)}
			if !box.Done || !isDone(item) {
				list.Items = append(list.Items, item)
			}
		}
	}
	return list
}

// readBoxes returns a file's checkboxes.
// If a document cannot be read, problem is the end of a sentence whose subject is the file.
func readBoxes(name string) (boxes []checklist.Item, problem string) {
	isDocument := checklist.IsMarkdown(name) || checklist.IsBinaryDocument(name)
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || (!isDocument && !checklist.IsPlainText(name)) {
		return nil, ""
	}
	content, err := readStart(name, checklist.MaxSize+1)
	switch {
	case err != nil:
		problem = "cannot be read"
	case checklist.IsBinaryDocument(name):
		problem = "is not text"
	default:
		boxes, problem = boxesOf(content)
	}
	if filepath.Ext(name) == "" {
		// A file without an extension may well be a program, so it gets no warning.
		return boxes, ""
	}
	return boxes, problem
}

func boxesOf(content []byte) (boxes []checklist.Item, problem string) {
	markdown, isText := text.Decode(content)
	switch {
	case len(content) > checklist.MaxSize:
		return nil, fmt.Sprintf("is larger than %d KiB", checklist.MaxSize>>10)
	case !isText:
		return nil, "is not text in UTF-8 or UTF-16"
	case checklist.IsTooDeep(markdown):
		return nil, "nests its lists too deeply"
	}
	return checklist.Items(markdown), ""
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
			warning += fmt.Sprintf("%s is ignored or outside the workspace, so its documents are not read. Name each with @, as in @%s.\n",
				text.Line(m.typed, maxQuoted), text.Line(m.typed+"/"+entries[i].Name(), maxQuoted))
		}
	}
	return warning
}
