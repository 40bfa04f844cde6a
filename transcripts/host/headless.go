package main

import (
	"context"
	"fmt"
	"os"

	"github.com/tidwall/gjson"
)

// This file is Pi's print mode.

// runHeadless takes one prompt, and returns the exit code.
func (h *host) runHeadless(prompt string) int {
	out := new(headless)
	h.user = out
	h.begin("Pi starts without a terminal")
	if r := h.input(prompt); r != nil {
		<-r.settled
		fmt.Println(h.session.latest(isReply).Message.text())
	}
	h.plugin.close()
	fmt.Print(out.finalText)
	record(fmt.Sprintf("Pi exits with code %d", out.exitCode), "")
	return out.exitCode
}

type headless struct {
	finalText string
	exitCode  int
}

func (*headless) show(gjson.Result)                        {}
func (*headless) runChanged(string)                        {}
func (*headless) canAnswer() bool                          { return false }
func (*headless) ask(context.Context, fields) gjson.Result { return gjson.Result{} }
func (*headless) warn(text string)                         { fmt.Fprintln(os.Stderr, "Warning: "+text) }
func (out *headless) say(text string)                      { out.finalText += text + "\n" }

func (*headless) card(card gjson.Result) {
	switch card.Get("print").Str {
	case "whole":
		fmt.Fprintln(os.Stderr, wholeCard(card))
	case "":
		fmt.Fprintln(os.Stderr, card.Get("title").Str)
	}
}

func (out *headless) refuse(reason, _ string) {
	fmt.Fprintln(os.Stderr, reason)
	out.exitCode = 1
}

func (out *headless) conclude(isComplete bool, text string) {
	record("outcome:", text)
	out.say(text)
	out.exitCode = 1
	if isComplete {
		out.exitCode = 0
	}
}
