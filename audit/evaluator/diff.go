package evaluator

import (
	"fmt"
	"slices"
)

// This file writes the sections of the dossier that show the changes.

func headOf(change Change) string { return fmt.Sprintf("File %q was %s", change.Path, change.Kind) }

func diffSection(title string, changes []Change) section {
	s := section{title: title, hint: "Call list with changed: true for the files, and read with diff: true for the changes to one."}
	for _, change := range changes {
		next := item{head: headOf(change) + ":", body: fenced(change.Patch)}
		if change.Patch == "" {
			next.head = headOf(change) + "."
		}
		s.items = append(s.items, next)
	}
	return s
}

func (q *question) titleOfDiff() string {
	if q.buildsOnEarlier {
		return "Diff of what the last audit has not seen"
	}
	return "Diff since the goal was set"
}

const numbering = " (each line that a file has now begins with its number)"

// codeSection holds the changed code, unless that has been read in parts. Only the review of a task may cut it.
func (q *question) codeSection() section {
	if q.reading != nil {
		return section{}
	}
	s := diffSection(q.titleOfDiff()+numbering, codeOf(q.diff))
	s.isNeverCut = q.Task == ""
	return s
}

// diffSections returns the code, the other patches, the files that are only listed, and what has changed since the last audit.
func (q *question) diffSections() []section {
	code := q.codeSection()
	others := slices.DeleteFunc(slices.Clone(q.diff), func(c Change) bool { return c.IsCode || c.Patch == "" })
	titleOfOthers := "The diff of documents and data"
	if len(code.items) == 0 && q.reading == nil {
		titleOfOthers = q.titleOfDiff() + numbering
	}
	sections := []section{code, diffSection(titleOfOthers, others), q.listedSection(slices.Concat(codeOf(q.diff), others))}
	if q.buildsOnEarlier {
		return sections
	}
	return slices.Insert(sections, 0, diffSection("What has changed since the last audit (the whole diff includes it)", q.Earlier.Changes))
}

// listedSection names the changed files whose patches the dossier does not hold. withPatch holds those that this audit reads.
func (q *question) listedSection(withPatch []Change) section {
	isShown := map[string]bool{}
	for _, change := range withPatch {
		isShown[change.Path] = !change.IsCode || q.reading == nil
	}
	var listed []Change
	for _, change := range q.diff {
		if change.Patch == "" && q.buildsOnEarlier {
			isShown[change.Path] = true
			listed = append(listed, Change{Path: change.Path, Kind: change.Kind + " since the last audit"})
		}
	}
	for _, change := range q.Changes {
		if !isShown[change.Path] {
			listed = append(listed, Change{Path: change.Path, Kind: change.Kind})
		}
	}
	return diffSection("Changed files that are only listed here (read with diff: true shows the changes to one)", listed)
}

// holdsCode reports whether the dossier has room for all of the code. The code may take half of the room that the essentials leave.
func (q *question) holdsCode(room int) bool {
	free := room*dossierLimitPercent/100 - sizeOf(q.essentials(shortFinding))
	return q.codeSection().size() <= min(free/2, maxDossier)
}

// patchOf returns the changes to one file since the goal was set.
func (in *Input) patchOf(path string) (string, error) {
	i := slices.IndexFunc(in.Changes, func(c Change) bool { return c.Path == path })
	if i < 0 {
		return "", fmt.Errorf("%.200q is not among the changed files; list with changed: true names them", path)
	}
	if change := in.Changes[i]; change.Patch == "" {
		return headOf(change) + ". Read it as it is, or with original: true.", nil
	}
	return in.Changes[i].Patch, nil
}
