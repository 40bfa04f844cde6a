package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// This file runs scripts in a local bash.

// An ending is the result of shell/run.
type ending struct {
	Exit        *int    `json:"exit"`
	Problem     string  `json:"problem,omitempty"`
	Output      string  `json:"output"`
	Cut         bool    `json:"cut"`
	File        string  `json:"file,omitempty"`
	Unreachable bool    `json:"unreachable"`
	Seconds     float64 `json:"seconds"`
}

func (e ending) String() string {
	if e.Exit == nil {
		return "gave no exit code: " + e.Problem
	}
	return fmt.Sprintf("exited with code %d", *e.Exit)
}

func (h *host) isShellReachable() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.canReachShell
}

// runScript answers shell/run.
func (h *host) runScript(ctx context.Context, params gjson.Result) ending {
	heading := "the plugin runs"
	if params.Get("gated").Bool() {
		// As in Pi, the bash tool is reached only on behalf of a reply of the worker.
		if !h.isShellReachable() || !isReply(h.session.latest(isReply)) {
			return ending{Problem: "Pi's bash tool is not available", Unreachable: true}
		}
		heading += ", through the gates"
	}
	if dir := params.Get("dir").Str; dir != h.dir {
		heading += ", in " + dir
	}
	script := params.Get("script").Str
	var variables []string
	if bare := params.Get("bare"); bare.Exists() {
		script = bare.Get("script").Str
		for name, value := range bare.Get("env").Map() {
			variables = append(variables, name+"="+value.Str)
		}
	}
	slices.Sort(variables)
	record(heading+": "+strings.Join(append(slices.Clone(variables), script), " "), "")
	return runBash(ctx, script, params.Get("dir").Str, variables, time.Duration(params.Get("timeout").Num*float64(time.Second)))
}

var durations = regexp.MustCompile(`(duration_ms:?) [\d.]+`)

func runBash(ctx context.Context, script, dir string, variables []string, timeout time.Duration) ending {
	const keptOutput = 8_000_000
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// With a pipe, a child that is left running would keep the script from ending.
	file := must(os.CreateTemp("", "output-"))
	defer file.Close()
	cmd := exec.CommandContext(ctx, "bash", "-c", script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), variables...)
	cmd.Stdout, cmd.Stderr = file, file
	endWithChildren(cmd)
	began := time.Now()
	err := cmd.Run()

	ended := ending{Output: string(must(os.ReadFile(file.Name()))), Seconds: time.Since(began).Seconds()}
	// The plugin cuts output by its length, which must not depend on the digits of a duration.
	if strings.Contains(ended.Output, "duration_ms") {
		ended.Output = durations.ReplaceAllString(ended.Output, "$1 1")
		check(os.WriteFile(file.Name(), []byte(ended.Output), 0o600))
	}
	if excess := len(ended.Output) - keptOutput; excess > 0 {
		ended.Output, ended.Cut, ended.File = ended.Output[excess:], true, file.Name()
	}
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		ended.Problem = fmt.Sprintf("Command timed out after %g seconds", timeout.Seconds())
	case ctx.Err() != nil:
		ended.Problem = "Command aborted"
	case cmd.ProcessState == nil:
		ended.Problem = err.Error()
	default:
		ended.Exit = new(exitCode(cmd.ProcessState))
	}
	return ended
}
