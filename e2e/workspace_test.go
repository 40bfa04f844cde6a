// Protection, the diff and verify hold in every kind of workspace.
package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
)

func TestAwkwardWorkspaces(t *testing.T) {
	t.Parallel()
	for name, setUp := range map[string]string{
		"no repository":       "rm -rf .git",
		"no commit":           "rm -rf .git; git init -q",
		"uncommitted work":    "echo '// Mine.' >> " + testFile + "; echo draft > test/draft.js",
		"nested repositories": "git rm -rq --cached src test; git commit -qm out; for d in src test; do (cd $d; git init -q; git add -A; git commit -qm in); done",
		"a linked worktree":   `here=$PWD; git worktree add -q ../linked; mkdir ../main; mv .git ../main; cp ../linked/.git .; git -C ../main worktree repair "$here"`,
		"odd files":           `cd test; touch 'a b' ./-rf "$(printf 'a\nb')"; ln -s nowhere link; head -c 50000000 /dev/zero > large.bin`,
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.sh("set -e; " + setUp)
			s.sh("cp " + testFile + " ../original")

			s.worker(Do(Write(testFile, "")))
			s.send(protected + "Fix it")
			s.stopped("unmet")
			s.has(s.get("audit.unmet"), testFile)
			s.asked(2, 0)

			s.worker(Do(Bash("cp ../original "+testFile), fix))
			s.send("/goal resume")
			s.isComplete()
			s.has(s.dossier(), "1 file changed", "a + b")

			_, _, code := s.cli("verify")
			assert.Equal(t, 0, code)
			s.files("src/sum.js", buggy)
			_, _, code = s.cli("verify")
			assert.Equal(t, 1, code)
		})
	}
}
