package testrun

import (
	"slices"
	"strings"
)

var (
	cargoTarget   = re(`^ +(?:Running (?:unittests )?(\S+)|(Doc-tests \S+))`)
	cargoStart    = re(`^running \d+ tests?$`)
	cargoSummary  = re(`^test result: \w+\. (.*)`)
	cargoResult   = re(`^test (.*) \.\.\. (ok|FAILED)$`)
	cargoStopped  = re(`^error: (doc)?test failed, to rerun`)
	cargoWentOn   = re(`^error: \d+ targets? failed`)
	cargoOutput   = re(`^---- (.*) stdout ----$`)
	cargoBlockEnd = re(`^(---- .* ----|failures:|stack backtrace:)$`)
	cargoError    = re(`^error(\[E\d+\])?: `)
	cargoErrorEnd = re(`^\s*\|?$`)
	cargoNotBuilt = re("^error: could not compile `")
	cargoCrash    = re(`^ +process didn't exit successfully: .*(\(signal: .*|\(exit \w+: .*)`)
	// The line number in the name of a documentation test changes with any edit above it.
	docTestLine = re(` \(line \d+\)`)
	threadID    = re(`^(thread '.*') \(\d+\)`)
)

func readCargo(r *reading) {
	outputs := map[string][]string{}
	r.each(cargoOutput, func(at int, groups []string) {
		details := slices.Clone(r.after(at, cargoBlockEnd))
		for i, line := range details {
			details[i] = threadID.ReplaceAllString(line, "$1")
		}
		outputs[groups[1]] = details
	})
	// Cargo names each target on standard error, and its tests print on standard output. A host may
	// interleave the two in any way, so they are matched by their order and not by their position.
	var targets []string
	r.each(cargoTarget, func(_ int, groups []string) { targets = append(targets, groups[1]+groups[2]) })
	var target, lastNamed string
	var buildErrors []string
	for at, line := range r.lines {
		if groups := cargoTarget.FindStringSubmatch(line); groups != nil {
			lastNamed = groups[1] + groups[2]
		} else if cargoStart.MatchString(line) && len(targets) > 0 {
			target = targets[0]
			targets = targets[1:]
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
	r.StoppedEarly = r.has(cargoStopped) && !r.has(cargoWentOn)
	// Each test program has a summary of its own, and all of them are one run of cargo.
	r.summaries = min(r.summaries, 1)
	if r.countNamed() > 0 {
		return
	}
	// With --quiet, only the captured output names the failed tests.
	r.each(cargoOutput, func(_ int, groups []string) {
		r.fail("", docTestLine.ReplaceAllString(groups[1], ""), outputs[groups[1]])
	})
}

func (r *reading) cargoTest(target, name string, passed bool, outputs map[string][]string) {
	lasting := docTestLine.ReplaceAllString(name, "")
	if passed {
		r.pass(target, lasting)
	} else {
		r.fail(target, lasting, outputs[name])
	}
}
