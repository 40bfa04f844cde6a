package session

import "pi-goal/goal"

// This file holds the records of a measure, and of --keep-best.

func measurement(m *goal.Measurement) record {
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

func undo(u *goal.Undo) record {
	return record{
		"round":    &u.Round,
		"from":     &u.From,
		"to":       &u.To,
		"why":      &u.Why,
		"withheld": &u.Withheld,
		"files":    undoneFiles(&u.Files),
	}
}

func undoneFiles(f *goal.UndoneFiles) record {
	return record{"undone": someFiles(&f.Undone), "left": someFiles(&f.Left)}
}

func someFiles(f *goal.SomeFiles) record {
	return record{"first": &f.First, "count": &f.Count}
}
