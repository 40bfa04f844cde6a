package audit

import (
	"context"

	"pi-goal/audit/evaluator"
	"pi-goal/audit/internal/findings"
	"pi-goal/internal/secret"
)

// This file masks what the evaluator is given, before anything cuts, numbers or searches it.

// maskedInput returns in without secrets, also in the history. Its files are masked as they are read.
func (a *Auditor) maskedInput(in *evaluator.Input) *evaluator.Input {
	masked := secret.Masked(a.Masker, in)
	masked.History.Read = func(ctx context.Context, from, count int) ([]evaluator.PastCall, error) {
		steps, err := in.History.Read(ctx, from, count)
		return secret.Masked(a.Masker, steps), err
	}
	return masked
}

// maskedChange returns a changed file without secrets on either side. A diff of those shows a changed key as a changed label.
func maskedChange(masker *secret.Masker, file findings.File) findings.File {
	if file.IsText() {
		file.Before = maskedContent(masker, file.Path, file.Before)
		file.After = maskedContent(masker, file.Path, file.After)
	}
	return file
}

func maskedContent(masker *secret.Masker, path string, content []byte) []byte {
	if len(content) == 0 {
		return content
	}
	return []byte(masker.For(path, content).Mask(string(content)))
}
