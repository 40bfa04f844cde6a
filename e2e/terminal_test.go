// Pi's real terminal interface, under tmux.
package e2e_test

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/e2e/pi"
	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

type terminal struct {
	*Story
	program string
}

// inTerminal opens Pi on a tmux server of the story's own. In the regular mode a line that is too wide crashes Pi.
func inTerminal(t *testing.T, columns int) terminal {
	t.Helper()
	program, err := exec.LookPath("tmux")
	if err != nil {
		t.Skip("tmux is not installed")
	}
	term := terminal{tell(t), program}
	term.tmux(append([]string{"new-session", "-d", "-x", strconv.Itoa(columns), "-y", "60", pi.Tool("pi"), "--tui-mode", "regular"}, term.Args...)...)
	pid := strings.TrimSpace(term.tmux("display-message", "-p", "#{pane_pid}"))
	t.Cleanup(func() {
		term.tmux("kill-server")
		awaitEnd(term.Story, pid) // Pi still writes to its home as it shuts down, and that folder is removed next.
	})
	// Pi draws its editor before it knows its commands.
	term.shows("worker")
	term.Eventually("/goal is offered", func() bool {
		term.tmux("send-keys", "-l", "/goa")
		time.Sleep(300 * time.Millisecond)
		defer term.tmux("send-keys", "C-u")
		return strings.Contains(term.tmux("capture-pane", "-p"), "→ goal")
	})
	// C-u leaves the list open, and an Enter that Pi reads together with a text would pick from it. Other text closes it.
	term.tmux("send-keys", "-l", "ready")
	term.shows("\nready")
	term.tmux("send-keys", "C-u")
	return term
}

func (t terminal) tmux(args ...string) string {
	cmd := t.Command(t.Ctx, t.program, append([]string{"-u", "-S", "../tmux"}, args...)...)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, string(out))
	return string(out)
}

func (t terminal) enter(text string) {
	t.tmux("send-keys", "-l", "--", text)
	t.tmux("send-keys", "Enter")
}

// shows waits until the screen has all the parts, and returns it.
func (t terminal) shows(parts ...string) string {
	for ; ; time.Sleep(50 * time.Millisecond) {
		screen, missing := t.tmux("capture-pane", "-p"), false
		for _, part := range parts {
			missing = missing || !strings.Contains(screen, part)
		}
		if !missing {
			t.Log(screen)
			return screen
		}
		if deadline, _ := t.Ctx.Deadline(); time.Until(deadline) < Patience-time.Minute {
			require.FailNow(t, "the screen lacks something", "%q\n%s", parts, screen)
		}
	}
}

func TestTheTerminal(t *testing.T) {
	t.Parallel()
	for _, columns := range []int{60, 200} {
		t.Run(strconv.Itoa(columns)+" columns", func(t *testing.T) {
			Variation(t, "60 columns")
			term := inTerminal(t, columns)
			title := "\x1b]2;hijacked\x07" + strings.Repeat("修复加法🙂", 30)
			slow, _, release := term.Held(Do(Goal("done", "id", "a")))
			term.Worker(Do(Plan(Fields{"id": "a", "title": title, "check": "printf 'first\\n\\033[31mlate'; echo st; until [ -f go.log ]; do sleep 0.1; done"}, FileTask("b", "a"))), slow)

			term.tmux("send-keys", "-l", "/goal --auditor ju")
			term.shows("scripted/judge")
			term.tmux("send-keys", "Tab")
			term.enter(`--tokens 50K --check "` + Check + `" 修复 the failing test`)
			screen := term.shows("Goal set", "scripted/judge", "goal plan a, b", "● working · 修复", "0/2 tasks · 100 of 50,000 tokens", "○ a: 修复加法")
			term.Lacks(screen, "goal: working", "Ready: a")

			release()
			term.shows("◐ checking a task", "s · printf", "│ latest")
			term.tmux("send-keys", "Escape")
			screen = term.shows("Goal not complete: the run was aborted", "goal: stopped")
			assert.Equal(t, 1, strings.Count(screen, "/goal resume"), "only the card gives the advice")
			term.enter("/goal log")
			term.shows("■ stopped · 修复", "next: /goal resume")
			term.enter("/goal status")
			term.shows("b: Write b (waits for a)")

			term.enter("/goal Something else --auto")
			term.shows("The objective has --auto in it", "\n/goal Something else --auto")
			term.tmux("send-keys", "C-u")

			term.Files("go.log", "")
			term.Worker(Do(Goal("done", "id", "a")), Finish("b"), Do(Audit), Do(Fix, Audit))
			term.enter("/goal resume")
			screen = term.shows("✓ Goal verified\n", "goal: verified · 2/2 tasks")
			term.Lacks(screen, `"action"`, "R1         yes", "The audit passed", "call audit", "✓ verified")
			term.Has(term.tmux("capture-pane", "-p", "-S", "-100"), "✓ b: Write b", "✗ Audit failed")
			term.tmux("send-keys", "C-o")
			term.shows("R1         yes", "The audit passed")

			term.enter("/goal report")
			screen = term.shows("│ b: Write b", "Spend")
			term.Lacks(screen, "|---", "details>", "mermaid", `\$`)
			assert.NotContains(t, term.tmux("display-message", "-p", "#{pane_title}"), "hijacked")
		})
	}
}

func TestEscEndsTheUsersOwnAudit(t *testing.T) {
	term := inTerminal(t, 100)
	term.enter(Checked + "Fix it")
	term.shows("goal: stopped")
	term.Files("src/sum.js", Fixed)
	term.Evaluator(Hang)
	term.enter("/goal audit")
	term.shows("s · evaluator scripted/worker")
	term.Eventually("the evaluator is asked", func() bool { return len(term.Requests(Evaluator)) == 1 })
	term.tmux("send-keys", "Escape")

	term.shows("cut short", "■ stopped")
	<-term.Requests(Evaluator)[0].Gone
}
