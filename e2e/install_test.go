// pi install works from a checkout, a git URL and the package, each through to a verified goal.
package e2e_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

// newUser has no pi-goal yet, and a copy of the source in ../checkout. Go keeps its own caches.
func newUser(t *testing.T) *Story {
	t.Helper()
	s := tell(t)
	s.Args, s.Env = nil, append(s.Env, "PI_GOAL_BIN=")
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS", "GOTOOLCHAIN"} {
		value, err := exec.CommandContext(s.Ctx, "go", "env", name).Output()
		require.NoError(t, err)
		s.Env = append(s.Env, name+"="+strings.TrimSpace(string(value)))
	}
	s.Sh(`mkdir ../checkout; tar -c -f - -C "` + pi.Root() + `" --exclude node_modules --exclude .git --exclude ./build --exclude ./dist . | tar -x -f - -C ../checkout`)
	s.Server.Play(Worker, EachRound(Do(Fix)))
	return s
}

func install(s *Story, source string) {
	stdout, stderr, code := s.Headless("install", source)
	require.Equal(s, 0, code, stdout+stderr)
}

// verifies runs a goal to its end, and reports whether the plugin had to be built.
func verifies(s *Story) (built bool) {
	stdout, stderr, code := s.Headless("-p", Checked+"Fix it")
	assert.Equal(s, 0, code, stdout+stderr)
	return strings.Contains(stderr, "building the plugin")
}

// withoutGo leaves only what a goal itself needs on PATH.
func withoutGo(s *Story) {
	s.Sh(`mkdir ../bin; for tool in node git sh bash; do ln -s "$(command -v $tool)" ../bin/; done`)
	s.Env = append(s.Env, "PATH="+filepath.Join(s.Dir, "bin"))
}

func TestInstallFromACheckout(t *testing.T) {
	Variation(t)
	s := newUser(t)
	install(s, filepath.Join(s.Dir, "checkout"))
	s.Files("src/sum.js", Fixed)
	s.Worker()

	var together sync.WaitGroup
	var built [2]bool
	for i := range built {
		together.Go(func() { built[i] = verifies(s) })
	}
	together.Wait()
	assert.Contains(t, built, true)
	assert.False(t, verifies(s), "it is built once")

	s.Sh("echo '// A change.' >> ../checkout/goal/goal.go")
	assert.True(t, verifies(s), "and again when the source changes")

	s.Sh("echo '// Another.' >> ../checkout/goal/goal.go")
	withoutGo(s)
	_, stderr, code := s.Headless("-p", Checked+"Fix it")
	assert.Equal(t, 1, code)
	s.Has(stderr, "Go is not on PATH")
}

func TestInstallFromGit(t *testing.T) {
	s := newUser(t)
	s.Sh(`cd ../checkout; git init -q; git add -A; git commit -qm all
		git clone -q --bare . ../served/team/pi-goal.git; git -C ../served/team/pi-goal.git update-server-info`)
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(s.Dir, "served"))))
	defer server.Close()
	install(s, server.URL+"/team/pi-goal.git")

	assert.True(t, verifies(s))
}

func TestInstallFromThePackage(t *testing.T) {
	s := newUser(t)
	// The other platforms take minutes to compile from cold, and cannot be run here.
	s.Sh(`make -C ../checkout dist PLATFORMS="$(node -p 'process.platform + "-" + process.arch')"`)
	packages, err := filepath.Glob(filepath.Join(s.Dir, "checkout", "dist", "pi-goal-*.tgz"))
	require.NoError(t, err)
	require.Len(t, packages, 1)
	s.Has(s.Sh("tar -t -f "+packages[0]), "package/CHANGELOG.md", "package/CONTRIBUTING.md", "package/docs/use.md")
	install(s, "npm:pi-goal@file:"+packages[0])
	require.NoError(t, os.RemoveAll(filepath.Join(s.Dir, "checkout")))
	withoutGo(s)

	assert.False(t, verifies(s))
}

func TestMakeRunWithoutAModelOpensTheDemo(t *testing.T) {
	Variation(t)
	s := newUser(t)
	s.Sh("rm ~/.pi/agent/*.json")
	s.Has(s.Sh(`make -s -C "`+pi.Root()+`" -o build run`), "no model configured", "SCRIPTED", "Goal verified and complete", "Goal committed")
}
