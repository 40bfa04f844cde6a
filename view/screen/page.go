// Package screen holds all that the user is shown in the terminal: the panel, the cards in the
// transcript, the answers to commands, and the advice on what to type next.
package screen

import "pi-goal/view"

// page lets this package add its own methods to [view.Page].
type page struct{ view.Page }

const notProvenLabel = "Not proven"

// WideLabels lists the labels that fill their column. A host finds the end of any other label by the two spaces after it.
func WideLabels() []string { return []string{notProvenLabel} }
