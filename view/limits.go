package view

// How much of a text is shown, in characters.
const (
	MaxTitle     = 100
	MaxOneLine   = 200  // an objective, a command or a note on one line
	MaxSentence  = 500  // a cause or a note in a sentence of its own
	MaxParagraph = 1000 // a summary or a title in full
)

// How much of a list is shown.
const (
	FewItems  = 5
	SomeItems = 10
	ManyItems = 20
)
