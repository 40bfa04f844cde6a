package screen

import (
	"fmt"
	"strings"
	"time"

	"pi-goal/goal"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file draws the status line and the panel above the editor.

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

// A Screen is the status line and the panel, which stay in view. Its zero value shows nothing.
type Screen struct {
	Status string `json:"status"`
	Panel  []Line `json:"panel"`
	// Told says that the panel only repeats the last card. A host whose cards stay in view may then hide the panel.
	Told bool `json:"told,omitempty"`
}

// Live is what a running host knows that the stored goal does not. Use the zero value for a session that is only read from its file.
type Live struct {
	Work
	Now     time.Time
	Running bool        // the host has a run going
	Waiting string      // the provider's error that is being waited out
	Until   time.Time   // when the wait ends
	Files   *view.Files // nil if they have not been looked at
	// Interrupted says that the user's message has ended the automatic rounds of the run under way.
	Interrupted bool
	// WasJustTold says that nothing has been shown or typed since the card of a stop, or the status.
	WasJustTold bool
	// WrongFolder is nil unless the session has been opened outside the goal's project.
	WrongFolder *WrongFolder
}

// hasForeignFiles reports whether the files are known not to be as this branch left them.
func (l Live) hasForeignFiles() bool { return l.Files != nil && l.Files.Foreign }

// roundOfLimit gives the number of the round and the limit. After a resume it gives two numbers,
// because the log counts rounds from the start and the limit counts them from the resume.
func roundOfLimit(g *goal.Goal) string {
	if g.Rounds > g.RoundsUsed() {
		return fmt.Sprintf("%d (%d of %d since the resume)", g.Rounds, g.RoundsUsed(), g.MaxRounds)
	}
	return fmt.Sprintf("%d of %d", g.Rounds, g.MaxRounds)
}

// Draw returns the status line and the panel for a goal, which may be nil.
func Draw(g *goal.Goal, live Live) Screen {
	// Such work may be for a goal that is not set yet, so no earlier goal is shown with it.
	if live.Doing != "" && !g.Unfinished() {
		headline := Line{accent, "◐ " + string(live.Stage)}
		return Screen{Status: "goal: " + string(live.Stage), Panel: append([]Line{headline}, live.lines(live.Now)...)}
	}
	if g == nil {
		return Screen{}
	}
	state := phaseOf(g, live)
	limited, unlimited := view.Spending(g.BudgetUse(live.Now))
	var figures []string
	if g.Tasks.Len() > 0 {
		figures = append(figures, view.TasksDone(g)+" tasks")
	}
	figures = append(figures, limited...)
	screen := Screen{
		Status: strings.Join(append([]string{"goal: " + state.word}, figures...), " · "),
		Panel:  []Line{{state.tone, fmt.Sprintf("%s %s · %s", state.mark, state.word, text.Line(g.Objective, view.MaxOneLine))}},
	}
	add := func(tone Tone, format string, args ...any) {
		screen.Panel = append(screen.Panel, Line{tone, "  " + fmt.Sprintf(format, args...)})
	}
	if g.Auto && g.Unfinished() {
		figures = append(figures, "round "+roundOfLimit(g))
	}
	add(muted, "%s", strings.Join(append(figures, unlimited...), " · "))
	if g.HasMeasure() {
		add(muted, "%s", valueLine(g))
	}
	if g.Unfinished() {
		screen.Panel = append(screen.Panel, tasksAround(g)...)
	}
	advise := func(next string) {
		for line := range strings.SplitSeq("next: "+next, "\n") {
			add(accent, "%s", line)
		}
	}
	notice, next := filesNotice(g, live)
	switch {
	case live.Doing != "":
		screen.Panel = append(screen.Panel, live.lines(live.Now)...)
	case notice != "":
		add(warning, "%s", notice)
		advise(next)
		// A stop's card mentions neither a wrong folder nor another branch's files, so the panel must show them.
		areForeign := live.hasForeignFiles() && g.Unfinished()
		screen.Told = live.WasJustTold && live.WrongFolder == nil && !areForeign
	case g.State == goal.Complete:
		screen.Told = true
	case live.Waiting != "":
		add(warning, "retry in %s · %s", wholeSeconds(live.Until.Sub(live.Now)), text.Line(live.Waiting, view.MaxOneLine))
	case state.stopped:
		add(muted, "%s", text.Line(stopInOneLine(g), view.MaxOneLine))
		advise(nextStep(g))
		screen.Told = live.WasJustTold
	case live.Interrupted:
		add(warning, "your message ended --auto; to turn it on again: /goal resume")
	}
	return screen
}

// stopInOneLine says why the goal has stopped. The reason comes first, because the host cuts the line to the terminal's width.
func stopInOneLine(g *goal.Goal) string {
	switch {
	case !view.StoppedOnAudit(g):
		return view.StandstillOf(g).Words
	case view.StandstillOf(g).Reason == goal.StopMaxRounds:
		return view.StopInWords(g) + " · " + whyFailed(g, *g.Audits.Last)
	}
	return whyFailed(g, *g.Audits.Last)
}

// DrawDamage returns the screen for a branch whose stored entries cannot be replayed.
func DrawDamage(damage error) Screen {
	return Screen{Status: "goal: error (damaged record)", Panel: []Line{
		{failure, "✗ error · the goal's record on this branch is damaged"},
		{muted, "  " + text.Line(damage.Error(), view.MaxOneLine)},
		{accent, "  next: /goal clear"},
		{accent, "  or set a new goal, or go back with /tree"},
	}}
}

func wholeSeconds(d time.Duration) goal.Seconds {
	return goal.Seconds(max(d.Round(time.Second), 0).Seconds())
}
