package secret

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// ellipsis is what package text puts where it has shortened a text.
const ellipsis = "…"

// shortestStart is the fewest bytes of a value that are still masked when an ellipsis has replaced the rest.
const shortestStart = 4

type labelledValue struct{ text, label string }

// A valueIndex finds known values in a text. Its cost grows only with the logarithm of their number.
// It is immutable. A nil index holds no values.
type valueIndex struct {
	sorted []labelledValue
	// starts holds the first two bytes of each value, which rule out most positions of a text at once.
	starts [256][256]bool
}

// indexOf builds an index from a map of values to their labels. It adds each value's unescaped form, which is how a program prints it.
func indexOf(labels map[string]string) *valueIndex {
	all := maps.Clone(labels)
	for _, value := range slices.Sorted(maps.Keys(labels)) {
		if plain := unescape(value).text; !strings.ContainsAny(plain, "\r\n") {
			all[plain] = cmp.Or(all[plain], labels[value])
		}
	}
	index := &valueIndex{}
	for _, value := range slices.Sorted(maps.Keys(all)) {
		if len(value) >= shortestStart {
			index.sorted = append(index.sorted, labelledValue{value, all[value]})
			index.starts[value[0]][value[1]] = true
		}
	}
	return index
}

// with returns an index that also holds the given values. Those that x holds keep their labels.
func (x *valueIndex) with(values []string, labelOf func(string) string) *valueIndex {
	labels := map[string]string{}
	for _, value := range values {
		labels[value] = labelOf(value)
	}
	if x != nil {
		for _, known := range x.sorted {
			labels[known.text] = known.label
		}
	}
	return indexOf(labels)
}

func (x *valueIndex) find(text string) []span {
	if x == nil || len(x.sorted) == 0 {
		return nil
	}
	var spans []span
	for i := 0; i+shortestStart <= len(text); i++ {
		if !x.starts[text[i]][text[i+1]] {
			continue
		}
		if length, label := x.atStartOf(text[i:]); length > 0 {
			spans = append(spans, span{i, i + length, label})
		}
	}
	return spans
}

// atStartOf returns the length and the label of the longest value with which text begins, whole or shortened with an ellipsis.
func (x *valueIndex) atStartOf(text string) (length int, label string) {
	for rest := text; len(rest) >= shortestStart; {
		next, isExact := slices.BinarySearchFunc(x.sorted, rest, func(v labelledValue, s string) int { return strings.Compare(v.text, s) })
		if isExact {
			return len(rest), x.sorted[next].label
		}
		if next == 0 {
			break
		}
		// An ellipsis sorts after ASCII, so the value that was cut also comes just before the text.
		before := x.sorted[next-1]
		shared := sharedLength(before.text, rest)
		switch {
		case shared == len(before.text):
			return shared, before.label
		case shared >= shortestStart && strings.HasPrefix(text[shared:], ellipsis):
			return shared, cutLabel
		}
		// A shorter value may still match what the two share.
		rest = rest[:shared]
	}
	return 0, ""
}

// sharedLength counts the bytes with which both texts begin.
func sharedLength(a, b string) int {
	const block = 64
	limit := min(len(a), len(b))
	shared := 0
	for shared+block <= limit && a[shared:shared+block] == b[shared:shared+block] {
		shared += block
	}
	for shared < limit && a[shared] == b[shared] {
		shared++
	}
	return shared
}
