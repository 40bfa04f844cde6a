// How the bridge runs a command beside other extensions: its exit code, its output, and what a permission gate sees.
package e2e_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "pi-goal/e2e/scripted"
)

// drivingShell starts a story that sends shell/run itself, after the worker has made one tool call.
func drivingShell(t *testing.T, extensions string, env ...string) *story {
	t.Helper()
	s := tell(t)
	for name := range strings.FieldsSeq("shell-driver " + extensions) {
		s.extension(name)
	}
	s.Env = append(append(s.Env, "TMPDIR="+s.Dir), env...)
	s.worker(Do(Use("keep", Fields{})))
	s.send("Call the tool")
	return s
}

// shellRun returns the result of the first command. Those of the rest, which run at the same time, are under "others".
func (s *story) shellRun(commands ...Fields) gjson.Result {
	params, err := json.Marshal(commands)
	require.NoError(s, err)
	return gjson.Parse(s.send("/shell " + string(params)))
}

// bothWays runs a test with a command that goes through the bash tool, and with one that runs in the local shell.
func bothWays(t *testing.T, test func(s *story, gated bool)) {
	t.Helper()
	t.Parallel()
	for name, gated := range map[string]bool{"gated": true, "local": false} {
		t.Run(name, func(t *testing.T) { test(drivingShell(t, ""), gated) })
	}
}

func TestTheExitCodeComesFromOneRunOfTheCommand(t *testing.T) {
	t.Parallel()
	for _, extensions := range []string{"", "redactor", "false-result", "drawn-bash false-result", "remote-bash", "remote-bash redactor"} {
		t.Run(extensions, func(t *testing.T) {
			s := drivingShell(t, extensions)
			endings := map[string]string{"true": "0", "exit 3": "3", "exec sh -c 'exit 4'": "4", "trap : EXIT; false # why": "1"}
			for script, exit := range endings {
				result := s.shellRun(Fields{"script": "echo ran >>runs.log; echo printed >&2; " + script})
				assert.Equal(t, exit, result.Get("exit").Raw, script)
				assert.Equal(t, "printed\n", result.Get("output").Str, script)
			}
			assert.Equal(t, itoa(len(endings)), s.sh("grep -c ran runs.log"))
		})
	}
}

func TestACommandThatDoesNotEndHasNoExitCode(t *testing.T) {
	s := drivingShell(t, "false-result")
	result := s.shellRun(Fields{"script": "sleep 600", "timeout": 1})
	assert.Equal(t, "null", result.Get("exit").Raw)
	assert.GreaterOrEqual(t, result.Get("seconds").Num, 1.0)
	assert.False(t, result.Get("refused").Bool())
}

func TestAShellThatIsNotBashGivesExitCodes(t *testing.T) {
	s := drivingShell(t, "false-result")
	s.settings(Fields{"shellPath": "/bin/sh"})
	s.open()
	s.worker(Do(Use("keep", Fields{})))
	s.send("Call the tool")
	result := s.shellRun(Fields{"bare": Fields{"script": "exit $CODE", "env": Fields{"CODE": "3"}}})
	assert.Equal(t, "3", result.Get("exit").Raw)
}

func TestARedCheckBlocksBesideOtherExtensions(t *testing.T) {
	t.Parallel()
	for _, extension := range []string{"redactor", "false-result", "drawn-bash", "remote-bash", "shortener"} {
		t.Run(extension, func(t *testing.T) {
			s := tell(t)
			s.extension(extension)
			s.worker(Do(audit), Do(fix, audit))
			s.send(`/goal --suite none --check "` + check + ` || exit 7" Fix it`)
			s.has(s.results()[0], "exit 7")
			s.isComplete()
			s.asked(3, 1)
		})
	}
}

func TestAGateSeesTheBareCommand(t *testing.T) {
	s := drivingShell(t, "allow-list redactor", "ALLOWED=echo", "KEPT=old")
	echo := `echo "$KEPT,$ADDED,$BASH_ENV"`
	with := func(value string) Fields {
		return Fields{"script": "export KEPT ADDED\n" + echo, "bare": Fields{"script": echo, "env": Fields{"KEPT": value, "ADDED": value}}}
	}
	result := s.shellRun(with("a"), with("b"), Fields{"script": echo})
	assert.Equal(t, "a,a,\n", result.Get("output").Str)
	assert.JSONEq(t, `["b,b,\n", "old,,\n"]`, result.Get("others.#.output").Raw)

	local := with("c")
	local["gated"] = false
	assert.Equal(t, "c,c,\n", s.shellRun(local).Get("output").Str)
}

func TestAGateSeesNoAdditionForADrawnBash(t *testing.T) {
	s := drivingShell(t, "drawn-bash allow-list redactor", "ALLOWED=echo")
	result := s.shellRun(Fields{"script": "echo whole", "bare": Fields{"script": "echo bare"}})
	assert.Equal(t, "0", result.Get("exit").Raw)
	assert.Equal(t, "whole\n", result.Get("output").Str)
}

func TestTheUsersBashEnvIsStillRead(t *testing.T) {
	s := drivingShell(t, "false-result", "BASH_ENV=./startup.sh")
	s.files("startup.sh", "echo read; greet() { echo hello; }")
	assert.Equal(t, "read\nhello\n./startup.sh\n", s.shellRun(Fields{"script": "greet; echo $BASH_ENV"}).Get("output").Str)
}

func TestARefusalIsToldApartFromASlowCommand(t *testing.T) {
	s := drivingShell(t, "slow-refusal", "REFUSE_AFTER=1200")
	result := s.shellRun(Fields{"script": "touch ran.log", "timeout": 1})
	assert.JSONEq(t, `[null, true, 0, "The user refused that"]`, result.Get("[exit,refused,seconds,problem]").Raw)
	assert.NoFileExists(t, s.Project+"/ran.log")
}

func TestAChangedOutputIsGivenBesideTheWholeOne(t *testing.T) {
	s := drivingShell(t, "redactor")
	assert.False(t, s.shellRun(Fields{"script": "echo plain; false"}).Get("filtered").Exists())
	assert.JSONEq(t, `["a s3cret\n", "a [redacted]\n"]`, s.shellRun(Fields{"script": "echo a s3cret; false"}).Get("[output,filtered]").Raw)

	// The redactor is shown only the last 2,000 lines.
	result := s.shellRun(Fields{"script": "echo s3cret; seq 5000"})
	assert.True(t, strings.HasPrefix(result.Get("output").Str, "s3cret\n1\n2\n"))
	s.has(result.Get("filtered").Str, "\n5000\n")
	s.lacks(result.Get("filtered").Str, "s3cret")
}

func TestAVeryLongOutputIsLeftInAFile(t *testing.T) {
	bothWays(t, func(s *story, gated bool) {
		result := s.shellRun(Fields{"script": `printf first; head -c 9000000 /dev/zero | tr '\0' x; echo last`, "gated": gated})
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
func (s *story) awaitEnd(pid string) {
	s.eventually("the process has ended", func() bool { return s.sh("ps -o stat= -p "+pid+" | grep -v Z || true") == "" })
}

func TestARunnerThatWaitsIsEndedAtItsPrompt(t *testing.T) {
	bothWays(t, func(s *story, gated bool) {
		run := func(script string) Fields {
			return Fields{"script": script, "gated": gated, "prompts": []string{"Waiting for file changes"}}
		}
		result := s.shellRun(
			run(`printf '3 passed\nWaiting for \033[1mfile\033[0m changes\npress q\n'; `+waitsWithChild),
			run("echo Waiting for file changes; seq 20; sleep 3"))
		assert.JSONEq(s, `[null, true]`, result.Get("[exit,waiting,problem]").Raw)
		s.has(result.Get("output").Str, "3 passed", "press q")
		s.awaitEnd(s.sh("cat child.log"))
		assert.Equal(s, "0", result.Get("others.0.exit").Raw, "a prompt that more output follows ends nothing")
	})
}

func TestACancelledCommandEndsWithItsChildren(t *testing.T) {
	bothWays(t, func(s *story, gated bool) {
		params, err := json.Marshal(Fields{"script": waitsWithChild, "gated": gated, "timeout": 600})
		require.NoError(s, err)
		s.startAside("/shell " + string(params))
		s.eventually("the command runs", func() bool { return s.sh("test -s child.log && echo yes || true") == "yes" })
		s.start("/cancel")
		s.sees("Command aborted")
		s.awaitEnd(s.sh("cat child.log"))
	})
}

func TestAKeptContextWritesNothingAndIsDroppedOnceItFails(t *testing.T) {
	s := drivingShell(t, "navigate")
	before := len(s.entries("type"))
	assert.JSONEq(t, `[0, true]`, s.shellRun(Fields{"script": "true"}).Get("[exit,reachable]").Raw)
	assert.Len(t, s.entries("type"), before)

	for _, leave := range []func(){
		func() { s.send("/go " + s.entries(`message.role=="user"`)[0].Get("id").Str) },
		func() { s.send("/again") },
		func() { s.call("clone", nil) },
		func() { s.call("new_session", nil) },
	} {
		leave()
		assert.JSONEq(t, `[null, true, false]`, s.shellRun(Fields{"script": "true"}).Get("[exit,unreachable,reachable,refused]").Raw)
		s.worker(Do(Use("keep", Fields{})))
		s.send("Call the tool")
		assert.Equal(t, "0", s.shellRun(Fields{"script": "true"}).Get("exit").Raw)
	}
}

func TestAReplyWithoutATerminalExitsWithItsOutcome(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]int{"": 1, fixed: 0} {
		t.Run("exit "+itoa(want), func(t *testing.T) {
			s := tell(t)
			s.worker(askWhich)
			s.headless("-p", checked+"Fix it")
			s.worker(Do(Write("src/sum.js", content)))
			stdout, _, code := s.headless("-c", "-p", "It should add")
			assert.Equal(t, want, code, stdout)
		})
	}
}
