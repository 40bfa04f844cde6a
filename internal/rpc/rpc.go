// Package rpc is JSON-RPC 2.0 over a pair of streams, one message a line.
//
// Handlers run one at a time, in the order in which their requests came, on a loop that is separate from the reader.
// A handler may therefore call the peer, and needs no lock. For slow work it may wait through [Conn.Scheduler],
// which lets the next handler run.
package rpc

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"pi-goal/internal/coroutine"

	"github.com/sourcegraph/jsonrpc2"
)

// cancelMethod tells the peer that nobody waits for the call with the given ID.
const cancelMethod = "$/cancel"

// A Handler serves one method. Make one with [Method].
type Handler func(params json.RawMessage) (result any, err error)

// Method makes a Handler of a function.
func Method[P, R any](handle func(P) (R, error)) Handler {
	return func(raw json.RawMessage) (any, error) {
		var params P
		if err := json.Unmarshal(raw, &params); err != nil {
			return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
		}
		return handle(params)
	}
}

// A Conn is one connection and its loop.
type Conn struct {
	// Scheduler runs each handler as a coroutine. Only the loop may use it.
	Scheduler coroutine.Scheduler

	stream *lineStream
	peer   *jsonrpc2.Conn
	lastID atomic.Uint64

	// The queue has no bound: a reader that waited for the loop could not
	// deliver the reply that the loop is waiting for.
	mu    sync.Mutex
	queue []func()
	wake  chan struct{}
}

// New returns a connection that does nothing until it is served.
func New(in io.Reader, out io.Writer) *Conn {
	const bufferSize = 64 << 10
	stream := &lineStream{in: bufio.NewReaderSize(in, bufferSize), out: out}
	return &Conn{stream: stream, wake: make(chan struct{}, 1)}
}

type dispatcher struct {
	conn     *Conn
	handlers map[string]Handler
}

func (d dispatcher) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	d.conn.Post(func() {
		d.conn.Scheduler.Go(func() { d.serve(request) })
	})
}

func (d dispatcher) serve(request *jsonrpc2.Request) {
	result, err := coroutine.Guard(func() (any, error) { return d.call(request) })
	if request.Notif {
		return
	}
	response := &jsonrpc2.Response{ID: request.ID}
	if err == nil {
		err = response.SetResult(result)
	}
	if coded, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		response.Error = coded
	} else if err != nil {
		response.Error = &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: err.Error()}
	}
	// The library refuses to write once the input has ended, but the output may well be open.
	// If that is closed too, there is nobody to tell.
	_ = d.conn.stream.WriteObject(response)
}

func (d dispatcher) call(request *jsonrpc2.Request) (any, error) {
	handler, exists := d.handlers[request.Method]
	if !exists {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: fmt.Sprintf("there is no method %.100q", request.Method)}
	}
	if request.Params == nil {
		return handler(json.RawMessage("null"))
	}
	return handler(*request.Params)
}

// Serve runs the loop until the input or ctx has ended, and every request read has been handled.
func (c *Conn) Serve(ctx context.Context, handlers map[string]Handler) {
	c.peer = jsonrpc2.NewConn(ctx, c.stream, dispatcher{c, handlers})
	for open := true; open; {
		select {
		case <-c.wake:
		case <-c.peer.DisconnectNotify():
			open = false
		case <-ctx.Done():
			open = false
		}
		c.mu.Lock()
		queue := c.queue
		c.queue = nil
		c.mu.Unlock()
		for _, f := range queue {
			f()
		}
	}
}

// Post queues f to run on the loop. Any goroutine may call it.
func (c *Conn) Post(f func()) {
	c.mu.Lock()
	c.queue = append(c.queue, f)
	c.mu.Unlock()
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// Call asks the peer and waits. If ctx ends first, the peer is told.
func (c *Conn) Call(ctx context.Context, method string, params, result any) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	id := jsonrpc2.ID{Num: c.lastID.Add(1)}
	err := c.peer.Call(ctx, method, params, result, jsonrpc2.PickID(id))
	if ctx.Err() != nil {
		c.Notify(cancelMethod, map[string]jsonrpc2.ID{"id": id})
		return ctx.Err()
	}
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return errors.New(refusal.Message)
	}
	return err
}

// Notify tells the peer, if it is still there.
func (c *Conn) Notify(method string, params any) {
	_ = c.peer.Notify(context.Background(), method, params)
}
