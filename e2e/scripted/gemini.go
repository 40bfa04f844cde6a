package scripted

// This file speaks Google's Gemini API.

// refuseAsGemini has no rule on schemas, because Pi sends them in the field that takes all of JSON Schema.
func refuseAsGemini(r Request) string {
	calls := 0
	for _, content := range r.Messages() {
		if len(content.Get("parts").Array()) == 0 {
			return "contents.parts must not be empty"
		}
		if len(content.Get("parts.#.functionResponse").Array()) != calls {
			return "the number of function responses must equal that of the function calls"
		}
		calls = len(content.Get("parts.#.functionCall").Array())
		if calls > 0 && len(content.Get("parts.#.thoughtSignature").Array()) == 0 {
			return "a function call is missing its thought_signature"
		}
	}
	return ""
}

func streamAsGemini(_ Request, reply Reply) []Fields {
	var parts []Fields
	for _, call := range reply.Calls {
		parts = append(parts, Fields{"functionCall": Fields{"name": call.Tool, "args": call.Arguments}})
	}
	if len(parts) == 0 {
		parts = []Fields{{"text": reply.Text}}
	}
	parts[0]["thoughtSignature"] = "c2VhbGVk"
	return []Fields{{
		"candidates":    []Fields{{"content": Fields{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": Fields{"promptTokenCount": usualInput, "candidatesTokenCount": output},
	}}
}
