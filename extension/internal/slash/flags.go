package slash

import "pi-goal/goal"

// The flags that this package's own code refers to.
const (
	hintFlag      = "--hint"
	objectiveFlag = "--objective"
)

// The usual sets of commands that take a flag.
var (
	// forTerms is for a flag that changes what the goal asks for.
	forTerms = []Verb{Set, Edit}
	// forRunning is for a flag that only changes how the work goes on, which the user may also change on resuming.
	forRunning = []Verb{Set, Edit, Resume, Accept}
	// forBudgets adds the commit, whose run a spent budget would forbid.
	forBudgets = []Verb{Set, Edit, Resume, Accept, Commit}
	forEdit    = []Verb{Edit}
)

// flags is the grammar of /goal's flags, in the order in which completion lists them.
// Parsing, Pi's settings, the search for misplaced flags, the manifest and completion all follow from it.
//
// CONTRIBUTING.md lists the other steps of adding a flag.
var flags = []flag{
	{
		name:      "--check",
		takes:     commandValue,
		verbs:     forTerms,
		help:      "a command that must pass, beside the tests",
		list:      func(c *goal.Contract) *[]string { return &c.Checks },
		safeguard: verification,
	},
	{
		name:  "--require",
		takes: textValue,
		verbs: forTerms,
		help:  "a further requirement for the evaluator",
		list:  func(c *goal.Contract) *[]string { return &c.Require },
	},
	{
		name:      "--protect",
		takes:     globValue,
		verbs:     forTerms,
		help:      "files that the worker may not change",
		list:      func(c *goal.Contract) *[]string { return &c.Protect },
		safeguard: protectedFiles,
	},
	{
		name:        "--suite",
		takes:       commandValue,
		verbs:       []Verb{Set, Edit, Resume, Accept, Audit},
		help:        "the test command, or auto, or none",
		list:        func(c *goal.Contract) *[]string { return &c.Suite },
		safeguard:   verification,
		hasKeywords: true,
	},
	{
		name:      "--keep-tests",
		takes:     noValue,
		verbs:     forTerms,
		help:      "the original tests must pass on the new code",
		set:       into(parseSwitch, func(c *goal.Contract) *bool { return &c.KeepTests }),
		safeguard: originalTests,
	},
	{
		name:  "--fail-first",
		takes: noValue,
		verbs: forTerms,
		help:  "also run the new tests on the original code",
		set:   into(parseSwitch, func(c *goal.Contract) *bool { return &c.FailFirst }),
	},
	{
		name:  "--measure",
		takes: commandValue,
		verbs: forTerms,
		help:  "a command that prints the number to reach",
		set:   setMeasure,
	},
	{
		name:  "--at-most",
		takes: targetValue,
		verbs: forTerms,
		help:  "the measure's target, such as 0 or 0.5x",
		set:   into(asTyped, func(c *goal.Contract) *string { return &c.AtMost }),
	},
	{
		name:  "--at-least",
		takes: targetValue,
		verbs: forTerms,
		help:  "the measure's target, such as 90% or 2x",
		set:   into(asTyped, func(c *goal.Contract) *string { return &c.AtLeast }),
	},
	{
		name:  "--keep-best",
		takes: noValue,
		verbs: forRunning,
		help:  "undo a round that ends worse than the best",
		set:   into(parseSwitch, func(c *goal.Contract) *bool { return &c.KeepBest }),
	},
	{
		name:  "--no-trials",
		takes: noValue,
		verbs: forRunning,
		help:  "never run anything in a copy of the project",
		set:   into(parseSwitch, func(c *goal.Contract) *bool { return &c.NoTrials }),
	},
	{
		name:  "--since",
		takes: revisionValue,
		verbs: forTerms,
		help:  "also audit the changes since this commit",
		set:   into(parseRevision, func(c *goal.Contract) *string { return &c.Since }),
	},
	{
		name:  "--audit-only",
		takes: noValue,
		verbs: forRunning,
		help:  "audit the files as they are, and do no work",
		set:   into(parseSwitch, func(c *goal.Contract) *bool { return &c.AuditOnly }),
	},
	{
		name:  "--auditor",
		takes: modelValue,
		verbs: forRunning,
		help:  "the evaluator's model (default: this one)",
		set:   into(orNone(asTyped), func(c *goal.Contract) *string { return &c.Auditor }),
	},
	{
		name:  "--auto",
		takes: noValue,
		verbs: forRunning,
		help:  "send the worker back until the audit passes",
		set:   into(parseSwitch, func(c *goal.Contract) *bool { return &c.Auto }),
	},
	{
		name:         "--no-auto",
		takes:        noValue,
		verbs:        forRunning,
		help:         "end when the worker stops (the default)",
		set:          into(parseNegatedSwitch, func(c *goal.Contract) *bool { return &c.Auto }),
		hasNoSetting: true,
	},
	{
		name:  "--steer",
		takes: noValue,
		verbs: forRunning,
		help:  "your messages do not end --auto",
		set:   into(parseSwitch, func(c *goal.Contract) *bool { return &c.Steer }),
	},
	{
		name:  "--draft",
		takes: noValue,
		verbs: forTerms,
		help:  "the worker first proposes what done means",
		set:   into(parseSwitch, func(c *goal.Contract) *bool { return &c.Draft }),
	},
	{
		name:  "--fresh",
		takes: noValue,
		verbs: forRunning,
		help:  "empty the worker's context as it fills",
		set:   into(parseSwitch, func(c *goal.Contract) *bool { return &c.FreshContext }),
	},
	{
		name:  hintFlag,
		takes: proseValue,
		verbs: []Verb{Resume, Accept, Commit},
		help:  "a message for the worker",
	},
	{
		name:  "--ignore",
		takes: globValue,
		verbs: forRunning,
		help:  "files that change by themselves, like logs",
		list:  func(c *goal.Contract) *[]string { return &c.Ignore },
	},
	{
		name:        "--rounds",
		takes:       roundsValue,
		verbs:       forRunning,
		help:        "the most rounds of work (default 10)",
		set:         into(parseRounds, func(c *goal.Contract) *int { return &c.MaxRounds }),
		limitsSpend: true,
	},
	{
		name:        "--tokens",
		takes:       tokensValue,
		verbs:       forBudgets,
		help:        "token budget, such as 200K",
		set:         into(orNone(parseTokens), func(c *goal.Contract) *int64 { return &c.Budget.Tokens }),
		limitsSpend: true,
		safeguard:   budget,
	},
	{
		name:        "--cost",
		takes:       moneyValue,
		verbs:       forBudgets,
		help:        "cost budget, such as $5",
		set:         into(orNone(parseMoney), func(c *goal.Contract) *float64 { return &c.Budget.Cost }),
		limitsSpend: true,
		safeguard:   budget,
	},
	{
		name:        "--time",
		takes:       durationValue,
		verbs:       forBudgets,
		help:        "time budget, such as 1h30m",
		set:         into(orNone(parseDuration), func(c *goal.Contract) *goal.Seconds { return &c.Budget.Time }),
		limitsSpend: true,
		safeguard:   budget,
	},
	{
		name:  "--check-timeout",
		takes: durationValue,
		verbs: []Verb{Set, Edit, Resume, Accept, Audit},
		help:  "time limit of each command (default 10m)",
		set:   into(parseDuration, func(c *goal.Contract) *goal.Seconds { return &c.CheckTimeout }),
	},
	{
		name:  "--retry",
		takes: durationValue,
		verbs: forRunning,
		help:  "with --auto, wait out provider errors",
		set:   into(orNone(parseDuration), func(c *goal.Contract) *goal.Seconds { return &c.Retry }),
	},
	{
		name:  objectiveFlag,
		takes: proseValue,
		verbs: forEdit,
		help:  "reword the objective",
		set:   into(asTyped, func(c *goal.Contract) *string { return &c.Objective }),
	},
	{
		name:  "--rebaseline",
		takes: noValue,
		verbs: forEdit,
		help:  "accept the protected files as they are",
		set:   refuseValue,
	},
	{
		name:  "--accept-plan",
		takes: noValue,
		verbs: forEdit,
		help:  "accept the plan's file as it is now",
		set:   refuseValue,
	},
	{
		name:  "--accept-red",
		takes: noValue,
		verbs: forEdit,
		help:  "let the tests that fail now keep failing",
		set:   refuseValue,
	},
}
