// An automatic goal goes on until it is verified, and every stop holds.
package e2e_test

import (
	"strconv"
	"testing"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestEveryToolIsBlocked(t *testing.T) {
	s := tell(t)
	s.Extension("gate")
	s.Env = append(s.Env, "BLOCK_ALL=1")
	s.Server.Play(Worker, Busywork)

	s.Has(s.Send(Automatic+"Fix it"), "The gate forbids that")
	s.Stopped("stalled")
	s.Asked(10, 0)
}

func TestOurToolIsLeftOut(t *testing.T) {
	s := tell(t)
	s.Open("--tools", "read,bash")

	s.Has(s.Send(Automatic+"Fix it"), "--tools")
	s.Asked(0, 0)
}

func TestProviderErrorsGetOnlyPisOwnRetries(t *testing.T) {
	t.Parallel()
	for status, requests := range map[int]int{401: 1, 429: 4, 500: 4} {
		t.Run(strconv.Itoa(status), func(t *testing.T) {
			s := tell(t)
			s.Server.Play(Worker, Fail(status, "The provider's own words"))
			s.Has(s.Send(Automatic+"Fix it"), "The provider's own words")
			s.Stopped("provider_error")
			s.Asked(requests, 0)
		})
	}
}

func TestPauseJustAsARoundEnds(t *testing.T) {
	s := tell(t)
	s.Extension("slow-settle")
	s.Start(Automatic + "Fix it")
	s.Sees("Round 2")
	s.Start("/goal pause")
	s.Files("settle.log", "")
	s.Settle()

	s.Stopped("user")
	s.Asked(1, 0)
}
