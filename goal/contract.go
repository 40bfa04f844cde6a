package goal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal/measure"
	"pi-goal/goal/ruling"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
)

// MaxObjective is the longest objective, in characters.
const MaxObjective = 16_000

const (
	maxItems            = 1000
	defaultRounds       = 10
	defaultCheckTimeout = Seconds(10 * 60)
)

// A Contract is all that the user sets. The worker can change none of it.
type Contract struct {
	Objective string
	Require   []string
	// Items holds the open items of the plans that the objective names.
	Items []Item
	// Checks holds commands that must exit 0.
	Checks []string
	// Protect holds globs of files that must not change.
	Protect []string
	// Ignore holds globs of files that change by themselves.
	Ignore []string
	measure.Terms

	// Suite holds the values of --suite: commands, [SuiteAuto] and [SuiteNone].
	Suite []string
	// KeepTests has the original tests run on the new code, where they must pass.
	KeepTests bool
	// FailFirst has the new tests run on the original code, to see whether they fail there.
	FailFirst bool
	// NoTrials forbids any run in a copy of the project.
	NoTrials bool
	// Since names the commit or branch that is the baseline, in place of the files as they were.
	Since string
	// Auditor is the evaluator's provider/model. If it is empty, the session's model is used.
	Auditor string

	// AuditOnly asks for one audit of the files as they are, and for no work.
	AuditOnly bool
	// Draft has the worker propose terms, and do no work until the user accepts them.
	Draft bool
	// Auto lets one round follow another until the goal is verified.
	Auto bool
	// Steer keeps automatic rounds going after a message from the user.
	Steer bool
	// FreshContext empties the worker's context between rounds, and after a task once it is large.
	FreshContext bool

	MaxRounds    int
	Budget       Spend // a zero part is unlimited
	CheckTimeout Seconds
	// Retry is for how long a provider's errors are waited out.
	Retry Seconds
}

// DefaultContract returns the contract that settings and flags start from.
func DefaultContract() Contract {
	return Contract{MaxRounds: defaultRounds, CheckTimeout: defaultCheckTimeout}
}

// AsksTheSame reports whether two contracts ask the same of the worker. They may differ in how the work goes on, as in their budgets and rounds.
// After an edit that asks something else, the worker is told, and the last audit no longer applies.
func (c Contract) AsksTheSame(other Contract) bool {
	return c.Objective == other.Objective &&
		slices.Equal(c.Require, other.Require) &&
		slices.Equal(c.Items, other.Items) &&
		slices.Equal(c.Checks, other.Checks) &&
		slices.Equal(c.Protect, other.Protect) &&
		slices.Equal(c.SuiteValues(), other.SuiteValues()) &&
		c.Draft == other.Draft &&
		c.Measure == other.Measure &&
		c.AtMost == other.AtMost &&
		c.AtLeast == other.AtLeast &&
		c.KeepTests == other.KeepTests
}

// FlagNeedingBaseline names a flag of the contract that cannot work if the files at the start cannot be kept. It is empty if there is none.
func (c Contract) FlagNeedingBaseline() string {
	switch {
	case len(c.Protect) > 0:
		return "--protect"
	case c.KeepTests:
		return "--keep-tests"
	case c.KeepBest:
		return "--keep-best"
	case c.Since != "":
		return "--since"
	}
	return ""
}

// IsUserCheck reports whether command is one of the contract's checks.
func (c Contract) IsUserCheck(command string) bool { return slices.Contains(c.Checks, command) }

// An Item is an open box of a task list or an open task of a JSON plan, in a file that the objective names. Each is a requirement.
type Item struct {
	Text    string
	File    string
	Heading string // the headings and items that it is under, the outermost first, as in "Phase 1 > API"
}

// Requirements numbers the objective, which is always R1, then the further requirements, and then the items.
func (c Contract) Requirements() []ruling.Requirement {
	var all []ruling.Requirement
	add := func(text, heading string) {
		all = append(all, ruling.Requirement{ID: requirementID(len(all)), Text: text, Heading: heading})
	}
	add(c.Objective, "")
	for _, text := range c.Require {
		add(text, "")
	}
	for _, item := range c.Items {
		add(item.Text, item.Heading)
	}
	return all
}

// requirementID numbers the requirement at a position, which counts from 0.
func requirementID(position int) string { return fmt.Sprintf("R%d", position+1) }

// ItemsByID gives each item under the ID of its requirement.
func (c Contract) ItemsByID() map[string]Item {
	items := make(map[string]Item, len(c.Items))
	for i, item := range c.Items {
		items[requirementID(1+len(c.Require)+i)] = item
	}
	return items
}

// Validate refuses a contract that is empty, contradicts itself, or is past a limit.
func (c Contract) Validate() error {
	switch {
	case strings.TrimSpace(c.Objective) == "":
		return refusal.Error("The objective is empty. Say what should be true at the end.")
	case len(c.Items) > maxItems:
		return refusal.Errorf("The plan has %s open items, and a goal takes up to %s. Move a part of it to a file of its own, and name that.",
			text.Grouped(int64(len(c.Items))), text.Grouped(maxItems))
	case c.MaxRounds < 1 || c.CheckTimeout <= 0:
		return refusal.Error("--rounds and --check-timeout must be more than zero.")
	case c.KeepTests && c.NoTrials:
		return refusal.Error("--keep-tests runs the original tests in a copy, which --no-trials forbids. Give only one of them.")
	case c.FailFirst && c.NoTrials:
		return refusal.Error("--fail-first runs the new tests in a copy, which --no-trials forbids. Give only one of them.")
	case c.Draft && c.AuditOnly:
		return refusal.Error("--draft prepares work, and --audit-only does none. Give only one of them.")
	}
	return cmp.Or(
		refusal.IfTooLong("The objective", c.Objective, MaxObjective),
		measure.Check(c.Terms, c.AuditOnly),
		checkLengths("A --require value", c.Require),
		checkLengths("A --check value", c.Checks),
		checkLengths("A --protect value", c.Protect),
		checkLengths("A --suite value", c.Suite),
		checkLengths("A --ignore value", c.Ignore),
	)
}

// checkLengths refuses the first of values that is too long. what names it in the refusal.
func checkLengths(what string, values []string) error {
	for _, value := range values {
		if err := refusal.IfTooLong(what, value, refusal.MaxText); err != nil {
			return err
		}
	}
	return nil
}
