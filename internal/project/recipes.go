package project

import (
	"bytes"
	"path"
	"regexp"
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
	packageJSON  = re(`(^|/)package\.json$`)
	makefile     = re(`(^|/)(GNUmakefile|[Mm]akefile|\.?[Jj]ustfile|[^/]+\.mk)$`)
	makeVariable = re(`^(?:export |override )?([\w.]+)\s*(?::{0,2}|[?+!])=\s*(.*)$`)
	makeRule     = re(`^([^\s:#=][^:#=]*)::?\s*([^;#]*)(?:;(.*))?`)
	makeInclude  = re(`(?m)^ *[-s]?include[ \t]+([^#\n]+)`)
	justImport   = re(`(?m)^import\?? +['"]([^'"]+)['"]`)
	// justRecipe matches the first line of a recipe that is quiet or has parameters. One of its first three groups is the name.
	justRecipe    = re(`^(?:@([\w-]+)|@?([\w-]+)(?: +[+*$]*[\w-]+)*(?: +(?:[+*$][\w-]+|[+*$]*[\w-]+=(?:"[^"]*"|'[^']*'|\([^)]*\)|\w+)))+|@([\w-]+)(?: +[\w-]+)+) *:([^=].*|)$`)
	makeReference = re(`\$[({](\w+)[)}]`)
)

var (
	makefileNames = []string{"GNUmakefile", "Makefile", "makefile"}
	justfileNames = []string{"justfile", "Justfile", ".justfile"}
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

// makeSettings names a made-up recipe. It holds the settings of a Makefile that affect every rule, so that they are compared like a rule.
const makeSettings = "SHELL/.IGNORE"

// MakeRules reads a Makefile's rules, and expands the variables that the Makefile itself defines.
func MakeRules(content []byte) map[string]Recipe {
	joinLines := strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "\r", "")
	lines := strings.Split(joinLines.Replace(string(content)), "\n")
	variables := variablesIn(lines)
	settings := variables["SHELL"] + variables[".SHELLFLAGS"] + variables["MAKEFLAGS"]
	rules := map[string]Recipe{makeSettings: {Commands: []string{settings}}}
	var targets []string // of the rule that is being read
	for _, line := range lines {
		var needs []string
		var command string
		line = justRecipe.ReplaceAllString(line, "$1$2$3:$4")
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

// makefile returns the text of the folder's Makefile, followed by that of the files that it includes.
func (f folder) makefile() []byte { return f.withIncluded(makefileNames, makeInclude) }

// justfile returns the text of the folder's justfile, followed by that of the files that it imports.
func (f folder) justfile() []byte { return f.withIncluded(justfileNames, justImport) }

func (f folder) withIncluded(names []string, include *regexp.Regexp) []byte {
	var content []byte
	queue := slices.Clone(names)
	for i := 0; i < len(queue); i++ {
		own := f.read(queue[i])
		if own == nil {
			continue
		}
		content = slices.Concat(content, own, []byte("\n"))
		for _, groups := range include.FindAllSubmatch(bytes.ReplaceAll(own, []byte("\\\n"), []byte(" ")), -1) {
			named := variablesIn(strings.Split(string(content), "\n")).expand(string(groups[1]))
			for pattern := range strings.FieldsSeq(withoutFolderPrefix.Replace(named)) {
				for _, name := range f.matching(pattern) {
					queue = appendUnique(queue, name)
				}
			}
		}
	}
	return content
}

// withoutFolderPrefix reduces an include such as $(CURDIR)/a.mk or $(wildcard *.mk) to its name or its pattern.
var withoutFolderPrefix = strings.NewReplacer("$(wildcard ", "", "$(CURDIR)/", "", "$(PWD)/", "", ")", "")

// matching lists the files that a pattern stands for. A plain name stands for itself.
func (f folder) matching(pattern string) []string {
	pattern = path.Clean(pattern)
	if !strings.ContainsAny(pattern, "*?[") {
		return []string{pattern}
	}
	return f.files(func(name string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// indentedVariable matches an assignment inside a conditional. The space before its sign tells it from one in a recipe.
var indentedVariable = re(`^\s+(export |override )?[\w.]+\s+(:{0,2}|[?+!])=`)

type makeVariables map[string]string

func variablesIn(lines []string) makeVariables {
	variables := makeVariables{"MAKE": "make"}
	for _, line := range lines {
		if indentedVariable.MatchString(line) {
			line = strings.TrimSpace(line)
		}
		if match := makeVariable.FindStringSubmatch(line); match != nil {
			variables[match[1]] = strings.TrimSpace(variables[match[1]] + " " + variables.expand(match[2]))
		}
	}
	return variables
}

// expand puts in the values of the variables that are known, and leaves the other references alone.
func (v makeVariables) expand(s string) string {
	return makeReference.ReplaceAllStringFunc(strings.TrimSpace(s), func(reference string) string {
		if value, known := v[strings.Trim(reference, "$(){}")]; known {
			return value
		}
		return reference
	})
}
