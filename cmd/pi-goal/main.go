// Command pi-goal is the plugin behind Pi's /goal, and reads goals out of session files.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"pi-goal/extension"
	"pi-goal/internal/text"
)

const (
	exitUnverified = 1
	exitTrouble    = 2 // bad usage, unreadable input or damage
)

type cli struct {
	Version kong.VersionFlag `help:"Print the version."`

	Status   statusCommand   `cmd:"" help:"Show the goal of a session."`
	Report   reportCommand   `cmd:"" help:"Print a goal's proof as Markdown for a pull request."`
	Verify   verifyCommand   `cmd:"" help:"Exit 0 only if the goal is complete and the files here are the audited ones."`
	Diff     diffCommand     `cmd:"" help:"Print the goal's changes as a patch for git apply."`
	Serve    serveCommand    `cmd:"" help:"Speak JSON-RPC on standard input and output. Pi starts this."`
	Manifest manifestCommand `cmd:"" help:"Print what a host registers: the command and the tool."`
}

func main() {
	parser := kong.Must(new(cli), kong.Name("pi-goal"), kong.Vars{"version": "pi-goal " + extension.Version},
		kong.Description("Reads the goals that /goal has stored in Pi's session files. It runs none of their commands."))
	args := os.Args[1:]
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		err = fmt.Errorf("%w (see pi-goal --help)", err)
	} else {
		err = command.Run()
	}
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "pi-goal:", text.Plain(err.Error()))
	if errors.Is(err, errUnverified) {
		os.Exit(exitUnverified)
	}
	os.Exit(exitTrouble)
}

type serveCommand struct{}

func (serveCommand) Run() error {
	// The plugin ends when its input does or on SIGTERM, and then cleans up.
	// The signals that come when the host or its terminal goes away must not kill it before that.
	signal.Ignore(syscall.SIGPIPE, syscall.SIGHUP, os.Interrupt)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	extension.Serve(ctx, os.Stdin, os.Stdout)
	return nil
}

type manifestCommand struct{}

func (manifestCommand) Run() error { return printJSON(extension.Manifest()) }

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
