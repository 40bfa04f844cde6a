// Simulated goals on a noisy machine: how often chance passes or becomes the best, and how often a real gain is seen.
package measure_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal/measure"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
)

var simulatedGoals = flag.Int("goals", 200, "how many goals each row of TestNoise simulates")

// A machine runs simulated files, whose true value at the start is 100.
type machine struct {
	random *rand.Rand
	// noise returns the factor by which chance changes one run.
	noise func(*rand.Rand) float64
	// load multiplies every value after the start. It is given the number of runs since the measurement began.
	load        func(run int) float64
	forbidsCopy bool
}

func normal(r *rand.Rand) float64 { return 1 + 0.1*r.NormFloat64() }

func even(r *rand.Rand) float64 { return 0.9 + 0.2*r.Float64() }

func slight(r *rand.Rand) float64 { return 1 + 0.02*r.NormFloat64() }

// spiky makes one run in ten three times as slow.
func spiky(r *rand.Rand) float64 {
	if r.IntN(10) == 0 {
		return 3 * slight(r)
	}
	return slight(r)
}

func steadily(load float64) func(int) float64 { return func(int) float64 { return load } }

func (m machine) start(terms measure.Terms) *measure.Series {
	var start measure.Measurement
	for terms.NextAtStart(start) != measure.Finish {
		start.Samples = append(start.Samples, 100*m.noise(m.random))
	}
	return seriesFrom(start, terms)
}

// round measures files with the given true value, as an audit does. It counts the control's warm-up among the runs.
func (m machine) round(series *measure.Series, round int, value float64) (taken measure.Measurement, runs int) {
	run := func(value float64) float64 {
		runs++
		return value * m.noise(m.random) * m.load(runs)
	}
	for step := series.Next(taken); step != measure.Finish; step = series.Next(taken) {
		switch {
		case step == measure.RunInProject:
			taken.Samples = append(taken.Samples, run(value))
		case m.forbidsCopy:
			taken.Control.Forbidden.Kind = testrun.NoTrials
		case len(taken.Control.Samples) == 0:
			run(100)
			fallthrough
		default:
			taken.Control.Samples = append(taken.Control.Samples, run(100))
		}
	}
	taken.Doubt = series.DoubtAbout(taken)
	series.AddAudit(measure.Audit{Measurement: taken, Files: hashes.Fingerprint(fmt.Sprint(round)), Round: round}, nil)
	return taken, runs
}

// An outcome holds percentages, and mean numbers of runs.
type outcome struct{ passed, best, startRuns, roundRuns float64 }

// simulate runs goals whose every round has the same true value. A goal ends with its first pass.
func (m machine) simulate(target string, value float64, rounds int) (o outcome) {
	m.random = rand.New(rand.NewPCG(1, 1))
	var allRounds float64
	for range *simulatedGoals {
		series := m.start(atMost(target))
		o.startRuns += float64(len(series.Start().Samples))
		for round := 1; round <= rounds; round++ {
			taken, runs := m.round(series, round, value)
			allRounds++
			o.roundRuns += float64(runs)
			if best, _ := series.Best(); best.Round == round {
				o.best++
			}
			if series.StandingOf(taken) == measure.Met {
				o.passed++
				break
			}
		}
	}
	goals := float64(*simulatedGoals)
	return outcome{100 * o.passed / goals, 100 * o.best / allRounds, o.startRuns / goals, o.roundRuns / allRounds}
}

// TestNoise gives the figures of docs/measure.md, with -v and -goals 4000.
func TestNoise(t *testing.T) {
	quieterAtFirst := func(run int) float64 {
		if run <= 10 {
			return 0.7
		}
		return 1
	}
	for _, c := range []struct {
		name    string
		machine machine
		target  string
		minSeen float64 // the percentage of real gains of 25% that must pass
	}{
		{"a standard deviation of 10%", machine{noise: normal, load: steadily(1)}, "0.9x", 95},
		{"the same, without a copy", machine{noise: normal, load: steadily(1), forbidsCopy: true}, "0.9x", 95},
		{"the same, and 30% quieter than at the start", machine{noise: normal, load: steadily(0.7)}, "0.9x", 95},
		{"the same, and 15% quieter than at the start", machine{noise: normal, load: steadily(0.85)}, "0.9x", 95},
		{"evenly within 10%", machine{noise: even, load: steadily(1)}, "0.9x", 95},
		{"2%, and one run in ten three times as slow", machine{noise: spiky, load: steadily(1)}, "0.9x", 95},
		{"2%, and 30% quieter for the first runs of each round", machine{noise: slight, load: quieterAtFirst}, "0.9x", 95},
		{"a standard deviation of 2%", machine{noise: slight, load: steadily(1)}, "0.9x", 95},
		{"a standard deviation of 10%, and a plain number", machine{noise: normal, load: steadily(0.7)}, "90", 90},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			unchanged := c.machine.simulate(c.target, 100, 5)
			gained := c.machine.simulate(c.target, 75, 1)
			t.Logf("start: %.0f runs | no change: %.2f%% of goals pass, %.1f%% of rounds are the best, %.0f runs | gain: %.1f%% pass, %.0f runs",
				unchanged.startRuns, unchanged.passed, unchanged.best, unchanged.roundRuns, gained.passed, gained.roundRuns)
			assert.LessOrEqual(t, unchanged.passed, 1.0)
			assert.LessOrEqual(t, unchanged.best, 5.0)
			assert.GreaterOrEqual(t, gained.passed, c.minSeen)
		})
	}
}

func TestASearchFindsOneGainAfterAnother(t *testing.T) {
	m := machine{random: rand.New(rand.NewPCG(1, 1)), noise: slight, load: steadily(1)}
	seen := 0
	const goals = 100
	for range goals {
		series := m.start(atMost("0.1x"))
		for round, value := range []float64{90, 81, 73} {
			m.round(series, round+1, value)
		}
		if bestOf(series) == "3" {
			seen++
		}
	}
	assert.GreaterOrEqual(t, seen, 95)
}

func TestAQuieterMachineHidesNoLoss(t *testing.T) {
	m := machine{random: rand.New(rand.NewPCG(1, 1)), noise: slight, load: steadily(1)}
	series := m.start(atMost("0.1x"))
	m.round(series, 1, 80)
	best := series.Latest()

	m.load = steadily(0.5)
	m.round(series, 2, 95)
	assert.Equal(t, measure.FlawWorseOnSameMachine, series.WhyWorse(series.Latest(), best).Kind)
	m.round(series, 3, 60)
	assert.Equal(t, "3", bestOf(series))
}

func TestASteadyValueRightAtTheTargetPasses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	passed := 0
	for range 100 {
		series := machine{random: random, noise: slight}.start(atMost("50"))
		var m measure.Measurement
		for step := series.Next(m); step != measure.Finish; step = series.Next(m) {
			if step == measure.RunControl {
				m.Control.Samples = append(m.Control.Samples, 100*slight(random))
			} else {
				m.Samples = append(m.Samples, 50)
			}
		}
		if series.StandingOf(m) == measure.Met {
			passed++
		}
	}
	assert.GreaterOrEqual(t, passed, 95)
}

func TestNoiseDoesNotFollowABestThatIsRejected(t *testing.T) {
	m := machine{random: rand.New(rand.NewPCG(1, 1)), noise: slight, load: steadily(1)}
	series := m.start(atMost("0.1x"))
	gained, _ := m.round(series, 1, 50)
	for round := 2; round < 20; round++ {
		m.round(series, round, 100)
	}
	series.AddAudit(measure.Audit{Measurement: gained, Files: "1", Round: 20, Rejected: true}, nil)
	assert.Equal(t, "start", bestOf(series))
}

func TestAMeasureThatHasVariedOnceIsNoCount(t *testing.T) {
	steady := machine{noise: func(*rand.Rand) float64 { return 1 }, load: steadily(1)}
	series := steady.start(atMost("0.8x"))
	series.Add(measure.Measurement{Samples: []float64{100, 99, 100}}, "noisy", 1, nil)
	steady.load = steadily(0.5)
	taken, _ := steady.round(series, 2, 100)
	assert.Equal(t, measure.MetOnlyAgainstStart, series.StandingOf(taken))
}
