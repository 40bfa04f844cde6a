// No goal is set in a repository that git refuses to read.
package transcripts_test

import (
	"path/filepath"
	"testing"

	"pi-goal/internal/testenv"
)

func TestARepositoryThatGitDistrustsSetsNoGoal(t *testing.T) {
	s := tell(t)
	s.Sh(testenv.DistrustingGit)
	s.Env = append(s.Env, "PATH="+filepath.Join(s.Dir, "bin")+":"+s.Sh("echo $PATH"))
	for _, command := range []string{"/goal Fix it", "/goal --since HEAD Fix it"} {
		s.Has(s.Send(command), "another user owns it", "git config --global --add safe.directory "+s.Project)
	}
	s.Asked(0, 0)
}
