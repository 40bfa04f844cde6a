// Flags that are typed in the wrong place, and values that lack their quotes.
package slash_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/extension/internal/slash"
)

// suggestionsFor returns the commands that a refusal spells out, without /goal.
func suggestionsFor(t *testing.T, typed string) []string {
	t.Helper()
	_, err := slash.Parse(typed)
	require.Error(t, err, typed)
	var suggestions []string
	for line := range strings.Lines(err.Error()) {
		if _, cure, found := strings.Cut(line, " /goal "); found {
			suggestions = append(suggestions, strings.TrimSpace(cure))
		}
	}
	return suggestions
}

func TestAMisplacedFlagIsRefusedWithTwoSuggestions(t *testing.T) {
	for objective, flagsFirst := range map[string]string{
		"Fix it --cost=1":                    "--cost 1 Fix it",
		"Fix it --cost: 1":                   "--cost 1 Fix it",
		"Fix it --COST\u00a01.":              "--cost 1 Fix it",
		"Fix it --cost 1 dollar":             `--cost "1 dollar" Fix it`,
		"Fix it, --cost $1, and add a test":  "--cost $1 Fix it, and add a test",
		"Fix it (--time 2 hours) and stop":   `--time "2 hours" Fix it and stop`,
		"Fix it --auto --tokens 200K please": "--auto --tokens 200K Fix it please",
		"Fix it with a --cost 2 limit":       "--cost 2 Fix it with a limit",
		"Fix it--rounds 3":                   "--rounds 3 Fix it",
		"修复它--cost 1，谢谢":                     "--cost 1 修复它，谢谢",
		"Fix it --auto --auditor a/b":        "--auto --auditor a/b Fix it",
		"Fix it --auto.":                     "--auto Fix it",
		"Fix it\r\n--keep–tests\r\n":         "--keep-tests Fix it",
		"Fix it --auto=false":                "--auto=false Fix it",
		"Fix it --protect tests":             "--protect tests Fix it",
		"Fix it --since develop":             "--since develop Fix it",
		"Fix it --check make test":           `--check "make test" Fix it`,
		"Fix it --check go test ./...":       `--check "go test ./..." Fix it`,
		"Fix it --check “npm test”.":         `--check "npm test" Fix it`,
		"Fix it --check `npm test`":          `--check "npm test" Fix it`,
		"Fix it --check ./ci.sh -q --auto":   `--check "./ci.sh -q" --auto Fix it`,
		"Fix `it` --auto":                    "--auto Fix `it`",
		"--auto, fix it":                     "--auto fix it",
		"-cost 1 Fix it":                     "--cost 1 Fix it",
		"-auto -fresh Fix it":                "--auto --fresh Fix it",
		"−−auto Fix it":                      "--auto Fix it",
	} {
		suggestions := suggestionsFor(t, objective)
		require.Len(t, suggestions, 2, objective)
		assert.Equal(t, flagsFirst, suggestions[0], objective)
		for _, cure := range suggestions {
			_, _, err := read(cure)
			require.NoError(t, err, cure)
		}
	}
}

func TestAFlagIsKnownByAnyDash(t *testing.T) {
	for _, dash := range []string{"-", "--", "---", "–", "—", "−", "‐", "‑", "‒", "―", "－－", "–-"} {
		typed := "Fix it " + dash + "cost 1"
		assert.Equal(t, []string{"--auto --cost 1 Fix it", "--auto -- " + typed}, suggestionsFor(t, "--auto "+typed))
	}
}

func TestAFlagThatIsTalkedAboutIsText(t *testing.T) {
	for objective, named := range map[string]string{
		"Add a --check flag":                           "--check",
		"Add --since support":                          "--since",
		"Document the --ignore syntax":                 "--ignore",
		"Make cargo fmt --check pass":                  "--check",
		"Let --cost take euros, and --time take weeks": "--cost, --time",
		"Explain why --auto is slow":                   "--auto",
		"Document `--auto`":                            "",
		"Run `tool --cost 1` in CI":                    "",
		"Make this work:\n```\nx --time 5s\n```":       "",
		"Use a low-cost 1 GB machine":                  "",
		"Make it real-time":                            "",
		"Pass --timeout 5s and --auto-fix":             "",
	} {
		for _, command := range []string{"", "edit --objective "} {
			parsed, err := slash.Parse(command + objective)
			require.NoError(t, err, objective)
			_, contract, _ := read(command + objective)
			assert.Equal(t, objective, contract.Objective)
			if named == "" {
				assert.Empty(t, parsed.Warning, objective)
			} else {
				assert.Contains(t, parsed.Warning, named+" was read as text", objective)
			}
		}
	}
}

func TestAnEditedObjectiveIsReadLikeANewOne(t *testing.T) {
	suggestions := suggestionsFor(t, "edit --auto --objective Fix it -cost 1")
	assert.Equal(t, []string{"edit --auto --cost 1 --objective Fix it", "edit --auto --objective -- Fix it -cost 1"}, suggestions)
	_, contract, err := read(suggestions[1])
	require.NoError(t, err)
	assert.Equal(t, "Fix it -cost 1", contract.Objective)

	_, err = slash.CheckRewording("Fix it", "Fix it --cost 1")
	require.ErrorContains(t, err, "/goal edit --cost 1 --objective Fix it\n")
	_, err = slash.CheckRewording("Document --auto", "Document and test --auto")
	require.NoError(t, err, "that flag was text before")
}

func TestNoHalfOfAValueBeginsTheObjective(t *testing.T) {
	for typed, whole := range map[string]string{
		"--check make test Fix it":         `--check "make test" Fix it`,
		"--auto --check make e2e fix it":   `--auto --check "make e2e" fix it`,
		"--check make test --auto Fix it":  `--check "make test" --auto Fix it`,
		"--suite pytest -q tests/ Fix it":  `--suite "pytest -q tests/" Fix it`,
		"--check ruff check . Fix it":      `--check "ruff check ." Fix it`,
		"--check ./ci.sh unit Fix it":      `--check "./ci.sh unit" Fix it`,
		"--require no new packages Fix it": `--require "no new packages" Fix it`,
		"--protect test docs/*.md Fix it":  `--protect test --protect docs/*.md Fix it`,
	} {
		suggestions := suggestionsFor(t, typed)
		require.Len(t, suggestions, 2, typed)
		assert.Equal(t, whole, suggestions[0])
		_, _, err := read(suggestions[1])
		require.NoError(t, err, suggestions[1])
	}
	for _, flags := range []string{"--cost 50 cents,", "--cost 5 £", "--tokens 2 mil", "--tokens 200K tokens", "--time 1 hour and 30 minutes", "--rounds 3 rounds"} {
		_, _, err := read(flags + " Fix it")
		require.ErrorContains(t, err, "is not a", flags)
	}
	for _, flags := range []string{"--check pytest", "--check 'make'", "--check make --", "--protect test", "--suite none", "--cost 1 US dollar", "--time 1h 30 min"} {
		_, contract, err := read(flags + " fix the parser")
		require.NoError(t, err, flags)
		assert.Equal(t, "fix the parser", contract.Objective)
	}
}

func TestAnotherToolsNameForTheCostLeadsToIt(t *testing.T) {
	for _, name := range []string{"--budget", "--max-cost", "--max-budget"} {
		_, err := slash.Parse(name + " 5 Fix it")
		require.ErrorContains(t, err, "Did you mean --cost?", name)
	}
}
