package slash

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"pi-goal/internal/refusal"
)

// A scanner takes words and flags off the front of a text.
type scanner struct {
	rest       string
	givenFlags []givenFlag
	flagsEnded bool // the scanner has read --, after which nothing is a flag
}

func (s *scanner) skipSpace() { s.rest = strings.TrimLeftFunc(s.rest, unicode.IsSpace) }

func (s *scanner) peek() string {
	s.skipSpace()
	if end := strings.IndexFunc(s.rest, unicode.IsSpace); end >= 0 {
		return s.rest[:end]
	}
	return s.rest
}

func (s *scanner) word() string {
	word := s.peek()
	s.rest = s.rest[len(word):]
	return word
}

// flagName also accepts the dashes that a phone or a word processor makes of two hyphens.
var flagName = regexp.MustCompile(`^(--|—|–)([A-Za-z][\w-]*)(=|$)`)

// readFlags reads flags until something else comes.
func (s *scanner) readFlags() error {
	for {
		word := s.peek()
		if word == "--" {
			s.flagsEnded = true
			s.word()
			return nil
		}
		match := flagName.FindStringSubmatch(word)
		if match == nil || verbOf(word) == Help {
			return nil
		}
		name := "--" + match[2]
		f := findFlag(name)
		if f == nil && !strings.HasPrefix(word, "--") {
			// A word after a dash is ordinary prose.
			return nil
		}
		s.rest = s.rest[len(match[0]):]
		if f == nil {
			return unknownFlag(name)
		}
		next := givenFlag{flag: f}
		start := s.rest
		attached := strings.HasSuffix(match[0], "=")
		if f.takes != noValue || attached {
			var err error
			if next.value, next.isDelimited, err = s.value(f, attached); err != nil {
				return err
			}
		}
		if f.takes == proseValue && !next.isDelimited {
			next.value = s.prose(start)
		}
		s.givenFlags = append(s.givenFlags, next)
	}
}

func unknownFlag(name string) error {
	var names []string
	for _, known := range flags {
		names = append(names, known.name)
	}
	return refusal.Error(fmt.Sprintf("There is no flag %.60s. Did you mean %s? "+
		"For an objective that begins this way, write /goal -- <objective>.", name, Nearest(name, names, 1)[0]))
}

// closingQuotes gives, for each opening quote, the quotes that may close it. The first is the usual one.
var closingQuotes = map[rune]string{'"': `"`, '\'': "'", '`': "`", '“': `”"`, '”': "”", '„': "“”", '‘': "’'", '’': "’", '«': "»"}

// value reads a flag's value. attached says that an equals sign comes right before it.
func (s *scanner) value(f *flag, attached bool) (value string, isDelimited bool, err error) {
	detached := attached && s.rest != strings.TrimLeftFunc(s.rest, unicode.IsSpace)
	next := s.peek()
	if f.takes == proseValue && next == "--" {
		s.word()
		value, s.rest, s.flagsEnded = strings.TrimSpace(s.rest), "", true
		return value, true, nil
	}
	if next == "" || detached || next == "--" || flagName.MatchString(next) {
		return "", false, refusal.Errorf("%s needs a value: %[1]s %s.", f.name, f.takes.placeholder)
	}
	if opening, size := utf8.DecodeRuneInString(s.rest); closingQuotes[opening] != "" {
		value, err = s.quoted(f, opening, s.rest[size:])
		return value, true, err
	}
	words := []string{s.word()}
	for f.takes.unit != nil && s.hasUnit(f.takes.unit) {
		words = append(words, s.word())
	}
	return strings.Join(words, " "), false, nil
}

// hasUnit reports whether the next words are a unit, or lead up to one.
func (s *scanner) hasUnit(unit *regexp.Regexp) bool {
	const longest = 3 // words, as in "and 30 minutes"
	ahead := scanner{rest: s.rest}
	for range longest {
		word := ahead.word()
		if unit.MatchString(trimPunctuation(word)) {
			return true
		}
		if !beforeUnit.MatchString(word) {
			break
		}
	}
	return false
}

// prose returns all up to its first word that is meant as a flag, and moves the scanner to that word.
func (s *scanner) prose(all string) string {
	s.rest = ""
	for _, found := range findStrays(all) {
		ahead := scanner{rest: all[found.start:]}
		previous, _ := utf8.DecodeLastRuneInString(all[:found.start])
		if found.isMeantAsFlag && unicode.IsSpace(previous) && flagName.MatchString(ahead.peek()) {
			s.rest = ahead.rest
			break
		}
	}
	return strings.TrimSpace(strings.TrimSuffix(all, s.rest))
}

// quoted reads up to a closing quote that ends a word, so that an apostrophe within one is kept.
func (s *scanner) quoted(f *flag, opening rune, body string) (string, error) {
	previous := opening
	var closing string
	// Another kind of quote closes the value only if the usual one is missing.
	if first, _ := utf8.DecodeRuneInString(closingQuotes[opening]); strings.ContainsRune(body, first) {
		closing = string(first)
	} else {
		closing = closingQuotes[opening]
	}
	for i, r := range body {
		escaped := opening == '"' && previous == '\\'
		if strings.ContainsRune(closing, r) && !escaped {
			after := body[i+utf8.RuneLen(r):]
			if next, _ := utf8.DecodeRuneInString(after); after == "" || unicode.IsSpace(next) {
				s.rest = after
				body = body[:i]
				if opening == '"' {
					body = strings.ReplaceAll(body, `\"`, `"`)
				}
				return strings.TrimSpace(body), nil
			}
			if r == opening && (r == '"' || unicode.IsSpace(previous)) {
				return "", refusal.Errorf("The value of %s has a %c inside its own quotes. Put the other kind of quote around it, and a space after it.", f.name, r)
			}
		}
		previous = r
	}
	return "", refusal.Errorf("The value of %s opens with %c, which is never closed.", f.name, opening)
}
