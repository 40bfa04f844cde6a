package testrun

import (
	"slices"
	"strings"
)

// This file builds a failure's message. Its first line must distinguish the failure from others of the same test.

var (
	stackFrame = re(`^(at |\d+: |❯ |# \./|File "|Traceback |stack (back)?trace|note: |goroutine |created by |[\w./*()-]+\((\{?0x.*|\.\.\.)\)$|/\S+:\d+ \+0x|>? ?\d* ?\|( |$))`)
	decoration = re(`^[^\pL\pN]*$`)
	// preamble matches a line that says where a test failed, or what it is called, and not why.
	preamble = re(`^(\S+(:\d+)+:?|\S+ @ \d+|Error Trace:.*|thread '.*' panicked at \S+|\(in test file .*\)|\(from function .*|in test file .*\)|Failed test\b.*|(operator|name|assertion|severity): \S+|details:)$`)
	// heading matches a line that is the same for many failures, because the values follow it.
	heading = re(`:$|: [|>]-?$|\bexpect\(.*\)\.\S+\(.*\)( // .*)?$|^assertion .left .= right. failed$|Expected \w+ to be [\w ]+\.$|^((?i:expected|got)|Failure/Error): `)
	// failureWord matches a line of a test program's output that speaks of a failure.
	failureWord = re(`(?i)\b(not ok|fail(ed|ure|s)?|error|assert\w*|expected|panic)\b`)
)

// newFailure builds a failure from the lines that a runner printed for it.
func newFailure(scope, name string, details []string) Failure {
	const maxLines, headingLines = 8, 4
	var message, places []string
	for _, line := range details {
		line = strings.TrimSpace(line)
		switch {
		case len(message) == maxLines, stackFrame.MatchString(line), decoration.MatchString(line):
		case len(message) == 0 && preamble.MatchString(line):
			places = append(places, line)
		default:
			message = append(message, line)
		}
	}
	if len(message) > 0 && heading.MatchString(message[0]) {
		joined := min(headingLines, len(message))
		message = slices.Replace(message, 0, joined, strings.Join(strings.Fields(strings.Join(message[:joined], " ")), " "))
	}
	message = append(message, places...)
	message = message[:min(len(message), maxLines)]
	return Failure{TestID: TestID{Scope: scope, Name: strings.TrimSpace(name)}, Message: strings.Join(message, "\n")}
}
