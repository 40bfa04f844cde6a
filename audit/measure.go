package audit

import (
	"context"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/internal/number"
	"pi-goal/internal/project"
	"pi-goal/internal/refusal"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file runs a goal's measure, and reads its number.

// needsToolCall is the end of a sentence whose subject is the measure.
const needsToolCall = "must go through the replaced bash tool, which only the worker's tool call can reach"

func (a *Auditor) measureCommand() command {
	return command{text: a.Goal.Measure, author: testrun.ByUser, timeout: a.Goal.CheckTimeout, isMeasure: true}
}

// MeasureStart takes the first measurement of a new measure. It returns a refusal if the command runs but gives no number.
// The auditor's goal needs only its contract and its folder to be set.
func (a *Auditor) MeasureStart(ctx context.Context) (*measure.Measurement, error) {
	r := a.begin(ctx)
	r.isBeforeWork = true
	if !r.canRun(r.measureCommand()) {
		return &measure.Measurement{Problem: needsToolCall, Run: testrun.Run{Fingerprint: r.now.Fingerprint}, Parts: r.measureParts(ctx)}, ctx.Err()
	}
	before := r.now
	// Run the checks first, as an audit does. Record which pass, because only those can later count as broken by a round.
	var green []string
	for _, check := range a.Goal.Checks {
		run, err := r.runInPlace(ctx, r.checkOf(check))
		if err != nil {
			return nil, err
		}
		if run.Passed() {
			green = append(green, check)
		}
	}
	start, err := r.sample(ctx, measure.Measurement.StartNeedsSample, nil)
	if err != nil {
		return nil, err
	}
	if !start.HasValue() {
		return nil, refusal.Error(fmt.Sprintf("--measure `%s` %s.%s", text.Line(a.Goal.Measure, maxQuoted), start.Problem, endOfOutput(start.Run)))
	}
	r.recordWrites(&start.Run, before, r.now)
	start.GreenChecks = green
	start.Parts = r.measureParts(ctx)
	return &start, ctx.Err()
}

// endOfOutput quotes the last lines of a run's output. It is empty for an output of one line, which the message quotes already.
func endOfOutput(run testrun.Run) string {
	const shown = 6
	end := text.LastLines(run.Output, shown)
	if !strings.Contains(end, "\n") {
		return ""
	}
	return " Its output ends:\n" + text.Indent(end, "  ")
}

// Measure measures the files as they are, outside an audit.
func (a *Auditor) Measure(ctx context.Context) (goal.Measured, error) {
	r := a.begin(ctx)
	if err := r.readActivity(ctx); err != nil {
		return goal.Measured{}, err
	}
	m, err := r.measure(ctx)
	return goal.Measured{Measurement: m}, err
}

func (r *auditRun) measure(ctx context.Context) (measure.Measurement, error) {
	var first *measure.Measurement
	if i := slices.IndexFunc(r.Goal.Values.All(), measure.Value.HasValue); i >= 0 {
		first = &r.Goal.Values.All()[i].Measurement
	}
	m, err := r.sample(ctx, r.Goal.Values.NeedsSample, first)
	if err != nil {
		return m, err
	}
	m.Activity = r.activity
	parts := r.measureParts(ctx)
	atStart := r.Goal.Values.Start().Parts
	for _, name := range slices.Sorted(maps.Keys(atStart)) {
		if parts[name] != atStart[name] {
			m.ChangedParts = append(m.ChangedParts, name)
		}
	}
	m.ChangedParts = pathsForStorage(m.ChangedParts)
	if m.IsConfirmed() {
		scanner, _ := r.scanChanges(ctx, &m)
		m.Suspect = len(scanner.Findings()) > 0
	}
	return m, ctx.Err()
}

// sample runs the measure repeatedly, until needsSample returns false.
// If a run changes source files, as a build may, the samples so far are discarded. A second such run is a problem.
// All numbers are converted to the unit of first. If first is nil, the first run sets the unit.
func (r *auditRun) sample(ctx context.Context, needsSample func(measure.Measurement) bool, first *measure.Measurement) (m measure.Measurement, err error) {
	const maxListed = 5
	before := r.now
	var runs []testrun.Run
	var changedCode []string
	for needsSample(m) {
		run, err := r.runInPlace(ctx, r.measureCommand())
		if err != nil {
			return m, err
		}
		var quantity number.Quantity
		m.Run = run
		quantity, m.Problem = r.readMeasure(&m.Run, run.Output)
		if first == nil {
			first = &measure.Measurement{Unit: quantity.Unit, Run: m.Run}
		}
		m.Unit = first.Unit
		value, isComparable := quantity.In(m.Unit)
		changes := run.ChangedCode
		switch {
		case m.Problem != "":
		case len(changes) > 0 && len(changedCode) > 0:
			m.Problem = "gave no steady value, because source kept changing while it ran: " + text.Line(text.List(changes, ", ", maxListed), maxQuoted)
		case len(changes) > 0:
			m.Samples = nil
			runs = nil
		case !isComparable:
			m.Problem = fmt.Sprintf("printed %s, in another unit than at first (%s)", quotedLine(m.Run), quotedLine(first.Run))
			m.InOtherUnit = true
		default:
			m.Samples = append(m.Samples, value)
			runs = append(runs, m.Run)
		}
		changedCode = append(changedCode, changes...)
	}
	if m.HasValue() {
		m.Run.Output = runs[slices.Index(m.Samples, m.Value())].Output
	} else {
		m.Samples = nil
	}
	m.Run.ChangedCode = pathsForStorage(changedCode)
	r.recordWrites(&m.Run, before, r.now)
	return m, nil
}

// didNotRun matches what a shell, Python and Node print for a program that is missing or has crashed.
// The exit code does not always show this: it may be 1, or be lost inside a script.
// A measure that counts lines then wrongly gives 0.
var didNotRun = regexp.MustCompile(`(?m)^.*(: (command )?not found|: No such file or directory|No module named .*|Error: Cannot find module .*|^Traceback \(most recent call last\):|^Node\.js v[\d.]+)$`)

// readMeasure returns the number that one run printed, or else why there is none.
// It sets run.Output to the masked end of the output.
func (a *Auditor) readMeasure(run *testrun.Run, output string) (_ number.Quantity, problem string) {
	const maxStored = 1200
	pipeExit, output := project.PipeFailure(output)
	output = strings.TrimSpace(output)
	// Take the line before masking, because the label that replaces a secret contains digits too.
	line := lastLine(output)
	output = a.Masker.Mask(output)
	run.Output = text.Tail(output, maxStored)
	quantity, err := number.Find(line)
	alone, isAlone := number.Parse(strings.TrimSuffix(line, "%"))
	switch {
	case !run.Ended():
		problem = run.Result()
	case pipeExit != 0:
		problem = fmt.Sprintf("has a command in its pipe that exited %d, and printed %s", pipeExit, quotedLine(*run))
	case run.Exit > 1 || run.Exit < 0:
		problem = fmt.Sprintf("%s, and printed %s", run.Result(), quotedLine(*run))
	case line == "":
		problem = run.Result() + ", and printed nothing"
	case err != nil:
		problem = fmt.Sprintf("printed %s as its last line, which %s", quotedLine(*run), err)
	case run.Exit == 1 && (!isAlone || alone.Unit != ""):
		problem = fmt.Sprintf("exited 1 and printed %s as its last line. After exit 1, that line must be the number alone", quotedLine(*run))
	case quantity.Value == 0 && didNotRun.MatchString(output):
		problem = fmt.Sprintf("counted 0 after the error %q", text.Line(didNotRun.FindString(output), maxQuoted))
	}
	return quantity, problem
}

func lastLine(output string) string {
	return strings.TrimSpace(text.LastLines(output, 1))
}

func quotedLine(run testrun.Run) string {
	if run.Output == "" {
		return "nothing"
	}
	return `"` + text.Line(lastLine(run.Output), maxQuoted) + `"`
}

// measureParts returns a digest of each of the measure's own scripts and benchmarks.
// It also reads scripts that are ignored or outside the workspace, which is safe because only the digest is stored.
func (r *auditRun) measureParts(ctx context.Context) map[string]string {
	tree := r.currentTree(ctx)
	readSeen := tree.Read
	tree.Read = func(name string) []byte {
		if _, isSeen := r.now.Find(name); isSeen {
			return readSeen(name)
		}
		return readScript(r.absolutePathOf(name))
	}
	parts := project.MeasureParts(tree, r.Workspace.Prefix(), r.Goal.Measure)
	if len(parts) == 0 {
		return nil
	}
	for name, content := range parts {
		parts[name] = digest(content)
	}
	return parts
}

// readScript returns a script's content, or nil if the path is not a regular file or is too large to be a script.
func readScript(name string) []byte {
	const maxScript = 1 << 20
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxScript {
		return nil
	}
	// An unreadable script counts as empty, so it shows up as changed if it was readable before.
	content, _ := os.ReadFile(name)
	return content
}
