// Whatever a handler does, its request is answered once.
package rpc_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/rpc"
)

func TestAnAnswerAlwaysArrives(t *testing.T) {
	for want, then := range map[string]func(int, error) rpc.Answer[int]{
		"gave no answer": func(int, error) rpc.Answer[int] { return rpc.Answer[int]{} },
		"boom":           func(int, error) rpc.Answer[int] { panic("boom") },
	} {
		var resume func(int, error)
		var replies []error
		answer := rpc.Later(func(r func(int, error)) { resume = r }, then)
		answer.Deliver(func(_ int, err error) { replies = append(replies, err) })
		require.Empty(t, replies)

		resume(1, nil)
		require.Len(t, replies, 1)
		assert.ErrorContains(t, replies[0], want)
	}
}
