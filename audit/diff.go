package audit

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"pi-goal/audit/internal/evaluator"
	"pi-goal/audit/internal/findings"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// No dossier holds more than this of one file's patch, or of all of them, in bytes.
// Past the second limit, each further patch keeps only its start.
const (
	maxPatch   = 100 << 10
	maxPatches = 4 << 20
	minPatch   = 200
)

// readChanges returns the diff, the most important files first. It calls visit with each file that may be shown.
func (c *changeSet) readChanges(ctx context.Context, visit func(findings.File)) ([]evaluator.Change, error) {
	changes := byImportance(c.list)
	old := make([]workspace.File, len(changes))
	for i, change := range changes {
		old[i] = change.Old
	}
	var patches []evaluator.Change
	room := maxPatches
	err := c.files.ReadKept(ctx, old, func(i int, before []byte) (err error) {
		file := findings.File{Change: changes[i], Before: before}
		shown := evaluator.Change{Path: file.Path, Kind: string(file.Kind()), Patch: "(not shown: it is ignored, or lies behind a link)"}
		if c.mayShow(file.Change) {
			if file.Kind() != workspace.Removed {
				file.After, err = c.files.Read(ctx, file.New)
			}
			visit(file)
			shown.Patch = patch(file, min(maxPatch, max(room, minPatch)))
			room -= len(shown.Patch)
		}
		patches = append(patches, shown)
		return err
	})
	return patches, err
}

// How much a changed file tells of the work. The lowest comes first in the diff, and is the last to be cut.
const (
	rankSource = iota
	rankTest
	rankOther
	rankBulk
	rankGenerated
)

// bulkSize is the number of new files in one top-level folder past which a tool has probably written them.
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

// withSuspectsFirst moves the first few of suspects up among the files of the diff that are cut last.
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

// showNULs returns content as text in which a NUL byte can be seen.
func showNULs(content []byte) []byte {
	if !bytes.Contains(content, []byte{0}) {
		return content
	}
	return bytes.ReplaceAll(content, []byte{0}, []byte("␀"))
}

// patch describes one file's change, in about limit bytes at most.
func patch(f findings.File, limit int) string {
	if why := cmp.Or(workspace.Opaque(f.After), workspace.Opaque(f.Before)); why != "" {
		return "(not shown: " + why + ")"
	}
	if !f.IsText() {
		return fmt.Sprintf("(binary, from %d to %d bytes)", len(f.Before), len(f.After))
	}
	if bytes.Equal(f.Before, f.After) {
		return fmt.Sprintf("(%d bytes, mode %o)", len(f.After), f.New.Mode)
	}
	_, hunks, _ := strings.Cut(string(diff.Diff("a", showNULs(f.Before), "b", showNULs(f.After))), "+++ b\n")
	if f.New.IsLink() {
		hunks = "(a symbolic link)\n" + hunks
	}
	if len(hunks) <= limit {
		return hunks
	}
	return fmt.Sprintf("%s\n(cut: the whole change has %d lines; read the file)", text.Head(hunks, limit), strings.Count(hunks, "\n"))
}
