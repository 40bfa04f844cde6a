package audit

import (
	"slices"
	"unicode/utf8"
)

// weigh estimates a text's tokens, in tenths, and on the high side for prose and code alike.
func weigh(s string) int {
	weight := 0
	for i := range len(s) {
		weight += weightOf(s[i])
	}
	return weight
}

func weightOf(b byte) int {
	switch {
	case b == ' ' || 'a' <= b && b <= 'z':
		return 3
	case b >= utf8.RuneSelf || 'A' <= b && b <= 'Z':
		return 5
	}
	return 8
}

// fit returns the longest start of s within the weight limit, ending with a whole line if it can.
func fit(s string, limit int) string {
	end, lineEnd := 0, 0
	for ; end < len(s); end++ {
		if limit -= weightOf(s[end]); limit < 0 {
			break
		}
		if s[end] == '\n' {
			lineEnd = end
		}
	}
	if end < len(s) && lineEnd > end/2 {
		return s[:lineEnd]
	}
	for end > 0 && end < len(s) && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end]
}

// fairShare returns the highest cap on each weight that keeps their sum within
// room, so that one huge part cannot crowd out the small ones.
func fairShare(weights []int, room int) int {
	sorted := slices.Sorted(slices.Values(weights))
	for i, weight := range sorted {
		if share := room / (len(sorted) - i); weight > share {
			return max(share, 0)
		}
		room -= weight
	}
	return slices.Max(append(sorted, 0))
}
