package scripted

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"
)

// This file speaks OpenAI's Responses API.

func refuseAsResponses(r Request) string {
	const leastOutput = 16
	body := gjson.Parse(r.Body)
	if limit := body.Get("max_output_tokens"); limit.Exists() && limit.Int() < leastOutput {
		return "max_output_tokens is below the minimum of 16"
	}
	for _, schema := range body.Get("tools.#(strict==true)#.parameters").Array() {
		if !isStrict(schema) {
			return "a strict schema must require every property, and allow no other"
		}
	}
	calls := stringsAt(body, `input.#(type=="function_call")#.call_id`)
	if !slices.Equal(calls, stringsAt(body, `input.#(type=="function_call_output")#.call_id`)) {
		return "no tool output found for a function call"
	}
	hasReasoning := false
	for _, item := range r.Messages() {
		switch item.Get("type").Str {
		case "reasoning":
			hasReasoning = item.Get("encrypted_content").Str != ""
		case "function_call":
			if item.Get("id").Exists() && !hasReasoning {
				return "a function_call was provided without its required reasoning item"
			}
		case "function_call_output":
			hasReasoning = false
		}
	}
	return ""
}

func isStrict(schema gjson.Result) bool {
	if items := schema.Get("items"); items.Exists() {
		return isStrict(items)
	}
	if schema.Get("type").Str != "object" {
		return true
	}
	properties := slices.Collect(maps.Values(schema.Get("properties").Map()))
	isClosed := schema.Get("additionalProperties").Type == gjson.False && len(schema.Get("required").Array()) == len(properties)
	return isClosed && !slices.ContainsFunc(properties, func(property gjson.Result) bool { return !isStrict(property) })
}

func streamAsResponses(r Request, reply Reply) []Fields {
	items := []Fields{{"type": "reasoning", "id": fmt.Sprintf("rs_%d", r.Number), "summary": []Fields{}, "encrypted_content": "sealed"}}
	if reply.Text != "" {
		content := []Fields{{"type": "output_text", "text": reply.Text}}
		items = append(items, Fields{"type": "message", "id": fmt.Sprintf("msg_%d", r.Number), "role": "assistant", "content": content})
	}
	for i, call := range reply.Calls {
		id := fmt.Sprintf("%d_%d", r.Number, i)
		items = append(items, Fields{"type": "function_call", "id": "fc_" + id, "call_id": "call_" + id, "name": call.Tool, "arguments": encode(call.Arguments)})
	}
	var events []Fields
	for i, item := range items {
		events = append(events,
			Fields{"type": "response.output_item.added", "output_index": i, "item": item},
			Fields{"type": "response.output_item.done", "output_index": i, "item": item})
	}
	usage := Fields{"input_tokens": usualInput, "output_tokens": output}
	return append(events, Fields{"type": "response.completed", "response": Fields{"id": "resp", "status": "completed", "output": items, "usage": usage}})
}
