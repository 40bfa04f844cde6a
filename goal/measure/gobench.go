package measure

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"pi-goal/internal/number"
	"pi-goal/internal/text"
)

// This file reads the output of `go test -bench` as it is.

var (
	// endOfGoTest matches a line with which the output may end, if no other program has picked a number from it.
	endOfGoTest   = regexp.MustCompile(`^(PASS$|ok\s+\S+\s|\?\s+\S+\s+\[no test files\]|Benchmark\S*\s+\d+\s.* ns/op)`)
	benchmarkLine = regexp.MustCompile(`(?m)^Benchmark\S*\s`)
	benchmarkFlag = regexp.MustCompile(`[-.]bench[ =]`)
)

func isOfGoBenchmark(command, output, lastLine string) bool {
	return endOfGoTest.MatchString(lastLine) && (benchmarkLine.MatchString(output) || benchmarkFlag.MatchString(command))
}

// readGoBenchmark returns the time of the one benchmark that has run. With -count, that is the median of its times.
func readGoBenchmark(output string, shown func(string) string) Reading {
	const maxNamed = 5
	lines := strings.Split(output, "\n")
	// Two packages may have a benchmark of the same name.
	isListed := map[string]bool{}
	var names []string
	var times []float64
	var timedLines []string
	for reader := benchfmt.NewReader(strings.NewReader(output), ""); reader.Scan(); {
		result, isResult := reader.Result().(*benchfmt.Result)
		if !isResult {
			continue
		}
		// The library converts times to seconds, and keeps what was printed beside that.
		i := slices.IndexFunc(result.Values, func(v benchfmt.Value) bool { return v.OrigUnit == number.NanosecondsPerOp })
		if i < 0 {
			continue
		}
		_, line := result.Pos()
		times = append(times, result.Values[i].OrigValue)
		timedLines = append(timedLines, lines[line-1])
		if id := result.GetConfig("pkg") + " " + result.Name.String(); !isListed[id] {
			isListed[id] = true
			names = append(names, "Benchmark"+result.Name.String())
		}
	}
	switch {
	case len(names) == 0:
		return Reading{Problem: "printed the time of no benchmark. Check that -bench matches a benchmark of that package, and that the benchmark has no output of its own"}
	case len(names) > 1:
		return Reading{Problem: fmt.Sprintf("ran %d benchmarks, and so has more than one value: %s. Have -bench match only one, by putting its name between ^ and $",
			len(names), shown(text.List(names, ", ", maxNamed)))}
	}
	median := number.Median(times)
	return Reading{Quantity: number.Quantity{Value: median, Unit: number.NanosecondsPerOp}, Line: shown(timedLines[slices.Index(times, median)])}
}
