package tools

import (
	"fmt"
	"regexp"

	"pi-goal/internal/repair"
)

var idField = repair.Key(repair.Text, "id", "task_id", "taskId")

var repairCall = repair.Object(
	repair.Key(repair.LowerCase, "action"),
	idField,
	repair.Key(repair.List(repairTask), "tasks"),
	repair.Key(repair.List(repair.Text), "remove"),
	repair.Key(repair.Text, "note"),
	repair.Key(repairReason, "unsafe"),
	repair.Key(repair.List(repair.Text), "commands", "command"),
	repair.Key(repair.List(repair.Text), "require", "requirements"),
	repair.Key(repair.Text, "check"),
)

var repairTaskFields = repair.Object(
	idField,
	repair.Key(repair.Text, "title"),
	repair.Key(repair.List(repair.Text), "depends_on", "dependsOn"),
	repair.Key(repair.Text, "check"),
	repair.Key(repair.Text, "review"),
	repair.Key(repair.Boolean, "optional"),
)

// repairTask repairs a task's fields, and drops a task in which they are all empty.
func repairTask(value any) any {
	value = repairTaskFields(value)
	fields, isObject := value.(map[string]any)
	// A model that fills every argument sends "optional": false even with nothing else.
	onlyOptional := len(fields) == 1 && fields["optional"] != nil
	if isObject && (len(fields) == 0 || onlyOptional) {
		return nil
	}
	return value
}

// repairReason drops the words with which a model says that there is no reason.
func repairReason(value any) any {
	if noReason.MatchString(fmt.Sprint(value)) {
		return nil
	}
	return repair.Text(value)
}

var noReason = regexp.MustCompile(`(?i)^\s*(false|no|none|null|n/a|safe)?\.?\s*$`)
