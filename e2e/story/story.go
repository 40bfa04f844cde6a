// Package story runs a test in which a user works with the real plugin and a scripted model.
// The host is real Pi in e2e, and a simulated one in transcripts.
package story

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
	"pi-goal/e2e/transcript"
)

// Patience bounds a story that has gone wrong. No story asserts a speed with it.
const Patience = 3 * time.Minute

// A Story is one test, with a project, a home and a model server of its own. Its methods fail the test on an error.
type Story struct {
	*testing.T
	*pi.Sandbox
	Ctx    context.Context //nolint:containedctx // the story's deadline
	Server *Server
	// Transcript is the file in which the story notes what the user does outside the host, if it is set.
	Transcript string

	client *pi.Client
	heard  int // events before the latest thing typed
	// goals holds the last result of Goal, under the content of its session file.
	goals map[string]gjson.Result
}

// New begins a story in the empty folder dir, with a project that has one bug. Every program gets the variables env.
func New(t *testing.T, dir string, env ...string) *Story {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), Patience)
	s := &Story{T: t, Ctx: ctx, Server: Start(), goals: map[string]gjson.Result{}}
	var err error
	s.Sandbox, err = pi.NewSandbox(dir, s.Server)
	require.NoError(t, err)
	t.Cleanup(func() {
		s.Quit()
		cancel()
		s.Server.Close()
	})
	s.Env = append(s.Env, env...)
	s.Files("src/sum.js", Buggy, TestFile, TestBody, "package.json", `{"scripts": {"test": "`+Check+`"}}`, ".gitignore", "*.log\n")
	require.NoError(t, s.Commit(ctx))
	return s
}

func (s *Story) note(heading, text string) {
	if s.Transcript != "" {
		require.NoError(s, transcript.Append(s.Transcript, heading, text))
	}
}

// Files writes files of the project, as the user would.
func (s *Story) Files(namesAndContents ...string) {
	files := map[string]string{}
	var names []string
	for file := range slices.Chunk(namesAndContents, 2) {
		files[file[0]] = file[1]
		names = append(names, file[0])
	}
	s.note("the user writes "+strings.Join(names, ", "), "")
	require.NoError(s, pi.WriteFiles(s.Project, files))
}

// Sh runs a script in the project, and returns its output.
func (s *Story) Sh(script string) string {
	out, err := s.Shell(s.Ctx, script)
	require.NoError(s, err)
	return out
}

// Settings replaces the user's settings, for the next Pi that starts.
func (s *Story) Settings(settings Fields) { require.NoError(s, s.Configure(settings)) }

// CompactsEagerly has Pi compact once a reply has used half a million tokens.
func (s *Story) CompactsEagerly() {
	s.Settings(Fields{"compaction": Fields{"keepRecentTokens": 1, "reserveTokens": 500_000}})
}

// Extension loads one of e2e/testdata/extensions beside pi-goal.
func (s *Story) Extension(name string) {
	s.Args = append(s.Args, "-e", filepath.Join(pi.Root(), "e2e", "testdata", "extensions", name+".ts"))
}

// Beside loads the extension neighbour.ts, as the given kind.
func (s *Story) Beside(kind string) *Story {
	s.Extension("neighbour")
	s.Env = append(s.Env, "NEIGHBOUR="+kind)
	return s
}

// Worker scripts the next replies; after them it says "Done."
func (s *Story) Worker(replies ...Script) { s.Server.Play(Worker, InTurn(append(replies, Done)...)) }

// Evaluator scripts the next replies; the last is repeated.
func (s *Story) Evaluator(replies ...Script) { s.Server.Play(Evaluator, InTurn(replies...)) }

// Held keeps a reply back. reached waits for its request, and release lets it go.
func (s *Story) Held(then Script) (script Script, reached, release func()) {
	asked, released := make(chan struct{}, 100), make(chan struct{})
	script = func(r Request) Reply {
		asked <- struct{}{}
		select {
		case <-released:
		case <-r.Gone:
		}
		return then(r)
	}
	reached = func() {
		select {
		case <-asked:
		case <-s.Ctx.Done():
			require.FailNow(s, "the held request never came")
		}
	}
	return script, reached, func() { close(released) }
}
