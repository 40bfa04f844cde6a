package findings

import (
	"slices"
	"strings"
)

// This file tells lines that were added to an existing test from new tests, helpers and imports.

// insertedInGroup returns the new lines that can affect the existing tests of a file, a class or a describe block.
func (l *language) insertedInGroup(old, now []*block) []line {
	was, left := pairBlocks(old, now)
	around := group{usedNames: namesUsedIn(old), leftHeads: headsOf(left)}
	for _, b := range left {
		// A definition that replaces a removed one is an edit. The removed lines are reported already, so do not report it twice.
		name, _ := definedBy(b)
		delete(around.usedNames, name)
	}
	for _, b := range now {
		if was[b] != nil && matches(bareAssertion, b.text) {
			around.lastAssertion = b.number
		}
	}
	var inserted []line
	for _, b := range now {
		switch before := was[b]; {
		case matches(l.preamble, b.text), before != nil && before.hash == b.hash:
		case before != nil && l.isGroup(before):
			inserted = append(inserted, l.insertedInGroup(before.inner, b.inner)...)
		case before != nil:
			inserted = append(inserted, insertedInTest(before, b, false)...)
		case matches(groupStart, b.text) && around.isWrappedBy(b):
			inserted = append(inserted, l.insertedInGroup(left, b.inner)...)
		case around.isAffectedBy(b):
			inserted = append(inserted, *b.line)
		}
	}
	return inserted
}

// isGroup reports whether a block holds tests and is not one itself. Any other block counts as a test, since tests depend on their helpers.
func (l *language) isGroup(b *block) bool {
	name := testNameIn(b.text, l.testStart, true)
	holdsTests := slices.ContainsFunc(b.inner, func(inner *block) bool { return matches(subtest, inner.text) })
	return matches(groupStart, b.text) || (holdsTests && (name == "" || name == "main"))
}

// A group holds what is known of the old blocks at the same level as a new one.
type group struct {
	usedNames     map[string]bool
	leftHeads     map[string]bool // the first lines of the old blocks that are no longer directly in the group
	lastAssertion int             // the line number of the last old assertion outside any test, as scripts have them
}

func headsOf(blocks []*block) map[string]bool {
	heads := map[string]bool{}
	for _, b := range blocks {
		heads[b.head()] = true
	}
	return heads
}

// isWrappedBy reports whether an old block now lies inside a new one.
func (g group) isWrappedBy(b *block) bool {
	return slices.ContainsFunc(b.inner, func(inner *block) bool {
		return g.leftHeads[inner.head()] && !matches(closer, inner.text) && !matches(annotation, inner.text) && hasWords(*inner.line)
	})
}

// isAffectedBy reports whether a new block can change what the group's existing tests do.
func (g group) isAffectedBy(b *block) bool {
	switch {
	case matches(subtest, b.text), matches(groupStart, b.text), matches(closer, b.text):
		return false
	case matches(interference, b.text), b.any(automaticFixture), g.isWrappedBy(b):
		return true
	case len(b.inner) == 0 && matches(opensCondition, b.text):
		return true
	}
	if name, isFunction := definedBy(b); name != "" {
		// A script has run its old assertions by the time that it reaches a later assignment.
		isTooLate := !isFunction && g.lastAssertion > 0 && b.number > g.lastAssertion
		return g.usedNames[name] && !isTooLate
	}
	return b.number < g.lastAssertion && !b.any(bareAssertion)
}

// definedBy returns the name of the function that a block defines or of the variable that it assigns, or "".
func definedBy(b *block) (name string, isFunction bool) {
	match := definition.FindStringSubmatch(b.text[:min(len(b.text), maxLine)])
	if match == nil {
		return "", false
	}
	return match[1] + match[2], match[1] != ""
}

// namesUsedIn returns the names in some blocks, apart from those in strings and those of members.
func namesUsedIn(blocks []*block) map[string]bool {
	names := map[string]bool{}
	for queue := slices.Clone(blocks); len(queue) > 0; queue = append(queue[1:], queue[0].inner...) {
		if b := queue[0]; !b.inString {
			for _, word := range wordsOf(line{text: stringOrMember.ReplaceAllString(b.text, " ")}) {
				names[word] = true
			}
		}
	}
	return names
}

// insertedInTest returns the first line of each new block inside a test, unless that is a subtest or a row in a table of cases.
func insertedInTest(old, now *block, isInTable bool) []line {
	isTable := (matches(caseTable, now.text) && !matches(expectedValue, now.text)) || (isInTable && now.text == "[")
	was, left := pairBlocks(old.inner, now.inner)
	around := group{leftHeads: headsOf(left)}
	var inserted []line
	for _, b := range now.inner {
		isRow := isTable && !b.inString && (strings.HasSuffix(b.last, ",") || strings.ContainsAny(b.text[:1], "{(["))
		isSubtest := !b.inString && matches(subtest, b.text) && !around.isWrappedBy(b)
		switch before := was[b]; {
		case before != nil && before.hash != b.hash:
			inserted = append(inserted, insertedInTest(before, b, isTable)...)
		case before == nil && !isRow && !isSubtest && (b.inString || b.any(wordCharacter)):
			inserted = append(inserted, *b.line)
		}
	}
	return inserted
}
