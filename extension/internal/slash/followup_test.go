// What is typed in reply to a goal must not take its place.
package slash_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"pi-goal/extension/internal/slash"
	"pi-goal/goal"
)

var (
	verified = &goal.Goal{State: goal.Complete}
	drafted  = &goal.Goal{State: goal.Active, Contract: goal.Contract{Draft: true}}
)

func setAfter(g *goal.Goal, typed string) error {
	command, err := slash.Parse(typed)
	if err != nil {
		return err
	}
	return command.CheckNewGoal(g)
}

func TestAReplyReplacesNoGoal(t *testing.T) {
	for typed, advice := range map[string]string{
		"PR":                         "/goal commit",
		"--auto commit and push":     "/goal commit",
		"Please commit the changes.": "/goal commit",
		"open a PR":                  "/goal commit",
		"create a pull request":      "/goal commit",
		"merge to main":              "/goal commit",
		"git commit":                 "/goal commit",
		"looks good, thanks":         "no such command",
		"what changed?":              "no such command",
		"ship it!":                   "/goal commit",
		"accept 1. yes 2. no":        "/goal accept",
		"undo that":                  "/goal restore start\n",
		"verify it again":            "/goal audit\n",
		"diff 1 2":                   "/goal diff\n",
		"restore start src/typo.go":  "paths that exist",
		"deploy":                     "no such command",
	} {
		for _, g := range []*goal.Goal{verified, drafted} {
			require.ErrorContains(t, setAfter(g, typed), advice, typed)
			require.NoError(t, setAfter(g, "-- "+typed), typed)
		}
	}
}

func TestTheCommandThatAGoalWaitsForIsAReplyWhateverFollows(t *testing.T) {
	const answer, message = "Accept, but use Postgres", "commit with a short message"
	require.ErrorContains(t, setAfter(drafted, answer), "reply in the chat")
	require.ErrorContains(t, setAfter(verified, message), "/goal commit")
	require.ErrorContains(t, setAfter(drafted, "--cost 2 resume the work"), "/goal resume --cost 2\n")
	require.ErrorContains(t, setAfter(verified, "resume also handle tabs"), "/goal resume --hint TEXT")
	require.NoError(t, setAfter(verified, "accept dates without a year"))
	for _, typed := range []string{answer, message, "deploy"} {
		require.NoError(t, setAfter(nil, typed), typed)
	}
}

func TestAnObjectiveThatNamesSomethingIsANewGoal(t *testing.T) {
	for _, typed := range []string{
		"restore the old API", "restore 404 page", "clear all the type errors", "merge the two parsers", "push notifications are late",
		"Fix it", "Do it all", "do the plan", "change the README", "add help", "remove the logs", "PLAN.md", "修复测试", "--check make Deploy",
	} {
		require.NoError(t, setAfter(verified, typed), typed)
		require.NoError(t, setAfter(drafted, typed), typed)
	}
}
