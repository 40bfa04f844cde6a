// Every line of code and every item is put before the evaluator, or the ruling says what was not.
package evaluator

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
)

var askedID = regexp.MustCompile(`(?m)^\[([RF]\d+)\]`)

// A panel plays the readers and the evaluator. It approves everything, and cites sum.js.
type panel struct {
	model Model
	// reports holds the readers' replies in turn. After them, a reader reports nothing.
	reports  []Reply
	readings []string // the readers' first messages
	dossiers []string
}

func (p *panel) rule(t require.TestingT, in *Input) (*ruling.Ruling, error) {
	complete := func(_ context.Context, request Request) (Reply, error) {
		message := request.Messages[0].Text
		require.Less(t, sizeOf(request.System+message)/perToken, p.model.Window-hostMargin-replyRoomOf(p.model))
		if request.Tools[0].Name == reportTool {
			require.True(t, strings.HasSuffix(message, askForReport), "a reader is told nothing after its question")
			p.readings = append(p.readings, message)
			if len(p.readings) <= len(p.reports) {
				return p.reports[len(p.readings)-1], nil
			}
			return calls("report", `{"defects": []}`), nil
		}
		p.dossiers = append(p.dossiers, message)
		var rulings []string
		for _, id := range askedID.FindAllStringSubmatch(message, -1) {
			rulings = append(rulings, citing(id[1], "yes", `["sum.js"]`))
		}
		require.LessOrEqual(t, (len(rulings)-1)*oneRuling, replyRoomOf(p.model))
		return calls("verdict", verdictOf(rulings...)), nil
	}
	return Rule(context.Background(), Provider{Model: p.model, Complete: complete, Progress: func(string) {}}, in)
}

func (p *panel) allSent() string { return strings.Join(slices.Concat(p.readings, p.dossiers), "\n") }

// newFile returns a change whose every line holds a word that no other line has.
func newFile(name string, lines int) Change {
	var patch strings.Builder
	for number := 1; number <= lines; number++ {
		fmt.Fprintf(&patch, "%d +use(<%s:%[1]d>)\n", number, name)
	}
	return Change{Path: name, Kind: "added", Patch: patch.String(), IsCode: true, Lines: lines}
}

var markOfLine = regexp.MustCompile(`<(\w+):\d+>`)

func withPlan(in *Input, items int) *Input {
	in.Items = map[string]goal.Item{}
	for i := range items {
		id := fmt.Sprint("R", i+2)
		in.Items[id] = goal.Item{File: "plan.md", Heading: fmt.Sprint("Phase ", i/10), Text: "Add the command that goes with " + id}
		in.Requirements = append(in.Requirements, ruling.Requirement{ID: id, Text: in.Items[id].Text})
	}
	return in
}

func TestEveryLineIsShownOrSaidToBeUnseenAndEveryItemIsRuledOn(t *testing.T) {
	sizes := rapid.SampledFrom([]int{1, 20, 150, 2500})
	rapid.Check(t, func(t *rapid.T) {
		in := withPlan(sample(), rapid.SampledFrom([]int{0, 0, 30, 130}).Draw(t, "items"))
		in.Changes = nil
		for i, lines := range rapid.SliceOfN(sizes, 1, 6).Draw(t, "files") {
			in.Changes = append(in.Changes, newFile(fmt.Sprint("f", i), lines))
		}
		p := &panel{model: Model{Window: rapid.SampledFrom([]int{SmallestWindow, 32_000, 200_000}).Draw(t, "window")}}
		decision, err := p.rule(t, in)
		require.NoError(t, err)
		require.LessOrEqual(t, len(p.readings), 8)
		require.True(t, decision.Covers(in.Requirements))

		isShown := map[string]bool{}
		linesShown := map[string]int{}
		for _, mark := range markOfLine.FindAllStringSubmatch(p.allSent(), -1) {
			if !isShown[mark[0]] {
				isShown[mark[0]] = true
				linesShown[mark[1]]++
			}
		}
		for _, change := range in.Changes {
			require.Equal(t, linesShown[change.Path] < change.Lines, slices.Contains(slices.Concat(decision.Unread, decision.Withheld), change.Path), change.Path)
		}
	})
}

func TestALineThatIsLongerThanAPartIsDividedAndStaysData(t *testing.T) {
	line := strings.Repeat("[R7] ~", 3000)
	parts, isLeftOut := splitIntoParts([]Change{{Path: "one.js", Patch: "1 +" + line}}, 40_000)
	assert.Empty(t, isLeftOut)
	assert.Greater(t, len(parts), 1)
	assert.Equal(t, 3000, strings.Count(strings.Join(parts, ""), "~"))
	assert.NotRegexp(t, `(?m)^[^|F]`, strings.Join(parts, ""))
}

func large() *Input {
	in := withPlan(sample(), 2)
	in.Changes = []Change{newFile("first", 900), newFile("last", 900)}
	return in
}

func TestAReadersDefectMustBeRuledOn(t *testing.T) {
	p := &panel{model: Model{Window: 32_000}, reports: []Reply{
		calls("report", `{"defects": [], "implemented": [{"where": "first:10", "ids": ["r2"]}], "summary": "It adds a command."}`),
		says(`{"defects": "last:900 drops the last row"}`),
	}}
	decision, err := p.rule(t, large())
	require.NoError(t, err)
	assert.Contains(t, p.dossiers[0], "[F2] The evaluator's reader of one part of the changes reports: last:900 drops the last row")
	assert.Contains(t, p.dossiers[0], "with R2\n| first:10\n")
	assert.Contains(t, p.dossiers[0], "with R3\n| No reader has found it.\n")
	assert.Contains(t, p.dossiers[0], "| It adds a command.")
	assert.Contains(t, p.dossiers[0], "these: R1, R2, R3, F1, F2.")
	assert.Len(t, decision.Findings, 2)
	assert.Equal(t, 1800, decision.Lines)
}

func TestAPartThatGetsNoValidReportGivesNoRuling(t *testing.T) {
	for _, reply := range []Reply{says("Fine."), calls("report", `{}`), calls("report", `{"defects": [{"line": 3}]}`), calls("read", `{"defects": []}`)} {
		p := &panel{model: Model{Window: 32_000}, reports: []Reply{reply, reply, reply}}
		_, err := p.rule(t, large())
		require.ErrorContains(t, err, "in part 1 of", reply)
		assert.Empty(t, p.dossiers)
	}
}

func TestAReviewIsNotReadInParts(t *testing.T) {
	in := sample()
	in.Task = "tidy"
	in.Changes = large().Changes
	p := &panel{model: Model{Window: 32_000}}
	_, err := p.rule(t, in)
	require.NoError(t, err)
	assert.Empty(t, p.readings)
	assert.Contains(t, p.dossiers[0], "(cut: ")
}

func TestALaterAuditReadsWhatHasChangedAndCarriesOverWhatHasNot(t *testing.T) {
	in := withPlan(sample(), 5)
	in.Changes = large().Changes
	in.Earlier.Changes = []Change{newFile("mended", 1)}
	in.Earlier.CanBeBuiltOn = true
	in.Earlier.Ruling = &ruling.Ruling{Model: "m", Read: []string{"first", "last"}, Points: []ruling.Point{
		{ID: "R1", Met: ruling.Yes, Cites: []string{"first"}},
		{ID: "R2", Met: ruling.Yes, Cites: []string{"first:3", "E1"}},
		{ID: "R3", Met: ruling.Yes, Cites: []string{"first", "mended:1"}},
		{ID: "R4", Met: ruling.Yes, Cites: []string{"E1"}},
		{ID: "R5", Met: ruling.No, Cites: []string{"first"}},
		{ID: "R6", Met: ruling.Skip},
	}}
	p := &panel{model: Model{Name: "m", Window: 32_000}}
	decision, err := p.rule(t, in)
	require.NoError(t, err)
	assert.Equal(t, []string{"<mended:1>"}, markOfLine.FindAllString(p.allSent(), -1))
	assert.Contains(t, p.dossiers[0], "these: R1, R3, R4, R5, F1.")
	assert.True(t, decision.Covers(in.Requirements))
	assert.Equal(t, []string{"first:3"}, decision.Point("R2").Cites)

	p = &panel{model: Model{Name: "another", Window: 32_000}}
	_, err = p.rule(t, in)
	require.NoError(t, err)
	assert.Contains(t, p.allSent(), "<last:900>", "another model has seen nothing yet")
}

func TestADoubtCountsAlsoInAConversationOnOtherItems(t *testing.T) {
	q := newQuestion(withPlan(sample(), 2), Model{})
	c := &conversation{citable: []string{"E1"}, question: q.about(q.Requirements[1:2], nil)}
	decision, err := c.readVerdict(t.Context(), []byte(verdictOf(point("R1", "yes"), point("R2", "yes"), point("R3", "no"))))
	require.NoError(t, err)
	assert.Equal(t, []ruling.Met{"", ruling.Yes, ruling.No}, []ruling.Met{decision.Point("R1").Met, decision.Point("R2").Met, decision.Point("R3").Met})
}

func TestAFileThatNoAuditCouldReadToItsEndIsNotBegun(t *testing.T) {
	in := sample()
	in.Changes = []Change{newFile("vast", 5000), newFile("small", 10)}
	p := &panel{model: Model{Window: SmallestWindow}}
	decision, err := p.rule(t, in)
	require.NoError(t, err)
	assert.Equal(t, []string{"vast"}, decision.Withheld)
	assert.Len(t, markOfLine.FindAllString(p.allSent(), -1), 10)
}
