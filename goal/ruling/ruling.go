// Package ruling holds the evaluator's answer: what it was asked and shown, what it said of each thing, and the verdict that follows.
package ruling

import (
	"slices"

	"pi-goal/internal/hashes"
	"pi-goal/internal/lists"
	"pi-goal/internal/testrun"
)

// A Verdict is the outcome of an audit or a review. Its values are stored.
type Verdict string

// The verdicts.
const (
	Pass         Verdict = "pass"
	Fail         Verdict = "fail"
	Inconclusive Verdict = "inconclusive"
)

// Met is the evaluator's answer on one requirement or finding. Its values are stored.
type Met string

// The answers. For a finding, yes means that it is harmless.
const (
	Yes     Met = "yes"
	No      Met = "no"
	Unknown Met = "unknown"
	// Skip is only for an item of a plan that the objective does not ask for, or that only a person can do.
	Skip Met = "skip"
)

// A Requirement is something that the evaluator must rule on.
type Requirement struct {
	ID   string // R1, R2 and so on
	Text string
	// Heading holds the headings above an item of a plan, which tell it from an item with the same text.
	Heading string
}

// A Finding is something that code has noticed, and that may be a way around the work. The evaluator must rule on it.
type Finding struct {
	ID   string // F1, F2 and so on
	Text string
	// About says which run's failing tests raised the finding. It is empty if none did.
	About FindingSource
}

// A FindingSource is a kind of run whose failures fail no audit by themselves. Its values are stored.
type FindingSource string

// The sources.
const (
	AboutSuite         FindingSource = "suite"
	AboutOriginalTests FindingSource = "original_tests"
)

// An Exhibit is one run of a command as it was put to the evaluator. The first is cited as E1.
type Exhibit struct {
	Author      testrun.Author
	Command     string
	Result      string // how the run ended, in the words that the evaluator was given
	Fingerprint hashes.Fingerprint
	Suite       string        // the suite's first candidate; empty unless this is a suite's run in place
	Trial       testrun.Place // empty unless it ran in a copy
	Before      bool          // it ran in place, before the work
	Measure     bool          // it is a run of the goal's measure
	// Output is not stored with a ruling, because the audit's runs hold it. Replay puts it back.
	Output string
}

// A Point is the evaluator's ruling on one requirement or finding. One that is not met has a point for each defect.
type Point struct {
	ID     string
	Met    Met
	Reason string
	Cites  []string
	// Traced says that the reason names an input which the evaluator followed through the code, and which nobody has run.
	Traced bool
}

// IsDoubt reports whether the point stands in the way of a pass.
func (p Point) IsDoubt() bool { return p.Met != Yes && p.Met != Skip }

// A Ruling is the evaluator's validated answer, with what it was asked and shown.
type Ruling struct {
	Model   string
	Summary string
	// Remarks holds the defects that fail no requirement.
	Remarks  []string
	Points   []Point
	Findings []Finding
	// Criteria and Exhibits are what the points and their citations refer to, whatever has changed since.
	Criteria []Requirement
	Exhibits []Exhibit
	// Items says how many of Criteria are items of a plan. Those come last.
	Items int
	// Messages holds the start of each of the user's messages since the goal was set. They are cited as U1, U2 and so on.
	Messages []string
	// Lines counts the changed lines of code that were put before the evaluator, for this ruling or for those that it builds on.
	Lines int
	// Read lists the files of those lines. It is empty for a small change, all of which each audit reads.
	Read []string
	// Unread lists the files with changed code that there was no room for. The next audit goes on with them.
	Unread []string
	// Withheld lists those that no audit can show, because they are private, unreadable or too large.
	Withheld []string
}

// Verdict works out the verdict. The evaluator never states one.
func (r *Ruling) Verdict() Verdict {
	verdict := Pass
	for _, point := range r.Points {
		if point.Met == No {
			return Fail
		}
		if point.IsDoubt() {
			verdict = Inconclusive
		}
	}
	return verdict
}

// Point returns the ruling on a requirement or a finding, with all of its defects in one reason. It is zero if there is none.
func (r *Ruling) Point(id string) (whole Point) {
	for _, point := range r.Points {
		switch {
		case point.ID != id:
		case whole.ID == "":
			whole = point
		default:
			whole.Reason += " " + point.Reason
			whole.Cites = lists.Union(whole.Cites, point.Cites)
			whole.Traced = whole.Traced || point.Traced
		}
	}
	return whole
}

// Covers reports whether r rules on the given requirements and on all of its own findings. r may be nil.
func (r *Ruling) Covers(requirements []Requirement) bool {
	return r != nil &&
		!slices.ContainsFunc(requirements, func(wanted Requirement) bool { return r.Point(wanted.ID).ID == "" }) &&
		!slices.ContainsFunc(r.Findings, func(f Finding) bool { return r.Point(f.ID).ID == "" })
}

// UpholdsFinding reports whether the evaluator has said of any finding that it is not harmless. r may be nil.
func (r *Ruling) UpholdsFinding() bool {
	return r != nil && slices.ContainsFunc(r.Findings, func(f Finding) bool { return r.Point(f.ID).Met == No })
}

// OfReview returns the one requirement that the review of a task has.
func OfReview(criterion string) []Requirement { return []Requirement{{ID: "R1", Text: criterion}} }

// A Doubt is an answer that stands in the way of a pass, with what it is about.
type Doubt struct {
	ID     string
	Met    Met
	Reason string
	Traced bool
	// Item is the plan's item that was ruled on, and Finding the text of the finding. At most one is set.
	Item    Requirement
	Finding string
}

// Doubts lists the answers that stand in the way of a pass. r may be nil.
func (r *Ruling) Doubts() []Doubt {
	if r == nil {
		return nil
	}
	var doubts []Doubt
	for _, point := range r.Points {
		if !point.IsDoubt() {
			continue
		}
		doubt := Doubt{ID: point.ID, Met: point.Met, Reason: point.Reason, Traced: point.Traced, Item: r.Item(point.ID)}
		if i := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.ID == point.ID }); i >= 0 {
			doubt.Finding = r.Findings[i].Text
		}
		doubts = append(doubts, doubt)
	}
	return doubts
}

// Item returns the requirement with the given ID, if that is an item of a plan. Otherwise it is zero.
func (r *Ruling) Item(id string) Requirement {
	firstItem := len(r.Criteria) - r.Items
	for i, criterion := range r.Criteria {
		if i >= firstItem && criterion.ID == id {
			return criterion
		}
	}
	return Requirement{}
}

// IsOn reports whether the ruling was on these requirements. It disregards their headings, which older formats did not store.
func (r *Ruling) IsOn(requirements []Requirement) bool {
	return slices.EqualFunc(r.Criteria, requirements, func(a, b Requirement) bool { return a.ID == b.ID && a.Text == b.Text })
}

// SawAllCode reports whether the evaluator is known to have been shown every changed line of code.
func (r *Ruling) SawAllCode() bool { return r.Lines > 0 && len(r.Unread)+len(r.Withheld) == 0 }

// Completed returns r, or a copy with the given criteria and exhibits if r is from format 1, which did not store them. r may be nil.
func (r *Ruling) Completed(criteria []Requirement, exhibits []Exhibit) *Ruling {
	if r == nil || r.Criteria != nil {
		return r
	}
	completed := *r
	completed.Criteria = criteria
	completed.Exhibits = exhibits
	return &completed
}
