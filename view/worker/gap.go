package worker

import (
	"slices"

	"pi-goal/goal/suites"
	"pi-goal/view"
)

// This file asks the worker for a command that runs the tests.

// gapsForCommand lists the open gaps that a command of the worker's could close.
func gapsForCommand(gaps []suites.Gap) []suites.Gap {
	return slices.DeleteFunc(slices.Clone(gaps), func(gap suites.Gap) bool { return !gap.IsOpen() || !gap.NeedsCommand() })
}

// commandTerms says what a test command must do for the audit to rely on its results.
const commandTerms = "It must be safe to run, run all of those tests with no filter, go on after a failure, and end by itself. " +
	"So that each result can be read, have it write JUnit XML into the folder \"$PI_GOAL_REPORTS\", or print TAP, with the message of each failure. That variable is set only when pi-goal runs the command, so you cannot use it in your own shell. " +
	"Prefer the runner's own options. If it has none, write a formatter into the command itself, and add no file to the project. Put any build before it with &&. Where several runners follow one another, give each its own command."

// askForCommand tells the worker which tests lack a command, and how to name one. howToGive completes "Give it".
func (p *page) askForCommand(gaps []suites.Gap, howToGive string) {
	p.Line("%s\nName a command for these tests. %s\nGive it %s",
		bullets(view.GapsInWords(gapsForCommand(gaps)), statusTasks), commandTerms, howToGive)
}

// asCheckOfAudit tells a worker that has called audit how to give a test command. It completes "Give it".
const asCheckOfAudit = "as `check`, in another call of audit. If you know of none, call audit again without, and the user will decide."
