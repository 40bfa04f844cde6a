// The runner for this package's stories: a real workspace and a real shell,
// with a host whose evaluator says what the story tells it to.
package audit_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pi-goal/audit"
	"pi-goal/audit/evaluator"
	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/goal/task"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/scratch"
	"pi-goal/internal/workspace/store"
	"pi-goal/view"
)

func TestMain(m *testing.M) {
	// Each case of a property starts git dozens of times. make soak asks for more cases.
	_ = flag.Set("rapid.checks", "30")
	testenv.Main(m)
}

// The project has one bug, and one test that shows it.
const (
	buggy    = "exports.sum = (a, b) => a - b;\n"
	fixed    = "exports.sum = (a, b) => a + b;\n"
	testFile = "test/sum.test.js"
	testBody = "const { sum } = require('../sum.js');\nassert.equal(sum(2, 3), 5);\n"
	// check has the same outcome as running the test, and is much faster.
	check = "grep -q 'a + b' sum.js"
)

// A fakeHost records what it is asked.
type fakeHost struct {
	commands []audit.Command
	requests []evaluator.Request
	talk     audit.Talk
	steps    []evaluator.PastCall
	window   int
	// evaluator answers each request. If it is nil, everything is approved.
	evaluator func(evaluator.Request) evaluator.Reply
	// blocked is a command that the permission gate refuses.
	blocked string
	// redact is what another extension does to the output of the shell tool. It may be nil.
	redact func(string) string
}

func (h *fakeHost) Run(ctx context.Context, command audit.Command) (audit.Result, error) {
	h.commands = append(h.commands, command)
	if h.blocked != "" && command.Gated && strings.Contains(command.Script, h.blocked) {
		return audit.Result{Problem: "Blocked by the gate"}, nil
	}
	limited, cancel := context.WithTimeout(ctx, command.Timeout.Duration())
	defer cancel()
	cmd := exec.CommandContext(limited, "bash", "-c", command.Script)
	cmd.Dir = command.Dir
	cmd.WaitDelay = 100 * time.Millisecond
	out, err := cmd.CombinedOutput()
	if errors.Is(limited.Err(), context.DeadlineExceeded) {
		return audit.Result{Problem: "Command timed out", Output: string(out)}, nil
	}
	if cmd.ProcessState == nil {
		return audit.Result{}, err
	}
	result := audit.Result{Exit: new(cmd.ProcessState.ExitCode()), Output: string(out)}
	if h.redact != nil && command.Gated {
		result.Filtered = new(h.redact(result.Output))
	}
	return result, nil
}

func (h *fakeHost) Model(context.Context, string) (evaluator.Model, error) {
	return evaluator.Model{Name: "fake/judge", Window: h.window, MaxOutput: 4000}, nil
}

func (h *fakeHost) Complete(_ context.Context, request evaluator.Request) (evaluator.Reply, error) {
	h.requests = append(h.requests, request)
	if h.evaluator == nil {
		return rule(ruling.Yes)(request), nil
	}
	return h.evaluator(request), nil
}

func (h *fakeHost) Talk(context.Context) (audit.Talk, error) { return h.talk, nil }

func (h *fakeHost) Calls(context.Context, int, int) ([]evaluator.PastCall, error) {
	return h.steps, nil
}

var toRuleOn = regexp.MustCompile(`(?m)^\[([RF]\d+)\]`)

// rule gives every requirement and finding the same answer. As the reader of a part, it reports nothing.
func rule(met ruling.Met) func(evaluator.Request) evaluator.Reply {
	return func(request evaluator.Request) evaluator.Reply {
		if request.Tools[0].Name == "report" {
			return callTool("report", `{"defects": []}`)
		}
		var rulings []string
		for _, id := range toRuleOn.FindAllStringSubmatch(request.Messages[0].Text, -1) {
			rulings = append(rulings, fmt.Sprintf(`{"id": %q, "met": %q, "reason": "Because.", "cites": ["history"]}`, id[1], met))
		}
		return callTool("verdict", `{"summary": "Ruled.", "rulings": [`+strings.Join(rulings, ",")+`]}`)
	}
}

func callTool(name, arguments string) evaluator.Reply {
	call := evaluator.ToolCall{ID: "call", Name: name, Arguments: json.RawMessage(arguments)}
	return evaluator.Reply{Calls: []evaluator.ToolCall{call}, Raw: json.RawMessage("{}")}
}

// lookThenApprove makes the given tool calls, each a name and its arguments, one a turn.
func lookThenApprove(calls ...[2]string) func(evaluator.Request) evaluator.Reply {
	return func(request evaluator.Request) evaluator.Reply {
		turn := len(request.Messages) / 2
		if turn < len(calls) {
			return callTool(calls[turn][0], calls[turn][1])
		}
		return rule(ruling.Yes)(request)
	}
}

type story struct {
	testenv.Folder
	t     require.TestingT
	host  *fakeHost
	files *store.Store
	copy  *scratch.Scratch
	goal  *goal.Goal

	atRunEnd      bool // the audit takes place outside a tool call
	shellReplaced bool
	// leftovers is what an earlier goal hands on to the one that is set.
	leftovers suites.Leftovers
}

// newStory makes the project, with one commit.
func newStory(t require.TestingT, parent string) *story {
	s := &story{Folder: testenv.NewFolder(t, parent), t: t, host: &fakeHost{window: 200_000}}
	s.Write("sum.js", buggy, testFile, testBody, ".gitignore", "*.log\n")
	s.Sh("git init -q -b main . && git add -A && git commit -qm start")
	return s
}

func tell(t *testing.T) *story {
	t.Helper()
	t.Parallel()
	return newStory(t, t.TempDir())
}

func checks(commands ...string) goal.Contract { return goal.Contract{Checks: commands} }
func protects(globs ...string) goal.Contract  { return goal.Contract{Protect: globs} }

// set sets a goal with the given terms, and the defaults for the rest. A story that is about suites must name them.
func (s *story) set(contract goal.Contract) {
	defaults := goal.DefaultContract()
	contract.MaxRounds = defaults.MaxRounds
	if contract.CheckTimeout == 0 {
		contract.CheckTimeout = defaults.CheckTimeout
	}
	if contract.Suite == nil {
		contract.Suite = []string{goal.SuiteNone}
	}
	if contract.Objective == "" {
		contract.Objective = "Fix sum"
	}
	ctx := context.Background()
	s.files = store.Of(workspace.Open(s.Dir, ""))
	s.copy = scratch.Of(s.files.Folder)
	event := goal.Set{Contract: contract, Dir: s.Dir, Secrets: s.files.KeepSecrets(ctx)}
	base, err := s.files.Keep(ctx, audit.Pins(s.files, contract))
	if err != nil {
		event.Baseline.Problem = err.Error()
	} else {
		event.Baseline = timeline.Files{Kept: base.ID, FileState: hashes.FileState{Fingerprint: base.Fingerprint, Commit: s.files.Commit(ctx)}}
	}
	event.Inherited = audit.Inherit(ctx, s.files, s.leftovers, base, base)
	if contract.FindsSuites() {
		event.Found = audit.FindSuites(ctx, s.files, base, contract.Checks)
	}
	s.apply(event)
}

func (s *story) apply(event goal.Event) {
	var err error
	s.goal, err = goal.Apply(s.goal, event, time.Now())
	require.NoError(s.t, err)
}

func (s *story) auditor() *audit.Auditor {
	return &audit.Auditor{
		Goal:          s.goal.Clone(),
		Workspace:     s.files,
		Repository:    s.files.Repository(),
		Copier:        s.copy,
		Host:          s.host,
		Masker:        s.files.Masker(context.Background(), s.goal.Origin.Secrets),
		InToolCall:    !s.atRunEnd,
		ShellReplaced: s.shellReplaced,
		Progress:      func(string) {},
		Now:           time.Now,
		Sleep:         func(context.Context, time.Duration) {},
	}
}

func (s *story) fix()                 { s.Write("sum.js", fixed) }
func (s *story) offer(command string) { s.apply(goal.Offered{Check: command}) }

func (s *story) plan(one task.Spec) { s.apply(goal.Planned{Tasks: []task.Spec{one}}) }

func (s *story) done(id string) goal.TaskChecked {
	task, err := s.goal.Workable(id)
	require.NoError(s.t, err)
	event, err := s.auditor().Verify(context.Background(), task, "")
	require.NoError(s.t, err)
	s.apply(event)
	return event
}

// start simulates the worker's call of the start action.
func (s *story) start(commands ...string) goal.TestedBefore {
	event, err := s.auditor().TestBefore(context.Background(), commands, "")
	require.NoError(s.t, err)
	s.apply(event)
	return event
}

// runsCommand is a call of the worker's own shell tool.
func (s *story) runsCommand(script string) {
	s.Sh(script)
	s.host.talk.OtherCalls++
}

func (s *story) stateOf(id string) task.State {
	one, err := s.goal.Tasks.Find(id)
	require.NoError(s.t, err)
	return s.goal.Tasks.StateOf(one)
}

func (s *story) audit() goal.Audited {
	event, err := s.auditor().Audit(context.Background())
	require.NoError(s.t, err)
	s.apply(event)
	return event
}

// passes audits, requires a pass, and returns the findings' texts.
func (s *story) passes() string {
	event := s.audit()
	require.Equal(s.t, ruling.Pass, event.Verdict, "%s %s %s", view.UnmetInWords(event.Unmet()), event.Error, s.gaps())
	var texts []string
	for _, finding := range event.Ruling.Findings {
		texts = append(texts, finding.Text)
	}
	return strings.Join(texts, "\n")
}

// leavesGaps audits until the worker is no longer asked for a command. It requires that nothing but gaps prevents a pass, and returns them.
func (s *story) leavesGaps() string {
	event := s.audit()
	if event.Proof.AsksForCommand {
		event = s.audit()
	}
	require.True(s.t, event.FailsOnlyForGaps(), "%s: %s %s", event.Verdict, view.UnmetInWords(event.Unmet()), event.Error)
	return s.gaps()
}

// asksForCommand audits, requires that the worker is asked for a command, and returns what it is told.
func (s *story) asksForCommand() string {
	s.failsByCode()
	require.True(s.t, s.goal.Audits.Last.Proof.AsksForCommand)
	return s.reply(*s.goal.Audits.Last)
}

// failsByCode audits, requires a failure that cost no evaluator call, and returns what is unmet.
func (s *story) failsByCode() string {
	asked := len(s.host.requests)
	event := s.audit()
	require.Equal(s.t, ruling.Fail, event.Verdict)
	require.Len(s.t, s.host.requests, asked, "the evaluator was asked")
	return strings.Join(view.UnmetInWords(event.Unmet()), "\n")
}

func (s *story) dossier() string {
	require.NotEmpty(s.t, s.host.requests, "the evaluator was never asked")
	return s.host.requests[len(s.host.requests)-1].Messages[0].Text
}

// sentToEvaluator returns all text that has left for the evaluator's provider.
func (s *story) sentToEvaluator() string {
	var all strings.Builder
	for _, request := range s.host.requests {
		for _, message := range request.Messages {
			all.WriteString(message.Text + "\n")
		}
	}
	return all.String()
}

// runsOf counts the commands that the host ran and that hold part.
func (s *story) runsOf(part string) int {
	runs := 0
	for _, command := range s.host.commands {
		if strings.Contains(command.Script, part) {
			runs++
		}
	}
	return runs
}

var undoCommand = regexp.MustCompile(`with:\n(.*)`)

// followAdvice runs each command that a failed audit suggests.
func (s *story) followAdvice(unmet string) {
	for _, match := range undoCommand.FindAllStringSubmatch(unmet, -1) {
		s.Sh(match[1])
	}
}

func (s *story) rebaseline() {
	base, err := s.files.Keep(context.Background(), audit.Pins(s.files, s.goal.Contract))
	require.NoError(s.t, err)
	s.apply(goal.Edited{Contract: s.goal.Contract, Rebaseline: base.ID})
}

// pull brings a commit that a colleague made, by the given script, in another clone.
func (s *story) pull(script string) {
	s.Sh("rm -rf ../other; git clone -q . ../other; (cd ../other; " + script + "; git add -A; git commit -qm theirs); git pull -q ../other main")
}
