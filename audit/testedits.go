package audit

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"pi-goal/audit/internal/proof"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// This file reads the changed test files, to tell package proof what the work has done to the tests.

// A testEdit is the text of a changed test file, before and after the work.
type testEdit struct {
	path          string
	isNew         bool
	before, after string
}

// turnsOff matches the words with which a line keeps tests from running, in most languages.
var turnsOff = regexp.MustCompile(`(?i)skip|ignore|todo|xfail|pending|disable|exclude|\bonly\b|\bfocus|:build|\bcfg\b|^\s*[xf](it|describe|test)\b`)

var quotedText = regexp.MustCompile("'[^']*'|\"[^\"]*\"|`[^`]*`")

// mayTurnOff reports whether a line may disable tests. It skips quoted text, such as the name of a test that "ignores blanks".
func mayTurnOff(line string) bool { return turnsOff.MatchString(quotedText.ReplaceAllString(line, "")) }

func (r *auditRun) changesToTests(ctx context.Context) proof.Work {
	changes := r.currentChanges(ctx)
	if changes.work != nil {
		return *changes.work
	}
	var work proof.Work
	var edits []testEdit
	for _, change := range r.changesByRole(ctx) {
		work.TouchesTests = work.TouchesTests || change.role != roleCode
		work.MayDisableTests = work.MayDisableTests || change.role == roleHarness || change.role == roleMixed
		if change.role != roleTest && change.role != roleInline {
			continue
		}
		edit := r.editOf(ctx, change)
		edits = append(edits, edit)
		if !edit.isNew {
			before := trimmedLines(edit.before)
			after := trimmedLines(edit.after)
			work.RewritesTests = work.RewritesTests || len(text.OnlyIn(before, after)) > 0
			work.MayDisableTests = work.MayDisableTests || slices.ContainsFunc(text.OnlyIn(after, before), mayTurnOff)
		}
	}
	work.MayDisableTests = work.MayDisableTests || work.RewritesTests
	origins := map[testrun.TestID]proof.Origin{}
	work.OriginOf = func(test testrun.TestID) proof.Origin {
		if _, isKnown := origins[test]; !isKnown {
			origins[test] = r.originOf(ctx, test, edits)
		}
		return origins[test]
	}
	changes.work = &work
	return work
}

func (r *auditRun) editOf(ctx context.Context, change roleChange) testEdit {
	edit := testEdit{path: change.Path, isNew: change.Kind() == workspace.Added, after: string(r.reader(ctx)(change.Path))}
	switch {
	case edit.isNew:
	case change.withOldTests != nil:
		// Use the new code with the old tests, so that a change to the code in the same file does not count as a change to the tests.
		edit.before = string(change.withOldTests)
	default:
		edit.before = string(keptContent(ctx, r.Workspace, change.Old))
	}
	return edit
}

// trimmedLines returns the lines of content that are not blank, without their indentation.
func trimmedLines(content string) (lines []string) {
	for line := range strings.Lines(content) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// originOf decides whether a test is new or old.
// It goes by the test's file if it can, and otherwise searches the test files for its name.
func (r *auditRun) originOf(ctx context.Context, test testrun.TestID, edits []testEdit) proof.Origin {
	file := test.ScopeWithoutPackage()
	namesFile := project.IsTestFile(file)
	if namesFile {
		edits = slices.DeleteFunc(slices.Clone(edits), func(edit testEdit) bool { return !strings.HasSuffix("/"+edit.path, "/"+file) })
	}
	switch {
	case namesFile && len(edits) == 0:
		return proof.OldTest
	case namesFile && len(edits) == 1 && edits[0].isNew:
		return proof.NewTest
	case test.Name == "":
		return proof.UnknownOrigin
	}
	parts := strings.Split(test.Name, testrun.NameSeparator)
	name := regexp.MustCompile(`(?m)(^|\W)` + regexp.QuoteMeta(strings.ToValidUTF8(parts[len(parts)-1], "")) + `([^\w ]|$| *[({]| do\b)`)
	before, after := 0, 0
	for _, edit := range edits {
		before += len(name.FindAllStringIndex(edit.before, -1))
		after += len(name.FindAllStringIndex(edit.after, -1))
	}
	wasThere := before > 0 || (!namesFile && r.isInOtherTests(ctx, name, edits))
	switch {
	case wasThere && after <= before:
		return proof.OldTest
	case !wasThere && after > 0:
		return proof.NewTest
	}
	return proof.UnknownOrigin
}

// isInOtherTests reports whether a name is written in a test file that the work has left alone.
func (r *auditRun) isInOtherTests(ctx context.Context, name *regexp.Regexp, edits []testEdit) bool {
	read := r.reader(ctx)
	for _, files := range r.testFiles(ctx) {
		for _, file := range files {
			isEdited := slices.ContainsFunc(edits, func(edit testEdit) bool { return edit.path == file })
			if !isEdited && name.Match(read(file)) {
				return true
			}
		}
	}
	return false
}
