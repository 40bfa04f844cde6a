// Package secret replaces keys and passwords in text with labels.
//
// It knows a secret by its value, which comes from a project's credential files, or by its shape.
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
)

// A Masker hides the secrets of one goal. Any goroutine may use it. A nil Masker knows only the shapes.
type Masker struct {
	salt   string
	values valueIndex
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
	return &Masker{salt: salt, values: indexOf(labels)}
}

// unsafeInLabel matches what JSON or Markdown would have to escape.
var unsafeInLabel = regexp.MustCompile(`[^\w./-]`)

// Label matches what a masker puts in a secret's place.
var Label = regexp.MustCompile(`\[secret (\d+ from [\w./-]+|[0-9a-f]{6})\]`)

// cutLabel stands for the start of a secret, which does not tell which one it was.
const cutLabel = "[secret]"

// labelOf names a secret that has no number. It is the same for as long as the salt is.
func (m *Masker) labelOf(secret string) string {
	sum := sha256.Sum256([]byte(m.salt + secret))
	return fmt.Sprintf("[secret %x]", sum[:3])
}

// For returns the masker for one file's content. In a credential file, that also hides the values which
// have been written there since the start. They are hidden nowhere else, so a worker cannot add words to hide.
func (m *Masker) For(path string, content []byte) *Masker {
	if !MayHoldValues(path) || isTemplate(path) {
		return m
	}
	m = cmp.Or(m, &Masker{})
	labels := map[string]string{}
	for _, value := range valuesIn(path, content) {
		labels[value] = m.labelOf(value)
	}
	for _, known := range m.values.sorted {
		labels[known.text] = known.label
	}
	return &Masker{salt: m.salt, values: indexOf(labels)}
}

// A span is the place of one secret in a text.
type span struct {
	start, end int
	label      string
}

// Mask returns text with a label in place of each secret. It keeps every line break, and takes time in proportion to the text.
func (m *Masker) Mask(text string) string {
	spans := cmp.Or(m, &Masker{}).find(text, maxEscapeDepth)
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
	spans := m.values.find(text)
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
	// These come first, so that a secret has the same label however it is escaped.
	return append(inner, spans...)
}
