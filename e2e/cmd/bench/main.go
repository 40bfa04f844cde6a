// Command bench measures what pi-goal and a peer add to bare Pi, side by side, with a scripted model.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pi-goal/e2e/pi"
	"pi-goal/e2e/scripted"
)

func main() {
	peer := flag.String("peer", "", "folder of the @harms-haus/pi-tasks package")
	only := flag.String("only", "", "run only the measurements whose name matches")
	flag.Parse()
	b := &bench{ctx: context.Background(), dir: must(os.MkdirTemp("", "pi-goal-bench-"))}
	defer os.RemoveAll(b.dir)
	b.contenders = []contender{bare, piGoal, piTasks(must(filepath.Abs(*peer)))}

	fmt.Println("Real Pi, scripted model: these figures are of the machinery, not of how real models behave.")
	fmt.Println("\n| Added to bare Pi | pi-goal | pi-tasks | Target |\n|---|---|---|---|")
	for _, m := range []struct {
		name    string
		measure func()
	}{
		{"requests", b.requests},
		{"jobs", b.jobs},
		{"fresh", b.freshContexts},
		{"startup", b.startUp},
		{"turns", b.turns},
		{"rounds", b.manyRounds},
		{"night", b.night},
		{"sessions", b.largeSessions},
	} {
		if regexp.MustCompile(*only).MatchString(m.name) {
			m.measure()
		}
	}
}

// must ends the run on any failure: a figure from a broken run is worse than none.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

type bench struct {
	ctx        context.Context //nolint:containedctx // the whole run's
	dir        string
	contenders []contender // bare Pi, pi-goal, the peer
}

// A trial is one contender in a sandbox of its own.
type trial struct {
	*pi.Sandbox
	contender
	server *scripted.Server
}

func (b *bench) trial(c contender) trial {
	server := scripted.Start()
	// Names of one length, because the folder is part of every request.
	dir := filepath.Join(b.dir, fmt.Sprintf("%04d", len(must(os.ReadDir(b.dir)))))
	check(os.Mkdir(dir, 0o700))
	sandbox := must(pi.NewSandbox(dir, server))
	sandbox.Args = c.args
	check(sandbox.Commit(b.ctx))
	return trial{sandbox, c, server}
}

func row(name string, cells ...string) { fmt.Printf("| %s | %s |\n", name, strings.Join(cells, " | ")) }

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// ratios takes turns among the trials, so that a busy moment hits all alike,
// and returns each later one's median ratio to the first, and the first's median.
func ratios(rounds int, trials []trial, measure func(trial) float64) (cells []string, base float64) {
	samples := make([][]float64, len(trials))
	for round := range rounds + 1 {
		values := make([]float64, len(trials))
		for step := range trials {
			i := (round + step) % len(trials)
			values[i] = measure(trials[i])
		}
		if round == 0 {
			continue // It fills the caches.
		}
		samples[0] = append(samples[0], values[0])
		for i := 1; i < len(trials); i++ {
			samples[i] = append(samples[i], values[i]/values[0])
		}
	}
	for _, sample := range samples[1:] {
		cells = append(cells, fmt.Sprintf("%.2f×", median(sample)))
	}
	return cells, median(samples[0])
}
