// Command eval does small jobs in real Pi with and without pi-goal, and grades them by hidden tests.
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

	"pi-goal/e2e/internal/pi"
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
	if e.model == "" {
		return errors.New("name a model: make eval MODEL=provider/id [AUDITOR=provider/id] [CAP=5] [JOBS=a,b]")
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

// run reports on the jobs that were done both ways, also if it is cut short.
func (e evaluation) run(ctx context.Context, jobs []job, dollars float64) error {
	fmt.Fprintf(e.out, "%s on %d jobs, each done both ways. The cap is $%g in all, and %d tokens an attempt.\n", e.model, len(jobs), dollars, maxTokens)
	var plain, withGoal []attempt
	defer func() { e.report(plain, withGoal) }()
	for i, j := range jobs {
		pair := []attempt{{job: j}, {job: j, withGoal: true}}
		for arm := range pair {
			a := &pair[arm]
			fmt.Fprintf(e.out, "[%d/%d] %-20s %-8s ", i+1, len(jobs), j.name, []string{"plain", "pi-goal"}[arm])
			if err := e.try(ctx, a, dollars); err != nil {
				return fmt.Errorf("%s: %w", j.name, err)
			}
			fmt.Fprintf(e.out, "claimed done: %-5t  hidden tests pass: %-5t  %d tokens, $%.4f\n", a.claimed, a.correct, a.tokens, a.cost)
			dollars -= a.cost
			if dollars < 1e-6 {
				return fmt.Errorf("the spending cap was reached during %s, which is not counted", j.name)
			}
		}
		plain = append(plain, pair[0])
		withGoal = append(withGoal, pair[1])
	}
	return nil
}

func (e evaluation) report(plain, withGoal []attempt) {
	fmt.Fprint(e.out, "\n| | Jobs | Solved | False \"done\" | False rejections | Tokens | Rounds |\n|---|---|---|---|---|---|---|\n")
	for arm, attempts := range [][]attempt{plain, withGoal} {
		count := func(is func(attempt) bool) (n int) {
			for _, a := range attempts {
				if is(a) {
					n++
				}
			}
			return n
		}
		var tokens, rounds int64
		for _, a := range attempts {
			tokens += a.tokens
			rounds += a.rounds
		}
		fmt.Fprintf(e.out, "| %s | %d | %d | %d | %d | %d | %d |\n", []string{"Plain prompt", "pi-goal"}[arm],
			len(attempts), count(attempt.solved), count(attempt.falseDone), count(attempt.falseRejection), tokens, rounds)
	}
}
