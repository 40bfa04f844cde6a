package evaluator

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/repair"
)

// This file mends the slips in a verdict that cannot change its meaning.

var (
	codeFence  = regexp.MustCompile("(?ms)^\\s*```\\w*\\s*(\\{.*?\\})\\s*```")
	closingTag = regexp.MustCompile(`</\w+>\s*$`)
	// leadingID also matches the ID of a requirement's part, such as R1.2 or R1a.
	leadingID = regexp.MustCompile(`^\W*([RF]\d+)([.-]\d+|[A-Z])?\W*$`)
)

// verdictInText finds the JSON in a text reply: its one fenced block, or what
// it ends with. JSON in mid-sentence may be a quotation of the worker's.
func verdictInText(reply string) []byte {
	if blocks := codeFence.FindAllStringSubmatch(reply, 2); len(blocks) == 1 {
		return []byte(blocks[0][1])
	}
	// A local server passes a call on as text if it does not know the tags that the model has put around it.
	reply = closingTag.ReplaceAllString(reply, "")
	start := strings.Index(reply, "{")
	if start < 0 {
		return nil
	}
	// A last brace is easily forgotten. The list of rulings must be closed, so that none can have been lost.
	for _, candidate := range []string{reply[start:], reply[start:] + "}"} {
		if json.Valid([]byte(candidate)) {
			return []byte(candidate)
		}
	}
	return nil
}

// repairVerdict returns a verdict's summary and its rulings, each yet to be validated. It has none if raw is no verdict.
func repairVerdict(raw []byte) (summary string, points []any) {
	// What is not JSON holds no ruling.
	value, _ := repair.Decode(raw)
	sent, _ := value.(map[string]any)
	if sent["name"] == verdictTool {
		sent, _ = repair.Unquoted(sent["arguments"]).(map[string]any)
	}
	rulings := repair.Unquoted(sent["rulings"])
	if rulings == nil && sent["id"] != nil {
		rulings = sent
	}
	summary, _ = repair.Text(sent["summary"]).(string)
	points, _ = repair.List(repairPoint)(asList(rulings)).([]any)
	return summary, points
}

// asList turns rulings that are keyed by their IDs into a list.
func asList(rulings any) any {
	byID, isObject := rulings.(map[string]any)
	if !isObject || byID["id"] != nil {
		return rulings
	}
	var list []any
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		if fields, isObject := byID[id].(map[string]any); isObject {
			fields["id"] = id
		}
		list = append(list, byID[id])
	}
	return list
}

var repairPointFields = repair.Object(
	repair.Key(repairID, "id"),
	repair.Key(repair.Text, "reason", "reasoning", "explanation"),
	repair.Key(repair.List(repair.Text), "cites", "cite", "citations"),
	repair.Key(repairMet, "met", "ruling", "verdict", "harmless"),
	repair.Key(repair.Boolean, "traced"),
)

// repairPoint also supplies the list of citations, which the schema asks for although only a yes needs one.
func repairPoint(value any) any {
	value = repairPointFields(value)
	if fields, isObject := value.(map[string]any); isObject && fields["cites"] == nil {
		fields["cites"] = []any{}
	}
	return value
}

func repairID(value any) any {
	value = repair.Text(value)
	typed, _ := value.(string)
	if groups := leadingID.FindStringSubmatch(strings.ToUpper(typed)); groups != nil {
		return groups[1]
	}
	return value
}

var otherWordsForMet = map[any]goal.Met{
	true: goal.Yes, "met": goal.Yes, "pass": goal.Yes, "harmless": goal.Yes,
	false: goal.No, "not met": goal.No, "unmet": goal.No, "fail": goal.No,
}

func repairMet(value any) any {
	value = repair.LowerCase(repair.Boolean(value))
	switch value.(type) {
	case string, bool:
		if met, isKnown := otherWordsForMet[value]; isKnown {
			return string(met)
		}
	}
	return value
}
