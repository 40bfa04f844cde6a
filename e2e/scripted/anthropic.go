package scripted

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
)

// This file speaks Anthropic's Messages API.

// signature binds a thinking block to the text of all messages before it.
func signature(before []gjson.Result) string {
	sum := sha256.New()
	for _, message := range before {
		for _, block := range message.Get("content").Array() {
			fmt.Fprint(sum, block.Str, block.Get("text").Str, block.Get("content").Raw)
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// refuseAsAnthropic is stricter than the API in one way: it refuses a turn that has lost
// its thinking block, where the API would silently go on without thinking.
func refuseAsAnthropic(r Request) string {
	const leastBudget = 1024
	body := gjson.Parse(r.Body)
	budget := body.Get("thinking.budget_tokens")
	maxTokens := body.Get("max_tokens").Int()
	budgetFits := !budget.Exists() || (budget.Int() >= leastBudget && budget.Int() < maxTokens)
	if maxTokens < 1 || !budgetFits {
		return "max_tokens must be positive, and greater than a thinking budget of at least 1024"
	}
	if budget.Exists() && body.Get("tool_choice.type").Str == "any" {
		return "thinking may not be enabled when tool_choice forces tool use"
	}
	for _, schema := range body.Get("tools.#.input_schema").Array() {
		if schema.Get("type").Str != "object" || firstOf(schema, "oneOf", "allOf", "anyOf").Exists() {
			return "input_schema must be a plain object at the top level"
		}
	}
	messages := r.Messages()
	var unanswered []string
	for i, message := range messages {
		if message.Get(`content.#(text=="")`).Exists() || len(message.Get("content").Array()) == 0 {
			return "text content blocks must be non-empty"
		}
		if !slices.Equal(unanswered, stringsAt(message, "content.#.tool_use_id")) {
			return "each tool_use needs its tool_result in the next message"
		}
		unanswered = stringsAt(message, `content.#(type=="tool_use")#.id`)
		isThinkingTurn := budget.Exists() && len(unanswered) > 0
		if isThinkingTurn && r.Role == Evaluator && message.Get("content.0.signature").Str != signature(messages[:i]) {
			return "invalid signature in thinking block"
		}
	}
	return ""
}

func stringsAt(object gjson.Result, path string) []string {
	var all []string
	for _, value := range object.Get(path).Array() {
		all = append(all, value.Str)
	}
	return all
}

func streamAsAnthropic(r Request, reply Reply) []Fields {
	usage := Fields{"input_tokens": usualInput, "output_tokens": output}
	events := []Fields{{"type": "message_start", "message": Fields{"id": "msg", "role": "assistant", "usage": usage}}}
	index := 0
	addBlock := func(block Fields, deltas ...Fields) {
		events = append(events, Fields{"type": "content_block_start", "index": index, "content_block": block})
		for _, delta := range deltas {
			events = append(events, Fields{"type": "content_block_delta", "index": index, "delta": delta})
		}
		events = append(events, Fields{"type": "content_block_stop", "index": index})
		index++
	}
	addBlock(Fields{"type": "thinking", "thinking": ""},
		Fields{"type": "thinking_delta", "thinking": "Let me see."}, Fields{"type": "signature_delta", "signature": signature(r.Messages())})
	if reply.Text != "" {
		addBlock(Fields{"type": "text", "text": ""}, Fields{"type": "text_delta", "text": reply.Text})
	}
	stop := "end_turn"
	for i, call := range reply.Calls {
		stop = "tool_use"
		addBlock(Fields{"type": "tool_use", "id": fmt.Sprintf("toolu_%d_%d", r.Number, i), "name": call.Tool, "input": Fields{}},
			Fields{"type": "input_json_delta", "partial_json": encode(call.Arguments)})
	}
	return append(events, Fields{"type": "message_delta", "delta": Fields{"stop_reason": stop}, "usage": usage}, Fields{"type": "message_stop"})
}
