package audit

import (
	"context"

	"pi-goal/audit/evaluator"
	"pi-goal/audit/internal/findings"
	"pi-goal/internal/secret"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file masks what is stored and what the evaluator is given, before anything cuts, numbers or searches it.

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

// maskedContent returns content as it is if it holds no secret, and otherwise in UTF-8.
func maskedContent(masker *secret.Masker, path string, content []byte) []byte {
	decoded, isText := text.Decode(content)
	if !isText {
		decoded = string(content)
	}
	if masked := masker.MaskFile(path, decoded); masked != decoded {
		return []byte(masked)
	}
	return content
}

// maskedReport returns a report without secrets. Its failures keep the gist of their real messages,
// because an id that differs from run to run may look like a key in one run and not in the next.
func maskedReport(masker *secret.Masker, report testrun.Report) testrun.Report {
	masked := secret.Masked(masker, report)
	for i, failure := range report.Failures {
		if masked.Failures[i].Message != failure.Message {
			masked.Failures[i].Digest = failure.Gist()
		}
	}
	return masked
}
