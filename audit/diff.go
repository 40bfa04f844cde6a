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

// patchLimit returns how many bytes to keep of the patch at a position in the diff.
// The limit saves memory: thousands of files may have changed, and the dossier has no room for more anyway.
func patchLimit(position int) int {
	const wholePatches, long, short = 40, 100 << 10, 2 << 10
	if position < wholePatches {
		return long
	}
	return short
}

// readChanges returns the diff, the most important files first. It calls visit with each file that may be shown.
func (c *changeSet) readChanges(ctx context.Context, visit func(findings.File)) ([]evaluator.Change, error) {
	changes := byImportance(c.list)
	if len(changes) == 0 {
		return nil, nil
	}
	old := make([]workspace.File, len(changes))
	for i, change := range changes {
		old[i] = change.Old
	}
	differ, err := git.NewDiffer()
	if err != nil {
		return nil, err
	}
	defer differ.Close()
	shown := make([]evaluator.Change, len(changes))
	patches := map[int]*patch{} // by the position that the differ gave each file
	err = c.files.ReadKept(ctx, old, func(i int, before []byte) (err error) {
		file := findings.File{Change: changes[i], Before: before}
		shown[i] = evaluator.Change{Path: file.Path, Kind: string(file.Kind()), Patch: "(not shown: it is ignored, has the content of an ignored file, or lies behind a link)"}
		if !c.mayShow(file.Change) {
			return nil
		}
		if file.Kind() != workspace.Removed {
			if file.After, err = c.files.Read(ctx, file.New); err != nil {
				return err
			}
		}
		visit(file)
		var hasLines bool
		shown[i].Patch, hasLines = describe(file)
		if !hasLines {
			return nil
		}
		file = maskedChange(c.masker, file)
		if bytes.Equal(file.Before, file.After) {
			shown[i].Patch += "(only text that is masked as a secret has changed)"
			return nil
		}
		position, err := differ.Add(file.Path, showNULs(file.Before), showNULs(file.After))
		patches[position] = &patch{change: &shown[i], limit: patchLimit(i)}
		return err
	})
	if err == nil {
		err = differ.Patches(ctx, func(position int, line string) { patches[position].add(line) })
	}
	for _, p := range patches {
		p.finish()
	}
	return shown, err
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

// byImportance returns changes in the order of their ranks, and within a rank with edited files before new ones.
func byImportance(changes []workspace.Change) []workspace.Change {
	topFolder := func(path string) string { return path[:max(strings.Index(path, "/"), 0)] }
	addedIn := map[string]int{}
	for _, change := range changes {
		if change.Kind() == workspace.Added {
			addedIn[topFolder(change.Path)]++
		}
	}
	type rankedChange struct {
		workspace.Change
		rank, siblings int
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
	ordered := make([]workspace.Change, len(ranked))
	for i, change := range ranked {
		ordered[i] = change.Change
	}
	return ordered
}

// withSuspectsFirst moves the first few suspect files up among the leading files of the diff, which are the last to be cut.
func withSuspectsFirst(diff []evaluator.Change, suspects []string) []evaluator.Change {
	const maxSuspects = 3
	suspects = suspects[:min(len(suspects), maxSuspects)]
	lead := min(len(diff), evaluator.LeadingFiles-maxSuspects)
	var moved, rest []evaluator.Change
	for _, change := range diff[lead:] {
		if slices.Contains(suspects, change.Path) {
			moved = append(moved, change)
		} else {
			rest = append(rest, change)
		}
	}
	return slices.Concat(diff[:lead], moved, rest)
}

// showNULs replaces each NUL byte with a visible symbol.
func showNULs(content []byte) []byte {
	if !bytes.Contains(content, []byte{0}) {
		return content
	}
	return bytes.ReplaceAll(content, []byte{0}, []byte("␀"))
}

// describe returns a note on a change, such as that the file is binary, and whether the change has lines to show.
func describe(f findings.File) (note string, hasLines bool) {
	if why := cmp.Or(workspace.PlaceholderReason(f.After), workspace.PlaceholderReason(f.Before)); why != "" {
		return "(not shown: " + why + ")", false
	}
	switch {
	case !f.IsText():
		return fmt.Sprintf("(binary, from %d to %d bytes)", len(f.Before), len(f.After)), false
	case bytes.Equal(f.Before, f.After):
		return fmt.Sprintf("(%d bytes, mode %o)", len(f.After), f.New.Mode), false
	case f.New.IsLink():
		return "(a symbolic link)\n", true
	}
	return "", true
}

// A patch collects the hunks of one file for its [evaluator.Change], and prefixes each line with its number in the current file.
type patch struct {
	change *evaluator.Change
	limit  int
	text   strings.Builder
	number int // of the next line that the file has now
	lines  int
	isCut  bool
}

func (p *patch) add(line string) {
	p.lines++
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
	room := p.limit - p.text.Len()
	if room > 0 {
		p.text.WriteString(text.Head(strings.TrimSuffix(line, "\r"), room) + "\n")
	}
	p.isCut = p.isCut || len(line) > room
}

func (p *patch) finish() {
	p.change.Patch += p.text.String()
	if p.isCut {
		p.change.Patch += fmt.Sprintf("(cut: the whole change has %d lines; read the file)", p.lines)
	}
}
