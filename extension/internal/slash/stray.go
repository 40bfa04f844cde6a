package slash

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"pi-goal/goal"
	"pi-goal/internal/refusal"
)

// This file finds flags that were typed inside an objective, where they have no effect.

// A stray is one of /goal's flags that was found inside a text.
type stray struct {
	givenFlag
	// The flag and what may be its value are at text[start:end].
	start, end int
	// isMeantAsFlag says that it stands at either end of the text, or sets a limit. Otherwise the text probably only mentions it.
	isMeantAsFlag bool
}

var (
	codeSpan = regexp.MustCompile("(?s)```.*?```|``.*?``|`[^`]*`")
	// A single dash right after a letter is a hyphen, as in "low-cost".
	flagInText = regexp.MustCompile(`(?:(?:^|[^\w\p{Pd}−])([\p{Pd}−]+)|(--))([A-Za-z]\w*(?:\p{Pd}\w+)*)`)
	anyDash    = regexp.MustCompile(`\p{Pd}`)
	// A flag that follows an article, or is followed by one of these words, is being talked about.
	article   = regexp.MustCompile(`(?i)\b(an?|the|its|new)\s+$`)
	aboutFlag = regexp.MustCompile(`(?i)^(flags?|options?|switch|arguments?|parameters?|mode|support|pass(es)?|fails?|works?|succeeds?)$`)
)

// findStrays lists the flags in a text, in order. It skips those between backticks.
func findStrays(prose string) []stray {
	masked := codeSpan.ReplaceAllStringFunc(prose, func(code string) string { return strings.Repeat("x", len(code)) })
	var all []stray
	for _, at := range flagInText.FindAllStringSubmatchIndex(masked, -1) {
		if f := findFlag("--" + anyDash.ReplaceAllString(masked[at[6]:at[7]], "-")); f != nil {
			all = append(all, stray{givenFlag: givenFlag{flag: f}, start: max(at[2], at[4]), end: at[1]})
		}
	}
	// A flag also counts as being at the end if only other such flags follow it, so the flags are read from the last to the first.
	next, nextIsMeant := len(prose), true
	for i := range slices.Backward(all) {
		s := &all[i]
		s.readValue(prose[:s.start], prose[s.end:next])
		isAtEnd := nextIsMeant && !hasWords(prose[s.end:next])
		s.isMeantAsFlag = isAtEnd || s.setsLimit()
		next, nextIsMeant = s.start, s.isMeantAsFlag
	}
	// Likewise, a flag counts as being at the start if only other flags come before it.
	for i, from := 0, 0; i < len(all) && !hasWords(prose[from:all[i].start]); i++ {
		all[i].isMeantAsFlag, from = true, all[i].end
	}
	return all
}

func hasWords(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

var (
	// The dots of "./..." and "ruff check ." belong to the command.
	punctuationAtEnd = regexp.MustCompile(`([^\s./])[.,;:!?…)\]”’»。，、；！？）]+$`)
	quoteAtEnd       = regexp.MustCompile("([\"'`”’»])[.,;!?)。]+\\s*$")
	// amount matches a number that a closing mark or prose follows without a space.
	amount = regexp.MustCompile(`^(\$?\d[\w.$]*)(["'*]|[^\x00-\x7f\p{Sc}])`)
)

// trimPunctuation removes the punctuation that follows a value at the end of a sentence.
func trimPunctuation(value string) string { return punctuationAtEnd.ReplaceAllString(value, "$1") }

// readValue takes the flag's value from the text that follows it, if that reads as one.
func (s *stray) readValue(before, after string) {
	const lookBehind = 16 // bytes, enough for an article
	rest := strings.TrimLeft(after, "=: \t")
	if s.takes == noValue && !strings.HasPrefix(after, "=") {
		return
	}
	// The scanner accepts a closing quote only at the end of a word, so punctuation after it is cut off first.
	words := scanner{rest: rest}
	if at := quoteAtEnd.FindStringSubmatchIndex(rest); at != nil {
		words.rest = rest[:at[3]]
	}
	readable := len(words.rest)
	value, isQuoted, err := words.value(s.flag, false)
	if err != nil {
		return
	}
	length := readable - len(words.rest)
	if !isQuoted {
		if s.takes == commandValue && knownProgram.MatchString(value) {
			value, _, _ = strings.Cut(strings.TrimSpace(rest), "\n")
			length = strings.Index(rest, value) + len(value)
		}
		value = trimPunctuation(value)
		if number := amount.FindStringSubmatch(value); s.limitsSpend && number != nil {
			value, length = number[1], strings.Index(rest, number[1])+len(number[1])
		}
		isTalkedAbout := aboutFlag.MatchString(value) || article.MatchString(before[max(len(before)-lookBehind, 0):])
		if isTalkedAbout && !(stray{givenFlag: givenFlag{flag: s.flag, value: value}}).setsLimit() {
			return
		}
	}
	s.value, s.isDelimited = strings.TrimSpace(value), isQuoted
	s.end += len(after) - len(rest) + length
}

// setsLimit reports whether the flag is a budget or the like, with a value that begins as a valid one.
func (s stray) setsLimit() bool {
	isValid := func(value string) bool { return s.set(new(goal.Contract), value) == nil }
	first, _, _ := strings.Cut(s.value, " ")
	return s.limitsSpend && (isValid(s.value) || isValid(first))
}

// checkStrays refuses the objective if one of the flags in it was meant as a flag.
// Otherwise it returns a warning that names them, which is empty or a whole line.
func (o objectiveCommand) checkStrays(found []stray) (warning string, err error) {
	var meant []givenFlag
	var without strings.Builder
	from := 0
	for _, s := range found {
		if s.isMeantAsFlag {
			meant = append(meant, s.givenFlag)
			without.WriteString(strings.TrimRight(o.objective[from:s.start], " \t("))
			from = s.end
		}
	}
	if len(meant) > 0 {
		rest := strings.Trim(without.String()+o.objective[from:], " \t\r\n,;:.")
		return "", refusal.Error(fmt.Sprintf("The objective has %s in it, but flags come first.\nAs a flag: %s\nAs text:   %s",
			namesOf(meant), o.command(inAdvice(rest), meant...), o.command("-- "+inAdvice(o.objective))))
	}
	if len(found) == 0 {
		return "", nil
	}
	var all []givenFlag
	for _, s := range found {
		all = append(all, s.givenFlag)
	}
	return fmt.Sprintf("In the objective, %s was read as text. Flags come first.\n", namesOf(all)), nil
}

// namesOf lists the names of the flags, each once.
func namesOf(givenFlags []givenFlag) string {
	var names []string
	for _, s := range givenFlags {
		if !slices.Contains(names, s.name) {
			names = append(names, s.name)
		}
	}
	return strings.Join(names, ", ")
}

// CheckRewording treats an objective that comes from an editor as [Parse] treats one that is typed.
// Flags that the old objective already held have been accepted as text, and are not refused now.
func CheckRewording(old, objective string) (warning string, err error) {
	if err := checkSize(objective); err != nil {
		return "", err
	}
	had := findStrays(old)
	added := slices.DeleteFunc(findStrays(objective), func(s stray) bool {
		return slices.ContainsFunc(had, func(h stray) bool { return h.flag == s.flag && (h.value == s.value || !s.setsLimit()) })
	})
	return objectiveCommand{objective: objective, verb: Edit}.checkStrays(added)
}
