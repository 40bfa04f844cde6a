package worker

// How much of a message to the worker each part may take, in characters. A message that
// the worker has not asked for gets less room than the answer to one of its tool calls.
const (
	maxReply    = 24_000
	recapTasks  = 6000
	recapNotes  = 16_000
	recapUnmet  = 2000
	roundTasks  = 1200
	roundOutput = 1200
	replyUnmet  = 16_000
	replyOutput = 2500

	statusTerms    = 1200
	statusTasks    = 2500
	statusUnmet    = 1000
	statusOutput   = 800
	statusNextStep = 900
)

// maxContract is how many characters are shown of an objective, a check or a criterion that the worker must act on.
const maxContract = 2000

// recapTaskIDs is how many tasks a recap names whose notes it has no room for.
const recapTaskIDs = 100

// outputLines is how many lines are shown of a failed test's message.
const outputLines = 12
