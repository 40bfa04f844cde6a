// Package extension is the plugin that a host starts. It is the one owner of
// live state: it turns what the host reports into events, has the host store
// each, and only then acts on it.
//
// All handlers run on one goroutine, the event loop. A handler lets others run only while it waits, as wait.go explains.
package extension

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"pi-goal/extension/internal/slash"
	"pi-goal/internal/rpc"
	"pi-goal/internal/schema"
	"pi-goal/session"
	"pi-goal/tools"
	"pi-goal/view/screen"
)

// Version is this release of pi-goal.
const Version = "0.4.0"

// protocol changes only when a host written for the last one would break.
const protocol = 1

// Manifest declares what a host registers before it starts the plugin. It is meant for encoding as JSON.
func Manifest() any {
	type command struct {
		Name        string       `json:"name"`
		Description string       `json:"description"`
		Words       []slash.Word `json:"words"`
		Flags       []slash.Word `json:"flags"`
		// Stops are the words that must stop a run even if the plugin does not answer.
		Stops []string `json:"stops"`
		// BeforeFlag is a regular expression for the text after which a flag may be completed.
		BeforeFlag string `json:"beforeFlag"`
	}
	return struct {
		hello
		CustomType string      `json:"customType"`
		Command    command     `json:"command"`
		Tool       schema.Tool `json:"tool"`
		WideLabels []string    `json:"wideLabels"`
	}{
		hello{protocol, Version}, session.CustomType,
		command{"goal", "Work towards an objective until an audit verifies it", slash.Verbs(), slash.Flags(), slash.StopWords(), slash.BeforeFlag()},
		tools.Definition(), screen.WideLabels(),
	}
}

// Serve speaks the protocol until in or ctx ends. It then removes its copies of the project.
func Serve(ctx context.Context, in io.Reader, out io.Writer) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	conn := rpc.New(in, out)
	p := newPlugin(ctx, remote{conn}, world{
		scheduler: &conn.Scheduler,
		now:       time.Now,
		sleep:     sleep,
		post:      conn.Post,
		workspace: openFiles,
		openFile:  func(name string) (io.ReadCloser, error) { return os.Open(name) },
	})
	var working sync.WaitGroup
	p.spawn = func(work func()) {
		working.Go(func() { withTicks(work, func() { conn.Post(p.redraw) }) })
	}
	conn.Serve(ctx, p.handlers())
	stop()
	// Work that was cancelled may still be writing to a copy.
	working.Wait()
	for _, files := range p.workspaces {
		files.RemoveCopy()
	}
}

// handlers is the table of the methods that a host may call.
func (p *plugin) handlers() map[string]rpc.Handler {
	return map[string]rpc.Handler{
		"initialize":      rpc.Method(initialize),
		"ping":            withoutParams(func() {}),
		"session/open":    rpc.Method(p.open),
		"command/run":     metered(p, p.command),
		"tool/call":       metered(p, p.callTool),
		"run/start":       ofRun(p, p.startRun),
		"run/gate":        ofRun(p, whileRunning(p, p.gate)),
		"run/tools":       ofRun(p, whileRunning(p, p.beforeTools)),
		"run/end":         ofRun(p, whileRunning(p, p.endTurn)),
		"run/next":        ofRun(p, whileRunning(p, p.nextRound)),
		"run/settled":     ofRun(p, p.settleRun),
		"run/recap":       metered(p, p.currentRecap),
		"request/allowed": metered(p, p.allowsUnaskedRequest),
		"user/message":    withoutParams(p.userSpoke),
		"files/look":      withoutParams(p.afterUnwatchedRun),
		"shell/output":    rpc.Method(p.showOutput),
		"user/abort":      withoutParams(p.userAborted),
	}
}

// meteredParams are those of a request that reports the session's spend.
type meteredParams interface{ meter() session.Meter }

// metered records the request's meter reading first, so that every handler sees the spend as it is.
// It masks the answer, because that is shown to the user, or reaches the worker without passing the host's hooks.
func metered[P meteredParams, R any](p *plugin, handle func(P) (R, error)) rpc.Handler {
	return rpc.Method(func(params P) (any, error) {
		p.advance(params.meter())
		answer, err := handle(params)
		if err != nil {
			return nil, errors.New(p.masker().Mask(err.Error()))
		}
		return p.masked(answer), nil
	})
}

// ofRun is [metered] for a request about a run. If the run ends before the answer, there is nothing left to order.
func ofRun[P meteredParams](p *plugin, handle func(P) (orders, error)) rpc.Handler {
	return metered(p, func(params P) (orders, error) {
		o, err := handle(params)
		if errors.Is(err, errRunIsOver) {
			return orders{}, nil
		}
		return o, err
	})
}

// whileRunning calls handle only during a run that is watched, so that it can rely on p.run.
func whileRunning[P any](p *plugin, handle func(P) (orders, error)) func(P) (orders, error) {
	return func(params P) (orders, error) {
		if p.run == nil {
			return orders{}, nil
		}
		return handle(params)
	}
}

func withoutParams(handle func()) rpc.Handler {
	return rpc.Method(func(struct{}) (struct{}, error) {
		handle()
		return struct{}{}, nil
	})
}

// withTicks runs work, and calls tick every second meanwhile so that elapsed times on the screen move.
func withTicks(work, tick func()) {
	done := make(chan struct{})
	defer close(done)
	go func() {
		ticks := time.Tick(time.Second)
		for {
			select {
			case <-ticks:
				tick()
			case <-done:
				return
			}
		}
	}()
	work()
}

func initialize(host hello) (hello, error) {
	if host.Protocol != protocol {
		return hello{}, fmt.Errorf("version mismatch: the host speaks protocol %d, and this pi-goal %s speaks %d", host.Protocol, Version, protocol)
	}
	return hello{protocol, Version}, nil
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
