// Package extension is the plugin that a host starts. It is the one owner of
// live state: it turns what the host reports into events, has the host store
// each, and only then acts on it.
package extension

import (
	"context"
	"fmt"
	"io"
	"time"

	"pi-goal/audit"
	"pi-goal/extension/internal/slash"
	"pi-goal/internal/rpc"
	"pi-goal/internal/schema"
	"pi-goal/internal/workspace"
	"pi-goal/session"
	"pi-goal/tools"
)

// Version is this release of pi-goal.
const Version = "0.1.0"

// protocol changes only when a host written for the last one would break.
const protocol = 1

// Manifest declares what a host registers before it starts the plugin. It is meant for encoding as JSON.
func Manifest() any {
	type command struct {
		Name        string       `json:"name"`
		Description string       `json:"description"`
		Words       []slash.Word `json:"words"`
		Flags       []slash.Word `json:"flags"`
	}
	return struct {
		hello
		CustomType string      `json:"customType"`
		Command    command     `json:"command"`
		Tool       schema.Tool `json:"tool"`
	}{
		hello{protocol, Version}, session.CustomType,
		command{"goal", "Work towards an objective until an audit verifies it", slash.Verbs(), slash.Flags()},
		tools.Definition(),
	}
}

// Serve speaks the protocol until in ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	conn := rpc.New(in, out)
	p := newPlugin(ctx, remote{conn}, world{
		now: time.Now, sleep: sleep, post: conn.Post,
		workspace: func(dir, ownFile string) audit.Workspace { return workspace.Open(dir, ownFile) },
	})
	p.spawn = func(work func()) {
		done := make(chan struct{})
		go func() { defer close(done); work() }()
		// Elapsed times on the screen move only while something is under way.
		go func() {
			for ticks := time.Tick(time.Second); ; {
				select {
				case <-ticks:
					conn.Post(p.redraw)
				case <-done:
					return
				}
			}
		}()
	}
	conn.Serve(ctx, map[string]rpc.Handler{
		"initialize":   rpc.Immediate(initialize),
		"ping":         rpc.Immediate(func(struct{}) (struct{}, error) { return struct{}{}, nil }),
		"session/open": rpc.Immediate(p.open),
		"command/run":  rpc.Deferred(p.command),
		"tool/call":    rpc.Deferred(p.callTool),
		"run/start":    rpc.Immediate(p.startRun),
		"run/gate":     rpc.Deferred(p.gate),
		"run/end":      rpc.Deferred(p.endRun),
		"run/next":     rpc.Deferred(p.nextRound),
		"run/settled":  rpc.Immediate(p.settleRun),
		"run/recap":    rpc.Immediate(p.recapitulate),
		"user/message": rpc.Immediate(p.userSpoke),
		"user/abort":   rpc.Immediate(p.userAborted),
	})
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
