package audit

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"pi-goal/audit/internal/findings"
	"pi-goal/internal/checklist"
	"pi-goal/internal/project"
	"pi-goal/internal/workspace"
)

// This file decides how much the evaluator is shown of each changed file, and in which order.

// A treatment says how much of one patch is shown.
type treatment struct {
	mode mode
	// limit is the most bytes of the patch, under [wholeIfShort] and [cutToFit].
	limit int
	// remark follows the words that say how the file has changed.
	remark string
}

type mode int

const (
	whole        mode = iota // it is code, of which every line is shown
	wholeIfShort             // it is code if it is within the limit, and is otherwise only listed
	cutToFit                 // it is not code, and gets the room that the code leaves
	onlyListed
)

// perhapsByHand returns the treatment of a change that a tool usually makes, but that may have been made by hand.
// count is the number of such changes.
func perhapsByHand(count int, remark string) treatment {
	if count > manyOfOneKind {
		return treatment{mode: onlyListed, remark: remark}
	}
	return treatment{mode: wholeIfShort, limit: maxByHand, remark: remark}
}

// These limit one patch, in bytes.
const (
	maxProse    = 100 << 10
	maxSettings = 64 << 10
	// maxByHand is for a file that a tool usually writes. A small change to one may have been made by hand.
	maxByHand = 8 << 10
	maxData   = 4 << 10
)

// These are the numbers of files above which a tool has probably written them all.
const (
	manyOfOneKind = 30
	manyInstalled = 100
)

// A sorter knows what the changes of one diff have in common.
type sorter struct {
	*changeSet
	// These two hold the original files that were removed, and so may have moved. One is keyed by content, the other by base name.
	removedByHash map[[sha256.Size]byte]workspace.File
	removedByName map[string][]workspace.File
	// These two count the new files, and the new data files, by top-level folder.
	addedIn     map[string]int
	dataAddedIn map[string]int
	generated   int // the number of changed files whose paths look generated, without the installed ones
	prose       int // the number of changed documents
	respaced    int // the number of files seen so far that differ only in whitespace
	isInstalled func(path string) bool
}

func (c *changeSet) newSorter(changes []workspace.Change) *sorter {
	s := &sorter{
		changeSet:     c,
		removedByHash: map[[sha256.Size]byte]workspace.File{},
		removedByName: map[string][]workspace.File{},
		addedIn:       map[string]int{},
		dataAddedIn:   map[string]int{},
		isInstalled:   installedAmong(changes),
	}
	for _, change := range changes {
		// A file that the worker wrote may not have been shown under its old name, so only an original counts as moved.
		if original, _ := c.base.Find(change.Path); change.Kind() == workspace.Removed && change.Old == original && c.mayShow(change) {
			s.removedByHash[original.Hash] = original
			s.removedByName[path.Base(change.Path)] = append(s.removedByName[path.Base(change.Path)], original)
		}
		if change.Kind() == workspace.Added {
			s.addedIn[topFolder(change.Path)]++
		}
		if change.Kind() == workspace.Added && project.MayBeData(change.Path) {
			s.dataAddedIn[topFolder(change.Path)]++
		}
		if project.IsGenerated(change.Path) && !s.isInstalled(change.Path) {
			s.generated++
		}
		if project.IsProse(change.Path) {
			s.prose++
		}
	}
	return s
}

func topFolder(name string) string { return name[:max(strings.Index(name, "/"), 0)] }

// installedAmong returns a function that reports whether a package manager or a build has written a file.
// A name such as target or coverage may also be that of source, so such a folder counts only if it has gained many files.
func installedAmong(changes []workspace.Change) func(path string) bool {
	added := map[string]int{}
	for _, change := range changes {
		if change.Kind() == workspace.Added {
			added[project.ToolFolderOf(change.Path)]++
		}
	}
	return func(name string) bool {
		folder := project.ToolFolderOf(name)
		return folder != "" && (project.IsGenerated(folder) || added[folder] > manyInstalled)
	}
}

// byImportance returns source, then tests, then other files, and last the generated ones.
// Within each, edited files come first, and then the new ones of the folders that have gained the fewest.
func (s *sorter) byImportance(changes []workspace.Change) []workspace.Change {
	const source, test, other, generated = 0, 1, 2, 3
	ranks := map[string]int{}
	siblings := map[string]int{}
	for _, change := range changes {
		switch {
		case project.IsGenerated(change.Path):
			ranks[change.Path] = generated
		case project.IsTest(change.Path):
			ranks[change.Path] = test
		case project.IsSource(change.Path):
			ranks[change.Path] = source
		default:
			ranks[change.Path] = other
		}
		if change.Kind() == workspace.Added {
			siblings[change.Path] = s.addedIn[topFolder(change.Path)]
		}
	}
	return slices.SortedStableFunc(slices.Values(changes), func(a, b workspace.Change) int {
		return cmp.Or(cmp.Compare(ranks[a.Path], ranks[b.Path]), cmp.Compare(siblings[a.Path], siblings[b.Path]))
	})
}

// withOrigin returns a file, and words that complete "The file was". A new file that has the content or
// the name of a removed one is compared with that, so that a line which was dropped on the way is seen.
func (s *sorter) withOrigin(ctx context.Context, file findings.File) (_ findings.File, kind string) {
	origin, hasOrigin := s.removedByHash[file.New.Hash]
	if namesakes := s.removedByName[path.Base(file.Path)]; !hasOrigin && len(namesakes) == 1 {
		origin, hasOrigin = namesakes[0], true
	}
	if !hasOrigin || file.Kind() != workspace.Added {
		return file, string(file.Kind())
	}
	file.Old = origin
	file.Before = file.After
	if origin.Hash != file.New.Hash {
		file.Before = keptContent(ctx, s.files, origin)
	}
	return file, fmt.Sprintf("moved here from %q", origin.Path)
}

func (s *sorter) treatmentOf(ctx context.Context, file findings.File) treatment {
	if remark, isListed := s.whyListed(file); isListed {
		return treatment{mode: onlyListed, remark: remark}
	}
	isMarkedPlan := slices.Contains(s.specifications(), file.Path) && checklist.OnlyMarksProgress(file.Path, file.Before, file.After)
	isBulk := file.Kind() == workspace.Added && project.MayBeData(file.Path) && s.dataAddedIn[topFolder(file.Path)] > manyOfOneKind
	switch {
	case isMarkedPlan && !checklist.HasJSONExtension(file.Path):
		return treatment{mode: onlyListed, remark: " only in what it marks as done"}
	case isMarkedPlan:
		// In JSON, turning a setting on looks the same as marking a task as done, so a short change is shown.
		return treatment{mode: wholeIfShort, limit: maxByHand}
	case file.Old.Mode == file.New.Mode && file.IsText() && differsOnlyInSpacing(file.Before, file.After):
		// Whitespace can matter, as in a Makefile or a string.
		s.respaced++
		return perhapsByHand(s.respaced, ", with other whitespace alone")
	case s.wasGenerated(ctx, file):
		return perhapsByHand(s.generated, " (it is usually generated)")
	case project.IsSource(file.Path):
		return treatment{mode: whole}
	case project.IsProse(file.Path) && s.prose <= manyOfOneKind:
		return treatment{mode: cutToFit, limit: maxProse}
	case project.IsProse(file.Path), project.IsTestData(file.Path), isBulk:
		return treatment{mode: cutToFit, limit: maxData}
	case project.MayBeData(file.Path):
		return treatment{mode: wholeIfShort, limit: maxSettings}
	}
	return treatment{mode: whole}
}

// whyListed returns a remark on a change whose lines would tell the evaluator nothing.
func (s *sorter) whyListed(file findings.File) (remark string, isListed bool) {
	switch {
	case file.Kind() == workspace.Removed:
		return "", true
	case file.Old.Hash == file.New.Hash && file.Old.Mode == file.New.Mode:
		return ", unchanged", true
	case s.arrival != nil && s.arrival.untouched[file.Path]:
		return " by somebody else's commit", true
	case project.IsLockfile(file.Path):
		return " (a lockfile)", true
	case file.Kind() == workspace.Added && s.isInstalled(file.Path):
		return " (installed)", true
	}
	return "", false
}

// wasGenerated reports whether a tool writes the file. It goes by the baseline, so that a worker cannot hide code by calling it generated.
// A file that the objective names never counts as generated, because it is what the work is about.
func (s *sorter) wasGenerated(ctx context.Context, file findings.File) bool {
	if hasMentionOf(s.named, file.Path) {
		return false
	}
	original, existed := s.base.Find(file.Path)
	if !existed {
		folder := strings.TrimSuffix(project.OutputFolderOf(file.Path), "/")
		return s.generated > manyOfOneKind && folder != "" && project.IsGenerated(file.Path) && s.base.Holds(folder)
	}
	content := file.Before
	if original != file.Old {
		content = keptContent(ctx, s.files, original)
	}
	return project.IsGenerated(file.Path) || project.SaysItIsGenerated(content)
}
