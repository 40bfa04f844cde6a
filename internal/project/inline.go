package project

import (
	"bytes"
	"slices"
	"strings"

	"pi-goal/internal/text"
)

// MayHoldTests reports whether path is source in a language whose tests lie beside the code that they test.
func MayHoldTests(path string) bool { return strings.HasSuffix(path, ".rs") }

var (
	// testAttribute matches what makes an item exist only in a build for tests.
	testAttribute = re(`#!?\[\s*(cfg\(\s*(all\(\s*([^()]*,\s*)?)?test\b|(\w+::)?test\s*[\](])`)
	testFunction  = re(`#\[\s*(\w+::)?test\s*[\](]`)
	docLine       = re(`^\s*//[/!]`)
	// runFence matches the opening of an example that rustdoc compiles.
	runFence = re("^(```|~~~)[`~]*([ ,]*(rust|should_panic|no_run|compile_fail|edition\\d+|E\\d+))*$")
	docBlock = re(`(?s)/\*[*!].*?\*/`)
)

// WithInlineTestsOf takes two versions of a Rust source file. It returns content with the tests of other in place of its own,
// or without any if other is nil, and whether the tests differ. The tests are the items under #[cfg(test)] or #[test].
//
// If ok is false, merged is content as it was: the tests cannot be told apart from the code, or content has lost or changed
// an example in other's doc comments. Examples are never moved.
func WithInlineTestsOf(content, other []byte) (merged []byte, differs, ok bool) {
	ours, isRead := inlineTestsOf(string(content))
	theirs, isOtherRead := inlineTestsOf(string(other))
	if !isRead || !isOtherRead {
		return content, !bytes.Equal(content, other), bytes.Equal(content, other)
	}
	keepsExamples := len(text.OnlyIn(theirs.examples, ours.examples)) == 0
	nestedAgree := slices.Equal(ours.nested, theirs.nested) || (other == nil && !slices.ContainsFunc(ours.nested, testFunction.MatchString))
	if !keepsExamples || !nestedAgree {
		return content, true, false
	}
	// Items keep their places where they can, because a macro must be defined above its uses.
	for i, code := range ours.code {
		merged = append(merged, code...)
		if i < len(ours.items) && i < len(theirs.items) {
			merged = append(merged, theirs.items[i]...)
		}
	}
	for _, item := range theirs.items[min(len(ours.items), len(theirs.items)):] {
		merged = append(merged, "\n"+item+"\n"...)
	}
	hasNewExamples := len(ours.examples) > len(theirs.examples)
	return merged, hasNewExamples || !slices.Equal(ours.items, theirs.items), true
}

// inlineTests is a Rust source file, split into its tests and its code.
type inlineTests struct {
	items    []string // the tests at the top level
	code     []string // what stands before, between and after them
	nested   []string // the tests and their helpers inside other items, which stay part of the code
	examples []string // those in doc comments that run as tests
}

// inlineTestsOf splits a Rust source file. It returns false if a string, a comment or a bracket is never closed.
func inlineTestsOf(source string) (tests inlineTests, ok bool) {
	code, ok := rustGrammar.codeOf(source)
	depth, codeStart := 0, 0
	for at := 0; ok && at < len(code); at++ {
		depth += depthChange(code[at])
		if code[at] != '#' {
			continue
		}
		itemStart := endOfAttributes(code, at)
		attribute := testAttribute.FindString(code[at:itemStart])
		end := itemStart
		switch {
		case attribute == "":
		case strings.HasPrefix(attribute, "#!"):
			// The whole of the enclosing module is for tests.
			return inlineTests{items: []string{source}, code: []string{"", ""}}, depth == 0
		case depth > 0:
			end = endOfItem(code, itemStart)
			tests.nested = append(tests.nested, source[at:end])
		default:
			end = endOfItem(code, itemStart)
			start := max(startOfDocs(source, at), codeStart)
			tests.code = append(tests.code, source[codeStart:start])
			tests.items = append(tests.items, source[start:end])
			codeStart = end
			depth = strings.Count(code[at:end], "{") - strings.Count(code[at:end], "}")
		}
		at = max(at, end-1)
	}
	tests.code = append(tests.code, source[codeStart:])
	tests.examples = examplesIn(strings.Join(tests.code, ""))
	return tests, ok && depth == 0
}

func depthChange(c byte) int {
	switch c {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

// endOfAttributes returns the position after the attributes that begin at start. An inner attribute, #![...], is never joined with the next.
func endOfAttributes(code string, start int) int {
	isInner := strings.HasPrefix(code[start:], "#![")
	if !isInner && !strings.HasPrefix(code[start:], "#[") {
		return start
	}
	depth := 0
	for at := start; at < len(code); at++ {
		depth += depthChange(code[at])
		if code[at] == ']' && depth == 0 && (isInner || !strings.HasPrefix(strings.TrimSpace(code[at+1:]), "#[")) {
			return at + 1
		}
	}
	return len(code)
}

// endOfItem returns the position after the item that begins at start.
func endOfItem(code string, start int) int {
	depth := 0
	for at := start; at < len(code); at++ {
		depth += depthChange(code[at])
		switch {
		case depth < 0:
			return at
		case depth > 0:
		case code[at] == ';', code[at] == '}' && !strings.HasPrefix(strings.TrimSpace(code[at+1:]), ";"):
			return at + 1
		}
	}
	return len(code)
}

// startOfDocs returns the position of the doc comment above the item at start, which would not compile without its item.
func startOfDocs(source string, start int) int {
	for {
		above := strings.TrimRight(source[:start], " \t\r\n")
		lineStart := strings.LastIndexByte(above, '\n') + 1
		if !strings.HasPrefix(strings.TrimSpace(above[lineStart:]), "///") {
			return start
		}
		start = lineStart
	}
}

// examplesIn returns the examples in doc comments that are run as tests. A block comment that holds an example is returned whole.
func examplesIn(source string) []string {
	examples := slices.DeleteFunc(docBlock.FindAllString(source, -1), func(block string) bool { return !strings.Contains(block, "```") })
	var fenced []string
	for line := range strings.Lines(source) {
		marker := docLine.FindString(line)
		line = strings.TrimSpace(line[len(marker):])
		isFence := strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
		switch {
		case fenced != nil && (isFence || marker == ""):
			if runFence.MatchString(fenced[0]) {
				examples = append(examples, strings.Join(fenced, "\n"))
			}
			fenced = nil
		case marker != "" && (isFence || fenced != nil):
			fenced = append(fenced, line)
		}
	}
	return examples
}
