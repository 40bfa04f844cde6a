// A goal goes from a fix through a follow-up to a commit, beside the user's own edits and a hook.
package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestAFixAFollowUpAndACommitThatAHookReformats(t *testing.T) {
	s := tell(t)
	s.Files("notes.txt", "Mine.\n", ".git/hooks/pre-commit", "#!/bin/sh\ngrep -q FORMATTED src/sum.js || { echo '// FORMATTED' >> src/sum.js; git add src/sum.js; }\n")
	s.Sh("chmod +x .git/hooks/pre-commit; git add notes.txt")
	run := func(command string, want int) string {
		stdout, stderr, code := s.Headless("-c", "-p", command)
		assert.Equal(t, want, code, "%s\n%s", command, stderr)
		return stdout + stderr
	}
	s.Worker(Do(Fix))
	run(Checked+"Fix it", 0)
	s.Worker(Do(Write("src/sum.js", "// Adds.\n"+Fixed)))
	run("/goal resume --hint Add a comment", 0)

	s.Worker(Do(Bash("git commit -qm 'Fix the sum' -- src/sum.js")))
	s.Has(run("/goal commit", 1), "Differs    src/sum.js", "to verify them as they are: /goal audit")
	run("/goal audit", 0)
	s.Has(run("/goal commit", 0), "holds its 1 file as audited")
	s.Has(s.Sh("git status --short"), "A  notes.txt")
	report, _, _ := s.CLI("report")
	s.Has(report, "## Goal verified\n", "| R2 | Add a comment | yes |")
}
