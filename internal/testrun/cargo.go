package testrun

import (
	"cmp"
	"slices"
	"strings"
)

var (
	cargoTarget    = re(`^ +(?:Running (?:unittests )?(\S+)(?: \((?:.*[/\\])?(.*?)(?:-[0-9a-f]{16})?(?:\.exe)?\))?|(Doc-tests \S+))`)
	cargoStart     = re(`^running \d+ tests?$`)
	cargoSummary   = re(`^test result: \w+\. (.*)`)
	cargoResult    = re(`^test (.*) \.\.\. (ok|FAILED)$`)
	cargoStopped   = re(`^error: (doc)?test failed, to rerun`)
	cargoContinued = re(`^error: \d+ targets? failed`)
	cargoOutput    = re(`^---- (.*) stdout ----$`)
	cargoBlockEnd  = re(`^(---- .* ----|failures:|stack backtrace:)$`)
	cargoError     = re(`^error(\[E\d+\])?: `)
	cargoErrorEnd  = re(`^\s*\|?$`)
	cargoNotBuilt  = re("^error: could not compile `")
	cargoCrash     = re(`^ +process didn't exit successfully: .*(\(signal: .*|\(exit \w+: .*)`)
	// The line number in the name of a documentation test changes with any edit above it.
	docTestLine = re(` \(line \d+\)`)
	cargoPanic  = re(`^thread '.*' panicked at `)
	threadID    = re(`^(thread '.*') \(\d+\)`)
)

func readCargo(r *reading) {
	// Cargo names each target on standard error, and its tests print on standard output. A host may
	// interleave the two in any way, so they are matched by their order and not by their position.
	targets, targetAt := r.cargoTargets()
	var outputs map[string][]string
	var target, lastNamed string
	var buildErrors []string
	for at, line := range r.lines {
		if named, isTarget := targetAt[at]; isTarget {
			lastNamed = named
		} else if cargoStart.MatchString(line) {
			outputs = r.cargoOutputs(at)
			if len(targets) > 0 {
				target, targets = targets[0], targets[1:]
			}
		} else if groups := cargoSummary.FindStringSubmatch(line); groups != nil {
			count := counts(groups[1])
			r.summary(count["passed"], count["failed"], count["ignored"])
		} else if groups := cargoResult.FindStringSubmatch(line); groups != nil {
			r.cargoTest(target, strings.TrimSuffix(groups[1], " - should panic"), groups[2] == "ok", outputs)
		} else if groups := cargoCrash.FindStringSubmatch(line); groups != nil {
			r.fail(lastNamed, "", []string{"the test program crashed " + groups[1]})
		} else if cargoNotBuilt.MatchString(line) && len(buildErrors) > 0 {
			r.fail("", "", buildErrors)
			buildErrors = nil
		} else if cargoError.MatchString(line) && !cargoNotBuilt.MatchString(line) {
			buildErrors = append(append(buildErrors, line), r.after(at, cargoErrorEnd)...)
		}
	}
	r.StoppedEarly = r.has(cargoStopped) && !r.has(cargoContinued)
	// Each test program has a summary of its own, and all of them are one run of cargo.
	r.summaries = min(r.summaries, 1)
	if r.countNamed() > 0 {
		return
	}
	// With --quiet, only the captured output names the failed tests.
	r.each(cargoOutput, func(at int, groups []string) {
		r.fail("", docTestLine.ReplaceAllString(groups[1], ""), r.cargoDetails(at))
	})
}

// cargoTargets returns the scope of each test program, both in their order and by the line that names the program.
// Every crate may have a src/lib.rs and a tests/api.rs, so a scope also names the crate. That name comes from
// the crate's unit tests, which run first.
func (r *reading) cargoTargets() (targets []string, byLine map[int]string) {
	byLine = map[int]string{}
	crate := ""
	r.each(cargoTarget, func(at int, groups []string) {
		file, program := groups[1], groups[2]
		isOwnProgram := strings.Contains(groups[0], "Running unittests ")
		if isOwnProgram && !strings.HasPrefix(file, "src/bin/") {
			crate = program
		}
		if !isOwnProgram {
			program = cmp.Or(crate, program)
		}
		byLine[at] = r.numbered("", cmp.Or(groups[3], file+" ("+program+")"))
		targets = append(targets, byLine[at])
	})
	return targets, byLine
}

// cargoOutputs returns what each failed test printed, for the test program that starts at the given line.
func (r *reading) cargoOutputs(start int) map[string][]string {
	outputs := map[string][]string{}
	for at := start + 1; at < len(r.lines) && !cargoStart.MatchString(r.lines[at]); at++ {
		if groups := cargoOutput.FindStringSubmatch(r.lines[at]); groups != nil {
			outputs[groups[1]] = r.cargoDetails(at)
		}
	}
	return outputs
}

// cargoDetails returns a failed test's output from its panic on, because what it printed earlier does not say why it failed.
func (r *reading) cargoDetails(at int) []string {
	details := slices.Clone(r.after(at, cargoBlockEnd))
	for i, line := range details {
		details[i] = threadID.ReplaceAllString(line, "$1")
	}
	return fromFirst(details, cargoPanic)
}

func (r *reading) cargoTest(target, name string, passed bool, outputs map[string][]string) {
	stableName := docTestLine.ReplaceAllString(name, "")
	if passed {
		r.pass(target, stableName)
	} else {
		r.fail(target, stableName, outputs[name])
	}
}
