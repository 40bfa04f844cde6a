package workspace

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// This file chooses one name for a file that the disk accepts under several spellings. The usual disks of
// macOS and Windows ignore letter case, and those of macOS also ignore how an accent is encoded.

// Folded returns what all the spellings of a name have in common on a disk that ignores letter case and the encoding of accents.
func Folded(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// A diskSpelling looks names up on the disk. It caches the sorted names of each folder that it has read, so it soon goes stale.
type diskSpelling map[string][]string

// nameIn returns a name as the folder dir lists it. A name that does not exist is returned as it is.
func (s diskSpelling) nameIn(dir, name string) string {
	names, isRead := s[dir]
	if !isRead {
		if !mayHaveOtherSpelling(dir, name) {
			return name
		}
		names = namesIn(dir)
		s[dir] = names
	}
	if _, isListed := slices.BinarySearch(names, name); isListed || !exists(filepath.Join(dir, name)) {
		return name
	}
	wanted := Folded(name)
	if i := slices.IndexFunc(names, func(listed string) bool { return Folded(listed) == wanted }); i >= 0 {
		return names[i]
	}
	return name
}

// mayHaveOtherSpelling reports whether the disk also accepts another spelling of name. Asking is cheaper than reading the folder.
func mayHaveOtherSpelling(dir, name string) bool {
	others := []string{strings.ToUpper(name), strings.ToLower(name), norm.NFC.String(name), norm.NFD.String(name)}
	return slices.ContainsFunc(others, func(other string) bool { return other != name && exists(filepath.Join(dir, other)) })
}

func exists(absolute string) bool {
	_, err := os.Lstat(absolute)
	return err == nil
}

// namesIn returns the sorted names in a folder. One that cannot be read has none.
func namesIn(dir string) []string {
	folder, err := OpenToRead(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	slices.Sort(names)
	return names
}

// absolute returns an absolute path with each name as the disk has it.
func (s diskSpelling) absolute(name string) string {
	parent := filepath.Dir(name)
	if parent == name {
		return name
	}
	parent = s.absolute(parent)
	return filepath.Join(parent, s.nameIn(parent, filepath.Base(name)))
}

// relative returns a slash-separated path below root in the letter case that the disk has.
// Accents keep their encoding, because git on macOS composes them whatever the disk holds.
func (s diskSpelling) relative(root, name string) string {
	if name == "." || !filepath.IsLocal(name) {
		return name
	}
	dir, base := s.relative(root, path.Dir(name)), path.Base(name)
	if listed := s.nameIn(filepath.Join(root, dir), base); listed != base && norm.NFC.String(listed) != norm.NFC.String(base) {
		base = listed
	}
	return path.Join(dir, base)
}

// useDiskCase gives the listed paths the letter case that the disk has.
// Where the disk ignores case, git goes on listing a tracked file by its old name after `mv Readme.md README.md`.
func (w *Workspace) useDiskCase(listed *listing) {
	ignoresCase := func(repository string) bool { return exists(w.Absolute(repository + "/.GIT")) }
	if !slices.ContainsFunc(listed.repositories, ignoresCase) {
		return
	}
	names := diskSpelling{}
	// For each folder whose own path git spells correctly, namesByFolder holds its entries. Most files are found there unchanged.
	namesByFolder := map[string][]string{}
	for i, name := range listed.paths {
		dir, base := path.Split(name)
		siblings, isRead := namesByFolder[dir]
		if !isRead {
			if folder := path.Clean(dir); names.relative(w.root, folder) == folder {
				siblings = namesIn(w.Absolute(folder))
			}
			namesByFolder[dir] = siblings
		}
		if _, isExact := slices.BinarySearch(siblings, base); !isExact {
			listed.paths[i] = names.relative(w.root, name)
		}
	}
}

// holdsAsComposed reports whether known has the file at name, with its accents composed as git on macOS lists them.
func (w *Workspace) holdsAsComposed(known Files, name string) bool {
	composed := norm.NFC.String(name)
	if !known.Has(composed) {
		return false
	}
	one, err := os.Lstat(w.Absolute(name))
	other, otherErr := os.Lstat(w.Absolute(composed))
	return err == nil && otherErr == nil && os.SameFile(one, other)
}

// diskNames returns a function that turns a committed name into its spelling in files, if the two differ only in letter case.
// It returns other names unchanged, and on a disk that distinguishes case it returns every name unchanged.
func (w *Workspace) diskNames(files Files) func(committed string) string {
	byFolded := map[string]string{}
	if exists(w.Absolute(".GIT")) {
		for _, file := range files {
			byFolded[Folded(file.Path)] = file.Path
		}
	}
	return func(committed string) string {
		if files.Has(committed) {
			return committed
		}
		return cmp.Or(byFolded[Folded(committed)], committed)
	}
}
