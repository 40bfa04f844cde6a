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
		"proof":       nested(&e.Proof, proof),
		"measurement": optional(&e.Measurement, measurement),
	})
}

func fault(f *goal.Fault) codec {
	return orSentence(f, faultRecord, func(sentence string) goal.Fault {
		return goal.Fault{Kind: goal.FaultRecorded, Detail: sentence}
	})
}

func faultRecord(f *goal.Fault) record {
	return record{
		"kind":   &f.Kind,
		"run":    nested(&f.Run, run),
		"tests":  shortened(&f.Tests, testID),
		"lost":   nested(&f.Lost, lostTests),
		"tasks":  shortened(&f.Tasks, taskSummary),
		"files":  someFiles(&f.Files),
		"change": nested(&f.Change, protectedChange),
		"value":  &f.Value,
		"target": record{"value": &f.Target.Value, "atLeast": &f.Target.AtLeast},
		"budget": nested(&f.Budget, budgetUse),
		"detail": &f.Detail,
	}
}

func protectedChange(c *goal.ProtectedChange) record {
	return record{"path": &c.Path, "how": &c.How, "byCheck": &c.ByCheck, "fromOthers": &c.FromOthers, "undo": &c.UndoCommand}
}

func rulingResult(r *goal.RulingResult) record {
	return record{
		"basis":       nested(&r.Basis, basis),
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
		"remarks":  &r.Remarks,
		"lines":    &r.Lines,
		"read":     &r.Read,
		"unread":   &r.Unread,
		"withheld": &r.Withheld,
	}
}

func point(p *ruling.Point) record {
	return record{"id": &p.ID, "met": &p.Met, "reason": &p.Reason, "cites": &p.Cites, "traced": &p.Traced}
}

func finding(f *ruling.Finding) record {
	return record{"id": &f.ID, "text": &f.Text, "about": &f.About}
}

func requirement(r *ruling.Requirement) record {
	return record{"id": &r.ID, "text": &r.Text, "heading": &r.Heading}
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
