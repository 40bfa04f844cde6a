package suites

import (
	"maps"
	"slices"

	"pi-goal/internal/testrun"
)

// A Log holds all that one goal has learned of the project's tests.
type Log struct {
	// Found lists the project's own suites, as they were last found.
	Found []Suite
	// WorkerCommands lists the commands that the worker has named as suites.
	WorkerCommands []string
	// Unsafe is the worker's reason why the original tests must not run, or is empty.
	Unsafe string
	// AcceptedRed holds the tests that the user has said count as red before the goal.
	AcceptedRed Tests
	// Inherited is what the project's last goal has passed on.
	Inherited Leftovers
	// AskedForCommand says that the worker has been asked how the project's tests are run. That happens once in a goal.
	AskedForCommand bool

	runsBefore   []testrun.Run            // in place and before the work, in their order
	results      map[string]Result        // the latest of each suite
	trials       map[trialKey]testrun.Run // the latest of each place and command
	verified     []Result                 // those of the last audit that passed
	everBroken   Tests                    // by any audit
	acceptedGaps []Gap
}

// NewLog returns the log of a goal that has just been set.
func NewLog(found []Suite, inherited Leftovers) Log {
	return Log{Found: found, Inherited: inherited, results: map[string]Result{}, trials: map[trialKey]testrun.Run{}}
}

// Clone returns a copy that later changes leave alone.
func (l *Log) Clone() Log {
	c := *l
	c.runsBefore = slices.Clone(l.runsBefore)
	c.results = maps.Clone(l.results)
	c.trials = maps.Clone(l.trials)
	return c
}

// SetFound replaces the project's own suites, unless found is nil.
func (l *Log) SetFound(found []Suite) {
	if found != nil {
		l.Found = found
	}
}

// RecordRunBefore remembers a run in place before the work, unless it came too late to be compared with.
func (l *Log) RecordRunBefore(run testrun.Run) {
	if !run.Outdated {
		l.runsBefore = append(l.runsBefore, run)
	}
}

// HasRunsBefore reports whether any command has been run before the work.
func (l *Log) HasRunsBefore() bool { return len(l.runsBefore) > 0 }

// RunsBefore lists a command's runs in place before the work, the earliest first.
func (l *Log) RunsBefore(command string) []testrun.Run {
	return slices.DeleteFunc(slices.Clone(l.runsBefore), func(run testrun.Run) bool { return run.Command != command })
}

// RecordProof remembers an audit's results, which later audits may reuse.
func (l *Log) RecordProof(p Proof) {
	l.SetFound(p.Found)
	l.AskedForCommand = l.AskedForCommand || p.AsksForCommand
	for _, trial := range p.Trials {
		l.RecordTrial(trial)
	}
	for _, result := range p.Suites {
		l.results[result.Suite] = result
		l.everBroken = l.everBroken.with(result.Suite, testrun.IDs(result.Broken))
	}
}

// RecordPass remembers the results with which the goal is verified.
func (l *Log) RecordPass(p Proof) { l.verified = p.Suites }

// Result returns the latest result of the suite with the given first candidate. It is zero if there is none.
func (l *Log) Result(suite string) Result { return l.results[suite] }

// Results lists the latest result of each suite, in no order.
func (l *Log) Results() []Result { return slices.Collect(maps.Values(l.results)) }

// WasVerified reports whether the goal has passed with a run of any suite.
func (l *Log) WasVerified() bool { return len(l.verified) > 0 }

// VerifiedRun returns a suite's run at the last audit that the goal passed. It is zero if there was none.
func (l *Log) VerifiedRun(suite string) testrun.Run {
	if i := slices.IndexFunc(l.verified, func(r Result) bool { return r.Suite == suite }); i >= 0 {
		return l.verified[i].Run
	}
	return testrun.Run{}
}

// CommandOf returns the command that runs a suite, as far as that is known.
func (l *Log) CommandOf(s Suite) string {
	if last := l.results[s.Candidates[0]].Run; last.ShowsTests() {
		return last.Command
	}
	for _, command := range s.Candidates {
		if slices.ContainsFunc(l.RunsBefore(command), func(before testrun.Run) bool { return before.Tests.RanTests() }) {
			return command
		}
	}
	return s.Candidates[0]
}

// ForgetResults makes the next audit judge every suite again.
func (l *Log) ForgetResults() { clear(l.results) }

// ForgetBaseline forgets all that was seen of the tests on the original files, because the user has named other files as those.
func (l *Log) ForgetBaseline() {
	l.runsBefore = nil
	l.Inherited = Leftovers{}
	l.verified = nil
	clear(l.trials)
}
