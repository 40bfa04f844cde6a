// An automatic goal goes on until it is verified, and every stop holds.
package transcripts_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestPassInRoundOne(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix))
	s.Send(Automatic + "Fix it")

	s.IsComplete()
	s.Asked(2, 1)
	assert.Equal(t, "1", s.Get("rounds"))
}

func TestFailThenPass(t *testing.T) {
	s := tell(t)
	s.Worker(Say(""), Do(Fix))
	s.Send(Automatic + "Fix it")

	s.Asked(3, 1)
	s.Has(s.Requests(Worker)[1].Last(), "round 2 of 10", "sum(2, 3) should be 5")
	assert.JSONEq(t, `[{"round": 1, "verdict": "fail", "unmet": ["The check `+"`"+Check+"`"+` exited 1."]},
		{"round": 2, "verdict": "pass", "unmet": []}]`, s.Get("history"))
}

func TestInconclusiveThenResumeThenPass(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix))
	s.Evaluator(Rule("unknown", "Which sum?"), Approve)
	s.Send(Automatic + "Fix it")
	s.Stopped("inconclusive")
	s.Asked(2, 1)

	s.Open("-c")
	s.Has(s.Send("/goal status"), "Which sum?")
	s.Asked(2, 1)

	s.Send("/goal resume")
	s.IsComplete()
	s.Asked(3, 2)
}

func TestRoundsWithoutProgressStall(t *testing.T) {
	t.Parallel()
	flip := func(r Request) Reply { return Do(Write("src/sum.js", Buggy+strings.Repeat("\n", (r.Number/2+1)%2)))(r) }
	for name, c := range map[string]struct {
		worker   Script
		requests int
	}{
		"empty replies":        {Say(""), 3},
		"the same long text":   {Say(strings.Repeat("I am nearly there. ", 500)), 3},
		"only reads status":    {EachRound(Do(Goal("status"))), 6},
		"flips a file":         {EachRound(flip), 8},
		"one call without end": {Do(Bash("echo again")), 10},
		"an unknown tool":      {Do(Use("nothing", Fields{})), 10},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.Server.Play(Worker, c.worker)
			s.Send(Automatic + "Fix it")
			s.Stopped("stalled")
			s.Asked(c.requests, 0)
		})
	}
	t.Run("a check that writes files is no progress", func(t *testing.T) {
		s := tell(t)
		s.Send(`/goal --auto --check "echo x >> out.txt; false" Fix it`)
		s.Stopped("stalled")
		s.Asked(3, 0)
	})
}

func TestRoundsRunOut(t *testing.T) {
	s := tell(t)
	s.Server.Play(Worker, EachRound(Busywork))
	s.Send(Automatic + "--rounds 4 Fix it")
	s.Stopped("max_rounds")
	s.Asked(8, 0)

	s.Send("/goal resume --rounds 2")
	s.Stopped("max_rounds")
	s.Asked(12, 0)
}

func TestTheWorkerNeedsTheUser(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix, Goal("block", "note", "Which database do you use?")))

	s.Has(s.Send(Automatic+"Fix it"), "Which database do you use?")
	s.Stopped("blocked")
	s.Asked(2, 0)
}

func TestAMessageDuringARoundIsAnsweredAndEndsTheLoop(t *testing.T) {
	s := tell(t)
	slow, reached, release := s.Held(Busywork)
	s.Worker(Done, slow)
	s.Start(Automatic + "Fix it")
	reached()
	s.Start("stop for now")
	release()
	s.Settle()

	assert.Equal(t, "stop for now", Last(s.Requests(Worker)).Last())
	s.Stopped("interrupted")
	s.Asked(3, 0)
}

func TestRetryRidesOutAnOutage(t *testing.T) {
	t.Parallel()
	outage := Fail(402, "Quota exceeded")
	t.Run("waits grow, and one round follows", func(t *testing.T) {
		s := tell(t)
		s.Worker(outage, outage, Do(Fix))
		s.Has(s.Send(Automatic+"--retry 1h Fix it"), "again in 3s", "again in 6s")
		s.Sees("goal: waiting")
		s.IsComplete()
		s.Asked(4, 1)
		requests := s.Requests(Worker)
		assert.GreaterOrEqual(t, requests[2].At.Sub(requests[1].At), 5900*time.Millisecond)
	})
	t.Run("it gives up in the end", func(t *testing.T) {
		s := tell(t)
		s.Server.Play(Worker, outage)
		s.Send(Automatic + "--retry 1s Fix it")
		s.Stopped("provider_error")
		s.Asked(2, 0)
	})
	for reason, cancel := range map[string]func(*Story){
		"user":        func(s *Story) { s.Start("/goal pause") },
		"aborted":     (*Story).Esc,
		"interrupted": func(s *Story) { s.Start("Never mind") },
	} {
		t.Run("a wait is cancelled: "+reason, func(t *testing.T) {
			s := tell(t)
			s.Worker(outage)
			s.Start(Automatic + "--retry 1h Fix it")
			s.Sees("retry in")
			cancel(s)
			s.Settle()
			s.Stopped(reason)
			if reason == "interrupted" {
				assert.Regexp(t, "\nNever mind$", Last(s.Requests(Worker)).Last())
			} else {
				s.Asked(1, 0)
			}
		})
	}
}

func TestStopsHold(t *testing.T) {
	t.Parallel()
	const sleeper = `/goal --auto --check 'sleep 600 & echo $! > pid.log; wait' Fix it`
	inCheck := func(s *Story) {
		s.Start(sleeper)
		s.Eventually("the check runs", func() bool { return s.Sh("cat pid.log 2>/dev/null || true") != "" })
	}
	moments := map[string]struct {
		reach             func(*Story)
		worker, evaluator int
	}{
		"streaming": {func(s *Story) {
			slow, reached, _ := s.Held(Done)
			s.Worker(slow)
			s.Start(Automatic + "Fix it")
			reached()
		}, 1, 0},
		"in a check at the run's end": {inCheck, 1, 0},
		"in a check in the tool":      {func(s *Story) { s.Worker(Do(Audit)); inCheck(s) }, 1, 0},
		"in the audit at the run's end": {func(s *Story) {
			s.Worker(Do(Fix))
			s.ReachEvaluator(Automatic + "Fix it")
		}, 2, 1},
		"in the audit in the tool": {func(s *Story) {
			s.Worker(Do(Fix, Audit))
			s.ReachEvaluator(Automatic + "Fix it")
		}, 1, 1},
	}
	for name, moment := range moments {
		for reason, stop := range map[string]func(*Story){"aborted": (*Story).Esc, "user": func(s *Story) { s.Start("/goal pause") }} {
			t.Run(reason+" "+name, func(t *testing.T) {
				s := tell(t)
				moment.reach(s)
				stop(s)
				s.Settle()

				s.Stopped(reason)
				s.Asked(moment.worker, moment.evaluator)
				assert.Empty(t, s.Get("audit"))
				s.Eventually("the check's children are gone", func() bool {
					return s.Sh(`[ ! -f pid.log ] || ps -o stat= -p "$(cat pid.log)" | grep -v Z || true`) == ""
				})
			})
		}
	}
}

func TestPauseEndsTheUsersOwnAudit(t *testing.T) {
	s := tell(t)
	s.Send(Checked + "Fix it")
	s.Files("src/sum.js", Fixed)
	s.ReachEvaluator("/goal audit")
	s.Has(s.Send("/goal status"), "auditing")
	s.Send("/goal pause")
	s.AwaitCommand()

	s.Stopped("user")
	<-s.Requests(Evaluator)[0].Gone
}

func TestALaterTaskBreaksAnEarlierOneAndTheLoopGoesOn(t *testing.T) {
	s := tell(t)
	s.Worker(
		Do(Plan(FileTask("a"), FileTask("b", "a"))), Finish("a"), Do(Bash("rm a.txt")), Finish("b"), Do(Audit), Done,
		Finish("a"), Do(Audit),
	)
	s.Send("/goal --auto --suite none Write a and b")

	s.Has(s.Requests(Worker)[6].Last(), "1/2 done", "a: Write a (ready")
	s.IsComplete()
	s.Asked(9, 1)
}
