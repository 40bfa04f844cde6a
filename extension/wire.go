package extension

import (
	"encoding/json"
	"slices"

	"pi-goal/audit/evaluator"
	"pi-goal/goal"
	"pi-goal/session"
	"pi-goal/view/screen"
)

// The types of this file are the protocol's messages; docs/protocol.md tells when each is sent.

// hello opens a connection, in both directions.
type hello struct {
	Protocol int    `json:"protocol"`
	Version  string `json:"version"`
}

type openParams struct {
	Branch  int    `json:"branch"` // the host's token for this branch of this session
	File    string `json:"file"`   // the session's, which is left out of the fingerprint
	Dir     string `json:"dir"`
	Running bool   `json:"running"`
	// Unfinished says that the branch ends in the middle of the run that wrote its last pi-goal entry.
	Unfinished bool `json:"unfinished"`
	// Moved says that the user came here from another branch of the session.
	Moved bool `json:"moved"`
	// Restarted says that this plugin takes the place of one that died. The user has not opened the session anew.
	Restarted bool `json:"restarted"`
}

// facts holds what the host reports with every request.
type facts struct {
	Meter         session.Meter `json:"meter"`
	ShellReplaced bool          `json:"shellReplaced"`
	// ShellReachable says that the shell tool can be tried even outside a tool call.
	ShellReachable bool `json:"shellReachable"`
}

func (f facts) meter() session.Meter { return f.Meter }

type commandParams struct {
	facts
	Text          string          `json:"text"`
	Dir           string          `json:"dir"`
	Idle          bool            `json:"idle"`
	CanAsk        bool            `json:"canAsk"`
	ToolAvailable bool            `json:"toolAvailable"`
	NoBash        bool            `json:"noBash"` // the worker has another shell tool in place of bash
	Settings      json.RawMessage `json:"settings"`
	// SettingsFiles are where the settings should have come from. A later file wins.
	SettingsFiles []settingsFile `json:"settingsFiles"`
}

type settingsFile struct {
	Path    string `json:"path"`
	Trusted bool   `json:"trusted"` // the host loads no file that it does not trust
}

// orders are what the host must do on receiving a reply.
// The texts for the worker are tagged as exact, because [plugin.masked] has another masker for them.
type orders struct {
	Abort   bool   `json:"abort,omitempty"`
	Refusal string `json:"refusal,omitempty"`                // for the user, who gets the typed text back
	Editor  string `json:"editor,omitempty" secret:"exact"`  // what to give back instead
	Text    string `json:"text,omitempty"`                   // for the user
	Warning string `json:"warning,omitempty"`                // for the user
	Message string `json:"message,omitempty" secret:"exact"` // for the worker
	// IsMarkdown says that a host with a screen should render Text.
	IsMarkdown bool `json:"markdown,omitempty"`
	// Fresh replaces the worker's context. It answers only run/next and run/gate, where the last reply and its results should stay.
	Fresh   string   `json:"fresh,omitempty" secret:"exact"`
	Launch  *launch  `json:"launch,omitempty"`
	Outcome *outcome `json:"outcome,omitempty"`
}

// A launch asks the host to start a run.
type launch struct {
	Prompt  string `json:"prompt,omitempty" secret:"exact"` // the user's message, where one is due
	Message string `json:"message" secret:"exact"`
	// Images are the paths of files to attach to the prompt.
	Images []string `json:"images,omitempty" secret:"exact"`
	// Fresh replaces all of the worker's context that comes before this launch.
	Fresh string `json:"fresh,omitempty" secret:"exact"`
	// The host hands Ticket back once the prompt is on the branch. Only then is
	// the run's event stored, so that rewinding past the prompt drops the goal.
	Ticket int `json:"ticket"`
}

type outcome struct {
	Complete bool   `json:"complete"`
	Text     string `json:"text"`
}

type startParams struct {
	facts
	Ticket int `json:"ticket"` // zero for chat
	// ByExtension says that another extension, and not the user, has started the run.
	ByExtension bool `json:"byExtension"`
	// Prompt is the message that starts a run without a ticket.
	Prompt string `json:"prompt"`
}

type gateParams struct {
	facts
	Calls []finishedCall `json:"calls"`
	// Prolonged says that the worker had ended its turn, and another extension has made it go on.
	Prolonged bool `json:"prolonged"`
	// Context is given only where the host can empty the context before the next request.
	Context contextSize `json:"context"`
}

// A finishedCall is a [goal.Call] as the host reports it.
type finishedCall struct {
	Tool    string       `json:"tool"`
	Digest  string       `json:"digest"`
	Time    goal.Seconds `json:"seconds"`
	Refusal string       `json:"refusal,omitempty"`
	Sleeps  bool         `json:"sleeps,omitempty"`
}

func (p gateParams) calls() []goal.Call {
	calls := make([]goal.Call, len(p.Calls))
	for i, call := range p.Calls {
		calls[i] = goal.Call(call)
	}
	return calls
}

// A contextSize is a [goal.ContextSize] as the host reports it.
type contextSize struct {
	Tokens int `json:"tokens"`
	Window int `json:"window"`
}

type toolsParams struct {
	facts
	Calls []writingCall `json:"calls"`
}

// A writingCall is one of the worker's calls that may change files.
type writingCall struct {
	Path string `json:"path,omitempty"` // the one file that it writes
	Text string `json:"text,omitempty"` // or else the text of its arguments, such as a command
}

type endParams struct {
	facts
	Normal  bool   `json:"normal"` // the worker ended its turn, and no message is queued
	Error   string `json:"error"`
	Replied bool   `json:"replied"`
}

type settledParams struct {
	facts
	Aborted bool `json:"aborted"`
}

type outputParams struct {
	// Text is the end of what the running command has printed so far. It begins at the start of a line.
	Text string `json:"text"`
}

type toolParams struct {
	facts
	Arguments json.RawMessage `json:"arguments"`
}

type toolResult struct {
	Text    string `json:"text" secret:"exact"` // it passes the host's hooks, and holds no output that is not masked
	IsError bool   `json:"isError"`
	// Shown is for the user, in place of Text. It is empty if a card says it all.
	Shown string `json:"shown"`
}

// An entryPage is one page of a branch's pi-goal entries.
type entryPage struct {
	Entries []session.Entry `json:"entries"`
	More    bool            `json:"more"`
	Severed bool            `json:"severed"`
	Meter   session.Meter   `json:"meter"` // at the branch's end
}

// A display is the screen, and what the host must do until the next one.
type display struct {
	screen.Screen
	HasGoal  bool `json:"hasGoal"`            // the tool must be active
	Watch    bool `json:"watch"`              // runs must be reported
	ReadOnly bool `json:"readOnly,omitempty"` // the worker's tools that write files must be blocked
	Fresh    bool `json:"fresh,omitempty"`    // a gate after a reply's calls should give the context's size
	// ReportTools asks for run/tools before the tools of each reply run.
	ReportTools bool `json:"reportTools,omitempty"`
	// Deadline is when the host must abort the run, in Unix milliseconds. It is zero if there is none.
	Deadline int64 `json:"deadline,omitempty"`
}

func (d display) equal(other display) bool {
	return d.Status == other.Status &&
		d.Told == other.Told &&
		d.HasGoal == other.HasGoal &&
		d.Watch == other.Watch &&
		d.ReadOnly == other.ReadOnly &&
		d.Fresh == other.Fresh &&
		d.ReportTools == other.ReportTools &&
		d.Deadline == other.Deadline &&
		slices.Equal(d.Panel, other.Panel)
}

type modelList struct {
	Current string            `json:"current"`
	Models  []evaluator.Model `json:"models"` // those that have credentials
}

// A dialog is a question for the user.
type dialog struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}
