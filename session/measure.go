package session

import "pi-goal/goal/measure"

// This file holds the records of a measure, and of --keep-best.

func measurement(m *measure.Measurement) record {
	return record{
		"samples":        &m.Samples,
		"unit":           &m.Unit,
		"line":           &m.Line,
		"control":        nested(&m.Control, control),
		"failedOutput":   &m.FailedOutput,
		"mayHaveCrashed": &m.MayHaveCrashed,
		"doubt":          &m.Doubt,
		"problem":        &m.Problem,
		"inOtherUnit":    &m.InOtherUnit,
		"run":            nested(&m.Run, run),
		"activity":       &m.Activity,
		"afterTests":     &m.AfterTests,
		"greenChecks":    &m.GreenChecks,
		"parts":          &m.Parts,
		"changedParts":   &m.ChangedParts,
		"suspect":        &m.Suspect,
	}
}

func control(c *measure.Control) record {
	return record{"samples": &c.Samples, "forbidden": nested(&c.Forbidden, cause), "failed": nested(&c.Failed, cause)}
}

func undo(u *measure.Undo) record {
	return record{
		"round":    &u.Round,
		"from":     &u.From,
		"to":       &u.To,
		"why":      flaw(&u.Why),
		"withheld": obstacle(&u.Withheld),
		"files":    nested(&u.Files, undoneFiles),
	}
}

func undoneFiles(f *measure.UndoneFiles) record {
	return record{"undone": someFiles(&f.Undone), "left": someFiles(&f.Left), "inHead": &f.InHead}
}

func flaw(f *measure.Flaw) codec {
	return orSentence(f, flawRecord, func(sentence string) measure.Flaw {
		return measure.Flaw{Kind: measure.FlawRecorded, Detail: sentence}
	})
}

func flawRecord(f *measure.Flaw) record {
	return record{"kind": &f.Kind, "detail": &f.Detail, "value": &f.Value, "best": &f.Best}
}

func obstacle(o *measure.Obstacle) codec {
	return orSentence(o, obstacleRecord, func(sentence string) measure.Obstacle {
		return measure.Obstacle{Kind: measure.ObstacleRecorded, Detail: sentence}
	})
}

func obstacleRecord(o *measure.Obstacle) record {
	return record{"kind": &o.Kind, "detail": &o.Detail}
}
