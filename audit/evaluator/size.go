package evaluator

import (
	"slices"
	"unicode/utf8"
)

// Sizes in this package are estimates, in tenths of a token.
const perToken = 10

// sizeOf estimates a text's size, on the high side for prose, code and data alike.
func sizeOf(s string) int {
	size := 0
	for i := range len(s) {
		size += sizeAt(s, i)
	}
	return size
}

// Each class of bytes has an estimated size. Tokenizers join lower-case letters into long tokens, but rarely join punctuation.
// Some give each digit a token of its own.
const (
	lowerCase = 3
	upperCase = 5 // and all that is not ASCII
	sign      = 8
	digit     = 10
	// A token ends wherever the class changes within a word, as it keeps doing in base64 or a hash.
	classChange = 5
)

func classOf(b byte) int {
	switch {
	case b == ' ', 'a' <= b && b <= 'z':
		return lowerCase
	case b >= utf8.RuneSelf, 'A' <= b && b <= 'Z':
		return upperCase
	case '0' <= b && b <= '9':
		return digit
	}
	return sign
}

// sizeAt returns the size of the byte at position i.
func sizeAt(s string, i int) int {
	class := classOf(s[i])
	if i == 0 || s[i-1] == ' ' || s[i] == ' ' {
		return class
	}
	previous := classOf(s[i-1])
	leavesNumber := previous == digit && class != digit
	beginsCapital := previous == lowerCase && class == upperCase
	endsCapitals := previous == upperCase && class == lowerCase && i > 1 && s[i-2] != ' '
	if leavesNumber || beginsCapital || endsCapitals {
		return min(class+classChange, digit)
	}
	return class
}

// fit returns the longest prefix of s that is within the size limit.
// It cuts at the end of a line, unless that would lose half of the prefix.
func fit(s string, limit int) string {
	end := 0
	lineEnd := 0
	for ; end < len(s); end++ {
		limit -= sizeAt(s, end)
		if limit < 0 {
			break
		}
		if s[end] == '\n' {
			lineEnd = end
		}
	}
	if end == len(s) {
		return s
	}
	if lineEnd > end/2 {
		return s[:lineEnd]
	}
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end]
}

// fairShare returns the highest cap on each size that keeps their sum within
// room, so that one huge part cannot crowd out the small ones.
func fairShare(sizes []int, room int) int {
	largest := 0
	for i, size := range slices.Sorted(slices.Values(sizes)) {
		share := room / (len(sizes) - i)
		if size > share {
			return max(share, 0)
		}
		room -= size
		largest = size
	}
	return largest
}
