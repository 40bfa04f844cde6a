package evaluator

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pi-goal/internal/text"
)

// This file checks that what a ruling cites exists.

// These limit the length of one citation, in characters, and the number of citations.
const (
	maxCite  = 200
	maxCites = 20
)

var pathAndLine = regexp.MustCompile(`^(.+?)(?::L?|#L)(\d+)(?:[-+:,]L?\d+)*$`)

// notAFile matches a citation of the history, of the diff, or of an item of the dossier.
var notAFile = regexp.MustCompile(`(?i)^(history|diff|\[?[A-Z]\d+\]?)$`)

// fileOf returns a citation of a file without its line.
func fileOf(cite string) string { return pathAndLine.ReplaceAllString(cite, "$1") }

// splitCitations splits a ruling's citations into those that exist and those that do not.
// A citation of a requirement or a finding is in neither list, because it exists but is not evidence.
func (c *conversation) splitCitations(ctx context.Context, cites []string) (found, invented []string) {
	for _, cite := range cites[:min(len(cites), maxCites)] {
		names := []string{strings.Trim(cite, "`")}
		if !c.exists(ctx, names[0]) {
			names = namesIn(cite)
		}
		for _, name := range names {
			switch {
			case c.exists(ctx, name):
				found = append(found, text.Line(name, maxCite))
			case !c.question.knows(normalID(name)):
				invented = append(invented, name)
			}
		}
	}
	return found, invented
}

// remark matches what follows a name, as in "E1: it passes" and "sum.js:3 (the fix)".
var remark = regexp.MustCompile(`(?s)(:\s|\s+[(—–-]).*`)

// namesIn returns the names in a citation that lists several, or that has a remark after its name.
func namesIn(cite string) []string {
	var names []string
	for name := range strings.SplitSeq(remark.ReplaceAllString(cite, ""), ",") {
		names = append(names, strings.Trim(name, " `"))
	}
	return names
}

func normalID(id string) string { return strings.ToUpper(strings.Trim(id, "[] ")) }

func (c *conversation) exists(ctx context.Context, name string) bool {
	isHistory := strings.EqualFold(name, "history")
	isDiff := strings.EqualFold(name, "diff") && len(c.question.Changes) > 0
	if isHistory || isDiff || slices.Contains(c.citable, normalID(name)) || c.hasLine(ctx, name, 0) {
		return true
	}
	groups := pathAndLine.FindStringSubmatch(name)
	if groups == nil {
		return false
	}
	line, err := strconv.Atoi(groups[2])
	return err == nil && c.hasLine(ctx, groups[1], line)
}

// hasLine reports whether the current or the original version of a file has at least that many lines.
func (c *conversation) hasLine(ctx context.Context, path string, line int) bool {
	return slices.ContainsFunc([]bool{false, true}, func(original bool) bool {
		content, err := c.question.Files.Text(ctx, path, original)
		exists := err == nil || errors.Is(err, ErrNotText)
		return exists && line <= strings.Count(content, "\n")+1
	})
}

// howToCite tells the model how to cite.
// The examples come from the actual dossier, because a small model copies them literally.
func (c *conversation) howToCite() string {
	const maxExamples = 3
	examples := slices.Clone(c.citable[:min(len(c.citable), maxExamples)])
	for _, change := range c.question.Changes[:min(len(c.question.Changes), maxExamples)] {
		examples = append(examples, text.Line(change.Path, maxCite))
	}
	return "put in cites what you saw, such as " + strings.Join(append(examples, "history"), " or ")
}
