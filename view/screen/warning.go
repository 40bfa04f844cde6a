package screen

import (
	"strings"

	"pi-goal/internal/text"
)

// This file holds the warnings about a goal that is being set or changed. Each ends its line, so that several can be joined.

// The warnings that name nothing.
const (
	AutoWithAuditOnly = "--auto has no effect with --audit-only.\n"
	RetryWithoutAuto  = "--retry has no effect without --auto.\n"
	NoBash            = "Pi's bash tool is off, so only the commands that you give can run. " +
		"Proof will be missing unless you name the tests with --suite CMD, or give --suite none.\n"
	BashReplaced = "Another extension has replaced bash. Checks go through it, but files on another machine are not seen by the audit.\n"
)

func listed(names []string) string {
	const maxLength = 300
	return text.Line(strings.Join(names, ", "), maxLength)
}

// NoBaseline says what the goal lacks if its files cannot be kept.
func NoBaseline(problem string) string {
	return "No checkpoint can be taken: " + problem + ". The evaluator will get no diff, and edited tests will not be noticed.\n"
}

// OutsideWorkspace is for files that the objective names.
func OutsideWorkspace(files []string) string {
	return "The evaluator cannot read " + listed(files) + ", which is outside the project. Copy it in, or quote it.\n"
}

// Ignored is for files that the objective names. There must be at least one.
func Ignored(files []string) string {
	return "The evaluator cannot read " + listed(files) + ", which is ignored or outside the project. " +
		"To show it an ignored file, write @" + listed(files[:1]) + ".\n"
}

// SkillNotExpanded is for a skill in the middle of the objective.
func SkillNotExpanded(skill string) string {
	return skill + " is not expanded, because a skill counts only at the start of the objective.\n"
}

// CannotSeeImage is for an image that the objective names.
func CannotSeeImage(model, image string) string {
	return model + " cannot see images, or images.blockImages is set, so it is not shown " + image + ". Describe it in words.\n"
}

// ProtectsNothing is for patterns of --protect that are probably mistyped.
func ProtectsNothing(globs []string) string {
	return "--protect matches no file yet: " + listed(globs) + ". A glob such as *.snap covers one folder; **/*.snap covers all.\n"
}

// Unpriced is for models whose cost is not known.
func Unpriced(models []string) string {
	return "Pi knows no price for " + strings.Join(models, " or ") + ", so --cost does not count it. --tokens does.\n"
}

// PlanChangedUnasked is for a plan that has changed while there is no terminal.
func PlanChangedUnasked(changes string) string {
	return "The plan has changed, and there is nobody to ask whose change it is. " +
		"The work is held to the earlier plan. /goal edit --accept-plan would accept this:\n" + changes + "\n"
}
