// Package lists holds what package slices lacks.
package lists

import "slices"

// Union returns list with those of items that it lacks. It does not change list, which others may share.
func Union[T comparable](list, items []T) []T {
	list = slices.Clone(list)
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
