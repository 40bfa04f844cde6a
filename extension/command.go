package extension

import (
	"unicode"
	"unicode/utf8"

	"pi-goal/extension/internal/slash"
	"pi-goal/goal"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
	"pi-goal/view"
	"pi-goal/view/screen"
	"pi-goal/view/worker"
)

// A request is one use of /goal.
type request struct {
	commandParams
	slash.Command
}

const (
	errBusy         = refusal.Error("A run is going. Wait for it, or stop it with Esc or /goal pause.")
	errRestoring    = refusal.Error("A restore is under way. Try again once it has finished.")
	errNoGoal       = refusal.Error(view.NoGoal)
	errCleared      = refusal.Error("There is no goal, because it was cleared. /tree brings it back, with its checkpoints.")
	errDone         = refusal.Error("The goal is complete.\nTo ask for more: /goal resume --hint TEXT\nTo commit it: /goal commit")
	errStillDone    = refusal.Error("The goal is complete, and no file is seen to have changed since its audit. Set a new one with /goal <objective>.")
	errNoBudgetLeft = refusal.Error("The goal's budget is spent, so it cannot be audited again. " +
		"A new goal can judge the files: /goal --audit-only --since <commit> <objective>.")
	errPaused = refusal.Error("The goal is paused, and nothing is audited then. /goal resume continues it.")
	errNoTool = refusal.Error("Pi's --tools or --exclude-tools leaves out the goal tool, without which the worker " +
		"cannot prove anything. Start Pi with it, as in --tools read,bash,edit,write,goal.")
)

// command serves /goal. Whatever goes wrong is a message for the user, not an error of the protocol.
func (p *plugin) command(params commandParams) (orders, error) {
	o, err := p.runCommand(params)
	switch {
	case wasDropped(err):
		return orders{Warning: err.Error(), Outcome: &outcome{Text: err.Error()}}, nil
	case err != nil:
		return orders{Refusal: capitalized(text.Plain(err.Error())), Abort: o.Abort, Editor: o.Editor}, nil
	}
	return o, nil
}

func capitalized(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + s[size:]
}

func (p *plugin) runCommand(params commandParams) (orders, error) {
	command, err := slash.Parse(params.Text)
	if err != nil {
		return fail(err)
	}
	if command, err = p.disambiguate(command); err != nil {
		return fail(err)
	}
	if err := command.CheckNewGoal(p.branch.Goal); err != nil {
		return fail(err)
	}
	r := request{params, command}
	if err := p.mayRun(r); err != nil {
		return fail(err)
	}
	if r.Is(slash.Resume, slash.Accept, slash.Audit, slash.Edit, slash.Commit) && p.run == nil {
		if err := p.catchUp(); err != nil {
			return fail(err)
		}
	}
	// The status repeats all that the panel shows, so the panel can be hidden. Any other answer may push a stop's card out of view.
	p.branch.wasJustTold = r.Is(slash.Status)
	defer p.redraw()
	return p.dispatch(r)
}

func (p *plugin) dispatch(r request) (orders, error) {
	switch r.Verb {
	case slash.Status:
		return p.status(r)
	case slash.Tasks:
		return orders{Text: screen.Tasks(p.branch.Goal)}, nil
	case slash.Accept:
		return p.accept(r)
	case slash.Log:
		return orders{Text: screen.Log(p.branch.Goal, p.branch.Earlier)}, nil
	case slash.Diff:
		return p.diff(r)
	case slash.Restore:
		if p.branch.Goal == nil {
			return p.watchingRuns(p.restoreLeftGoal, r)
		}
		return p.watchingRuns(p.restore, r)
	case slash.Report:
		return p.report(r)
	case slash.Pause:
		return p.stopWork(p.pause)
	case slash.Clear:
		return p.stopWork(p.clear)
	case slash.Set:
		return p.set(r)
	case slash.Edit:
		return p.edit(r)
	case slash.Resume:
		if p.run != nil {
			return p.resumeAutomaticRounds(r)
		}
		return p.resume(r)
	case slash.Commit:
		return p.commit(r)
	case slash.Audit:
		return p.auditForUser(r)
	default:
		return orders{Text: slash.Usage()}, nil
	}
}

// mayRun refuses a command that cannot be carried out now, as during a run or a restore.
func (p *plugin) mayRun(r request) error {
	if err := p.checkState(r); err != nil {
		return err
	}
	startsRun := r.Is(slash.Set, slash.Resume, slash.Accept, slash.Audit, slash.Commit)
	resumesAutomaticRounds := r.Is(slash.Resume) && p.run != nil && !p.run.IsAutomatic() && p.branch.Goal.Unfinished()
	editsVerified := r.Is(slash.Edit) && !p.branch.Goal.Unfinished()
	busy := !r.Idle || p.run != nil
	switch {
	case (startsRun || r.Is(slash.Edit, slash.Clear)) && p.isRestoring():
		return errRestoring
	case resumesAutomaticRounds:
		return nil
	case (startsRun || editsVerified || r.Is(slash.Restore)) && busy:
		return errBusy
	case r.Is(slash.Restore):
		return p.mayRestore()
	case !r.ToolAvailable && p.needsTool(r):
		return errNoTool
	case r.Is(slash.Resume, slash.Accept, slash.Audit, slash.Commit):
		return p.wrongWorkspace()
	}
	return nil
}

// needsTool reports whether a command starts a run in which the worker must call the goal's tool.
func (p *plugin) needsTool(r request) bool {
	return r.Is(slash.Set, slash.Resume, slash.Audit) || (r.Is(slash.Accept) && p.branch.Goal.Draft)
}

// checkState refuses a command that needs a goal, or an unfinished one, if the branch has none.
func (p *plugin) checkState(r request) error {
	g := p.branch.Goal
	switch {
	case p.branch.Damage != nil && !r.Is(slash.Set, slash.Clear, slash.Help):
		return p.damage()
	case r.Is(slash.Diff, slash.Restore) && p.goalOfFiles() == nil, r.Is(slash.Resume, slash.Accept, slash.Audit, slash.Edit, slash.Commit) && g == nil:
		return p.noGoal()
	case r.Is(slash.Commit):
		return g.MustBeVerified()
	case !g.Unfinished() && (r.Is(slash.Accept) || (r.Is(slash.Resume) && r.Hint() == "")):
		return errDone
	}
	return nil
}

func (p *plugin) noGoal() error {
	if len(p.branch.Earlier) > 0 {
		return errCleared
	}
	return errNoGoal
}

// stopWork stops the goal's run and job, and calls record to store why. The
// work stops even if that cannot be stored.
func (p *plugin) stopWork(record func() (orders, error)) (orders, error) {
	p.branch.pending = nil
	abort := p.run != nil && (p.run.WorksOn(p.branch.Goal) || p.job != nil)
	if abort {
		p.run.Halt()
	}
	o, err := record()
	o.Abort = abort
	p.dropJob("the user stopped the goal")
	return o, err
}

func (p *plugin) pause() (orders, error) {
	switch g := p.branch.Goal; {
	case g == nil:
		return orders{Text: errNoGoal.Error()}, nil
	case g.IsCommitting() && p.run != nil:
		// The end of the run says what has been committed.
		return orders{}, nil
	case !g.Unfinished():
		return orders{}, errDone
	case g.State == goal.Paused:
		return orders{Text: screen.AlreadyPaused}, nil
	}
	_, err := p.decide(goal.Pause{})
	return orders{Message: worker.Pausing}, err
}

func (p *plugin) clear() (orders, error) {
	if p.branch.Goal == nil && p.branch.Damage == nil {
		p.branch.hasJustLeft = false
		p.redraw()
		return orders{Text: errNoGoal.Error()}, nil
	}
	var o orders
	if p.branch.Goal.Unfinished() {
		o.Message = worker.Clearing
	}
	return o, p.record(goal.Cleared{})
}
