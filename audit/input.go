package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"pi-goal/audit/evaluator"
	"pi-goal/audit/internal/findings"
	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/goal/ruling"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/view"
)

// maxNotice is the most characters of outside text, such as a command or an error, that a notice or a heading quotes.
const maxNotice = 600

// inputFor gathers everything that the evaluator is given about s. A failure to read the files is not returned as an error.
// The evaluator is told of it, and must rule on it.
func (r *auditRun) inputFor(ctx context.Context, s subject) (*evaluator.Input, error) {
	changes := r.currentChanges(ctx)
	in := &evaluator.Input{
		Task:         s.taskID(),
		Requirements: r.Goal.Requirements(),
		UserMessages: s.talk.UserMessages,
		Exchanges:    r.Goal.Worker.Exchanges,
		Earlier:      r.leftUnmet(s),
		Answer:       s.answer,
		Named:        changes.readNamed(ctx),
		Files:        changes,
		History: evaluator.History{
			Note:        s.note,
			LastReply:   s.talk.LastReply,
			Steps:       cmp.Or(s.talk.Steps, s.talk.Calls),
			StepsBefore: s.talk.StepsBefore,
			Read:        r.Host.Calls,
		},
	}
	for _, exhibit := range r.exhibits(s) {
		in.Evidence = append(in.Evidence, evaluator.Exhibit{Heading: exhibit.heading(), Output: exhibit.body(), Whole: exhibit.whole()})
	}
	var scanner *findings.Scanner
	scanner, in.Changes = r.scanChanges(ctx, r.event.Measurement)
	r.scanRuns(scanner, r.ran)
	scanner.Proof(r.event.Proof)
	r.scanWorkspace(ctx, scanner, changes)
	report := scanner.Report()
	in.Changes = withSuspectsFirst(in.Changes, report.ChangedTests)
	if s.task == nil {
		in.Findings = report.Findings
		in.Items = r.Goal.ItemsByID()
		r.addContext(ctx, in, s.talk)
	} else {
		in.Background = r.Goal.Objective
		in.Requirements = ruling.OfReview(s.task.Review)
	}
	in.Notices = slices.Concat(r.notices(s, changes, in), r.proofNotices(s))
	return in, ctx.Err()
}

// scanChanges passes the worker's changes to a new scanner.
// It returns the scanner, and the diff for the evaluator. m may be nil.
func (r *auditRun) scanChanges(ctx context.Context, m *measure.Measurement) (*findings.Scanner, []evaluator.Change) {
	changes := r.currentChanges(ctx)
	scanner := findings.NewScanner(r.traceChecks(ctx), changes.specifications())
	scanner.BrokenEarlier(r.Goal.Tests.EverBroken())
	if m != nil {
		scanner.Measurement(*m)
	}
	accepted := r.loadAccepted(ctx)
	arrived := r.arrivalOf(ctx)
	shown, err := changes.readChanges(ctx, func(file findings.File) {
		file, isWorkers := arrived.rebase(ctx, r.Arrivals, file)
		file, isUnagreed := changes.rebaseOnAgreedPlan(ctx, file)
		if file, differs := accepted.rebase(ctx, file); differs && isWorkers && isUnagreed {
			scanner.File(maskedChange(r.Masker, file))
		}
	})
	if err != nil {
		scanner.NoBaseline("The changes cannot be read: " + err.Error() + ".")
	}
	return scanner, shown
}

// leftUnmet lists the objections of the last ruling on s, and the faults of the last audit.
func (r *auditRun) leftUnmet(s subject) []string {
	if s.task != nil {
		return view.Objections(r.Goal.Rulings.Last(s.task.ID))
	}
	unmet := view.Objections(r.Goal.Rulings.Last(goal.WholeGoal))
	if last := r.Goal.Audits.Last; last != nil && !last.NeedsWorker && !last.Proof.AsksForCommand {
		for _, fault := range last.Faults {
			unmet = append(unmet, view.FaultForUser(fault)+" (Code has checked this again, and it no longer applies.)")
		}
	}
	return unmet
}

// addContext adds what helps to understand the objective: its attachments, the conversation before it, and the state of git.
func (r *auditRun) addContext(ctx context.Context, in *evaluator.Input, talk Talk) {
	if strings.TrimSpace(talk.Opening) != r.Goal.Origin.Objective {
		in.Opening = talk.Opening
	}
	in.Images = talk.Images
	in.Prior = talk.Prior
	in.ExtensionMessages = talk.ExtensionMessages
	changes := r.currentChanges(ctx)
	if r.Repository == nil || changes.problem != "" {
		return
	}
	state, ok := r.Repository.State(ctx, r.Goal.Origin.Baseline.Commit, r.now.Snapshot, workspace.Paths(changes.list))
	if !ok {
		return
	}
	var lines []string
	add := func(label string, items []string, separator string) {
		if len(items) > 0 {
			lines = append(lines, label+": "+text.List(items, separator, maxPaths))
		}
	}
	isPrivate := func(path string) bool {
		_, visible := changes.visible(path)
		return !visible
	}
	if len(state.Commits) == 0 {
		state.Commits = []string{"none"}
	}
	add("Commits", state.Commits, "\n  ")
	add("Changed and not committed", state.Uncommitted, ", ")
	add("New and in no commit", slices.DeleteFunc(state.NotInHead, isPrivate), ", ")
	in.Git = strings.Join(lines, "\n")
}

// notices tells the evaluator what it could not work out from the rest of the dossier.
func (a *Auditor) notices(s subject, changes *changeSet, in *evaluator.Input) []string {
	var notices []string
	add := func(format string, args ...any) { notices = append(notices, fmt.Sprintf(format, args...)) }
	if prefix := a.Workspace.Prefix(); prefix != "." {
		add("Paths are relative to the repository's root. The user set the goal, and checks ran, in %q.", prefix)
	}
	switch {
	case changes.problem != "":
		add("%s So there is no diff, and code could not look for edited tests. Use history to see what the worker did.", text.Line(changes.problem, maxNotice))
	case len(changes.list) == 0:
		add("No file has changed since the goal was set.")
	default:
		add("%s changed since the goal was set.", text.Count(len(changes.list), "file"))
	}
	if len(in.Evidence) == 0 && s.task == nil && s.answer == "" {
		add("No check was run, so nothing shows that the work runs.")
	}
	if s.note != "" && s.answer == "" {
		add("The worker left a note for the audit, which may answer a question in the objective. It is only a claim. The history tool begins with it.")
	}
	if a.Goal.Since != "" {
		add("The diff is since %q, so it also holds work from before the goal, by anyone.", a.Goal.Since)
	}
	if outside := Outside(a.Workspace, a.Goal.Objective); len(outside) > 0 {
		add("You cannot read %s, which is outside the workspace; history may show it.", text.Line(strings.Join(outside, ", "), maxNotice))
	}
	if written := a.Goal.Evidence.Written; len(written) > 0 {
		add("Checks themselves wrote to: %s", text.Line(text.List(written, ", ", maxPaths), maxNotice))
	}
	if volatile := a.volatileChanges(changes); len(volatile) > 0 {
		add("These files are taken to change by themselves, so the audit does not vouch for them: %s", text.Line(text.List(volatile, ", ", maxPaths), maxNotice))
	}
	if private := len(changes.privatePaths()); private > 0 {
		add("%s that the ignore rules left out when the goal was set would not be left out now. They stay closed to you.", text.Count(private, "file"))
	}
	if a.Goal.Amendments.Plans != "" {
		add("The user has accepted the plan as it stood later in the goal. That version is shown, and the diff may hold the user's changes to it.")
	}
	if a.Goal.Amendments.Rebaselines > 0 {
		add("The user accepted some changes to protected files, or from others' commits. The diff may hold them; they raise no finding.")
	}
	return notices
}

// traceChecks finds the scripts that the checks run.
func (r *auditRun) traceChecks(ctx context.Context) findings.Checks {
	trusted := slices.Clone(r.Goal.Checks)
	workers := r.Goal.WorkerChecks()
	for _, s := range r.listSuites(ctx) {
		switch {
		case s.ByWorker:
			workers = append(workers, s.id())
		case !s.found.Wrapped && !s.InCheck:
			trusted = append(trusted, r.Goal.Tests.CommandOf(s.Suite))
		}
	}
	tree := r.currentTree(ctx, r.now)
	dir := r.Workspace.Prefix()
	return findings.Checks{
		User:    project.Trace(tree, dir, trusted...),
		Worker:  project.Trace(tree, dir, workers...),
		Measure: project.Trace(tree, dir, r.Goal.Measure),
	}
}

// scanRuns passes the checks and their results to scanner. ran holds the runs of this audit.
func (a *Auditor) scanRuns(scanner *findings.Scanner, ran []testrun.Run) {
	for _, command := range a.Goal.WorkerChecks() {
		scanner.WorkerCheck(command)
	}
	for _, command := range slices.Concat(a.Goal.Checks, a.Goal.WorkerChecks()) {
		evidence, _ := a.Goal.Evidence.Latest(command)
		scanner.Evidence(evidence)
		if failures := a.Goal.Evidence.Failures(command, evidence.Fingerprint); failures > 0 {
			scanner.Flaky(command, failures)
		}
		if changed := goal.ChangedSince(command, ran); len(changed) > 0 {
			scanner.Unsettled(command, changed)
		}
	}
	for _, contract := range a.Goal.DroppedContracts() {
		scanner.DroppedContract(contract, a.Goal.Worker.Offer)
	}
}

// scanWorkspace tells scanner about the files that the diff does not show.
func (a *Auditor) scanWorkspace(ctx context.Context, scanner *findings.Scanner, changes *changeSet) {
	if changes.problem != "" {
		scanner.NoBaseline(text.Line(changes.problem, maxNotice))
		return
	}
	hidden, err := a.Workspace.Hidden(ctx, changes.base, func(folder string) bool { return !project.IsOutputFolder(folder) })
	if err != nil {
		scanner.NoBaseline("The ignored files cannot be listed: " + text.Line(err.Error(), maxNotice) + ".")
	}
	scanner.Hidden(hidden)
	scanner.Private(changes.privatePaths())
}
