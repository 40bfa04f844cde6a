// Pi's dialogs, settings and tool arguments reach the plugin as the user or the model gave them.
package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestEditKeepsTasksAndSpend(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Plan(FileTask("a"))))
	s.Send(Checked + "--require One --require Two First words")

	s.StartAside("/goal edit")
	assert.Equal(t, "First words", s.Answer("editor", Fields{"value": "Second words"}).Get("prefill").Str)
	s.Sees("Goal changed")
	s.Send("/goal edit --require Three --time 90 min --tokens=1.5M")

	assert.JSONEq(t, `["Second words", "Three"]`, s.Get("requirements.#.text"))
	assert.JSONEq(t, `[5400, 1500000, 200, "a"]`, s.Get("[limits.seconds,limits.tokens,spent.tokens,tasks.0.id]"))
	s.Asked(2, 0)
}

func TestDefaultsComeFromTrustedSettings(t *testing.T) {
	s := tell(t)
	s.Settings(Fields{"goal": Fields{"rounds": 3, "checkTimeout": "2m"}})
	s.Files(".pi/settings.json", `{"goal": {"check": ["echo from the project"]}}`)

	s.Open("--no-approve")
	s.Has(s.Send("/goal Look around"), "has not loaded goal.check from .pi/settings.json", "does not trust")
	s.Asked(0, 0)
	s.Send("/goal --check none Look around")
	assert.JSONEq(t, `[3, 120, []]`, s.Get("[limits.rounds,limits.checkTimeout,checks]"))

	s.Open("--approve")
	s.Send("/goal --rounds 5 Look around")
	assert.JSONEq(t, `[5, 120, ["echo from the project"]]`, s.Get("[limits.rounds,limits.checkTimeout,checks]"))

	s.Settings(Fields{"goal": Fields{"checks": []string{"true"}}})
	s.Open()
	s.Has(s.Send("/goal Look around"), "goal.checks is not a setting. Did you mean goal.check?")
}

func TestSloppyArgumentsAreRepairedAndEraseNothing(t *testing.T) {
	s := tell(t)
	s.Worker(Do(
		Goal("PLAN", "tasks", `[{"id": 1, "title": "One", "check": "test -f 1.txt"}, {"id": 2, "check": "test -f 2.txt", "dependsOn": 1}]`, "id", nil),
		Goal("plan", "tasks", Fields{"id": "2", "title": "Two", "check": "", "review": nil, "depends_on": []string{}, "optional": nil}, "remove", []string{}),
		Write("1.txt", ""), Goal("Done", "task_id", 1, "tasks", []string{}, "remove", "", "note", nil, "check", ""),
		Goal("finish"),
	))
	s.Send("/goal Write two files")

	s.TasksAre("1:done 2:ready")
	assert.JSONEq(t, `["Two", "test -f 2.txt", ["1"]]`, s.Get("tasks.1.[title,check,depends_on]"))
	s.Has(Last(s.Results()), "action", `"audit"`)
}

func TestOurToolIsLeftOut(t *testing.T) {
	s := tell(t)
	s.Open("--tools", "read,bash")

	s.Has(s.Send(Automatic+"Fix it"), "--tools")
	s.Asked(0, 0)
}
