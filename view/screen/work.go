package screen

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pi-goal/internal/project"
	"pi-goal/internal/secret"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file shows what the plugin itself is doing, such as running the tests.

// A Stage says what the plugin's work is for. The panel shows it as the goal's state.
type Stage string

// The stages.
const (
	Starting      Stage = "starting"
	TestingBefore Stage = "testing before the work"
	CheckingTask  Stage = "checking a task"
	Measuring     Stage = "measuring"
	Auditing      Stage = "auditing"
	Restoring     Stage = "restoring"
	Committing    Stage = "committing"
)

// Work is what the plugin is doing. It is zero if the plugin only waits.
type Work struct {
	Stage Stage
	Doing string    // the command or the evaluator that is at work
	Since time.Time // when Doing began
	// Output is nil unless a command is running.
	Output *Output
}

// Output is the latest line that a command has printed, and when. Line is empty if it has printed nothing since it began.
type Output struct {
	Line string
	At   time.Time
}

// LatestLine returns the last line of an output that is not blank, with its secrets masked.
func LatestLine(output string, masker *secret.Masker) string {
	output = text.Plain(output)
	// The command may have printed only the start of a secret so far. The masker recognises that before an ellipsis.
	const ellipsis = "…"
	masked := strings.TrimSuffix(masker.Mask(output+ellipsis), ellipsis)
	for _, line := range slices.Backward(strings.Split(masked, "\n")) {
		// The lines that pi-goal adds to a command's output are not for the user. The bridge adds the one with the exit code.
		isOwn := project.HasStageReport(line) || strings.HasPrefix(line, "pi-goal-exit-")
		if shown := text.Line(line, view.MaxOneLine); shown != "" && !isOwn {
			return shown
		}
	}
	return ""
}

// lines returns the panel's lines for the work. They say how long a command has been silent, so that a hang does not look like slow work.
func (w Work) lines(now time.Time) []Line {
	const noticeableSilence = 10 * time.Second
	lines := []Line{{accent, fmt.Sprintf("  %s · %s", wholeSeconds(now.Sub(w.Since)), w.Doing)}}
	if w.Output == nil {
		return lines
	}
	if w.Output.Line != "" {
		lines = append(lines, Line{muted, "  │ " + w.Output.Line})
	}
	if silence := now.Sub(w.Output.At); silence >= noticeableSilence {
		lines = append(lines, Line{warning, fmt.Sprintf("  no output for %s · Esc stops it", wholeSeconds(silence))})
	}
	return lines
}
