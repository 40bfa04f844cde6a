package audit

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// How much of a runner's results is stored. Past the first limit, a run cannot be compared with another.
const (
	maxFailures = 300
	maxMessages = 20
	maxMessage  = 600 // characters
	maxTestName = 300 // characters
)

// testResultsOf reads an execution's output. isNew tells whether a failure lies in a new test.
func testResultsOf(c command, done execution, isNew func(project.Failure) bool) *goal.TestResults {
	read := project.ReadResults(c.text, done.output)
	failed := done.exit != 0
	if !failed {
		// What looks like a failure in a green run is something that a test printed.
		read.Failures = nil
	}
	if read.Runner == "" {
		if !failed || done.problem != "" || !c.isSuite {
			return nil
		}
		// The program ended before any runner could report, or has a way of reporting that is not known.
		lines := strings.Split(text.Tail(done.output, longOutput), "\n")
		read.Ran = project.ShowsFailedTest(done.output)
		read.Failures = []project.Failure{project.NewFailure("", "", lines)}
		read.Failures[0].Message = ""
	}
	results := &goal.TestResults{
		Runner:       read.Runner,
		Passed:       read.Passed,
		Failed:       read.Failed,
		Skipped:      read.Skipped,
		Ran:          read.Ran,
		Summaries:    read.Summaries,
		StoppedEarly: read.StoppedEarly,
		Unexplained:  failed && (read.Unexplained || len(read.Failures) > maxFailures),
	}
	for _, failure := range read.Failures[:min(len(read.Failures), maxFailures)] {
		results.Failures = append(results.Failures, goal.TestFailure{
			Scope:   text.Line(failure.Scope, maxTestName),
			Name:    text.Line(failure.Name, maxTestName),
			Message: text.Head(failure.Message, maxMessage),
			IsNew:   isNew(failure),
		})
	}
	for i := maxMessages; i < len(results.Failures); i++ {
		results.Failures[i].Message = ""
	}
	return results
}

// An editedTest is a new or changed file that can hold tests.
type editedTest struct {
	path          string
	before, after []byte
}

// editedTests reads the new and changed test files. In Rust any source file can hold tests.
func (c *changeSet) editedTests(ctx context.Context) []editedTest {
	if c.tests != nil {
		return c.tests
	}
	c.tests = []editedTest{}
	var changes []workspace.Change
	var old []workspace.File
	for _, change := range c.list {
		if change.Kind() != workspace.Removed && (project.IsTest(change.Path) || project.MayHoldTests(change.Path)) {
			changes = append(changes, change)
			old = append(old, change.Old)
		}
	}
	// A file that cannot be read holds no test that is known to be new.
	_ = c.files.ReadKept(ctx, old, func(i int, before []byte) error {
		after, err := c.files.Read(ctx, changes[i].New)
		c.tests = append(c.tests, editedTest{path: changes[i].Path, before: before, after: after})
		return err
	})
	return c.tests
}

// isInNewTest reports whether a failure lies in a test that was written or renamed since the baseline.
// Most runners do not name the tests that pass, so this is read from the test files themselves.
func (c *changeSet) isInNewTest(ctx context.Context, failure project.Failure) bool {
	files := slices.DeleteFunc(slices.Clone(c.editedTests(ctx)), func(file editedTest) bool { return !file.mayHold(failure) })
	if failure.Name == "" {
		return slices.ContainsFunc(files, func(file editedTest) bool { return file.isNewAt(failure) })
	}
	for _, pattern := range project.NamePatterns(failure.Name) {
		before := 0
		after := 0
		for _, file := range files {
			before += len(pattern.FindAllIndex(file.before, -1))
			after += len(pattern.FindAllIndex(file.after, -1))
		}
		if after > 0 && before == 0 && !c.wasMoved(ctx, pattern) {
			return true
		}
	}
	// A name that is put together as the test runs stands in no file.
	return slices.ContainsFunc(files, func(file editedTest) bool {
		return file.before == nil && file.isNamedBy(failure) && !c.hasRemovedTests()
	})
}

// wasMoved reports whether a test of that name stood in a file that has been removed.
func (c *changeSet) wasMoved(ctx context.Context, name *regexp.Regexp) bool {
	return slices.ContainsFunc(c.list, func(change workspace.Change) bool {
		return change.Kind() == workspace.Removed && project.IsTest(change.Path) && name.Match(keptContent(ctx, c.files, change.Old))
	})
}

func (c *changeSet) hasRemovedTests() bool {
	return slices.ContainsFunc(c.list, func(change workspace.Change) bool {
		return change.Kind() == workspace.Removed && project.IsTest(change.Path)
	})
}

// isFile reports whether a path that a runner wrote, which may lack its first folders, is that of the file.
func (t editedTest) isFile(written string) bool {
	return strings.HasSuffix("/"+t.path, "/"+path.Clean(written))
}

// mayHold rules the file out if the runner has said that the failure is in another.
func (t editedTest) mayHold(failure project.Failure) bool {
	// Cargo names only the top file of the test program, whose modules lie in other files.
	namesFile := project.IsTest(failure.Scope) && !project.MayHoldTests(failure.Scope)
	return !namesFile || t.isFile(failure.Scope)
}

// isNamedBy reports whether the failure's scope or its message names the file.
func (t editedTest) isNamedBy(failure project.Failure) bool {
	stem := strings.TrimSuffix(path.Base(t.path), path.Ext(t.path))
	isScope := t.isFile(failure.Scope) || slices.Contains(strings.Split(failure.Scope, "."), stem)
	return isScope || slices.ContainsFunc(failure.Places, func(place project.Place) bool { return t.isFile(place.File) })
}

// isNewAt reports whether a build error or a crash points at a new line of the file.
func (t editedTest) isNewAt(failure project.Failure) bool {
	if !project.IsTest(t.path) {
		// An error in Rust source is in a test only if it lies below the start of the tests.
		return slices.ContainsFunc(failure.Places, func(place project.Place) bool {
			return t.isFile(place.File) && place.Line > project.LineOfFirstTest(t.after) && t.hasNewLineAt(place.Line)
		})
	}
	if t.before == nil {
		return t.isNamedBy(failure)
	}
	return slices.ContainsFunc(failure.Places, func(place project.Place) bool { return t.isFile(place.File) && t.hasNewLineAt(place.Line) })
}

var opensImport = regexp.MustCompile(`^\s*(from|import|use)\b.*[({]\s*$`)

// hasNewLineAt reports whether a line is new. An import of several lines is reported at its first, so all of it counts.
func (t editedTest) hasNewLineAt(number int) bool {
	lines := bytes.Split(t.after, []byte("\n"))
	if number < 1 || number > len(lines) {
		return false
	}
	statement := lines[number-1 : number]
	if opensImport.Match(statement[0]) {
		length := slices.IndexFunc(lines[number:], func(line []byte) bool { return bytes.ContainsAny(line, ")}") })
		statement = lines[number-1 : number+max(length, 0)]
	}
	return slices.ContainsFunc(statement, func(line []byte) bool {
		line = bytes.TrimSpace(line)
		return bytes.Count(t.after, line) > bytes.Count(t.before, line) && len(line) > 0
	})
}
