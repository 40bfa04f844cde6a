package session

import (
	"pi-goal/goal"
	"pi-goal/goal/ruling"
)

// This file holds the records of an audit, and of the evaluator's ruling.

func audited(e *goal.Audited) record {
	return rulingResult(&e.RulingResult).with(record{
		"verdict":     &e.Verdict,
		"evidence":    listOf(&e.Evidence, run),
		"faults":      listOf(&e.Faults, fault),
		"needsWorker": &e.NeedsWorker,
		"fingerprint": &e.Fingerprint,
		"blind":       &e.Blind,
		"inToolCall":  &e.InToolCall,
		"proof":       proof(&e.Proof),
		"measurement": optional(&e.Measurement, measurement),
	})
}

func fault(f *goal.Fault) codec {
	stored := record{
		"kind":   &f.Kind,
		"run":    run(&f.Run),
		"tests":  shortened(&f.Tests, testID),
		"lost":   lostTests(&f.Lost),
		"tasks":  shortened(&f.Tasks, taskSummary),
		"files":  someFiles(&f.Files),
		"change": protectedChange(&f.Change),
		"value":  &f.Value,
		"target": record{"value": &f.Target.Value, "atLeast": &f.Target.AtLeast},
		"budget": budgetUse(&f.Budget),
		"detail": &f.Detail,
	}
	return orSentence(stored, func(sentence string) { *f = goal.Fault{Kind: goal.FaultRecorded, Detail: sentence} })
}

func protectedChange(c *goal.ProtectedChange) record {
	return record{"path": &c.Path, "how": &c.How, "byCheck": &c.ByCheck, "fromOthers": &c.FromOthers, "undo": &c.UndoCommand}
}

func rulingResult(r *goal.RulingResult) record {
	return record{
		"basis":       basis(&r.Basis),
		"ruling":      optional(&r.Ruling, evaluatorsRuling),
		"reused":      &r.Reused,
		"error":       &r.Error,
		"outage":      &r.Outage,
		"void":        &r.Void,
		"denied":      fault(&r.Denied),
		"changedFile": &r.ChangedFile,
	}
}

func basis(b *goal.Basis) record {
	return record{
		"work":     &b.Work,
		"revision": &b.Revision,
		"claim":    &b.Claim,
		"note":     &b.Note,
		"tools":    &b.Tools,
		"voice":    &b.UserInputs,
	}
}

func evaluatorsRuling(r *ruling.Ruling) record {
	return record{
		"model":    &r.Model,
		"summary":  &r.Summary,
		"points":   listOf(&r.Points, point),
		"findings": listOf(&r.Findings, finding),
		"criteria": listOf(&r.Criteria, requirement),
		"exhibits": listOf(&r.Exhibits, exhibit),
		"items":    &r.Items,
		"messages": &r.Messages,
	}
}

func point(p *ruling.Point) record {
	return record{"id": &p.ID, "met": &p.Met, "reason": &p.Reason, "cites": &p.Cites, "traced": &p.Traced}
}

func finding(f *ruling.Finding) record {
	return record{"id": &f.ID, "text": &f.Text, "about": &f.About}
}

func requirement(r *ruling.Requirement) record {
	return record{"id": &r.ID, "text": &r.Text}
}

// exhibit leaves out the output, because the audit's runs hold it.
func exhibit(e *ruling.Exhibit) record {
	return record{
		"author":      &e.Author,
		"command":     &e.Command,
		"result":      &e.Result,
		"fingerprint": &e.Fingerprint,
		"suite":       &e.Suite,
		"trial":       &e.Trial,
		"before":      &e.Before,
		"measure":     &e.Measure,
	}
}
