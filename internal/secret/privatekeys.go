package secret

import "strings"

const (
	privateKey = "PRIVATE KEY"
	dashes     = "-----"
)

// findPrivateKeys finds each line of a private key by itself, so that it does not matter what stands
// between them, such as the signs of a diff. The key's BEGIN line or its END line must be there.
func findPrivateKeys(text string) []span {
	const (
		shortestLine = 40
		longestGap   = 120 // leaves room for the headers of an encrypted key
	)
	if !strings.Contains(text, privateKey) {
		return nil
	}
	// A block is a series of long words and BEGIN or END markers that are close together.
	// Its words are only candidates until the block has a marker.
	var found, candidates []span
	var hasMarker, followsLongLine bool
	blockEnd := 0
	for word := range runsOf(text, inBase64) {
		if word.start-blockEnd > longestGap {
			candidates = nil
			hasMarker = false
			followsLongLine = false
		}
		rest := text[word.start:]
		switch {
		case strings.HasPrefix(rest, privateKey+dashes), strings.HasPrefix(rest, privateKey+" BLOCK"+dashes):
			hasMarker = true
			followsLongLine = false
			blockEnd = word.end
		case word.end-word.start >= shortestLine:
			candidates = append(candidates, word)
			followsLongLine = true
			blockEnd = word.end
		case hasMarker && isCut(text, word), followsLongLine && isLastLine(text, word, blockEnd):
			candidates = append(candidates, word)
		}
		if hasMarker {
			found = append(found, candidates...)
			candidates = nil
		}
	}
	return found
}

// isLastLine reports whether a short word is the last line of a key: it follows the last long line,
// which ends at lineEnd, and comes just before the END marker or an ellipsis.
func isLastLine(text string, word span, lineEnd int) bool {
	const shortest, reach = 4, 24
	after := text[word.end:min(word.end+reach, len(text))]
	isBeforeEnd := strings.Contains(after, dashes) || strings.Contains(after, ellipsis)
	isLineNumber := strings.Trim(text[word.start:word.end], digits+"+") == ""
	return word.end-word.start >= shortest && isBeforeEnd && !isLineNumber && !strings.Contains(text[lineEnd:word.start], dashes)
}
