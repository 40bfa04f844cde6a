package goal

import (
	"cmp"
	"maps"
	"slices"

	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/internal/hashes"
)

// This file remembers what the evaluator has said, and decides when it is asked again.

// maxRejections is how many rulings other than a pass the same files can get.
const maxRejections = 3

// A Basis is all that a ruling depends on. While it is unchanged, the ruling stands.
type Basis struct {
	Work     hashes.Fingerprint // see [hashes.Lineage]
	Revision int                // of the contract and the tasks
	Claim    string             // a digest of the worker's answer, and of a review's criterion
	Note     string             // a digest of the worker's note, which the evaluator can look up
	Tools    int                // the worker's calls of other tools
	// UserInputs counts the user's messages and commands.
	UserInputs int
}

// A RulingResult is the result of asking the evaluator: a ruling, or why there is none. It is zero if the evaluator was not asked.
type RulingResult struct {
	Basis  Basis
	Ruling *ruling.Ruling
	Reused bool   // no model was asked
	Error  string // why the evaluator could not be used
	Outage bool   // its provider failed
	// Denied says why the evaluator may not be asked, or why its pass does not stand.
	Denied Fault
	// Void says that the evaluator was paid for a pass that does not stand.
	Void bool
	// ChangedFile is the first of the files that made the pass void.
	ChangedFile string
}

// Passed reports whether the evaluator said yes to everything.
func (r RulingResult) Passed() bool { return r.Ruling != nil && r.Ruling.Verdict() == ruling.Pass }

// WholeGoal stands in the place of a task's ID for the audit of the whole goal.
const WholeGoal = ""

// Rulings holds what the evaluator has said of the whole goal, and of each task's review.
type Rulings struct {
	bySubject map[string]rulingHistory // by a task's ID, or [WholeGoal]
	// ofRemoved holds the histories of removed tasks by their reviews, because planning a task anew must not give its review more tries.
	ofRemoved map[string]rulingHistory
	// revision grows with each change to the contract or the tasks.
	revision int
	// hasVoided holds each file whose change has made a pass void.
	hasVoided map[string]bool
}

type rulingHistory struct {
	last  *ruling.Ruling
	basis Basis // of last
	// files is the fingerprint of the files that the last ruling judged. It is set only for the whole goal.
	files hashes.Fingerprint
	// refusals counts the rulings against the work since the user last amended the goal.
	refusals int
	// isAmended says that the user has changed the contract since last.
	isAmended bool
	// rejections counts the rulings other than a pass on each state of the work, since the user's last input.
	// Clones of the goal share the map, so it is replaced and never changed.
	rejections map[hashes.Fingerprint]int
	failure    *RulingResult // the latest result, if the evaluator could not be used
	failedIn   int           // the attempt in which that happened; see [Goal.attempt]
}

func newRulings() Rulings {
	return Rulings{bySubject: map[string]rulingHistory{}, ofRemoved: map[string]rulingHistory{}, hasVoided: map[string]bool{}}
}

func (r *Rulings) clone() Rulings {
	return Rulings{bySubject: maps.Clone(r.bySubject), ofRemoved: maps.Clone(r.ofRemoved), revision: r.revision, hasVoided: maps.Clone(r.hasVoided)}
}

// Last returns the evaluator's latest ruling on a task's review, or on the [WholeGoal]. It is nil if there is none.
func (r *Rulings) Last(subject string) *ruling.Ruling { return r.bySubject[subject].last }

// outdate keeps the rulings on the whole goal from being reused.
func (r *Rulings) outdate() { r.revision++ }

// amend records that the user has changed what is asked.
func (r *Rulings) amend() {
	history := r.bySubject[WholeGoal]
	history.isAmended = true
	r.bySubject[WholeGoal] = history
}

// isOnSameTerms reports whether nothing has amended the goal since the last ruling. messages counts the user's messages, each of which may amend it.
func (h rulingHistory) isOnSameTerms(messages int) bool {
	return h.last != nil && !h.isAmended && len(h.last.Messages) == messages
}

// An EarlierRuling is the latest ruling on a subject, with what the evaluator needs to know of it for the next.
type EarlierRuling struct {
	*ruling.Ruling // nil if there is none
	Files          hashes.Fingerprint
	// Refusals counts the rulings against the work since the user last amended the goal.
	Refusals int
	// CanBeBuiltOn says that the ruling was made under today's terms, so that the code which it has read need not be read again.
	CanBeBuiltOn bool
}

// EarlierRuling returns the latest ruling on a task's review or on the [WholeGoal]. messages counts the user's messages since the goal was set.
func (g *Goal) EarlierRuling(subject string, messages int) EarlierRuling {
	history := g.Rulings.bySubject[subject]
	earlier := EarlierRuling{Ruling: history.last, Files: history.files}
	if history.isOnSameTerms(messages) {
		earlier.Refusals = history.refusals
		// A user who asks for an audit wants all of the work looked at again, unless some of it has yet to be read.
		startsOver := g.sinceResume.freeAudit && len(earlier.Unread) == 0
		// A refusal stands even if it leaves a finding without an answer, which must then be looked for again.
		earlier.CanBeBuiltOn = len(earlier.Read) > 0 && earlier.Covers(earlier.Criteria) && !startsOver
	}
	return earlier
}

// AuditsLeft counts the rulings on the whole goal that --rounds still allows.
func (g *Goal) AuditsLeft() int { return max(g.MaxRounds-g.sinceResume.audits, 0) }

// addTask gives a new task the history of a removed one with the same review. removed lists those that the same edit removes.
func (r *Rulings) addTask(spec task.Spec, removed []task.Task) {
	history := r.ofRemoved[spec.Review]
	for _, t := range removed {
		if t.Review == spec.Review {
			history = r.bySubject[t.ID]
		}
	}
	r.bySubject[spec.ID] = history
}

func (r *Rulings) removeTasks(removed []task.Task) {
	byID := func(a, b task.Task) int { return cmp.Compare(a.ID, b.ID) }
	for _, t := range slices.SortedFunc(slices.Values(removed), byID) {
		r.ofRemoved[t.Review] = r.bySubject[t.ID]
	}
	for _, t := range removed {
		delete(r.bySubject, t.ID)
	}
}

func (r *Rulings) record(subject string, result RulingResult, files hashes.Fingerprint, attempt int) {
	history := r.bySubject[subject]
	if result.Error != "" {
		history.failure = &result
		history.failedIn = attempt
	}
	if result.Ruling != nil && !result.Reused {
		rejections := map[hashes.Fingerprint]int{}
		if history.basis.UserInputs == result.Basis.UserInputs {
			maps.Copy(rejections, history.rejections)
		}
		if !result.Passed() {
			rejections[result.Basis.Work]++
		}
		refusals := 0
		if history.isOnSameTerms(len(result.Ruling.Messages)) {
			refusals = history.refusals
		}
		if result.Ruling.Verdict() == ruling.Fail {
			refusals++
		}
		history = rulingHistory{last: result.Ruling, basis: result.Basis, files: files, refusals: refusals, rejections: rejections}
	}
	r.bySubject[subject] = history
}

// A RulingRequest is a question for the evaluator. [Basis] explains most of its fields.
type RulingRequest struct {
	Task        string // an ID, or [WholeGoal]
	Fingerprint hashes.Fingerprint
	Claim       string
	Note        string
	Tools       int
	Messages    int // from the user, since the goal was set
}

// CachedRuling answers a request without the evaluator where it can: with a ruling that still stands, or with a denial because a limit is reached.
// Otherwise ask is true, and only the result's Basis is set.
func (g *Goal) CachedRuling(request RulingRequest) (result RulingResult, ask bool) {
	isAudit := request.Task == WholeGoal
	basis := Basis{
		Work:       g.Evidence.Lineage.Work(request.Fingerprint),
		Claim:      request.Claim,
		Note:       request.Note,
		Tools:      request.Tools,
		UserInputs: g.Amendments.commands + request.Messages,
	}
	if isAudit {
		basis.Revision = g.Rulings.revision
	}
	history := g.Rulings.bySubject[request.Task]
	rulingStands := history.last != nil && history.basis == basis && basis.Work != ""
	failureStands := history.failure != nil && history.failure.Basis == basis && history.failedIn == g.attempt()
	rejectedTooOften := history.basis.UserInputs == basis.UserInputs && history.rejections[basis.Work] >= maxRejections
	auditsUsedUp := isAudit && g.AuditsLeft() == 0 && !g.sinceResume.freeAudit

	result = RulingResult{Basis: basis}
	switch {
	case rulingStands:
		result.Ruling = history.last
		result.Reused = true
	case failureStands:
		result = *history.failure
		result.Reused = true
	case rejectedTooOften && basis.Work == "":
		result.Denied.Kind = FaultRejectedUnseen
	case rejectedTooOften:
		result.Denied.Kind = FaultRejectedFiles
	case auditsUsedUp:
		result.Denied.Kind = FaultNoAuditsLeft
	default:
		return result, true
	}
	return result, false
}

// attempt changes with each of the goal's runs, so that a new run may try an evaluator again that could not be used.
func (g *Goal) attempt() int { return g.Rounds + g.sinceResume.waits }

// recordRulingResult remembers a result, and whether it keeps another round from following.
func (g *Goal) recordRulingResult(subject string, result RulingResult, files hashes.Fingerprint) {
	g.Rulings.record(subject, result, files, g.attempt())
	g.round.outage = result.Outage
	g.round.undecided = nil
	switch file := result.ChangedFile; {
	case result.Error != "":
		g.round.undecided = &Stop{Reason: StopAuditError, Kind: WhyError, Detail: result.Error}
	case g.Rulings.hasVoided[file]:
		// The same file has made a second pass void, so more passes would only cost more.
		g.round.undecided = &Stop{Reason: StopStalled, Kind: WhyVoidTwice, Detail: file, Files: g.Ignore}
	case file != "":
		g.Rulings.hasVoided[file] = true
	}
}
