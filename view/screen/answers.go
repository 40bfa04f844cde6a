package screen

import "pi-goal/internal/text"

// This file holds the fixed texts with which the plugin answers the user, or says what it is doing.

// The answers to commands.
const (
	AlreadyPaused  = "The goal is already paused. /goal resume continues it."
	Unchanged      = "The goal is unchanged."
	NotRestored    = "Nothing was restored."
	NotCommitted   = "Nothing was committed."
	AutomaticAgain = "Automatic rounds are on again."
	LaunchOutdated = "The goal was stopped or changed before its run began, so nothing was started."
)

// ReportWritten answers /goal report --to.
func ReportWritten(file string) string { return "The report is in " + text.Plain(file) + "." }

// The titles of dialogs.
const (
	ObjectiveTitle   = "The goal's objective"
	ReplaceTitle     = "Replace the unfinished goal?"
	PlanChangedTitle = "The plan has changed. Is this your amendment?"
)

// PlanChangedQuestion is the text under [PlanChangedTitle].
func PlanChangedQuestion(changes string) string {
	return changes + "\nYes holds the work to the plan as it is now. No holds it to the earlier plan."
}

// What the panel shows while the plugin is at work.
const (
	LookingAtFiles = "looking at the files"
	KeepingFiles   = "saving a checkpoint of the files"
	RestoringFiles = "restoring the files"
)

// What the user is told when another extension starts or prolongs a run.
const (
	HeldAtLimit = "Another extension tried to continue the run, and was stopped: the goal is at its limit. " +
		"Send a message, or use /goal resume."
	HeldAfterPass    = "Another extension tried to continue the run, and was stopped: the goal is verified, and its rounds are used."
	HeldAfterRestore = "Another extension tried to start a run, and was stopped: a restore was cut off, so only some files are restored."
	UnseenSpend      = "Another extension has woken the worker. If it ran a model in the background, " +
		"Pi may not see that spend, and then the goal's budget does not count it."
)

// EvaluatorsProviderFailed stands for the error that is being waited out, if it was not the worker's.
const EvaluatorsProviderFailed = "the evaluator's provider failed"
