package text

import (
	"regexp"
	"strings"
)

// ReplaceFolder replaces the absolute path from with to, wherever it is the start of a path in s.
// It leaves alone a longer path or name of which from is only a part, such as test/app or ${dir}/app for /app.
func ReplaceFolder(s, from, to string) string {
	if from == "" || !strings.Contains(s, from) {
		return s
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(s, from)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		continuesName := after != "" && isNameByte(after[0]) && !strings.HasSuffix(from, "/") && !strings.HasSuffix(from, `\`)
		if continuesPath(out.String()) || continuesName {
			out.WriteString(from)
		} else {
			out.WriteString(to)
		}
		s = after
	}
}

// MoveFolder is [ReplaceFolder] for each way in which programs spell the two folders.
func MoveFolder(s, from, to string) string {
	if !strings.Contains(from, `\`) {
		return ReplaceFolder(s, from, to)
	}
	for _, spell := range windowsSpellings {
		s = ReplaceFolder(s, spell(from), spell(to))
	}
	return s
}

// WithoutFolder returns s with the paths below the absolute path dir made relative to it.
func WithoutFolder(s, dir string) string {
	s = ReplaceFolder(s, "file:///"+strings.TrimPrefix(withSlashes(dir), "/")+"/", "")
	if strings.Contains(dir, `\`) {
		for _, spell := range windowsSpellings {
			s = ReplaceFolder(s, spell(dir+`\`), "")
		}
		return s
	}
	return ReplaceFolder(s, dir+"/", "")
}

// windowsSpellings turn C:\a into the ways in which programs write it: as it is, as in JSON, with slashes, and as in Git Bash.
var windowsSpellings = []func(path string) string{
	func(path string) string { return path },
	strings.NewReplacer(`\`, `\\`).Replace,
	withSlashes,
	inGitBash,
}

var onDrive = regexp.MustCompile(`^[A-Za-z]:[\\/]`)

func withSlashes(path string) string { return strings.ReplaceAll(path, `\`, "/") }

// inGitBash turns C:\a into /c/a.
func inGitBash(path string) string {
	if onDrive.MatchString(path) {
		path = "/" + strings.ToLower(path[:1]) + path[len("C:"):]
	}
	return withSlashes(path)
}

// GitBashPath returns the folders of a Windows PATH as Git Bash needs them: joined by colons, and after its own programs.
func GitBashPath(folders []string) string {
	entries := []string{"/mingw64/bin", "/usr/bin"}
	for _, folder := range folders {
		if folder != "" {
			entries = append(entries, inGitBash(folder))
		}
	}
	return strings.Join(entries, ":")
}

// continuesPath reports whether a slash after the given text is in the middle of a path, and not at its start.
func continuesPath(before string) bool {
	// A compiler's option, or an escape in JSON, stands directly before a path.
	for _, ending := range []string{"-I", "-L", "-S", "-B", `\n`, `\t`} {
		if strings.HasSuffix(before, ending) {
			return false
		}
	}
	return before != "" && (isNameByte(before[len(before)-1]) || strings.ContainsAny(before[len(before)-1:], "})"))
}

func isNameByte(b byte) bool {
	isLetter := ('a' <= b && b <= 'z') || ('A' <= b && b <= 'Z')
	return isLetter || ('0' <= b && b <= '9') || b == '.' || b == '-' || b == '_'
}
