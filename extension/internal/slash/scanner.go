package slash

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"pi-goal/goal"
)

// A scanner takes words and flags off the front of a text.
type scanner struct {
	rest     string
	settings []setting
	closed   bool // by --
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

// flags reads flags until something else comes.
func (s *scanner) flags() error {
	for {
		word := s.peek()
		if word == "--" {
			s.closed = true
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
		next := setting{flag: f}
		attached := strings.HasSuffix(match[0], "=")
		if f.Value != "" || attached {
			var err error
			if next.value, err = s.value(f, attached); err != nil {
				return err
			}
		}
		s.settings = append(s.settings, next)
	}
}

func unknownFlag(name string) error {
	var names []string
	for _, known := range flags {
		names = append(names, known.Name)
	}
	return goal.Refusal(fmt.Sprintf("There is no flag %.60s. Did you mean %s? "+
		"For an objective that begins this way, write /goal -- <objective>.", name, Nearest(name, names, 1)[0]))
}

// closers gives, for each opening quote, the quotes that may close it.
var closers = map[rune]string{'"': `"`, '\'': "'", '`': "`", '“': `”"`, '”': "”", '„': "“”", '‘': "’'", '’': "’", '«': "»"}

func (s *scanner) value(f *flag, attached bool) (string, error) {
	detached := attached && s.rest != strings.TrimLeftFunc(s.rest, unicode.IsSpace)
	if next := s.peek(); next == "" || detached || next == "--" || flagName.MatchString(next) {
		return "", goal.Refusal(fmt.Sprintf("%s needs a value: %[1]s %s.", f.Name, f.Value))
	}
	if opening, size := utf8.DecodeRuneInString(s.rest); closers[opening] != "" {
		return s.quoted(f, opening, s.rest[size:])
	}
	start := s.rest
	s.word()
	for f.unit != nil && f.unit.MatchString(s.peek()) {
		s.word()
	}
	for f.isProse && s.rest != "" {
		if m := flagName.FindStringSubmatch(s.peek()); m != nil && findFlag("--"+m[2]) != nil {
			break
		}
		s.word()
	}
	value := strings.TrimSpace(start[:len(start)-len(s.rest)])
	if f.unit != nil {
		value = strings.Join(strings.Fields(value), " ")
	}
	return value, nil
}

// quoted reads up to a closing quote that ends a word, so that an apostrophe within one is kept.
func (s *scanner) quoted(f *flag, opening rune, body string) (string, error) {
	previous := opening
	var closing string
	// A straight quote closes a curly one only where no curly one does.
	if first, _ := utf8.DecodeRuneInString(closers[opening]); strings.ContainsRune(body, first) {
		closing = string(first)
	} else {
		closing = closers[opening]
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
				return "", goal.Refusal(fmt.Sprintf("The value of %s has a %c inside its own quotes. Put the other kind of quote around it, and a space after it.", f.Name, r))
			}
		}
		previous = r
	}
	return "", goal.Refusal(fmt.Sprintf("The value of %s opens with %c, which is never closed.", f.Name, opening))
}
