// The soak runs outside CI: make soak.
package e2e_test

import (
	"context"
	"flag"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

var soak = flag.Bool("soak", false, "run 1,000 rounds, and kill the plugin 50 times")

func TestSoak(t *testing.T) {
	if !*soak {
		t.Skip("only with -soak")
	}
	const rounds, kills = 1000, 50
	s := tell(t)
	s.Ctx = context.WithoutCancel(t.Context()) // It needs more than a story's patience.
	s.Server.Play(Worker, EachRound(func(r Request) Reply {
		id := "t" + strconv.Itoa(r.Number)
		return Do(Plan(FileTask(id)), Write(id+".txt", id), Goal("done", "id", id))(r)
	}))
	s.Start(`/goal --auto --rounds 1000 --check false Keep going`)

	client, file := s.Client(), s.SessionFile()
	var peakMB float64
	var storedAtKills []string
	var killer sync.WaitGroup
	killer.Go(func() {
		random := rand.New(rand.NewPCG(1, 1))
		for len(storedAtKills) < kills {
			// A round has two requests; one kill falls somewhere in each fiftieth of them.
			due := (len(storedAtKills)*2*rounds + random.IntN(2*rounds)) / kills
			for _, pid := range client.Plugins(s.Ctx) {
				peakMB = max(peakMB, pi.ResidentMB(s.Ctx, pid))
				if len(s.Requests(Worker)) >= due {
					time.Sleep(time.Duration(random.IntN(100)) * time.Millisecond)
					stored, _ := os.ReadFile(file)
					storedAtKills = append(storedAtKills, string(stored))
					if err := pi.Signal(pid, syscall.SIGKILL); err != nil {
						t.Error(err)
					}
				}
			}
			time.Sleep(100 * time.Millisecond)
		}
	})
	for s.Settle(); s.Goal().Get("rounds").Int() < rounds; {
		s.Send("/goal resume --rounds " + strconv.Itoa(rounds-int(s.Goal().Get("rounds").Int())))
	}
	killer.Wait()
	s.Send("/goal status")
	peakMB = max(peakMB, pi.ResidentMB(s.Ctx, client.Plugins(s.Ctx)[0]))

	final, err := os.ReadFile(file)
	require.NoError(t, err)
	for _, stored := range storedAtKills {
		require.True(t, strings.HasPrefix(string(final), stored))
	}
	g := s.Goal()
	acknowledged := s.Entries(`message.content.0.text%"t* is done.*"`)
	for _, result := range acknowledged {
		id := strings.Fields(result.Get("message.content.0.text").Str)[0]
		require.Equal(t, "done", g.Get(`tasks.#(id=="`+id+`").state`).Str, id)
	}
	assert.Equal(t, int64(100*len(s.Requests(Worker))), g.Get("spent.tokens").Int())
	assert.Less(t, peakMB, 50.0)
	t.Logf("%s rounds, %d kills, %d tasks done, peak memory %.0f MB", g.Get("rounds"), len(storedAtKills), len(acknowledged), peakMB)
}
