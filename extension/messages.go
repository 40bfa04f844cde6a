package extension

import (
	"context"
	"strings"
	"unicode/utf8"

	"pi-goal/extension/internal/slash"
	"pi-goal/goal"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
)

// This file takes a branch's commit messages for the objective, if --audit-only --since is given none.

// withObjectiveOfCommits returns any other command as it is.
func (p *plugin) withObjectiveOfCommits(r request, defaults goal.Contract) (slash.Command, error) {
	// The contract is not valid yet, and is checked once it has its objective.
	contract, _ := r.ApplyTo(defaults)
	if !r.LacksObjective() || !contract.AuditOnly || contract.Since == "" {
		return r.Command, nil
	}
	files := p.workspaceOf(r.Dir)
	return whileUnchanged(p, func(ctx context.Context) (slash.Command, error) {
		start, err := files.StartOf(ctx, contract.Since)
		if err != nil {
			return r.Command, refusal.Error("--since cannot be used: " + err.Error() + ".")
		}
		messages := files.MessagesSince(ctx, start)
		if len(messages) == 0 {
			return r.Command, refusal.Errorf("There is no commit since %.100s whose message could be the objective. Say what should be true at the end.", contract.Since)
		}
		return r.WithObjective(objectiveOf(messages)), nil
	})
}

const aboutCommits = "The changes do what their commit messages claim, and break nothing. The messages are:\n"

// objectiveOf quotes the messages, or only their first lines if they are too long. They may be a stranger's, so they are marked as data.
func objectiveOf(messages []string) string {
	var whole, subjects []string
	for _, message := range messages {
		whole = append(whole, strings.TrimSpace(message))
		subjects = append(subjects, text.FirstLine(message))
	}
	// After an @, a name would show the evaluator a file that is ignored or outside the project.
	quote := func(words string) string {
		return aboutCommits + text.Indent(strings.ReplaceAll(words, "@", "＠"), "| ")
	}
	if objective := quote(strings.Join(whole, "\n\n")); utf8.RuneCountInString(objective) <= goal.MaxObjective {
		return objective
	}
	return quote(strings.Join(subjects, "\n"))
}
