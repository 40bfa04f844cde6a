package plan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pi-goal/internal/text"
)

// OnlyMarksProgress reports whether every item of a plan still says what it did.
// Striking one through is no such mark, as it may mean that the item is dropped.
func OnlyMarksProgress(name string, before, after []byte) bool {
	old, _ := text.Decode(before)
	now, _ := text.Decode(after)
	if IsJSON(name) && isReadableJSON(old) && isReadableJSON(now) {
		return keepsItems(gjson.Parse(old), gjson.Parse(now))
	}
	return slices.Equal(wordsOf(old), wordsOf(now))
}

// progressMark matches the ways in which an item of a plan is marked as open or done.
var progressMark = regexp.MustCompile(`(?m)\[[ xX✓✔~/-]?\]|[✅✓✔☑☐⬜]\x{FE0F}?|(?i:[(\[](done|todo|completed?)[)\]]|[-–—:] *(done|todo)\s*$)`)

func wordsOf(plan string) []string { return strings.Fields(progressMark.ReplaceAllString(plan, "")) }

func isReadableJSON(plan string) bool {
	// gjson recurses once for each level.
	const maxBrackets = 50_000
	return strings.Count(plan, "[")+strings.Count(plan, "{") < maxBrackets && gjson.Valid(plan)
}

var (
	progressKey = regexp.MustCompile(`(?i)^(status|state|notes?|progress|id)$|updated|modified|completed`)
	droppedWord = regexp.MustCompile(`(?i)^(cancell?ed|deferred|skip(ped)?|won'?t.?(do|fix)|dropped)$`)
)

// keepsItems reports whether a JSON plan has lost none of its sentences, and has called off no more items than before.
func keepsItems(before, after gjson.Result) bool {
	old := tally{sentences: map[string]int{}}
	old.add("", before)
	now := tally{sentences: map[string]int{}}
	now.add("", after)
	for sentence, count := range old.sentences {
		if now.sentences[sentence] < count {
			return false
		}
	}
	return now.dropped <= old.dropped
}

// A tally counts what a JSON plan says.
type tally struct {
	sentences map[string]int // each with the key that it stands under
	dropped   int            // the items that are called off
}

func (t *tally) add(key string, value gjson.Result) {
	switch {
	case value.IsObject():
		for member, inner := range value.Map() {
			t.add(member, inner)
		}
	case value.IsArray():
		for _, inner := range value.Array() {
			t.add(key, inner)
		}
	case value.Type == gjson.True && droppedWord.MatchString(key), droppedWord.MatchString(value.Str):
		t.dropped++
	case value.Str != "" && !progressKey.MatchString(key):
		t.sentences[key+": "+value.Str]++
	}
}

// Diff lists the lines that a plan has lost, each after "- ", and then those that it has gained, each after "+ ".
// A line whose only change is a mark of progress is not among them.
func Diff(before, after []byte) string {
	old, _ := text.Decode(before)
	now, _ := text.Decode(after)
	return strings.Join(slices.Concat(linesOnlyIn(old, now, "- "), linesOnlyIn(now, old, "+ ")), "\n")
}

func linesOnlyIn(plan, other, prefix string) []string {
	key := func(line string) string { return strings.Join(wordsOf(line), " ") }
	unmatched := map[string]int{}
	for line := range strings.Lines(text.Plain(other)) {
		unmatched[key(line)]++
	}
	var lines []string
	for line := range strings.Lines(text.Plain(plan)) {
		unmatched[key(line)]--
		if key(line) != "" && unmatched[key(line)] < 0 {
			lines = append(lines, prefix+strings.TrimSpace(line))
		}
	}
	return lines
}
