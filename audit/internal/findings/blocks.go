package findings

import (
	"hash/maphash"
	"slices"
	"strings"
)

// A block is a line of a test file with all that belongs to it: its annotations, the lines indented below it, and those that close it.
type block struct {
	*line
	inner []*block
	last  string // the text of its last line
	hash  uint64 // the same for two blocks that mean the same
}

// blocksOf arranges lines into a tree by their indentation. It also sets the owner of each line.
func blocksOf(lines []line, patterns *language) []*block {
	file := &block{line: &line{indent: -1}}
	open := []*block{file}
	for i := range lines {
		l := &lines[i]
		continues := i > 0 && continuesBlock(lines[i-1], *l)
		for len(open) > 1 && !l.isInBlockAt(open[len(open)-1].indent, continues) {
			open = open[:len(open)-1]
		}
		parent, next := open[len(open)-1], &block{line: l}
		parent.inner = append(parent.inner, next)
		if !l.inString && l.indent > parent.indent {
			open = append(open, next)
		}
	}
	file.complete(patterns, "")
	return file.inner
}

// continuesBlock reports whether a line belongs to the block that began at its own indentation, as "}{", "end" and a brace below a signature do.
func continuesBlock(previous, l line) bool {
	return matches(closer, l.text) || (l.text == "{" && !strings.ContainsAny(previous.text[len(previous.text)-1:], ",;{}"))
}

// isInBlockAt reports whether l belongs to an open block that began at the given indentation.
// continues is the result of [continuesBlock] for l.
func (l line) isInBlockAt(indent int, continues bool) bool {
	return l.inString || l.indent > indent || (l.indent == indent && continues)
}

var hashSeed = maphash.MakeSeed()

// complete moves each annotation into the block that it annotates, and fills in what depends on the inner blocks.
func (b *block) complete(patterns *language, owner string) {
	b.owner = owner
	if name := testNameIn(b.text, patterns.testStart, !b.inString); name != "" {
		b.owner = strings.Trim(name, "\"`")
	}
	var inner, annotations []*block
	for _, next := range b.inner {
		if !next.inString && matches(annotation, next.text) && !matches(patterns.testStart, next.text) {
			annotations = append(annotations, next)
			continue
		}
		next.inner = slices.Concat(annotations, next.inner)
		inner = append(inner, next)
		annotations = nil
	}
	b.inner = slices.Concat(inner, annotations)

	b.last = b.text
	b.hash = maphash.String(hashSeed, b.head())
	for _, next := range b.inner {
		next.complete(patterns, b.owner)
		b.last = next.last
		b.hash = maphash.Comparable(hashSeed, [2]uint64{b.hash, next.hash})
	}
}

// head returns the block's first line in a normalized form, which is the same for two lines that differ only in formatting.
func (b *block) head() string { return b.key().text }

// any reports whether p matches a line of the block.
func (b *block) any(p pattern) bool {
	return matches(p, b.text) || slices.ContainsFunc(b.inner, func(next *block) bool { return next.any(p) })
}

// pairBlocks matches new blocks with old ones. was maps each new block to its old version, and left holds the old blocks without a match.
func pairBlocks(old, now []*block) (was map[*block]*block, left []*block) {
	was = map[*block]*block{}
	// Match unchanged blocks first, because many different blocks have the same first line.
	left = pairBy(func(b *block) uint64 { return b.hash }, old, now, was)
	return was, pairBy((*block).head, left, now, was)
}

func pairBy[K comparable](key func(*block) K, old, now []*block, was map[*block]*block) (left []*block) {
	waiting := map[K][]*block{}
	for _, b := range now {
		if was[b] == nil {
			waiting[key(b)] = append(waiting[key(b)], b)
		}
	}
	for _, b := range old {
		k := key(b)
		if len(waiting[k]) == 0 {
			left = append(left, b)
			continue
		}
		was[waiting[k][0]] = b
		waiting[k] = waiting[k][1:]
	}
	return left
}
