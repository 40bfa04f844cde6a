package worker

import (
	"pi-goal/internal/secret"
)

// WithLabelsExplained returns a message for the worker, with a line on what a secret's label means if it holds one.
func WithLabelsExplained(message string) string {
	label := secret.Label.FindString(message)
	if label == "" {
		return message
	}
	return message + "\n\n" + label + " stands for a secret that pi-goal has hidden. Never write such a label into a file or a command."
}
