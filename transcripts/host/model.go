package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// This file asks the scripted server, through OpenAI's chat API.

func provider() gjson.Result { return readAgentFile("models.json").Get("providers.scripted") }

func modelNamed(name string) gjson.Result {
	return provider().Get(`models.#(id=="` + strings.TrimPrefix(name, "scripted/") + `")`)
}

// listModels answers model/list.
func listModels(current string) fields {
	var models []fields
	for _, model := range provider().Get("models").Array() {
		models = append(models, fields{
			"name": "scripted/" + model.Get("id").Str, "priced": model.Get("cost.input").Num > 0,
			"window": model.Get("contextWindow").Int(), "maxOutput": model.Get("maxTokens").Int(),
		})
	}
	if len(models) == 0 {
		current = ""
	}
	return fields{"current": current, "models": models}
}

// complete makes one request. Its reply says if it has failed.
func complete(ctx context.Context, modelName, system string, messages []message) message {
	model := modelNamed(modelName)
	chat := []fields{{"role": "system", "content": system}}
	for _, m := range messages {
		chat = append(chat, asChat(m))
	}
	body := encode(fields{"messages": chat, "model": model.Get("id").Str})
	url := provider().Get("baseUrl").Str + "/chat/completions"
	response, err := http.DefaultClient.Do(must(http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))))
	var answer []byte
	if err == nil {
		defer response.Body.Close()
		answer, err = io.ReadAll(response.Body)
	}
	// An abort holds even if the answer has come at the same moment.
	if err != nil || ctx.Err() != nil {
		return message{Role: "assistant", StopReason: "aborted"}
	}
	if response.StatusCode != http.StatusOK {
		return message{Role: "assistant", StopReason: "error", ErrorMessage: fmt.Sprintf("%d: %s", response.StatusCode, gjson.GetBytes(answer, "error").Raw)}
	}
	return fromChunk(gjson.ParseBytes(bytes.TrimPrefix(answer, []byte("data: "))), model.Get("cost.input").Num)
}

func asChat(m message) fields {
	chat := fields{"role": strings.TrimSuffix(m.Role, "Result"), "content": m.text()}
	if calls := m.calls(); len(calls) > 0 {
		chat["tool_calls"] = calls
	}
	return chat
}

// fromChunk reads a reply of a model that asks the given dollars for a million tokens.
func fromChunk(chunk gjson.Result, price float64) message {
	reply := message{Role: "assistant", StopReason: chunk.Get("choices.0.finish_reason").Str, Usage: new(usage)}
	if text := chunk.Get("choices.0.delta.content").Str; text != "" {
		reply.Content = []part{{Type: "text", Text: text}}
	}
	for _, call := range chunk.Get("choices.0.delta.tool_calls").Array() {
		arguments := json.RawMessage(encode(gjson.Parse(call.Get("function.arguments").Str).Value()))
		reply.Content = append(reply.Content, part{Type: "toolCall", ID: call.Get("id").Str, Name: call.Get("function.name").Str, Arguments: arguments})
		reply.StopReason = "toolUse"
	}
	reply.Usage.Input = chunk.Get("usage.prompt_tokens").Int() - chunk.Get("usage.prompt_tokens_details.cached_tokens").Int()
	reply.Usage.Output = chunk.Get("usage.completion_tokens").Int()
	reply.Usage.Cost.Total = price * float64(reply.Usage.Input+reply.Usage.Output) / 1e6
	return reply
}
