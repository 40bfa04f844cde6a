package audit

import (
	"cmp"
	"context"
	"slices"

	"pi-goal/audit/internal/findings"
	"pi-goal/goal"
	"pi-goal/internal/text"
)

// How much of a command's output is kept, in characters. A task's passing
// check keeps little, because a session holds one for every task.
const (
	longOutput  = 2500
	shortOutput = 500
	maxWrote    = 20
)

// run makes the evidence of one command, and moves now on to what the command left.
func (a *Auditor) run(ctx context.Context, command string, now *look) (goal.Evidence, error) {
	byUser := slices.Contains(a.Goal.Checks, command)
	script := command
	if !byUser {
		script = "set -o pipefail\n" + command
	}
	a.Progress(text.Line(command, 200))
	result, err := a.Host.Run(ctx, Command{Script: script, Dir: a.Goal.Dir, Timeout: a.Goal.CheckTimeout, Gated: !byUser || a.ShellReplaced})
	if err != nil {
		return goal.Evidence{}, err
	}
	evidence := goal.Evidence{Command: command, Exit: -1}
	if result.Exit != nil && result.Problem == "" {
		evidence.Exit = *result.Exit
	} else {
		evidence.Problem = text.Line(cmp.Or(result.Problem, "no exit code was reported"), 300)
	}
	output, keep := text.Plain(result.Output), longOutput
	if evidence.Passed() {
		if evidence.NoTests = findings.RanNoTests(output); !byUser && command != a.Goal.Offer {
			keep = shortOutput
		}
	}
	evidence.Output = text.Tail(output, keep)

	before := *now
	*now = a.look(ctx)
	if evidence.Fingerprint = now.Fingerprint; before.Fingerprint != now.Fingerprint && before.blind+now.blind == "" {
		evidence.Before = before.Fingerprint
		wrote := changedPaths(before, *now)
		evidence.Wrote = slices.Clone(wrote[:min(len(wrote), maxWrote)])
	}
	a.Goal.Witness(evidence)
	return evidence, ctx.Err()
}
