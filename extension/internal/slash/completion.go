package slash

import "strings"

// This file describes the grammar for the manifest. A host completes a command from that, without starting the plugin.

// A Word is something that can follow /goal.
type Word struct {
	Name        string `json:"name"`
	Value       string `json:"value,omitempty"` // stands for what follows the word
	Description string `json:"description"`
	// Completion names a list of the host's from which a flag's value can be completed.
	Completion string `json:"completion,omitempty"`
	// Verbs lists the commands that take a flag.
	Verbs []Verb `json:"verbs,omitempty"`
}

// Flags lists the flags, with those that [parseWithArgument] and [parseStat] read.
func Flags() []Word {
	var words []Word
	for _, f := range flags {
		words = append(words, Word{Name: f.name, Value: f.takes.placeholder, Description: f.help, Completion: f.takes.completion, Verbs: f.verbs})
	}
	return append(words,
		Word{Name: "--stat", Description: "only the files and their counts of lines", Verbs: []Verb{Diff}},
		Word{Name: "--to", Value: "FILE", Description: "write the report to a file", Verbs: []Verb{Report}},
	)
}

// BeforeFlag returns a regular expression, for both Go and JavaScript, that matches a text after which a flag may come.
// Its first group is the control word, if there is one. The caller must ignore letter case.
// It only approximates the [scanner], which has the last word once the command is sent.
func BeforeFlag() string {
	const value = `"[^"]*"|'[^']*'|[^\s"'-]\S*`
	var verbs []string
	for _, word := range Verbs() {
		verbs = append(verbs, word.Name)
	}
	return `^(?:(` + strings.Join(verbs, "|") + `)\s+)?(--\S+([\s=]+(` + value + `))?\s+)*$`
}
