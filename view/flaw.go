package view

import (
	"cmp"
	"fmt"

	"pi-goal/goal"
	"pi-goal/internal/number"
	"pi-goal/internal/text"
)

// This file puts into words why a value is not the best, and why a round is not undone.

// TargetInWords is a target with its direction, as in "at most 0".
func TargetInWords(t goal.Target) string {
	if t.AtLeast {
		return "at least " + number.Format(t.Value)
	}
	return "at most " + number.Format(t.Value)
}

var flawWords = map[goal.FlawKind]string{
	goal.FlawNoMeasurement:    "there is no measurement",
	goal.FlawNoValue:          "the measure gave no value on its files",
	goal.FlawBrokenTest:       "a test is broken",
	goal.FlawRejected:         "the evaluator has failed these files",
	goal.FlawSuspect:          "these files raised a finding too, when the evaluator upheld one",
	goal.FlawNotAudited:       "no audit has run the tests on these files",
	goal.FlawContractGrew:     "the contract has asked for more since its audit",
	goal.FlawProtectedChanged: "a protected file was changed",
	goal.FlawCheckUnfinished:  "a check did not finish",
	goal.FlawLostTests:        "tests that ran before are gone or skipped",
	goal.FlawNewTestsFail:     "new or edited tests fail",
	goal.FlawOriginalTests:    "the original tests fail on the new code",
}

// FlawInWords returns a clause that can follow "because".
func FlawInWords(f goal.Flaw) string {
	switch f.Kind {
	case goal.FlawBrokenCheck:
		return fmt.Sprintf("the check `%s` fails", text.Line(f.Detail, maxOneLine))
	case goal.FlawWorse:
		return fmt.Sprintf("%s is worse than the best, %s", number.Format(f.Value), number.Format(f.Best))
	default:
		return cmp.Or(flawWords[f.Kind], f.Detail)
	}
}

// FlawOfValue says, in a clause, why a value cannot be the best.
func FlawOfValue(v goal.Value) string {
	if v.Flaw().Kind == goal.FlawMeasureChanged {
		return "the measure itself was changed (" + text.Line(text.List(v.ChangedParts, ", ", someItems), maxOneLine) + ")"
	}
	return FlawInWords(v.Flaw())
}

var obstacleWords = map[goal.ObstacleKind]string{
	goal.HeadMoved:       "HEAD has moved since the best round",
	goal.UnwatchedChange: "files have changed outside the worker's rounds since the best one",
	goal.MessageSent:     "a message was sent during it",
	goal.ProviderFailed:  "the provider's error has cut it short",
	goal.FilesNotKept:    "no copy of its files could be kept",
	goal.StillChanging:   "files were still changing",
	goal.FilesInTheWay:   "some files are in use, are ignored, or may hold changes that are not the worker's",
}

// ObstacleInWords says, in a clause, why a round was not undone.
func ObstacleInWords(o goal.Obstacle) string { return cmp.Or(obstacleWords[o.Kind], o.Detail) }
