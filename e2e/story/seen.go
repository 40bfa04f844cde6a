package story

import (
	"os"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "pi-goal/e2e/scripted"
)

// This file is what can be seen: on the screen, in the session file, and in the models' requests.

// Await returns the first of Pi's events since the latest thing typed that matches.
func (s *Story) Await(matches func(gjson.Result) bool) gjson.Result {
	event, err := s.Client().Await(s.Ctx, s.heard, matches)
	require.NoError(s, err, "the user was told: %s", s.Told())
	return event
}

// Sees waits until text is shown to the user.
func (s *Story) Sees(text string) {
	s.Await(func(e gjson.Result) bool {
		return e.Get("type").Str == "extension_ui_request" && strings.Contains(e.Raw, text)
	})
}

// Eventually waits until a condition holds.
func (s *Story) Eventually(what string, holds func() bool) {
	for !holds() {
		require.NoError(s, s.Ctx.Err(), what)
		time.Sleep(10 * time.Millisecond)
	}
}

func (s *Story) shown(from int, method, key string) (all []string) {
	for _, event := range s.Client().Events()[from:] {
		if event.Get("method").Str == method {
			all = append(all, event.Get(key).String())
		}
	}
	return all
}

// Last returns the last element, or zero if there is none.
func Last[T any](all []T) (zero T) {
	if len(all) == 0 {
		return zero
	}
	return all[len(all)-1]
}

// Told returns the cards and notices since the latest thing typed.
func (s *Story) Told() string { return strings.Join(s.shown(s.heard, "notify", "message"), "\n") }

// KindsTold returns the kind of each of those: info, warning or error.
func (s *Story) KindsTold() []string { return s.shown(s.heard, "notify", "notifyType") }

// GivenBack returns what was put into the editor since the latest thing typed.
func (s *Story) GivenBack() string { return Last(s.shown(s.heard, "set_editor_text", "text")) }

// StatusLine returns the goal's part of the footer.
func (s *Story) StatusLine() string { return Last(s.shown(0, "setStatus", "statusText")) }

// Panel returns the panel's lines, as JSON.
func (s *Story) Panel() string { return Last(s.shown(0, "setWidget", "widgetLines")) }

// SessionFile returns the path of the open session.
func (s *Story) SessionFile() string { return s.Call("get_state", nil).Get("sessionFile").Str }

// Goal is what the command-line tool reads from the open session, or else from the project's latest.
func (s *Story) Goal() gjson.Result {
	if s.client == nil {
		return s.readGoal()
	}
	// To start the tool for each question about the same session would be much of a story's time.
	file := s.SessionFile()
	content, err := os.ReadFile(file)
	require.NoError(s, err)
	if _, isKnown := s.goals[string(content)]; !isKnown {
		s.goals = map[string]gjson.Result{string(content): s.readGoal(file)}
	}
	return s.goals[string(content)]
}

func (s *Story) readGoal(args ...string) gjson.Result {
	g, err := s.Sandbox.Goal(s.Ctx, args...)
	require.NoError(s, err)
	return g
}

// Get returns the part of [Story.Goal] that a gjson path selects.
func (s *Story) Get(path string) string { return s.Goal().Get(path).String() }

// Entries returns the session file's entries that a gjson query selects.
func (s *Story) Entries(query string) []gjson.Result {
	content, err := os.ReadFile(s.SessionFile())
	require.NoError(s, err)
	return gjson.GetBytes(content, "..#("+query+")#").Array()
}

// ObjectiveEntry returns the ID of the user's first message.
func (s *Story) ObjectiveEntry() string { return s.Entries(`message.role=="user"`)[0].Get("id").Str }

// Requests returns those of a role so far.
func (s *Story) Requests(role Role) []Request { return s.Server.Requests(role) }

// Dossier returns the first message of the evaluator's latest request.
func (s *Story) Dossier() string {
	require.NotEmpty(s, s.Requests(Evaluator), "the evaluator was never asked: %s", s.Told())
	return Last(s.Requests(Evaluator)).Dossier()
}

// Results returns the tool results in the worker's latest request.
func (s *Story) Results() []string { return Last(s.Requests(Worker)).Texts("tool") }
