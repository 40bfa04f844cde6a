// Package number reads numbers as tools print them, and writes them for people.
package number

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Quantity is a number with its unit.
type Quantity struct {
	Value float64
	// Unit is the word or the percent sign after the number. It may be empty.
	Unit string
}

// Each of these errors completes a sentence whose subject is the line that was read.
var (
	errNone    = errors.New("holds no number")
	errSeveral = errors.New("holds more than one number")
	errUnclear = errors.New("holds digits that are not one plain number")
)

// Digits is the pattern of a number without a sign or an exponent. Put it in a group, because it has alternatives.
// A comma or an underscore may only separate thousands, so "1,5" is refused instead of guessed at.
const Digits = `(?:[1-9]\d{0,2}(?:[,_]\d{3})+|\d+)(?:\.\d+)?|\.\d+`

var (
	// token matches a name such as p95 or Parse-8, whose digits are not a number, or else digits with all that is attached to them.
	token   = regexp.MustCompile(`[A-Za-z_][\w-]*(?:\.\w+)*|[-+]?\.?\d(?:[eE][-+]\d|[.,_-]*[\dA-Za-zµμ])*`)
	numeral = regexp.MustCompile(`^([-+]?(?:` + Digits + `)(?:[eE][-+]?\d+)?)([A-Za-zµμ]*)$`)
	// leaders matches the dots that lead from a label to its number.
	leaders   = regexp.MustCompile(`\.{2,}`)
	unitAfter = regexp.MustCompile(`^[ \t]*([%×]|[A-Za-zµμ]+)`)

	minusSigns = strings.NewReplacer("\u2212", "-", "\u2013", "-")
	separators = strings.NewReplacer(",", "", "_", "")
)

// Find returns the only number in a line.
func Find(line string) (Quantity, error) {
	line = leaders.ReplaceAllString(minusSigns.Replace(line), " ")
	numbers := slices.DeleteFunc(token.FindAllStringIndex(line, -1), func(at []int) bool {
		return !strings.ContainsRune("0123456789+-.", rune(line[at[0]]))
	})
	switch {
	case len(numbers) == 0:
		return Quantity{}, errNone
	case len(numbers) > 1:
		return Quantity{}, errSeveral
	}
	quantity, isPlain := Parse(line[numbers[0][0]:numbers[0][1]])
	if !isPlain {
		return Quantity{}, errUnclear
	}
	if after := unitAfter.FindStringSubmatch(line[numbers[0][1]:]); after != nil && quantity.Unit == "" {
		quantity.Unit = after[1]
	}
	return quantity, nil
}

// Parse reads a word that is only a number, optionally followed by the letters of a unit.
func Parse(word string) (_ Quantity, ok bool) {
	parts := numeral.FindStringSubmatch(minusSigns.Replace(word))
	if parts == nil {
		return Quantity{}, false
	}
	isHexadecimal := parts[1] == "0" && len(parts[2]) > 1 && strings.EqualFold(parts[2][:1], "x")
	value, err := strconv.ParseFloat(separators.Replace(parts[1]), 64)
	return Quantity{Value: value, Unit: parts[2]}, err == nil && !isHexadecimal
}

// Median returns the middle value, or the higher of the two middle ones. So it is always one of the values.
func Median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// Times multiplies two numbers and rounds off the floating-point error, so that 1.1 times 100 is exactly 110.
func Times(a, b float64) float64 {
	const digits = 14
	// What FormatFloat writes can always be read.
	product, _ := strconv.ParseFloat(strconv.FormatFloat(a*b, 'e', digits, 64), 64)
	return product
}

// Format writes all of a number's digits, so that two values which differ never look the same.
func Format(value float64) string {
	const tiny, huge = 1e-6, 1e15
	switch size := math.Abs(value); {
	case size == 0:
		return "0"
	case size < tiny || size >= huge:
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// List writes values with commas between them.
func List(values []float64) string {
	written := make([]string, len(values))
	for i, value := range values {
		written[i] = Format(value)
	}
	return strings.Join(written, ", ")
}
