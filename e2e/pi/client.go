package pi

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/tidwall/gjson"

	"pi-goal/e2e/scripted"
)

// A Client drives one Pi in RPC mode.
type Client struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stderr strings.Builder
	lastID atomic.Int64
	exited chan struct{}

	mu      sync.Mutex
	events  []gjson.Result
	running bool
	changed chan struct{} // closed and replaced at each event
}

// Start starts Pi in RPC mode and waits until it answers.
func (s *Sandbox) Start(ctx context.Context, args ...string) (*Client, error) {
	c := &Client{cmd: s.Pi(ctx, append([]string{"--mode", "rpc"}, args...)...), exited: make(chan struct{}), changed: make(chan struct{})}
	c.cmd.Stderr = &c.stderr
	var inErr error
	c.stdin, inErr = c.cmd.StdinPipe()
	stdout, outErr := c.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, c.cmd.Start()); err != nil {
		return nil, err
	}
	go c.read(stdout)
	_, err := c.Call(ctx, "get_state", nil)
	return c, err
}

func (c *Client) read(stdout io.Reader) {
	defer close(c.exited)
	for lines := bufio.NewReader(stdout); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			_ = c.cmd.Wait() // Whoever waits for an event is told of the exit.
			return
		}
		event := gjson.Parse(line)
		c.mu.Lock()
		if kind := event.Get("type").Str; kind == "agent_start" || kind == "agent_settled" {
			c.running = kind == "agent_start"
		}
		c.events = append(c.events, event)
		close(c.changed)
		c.changed = make(chan struct{})
		c.mu.Unlock()
	}
}

// Events returns all that Pi has written so far.
func (c *Client) Events() []gjson.Result {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.events)
}

// until waits for done, which it calls under the lock.
func (c *Client) until(ctx context.Context, done func() bool) error {
	for exited := false; ; {
		c.mu.Lock()
		finished := done()
		changed := c.changed
		c.mu.Unlock()
		if finished {
			return nil
		}
		if exited {
			return fmt.Errorf("pi ended: %s", &c.stderr)
		}
		select {
		case <-changed:
		case <-c.exited:
			exited = true
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Await returns the first event from position from on that matches.
func (c *Client) Await(ctx context.Context, from int, matches func(gjson.Result) bool) (event gjson.Result, err error) {
	err = c.until(ctx, func() bool {
		for ; from < len(c.events); from++ {
			event = c.events[from]
			if matches(event) {
				return true
			}
		}
		return false
	})
	return event, err
}

// Write sends a line to Pi, and waits for nothing.
func (c *Client) Write(message scripted.Fields) error {
	return json.NewEncoder(c.stdin).Encode(message)
}

// Call sends a command and returns the data of its response.
func (c *Client) Call(ctx context.Context, command string, fields scripted.Fields) (gjson.Result, error) {
	id := strconv.FormatInt(c.lastID.Add(1), 10)
	from := len(c.Events())
	message := scripted.Fields{"type": command, "id": id}
	maps.Copy(message, fields)
	if err := c.Write(message); err != nil {
		return gjson.Result{}, err
	}
	response, err := c.Await(ctx, from, func(e gjson.Result) bool { return e.Get("type").Str == "response" && e.Get("id").Str == id })
	if err == nil && !response.Get("success").Bool() {
		err = fmt.Errorf("%s: %s", command, response.Get("error").Str)
	}
	return response.Get("data"), err
}

// Type sends what a user would type, and returns once any run that it starts is going.
func (c *Client) Type(ctx context.Context, text string) error {
	from := len(c.Events())
	data, err := c.Call(ctx, "prompt", scripted.Fields{"message": text, "streamingBehavior": "steer"})
	if err == nil && data.Get("disposition").Str == "started" {
		_, err = c.Await(ctx, from, func(e gjson.Result) bool { return e.Get("type").Str == "agent_start" })
	}
	return err
}

// Settle waits until no run is going.
func (c *Client) Settle(ctx context.Context) error {
	return c.until(ctx, func() bool { return !c.running })
}

// Send types text and waits for the end of what follows.
func (c *Client) Send(ctx context.Context, text string) error {
	if err := c.Type(ctx, text); err != nil {
		return err
	}
	return c.Settle(ctx)
}

// Plugins returns the process IDs of the plugins that this Pi has running.
func (c *Client) Plugins(ctx context.Context) []int {
	out, _ := exec.CommandContext(ctx, "ps", "-A", "-o", "pid=,ppid=,args=").Output() // No list is no plugin.
	var pids []int
	for line := range strings.Lines(string(out)) {
		if f := strings.Fields(line); len(f) > 3 && f[1] == strconv.Itoa(c.cmd.Process.Pid) && f[len(f)-1] == "serve" {
			pid, _ := strconv.Atoi(f[0])
			pids = append(pids, pid)
		}
	}
	return pids
}

// Signal sends a signal to a process. The signal 0 only asks whether it runs.
func Signal(pid int, signal syscall.Signal) error {
	process, err := os.FindProcess(pid)
	if err != nil {
		return err
	}
	return errors.Join(process.Signal(signal), process.Release())
}

// ResidentMB returns a process's resident memory, or zero if it has ended.
func ResidentMB(ctx context.Context, pid int) float64 {
	out, _ := exec.CommandContext(ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	kilobytes, _ := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	return kilobytes / 1024
}

// Kill ends Pi as a crash would.
func (c *Client) Kill() {
	_ = c.cmd.Process.Kill() // It may have ended already.
	<-c.exited
}

// Close ends Pi in good order.
func (c *Client) Close() {
	c.stdin.Close()
	<-c.exited
}
