package view

import "pi-goal/goal"

// This file holds exported names that earlier releases used, and that nothing here calls any more.

// Brief follows the user's message that sets a goal.
//
// Deprecated: Use [Opening].
func Brief(c goal.Contract) string { return brief(c, false) }

// CardOf returns the card of an event, which has just led to g.
//
// Deprecated: Use [CardWith].
func CardOf(g *goal.Goal, event goal.Event) Card { return CardWith(g, event, nil) }

// Outcome is the last word of a headless run.
//
// Deprecated: Use [OutcomeWith].
func Outcome(g *goal.Goal) string { return OutcomeWith(g, nil) }

// Diff prepares a patch for the terminal.
//
// Deprecated: Use [DiffStart], which needs no patch in memory.
func Diff(patch string, leftOut []string) string {
	var start DiffStart
	// Writing to it cannot fail.
	_, _ = start.Write([]byte(patch))
	return start.Text(leftOut)
}

// RestoreQuestion asks whether to put back a checkpoint, which would change the named files.
//
// Deprecated: Use [RestoreEffects.Question].
func RestoreQuestion(names []string, headMoved bool) string {
	return RestoreEffects{Written: names, HeadMoved: headMoved}.Question()
}

// Recap restates a goal without what has been said.
//
// Deprecated: Use [RecapWith].
func Recap(g *goal.Goal) string { return RecapWith(g, Conversation{}, nil) }
