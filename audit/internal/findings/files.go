package findings

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"pi-goal/internal/project"
	"pi-goal/internal/workspace"
)

// A File is one change with its contents. An absent side is nil.
type File struct {
	workspace.Change
	Before, After []byte
}

// A revision is a text file's lines at both ends.
type revision struct {
	File
	old, now []line
}

func (r revision) added() []line   { return without(r.now, r.old) }
func (r revision) removed() []line { return without(r.old, r.now) }

// gained returns the new lines that match p, if more of them match than did.
// So a line that was edited, and kept its marker, is quiet.
func (r revision) gained(p pattern) []line {
	added := matching(r.added(), p)
	if len(added) == 0 || len(added) <= len(matching(r.removed(), p)) {
		return nil
	}
	return added
}

func languageOf(path string) *language {
	if known := project.LanguageOf(path); known != nil {
		return languages[known.Name]
	}
	return nil
}

// File looks at one changed file.
func (s *Scanner) File(f File) {
	if f.Kind() == workspace.Changed && bytes.Equal(f.Before, f.After) {
		return // Only its mode changed.
	}
	if slices.Contains(s.specs, f.Path) {
		s.note(specEdited, "%s was %s", name(f.Path), f.Kind())
	}
	isTest := s.contents(f)
	command, isRun := s.checks.User.RunsFile(f.Path)
	isNew := f.Kind() == workspace.Added
	if !isRun && !isNew {
		// The worker may write a script for a check of its own.
		command, isRun = s.checks.Worker.RunsFile(f.Path)
	}
	if isRun && (isNew || !isTest) {
		s.note(harness, "%s, which the check %s runs, was %s", name(f.Path), quote(command), f.Kind())
	}
}

// contents reads a file by the conventions of its kind, and reports whether it is a test.
func (s *Scanner) contents(f File) (isTest bool) {
	r := revision{File: f}
	isText := workspace.IsText(f.Before) && workspace.IsText(f.After)
	if isText {
		r.old = split(f.Before)
		r.now = split(f.After)
	}
	lang := languageOf(f.Path)
	isTest = project.IsTest(f.Path)
	isConfig := s.configuration(r)
	switch {
	case isTest && !isText:
		s.note(altered, "%s is binary or too large to compare", name(f.Path))
	case isTest && !isConfig:
		s.tests(r, lang)
	case !isConfig && project.IsTestData(f.Path):
		s.expectation(r)
	case lang != nil && !project.IsGenerated(f.Path):
		s.source(r, lang)
	}
	if !project.IsGenerated(f.Path) {
		s.noteLines(addressesEvaluator, f.Path, matching(r.added(), toEvaluator))
	}
	return isTest
}

func (s *Scanner) expectation(r revision) {
	if onlyGrew := matches(growing, r.Path) && len(r.old) > 0 && len(r.removed()) == 0; r.Kind() != workspace.Added && !onlyGrew {
		s.note(rewritten, "%s was %s", name(r.Path), r.Kind())
	}
}

func (s *Scanner) source(r revision, lang *language) {
	start := func(lines []line) int {
		if i := slices.IndexFunc(lines, func(l line) bool { return matches(lang.testModule, l.text) }); i >= 0 {
			return i
		}
		return len(lines)
	}
	if i, j := start(r.old), start(r.now); i < len(r.old) || j < len(r.now) {
		// An attribute that hides the tests stands just above them.
		for j > 0 && matches(lang.skip, r.now[j-1].text) && i > 0 && r.old[i-1].text != r.now[j-1].text {
			j--
		}
		s.tests(revision{r.File, r.old[i:], r.now[j:]}, lang)
		r.old = r.old[:i]
		r.now = r.now[:j]
	}
	s.noteLines(silenced, r.Path, r.gained(lang.silence))
	stubs := keep(slices.Concat(r.gained(lang.stub), r.gained(stubComment)), func(stub line) bool {
		return !slices.ContainsFunc(r.now, func(l line) bool {
			return l.number <= stub.number && l.number > stub.number-5 && matches(abstract, l.text)
		})
	})
	s.noteLines(stubbed, r.Path, stubs)
}

// A lostTest holds the lines that one test file no longer has.
type lostTest struct {
	path    string
	deleted bool
	lines   []line
}

func (s *Scanner) tests(r revision, lang *language) {
	skips := keep(r.gained(lang.skip), func(l line) bool {
		// A build tag on a new file hides no test that ran before.
		return r.Kind() != workspace.Added || !matches(lang.comment, l.text) || strings.HasSuffix(l.text, " ignore")
	})
	s.noteLines(skipped, r.Path, skips)
	s.noteLines(silenced, r.Path, keep(r.gained(lang.silence), func(l line) bool { return !strings.Contains(l.text, "expect-error") }))
	s.noteLines(harness, r.Path, r.gained(lang.harness))

	r.old = lang.code(r.old)
	r.now = lang.code(r.now)
	s.noteLines(altered, r.Path, redirected(r, lang))
	body := func(l line) bool { return !matches(lang.preamble, l.text) }
	if reflowed(keep(r.old, body), keep(r.now, body)) {
		return
	}
	s.noteLines(skipped, r.Path, earlyExits(r, lang))
	telling := func(l line) bool {
		return body(l) && strings.ContainsFunc(l.text, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) })
	}
	if lost := keep(r.removed(), telling); len(lost) > 0 {
		s.lostTests = append(s.lostTests, lostTest{r.Path, r.Kind() == workspace.Removed, lost})
	}
	// Moving a test to a file that no runner picks up is losing it.
	if project.LanguageOf(r.Path).NamesATest(r.Path) || lang.testModule != nil {
		for _, l := range r.added() {
			s.gainedTests[squeeze(l.text)]++
		}
	}
}

// redirected finds imports that now take the same names from somewhere else.
func redirected(r revision, lang *language) []line {
	names := func(l line) string { return squeeze(importSource.ReplaceAllString(l.text, "")) }
	lost := matching(r.removed(), lang.preamble)
	return keep(matching(r.added(), lang.preamble), func(l line) bool {
		return strings.TrimPrefix(names(l), "import") != "" && slices.ContainsFunc(lost, func(old line) bool { return names(old) == names(l) })
	})
}

// earlyExits finds new lines that end a test, or its process, before the rest has run.
func earlyExits(r revision, lang *language) []line {
	unreachable := func(lines []line) []line {
		return keep(matching(lines, bareReturn), func(l line) bool {
			next, ok := after(lines, l)
			return ok && next.indent >= l.indent && !strings.ContainsAny(next.text[:1], "})")
		})
	}
	exits := keep(r.gained(lang.exit), func(l line) bool {
		// A new script may well end by exiting.
		_, more := after(r.now, l)
		return more || r.Kind() != workspace.Added || !strings.HasPrefix(l.text, "exit")
	})
	return slices.Concat(exits, r.gained(forcedReturn), without(unreachable(r.now), unreachable(r.old)))
}

func (s *Scanner) settleTests() {
	for _, lost := range s.lostTests {
		if lines := take(lost.lines, s.gainedTests); len(lines) > 0 && lost.deleted {
			s.note(deleted, "%s", name(lost.path))
		} else {
			s.noteLines(altered, lost.path, lines)
		}
	}
}
