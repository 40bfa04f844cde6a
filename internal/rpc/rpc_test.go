// Bad input gets an error, and the connection goes on.
package rpc_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-goal/internal/rpc"
)

const stillThere = `{"jsonrpc":"2.0","id":"last","method":"echo","params":"still there"}`

// exchange serves input, and then one good request. It returns the lines written.
func exchange(t *testing.T, input string) []string {
	t.Helper()
	var out strings.Builder
	rpc.New(strings.NewReader(input+"\n"+stillThere), &out).Serve(t.Context(), map[string]rpc.Handler{
		"echo":  rpc.Method(func(s string) (string, error) { return s, nil }),
		"fail":  rpc.Method(func(any) (any, error) { return nil, errors.New("no luck") }),
		"panic": rpc.Method(func(any) (any, error) { panic("boom") }),
	})
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	require.JSONEq(t, `{"jsonrpc":"2.0","id":"last","result":"still there"}`, lines[len(lines)-1])
	return lines[:len(lines)-1]
}

func TestEachFaultGetsItsError(t *testing.T) {
	for _, c := range []struct{ line, want, cause string }{
		{`{"id":1,"method":"ec`, "[null,-32700]", "not JSON"},
		{strings.Repeat("[", 1_000_000), "[null,-32700]", "depth"},
		{`"` + strings.Repeat("x", 64<<20) + `"`, "[null,-32700]", "64 MiB"},
		{`[1, 2]`, "[null,-32600]", "one object"},
		{`{"id":-1,"method":"echo"}`, "[null,-32600]", "whole number"},
		{`{"id":1,"method":7}`, "[1,-32600]", "string"},
		{`{"id":1,"method":"nothing"}`, "[1,-32601]", "nothing"},
		{`{"id":1,"method":"echo","params":{}}`, "[1,-32602]", "object"},
		{`{"id":1,"method":"fail"}`, "[1,-32603]", "no luck"},
		{`{"id":1,"method":"panic"}`, "[1,-32603]", "boom"},
	} {
		replies := exchange(t, c.line)
		require.Len(t, replies, 1, c.cause)
		assert.Equal(t, c.want, gjson.Get(replies[0], "[id,error.code]").Raw)
		assert.Contains(t, gjson.Get(replies[0], "error.message").Str, c.cause)
	}
}

func TestNotificationsAndBlankLinesGetNoAnswer(t *testing.T) {
	assert.Empty(t, exchange(t, "\r\n"+`{"method":"panic"}`+"\r\n"+`{"method":"nothing"}`))
}

func TestAHandlerMayCallThePeer(t *testing.T) {
	in, toConn := io.Pipe()
	fromConn, out := io.Pipe()
	defer toConn.Close()
	conn := rpc.New(in, out)
	ctx, cancel := context.WithCancel(t.Context())
	go conn.Serve(t.Context(), map[string]rpc.Handler{"ask": rpc.Method(func(any) (answer string, err error) {
		return answer, conn.Call(ctx, "question", nil, &answer)
	})})
	lines := bufio.NewScanner(fromConn)
	next := func(path string) string {
		require.True(t, lines.Scan())
		return gjson.Get(lines.Text(), path).String()
	}
	ask := func() string {
		fmt.Fprintln(toConn, `{"id":"a","method":"ask"}`)
		return next("id")
	}

	fmt.Fprintf(toConn, `{"id":%s,"result":"yes"}`+"\n", ask())
	assert.Equal(t, "yes", next("result"))
	fmt.Fprintf(toConn, `{"id":%s,"error":{"code":"odd","message":"no"}}`+"\n", ask())
	assert.Equal(t, "no", next("error.message"))
	fmt.Fprintf(toConn, `{"id":%s}`+"\n", ask())
	assert.Contains(t, next("error.message"), "neither")

	id := ask()
	cancel()
	assert.Equal(t, `["$/cancel",`+id+`]`, next("[method,params.id]"))
	assert.Contains(t, next("error.message"), "canceled")
}

func FuzzStream(f *testing.F) {
	for _, seed := range []string{stillThere, `{"id":1,"result":null}`, `{"id":1,"error":{"code":1.5}}`, `{"id":null,"error":{}}`, `{"method":"echo","params":null}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		for _, line := range exchange(t, input) {
			require.True(t, gjson.Valid(line), line)
		}
	})
}

// BenchmarkLargeMessage reports the time to receive a test run's output of 1 MB, as a multiple of decoding it once.
func BenchmarkLargeMessage(b *testing.B) {
	params, err := json.Marshal(strings.Repeat("ok 1 - a test passes\n", 50_000))
	require.NoError(b, err)
	line := fmt.Sprintf(`{"method":"take","params":%s}`, params)
	handlers := map[string]rpc.Handler{"take": rpc.Method(func(string) (bool, error) { return true, nil })}
	var ours, once time.Duration
	for b.Loop() {
		start := time.Now()
		require.NoError(b, json.Unmarshal(params, new(string)))
		middle := time.Now()
		rpc.New(strings.NewReader(line), io.Discard).Serve(b.Context(), handlers)
		ours += time.Since(middle)
		once += middle.Sub(start)
	}
	b.ReportMetric(float64(ours)/float64(once), "×decoding")
}
