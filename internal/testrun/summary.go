package testrun

import (
	"slices"
	"strings"
)

// This file is the last resort for a runner that is not known: it reads a closing summary in common words.

var (
	// summaryLine matches how such a summary begins. Each form needs words that linters and compilers do not use.
	summaryLine = re(`(?i)^[^\pL\pN]*(` +
		`OK \(\d+ tests?\b|` +
		`(files=\d+, )?tests( run)?(: +|=)\d+(,| passed| failed)|` +
		`(\d+ (doctests?|propert(y|ies)), )*\d+ (tests?|doctests?|specs?), (\d+ assertions?, )?\d+ (failures?|failed|passed)|` +
		`\d+ success(es)? / \d+ failures?|` +
		`((ok|failed) \| |results?: )?(\d+ (tests? )?failed[,;| ]+)?\d+ (tests? )?passed *($|[,;|(.]|in \d))`)
	countBeforeWord = re(`(\d+) (?:tests? (passed|failed|skipped)|([a-z]+))`)
	wordBeforeCount = re(`([a-z]+)(?: run)?(?:: +|=)(\d+)(?:,|\.?$)`)
)

// summaryLines is how many of an output's last lines may hold the summary. A make or a package manager adds some after it.
const summaryLines = 15

func readSummary(r *reading) {
	lines := slices.DeleteFunc(slices.Clone(r.lines), func(line string) bool { return strings.TrimSpace(line) == "" })
	for _, line := range slices.Backward(lines[max(len(lines)-summaryLines, 0):]) {
		if summaryLine.MatchString(line) {
			r.countSummary(strings.ToLower(line))
			return
		}
	}
}

func (r *reading) countSummary(line string) {
	count := map[string]int{}
	for _, groups := range countBeforeWord.FindAllStringSubmatch(line, -1) {
		count[groups[2]+groups[3]] += number(groups[1])
	}
	for _, groups := range wordBeforeCount.FindAllStringSubmatch(line, -1) {
		count[groups[1]] += number(groups[2])
	}
	sum := func(words string) (total int) {
		for word := range strings.FieldsSeq(words) {
			total += count[word]
		}
		return total
	}
	total := sum("test tests doctest doctests property properties spec specs")
	passed := sum("passed success successes")
	failed := sum("failed failure failures error errors invalid")
	skipped := sum("skipped pending excluded incomplete ignored")
	// In a red run, a total without a count of failures does not say how many tests passed.
	if passed == 0 && (failed > 0 || !r.ExitedWithFailure) {
		passed = total - failed - skipped
	}
	r.summary(passed, failed, skipped)
	r.Ran = total > skipped
	r.Unexplained = r.ExitedWithFailure
}
