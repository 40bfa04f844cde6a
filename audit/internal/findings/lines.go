package findings

import (
	"cmp"
	"slices"
	"strings"

	"pi-goal/internal/project"
)

// maxLine is the longest line that is matched whole; longer ones are data or minified code.
const maxLine = 2000

// A line is a non-blank line of a file. Its text has no indentation.
type line struct {
	number, indent int
	text           string
	// The remaining fields are set only for the lines of tests.
	inString bool
	test     string // the test, or else the top-level declaration, that it belongs to
	owner    string // the name of the test that it belongs to or annotates, as a runner gives it
}

// testName returns a key for the test that l belongs to. It works even if the name that a runner gives the test is unknown.
func (l line) testName() string { return cmp.Or(l.owner, l.test) }

func split(content []byte) []line {
	var lines []line
	number := 0
	for raw := range strings.Lines(string(content)) {
		number++
		if trimmed := strings.TrimSpace(raw); trimmed != "" {
			lines = append(lines, line{number: number, indent: strings.Index(raw, trimmed), text: trimmed})
		}
	}
	return lines
}

// withoutComments drops comments from the lines of content, so that a test that was commented out counts as removed.
func withoutComments(lines []line, content []byte, language *project.Language) []line {
	kinds := language.Classify(string(content))
	code := make([]line, 0, len(lines))
	for _, l := range lines {
		kind := kinds[l.number-1]
		l.inString = kind == project.InString
		if kind != project.Comment {
			code = append(code, l)
		}
	}
	return code
}

// assignTests tells each line which test it belongs to, going by indentation.
func assignTests(lines []line, testStart pattern) {
	type scope struct {
		indent int
		test   string
	}
	var open []scope
	for i := range lines {
		l := &lines[i]
		// A line such as "}{" or "} else {" still belongs to the scope that it closes.
		closes := i > 0 && continuesBlock(lines[i-1], *l)
		for len(open) > 0 && !l.isInBlockAt(open[len(open)-1].indent, closes) {
			open = open[:len(open)-1]
		}
		opens := !l.inString && i+1 < len(lines) && (lines[i+1].indent > l.indent || lines[i+1].inString || lines[i+1].text == "{")
		if name := testNameIn(l.text, testStart, opens); name != "" {
			open = append(open, scope{l.indent, name})
		} else if opens && len(open) == 0 {
			open = append(open, scope{l.indent, normalize(l.text)})
		}
		if len(open) > 0 {
			l.test = open[len(open)-1].test
		}
	}
}

// testNameIn returns the name of the test that a line opens, if it opens one.
func testNameIn(text string, testStart pattern, opensScope bool) string {
	if !opensScope || testStart == nil {
		return ""
	}
	match := testStart.FindStringSubmatch(text[:min(len(text), maxLine)])
	if match == nil {
		return ""
	}
	return normalize(strings.Join(match[1:], ""))
}

func matches(p pattern, s string) bool { return p != nil && p.MatchString(s[:min(len(s), maxLine)]) }

func keep(lines []line, wanted func(line) bool) []line {
	var kept []line
	for _, l := range lines {
		if wanted(l) {
			kept = append(kept, l)
		}
	}
	return kept
}

// withFirst returns the lines with one of them moved to the front.
func withFirst(lines []line, first int) []line {
	return slices.Concat(lines[first:first+1], lines[:first], lines[first+1:])
}

func hasWords(l line) bool { return strings.ContainsFunc(l.text, isWordCharacter) }

func matching(lines []line, p pattern) []line {
	return keep(lines, func(l line) bool { return matches(p, l.text) })
}

// normalize removes the differences that a formatter may cause: spaces, semicolons, trailing commas and the kind of quotes.
// Spaces and punctuation inside quotes are kept.
func normalize(s string) string {
	const space = " \t\r\n\f"
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		switch c := s[i]; c {
		case ' ', '\t', '\r', '\n', '\f', ';':
		case ',':
			rest := strings.TrimLeft(s[i+1:], space)
			if rest != "" && strings.IndexByte(")]}", rest[0]) < 0 {
				out = append(out, c)
			}
		case '"', '\'', '`':
			end := closingQuote(s, i)
			out = append(out, s[i:end+1]...)
			i = end
		default:
			out = append(out, c)
		}
	}
	return strings.ReplaceAll(string(out), "'", `"`)
}

// closingQuote returns the position of the quote that closes the one at start, or start if none does.
func closingQuote(s string, start int) int {
	isTemplate := s[start] == '`'
	for i := start + 1; i < len(s); i++ {
		switch {
		case s[i] == s[start]:
			return i
		case isTemplate:
		case s[i] == '\n':
			return start
		case s[i] == '\\':
			i++
		}
	}
	return start
}

// A lineKey is the same for two lines that mean the same.
type lineKey struct {
	text, test string
	inString   bool
}

func (l line) key() lineKey {
	if l.inString {
		return lineKey{text: l.text, test: l.test, inString: true}
	}
	return lineKey{text: normalize(l.text), test: l.test}
}

// A pool counts lines by their keys.
type pool map[lineKey]int

func (p pool) add(lines []line) {
	for _, l := range lines {
		p[l.key()]++
	}
}

// take returns the lines that the pool does not hold, and uses up those that it does.
func (p pool) take(lines []line) []line {
	return keep(lines, func(l line) bool {
		key := l.key()
		if p[key] == 0 {
			return true
		}
		p[key]--
		return false
	})
}

// without returns the lines that have no equivalent in others, at any position.
func without(lines, others []line) []line {
	p := pool{}
	p.add(others)
	return p.take(lines)
}

// differingParts strips the common prefix and the common suffix from two lists of lines.
func differingParts(a, b []line) (restOfA, restOfB []line) {
	same := func(x, y line) bool { return x.text == y.text && x.test == y.test && x.inString == y.inString }
	for len(a) > 0 && len(b) > 0 && same(a[0], b[0]) {
		a = a[1:]
		b = b[1:]
	}
	for len(a) > 0 && len(b) > 0 && same(a[len(a)-1], b[len(b)-1]) {
		a = a[:len(a)-1]
		b = b[:len(b)-1]
	}
	return a, b
}

// differOnlyInLayout reports whether a formatter could have made one text of the other.
func differOnlyInLayout(a, b []line) bool {
	join := func(lines []line) string {
		var joined strings.Builder
		for _, l := range lines {
			joined.WriteString(l.text)
			joined.WriteByte('\n')
		}
		return normalize(joined.String())
	}
	return join(a) == join(b)
}
