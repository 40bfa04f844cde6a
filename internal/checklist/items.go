// Package checklist reads plans, the files in which people write down what is to be done.
// It finds the checkboxes in Markdown, and tells whether an edit has changed what a plan asks for.
package checklist

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	source "github.com/yuin/goldmark/text"

	"pi-goal/internal/text"
)

// MaxSize bounds the text that [Items] may be given, in bytes.
const MaxSize = 256 << 10

var deepList = regexp.MustCompile(`(?m)^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t>]+){200}`)

// IsTooDeep reports whether a text opens so many lists on one line that [Items] would take minutes.
func IsTooDeep(markdown string) bool { return deepList.MatchString(normalised(markdown)) }

// normalised returns plain text. It also replaces no-break spaces, which come with text
// that was pasted from a web page, because Markdown recognises no list item after one.
func normalised(markdown string) string {
	return strings.ReplaceAll(text.Plain(markdown), "\u00a0", " ")
}

// An Item is one checkbox of a Markdown task list.
type Item struct {
	Text string // its first paragraph, as Markdown on one line
	// Heading is the nearest heading above the item. It is empty if there is none.
	Heading string
	Done    bool
}

// box matches the start of an item. Besides GitHub's [ ] and [x], it accepts [] and
// the marks that editors use for work in progress. It does not match a link such as [x](url).
var box = regexp.MustCompile(`(?s)^\[([xX✓✔]|[\s\pZ]*|[-~/])\]($|[^(\[].*|\[[^\]]*\][^(].*)`)

// Items lists the checkboxes of a Markdown text, from top to bottom.
func Items(markdown string) []Item {
	content := []byte(normalised(markdown))
	// Inline markup is not parsed, because an item's text stays Markdown.
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	var items []Item
	heading := ""
	// The function returns no error, and so neither does the walk.
	_ = ast.Walk(blocks.Parse(source.NewReader(content)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || !holdsProse(node) {
			return ast.WalkContinue, nil
		}
		words := strings.Join(strings.Fields(string(node.Lines().Value(content))), " ")
		beginsListItem := node.Parent().Kind() == ast.KindListItem && node.PreviousSibling() == nil
		if item, isBox := parseItem(words); isBox && beginsListItem {
			item.Heading = heading
			items = append(items, item)
		} else if node.Kind() == ast.KindHeading {
			heading = words
		}
		return ast.WalkSkipChildren, nil
	})
	return items
}

func holdsProse(node ast.Node) bool {
	kind := node.Kind()
	return kind == ast.KindParagraph || kind == ast.KindTextBlock || kind == ast.KindHeading
}

// parseItem reads a paragraph that begins with a checkbox. A checkbox without text is no item, because it asks for nothing.
func parseItem(words string) (_ Item, isBox bool) {
	groups := box.FindStringSubmatch(words)
	if groups == nil {
		return Item{}, false
	}
	item := Item{Text: strings.TrimSpace(groups[2]), Done: strings.ContainsAny(groups[1], "xX✓✔")}
	return item, item.Text != ""
}
