package audit

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"pi-goal/internal/project"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/scratch"
)

// This file rewrites paths and environment variables, so that a command in the copy behaves as it does in the workspace.

// withRealPaths rewrites the paths in a script that reach the workspace through a link or the home folder, so that they use its
// real path.
func (r *auditRun) withRealPaths(script string) string {
	root := r.Workspace.Root()
	script = withoutAliases(script, workspace.Aliases(root, append(absolutePath.FindAllString(script, -1), r.Goal.Origin.Dir)...))
	var spellings []string
	home, _ := os.UserHomeDir()
	if inner, err := filepath.Rel(workspace.RealPath(home), root); err == nil && filepath.IsLocal(inner) {
		for _, name := range []string{"~", "$HOME", "${HOME}", `"$HOME"`} {
			spellings = append(spellings, name+"/"+filepath.ToSlash(inner), filepath.ToSlash(root))
		}
	}
	return strings.NewReplacer(spellings...).Replace(script)
}

var absolutePath = regexp.MustCompile(`(\b[A-Za-z]:)?[/\\][^\s'":;&|<>()]+`)

// withRealRoot rewrites an output to use the workspace's real path.
// A shell that entered the workspace through a link prints the link's path.
func (r *auditRun) withRealRoot(output string) string {
	return withoutAliases(output, workspace.Aliases(r.Workspace.Root(), os.Getenv("PWD")))
}

func withoutAliases(s string, aliases []workspace.Alias) string {
	for _, alias := range aliases {
		s = text.MoveFolder(s, alias.Path, alias.Real)
	}
	return s
}

func (r *auditRun) withoutLocalPaths(message string) string {
	cache, _ := os.UserCacheDir()
	const separator = string(filepath.Separator)
	return strings.NewReplacer(
		r.Workspace.Root()+separator, "",
		workspace.RealPath(cache)+separator, "the cache's ",
		workspace.RealPath(os.TempDir())+separator, "the temporary folder's ",
	).Replace(message)
}

// environmentIn returns the variables to override, so that a command in the copy does not use or change the workspace.
func (r *auditRun) environmentIn(copied scratch.Copy) map[string]string {
	values := map[string]string{}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		isShellsOwn := name == "PWD" || name == "OLDPWD" || name == "_"
		moved := copied.Relocate(value)
		switch {
		case moved == value, isShellsOwn, !shellName.MatchString(name):
		case runtime.GOOS == "windows" && strings.EqualFold(name, "PATH"):
			values["PATH"] = text.GitBashPath(filepath.SplitList(moved))
		default:
			values[name] = moved
		}
	}
	// If the copy shared its build folder with the workspace, that folder would be left with a build of the copy's code.
	if os.Getenv("CARGO_TARGET_DIR") != "" || r.hasFile("Cargo.toml") {
		values["CARGO_TARGET_DIR"] = filepath.Join(copied.Root, "target")
	}
	// uv would install the copy into the project's environment, which may lie outside the project.
	if r.hasFile("pyproject.toml") {
		values["UV_NO_SYNC"] = "1"
	}
	// A package that is installed as editable, in an environment elsewhere, would load the workspace's code.
	if roots := project.PythonRoots(treeOf(r.Workspace, r.now.Snapshot, nil)); len(roots) > 0 {
		var entries []string
		for _, root := range roots {
			entries = append(entries, filepath.Join(copied.Root, root))
		}
		inherited := filepath.SplitList(copied.Relocate(os.Getenv("PYTHONPATH")))
		values["PYTHONPATH"] = strings.Join(slices.Concat(inherited, entries), string(os.PathListSeparator))
	}
	return values
}

var shellName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func (r *auditRun) hasFile(base string) bool {
	return slices.ContainsFunc(r.now.Files, func(file workspace.File) bool { return path.Base(file.Path) == base })
}
