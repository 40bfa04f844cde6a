package project

import (
	"path"
	"regexp"
	"strings"
	"unicode/utf8"
)

// This file decides, from the text of a command, which files the command may have changed.

var (
	// onlyReads matches a command that cannot change the files that it names, up to any redirection.
	onlyReads = re(`(?m)(^|[;&|(])\s*(cat|head|tail|wc|grep|rg|ls|diff|stat|sed -n|git (diff|log|show|status|blame))\s[^;&|>\n]*`)
	gitReset  = re(`\bgit\b[^;&|\n]*\s(reset|stash|checkout|restore|revert|switch)\b`)
	cdCommand = re(`\bcd\s+(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))`)
)

// MayChange reports whether a command, or other text, that ran in the folder dir can explain a change to the file name.
// It can if it names the file, or if it manages packages and the file is a manifest. Any build may change a lockfile.
// root is the absolute path to which dir and name are relative.
func MayChange(text, root, dir, name string) bool {
	if IsManifest(name) && (managesPackages.MatchString(text) || IsLockfile(name)) {
		return true
	}
	folders := []string{path.Join(root, dir)}
	for _, cd := range cdCommand.FindAllStringSubmatch(text, -1) {
		folders = append(folders, resolve(folders[len(folders)-1], cd[1]+cd[2]+cd[3]))
	}
	return namesFile(onlyReads.ReplaceAllString(text, "$1"), folders, path.Join(root, name))
}

// ResetsFiles reports whether a command has git bring back other versions of files, which it need not name.
func ResetsFiles(text string) bool { return gitReset.MatchString(text) }

func resolve(folder, name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(folder, name)
}

// namesFile reports whether a word of text is the file's path, relative to one of the folders. A glob or a folder does not count.
func namesFile(text string, folders []string, file string) bool {
	if !strings.Contains(text, path.Base(file)) || !utf8.ValidString(file) {
		return false
	}
	const separator = `\s"'=<>|;&(),:` + "`"
	// A name that has spaces is not one word, so the word is found from the last part of the path.
	word := regexp.MustCompile(`([^` + separator + `]*` + regexp.QuoteMeta(path.Base(file)) + `)(?:$|[` + separator + `])`)
	for _, at := range word.FindAllStringSubmatchIndex(text, -1) {
		typed := text[at[2]:at[3]]
		if strings.HasSuffix(text[:at[2]], "+++ ") {
			// A patch puts b/ before each path.
			typed = strings.TrimPrefix(typed, "b/")
		}
		for _, folder := range folders {
			if resolve(folder, typed) == file || strings.HasSuffix(text[:at[3]], file) {
				return true
			}
		}
	}
	return false
}
