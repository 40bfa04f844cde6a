package secret

import (
	"regexp"
	"sort"
	"strconv"
	"strings"
)

// An unescaped is a text from which one layer of escapes has been removed. Its shifts lead back to positions in the original.
type unescaped struct {
	text   string
	shifts []shift
}

// A shift gives the position just after one escape, in the unescaped text and in the original.
type shift struct{ plain, original int }

// original returns where a position of the unescaped text is in the original.
func (u unescaped) original(position int) int {
	passed := sort.Search(len(u.shifts), func(i int) bool { return u.shifts[i].plain > position })
	if passed == 0 {
		return position
	}
	last := u.shifts[passed-1]
	return last.original + position - last.plain
}

// unescape undoes the escapes of JSON, shells, Markdown, Mermaid and URLs. It drops colours, and the NULs of UTF-16.
func unescape(text string) unescaped {
	var plain strings.Builder
	var shifts []shift
	done := 0
	for i := 0; i < len(text); i++ {
		meaning, length := escapeAt(text[i:])
		if length == 0 {
			continue
		}
		plain.WriteString(text[done:i])
		plain.WriteString(meaning)
		done = i + length
		i = done - 1
		shifts = append(shifts, shift{plain.Len(), done})
	}
	if done == 0 {
		return unescaped{text: text}
	}
	plain.WriteString(text[done:])
	return unescaped{plain.String(), shifts}
}

var (
	colour = regexp.MustCompile(`^\x1b\[[0-9;]*[mK]`)
	// characterCode matches a character that is written as its code, in hexadecimal or in decimal.
	characterCode = regexp.MustCompile(`^(?:(?:\\u00|%)([0-7][[:xdigit:]])|#(\d{2,4});)`)
)

// escapeAt reads the escape with which text begins. Its length is zero if there is none.
func escapeAt(text string) (meaning string, length int) {
	switch text[0] {
	case 0:
		return "", 1
	case '\x1b':
		return "", len(colour.FindString(text))
	case '%', '#':
		return characterCodeAt(text)
	case '\\':
		return backslashAt(text)
	}
	return "", 0
}

func backslashAt(text string) (meaning string, length int) {
	const pair = 2
	switch {
	case len(text) < pair:
		return "", 0
	case strings.IndexByte("nrt", text[1]) >= 0:
		return "\n", pair
	case text[1] > ' ' && text[1] <= '~' && !isAlphanumeric(text[1]):
		return text[1:pair], pair
	}
	return characterCodeAt(text)
}

func characterCodeAt(text string) (meaning string, length int) {
	groups := characterCode.FindStringSubmatch(text)
	if groups == nil {
		return "", 0
	}
	code, err := strconv.ParseUint(groups[1], 16, 8)
	if err != nil {
		code, _ = strconv.ParseUint(groups[2], 10, 16)
	}
	return string(rune(code)), len(groups[0])
}
