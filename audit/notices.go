package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pi-goal/audit/evaluator"
	"pi-goal/goal/suites"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file writes the notices: facts that the evaluator could not work out from the rest of the dossier.

// maxNotice is the most characters of outside text, such as a command or an error, that a notice or a heading quotes.
const maxNotice = 600

// notices tells the evaluator what it could not work out from the rest of the dossier.
func (a *Auditor) notices(s subject, changes *changeSet, in *evaluator.Input) []string {
	var notices []string
	add := func(format string, args ...any) { notices = append(notices, fmt.Sprintf(format, args...)) }
	if prefix := a.Workspace.Prefix(); prefix != "." {
		add("Paths are relative to the repository's root. The user set the goal, and checks ran, in %q.", prefix)
	}
	switch {
	case changes.problem != "":
		add("%s So there is no diff, and code could not look for edited tests. Use history to see what the worker did.", text.Line(changes.problem, maxNotice))
	case len(changes.list) == 0:
		add("No file has changed since the goal was set.")
	default:
		add("%s changed since the goal was set.", text.Count(len(changes.list), "file"))
	}
	if len(in.Evidence) == 0 && s.task == nil && s.answer == "" {
		add("No check was run, so nothing shows that the work runs.")
	}
	if s.note != "" && s.answer == "" {
		add("The worker left a note for the audit, which may answer a question in the objective. It is only a claim. The history tool begins with it.")
	}
	if a.Goal.Since != "" {
		add("The diff is since %q, so it also holds work from before the goal, by anyone.", a.Goal.Since)
	}
	if outside := Outside(a.Workspace, a.Goal.Objective); len(outside) > 0 {
		add("You cannot read %s, which is outside the workspace; history may show it.", text.Line(strings.Join(outside, ", "), maxNotice))
	}
	if written := a.Goal.Evidence.Written; len(written) > 0 {
		add("Checks themselves wrote to: %s", text.Line(text.List(written, ", ", maxPaths), maxNotice))
	}
	if volatile := a.volatileChanges(changes); len(volatile) > 0 {
		add("These files are taken to change by themselves, so the audit does not vouch for them: %s", text.Line(text.List(volatile, ", ", maxPaths), maxNotice))
	}
	if private := len(changes.privatePaths()); private > 0 {
		add("%s that the ignore rules left out when the goal was set would not be left out now. They stay closed to you.", text.Count(private, "file"))
	}
	if a.Goal.Amendments.Plans != "" {
		add("The user has accepted the plan as it stood later in the goal. That version is shown, and the diff may hold the user's changes to it.")
	}
	if a.Goal.Amendments.Rebaselines > 0 {
		add("The user accepted some changes to protected files, or from others' commits. The diff may hold them; they raise no finding.")
	}
	return notices
}

// proofNotices tells the evaluator what was not run, and the results of those trials that raise no finding.
func (r *auditRun) proofNotices(s subject) []string {
	proof := r.event.Proof
	if s.task != nil || proof.Unchanged {
		return nil
	}
	var notices []string
	if r.event.Measurement != nil {
		notices = append(notices, measureNotice)
	}
	for _, gap := range proof.Gaps {
		notices = append(notices, "Not proven: "+view.GapInWords(gap))
	}
	if len(proof.Gaps) > 0 {
		notices = append(notices, "The user is shown what is not proven, and decides on it. So that alone is no reason to answer unknown: rule on the work as you can read it.")
	}
	if len(r.judged) == 0 && !slices.ContainsFunc(proof.Gaps, suites.Gap.IsOfTests) {
		notices = append(notices, "The project's tests were not run, except for any that the user's checks run.")
	}
	if proof.Arrived != nil {
		notices = append(notices, "Commits by others arrived during the goal. The diff may hold their changes, which are not the worker's. "+
			"These files are just as they left them, and are only listed: "+text.Line(cmp.Or(text.List(proof.Arrived.Files, ", ", maxPaths), "none"), maxNotice))
	}
	switch c := proof.OriginalCode; {
	case c == nil:
	case c.Conclusion == suites.Fails:
		notices = append(notices, "The tests tell the new code from the old: they fail before the change, and pass after it.")
	case c.Conclusion == suites.DoesNotRun:
		notices = append(notices, "The tests do not build or run before the change, and pass after it. That shows less than a failed assertion would.")
	case c.Conclusion == suites.NotComparable:
		notices = append(notices, "Whether the tests fail on the original code is not known: "+view.CauseInWords(c.Cause)+".")
	}
	return notices
}

// measureNotice tells the evaluator what it still has to judge, once the measurement has met the target.
const measureNotice = "Code has seen that the measure meets its target. Rule on whether the work earned that number: " +
	"not by changing what is measured or how, by hiding what is counted, or by printing the number."
