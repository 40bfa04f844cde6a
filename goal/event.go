package goal

import (
	"cmp"
	"time"

	"pi-goal/internal/testrun"
)

// An Event is one change to a goal. Package session says how it is stored.
type Event interface {
	// check refuses an event that would break an invariant of g, which may be nil.
	check(g *Goal) error
	apply(g *Goal, at time.Time)
}

// A Command is a request whose event depends on the state. Where the request
// says all there is to store, the event is its own command.
type Command interface {
	decide(g *Goal) (Event, error)
}

// Decide returns the event that carries out c, or a [Refusal]. It changes nothing.
func Decide(g *Goal, c Command) (Event, error) {
	event, err := c.decide(g)
	if err != nil {
		return nil, err
	}
	return event, Check(g, event)
}

// Check returns the [Refusal] that [Apply] would. It changes nothing.
func Check(g *Goal, e Event) error { return e.check(g) }

// Apply is [Check] and then [Replay], for an event that is new.
func Apply(g *Goal, e Event, at time.Time) (*Goal, error) {
	if err := Check(g, e); err != nil {
		return g, err
	}
	return Replay(g, e, at)
}

// Set replaces any goal with a new one, whose first run is under way.
type Set struct {
	Contract
	Dir      string
	Baseline Baseline
	Found    []Suite // the project's own suites, if the contract asks for them
	// Secrets is the ID under which the cache holds the values of the credential files. No event holds those.
	Secrets string
	// Uncommitted counts the files that differed from HEAD, whose changes the audit will not see.
	Uncommitted int
	// Start is the files as they were, if the baseline is a commit instead.
	Start *Baseline
	Logs  Logs
	// Measurement is the measure's start, if the contract has one.
	Measurement *Measurement
	// Inherited is what the project's last goal has handed on.
	Inherited Leftovers
}

func (e Set) check(*Goal) error {
	return cmp.Or(e.Validate(), e.checkSuites(e.Found), e.checkStart(e.Measurement))
}

func (e Set) apply(g *Goal, at time.Time) {
	*g = Goal{
		Contract:         e.Contract,
		Dir:              e.Dir,
		Baseline:         e.Baseline,
		Secrets:          e.Secrets,
		Guard:            e.Baseline.ID,
		FirstObjective:   e.Objective,
		SetAt:            at,
		Checkpoints:      []Checkpoint{startingPoint(*cmp.Or(e.Start, &e.Baseline))},
		Inherited:        e.Inherited,
		found:            e.Found,
		logs:             e.Logs,
		suiteResults:     map[string]SuiteResult{},
		trials:           map[trialKey]testrun.Run{},
		State:            Active,
		Run:              BySetting,
		Rounds:           1,
		sinceResume:      sinceResume{runs: 1},
		clock:            at,
		position:         map[string]int{},
		evidence:         map[string]testrun.Run{},
		failures:         map[commandOnFiles]int{},
		progressKeys:     map[string]string{},
		changedOutsideAt: map[string]int{},
		filesSeenAt:      map[string]int{},
		seen:             map[string]bool{},
		removedRulings:   map[string]rulingHistory{},
	}
	g.markSeen(e.Baseline.FileState)
	g.startMeasure(e.Measurement)
}

// Edited replaces the contract, keeping tasks and spend.
type Edited struct {
	Contract
	Rebaseline string  // ID of the new baseline for protected files
	Guard      string  // ID of the old one, with the ignored files that are newly protected
	Found      []Suite // the project's own suites, if they have been looked for anew
	// Baseline replaces the goal's, as after a pull.
	Baseline *Baseline
	// Plans is the ID of a baseline that holds the plans as the user has amended them.
	Plans string
	// AcceptRed makes the tests that were red in the last audit count as red before the goal.
	AcceptRed bool
	// Measurement starts the measure anew. It is nil if the measure stays as it was.
	Measurement *Measurement
}

// A DroppedCheck is one of the user's checks that an edit has taken out of the contract.
type DroppedCheck struct {
	Command string
	Failed  bool // in its last run
}

func (e Edited) check(g *Goal) error {
	if err := g.mustBeUnfinished(); err != nil {
		return err
	}
	if e.KeepBest && g.Baseline.Problem != "" {
		return refuse("--keep-best needs a baseline, and none could be taken: %s.", g.Baseline.Problem)
	}
	start := e.Measurement
	if start == nil && e.Measure == g.Measure && g.HasMeasure() {
		start = &g.Values[0].Measurement
	}
	return cmp.Or(e.Validate(), e.checkSuites(e.foundFor(g)), e.checkStart(start))
}

func (e Edited) foundFor(g *Goal) []Suite {
	if e.Found != nil {
		return e.Found
	}
	return g.found
}

func (e Edited) apply(g *Goal, _ time.Time) {
	if e.Budget != g.Budget {
		g.warned = false
	}
	if e.CheckTimeout > g.CheckTimeout {
		g.forgetTimeouts()
	}
	changesBefore := e.AcceptRed || e.Baseline != nil
	changesTerms := changesBefore || e.Rebaseline != "" || e.Plans != "" || e.Measurement != nil || !e.AsksTheSame(g.Contract)
	g.Amended = g.Audit != nil && (g.Amended || changesTerms)
	if changesBefore || e.NoTrials != g.NoTrials {
		clear(g.suiteResults)
	}
	if e.AcceptRed {
		g.AcceptedRed = g.redTests(g.AcceptedRed)
	}
	if e.Baseline != nil {
		g.moveBaseline(*e.Baseline)
	}
	g.noteDroppedChecks(e.Contract)
	g.found = e.foundFor(g)
	if !e.Draft || e.Objective != g.Objective {
		g.dropProposal()
	}
	before := g.Contract
	g.Contract = e.Contract
	g.editMeasure(before, e.Measurement)
	g.AmendedPlans = cmp.Or(e.Plans, g.AmendedPlans)
	g.Guard = cmp.Or(e.Rebaseline, e.Guard, g.Guard)
	if e.Rebaseline != "" {
		g.Rebaselines++
	}
	g.round.undecided = nil
	g.round.audited = nil
	g.revision++
	g.userActions++
}

func (g *Goal) noteDroppedChecks(next Contract) {
	for _, check := range g.Checks {
		if !next.IsUserCheck(check) {
			evidence, ran := g.Evidence(check)
			g.Dropped = append(g.Dropped, DroppedCheck{Command: check, Failed: ran && !evidence.Passed()})
		}
	}
}

// Cleared ends the goal.
type Cleared struct{}

func (Cleared) check(*Goal) error      { return nil }
func (Cleared) apply(*Goal, time.Time) {}
