package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "pi-goal/e2e/scripted"
)

var look = Do(Use("list", Fields{}))

// provider adds the scripted server under another name, with one thinking model, which it returns.
func (s *story) provider(name, api string, window int) string {
	url := s.server.URL()
	if api == "anthropic-messages" {
		url = strings.TrimSuffix(url, "/v1")
	}
	model := Fields{"id": "thinker", "api": api, "reasoning": true, "input": []string{"text", "image"}, "contextWindow": window, "maxTokens": min(window/4, 32_000)}
	require.NoError(s, s.SetProviders(Fields{
		"scripted": s.server.Provider(),
		name:       Fields{"baseUrl": url, "api": api, "apiKey": "none", "models": []Fields{model}},
	}))
	return name + "/thinker"
}

func TestAWholeGoalOnEachProvider(t *testing.T) {
	t.Parallel()
	for _, api := range []string{"anthropic-messages", "openai-responses", "google-generative-ai"} {
		t.Run(api, func(t *testing.T) {
			s := tell(t)
			s.open("--model", s.provider("other", api, 32_000), "--thinking", "low")
			s.worker(Do(fix, Bash("seq 20000 > long.txt; touch empty.txt")), Do(audit))
			read := Do(Use("read", Fields{"path": "long.txt"}), Use("read", Fields{"path": "empty.txt"}), Use("read", Fields{"path": "absent"}))
			s.evaluator(read, read, Say("Let me think."), read, read, read, read, read, read, read, read, Approve)
			s.send(checked + "Fix it")

			s.isComplete()
			s.asked(3, 12)
			s.has(s.dossier(), "no longer fit your context window")
		})
	}
}

func TestTheEvaluatorsRequestsCarryOneSession(t *testing.T) {
	s := tell(t)
	auditor := s.provider("opencode-go", "openai-completions", 200_000)
	s.worker(Do(fix))
	s.evaluator(look, Approve)
	s.send(checked + "--auditor " + auditor + " Fix it")

	requests := s.requests(Evaluator)
	require.Len(t, requests, 2)
	assert.NotEmpty(t, requests[0].Header.Get("X-Opencode-Session"))
	assert.Equal(t, requests[0].Header.Get("X-Opencode-Session"), requests[1].Header.Get("X-Opencode-Session"))
}

func TestTheEvaluatorHasItsOwnThinkingLevelAndRoom(t *testing.T) {
	s := tell(t)
	auditor := s.provider("other", "openai-responses", 200_000)
	s.settings(Fields{"defaultThinkingLevel": "off", "modelThinkingLevels": Fields{auditor: "high"}, "httpIdleTimeoutMs": 0})
	s.worker(Do(fix))
	s.send(checked + "--auditor " + auditor + " Fix it")

	s.isComplete()
	request := gjson.Parse(s.requests(Evaluator)[0].Body)
	assert.Equal(t, "high", request.Get("reasoning.effort").Str)
	assert.EqualValues(t, 32_000, request.Get("max_output_tokens").Int())
	assert.NotEmpty(t, request.Get("prompt_cache_key").Str)
}

func TestEachRequestIsRetriedAsPiWould(t *testing.T) {
	s := tell(t)
	busy := Fail(529, "overloaded")
	s.worker(Do(fix))
	s.evaluator(busy, look, busy, look, busy, Fail(429, "rate limit"), Approve)
	s.send(checked + "Fix it")
	s.isComplete()
	s.asked(2, 7)
}

func TestAskingAgainWouldNotHelp(t *testing.T) {
	t.Parallel()
	for cause, evaluator := range map[string]Script{
		"bad key":              Fail(401, "bad key"),
		"its reply was cut at": Always(Reply{Text: "Hm", Finish: "length"}),
	} {
		t.Run(cause, func(t *testing.T) {
			s := tell(t)
			s.worker(Do(fix))
			s.evaluator(evaluator)
			s.has(s.send(automatic+"--retry 1h Fix it"), cause)
			s.stopped("audit_error")
			s.asked(2, 1)
		})
	}
}

func TestAnOverflowShrinksTheDossier(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix, Bash(`for i in $(seq 40); do seq 3000 > "data$i.txt"; done`)))
	s.evaluator(Fail(400, "prompt is too long: 213462 tokens > 200000 maximum"), Approve)
	s.send(checked + "Fix it")

	s.isComplete()
	assert.Less(t, len(s.dossier()), len(s.requests(Evaluator)[0].Dossier())*3/4)
}

func TestBrokenArgumentsAreExplainedAsPiExplainsThem(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix))
	s.evaluator(Always(Reply{Calls: []Call{Use("verdict", nil)}, RawArguments: `{"summary": "fine" "rulings"}}`}), Approve)
	s.send(checked + "Fix it")

	s.isComplete()
	s.has(last(s.requests(Evaluator)).Last(), "Received arguments")
}

func TestAVirtualModelCanJudgeAndATinyOneIsRefused(t *testing.T) {
	s := tell(t)
	s.extension("router")
	tiny := s.provider("other", "openai-completions", 8000)
	s.has(s.send(checked+"--auditor "+tiny+" Fix it"), "window of 8000 tokens", "--auditor")
	s.asked(0, 0)

	s.worker(Do(fix))
	s.send(checked + "--auditor router/auto Fix it")
	s.isComplete()
}

func TestAShellInTheHomeFolder(t *testing.T) {
	s := tell(t)
	s.sh(`ln -s "$(command -v bash)" ~/bash`)
	s.settings(Fields{"shellPath": "~/bash"})
	s.worker(Do(fix))
	s.send(checked + "Fix it")
	s.isComplete()
}

func TestTheEvaluatorsSessionIsFreedAsTheAuditEnds(t *testing.T) {
	s := tell(t)
	s.extension("socket")
	auditor := s.provider("opencode-go", "openai-completions", 200_000)
	s.worker(Do(fix))
	s.evaluator(look, Approve)
	told := s.send(checked + "--auditor " + auditor + " Fix it")

	s.has(told, "freed "+s.requests(Evaluator)[0].Header.Get("X-Opencode-Session"))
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
			s := tell(t)
			s.open("--model", s.provider("other", c.api, 32_000), "--thinking", c.thinking)
			s.worker(Do(fix))
			s.evaluator(Say("It looks right."), Approve)
			s.send(checked + "Fix it")

			s.isComplete()
			s.asked(2, 2)
			assert.Equal(t, c.want, gjson.Get(last(s.requests(Evaluator)).Body, c.path).Str)
		})
	}
}

func TestTheVerdictIsSampledByItsSchemaWhereAProviderCan(t *testing.T) {
	s := tell(t)
	model := Fields{"id": "strict", "contextWindow": 32_000, "compat": Fields{"supportsStrictMode": true}}
	require.NoError(t, s.SetProviders(Fields{"other": Fields{"baseUrl": s.server.URL(), "api": "openai-responses", "apiKey": "none", "models": []Fields{model}}}))
	s.open("--model", "other/strict")
	s.worker(Do(fix))
	// A strict schema makes the model send null for what it would leave out.
	s.evaluator(Do(Use("read", Fields{"path": "src/sum.js", "line": nil, "last": nil, "offset": nil, "original": nil})), Approve)
	s.send(checked + "Fix it")

	s.isComplete()
	request := last(s.requests(Evaluator))
	assert.True(t, gjson.Get(request.Body, `tools.#(name=="verdict").strict`).Bool())
	s.has(request.Body, "| 1: exports.sum")
}

func TestNoRequestHasTwoUserMessagesInARow(t *testing.T) {
	s := tell(t)
	s.extension("reset")
	s.worker(Fail(401, "bad key"))
	s.send(automatic + "Make sum add")
	s.send("/goal pause")
	s.worker(Say("Not yet."), Do(fix))
	s.send("/goal resume")

	s.isComplete()
	for _, request := range s.requests(Worker) {
		assert.NotContains(t, gjson.Get(request.Body, "messages.#.role").Raw, `"user","user"`)
		s.has(request.Texts("user")[0], "Make sum add")
	}
	s.has(s.requests(Worker)[0].Last(), "Make sum add\n\nThe message above")
	s.has(s.requests(Worker)[2].Last(), "Nothing is remembered.", "The user has set this goal", "round 2")
}

func TestBlockedImagesDoNotReachTheEvaluator(t *testing.T) {
	s := tell(t)
	s.settings(Fields{"images": Fields{"blockImages": true}})
	s.open("--model", s.provider("other", "openai-completions", 32_000))
	s.files("mock.png", pixel(t))
	s.worker(Do(fix))
	s.has(s.send(checked+"Make it look like @mock.png"), "images.blockImages")

	s.isComplete()
	s.lacks(s.requests(Evaluator)[0].Body, "image_url")
}
