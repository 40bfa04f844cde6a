// Package view turns a goal into words. It holds no state, and lets no text act as markup.
//
// Each reader has a package below this one: screen for the user's terminal, worker for the model that
// does the work, and report for Markdown and JSON. This package holds what several of them share, and
// the words that the evaluator is given too.
package view

import (
	"regexp"
)

var reportStart = regexp.MustCompile(`\A## Goal (verified(, with [a-z\d ]+|, but changed since)?|not complete: [a-z\d\\_ ']+)\n\n> `)

// IsReport reports whether a file's content is a report that pi-goal wrote.
func IsReport(content string) bool { return reportStart.MatchString(content) }

// NoGoal answers a command that needs a goal.
const NoGoal = "There is no goal on this branch of the session. Set one with /goal <objective>."
