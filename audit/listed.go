package audit

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"pi-goal/audit/internal/findings"
	"pi-goal/internal/checklist"
	"pi-goal/internal/project"
	"pi-goal/internal/workspace"
)

// This file decides which changes are only listed for the evaluator, because their lines would tell it nothing.

// A lister finds such changes in one diff.
type lister struct {
	*changeSet
	// removed holds a path from which each content has been removed.
	removed map[[sha256.Size]byte]string
}

func (c *changeSet) newLister(changes []workspace.Change) lister {
	l := lister{changeSet: c, removed: map[[sha256.Size]byte]string{}}
	for _, change := range changes {
		// A file that the worker wrote may not have been shown under its old name, so only an original counts as moved.
		if original, _ := c.base.Find(change.Path); change.Kind() == workspace.Removed && change.Old == original && c.mayShow(change) {
			l.removed[change.Old.Hash] = change.Path
		}
	}
	return l
}

// kindOf returns words that complete "The file was", if the file is only listed.
func (l lister) kindOf(ctx context.Context, file findings.File) (kind string, isListed bool) {
	kind = string(file.Kind())
	from := l.removed[file.New.Hash]
	hasNewLines := file.Kind() == workspace.Changed && file.Old.Hash != file.New.Hash && file.Old.Mode == file.New.Mode
	switch {
	case file.Kind() == workspace.Removed:
		return kind, true
	case file.Kind() == workspace.Added && from != "":
		return fmt.Sprintf("moved here from %q, unchanged", from), true
	case project.IsLockfile(file.Path):
		return kind + " (a lockfile)", true
	case l.wasGenerated(ctx, file):
		return kind + " (generated or installed)", true
	case hasNewLines && file.IsText() && differsOnlyInSpacing(file.Before, file.After):
		return "changed only in its whitespace", true
	case hasNewLines && slices.Contains(l.specifications(), file.Path) && checklist.OnlyMarksProgress(file.Path, file.Before, file.After):
		return "changed only in what it marks as done", true
	}
	return kind, false
}

// wasGenerated reports whether a tool wrote the file, by what the baseline shows. So a worker cannot hide code by calling it generated.
func (l lister) wasGenerated(ctx context.Context, file findings.File) bool {
	original, existed := l.base.Find(file.Path)
	if !existed {
		folder := strings.TrimSuffix(project.OutputFolderOf(file.Path), "/")
		joinsOthers := folder != "" && project.IsGenerated(file.Path) && l.base.Holds(folder)
		return joinsOthers || project.IsInstalled(file.Path)
	}
	content := file.Before
	if original != file.Old {
		content = keptContent(ctx, l.files, original)
	}
	return project.IsGenerated(file.Path) || project.SaysItIsGenerated(content)
}

// differsOnlyInSpacing reports whether two texts differ only in empty lines, in the ends of lines, and in how wide their indentation is.
// A line that moves to another depth counts as changed, because that changes its meaning in Python or YAML.
func differsOnlyInSpacing(before, after []byte) bool {
	return slices.Equal(linesWithDepths(before), linesWithDepths(after))
}

type indentedLine struct {
	depth int
	text  string
}

func linesWithDepths(content []byte) (lines []indentedLine) {
	var widths []int // of the indentation of each block that is open
	for line := range strings.Lines(string(content)) {
		words := strings.TrimSpace(line)
		if words == "" {
			continue
		}
		width := strings.Index(line, words)
		for len(widths) > 0 && widths[len(widths)-1] >= width {
			widths = widths[:len(widths)-1]
		}
		widths = append(widths, width)
		lines = append(lines, indentedLine{len(widths), words})
	}
	return lines
}
