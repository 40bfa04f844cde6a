package testrun

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"pi-goal/internal/text"
)

// This file decides whether two failures have the same message.

// varying matches a word that holds a digit or a slash. That is a number, an id or a path, and may differ from run to run.
var varying = re(`[\w.~+-]*[\d/\\][\w.~+/\\-]*`)

// MessageHash returns a short hash of the first line of the message, without its numbers, IDs and paths. It is empty if there is no message.
func (f Failure) MessageHash() string {
	if f.Digest != "" || f.Message == "" {
		return f.Digest
	}
	const digestBytes = 4
	words := strings.Fields(varying.ReplaceAllString(text.FirstLine(f.Message), " "))
	sum := sha256.Sum256([]byte(strings.Join(words, " ")))
	return hex.EncodeToString(sum[:digestBytes])
}

// WithoutMessage returns f without its message. Two such values are equal if they are the same failure of the same test.
func (f Failure) WithoutMessage() Failure { return Failure{TestID: f.TestID, Digest: f.MessageHash()} }

// WithLines returns f with only those lines of its message that keep accepts. Its [Failure.MessageHash] stays the same.
func (f Failure) WithLines(keep func(line string) bool) Failure {
	lines := strings.Split(f.Message, "\n")
	kept := strings.Join(slices.DeleteFunc(lines, func(line string) bool { return !keep(line) }), "\n")
	if kept != f.Message {
		f.Digest = f.MessageHash()
		f.Message = kept
	}
	return f
}
