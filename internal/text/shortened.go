package text

import (
	"fmt"
	"strings"
)

// A Shortened is the start of a list, with the length of the whole.
// It is for a list that is stored only to be shown. Make any decision on the whole list, before shortening it.
type Shortened[T any] struct {
	First []T
	Count int
}

// Shorten keeps at most limit items of a list.
func Shorten[T any](items []T, limit int) Shortened[T] {
	return Shortened[T]{First: append([]T(nil), items[:min(len(items), limit)]...), Count: len(items)}
}

// List writes s as [List] would write the whole list. name gives the text of one item.
func (s Shortened[T]) List(separator string, name func(T) string) string {
	names := make([]string, len(s.First))
	for i, item := range s.First {
		names[i] = name(item)
	}
	if more := s.Count - len(s.First); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, separator)
}
