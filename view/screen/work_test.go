package screen_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/internal/secret"
	"pi-goal/internal/testenv"
	"pi-goal/view/internal/given"
	"pi-goal/view/screen"
)

func TestThePanelTellsASilentCommandFromOneThatPrints(t *testing.T) {
	var began time.Time
	panelAt := func(now, printed time.Duration, line string) []screen.Line {
		work := screen.Work{Stage: screen.Auditing, Doing: "make test", Since: began, Output: &screen.Output{Line: line, At: began.Add(printed)}}
		return screen.Draw(given.Goal(t, goal.Contract{}), screen.Live{Work: work, Now: began.Add(now)}).Panel[2:]
	}
	running := screen.Line{Tone: "accent", Text: "  40s · make test"}
	latest := screen.Line{Tone: "muted", Text: "  │ ok parser"}
	silent := screen.Line{Tone: "warning", Text: "  no output for 35s · Esc stops it"}
	assert.Equal(t, []screen.Line{running, latest}, panelAt(40*time.Second, 39*time.Second, "ok parser"))
	assert.Equal(t, []screen.Line{running, latest, silent}, panelAt(40*time.Second, 5*time.Second, "ok parser"))
	assert.Equal(t, []screen.Line{running, silent}, panelAt(40*time.Second, 5*time.Second, ""))
}

func TestTheFirstMeasurementIsShownWithoutAnEarlierGoal(t *testing.T) {
	live := screen.Live{Work: screen.Work{Stage: screen.Measuring, Doing: "./bench.sh"}}
	want := screen.Screen{Status: "goal: measuring", Panel: []screen.Line{{Tone: "accent", Text: "◐ measuring"}, {Tone: "accent", Text: "  0s · ./bench.sh"}}}
	assert.Equal(t, want, screen.Draw(nil, live))
	assert.Equal(t, want, screen.Draw(given.Goal(t, goal.Contract{}, given.Ruled(ruling.Yes, "")), live))
}

func TestTheLatestLineIsPlainAndMasked(t *testing.T) {
	password := testenv.NewKeys(1).Password()
	masker := secret.New("salt", []secret.Value{{File: ".env", Text: password}})
	for output, want := range map[string]string{
		"":                                     "",
		"first\n\x1b[32msecond\x1b[0m\n\n  \n": "second",
		"10%\r20%\r":                           "20%",
		"test_slug.py ....":                    "test_slug.py ....",
		"logs in with " + password + "\n":      "logs in with [secret 1 from .env]",
		"logs in with " + password[:9]:         "logs in with [secret]",
		"12\n\npi-goal: stage 1 printed \"\\061\\012\"\n": "12",
		"12\n\npi-goal: stage 1 printed \"\\061":          "12",
		"done\n\npi-goal-exit-12345 0\n":                  "done",
	} {
		assert.Equal(t, want, screen.LatestLine(output, masker), "%q", output)
	}
}

func TestTheLatestLineShowsNoKeyWhileItIsBeingPrinted(t *testing.T) {
	for _, key := range testenv.NewKeys(1).OfEachShape() {
		var printed strings.Builder
		for line := range strings.Lines(key.Text + "\n") {
			printed.WriteString(line)
			assert.Empty(t, key.LeakIn(screen.LatestLine(printed.String(), nil)), printed.String())
		}
	}
}
