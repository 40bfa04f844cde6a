package slash

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pi-goal/goal"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
)

// This file notices settings that are in a file, but that Pi has not loaded.

// A SettingsFile is one of the host's files of settings, as it is now.
type SettingsFile struct {
	Path      string
	Content   []byte
	IsTrusted bool
}

// CheckLoaded compares the settings in files with those that the host has loaded. A later file overrides an earlier one.
// It refuses a new goal that would lose a [safeguard] because a setting was not loaded.
// For any other setting that was not loaded, it returns a warning of whole lines.
func (c Command) CheckLoaded(files []SettingsFile, loaded json.RawMessage, contract goal.Contract) (warning string, err error) {
	overridden := map[string]bool{}
	for _, file := range slices.Backward(files) {
		given := file.goalSettings()
		var keys, needed []string
		for _, f := range flags {
			key := f.settingKey()
			value, isGiven := given[key]
			isLoaded := value.Exists() && reflect.DeepEqual(value.Value(), gjson.GetBytes(loaded, key).Value())
			if !isGiven || isLoaded || overridden[key] || c.Has(f.name) || isOff(value) {
				continue
			}
			keys = append(keys, "goal."+key)
			if f.safeguard != noSafeguard && !c.provides(f.safeguard) {
				needed = append(needed, f.name)
			}
		}
		if file.IsTrusted {
			for key := range given {
				overridden[key] = true
			}
		}
		if len(keys) == 0 {
			continue
		}
		cause, remedy := file.whyNotLoaded()
		loss := fmt.Sprintf("Pi has not loaded %s from %s, because %s.", strings.Join(keys, ", "), text.Plain(file.Path), cause)
		if len(needed) > 0 && !contract.AuditOnly {
			return "", refusal.Errorf("No goal was set. %s\n%s\nOr give your own %s.", loss, remedy, strings.Join(needed, " and "))
		}
		warning += loss + "\n"
	}
	return warning, nil
}

// isOff reports whether a setting asks for nothing, so that nothing is lost with it.
func isOff(value gjson.Result) bool {
	asks := func(one gjson.Result) bool {
		return one.Type != gjson.False && !isNone(one.Str) && one.Str != goal.SuiteAuto
	}
	return value.Exists() && !slices.ContainsFunc(value.Array(), asks)
}

// withoutBOM returns the file's content as Pi parses it.
func (f SettingsFile) withoutBOM() []byte {
	return []byte(strings.TrimPrefix(string(f.Content), "\uFEFF"))
}

var (
	goalKey  = regexp.MustCompile(`\bgoal\W*?[:{]`)
	looseKey = regexp.MustCompile(`(\w+)["'”’]?\s*[:=]`)
)

// goalSettings returns the file's settings under the key goal. If the file is not valid JSON,
// it guesses: every key after goal counts, and none has a value.
func (f SettingsFile) goalSettings() map[string]gjson.Result {
	if json.Valid(f.withoutBOM()) {
		return gjson.GetBytes(f.withoutBOM(), "goal").Map()
	}
	content, _ := text.Decode(f.Content)
	given := map[string]gjson.Result{}
	if at := goalKey.FindStringIndex(content); at != nil {
		for _, key := range looseKey.FindAllStringSubmatch(content[at[1]:], -1) {
			given[key[1]] = gjson.Result{}
		}
	}
	return given
}

// whyNotLoaded returns the cause as a clause, and what to do about it as a sentence.
func (f SettingsFile) whyNotLoaded() (cause, remedy string) {
	syntax, isBroken := errors.AsType[*json.SyntaxError](json.Unmarshal(f.withoutBOM(), new(any)))
	switch {
	case !f.IsTrusted:
		return "it does not trust this project", "If you do, type /trust and restart Pi, or start it with --approve."
	case isBroken:
		line := 1 + strings.Count(string(f.withoutBOM()[:max(syntax.Offset-1, 0)]), "\n")
		return fmt.Sprintf("the file is not valid JSON at line %d", line), "Fix it (JSON has no comments and no trailing commas), and type /reload."
	}
	return "the file has changed since Pi read it", "Type /reload."
}
