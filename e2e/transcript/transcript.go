// Package transcript writes down what happens in a story. Both the story and the simulated host add to one file.
package transcript

import (
	"errors"
	"os"
	"strings"
)

// Margin begins each line of the text under a heading.
const Margin = "    "

// Append adds one item to the transcript at path: a heading, and any text under it.
func Append(path, heading, text string) error {
	item := heading
	if text != "" {
		item += "\n" + strings.TrimSuffix(text, "\n")
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	// A single write keeps the items of two processes apart.
	_, err = file.WriteString(strings.ReplaceAll(item, "\n", "\n"+Margin) + "\n")
	return errors.Join(err, file.Close())
}
