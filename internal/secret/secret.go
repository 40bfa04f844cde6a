// Package secret replaces keys and passwords in text with labels.
//
// It recognises a secret by its value, which comes from a project's credential files, or by its shape, such as a known prefix.
// Mask text before you cut or escape it, where you can. Where a message was put together earlier,
// a secret is still found if it has been escaped, or if an ellipsis has replaced its end.
package secret

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
)

// A Masker hides the secrets of one goal. Any goroutine may use it. A nil Masker knows only the shapes.
type Masker struct {
	salt   string
	values atomic.Pointer[valueIndex]
	// spared holds the labels of the secrets that are left as they are.
	spared map[string]bool
}

// New returns a masker for the given values. salt keeps anyone who lacks it from testing a guess against a label.
func New(salt string, values []Value) *Masker {
	labels := map[string]string{}
	countIn := map[string]int{}
	for _, value := range values {
		if labels[value.Text] == "" {
			countIn[value.File]++
			labels[value.Text] = fmt.Sprintf("[secret %d from %s]", countIn[value.File], unsafeInLabel.ReplaceAllString(value.File, "-"))
		}
	}
	m := &Masker{salt: salt}
	m.values.Store(indexOf(labels))
	return m
}

// keyLike matches one word without spaces, quotes or brackets, which code would need.
var keyLike = regexp.MustCompile(`^[\w+/.~!@#$%^*-]+=*$`)

// Learn adds values for m to mask from now on. The worker may have written them in order to hide code or a sentence
// from the evaluator, so only words that look random are accepted.
func (m *Masker) Learn(values []Value) {
	if m == nil {
		return
	}
	var keys []string
	for _, value := range values {
		if keyLike.MatchString(value.Text) && looksRandom(value.Text) {
			keys = append(keys, value.Text)
		}
	}
	for {
		known := m.values.Load()
		if m.values.CompareAndSwap(known, known.with(keys, m.labelOf)) {
			return
		}
	}
}

// Except returns a masker that masks everything but the secrets in text. Use it for a reader who is meant to see that text.
func (m *Masker) Except(text string) *Masker {
	sparing := m.clone()
	sparing.spared = map[string]bool{}
	for _, s := range sparing.find(text, maxEscapeDepth) {
		sparing.spared[s.label] = s.label != cutLabel
	}
	return sparing
}

func (m *Masker) clone() *Masker {
	m = cmp.Or(m, &Masker{})
	cloned := &Masker{salt: m.salt}
	cloned.values.Store(m.values.Load())
	return cloned
}

// unsafeInLabel matches what JSON or Markdown would have to escape.
var unsafeInLabel = regexp.MustCompile(`[^\w./-]`)

// Label matches what a masker puts in a secret's place.
var Label = regexp.MustCompile(`\[secret (\d+ from [\w./-]+|[0-9a-f]{6})\]`)

// cutLabel replaces a secret whose end was cut off, because its start does not tell which secret it was.
const cutLabel = "[secret]"

// labelOf returns the label of a secret that was not given to [New]. The same secret and salt always give the same label.
func (m *Masker) labelOf(secret string) string {
	sum := sha256.Sum256([]byte(m.salt + secret))
	return fmt.Sprintf("[secret %x]", sum[:3])
}

// shellCode matches a value that would run a command, as it can in .envrc.
var shellCode = regexp.MustCompile(`\$\(.*\)|[;|&` + "`" + `].*\s|\s.*[;|&]`)

// MaskFile is [Masker.Mask] for a file's content. In a credential file it also hides the values that m does not know.
//
// Text that only looks like a label is marked. Otherwise a key that was overwritten with its label would seem unchanged.
func (m *Masker) MaskFile(path, content string) string {
	content = Label.ReplaceAllString(content, "[secret $1, as literal text]")
	if IsCredentialFile(path) {
		values := slices.DeleteFunc(valuesIn(path, []byte(content)), shellCode.MatchString)
		m = m.clone()
		m.values.Store(m.values.Load().with(values, m.labelOf))
	}
	return m.Mask(content)
}

// A span is the place of one secret in a text.
type span struct {
	start, end int
	label      string
}

// Mask returns text with a label in place of each secret. It keeps every line break, and takes time in proportion to the text.
func (m *Masker) Mask(text string) string {
	m = cmp.Or(m, &Masker{})
	spans := slices.DeleteFunc(m.find(text, maxEscapeDepth), func(s span) bool { return m.spared[s.label] })
	if len(spans) == 0 {
		return text
	}
	// Of two spans that begin together, the longer gives the label, or else the one that was found first.
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var masked strings.Builder
	done := 0
	for _, s := range spans {
		if s.start >= done {
			masked.WriteString(text[done:s.start])
			masked.WriteString(s.label)
		}
		done = max(done, s.end)
	}
	masked.WriteString(text[done:])
	return masked.String()
}

// maxEscapeDepth allows for a quoted string within the JSON of a tool call.
const maxEscapeDepth = 2

// find looks for secrets in text as it is, and as it is without up to depth layers of escapes.
func (m *Masker) find(text string, depth int) []span {
	spans := m.values.Load().find(text)
	for _, s := range findShapes(text) {
		s.label = m.labelOf(text[s.start:s.end])
		if isCut(text, s) {
			s.label = cutLabel
		}
		spans = append(spans, s)
	}
	if depth == 0 {
		return spans
	}
	plain := unescape(text)
	if len(plain.shifts) == 0 {
		return spans
	}
	inner := m.find(plain.text, depth-1)
	for i, s := range inner {
		inner[i].start = plain.original(s.start)
		inner[i].end = plain.original(s.end)
	}
	// The spans found after unescaping come first, so that a secret has the same label however it is escaped.
	return append(inner, spans...)
}
