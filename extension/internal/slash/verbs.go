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
		{Name: string(Pause), Description: "stop the work and any audit"},
		{Name: string(Resume), Description: "go on, or with --hint ask for more"},
		{Name: string(Accept), Description: "accept a proposal, or missing proof"},
		{Name: string(Edit), Description: "change the objective or the flags"},
		{Name: string(Audit), Description: "run the tests and the evaluator now"},
		{Name: string(Commit), Description: "commit the files of a verified goal"},
		{Name: string(Tasks), Description: "list the worker's tasks"},
		{Name: string(Log), Description: "list the checkpoints and earlier goals"},
		{Name: string(Diff), Value: "[ID] [--stat]", Description: "show the changes"},
		{Name: string(Restore), Value: "ID [PATH…]", Description: "put back the files of a checkpoint"},
		{Name: string(Report), Value: "[N] [--to FILE]", Description: "show the proof, or save it as Markdown"},
		{Name: string(Clear), Description: "end the goal, and keep the files"},
		{Name: string(Help), Description: "show examples and the usual commands"},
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
