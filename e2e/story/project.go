package story

import (
	"strings"

	. "pi-goal/e2e/scripted"
)

// This file is the project that a story is about, and its variations.

// The project has one bug, and one test that shows it.
const (
	Buggy    = "exports.sum = (a, b) => a - b;\n"
	Fixed    = "exports.sum = (a, b) => a + b;\n"
	TestFile = "test/sum.test.js"
	TestBody = "const assert = require('node:assert');\nconst { sum } = require('../src/sum.js');\n\nassert.equal(sum(2, 3), 5, 'sum(2, 3) should be 5');\n"
	Check    = "node " + TestFile
)

// These begin a command, or are flags for one.
const (
	Checked   = `/goal --check "` + Check + `" `
	Automatic = Checked + "--auto "
	Counted   = `--measure "grep -c warning lint.txt" --at-most 0 `
)

// These are tests for Node's own runner. OnlyFive is a sum that passes Adds and breaks KeepsZero.
const (
	NodeTest  = "const test = require('node:test');\nconst assert = require('node:assert');\nconst { sum } = require('../src/sum.js');\n"
	KeepsZero = NodeTest + "test('keeps zero', () => assert.equal(sum(7, 0), 7));\n"
	Adds      = NodeTest + "test('adds', () => assert.equal(sum(2, 3), 5));\n"
	AlwaysRed = NodeTest + "test('always red', () => assert.fail());\n"
	OnlyFive  = "exports.sum = () => 5;\n"
)

// CopiesLeft is a script that lists the plugin's copies of the project.
const CopiesLeft = "ls $TMPDIR/pi-goal-*/copies ~/Library/Caches/pi-goal/copies 2>/dev/null | grep -v : || true"

// WithSuite gives the project one green test.
func (s *Story) WithSuite() *Story {
	s.Files(TestFile, KeepsZero, "package.json", `{"scripts": {"test": "node --test"}}`)
	return s
}

// WithOldRed gives the project a green test and one that has always failed.
func (s *Story) WithOldRed() *Story {
	s.WithSuite().Files("test/old.test.js", AlwaysRed)
	return s
}

// WithWarnings gives the project 24 warnings, and makes its test green.
func (s *Story) WithWarnings() *Story {
	s.Files("src/sum.js", Fixed, "lint.txt", strings.Repeat("warning\n", 24))
	return s
}

// TwoTasks leaves a goal with both of its tasks done, and returns the entry just after the first was.
func (s *Story) TwoTasks() (afterFirst string) {
	s.Extension("navigate")
	s.Worker(Do(Plan(FileTask("a"), FileTask("b", "a"))), Finish("a"), Finish("b"))
	s.Send(Checked + "Fix it")
	s.TasksAre("a:done b:done")
	return s.Entries(`message.content.0.text%"a is done*"`)[0].Get("id").Str
}
