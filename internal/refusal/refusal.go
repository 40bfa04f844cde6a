// Package refusal holds the error that is written for the user or a model to read.
package refusal

import (
	"fmt"
	"unicode/utf8"

	"pi-goal/internal/text"
)

// An Error says in whole sentences why a request has changed nothing, and what to do instead.
type Error string

func (e Error) Error() string { return string(e) }

// Errorf formats an [Error].
func Errorf(format string, args ...any) error { return Error(fmt.Sprintf(format, args...)) }

// MaxText is the limit for a command, a note or a criterion, in characters.
const MaxText = 4_000

// IfTooLong refuses a value of more than limit characters. what names the value in the refusal.
func IfTooLong(what, value string, limit int) error {
	if n := utf8.RuneCountInString(value); n > limit {
		return Errorf("%s has %d characters; the limit is %s.", what, n, text.Grouped(int64(limit)))
	}
	return nil
}
