package evaluator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pi-goal/goal"
	"pi-goal/internal/schema"
	"pi-goal/internal/text"
)

// How much of a verdict is kept, in characters or in items.
const (
	maxSummary = 1000
	maxReason  = 2000
	maxCite    = 200
	maxCites   = 20
	maxFaults  = 20
)

type verdictArguments struct {
	Summary string `json:"summary" jsonschema_description:"One or two sentences for the user"`
	Rulings []struct {
		ID     string   `json:"id" jsonschema_description:"An R or F id, such as R1"`
		Met    string   `json:"met" jsonschema:"enum=yes,enum=no,enum=unknown"`
		Reason string   `json:"reason"`
		Cites  []string `json:"cites,omitempty" jsonschema_description:"Needed for yes: E, U, P or A ids, path or path:line, or history"`
	} `json:"rulings"`
}

var (
	verdictReader = sync.OnceValue(schema.NewReader[verdictArguments])
	codeFence     = regexp.MustCompile("(?ms)^\\s*```\\w*\\s*(\\{.*?\\})\\s*```")
	pathAndLine   = regexp.MustCompile(`^(.+?)(?::L?|#L)(\d+)(?:[-:,]L?\d+)*$`)
)

// verdictInText finds the JSON in a text reply: its one fenced block, or what
// it ends with. JSON in mid-sentence may be a quotation of the worker's.
func verdictInText(reply string) []byte {
	if blocks := codeFence.FindAllStringSubmatch(reply, 2); len(blocks) == 1 {
		return []byte(blocks[0][1])
	}
	if start := strings.Index(reply, "{"); start >= 0 && json.Valid([]byte(reply[start:])) {
		return []byte(reply[start:])
	}
	return nil
}

// parseVerdict checks the form of a verdict, after mending what cannot change its meaning.
func parseVerdict(raw []byte) (verdictArguments, error) {
	var sent map[string]any
	if json.Unmarshal(raw, &sent) != nil || sent == nil {
		return verdictArguments{}, errors.New("no verdict was given")
	}
	if quoted, ok := sent["rulings"].(string); ok {
		var list []any
		if json.Unmarshal([]byte(quoted), &list) == nil {
			sent["rulings"] = list
		}
	}
	rulings, _ := sent["rulings"].([]any)
	for _, ruling := range rulings {
		fields, _ := ruling.(map[string]any)
		if met, ok := fields["met"].(string); ok {
			fields["met"] = strings.ToLower(strings.TrimSpace(met))
		}
		if cite, ok := fields["cites"].(string); ok {
			fields["cites"] = []any{cite}
		} else if fields["cites"] == nil {
			delete(fields, "cites")
		}
	}
	return verdictReader().Read(sent)
}

func normalID(id string) string { return strings.ToUpper(strings.Trim(id, "[] ")) }

// callVerdict answers a call of the verdict tool.
func callVerdict(ctx context.Context, c *conversation, t *turn, arguments json.RawMessage) (string, error) {
	ruling, err := c.readVerdict(ctx, arguments)
	if err == nil && t.ruling != nil && t.ruling.Verdict() != ruling.Verdict() {
		err = errors.New("two verdicts in one reply disagree")
	}
	if err != nil {
		t.fault = err
		return "", errors.New(explain(err))
	}
	t.ruling = ruling
	return "Received.", nil
}

// explain tells the model what was wrong with its verdict.
func explain(fault error) string {
	const maxFault = 1500
	return "That is not a valid verdict: " + text.Head(fault.Error(), maxFault) + ". Call the verdict tool with a ruling for every R and F."
}

// readVerdict accepts only a verdict that rules on everything and backs each yes.
func (c *conversation) readVerdict(ctx context.Context, raw []byte) (*goal.Ruling, error) {
	sent, err := parseVerdict(raw)
	if err != nil {
		return nil, err
	}
	var wanted, faults []string
	for _, requirement := range c.input.Requirements {
		wanted = append(wanted, requirement.ID)
	}
	for _, finding := range c.input.Findings {
		wanted = append(wanted, finding.ID)
	}
	ruling := &goal.Ruling{Model: c.request.Model, Summary: text.Line(sent.Summary, maxSummary), Findings: c.input.Findings}
	for _, r := range sent.Rulings {
		point := goal.Point{ID: normalID(r.ID), Met: goal.Met(r.Met), Reason: text.Line(r.Reason, maxReason)}
		if earlier := ruling.Point(point.ID); earlier.ID != "" {
			if earlier.Met != point.Met {
				faults = append(faults, point.ID+" has two rulings that disagree")
			}
			continue
		}
		if !slices.Contains(wanted, point.ID) {
			// A stray yes harms nothing; a stray doubt must not be lost.
			if point.Met != goal.Yes {
				faults = append(faults, fmt.Sprintf("%.40q is not one of %s", r.ID, strings.Join(wanted, ", ")))
			}
			continue
		}
		faults = append(faults, c.addCitations(ctx, &point, r.Cites)...)
		ruling.Points = append(ruling.Points, point)
	}
	for _, id := range wanted {
		if ruling.Point(id).ID == "" {
			faults = append(faults, id+" has no ruling")
		}
	}
	if len(faults) > 0 {
		return nil, errors.New(text.List(faults, "; ", maxFaults))
	}
	return ruling, nil
}

// addCitations gives point its citations, and names what is wrong with those of a yes.
func (c *conversation) addCitations(ctx context.Context, point *goal.Point, cites []string) (faults []string) {
	for _, cite := range cites[:min(len(cites), maxCites)] {
		cite = strings.TrimSpace(cite)
		if c.exists(ctx, cite) {
			point.Cites = append(point.Cites, text.Line(cite, maxCite))
		} else if point.Met == goal.Yes {
			faults = append(faults, fmt.Sprintf("%s cites %.100q, which is not an E, U, P or A id of the dossier, a path or path:line of the workspace, or history", point.ID, cite))
		}
	}
	if point.Met == goal.Yes && len(cites) == 0 {
		faults = append(faults, point.ID+" is a yes that cites nothing")
	}
	return faults
}

func (c *conversation) exists(ctx context.Context, cite string) bool {
	if strings.EqualFold(cite, "history") || slices.Contains(c.citable, normalID(cite)) {
		return true
	}
	cite = strings.Trim(cite, "`")
	if c.hasLine(ctx, cite, 0) {
		return true
	}
	m := pathAndLine.FindStringSubmatch(cite)
	if m == nil {
		return false
	}
	line, err := strconv.Atoi(m[2])
	return err == nil && c.hasLine(ctx, m[1], line)
}

// hasLine reports whether the file has that many lines, now or on the diff's old side.
func (c *conversation) hasLine(ctx context.Context, path string, line int) bool {
	return slices.ContainsFunc([]bool{false, true}, func(original bool) bool {
		content, err := c.input.Files.Text(ctx, path, original)
		exists := err == nil || errors.Is(err, ErrNotText)
		return exists && line <= strings.Count(content, "\n")+1
	})
}
