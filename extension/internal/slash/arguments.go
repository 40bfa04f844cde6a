package slash

import (
	"regexp"
	"strconv"
	"strings"

	"pi-goal/goal/timeline"
	"pi-goal/internal/refusal"
)

// This file reads the control words that take an argument: diff, restore and report.

var (
	withCheckpoint    = regexp.MustCompile(`^(diff|restore) (?:checkpoint )?#?(start|\d+|round \d+)$`)
	unnamedCheckpoint = regexp.MustCompile(`^(diff|restore) (last|latest|previous|best)$`)
	statFlag          = regexp.MustCompile(`(?i)\s+(?:--|—|–)stat(\s|$)`)
	fileWithoutFlag   = regexp.MustCompile(`(?i)^report\s+([^\s=]+\.md)$`)
	withGoalOrFile    = regexp.MustCompile(`(?is)^report(?:\s+(?:(?:--|—|–)?goal[=\s]\s*)?#?(\d{1,9}))?(\s+(?:--|—|–)to(?:[=\s]\s*(.*))?)?$`)
)

// parseWithArgument reads a control word that is followed by its own argument, and by nothing else.
func parseWithArgument(typed string) (command Command, isCommand bool, err error) {
	words := strings.Join(strings.Fields(strings.ToLower(typed)), " ")
	if match := withCheckpoint.FindStringSubmatch(words); match != nil {
		return Command{Verb: Verb(match[1]), Argument: match[2]}, true, nil
	}
	if strings.EqualFold(typed, string(Restore)) {
		return Command{}, true, refusal.Error("Name a checkpoint, as in /goal restore start. /goal log lists them.")
	}
	if unnamedCheckpoint.MatchString(words) {
		return Command{}, true, refusal.Error("No goal was set. A checkpoint is named by its ID. To list them: /goal log")
	}
	if match := fileWithoutFlag.FindStringSubmatch(typed); match != nil {
		return Command{}, true, refusal.Errorf("No goal was set. Did you mean this? /goal report --to %.200s", match[1])
	}
	match := withGoalOrFile.FindStringSubmatch(typed)
	if match == nil {
		return Command{}, false, nil
	}
	command = Command{Verb: Report, Argument: strings.TrimPrefix(strings.Trim(match[3], "\"'`“”‘’"), "@")}
	if number, err := strconv.Atoi(match[1]); err == nil {
		command.Goal = &number
	}
	if match[2] != "" && command.Argument == "" {
		return Command{}, true, refusal.Error("--to needs a value: /goal report --to FILE.")
	}
	return command, true, nil
}

// parseStat reads a diff that has --stat before or after its checkpoint.
func parseStat(typed string) (command Command, isCommand bool) {
	if !strings.HasPrefix(strings.ToLower(typed), string(Diff)) || !statFlag.MatchString(typed) {
		return Command{}, false
	}
	command, err := Parse(statFlag.ReplaceAllString(typed, " "))
	if command.Alternative != nil {
		command = *command.Alternative
	}
	command.IsStat = true
	return command, err == nil && command.Verb == Diff
}

var (
	withTaskOrPaths = regexp.MustCompile(`(?is)^(diff|restore)\s+(?:checkpoint\s+)?#?(?:task\s+(\S+)|(start|\d+|round\s+\d+))(\s.*)?$`)
	typedPath       = regexp.MustCompile(`@?(?:"([^"]+)"|'([^']+)'|“([^”]+)”|(\S+))`)
)

// parseTaskOrPaths reads a diff or a restore that names a task or paths, and returns nil for any other text.
// Such a text could also be an objective, as "restore 2 deleted files" is.
func parseTaskOrPaths(typed string) *Command {
	match := withTaskOrPaths.FindStringSubmatch(typed)
	if match == nil {
		return nil
	}
	command := &Command{Verb: Verb(strings.ToLower(match[1])), Argument: timeline.TaskPrefix + match[2]}
	if match[2] == "" {
		command.Argument = strings.Join(strings.Fields(strings.ToLower(match[3])), " ")
	}
	for _, path := range typedPath.FindAllStringSubmatch(match[4], -1) {
		// Only one of the groups has matched.
		command.Paths = append(command.Paths, strings.Join(path[1:], ""))
	}
	if command.Verb == Diff && len(command.Paths) > 0 {
		return nil
	}
	return command
}
