package testrun

// A Cause says why a command was not run, or why its result cannot be trusted. The zero value is no cause.
type Cause struct {
	Kind CauseKind
	// Detail is a word, a path or a message. The comment on each kind says which.
	Detail string
}

// Exists reports whether there is a cause.
func (c Cause) Exists() bool { return c.Kind != "" }

// A CauseKind is a kind of [Cause]. Its values are stored.
type CauseKind string

// Why a command did not run, or ran no test.
const (
	Blocked      CauseKind = "blocked"     // the host refused or killed it; the detail is the host's message
	TooSlow      CauseKind = "too_slow"    // it reached its time limit; the detail is the host's message
	NoProgram    CauseKind = "no_program"  // a program that it needs is not installed
	NoTests      CauseKind = "no_tests"    // its runner found nothing to run
	InvalidShell CauseKind = "invalid"     // the detail is the parser's message
	NoCall       CauseKind = "no_call"     // it needs a tool call, and the worker made none
	ReachesOut   CauseKind = "reaches_out" // the detail is a word such as "docker"
	Unsafe       CauseKind = "unsafe"      // the detail is the worker's reason
	Wrapped      CauseKind = "wrapped"     // the project's own command may set these tests up, and was not seen to run them
	FolderGone   CauseKind = "folder_gone"
	Replaced     CauseKind = "replaced" // the project now has another command for its tests
)

// Why a command did not run in a copy.
const (
	NoTrials       CauseKind = "no_trials"
	NoBaseline     CauseKind = "no_baseline"
	NoCopy         CauseKind = "no_copy"         // the detail is the error
	ShellElsewhere CauseKind = "shell_elsewhere" // a replaced bash tool does not see the copy
	Installs       CauseKind = "installs"        // the detail is the words that install the project
	InlineTests    CauseKind = "inline_tests"    // the detail is a source file whose tests cannot be parted from its code
)

// Why a run may not show how the original files did.
const (
	WorkBegun          CauseKind = "work_begun" // the detail, if any, is a file that had changed
	EarlierWork        CauseKind = "earlier_work"
	UnfinishedGoal     CauseKind = "unfinished_goal"
	NamesWorkspace     CauseKind = "names_workspace"
	EnvironmentChanged CauseKind = "environment_changed" // the detail is a lockfile or a migration
	BuiltFromNewCode   CauseKind = "built_from_new_code" // the detail is the built file
	CopyDiffers        CauseKind = "copy_differs"
)

// NoValue says that the measure ran in a copy, and gave no number. The detail completes a sentence that begins with the measure.
const NoValue CauseKind = "no_value"

// HiddenExit marks a run that exited 0, but whose command could have done so although tests failed.
const HiddenExit CauseKind = "hidden_exit"

// Recorded marks a cause that an older format stored only as a sentence. That sentence is the detail.
const Recorded CauseKind = "recorded"
