// Commands and settings as people type them.
package slash_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-goal/extension/internal/slash"
	"pi-goal/goal"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
	"pi-goal/session"
)

func read(typed string) (slash.Verb, goal.Contract, error) {
	command, err := slash.Parse(typed)
	if err != nil {
		return "", goal.Contract{}, err
	}
	base := goal.DefaultContract()
	base.Objective, base.Checks = "Old", []string{"old check"}
	contract, err := command.ApplyTo(base)
	return command.Verb, contract, err
}

func field(t *testing.T, c goal.Contract, path string) string {
	t.Helper()
	stored, err := session.Encode(1, goal.Set{Contract: c})
	require.NoError(t, err)
	return gjson.GetBytes(stored.Event, path).String()
}

func TestControlWords(t *testing.T) {
	for verb, forms := range map[slash.Verb][]string{
		slash.Status: {"", "  ", "status", "Status\n"},
		slash.Pause:  {"pause", "STOP"},
		slash.Clear:  {"clear", "off", "Cancel", "reset", "none"},
		slash.Resume: {"resume", "Resume --auto --tokens 1M", "--auto resume"},
		slash.Edit:   {"edit", "edit --rebaseline", "edit --accept-red", "edit --since origin/main", "edit --objective New words --rounds 2"},
		slash.Audit:  {"audit", "audit --suite 'make test' --check-timeout 20 min"},
		slash.Commit: {"commit", "Commit --hint use one line", "commit --cost 5"},
		slash.Report: {"report", "report 2", "report #2 --to a.md", "report --goal 2"}, slash.Help: {"help", "--help", "-h"},
	} {
		for _, typed := range forms {
			got, _, err := read(typed)
			require.NoError(t, err, typed)
			assert.Equal(t, verb, got, typed)
		}
	}
}

func TestTheObjectiveIsTheRestByteForByte(t *testing.T) {
	for _, objective := range []string{
		"clear all the type errors", "pause the rollout", "edit the README", "resume uploads after a crash", "status page for the API",
		"don't break `it's`\n\n  \"unclosed", "make cargo fmt --check pass", "add a --verbose flag", "support `--tokens`", "修复 测试 🙂", "— a dash first",
		"stop --force from deleting files", "- one\n- two",
	} {
		for _, flags := range []string{"", "--auto ", "--check 'a b'\n", "-- "} {
			verb, contract, err := read(flags + objective)
			require.NoError(t, err, flags+objective)
			assert.Equal(t, slash.Set, verb)
			assert.Equal(t, objective, contract.Objective)
		}
	}
	for _, objective := range []string{"clear", "--auto is broken", "document --auto"} {
		_, contract, err := read("-- " + objective)
		require.NoError(t, err)
		assert.Equal(t, objective, contract.Objective)
	}
}

var values = map[string][2]string{
	"--tokens=1.5M":                         {"budget.tokens", "1500000"},
	"--tokens 200K":                         {"budget.tokens", "200000"},
	"--tokens 200,000":                      {"budget.tokens", "200000"},
	"--TOKENS 2 million":                    {"budget.tokens", "2000000"},
	"--cost $5":                             {"budget.cost", "5"},
	"--cost .50 USD":                        {"budget.cost", "0.5"},
	"--time 1h30m":                          {"budget.seconds", "5400"},
	"--time 90min":                          {"budget.seconds", "5400"},
	"--time '1.5 hours'":                    {"budget.seconds", "5400"},
	"--time 1h 30m":                         {"budget.seconds", "5400"},
	"--check-timeout 45s":                   {"checkTimeout", "45"},
	"—auto":                                 {"auto", "true"},
	"--auto --no-auto":                      {"auto", ""},
	"--check make":                          {"checks", `["make"]`},
	`--check="a b" --check 'c d'`:           {"checks", `["a b","c d"]`},
	"--check “npm test”":                    {"checks.0", "npm test"},
	"--require ‘it’s fast’":                 {"require.0", "it’s fast"},
	"--require 'it's fast'":                 {"require.0", "it's fast"},
	`--check "grep -q \"a b\" f"`:           {"checks.0", `grep -q "a b" f`},
	`--check "grep -q '\d' f"`:              {"checks.0", `grep -q '\d' f`},
	"--check\u00a0\"make\"\r\n--rounds\t3 ": {"[checks.0,rounds]", `["make",3]`},
}

func TestValues(t *testing.T) {
	for flags, want := range values {
		_, contract, err := read(flags + " Fix it")
		require.NoError(t, err, flags)
		assert.Equal(t, want[1], field(t, contract, want[0]), flags)
		assert.Equal(t, "Fix it", contract.Objective, flags)
	}
}

func TestEditReplacesOnlyWhatItNames(t *testing.T) {
	_, contract, err := read("edit --objective Use --force less --require x")
	require.NoError(t, err)
	assert.JSONEq(t, `["Use --force less", ["old check"], ["x"]]`, field(t, contract, "[objective,checks,require]"))
	_, contract, err = read("edit --check none")
	require.NoError(t, err)
	assert.Empty(t, contract.Checks)
}

func TestRefusals(t *testing.T) {
	for typed, cause := range map[string]string{
		"Fix it --auto":              "/goal -- Fix it --auto",
		"Fix it --rounds 5":          "/goal --rounds 5 Fix it",
		`Fix it --check "npm test"`:  "flags come first",
		"audit --suite make test":    "is left over",
		"audit --auto":               "takes only --suite, --check-timeout",
		"--accept-red Fix":           "goes with /goal edit",
		"resume --since main":        "goes with /goal edit",
		"--auto":                     "objective is empty",
		"--check":                    "--check needs a value",
		"--check --auto Fix":         "--check needs a value",
		`--check "" Fix`:             "empty value",
		`--check "a Fix`:             "never closed",
		`--check "say "hi" now" Fix`: "inside its own quotes",
		"--tokens 1,5M Fix":          `--tokens "1,5M"`,
		"--tokens 200.000 Fix":       "--tokens",
		"--tokens -5 Fix":            "--tokens",
		"--cost 5 euros Fix":         "US dollars",
		"--time 90 Fix":              "with its unit",
		"--time 3months Fix":         "with its unit",
		"--rounds 0 Fix":             "above zero",
		"stauts":                     "Did you mean this? /goal status",
		"--check npm test Fix":       "Quote the whole command",
		"--auot Fix":                 "Did you mean --auto?",
		"--rebaseline Fix":           "goes with /goal edit",
		"resume --check x":           "goes with /goal edit",
		"pause --auto":               "takes no flags",
		"edit --check npm test":      "left over",
		strings.Repeat("字", 16_001):  "16,000",
		strings.Repeat("x ", 1<<20):  "16,000",
	} {
		_, _, err := read(typed)
		require.ErrorContains(t, err, cause)
	}
}

func TestSettings(t *testing.T) {
	contract, err := slash.Defaults(json.RawMessage(`{"check": ["a", "b"], "protect": "test", "auto": true, "tokens": "1M", "cost": 2.5, "checkTimeout": "1m", "time": null}`))
	require.NoError(t, err)
	assert.Equal(t, goal.Contract{
		Checks: []string{"a", "b"}, Protect: []string{"test"}, Auto: true, MaxRounds: 10, Budget: goal.Spend{Tokens: 1e6, Cost: 2.5}, CheckTimeout: 60,
	}, contract)

	for settings, cause := range map[string]string{
		`"npm test"`: "must be an object", `{"check-timeout": "1m"}`: "Did you mean goal.checkTimeout?",
		`{"check": [1]}`: "goal.check cannot be", `{"rounds": "many"}`: `goal.rounds "many"`, `{"auto": "maybe"}`: "goal.auto",
	} {
		_, err := slash.Defaults(json.RawMessage(settings))
		require.ErrorContains(t, err, cause)
	}
}

func FuzzParse(f *testing.F) {
	for flags := range values {
		f.Add(flags + " Fix it")
		f.Add("edit " + flags)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		verb, contract, err := read(typed)
		if err != nil {
			require.ErrorAs(t, err, new(refusal.Error))
			return
		}
		field(t, contract, "objective") // It can be stored.
		if verb == slash.Set {
			require.True(t, strings.HasSuffix(strings.TrimSpace(typed), contract.Objective))
		}
	})
}

func TestTheHintIsTheWholeCommand(t *testing.T) {
	_, err := slash.Parse(`--cost 2 Fix it --check "x" --auto`)
	require.ErrorContains(t, err, `/goal --cost 2 --check "x" --auto Fix it`+"\n")
}

func TestAWordIsACommandOnlyWithItsOwnArgument(t *testing.T) {
	for typed, want := range map[string]string{
		"restore 3": "restore 3", "Restore  START ": "restore start", "diff": "diff ", "diff #2": "diff 2", "log": "log ",
		"report --to “a b.md”": "report a b.md", "restore the old API": "set ", "log every request": "set ", "diff two files": "set ",
	} {
		command, err := slash.Parse(typed)
		require.NoError(t, err, typed)
		assert.Equal(t, want, string(command.Verb)+" "+command.Argument, typed)
	}
}

func TestWhatMayBeARestoreOrAnObjective(t *testing.T) {
	for typed, reading := range map[string]string{
		"restore task Parse-1":               "restore|task Parse-1|",
		"Diff  task a":                       "diff|task a|",
		"restore 404 page":                   "restore|404|page",
		`restore Round 2 @a.go "my notes/b"`: "restore|round 2|a.go,my notes/b",
		"restore task a src/":                "restore|task a|src/",
		"diff 2 files":                       "",
		"restore starting values":            "",
		"-- restore task a":                  "",
		"--auto restore task a":              "",
	} {
		command, err := slash.Parse(typed)
		require.NoError(t, err, typed)
		assert.Equal(t, slash.Set, command.Verb, typed)
		found := ""
		if other := command.Alternative; other != nil {
			found = string(other.Verb) + "|" + other.Argument + "|" + strings.Join(other.Paths, ",")
		}
		assert.Equal(t, reading, found, typed)
	}
}

func TestAHintIsNoPartOfTheContract(t *testing.T) {
	command, err := slash.Parse("resume --hint don't use --force here")
	require.NoError(t, err)
	assert.Equal(t, "don't use --force here", command.Hint())
	assert.False(t, command.ChangesContract())
	for _, typed := range []string{"--hint 'x' Fix it", "edit --hint x"} {
		_, err := slash.Parse(typed)
		require.ErrorContains(t, err, "goes with /goal resume", typed)
	}
}

func TestAMeasureAndItsTarget(t *testing.T) {
	for typed, want := range map[string]string{
		"--measure './bench.sh | tail -1' --at-most 0.5x --keep-best Go": `["./bench.sh | tail -1","0.5x",true,"Go"]`,
		"--measure ./score --at-least 90 % Go":                           `["./score","90 %","Go"]`,
		"--measure=./score --at-most -3 Go":                              `["./score","-3","Go"]`,
	} {
		_, contract, err := read(typed)
		require.NoError(t, err, typed)
		assert.JSONEq(t, want, field(t, contract, "[measure,atMost,atLeast,keepBest,objective]"))
	}
	for typed, why := range map[string]string{
		"--measure ./score Go":                          "needs a target",
		"--at-most 0 Go":                                "needs --measure",
		"--keep-best Speed up":                          "needs --measure",
		"--measure ./score --at-most 1 --at-least 0 Go": "only one of",
		"--measure ./score --at-most 200 ms Go":         `"200 ms" is no target`,
		"--measure ./score Go --at-least 90%":           "flags come first",
		"resume --at-most 3":                            "goes with /goal edit",
	} {
		_, _, err := read(typed)
		assert.ErrorContains(t, err, why, typed)
	}
}

func TestALoneWordOfAnotherToolSetsNoGoal(t *testing.T) {
	for typed, meant := range map[string]string{
		"verify": "audit", "List": "tasks", "continue": "resume", "Continue.": "resume", "resume!": "resume",
		"--auto continue": "resume --auto", "continue --cost $10": "resume --cost $10", "undo": "restore start", "?": "help",
	} {
		_, err := slash.Parse(typed)
		require.ErrorContains(t, err, "Did you mean this? /goal "+meant+"\n", typed)
	}
	for typed, meant := range map[string]string{"restore latest": "/goal log", "report out.md": "/goal report --to out.md"} {
		_, err := slash.Parse(typed)
		require.ErrorContains(t, err, meant)
	}
	_, err := slash.Parse("--auto test --cost $5")
	require.ErrorContains(t, err, "/goal --auto --cost $5 -- test", "the budget is not lost")
	for typed, objective := range map[string]string{
		"-- verify": "verify", "verify the parser": "verify the parser", "refactor": "refactor", "--check 'make' verify": "verify",
	} {
		_, contract, err := read(typed)
		require.NoError(t, err)
		assert.Equal(t, objective, contract.Objective)
	}
}

func TestAQuotedValueOfAdviceIsReadBackAsItWas(t *testing.T) {
	for _, value := range []string{`make test`, `grep "a b" c`, `grep -E '\d+\.go'`, `echo \"x\" "`, `dir C:\`, "é\tü"} {
		_, contract, err := read(text.QuoteFlags("--suite", []string{value}) + " Fix it")
		require.NoError(t, err, value)
		assert.Equal(t, []string{value}, contract.Suite)
	}
}

func TestAPlaceholderIsNoValue(t *testing.T) {
	for _, typed := range []string{"edit --suite CMD", "resume --hint TEXT", "edit --auditor PROVIDER/MODEL"} {
		_, err := slash.Parse(typed)
		require.ErrorContains(t, err, "Put your own value in place of")
	}
}

func TestTheHelpFitsOneScreenAndNamesEveryCommand(t *testing.T) {
	const columns, rows, takenByPi = 80, 24, 7
	lines := strings.Split(slash.Usage(), "\n")
	assert.LessOrEqual(t, len(lines), rows-takenByPi)
	for _, line := range lines {
		assert.LessOrEqual(t, utf8.RuneCountInString(line), columns-2, line)
		if example, isExample := strings.CutPrefix(line, "/goal --"); isExample {
			_, _, err := read("--" + example)
			require.NoError(t, err)
		}
	}
	for _, verb := range slash.Verbs() {
		assert.Contains(t, slash.Usage()+" help", verb.Name)
	}
}

func TestStatGoesOnEitherSideOfADiffsCheckpoint(t *testing.T) {
	for typed, checkpoint := range map[string]string{"diff --stat": "", "Diff —stat 2": "2", "diff round 3 --stat": "round 3", "diff task a --stat": "task a"} {
		command, err := slash.Parse(typed)
		require.NoError(t, err, typed)
		assert.Equal(t, []any{slash.Diff, checkpoint, true}, []any{command.Verb, command.Argument, command.IsStat}, typed)
	}
	command, err := slash.Parse("diff should take --stat too")
	require.NoError(t, err)
	assert.Equal(t, slash.Set, command.Verb)
}
