package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
)

// night runs a search of 100 rounds under --auto --fresh --keep-best, with a measure that varies by 1%.
// In each round the worker changes the cost, notes that in a log, commits, and ends its turn. Only three rounds bring a gain.
func (b *bench) night() {
	const (
		rounds, compared, requestsInRound = 100, 20, 2
		measure                           = `echo $(( $(cat cost.txt) * (9950 + RANDOM % 100) ))`
	)
	gains := map[int]int{3: 80, 41: 60, 78: 45}
	t := b.trial(piGoal)
	cost := filepath.Join(t.Project, "cost.txt")
	check(os.WriteFile(cost, []byte("100"), 0o600))
	client := must(t.Start(b.ctx))
	defer client.Close()
	var residentMB []float64
	t.server.Play(Worker, func(r Request) Reply {
		round := r.Number/requestsInRound + 1
		if r.Number%requestsInRound == 1 {
			return Reply{Text: fmt.Sprintf("Idea %d. %s", round, strings.Repeat("It is explained at some length. ", 12))}
		}
		if round == compared || round == rounds {
			residentMB = append(residentMB, pi.ResidentMB(b.ctx, client.Plugins(b.ctx)[0]))
		}
		tried, isGain := gains[round]
		if !isGain {
			tried = 110 + round
		}
		return Reply{Calls: []Call{
			Write("cost.txt", fmt.Sprint(tried)),
			Bash(fmt.Sprintf("echo %d >>results.tsv; git add -A; git -c user.name=worker -c user.email=worker@example.com commit -qm try", tried)),
		}}
	})
	check(client.Send(b.ctx, fmt.Sprintf("/goal --auto --fresh --keep-best --rounds %d --suite none --measure '%s' --at-most 0.1x Lower the cost", rounds, measure)))

	requests := t.server.Requests(Worker)
	if len(requests) != rounds*requestsInRound || string(must(os.ReadFile(cost))) != "45" {
		check(errors.New("the night did not last, or did not end on the best files"))
	}
	lastRound := requests[len(requests)-requestsInRound]
	var times []float64
	for round := 1; round < rounds; round++ {
		if !strings.Contains(lastRound.Body, fmt.Sprintf("%d: Idea %[1]d.", round)) {
			check(fmt.Errorf("the last round is not told of round %d", round))
		}
		times = append(times, milliseconds(requests[round*requestsInRound].At.Sub(requests[(round-1)*requestsInRound].At)))
	}
	row("A round of a search, the last 20 of 100 against the first 20", growth(times, compared), "", "flat")
	row("The plugin's resident memory at its rounds 20 and 100", fmt.Sprintf("%.0f MB, %.0f MB", residentMB[0], residentMB[1]), "", "flat")
	row("The first request of its rounds 2 and 100", fmt.Sprintf("%d kB, %d kB", len(requests[requestsInRound].Body)/1000, len(lastRound.Body)/1000), "", "bounded")
}
