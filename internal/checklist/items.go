// Package checklist reads plans, the files in which people write down what is to be done.
// It finds their items, in Markdown or JSON, and tells whether an edit has changed what a plan asks for.
package checklist

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"pi-goal/internal/text"
)

// MaxSize is the size of the largest plan that is read, in bytes.
const MaxSize = 2 << 20

var errTooDeep = errors.New("nests its lists too deeply")

// An Item is a checkbox of a Markdown plan, or a task of a JSON plan.
type Item struct {
	Text string // on one line
	// Heading names the headings and the items that it is under, the outermost first. It may be empty.
	Heading string
	Done    bool

	headings []string // all of them, uncut
}

// A Plan is what was read from one file.
type Plan struct {
	Items []Item
	// Unread holds the numbers of the lines that look like open boxes, but are not items.
	Unread []int
}

// Read lists the items of a plan, from top to bottom. An error's text is the end of a sentence whose subject is the file.
func Read(name string, content []byte) (plan Plan, err error) {
	decoded, isText := text.Decode(content)
	switch {
	case IsInOtherFormat(name):
		err = errors.New("is neither Markdown nor JSON")
	case len(content) > MaxSize:
		err = fmt.Errorf("is larger than %d MiB", MaxSize>>20)
	case !isText || IsBinaryDocument(name):
		err = errors.New("is not text in UTF-8 or UTF-16")
	case HasJSONExtension(name):
		plan, err = readJSON(decoded)
	default:
		plan, err = readMarkdown(decoded)
	}
	setHeadings(plan.Items)
	return plan, err
}

// These limit an item's Heading.
const (
	maxHeadings     = 5
	maxHeadingWidth = 200 // characters, for all of them together
	separator       = " > "
)

// setHeadings fills in the Heading of each item.
// Of too many headings, it keeps the nearest, and those that tell the item from others with the same text.
func setHeadings(items []Item) {
	alike := map[string]int{}
	alikeUnder := map[[2]string]int{}
	for _, item := range items {
		alike[item.Text]++
		for _, heading := range item.headings {
			alikeUnder[[2]string{item.Text, heading}]++
		}
	}
	for i, item := range items {
		var kept []string
		excess := len(item.headings) - maxHeadings
		for depth, heading := range item.headings {
			isNearest := depth == len(item.headings)-1
			distinguishes := alikeUnder[[2]string{item.Text, heading}] < alike[item.Text]
			if excess > 0 && !isNearest && !distinguishes {
				excess--
			} else {
				kept = append(kept, heading)
			}
		}
		items[i].Heading = joinHeadings(kept[max(excess, 0):])
	}
}

// joinHeadings puts headings on one line. If that is too wide, each long one loses its middle, because like headings
// tend to differ at one end, as in "Part 1" and "Part 2".
func joinHeadings(headings []string) string {
	if whole := strings.Join(headings, separator); utf8.RuneCountInString(whole) <= maxHeadingWidth {
		return whole
	}
	width := maxHeadingWidth/len(headings) - len(separator)
	cut := slices.Clone(headings)
	for i, heading := range headings {
		if letters := []rune(heading); len(letters) > width {
			end := letters[len(letters)-width/3:]
			cut[i] = text.Head(heading, width-len(end)) + string(end)
		}
	}
	return strings.Join(cut, separator)
}

// oneLine puts the text of an item or a heading on one line, and cuts it if it is long.
func oneLine(words string) string {
	const limit = 2000 // characters
	return text.Line(words, limit)
}
