// What the evaluator is given, what it can reach, and what becomes of its answer.
package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestAnEvaluatorThatIsDownOrSilentGetsPisRetries(t *testing.T) {
	t.Parallel()
	for cause, evaluator := range map[string]Script{"The judge is down": Fail(500, "The judge is down"), "timed out": Hang} {
		t.Run(cause, func(t *testing.T) {
			s := tell(t)
			s.Settings(Fields{"retry": Fields{"maxRetries": 1, "baseDelayMs": 1, "provider": Fields{"timeoutMs": 2000}}})
			s.Worker(Do(Fix))
			s.Evaluator(evaluator)
			s.Has(s.Send(Automatic+"Fix it"), cause)
			s.Stopped("audit_error")
			s.Asked(2, 2)
			assert.Empty(t, s.Get("audit"), "it is not a fail either")
		})
	}
}

func TestChoosingTheEvaluator(t *testing.T) {
	s := tell(t)
	s.Extension("provider")
	s.Env = append(s.Env, "SCRIPTED_URL="+s.Server.URL())
	s.Has(s.Send(Checked+"--auditor added/critik Fix it"), "added/critik", "The nearest: added/critic")
	s.Asked(0, 0)

	s.Worker(Do(Fix))
	s.Send(Checked + "--auditor added/critic Fix it")
	s.IsComplete()
	s.Has(s.Requests(Evaluator)[0].Body, `"model":"critic"`)
}
