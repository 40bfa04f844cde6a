// Wake-ups, polling, files that change by themselves and messages from the user leave the rounds in order.
package transcripts_test

import (
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestAWakeUpGetsNoRequestPastALimit(t *testing.T) {
	t.Parallel()
	for flag, reason := range map[string]string{"--tokens 50": "budget_exhausted", "--rounds 1": "max_rounds"} {
		t.Run(reason, func(t *testing.T) {
			s := tell(t).Beside("")
			s.Send(Checked + flag + " Fix it")
			s.Wake()
			s.Has(s.Told(), "Another extension tried to continue")
			endPlugin(s, syscall.SIGKILL)
			s.Eventually("another plugin answers", func() bool { return strings.Contains(s.Send("/goal"), "Objective") })
			s.Wake()
			s.Stopped(reason)
			s.Asked(1, 0)

			s.Send("What went wrong?")
			s.Asked(2, 0)
		})
	}
}

func TestAWakeUpIsAnsweredOnceTheGoalIsVerified(t *testing.T) {
	s := tell(t).Beside("")
	s.Send(Checked + "--rounds 1 Fix it")
	s.Stopped("max_rounds")
	s.Files("src/sum.js", Fixed)
	s.Send("/goal audit")
	s.IsComplete()
	s.Wake()
	s.Asked(2, 1)
}

func TestACycleIsAStallAndPollingIsNot(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		cycle    []Script
		reason   string
		requests int
	}{
		"two reads":   {[]Script{Do(Bash("cat package.json")), Do(Bash("cat src/sum.js"))}, "stalled", 20},
		"a long wait": {[]Script{Do(Bash("sleep 0.6; echo still building"))}, "unmet", 13},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			var replies []Script
			for range 12 {
				replies = append(replies, c.cycle...)
			}
			s.Worker(replies...)
			s.Send(Checked + "Fix it")
			s.Stopped(c.reason)
			s.Asked(c.requests, 0)
		})
	}
}

func TestAFileThatChangesByItself(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		file, words, told string
		rulings           int
	}{
		"a log":                   {"nohup.out", "Fix it", "Goal verified", 1},
		"an ignored file":         {"tmp/state", "--ignore tmp Fix it", "Goal verified", 1},
		"one within a word":       {"tmp/pid", "--ignore tmp Fix rapid input", "Goal verified", 1},
		"another file":            {"tmp/state", "Fix it", `--ignore "tmp/state"`, 2},
		"one that the goal names": {"nohup.out", "Fix it, as nohup.out asks", "made both passes void", 2},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Worker(Do(Fix))
			s.Evaluator(func(r Request) Reply {
				s.Files(c.file, strconv.Itoa(r.Number))
				return Approve(r)
			})
			s.Has(s.Send(Automatic+c.words), c.told)
			assert.Len(t, s.Requests(Evaluator), c.rulings)
		})
	}
}

func TestAMessageNeedNotEndTheRounds(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"", "--steer "} {
		t.Run(flag, func(t *testing.T) {
			s := tell(t)
			first, reached, release := s.Held(Done)
			s.Worker(first, Done, Do(Fix))
			s.Start(Automatic + flag + "Fix it")
			reached()
			s.Call("prompt", Fields{"message": "Mind the sign.", "streamingBehavior": "steer"})
			if flag == "" {
				s.Sees("your message ended --auto")
				s.Start("/goal resume")
				s.Sees("on again")
			}
			release()
			s.Settle()
			s.IsComplete()
			assert.Equal(t, "2", s.Get("rounds"))
		})
	}
}

func TestABadIgnoreGlobIsRefused(t *testing.T) {
	s := tell(t)
	s.Has(s.Send(Checked+"--ignore tmp/[a Fix it"), `--ignore "tmp/[a" is not a valid glob`)
	s.Send(Checked + "Fix it")
	s.Has(s.Send("/goal resume --ignore ../tmp"), "outside the project")
	s.Asked(1, 0)
}
