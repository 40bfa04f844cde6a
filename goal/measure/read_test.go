// Which line of an output is the measure's value.
package measure_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal/measure"
	"pi-goal/internal/testrun"
)

func TestWhichLineIsRead(t *testing.T) {
	const (
		bench    = "go test -bench Parse ."
		header   = "goos: linux\ngoarch: amd64\npkg: example/url\ncpu: Some CPU @ 2.20GHz\n"
		parse    = "BenchmarkParse-2   \t 3000000\t       385.5 ns/op\t      48 B/op\t       2 allocs/op\n"
		urlParse = "BenchmarkURLParse-2   \t 9000000\t       120 ns/op\n"
		footer   = "PASS\nok  \texample/url\t1.502s\n"
	)
	timed := func(time int) string { return fmt.Sprintf("BenchmarkParse-2 \t 100\t %d ns/op\n", time) }
	for _, c := range []struct{ command, output, want string }{
		{bench, header + parse + footer, "385.5 ns/op in BenchmarkParse-2 3000000 385.5 ns/op"},
		{"make bench", header + parse + footer + "?   \texample/cmd\t[no test files]\n", "385.5 ns/op"},
		{bench + " | grep ^Bench", parse, "385.5 ns/op"},
		{bench + " -count 3", header + timed(9) + timed(5) + timed(7) + footer, "7 ns/op in BenchmarkParse-2 100 7 ns/op"},
		{bench, header + parse + urlParse + footer, "ran 2 benchmarks, and so has more than one value: BenchmarkParse-2, BenchmarkURLParse-2."},
		{bench, header + parse + footer + "pkg: example/other\n" + parse + footer, "ran 2 benchmarks"},
		{bench, footer, "the time of no benchmark"},
		{"make bench", header + "BenchmarkParse-2 \tchatter\n 100\t 9 ns/op\n" + footer, "the time of no benchmark"},
		{"go test .", footer, "1.502 s"},
		{"./allocations.sh", header + parse + footer + "2\n", "2  in 2"},
		{"bench", "385 ns/op\n120 ns/op\n", `both "385 ns/op" and "120 ns/op"`},
		{"bench", "read: 3 ms\nwrite: 4 ms\n", "more than one value"},
		{"bench", "385\n120\n", "more than one value"},
		{"bench", "built in 2 s\nseed 42\n4 ms\n", "4 ms"},
		{"train", "loss 0.9\nloss 0.4\n", "0.4  in loss 0.4"},
	} {
		reading := measure.Read(testrun.Run{Command: c.command, Status: testrun.Passed}, c.output, func(line string) string { return line })
		got := reading.Problem
		if got == "" {
			got = fmt.Sprintf("%v %s in %s", reading.Value, reading.Unit, reading.Line)
		}
		assert.Contains(t, got, c.want, c.output)
	}
}
