// Package text cuts and cleans text that came from a user, a model or a command.
package text

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file's content without its byte order mark, and reports whether it is text in UTF-8 or UTF-16.
func Decode(content []byte) (decoded string, isText bool) {
	decoded, _, err := transform.String(encodings.BOMOverride(encoding.Nop.NewDecoder()), string(content))
	return decoded, err == nil && utf8.ValidString(decoded) && !strings.Contains(decoded, "\x00")
}

// escapes matches the terminal's CSI and OSC sequences. Removing only their escape character would leave the rest as noise.
var escapes = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)`)

// Plain returns s as valid UTF-8 with no control character but newline and tab.
// Everything that some reader takes for a line break becomes a newline.
func Plain(s string) string {
	if strings.Contains(s, "\x1b") {
		s = escapes.ReplaceAllString(s, "")
	}
	return strings.Map(func(r rune) rune {
		switch r {
		case '\n', '\r', '\v', '\f', '\u0085', '\u2028', '\u2029':
			return '\n'
		case '\t':
			return r
		}
		reordersText := r > unicode.MaxASCII && unicode.Is(unicode.Bidi_Control, r)
		if unicode.IsControl(r) || reordersText {
			return -1
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// Line returns s as one plain line of at most limit characters.
func Line(s string, limit int) string {
	return Head(strings.Join(strings.Fields(Plain(s)), " "), limit)
}

// Head returns s cut to limit characters. If it is cut, the last of them is an ellipsis.
func Head(s string, limit int) string {
	count := 0
	cut := 0
	for i := range s {
		if count >= limit {
			return s[:cut] + "…"
		}
		count++
		cut = i
	}
	return s
}

// Tail returns the last limit characters of s, after an ellipsis if s is longer.
func Tail(s string, limit int) string {
	cut := len(s)
	for ; limit > 0 && cut > 0; limit-- {
		_, size := utf8.DecodeLastRuneInString(s[:cut])
		cut -= size
	}
	if cut == 0 {
		return s
	}
	return "…" + s[cut:]
}

// FirstLine returns s up to its first line break.
func FirstLine(s string) string {
	first, _, _ := strings.Cut(s, "\n")
	return first
}

// LastLines trims the space around s, and returns its last count lines.
func LastLines(s string, count int) string {
	lines := strings.Split(strings.TrimSpace(s), "\n")
	return strings.Join(lines[max(len(lines)-count, 0):], "\n")
}

// Indent makes s [Plain], and puts prefix before each of its lines.
func Indent(s, prefix string) string {
	return prefix + strings.ReplaceAll(strings.TrimRight(Plain(s), "\n"), "\n", "\n"+prefix)
}

// List joins at most limit items and counts the rest.
func List(items []string, separator string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:limit], separator), separator, len(items)-limit)
}

// OnlyIn returns those of items that others lacks. One that occurs twice in items and once in others is returned once.
func OnlyIn(items, others []string) []string {
	return OnlyInBy(items, others, func(item string) string { return item })
}

// OnlyInBy is [OnlyIn] for items that count as the same if they have the same key.
func OnlyInBy(items, others []string, key func(string) string) (only []string) {
	unmatched := map[string]int{}
	for _, other := range others {
		unmatched[key(other)]++
	}
	for _, item := range items {
		unmatched[key(item)]--
		if unmatched[key(item)] < 0 {
			only = append(only, item)
		}
	}
	return only
}

// Count writes n with its noun, as in "1 task" and "2 tasks".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// QuoteShell returns s as one word of a POSIX shell.
func QuoteShell(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

// QuoteFlags spells out a flag of /goal once for each value, quoted so that the parser reads the same value back.
// In that syntax a backslash escapes only a double quote.
func QuoteFlags(name string, values []string) string {
	flags := make([]string, len(values))
	for i, value := range values {
		if strings.HasSuffix(value, `\`) {
			// The backslash would escape the closing quote. A space prevents that, and the parser trims it.
			value += " "
		}
		flags[i] = name + ` "` + strings.ReplaceAll(value, `"`, `\"`) + `"`
	}
	return strings.Join(flags, " ")
}

// Grouped writes n with commas between its thousands.
func Grouped(n int64) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", Grouped(n/1000), n%1000)
}
