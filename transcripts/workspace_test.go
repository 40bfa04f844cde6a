// Protection, the diff and verify hold in every kind of workspace.
package transcripts_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestAwkwardWorkspaces(t *testing.T) {
	t.Parallel()
	for name, setUp := range map[string]string{
		"no repository":       "rm -rf .git",
		"no commit":           "rm -rf .git; git init -q",
		"uncommitted work":    "echo '// Mine.' >> " + TestFile + "; echo draft > test/draft.js",
		"nested repositories": "git rm -rq --cached src test; git commit -qm out; for d in src test; do (cd $d; git init -q; git add -A; git commit -qm in); done",
		"a linked worktree":   `here=$PWD; git worktree add -q ../linked; mkdir ../main; mv .git ../main; cp ../linked/.git .; git -C ../main worktree repair "$here"`,
		"odd files":           `cd test; touch 'a b' ./-rf "$(printf 'a\nb')"; ln -s nowhere link; head -c 50000000 /dev/zero > large.bin`,
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Sh("set -e; " + setUp)
			s.Sh("cp " + TestFile + " ../original")

			s.Worker(Do(Write(TestFile, "")))
			s.Send(protected + "Fix it")
			s.Stopped("unmet")
			s.Has(s.Get("audit.unmet"), TestFile)
			s.Asked(2, 0)

			s.Worker(Do(Bash("cp ../original "+TestFile), Fix))
			s.Send("/goal resume")
			s.IsComplete()
			s.Has(s.Dossier(), "1 file changed", "a + b")

			_, _, code := s.CLI("verify")
			assert.Equal(t, 0, code)
			s.Files("src/sum.js", Buggy)
			_, _, code = s.CLI("verify")
			assert.Equal(t, 1, code)
		})
	}
}

func TestAGoalInTheHomeFolderCopiesAndShowsNothing(t *testing.T) {
	s := tell(t)
	s.Project = s.Home
	s.Files(".ssh/id", "private key")
	s.Evaluator(Do(Use("read", Fields{"path": ".ssh/id"})), Approve)
	s.Has(s.Send("/goal Tidy up"), "No checkpoint can be taken: this is your home folder")
	s.Lacks(Last(s.Requests(Evaluator)).Body, "private key")
	assert.NoDirExists(t, filepath.Join(s.Cache(), "workspaces"))
}
