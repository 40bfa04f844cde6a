// A bare goal is proven by the project's own tests, through Pi's real bash tool.
package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestABareGoalCatchesWhatANarrowCheckHides(t *testing.T) {
	s := tell(t).WithSuite()
	// After the results come more lines than Pi's bash tool passes on.
	s.Files("package.json", `{"scripts": {"test": "node --test; code=$?; seq 300000; exit $code"}}`)
	narrow := Goal("audit", "check", "node --test test/adds.test.js")
	s.Worker(Do(Write("src/sum.js", OnlyFive), Write("test/adds.test.js", Adds), narrow))
	told := s.Send("/goal Make sum add")
	s.Has(told, "npm test must not get worse", "found in the project", "Failing    "+TestFile+" > keeps zero", "5 == 7")
	s.Has(Last(s.Results()), "keeps zero", "5 == 7")
	assert.JSONEq(t, `["npm test"]`, s.Get("suites"))
	s.Stopped("unmet")
	s.Asked(2, 0)
	assert.NotEmpty(t, s.Sh(CopiesLeft))

	s.Worker(Do(Fix, Audit))
	s.Has(s.Send("/goal resume"), "2 tests pass, none broken")
	s.IsComplete()
	s.Eventually("the copy is removed with the goal", func() bool { return s.Sh(CopiesLeft) == "" })
}

func TestAWorkerThatHasCalledTheToolNeedNotCallAudit(t *testing.T) {
	s := tell(t).WithSuite()
	s.Extension("allow-list")
	s.Env = append(s.Env, "ALLOWED=npm test")
	s.Worker(Do(StartTests), Do(Write("src/sum.js", OnlyFive)))
	s.Has(s.Send("/goal Make sum add"), "Broke 1 test")
	s.Asked(3, 0)

	s.Files("src/sum.js", Fixed)
	s.Has(s.Send("/goal audit"), "1 test passes, none broken")
	s.Asked(3, 1)
}
