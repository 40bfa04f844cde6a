package story

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
)

// This file is what the user does.

// Open quits any Pi that runs, and starts another with the given arguments.
func (s *Story) Open(args ...string) {
	s.Quit()
	var err error
	s.client, err = s.Sandbox.Start(s.Ctx, args...)
	s.heard = 0
	require.NoError(s, err)
}

// Client returns the Pi that runs, and starts one if need be.
func (s *Story) Client() *pi.Client {
	if s.client == nil {
		s.Open()
	}
	return s.client
}

// Quit ends Pi, and fails the test if any extension has thrown an error.
func (s *Story) Quit() {
	if s.client != nil {
		s.client.Close()
		for _, event := range s.client.Events() {
			assert.NotEqual(s, "extension_error", event.Get("type").Str, event.Raw)
		}
		s.client = nil
	}
}

// Start types text, and returns once any run that it starts is going.
func (s *Story) Start(text string) {
	s.heard = len(s.Client().Events())
	require.NoError(s, s.Client().Type(s.Ctx, text))
}

// StartAside does not even wait for the command to return.
func (s *Story) StartAside(text string) {
	s.heard = len(s.Client().Events())
	require.NoError(s, s.Client().Write(Fields{"type": "prompt", "message": text}))
}

// Settle waits until no run is going.
func (s *Story) Settle() { require.NoError(s, s.Client().Settle(s.Ctx)) }

// Send types text, waits for the end of what follows, and returns what the user was told.
func (s *Story) Send(text string) string {
	s.Start(text)
	s.Settle()
	return s.Told()
}

// Call sends one of Pi's RPC commands, and returns the data of its response.
func (s *Story) Call(command string, fields Fields) gjson.Result {
	data, err := s.Client().Call(s.Ctx, command, fields)
	require.NoError(s, err)
	return data
}

// Esc aborts the run.
func (s *Story) Esc() { s.Call("abort", nil) }

// Answer replies to the next dialog, and returns the dialog.
func (s *Story) Answer(method string, reply Fields) gjson.Result {
	dialog := s.Await(func(e gjson.Result) bool { return e.Get("method").Str == method })
	reply["type"], reply["id"] = "extension_ui_response", dialog.Get("id").Str
	require.NoError(s, s.Client().Write(reply))
	return dialog
}

// Restore types /goal restore and agrees. It returns the question.
func (s *Story) Restore(id string) string {
	s.StartAside("/goal restore " + id)
	question := s.Answer("confirm", Fields{"confirmed": true})
	s.Sees("Restored checkpoint " + strings.Fields(id)[0])
	s.AwaitCommand()
	return question.Get("message").Str
}

// AwaitCommand waits until the command that [Story.StartAside] has typed returns, and any run that it has started ends.
func (s *Story) AwaitCommand() {
	s.Await(func(e gjson.Result) bool { return e.Get("type").Str == "response" && e.Get("id").Str == "" })
	s.Settle()
}

// ReachEvaluator types text and returns while the evaluator is thinking. It approves when released.
func (s *Story) ReachEvaluator(text string) (release func()) {
	slow, reached, release := s.Held(Approve)
	s.Evaluator(slow, Approve)
	s.StartAside(text)
	reached()
	return release
}

// Wake has the extension of [Story.Beside] start a run, and waits for its end.
func (s *Story) Wake() {
	s.Start("/wake")
	s.Await(func(e gjson.Result) bool { return e.Get("type").Str == "agent_settled" })
	s.Settle()
}

// Headless runs another Pi to its end.
func (s *Story) Headless(args ...string) (stdout, stderr string, code int) {
	return s.Exec(s.Pi(s.Ctx, args...))
}

// CLI runs the command-line tool.
func (s *Story) CLI(args ...string) (stdout, stderr string, code int) {
	stdout, stderr, code = s.Exec(s.Command(s.Ctx, pi.Binary(), args...))
	s.note(fmt.Sprintf("`pi-goal %s` exits with code %d:", strings.Join(args, " "), code), stdout+stderr)
	return stdout, stderr, code
}

// PassesVerify reports whether the command-line tool accepts the project's latest session.
func (s *Story) PassesVerify(args ...string) bool {
	_, stderr, code := s.CLI(append([]string{"verify"}, args...)...)
	assert.Less(s, code, 2, stderr)
	return code == 0
}

// Exec runs a program to its end.
func (s *Story) Exec(cmd *exec.Cmd) (stdout, stderr string, code int) {
	var out, errOut strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &errOut
	_ = cmd.Run() // The exit code tells.
	return out.String(), errOut.String(), cmd.ProcessState.ExitCode()
}

// SignalPlugin waits until a plugin runs, and sends it a signal. It returns the plugin's process ID.
func (s *Story) SignalPlugin(signal syscall.Signal) int {
	var plugins []int
	s.Eventually("a plugin runs", func() bool { plugins = s.Client().Plugins(s.Ctx); return len(plugins) == 1 })
	require.NoError(s, pi.Signal(plugins[0], signal))
	return plugins[0]
}
