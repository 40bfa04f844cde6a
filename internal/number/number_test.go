package number_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/number"
)

func TestNumbersAsToolsPrintThem(t *testing.T) {
	for line, want := range map[string]float64{
		"24":                            24,
		"      24":                      24,
		"1,234":                         1234,
		"1,234,567.5 bytes":             1234567.5,
		"1_000":                         1000,
		"87.5%":                         87.5,
		"total:\t(statements)\t87.5%":   87.5,
		"1.2e3":                         1200,
		"loss=3.5E-04":                  0.00035,
		"-3":                            -3,
		"delta: \u22123":                -3,
		"+7":                            7,
		".5":                            0.5,
		"385 ns/op":                     385,
		"BenchmarkParse-8    385 ns/op": 385,
		"p95 latency: 120ms":            120,
		"took 12.5µs":                   12.5,
		"Found 24 errors.":              24,
		"Warnings: 3.":                  3,
		`{"score": 0.91}`:               0.91,
		"size of v1.2.3 - 40":           40,
		"$1,234.50":                     1234.5,
		"Warnings.......12":             12,
		"007":                           7,
	} {
		got, err := number.Find(line)
		require.NoError(t, err, line)
		assert.InDelta(t, want, got.Value, 0, line)
	}
}

func TestLinesThatAreRefused(t *testing.T) {
	for reason, lines := range map[string][]string{
		"no number":            {"", "All checks passed!", "NaN", "+Inf", "ok utf-8", "-", "..."},
		"more than one number": {"3 passed, 1 failed", "12:34", "1..5", "3/4", "1 234", "1\u00a0234", "1'234", "Benchmark 1000 385 ns/op", "5 ± 2"},
		"not one plain number": {"1,5", "87,5%", "0,123", "1.234,5", "1,23,456", "1.2.3", "0m1.234s", "1m30s", "2030-01-02", "10-20", "0xFF", "0x1F", "1e999"},
	} {
		for _, line := range lines {
			_, err := number.Find(line)
			assert.ErrorContains(t, err, reason, line)
		}
	}
}

func TestUnits(t *testing.T) {
	for lines, want := range map[[2]string]string{
		{"1.2s", "900 ms"}: "0.9", {"385 ns/op", "1.5µs"}: "1500", {"2 seconds", "1 second"}: "1", {"2 min", "30 secs"}: "0.5",
		{"24 warnings", "1 warning"}: "1", {"24 errors", "0"}: "0", {"9 bytes", "1 byte"}: "1",
		{"1.2M\t.", "900K\t."}: "refused", {"1.2 Gbps", "900 Mbps"}: "refused", {"1.2k", "900"}: "refused", {"3 ms", "3 MB"}: "refused",
	} {
		first, err := number.Find(lines[0])
		require.NoError(t, err)
		later, err := number.Find(lines[1])
		require.NoError(t, err)
		got := "refused"
		if value, ok := later.In(first.Unit); ok {
			got = number.Format(value)
		}
		assert.Equal(t, want, got, lines)
	}
}

func TestArithmetic(t *testing.T) {
	assert.Equal(t, "110", number.Format(number.Times(1.1, 100)))
	assert.Equal(t, "346.5", number.Format(number.Times(0.9, 385)))
	assert.Equal(t, "0", number.Format(math.Copysign(0, -1)))
	assert.Equal(t, "10", number.Format(number.Median([]float64{11, 1, 10})))
}

func FuzzFind(f *testing.F) {
	for _, line := range []string{"1,234", "-1.2e3 ns/op", "p95: .5%", "0x1F"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		found, err := number.Find(line)
		if err != nil {
			return
		}
		require.False(t, math.IsNaN(found.Value) || math.IsInf(found.Value, 0))
		again, err := number.Find(number.Format(found.Value))
		require.NoError(t, err)
		require.InDelta(t, found.Value, again.Value, 0)
	})
}
