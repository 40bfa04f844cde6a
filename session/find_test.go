// A folder's sessions are found by whichever path it was entered.
package session_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testenv"
	"pi-goal/session"
)

// sessionOf writes a session where Pi does when it is started in dir.
func sessionOf(p testenv.Project, dir string) string {
	agent := filepath.Join(os.Getenv("HOME"), "agent")
	p.Setenv("PI_CODING_AGENT_DIR", agent)
	p.Setenv("PI_CODING_AGENT_SESSION_DIR", "")
	header, err := json.Marshal(map[string]string{"type": "session", "cwd": dir})
	require.NoError(p, err)
	slug := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimPrefix(dir, "/"))
	name := filepath.Join("sessions", "--"+slug+"--", "a.jsonl")
	p.At(agent).Write(name, string(header))
	return filepath.Join(agent, name)
}

func TestSessionsAreFoundThroughALink(t *testing.T) {
	p := testenv.NewProject(t, "")
	link := p.Dir + "-link"
	if err := os.Symlink(p.Dir, link); err != nil {
		t.Skipf("no link can be made here: %v", err)
	}
	if _, err := os.Readlink(link); err != nil {
		t.Skipf("no link can be read here: %v", err)
	}
	want := []string{sessionOf(p, p.Dir), sessionOf(p, link)}
	sessionOf(p, p.Dir+"-other")

	for _, below := range []bool{false, true} {
		files, err := session.Files(link, below)
		require.NoError(t, err)
		assert.ElementsMatch(t, want, files)
	}
}

func TestSessionsAreFoundInAnotherLetterCase(t *testing.T) {
	p := testenv.NewProject(t, "")
	p.NeedsDiskThatIgnoresCase()
	want := sessionOf(p, p.Dir)

	files, err := session.Files(filepath.Join(p.Dir, "../PROJECT"), false)
	require.NoError(t, err)
	assert.Equal(t, []string{want}, files)
}
