// Package view turns a goal into words: for the terminal, for the worker, and
// as Markdown and JSON. It holds no state, and lets no text act as markup.
package view

import (
	"fmt"
	"strings"
	"time"

	"pi-goal/goal"
	"pi-goal/internal/text"
)

// A Tone is how a host should colour a text. The names are those of Pi's themes.
type Tone string

const (
	muted   Tone = "muted"
	accent  Tone = "accent"
	success Tone = "success"
	warning Tone = "warning"
	failure Tone = "error"
)

// A Line is one row of the panel. The host cuts it to the terminal's width.
type Line struct {
	Tone Tone   `json:"tone"`
	Text string `json:"text"`
}

// A Screen is all that stays in view. Its zero value shows nothing.
type Screen struct {
	Status string `json:"status"`
	Panel  []Line `json:"panel"`
}

// Live is what a host knows beyond the stored state. Its zero value is a session file at rest.
type Live struct {
	Now     time.Time
	Running bool   // the host has a run going
	Doing   string // the check or the evaluator that is at work
	Since   time.Time
	Waiting string // the provider's error that is being waited out
	Until   time.Time
	Files   *Files // nil if they have not been looked at
	// Disarmed says that the user's message has ended the automatic rounds of the run under way.
	Disarmed bool
}

// A phase is the one word for where a goal stands.
type phase struct {
	mark, word string
	tone       Tone
	stopped    bool // the goal is unfinished, and nothing works on it
}

func phaseOf(g *goal.Goal, live Live) phase {
	switch {
	case isStale(g, live):
		return phase{mark: "✓", word: "verified, but changed since", tone: warning}
	case g.State == goal.Complete && len(g.Gaps()) > 0:
		return phase{mark: "✓", word: verifiedWords(g), tone: warning}
	case g.State == goal.Complete:
		return phase{mark: "✓", word: "verified", tone: success}
	case live.Waiting != "":
		return phase{mark: "◔", word: "waiting", tone: warning}
	case live.Doing != "":
		return phase{mark: "◐", word: "verifying", tone: accent}
	case g.Working() && live.Running && g.Draft:
		return phase{mark: "●", word: "drafting", tone: accent}
	case g.Working() && live.Running:
		return phase{mark: "●", word: "working", tone: accent}
	}
	stop := phase{mark: "■", tone: warning, stopped: true}
	switch reason := stopOf(g).Reason; reason {
	case goal.StopUser:
		stop.word = "paused"
	case goal.StopBudget:
		stop.word = "out of budget"
	case goal.StopBlocked:
		stop.mark = "?"
		stop.word = "blocked"
	case goal.StopProvider, goal.StopAuditError:
		stop.mark = "✗"
		stop.word = "error (" + string(reason) + ")"
		stop.tone = failure
	default:
		stop.word = "stopped (" + string(reason) + ")"
	}
	return stop
}

// stopOf explains an unfinished goal that nothing is seen to run.
func stopOf(g *goal.Goal) goal.Stop {
	if g.Stop == nil {
		return goal.Stop{Reason: goal.StopInterrupted, Detail: "The record ends during a run: it is still going in Pi, or was cut off."}
	}
	switch reason := g.Stop.Reason; {
	case reason == goal.StopBudget && g.Exhausted(time.Time{}) == "":
		return goal.Stop{Reason: goal.StopUser, Detail: "The budget was spent, and has been raised since."}
	case reason == goal.StopUnmet && g.Amended:
		return goal.Stop{Reason: reason, Detail: "The goal has been changed since its last audit."}
	}
	return *g.Stop
}

// nextCommand says what to type after a stop.
func nextCommand(g *goal.Goal) string {
	switch stopOf(g).Reason {
	case goal.StopBudget:
		command := []string{"/goal resume"}
		for _, gauge := range g.Gauges(g.Spent) {
			if gauge.Share >= 1 {
				command = append(command, gauge.Flag, "<new total>")
			}
		}
		return strings.Join(command, " ")
	case goal.StopProvider:
		return "/goal resume, once the provider answers"
	case goal.StopAuditError:
		return "/goal audit, or /goal edit --auditor <model>"
	case goal.StopInconclusive:
		return "add what is missing, then /goal resume"
	case goal.StopBlocked:
		return nextWhenBlocked(g)
	case goal.StopStalled:
		return "remove the cause, then /goal resume; --hint TEXT adds a message"
	case goal.StopUnmet:
		if g.AuditOnly {
			return "change the files, then /goal audit; /goal resume --audit-only=false has the worker do it"
		}
		if !g.Auto {
			return "/goal resume (add --auto to go on until verified)"
		}
	default:
	}
	return "/goal resume"
}

func nextWhenBlocked(g *goal.Goal) string {
	switch {
	case g.Proposal != nil:
		return "/goal accept starts the work; or reply with what to change"
	case !g.AwaitsReply():
		return "remove the cause, then /goal resume; --hint TEXT adds a message"
	case g.Auto:
		return "reply for one round, or /goal resume --hint TEXT to keep --auto"
	}
	return "reply to the worker, or /goal resume"
}

func tasksDone(g *goal.Goal) string {
	done := 0
	for _, task := range g.Tasks {
		if g.StateOf(task) == goal.TaskDone {
			done++
		}
	}
	return fmt.Sprintf("%d/%d", done, len(g.Tasks))
}

// roundOfLimit numbers the round as the log does. The limit counts from the last resume, so it is shifted to match.
func roundOfLimit(g *goal.Goal) string {
	beforeResume := g.Rounds - g.RoundsUsed()
	return fmt.Sprintf("%d of %d", g.Rounds, beforeResume+g.MaxRounds)
}

// current returns the task that the worker is on, or should take next: a required one before an optional one.
func current(g *goal.Goal) (next goal.Task, found bool) {
	for _, task := range g.Tasks {
		state := g.StateOf(task)
		if state == goal.TaskActive {
			return task, true
		}
		isMoreUrgent := next.Optional && !task.Optional
		if state == goal.TaskReady && (!found || isMoreUrgent) {
			next = task
			found = true
		}
	}
	return next, found
}

// spending lists the budgets first, as they are what must not scroll out of sight.
func spending(g *goal.Goal, now time.Time) (limited, unlimited []string) {
	for _, gauge := range g.Gauges(g.SpentAt(now)) {
		if gauge.Share > 0 {
			limited = append(limited, gauge.Text)
		} else if gauge.Flag != "--cost" || g.Spent.Cost > 0 {
			unlimited = append(unlimited, gauge.Text)
		}
	}
	return limited, unlimited
}

// Draw projects a goal onto the status line and the panel.
func Draw(g *goal.Goal, live Live) Screen {
	if g == nil {
		if live.Doing != "" {
			return Screen{Status: "goal: " + live.Doing}
		}
		return Screen{}
	}
	p := phaseOf(g, live)
	limited, unlimited := spending(g, live.Now)
	var figures []string
	if len(g.Tasks) > 0 {
		figures = append(figures, tasksDone(g)+" tasks")
	}
	figures = append(figures, limited...)
	screen := Screen{
		Status: strings.Join(append([]string{"goal: " + p.word}, figures...), " · "),
		Panel:  []Line{{p.tone, fmt.Sprintf("%s %s · %s", p.mark, p.word, text.Line(g.Objective, maxOneLine))}},
	}
	add := func(tone Tone, format string, args ...any) {
		screen.Panel = append(screen.Panel, Line{tone, "  " + fmt.Sprintf(format, args...)})
	}
	if g.Auto && g.Unfinished() {
		figures = append(figures, "round "+roundOfLimit(g))
	}
	add(muted, "%s", strings.Join(append(figures, unlimited...), " · "))
	if g.HasMeasure() {
		add(muted, "%s", valueLine(g, true))
	}
	if g.Unfinished() {
		screen.Panel = append(screen.Panel, tasksAround(g)...)
	}
	notice, next := filesNotice(g, live)
	switch {
	case notice != "":
		add(warning, "%s", notice)
		for line := range strings.SplitSeq("next: "+next, "\n") {
			add(accent, "%s", line)
		}
	case g.State == goal.Complete:
	case live.Waiting != "":
		add(warning, "retry in %s · %s", wholeSeconds(live.Until.Sub(live.Now)), text.Line(live.Waiting, maxOneLine))
	case live.Doing != "":
		add(accent, "%s · %s", wholeSeconds(live.Now.Sub(live.Since)), live.Doing)
	case p.stopped:
		add(muted, "%s", text.Line(stopOf(g).Detail, maxOneLine))
		add(accent, "next: %s", nextCommand(g))
	case live.Disarmed:
		add(warning, "your message ended --auto; /goal resume turns it on again")
	}
	return screen
}

// DrawDamage shows a branch whose entries add up to no state.
func DrawDamage(damage error) Screen {
	return Screen{"goal: error (damaged record)", []Line{
		{failure, "✗ error · the goal's record on this branch is damaged"},
		{muted, "  " + text.Line(damage.Error(), maxOneLine)},
		{accent, "  next: /goal clear, a new /goal, or /tree to before it"},
	}}
}

// Damage explains the same in a sentence.
func Damage(damage error) string {
	return "The goal's record on this branch is damaged: " + text.Line(damage.Error(), maxSentence) + ". /goal clear or a new goal gets past it."
}

func wholeSeconds(d time.Duration) goal.Seconds {
	return goal.Seconds(max(d.Round(time.Second), 0).Seconds())
}

func label(t goal.Task) string {
	if t.Title == "" {
		return t.ID
	}
	return t.ID + ": " + text.Line(t.Title, maxTitle)
}
