package findings

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Reach is what the checks run: script files, package scripts and make targets.
type Reach struct {
	read    func(path string) []byte
	files   map[string]origin
	recipes map[recipeName]origin
}

type recipeName struct{ dir, name string }

// An origin is the check that leads somewhere.
type origin struct {
	command string
	user    bool
}

// Trace follows the checks from the folder dir. read returns nil for a file that is not there.
func Trace(dir string, userChecks, workerChecks []string, read func(path string) []byte) Reach {
	r := Reach{read, map[string]origin{}, map[recipeName]origin{}}
	for _, command := range userChecks {
		r.follow(dir, command, origin{command, true})
	}
	for _, command := range workerChecks {
		r.follow(dir, command, origin{command, false})
	}
	return r
}

func (r Reach) follow(dir, script string, from origin) {
	file, err := parse(script)
	if err != nil {
		return
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok {
			if args, _ := words(call); len(args) > 1 && args[0] == "cd" {
				dir = path.Join(dir, args[1])
			} else if len(args) > 0 {
				r.call(dir, args, from)
			}
		}
		return true
	})
}

func (r Reach) call(dir string, args []string, from origin) {
	program, rest := path.Base(args[0]), operands(args[1:])
	if code, ok := inlineCode(args); ok {
		if matches(shell, program) {
			r.follow(dir, code, from)
		}
		return
	}
	switch {
	case program == "make" || program == "just":
		if i := slices.Index(args, "-C"); i > 0 && len(rest) > 0 {
			dir, rest = path.Join(dir, rest[0]), rest[1:]
		}
		rules := makeRules(slices.Concat(r.read(path.Join(dir, "Makefile")), r.read(path.Join(dir, "makefile")), r.read(path.Join(dir, "justfile"))))
		if len(rest) == 0 {
			rest = slices.Sorted(maps.Keys(rules)) // The default target may be any of them.
		}
		r.recipe(dir, rules, append(rest, makeSettings), from)
	case matches(packageManager, program) && len(rest) > 0:
		script := rest[0]
		if strings.HasPrefix(script, "run") && len(rest) > 1 {
			script = rest[1]
		}
		r.recipe(dir, packageScripts(r.read(path.Join(dir, "package.json"))), []string{"pre" + script, script, "post" + script}, from)
	case matches(interpreter, program) && len(rest) > 0 && !slices.Contains(args, "-m") && !slices.Contains(args, "--check"):
		r.file(dir, rest[0], from)
	case strings.Contains(args[0], "/"):
		r.file(dir, args[0], from)
	}
}

func (r Reach) recipe(dir string, recipes map[string]recipe, names []string, from origin) {
	for _, name := range names {
		if _, seen := r.recipes[recipeName{dir, name}]; seen {
			continue
		}
		r.recipes[recipeName{dir, name}] = from
		r.recipe(dir, recipes, recipes[name].needs, from)
		for _, command := range recipes[name].commands {
			r.follow(dir, command, from)
		}
	}
}

func (r Reach) file(dir, name string, from origin) {
	name = path.Join(dir, name)
	if _, seen := r.files[name]; !seen {
		if r.files[name] = from; strings.HasSuffix(name, ".sh") {
			r.follow(dir, string(r.read(name)), from)
		}
	}
}
