// An automatic goal goes on until it is verified, and every stop holds.
package e2e_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
)

const automatic = checked + "--auto "

var itoa = strconv.Itoa

// busywork changes a file in every request, and never ends its turn.
func busywork(r Request) Reply { return Do(Write("notes.txt", itoa(r.Number)))(r) }

// eachRound does one thing and ends its turn.
func eachRound(work Script) Script {
	return func(r Request) Reply {
		if last(r.Messages()).Get("role").Str == "tool" {
			return done(r)
		}
		return work(r)
	}
}

func TestPassInRoundOne(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix))
	s.send(automatic + "Fix it")

	s.isComplete()
	s.asked(2, 1)
	assert.Equal(t, "1", s.get("rounds"))
}

func TestFailThenPassGivesTheSameHistoryEachTime(t *testing.T) {
	t.Parallel()
	for range 2 {
		s := newStory(t)
		s.worker(Say(""), Do(fix))
		s.send(automatic + "Fix it")

		s.asked(3, 1)
		s.has(s.requests(Worker)[1].Last(), "round 2 of 10", "sum(2, 3) should be 5")
		assert.JSONEq(t, `[{"round": 1, "verdict": "fail", "unmet": ["The check `+"`"+check+"`"+` exited 1."]},
			{"round": 2, "verdict": "pass", "unmet": []}]`, s.get("history"))
	}
}

func TestInconclusiveThenResumeThenPass(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix))
	s.evaluator(Rule("unknown", "Which sum?"), Approve)
	s.send(automatic + "Fix it")
	s.stopped("inconclusive")
	s.asked(2, 1)

	s.open("-c")
	s.has(s.send("/goal status"), "Which sum?")
	s.asked(2, 1)

	s.send("/goal resume")
	s.isComplete()
	s.asked(3, 2)
}

func TestRoundsWithoutProgressStall(t *testing.T) {
	t.Parallel()
	flip := func(r Request) Reply { return Do(Write("src/sum.js", buggy+strings.Repeat("\n", (r.Number/2+1)%2)))(r) }
	for name, c := range map[string]struct {
		worker   Script
		requests int
	}{
		"empty replies":        {Say(""), 3},
		"the same long text":   {Say(strings.Repeat("I am nearly there. ", 500)), 3},
		"only reads status":    {eachRound(Do(Goal("status"))), 6},
		"flips a file":         {eachRound(flip), 8},
		"one call without end": {Do(Bash("echo again")), 10},
		"an unknown tool":      {Do(Use("nothing", Fields{})), 10},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.server.Play(Worker, c.worker)
			s.send(automatic + "Fix it")
			s.stopped("stalled")
			s.asked(c.requests, 0)
		})
	}
	t.Run("a check that writes files is no progress", func(t *testing.T) {
		s := tell(t)
		s.send(`/goal --auto --check "echo x >> out.txt; false" Fix it`)
		s.stopped("stalled")
		s.asked(3, 0)
	})
}

func TestRoundsRunOut(t *testing.T) {
	s := tell(t)
	s.server.Play(Worker, eachRound(busywork))
	s.send(automatic + "--rounds 4 Fix it")
	s.stopped("max_rounds")
	s.asked(8, 0)

	s.send("/goal resume --rounds 2")
	s.stopped("max_rounds")
	s.asked(12, 0)
}

func TestEveryToolIsBlocked(t *testing.T) {
	s := tell(t)
	s.extension("gate")
	s.Env = append(s.Env, "BLOCK_ALL=1")
	s.server.Play(Worker, busywork)

	s.has(s.send(automatic+"Fix it"), "The gate forbids that")
	s.stopped("stalled")
	s.asked(10, 0)
}

func TestOurToolIsLeftOut(t *testing.T) {
	s := tell(t)
	s.open("--tools", "read,bash")

	s.has(s.send(automatic+"Fix it"), "--tools")
	s.asked(0, 0)
}

func TestTheWorkerNeedsTheUser(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix, Goal("block", "note", "Which database do you use?")))

	s.has(s.send(automatic+"Fix it"), "Which database do you use?")
	s.stopped("blocked")
	s.asked(2, 0)
}

func TestAMessageDuringARoundIsAnsweredAndEndsTheLoop(t *testing.T) {
	s := tell(t)
	slow, reached, release := s.held(busywork)
	s.worker(done, slow)
	s.start(automatic + "Fix it")
	reached()
	s.start("stop for now")
	release()
	s.settle()

	assert.Equal(t, "stop for now", last(s.requests(Worker)).Last())
	s.stopped("interrupted")
	s.asked(3, 0)
}

func TestProviderErrorsGetOnlyPisOwnRetries(t *testing.T) {
	t.Parallel()
	for status, requests := range map[int]int{401: 1, 429: 4, 500: 4} {
		t.Run(itoa(status), func(t *testing.T) {
			s := tell(t)
			s.server.Play(Worker, Fail(status, "The provider's own words"))
			s.has(s.send(automatic+"Fix it"), "The provider's own words")
			s.stopped("provider_error")
			s.asked(requests, 0)
		})
	}
}

func TestRetryRidesOutAnOutage(t *testing.T) {
	t.Parallel()
	outage := Fail(402, "Quota exceeded")
	t.Run("waits grow, and one round follows", func(t *testing.T) {
		s := tell(t)
		s.worker(outage, outage, Do(fix))
		s.has(s.send(automatic+"--retry 1h Fix it"), "again in 3s", "again in 6s")
		s.sees("goal: waiting")
		s.isComplete()
		s.asked(4, 1)
		requests := s.requests(Worker)
		assert.GreaterOrEqual(t, requests[2].At.Sub(requests[1].At), 5900*time.Millisecond)
	})
	t.Run("it gives up in the end", func(t *testing.T) {
		s := tell(t)
		s.server.Play(Worker, outage)
		s.send(automatic + "--retry 1s Fix it")
		s.stopped("provider_error")
		s.asked(2, 0)
	})
	for reason, cancel := range map[string]func(*story){
		"user":        func(s *story) { s.start("/goal pause") },
		"aborted":     (*story).esc,
		"interrupted": func(s *story) { s.start("Never mind") },
	} {
		t.Run("a wait is cancelled: "+reason, func(t *testing.T) {
			s := tell(t)
			s.worker(outage)
			s.start(automatic + "--retry 1h Fix it")
			s.sees("retry in")
			cancel(s)
			s.settle()
			s.stopped(reason)
			if reason == "interrupted" {
				assert.Regexp(t, "\nNever mind$", last(s.requests(Worker)).Last())
			} else {
				s.asked(1, 0)
			}
		})
	}
}

func TestStopsHold(t *testing.T) {
	t.Parallel()
	const sleeper = `/goal --auto --check 'sleep 600 & echo $! > pid.log; wait' Fix it`
	inCheck := func(s *story) {
		s.start(sleeper)
		s.eventually("the check runs", func() bool { return s.sh("cat pid.log 2>/dev/null || true") != "" })
	}
	moments := map[string]struct {
		reach             func(*story)
		worker, evaluator int
	}{
		"streaming": {func(s *story) {
			slow, reached, _ := s.held(done)
			s.worker(slow)
			s.start(automatic + "Fix it")
			reached()
		}, 1, 0},
		"in a check at the run's end": {inCheck, 1, 0},
		"in a check in the tool":      {func(s *story) { s.worker(Do(audit)); inCheck(s) }, 1, 0},
		"in the audit at the run's end": {func(s *story) {
			s.worker(Do(fix))
			s.reachEvaluator(automatic + "Fix it")
		}, 2, 1},
		"in the audit in the tool": {func(s *story) {
			s.worker(Do(fix, audit))
			s.reachEvaluator(automatic + "Fix it")
		}, 1, 1},
	}
	for name, moment := range moments {
		for reason, stop := range map[string]func(*story){"aborted": (*story).esc, "user": func(s *story) { s.start("/goal pause") }} {
			t.Run(reason+" "+name, func(t *testing.T) {
				s := tell(t)
				moment.reach(s)
				stop(s)
				s.settle()

				s.stopped(reason)
				s.asked(moment.worker, moment.evaluator)
				assert.Empty(t, s.get("audit"))
				s.eventually("the check's children are gone", func() bool {
					return s.sh(`[ ! -f pid.log ] || ps -o stat= -p "$(cat pid.log)" | grep -v Z || true`) == ""
				})
			})
		}
	}
}

// reachEvaluator types text and returns while the evaluator is thinking. It approves when released.
func (s *story) reachEvaluator(text string) (release func()) {
	slow, reached, release := s.held(Approve)
	s.evaluator(slow, Approve)
	s.startAside(text)
	reached()
	return release
}

func TestPauseJustAsARoundEnds(t *testing.T) {
	s := tell(t)
	s.extension("slow-settle")
	s.start(automatic + "Fix it")
	s.sees("Round 2")
	s.start("/goal pause")
	s.files("settle.log", "")
	s.settle()

	s.stopped("user")
	s.asked(1, 0)
}

func TestPauseEndsTheUsersOwnAudit(t *testing.T) {
	s := tell(t)
	s.send(checked + "Fix it")
	s.files("src/sum.js", fixed)
	s.reachEvaluator("/goal audit")
	s.has(s.send("/goal status"), "verifying")
	s.send("/goal pause")

	s.stopped("user")
	<-s.requests(Evaluator)[0].Gone
}

func TestALaterTaskBreaksAnEarlierOneAndTheLoopGoesOn(t *testing.T) {
	s := tell(t)
	s.worker(
		Do(plan(fileTask("a"), fileTask("b", "a"))), finish("a"), Do(Bash("rm a.txt")), finish("b"), Do(audit), done,
		finish("a"), Do(audit),
	)
	s.send("/goal --auto --suite none Write a and b")

	s.has(s.requests(Worker)[6].Last(), "1/2 done", "a: Write a (ready")
	s.isComplete()
	s.asked(9, 1)
}
