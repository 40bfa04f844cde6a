package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strconv"
	"sync"

	"github.com/tidwall/gjson"
)

// This file is Pi's RPC mode, through which a story plays the user.

// serveRPC takes commands until its input ends.
func (h *host) serveRPC() {
	client := new(rpcClient)
	h.user = client
	h.begin("Pi starts")
	for lines := bufio.NewReader(os.Stdin); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			break
		}
		command := gjson.Parse(line)
		if command.Get("type").Str == "extension_ui_response" {
			client.answered(command)
			continue
		}
		go func() {
			data := h.carryOut(command)
			client.emit(fields{"type": "response", "id": command.Get("id").Str, "success": true, "data": data})
		}()
	}
	hasUserLeft.Store(true)
	h.plugin.close()
}

func (h *host) carryOut(command gjson.Result) fields {
	switch kind := command.Get("type").Str; kind {
	case "get_state":
		h.plugin.hasStarted() // This waits for a plugin that is replaying the branch.
		return fields{"sessionFile": h.session.file}
	case "prompt", "steer":
		h.input(command.Get("message").Str)
	case "abort":
		record("the user presses Esc", "")
		h.abort()
	case "compact":
		h.emptyContext("Some work was done.", "")
	default:
		panic(kind + " needs real Pi")
	}
	return nil
}

// An rpcClient is the user at the other end of the standard streams.
type rpcClient struct {
	mu      sync.Mutex
	dialogs []chan gjson.Result // by ID
}

func (c *rpcClient) emit(event fields) {
	c.mu.Lock()
	defer c.mu.Unlock()
	fmt.Println(encode(event))
}

func (c *rpcClient) request(request fields) {
	request["type"] = "extension_ui_request"
	c.emit(request)
}

func (c *rpcClient) notify(kind, text string) {
	c.request(fields{"method": "notify", "notifyType": kind, "message": text})
}

func (c *rpcClient) card(card gjson.Result)  { c.notify("info", wholeCard(card)) }
func (c *rpcClient) say(text string)         { c.notify("info", text) }
func (c *rpcClient) warn(text string)        { c.notify("warning", text) }
func (c *rpcClient) runChanged(event string) { c.emit(fields{"type": event}) }
func (*rpcClient) conclude(bool, string)     {}
func (*rpcClient) canAnswer() bool           { return true }

func (c *rpcClient) show(display gjson.Result) {
	c.request(fields{"method": "setStatus", "statusText": display.Get("status").Str})
	c.request(fields{"method": "setWidget", "widgetLines": display.Get("panel.#.text").Value()})
}

func (c *rpcClient) refuse(reason, typed string) {
	c.notify("error", reason)
	if typed != "" {
		c.request(fields{"method": "set_editor_text", "text": typed})
	}
}

func (c *rpcClient) ask(ctx context.Context, dialog fields) gjson.Result {
	answer := make(chan gjson.Result, 1)
	c.mu.Lock()
	dialog["id"] = strconv.Itoa(len(c.dialogs))
	c.dialogs = append(c.dialogs, answer)
	c.mu.Unlock()
	c.request(dialog)
	select {
	case given := <-answer:
		return given
	case <-ctx.Done():
		return gjson.Result{}
	}
}

func (c *rpcClient) answered(answer gjson.Result) {
	record("the user answers "+answer.Get("[confirmed,value,{cancelled}].0").Raw, "")
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dialogs[answer.Get("id").Int()] <- answer
}
