package e2e_test

import (
	"fmt"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
)

func besideNeighbour(t *testing.T, kind string) *story {
	t.Helper()
	s := tell(t)
	s.extension("neighbour")
	s.Env = append(s.Env, "NEIGHBOUR="+kind)
	return s
}

// wake has the neighbour start a run, and waits for its end.
func (s *story) wake() {
	s.start("/wake")
	s.await(func(e gjson.Result) bool { return e.Get("type").Str == "agent_settled" })
	s.settle()
}

func TestWorkAfterAWakeUpIsAudited(t *testing.T) {
	s := besideNeighbour(t, "")
	s.send(checked + "--cost $5 Fix it")
	s.stopped("unmet")
	s.worker(Do(fix))
	s.wake()
	s.has(s.told(), "Pi may not see that spend")
	s.isComplete()
	assert.Equal(t, "2", s.get("rounds"))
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
			s := tell(t)
			// Loaded first, it leaves the last word to pi-goal.
			ours := s.Args
			s.Args = nil
			s.extension("eager-warming")
			s.Args = append(s.Args, ours...)
			provider := s.server.Provider()
			// Pi warms a cache ten seconds before it expires.
			provider["modelOverrides"] = Fields{"worker": Fields{"promptCache": Fields{"short": 10.2}}}
			require.NoError(t, s.SetProviders(Fields{"scripted": provider}))
			// The first decision falls due before the first reply, as it may on a busy machine.
			reply := Always(Reply{Calls: []Call{Bash(c.command)}, Input: 500_000})
			first, _, release := s.held(reply)
			s.server.Play(Worker, InTurn(first, reply))
			s.start(checked + "--cost " + c.budget + " Fix it")
			s.sees("warming is due")
			release()

			s.sees("warming decision " + itoa(c.requests))
			time.Sleep(600 * time.Millisecond) // Three more requests would fall due meanwhile.
			s.files("go.log", "")
			s.settle()
			s.stopped("budget_exhausted")
			s.asked(c.requests, 0)
		})
	}
}

func TestAWakeUpGetsNoRequestPastALimit(t *testing.T) {
	t.Parallel()
	for flag, reason := range map[string]string{"--tokens 50": "budget_exhausted", "--rounds 1": "max_rounds"} {
		t.Run(reason, func(t *testing.T) {
			s := besideNeighbour(t, "")
			s.send(checked + flag + " Fix it")
			s.wake()
			s.has(s.told(), "Another extension tried to continue")
			s.signalPlugin(syscall.SIGKILL)
			s.eventually("another plugin answers", func() bool { return strings.Contains(s.send("/goal"), "Objective") })
			s.wake()
			s.stopped(reason)
			s.asked(1, 0)

			s.send("What went wrong?")
			s.asked(2, 0)
		})
	}
}

func TestAWakeUpIsAnsweredOnceTheGoalIsVerified(t *testing.T) {
	s := besideNeighbour(t, "")
	s.send(checked + "--rounds 1 Fix it")
	s.stopped("max_rounds")
	s.files("src/sum.js", fixed)
	s.send("/goal audit")
	s.isComplete()
	s.wake()
	s.asked(2, 1)
}

func TestFollowUpsAreHeldToTheRounds(t *testing.T) {
	s := besideNeighbour(t, "follow-up")
	s.send(checked + "--rounds 2 Fix it")
	s.stopped("max_rounds")
	s.asked(2, 0)
}

func TestFollowUpsAfterAPassAreHeldToTheRounds(t *testing.T) {
	s := besideNeighbour(t, "follow-up")
	s.worker(Do(fix, audit))
	s.has(s.send(checked+"--rounds 3 Fix it"), "its rounds are used")
	s.isComplete()
	// The first round takes two requests, and each of the others one.
	s.asked(4, 1)
}

func TestTheLastRoundIsAuditedAlthoughAFollowUpIsQueued(t *testing.T) {
	s := besideNeighbour(t, "early-follow-up")
	s.worker(Do(fix))
	s.send(checked + "--rounds 1 Fix it")
	s.isComplete()
	s.asked(2, 1)
}

func TestAWakeUpPastALimitPaysForNoCompaction(t *testing.T) {
	s := besideNeighbour(t, "")
	s.compactsEagerly()
	s.worker(Always(Reply{Text: "Done.", Input: 600_000}))
	s.send(checked + "--tokens 1000 Fix it")
	s.start("/wake-as-user")
	s.sees("Another extension tried to continue")
	s.settle()
	assert.Empty(t, s.requests(Summarizer))
	s.asked(1, 0)

	s.send("What went wrong?")
	assert.NotEmpty(t, s.requests(Summarizer))
}

func TestAToolsOwnSpendIsCountedEvenIfOnlyItsDetailsHaveIt(t *testing.T) {
	for _, hidden := range []bool{true, false} {
		t.Run(fmt.Sprint(hidden), func(t *testing.T) {
			s := besideNeighbour(t, "")
			s.worker(Do(Use("delegate", Fields{"hidden": hidden})), busywork)
			s.send(checked + "--cost $2 Fix it")
			s.stopped("budget_exhausted")
			s.asked(1, 0)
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
			s := besideNeighbour(t, kind)
			s.worker(Do(fix), Do(audit))
			s.send(checked + "Fix it")
			assert.True(t, offersGoalTool(s.requests(Worker)[1]))
			s.isComplete()
		})
	}
	t.Run("between runs", func(t *testing.T) {
		s := besideNeighbour(t, "")
		s.send(checked + "Fix it")
		s.send("/preset")
		s.send("Go on")
		assert.True(t, offersGoalTool(s.requests(Worker)[1]))
	})
}

func TestATasksCheckPassesAnAllowList(t *testing.T) {
	s := besideNeighbour(t, "allow-list")
	s.worker(Do(plan(Fields{"id": "a", "check": "node --test"}, Fields{"id": "b", "check": "true", "optional": true})),
		Do(fix, Goal("done", "id", "a"), Goal("done", "id", "b")))
	s.send(checked + "Fix it")
	s.tasksAre("a:done b:active")
	s.has(last(s.results()), "needs approval")
}

func TestTheToolWorksThroughCodemode(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"on", "only"} {
		t.Run(mode, func(t *testing.T) {
			s := tell(t)
			s.settings(Fields{"defaultTools": []string{"+codemode"}, "codemode": Fields{"mode": mode}})
			script := func(code string) Script { return Do(Use("codemode", Fields{"code": code})) }
			auditAgain := script(`await tools.goal({action: "audit"})`)
			s.worker(script(`
				await tools.write({path: "src/sum.js", content: `+strconv.Quote(fixed)+`});
				await tools.goal({action: "plan", tasks: [{id: "a", check: "node --test"}, {id: "b", check: "test -f src/sum.js"}]});
				await Promise.all(["a", "b"].map((id) => tools.goal({action: "done", id})));`), auditAgain, auditAgain)
			s.evaluator(Rule("no", "Strings are not refused."))
			s.send(checked + "Fix it")

			s.tasksAre("a:done b:done")
			s.has(last(s.results()), "This is the earlier ruling")
			s.asked(4, 1)
		})
	}
}

func TestASecondGoalCommandIsToldOf(t *testing.T) {
	s := besideNeighbour(t, "rival")
	_, stderr, code := s.headless("-p", checked+"Fix it")
	assert.Equal(t, 1, code)
	s.has(stderr, "Another extension also has /goal", "/goal:1")
	s.asked(0, 0)
}

func TestWithoutBashABareGoalIsRefused(t *testing.T) {
	s := tell(t)
	s.settings(Fields{"defaultTools": []string{"read", "powershell", "edit", "write"}})
	s.has(s.send("/goal Fix it"), "powershell")
	s.asked(0, 0)
}

func TestAProgramThatDisposesOfItsSessionExits(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix))
	s.files("../program.mjs", `
		const sdk = await import(process.argv[2] + "/e2e/host/node_modules/@earendil-works/pi-coding-agent/dist/index.js");
		const resourceLoader = new sdk.DefaultResourceLoader({ cwd: process.cwd(), agentDir: sdk.getAgentDir(), additionalExtensionPaths: [process.argv[2]] });
		await resourceLoader.reload();
		const { session } = await sdk.createAgentSession({ resourceLoader });
		await session.bindExtensions({});
		await session.prompt(process.argv[3]);
		session.dispose();`)
	_, stderr, code := s.run(s.Command(s.ctx, pi.Tool("node"), "../program.mjs", pi.Root(), checked+"Fix it"))
	require.Zero(t, code, stderr)
	s.isComplete()
}

func TestACycleIsAStallAndPollingIsNot(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		cycle    []Script
		reason   string
		requests int
	}{
		"a red test":  {[]Script{Do(Bash("node --test"))}, "stalled", 10},
		"two reads":   {[]Script{Do(Bash("cat package.json")), Do(Bash("cat src/sum.js"))}, "stalled", 20},
		"a long wait": {[]Script{Do(Bash("sleep 0.6; echo still building"))}, "unmet", 13},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			var replies []Script
			for range 12 {
				replies = append(replies, c.cycle...)
			}
			s.worker(replies...)
			s.send(checked + "Fix it")
			s.stopped(c.reason)
			s.asked(c.requests, 0)
		})
	}
}

func TestAFileThatChangesByItself(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		file, words, told string
		rulings           int
	}{
		"a log":                   {"nohup.out", "Fix it", "Goal verified", 1},
		"an ignored file":         {"tmp/state", "--ignore tmp Fix it", "Goal verified", 1},
		"one within a word":       {"tmp/pid", "--ignore tmp Fix rapid input", "Goal verified", 1},
		"another file":            {"tmp/state", "Fix it", `--ignore "tmp/state"`, 2},
		"one that the goal names": {"nohup.out", "Fix it, as nohup.out asks", "made both passes void", 2},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.worker(Do(fix))
			s.evaluator(func(r Request) Reply {
				s.files(c.file, r.At.String())
				return Approve(r)
			})
			s.has(s.send(automatic+c.words), c.told)
			assert.Len(t, s.requests(Evaluator), c.rulings)
		})
	}
}

func TestAMessageNeedNotEndTheRounds(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"", "--steer "} {
		t.Run(flag, func(t *testing.T) {
			s := tell(t)
			first, reached, release := s.held(done)
			s.worker(first, done, Do(fix))
			s.start(automatic + flag + "Fix it")
			reached()
			s.call("prompt", Fields{"message": "Mind the sign.", "streamingBehavior": "steer"})
			if flag == "" {
				s.sees("your message ended --auto")
				s.start("/goal resume")
				s.sees("on again")
			}
			release()
			s.settle()
			s.isComplete()
			assert.Equal(t, "2", s.get("rounds"))
		})
	}
}

func TestABadIgnoreGlobIsRefused(t *testing.T) {
	s := tell(t)
	s.has(s.send(checked+"--ignore tmp/[a Fix it"), `--ignore "tmp/[a" is not a valid glob`)
	s.send(checked + "Fix it")
	s.has(s.send("/goal resume --ignore ../tmp"), "outside the workspace")
	s.asked(1, 0)
}
