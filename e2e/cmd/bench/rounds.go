package main

import (
	"fmt"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
)

// manyRounds runs one goal for a thousand rounds, and sets its last hundred against its first.
// In each round the worker changes a file and ends its turn, a check fails, and a checkpoint is taken.
func (b *bench) manyRounds() {
	const rounds, compared, requestsInRound = 1000, 100, 2
	t := b.trial(piGoal)
	// Without compaction, Pi's own requests would grow with every round.
	check(t.Configure(Fields{"defaultModel": "small", "compaction": Fields{"reserveTokens": 4000, "keepRecentTokens": 1000}}))
	client := must(t.Start(b.ctx))
	defer client.Close()
	var residentMB []float64
	t.server.Play(Worker, func(r Request) Reply {
		const bytesPerToken = 4
		reply := Reply{Text: "Done.", Input: len(r.Body) / bytesPerToken}
		if r.Number%requestsInRound == 0 {
			reply.Calls = []Call{Write("work.js", fmt.Sprint(r.Number))}
		}
		if r.Number == compared*requestsInRound || r.Number == (rounds-1)*requestsInRound {
			residentMB = append(residentMB, pi.ResidentMB(b.ctx, client.Plugins(b.ctx)[0]))
		}
		return reply
	})
	check(client.Send(b.ctx, fmt.Sprintf("/goal --auto --rounds %d --check false %s", rounds, objective)))
	if kept := must(t.Goal(b.ctx)).Get("checkpoints.#").Int(); kept != rounds+1 {
		check(fmt.Errorf("%d rounds left %d checkpoints", rounds, kept))
	}

	requests := t.server.Requests(Worker)
	var whole, turns []float64
	for i := 0; i+requestsInRound < len(requests); i += requestsInRound {
		whole = append(whole, milliseconds(requests[i+requestsInRound].At.Sub(requests[i].At)))
		turns = append(turns, milliseconds(requests[i+1].At.Sub(requests[i].At)))
	}
	row("A round, the last 100 of 1,000 against the first 100", growth(whole, compared), "", "flat")
	row("Of that, Pi's turn for the tool call", growth(turns, compared), "", "")
	row("The plugin's resident memory at rounds 100 and 1,000", fmt.Sprintf("%.0f MB, %.0f MB", residentMB[0], residentMB[1]), "", "flat")
}

// growth sets the median of the last times against that of the first. compared is how many are taken of each.
func growth(times []float64, compared int) string {
	first := median(times[:compared])
	last := median(times[len(times)-compared:])
	return fmt.Sprintf("%.2f× (%.0f to %.0f ms)", last/first, first, last)
}
