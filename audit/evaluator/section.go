package evaluator

import (
	"fmt"
	"strings"
)

const (
	// itemOverhead is the size of the line breaks around one item.
	itemOverhead = 20
	// cutNotice is the largest size of a notice that says something was cut, not counting the section's hint.
	cutNotice = 400
)

// An item is a heading that is kept whole, and a body that may be cut.
type item struct {
	id         string // empty if it cannot be cited
	head, body string
}

// A section is a titled list of items, of which the last may be left out.
type section struct {
	title string
	items []item
	hint  string // says where to find what was cut

	isNeverCut bool
}

// size returns the size of the uncut section. It is 0 for a section without items, which is not written at all.
func (s section) size() int {
	if len(s.items) == 0 {
		return 0
	}
	size := s.overhead()
	for _, item := range s.items {
		size += sizeOf(item.head) + sizeOf(item.body) + itemOverhead
	}
	return size
}

func (s section) overhead() int { return sizeOf(s.title) + sizeOf(s.hint) + cutNotice }

// leastSize returns the size that the section has however little room there is.
func (s section) leastSize() int {
	if s.isNeverCut {
		return s.size()
	}
	return min(s.size(), s.overhead())
}

// writeSections adds sections to out, and returns the IDs of the items that it showed. They share room, beyond their least sizes.
func writeSections(out *strings.Builder, sections []section, room int) (ids []string) {
	extras := make([]int, len(sections))
	for i, s := range sections {
		extras[i] = s.size() - s.leastSize()
	}
	share := fairShare(extras, room)
	for _, s := range sections {
		ids = append(ids, s.write(out, s.leastSize()+share)...)
	}
	return ids
}

// write adds the section to out within the size limit, with a notice for each cut.
// It returns the IDs of the items that it showed.
func (s section) write(out *strings.Builder, limit int) (ids []string) {
	if len(s.items) == 0 {
		return nil
	}
	isWhole := s.size() <= limit
	shown := s.items
	if !isWhole {
		shown = s.cutTo(limit)
	}
	fmt.Fprintf(out, "\n## %s\n", s.title)
	for _, item := range shown {
		fmt.Fprintf(out, "%s%s\n", item.head, item.body)
		if item.id != "" {
			ids = append(ids, item.id)
		}
	}
	if leftOut := len(s.items) - len(shown); leftOut > 0 {
		fmt.Fprintf(out, "(cut: %d more of these. %s)\n", leftOut, s.hint)
	} else if !isWhole {
		fmt.Fprintf(out, "(%s)\n", s.hint)
	}
	return ids
}

// cutTo returns the first items, with the longest bodies cut so that they fit the limit.
// Headings may take half the room, each with space to say that its body was cut.
func (s section) cutTo(limit int) []item {
	room := limit - s.overhead()
	var shown []item
	var bodySizes []int
	for _, item := range s.items {
		bodySize := sizeOf(item.body)
		cost := sizeOf(item.head) + min(bodySize, cutNotice) + itemOverhead
		takesRoomForBodies := len(shown) > 0 && room-cost < limit/2
		if cost > room || takesRoomForBodies {
			break
		}
		room -= cost
		shown = append(shown, item)
		bodySizes = append(bodySizes, max(bodySize-cutNotice, 0))
	}
	share := fairShare(bodySizes, room)
	for i, item := range shown {
		if bodySizes[i] > share {
			kept := fit(item.body, share)
			shown[i].body = kept + "\n" + item.cutNoticeFor(len(item.body)-len(kept))
		}
	}
	return shown
}

// cutNoticeFor returns the notice that characters were cut from the item.
// For an item without an ID, the section's hint says how to get the rest.
func (i item) cutNoticeFor(characters int) string {
	if i.id == "" {
		return fmt.Sprintf("(cut: %d more characters)", characters)
	}
	return fmt.Sprintf("(cut: %d more characters; call read with path %s)", characters, i.id)
}
