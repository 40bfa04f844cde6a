package evaluator

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/text"
)

// This file writes the sections of the dossier that explain what was asked, and what has been run and said.

// contextSections lists those sections in the order in which they are written.
func (q *question) contextSections() []section {
	return []section{
		q.openingSection(),
		q.saidSection(),
		q.earlierSection(),
		q.remarksSection(),
		q.settledSection(),
		q.extensionSection(),
		q.priorSection(),
		textSection("The larger goal, for background", "The rest does not bear on the criterion.", item{head: "Objective:"}, q.Background),
		q.evidenceSection(),
		textSection("The worker's answer (a claim, not evidence)", "Call read with path A1 for all of it.", item{id: "A1", head: "[A1] The worker claims:"}, q.Answer),
		textSection("The state of git", "The rest is of the same kind.", item{head: "It may include the user's changes from before the goal, which the diff leaves out:"}, q.Git),
		q.rulesSection(),
		q.namedSection(),
		q.readersSection(),
	}
}

// textSection returns a section whose only item has the given words as its body. It has no item if they are empty.
func textSection(title, hint string, only item, words string) section {
	s := section{title: title, hint: hint}
	if words != "" {
		only.body = fenced(words)
		s.items = []item{only}
	}
	return s
}

func (in *Input) openingSection() section {
	const title = "The user's message that set the goal, with what it attaches or expands to"
	return textSection(title, "The history tool has it whole.", item{head: "It is part of R1:"}, in.Opening)
}

func (in *Input) saidSection() section {
	s := section{title: "What the user has said since, latest first", hint: "Call read with an id, such as U1, for a whole message."}
	questions := goal.QuestionsBefore(in.UserMessages, in.Exchanges)
	for i, message := range slices.Backward(in.UserMessages) {
		id := fmt.Sprintf("U%d", i+1)
		body := userText(message)
		if questions[i] != "" {
			body += "\nThat replies to the worker's question, which adds nothing that the reply does not agree to:" + fenced(questions[i])
		}
		s.items = append(s.items, item{id: id, head: "[" + id + "] ", body: body})
	}
	return s
}

func (in *Input) evidenceSection() section {
	s := section{title: "Evidence (commands that the plugin ran itself)", hint: "Call read with an id, such as E1, for a whole item."}
	for i, exhibit := range in.Evidence {
		id := fmt.Sprintf("E%d", i+1)
		heading := text.Line(exhibit.Heading, len(exhibit.Heading))
		s.items = append(s.items, item{id: id, head: "[" + id + "] " + heading, body: fenced(exhibit.Output)})
	}
	return s
}

func (in *Input) namedSection() section {
	return filesSection("Files that the objective names, as they stood when the goal was set", in.Named)
}

func (in *Input) rulesSection() section {
	return filesSection("The project's rules for the worker, as they stood when the goal was set", in.Rules)
}

func filesSection(title string, files []NamedFile) section {
	s := section{title: title, hint: "Call read with original: true for the rest."}
	for _, file := range files {
		s.items = append(s.items, item{head: fmt.Sprintf("File %q:", file.Path), body: fenced(file.Text)})
	}
	return s
}

// earlierSection lists the objections that this conversation must settle.
func (q *question) earlierSection() section {
	s := section{
		title: "What was left unmet last time (settle each of these first, and give a no again for any that is not mended)",
		hint:  "Call read with path " + objectionsID + " for all of them.",
	}
	for _, objection := range q.Earlier.Unmet {
		_, isOfItem := q.Items[objection.ID]
		if (isOfItem && q.asks(objection.ID)) || (!isOfItem && q.rulesOnObjective()) {
			s.items = append(s.items, item{head: "The worker was told:", body: fenced(objection.Text)})
		}
	}
	return s
}

// remarksSection lists the remarks of the last audit. Without it, a remark on code that is not read again would be lost.
func (q *question) remarksSection() section {
	var remarks string
	if q.Earlier.Ruling != nil && q.rulesOnObjective() {
		remarks = strings.Join(q.Earlier.Remarks, "\n")
	}
	return textSection("The remarks of the last audit", "The rest is of the same kind.", item{head: "Repeat those that still apply:"}, remarks)
}

// objectionsID is the name under which all of the earlier objections can be read.
const objectionsID = "O1"

func (in *Input) extensionSection() section {
	const maxMessages = 10
	s := section{title: "What other extensions have said since, latest first (not the user: it amends nothing)", hint: "The history tool has the rest."}
	for i, message := range slices.Backward(in.ExtensionMessages) {
		if len(s.items) < maxMessages {
			s.items = append(s.items, item{head: fmt.Sprintf("[X%d]", i+1), body: fenced(text.Head(message, maxExcerpt))})
		}
	}
	return s
}

// These limit how much of the conversation before the goal is in the dossier.
// The latest messages get the most room. Plans come on top of that: each is whole, until they too have taken maxPrior.
const (
	maxPrior       = 6000 * perToken
	latestMessages = 3
	maxLatest      = 3000 * perToken // each
	maxOlder       = 250 * perToken  // each
)

// listItem matches the start of a line that is a step of a plan: a bullet, a number or a heading.
var listItem = regexp.MustCompile(`(?im)^\s*(?:[-*+•]|#+|\**(?:step |phase )?\d+[.):]\**)\s`)

// mayBePlan reports whether a message is a list that the objective may refer to.
func mayBePlan(message string) bool {
	const fewestSteps = 5
	return len(listItem.FindAllStringIndex(message, fewestSteps)) == fewestSteps
}

func (in *Input) priorSection() section {
	s := section{
		title: "What was said before the goal, latest first (it explains the objective, and adds to it only where the objective points to it)",
		hint:  "The history tool has each step whole.",
	}
	room, roomForPlans := maxPrior, maxPrior
	for i, message := range in.Prior {
		limit := maxOlder
		if i < latestMessages {
			limit = maxLatest
		}
		// A summary replaces all older messages, so it is shown even if no room is left.
		if message.Role == Summary {
			limit = max(min(room, maxLatest), latestMessages*maxOlder)
			room = max(room, limit)
		}
		isWholePlan := roomForPlans > 0 && mayBePlan(message.Text)
		if room < maxOlder && !isWholePlan {
			continue
		}
		body := fenced(message.Text)
		if isWholePlan {
			roomForPlans -= sizeOf(body)
		} else if kept := fit(body, min(limit, room)); len(kept) < len(body) {
			body = fmt.Sprintf("%s\n(cut: call history with step %d for all of it)", kept, message.Step)
		}
		id := fmt.Sprintf("P%d", i+1)
		next := item{id: id, head: fmt.Sprintf("[%s] Step %d, %s:", id, message.Step, speakers[message.Role]), body: body}
		s.items = append(s.items, next)
		if !isWholePlan {
			room -= sizeOf(next.head) + sizeOf(body)
		}
	}
	return s
}
