// Package checklist reads the files in which people write down what is to be done.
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

// normalised also replaces the no-break spaces of text that was pasted from a web page, after which Markdown sees no list.
func normalised(markdown string) string {
	return strings.ReplaceAll(text.Plain(markdown), "\u00a0", " ")
}

// An Item is one box of a task list.
type Item struct {
	Text string // its first paragraph, as Markdown on one line
	// Heading is the nearest one above the item, and may be empty.
	Heading string
	Done    bool
}

// box matches the start of an item. Beside GitHub's two boxes it takes an empty
// one, and the marks that editors use for work in progress. A link is no box.
var box = regexp.MustCompile(`(?s)^\[([xX✓✔]|[\s\pZ]*|[-~/])\]($|[^(\[].*|\[[^\]]*\][^(].*)`)

// Items lists the boxes of a Markdown text, in the order in which they are read.
func Items(markdown string) []Item {
	content := []byte(normalised(markdown))
	// Only blocks matter, because an item keeps its Markdown.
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
		if item, isBox := readBox(words); isBox && beginsListItem {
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

// readBox takes a box without words for no item, because nothing could be held to it.
func readBox(words string) (_ Item, isBox bool) {
	groups := box.FindStringSubmatch(words)
	if groups == nil {
		return Item{}, false
	}
	item := Item{Text: strings.TrimSpace(groups[2]), Done: strings.ContainsAny(groups[1], "xX✓✔")}
	return item, item.Text != ""
}
