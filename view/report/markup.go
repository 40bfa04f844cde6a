package report

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"pi-goal/goal"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// Past these sizes Mermaid refuses to draw.
const (
	maxDrawnTasks = 100
	maxDrawnEdges = 400
)

// minDrawnTasks is the size from which a graph tells more than the table does.
const minDrawnTasks = 6

// maxGraphLabel is how many characters of a task the graph shows.
const maxGraphLabel = 60

var (
	inlineMarkup = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&$@#]")
	blockMarkup  = regexp.MustCompile(`^(\d*)([-+=.):])`)
	backtickRun  = regexp.MustCompile("`+")
)

// escaped returns s as one line in which Markdown finds no markup.
func escaped(s string) string {
	return blockMarkup.ReplaceAllString(escapedInLine(s), `$1\$2`)
}

// escapedInLine is [escaped] for text that does not begin a line.
func escapedInLine(s string) string {
	return inlineMarkup.ReplaceAllString(text.Line(s, len(s)), `\$0`)
}

// backticks returns a run of backticks that is longer than any in s, and so can enclose it.
func backticks(s string) string {
	longest := ""
	for _, run := range backtickRun.FindAllString(s, -1) {
		longest = max(longest, run)
	}
	return longest + "`"
}

// code returns s as a code span on one line.
func code(s string) string {
	s = strings.ReplaceAll(text.Plain(s), "\n", " ↵ ")
	if strings.Contains(s, "`") {
		s = " " + s + " "
	}
	return backticks(s) + s + backticks(s)
}

// inTableCell escapes the pipes in a code span, which would otherwise end a table's cell.
// A backslash just before a pipe would undo the escape, so an invisible word joiner is put between the two.
func inTableCell(span string) string {
	return strings.NewReplacer(`\|`, "\\\u2060\\|", "|", `\|`).Replace(span)
}

// mermaid draws the graph. Nodes are numbered, since an ID could be a keyword.
func (p *page) mermaid(g *goal.Goal) {
	node := map[string]int{}
	edges := 0
	for i, task := range g.Tasks.All() {
		node[task.ID] = i
		edges += len(task.DependsOn)
	}
	if g.Tasks.Len() < minDrawnTasks || edges == 0 {
		return
	}
	if g.Tasks.Len() > maxDrawnTasks || edges > maxDrawnEdges {
		p.Line("\nThe graph of %d tasks is too large to draw.", g.Tasks.Len())
		return
	}
	p.Line("\n```mermaid\nflowchart TD")
	for i, task := range g.Tasks.All() {
		p.Line(`  n%d["%s %s"]`, i, view.TaskMarks[g.Tasks.StateOf(task)], mermaidEntities(text.Line(view.TaskLabel(task), maxGraphLabel)))
	}
	for i, task := range g.Tasks.All() {
		for _, id := range task.DependsOn {
			p.Line("  n%d --> n%d", node[id], i)
		}
	}
	p.Line("```")
}

// mermaidEntities replaces every character but letters, digits and spaces by its Mermaid entity code.
func mermaidEntities(s string) string {
	var out strings.Builder
	for _, r := range s {
		if r == ' ' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}

func (p *page) quote(words string) {
	for line := range strings.SplitSeq(text.Plain(words), "\n") {
		p.Line("> %s  ", escaped(line))
	}
}
