// Command eval does small jobs in real Pi with and without pi-goal, and grades
// them by hidden tests. Given only an evaluator, it has that judge stored attempts.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"strings"

	"pi-goal/e2e/pi"
)

func main() {
	e := evaluation{sandbox: withUsersLogin, out: os.Stdout}
	flag.StringVar(&e.model, "model", "", "the worker, as provider/id")
	flag.StringVar(&e.auditor, "auditor", "", "the evaluator (default: the worker's model)")
	dollars := flag.String("cap", "5", "the most US dollars to spend in all")
	names := flag.String("jobs", "", "jobs to run, parted by commas (default: all)")
	flag.Parse()
	if err := e.main(*dollars, *names); err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

type evaluation struct {
	model, auditor string
	sandbox        func(dir string) (*pi.Sandbox, error)
	out            io.Writer
}

func (e evaluation) main(typedCap, names string) error {
	if e.model == "" && e.auditor == "" {
		return errors.New("name a worker, an evaluator or both: make eval [MODEL=provider/id] [AUDITOR=provider/id] [CAP=5] [JOBS=a,b]")
	}
	dollars, err := strconv.ParseFloat(strings.TrimPrefix(typedCap, "$"), 64)
	if err != nil || !(dollars > 0) {
		return fmt.Errorf("the cap %q is not an amount of US dollars above zero, such as CAP=5", typedCap)
	}
	jobs, err := loadJobs(strings.Fields(strings.ReplaceAll(names, ",", " ")))
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if e.model == "" {
		return e.judge(ctx, jobs, dollars)
	}
	return e.run(ctx, jobs, dollars)
}

// withUsersLogin keeps the user's home and environment, where Pi finds models and credentials.
func withUsersLogin(dir string) (*pi.Sandbox, error) {
	sandbox, err := pi.NewSandbox(dir, nil)
	if err != nil {
		return nil, err
	}
	sandbox.Env = append(append(os.Environ(), sandbox.Env...), "HOME="+os.Getenv("HOME"), "PI_OFFLINE="+os.Getenv("PI_OFFLINE"))
	return sandbox, nil
}

var workingArms = []arm{plainPrompt, checkedGoal, bareGoal}

// run reports on the jobs that were done in all ways, also if it is cut short.
func (e evaluation) run(ctx context.Context, jobs []job, dollars float64) error {
	fmt.Fprintf(e.out, "%s on %d jobs, each done in %d ways. The cap is $%g in all, and %d tokens an attempt.\n", e.model, len(jobs), len(workingArms), dollars, maxTokens)
	var finished []attempt
	defer func() { e.report(finished) }()
	for i, j := range jobs {
		var attempts []attempt
		for _, way := range workingArms {
			a := attempt{job: j, arm: way}
			fmt.Fprintf(e.out, "[%d/%d] %-20s %-13s ", i+1, len(jobs), j.name, way)
			if err := e.tryWithin(ctx, &a, &dollars); err != nil {
				return err
			}
			attempts = append(attempts, a)
		}
		finished = append(finished, attempts...)
	}
	return nil
}

// tryWithin makes the attempt, prints its result, and takes its cost from the dollars that are left.
func (e evaluation) tryWithin(ctx context.Context, a *attempt, dollars *float64) error {
	const leastUseful = 1e-6
	if err := e.try(ctx, a, *dollars); err != nil {
		return fmt.Errorf("%s: %w", a.name, err)
	}
	fmt.Fprintf(e.out, "%-10s  hidden tests pass: %-5t  %d tokens, $%.4f\n", a.result(), a.correct, a.tokens, a.cost)
	*dollars -= a.cost
	if *dollars < leastUseful {
		return fmt.Errorf("the spending cap was reached during %s, which is not counted", a.name)
	}
	return nil
}

// A tally sums up attempts.
type tally struct {
	attempts, solved, falseDone, falseRejections, stoppedByCode, noVerdict int
	tokens, rounds                                                         int64
}

func tallyOf(attempts []attempt, way arm) tally {
	var t tally
	count := func(sum *int, holds bool) {
		if holds {
			*sum++
		}
	}
	for _, a := range attempts {
		if a.arm != way {
			continue
		}
		t.attempts++
		count(&t.solved, a.solved())
		count(&t.falseDone, a.falseDone())
		count(&t.falseRejections, a.falseRejection())
		count(&t.stoppedByCode, a.stoppedByCode)
		count(&t.noVerdict, a.noVerdict)
		t.tokens += a.tokens
		t.rounds += a.rounds
	}
	return t
}

func (e evaluation) report(attempts []attempt) {
	fmt.Fprint(e.out, "\n| | Jobs | Solved | False \"done\" | False rejections | Tokens | Rounds | No verdict |\n|---|---|---|---|---|---|---|---|\n")
	for _, way := range workingArms {
		t := tallyOf(attempts, way)
		fmt.Fprintf(e.out, "| %s | %d | %d | %d | %d | %d | %d | %d |\n", way, t.attempts, t.solved, t.falseDone, t.falseRejections, t.tokens, t.rounds, t.noVerdict)
	}
}
