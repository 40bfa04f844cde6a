package project

import (
	"path"
	"strings"
)

// NamesFile reports whether a command, or other text, holds a path that may lead to a file.
// The text does not say in which folder it runs, so any ending of the file's absolute path counts.
// A pattern or a folder names no file.
func NamesFile(text, absolute string) bool {
	const separators = " \t\r\n\"'`=<>|;&(),:"
	name := path.Base(absolute)
	for end := 0; ; {
		at := strings.Index(text[end:], name)
		if at < 0 {
			return false
		}
		at += end
		end = at + len(name)
		word := text[strings.LastIndexAny(text[:at], separators)+1 : end]
		endsWord := end == len(text) || strings.ContainsAny(text[end:end+1], separators)
		// A patch puts b/ before each path, and an absolute path may hold spaces.
		leadsToFile := strings.HasSuffix(absolute, path.Clean("/"+strings.TrimPrefix(word, "b/"))) || strings.HasSuffix(text[:end], absolute)
		if endsWord && leadsToFile {
			return true
		}
	}
}
