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
	"pi-goal/internal/number"
)

// A valueKind says how a flag's value is typed.
type valueKind struct {
	// placeholder stands for the value in help and in advice.
	placeholder string
	// unit matches a further word that belongs to the value, as in "90 min". It may be nil.
	unit *regexp.Regexp
	// completion names a list of the host's from which the value can be completed.
	completion string
}

var (
	// noValue is the kind of a switch. It can still be turned off, as in --auto=false.
	noValue       = &valueKind{}
	commandValue  = &valueKind{placeholder: "CMD"}
	globValue     = &valueKind{placeholder: "GLOB"}
	revisionValue = &valueKind{placeholder: "REF"}
	modelValue    = &valueKind{placeholder: "PROVIDER/MODEL", completion: "models"}
	// textValue needs quotes if it has several words. Without quotes, proseValue is everything up to the next flag.
	textValue  = &valueKind{placeholder: "TEXT"}
	proseValue = &valueKind{placeholder: "TEXT"}

	roundsValue   = &valueKind{placeholder: "N", unit: regexp.MustCompile(`(?i)^rounds$`)}
	tokensValue   = &valueKind{placeholder: "N", unit: regexp.MustCompile(`(?i)^(k|m|mil|mio|thousand|million|billion|000|tokens)$`)}
	moneyValue    = &valueKind{placeholder: "USD", unit: regexp.MustCompile(`(?i)^(\p{Sc}|usd|eur|gbp|dollars?|bucks?|euros?|pounds?|cents?)$`)}
	durationValue = &valueKind{placeholder: "DURATION", unit: regexp.MustCompile(`(?i)^(` + timeUnits + `|\d+(m|mins?|s|secs?))$`)}
	// A target takes no unit. One is read with it all the same, so that it is refused and does not begin the objective.
	targetValue = &valueKind{placeholder: "N", unit: regexp.MustCompile(`^([%x×]|000|[nuµμm]?s(/op)?|[kKMG]i?B|[kKM])$`)}
)

// A parser reads a flag's value. Its error completes a sentence that begins with the flag and the value.
type parser[T any] func(value string) (T, error)

const digits = `(` + number.Digits + `)`

const timeUnits = `(ms|d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?)`

var (
	count    = regexp.MustCompile(`(?i)^` + digits + ` ?(k|m|thousand|million)?$`)
	money    = regexp.MustCompile(`(?i)^(?:\$|usd ?|us\$)?` + digits + ` ?(?:\$|usd|(?:us )?dollars?|bucks?)?$`)
	timePart = regexp.MustCompile(`(?i)` + digits + ` ?` + `([a-z]+) ?`)
	timeName = regexp.MustCompile(`(?i)^` + timeUnits + `$`)

	// A word such as "30" continues a value only if a unit follows it, as in "1h 30 min" and "1 US dollar".
	beforeUnit = regexp.MustCompile(`(?i)^(\d+|us|and)$`)
)

func isNone(value string) bool {
	return slices.Contains([]string{"none", "off", "unlimited"}, strings.ToLower(value))
}

// orNone returns a parser that also accepts a word such as "none", for the zero value.
func orNone[T any](parse parser[T]) parser[T] {
	return func(value string) (zero T, err error) {
		if isNone(value) {
			return zero, nil
		}
		return parse(value)
	}
}

func asTyped(value string) (string, error) { return value, nil }

// parseRevision accepts only "none" for no revision, because a branch may be called "off".
func parseRevision(value string) (string, error) {
	if strings.EqualFold(value, "none") {
		return "", nil
	}
	return value, nil
}

// parseNumber reads what [digits] has matched. A number that is too large becomes infinite, which the caller must refuse.
func parseNumber(matched string) float64 {
	quantity, _ := number.Parse(matched)
	return quantity.Value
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

func parseNegatedSwitch(value string) (bool, error) {
	on, err := parseSwitch(value)
	return !on, err
}

func parseRounds(value string) (int, error) {
	rounds, err := parseCount(value, "10")
	return int(rounds), err
}

func parseTokens(value string) (int64, error) { return parseCount(value, "200K, 1.5M or 200,000") }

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
