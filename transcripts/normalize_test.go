// This file makes a transcript the same in every run, and short enough to read.
package transcripts_test

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"pi-goal/e2e/transcript"
)

// variations are what differs from run to run, each with what stands for it.
var variations = []struct {
	pattern *regexp.Regexp
	stands  string
}{
	{regexp.MustCompile(`([^.\w])[0-9a-f]{16,}\b`), "${1}HASH"},
	{regexp.MustCompile(`"secrets":"\w+"`), `"secrets":"ID"`},
	{regexp.MustCompile(`\[secret [0-9a-f]{6}\]`), "[secret ID]"},
	// These are the plugin's temporary folders.
	{regexp.MustCompile(`(pi-goal-reports-|/copies/)[\d-]+`), "${1}N"},
	{regexp.MustCompile(`(/commits/)\w+`), "${1}N"},
	{regexp.MustCompile(`[0-9a-f]{12}:100`), "HASH:100"},
	{regexp.MustCompile(`[0-9a-f]{8} holds`), "HASH holds"},
	{regexp.MustCompile(`pi-goal-\d+/`), "pi-goal-N/"},
	// The plugin reads the real clock. A time that was spent stands beside tokens or a time budget.
	{regexp.MustCompile(`"seconds": ?[\d.]+,?|,"seconds":[\d.]+`), ""},
	{regexp.MustCompile(`(tokens.*(?:,| ·)) ` + duration), "$1 TIME"},
	{regexp.MustCompile(duration + `( of \d+(?:ms|h))`), "TIME$1"},
	{regexp.MustCompile(`(resume --time) ` + duration), "$1 TIME"},
	{regexp.MustCompile(`\d+ [A-Z][a-z]+( \d{4})? at \d\d:\d\d|\d{4}-\d\d-\d\d[ T]\d\d:\d\d[\d:.]*Z?`), "DATE"},
	// These are Node's version, its own stack frames, and the fields of its errors.
	{regexp.MustCompile(`Node\.js v[\d.]+`), "Node.js"},
	{regexp.MustCompile(`(?m)^[ |]*(at )?[\w.<> ]*\(?node:(internal|diagnostics_channel|async_hooks)\S*:\d+.*\n`), ""},
	{regexp.MustCompile(`(?m)^[ |]*(generatedMessage|code|actual|expected|operator|diff): .*\n`), ""},
	// Each shell has its own words for a missing program.
	{regexp.MustCompile(`sh: (?:line )?\d+: ([\w-]+): (?:command )?not found`), "sh: $1: not found"},
	{regexp.MustCompile(`(?m) +$`), ""},
}

const duration = `\b(?:\d+m ?)?\d+(?:ms|s|m)\b`

func normalize(text, dir string) string {
	text = strings.ReplaceAll(text, dir, "/story")
	text = strings.ReplaceAll(text, strings.ReplaceAll(dir, "/", "-"), "-story")
	for _, v := range variations {
		text = v.pattern.ReplaceAllString(text, v.stands)
	}
	return text
}

// boilerplate matches the fixed paragraphs that nearly every story would repeat, and captures their first words.
var boilerplate = regexp.MustCompile(`(?m)^ +(The message above is now your goal|Skip planning|Never weaken a test|Call start before).*`)

// withoutBoilerplate puts a digest in place of the rest of each such paragraph.
func withoutBoilerplate(text string) string {
	return boilerplate.ReplaceAllStringFunc(text, func(line string) string {
		return transcript.Margin + boilerplate.FindStringSubmatch(line)[1] + " … " + digest(line)
	})
}

var item = regexp.MustCompile(`.*\n((` + transcript.Margin + `.*)?\n)*`)

// shorten leaves out repeated texts, and the middle of what is very long.
// A digest stands for that middle, so that a change there still shows.
func shorten(text string) string {
	const maxCharacters, maxLines, maxItems = 1500, 120, 160
	var items []string
	seen := map[string]bool{}
	screen := ""
	for _, whole := range item.FindAllString(text, -1) {
		heading, body, _ := strings.Cut(whole, "\n")
		if strings.HasPrefix(heading, "screen:") {
			if whole == screen {
				continue
			}
			screen = whole
		}
		if seen[whole] && len(body) > 200 {
			items = append(items, fmt.Sprintf("%s (as before, %s)\n", heading, digest(body)))
			continue
		}
		seen[whole] = true
		var lines []string
		for line := range strings.Lines(whole) {
			lines = append(lines, withoutMiddle(strings.Split(line, ""), maxCharacters, "(%d characters, %s)"))
		}
		items = append(items, withoutMiddle(lines, maxLines, transcript.Margin+"(%d lines, %s)\n"))
	}
	return withoutMiddle(items, maxItems, "(%d items, %s)\n")
}

// withoutMiddle joins parts. If they are more than limit, only half as many are kept, and format words the rest.
func withoutMiddle(parts []string, limit int, format string) string {
	if len(parts) <= limit {
		return strings.Join(parts, "")
	}
	from, to := limit/4, len(parts)-limit/4
	middle := fmt.Sprintf(format, to-from, digest(strings.Join(parts[from:to], "")))
	return strings.Join(parts[:from], "") + middle + strings.Join(parts[to:], "")
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("#%x", sum[:3])
}
