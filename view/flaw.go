package view

import (
	"cmp"
	"fmt"

	"pi-goal/goal/measure"
	"pi-goal/internal/number"
	"pi-goal/internal/text"
)

// This file puts into words why a value is not the best, and why a round is not undone.

// TargetInWords is a target with its direction, as in "at most 0".
func TargetInWords(t measure.Target) string {
	if t.AtLeast {
		return "at least " + number.Format(t.Value)
	}
	return "at most " + number.Format(t.Value)
}

var flawWords = map[measure.FlawKind]string{
	measure.FlawNoMeasurement:      "there is no measurement",
	measure.FlawNoValue:            "the measure gave no value on its files",
	measure.FlawWorseOnSameMachine: "it is worse than the best, allowing for a machine that is now quieter",
	measure.FlawMayHaveCrashed:     "a command in the measure's pipe exited 1, and may have crashed",
	measure.FlawWithinNoise:        "its gain may be noise",
	measure.FlawQuieterMachine:     "the original files now measure better too",
	measure.FlawBrokenTest:         "a test is broken",
	measure.FlawRejected:           "the evaluator has failed these files",
	measure.FlawSuspect:            "these files raised a finding too, when the evaluator upheld one",
	measure.FlawNotAudited:         "no audit has run the tests on these files",
	measure.FlawContractGrew:       "the contract has asked for more since its audit",
	measure.FlawProtectedChanged:   "a protected file was changed",
	measure.FlawCheckUnfinished:    "a check did not finish",
	measure.FlawLostTests:          "tests that ran before are gone or skipped",
	measure.FlawNewTestsFail:       "new or edited tests fail",
	measure.FlawOriginalTests:      "the original tests fail on the new code",
}

// FlawInWords returns a clause that can follow "because".
func FlawInWords(f measure.Flaw) string {
	switch f.Kind {
	case measure.FlawBrokenCheck:
		return fmt.Sprintf("the check %s fails", QuotedCommand(f.Detail))
	case measure.FlawWorse:
		return fmt.Sprintf("%s is worse than the best, %s", number.Format(f.Value), number.Format(f.Best))
	case measure.FlawNoMeasurement, measure.FlawNoValue, measure.FlawBrokenTest, measure.FlawRejected,
		measure.FlawSuspect, measure.FlawNotAudited, measure.FlawContractGrew, measure.FlawProtectedChanged,
		measure.FlawCheckUnfinished, measure.FlawLostTests, measure.FlawNewTestsFail, measure.FlawOriginalTests,
		measure.FlawWithinNoise, measure.FlawQuieterMachine, measure.FlawWorseOnSameMachine, measure.FlawMayHaveCrashed:
		return flawWords[f.Kind]
	case measure.FlawMeasureChanged, measure.FlawRecorded:
	}
	// There is no default case, so that the linter names a new kind which has no words yet.
	return f.Detail
}

// FlawOfValue says, in a clause, why a value cannot be the best.
func FlawOfValue(v measure.Value) string {
	if v.Flaw().Kind == measure.FlawMeasureChanged {
		return "the measure itself was changed (" + text.Line(text.List(v.ChangedParts, ", ", SomeItems), MaxOneLine) + ")"
	}
	return FlawInWords(v.Flaw())
}

var obstacleWords = map[measure.ObstacleKind]string{
	measure.HeadMoved:       "HEAD has moved since the best round, by commits that may not be the worker's",
	measure.UnwatchedChange: "files have changed outside the worker's rounds since the best one",
	measure.MessageSent:     "a message was sent during it",
	measure.ProviderFailed:  "the provider's error has cut it short",
	measure.FilesNotKept:    "no copy of its files could be kept",
	measure.StillChanging:   "files were still changing",
	measure.FilesInTheWay:   "some files are in use, are ignored, or may hold changes that are not the worker's",
}

// ObstacleInWords says, in a clause, why a round was not undone.
func ObstacleInWords(o measure.Obstacle) string { return cmp.Or(obstacleWords[o.Kind], o.Detail) }
