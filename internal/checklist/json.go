package checklist

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"pi-goal/internal/text"

	"github.com/tidwall/gjson"
)

// This file reads a plan that is written as JSON, and compares two versions of one.

// These match the words of a status.
const (
	doneWords    = `done|completed?|finished|pass(ed|es|ing)?|implemented|verified|closed|resolved`
	openWords    = `pending|to.?do|open|not.?started|started|doing|in.?progress|(in.?)?review|fail(ed|ing)`
	droppedWords = `cancell?ed|deferred|skip(ped)?|dropped|obsolete|won.?t.?(do|fix)`
)

var (
	statusKey = regexp.MustCompile(`(?i)^(status|state)$`)
	// usualStatus matches the stages of normal progress. Any other status may mean that an item is dropped.
	usualStatus = regexp.MustCompile(`(?i)^(` + openWords + `|` + doneWords + `)$`)
	// saysDone and saysDropped match a status, or the key of a flag.
	saysDone    = regexp.MustCompile(`(?i)^(is_?)?(` + doneWords + `)$`)
	saysDropped = regexp.MustCompile(`(?i)^(is_?)?(` + droppedWords + `)$`)
	// The values under these keys say what an item asks for. They are quoted in this order, whatever their order in the file.
	wordsKeys = []*regexp.Regexp{
		regexp.MustCompile(`(?i)^title$`),
		regexp.MustCompile(`(?i)^(name|subject|task|story|feature)$`),
		regexp.MustCompile(`(?i)^(summary|desc|description|text|content)$`),
		regexp.MustCompile(`(?i)^steps$|accept|criteri`),
	}
	// The values under these keys record the work, and ask for nothing.
	recordKey = regexp.MustCompile(`(?i)^(notes?|progress)$|updated|modified|completed|count$`)
)

// checkJSON returns an error that names the line at which a text stops being JSON.
// It also refuses deep nesting, because gjson reads the text again for each level.
func checkJSON(plan string) error {
	if syntax, isInvalid := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(plan), new(json.RawMessage))); isInvalid {
		return fmt.Errorf("is not valid JSON (line %d: %w)", 1+strings.Count(plan[:max(syntax.Offset-1, 0)], "\n"), syntax)
	}
	const maxLevels = 50
	if isDeeperThan(gjson.Parse(plan), maxLevels) {
		return errTooDeep
	}
	return nil
}

func isDeeperThan(value gjson.Result, levels int) bool {
	if value.Type != gjson.JSON {
		return false
	}
	for _, member := range value.ForEach {
		if levels == 0 || isDeeperThan(member, levels-1) {
			return true
		}
	}
	return false
}

func readJSON(plan string) (Plan, error) {
	if err := checkJSON(plan); err != nil {
		return Plan{}, err
	}
	return Plan{Items: itemsWithin(gjson.Parse(plan))}, nil
}

// itemsWithin lists the items inside an object or an array, without those that are dropped.
// An item is an object that has a status, or that is in an array with one that has.
func itemsWithin(value gjson.Result) []Item {
	if value.Type != gjson.JSON {
		return nil
	}
	isListOfItems := value.IsArray() && slices.ContainsFunc(value.Array(), func(element gjson.Result) bool { return statusOf(element) != noStatus })
	var keys []string
	var groups [][]Item
	for key, member := range value.ForEach {
		status := statusOf(member)
		if status == dropped {
			continue
		}
		name, details := describe(member)
		group := under(name, itemsWithin(member))
		if name != "" && (status != noStatus || isListOfItems) {
			group = slices.Insert(group, 0, Item{Text: details, Done: status == done})
		}
		if len(group) > 0 {
			keys = append(keys, oneLine(key.Str))
			groups = append(groups, group)
		}
	}
	// A key serves as a heading only if several keys hold items, as the tags of Taskmaster do.
	if len(groups) > 1 {
		for i, group := range groups {
			under(keys[i], group)
		}
	}
	return slices.Concat(groups...)
}

// under gives items a new outermost heading, unless that is empty. It changes them in place, and returns them.
func under(heading string, items []Item) []Item {
	if heading != "" {
		for i := range items {
			items[i].headings = slices.Insert(items[i].headings, 0, heading)
		}
	}
	return items
}

// A status is how far an item has come. If an object states several, the greatest counts.
type status int

const (
	noStatus status = iota
	done
	open
	dropped
)

// statusOf reads the status of an object from a word, as in "status": "done", or from a flag, as in "passes": true.
// A word that is not known leaves the item open.
func statusOf(object gjson.Result) status {
	found := noStatus
	for key, value := range object.ForEach {
		word := strings.TrimSpace(value.String())
		isStatus := statusKey.MatchString(key.Str) && value.Type != gjson.JSON
		switch {
		case isStatus && saysDropped.MatchString(word), word == "true" && saysDropped.MatchString(key.Str):
			found = dropped
		case isStatus && saysDone.MatchString(word), word == "true" && saysDone.MatchString(key.Str):
			found = max(found, done)
		case isStatus, word == "false" && saysDone.MatchString(key.Str):
			found = max(found, open)
		}
	}
	return found
}

// describe returns the name of an object, which is its ID and its first words, and then that name with the rest of its words.
// If none of its keys is known to hold words, all of its strings count.
func describe(object gjson.Result) (name, details string) {
	if !object.IsObject() {
		return "", ""
	}
	var words []string
	for _, pattern := range wordsKeys {
		words = append(words, stringsOf(object, pattern.MatchString)...)
	}
	if len(words) == 0 {
		words = stringsOf(object, func(key string) bool {
			return key != "id" && !statusKey.MatchString(key) && !recordKey.MatchString(key)
		})
	}
	id := object.Get("id").String()
	first := words[:min(len(words), 1)]
	return oneLine(id + " " + strings.Join(first, "")), oneLine(id + " " + strings.Join(words, " | "))
}

// stringsOf returns the strings that an object has under some of its keys, alone or in an array.
func stringsOf(object gjson.Result, isWanted func(key string) bool) (found []string) {
	members := object.Map()
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if !isWanted(key) {
			continue
		}
		for _, element := range members[key].Array() {
			if element.Str != "" {
				found = append(found, element.Str)
			}
		}
	}
	return found
}

// contentOf reads a JSON plan for comparing. isJSON is false if the file is not one.
func contentOf(name, plan string) (_ planContent, isJSON bool) {
	if !IsJSON(name) || checkJSON(plan) != nil {
		return planContent{}, false
	}
	var content planContent
	content.add("", gjson.Parse(plan))
	return content, true
}

// keeps reports whether a plan has all the keys and values of an older version, and no more dropped items.
func (t *planContent) keeps(old planContent) bool {
	return len(text.OnlyIn(old.keys, t.keys)) == 0 && len(text.OnlyIn(old.values, t.values)) == 0 && t.dropped <= old.dropped
}

// A planContent lists the parts of a JSON plan, apart from those that only record progress.
type planContent struct {
	keys    []string
	values  []string // each with its key
	dropped int      // the items that are cancelled, skipped or the like
}

func (t *planContent) add(key string, value gjson.Result) {
	switch {
	case value.IsObject():
		for member, inner := range value.ForEach {
			t.keys = append(t.keys, member.Str)
			t.add(member.Str, inner)
		}
	case value.IsArray():
		for _, inner := range value.Array() {
			t.add(key, inner)
		}
	case statusKey.MatchString(key):
		if !usualStatus.MatchString(value.String()) {
			t.dropped++
		}
	case value.Type == gjson.True && (saysDropped.MatchString(key) || strings.EqualFold(key, "optional")):
		t.dropped++
	case value.Type == gjson.False, value.String() == "", recordKey.MatchString(key):
		// An item is marked done by turning false to true, or by filling in a blank.
	default:
		t.values = append(t.values, key+": "+value.String())
	}
}
