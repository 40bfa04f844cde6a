package goal

import (
	"slices"
	"time"

	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file is the rule for a pass: what it needs, what makes it void, and how
// long it stands. An audit gathers the facts, and asks here what they amount to.

// An Observation is the workspace as an audit has just seen it.
type Observation struct {
	Fingerprint string // empty if none could be taken
	// Violations holds a fault for each protected file that differs from its baseline, or one that says why that cannot be told.
	Violations []Fault
}

// TaskFaults returns a fault if required tasks are open.
func (g *Goal) TaskFaults() []Fault {
	if !g.HasOpen() {
		return nil
	}
	return []Fault{{Kind: FaultOpenTasks, Tasks: g.Summarize(g.Open())}}
}

// FileFaults lists what in the files keeps the goal from being put to the evaluator.
// now is the workspace as it is, and checks holds the runs of checks that this audit has made so far.
func (g *Goal) FileFaults(now Observation, checks []testrun.Run) []Fault {
	var faults []Fault
	if g.isOtherThanAudited(now.Fingerprint) {
		faults = append(faults, Fault{Kind: FaultChangedSince})
	}
	for _, run := range checks {
		if !run.Passed() {
			faults = append(faults, Fault{
				Kind:  FaultCheck,
				Run:   testrun.Run{Command: run.Command, Status: run.Status, Exit: run.Exit, Cause: run.Cause},
				Tests: firstTests(run.Tests.Failing()),
				Tasks: g.Summarize(g.TasksProvenBy(run.Command)),
			})
		}
	}
	return append(faults, now.Violations...)
}

// TasksProvenBy lists the done required tasks whose check is command.
func (g *Goal) TasksProvenBy(command string) []Task {
	return g.filter(func(t Task) bool { return t.Check == command && t.isDoneAndRequired() })
}

// MaxRuns is how often one audit runs a check while source keeps changing under it.
const MaxRuns = 2

// NextCheck returns the check that an audit must run next, if there is one.
// files is the fingerprint of all files as they are now, those that change by themselves included. Ask again after each run.
//
// The worker's checks run unless they have passed on these very files, and
// then the user's run whatever came before. A check that passed runs once more
// if source or tests have changed since it began.
func (g *Goal) NextCheck(files string, ran []testrun.Run) (command string, due bool) {
	runs := make(map[string]int, len(ran))
	failed := map[string]bool{}
	for _, evidence := range ran {
		runs[evidence.Command]++
		failed[evidence.Command] = !evidence.Passed()
	}
	checks := slices.Concat(g.WorkerChecks(), g.Checks)
	for _, command := range checks {
		isFresh := !g.IsUserCheck(command) && g.passedOn(command, files)
		if runs[command] == 0 && !isFresh {
			return command, true
		}
	}
	if !slices.ContainsFunc(ran, func(e testrun.Run) bool { return len(e.ChangedCode) > 0 }) {
		return "", false
	}
	for _, command := range checks {
		if runs[command] < MaxRuns && !failed[command] && len(ChangedSince(command, ran)) > 0 {
			return command, true
		}
	}
	return "", false
}

// ChangedSince lists the source and tests that changed during or after the
// last run of command, as far as the runs of one audit show.
func ChangedSince(command string, ran []testrun.Run) []string {
	var changed []string
	for _, evidence := range slices.Backward(ran) {
		changed = append(changed, evidence.ChangedCode...)
		if evidence.Command == command {
			break
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}

// IsUserCheck reports whether the user gave command with --check.
func (c Contract) IsUserCheck(command string) bool { return slices.Contains(c.Checks, command) }

// A DuringRuling is what happened while the evaluator ruled.
type DuringRuling struct {
	Before, After Observation
	Changed       []string // the paths that differ between the two
	UserSpoke     bool
}

// VoidIfChanged returns h, unless it is a pass that what happened meanwhile makes
// void. task is the task under review, or empty for the audit of the goal.
func (h RulingResult) VoidIfChanged(task string, m DuringRuling) RulingResult {
	if !h.Passed() {
		return h
	}
	isAudit := task == ""
	filesChanged := m.After.Fingerprint != m.Before.Fingerprint
	protectedChanged := isAudit && len(m.After.Violations) > 0
	void := RulingResult{Basis: h.Basis, Void: true}
	switch {
	case filesChanged || protectedChanged:
		const maxFiles = 5
		void.Denied = Fault{Kind: FaultChangedInRuling, Files: text.Shorten(m.Changed, maxFiles)}
	case isAudit && m.UserSpoke:
		void.Denied = Fault{Kind: FaultMessageInRuling}
	default:
		return h
	}
	if len(m.Changed) > 0 {
		void.ChangedFile = m.Changed[0]
	}
	return void
}

// Passed reports whether the evaluator said yes to everything.
func (h RulingResult) Passed() bool { return h.Ruling != nil && h.Ruling.Verdict() == Pass }

// checkPass refuses a stored pass that lacks what every release has required of one.
func (e Audited) checkPass(g *Goal) error {
	if open := g.Open(); len(open) > 0 {
		return refuse("A pass while the required task %s is open.", open[0].ID)
	}
	var requirements []string
	for _, requirement := range g.Requirements() {
		requirements = append(requirements, requirement.ID)
	}
	if !e.Ruling.covers(requirements) {
		return Refusal("A pass without a ruling on every requirement and finding.")
	}
	if err := g.checkSkips(e.Ruling); err != nil {
		return err
	}
	if faults := slices.Concat(g.ProofFaults(e.Proof), g.TargetFaults(e.Measurement)); len(faults) > 0 {
		return refuse("A pass although the audit found a fault of the kind %q.", faults[0].Kind)
	}
	passed := make(map[string]bool, len(e.Evidence))
	for _, evidence := range e.Evidence {
		if !evidence.Passed() {
			return refuse("A pass although %q %s.", evidence.Command, evidence.Result())
		}
		passed[evidence.Command] = true
	}
	for _, command := range g.Checks {
		if !passed[command] {
			return refuse("A pass without a run of the check %q.", command)
		}
	}
	return nil
}

// PassedInRun reports whether the goal is complete by an audit that took place
// during a run. Until that run has ended, the pass stands only on the audited files.
func (g *Goal) PassedInRun() bool {
	return g != nil && g.State == Complete && g.passedIn != ""
}

// A Standing says whether a goal's pass holds for some files.
type Standing int

// The standings.
const (
	NoPass Standing = iota
	// PassOfUnknownFiles says that the audit could take no fingerprint, so there is nothing to compare with.
	PassOfUnknownFiles
	// FilesUnknown says that no fingerprint can be taken now.
	FilesUnknown
	FilesChanged
	FilesUnchanged
)

// StandingOn is the one answer to "does the pass stand?", for files with the given fingerprint. g may be nil.
func (g *Goal) StandingOn(fingerprint string) Standing {
	switch {
	case g == nil || g.State != Complete:
		return NoPass
	case g.Audit.Fingerprint == "":
		return PassOfUnknownFiles
	case fingerprint == "":
		return FilesUnknown
	case fingerprint != g.Audit.Fingerprint:
		return FilesChanged
	}
	return FilesUnchanged
}

// PassStands reports whether a pass that was given during a run may outlast it, with the workspace as it is now.
// Files that can no longer be seen count as changed.
func (g *Goal) PassStands(now Observation) bool {
	standing := g.StandingOn(now.Fingerprint)
	mayHaveChanged := standing == FilesChanged || standing == FilesUnknown
	isOutdated := g.PassedInRun() && mayHaveChanged
	return !isOutdated && len(now.Violations) == 0
}

// Reopened withdraws a pass, because the files changed before the run that earned it ended.
type Reopened struct {
	// Spent is what the run has spent since the pass.
	Spent Spend
}

func (Reopened) check(g *Goal) error {
	if !g.PassedInRun() {
		return Refusal("Only a goal that passed during a run can be reopened.")
	}
	return nil
}

func (e Reopened) apply(g *Goal, _ time.Time) {
	g.Spent = g.Spent.Plus(e.Spent)
	g.State = Active
	g.Run = g.passedIn
	g.Audit = nil
	g.round.audited = nil
	g.round.hadPass = true
}
