package project

import (
	"bytes"
	"regexp"
	"strings"
)

// This file finds a test, which a runner has named, in the text of test files.

// MayHoldTests reports whether path is source in a language whose tests lie beside the code that they test.
func MayHoldTests(path string) bool { return strings.HasSuffix(path, ".rs") }

var firstInlineTest = re(`#\[(cfg\(test\)|test)\]`)

// LineOfFirstTest returns the number of the line at which the tests inside a source file begin, or else of its last.
func LineOfFirstTest(content []byte) int {
	if at := firstInlineTest.FindIndex(content); at != nil {
		content = content[:at[0]]
	}
	return bytes.Count(content, []byte("\n")) + 1
}

// InlineTestsDiffer reports whether two versions of a source file hold other tests, or other numbers of examples.
func InlineTestsDiffer(before, after []byte) bool {
	testsOf := func(content []byte) []byte {
		if at := firstInlineTest.FindIndex(content); at != nil {
			return content[at[0]:]
		}
		return nil
	}
	examplesIn := func(content []byte) int { return bytes.Count(content, []byte("/// ```")) }
	return !bytes.Equal(testsOf(before), testsOf(after)) || examplesIn(before) != examplesIn(after)
}

var (
	// Parameters follow a name in brackets, and Rust's modules come before it.
	identifierWithin = re(`^(?:\w+::)*(\w+)(?:[\[(].*)?$`)
	betweenWords     = re(`[^\pL\pN]+`)
)

// NamePatterns returns, for each part of a test's name, a pattern that finds that part in source code.
// Go writes a space in a subtest's name as an underscore, so any signs between words match any others.
func NamePatterns(name string) []*regexp.Regexp {
	var patterns []*regexp.Regexp
	for part := range strings.SplitSeq(name, NameSeparator) {
		if groups := identifierWithin.FindStringSubmatch(part); groups != nil {
			part = groups[1]
		}
		words := strings.Fields(betweenWords.ReplaceAllString(part, " "))
		// The name must be all of a string or an identifier, or "adds" would be found in "adds zero".
		const edge = `[^\pL\pN_ ]`
		pattern, err := regexp.Compile(`(?:` + edge + `|(?:func|def|fn|void|fun|class) )_*` + strings.Join(words, `[^\pL\pN]+`) + ` ?_*` + edge)
		if err == nil && len(words) > 0 {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}
