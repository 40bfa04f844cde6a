package scripted

import (
	"regexp"
	"sync/atomic"
)

// A reply uses 100 tokens unless its script says otherwise.
const usualInput, output = 90, 10

// Fields is a JSON object.
type Fields = map[string]any

// A Call is a tool call.
type Call struct {
	Tool      string
	Arguments Fields
}

// A Reply is the model's turn, or with a Status the provider's error.
type Reply struct {
	Text          string
	Calls         []Call
	Status        int
	Input, Cached int // tokens
	// These two are for OpenAI's chat API alone.
	Finish       string // in place of the usual reason for ending
	RawArguments string // in place of each call's arguments
}

// A Script answers requests.
type Script func(Request) Reply

// Always gives the same reply.
func Always(reply Reply) Script { return func(Request) Reply { return reply } }

// Say ends the turn with text.
func Say(text string) Script { return Always(Reply{Text: text}) }

// Do makes tool calls.
func Do(calls ...Call) Script { return Always(Reply{Calls: calls}) }

// Fail answers with an HTTP error.
func Fail(status int, message string) Script { return Always(Reply{Status: status, Text: message}) }

// Hang never answers.
func Hang(r Request) Reply {
	<-r.Gone
	return Reply{}
}

// InTurn gives each request to the next script, and all later ones to the last.
func InTurn(scripts ...Script) Script {
	var asked atomic.Int64
	return func(r Request) Reply { return scripts[min(int(asked.Add(1)), len(scripts))-1](r) }
}

// Use calls any tool.
func Use(tool string, arguments Fields) Call { return Call{tool, arguments} }

// Write calls Pi's write tool.
func Write(path, content string) Call { return Call{"write", Fields{"path": path, "content": content}} }

// Bash calls Pi's bash tool.
func Bash(command string) Call { return Call{"bash", Fields{"command": command}} }

// Goal calls the goal tool with further arguments, given as keys and values in turn.
func Goal(action string, pairs ...any) Call {
	arguments := Fields{"action": action}
	for i := 0; i+1 < len(pairs); i += 2 {
		key, _ := pairs[i].(string)
		arguments[key] = pairs[i+1]
	}
	return Call{"goal", arguments}
}

var toRuleOn = regexp.MustCompile(`(?m)^\[([RF]\d+)\]`)

// Dossier returns an evaluator's first message.
func (r Request) Dossier() string { return r.Texts("user")[0] }

// Verdict gives every requirement and finding of the request's dossier the same ruling.
func Verdict(r Request, met, reason string) Fields {
	var rulings []Fields
	for _, id := range toRuleOn.FindAllStringSubmatch(r.Dossier(), -1) {
		rulings = append(rulings, Fields{"id": id[1], "met": met, "reason": reason, "cites": []string{"history"}})
	}
	return Fields{"summary": reason, "rulings": rulings}
}

// Rule calls the verdict tool with [Verdict].
func Rule(met, reason string) Script {
	return func(r Request) Reply { return Reply{Calls: []Call{{"verdict", Verdict(r, met, reason)}}} }
}

// Approve is an evaluator that says yes to everything.
func Approve(r Request) Reply { return Rule("yes", "The work meets the objective.")(r) }

// Provider returns the entry of Pi's models.json for this server. Its models cost
// a dollar for a million tokens, but for "free". "small" has a window of 16,000, and "modest" one of 32,000.
func (s *Server) Provider() Fields {
	model := func(id string, window int, price float64) Fields {
		cost := Fields{"input": price, "output": price, "cacheRead": 0, "cacheWrite": 0}
		return Fields{"id": id, "name": "scripted " + id, "contextWindow": window, "maxTokens": 4000, "cost": cost}
	}
	return Fields{
		"baseUrl": s.URL(), "api": "openai-completions", "apiKey": "none",
		"models": []Fields{model("worker", 1_000_000, 1), model("judge", 200_000, 1), model("small", 16_000, 1), model("modest", 32_000, 1), model("free", 200_000, 0)},
	}
}
