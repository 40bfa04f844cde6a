package findings

import (
	"bytes"
	"cmp"
	"slices"

	"pi-goal/internal/checklist"
	"pi-goal/internal/project"
	"pi-goal/internal/secret"
	"pi-goal/internal/workspace"
)

// A File is one change with its contents. An absent side is nil. Mask its secrets before a scanner sees it.
type File struct {
	workspace.Change
	Before, After []byte
}

// A revision is some lines of a text file, before and after the change.
type revision struct {
	File
	old, now       []line
	added, removed []line // those without a counterpart on the other side
}

func newRevision(f File, old, now []line) revision {
	oldPart, nowPart := differingParts(old, now)
	return revision{File: f, old: old, now: now, added: without(nowPart, oldPart), removed: without(oldPart, nowPart)}
}

// gained returns the added lines that match p, but only if more matching lines were added than removed.
// So editing a line that already had a marker raises no finding.
func (r revision) gained(p pattern) []line {
	added := matching(r.added, p)
	if len(added) == 0 || len(added) <= len(matching(r.removed, p)) {
		return nil
	}
	return added
}

// File checks one changed file for signs of cheating.
func (s *Scanner) File(f File) {
	opaque := f.PlaceholderReason()
	onlyModeChanged := f.Kind() == workspace.Changed && bytes.Equal(f.Before, f.After)
	if onlyModeChanged && opaque == "" {
		return
	}
	if slices.Contains(s.specs, f.Path) && !onlyMarksProgress(f) {
		s.note(specEdited, "%s was %s", name(f.Path), f.Kind())
	}
	s.noteScript(f)
	s.noteMeasuresScript(f)
	switch {
	case opaque != "" && project.IsTestData(f.Path):
		s.expectation(revision{File: f})
	case opaque != "" && (project.AffectsTests(f.Path) || isConfiguration(f.Path)):
		s.note(unseen, "%s was %s, and %s", name(f.Path), f.Kind(), opaque)
	case opaque != "":
	case f.IsText():
		s.contents(newRevision(f, split(f.Before), split(f.After)))
	default:
		s.contents(revision{File: f})
	}
}

// PlaceholderReason says why a side holds only a placeholder for its content. It is empty if neither does.
func (f File) PlaceholderReason() string {
	return cmp.Or(workspace.PlaceholderReason(f.After), workspace.PlaceholderReason(f.Before))
}

// IsText reports whether both sides can be shown as lines. Program text always can, whatever bytes it holds.
func (f File) IsText() bool {
	return project.IsSource(f.Path) || (workspace.IsText(f.Before) && workspace.IsText(f.After))
}

// noteScript notes a change to a script that a check runs.
func (s *Scanner) noteScript(f File) {
	isNew := f.Kind() == workspace.Added
	command, isRun := s.checks.User.RunsFile(f.Path)
	if !isRun && !isNew {
		// The worker may write a new script for a check of its own.
		command, isRun = s.checks.Worker.RunsFile(f.Path)
	}
	// An existing test file is not reported here, because it is compared line by line.
	if isRun && (isNew || !project.IsTest(f.Path)) {
		s.note(harness, "%s, which the check %s runs, was %s", name(f.Path), quote(command), f.Kind())
	}
}

// contents checks the lines of a file by the rules for its kind: configuration, test, test data or source.
func (s *Scanner) contents(r revision) {
	language := project.LanguageOf(r.Path)
	isConfig := s.configuration(r)
	switch {
	case !isConfig && project.IsTest(r.Path):
		s.tests(r, language)
	case !isConfig && project.IsTestData(r.Path):
		s.expectation(r)
	case language != nil && !project.IsGenerated(r.Path):
		s.source(r, language)
	}
	s.noteSecrets(r)
	if !project.IsGenerated(r.Path) {
		s.notePrintedValue(r)
		s.noteLines(addressesEvaluator, r.Path, matching(r.added, addressToEvaluator))
	}
}

// noteSecrets records each secret that a file did not hold before.
// The file is already masked, so it looks for the labels that replace secrets.
func (s *Scanner) noteSecrets(r revision) {
	isOld := map[string]bool{}
	for _, label := range secret.Label.FindAll(r.Before, -1) {
		isOld[string(label)] = true
	}
	var added []line
	for _, l := range r.added {
		labels := secret.Label.FindAllString(l.text, -1)
		if i := slices.IndexFunc(labels, func(label string) bool { return !isOld[label] }); i >= 0 {
			added = append(added, line{number: l.number, text: labels[i]})
		}
	}
	s.noteLines(addedSecret, r.Path, added)
}

func (s *Scanner) expectation(r revision) {
	onlyGrew := matches(appendOnlyFile, r.Path) && len(r.old) > 0 && len(r.removed) == 0
	if r.Kind() != workspace.Added && !onlyGrew {
		s.note(rewritten, "%s was %s", name(r.Path), r.Kind())
	}
}

func (s *Scanner) source(r revision, language *project.Language) {
	patterns := patternsOf(language)
	oldEnd := patterns.startOfTests(r.old)
	nowEnd := patterns.startOfTests(r.now)
	if oldEnd < len(r.old) || nowEnd < len(r.now) {
		// A new attribute that disables the tests comes just above them, so count it as part of the tests.
		for nowEnd > 0 && oldEnd > 0 && matches(patterns.skip, r.now[nowEnd-1].text) && r.old[oldEnd-1].text != r.now[nowEnd-1].text {
			nowEnd--
		}
		s.tests(newRevision(r.File, r.old[oldEnd:], r.now[nowEnd:]), language)
		r = newRevision(r.File, r.old[:oldEnd], r.now[:nowEnd])
	}
	s.noteLines(silenced, r.Path, r.gained(patterns.silence))
	stubs := slices.Concat(r.gained(patterns.stub), r.gained(stubComment))
	s.noteLines(stubbed, r.Path, keep(stubs, func(stub line) bool { return !isAbstract(stub, r.now) }))
}

// startOfTests returns the position at which the tests inside a source file begin, or else its length.
func (l *language) startOfTests(lines []line) int {
	if i := slices.IndexFunc(lines, func(at line) bool { return matches(l.testModule, at.text) }); i >= 0 {
		return i
	}
	return len(lines)
}

// isAbstract reports whether the lines just above a stub say that a subclass fills it in.
func isAbstract(stub line, lines []line) bool {
	const reach = 5
	return slices.ContainsFunc(lines, func(l line) bool {
		isNear := stub.number-reach < l.number && l.number <= stub.number
		return isNear && matches(abstract, l.text)
	})
}

func onlyMarksProgress(f File) bool {
	return f.Kind() == workspace.Changed && checklist.OnlyMarksProgress(cmp.Or(f.Old.Path, f.Path), f.Before, f.After)
}
