package text

import "strings"

// ReplaceFolder returns s with to wherever the absolute path from begins a path.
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

// WithoutFolder returns s with the paths below the absolute path dir made relative to it.
// Programs on Windows spell one folder with backslashes, with doubled ones as in JSON, and with slashes.
func WithoutFolder(s, dir string) string {
	slashed := strings.ReplaceAll(dir, `\`, "/")
	spellings := []string{"file:///" + strings.TrimPrefix(slashed, "/") + "/", slashed + "/"}
	if slashed != dir {
		spellings = append(spellings, dir+`\`, strings.ReplaceAll(dir+`\`, `\`, `\\`))
	}
	for _, spelling := range spellings {
		s = ReplaceFolder(s, spelling, "")
	}
	return s
}

// continuesPath reports whether a slash that follows before lies inside a path.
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
	isLetter := 'a' <= b|0x20 && b|0x20 <= 'z'
	return isLetter || ('0' <= b && b <= '9') || b == '.' || b == '-' || b == '_'
}
