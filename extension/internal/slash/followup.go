package slash

import (
	"regexp"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/refusal"
)

// This file recognises a text that is a reply to the current goal, such as "/goal ok, commit it", so that it does not replace that goal.

// filler matches a word that says nothing about a project: it only counts, joins, or points at the goal's work.
var filler = regexp.MustCompile(`^(\d*|[a-z]|an|the|it|its|this|that|these|them|all|both|my|your|our|me|everything|and|then|to|with|of|on|up|` +
	`please|now|again|thanks|no|ahead|open|make|create|do|goal|work|changes?|files|last|latest|start|round|draft|proposal|gaps?|main|master|looks?|good|great|thank|you|what|changed)$`)

// remark matches a word that comments on the work, or asks about it.
var remark = regexp.MustCompile(`^(good|great|thanks?|what)$`)

var notInWord = regexp.MustCompile(`[^\pL\pN_]+`)

// CheckNewGoal refuses an objective that is more likely a reply to the current goal than a new goal. g may be nil.
// The caller must first have ruled out the command's Alternative.
func (c Command) CheckNewGoal(g *goal.Goal) error {
	if g == nil || c.Verb != Set || c.isLiteral || setsTerms(c.givenFlags) {
		return nil
	}
	original := objectiveCommand{objective: c.objective, givenFlags: c.givenFlags}
	meant, isReply := c.replyTo(g)
	switch {
	case c.namesOnlyPaths():
		return noGoalSet("To restore, name a checkpoint of /goal log and paths that exist.", original)
	case !isReply:
		return nil
	case meant == string(Resume) && !g.Unfinished():
		return noGoalSet("To ask the verified goal for more: /goal resume --hint TEXT", original)
	case meant == string(Accept) && g.Draft:
		return noGoalSet("To have the draft changed, reply in the chat, without /goal.\nTo accept it, with your answers: /goal accept --hint TEXT", original)
	}
	return noGoalSet(adviceFor(meant, c.givenFlags), original)
}

// namesOnlyPaths reports whether the objective is a restore with paths, and has no word of prose.
func (c Command) namesOnlyPaths() bool {
	isProse := func(word string) bool { return !strings.ContainsAny(strings.TrimRight(word, "."), "./") }
	return c.Alternative != nil && len(c.Alternative.Paths) > 0 && !slices.ContainsFunc(c.Alternative.Paths, isProse)
}

// replyTo reports whether the objective reads as a reply to g, and returns the command that it stands for, if any.
func (c Command) replyTo(g *goal.Goal) (meant string, isReply bool) {
	words := notInWord.Split(strings.ReplaceAll(strings.ToLower(c.objective), "pull request", "pr"), -1)
	if len(words) > 1 && slices.Contains([]string{"please", "now", "git"}, words[0]) {
		words = words[1:]
	}
	first := commandFor(words[0])
	// If the text begins with the step that the goal is waiting for, it is a reply, whatever follows.
	awaitsAccept := g.Unfinished() && (g.Draft || g.HasOnlyGapsLeft())
	if (awaitsAccept && first == string(Accept)) || (!g.Unfinished() && slices.Contains([]string{string(Commit), string(Resume), "pr"}, words[0])) {
		return first, true
	}
	// An objective says something about the project, which a command followed only by filler does not.
	// Words that are taken to mean help, such as "add", are left out because they begin many objectives.
	if first != "" && first != string(Help) && !slices.ContainsFunc(words[1:], maySpeakOfProject) {
		return first, true
	}
	// "Open a PR" has its command last.
	if !slices.ContainsFunc(words, maySpeakOfProject) && slices.ContainsFunc(words, func(word string) bool { return commandFor(word) == string(Commit) }) {
		return string(Commit), true
	}
	if !slices.ContainsFunc(words, maySpeakOfProject) && slices.ContainsFunc(words, remark.MatchString) {
		return "", true
	}
	return "", loneWord.MatchString(c.objective)
}

// maySpeakOfProject reports whether a word may name something in the project. Most words in [guesses] may, such as "logs" and "config".
func maySpeakOfProject(word string) bool {
	command := commandFor(word)
	return !filler.MatchString(word) && verbOf(word) == "" && command != string(Commit) && command != string(Accept)
}

// loneWord matches one word in Latin letters. It must not match a file's name, or a sentence in a language that has no spaces.
var loneWord = regexp.MustCompile(`^[A-Za-z]+[.!?]*$`)

// noGoalSet refuses an objective that was most likely meant as something else.
func noGoalSet(advice string, o objectiveCommand) error {
	return refusal.Errorf("No goal was set. %s\nIf it is the objective: %s", advice, o.command("-- "+inAdvice(o.objective)))
}
