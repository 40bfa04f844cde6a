// No goal is set in a repository that git refuses to read.
package e2e_test

import (
	"path/filepath"
	"testing"

	"pi-goal/internal/testenv"
)

func TestARepositoryThatGitDistrustsSetsNoGoal(t *testing.T) {
	s := tell(t)
	s.sh(testenv.DistrustingGit)
	s.Env = append(s.Env, "PATH="+filepath.Join(s.Dir, "bin")+":"+s.sh("echo $PATH"))
	for _, command := range []string{"/goal Fix it", "/goal --since HEAD Fix it"} {
		s.has(s.send(command), "another user owns it", "git config --global --add safe.directory "+s.Project)
	}
	s.asked(0, 0)
}
