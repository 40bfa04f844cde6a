package slash

import (
	"slices"
	"strings"
)

// A Verb is what a command asks for.
type Verb string

// The verbs. All but Set are typed as control words.
const (
	Set     Verb = "set"
	Status  Verb = "status"
	Pause   Verb = "pause"
	Resume  Verb = "resume"
	Edit    Verb = "edit"
	Audit   Verb = "audit"
	Report  Verb = "report"
	Clear   Verb = "clear"
	Help    Verb = "help"
	Log     Verb = "log"
	Diff    Verb = "diff"
	Restore Verb = "restore"
	Accept  Verb = "accept"
	Tasks   Verb = "tasks"
	Commit  Verb = "commit"
)

var aliases = map[string]Verb{"stop": Pause, "off": Clear, "cancel": Clear, "reset": Clear, "none": Clear, "--help": Help, "-h": Help}

// Verbs lists the control words, in the order in which completion offers them.
func Verbs() []Word {
	return []Word{
		{Name: string(Status), Description: "show the goal and what happens next"},
		{Name: string(Pause), Description: "stop the work and any check or audit"},
		{Name: string(Resume), Description: "go on; with --hint, ask a verified goal for more"},
		{Name: string(Accept), Description: "accept the gaps of an audit, or the proposal of a --draft"},
		{Name: string(Edit), Description: "change the objective or the flags"},
		{Name: string(Audit), Description: "run the tests and the evaluator now"},
		{Name: string(Commit), Description: "have the worker commit a verified goal's files"},
		{Name: string(Tasks), Description: "list the tasks, with their evidence"},
		{Name: string(Log), Description: "list the rounds and their saved files (checkpoints)"},
		{Name: string(Diff), Value: "[ID] [--stat]", Description: "the changes so far, or up to a checkpoint"},
		{Name: string(Restore), Value: "ID [PATH…]", Description: "put files back as at a checkpoint, or at task ID"},
		{Name: string(Report), Value: "[N] [--to FILE]", Description: "the proof, as Markdown; N is an earlier goal"},
		{Name: string(Clear), Description: "end the goal"},
		{Name: string(Help), Description: "show usage"},
	}
}

// StopWords lists the control words that stop the work, with their aliases.
func StopWords() []string {
	words := []string{string(Pause), string(Clear)}
	for alias, verb := range aliases {
		if verb == Pause || verb == Clear {
			words = append(words, alias)
		}
	}
	slices.Sort(words)
	return words
}

// takesManyFlags reports whether a control word takes the flags that say how the work goes on, and perhaps more.
func (v Verb) takesManyFlags() bool { return v != Set && slices.Contains(forRunning, v) }

func verbOf(word string) Verb {
	word = strings.ToLower(word)
	if slices.ContainsFunc(Verbs(), func(w Word) bool { return w.Name == word }) {
		return Verb(word)
	}
	return aliases[word]
}
