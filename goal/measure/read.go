package measure

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pi-goal/internal/number"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file reads the number from what one run of the measure has printed.

// A Reading is the number that one run printed, or else why there is none.
type Reading struct {
	number.Quantity
	// Line is the line of the output that holds the number. It is masked and shortened.
	Line string
	// HasFailedStage says that a command in the pipe exited 1.
	HasFailedStage bool
	// FailedOutput is as in [Measurement].
	FailedOutput string
	// Problem completes a sentence that begins with the command.
	Problem string
}

// finding matches a line that begins with a place in a file, as in a.go:12 or a.ts(12,3). That is how compilers and linters list their findings.
var finding = regexp.MustCompile(`(?m)^\s*\S+\.\w+[:(]\d+`)

// MayHaveCrashed reports whether a command in the pipe that exited 1 may have printed an error, which the rest of the pipe has then counted.
// It may if the count is 0, or if it has listed findings in the goal's first measurement and lists none now.
func (r Reading) MayHaveCrashed(first Measurement) bool {
	hasStoppedListing := finding.MatchString(first.FailedOutput) && r.FailedOutput != "" && !finding.MatchString(r.FailedOutput)
	return r.HasFailedStage && (r.Value == 0 || hasStoppedListing)
}

// didNotRun matches what a shell, Python and Node print for a program that is missing or has crashed.
// The exit code does not always show this: it may be 1, or be lost inside a script.
// A measure that counts lines then wrongly gives 0.
var didNotRun = regexp.MustCompile(`(?m)^.*(: (command )?not found|: No such file or directory|No module named .*|Error: Cannot find module .*|^Traceback \(most recent call last\):|^Node\.js v[\d.]+)$`)

// Read reads a run's whole output, which must not have been masked, because the label that replaces a secret contains digits too.
// mask is applied to all that the result quotes.
func Read(run testrun.Run, output string, mask func(string) string) Reading {
	const maxQuoted = 200
	shown := func(line string) string { return text.Line(mask(line), maxQuoted) }
	lines := strings.Split(strings.TrimSpace(output), "\n")
	last := strings.TrimSpace(lines[len(lines)-1])
	quantity, err := number.Find(last)
	reading := Reading{Quantity: quantity, Line: shown(last)}
	alone, isAlone := number.Parse(strings.TrimSuffix(last, "%"))
	rival := rivalOf(quantity, isAlone, lines[:len(lines)-1])
	switch {
	case !run.Ended():
		reading.Problem = run.Result()
	case last == "":
		reading.Problem = run.Result() + ", and printed nothing"
	case run.Exit > 1, run.Exit < 0, run.Exit == 1 && err != nil:
		reading.Problem = fmt.Sprintf(`%s, and printed "%s"`, run.Result(), reading.Line)
	case run.Exit == 1 && (!isAlone || alone.Unit != ""):
		reading.Problem = fmt.Sprintf(`exited 1 and printed "%s" as its last line. After exit 1, that line must be the number alone`, reading.Line)
	case isOfGoBenchmark(run.Command, output, last):
		return readGoBenchmark(output, shown)
	case err != nil:
		reading.Problem = fmt.Sprintf(`printed "%s" as its last line, which %s`, reading.Line, err)
	case rival != "":
		reading.Problem = fmt.Sprintf(`printed both "%s" and "%s", and so has more than one value. Have it print only the one that you mean`, shown(rival), reading.Line)
	case quantity.Value == 0 && didNotRun.MatchString(output):
		reading.Problem = fmt.Sprintf("counted 0 after the error %q", shown(didNotRun.FindString(output)))
	}
	return reading
}

// rivalOf returns an earlier line that could as well be the value as the last one, or else "".
// Such a line has one number in the same unit. Without a unit, both lines must be a number alone, because logs are full of numbers.
func rivalOf(last number.Quantity, lastIsAlone bool, earlier []string) string {
	for _, line := range slices.Backward(earlier) {
		line = strings.TrimSpace(line)
		quantity, err := number.Find(line)
		_, isAlone := number.Parse(line)
		if err == nil && quantity.Unit == last.Unit && (last.Unit != "" || (isAlone && lastIsAlone)) {
			return line
		}
	}
	return ""
}
