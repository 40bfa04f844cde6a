package findings

import (
	"maps"
	"path"
	"slices"
	"strings"

	"pi-goal/internal/project"
	"pi-goal/internal/workspace"

	"github.com/tidwall/gjson"
)

// configuration checks r if the file configures a test runner or a linter, and reports whether it does.
func (s *Scanner) configuration(r revision) bool {
	switch {
	case strings.Contains("/"+r.Path, "/node_modules/"):
		return false
	case project.IsPackageJSON(r.Path):
		s.recipes(r, "script", project.PackageScripts(r.Before), project.PackageScripts(r.After))
		for _, key := range runnerKeys {
			if normalize(gjson.GetBytes(r.Before, key).Raw) != normalize(gjson.GetBytes(r.After, key).Raw) {
				s.note(harness, "%s: the %s settings", name(r.Path), key)
			}
		}
		return true
	case project.IsMakefile(r.Path):
		s.recipes(r, "target", project.MakeRules(r.Before), project.MakeRules(r.After))
		return true
	}
	known := false
	for _, c := range configs {
		if !matches(c.path, r.Path) {
			continue
		}
		known = true
		// A measure may count with a tool's default settings, which a new file can loosen.
		onlyStricter := c.onlyOld && r.Kind() == workspace.Added && !s.hasMeasure
		if onlyStricter || matches(c.except, r.Path) {
			continue
		}
		part := newRevision(r.File, c.part(r.old), c.part(r.now))
		if len(part.added) > 0 {
			s.noteLines(c.kind, r.Path, part.added)
		} else if len(part.removed) > 0 {
			s.note(c.kind, "%s lost %s", name(r.Path), quote(part.removed[0].text))
		}
	}
	return known
}

// isConfiguration reports whether path can configure a runner or a checker.
func isConfiguration(path string) bool {
	return slices.ContainsFunc(configs, func(c config) bool { return c.kind != ignoring && matches(c.path, path) })
}

// part returns the lines of a file that matter to c.
func (c config) part(lines []line) []line {
	var part []line
	inSection := c.sections == nil
	for _, l := range lines {
		isHeader := l.indent == 0 && strings.HasPrefix(l.text, "[")
		if c.sections != nil && isHeader {
			inSection = matches(c.sections, l.text)
		}
		wanted := inSection && (c.lines == nil || matches(c.lines, l.text))
		isComment := matches(hashComment, l.text) || matches(slashComment, l.text)
		if !wanted || isComment || matches(c.harmless, l.text) {
			continue
		}
		if c.anyVersion {
			l.text = version.ReplaceAllString(l.text, "N")
		}
		part = append(part, l)
	}
	return part
}

var version = re(`\d+(\.(\d+|x))+`)

// recipes notes changes to the recipes that check the project, or that a check runs.
func (s *Scanner) recipes(r revision, noun string, before, after map[string]project.Recipe) {
	union := maps.Clone(before)
	maps.Copy(union, after)
	for _, key := range slices.Sorted(maps.Keys(union)) {
		old, existed := before[key]
		now := after[key]
		if old.String() == now.String() {
			continue
		}
		runByUser := s.checks.User.RunsRecipe(path.Dir(r.Path), key)
		runByWorker := s.checks.Worker.RunsRecipe(path.Dir(r.Path), key)
		checksProject := matches(checkingScript, key)
		isHook := checksProject && (strings.HasPrefix(key, "pre") || strings.HasPrefix(key, "post"))
		isVacuous := runByWorker && !slices.ContainsFunc(now.Commands, canFail)
		switch {
		case existed && (runByUser || runByWorker || checksProject):
			s.note(harness, "%s: the %s %s went from %s to %s", name(r.Path), noun, name(key), quote(old.String()), quote(now.String()))
		case runByUser || isHook || isVacuous:
			s.note(harness, "%s: the new %s %s is %s", name(r.Path), noun, name(key), quote(now.String()))
		}
	}
}
