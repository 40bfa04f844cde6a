package view

// How much of a text is shown, in characters.
const (
	maxGraphLabel = 60
	maxTitle      = 100
	maxOneLine    = 200  // an objective, a command or a note on one line
	maxSentence   = 500  // a cause or a note in a sentence of its own
	maxParagraph  = 1000 // a summary or a title in full
	cardOutput    = 500  // of a failed command
	maxContract   = 2000 // an objective, a check or a criterion that the worker must act on
)

// How much of a list is shown.
const (
	fewItems    = 5
	someItems   = 10
	manyItems   = 20
	outputLines = 12 // of a failed test's message
)

// How much of a message to the worker each part may take, in characters. What
// stays in the session unasked is shorter than the answer to a tool call.
const (
	maxReply    = 7900
	recapTasks  = 6000
	recapUnmet  = 2000
	roundTasks  = 1200
	roundOutput = 1200
	replyUnmet  = 4500
	replyOutput = 2500

	statusTerms    = 1200
	statusTasks    = 2500
	statusUnmet    = 1000
	statusOutput   = 800
	statusNextStep = 900
)
