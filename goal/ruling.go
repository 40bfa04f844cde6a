package goal

import (
	"maps"
	"slices"

	"pi-goal/internal/testrun"
)

// maxRejections is how many rulings other than a pass the same files can get.
const maxRejections = 3

// A Verdict is the outcome of an audit or a review.
type Verdict string

// The verdicts.
const (
	Pass         Verdict = "pass"
	Fail         Verdict = "fail"
	Inconclusive Verdict = "inconclusive"
)

// Met is the evaluator's answer on one requirement or finding.
type Met string

// The answers. For a finding, yes means harmless.
const (
	Yes     Met = "yes"
	No      Met = "no"
	Unknown Met = "unknown"
	// Skip is only for an item that the objective does not ask for, or that only a person can do.
	Skip Met = "skip"
)

// A Point is the evaluator's ruling on one requirement or finding.
type Point struct {
	ID     string
	Met    Met
	Reason string
	Cites  []string
	// Traced says that the reason names an input which the evaluator followed through the code, and which nobody has run.
	Traced bool
}

// A Finding is something that looks like gaming and needs a ruling.
type Finding struct {
	ID   string
	Text string
	// About says which run's failing tests raised the finding. It is empty if none did.
	About FindingSource
}

// A FindingSource is a kind of run whose failures fail no audit by themselves.
type FindingSource string

// The sources.
const (
	AboutSuite         FindingSource = "suite"
	AboutOriginalTests FindingSource = "original_tests"
)

// A Ruling is the evaluator's validated answer, with what it was asked and shown.
type Ruling struct {
	Model    string
	Summary  string
	Points   []Point
	Findings []Finding
	// Criteria and Exhibits are what the points and their citations refer to, whatever has changed since.
	Criteria []Requirement
	Exhibits []Exhibit
	// Items counts the last of Criteria, which are the items of a plan.
	Items int
	// Messages are the user's since the goal was set, as U1, U2 and so on. Each may be cut.
	Messages []string
}

// An Exhibit is one piece of evidence as it was put to the evaluator. The first is cited as E1.
type Exhibit struct {
	Author      testrun.Author
	Command     string
	Result      string
	Fingerprint string
	Suite       string        // see [SuiteResult]; empty unless it is a suite's run in place
	Trial       testrun.Place // empty unless it ran in a copy
	Before      bool          // it ran in place, before the work
	Measure     bool          // it is a run of the goal's measure
	// Output is not stored with a ruling, because the evidence holds it. Replay puts it back.
	Output string
}

// Exhibit returns the latest run of a check as an exhibit.
func (g *Goal) Exhibit(command string) Exhibit {
	exhibit := Exhibit{Author: testrun.ByWorker, Command: command}
	if g.IsUserCheck(command) {
		exhibit.Author = testrun.ByUser
	}
	if evidence, ran := g.evidence[command]; ran {
		exhibit.Result = evidence.Result()
		exhibit.Fingerprint = evidence.Fingerprint
		exhibit.Output = evidence.Output
	}
	return exhibit
}

// Exhibits lists the latest run of each check that an audit would put to the evaluator, the user's first.
func (g *Goal) Exhibits() []Exhibit {
	var exhibits []Exhibit
	for _, command := range slices.Concat(g.Checks, g.WorkerChecks()) {
		if _, ran := g.evidence[command]; ran {
			exhibits = append(exhibits, g.Exhibit(command))
		}
	}
	return exhibits
}

// orRuledOn returns r, or a copy with the given criteria and exhibits if r is
// from the first format, which did not store them. r may be nil.
func (r *Ruling) orRuledOn(criteria []Requirement, exhibits []Exhibit) *Ruling {
	if r == nil || r.Criteria != nil {
		return r
	}
	completed := *r
	completed.Criteria = criteria
	completed.Exhibits = exhibits
	return &completed
}

// withOutputs returns a copy of r whose exhibits have their outputs.
func (g *Goal) withOutputs(r *Ruling) *Ruling {
	completed := *r
	completed.Exhibits = slices.Clone(r.Exhibits)
	for i, exhibit := range r.Exhibits {
		switch {
		case exhibit.Measure && g.HasMeasure() && exhibit.Before:
			completed.Exhibits[i].Output = g.Values[0].Run.Output
		case exhibit.Measure && g.HasMeasure():
			completed.Exhibits[i].Output = g.Latest().Run.Output
		case exhibit.Before:
			for _, before := range g.RunsBefore(exhibit.Command) {
				completed.Exhibits[i].Output = before.Output
			}
		case exhibit.Trial != "":
			completed.Exhibits[i].Output = g.trials[trialKey{exhibit.Trial, exhibit.Command}].Output
		case exhibit.Suite != "":
			completed.Exhibits[i].Output = g.suiteResults[exhibit.Suite].Run.Output
		default:
			completed.Exhibits[i].Output = g.evidence[exhibit.Command].Output
		}
	}
	return &completed
}

// Verdict derives the verdict. The evaluator never states one.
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

// Point finds the ruling on a requirement or finding.
func (r *Ruling) Point(id string) Point {
	if i := slices.IndexFunc(r.Points, func(p Point) bool { return p.ID == id }); i >= 0 {
		return r.Points[i]
	}
	return Point{}
}

// covers reports whether r rules on the given requirements and on its own findings.
func (r *Ruling) covers(requirements []string) bool {
	return r != nil &&
		!slices.ContainsFunc(requirements, func(id string) bool { return r.Point(id).ID == "" }) &&
		!slices.ContainsFunc(r.Findings, func(f Finding) bool { return r.Point(f.ID).ID == "" })
}

// A Doubt is an answer that stands in the way of a pass, with what it is about.
type Doubt struct {
	ID     string
	Met    Met
	Reason string
	Traced bool
	// Item is the text of the plan's item that was ruled on, and Finding that of the finding. At most one is set.
	Item, Finding string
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
		doubt := Doubt{ID: point.ID, Met: point.Met, Reason: point.Reason, Traced: point.Traced, Item: r.ItemText(point.ID)}
		if i := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.ID == point.ID }); i >= 0 {
			doubt.Finding = r.Findings[i].Text
		}
		doubts = append(doubts, doubt)
	}
	return doubts
}

// ItemText returns the text of the requirement with the given ID, if that is an item of a plan.
func (r *Ruling) ItemText(id string) string {
	items := r.Criteria[max(len(r.Criteria)-r.Items, 0):]
	if i := slices.IndexFunc(items, func(item Requirement) bool { return item.ID == id }); i >= 0 {
		return items[i].Text
	}
	return ""
}

// A Basis is all that a ruling depends on. While it is unchanged the ruling stands.
type Basis struct {
	Work     string // see [Goal.ProgressKey]
	Revision int    // of the contract and the tasks
	Claim    string // digest of the worker's answer, and of a review's criterion
	Note     string // digest of the worker's note, which the evaluator can look up
	Tools    int    // the worker's calls of other tools
	Voice    int    // how often the user has spoken
}

// A RulingResult is the result of asking the evaluator: a ruling, or why there is none. It is zero if it was not asked.
type RulingResult struct {
	Basis  Basis
	Ruling *Ruling
	Reused bool   // no model was asked
	Error  string // why the evaluator could not be used
	Outage bool   // its provider failed
	Void   bool   // it gave a pass, but the files had changed meanwhile
	Denied Fault  // why no ruling may be had, or stand
	// ChangedFile is the first of the files that made the pass void.
	ChangedFile string
}

// A rulingHistory remembers what the evaluator said of the goal, or of one task's review.
type rulingHistory struct {
	last  *Ruling
	basis Basis // of last
	// rejections counts rulings other than a pass, by Basis.Work, since the user
	// last spoke. Clones of the goal share the map, so it is replaced, never changed.
	rejections map[string]int
	failure    *RulingResult // the latest result, if it had no ruling
	failedIn   int           // the attempt in which that failure came
}

// A RulingRequest is a question for the evaluator: the whole goal, or with a task ID that task's review.
type RulingRequest struct {
	Task        string
	Fingerprint string
	Claim       string
	Note        string
	Tools       int
	Messages    int // from the user, since the goal was set
}

// CachedRuling answers a request without the evaluator where it can: with a ruling that still
// stands, or with a refusal because a limit is reached. Otherwise ask is true, and only Basis is set.
func (g *Goal) CachedRuling(m RulingRequest) (h RulingResult, ask bool) {
	basis := Basis{Work: g.ProgressKey(m.Fingerprint), Claim: m.Claim, Note: m.Note, Tools: m.Tools, Voice: g.userActions + m.Messages}
	isAudit := m.Task == ""
	history := g.rulings
	if isAudit {
		basis.Revision = g.revision
	} else {
		history = g.task(m.Task).rulings
	}
	rulingStands := history.last != nil && history.basis == basis && basis.Work != ""
	failureStands := history.failure != nil && history.failure.Basis == basis && history.failedIn == g.attempt()
	rejectedTooOften := history.basis.Voice == basis.Voice && history.rejections[basis.Work] >= maxRejections
	auditsUsedUp := isAudit && g.sinceResume.audits >= g.MaxRounds && !g.sinceResume.freeAudit
	h = RulingResult{Basis: basis}
	switch {
	case rulingStands:
		h.Ruling = history.last
		h.Reused = true
	case failureStands:
		h = *history.failure
		h.Reused = true
	case rejectedTooOften && basis.Work == "":
		h.Denied.Kind = FaultRejectedUnseen
	case rejectedTooOften:
		h.Denied.Kind = FaultRejectedFiles
	case auditsUsedUp:
		h.Denied.Kind = FaultNoAuditsLeft
	default:
		return h, true
	}
	return h, false
}

// LastRuling returns the evaluator's latest ruling on the whole goal, if any. The last audit may have failed before it got one.
func (g *Goal) LastRuling() *Ruling { return g.rulings.last }

// attempt changes with each of the goal's runs, so that a new one may try a failed evaluator again.
func (g *Goal) attempt() int { return g.Rounds + g.sinceResume.waits }

// recordRulingResult adds a result to the history of the goal or the review that it was on.
func (g *Goal) recordRulingResult(history *rulingHistory, h RulingResult) {
	g.round.undecided = nil
	g.round.outage = h.Outage
	g.noteVoid(h)
	if h.Error != "" {
		history.failure = &h
		history.failedIn = g.attempt()
		g.round.undecided = &Stop{Reason: StopAuditError, Kind: WhyError, Detail: h.Error}
	}
	if h.Ruling == nil || h.Reused {
		return
	}
	rejections := map[string]int{}
	if history.basis.Voice == h.Basis.Voice {
		maps.Copy(rejections, history.rejections)
	}
	if !h.Passed() {
		rejections[h.Basis.Work]++
	}
	*history = rulingHistory{last: h.Ruling, basis: h.Basis, rejections: rejections}
}
