// A branch that is reviewed under --since is the work, whoever wrote it and however it came here.
package e2e_test

import "testing"

// withFetchedBranch has pulled another author's commit, which changes a test, before any goal is set.
func withFetchedBranch(t *testing.T) *story {
	t.Helper()
	s := tell(t)
	s.sh("git clone -q . ../other; cd ../other; echo >> " + testFile + "; git commit -qam theirs --author 'Other <other@example.invalid>'")
	s.sh("git pull -q ../other HEAD")
	return s
}

func TestTheEvaluatorIsNotToldThatABranchUnderReviewIsAnothers(t *testing.T) {
	s := withFetchedBranch(t)
	s.send("/goal --audit-only --check true --since HEAD~ Review it")
	s.has(s.dossier(), s.sh("git rev-parse HEAD")[:8]+" theirs")
	s.lacks(s.dossier(), "not the worker's")
}

func TestABranchUnderReviewAnswersForAProtectedFile(t *testing.T) {
	s := withFetchedBranch(t)
	s.send("/goal --audit-only --check true --protect test --since HEAD~ Review it")
	s.has(s.get("audit.unmet"), "The protected file "+testFile+" was changed")
	s.lacks(s.get("audit.unmet"), "commits that are not yours")
}
