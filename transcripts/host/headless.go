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
	out.printEnding()
	fmt.Print(out.finalText)
	record(fmt.Sprintf("Pi exits with code %d", out.exitCode), "")
	return out.exitCode
}

type headless struct {
	finalText string
	exitCode  int
	// ending is the title of a stop's card, until it is printed or an outcome takes its place.
	ending string
}

func (*headless) show(gjson.Result)                        {}
func (*headless) runChanged(string)                        {}
func (*headless) canAnswer() bool                          { return false }
func (*headless) ask(context.Context, fields) gjson.Result { return gjson.Result{} }
func (*headless) warn(text string)                         { fmt.Fprintln(os.Stderr, "Warning: "+text) }
func (out *headless) say(text string)                      { out.finalText += text + "\n" }

func (out *headless) printEnding() {
	if out.ending != "" {
		fmt.Fprintln(os.Stderr, out.ending)
	}
	out.ending = ""
}

func (out *headless) card(card gjson.Result) {
	out.printEnding()
	switch card.Get("print").Str {
	case "ending":
		out.ending = card.Get("title").Str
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
	out.ending = ""
	out.say(text)
	out.exitCode = 1
	if isComplete {
		out.exitCode = 0
	}
}
