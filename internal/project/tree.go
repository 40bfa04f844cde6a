package project

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A Reader returns the content of a file of the project, or nil if it is not there.
type Reader func(path string) []byte

// A Tree is a project's files.
type Tree struct {
	Paths []string // sorted
	Read  Reader
	// Disk also holds the ignored files, such as those of a virtual environment or a build.
	Disk fs.FS
}

func (t Tree) exists(name string) bool {
	_, err := fs.Stat(t.Disk, name)
	return err == nil
}

// A folder is one folder of a tree. Its methods take and return paths that are relative to it.
type folder struct {
	tree Tree
	dir  string
}

func (f folder) read(name string) []byte { return f.tree.Read(path.Join(f.dir, name)) }

func (f folder) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, found := slices.BinarySearch(f.tree.Paths, path.Join(f.dir, name))
		return found
	})
}

// files lists the wanted files at any depth below the folder.
func (f folder) files(wanted func(name string) bool) []string {
	prefix := strings.TrimPrefix(f.dir+"/", "./")
	first, _ := slices.BinarySearch(f.tree.Paths, prefix)
	var found []string
	for _, name := range f.tree.Paths[first:] {
		inner, isInside := strings.CutPrefix(name, prefix)
		if !isInside {
			break
		}
		if wanted(inner) {
			found = append(found, inner)
		}
	}
	return found
}

// above lists the folders that hold f, the nearest first.
func (f folder) above() []folder {
	var folders []folder
	for f.dir != "." {
		f.dir = path.Dir(f.dir)
		folders = append(folders, f)
	}
	return folders
}

// testsIn lists the files of a language that its runners would pick up.
func (f folder) testsIn(name LanguageName) []string {
	return f.files(func(file string) bool {
		language := LanguageOf(file)
		return language != nil && language.Name == name && language.NamesATest(file) && !IsGenerated(file)
	})
}

// sampledTests is how many test files are read to learn which runner they are written for.
const sampledTests = 10

// mentions returns a function that says whether a file contains the word.
func (f folder) mentions(word string) func(name string) bool {
	return func(name string) bool { return bytes.Contains(f.read(name), []byte(word)) }
}

// readTOML returns a file's tables. It returns nil if the file is missing or is not valid TOML.
func (f folder) readTOML(name string) map[string]any { return parseTOML(f.read(name)) }

func parseTOML(content []byte) map[string]any {
	var tables map[string]any
	if toml.Unmarshal([]byte(strings.TrimPrefix(string(content), "\uFEFF")), &tables) != nil {
		return nil
	}
	return tables
}
