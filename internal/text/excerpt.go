package text

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// reportsFailure matches a word with which programs of all kinds report a failure, or a line that begins with an exception's name.
// A word that is part of a path or a name does not match.
var reportsFailure = regexp.MustCompile(`(?m)(?:^|[\s\[(])` +
	`(?:FAIL(?:ED|URE)?|ERROR|FATAL|not ok|[✗✘✖×]|(?i:fail(?:ed|ure)?|error|panic|fatal):|Traceback|[Aa]ssertion)(?:$|[\s\]):!])` +
	`|^[ \t]*[\w.]+(?:Error|Exception)[ :]`)

// Excerpt returns about limit characters of a failed command's output. It keeps the end, but that may be only a table of coverage.
// So if the first line that reports a failure comes earlier, half of the limit goes to the text that begins there.
func Excerpt(output string, limit int) string {
	end := Tail(output, limit)
	if end == output {
		return output
	}
	at := reportsFailure.FindStringIndex(output)
	if at == nil {
		return end
	}
	// The match may begin with the line break before its line.
	lineStart := strings.LastIndex(output[:at[0]+1], "\n") + 1
	fromFailure := output[lineStart:]
	if utf8.RuneCountInString(fromFailure) <= limit {
		return end
	}
	// The result keeps within the limit, so that a second cut to the same size changes nothing.
	const lineBreakAndEllipsis = 2
	return Head(fromFailure, limit/2) + "\n" + Tail(output, limit/2-lineBreakAndEllipsis)
}
