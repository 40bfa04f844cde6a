// The target, the number of runs, and which value is the best.
package measure_test

import (
	"fmt"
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

func TestACountThatNeverVariesNeedsFewRuns(t *testing.T) {
	terms := atMost("0")
	assert.Equal(t, measure.RunInProject, terms.NextAtStart(samples(24, 24)))
	assert.Equal(t, measure.Finish, terms.NextAtStart(thrice(24)))

	series := seriesFrom(thrice(24), terms)
	assert.Equal(t, measure.Finish, series.Next(samples(24)), "it is no better")
	assert.Equal(t, measure.RunInProject, series.Next(samples(23)))
	assert.Equal(t, measure.Finish, series.Next(thrice(23)))
	assert.Empty(t, series.DoubtAbout(thrice(23)))
	assert.Equal(t, measure.Finish, series.Next(thrice(0)))
	assert.Equal(t, measure.Met, series.StandingOf(thrice(0)))
}

func TestATargetThatWasNotMeantIsRefused(t *testing.T) {
	timed := thrice(500)
	timed.Unit = "ms"
	for reason, terms := range map[string]measure.Terms{
		"would have --at-least 2.":   {AtLeast: "2"},
		"would have --at-most 1000.": {AtMost: "2x"},
		"is met already":             {AtMost: "500"},
		"is a percentage":            {AtMost: "50%"},
		"asks for a longer time":     {AtLeast: "2x"},
	} {
		require.ErrorContains(t, measure.CheckNewTarget(terms, &timed, false), reason)
	}
	require.ErrorContains(t, measure.CheckNewTarget(measure.Terms{AtLeast: "200%"}, new(thrice(500)), false), "the measure gives 500, which is none")
	require.NoError(t, measure.CheckNewTarget(measure.Terms{AtLeast: "90%"}, new(thrice(80)), false))
	require.NoError(t, measure.CheckNewTarget(atMost("499"), &timed, false))
	require.NoError(t, measure.CheckNewTarget(atMost("500"), &timed, true), "an audit alone asks for no gain")
}

func TestEveryTryIsRemembered(t *testing.T) {
	series := seriesFrom(thrice(24), atMost("0"))
	series.Add(thrice(30), "a", 1, nil)
	series.RecordIdea(1, "cache")
	series.Add(thrice(31), "b", 1, nil)
	assert.True(t, series.LacksIdea(1))
	series.RecordIdea(2, "taken back")

	var tries []string
	for _, try := range series.Tries() {
		v, isMeasured := series.ValueOf(try)
		tries = append(tries, fmt.Sprintf("%d %s %t %t", try.Round, try.Idea, isMeasured, v.Value() > 24))
	}
	assert.Equal(t, []string{"1 cache true true", "1  true true", "2 taken back false false"}, tries)
	assert.False(t, series.LacksIdea(2))
	assert.True(t, series.LacksIdea(3))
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
