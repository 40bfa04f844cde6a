package slash

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns up to n of the names that are most like a mistyped one, the closest first.
func Nearest(typed string, names []string, n int) []string {
	const maxCompared, minFragment = 100, 4 // bytes
	typed = strings.ToLower(typed[:min(len(typed), maxCompared)])
	// Other tools call the cost a budget.
	typed = strings.ReplaceAll(typed, "budget", "cost")
	distance := func(name string) int {
		name = strings.ToLower(name)
		if len(typed) >= minFragment && (strings.Contains(name, typed) || strings.HasSuffix(typed, strings.TrimLeft(name, "-"))) {
			return 1
		}
		return levenshtein.ComputeDistance(typed, name)
	}
	names = slices.Clone(names)
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	return names[:min(len(names), n)]
}
