// The evaluator is asked through each of Pi's providers, with Pi's own settings and retries.
package e2e_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

var look = Do(Use("list", Fields{}))

// provider adds the scripted server under another name, with one thinking model, which it returns.
func provider(s *Story, name, api string, window int) string {
	url := s.Server.URL()
	if api == "anthropic-messages" {
		url = strings.TrimSuffix(url, "/v1")
	}
	model := Fields{"id": "thinker", "api": api, "reasoning": true, "input": []string{"text", "image"}, "contextWindow": window, "maxTokens": min(window/4, 32_000)}
	require.NoError(s, s.SetProviders(Fields{
		"scripted": s.Server.Provider(),
		name:       Fields{"baseUrl": url, "api": api, "apiKey": "none", "models": []Fields{model}},
	}))
	return name + "/thinker"
}

func TestAWholeGoalOnEachProvider(t *testing.T) {
	t.Parallel()
	for _, api := range []string{"anthropic-messages", "openai-responses", "google-generative-ai"} {
		t.Run(api, func(t *testing.T) {
			Variation(t, "anthropic-messages")
			s := tell(t)
			s.Open("--model", provider(s, "other", api, 32_000), "--thinking", "low")
			s.Worker(Do(Fix, Bash("seq 20000 > long.txt; touch empty.txt")), Do(Audit))
			read := Do(Use("read", Fields{"path": "long.txt"}), Use("read", Fields{"path": "empty.txt"}), Use("read", Fields{"path": "absent"}))
			s.Evaluator(read, read, Say("Let me think."), read, read, read, read, read, read, read, read, Approve)
			s.Send(Checked + "Fix it")

			s.IsComplete()
			s.Asked(3, 12)
			s.Has(s.Dossier(), "no longer fit your context window")
		})
	}
}

func TestTheEvaluatorsRequestsCarryOneSession(t *testing.T) {
	Variation(t)
	s := tell(t)
	auditor := provider(s, "opencode-go", "openai-completions", 200_000)
	s.Worker(Do(Fix))
	s.Evaluator(look, Approve)
	s.Send(Checked + "--auditor " + auditor + " Fix it")

	requests := s.Requests(Evaluator)
	require.Len(t, requests, 2)
	assert.NotEmpty(t, requests[0].Header.Get("X-Opencode-Session"))
	assert.Equal(t, requests[0].Header.Get("X-Opencode-Session"), requests[1].Header.Get("X-Opencode-Session"))
}

func TestTheEvaluatorHasItsOwnThinkingLevelAndRoom(t *testing.T) {
	s := tell(t)
	auditor := provider(s, "other", "openai-responses", 200_000)
	s.Settings(Fields{"defaultThinkingLevel": "off", "modelThinkingLevels": Fields{auditor: "high"}, "httpIdleTimeoutMs": 0})
	s.Worker(Do(Fix))
	s.Send(Checked + "--auditor " + auditor + " Fix it")

	s.IsComplete()
	request := gjson.Parse(s.Requests(Evaluator)[0].Body)
	assert.Equal(t, "high", request.Get("reasoning.effort").Str)
	assert.EqualValues(t, 32_000, request.Get("max_output_tokens").Int())
	assert.NotEmpty(t, request.Get("prompt_cache_key").Str)
}

func TestEachRequestIsRetriedAsPiWould(t *testing.T) {
	s := tell(t)
	busy := Fail(529, "overloaded")
	s.Worker(Do(Fix))
	s.Evaluator(busy, look, busy, look, busy, Fail(429, "rate limit"), Approve)
	s.Send(Checked + "Fix it")
	s.IsComplete()
	s.Asked(2, 7)
}

func TestAskingAgainWouldNotHelp(t *testing.T) {
	t.Parallel()
	for cause, evaluator := range map[string]Script{
		"bad key":              Fail(401, "bad key"),
		"its reply was cut at": Always(Reply{Text: "Hm", Finish: "length"}),
	} {
		t.Run(cause, func(t *testing.T) {
			Variation(t, "its reply was cut at")
			s := tell(t)
			s.Worker(Do(Fix))
			s.Evaluator(evaluator)
			s.Has(s.Send(Automatic+"--retry 1h Fix it"), cause)
			s.Stopped("audit_error")
			s.Asked(2, 1)
		})
	}
}

func TestAnOverflowShrinksTheDossier(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix, Bash(`for i in $(seq 40); do seq 3000 > "data$i.txt"; done`)))
	s.Evaluator(Fail(400, "prompt is too long: 213462 tokens > 200000 maximum"), Approve)
	s.Send(Checked + "Fix it")

	s.IsComplete()
	assert.Less(t, len(s.Dossier()), len(s.Requests(Evaluator)[0].Dossier())*3/4)
}

func TestBrokenArgumentsAreExplainedAsPiExplainsThem(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix))
	s.Evaluator(Always(Reply{Calls: []Call{Use("verdict", nil)}, RawArguments: `{"summary": "fine" "rulings"}}`}), Approve)
	s.Send(Checked + "Fix it")

	s.IsComplete()
	s.Has(Last(s.Requests(Evaluator)).Last(), "Received arguments")
}

func TestAVirtualModelCanJudgeAndATinyOneIsRefused(t *testing.T) {
	s := tell(t)
	s.Extension("router")
	tiny := provider(s, "other", "openai-completions", 8000)
	s.Has(s.Send(Checked+"--auditor "+tiny+" Fix it"), "window of 8000 tokens", "--auditor")
	s.Asked(0, 0)

	s.Worker(Do(Fix))
	s.Send(Checked + "--auditor router/auto Fix it")
	s.IsComplete()
}

func TestAShellInTheHomeFolder(t *testing.T) {
	Variation(t)
	s := tell(t)
	s.Sh(`ln -s "$(command -v bash)" ~/bash`)
	s.Settings(Fields{"shellPath": "~/bash"})
	s.Worker(Do(Fix))
	s.Send(Checked + "Fix it")
	s.IsComplete()
}

func TestTheEvaluatorsSessionIsFreedAsTheAuditEnds(t *testing.T) {
	s := tell(t)
	s.Extension("socket")
	auditor := provider(s, "opencode-go", "openai-completions", 200_000)
	s.Worker(Do(Fix))
	s.Evaluator(look, Approve)
	told := s.Send(Checked + "--auditor " + auditor + " Fix it")

	s.Has(told, "freed "+s.Requests(Evaluator)[0].Header.Get("X-Opencode-Session"))
	assert.Equal(t, 1, strings.Count(told, "freed "))
}

func TestAfterProseTheCallIsRequiredWhereTheAPIAllows(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ api, thinking, path, want string }{
		{"openai-completions", "low", "tool_choice", "required"},
		{"openai-responses", "low", "tool_choice", "required"},
		{"google-generative-ai", "low", "toolConfig.functionCallingConfig.mode", "ANY"},
		{"anthropic-messages", "off", "tool_choice.type", "any"},
		{"anthropic-messages", "low", "tool_choice.type", ""},
	} {
		t.Run(c.api+" "+c.thinking, func(t *testing.T) {
			Variation(t, "google-generative-ai low")
			s := tell(t)
			s.Open("--model", provider(s, "other", c.api, 32_000), "--thinking", c.thinking)
			s.Worker(Do(Fix))
			s.Evaluator(Say("It looks right."), Approve)
			s.Send(Checked + "Fix it")

			s.IsComplete()
			s.Asked(2, 2)
			assert.Equal(t, c.want, gjson.Get(Last(s.Requests(Evaluator)).Body, c.path).Str)
		})
	}
}

func TestTheVerdictIsSampledByItsSchemaWhereAProviderCan(t *testing.T) {
	s := tell(t)
	model := Fields{"id": "strict", "contextWindow": 32_000, "compat": Fields{"supportsStrictMode": true}}
	require.NoError(t, s.SetProviders(Fields{"other": Fields{"baseUrl": s.Server.URL(), "api": "openai-responses", "apiKey": "none", "models": []Fields{model}}}))
	s.Open("--model", "other/strict")
	s.Worker(Do(Fix))
	// A strict schema makes the model send null for what it would leave out.
	s.Evaluator(Do(Use("read", Fields{"path": "src/sum.js", "line": nil, "last": nil, "offset": nil, "original": nil})), Approve)
	s.Send(Checked + "Fix it")

	s.IsComplete()
	request := Last(s.Requests(Evaluator))
	assert.True(t, gjson.Get(request.Body, `tools.#(name=="verdict").strict`).Bool())
	s.Has(request.Body, "| 1: exports.sum")
}

func TestNoRequestHasTwoUserMessagesInARow(t *testing.T) {
	s := tell(t)
	s.Extension("reset")
	s.Worker(Fail(401, "bad key"))
	s.Send(Automatic + "Make sum add")
	s.Send("/goal pause")
	s.Worker(Say("Not yet."), Do(Fix))
	s.Send("/goal resume")

	s.IsComplete()
	for _, request := range s.Requests(Worker) {
		assert.NotContains(t, gjson.Get(request.Body, "messages.#.role").Raw, `"user","user"`)
		s.Has(request.Texts("user")[0], "Make sum add")
	}
	s.Has(s.Requests(Worker)[0].Last(), "Make sum add\n\nThe message above")
	s.Has(s.Requests(Worker)[2].Last(), "Nothing is remembered.", "The user has set this goal", "round 2")
}

func TestBlockedImagesDoNotReachTheEvaluator(t *testing.T) {
	s := tell(t)
	s.Settings(Fields{"images": Fields{"blockImages": true}})
	s.Open("--model", provider(s, "other", "openai-completions", 32_000))
	s.Files("mock.png", pixel(t))
	s.Worker(Do(Fix))
	s.Has(s.Send(Checked+"Make it look like @mock.png"), "images.blockImages")

	s.IsComplete()
	s.Lacks(s.Requests(Evaluator)[0].Body, "image_url")
}

func TestAnEvaluatorThatIsDownOrSilentGetsPisRetries(t *testing.T) {
	t.Parallel()
	for cause, evaluator := range map[string]Script{"The judge is down": Fail(500, "The judge is down"), "timed out": Hang} {
		t.Run(cause, func(t *testing.T) {
			Variation(t, "timed out")
			s := tell(t)
			s.Settings(Fields{"retry": Fields{"maxRetries": 1, "baseDelayMs": 1, "provider": Fields{"timeoutMs": 2000}}})
			s.Worker(Do(Fix))
			s.Evaluator(evaluator)
			s.Has(s.Send(Automatic+"Fix it"), cause)
			s.Stopped("audit_error")
			s.Asked(2, 2)
			assert.Empty(t, s.Get("audit"), "it is not a fail either")
		})
	}
}

func TestChoosingTheEvaluator(t *testing.T) {
	s := tell(t)
	s.Extension("provider")
	s.Env = append(s.Env, "SCRIPTED_URL="+s.Server.URL())
	s.Has(s.Send(Checked+"--auditor added/critik Fix it"), "added/critik", "The nearest: added/critic")
	s.Asked(0, 0)

	s.Worker(Do(Fix))
	s.Send(Checked + "--auditor added/critic Fix it")
	s.IsComplete()
	s.Has(s.Requests(Evaluator)[0].Body, `"model":"critic"`)
}

func TestProviderErrorsGetOnlyPisOwnRetries(t *testing.T) {
	t.Parallel()
	for status, requests := range map[int]int{401: 1, 429: 4, 500: 4} {
		t.Run(strconv.Itoa(status), func(t *testing.T) {
			Variation(t, "429")
			s := tell(t)
			s.Server.Play(Worker, Fail(status, "The provider's own words"))
			s.Has(s.Send(Automatic+"Fix it"), "The provider's own words")
			s.Stopped("provider_error")
			s.Asked(requests, 0)
		})
	}
}

func TestWithoutCredentialsNothingStarts(t *testing.T) {
	s := tell(t)
	s.Sh("rm ~/.pi/agent/models.json")
	s.Has(s.Send("/goal Fix it"), "/login")
}
