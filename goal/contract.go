package goal

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"pi-goal/internal/text"
)

// The longest texts, in characters, and the longest lists.
const (
	maxObjective = 16_000
	maxAnswer    = 32_000
	maxText      = 4_000
	maxID        = 64
	maxTasks     = 2_000
)

// maxListedIDs is how many tasks a refusal names.
const maxListedIDs = 20

// A Contract is all that the user sets. The worker can change none of it.
type Contract struct {
	Objective    string
	Require      []string
	Checks       []string
	Protect      []string
	Auditor      string // provider/model; empty is the session's model
	Auto         bool
	MaxRounds    int
	Budget       Spend // a zero part is unlimited
	CheckTimeout Seconds
	Retry        Seconds
	// Suite holds the values of --suite: commands, [SuiteAuto] and [SuiteNone].
	Suite     []string
	KeepTests bool
	// FailFirst has the new tests run on the original code, to see whether they fail there.
	FailFirst bool
	NoTrials  bool
	// Since names the commit or branch that the baseline is, if it is not the files as they were.
	Since string
	// AuditOnly asks for one audit of the files as they are, and for no work.
	AuditOnly bool
	// Ignore holds globs of files that change by themselves.
	Ignore []string
	// Steer keeps automatic rounds going after a message from the user.
	Steer bool
	// Draft has the worker propose terms, and do no work until the user accepts them.
	Draft bool
	// FreshContext empties the worker's context between rounds, and after a task once it is large.
	FreshContext bool
	// Measure is a command that prints a number. Its target is AtMost or AtLeast, as the user typed it.
	Measure string
	AtMost  string
	AtLeast string
	// KeepBest has a round undone that ends worse than the best.
	KeepBest bool
	// Items are those of the plans that the objective names.
	Items []Item
}

// AsksTheSame reports whether two contracts ask the same of the worker. They may differ in their limits.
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

// Seconds is a duration as it is stored.
type Seconds float64

// Duration converts s.
func (s Seconds) Duration() time.Duration { return time.Duration(float64(s) * float64(time.Second)) }

// String rounds s for reading, and leaves out units that are zero, as in "1h" and "2m5s".
func (s Seconds) String() string {
	d := s.Duration()
	if d >= time.Second {
		d = d.Round(time.Second)
	} else {
		d = d.Round(100 * time.Millisecond)
	}
	short := strings.Replace(d.String(), "m0s", "m", 1)
	return strings.Replace(short, "h0m", "h", 1)
}

// DefaultContract returns the contract that settings and flags start from.
func DefaultContract() Contract {
	return Contract{MaxRounds: defaultRounds, CheckTimeout: defaultCheckTimeout}
}

const (
	defaultRounds       = 10
	defaultCheckTimeout = Seconds(10 * 60)
)

// A Requirement is something that the evaluator must rule on.
type Requirement struct {
	ID   string
	Text string
}

// Requirements numbers the objective, always R1, then the further requirements, and then the items.
func (c Contract) Requirements() []Requirement {
	all := []Requirement{{"R1", c.Objective}}
	for _, text := range c.Require {
		all = append(all, Requirement{requirementID(len(all)), text})
	}
	for _, item := range c.Items {
		all = append(all, Requirement{requirementID(len(all)), item.Text})
	}
	return all
}

// Validate refuses a contract that is empty or past a limit.
func (c Contract) Validate() error {
	if strings.TrimSpace(c.Objective) == "" {
		return Refusal("The objective is empty. Say what should be true at the end.")
	}
	if c.MaxRounds < 1 || c.CheckTimeout <= 0 {
		return Refusal("--rounds and --check-timeout must be more than zero.")
	}
	if c.KeepTests && c.NoTrials {
		return Refusal("--keep-tests runs the original tests in a copy, which --no-trials forbids. Give only one of them.")
	}
	if c.FailFirst && c.NoTrials {
		return Refusal("--fail-first runs the new tests in a copy, which --no-trials forbids. Give only one of them.")
	}
	if c.Draft && c.AuditOnly {
		return Refusal("--draft prepares work, and --audit-only does none. Give only one of them.")
	}
	if err := cmp.Or(checkLength("The objective", c.Objective, maxObjective), c.checkMeasure()); err != nil {
		return err
	}
	for _, list := range []struct {
		flag   string
		values []string
	}{{"--require", c.Require}, {"--check", c.Checks}, {"--protect", c.Protect}, {"--suite", c.Suite}, {"--ignore", c.Ignore}} {
		for _, value := range list.values {
			if err := checkLength("A "+list.flag+" value", value, maxText); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkLength refuses a text of more than limit characters. what names it in the refusal.
func checkLength(what, value string, limit int) error {
	if n := utf8.RuneCountInString(value); n > limit {
		return refuse("%s has %d characters; the limit is %s.", what, n, text.Grouped(int64(limit)))
	}
	return nil
}
