package audit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/internal/project"
	"pi-goal/internal/refusal"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file runs a goal's measure, and reads its number.

// needsToolCall completes a sentence that begins with the measure's command.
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
	start, err := r.sample(ctx, a.Goal.NextAtStart, nil)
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
	const shown = 12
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
	m, err := r.sample(ctx, r.Goal.Values.Next, first)
	if err != nil {
		return m, err
	}
	m.Doubt = r.Goal.Values.DoubtAbout(m)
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

// sample runs the measure repeatedly, in the project or as a control, until next says to finish.
// If a run changes source files, as a build may, the samples so far are discarded. A second such run is a problem.
// All numbers are converted to the unit of first. If first is nil, the first run sets the unit.
func (r *auditRun) sample(ctx context.Context, next func(measure.Measurement) measure.Step, first *measure.Measurement) (m measure.Measurement, err error) {
	const maxListed = 5
	before := r.now
	control := controlRunner{auditRun: r}
	var sampled []measure.Measurement // m as it was after each sample
	var changedCode []string
	for step := next(m); step != measure.Finish; step = next(m) {
		if step == measure.RunControl {
			if err := control.addSample(ctx, &m.Control); err != nil {
				return m, err
			}
			continue
		}
		if m.Run, err = r.runInPlace(ctx, r.measureCommand()); err != nil {
			return m, err
		}
		reading := r.readMeasure(&m.Run)
		m.Line = reading.Line
		m.Problem = reading.Problem
		m.FailedOutput = reading.FailedOutput
		if first == nil {
			first = &measure.Measurement{Unit: reading.Unit, Line: reading.Line}
		}
		m.Unit = first.Unit
		m.MayHaveCrashed = reading.MayHaveCrashed(*first)
		value, isComparable := reading.In(m.Unit)
		changes := m.Run.ChangedCode
		switch {
		case m.Problem != "":
		case len(changes) > 0 && len(changedCode) > 0:
			m.Problem = "gave no steady value, because source kept changing while it ran: " + text.Line(text.List(changes, ", ", maxListed), maxQuoted)
		case len(changes) > 0:
			m.Samples = nil
			m.Control.Samples = nil
			sampled = nil
		case !isComparable:
			m.Problem = inOtherUnit(m.Line, *first)
			m.InOtherUnit = true
		default:
			m.Samples = append(m.Samples, value)
			sampled = append(sampled, m)
		}
		changedCode = append(changedCode, changes...)
	}
	if m.HasValue() {
		median := sampled[slices.Index(m.Samples, m.Value())]
		m.Line = median.Line
		m.FailedOutput = median.FailedOutput
		m.MayHaveCrashed = median.MayHaveCrashed
		m.Run.Output = median.Run.Output
	} else {
		m.Samples = nil
	}
	m.Run.ChangedCode = pathsForStorage(changedCode)
	r.recordWrites(&m.Run, before, r.now)
	return m, nil
}

func inOtherUnit(line string, first measure.Measurement) string {
	return fmt.Sprintf(`printed "%s", in another unit than at first ("%s")`, line, cmp.Or(first.Line, first.Unit))
}

// readMeasure returns the number that one run printed, or else why there is none.
// It replaces the run's whole output by its masked end.
func (a *Auditor) readMeasure(run *testrun.Run) measure.Reading {
	const maxStored = 1200
	failure, output := project.FailedStage(run.Output)
	run.Output = text.Tail(a.Masker.Mask(strings.TrimSpace(output)), maxStored)
	reading := measure.Read(*run, output, a.Masker.Mask)
	switch {
	case failure.Exit == 0 || !run.Ended():
	case failure.Exit == 1 && !failure.WasSilent:
		// Linters exit 1 when they find something.
		reading.HasFailedStage = true
		// The report is encoded, so an extension that filters the shell tool's output has not seen this text.
		if !a.isGated(a.measureCommand()) {
			printed := text.WithoutFolder(text.Plain(failure.Printed), a.Workspace.Root())
			reading.FailedOutput = a.Masker.Mask(strings.TrimSpace(printed))
		}
	case failure.Exit == 1:
		reading.Problem = "has a command in its pipe that exited 1 and sent nothing into the pipe. " +
			"Run it alone to see why. Only if it works, and reports on standard error, add 2>&1"
	default:
		reading.Problem = fmt.Sprintf("has a command in its pipe that exited %d", failure.Exit)
	}
	return reading
}

// measureParts returns a digest of each of the measure's own scripts and benchmarks.
// It also reads scripts that are ignored or outside the workspace, which is safe because only the digest is stored.
func (r *auditRun) measureParts(ctx context.Context) map[string]string {
	tree := r.currentTree(ctx)
	readSeen := tree.Read
	tree.Read = func(name string) []byte {
		if r.now.Has(name) {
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
