// The target, the number of runs, and which value is the best.
package measure_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/goal/measure"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
)

func samples(values ...float64) measure.Measurement { return measure.Measurement{Samples: values} }

func thrice(value float64) measure.Measurement { return samples(value, value, value) }

func atMost(target string) measure.Terms { return measure.Terms{Measure: "count", AtMost: target} }

func seriesFrom(start measure.Measurement, terms measure.Terms) *measure.Series {
	series := new(measure.Series)
	series.Restart(terms, measure.Value{Measurement: start, Fingerprint: "start", Judged: true}, nil)
	return series
}

func bestOf(series *measure.Series) string {
	best, _ := series.Best()
	return string(best.Fingerprint)
}

func TestTargets(t *testing.T) {
	for typed, want := range map[string]float64{"0": 0, "90%": 90, "90 %": 90, "2x": 48, "2×": 48, "0.5 x": 12, "1.1X": 26.4, "-3": -3, "1,234": 1234, "1.2e3": 1200} {
		require.NoError(t, measure.Check(atMost(typed), false))
		require.NoError(t, measure.CheckStart(atMost(typed), new(thrice(24))))
		target := seriesFrom(thrice(24), atMost(typed)).Target
		assert.InDelta(t, want, target.Value, 0, typed)
		assert.True(t, target.IsMetBy(want), typed)
		assert.False(t, target.IsMetBy(want+0.01), typed)
	}
	for _, typed := range []string{"200ms", "200 ms", "1,5", "few", "-2x", "2x%", "NaN"} {
		require.ErrorContains(t, measure.Check(atMost(typed), false), "is no target", typed)
	}
	for _, start := range []measure.Measurement{thrice(0), thrice(-4), {Problem: "was not run"}} {
		require.ErrorContains(t, measure.CheckStart(atMost("2x"), &start), "as a plain number")
	}

	atLeast := seriesFrom(thrice(24), measure.Terms{Measure: "count", AtLeast: "30"}).Target
	assert.True(t, atLeast.IsMetBy(31))
	assert.False(t, atLeast.IsMetBy(29))
}

func TestTermsThatDoNotGoTogether(t *testing.T) {
	for reason, terms := range map[string]measure.Terms{
		"has one target":              {Measure: "count", AtMost: "1", AtLeast: "1"},
		"--at-least needs --measure":  {AtLeast: "1"},
		"--keep-best needs --measure": {KeepBest: true},
		"needs a target":              {Measure: "count"},
		"--audit-only does not":       atMost("2x"),
	} {
		require.ErrorContains(t, measure.Check(terms, true), reason)
	}
}

func TestOnlyAValueThatMattersIsMeasuredAgain(t *testing.T) {
	series := seriesFrom(thrice(24), atMost("0"))
	assert.True(t, series.NeedsSample(samples(23)))
	assert.False(t, series.NeedsSample(samples(24)))
	assert.False(t, series.NeedsSample(thrice(23)))

	assert.False(t, thrice(24).StartNeedsSample())
	assert.True(t, samples(24, 24, 25).StartNeedsSample())
	assert.False(t, samples(24, 24, 25, 24, 24).StartNeedsSample())
}

func TestAMeasurementIsReusedOnlyUntilSomethingHappens(t *testing.T) {
	start := thrice(24)
	start.Run.Fingerprint = "start"
	series := seriesFrom(start, atMost("0"))
	isReusable := func(files hashes.Exact, activity int) bool {
		_, ok := series.Reusable(files, activity)
		return ok
	}
	assert.True(t, isReusable("start", 0))
	assert.False(t, isReusable("other", 0))
	assert.False(t, isReusable("start", 1))
}

func TestAValueIsTheBestOnlyWhileItsAuditHolds(t *testing.T) {
	series := seriesFrom(thrice(24), atMost("0"))
	series.Add(thrice(10), "a", 1, nil)
	assert.Equal(t, "start", bestOf(series))
	assert.True(t, series.IsPassedOver(series.Latest()))

	audit := measure.Audit{Measurement: thrice(10), Files: "a", Round: 1}
	series.AddAudit(audit, nil)
	assert.Equal(t, "a", bestOf(series))
	assert.Len(t, series.All(), 2, "the audit has reused the measurement")

	series.RequireNewProof()
	assert.Equal(t, "start", bestOf(series))

	audit.Rejected = true
	series.AddAudit(audit, nil)
	assert.Equal(t, measure.FlawRejected, series.Latest().Flaw().Kind)

	audit.Rejected, audit.Passed = false, true
	series.AddAudit(audit, nil)
	assert.Equal(t, "a", bestOf(series))
}

func TestALuckierRunOnTheSameFilesIsNoNewBest(t *testing.T) {
	for files, isNewBest := range map[hashes.Fingerprint]bool{"a": false, "b": true} {
		series := seriesFrom(thrice(24), atMost("0"))
		series.AddAudit(measure.Audit{Measurement: thrice(10), Files: "a", Round: 1}, nil)
		series.BeginRound()
		series.AddAudit(measure.Audit{Measurement: thrice(9), Files: files, Round: 2}, nil)
		assert.Equal(t, isNewBest, series.HasNewBest(2, nil), files)
	}
}

func TestWhyAValueIsWorseThanTheBest(t *testing.T) {
	ran := testrun.Run{Status: testrun.Passed}
	series := seriesFrom(thrice(1), atMost("5"))
	for name, c := range map[string]struct {
		measurement measure.Measurement
		want        measure.FlawKind
	}{
		"short of the target": {thrice(6), measure.FlawWorse},
		"at the target":       {thrice(5), ""},
		"no number":           {measure.Measurement{Problem: "printed nothing", Run: ran}, measure.FlawNoValue},
		"another unit":        {measure.Measurement{Problem: "printed bytes", Run: ran, InOtherUnit: true}, ""},
		"no run":              {measure.Measurement{Problem: "was blocked"}, ""},
	} {
		assert.Equal(t, c.want, series.WhyWorse(measure.Value{Measurement: c.measurement}, series.Start()).Kind, name)
	}
}

// TestNoise gives the figures of docs/measure.md, with -v. No round changes what the measure gives, but for its noise.
func TestNoise(t *testing.T) {
	const goals, rounds = 4000, 5
	random := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		name                 string
		noise                func() float64
		target               string
		minWarned, maxWarned float64
		maxPassed            float64
	}{
		{"evenly within 10%", func() float64 { return 20*random.Float64() - 10 }, "0.9x", 0.95, 1, 0.06},
		{"a standard deviation of 10%", func() float64 { return 10 * random.NormFloat64() }, "0.9x", 0.95, 1, 0.15},
		{"evenly within 10%", func() float64 { return 20*random.Float64() - 10 }, "0.5x", 0, 0, 0},
		{"evenly within 1%", func() float64 { return 2*random.Float64() - 1 }, "0.9x", 0, 0, 0},
	} {
		sample := func(needsSample func(measure.Measurement) bool) measure.Measurement {
			var m measure.Measurement
			for needsSample(m) {
				m.Samples = append(m.Samples, 100+c.noise())
			}
			return m
		}
		var warned, firstPassed, firstBest, anyPassed, passedUnwarned float64
		for range goals {
			series := seriesFrom(sample(measure.Measurement.StartNeedsSample), atMost(c.target))
			hasPassed := false
			for round := 1; round <= rounds; round++ {
				m := sample(series.NeedsSample)
				hasPassed = hasPassed || (m.IsConfirmed() && series.Target.IsMetBy(m.Value()))
				series.AddAudit(measure.Audit{Measurement: m, Files: hashes.Fingerprint(fmt.Sprint(round)), Round: round}, nil)
				firstPassed += share(round == 1 && hasPassed, goals)
				firstBest += share(round == 1 && series.HasNewBest(round, nil), goals)
			}
			warned += share(series.IsTooNoisy(), goals)
			anyPassed += share(hasPassed, goals)
			passedUnwarned += share(hasPassed && !series.IsTooNoisy(), goals)
		}
		t.Logf("%s, target %s: warned %.1f%%; the first round passes %.1f%% and is the best %.1f%%; one of %d passes %.1f%%, and unwarned %.2f%%",
			c.name, c.target, 100*warned, 100*firstPassed, 100*firstBest, rounds, 100*anyPassed, 100*passedUnwarned)
		assert.True(t, c.minWarned <= warned && warned <= c.maxWarned+1e-9, "%s: warned %f", c.name, warned)
		assert.LessOrEqual(t, firstPassed, c.maxPassed, c.name)
		assert.Less(t, passedUnwarned, 0.01, c.name)
	}
}

func share(counts bool, of int) float64 {
	if counts {
		return 1 / float64(of)
	}
	return 0
}
