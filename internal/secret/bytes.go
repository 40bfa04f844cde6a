package secret

import (
	"iter"
	"strings"
)

const digits = "0123456789"

type byteSet [256]bool

var (
	inBase64 = alphanumericAnd("+/")
	inToken  = alphanumericAnd("+/_-")
)

func alphanumericAnd(signs string) *byteSet {
	var set byteSet
	for b := range set {
		set[b] = isAlphanumeric(byte(b)) || strings.IndexByte(signs, byte(b)) >= 0
	}
	return &set
}

// runsOf yields each unbroken run of bytes that belong to a set.
func runsOf(text string, belongs *byteSet) iter.Seq[span] {
	return func(yield func(span) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			if start > 0 && text[start-1] == '\\' {
				// The letter of an escape, as in \n, is no part of the word after it.
				continue
			}
			for end < len(text) && belongs[text[end]] {
				end++
			}
			if end > start && !yield(span{start: start, end: end}) {
				return
			}
		}
	}
}

func isDigit(b byte) bool        { return '0' <= b && b <= '9' }
func isLower(b byte) bool        { return 'a' <= b && b <= 'z' }
func isUpper(b byte) bool        { return 'A' <= b && b <= 'Z' }
func isAlphanumeric(b byte) bool { return isLower(b) || isUpper(b) || isDigit(b) }
