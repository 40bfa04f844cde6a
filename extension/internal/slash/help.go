package slash

import (
	"fmt"
	"slices"
	"strings"
)

const helpExamples = `Most of the time:
  /goal Fix the date parser
      Works once, then proves it with the project's tests.
  /goal --auto --cost $5 Fix the date parser
      Goes on until it is verified, or $5 is spent.
  /goal
      Shows where it stands. Esc stops the work.
`

// commonFlags are those that the help explains. It only names the others, so that it fits one screen.
var commonFlags = []string{"--check", "--keep-tests", "--auto", "--cost", "--time"}

// Usage is the text of /goal help.
func Usage() string {
	var out strings.Builder
	explain := func(typed, description string) { fmt.Fprintf(&out, "  %-24s  %s\n", typed, description) }
	out.WriteString(helpExamples + "\nCommands:\n")
	for _, word := range Verbs() {
		if Verb(word.Name) != Help {
			explain("/goal "+word.withValue(), word.Description)
		}
	}
	out.WriteString("\nFlags, which come before the objective:\n")
	var others []string
	for _, word := range Flags() {
		if slices.Contains(commonFlags, word.Name) {
			explain(word.withValue(), word.Description)
		} else {
			others = append(others, word.withValue())
		}
	}
	fmt.Fprintf(&out, "Also: %s.\nAs you type a flag, the editor explains it.", strings.Join(others, ", "))
	return out.String()
}

func (w Word) withValue() string { return strings.TrimSpace(w.Name + " " + w.Value) }
