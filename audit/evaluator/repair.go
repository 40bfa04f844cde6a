package evaluator

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"pi-goal/goal/ruling"
	"pi-goal/internal/repair"
)

// This file mends the slips in a verdict that cannot change its meaning.

var (
	thinking  = regexp.MustCompile(`(?s)^.*</think>|<think>.*$`)
	codeFence = regexp.MustCompile("(?ms)^\\s*```\\w*\\s*(\\{.*?\\})\\s*```")
	// A local server passes a call on as text if it does not know the tags that the model has put around it.
	onlyTagsAround = regexp.MustCompile(`(?s)^(?:\s*</?\w+>)*\s*(\{.*?)(?:\s*</?\w+>)*\s*$`)
	lastCallTag    = regexp.MustCompile(`</?tool_call>\s*$`)
)

// verdictInText finds the JSON in a text reply: its one fenced block, or what it ends with.
// JSON in mid-sentence may be a quotation of the worker's, and JSON in the model's thinking is only a draft.
func verdictInText(reply string) []byte {
	reply = thinking.ReplaceAllString(reply, "")
	if strings.Count(reply, `"rulings"`) > 1 {
		return nil
	}
	if blocks := codeFence.FindAllStringSubmatch(reply, 2); len(blocks) == 1 {
		return []byte(blocks[0][1])
	}
	reply = onlyTagsAround.ReplaceAllString(reply, "$1")
	reply = lastCallTag.ReplaceAllString(reply, "")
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

// keysForMet are those under which models give their answer. The first is the schema's.
var keysForMet = []string{"met", "ruling", "verdict", "harmless"}

var repairPointFields = repair.Object(
	repair.Key(repair.Text, "id"),
	repair.Key(repair.Text, "reason", "reasoning", "explanation"),
	repair.Key(repair.List(textOrNothing), "cites", "cite", "citations"),
	repair.Key(repairMet, keysForMet...),
	repair.Key(repairTraced, "traced"),
)

func repairPoint(value any) any {
	if fields, _ := value.(map[string]any); len(fields) == 1 && fields["summary"] != nil {
		// The summary has slipped into the list, and the first reason stands in for it.
		return nil
	}
	value = repairPointFields(value)
	fields, isObject := value.(map[string]any)
	if !isObject {
		return value
	}
	if id, isText := fields["id"].(string); isText {
		fields["id"] = repairID(id, fields["met"] == string(ruling.Yes) || fields["met"] == string(ruling.Skip))
	}
	if fields["cites"] == nil {
		// The schema asks for the list, although only a yes needs one.
		fields["cites"] = []any{}
	}
	return fields
}

var (
	wholeID   = regexp.MustCompile(`^\W*([RF]\d+)\W*$`)
	leadingID = regexp.MustCompile(`^\W*([RF]\d+)`)
)

// repairID takes a doubt about a part, such as R1.2, for one about the whole. A yes to a part, or a skip of it, says nothing of the rest.
func repairID(id string, isFavourable bool) string {
	pattern := leadingID
	if isFavourable {
		pattern = wholeID
	}
	if groups := pattern.FindStringSubmatch(strings.ToUpper(id)); groups != nil {
		return groups[1]
	}
	return id
}

func textOrNothing(value any) any {
	if s, isText := repair.Text(value).(string); isText {
		return s
	}
	return nil
}

func repairTraced(value any) any { return repairMet(value) == string(ruling.Yes) }

var otherWordsForMet = map[any]ruling.Met{
	true: ruling.Yes, "met": ruling.Yes, "pass": ruling.Yes, "harmless": ruling.Yes,
	false: ruling.No, "not met": ruling.No, "unmet": ruling.No, "fail": ruling.No,
	"skipped": ruling.Skip,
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

// statedDoubt matches an answer other than yes anywhere in a verdict's JSON, also where decoding or repair would drop it.
var statedDoubt = regexp.MustCompile(`(?i)"(` + strings.Join(keysForMet, "|") + `)\\?"\s*:\s*\\?"?(no|not met|unmet|fail|false|unknown)\b`)
