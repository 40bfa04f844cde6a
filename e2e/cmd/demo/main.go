// Command demo runs real Pi with pi-goal on a scratch project, against a scripted model.
// In a terminal, its arguments go to Pi.
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/term"

	"pi-goal/e2e/pi"
	"pi-goal/e2e/scripted"
)

//go:embed project.txtar
var project []byte

const (
	command = "/goal Make slug() handle accents"
	// commitRequest is a part of the message with which pi-goal asks the worker for a commit.
	commitRequest = "asks you to commit"
	newTest       = `const assert = require("node:assert");
const test = require("node:test");
const { slug } = require("../src/slug.js");

test("drops accents", () => assert.equal(slug("Crème brûlée"), "creme-brulee"));
`
	// The first fix passes the new test, and loses digits.
	fix = `const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "");
exports.slug = (title) => plain(title).toLowerCase().match(/[%s]+/g).join("-");
`
)

func main() {
	if err := demo(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func demo(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "pi-goal-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	server := scripted.Start()
	defer server.Close()
	sandbox, err := pi.NewSandbox(dir, server)
	if err != nil {
		return err
	}
	files := map[string]string{}
	for _, file := range txtar.Parse(project).Files {
		files[file.Name] = string(file.Data)
	}
	if err := errors.Join(pi.WriteFiles(sandbox.Project, files), sandbox.Commit(ctx)); err != nil {
		return err
	}

	fmt.Printf("This is real Pi with a SCRIPTED model: the replies were written in advance.\n\n> %s\n\n", command)
	cmd := sandbox.Pi(ctx, "-p", command, "/goal commit")
	pause := time.Duration(0)
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) {
		cmd = sandbox.Pi(ctx, append(os.Args[1:], "--no-session", command)...)
		pause = 1500 * time.Millisecond
		cmd.Stdin = os.Stdin
		time.Sleep(pause)
	}
	play(server, pause)
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	return cmd.Run()
}

func play(server *scripted.Server, pause time.Duration) {
	reply := func(text string, calls ...scripted.Call) scripted.Script {
		return func(scripted.Request) scripted.Reply {
			time.Sleep(pause)
			return scripted.Reply{Text: text, Calls: calls}
		}
	}
	work := scripted.InTurn(
		reply("(I am a scripted model, and the demo has typed `"+command+"` for you.) First, the tests as they are.", scripted.Goal("start")),
		reply("I will strip the accents, and add a test.",
			scripted.Write("src/slug.js", fmt.Sprintf(fix, "a-z")), scripted.Write("test/accents.test.js", newTest)),
		reply("Done! My new test passes.", scripted.Goal("audit", "check", "node --test test/accents.test.js")),
		reply("I broke numbers. Putting them back.", scripted.Write("src/slug.js", fmt.Sprintf(fix, "a-z0-9")), scripted.Goal("audit")),
		reply("slug() now handles accents. Type /goal commit to go on."),
		reply("The script has ended. You can still try /goal diff and /goal report. Ctrl+D leaves."),
	)
	const subject = "Drop accents from slugs"
	commit := reply("", scripted.Bash(`git add src test && git commit -m "`+subject+`"`))
	server.Play(scripted.Worker, func(request scripted.Request) scripted.Reply {
		// The user may type /goal commit at any time, or never.
		switch {
		case strings.Contains(request.Last(), commitRequest):
			return commit(request)
		case strings.Contains(request.Last(), subject):
			return reply("The fix is committed. Ctrl+D leaves the demo.")(request)
		}
		return work(request)
	})
	server.Play(scripted.Evaluator, scripted.InTurn(
		reply("", scripted.Use("read", scripted.Fields{"path": "src/slug.js"})),
		scripted.Rule("yes", "slug() strips accents from any title, and still keeps digits."),
		scripted.Rule("no", "The demo's script has ended, and a scripted model can judge nothing else."),
	))
}
