package testrun

import (
	"slices"
	"strconv"
	"strings"
)

// This file tells apart twins, which are tests that a runner gives the same name.

var twinNumber = re(` #\d+$`)

// numbered tells tests of the same name apart by their order: the second is "name #2".
// Call it once for every test, whatever its result, and only where the runner's order is fixed.
func (r *reading) numbered(scope, name string) string {
	if r.seen == nil {
		r.seen = map[TestID]int{}
	}
	test := TestID{Scope: scope, Name: name}
	r.seen[test]++
	if r.seen[test] == 1 {
		return name
	}
	return name + " #" + strconv.Itoa(r.seen[test])
}

// Aligned makes two reports comparable by test name. Either may be nil.
// If a twin has been added or removed, the numbers of the others may have shifted, so all twins of that name lose their numbers.
func Aligned(before, after *Report) (_, _ *Report) {
	if before == nil || after == nil {
		return before, after
	}
	namesBefore, namesAfter := before.nameCounts(), after.nameCounts()
	shifted := map[string]bool{}
	for _, names := range []map[string]int{namesBefore, namesAfter} {
		for name := range names {
			plain := plainName(name)
			// A test's own name may end in a number too, as "step #2" does.
			if plain != name && names[plain] > 0 && namesBefore[name] != namesAfter[name] {
				shifted[plain] = true
			}
		}
	}
	if len(shifted) == 0 {
		return before, after
	}
	return before.withoutNumbers(shifted), after.withoutNumbers(shifted)
}

func plainName(name string) string {
	if !strings.Contains(name, " #") {
		return name
	}
	return twinNumber.ReplaceAllString(name, "")
}

func (r *Report) nameCounts() map[string]int {
	counts := map[string]int{}
	for test := range r.Passing.all() {
		counts[test.Name]++
	}
	for _, failure := range r.Failures {
		counts[failure.Name]++
	}
	return counts
}

func (r *Report) withoutNumbers(plainNames map[string]bool) *Report {
	rename := func(name string) string {
		if plain := plainName(name); plainNames[plain] {
			return plain
		}
		return name
	}
	renamed := *r
	renamed.Passing = nil
	for test := range r.Passing.all() {
		renamed.addPass(TestID{Scope: test.Scope, Name: rename(test.Name)})
	}
	renamed.Failures = slices.Clone(r.Failures)
	for i, failure := range r.Failures {
		renamed.Failures[i].Name = rename(failure.Name)
	}
	return &renamed
}
