package session

import "pi-goal/goal/measure"

// This file holds the records of a measure, and of --keep-best.

func measurement(m *measure.Measurement) record {
	return record{
		"samples":      &m.Samples,
		"unit":         &m.Unit,
		"problem":      &m.Problem,
		"inOtherUnit":  &m.InOtherUnit,
		"run":          run(&m.Run),
		"activity":     &m.Activity,
		"afterTests":   &m.AfterTests,
		"greenChecks":  &m.GreenChecks,
		"parts":        &m.Parts,
		"changedParts": &m.ChangedParts,
		"suspect":      &m.Suspect,
	}
}

func undo(u *measure.Undo) record {
	return record{
		"round":    &u.Round,
		"from":     &u.From,
		"to":       &u.To,
		"why":      flaw(&u.Why),
		"withheld": obstacle(&u.Withheld),
		"files":    undoneFiles(&u.Files),
	}
}

func undoneFiles(f *measure.UndoneFiles) record {
	return record{"undone": someFiles(&f.Undone), "left": someFiles(&f.Left)}
}

func flaw(f *measure.Flaw) codec {
	stored := record{"kind": &f.Kind, "detail": &f.Detail, "value": &f.Value, "best": &f.Best}
	return orSentence(stored, func(sentence string) { *f = measure.Flaw{Kind: measure.FlawRecorded, Detail: sentence} })
}

func obstacle(o *measure.Obstacle) codec {
	stored := record{"kind": &o.Kind, "detail": &o.Detail}
	return orSentence(stored, func(sentence string) { *o = measure.Obstacle{Kind: measure.ObstacleRecorded, Detail: sentence} })
}
