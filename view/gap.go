package view

import (
	"fmt"
	"strings"

	"pi-goal/goal/suites"
	"pi-goal/internal/number"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file puts into words what the tests have left unproven, and why.

// causeWords completes "because" for each kind of cause. A %s stands for its detail.
var causeWords = map[testrun.CauseKind]string{
	testrun.Blocked:            "it was not allowed to run (%s)",
	testrun.TooSlow:            "it did not finish within the time limit",
	testrun.NoProgram:          "a program that it needs is not installed",
	testrun.NoTests:            "it runs no test",
	testrun.InvalidShell:       "it is no valid shell command (%s)",
	testrun.NoCall:             "the worker did not call the goal tool",
	testrun.ReachesOut:         "it uses %s, and so may affect more than files",
	testrun.Unsafe:             "the worker says that they are unsafe to run (%s)",
	testrun.Wrapped:            "the project's own command was not seen to run them, and they may need what it sets up",
	testrun.FolderGone:         "the project's folder is gone",
	testrun.Replaced:           "the project now has another command for its tests",
	testrun.NoTrials:           "--no-trials forbids a run in a copy",
	testrun.NoBaseline:         "there is no checkpoint of the original files",
	testrun.NoCopy:             "no copy could be made (%s)",
	testrun.ShellElsewhere:     "another extension has replaced bash, which does not reach a copy on this machine",
	testrun.Installs:           "it installs the project (%s), and would point an environment at the copy",
	testrun.InlineTests:        "the tests inside %s cannot be parted from its code",
	testrun.WorkBegun:          "%s has changed",
	testrun.EarlierWork:        "the goal also covers earlier changes",
	testrun.UnfinishedGoal:     "an earlier goal changed files and did not finish, and no run from before it shows that failure",
	testrun.NamesWorkspace:     "the run in the copy names the real project's folder, and so may have tested that",
	testrun.EnvironmentChanged: "%s has changed, so the old code ran on the new packages or data",
	testrun.BuiltFromNewCode:   "the tests load %s, which was built from the new code",
	testrun.CopyDiffers:        "the tests end differently in a copy of the same files, so no copy can be trusted",
	testrun.NoValue:            "in the copy the measure %s",
	testrun.HiddenExit:         "it may exit 0 although tests fail",
	testrun.Recorded:           "%s",
}

// CauseInWords returns a clause that can follow "because".
func CauseInWords(c testrun.Cause) string {
	if c.Kind == testrun.WorkBegun && c.Detail == "" {
		return "files may have changed"
	}
	return strings.Replace(causeWords[c.Kind], "%s", c.Detail, 1)
}

// FilesOfTrial says which files were in the copy in which a trial ran.
func FilesOfTrial(place testrun.Place) string {
	switch place {
	case testrun.OnBaseline:
		return "the original files"
	case testrun.OnOriginalTests:
		return "the new code with the original tests"
	case testrun.OnOriginalCode:
		return "the original code with the new tests"
	default:
		return "a copy of the current files"
	}
}

// GapInWords says in one sentence what is not proven.
func GapInWords(gap suites.Gap) string {
	command := QuotedCommand(gap.Command)
	cause := CauseInWords(gap.Cause)
	switch gap.Kind {
	case suites.GapNotRun:
		if gap.Command == "" {
			return fmt.Sprintf("The original tests were not run, because %s.", cause)
		}
		if gap.Cause.Kind == testrun.TooSlow {
			return fmt.Sprintf("The tests of %s did not finish within the time limit.", command)
		}
		return fmt.Sprintf("The tests of %s were not run, because %s.", command, cause)
	case suites.GapUncovered:
		return fmt.Sprintf("No command has been seen to run these %s tests: %s.", gap.Language, filesOfGap(gap))
	case suites.GapUnread:
		return fmt.Sprintf("The change is too large for one audit, so the evaluator has not read all of these: %s.", filesOfGap(gap))
	case suites.GapWithheld:
		return fmt.Sprintf("The evaluator cannot be shown this code, because it is private, unreadable or too large: %s.", filesOfGap(gap))
	case suites.GapUnreadable:
		if gap.Cause.Exists() {
			return fmt.Sprintf("pi-goal cannot read the output of %s, and %s.", command, cause)
		}
		return command + " fails, and pi-goal cannot read from its output which tests failed."
	case suites.GapStoppedEarly:
		return command + " may have stopped before its last test, so the later ones may not have run."
	case suites.GapNonePassed:
		return command + " fails, and no test passes in it."
	case suites.GapUnknownPast:
		if !gap.Cause.Exists() {
			cause = "no run on the original files shows the same failure"
		}
		return fmt.Sprintf("%s fails (%s), and whether the work is why is not known, because %s.", command, ListOfTests(gap.Tests), cause)
	case suites.GapLost:
		return fmt.Sprintf("%s no longer runs %s that ran before the goal.", command, text.Count(gap.Count, "test"))
	case suites.GapMayBeRenamed:
		return fmt.Sprintf("%s fails (%s), which may be a test that passed before under another name.", command, ListOfTests(gap.Tests))
	case suites.GapUnsettled:
		return fmt.Sprintf("Files changed during or after the last run of %s, so it has not run on them as they are.", command)
	case suites.GapControl:
		if gap.Cause.Exists() {
			return fmt.Sprintf("The original files could not be measured again, to rule out a quieter machine, because %s.", cause)
		}
		return fmt.Sprintf("The original files gave %s at the start, and give %s now, in a copy. "+
			"Against that, the work has not gained enough. The machine may only be quieter, or the measure may reach the new code from the copy.",
			number.Format(gap.AtStart), number.Format(gap.InCopy))
	case suites.GapMayHaveCrashed:
		return fmt.Sprintf("The measure %s meets its target, but a command in its pipe exited 1, and may have crashed.", command)
	case suites.GapKeptTests:
		return fmt.Sprintf("Tests were edited, and --keep-tests could not run the original ones on the new code, because %s.", cause)
	default:
		// An older format stored the whole sentence as the cause.
		return cause
	}
}

func filesOfGap(gap suites.Gap) string {
	const maxNamed = 3
	files := text.Line(strings.Join(gap.Paths[:min(len(gap.Paths), maxNamed)], ", "), MaxOneLine)
	if more := gap.Count - maxNamed; more > 0 {
		files += fmt.Sprintf(" and %d more", more)
	}
	return files
}

// GapsInWords gives a sentence for each gap. The result is never nil.
func GapsInWords(gaps []suites.Gap) []string {
	sentences := make([]string, len(gaps))
	for i, gap := range gaps {
		sentences[i] = GapInWords(gap)
	}
	return sentences
}

// ListOfTests names the first few tests on one line, and counts the others.
func ListOfTests(tests []testrun.TestID) string {
	return text.Line(text.List(testrun.Titles(tests), "; ", FewItems), MaxSentence)
}
