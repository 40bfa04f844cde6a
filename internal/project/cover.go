package project

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pi-goal/internal/testrun"
)

// A CommandRun is what is known of one command that has run.
type CommandRun struct {
	Dir    string // the folder of its project
	Steps  Steps
	Report testrun.Report
}

var goModule = re(`(?m)^module\s+"?([^\s"]+)`)

// Covers reports whether the run's steps or its output show that it ran a suite's tests.
// The caller must first make sure that the run reached its end.
func (r CommandRun) Covers(tree Tree, suite Suite) bool {
	if suite.IsEntryPoint() && r.repeats(tree, suite) {
		return true
	}
	inSameFolder := func(step runnerStep) bool { return step.dir == suite.Dir && step.language == suite.language() }
	if !suite.IsEntryPoint() && slices.ContainsFunc(r.Steps.runs, inSameFolder) {
		return true
	}
	if r.Dir == suite.Dir {
		reported := func(known runner) bool {
			// TAP does not say which runner wrote it.
			return known.name != testrun.TAP && known.language == suite.language() && r.Report.Summaries[known.name] > 0
		}
		return !suite.IsEntryPoint() && slices.ContainsFunc(runners, reported)
	}
	inner, _ := filepath.Rel(r.Dir, suite.Dir)
	inner = filepath.ToSlash(inner)
	f := folder{tree, suite.Dir}
	switch suite.language() {
	case Go:
		groups := goModule.FindSubmatch(f.read("go.mod"))
		return groups != nil && r.reportsUnder(string(groups[1]))
	case JavaScript:
		name := gjson.GetBytes(f.read("package.json"), "name").Str
		ranScript := slices.Contains(r.Report.Packages, inner) || slices.Contains(r.Report.Packages, name)
		return ranScript || r.reportsUnder(inner)
	default:
		return r.reportsUnder(inner)
	}
}

var entryCommands = map[Kind]string{MakeTarget: "make test", JustRecipe: "just test", PackageScript: "npm test"}

// repeats reports whether the run did the work of an entry point.
// It did if it called the same package script, or called each of the entry point's runners on the same files.
func (r CommandRun) repeats(tree Tree, entry Suite) bool {
	if entry.Kind == PackageScript && slices.Contains(r.Steps.testScripts, entry.Dir) {
		return true
	}
	own := Trace(tree, entry.Dir, entryCommands[entry.Kind]).Steps
	isLeftOut := func(step runnerStep) bool { return !slices.ContainsFunc(r.Steps.runs, step.runsSameFilesAs) }
	return len(own.runs) > 0 && !own.hasUnknownTests && !slices.ContainsFunc(own.runs, isLeftOut)
}

// runsSameFilesAs reports whether two steps give the same runner the same files, in the same folder.
func (s runnerStep) runsSameFilesAs(other runnerStep) bool {
	operands := func(step runnerStep) []string {
		return slices.DeleteFunc(strings.Fields(step.arguments), func(word string) bool { return word[0] == '-' || word == "run" })
	}
	return s.name == other.name && s.dir == other.dir && s.dir != "" && slices.Equal(operands(s), operands(other))
}

// reportsUnder reports whether the run names a test whose file or package lies at or under top.
func (r CommandRun) reportsUnder(top string) bool {
	isUnder := func(scope string) bool { return strings.HasPrefix(path.Clean(scope)+"/", top+"/") }
	return slices.ContainsFunc(slices.Collect(maps.Keys(r.Report.Passing)), isUnder) ||
		slices.ContainsFunc(r.Report.Failures, func(f testrun.Failure) bool { return isUnder(f.Scope) })
}

// JUnitPatterns lists where Maven and Gradle write their reports, if the steps may call either.
func JUnitPatterns(tree Tree, steps Steps) []string {
	if !steps.call(testrun.Maven) && !steps.call(testrun.Gradle) {
		return nil
	}
	var patterns []string
	for _, name := range tree.Paths {
		if module, _, isTest := strings.Cut("/"+name, "/src/test/"); isTest {
			module = escapeGlob("." + module)
			patterns = appendUnique(patterns, path.Join(module, "target/surefire-reports/TEST-*.xml"))
			patterns = appendUnique(patterns, path.Join(module, "build/test-results/*/TEST-*.xml"))
		}
	}
	return patterns
}

var escapeGlob = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace
