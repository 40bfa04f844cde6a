// A branch that is reviewed under --since is the work, whoever wrote it and however it came here.
package transcripts_test

import (
	"testing"

	. "pi-goal/e2e/story"
)

// withFetchedBranch has pulled another author's commit, which changes a test, before any goal is set.
func withFetchedBranch(t *testing.T) *Story {
	t.Helper()
	s := tell(t)
	s.Sh("git clone -q . ../other; cd ../other; echo >> " + TestFile + "; git commit -qam theirs --author 'Other <other@example.invalid>'")
	s.Sh("git pull -q ../other HEAD")
	return s
}

func TestTheEvaluatorIsNotToldThatABranchUnderReviewIsAnothers(t *testing.T) {
	s := withFetchedBranch(t)
	s.Send("/goal --audit-only --check true --since HEAD~ Review it")
	s.Has(s.Dossier(), s.Sh("git rev-parse HEAD")[:8]+" theirs")
	s.Lacks(s.Dossier(), "not the worker's")
}

func TestABranchUnderReviewAnswersForAProtectedFile(t *testing.T) {
	s := withFetchedBranch(t)
	s.Send("/goal --audit-only --check true --protect test --since HEAD~ Review it")
	s.Has(s.Get("audit.unmet"), "The protected file "+TestFile+" was changed")
	s.Lacks(s.Get("audit.unmet"), "commits that are not yours")
}
