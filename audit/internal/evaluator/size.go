package evaluator

import (
	"slices"
	"unicode/utf8"
)

// Sizes in this package are estimates, in tenths of a token.
const perToken = 10

// sizeOf estimates a text's size, on the high side for prose and code alike.
func sizeOf(s string) int {
	size := 0
	for i := range len(s) {
		size += sizeOfByte(s[i])
	}
	return size
}

// sizeOfByte reflects that tokenizers join lower-case letters into long tokens, and signs hardly at all.
func sizeOfByte(b byte) int {
	const lowerCase, upperCaseOrNonASCII, digitOrSign = 3, 5, 8
	switch {
	case b == ' ', 'a' <= b && b <= 'z':
		return lowerCase
	case b >= utf8.RuneSelf, 'A' <= b && b <= 'Z':
		return upperCaseOrNonASCII
	}
	return digitOrSign
}

// fit returns the longest start of s within the size limit, ending with a whole line if it can.
func fit(s string, limit int) string {
	end := 0
	lineEnd := 0
	for ; end < len(s); end++ {
		limit -= sizeOfByte(s[end])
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
