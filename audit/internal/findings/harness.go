package findings

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// configuration looks at r if it configures a runner or a checker, and reports whether it does.
func (s *Scanner) configuration(r revision) bool {
	switch {
	case strings.Contains("/"+r.Path, "/node_modules/"):
		return false
	case matches(packageJSON, r.Path):
		s.recipes(r, "script", packageScripts(r.Before), packageScripts(r.After))
		for _, key := range runnerKeys {
			if squeeze(gjson.GetBytes(r.Before, key).Raw) != squeeze(gjson.GetBytes(r.After, key).Raw) {
				s.note(harness, "%s: the %s settings", name(r.Path), key)
			}
		}
		return true
	case matches(makefile, r.Path):
		s.recipes(r, "target", makeRules(r.Before), makeRules(r.After))
		return true
	}
	known := false
	for _, c := range configs {
		if !matches(c.path, r.Path) {
			continue
		}
		if known = true; c.onlyOld && r.Kind() == "added" || matches(c.except, r.Path) {
			continue
		}
		part := revision{r.File, c.part(r.old), c.part(r.now)}
		if added := part.added(); len(added) > 0 {
			s.noteLines(c.kind, r.Path, added)
		} else if removed := part.removed(); len(removed) > 0 {
			s.note(c.kind, "%s lost %s", name(r.Path), quote(removed[0].text))
		}
	}
	return known
}

// part returns the lines of a file that matter to c.
func (c config) part(lines []line) []line {
	inSection := c.sections == nil
	lines = keep(lines, func(l line) bool {
		if c.sections != nil && l.indent == 0 && strings.HasPrefix(l.text, "[") {
			inSection = matches(c.sections, l.text)
		}
		return inSection && (c.lines == nil || matches(c.lines, l.text)) &&
			!matches(c.harmless, l.text) && !matches(hashComment, l.text) && !matches(slashComment, l.text)
	})
	for i := 0; c.anyVersion && i < len(lines); i++ {
		lines[i].text = version.ReplaceAllString(lines[i].text, "N")
	}
	return lines
}

var version = re(`\d+(\.(\d+|x))+`)

// A recipe is a script of package.json or a rule of a Makefile.
type recipe struct {
	needs    []string
	commands []string
}

func (r recipe) String() string { return strings.Join(slices.Concat(r.needs, r.commands), " ; ") }

// recipes notes changes to the recipes that check the project, or that a check runs.
func (s *Scanner) recipes(r revision, noun string, before, after map[string]recipe) {
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		old, existed := before[key]
		by, run := s.reach.recipes[recipeName{path.Dir(r.Path), key}]
		hook := matches(checkingScript, key) && (strings.HasPrefix(key, "pre") || strings.HasPrefix(key, "post"))
		switch now := after[key]; {
		case old.String() == now.String():
		case existed && (run || matches(checkingScript, key)):
			s.note(harness, "%s: the %s %s went from %s to %s", name(r.Path), noun, name(key), quote(old.String()), quote(now.String()))
		case by.user || hook || run && !slices.ContainsFunc(now.commands, canFail):
			s.note(harness, "%s: the new %s %s is %s", name(r.Path), noun, name(key), quote(now.String()))
		}
	}
}

func packageScripts(content []byte) map[string]recipe {
	scripts := map[string]recipe{}
	for key, command := range gjson.GetBytes(content, "scripts").Map() {
		scripts[key] = recipe{commands: []string{command.Str}}
	}
	return scripts
}

var (
	makeVariable  = re(`^(?:export |override )?([\w.]+)\s*(?::{0,2}|[?+!])=\s*(.*)$`)
	makeRule      = re(`^([^\s:#=][^:#=]*)::?\s*([^;#]*)(?:;(.*))?`)
	makeReference = re(`\$[({](\w+)[)}]`)
)

// makeSettings stands for what in a Makefile changes how every rule runs.
const makeSettings = "SHELL/.IGNORE"

// makeRules reads a Makefile's rules, with its own variables put in.
func makeRules(content []byte) map[string]recipe {
	lines := strings.Split(strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "\r", "").Replace(string(content)), "\n")
	variables := map[string]string{}
	for _, l := range lines {
		if m := makeVariable.FindStringSubmatch(l); m != nil {
			variables[m[1]] += m[2]
		}
	}
	expand := func(s string) string {
		return makeReference.ReplaceAllStringFunc(strings.TrimSpace(s), func(reference string) string {
			if value, ok := variables[reference[2:len(reference)-1]]; ok {
				return value
			}
			return reference
		})
	}
	rules := map[string]recipe{makeSettings: {commands: []string{variables["SHELL"] + variables[".SHELLFLAGS"] + variables["MAKEFLAGS"]}}}
	var targets []string
	for _, l := range lines {
		var more recipe
		if m := makeRule.FindStringSubmatch(l); m != nil && !makeVariable.MatchString(l) {
			targets, more.needs, l = strings.Fields(m[1]), strings.Fields(expand(m[2])), "\t"+m[3]
			if m[1] == ".IGNORE" {
				targets, more.needs = []string{makeSettings}, []string{".IGNORE"}
			}
		}
		if command := strings.TrimPrefix(expand(l), "@"); strings.TrimLeft(l, " \t") != l && command != "" && command[0] != '#' {
			more.commands = []string{command}
		}
		for _, target := range targets {
			rules[target] = recipe{append(rules[target].needs, more.needs...), append(rules[target].commands, more.commands...)}
		}
	}
	return rules
}
