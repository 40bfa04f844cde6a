package project

import (
	"bytes"
	"strings"
)

// MayHoldTests reports whether path is source in a language whose tests lie beside the code that they test.
func MayHoldTests(path string) bool { return strings.HasSuffix(path, ".rs") }

var firstInlineTest = re(`#\[(cfg\(test\)|test)\]`)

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
