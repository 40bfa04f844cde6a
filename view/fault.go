package view

import (
	"cmp"
	"fmt"

	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/internal/number"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file puts into words what an audit has left unmet.

// FaultForUser says in one line what is wrong. It leaves out the advice for the worker, which may hold paths of this machine.
func FaultForUser(f goal.Fault) string { return text.FirstLine(whatIsWrong(f)) }

// FaultForWorker says what is wrong, and what the worker can do about it.
func FaultForWorker(f goal.Fault) string { return WithDetail(whatIsWrong(f), "\n", adviceOnFault(f)) }

// faultWords holds the sentence of each kind of fault that has no figures or names.
var faultWords = map[goal.FaultKind]string{
	goal.FaultChangedSince:     "The result is void: --audit-only judges the files as they were, and they have changed since.",
	goal.FaultNotMeasured:      "The measure was not run.",
	goal.FaultMeasureNeedsCall: "The measure must go through the replaced bash tool, and" + onlyInCall,
	goal.FaultNeedsCommand:     "The audit needs a command that runs the project's tests.",
	goal.FaultRejectedFiles:    "The evaluator has turned these same files down three times and will not be asked again until they change or the user speaks.",
	goal.FaultRejectedUnseen: "The evaluator has turned the work down three times. Without a fingerprint no change can be seen, " +
		"so it will not be asked again until the user speaks.",
	goal.FaultNoAuditsLeft:    "All the evaluator audits that --rounds allows are used.",
	goal.FaultMessageInRuling: "The pass is void, because the user sent a message while the evaluator ruled.",
}

const (
	onlyInCall    = " can run only inside a tool call."
	keptTestsRule = "The original tests must still pass (--keep-tests), and on the new code "
)

func whatIsWrong(f goal.Fault) string {
	command := QuotedCommand(f.Run.Command)
	switch f.Kind {
	case goal.FaultOpenTasks:
		return "Required tasks are not done: " + taskStates(f.Tasks) + "."
	case goal.FaultCheck:
		return failedCheck(f)
	case goal.FaultBroken:
		return fmt.Sprintf("Tests that worked before the goal now fail: %s (%s).", testTitles(f.Tests), command)
	case goal.FaultHang:
		return fmt.Sprintf("The tests (%s) now hang. %s", command, f.Detail)
	case goal.FaultLostTests:
		return keptTestsRule + "some no longer run: " + f.Lost.String() + "."
	case goal.FaultOriginalTests:
		return keptTestsRule + WithDetail("they do not", ": ", testTitles(f.Tests)) + "."
	case goal.FaultProtected:
		return changedProtectedFile(f.Change)
	case goal.FaultMoreProtected:
		return text.Count(f.Files.Count, "more protected file") + " changed too; a later audit names them."
	case goal.FaultProtectedUnknown:
		return "The protected files cannot be compared. " + f.Detail
	case goal.FaultNoValue, goal.FaultTargetMissed, goal.FaultMetByChance:
		return faultOfMeasure(f)
	case goal.FaultCheckNeedsCall:
		if f.Run.Author == testrun.ByUser {
			return "The check " + command + " must go through the bash tool, and" + onlyInCall
		}
		return "The check " + command + " has not passed on the files as they are now, and" + onlyInCall
	case goal.FaultSuiteNeedsCall:
		return "The tests (" + command + ")" + onlyInCall
	case goal.FaultTrialNeedsCall:
		return "A trial of the tests on " + FilesOfTrial(f.Run.Place) + onlyInCall
	case goal.FaultBudgetSpent:
		return "The budget was spent (" + SpentBudgets(f.Budget) + ") before the evaluator ruled."
	case goal.FaultChangedInRuling:
		const maxLength = 300
		changed := text.Line(f.Files.List(", ", text.Plain), maxLength)
		return "The pass is void, because files changed while the evaluator ruled: " + cmp.Or(changed, "protected ones") + "."
	case goal.FaultChangedSince, goal.FaultNotMeasured, goal.FaultMeasureNeedsCall,
		goal.FaultNeedsCommand, goal.FaultRejectedFiles, goal.FaultRejectedUnseen, goal.FaultNoAuditsLeft,
		goal.FaultMessageInRuling:
		return faultWords[f.Kind]
	case goal.FaultRecorded:
	}
	// There is no default case, so that the linter names a new kind which has no words yet.
	return f.Detail
}

func adviceOnFault(f goal.Fault) string {
	switch f.Kind {
	case goal.FaultProtected:
		return adviceOnProtectedFile(f.Change)
	case goal.FaultProtectedUnknown:
		return "The user can accept them as they are with /goal edit --rebaseline."
	case goal.FaultCheckNeedsCall, goal.FaultSuiteNeedsCall, goal.FaultTrialNeedsCall, goal.FaultMeasureNeedsCall:
		return "The worker must call audit."
	case goal.FaultMetByChance:
		return "A larger gain settles that."
	case goal.FaultNoAuditsLeft:
		return "The user can grant more with /goal resume."
	case goal.FaultChangedInRuling:
		return "Stop whatever is writing them, and try again."
	case goal.FaultMessageInRuling:
		return "Act on that first."
	default:
		return ""
	}
}

func faultOfMeasure(f goal.Fault) string {
	if f.Kind == goal.FaultNoValue {
		return fmt.Sprintf("There is no measurement: %s %s.", QuotedCommand(f.Run.Command), f.Detail)
	}
	words := fmt.Sprintf("The measure is %s, and the target is %s.", number.Format(f.Value), TargetInWords(f.Target))
	if f.Kind == goal.FaultMetByChance {
		words += " But its runs vary so much that this may be chance."
	}
	return words
}

func failedCheck(f goal.Fault) string {
	words := fmt.Sprintf("The check %s %s.", QuotedCommand(f.Run.Command), f.Run.Result())
	if f.Tests.Count > 0 {
		words += " Failing: " + testTitles(f.Tests) + "."
	}
	if f.Tasks.Count > 0 {
		words += " It passed before, so this reopens " + taskIDs(f.Tasks) + "."
	}
	return words
}

func changedProtectedFile(change goal.ProtectedChange) string {
	how := change.How
	if change.ByCheck {
		how += " by a check"
	}
	return fmt.Sprintf("The protected file %s was %s.", text.Line(change.Path, MaxOneLine), how)
}

// adviceOnProtectedFile allows for the change being the user's, because nothing shows who made it.
func adviceOnProtectedFile(change goal.ProtectedChange) string {
	advice := ""
	if change.ByCheck {
		advice = "If that is harmless, the user can narrow --protect with /goal edit. "
	}
	switch {
	case change.FromOthers:
		return advice + "That came with commits that are not yours. Leave it as it is, and call block: the user can accept it with /goal edit --rebaseline."
	case change.UndoCommand == "":
		return advice + "pi-goal cannot put it back. Call block, and tell the user."
	}
	return advice + "If you did not do that, leave it and call block. If you did, this undoes it and deletes nothing. Undo that with:\n" + change.UndoCommand
}

func testTitles(tests text.Shortened[testrun.TestID]) string {
	return text.Line(tests.List("; ", testrun.TestID.Title), MaxParagraph)
}

func taskIDs(tasks text.Shortened[task.Summary]) string {
	return tasks.List(", ", func(t task.Summary) string { return t.ID })
}

// taskStates gives the state and the note of each task, in one line.
func taskStates(tasks text.Shortened[task.Summary]) string {
	return tasks.List("; ", func(t task.Summary) string {
		if t.Note == "" {
			return fmt.Sprintf("%s is %s", t.ID, t.State)
		}
		return fmt.Sprintf("%s is %s (%s)", t.ID, t.State, t.Note)
	})
}

// UnmetInWords gives a text for each thing that stands between an audit and a pass.
func UnmetInWords(u goal.Unmet) []string {
	var unmet []string
	for _, fault := range u.Faults {
		unmet = append(unmet, FaultForWorker(fault))
	}
	for _, doubt := range u.Doubts {
		words := doubtByID(doubt)
		if doubt.Finding != "" {
			words += " (" + doubt.Finding + ")"
		}
		unmet = append(unmet, words)
	}
	if u.Gaps > 0 {
		unmet = append(unmet, "The evaluator has passed the work, but the audit leaves "+text.Count(u.Gaps, "gap")+".")
	}
	return unmet
}
