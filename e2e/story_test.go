// These tests run real Pi with the real plugin against a scripted model. This
// file is the runner on which each of them is told.
package e2e_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
)

// patience bounds a story that has gone wrong. No story asserts a speed with it.
const patience = 3 * time.Minute

// The project has one bug, and one test that shows it.
const (
	buggy    = "exports.sum = (a, b) => a - b;\n"
	fixed    = "exports.sum = (a, b) => a + b;\n"
	testFile = "test/sum.test.js"
	testBody = "const assert = require('node:assert');\nconst { sum } = require('../src/sum.js');\n\nassert.equal(sum(2, 3), 5, 'sum(2, 3) should be 5');\n"
	check    = "node " + testFile
	checked  = `/goal --check "` + check + `" `
)

var (
	fix   = Write("src/sum.js", fixed)
	audit = Goal("audit")
	done  = Say("Done.")
)

func TestMain(m *testing.M) { pi.RunTests(m.Run) }

type story struct {
	*testing.T
	*pi.Sandbox
	ctx    context.Context //nolint:containedctx // the story's deadline
	server *Server
	client *pi.Client
	heard  int // events before the latest thing typed
}

func tell(t *testing.T) *story {
	t.Helper()
	t.Parallel()
	return newStory(t)
}

func newStory(t *testing.T) *story {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), patience)
	s := &story{T: t, ctx: ctx, server: Start()}
	var err error
	s.Sandbox, err = pi.NewSandbox(t.TempDir(), s.server)
	require.NoError(t, err)
	t.Cleanup(func() {
		s.quit()
		cancel()
		s.server.Close()
	})
	s.files("src/sum.js", buggy, testFile, testBody, "package.json", `{"scripts": {"test": "`+check+`"}}`, ".gitignore", "*.log\n")
	require.NoError(t, s.Commit(ctx))
	return s
}

// Setting the scene.

func (s *story) files(namesAndContents ...string) {
	for i := 0; i < len(namesAndContents); i += 2 {
		require.NoError(s, pi.WriteFiles(s.Project, map[string]string{namesAndContents[i]: namesAndContents[i+1]}))
	}
}

func (s *story) sh(script string) string {
	out, err := s.Shell(s.ctx, script)
	require.NoError(s, err)
	return out
}

func (s *story) settings(settings Fields) { require.NoError(s, s.Configure(settings)) }

// extension loads one of testdata/extensions beside pi-goal.
func (s *story) extension(name string) {
	s.Args = append(s.Args, "-e", filepath.Join(pi.Root(), "e2e", "testdata", "extensions", name+".ts"))
}

// worker scripts the next replies; after them it says "Done."
func (s *story) worker(replies ...Script) { s.server.Play(Worker, InTurn(append(replies, done)...)) }

// evaluator scripts the next replies; the last is repeated.
func (s *story) evaluator(replies ...Script) { s.server.Play(Evaluator, InTurn(replies...)) }

// held keeps a reply back. reached waits for its request, and release lets it go.
func (s *story) held(then Script) (script Script, reached, release func()) {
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
		case <-s.ctx.Done():
			require.FailNow(s, "the held request never came")
		}
	}
	return script, reached, func() { close(released) }
}

// What the user does.

func (s *story) open(args ...string) {
	s.quit()
	var err error
	s.client, err = s.Start(s.ctx, args...)
	s.heard = 0
	require.NoError(s, err)
}

func (s *story) pi() *pi.Client {
	if s.client == nil {
		s.open()
	}
	return s.client
}

func (s *story) quit() {
	if s.client != nil {
		s.client.Close()
		for _, event := range s.client.Events() {
			assert.NotEqual(s, "extension_error", event.Get("type").Str, event.Raw)
		}
		s.client = nil
	}
}

func (s *story) start(text string) {
	s.heard = len(s.pi().Events())
	require.NoError(s, s.pi().Type(s.ctx, text))
}

// startAside does not even wait for the command to return.
func (s *story) startAside(text string) {
	s.heard = len(s.pi().Events())
	require.NoError(s, s.pi().Write(Fields{"type": "prompt", "message": text}))
}

func (s *story) settle() { require.NoError(s, s.pi().Settle(s.ctx)) }

// send types text, waits for the end of what follows, and returns what the user was told.
func (s *story) send(text string) string {
	s.start(text)
	s.settle()
	return s.told()
}

func (s *story) call(command string, fields Fields) gjson.Result {
	data, err := s.pi().Call(s.ctx, command, fields)
	require.NoError(s, err)
	return data
}

func (s *story) esc() { s.call("abort", nil) }

// answer replies to the next dialog.
func (s *story) answer(method string, reply Fields) gjson.Result {
	dialog := s.await(func(e gjson.Result) bool { return e.Get("method").Str == method })
	reply["type"], reply["id"] = "extension_ui_response", dialog.Get("id").Str
	require.NoError(s, s.pi().Write(reply))
	return dialog
}

func (s *story) headless(args ...string) (stdout, stderr string, code int) {
	return s.run(s.Pi(s.ctx, args...))
}

func (s *story) cli(args ...string) (stdout, stderr string, code int) {
	return s.run(s.Command(s.ctx, pi.Binary(), args...))
}

func (s *story) run(cmd *exec.Cmd) (stdout, stderr string, code int) {
	var out, errOut strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &errOut
	_ = cmd.Run() // The exit code tells.
	return out.String(), errOut.String(), cmd.ProcessState.ExitCode()
}

func (s *story) signalPlugin(signal syscall.Signal) {
	var plugins []int
	s.eventually("a plugin runs", func() bool { plugins = s.pi().Plugins(s.ctx); return len(plugins) == 1 })
	require.NoError(s, pi.Signal(plugins[0], signal))
}

// What can be seen.

func (s *story) await(matches func(gjson.Result) bool) gjson.Result {
	event, err := s.pi().Await(s.ctx, s.heard, matches)
	require.NoError(s, err, "the user was told: %s", s.told())
	return event
}

// sees waits until text is shown to the user.
func (s *story) sees(text string) {
	s.await(func(e gjson.Result) bool {
		return e.Get("type").Str == "extension_ui_request" && strings.Contains(e.Raw, text)
	})
}

func (s *story) eventually(what string, holds func() bool) {
	for !holds() {
		require.NoError(s, s.ctx.Err(), what)
		time.Sleep(10 * time.Millisecond)
	}
}

func (s *story) shown(from int, method, key string) (all []string) {
	for _, event := range s.pi().Events()[from:] {
		if event.Get("method").Str == method {
			all = append(all, event.Get(key).String())
		}
	}
	return all
}

func last[T any](all []T) (zero T) {
	if len(all) == 0 {
		return zero
	}
	return all[len(all)-1]
}

func (s *story) told() string       { return strings.Join(s.shown(s.heard, "notify", "message"), "\n") }
func (s *story) givenBack() string  { return last(s.shown(s.heard, "set_editor_text", "text")) }
func (s *story) statusLine() string { return last(s.shown(0, "setStatus", "statusText")) }
func (s *story) panel() string      { return last(s.shown(0, "setWidget", "widgetLines")) }

func (s *story) sessionFile() string { return s.call("get_state", nil).Get("sessionFile").Str }

// goal is what the command-line tool reads from the session file.
func (s *story) goal() gjson.Result {
	var args []string
	if s.client != nil {
		args = []string{s.sessionFile()}
	}
	g, err := s.Goal(s.ctx, args...)
	require.NoError(s, err)
	return g
}

func (s *story) get(path string) string { return s.goal().Get(path).String() }

// entries returns the session file's entries that a gjson query selects.
func (s *story) entries(query string) []gjson.Result {
	content, err := os.ReadFile(s.sessionFile())
	require.NoError(s, err)
	return gjson.GetBytes(content, "..#("+query+")#").Array()
}

func (s *story) requests(role Role) []Request { return s.server.Requests(role) }
func (s *story) dossier() string {
	require.NotEmpty(s, s.requests(Evaluator), "the evaluator was never asked: %s", s.told())
	return last(s.requests(Evaluator)).Dossier()
}

// results returns the tool results in the worker's latest request.
func (s *story) results() []string { return last(s.requests(Worker)).Texts("tool") }

// What must hold.

func (s *story) isComplete() {
	s.Helper()
	require.Equal(s, "complete", s.get("state"), s.get("@ugly"))
}

func (s *story) stopped(reason string) {
	s.Helper()
	g, state := s.goal(), "active"
	if reason == "user" || reason == "budget_exhausted" {
		state = "paused"
	}
	require.Equal(s, state+" "+reason, g.Get("state").Str+" "+g.Get("stop.reason").Str, g.Get("@ugly").Raw)
	if s.client != nil {
		s.call("get_state", nil) // Whatever the plugin has shown is out by then.
		s.eventually("the way on is shown", func() bool { return strings.Contains(s.panel(), "next: ") })
	}
}

func (s *story) asked(worker, evaluator int) {
	s.Helper()
	assert.Equal(s, [2]int{worker, evaluator}, [2]int{len(s.requests(Worker)), len(s.requests(Evaluator))}, "requests of the worker and the evaluator")
}

func (s *story) tasksAre(states string) {
	s.Helper()
	var all []string
	for _, task := range s.goal().Get("tasks").Array() {
		all = append(all, task.Get("id").Str+":"+task.Get("state").Str)
	}
	assert.Equal(s, states, strings.Join(all, " "))
}

func (s *story) has(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		assert.Contains(s, text, part)
	}
}

func (s *story) lacks(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		assert.NotContains(s, text, part)
	}
}

// fileTask is finished once the file of its name exists.
func fileTask(id string, dependsOn ...string) Fields {
	return Fields{"id": id, "title": "Write " + id, "check": "test -f " + id + ".txt", "depends_on": dependsOn}
}

func plan(tasks ...Fields) Call { return Goal("plan", "tasks", tasks) }

func finish(id string) Script { return Do(Write(id+".txt", id), Goal("done", "id", id)) }
