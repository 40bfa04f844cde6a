package session

import (
	"strings"

	"github.com/tidwall/gjson"

	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
)

// This file gives each event its stored name and its record.

const spentElsewhere = "spent_elsewhere"

// eventTypes holds every event under its stored name. A name never changes once it is released.
var eventTypes = map[string]eventType{
	"set":              storedAs(set),
	"edited":           storedAs(edited),
	"cleared":          storedAs(empty[goal.Cleared]),
	"started":          storedAs(started),
	"stopped":          storedAs(func(e *goal.Stopped) record { return stop(&e.Stop) }),
	"ended":            storedAs(empty[goal.Ended]),
	"cut_off":          storedAs(func(e *goal.CutOff) record { return record{"hostWasRunning": &e.HostWasRunning} }),
	"warned":           storedAs(empty[goal.Warned]),
	spentElsewhere:     storedAs(func(e *goal.SpentElsewhere) record { return spend(&e.Spend) }),
	"tested_before":    storedAs(testedBefore),
	"planned":          storedAs(planned),
	"claimed":          storedAs(func(e *goal.Claimed) record { return record{"id": &e.ID} }),
	"verified":         storedAs(taskChecked),
	"shelved":          storedAs(shelved),
	"handed_over":      storedAs(func(e *goal.HandedOver) record { return record{"note": &e.Note} }),
	"proposed":         storedAs(proposed),
	"accepted":         storedAs(empty[goal.Accepted]),
	"offered":          storedAs(func(e *goal.Offered) record { return record{"check": &e.Check, "answer": &e.Answer} }),
	"requested":        storedAs(empty[goal.Requested]),
	"audited":          storedAs(audited),
	"gaps_accepted":    storedAs(func(e *goal.GapsAccepted) record { return record{"fingerprint": &e.Fingerprint} }),
	"reopened":         storedAs(func(e *goal.Reopened) record { return record{"spent": nested(&e.Spent, spend)} }),
	"outdated":         storedAs(func(e *goal.Outdated) record { return record{"why": &e.Why} }),
	"commit_requested": storedAs(commitRequested),
	"commit_checked":   storedAs(commitChecked),
	"measured":         storedAs(func(e *goal.Measured) record { return measurement(&e.Measurement) }),
	"tried":            storedAs(func(e *goal.Tried) record { return record{"idea": &e.Idea, "madeNewCall": &e.MadeNewCall} }),
	"undo_offered":     storedAs(func(e *goal.UndoOffered) record { return undo(&e.Undo) }),
	"checkpoint":       storedAs(func(e *goal.Checkpointed) record { return keptFiles((*timeline.Files)(e)) }),
	"changed_outside":  storedAs(changedOutside),
	"restored":         storedAs(restored),
}

// An eventType writes and reads one type of event.
type eventType struct {
	// encode returns nil for an event of another type.
	encode func(goal.Event) map[string]any
	decode func(gjson.Result) (goal.Event, error)
}

func storedAs[E goal.Event](recordOf func(*E) record) eventType {
	return eventType{
		encode: func(event goal.Event) map[string]any {
			if e, isOfThisType := event.(E); isOfThisType {
				return recordOf(&e).encode()
			}
			return nil
		},
		decode: func(stored gjson.Result) (goal.Event, error) {
			var e E
			err := recordOf(&e).decode(stored)
			return e, err
		},
	}
}

func empty[E goal.Event](*E) record { return record{} }

func set(e *goal.Set) record {
	return contract(&e.Contract).with(record{
		"dir":         &e.Dir,
		"baseline":    nested(&e.Baseline, baseline),
		"found":       listOf(&e.Found, suite),
		"secrets":     &e.Secrets,
		"uncommitted": &e.Uncommitted,
		"start":       optional(&e.Start, baseline),
		"logs":        record{"volatile": &e.Logs.Volatile, "except": &e.Logs.Except, "folderViews": &e.Logs.FolderViews},
		"measurement": optional(&e.Measurement, measurement),
		"inherited":   nested(&e.Inherited, leftovers),
	})
}

func edited(e *goal.Edited) record {
	return contract(&e.Contract).with(record{
		"rebaseline":  &e.Rebaseline,
		"guard":       &e.Guard,
		"found":       listOf(&e.Found, suite),
		"baseline":    optional(&e.Baseline, baseline),
		"plans":       &e.Plans,
		"acceptRed":   &e.AcceptRed,
		"measurement": optional(&e.Measurement, measurement),
	})
}

func contract(c *goal.Contract) record {
	return record{
		"objective":    &c.Objective,
		"require":      &c.Require,
		"items":        listOf(&c.Items, item),
		"checks":       &c.Checks,
		"protect":      &c.Protect,
		"ignore":       &c.Ignore,
		"suite":        &c.Suite,
		"keepTests":    &c.KeepTests,
		"failFirst":    &c.FailFirst,
		"noTrials":     &c.NoTrials,
		"since":        &c.Since,
		"auditor":      &c.Auditor,
		"auditOnly":    &c.AuditOnly,
		"draft":        &c.Draft,
		"auto":         &c.Auto,
		"steer":        &c.Steer,
		"fresh":        &c.FreshContext,
		"rounds":       &c.MaxRounds,
		"budget":       nested(&c.Budget, spend),
		"checkTimeout": &c.CheckTimeout,
		"retry":        &c.Retry,
		"measure":      &c.Measure,
		"atMost":       &c.AtMost,
		"atLeast":      &c.AtLeast,
		"keepBest":     &c.KeepBest,
	}
}

func item(i *goal.Item) record {
	return record{"text": &i.Text, "file": &i.File, "heading": &i.Heading}
}

func spend(s *goal.Spend) record {
	return record{"tokens": &s.Tokens, "cost": &s.Cost, "seconds": &s.Time}
}

func started(e *goal.Started) record {
	return fileState(&e.FileState).with(record{"cause": &e.Cause, "wait": &e.Wait, "reply": &e.Reply, "followUp": &e.FollowUp})
}

func stop(s *goal.Stop) record {
	return record{
		"reason":   &s.Reason,
		"kind":     &s.Kind,
		"detail":   &s.Detail,
		"overlong": &s.Overlong,
		"rounds":   &s.Rounds,
		"audits":   &s.Audits,
		"budget":   nested(&s.Budget, budgetUse),
		"tasks":    shortened(&s.Tasks, taskSummary),
		"files":    &s.Files,
		"stall":    record{"cycle": &s.Stall.Cycle, "tool": &s.Stall.Tool, "refusal": &s.Stall.Refusal},
		"flaw":     flaw(&s.Flaw),
	}
}

func budgetUse(u *goal.BudgetUse) record {
	return record{"spent": nested(&u.Spent, spend), "limit": nested(&u.Limit, spend)}
}

func taskSummary(t *task.Summary) record {
	return record{"id": &t.ID, "state": &t.State, "note": &t.Note}
}

func planned(e *goal.Planned) record {
	return record{"tasks": listOf(&e.Tasks, taskSpec), "removed": &e.Removed}
}

func taskSpec(s *task.Spec) record {
	return record{
		"id":         &s.ID,
		"title":      &s.Title,
		"depends_on": &s.DependsOn,
		"check":      &s.Check,
		"review":     &s.Review,
		"optional":   &s.Optional,
	}
}

func taskChecked(e *goal.TaskChecked) record {
	return rulingResult(&e.RulingResult).with(record{
		"id":       &e.ID,
		"note":     &e.Note,
		"outcome":  &e.Outcome,
		"evidence": optional(&e.Evidence, run),
		"files":    optional(&e.Files, keptFiles),
	})
}

func shelved(e *goal.Shelved) record {
	return record{"id": &e.ID, "state": &e.State, "note": &e.Note}
}

func proposed(e *goal.Proposed) record {
	return record{"require": &e.Require, "commands": &e.Commands, "note": &e.Note}
}

func fileState(s *hashes.FileState) record {
	return record{"fingerprint": &s.Fingerprint, "commit": &s.Commit}
}

func baseline(f *timeline.Files) record { return filesWithoutID(f).with(record{"id": &f.Kept}) }

func keptFiles(f *timeline.Files) record { return filesWithoutID(f).with(record{"kept": &f.Kept}) }

func filesWithoutID(f *timeline.Files) record {
	return fileState(&f.FileState).with(record{"changed": &f.Changed, "problem": &f.Problem, "grew": asLines(&f.Grew)})
}

// asLines stores a list of paths as one text, with a line for each.
func asLines(paths *[]string) codec {
	return codec{
		encode: func() any { return encodePlace(new(strings.Join(*paths, "\n"))) },
		decode: func(stored gjson.Result) error {
			*paths = strings.Split(stored.Str, "\n")
			return nil
		},
	}
}

func changedOutside(e *goal.ChangedOutside) record {
	edit := func(e *timeline.Edit) record { return record{"path": &e.Path, "from": &e.From, "to": &e.To} }
	return record{"files": &e.Files, "edits": listOf(&e.Edits, edit), "duringCalls": &e.DuringCalls}
}

func restored(e *goal.Restored) record {
	return record{
		"to":          &e.To,
		"done":        &e.Done,
		"part":        record{"paths": &e.Paths, "tasks": &e.Tasks},
		"result":      optional(&e.Result, keptFiles),
		"undo":        flaw(&e.Undo),
		"undoneFiles": nested(&e.UndoneFiles, undoneFiles),
	}
}

func commitRequested(e *goal.CommitRequested) record {
	return record{"head": &e.Head, "hint": &e.Hint, "outside": &e.Outside, "shared": someFiles(&e.Shared)}
}

func commitChecked(e *goal.CommitChecked) record {
	return record{
		"head":        &e.Head,
		"files":       &e.Files,
		"outside":     &e.Outside,
		"differing":   someFiles(&e.Differing),
		"undecided":   someFiles(&e.Undecided),
		"unlisted":    someFiles(&e.Unlisted),
		"uncommitted": someFiles(&e.Uncommitted),
		"disturbed":   someFiles(&e.Disturbed),
		"problem":     &e.Problem,
		"spent":       nested(&e.Spent, spend),
	}
}
