package audit

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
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
	"pi-goal/internal/workspace"
)

// This file runs a goal's measure, and reads its number.

// needsToolCall completes a sentence that begins with the measure.
const needsToolCall = "must go through the replaced bash tool, which only the worker's tool call can reach"

func (a *Auditor) measureCommand() command {
	return command{text: a.Goal.Measure, author: testrun.ByUser, timeout: a.Goal.CheckTimeout, isMeasure: true}
}

// MeasureStart measures the files as they are, for a measure that is new. It refuses one that runs and gives no number.
// Of the auditor's goal, it needs only the contract and the folder.
func (a *Auditor) MeasureStart(ctx context.Context) (*measure.Measurement, error) {
	r := a.begin(ctx)
	r.isBeforeWork = true
	if !r.canRun(r.measureCommand()) {
		return &measure.Measurement{Problem: needsToolCall, Run: testrun.Run{Fingerprint: r.now.Fingerprint}, Parts: r.measureParts(ctx)}, ctx.Err()
	}
	before := r.now
	// The checks come first, as in an audit. A round can break only one that has passed.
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
	r.noteWrites(&start.Run, before, r.now)
	start.GreenChecks = green
	start.Parts = r.measureParts(ctx)
	return &start, ctx.Err()
}

// endOfOutput gives the last lines of a run on lines of their own, if they say more than its last one.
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
	m.ChangedParts = firstFew(m.ChangedParts)
	if m.IsConfirmed() {
		scanner, _ := r.scanChanges(ctx, &m)
		m.Suspect = len(scanner.Report().Findings) > 0
	}
	return m, ctx.Err()
}

// sample runs the measure for as long as needsSample asks. If source changes under it, as by a build, it begins again once.
// first is the measurement whose unit the numbers must have. If it is nil, the first run decides.
func (r *auditRun) sample(ctx context.Context, needsSample func(measure.Measurement) bool, first *measure.Measurement) (m measure.Measurement, err error) {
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
			m.Problem = "gave no steady value, because source kept changing while it ran: " + text.Line(text.List(changes, ", ", maxViolations), maxQuoted)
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
	m.Run.ChangedCode = firstFew(changedCode)
	r.noteWrites(&m.Run, before, r.now)
	return m, nil
}

// didNotRun matches what a shell, Python and Node print for a program that is missing or has crashed.
// Its exit code may be 1, or be lost inside a script, and a count of its output is then 0.
var didNotRun = regexp.MustCompile(`(?m)^.*(: (command )?not found|: No such file or directory|No module named .*|Error: Cannot find module .*|^Traceback \(most recent call last\):|^Node\.js v[\d.]+)$`)

// readMeasure returns the number of one run, or else why there is none. It leaves in run the end of the output, masked.
func (a *Auditor) readMeasure(run *testrun.Run, output string) (_ number.Quantity, problem string) {
	const maxOutput = 1200
	pipeExit, output := project.PipeFailure(output)
	output = strings.TrimSpace(output)
	// The number is read from the real line, because a label has digits too.
	line := lastLine(output)
	output = a.Masker.Mask(output)
	run.Output = text.Tail(output, maxOutput)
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

// measureParts digests the measure's own scripts and benchmarks.
// A script may be ignored, or lie outside the workspace. It is read all the same, since only its digest is kept.
func (r *auditRun) measureParts(ctx context.Context) map[string]string {
	tree := r.currentTree(ctx, r.now)
	readSeen := tree.Read
	tree.Read = func(name string) []byte {
		if _, isSeen := r.now.Find(name); isSeen {
			return readSeen(name)
		}
		return readScript(r.Workspace.Root(), name)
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

// readScript returns nil for what is no file, or is too large to be a script.
func readScript(root, name string) []byte {
	const maxScript = 1 << 20
	if name = workspace.ExpandHome(name); !filepath.IsAbs(name) {
		name = filepath.Join(root, name)
	}
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxScript {
		return nil
	}
	// A script that cannot be read differs from one that could.
	content, _ := os.ReadFile(name)
	return content
}
