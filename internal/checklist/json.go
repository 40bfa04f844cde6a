package checklist

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// This file compares two versions of a plan that is written as JSON.

func isReadableJSON(plan string) bool {
	// gjson recurses once for each level.
	const maxBrackets = 50_000
	return strings.Count(plan, "[")+strings.Count(plan, "{") < maxBrackets && gjson.Valid(plan)
}

var (
	statusKey = regexp.MustCompile(`(?i)^(status|state)$`)
	// usualStatus matches the stages of normal progress. Any other status, such as "cancelled", may mean that an item is dropped.
	usualStatus = regexp.MustCompile(`(?i)^(pending|to.?do|open|not.?started|started|doing|in.?progress|(in.?)?review|done|completed?|finished|pass(ed|ing)?|fail(ed|ing))$`)
	droppedKey  = regexp.MustCompile(`(?i)^(cancell?ed|deferred|skip(ped)?|dropped|optional)$`)
	// The values under these keys record the work, and ask for nothing.
	recordKey = regexp.MustCompile(`(?i)^(notes?|progress)$|updated|modified|completed|count$`)
)

// keepsItems reports whether a JSON plan still has all of its keys and values, and has no more dropped items than before.
func keepsItems(before, after gjson.Result) bool {
	old := planContent{texts: map[string]int{}}
	old.add("", before)
	now := planContent{texts: map[string]int{}}
	now.add("", after)
	for words, count := range old.texts {
		if now.texts[words] < count {
			return false
		}
	}
	return now.dropped <= old.dropped
}

// A planContent counts the parts of a JSON plan, apart from those that only record progress.
type planContent struct {
	texts   map[string]int // each key, and each value with its key
	dropped int            // the items that are cancelled, skipped or the like
}

func (t *planContent) add(key string, value gjson.Result) {
	switch {
	case value.IsObject():
		for member, inner := range value.Map() {
			t.texts[member]++
			t.add(member, inner)
		}
	case value.IsArray():
		for _, inner := range value.Array() {
			t.add(key, inner)
		}
	case statusKey.MatchString(key):
		if !usualStatus.MatchString(value.String()) {
			t.dropped++
		}
	case value.Type == gjson.True && droppedKey.MatchString(key):
		t.dropped++
	case value.Type == gjson.False, value.String() == "", recordKey.MatchString(key):
		// An item is marked done by turning false to true, or by filling in a blank.
	default:
		t.texts[key+": "+value.String()]++
	}
}
