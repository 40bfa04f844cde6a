// How the bridge runs a command beside other extensions: its exit code, its output, and what a permission gate sees.
package e2e_test

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

// drivingShell starts a story that sends shell/run itself, after the worker has made one tool call.
func drivingShell(t *testing.T, extensions string, env ...string) *Story {
	t.Helper()
	s := tell(t)
	for name := range strings.FieldsSeq("shell-driver " + extensions) {
		s.Extension(name)
	}
	s.Env = append(s.Env, env...)
	s.Worker(Do(Use("keep", Fields{})))
	s.Send("Call the tool")
	return s
}

// shellRun returns the result of the first command. Those of the rest, which run at the same time, are under "others".
func shellRun(s *Story, commands ...Fields) gjson.Result {
	params, err := json.Marshal(commands)
	require.NoError(s, err)
	return gjson.Parse(s.Send("/shell " + string(params)))
}

// bothWays runs a test with a command that goes through the bash tool, and then with one that runs in the local shell.
func bothWays(t *testing.T, test func(s *Story, gated bool)) {
	t.Helper()
	s := drivingShell(t, "")
	for _, gated := range []bool{true, false} {
		t.Log("gated:", gated)
		s.Sh("rm -f child.log")
		test(s, gated)
	}
}

func TestTheExitCodeComesFromOneRunOfTheCommand(t *testing.T) {
	t.Parallel()
	for _, extensions := range []string{"", "redactor", "false-result", "drawn-bash false-result", "remote-bash", "remote-bash redactor"} {
		t.Run(extensions, func(t *testing.T) {
			Variation(t, "false-result", "remote-bash redactor")
			s := drivingShell(t, extensions)
			endings := map[string]string{"true": "0", "exit 3": "3", "exec sh -c 'exit 4'": "4", "trap : EXIT; false # why": "1"}
			for script, exit := range endings {
				result := shellRun(s, Fields{"script": "echo ran >>runs.log; echo printed >&2; " + script})
				assert.Equal(t, exit, result.Get("exit").Raw, script)
				assert.Equal(t, "printed\n", result.Get("output").Str, script)
			}
			assert.Equal(t, strconv.Itoa(len(endings)), s.Sh("grep -c ran runs.log"))
		})
	}
}

func TestACommandThatDoesNotEndHasNoExitCode(t *testing.T) {
	s := drivingShell(t, "false-result")
	result := shellRun(s, Fields{"script": "sleep 600", "timeout": 1})
	assert.Equal(t, "null", result.Get("exit").Raw)
	assert.GreaterOrEqual(t, result.Get("seconds").Num, 1.0)
	assert.False(t, result.Get("refused").Bool())
}

func TestAShellThatIsNotBashGivesExitCodes(t *testing.T) {
	s := drivingShell(t, "false-result")
	s.Settings(Fields{"shellPath": "/bin/sh"})
	s.Open()
	s.Worker(Do(Use("keep", Fields{})))
	s.Send("Call the tool")
	result := shellRun(s, Fields{"bare": Fields{"script": "exit $CODE", "env": Fields{"CODE": "3"}}})
	assert.Equal(t, "3", result.Get("exit").Raw)
}

func TestARedCheckBlocksBesideOtherExtensions(t *testing.T) {
	t.Parallel()
	for _, extension := range []string{"redactor", "false-result", "drawn-bash", "remote-bash", "shortener"} {
		t.Run(extension, func(t *testing.T) {
			Variation(t, "false-result")
			s := tell(t)
			s.Extension(extension)
			s.Worker(Do(Audit), Do(Fix, Audit))
			s.Send(`/goal --suite none --check "` + Check + ` || exit 7" Fix it`)
			s.Has(s.Results()[0], "exit 7")
			s.IsComplete()
			s.Asked(3, 1)
		})
	}
}

func TestAGateSeesTheBareCommand(t *testing.T) {
	s := drivingShell(t, "allow-list redactor", "ALLOWED=echo", "KEPT=old")
	echo := `echo "$KEPT,$ADDED,$BASH_ENV"`
	with := func(value string) Fields {
		return Fields{"script": "export KEPT ADDED\n" + echo, "bare": Fields{"script": echo, "env": Fields{"KEPT": value, "ADDED": value}}}
	}
	result := shellRun(s, with("a"), with("b"), Fields{"script": echo})
	assert.Equal(t, "a,a,\n", result.Get("output").Str)
	assert.JSONEq(t, `["b,b,\n", "old,,\n"]`, result.Get("others.#.output").Raw)

	local := with("c")
	local["gated"] = false
	assert.Equal(t, "c,c,\n", shellRun(s, local).Get("output").Str)
}

func TestAGateSeesNoAdditionForADrawnBash(t *testing.T) {
	s := drivingShell(t, "drawn-bash allow-list redactor", "ALLOWED=echo")
	result := shellRun(s, Fields{"script": "echo whole", "bare": Fields{"script": "echo bare"}})
	assert.Equal(t, "0", result.Get("exit").Raw)
	assert.Equal(t, "whole\n", result.Get("output").Str)
}

func TestTheUsersBashEnvIsStillRead(t *testing.T) {
	s := drivingShell(t, "false-result", "BASH_ENV=./startup.sh")
	s.Files("startup.sh", "echo read; greet() { echo hello; }")
	assert.Equal(t, "read\nhello\n./startup.sh\n", shellRun(s, Fields{"script": "greet; echo $BASH_ENV"}).Get("output").Str)
}

func TestARefusalIsToldApartFromASlowCommand(t *testing.T) {
	s := drivingShell(t, "slow-refusal", "REFUSE_AFTER=1200")
	result := shellRun(s, Fields{"script": "touch ran.log", "timeout": 1})
	assert.JSONEq(t, `[null, true, 0, "The user refused that"]`, result.Get("[exit,refused,seconds,problem]").Raw)
	assert.NoFileExists(t, s.Project+"/ran.log")
}

func TestAChangedOutputIsGivenBesideTheWholeOne(t *testing.T) {
	s := drivingShell(t, "redactor")
	assert.False(t, shellRun(s, Fields{"script": "echo plain; false"}).Get("filtered").Exists())
	assert.JSONEq(t, `["a s3cret\n", "a [redacted]\n"]`, shellRun(s, Fields{"script": "echo a s3cret; false"}).Get("[output,filtered]").Raw)

	// The redactor is shown only the last 2,000 lines.
	result := shellRun(s, Fields{"script": "echo s3cret; seq 5000"})
	assert.True(t, strings.HasPrefix(result.Get("output").Str, "s3cret\n1\n2\n"))
	s.Has(result.Get("filtered").Str, "\n5000\n")
	s.Lacks(result.Get("filtered").Str, "s3cret")
}

func TestAVeryLongOutputIsLeftInAFile(t *testing.T) {
	bothWays(t, func(s *Story, gated bool) {
		result := shellRun(s, Fields{"script": `printf first; head -c 9000000 /dev/zero | tr '\0' x; echo last`, "gated": gated})
		assert.True(s, result.Get("cut").Bool())
		assert.True(s, strings.HasSuffix(result.Get("output").Str, "xlast\n"))
		whole, err := os.ReadFile(result.Get("file").Str)
		require.NoError(s, err)
		assert.Equal(s, "firstlast\n", strings.ReplaceAll(string(whole), "x", ""))
	})
}

// waitsWithChild runs until it is killed, and writes down the process id of its child.
const waitsWithChild = "sleep 600 & echo $! >child.log; wait"

// awaitEnd waits until a process has ended. Its parent need not have collected it.
func awaitEnd(s *Story, pid string) {
	s.Eventually("the process has ended", func() bool { return s.Sh("ps -o stat= -p "+pid+" | grep -v Z || true") == "" })
}

func TestARunnerThatWaitsIsEndedAtItsPrompt(t *testing.T) {
	bothWays(t, func(s *Story, gated bool) {
		run := func(script string) Fields {
			return Fields{"script": script, "gated": gated, "prompts": []string{"Waiting for file changes"}}
		}
		result := shellRun(s,
			run(`printf '3 passed\nWaiting for \033[1mfile\033[0m changes\npress q\n'; `+waitsWithChild),
			run("echo Waiting for file changes; seq 20; sleep 3"))
		assert.JSONEq(s, `[null, true]`, result.Get("[exit,waiting,problem]").Raw)
		s.Has(result.Get("output").Str, "3 passed", "press q")
		awaitEnd(s, s.Sh("cat child.log"))
		assert.Equal(s, "0", result.Get("others.0.exit").Raw, "a prompt that more output follows ends nothing")
	})
}

func TestACancelledCommandEndsWithItsChildren(t *testing.T) {
	bothWays(t, func(s *Story, gated bool) {
		params, err := json.Marshal(Fields{"script": waitsWithChild, "gated": gated, "timeout": 600})
		require.NoError(s, err)
		s.StartAside("/shell " + string(params))
		s.Eventually("the command runs", func() bool { return s.Sh("test -s child.log && echo yes || true") == "yes" })
		s.Start("/cancel")
		s.Sees("Command aborted")
		awaitEnd(s, s.Sh("cat child.log"))
	})
}

func TestAKeptContextWritesNothingAndIsDroppedOnceItFails(t *testing.T) {
	s := drivingShell(t, "navigate")
	before := len(s.Entries("type"))
	assert.JSONEq(t, `[0, true]`, shellRun(s, Fields{"script": "true"}).Get("[exit,reachable]").Raw)
	assert.Len(t, s.Entries("type"), before)

	for _, leave := range []func(){
		func() { s.Send("/go " + s.Entries(`message.role=="user"`)[0].Get("id").Str) },
		func() { s.Send("/again") },
		func() { s.Call("clone", nil) },
		func() { s.Call("new_session", nil) },
	} {
		leave()
		assert.JSONEq(t, `[null, true, false]`, shellRun(s, Fields{"script": "true"}).Get("[exit,unreachable,reachable,refused]").Raw)
		s.Worker(Do(Use("keep", Fields{})))
		s.Send("Call the tool")
		assert.Equal(t, "0", shellRun(s, Fields{"script": "true"}).Get("exit").Raw)
	}
}
