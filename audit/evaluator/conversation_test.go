// The conversation asks again only where that can help, and always fits the model's window.
package evaluator

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"pi-goal/goal/ruling"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var look = calls("list", "{}")

func (s *story) requiredCalls() (required []bool) {
	for _, request := range s.requests {
		required = append(required, request.RequireCall)
	}
	return required
}

func TestAModelThatRulesInProseIsMadeToCallATool(t *testing.T) {
	s := newStory()
	ruling, err := s.rule(t, look, says("It all looks fine."), approve)
	require.NoError(t, err)
	assert.Equal(t, "m", ruling.Model)
	assert.Equal(t, "s", ruling.Summary)
	assert.Equal(t, []bool{false, false, true}, s.requiredCalls())
	assert.Regexp(t, "^That is not a valid verdict: no verdict was given.*call verdict with a ruling for each of these: R1, F1", s.told(2).Text)
	assert.Len(t, s.requests[2].Messages, 5)
	assert.Equal(t, s.requests[0].Session, s.requests[2].Session)
}

func TestAFaultyVerdictIsAskedForAgainWithoutRequiringACall(t *testing.T) {
	s := newStory()
	_, err := s.rule(t, says(verdictOf(r1Yes)), approve)
	require.NoError(t, err)
	assert.Contains(t, s.told(1).Text, "F1 has no ruling")
	assert.False(t, s.requests[1].RequireCall)
}

func TestAProviderThatCannotRequireACallIsAskedWithout(t *testing.T) {
	for _, failure := range []Failure{Lasting, Cut} {
		s := newStory()
		_, err := s.rule(t, says("Fine."), Reply{Failure: failure}, says("Fine."), approve)
		require.NoError(t, err)
		assert.Equal(t, []bool{false, true, false, false}, s.requiredCalls())
	}
}

func TestAVerdictInTextNeedsNoCall(t *testing.T) {
	decision, err := newStory().rule(t, says(oneNo))
	require.NoError(t, err)
	assert.Equal(t, ruling.Fail, decision.Verdict())
}

func TestAnEmptyReplyPutsNoTwoUserMessagesInARow(t *testing.T) {
	s := newStory()
	_, err := s.rule(t, says(" "), approve)
	require.NoError(t, err)
	assert.Len(t, s.requests[1].Messages, 1)
	assert.True(t, s.requests[1].RequireCall)
}

func TestHowAConversationFails(t *testing.T) {
	unreadable := calls("verdict", "{}")
	unreadable.Calls[0].ArgumentsError = "broken JSON"
	for cause, c := range map[string]struct {
		reply    Reply
		requests int
		isOutage bool
	}{
		`after 3 attempts, no verdict was given; it said "Fine."`: {reply: says("Fine."), requests: 3},
		"after 3 attempts, F1 has no ruling":                      {reply: calls("verdict", verdictOf(r1Yes)), requests: 3},
		"after 3 attempts, broken JSON":                           {reply: unreadable, requests: 3},
		"no verdict in 20 turns":                                  {reply: look, requests: 23},
		"its provider refused: bad key":                           {reply: Reply{Failure: Lasting, Error: "bad key"}, requests: 1},
		"its reply was cut":                                       {reply: Reply{Failure: Cut}, requests: 1},
		"its provider failed: 429":                                {reply: Reply{Failure: Transient, Error: "429"}, requests: 1, isOutage: true},
		"its provider failed: 500":                                {reply: Reply{Error: "500"}, requests: 3, isOutage: true},
	} {
		s := newStory()
		_, err := s.rule(t, c.reply)
		require.ErrorContains(t, err, cause)
		assert.Len(t, s.requests, c.requests, cause)
		assert.Equal(t, c.isOutage, errors.Is(err, ErrOutage), cause)
	}
}

func TestAHostThatDoesNotRetryIsWaitedFor(t *testing.T) {
	s := newStory()
	_, err := s.rule(t, Reply{Error: "500"}, Reply{Error: "500"}, approve)
	require.NoError(t, err)
	assert.Equal(t, []time.Duration{time.Second, 2 * time.Second}, s.slept)
	assert.NotContains(t, s.requiredCalls(), true)
}

func TestAnErrorOfTheHostEndsIt(t *testing.T) {
	complete := func(context.Context, Request) (Reply, error) { return approve, context.Canceled }
	_, err := Rule(t.Context(), Provider{Complete: complete}, sample())
	require.ErrorIs(t, err, context.Canceled)
}

func TestOfSeveralVerdictsInOneReplyTheLeastFavourableCounts(t *testing.T) {
	unsure := verdictOf(point("R1", "unknown"), f1Yes)
	for _, c := range []struct {
		first, second string
		want          ruling.Verdict
	}{
		{allYes, oneNo, ruling.Fail}, {oneNo, allYes, ruling.Fail}, {unsure, oneNo, ruling.Fail}, {oneNo, unsure, ruling.Fail}, {oneNo, "{}", ruling.Fail},
		{allYes, unsure, ruling.Inconclusive}, {unsure, allYes, ruling.Inconclusive}, {allYes, "{}", refused},
	} {
		got := refused
		if decision, err := newStory().rule(t, calls("verdict", c.first, "verdict", c.second)); err == nil {
			got = decision.Verdict()
		}
		assert.Equal(t, c.want, got, c)
	}
}

func TestAMistakenLookIsExplainedAndCostsNoAttempt(t *testing.T) {
	unreadable := calls("read", "{}")
	unreadable.Calls[0].ArgumentsError = "broken JSON"
	many := calls(slices.Repeat([]string{"list", "{}"}, 17)...)
	s := newStory()
	_, err := s.rule(t, calls("bash", "{}"), calls("read", `{"line": "x"}`), calls("search", `{"pattern": "("}`), unreadable, many, approve)
	require.NoError(t, err)
	for i, advice := range []string{"the tools are read, search, list, history, verdict", "bad arguments", "RE2", "broken JSON", "at most 16 calls"} {
		assert.Contains(t, s.told(i+1).Text, advice)
		assert.True(t, s.told(i+1).IsError)
	}
	messages := s.requests[5].Messages
	assert.False(t, messages[len(messages)-2].IsError, "the sixteenth call is answered")
}

func TestAfterTwentyTurnsOnlyTheVerdictIsLeft(t *testing.T) {
	s := newStory()
	_, err := s.rule(t, append(slices.Repeat([]Reply{look}, 21), approve)...)
	require.NoError(t, err)
	assert.False(t, s.told(20).IsError)
	assert.Contains(t, s.told(21).Text, "call verdict now")
}

func TestALongConversationStartsAfreshWithItsLatestResults(t *testing.T) {
	s := newStory()
	s.model = Model{Window: 16_000, MaxOutput: 1000}
	s.input.Files = memoryFiles{"long": strings.Repeat("some words\n", 5000)}
	read := calls("read", `{"path": "long"}`)
	_, err := s.rule(t, read, read, calls("read", `{"path": "long", "line": 2000}`), approve)
	require.NoError(t, err)
	require.Len(t, s.requests[3].Messages, 1)
	assert.Contains(t, s.told(3).Text, "[R1] Fix sum")
	assert.Contains(t, s.told(3).Text, "| 2000: some words")
	assert.NotContains(t, s.told(3).Text, "| 1: some words")
	for _, request := range s.requests {
		size := sizeOf(request.System)
		for _, message := range request.Messages {
			size += sizeOf(message.Text)
		}
		assert.Less(t, size/perToken, 16_000-4096-1000)
	}
}

func TestTheDossierShrinksWithTheRoom(t *testing.T) {
	sizeWith := func(model Model, images int, replies ...Reply) int {
		s := newStory()
		s.model = model
		s.input.Images = images
		s.input.Changes[0].Patch = strings.Repeat("some words\n", 100_000)
		_, err := s.rule(t, append(replies, approve)...)
		require.NoError(t, err)
		assert.Equal(t, images > 0, s.requests[0].Images)
		return sizeOf(s.told(len(replies)).Text) / perToken
	}
	small := Model{Window: 32_000}
	assert.InDelta(t, 60_000, sizeWith(Model{Window: 1_000_000}, 0), 1000, "a vast window is not filled")
	assert.InDelta(t, 60_000, sizeWith(Model{}, 0), 1000, "an unknown window is taken to be large")
	assert.InDelta(t, 13_000, sizeWith(small, 0), 1000)
	assert.InDelta(t, 15_000, sizeWith(Model{Window: 32_000, MaxOutput: 500}, 0), 1000)
	assert.InDelta(t, 10_000, sizeWith(small, 3), 1000)
	assert.InDelta(t, 4000, sizeWith(small, 0, Reply{Failure: Overflow}), 1000)
}

func TestAnOverflowIsGivenUpOn(t *testing.T) {
	s := newStory()
	s.input.Changes[0].Patch = strings.Repeat("some words\n", 100_000)
	_, err := s.rule(t, Reply{Failure: Overflow, Error: "too long"})
	require.ErrorContains(t, err, "finds the request too long")
	assert.Len(t, s.requests, 4)
}
