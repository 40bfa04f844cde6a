// A commit is verified only by a goal that tested it, and only if it holds all that the work needs.
package transcripts_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestAGoalThatChangedNoFileVouchesForNoCommit(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Audit))
	s.Send("/goal What does sum do?")
	s.IsComplete()
	s.Sh(pi.Binary() + " verify")
	_, stderr, code := s.CLI("verify", "--commit", "HEAD")
	assert.Equal(t, 1, code)
	s.Has(stderr, "changed no file, so it ran no test")

	s.Open()
	s.Worker(Do(Fix))
	s.Send(Checked + "Fix it")
	s.IsComplete()
	_, stderr, code = s.CLI("verify", "--commit", "HEAD")
	assert.Equal(t, 1, code, "the question is among the earlier passes now")
	s.Has(stderr, "src/sum.js (differs)")

	s.Sh("git commit -qam fix")
	s.Worker(Do(Audit))
	s.Send("/goal What does sum do now?")
	s.IsComplete()
	s.Has(s.Sh(pi.Binary()+" verify --commit HEAD"), "goal: Fix it")
}

func TestACommitNeedsSourceThatWasUntrackedAtTheStart(t *testing.T) {
	s := tell(t)
	s.Files("lib/add.js", "module.exports = (a, b) => a + b;\n", "notes.txt", "Ask about rounding.\n")
	s.Worker(Do(Write("src/sum.js", "exports.sum = require('../lib/add');\n")))
	s.Send(Checked + "Fix it")
	s.IsComplete()

	s.Sh("git commit -qam fix")
	_, stderr, code := s.CLI("verify", "--commit", "HEAD")
	assert.Equal(t, 1, code)
	s.Has(stderr, "lib/add.js (not in the commit)")
	s.Sh("git add lib; git commit -qm add; " + pi.Binary() + " verify --commit HEAD")
}

func TestACommitSavesAVersionThatIsOnlyStaged(t *testing.T) {
	s := tell(t)
	s.Sh("printf '// only staged' >src/sum.js; git add src/sum.js; git show HEAD:src/sum.js >src/sum.js")
	s.Worker(Do(Fix))
	s.Send(Checked + "Fix it")
	s.Worker(Do(Bash("git commit -qm Fix -- src/sum.js")))
	told := s.Send("/goal commit")
	saved := regexp.MustCompile(`another version of src/sum.js that was staged. That is saved as (.*)`).FindStringSubmatch(told)
	require.NotNil(t, saved, told)
	content, err := os.ReadFile(saved[1])
	require.NoError(t, err)
	assert.Equal(t, "// only staged", string(content))
}
