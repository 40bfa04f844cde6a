package slash

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"pi-goal/goal"
)

// A comma or an underscore only ever parts thousands, so "1,5M" is refused, not guessed at.
const number = `((?:[1-9]\d{0,2}(?:[,_]\d{3})+|\d+)(?:\.\d+)?|\.\d+)`

const timeUnits = `(ms|d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?)`

var (
	count    = regexp.MustCompile(`(?i)^` + number + ` ?(k|m|thousand|million)?$`)
	money    = regexp.MustCompile(`(?i)^(?:\$|usd ?|us\$)?` + number + ` ?(?:\$|usd|(?:us )?dollars?|bucks?)?$`)
	timePart = regexp.MustCompile(`(?i)` + number + ` ?` + `([a-z]+) ?`)
	timeName = regexp.MustCompile(`(?i)^` + timeUnits + `$`)

	countUnit = regexp.MustCompile(`(?i)^(k|m|mil|mio|thousand|million|billion|000|tokens)$`)
	roundUnit = regexp.MustCompile(`(?i)^rounds$`)
	moneyUnit = regexp.MustCompile(`(?i)^(\p{Sc}|usd|eur|gbp|dollars?|bucks?|euros?|pounds?|cents?)$`)
	// A target takes no unit. These are read with it all the same, so that they are refused and do not begin the objective.
	targetUnit = regexp.MustCompile(`^([%x×]|000|[nuµμm]?s(/op)?|[kKMG]i?B|[kKM])$`)
	timeUnit   = regexp.MustCompile(`(?i)^(` + timeUnits + `|\d+(m|mins?|s|secs?))$`)

	// A word such as "30" continues a value only if a unit follows it, as in "1h 30 min" and "1 US dollar".
	beforeUnit = regexp.MustCompile(`(?i)^(\d+|us|and)$`)

	errNoValue = errors.New("takes no value")
)

func isNone(value string) bool {
	return slices.Contains([]string{"none", "off", "unlimited"}, strings.ToLower(value))
}

func orNone[T any](value string, parse func(string) (T, error)) (zero T, err error) {
	if isNone(value) {
		return zero, nil
	}
	return parse(value)
}

func parseNumber(digits string) float64 {
	n, _ := strconv.ParseFloat(strings.NewReplacer(",", "", "_", "").Replace(digits), 64) // Too large is infinite, which callers refuse.
	return n
}

func parseSwitch(value string) (bool, error) {
	if value == "" {
		return true, nil
	}
	on, err := strconv.ParseBool(value)
	if err != nil {
		return false, errors.New("is neither true nor false")
	}
	return on, nil
}

func parseCount(value, examples string) (int64, error) {
	if m := count.FindStringSubmatch(value); m != nil {
		scale := map[string]float64{"": 1, "k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6}[strings.ToLower(m[2])]
		// "200.000" is 200 to some people and 200,000 to others.
		if n := math.Round(parseNumber(m[1]) * scale); n >= 1 && n < 1e15 && (m[2] != "" || !strings.Contains(m[1], ".")) {
			return int64(n), nil
		}
	}
	return 0, fmt.Errorf("is not a whole number above zero, such as %s", examples)
}

func parseMoney(value string) (float64, error) {
	if m := money.FindStringSubmatch(value); m != nil {
		if n := parseNumber(m[1]); n > 0 && n < 1e9 {
			return n, nil
		}
	}
	return 0, errors.New("is not an amount of US dollars above zero, such as $5 or 0.50")
}

// unitLengths gives each unit of time by its first letter.
var unitLengths = map[byte]time.Duration{'d': 24 * time.Hour, 'h': time.Hour, 'm': time.Minute, 's': time.Second}

var errNoDuration = errors.New("is not a duration with its unit, such as 90s, 45min or 1h30m")

func parseDuration(value string) (goal.Seconds, error) {
	const shortest, longest = time.Millisecond, 365 * 24 * time.Hour
	if leftOver := timePart.ReplaceAllString(value, ""); leftOver != "" {
		return 0, errNoDuration
	}
	seconds := 0.0
	for _, part := range timePart.FindAllStringSubmatch(strings.ToLower(value), -1) {
		unit := part[2]
		if !timeName.MatchString(unit) {
			return 0, errNoDuration
		}
		length := unitLengths[unit[0]]
		if unit == "ms" {
			length = time.Millisecond
		}
		seconds += parseNumber(part[1]) * length.Seconds()
	}
	if seconds < shortest.Seconds() || seconds > longest.Seconds() {
		return 0, errNoDuration
	}
	return goal.Seconds(seconds), nil
}
