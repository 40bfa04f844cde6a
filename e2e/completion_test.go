// A pass is about the files and the wishes as they are at the end, and nothing else stands in for it.
package e2e_test

import (
	"testing"

	"github.com/tidwall/gjson"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestAQueuedMessageReachesTheEvaluator(t *testing.T) {
	t.Parallel()
	const wish = "Wait, it must also handle strings"
	t.Run("typed before the audit", func(t *testing.T) {
		s := tell(t)
		slow, reached, release := s.Held(Do(Fix, Audit))
		s.Worker(slow)
		s.Start(Checked + "Fix it")
		reached()
		s.Start(wish)
		release()
		s.Settle()
		s.Has(s.Requests(Evaluator)[0].Dossier(), "[U1] "+wish)
	})
	t.Run("typed while it rules", func(t *testing.T) {
		s := tell(t)
		s.Worker(Do(Fix, Audit))
		release := s.ReachEvaluator(Checked + "Fix it")
		s.Start(wish)
		release()
		s.Settle()
		s.Has(Last(s.Results()), "void")
		s.Has(s.Dossier(), "[U1] "+wish)
		s.Lacks(s.Dossier(), "[U2]")
		s.IsComplete()
	})
}

func TestTheClosingAuditDoesNotHideTheWorkersOwn(t *testing.T) {
	s := tell(t)
	s.Extension("remote-bash")
	s.Worker(Do(Fix, Audit))
	s.Evaluator(Rule("unknown", "Which sum?"))

	s.Has(s.Send(Automatic+"Fix it"), "Which sum?")
	s.Stopped("inconclusive")
	s.Asked(2, 1)
}

func TestALaunchThatWasGivenUpNeverRuns(t *testing.T) {
	s := tell(t)
	s.Extension("slow-input")
	s.Has(s.Send(Checked+"Fix it"), "did not start the run")
	s.Files("input.log", "")
	s.Await(func(e gjson.Result) bool { return e.Get("type").Str == "agent_settled" })

	s.Asked(0, 0)
}

func TestASecondCopyStandsBack(t *testing.T) {
	s := tell(t)
	s.Sh(`mkdir ../copy; cd "` + pi.Root() + `"; cp -R bridge manifest.json package.json "` + s.Dir + `/copy"`)
	s.Args = append(s.Args, "-e", s.Dir+"/copy")
	s.Worker(Do(Fix))
	s.Send(Checked + "Fix it")
	s.IsComplete()
}
