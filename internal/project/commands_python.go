package project

import (
	"bytes"
	"path"
	"runtime"
	"slices"
	"strings"
)

var pythonManifests = []string{
	"pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "pytest.toml", "requirements.txt", "requirements-dev.txt", "manage.py",
}

func pythonCommands(f folder) []string {
	if !f.has(pythonManifests...) {
		return nil
	}
	return pythonCandidates(f)
}

// pythonCandidates returns a command for each pair of a Python and a runner that the project may use.
func pythonCandidates(f folder) []string {
	tests := f.testsIn(Python)
	if len(tests) == 0 {
		return nil
	}
	// With a src layout, Python would import the installed package, which may be missing or out of date.
	prefixes := []string{""}
	isPackagedSource := func(name string) bool { return strings.HasPrefix(name, "src/") && strings.HasSuffix(name, ".py") }
	if len(f.files(isPackagedSource)) > 0 && !f.has("src/__init__.py") {
		prefixes = []string{"PYTHONPATH=src ", ""}
	}
	var commands []string
	for _, python := range pythons(f) {
		for _, runner := range pythonRunners(f, tests) {
			for _, prefix := range prefixes {
				commands = append(commands, prefix+python+runner)
			}
		}
	}
	return commands
}

// pythons lists the commands that start Python: in the project's own environment, if it has one, and then the system's.
func pythons(f folder) []string {
	system := []string{"python3"}
	if runtime.GOOS == "windows" {
		// There, python3 is often only a program that advises installing Python.
		system = []string{"python", "py", "python3"}
	}
	if own := ownPython(f); own != "" {
		return append([]string{own}, system...)
	}
	return system
}

func ownPython(f folder) string {
	for _, environment := range []string{".venv", "venv", "env"} {
		for _, python := range []string{environment + "/bin/python", environment + "/Scripts/python.exe"} {
			if f.tree.exists(path.Join(f.dir, python)) {
				return python
			}
		}
	}
	tools, _ := f.readTOML("pyproject.toml")["tool"].(map[string]any)
	switch {
	case f.has("uv.lock"):
		return "uv run --frozen python"
	case f.has("poetry.lock"), tools["poetry"] != nil:
		return "poetry run python"
	}
	return ""
}

func pythonRunners(f folder, tests []string) []string {
	var settings []byte
	for _, name := range pythonManifests {
		settings = append(settings, f.read(name)...)
	}
	const pytest = " -m pytest"
	sample := tests[:min(len(tests), sampledTests)]
	usesPytest := bytes.Contains(settings, []byte("pytest")) || slices.ContainsFunc(sample, f.mentions("pytest"))
	if usesPytest && f.has("manage.py") {
		return []string{pytest, " manage.py test"}
	}
	if f.has("manage.py") {
		return []string{" manage.py test"}
	}
	// unittest would skip a file that needs pytest, and still report success.
	needsPytest := func(name string) bool {
		isInPlainSubfolder := strings.Count(name, "/") > 1 && !f.has(path.Dir(name)+"/__init__.py")
		return isInPlainSubfolder || pytestFunction.Match(f.read(name)) || (usesPytest && !f.mentions("TestCase")(name))
	}
	switch {
	case slices.ContainsFunc(sample, needsPytest):
		return []string{pytest}
	case usesPytest:
		return []string{pytest, unittestRunner(f, tests)}
	case slices.ContainsFunc(sample, f.mentions("unittest")):
		return []string{unittestRunner(f, tests), pytest}
	}
	return []string{pytest}
}

var pytestFunction = re(`(?m)^(async )?def test_`)

// unittestRunner returns the arguments that start unittest. They name the folder of the tests if unittest would not find it.
func unittestRunner(f folder, tests []string) string {
	for _, dir := range []string{"tests", "test"} {
		holdsTests := slices.ContainsFunc(tests, func(name string) bool { return path.Dir(name) == dir })
		if holdsTests && !f.has(dir+"/__init__.py") {
			return " -m unittest discover -s " + dir
		}
	}
	return " -m unittest"
}

var pythonProject = re(`(^|/)(pyproject\.toml|setup\.py|setup\.cfg)$`)

// PythonRoots lists the folders from which the tree's own Python packages are imported once they are installed.
func PythonRoots(tree Tree) []string {
	var roots []string
	for _, name := range tree.Paths {
		if !pythonProject.MatchString(name) || !isMainProject(name) {
			continue
		}
		root := path.Dir(name)
		if source := path.Join(root, "src"); tree.exists(source) && !tree.exists(path.Join(source, "__init__.py")) {
			root = source
		}
		roots = appendUnique(roots, root)
	}
	return roots
}
