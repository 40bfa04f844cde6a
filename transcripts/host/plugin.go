package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tidwall/gjson"
)

// This file keeps one plugin process running, and carries JSON-RPC to and from it.

type plugin struct {
	host *host

	starting sync.Mutex // held until a new process has replayed the branch
	conn     *jsonrpc2.Conn
	ended    chan struct{} // closed when the process has exited
	input    io.Closer
	isClosed bool

	mu      sync.Mutex
	moves   int // how often the branch has changed
	serving map[string]context.CancelFunc
}

// connection returns the running plugin. It starts one at first, and again if the last has ended.
func (p *plugin) connection() *jsonrpc2.Conn {
	p.starting.Lock()
	defer p.starting.Unlock()
	for !p.isClosed && !p.isRunning() {
		p.start()
	}
	return p.conn
}

func (p *plugin) isRunning() bool {
	if p.conn == nil {
		return false
	}
	select {
	case <-p.conn.DisconnectNotify():
		return false
	default:
		return true
	}
}

func (p *plugin) hasStarted() bool {
	p.starting.Lock()
	defer p.starting.Unlock()
	return p.conn != nil
}

func (p *plugin) start() {
	isRestart := p.conn != nil
	if isRestart {
		p.cancelAll()
		record("the plugin has ended, and another is started", "")
	}
	ctx := context.Background()
	cmd := exec.CommandContext(ctx, os.Getenv("PI_GOAL_BIN"), "serve")
	cmd.Stderr = os.Stderr
	pipes := struct {
		io.Reader
		io.WriteCloser
	}{must(cmd.StdoutPipe()), must(cmd.StdinPipe())}
	check(cmd.Start())
	conn, ended := jsonrpc2.NewConn(ctx, jsonrpc2.NewPlainObjectStream(pipes), p, jsonrpc2.SetLogger(silent{})), make(chan struct{})
	p.conn, p.ended, p.input = conn, ended, pipes
	go func() {
		<-conn.DisconnectNotify()
		_ = cmd.Wait() // A story may have killed it.
		close(ended)
		p.connection()
	}()
	// If either call fails because the process was killed, the caller starts another.
	_ = conn.Call(ctx, "initialize", fields{"protocol": 1}, nil)
	_ = conn.Call(ctx, "session/open", p.openParams(isRestart), nil)
}

// silent drops the library's complaints about a plugin that a story has killed.
type silent struct{}

func (silent) Printf(string, ...any) {}

func (p *plugin) branchNumber() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.moves + 1
}

func (p *plugin) openParams(isRestart bool) fields {
	h, branch := p.host, p.branchNumber()
	hasMoved := branch > 1 && !isRestart && os.Getenv("REPORT_MOVES") != ""
	return fields{
		"branch": branch, "file": h.session.file, "dir": h.dir, "running": h.isReportingRun(),
		"unfinished": h.session.isUnfinished(), "moved": hasMoved, "restarted": isRestart,
	}
}

// reopen has the plugin replay the branch that the user has moved to.
func (p *plugin) reopen() {
	p.mu.Lock()
	p.moves++
	p.mu.Unlock()
	must(p.ask(context.Background(), "session/open", p.openParams(false)))
}

// ask makes a request, and makes it again if the plugin ends before it answers.
func (p *plugin) ask(ctx context.Context, method string, params fields) (gjson.Result, error) {
	for {
		conn := p.connection()
		params["meter"] = p.host.session.meter()
		params["shellReachable"] = p.host.isShellReachable()
		var answer json.RawMessage
		err := conn.Call(ctx, method, params, &answer)
		if refusal, ok := errors.AsType[*jsonrpc2.Error](err); ok {
			return gjson.Result{}, errors.New(refusal.Message)
		}
		if err == nil || ctx.Err() != nil {
			return gjson.ParseBytes(answer), err
		}
		if <-conn.DisconnectNotify(); p.connection() == conn {
			select {} // The host is exiting.
		}
	}
}

func (p *plugin) notify(method string) {
	_ = p.connection().Notify(context.Background(), method, fields{}) // A plugin that has ended need not know.
}

// close ends the plugin in good order.
func (p *plugin) close() {
	p.starting.Lock()
	p.isClosed = true
	p.starting.Unlock()
	if p.conn != nil {
		p.input.Close()
		<-p.ended
		p.cancelAll()
	}
}

// cancelAll ends every command and model call that is being made for the plugin.
func (p *plugin) cancelAll() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, cancel := range p.serving {
		cancel()
	}
	p.serving = nil
}

// Handle takes notifications in their order, and serves each request on a goroutine of its own.
func (p *plugin) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var params gjson.Result
	if request.Params != nil {
		params = gjson.ParseBytes(*request.Params)
	}
	if request.Method == "ui/show" {
		p.host.show(params)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if request.Method == "$/cancel" {
		if cancel := p.serving[params.Get("id").Raw]; cancel != nil {
			cancel()
		}
		return
	}
	if p.serving == nil {
		p.serving = map[string]context.CancelFunc{}
	}
	call, cancel := context.WithCancel(ctx)
	p.serving[request.ID.String()] = cancel
	go func() {
		defer cancel()
		// A reply cannot be written to a plugin that has ended, and need not be.
		if result, err := p.host.serve(call, request.Method, params); err != nil {
			_ = conn.ReplyWithError(ctx, request.ID, &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: err.Error()})
		} else {
			_ = conn.Reply(ctx, request.ID, result)
		}
	}()
}
