package slash

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pi-goal/goal"
	"pi-goal/internal/refusal"
)

// Defaults returns the contract that the goal key of Pi's settings describes.
// A key that it does not know is refused: it may be a check that the user relies on.
func Defaults(raw json.RawMessage) (goal.Contract, error) {
	refuse := func(format string, args ...any) (goal.Contract, error) {
		return goal.Contract{}, refusal.Error("In Pi's settings.json, " + fmt.Sprintf(format, args...))
	}
	values := gjson.ParseBytes(raw)
	if values.Type != gjson.Null && !values.IsObject() {
		return refuse(`goal must be an object, such as {"check": ["npm test"]}.`)
	}
	known := map[string]*flag{}
	for i, f := range flags {
		if f.goesWith(Set) && !f.hasNoSetting {
			known[f.settingKey()] = &flags[i]
		}
	}
	contract := goal.DefaultContract()
	given := values.Map()
	for _, key := range slices.Sorted(maps.Keys(given)) {
		f := known[key]
		if f == nil {
			return refuse("goal.%.60s is not a setting. Did you mean goal.%s?", key, Nearest(key, slices.Sorted(maps.Keys(known)), 1)[0])
		}
		var givenFlags []givenFlag
		for _, value := range given[key].Array() {
			if !f.accepts(value, given[key].IsArray()) {
				return refuse("goal.%s cannot be %.60s.", key, given[key].Raw)
			}
			givenFlags = append(givenFlags, givenFlag{flag: f, value: strings.TrimSpace(value.String())})
		}
		var err error
		if contract, err = apply(contract, givenFlags); err != nil {
			return refuse("goal.%s%s", key, strings.TrimPrefix(err.Error(), f.name))
		}
	}
	return contract, nil
}

// accepts reports whether a value of the settings has a type that the flag can take.
func (f *flag) accepts(value gjson.Result, inArray bool) bool {
	if value.Type == gjson.JSON || value.String() == "" {
		return false
	}
	if f.list != nil {
		return value.Type == gjson.String
	}
	return !inArray
}
