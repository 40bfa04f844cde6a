package audit

import (
	"slices"
	"strings"
)

// differsOnlyInSpacing reports whether two texts differ only in empty lines, in the ends of lines, and in how wide their indentation is.
// A line that moves to another depth counts as changed, because that changes its meaning in Python or YAML.
func differsOnlyInSpacing(before, after []byte) bool {
	return slices.Equal(linesWithDepths(before), linesWithDepths(after))
}

type indentedLine struct {
	depth int
	text  string
}

func linesWithDepths(content []byte) (lines []indentedLine) {
	var widths []int // of the indentation of each block that is open
	for line := range strings.Lines(string(content)) {
		words := strings.TrimSpace(line)
		if words == "" {
			continue
		}
		width := strings.Index(line, words)
		for len(widths) > 0 && widths[len(widths)-1] >= width {
			widths = widths[:len(widths)-1]
		}
		widths = append(widths, width)
		lines = append(lines, indentedLine{len(widths), words})
	}
	return lines
}
