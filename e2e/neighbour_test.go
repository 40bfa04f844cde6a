// A goal keeps its rules beside other extensions that wake the worker, spend money or choose the tools.
package e2e_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestWorkAfterAWakeUpIsAudited(t *testing.T) {
	s := tell(t).Beside("")
	s.Send(Checked + "--cost $5 Fix it")
	s.Stopped("unmet")
	s.Worker(Do(Fix))
	s.Wake()
	s.Has(s.Told(), "Pi may not see that spend")
	s.IsComplete()
	assert.Equal(t, "2", s.Get("rounds"))
}

func TestCacheWarmingStopsAtTheBudget(t *testing.T) {
	t.Parallel()
	// Each request costs $0.50, and so does each that warms the cache.
	for name, c := range map[string]struct {
		command, budget string
		requests        int
	}{
		"after the run":    {"true", "$0.40", 1},
		"during a command": {"until [ -f go.log ]; do sleep 0.1; done", "$1.40", 3},
	} {
		t.Run(name, func(t *testing.T) {
			Variation(t, "during a command")
			s := tell(t)
			// Loaded first, it leaves the last word to pi-goal.
			ours := s.Args
			s.Args = nil
			s.Extension("eager-warming")
			s.Args = append(s.Args, ours...)
			provider := s.Server.Provider()
			// Pi warms a cache ten seconds before it expires.
			provider["modelOverrides"] = Fields{"worker": Fields{"promptCache": Fields{"short": 10.2}}}
			require.NoError(t, s.SetProviders(Fields{"scripted": provider}))
			// The first decision falls due before the first reply, as it may on a busy machine.
			reply := Always(Reply{Calls: []Call{Bash(c.command)}, Input: 500_000})
			first, _, release := s.Held(reply)
			s.Server.Play(Worker, InTurn(first, reply))
			s.Start(Checked + "--cost " + c.budget + " Fix it")
			s.Sees("warming is due")
			release()

			s.Sees("warming decision " + strconv.Itoa(c.requests))
			time.Sleep(600 * time.Millisecond) // Three more requests would fall due meanwhile.
			s.Files("go.log", "")
			s.Settle()
			s.Stopped("budget_exhausted")
			s.Asked(c.requests, 0)
		})
	}
}

func TestFollowUpsAreHeldToTheRounds(t *testing.T) {
	s := tell(t).Beside("follow-up")
	s.Send(Checked + "--rounds 2 Fix it")
	s.Stopped("max_rounds")
	s.Asked(2, 0)
}

func TestFollowUpsAfterAPassAreHeldToTheRounds(t *testing.T) {
	Variation(t)
	s := tell(t).Beside("follow-up")
	s.Worker(Do(Fix, Audit))
	s.Has(s.Send(Checked+"--rounds 3 Fix it"), "its rounds are used")
	s.IsComplete()
	// The first round takes two requests, and each of the others one.
	s.Asked(4, 1)
}

func TestTheLastRoundIsAuditedAlthoughAFollowUpIsQueued(t *testing.T) {
	s := tell(t).Beside("early-follow-up")
	s.Worker(Do(Fix))
	s.Send(Checked + "--rounds 1 Fix it")
	s.IsComplete()
	s.Asked(2, 1)
}

func TestAWakeUpPastALimitPaysForNoCompaction(t *testing.T) {
	s := tell(t).Beside("")
	s.CompactsEagerly()
	s.Worker(Always(Reply{Text: "Done.", Input: 600_000}))
	s.Send(Checked + "--tokens 1000 Fix it")
	s.Start("/wake-as-user")
	s.Sees("Another extension tried to continue")
	s.Settle()
	assert.Empty(t, s.Requests(Summarizer))
	s.Asked(1, 0)

	s.Send("What went wrong?")
	assert.NotEmpty(t, s.Requests(Summarizer))
}

func TestAToolsOwnSpendIsCountedEvenIfOnlyItsDetailsHaveIt(t *testing.T) {
	for _, hidden := range []bool{true, false} {
		t.Run(fmt.Sprint(hidden), func(t *testing.T) {
			Variation(t, "true")
			s := tell(t).Beside("")
			s.Worker(Do(Use("delegate", Fields{"hidden": hidden})), Busywork)
			s.Send(Checked + "--cost $2 Fix it")
			s.Stopped("budget_exhausted")
			s.Asked(1, 0)
		})
	}
}

func offersGoalTool(r Request) bool {
	return gjson.Get(r.Body, `tools.#(function.name=="goal")`).Exists()
}

func TestTheToolComesBackAfterAPreset(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"preset", "preset-in-run"} {
		t.Run(kind, func(t *testing.T) {
			Variation(t, "preset-in-run")
			s := tell(t).Beside(kind)
			s.Worker(Do(Fix), Do(Audit))
			s.Send(Checked + "Fix it")
			assert.True(t, offersGoalTool(s.Requests(Worker)[1]))
			s.IsComplete()
		})
	}
	t.Run("between runs", func(t *testing.T) {
		Variation(t)
		s := tell(t).Beside("")
		s.Send(Checked + "Fix it")
		s.Send("/preset")
		s.Send("Go on")
		assert.True(t, offersGoalTool(s.Requests(Worker)[1]))
	})
}

func TestATasksCheckPassesAnAllowList(t *testing.T) {
	Variation(t)
	s := tell(t).Beside("allow-list")
	s.Worker(Do(Plan(Fields{"id": "a", "check": "node --test"}, Fields{"id": "b", "check": "true", "optional": true})),
		Do(Fix, Goal("done", "id", "a"), Goal("done", "id", "b")))
	s.Send(Checked + "Fix it")
	s.TasksAre("a:done b:active")
	s.Has(Last(s.Results()), "needs approval")
}

func TestTheToolWorksThroughCodemode(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"on", "only"} {
		t.Run(mode, func(t *testing.T) {
			Variation(t, "only")
			s := tell(t)
			s.Settings(Fields{"defaultTools": []string{"+codemode"}, "codemode": Fields{"mode": mode}})
			script := func(code string) Script { return Do(Use("codemode", Fields{"code": code})) }
			auditAgain := script(`await tools.goal({action: "audit"})`)
			s.Worker(script(`
				await tools.write({path: "src/sum.js", content: `+strconv.Quote(Fixed)+`});
				await tools.goal({action: "plan", tasks: [{id: "a", check: "node --test"}, {id: "b", check: "test -f src/sum.js"}]});
				await Promise.all(["a", "b"].map((id) => tools.goal({action: "done", id})));`), auditAgain, auditAgain)
			s.Evaluator(Rule("no", "Strings are not refused."))
			s.Send(Checked + "Fix it")

			s.TasksAre("a:done b:done")
			s.Has(Last(s.Results()), "This is the earlier ruling")
			s.Asked(4, 1)
		})
	}
}

func TestASecondGoalCommandIsToldOf(t *testing.T) {
	s := tell(t).Beside("rival")
	_, stderr, code := s.Headless("-p", Checked+"Fix it")
	assert.Equal(t, 1, code)
	s.Has(stderr, "Another extension also has /goal", "/goal:1")
	s.Asked(0, 0)
}

func TestWithoutBashABareGoalIsRefused(t *testing.T) {
	s := tell(t)
	s.Settings(Fields{"defaultTools": []string{"read", "powershell", "edit", "write"}})
	s.Has(s.Send("/goal Fix it"), "powershell")
	s.Asked(0, 0)
}

func TestAProgramThatDisposesOfItsSessionExits(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix))
	s.Files("../program.mjs", `
		const sdk = await import(process.argv[2] + "/e2e/host/node_modules/@earendil-works/pi-coding-agent/dist/index.js");
		const resourceLoader = new sdk.DefaultResourceLoader({ cwd: process.cwd(), agentDir: sdk.getAgentDir(), additionalExtensionPaths: [process.argv[2]] });
		await resourceLoader.reload();
		const { session } = await sdk.createAgentSession({ resourceLoader });
		await session.bindExtensions({});
		await session.prompt(process.argv[3]);
		session.dispose();`)
	_, stderr, code := s.Exec(s.Command(s.Ctx, pi.Tool("node"), "../program.mjs", pi.Root(), Checked+"Fix it"))
	require.Zero(t, code, stderr)
	s.IsComplete()
}

func TestALaunchThatWasGivenUpNeverRuns(t *testing.T) {
	s := tell(t)
	s.Extension("slow-input")
	s.Has(s.Send(Checked+"Fix it"), "did not start the run")
	s.Files("input.log", "")
	s.Await(func(e gjson.Result) bool { return e.Get("type").Str == "agent_settled" })

	s.Asked(0, 0)
}

func TestASecondCopyStandsBack(t *testing.T) {
	Variation(t)
	s := tell(t)
	s.Sh(`mkdir ../copy; cd "` + pi.Root() + `"; cp -R bridge manifest.json package.json "` + s.Dir + `/copy"`)
	s.Args = append(s.Args, "-e", s.Dir+"/copy")
	s.Worker(Do(Fix))
	s.Send(Checked + "Fix it")
	s.IsComplete()
}

func TestAWakeUpWaitsForARestore(t *testing.T) {
	Variation(t)
	s := tell(t)
	s.Extension("neighbour")
	s.Worker(Do(Fix, Bash("mkdir many; cd many; seq 3000 | xargs touch")))
	s.Send(Checked + "Fix it")
	s.IsComplete()
	s.Restore("start")
	s.Worker(Do(Bash("ls many | wc -l")))
	s.StartAside("/goal restore 1")
	s.Answer("confirm", Fields{"confirmed": true})
	s.Await(func(e gjson.Result) bool { return e.Get("entry.data.type").Str == "restored" })
	s.StartAside("/wake")
	s.Eventually("the worker has looked", func() bool { return len(s.Requests(Worker)) == 4 })

	assert.Equal(t, "3000", strings.TrimSpace(Last(s.Results())))
	s.Has(s.Requests(Worker)[2].Body, "put the files back as they were in round 1")
}
