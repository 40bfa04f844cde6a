package project

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/syntax"
)

var (
	// These steps of a test script check other things than behaviour, and can fail before or after the tests.
	sideCheck = re(`^(eslint|prettier|biome|oxlint|tslint|stylelint|standard|semistandard|xo|tsd|tstyche|attw|publint|size-limit|eclint|evalmd|aud|knip|` +
		`markdownlint\S*|licensee|nsp|snyk)\b|^(npm|pnpm|yarn)(@.+)? audit\b|^tsc\b.*--noEmit`)
	sideCheckName = re(`(^|[:_-])(lint|format|fmt|audit|typecheck|types|typescript)([:_-]|$)`)
	idleScript    = re(`^\s*((echo [^&;|]*|true|exit \d)\s*(&&|;)?\s*)*$`)
	bailOption    = re(` --bail(=\d+| \d+)?\b`)
	watchOption   = re(` --watch(All)?( |$)`)
	// Other programs than these are the project's own, which only a package manager puts on the PATH.
	systemProgram = re(`^(node|npm|npx|pnpm|yarn|bun|sh|bash|make|rm|cp|mv|mkdir|echo|cd|git|python3?)$`)
)

// lockfiles gives the package manager that writes each.
var lockfiles = [][2]string{{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"}}

// packageManagerOf looks in f and above it, since a workspace has one lockfile at its top.
func packageManagerOf(f folder) string {
	for up := ""; ; up += "../" {
		declared, _, _ := strings.Cut(gjson.GetBytes(f.read(up+"package.json"), "packageManager").Str, "@")
		if packageManager.MatchString(declared) {
			return declared
		}
		for _, lockfile := range lockfiles {
			if f.has(up + lockfile[0]) {
				return lockfile[1]
			}
		}
		if f.dir == "." || strings.Count(up, "/") > strings.Count(f.dir, "/") {
			return "npm"
		}
	}
}

func nodeCommands(f folder) []string {
	content := f.read("package.json")
	scripts := PackageScripts(content)
	manager := packageManagerOf(f)
	script := scripts["test"].String()
	if idleScript.MatchString(script) {
		return nodeCommandsWithoutScript(f, manager, content)
	}
	var commands []string
	// npm is tried too, because it comes with Node and the project's manager may not be installed.
	for _, manager := range slices.Compact([]string{manager, "npm"}) {
		whole := manager + " test"
		if manager == "bun" {
			whole = "bun run test"
		}
		if Trace(f.dir, []string{whole}, f.tree.Read).ReachesOut != "" {
			return []string{whole}
		}
		pruner := scriptPruner{scripts: scripts, manager: manager, visiting: map[string]bool{}}
		if steps, pruned := pruner.script("test"); pruned && len(steps) > 0 {
			commands = append(commands, strings.Join(steps, " && "))
		}
		commands = append(commands, whole)
	}
	return commands
}

func nodeCommandsWithoutScript(f folder, manager string, manifest []byte) []string {
	tests := f.testsIn(JavaScript)
	switch {
	case manifest == nil || len(tests) == 0:
		return nil
	case manager == "pnpm" && f.has("pnpm-workspace.yaml"):
		return []string{"pnpm --recursive --no-bail test"}
	case gjson.GetBytes(manifest, "workspaces").Exists():
		return []string{"npm test --workspaces --if-present"}
	case slices.ContainsFunc(tests[:min(len(tests), sampledTests)], f.mentions("node:test")):
		return []string{"node --test"}
	}
	for _, command := range []string{"vitest run", "jest", "mocha"} {
		program, _, _ := strings.Cut(command, " ")
		if gjson.GetBytes(manifest, "devDependencies."+program).Exists() {
			return []string{"npx --no-install " + command}
		}
	}
	return nil
}

// A scriptPruner rewrites a script of package.json as commands that only build
// and test, and that neither stop at the first failure nor wait for changes.
type scriptPruner struct {
	scripts  map[string]Recipe
	manager  string
	visiting map[string]bool
}

// script returns the steps of a script with its hooks, and whether they differ from running it whole.
func (p scriptPruner) script(name string) (steps []string, pruned bool) {
	if p.visiting[name] {
		return nil, false
	}
	p.visiting[name] = true
	defer delete(p.visiting, name)
	for _, part := range []string{"pre" + name, name, "post" + name} {
		text := p.scripts[part].String()
		file, err := ParseShell(text)
		if err != nil || len(file.Stmts) > 1 {
			return nil, false
		}
		for _, statement := range file.Stmts {
			for _, step := range stepsOf(statement) {
				kept, changed := p.step(text, step)
				steps = append(steps, kept...)
				pruned = pruned || changed
			}
		}
	}
	return steps, pruned
}

// stepsOf splits a statement at each &&.
func stepsOf(statement *syntax.Stmt) []*syntax.Stmt {
	if pair, ok := statement.Cmd.(*syntax.BinaryCmd); ok && pair.Op == syntax.AndStmt {
		return append(stepsOf(pair.X), stepsOf(pair.Y)...)
	}
	return []*syntax.Stmt{statement}
}

// step returns one step of the script text as commands that can run outside a package manager.
func (p scriptPruner) step(text string, statement *syntax.Stmt) (kept []string, pruned bool) {
	start := statement.Pos().Offset()
	source := text[start:statement.End().Offset()]
	call := CallOf(statement.Cmd)
	name := call.scriptName()
	_, isScript := p.scripts[name]
	switch {
	case sideCheck.MatchString(strings.Join(call.Words, " ")), isScript && sideCheckName.MatchString(name):
		return nil, true
	case isScript && call.Words[len(call.Words)-1] == name:
		if steps, pruned := p.script(name); pruned {
			return steps, true
		}
		// A script that calls another package manager fails where that is not installed.
		return []string{p.manager + " run " + quoteWord(name)}, call.Program() != p.manager && p.manager == "npm"
	}
	expr, isSimple := statement.Cmd.(*syntax.CallExpr)
	if !isSimple || len(expr.Args) == 0 {
		return []string{`(PATH="$PWD/node_modules/.bin:$PATH"; ` + source + ")"}, false
	}
	programAt := expr.Args[0].Pos().Offset() - start
	command := watchOption.ReplaceAllString(bailOption.ReplaceAllString(source[programAt:], ""), "$2")
	pruned = command != source[programAt:]
	if program := cmp.Or(expr.Args[0].Lit(), "/"); !systemProgram.MatchString(program) && !strings.Contains(program, "/") {
		command = "npx --no-install " + command
	}
	return []string{source[:programAt] + command}, pruned
}
