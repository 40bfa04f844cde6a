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
}

// Flags lists the flags.
func Flags() []Word {
	words := make([]Word, len(flags))
	for i, f := range flags {
		words[i] = Word{Name: f.name, Value: f.takes.placeholder, Description: f.help, Completion: f.takes.completion}
	}
	return words
}

// BeforeFlag returns a regular expression, for both Go and JavaScript, that matches a text after which a flag may come.
// The caller must ignore letter case. It only approximates the [scanner], which has the last word once the command is sent.
func BeforeFlag() string {
	const value = `"[^"]*"|'[^']*'|[^\s"'-]\S*`
	var verbs []string
	for _, word := range Verbs() {
		if Verb(word.Name).takesManyFlags() {
			verbs = append(verbs, word.Name)
		}
	}
	return `^((` + strings.Join(verbs, "|") + `)\s+)?(--\S+([\s=]+(` + value + `))?\s+)*$`
}
