package project

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A Recipe is a script of package.json, or a rule of a Makefile or justfile.
type Recipe struct {
	Needs    []string
	Commands []string
}

func (r Recipe) String() string { return strings.Join(slices.Concat(r.Needs, r.Commands), " ; ") }

var (
	packageJSON   = re(`(^|/)package\.json$`)
	makefile      = re(`(^|/)(GNUmakefile|[Mm]akefile|[Jj]ustfile|[^/]+\.mk)$`)
	makeVariable  = re(`^(?:export |override )?([\w.]+)\s*(?::{0,2}|[?+!])=\s*(.*)$`)
	makeRule      = re(`^([^\s:#=][^:#=]*)::?\s*([^;#]*)(?:;(.*))?`)
	makeReference = re(`\$[({](\w+)[)}]`)
)

var (
	makefileNames = []string{"GNUmakefile", "Makefile", "makefile"}
	justfileNames = []string{"justfile", "Justfile"}
)

// IsPackageJSON reports whether path is the manifest of a JavaScript package.
func IsPackageJSON(path string) bool { return packageJSON.MatchString(path) }

// IsMakefile reports whether path holds rules for make or just.
func IsMakefile(path string) bool { return makefile.MatchString(path) }

// PackageScripts reads the scripts of a package.json.
func PackageScripts(content []byte) map[string]Recipe {
	scripts := map[string]Recipe{}
	for name, command := range gjson.GetBytes(content, "scripts").Map() {
		scripts[name] = Recipe{Commands: []string{command.Str}}
	}
	return scripts
}

// makeSettings is the name of a recipe that stands for what in a Makefile changes how every rule runs.
const makeSettings = "SHELL/.IGNORE"

// MakeRules reads a Makefile's rules, with its own variables put in.
func MakeRules(content []byte) map[string]Recipe {
	joinLines := strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "\r", "")
	lines := strings.Split(joinLines.Replace(string(content)), "\n")
	variables := makeVariables{"MAKE": "make"}
	for _, line := range lines {
		if match := makeVariable.FindStringSubmatch(line); match != nil {
			variables[match[1]] = strings.TrimSpace(variables[match[1]] + " " + variables.expand(match[2]))
		}
	}
	settings := variables["SHELL"] + variables[".SHELLFLAGS"] + variables["MAKEFLAGS"]
	rules := map[string]Recipe{makeSettings: {Commands: []string{settings}}}
	var targets []string // of the rule that is being read
	for _, line := range lines {
		var needs []string
		var command string
		match := makeRule.FindStringSubmatch(line)
		switch {
		case match != nil && match[1] == ".IGNORE":
			targets = []string{makeSettings}
			needs = []string{".IGNORE"}
		case match != nil && !makeVariable.MatchString(line):
			targets = strings.Fields(match[1])
			needs = strings.Fields(variables.expand(match[2]))
			command = match[3]
		case strings.HasPrefix(line, "\t"), strings.HasPrefix(line, " "):
			command = line
		}
		command = strings.TrimLeft(variables.expand(command), "@+")
		for _, target := range targets {
			rule := rules[target]
			rule.Needs = append(rule.Needs, needs...)
			if command != "" && command[0] != '#' {
				rule.Commands = append(rule.Commands, command)
			}
			rules[target] = rule
		}
	}
	return rules
}

type makeVariables map[string]string

// expand puts in the values of the variables that are known, and leaves the other references alone.
func (v makeVariables) expand(s string) string {
	return makeReference.ReplaceAllStringFunc(strings.TrimSpace(s), func(reference string) string {
		if value, known := v[strings.Trim(reference, "$(){}")]; known {
			return value
		}
		return reference
	})
}
