// What a goal has spent is added up over all the branches of a session file.
package session_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/session"
)

func TestSpentOnAllBranches(t *testing.T) {
	// Each reply costs 60 tokens and 50 cents.
	const reply = `"type":"message","message":{"role":"assistant",` + usage + `}`
	later := func(line string) string { return strings.Replace(line, "T00:00", "T01:00", 1) }
	trunk := []string{header, entry("before", "", reply), entry("set", "before", set), entry("a", "set", reply)}
	for name, c := range map[string]struct {
		more    []string
		replies int64
	}{
		"one branch": {[]string{entry("b", "a", reply)}, 2},
		"the shared part counts once": {[]string{
			entry("b", "a", reply), entry("c", "a", reply), entry("d", "a", reply), entry("e", "b", reply),
		}, 5},
		"an amount that was stored is not counted again": {[]string{
			entry("b", "a", reply), entry("x", "a", ours(2, "spent_elsewhere", `{"tokens":60,"cost":0.5}`)), entry("c", "x", reply),
		}, 3},
		"an amount that a fork has brought along stays": {[]string{
			entry("x", "a", ours(2, "spent_elsewhere", `{"tokens":120,"cost":1}`)), entry("b", "x", reply), entry("c", "x", reply),
		}, 5},
		"chat while the goal is paused or cleared is not its spend": {[]string{
			entry("p", "a", ours(2, "stopped", `{"reason":"user"}`)), entry("b", "p", reply),
			entry("c", "a", reply), entry("x", "c", ours(2, "cleared", `{}`)), entry("d", "x", reply),
		}, 2},
		"another goal's spend is its own": {[]string{later(entry("other", "before", set)), later(entry("b", "other", reply))}, 1},
		"a branch's summary costs money and no time": {[]string{
			entry("b", "a", reply), later(entry("s", "a", `"type":"branch_summary",`+usage)),
		}, 3},
	} {
		file := strings.Join(trunk, "\n") + "\n" + strings.Join(c.more, "\n")
		spent := session.SpentOnAllBranches(strings.NewReader(file), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
		assert.Equal(t, goal.Spend{Tokens: 60 * c.replies, Cost: 0.5 * float64(c.replies)}, spent, name)
	}
}
