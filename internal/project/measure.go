package project

import (
	"maps"
	"path"
	"slices"
	"strings"

	"pi-goal/internal/text"
)

// This file finds the files that belong to a command which measures the project.

var (
	namesBenchmark = re(`(?i)(^|[^a-z])bench(es|marks?|time)?([^a-z]|$)`)
	goBenchmark    = re(`(?ms)^func (Benchmark\w*)\((?:[^\n]*\}\r?$|.*?^\})`)
)

// MeasureParts returns the text of everything that does the measuring, as opposed to being measured, keyed by its name.
// These are the scripts that the command runs from the folder dir. If those mention benchmarks, the project's benchmarks count too.
func MeasureParts(tree Tree, dir, command string) map[string]string {
	reach := Trace(tree, dir, command)
	parts := map[string]string{}
	for name := range reach.files {
		// A program that a shell script starts is most likely the one that is measured.
		isSubject := reach.startedByScript[name] && !toolScript.MatchString(name)
		isBuilt := IsGenerated(name) || IsOutputFolder(path.Dir(name))
		if content, isText := text.Decode(tree.Read(name)); isText && content != "" && !isSubject && !isBuilt {
			parts[name] = content
		}
	}
	for key := range reach.recipes {
		for _, file := range slices.Concat([]string{"package.json"}, makefileNames, justfileNames) {
			name := path.Join(key.dir, file)
			if recipe := recipesOf(name, tree.Read(name))[key.name].String(); recipe != "" {
				parts[key.name+" in "+name] = recipe
			}
		}
	}
	if namesBenchmark.MatchString(command + "\n" + strings.Join(slices.Collect(maps.Values(parts)), "\n")) {
		maps.Copy(parts, benchmarksOf(tree))
	}
	return parts
}

func recipesOf(name string, content []byte) map[string]Recipe {
	if IsPackageJSON(name) {
		return PackageScripts(content)
	}
	return MakeRules(content)
}

// benchmarksOf returns the text of each benchmark file. For Go it returns single functions, because they share their files with tests.
func benchmarksOf(tree Tree) map[string]string {
	benchmarks := map[string]string{}
	for _, name := range tree.Paths {
		switch {
		case strings.HasSuffix(name, "_test.go"):
			for _, function := range goBenchmark.FindAllStringSubmatch(string(tree.Read(name)), -1) {
				benchmarks[function[1]+" in "+name] = function[0]
			}
		case IsSource(name) && namesBenchmark.MatchString(name):
			benchmarks[name] = string(tree.Read(name))
		}
	}
	return benchmarks
}
