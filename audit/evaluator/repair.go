package evaluator

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pi-goal/goal/ruling"
	"pi-goal/internal/repair"
	"pi-goal/internal/text"
)

// This file repairs mistakes in the format of a verdict, where the repair cannot change its meaning.

var (
	thinking  = regexp.MustCompile(`(?s)^.*</think>|<think>.*$`)
	codeFence = regexp.MustCompile("(?ms)^\\s*```\\w*\\s*(\\{.*?\\})\\s*```")
	// A local server passes a call on as text if it does not know the tags that the model has put around it.
	onlyTagsAround = regexp.MustCompile(`(?s)^(?:\s*</?\w+>)*\s*(\{.*?)(?:\s*</?\w+>)*\s*$`)
	lastCallTag    = regexp.MustCompile(`</?tool_call>\s*$`)
)

// jsonInText extracts the JSON that has the given key from a text reply: the only code block, or else the JSON at the end.
// JSON in the middle of a sentence is ignored, because it may quote the worker.
// So is JSON in the model's thinking, which is only a draft.
func jsonInText(reply, key string) []byte {
	reply = thinking.ReplaceAllString(reply, "")
	if strings.Count(reply, strconv.Quote(key)) > 1 {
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
	// Models often forget the last brace, so try adding it. A missing bracket is not added, because rulings may have been cut off.
	for _, candidate := range []string{reply[start:], reply[start:] + "}"} {
		if json.Valid([]byte(candidate)) {
			return []byte(candidate)
		}
	}
	return nil
}

// repairVerdict returns a verdict's summary, its remarks and its rulings, which the caller must validate.
// There are no rulings if raw is not a verdict.
func repairVerdict(raw []byte) (summary string, remarks []string, points []any) {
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
	sentRemarks, _ := repair.List(textOrNothing)(sent["remarks"]).([]any)
	for _, remark := range sentRemarks {
		if words, _ := remark.(string); words != "" {
			remarks = append(remarks, text.Line(words, maxReason))
		}
	}
	return summary, remarks, points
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

// keysForMet lists the JSON keys under which models put their answer. The first is the one that the schema asks for.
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
		// The model put the summary into the list of rulings. Drop it; [leadingReason] supplies a summary later.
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

// repairID normalizes the ID of a ruling. An unfavourable ruling on a part, such as R1.2, counts for the whole of R1.
// A yes or a skip for a part does not, because it says nothing about the other parts.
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
