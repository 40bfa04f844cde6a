package checklist

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	source "github.com/yuin/goldmark/text"

	"pi-goal/internal/text"
)

// This file finds the checkboxes of a Markdown text.

const bullet = `(?:[-*+]|\d+[.)])`

var (
	// deepList matches a line that opens so many lists or quotations that parsing would take minutes.
	deepList = regexp.MustCompile(`^(?:[ \t]*(?:>|` + bullet + `[ \t])){200}`)
	// box matches the start of an item. Besides GitHub's [ ] and [x], it accepts [] and
	// the marks that editors use for work in progress. It does not match a link such as [x](url).
	box = regexp.MustCompile(`(?s)^\[([xX✓✔]|[\s\pZ]*|[-~/])\]($|[^(\[].*|\[[^\]]*\][^(].*)`)
	// likeOpenBox matches a line that a person may take for an open box: one with any sign as its mark, after any kind of
	// bullet or none, or in a table.
	likeOpenBox = regexp.MustCompile(`^(\s*\pL[.)])?[^\pL` + "`" + `]*(\\?\[[^\pL\pN✓✔]\\?\][^(]|[☐⬜]).*\pL|\|\s*(- )?(\[ \]|[☐⬜])`)
	// label matches a short paragraph that serves as the heading of the list below it.
	label = regexp.MustCompile(`^(\*\*.{1,80}\*\*|.{1,80}[:：])$`)
)

func readMarkdown(markdown string) (Plan, error) {
	lines := repairedLines(markdown)
	if slices.ContainsFunc(lines, deepList.MatchString) {
		return Plan{}, errTooDeep
	}
	content := []byte(strings.Join(lines, ""))
	// Inline markup is not parsed, because an item's text stays Markdown.
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	reader := markdownReader{content: content}
	reader.read(blocks.Parse(source.NewReader(content)), nil)

	plan := Plan{Items: reader.items}
	end := 0
	for i, line := range lines {
		end += len(line)
		if _, isItem := slices.BinarySearch(reader.lineEnds, end); !isItem && likeOpenBox.MatchString(line) {
			plan.Unread = append(plan.Unread, i+1)
		}
	}
	return plan, nil
}

var (
	unspacedBox  = regexp.MustCompile(`^([ \t>]*` + bullet + `)(\[.?\])`)
	boxOrHeading = regexp.MustCompile(`^([ \t]*)(?:` + bullet + ` +\[.?\]|#+ )`)
	headingLine  = regexp.MustCompile(`^(#|===|---)`)
)

// repairedLines splits a text into lines, and repairs what keeps Markdown from recognising a box that the writer meant:
// the no-break spaces of text from a web page, no space after the bullet, and a list that is indented under its heading.
func repairedLines(markdown string) []string {
	lines := slices.Collect(strings.Lines(strings.ReplaceAll(text.Plain(markdown), "\u00a0", " ") + "\n"))
	indent := ""
	startsSection := true
	for i, line := range lines {
		if strings.TrimSpace(line) == "" {
			continue
		}
		line = unspacedBox.ReplaceAllString(line, "$1 $2")
		if groups := boxOrHeading.FindStringSubmatch(line); groups != nil && startsSection {
			indent = groups[1]
		} else if !strings.HasPrefix(line, indent) {
			indent = ""
		}
		lines[i] = strings.TrimPrefix(line, indent)
		startsSection = headingLine.MatchString(lines[i])
	}
	return lines
}

// A markdownReader collects the items of a parsed text.
type markdownReader struct {
	content  []byte
	sections [6]string // the current heading of each level
	items    []Item
	lineEnds []int // for each item, the offset at which its first line ends
}

// read collects the items in a block. parents holds the list items and labels that the block is under.
func (r *markdownReader) read(block ast.Node, parents []string) {
	above := "" // the paragraph just before node, if there is one
	for node := block.FirstChild(); node != nil; node = node.NextSibling() {
		words := r.wordsOf(node)
		heading, isHeading := node.(*ast.Heading)
		switch {
		case block.Kind() == ast.KindListItem && node == block.FirstChild() && words != "":
			parents = append(parents, r.readListItem(node, words, parents))
			words = ""
		case isHeading:
			clear(r.sections[heading.Level:])
			r.sections[heading.Level-1] = oneLine(words)
			words = ""
		case label.MatchString(above):
			r.read(node, append(parents, strings.Trim(above, "*:： ")))
		default:
			r.read(node, parents)
		}
		above = words
	}
}

// wordsOf returns the text of a paragraph or a heading. It is empty for any other block.
func (r *markdownReader) wordsOf(node ast.Node) string {
	if kind := node.Kind(); kind != ast.KindParagraph && kind != ast.KindTextBlock && kind != ast.KindHeading {
		return ""
	}
	return strings.Join(strings.Fields(string(node.Lines().Value(r.content))), " ")
}

// readListItem records the first paragraph of a list item if it begins with a box, and returns its words without the box.
// A box without words is no item, because it asks for nothing.
func (r *markdownReader) readListItem(paragraph ast.Node, words string, parents []string) string {
	groups := box.FindStringSubmatch(words)
	if groups == nil {
		return oneLine(words)
	}
	item := Item{Text: oneLine(groups[2]), Done: strings.ContainsAny(groups[1], "xX✓✔")}
	if item.Text != "" {
		item.headings = slices.DeleteFunc(slices.Concat(r.sections[:], parents), func(heading string) bool { return heading == "" })
		r.items = append(r.items, item)
		start := paragraph.Lines().At(0).Start
		r.lineEnds = append(r.lineEnds, start+bytes.IndexByte(r.content[start:], '\n')+1)
	}
	return item.Text
}
