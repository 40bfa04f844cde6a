package testrun

// WaitingPrompts holds what test runners print once they have finished and wait for changes. Where a prompt has several lines,
// each that may come last is listed. No bundler or compiler prints any of them, since a test command may still follow those.
var WaitingPrompts = []string{
	// vitest.
	"Waiting for file changes...",
	"Tests failed. Watching for file changes...",
	"press h to show help, press q to quit",
	"press u to update snapshot, press h to show help",
	// jest.
	"Press Enter to trigger a test run.",
	"Watch Usage: Press w to show more.",
	// mocha.
	"[mocha] waiting for changes...",
	// pytest-watcher.
	"Press w to show menu",
	// ava, in its newer and older words.
	"Type `u` followed by enter to update snapshots in selected tests",
	"Type `r` and press enter to rerun tests",
	"Type `u` and press enter to update snapshots",
}
