package audit

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pi-goal/audit/evaluator"
	"pi-goal/audit/internal/findings"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/git"
)

// This file writes the diff that the evaluator is shown.

// These limit the bytes that are kept of a patch, because thousands of files may have changed.
const (
	// maxCode is for all patches of code together, and is more than the largest windows can hold in parts.
	maxCode = 16 << 20
	// maxDocument is for each of the first few patches of prose, and maxData for any other.
	maxDocument  = 100 << 10
	fewDocuments = 40
	maxData      = 4 << 10
)

// readChanges returns the diff since the baseline, the most important files first. It calls visit with each file that may be shown.
func (c *changeSet) readChanges(ctx context.Context, visit func(findings.File)) ([]evaluator.Change, error) {
	return c.diffOf(ctx, c.list, visit)
}

// diffOf is [changeSet.readChanges] for any changes that lead to the files as they are.
// A change counts as partial until its patch is whole, so that an error cannot pass code off as seen.
func (c *changeSet) diffOf(ctx context.Context, list []workspace.Change, visit func(findings.File)) ([]evaluator.Change, error) {
	changes := byImportance(list)
	shown := make([]evaluator.Change, len(changes))
	old := make([]workspace.File, len(changes))
	for i, change := range changes {
		old[i] = change.Old
		shown[i] = evaluator.Change{Path: change.Path, Kind: string(change.Kind()), IsCode: change.isCode(), IsPartial: true}
	}
	if len(changes) == 0 {
		return shown, nil
	}
	differ, err := git.NewDiffer()
	if err != nil {
		return shown, err
	}
	defer differ.Close()
	lister := c.newLister(list)
	roomForCode := maxCode
	patches := map[int]*patch{} // by the position that the differ gave each file
	err = c.files.ReadKept(ctx, old, func(i int, before []byte) (err error) {
		file := findings.File{Change: changes[i].Change, Before: before}
		if !c.mayShow(file.Change) {
			withhold(&shown[i], file, "it is ignored, has the content of an ignored file, or lies behind a link")
			return nil
		}
		if file.Kind() != workspace.Removed {
			if file.After, err = c.files.Read(ctx, file.New); err != nil {
				return err
			}
		}
		visit(file)
		if kind, isListed := lister.kindOf(ctx, file); isListed {
			shown[i] = evaluator.Change{Path: file.Path, Kind: kind}
			return nil
		}
		file, hasLines := c.describe(&shown[i], file)
		if !hasLines {
			return nil
		}
		position, err := differ.Add(file.Path, showNULs(file.Before), showNULs(file.After))
		patches[position] = &patch{change: &shown[i], room: &roomForCode}
		if !shown[i].IsCode {
			patches[position].room = new(roomForPatch(file.Path, i))
		}
		return err
	})
	if err == nil {
		err = differ.Patches(ctx, func(position int, line string) { patches[position].add(line) })
	}
	if err != nil {
		return shown, err
	}
	for _, p := range patches {
		p.finish()
	}
	return shown, nil
}

// roomForPatch returns how many bytes to keep of a patch that is no code, at a position in the diff.
func roomForPatch(path string, position int) int {
	if project.IsProse(path) && position < fewDocuments {
		return maxDocument
	}
	return maxData
}

// The ranks order changed files by how much they reveal about the work.
// The lowest comes first in the diff, and is the last to be cut.
const (
	rankSource = iota
	rankTest
	rankOther
	rankBulk
	rankGenerated
)

// bulkSize is the number of new files in one top-level folder above which they were probably written by a tool.
const bulkSize = 30

type rankedChange struct {
	workspace.Change
	rank     int
	siblings int // the new files in its top-level folder, if it is new itself
}

// isCode reports whether the file may say what a program does. That includes settings, templates and styles, but not data for tests.
func (c rankedChange) isCode() bool {
	isSettings := c.rank == rankOther && !project.IsProse(c.Path) && !project.IsTestData(c.Path)
	return project.IsSource(c.Path) || isSettings
}

// byImportance returns changes in the order of their ranks, and within a rank with edited files before new ones.
func byImportance(changes []workspace.Change) []rankedChange {
	topFolder := func(path string) string { return path[:max(strings.Index(path, "/"), 0)] }
	addedIn := map[string]int{}
	for _, change := range changes {
		if change.Kind() == workspace.Added {
			addedIn[topFolder(change.Path)]++
		}
	}
	ranked := make([]rankedChange, len(changes))
	for i, change := range changes {
		next := rankedChange{Change: change, rank: rankOther}
		if change.Kind() == workspace.Added {
			next.siblings = addedIn[topFolder(change.Path)]
		}
		switch {
		case project.IsGenerated(change.Path):
			next.rank = rankGenerated
		case project.IsTest(change.Path):
			next.rank = rankTest
		case project.IsSource(change.Path):
			next.rank = rankSource
		case next.siblings > bulkSize:
			next.rank = rankBulk
		}
		ranked[i] = next
	}
	slices.SortStableFunc(ranked, func(a, b rankedChange) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.siblings, b.siblings))
	})
	return ranked
}

// showNULs replaces each NUL byte with a visible symbol.
func showNULs(content []byte) []byte {
	if !bytes.Contains(content, []byte{0}) {
		return content
	}
	return bytes.ReplaceAll(content, []byte{0}, []byte("␀"))
}

// withhold says why a file's lines are not shown. Only source is then left unseen, because any other such file is data.
func withhold(shown *evaluator.Change, file findings.File, why string) {
	shown.Patch = "(not shown: " + why + ")"
	shown.IsCode = file.Kind() != workspace.Removed && project.IsSource(file.Path) && !project.IsGenerated(file.Path)
}

// maxSettings is the size in bytes past which a file that is not source is taken to be data.
const maxSettings = 64 << 10

// describe notes in shown what a patch cannot say, such as that the file is binary. If the file has lines to show, it returns it masked.
func (c *changeSet) describe(shown *evaluator.Change, f findings.File) (masked findings.File, hasLines bool) {
	if why := cmp.Or(workspace.PlaceholderReason(f.After), workspace.PlaceholderReason(f.Before)); why != "" {
		withhold(shown, f, why)
		return f, false
	}
	if !project.IsSource(f.Path) && len(f.After) > maxSettings {
		shown.IsCode = false
	}
	masked = maskedChange(c.masker, f)
	switch {
	case !f.IsText():
		shown.Patch = fmt.Sprintf("(binary, from %d to %d bytes)", len(f.Before), len(f.After))
	case bytes.Equal(f.Before, f.After):
		shown.Patch = fmt.Sprintf("(%d bytes, mode %o)", len(f.After), f.New.Mode)
	case bytes.Equal(masked.Before, masked.After):
		shown.Patch = "(only text that is masked as a secret has changed)"
	case f.New.IsLink():
		shown.Patch = "(a symbolic link)\n"
		return masked, true
	default:
		return masked, true
	}
	shown.IsCode, shown.IsPartial = false, false
	return masked, false
}

// A patch collects the hunks of one file for its [evaluator.Change], and prefixes each line with its number in the current file.
type patch struct {
	change *evaluator.Change
	room   *int // the bytes that may still be kept; patches of code share it
	text   strings.Builder
	number int // of the next line that the file has now
	isCut  bool
}

func (p *patch) add(line string) {
	if strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") {
		p.change.Lines++
	}
	switch {
	case strings.HasPrefix(line, "@@"):
		_, newRange, _ := strings.Cut(line, " +")
		// If the header cannot be parsed, the only harm is wrong line numbers.
		_, _ = fmt.Sscanf(newRange, "%d", &p.number)
	case strings.HasPrefix(line, "+"), strings.HasPrefix(line, " "):
		line = strconv.Itoa(p.number) + " " + line
		p.number++
	default:
		line = strings.Repeat(" ", len(strconv.Itoa(p.number))+1) + line
	}
	p.isCut = p.isCut || len(line) > *p.room
	if *p.room > 0 {
		p.text.WriteString(text.Head(strings.TrimSuffix(line, "\r"), *p.room) + "\n")
		*p.room -= len(line) + 1
	}
}

func (p *patch) finish() {
	p.change.Patch += p.text.String()
	p.change.IsPartial = p.isCut
	if p.isCut {
		p.change.Patch += fmt.Sprintf("(cut: the whole change has %d lines; read the file)", p.change.Lines)
	}
}
