// A commit is verified only by a goal that tested it, and only if it holds all that the work needs.
package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
)

func TestAGoalThatChangedNoFileVouchesForNoCommit(t *testing.T) {
	s := tell(t)
	s.worker(Do(audit))
	s.send("/goal What does sum do?")
	s.isComplete()
	s.sh(pi.Binary() + " verify")
	_, stderr, code := s.cli("verify", "--commit", "HEAD")
	assert.Equal(t, 1, code)
	s.has(stderr, "changed no file, so it ran no test")

	s.open()
	s.worker(Do(fix))
	s.send(checked + "Fix it")
	s.isComplete()
	_, stderr, code = s.cli("verify", "--commit", "HEAD")
	assert.Equal(t, 1, code, "the question is among the earlier passes now")
	s.has(stderr, "src/sum.js (differs)")

	s.sh("git commit -qam fix")
	s.worker(Do(audit))
	s.send("/goal What does sum do now?")
	s.isComplete()
	s.has(s.sh(pi.Binary()+" verify --commit HEAD"), "goal: Fix it")
}

func TestACommitNeedsSourceThatWasUntrackedAtTheStart(t *testing.T) {
	s := tell(t)
	s.files("lib/add.js", "module.exports = (a, b) => a + b;\n", "notes.txt", "Ask about rounding.\n")
	s.worker(Do(Write("src/sum.js", "exports.sum = require('../lib/add');\n")))
	s.send(checked + "Fix it")
	s.isComplete()

	s.sh("git commit -qam fix")
	_, stderr, code := s.cli("verify", "--commit", "HEAD")
	assert.Equal(t, 1, code)
	s.has(stderr, "lib/add.js (not in the commit)")
	s.sh("git add lib; git commit -qm add; " + pi.Binary() + " verify --commit HEAD")
}
