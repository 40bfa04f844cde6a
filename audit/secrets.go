package audit

import (
	"context"

	"pi-goal/audit/evaluator"
	"pi-goal/audit/internal/findings"
	"pi-goal/internal/secret"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file masks secrets in what is stored and in what the evaluator is given.
// Masking must come before text is cut, numbered or searched, or a part of a secret could escape it.

// maskedInput returns a copy of in with its secrets masked, including those in the history.
// Files are masked later, as they are read.
func (a *Auditor) maskedInput(in *evaluator.Input) *evaluator.Input {
	masked := secret.Masked(a.Masker, in)
	masked.History.Read = func(ctx context.Context, from, count int) ([]evaluator.PastCall, error) {
		steps, err := in.History.Read(ctx, from, count)
		return secret.Masked(a.Masker, steps), err
	}
	return masked
}

// maskedChange masks the secrets in both versions of a changed file. The diff then shows a changed key as a changed label.
func maskedChange(masker *secret.Masker, file findings.File) findings.File {
	if file.IsText() {
		file.Before = maskedContent(masker, file.Path, file.Before)
		file.After = maskedContent(masker, file.Path, file.After)
	}
	return file
}

// maskedContent returns content with its secrets masked, as UTF-8. Content without a secret is returned unchanged.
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

// maskedReport masks the secrets in a report.
// A failure whose message changes keeps a digest of the unmasked message for comparing runs.
// Without it, a random ID that looks like a key in one run but not in the next would make the same failure look different.
func maskedReport(masker *secret.Masker, report testrun.Report) testrun.Report {
	masked := secret.Masked(masker, report)
	for i, failure := range report.Failures {
		if masked.Failures[i].Message != failure.Message {
			masked.Failures[i].Digest = failure.MessageHash()
		}
	}
	return masked
}
