package e2e_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestARestoreThatIsKilledIsToldOfAndFinished(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Bash("mkdir many; cd many; seq 3000 | xargs touch; seq 3000 | xargs -n 500 sh -c 'for f in $0 $@; do echo $f > $f; done'")))
	s.Send(Checked + "Fix it")
	s.Restore("start")
	var plugins []int
	s.Eventually("a plugin runs", func() bool { plugins = s.Client().Plugins(s.Ctx); return len(plugins) == 1 })
	s.StartAside("/goal restore 1")
	s.Answer("confirm", Fields{"confirmed": true})
	s.Await(func(e gjson.Result) bool { return strings.Contains(e.Raw, "restoring the files") })
	require.NoError(t, pi.Signal(plugins[0], syscall.SIGKILL))
	s.Sees("/goal failed")

	s.Has(s.Send("/goal"), "A restore was cut off", "to finish it: /goal restore 1")
	s.StartAside("/goal restore 1")
	// Nothing is asked if the kill came after the last file.
	s.Await(func(e gjson.Result) bool {
		if e.Get("method").Str == "confirm" {
			_ = s.Client().Write(Fields{"type": "extension_ui_response", "id": e.Get("id").Str, "confirmed": true})
		}
		return strings.Contains(e.Raw, "Restored checkpoint 1")
	})
	assert.Equal(t, "3000", s.Sh("cat many/* many/.[a-z]* 2>/dev/null | sort -u | grep -c ''"))
}

func TestAWakeUpWaitsForARestore(t *testing.T) {
	s := tell(t)
	s.Extension("neighbour")
	s.Worker(Do(Fix, Bash("mkdir many; cd many; seq 3000 | xargs touch")))
	s.Send(Checked + "Fix it")
	s.IsComplete()
	s.Restore("start")
	s.Worker(Do(Bash("ls many | wc -l")))
	s.StartAside("/goal restore 1")
	s.Answer("confirm", Fields{"confirmed": true})
	s.Await(func(e gjson.Result) bool { return e.Get("entry.data.type").Str == "restored" })
	s.StartAside("/wake")
	s.Eventually("the worker has looked", func() bool { return len(s.Requests(Worker)) == 4 })

	assert.Equal(t, "3000", strings.TrimSpace(Last(s.Results())))
	s.Has(s.Requests(Worker)[2].Body, "put the files back as they were in round 1")
}
