package findings

import (
	"slices"
	"strings"
)

// maxLine is the longest line that is matched whole; longer ones are data or minified code.
const maxLine = 2000

// A line is one that is not blank, less its indentation.
type line struct {
	number, indent int
	text           string
}

func split(content []byte) []line {
	var lines []line
	number := 0
	for raw := range strings.Lines(string(content)) {
		number++
		if trimmed := strings.TrimSpace(raw); trimmed != "" {
			lines = append(lines, line{number, strings.Index(raw, trimmed), trimmed})
		}
	}
	return lines
}

func matches(p pattern, s string) bool { return p != nil && p.MatchString(s[:min(len(s), maxLine)]) }

func keep(lines []line, wanted func(line) bool) []line {
	return slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return !wanted(l) })
}

func matching(lines []line, p pattern) []line {
	return keep(lines, func(l line) bool { return matches(p, l.text) })
}

// layout matches a string literal, or else what a formatter may add: spaces, semicolons and a last comma.
var layout = re(`"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|` + "`[^`]*`" + `|,\s*([)\]}]|$)|[\s;]+`)

// squeeze drops what a formatter may change, which includes the kind of quotes but nothing within them.
func squeeze(s string) string {
	return strings.ReplaceAll(layout.ReplaceAllStringFunc(s, func(match string) string {
		return strings.TrimLeft(match, ",; \t\r\n\f")
	}), "'", `"`)
}

// without returns the lines that have no counterpart in others, wherever it stands.
func without(lines, others []line) []line {
	left := make(map[string]int, len(others))
	for _, other := range others {
		left[squeeze(other.text)]++
	}
	return take(lines, left)
}

// take returns the lines that the pool does not hold, and uses up those that it does.
func take(lines []line, pool map[string]int) []line {
	return keep(lines, func(l line) bool {
		key := squeeze(l.text)
		if pool[key] == 0 {
			return true
		}
		pool[key]--
		return false
	})
}

// reflowed reports whether two texts differ only in layout.
func reflowed(a, b []line) bool {
	join := func(lines []line) string {
		var all strings.Builder
		for _, l := range lines {
			all.WriteString(l.text + "\n")
		}
		return squeeze(all.String())
	}
	return join(a) == join(b)
}

// code drops comments, so that a test that was commented out counts as removed.
func (l *language) code(lines []line) []line {
	inBlock := false
	return keep(lines, func(at line) bool {
		switch {
		case inBlock:
			inBlock = !matches(l.blockClose, at.text)
		case matches(l.blockOpen, at.text):
			rest := at.text[len(l.blockOpen.FindString(at.text)):]
			inBlock = !matches(l.blockClose, rest)
		default:
			return !matches(l.comment, at.text)
		}
		return false
	})
}

// after returns the line that follows at, or false at the end.
func after(lines []line, at line) (line, bool) {
	i, _ := slices.BinarySearchFunc(lines, at.number+1, func(l line, number int) int { return l.number - number })
	if i == len(lines) {
		return line{}, false
	}
	return lines[i], true
}
