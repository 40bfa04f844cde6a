package project

import (
	"regexp"
	"slices"
	"strings"
)

// A LineKind says what one line of a source file is.
type LineKind int

// The kinds of line.
const (
	Code     LineKind = iota // it begins outside a string, and holds more than comments
	Comment                  // it holds nothing but comments or a docstring
	InString                 // it begins inside a string
)

// A grammar is the part of a language's syntax that is needed to tell strings and comments from code.
type grammar struct {
	lineComment           string
	blockOpen, blockClose string
	quotes                []quote // the longest opening first
	// literal matches, at the start of a text, a token within which quotes and comment signs mean nothing.
	literal *regexp.Regexp
	// longString matches the opening of a string that chooses its own delimiter, as a heredoc does.
	// closer turns the first group of that match into the text that ends the string.
	longString *regexp.Regexp
	closer     func(group string) string
	// special holds every byte with which literal or longString can begin.
	special string
	// regexLiterals says that a slash where a value may begin opens a regular expression.
	regexLiterals bool
	// docstrings says that a long string which stands alone is a comment.
	docstrings bool
}

type quote struct {
	mark      string
	multiline bool
	raw       bool // a backslash escapes nothing
}

var (
	double      = quote{mark: `"`}
	single      = quote{mark: `'`}
	longDouble  = quote{mark: `"`, multiline: true}
	tripleQuote = quote{mark: `"""`, multiline: true}

	regexLiteral = re(`^/(\\.|\[(\\.|[^\]\\\n])*\]|[^/\\\n\[])+/`)
	heredocEnd   = func(word string) string { return word + "\n" }
)

// plainGrammar returns the grammar of a language that has the given comments and the usual strings.
func plainGrammar(lineComment, blockOpen, blockClose string) *grammar {
	return &grammar{lineComment: lineComment, blockOpen: blockOpen, blockClose: blockClose, quotes: []quote{tripleQuote, double, single}}
}

var (
	slashGrammar   = plainGrammar("//", "/*", "*/")
	hashGrammar    = plainGrammar("#", "", "")
	haskellGrammar = plainGrammar("--", "{-", "-}")

	goGrammar = &grammar{
		lineComment: "//", blockOpen: "/*", blockClose: "*/",
		quotes: []quote{double, single, {mark: "`", multiline: true, raw: true}},
	}
	javaScriptGrammar = &grammar{
		lineComment: "//", blockOpen: "/*", blockClose: "*/", regexLiterals: true,
		quotes: []quote{double, single, {mark: "`", multiline: true}},
	}
	pythonGrammar = &grammar{
		lineComment: "#", docstrings: true,
		quotes: []quote{tripleQuote, {mark: "'''", multiline: true}, double, single},
	}
	rustGrammar = &grammar{
		lineComment: "//", blockOpen: "/*", blockClose: "*/", quotes: []quote{longDouble},
		special: "'r", literal: re(`^'(\\.[^'\n]*|[^'\\])'`),
		longString: re(`^r(#*)"`), closer: func(hashes string) string { return `"` + hashes },
	}
	rubyGrammar = &grammar{
		lineComment: "#", blockOpen: "=begin", blockClose: "\n=end", regexLiterals: true,
		quotes:  []quote{longDouble, {mark: "'", multiline: true}},
		special: "<", longString: re(`^<<[-~]?['"]?([A-Z_]+)`), closer: heredocEnd,
	}
	shellGrammar = &grammar{
		lineComment: "#", quotes: []quote{longDouble, {mark: "'", multiline: true, raw: true}},
		special: `<\${`, literal: re(`^(\\.|\$\{?#|<<<)`),
		longString: re(`^<<-? ?['"\\]?([A-Za-z_]\w*)`), closer: heredocEnd,
	}
	perlGrammar = &grammar{
		lineComment: "#", blockOpen: "=pod", blockClose: "\n=cut", quotes: []quote{double, single},
		special: "<$", literal: re(`^\$#`), longString: re(`^<<~?['"]?([A-Z_]+)`), closer: heredocEnd,
	}
	phpGrammar = &grammar{
		lineComment: "//", blockOpen: "/*", blockClose: "*/", quotes: []quote{longDouble, {mark: "'", multiline: true}},
		special: "<#", literal: re(`^#.*`), longString: re(`^<<< ?['"]?(\w+)`), closer: func(word string) string { return word },
	}
	luaGrammar = &grammar{
		lineComment: "--", blockOpen: "--[[", blockClose: "]]", quotes: []quote{double, single},
		special: "[", longString: re(`^\[(=*)\[`), closer: func(level string) string { return "]" + level + "]" },
	}
)

// Classify gives the kind of each line of a source file. If the file ends
// inside a string or a comment, then it was misread or is broken. Every line is
// then [InString], so that no line is passed over and none equals a line of code.
func (l *Language) Classify(content string) []LineKind {
	// The last line break lets every line comment and heredoc end alike.
	lex := lexer{grammar: l.grammar, text: strings.ReplaceAll(content, "\r\n", "\n") + "\n"}
	lex.kinds = slices.Repeat([]LineKind{Comment}, strings.Count(lex.text, "\n")+1)
	for lex.at < len(lex.text) {
		if !lex.step() {
			return slices.Repeat([]LineKind{InString}, len(lex.kinds))
		}
	}
	return lex.kinds
}

// codeOf returns text with spaces in place of its comments and strings. It returns false if one of them never ends,
// or if a comment opens inside another, since languages differ on where that ends.
func (g *grammar) codeOf(text string) (code string, ok bool) {
	lex := lexer{grammar: g, text: text + "\n", kinds: make([]LineKind, strings.Count(text, "\n")+2)}
	blanked := []byte(lex.text)
	for lex.at < len(lex.text) {
		start := lex.at
		if !lex.step() {
			return "", false
		}
		token := lex.text[start:lex.at]
		if inside, isComment := strings.CutPrefix(token, g.blockOpen); isComment && strings.Contains(inside, g.blockOpen) {
			return "", false
		}
		if len(token) > 1 {
			copy(blanked[start:], strings.Repeat(" ", len(token)))
		}
	}
	return string(blanked[:len(text)]), true
}

type lexer struct {
	*grammar
	text  string
	at    int
	line  int
	kinds []LineKind
	depth int  // of brackets
	last  byte // the last byte of code
}

// step reads one token. It returns false if the token never ends.
func (l *lexer) step() bool {
	rest := l.text[l.at:]
	switch first := rest[0]; {
	case first == '\n':
		l.skip(1)
	case first == ' ', first == '\t':
		l.at++
	case l.blockOpen != "" && strings.HasPrefix(rest, l.blockOpen):
		end := endOf(rest, len(l.blockOpen), l.blockClose, true)
		l.skip(max(end, 0))
		return end > 0
	case l.lineComment != "" && strings.HasPrefix(rest, l.lineComment):
		l.at += strings.IndexByte(rest, '\n')
	default:
		return l.stepInCode(rest)
	}
	return true
}

func (l *lexer) stepInCode(rest string) bool {
	if strings.IndexByte(l.special, rest[0]) >= 0 {
		if length := len(l.literalAt(rest)); length > 0 {
			l.consumeCode(length)
			return true
		}
		if opening := l.longString.FindStringSubmatch(rest); opening != nil {
			return l.consumeString(endOf(rest, len(opening[0]), l.closer(opening[1]), true))
		}
	}
	for _, q := range l.quotes {
		if strings.HasPrefix(rest, q.mark) {
			return l.stepInQuotes(rest, q)
		}
	}
	const beforeValue = "(,=:[!&|?{};~>"
	if rest[0] == '/' && l.regexLiterals && strings.IndexByte(beforeValue, l.last) >= 0 {
		l.consumeCode(max(len(regexLiteral.FindString(rest)), 1))
		return true
	}
	switch rest[0] {
	case '(', '[', '{':
		l.depth++
	case ')', ']', '}':
		l.depth--
	}
	l.consumeCode(1)
	return true
}

func (l *lexer) literalAt(rest string) string {
	if l.literal == nil {
		return ""
	}
	return l.literal.FindString(rest)
}

func (l *lexer) stepInQuotes(rest string, q quote) bool {
	if !q.multiline {
		rest = rest[:strings.IndexByte(rest, '\n')]
	}
	end := endOf(rest, len(q.mark), q.mark, q.raw)
	if end < 0 && !q.multiline {
		// It is an apostrophe in text, as in JSX.
		l.consumeCode(1)
		return true
	}
	standsAlone := l.kinds[l.line] == Comment && l.depth == 0 && l.last != '\\'
	if end > 0 && l.docstrings && q.multiline && standsAlone && !strings.Contains(rest[:end], ">>>") {
		l.skip(end)
		return true
	}
	return l.consumeString(end)
}

// endOf returns the position after the first closer at or after from, or -1.
func endOf(text string, from int, closer string, raw bool) int {
	for i := from; i < len(text); i++ {
		if text[i] == '\\' && !raw {
			i++
		} else if text[i] == closer[0] && strings.HasPrefix(text[i:], closer) {
			return i + len(closer)
		}
	}
	return -1
}

func (l *lexer) skip(length int) {
	l.line += strings.Count(l.text[l.at:l.at+length], "\n")
	l.at += length
}

func (l *lexer) consumeCode(length int) {
	if l.kinds[l.line] == Comment {
		l.kinds[l.line] = Code
	}
	l.at += length
	l.last = l.text[l.at-1]
}

// consumeString moves past a string of the given length. A negative length means that the string never ends, and it returns false.
func (l *lexer) consumeString(length int) bool {
	if length < 0 {
		return false
	}
	// A heredoc ends with its line break, which is not part of it.
	length = len(strings.TrimSuffix(l.text[l.at:l.at+length], "\n"))
	l.consumeCode(1)
	first := l.line
	l.skip(length - 1)
	for line := first + 1; line <= l.line; line++ {
		l.kinds[line] = InString
	}
	l.last = '"'
	return true
}
