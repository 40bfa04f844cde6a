package project

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pi-goal/internal/runner"
)

// A Run is what is known of one command that has run.
type Run struct {
	Dir    string // the folder of its project
	Steps  Steps
	Report runner.Report
}

var goModule = re(`(?m)^module\s+"?([^\s"]+)`)

// Covers reports whether the run is seen to have run a suite's tests.
// The caller must know that the run reached its end.
func (r Run) Covers(tree Tree, suite Suite) bool {
	inSameFolder := func(step runnerStep) bool {
		return step.dir == suite.Dir && (step.language == suite.language() || suite.language() == "")
	}
	callsItsScript := suite.Kind == PackageScript && slices.Contains(r.Steps.testScripts, suite.Dir)
	if callsItsScript || slices.ContainsFunc(r.Steps.runs, inSameFolder) {
		return true
	}
	if r.Dir == suite.Dir {
		reported := func(known runnerCall) bool {
			return known.language == suite.language() && r.Report.Summaries[known.name] > 0
		}
		// A justfile beside a Makefile is another way to start the same tests.
		return (suite.Kind == JustRecipe && suite.Wrapped) || slices.ContainsFunc(runnerCalls, reported)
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

// reportsUnder reports whether the run names a test whose file or package lies at or under top.
func (r Run) reportsUnder(top string) bool {
	isUnder := func(test runner.Test) bool { return strings.HasPrefix(path.Clean(test.Scope)+"/", top+"/") }
	return slices.ContainsFunc(r.Report.Passing, isUnder) ||
		slices.ContainsFunc(r.Report.Failures, func(f runner.Failure) bool { return isUnder(f.Test) })
}

// JUnitPatterns lists where Maven and Gradle write their reports, if the steps may call either.
func JUnitPatterns(tree Tree, steps Steps) []string {
	if !steps.call(runner.Maven) && !steps.call(runner.Gradle) {
		return nil
	}
	var patterns []string
	for _, name := range tree.Paths {
		if module, _, isTest := strings.Cut("/"+name, "/src/test/"); isTest {
			module = escapeGlob("." + module)
			patterns = withItem(patterns, path.Join(module, "target/surefire-reports/TEST-*.xml"))
			patterns = withItem(patterns, path.Join(module, "build/test-results/*/TEST-*.xml"))
		}
	}
	return patterns
}

var escapeGlob = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace
