package evaluator

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/text"
)

// fence begins every line of text that the worker could have written.
const fence = "| "

// These limit the length of a finding in the dossier, in characters. shortFinding applies when room is scarce.
const (
	longFinding  = 4000
	shortFinding = 300
)

var idAtLineStart = regexp.MustCompile(`(?m)^\[[A-Z]\d+\]`)

// userText returns the user's text in full.
// It indents any later line that starts like an item's ID, so that it cannot be mistaken for one.
func userText(s string) string {
	first, rest, more := strings.Cut(s, "\n")
	if !more {
		return s
	}
	return first + "\n" + idAtLineStart.ReplaceAllString(rest, " $0")
}

// fenced returns s on lines of its own, each marked as data.
func fenced(s string) string {
	if strings.TrimSpace(s) == "" {
		return ""
	}
	return "\n" + text.Indent(s, fence)
}

// essentials is the part of the dossier that is never cut: what must be ruled on, and the notices.
func (in *Input) essentials(findingLimit int) string {
	var out strings.Builder
	if in.Task == "" {
		out.WriteString("## Requirements (the user's words)\n")
	} else {
		fmt.Fprintf(&out, "This is the review of one task, %q, on the way to a larger goal. Rule on its criterion alone.\n", in.Task)
		out.WriteString("\n## Criterion (the worker's words)\n")
	}
	place := ""
	for _, r := range in.Requirements {
		if item, isItem := in.Items[r.ID]; isItem && headingOf(item) != place {
			if place == "" {
				out.WriteString(aboutItems)
			}
			place = headingOf(item)
			out.WriteString(place)
		}
		if in.Task != "" {
			// Put the worker's text on one line, so that it cannot imitate a part of the dossier.
			r.Text = text.Line(r.Text, len(r.Text))
		}
		fmt.Fprintf(&out, "[%s] %s\n", r.ID, userText(r.Text))
	}
	if len(in.Findings) > 0 {
		out.WriteString("\n## Findings (doubts that code has raised; text in backticks is the worker's)\n")
	}
	for _, finding := range in.Findings {
		shown := text.Head(finding.Text, findingLimit)
		if shown != finding.Text || finding.IsCut {
			shown += " (cut: call read with path " + finding.ID + " for every case)"
		}
		fmt.Fprintf(&out, "[%s] %s\n     Is this harmless? It is if %s.\n", finding.ID, shown, finding.HarmlessIf)
	}
	out.WriteString("\n## Notices\n")
	for _, notice := range in.Notices {
		out.WriteString(text.Line(notice, len(notice)) + "\n")
	}
	return out.String()
}

// sections is the rest of the dossier, which is cut to fit.
func (in *Input) sections() []section {
	said := section{title: "What the user has said since, latest first", hint: "Call read with an id, such as U1, for a whole message."}
	questions := goal.QuestionsBefore(in.UserMessages, in.Exchanges)
	for i, message := range slices.Backward(in.UserMessages) {
		id := fmt.Sprintf("U%d", i+1)
		body := userText(message)
		if questions[i] != "" {
			body += "\nThat replies to the worker's question, which adds nothing that the reply does not agree to:" + fenced(questions[i])
		}
		said.items = append(said.items, item{id: id, head: "[" + id + "] ", body: body})
	}
	background := section{title: "The larger goal, for background", hint: "The rest does not bear on the criterion."}
	if in.Background != "" {
		background.items = []item{{head: "Objective:", body: fenced(in.Background)}}
	}
	evidence := section{title: "Evidence (commands that the plugin ran itself)", hint: "Call read with an id, such as E1, for a whole item."}
	for i, exhibit := range in.Evidence {
		id := fmt.Sprintf("E%d", i+1)
		heading := text.Line(exhibit.Heading, len(exhibit.Heading))
		evidence.items = append(evidence.items, item{id: id, head: "[" + id + "] " + heading, body: fenced(exhibit.Output)})
	}
	answer := section{title: "The worker's answer (a claim, not evidence)", hint: "Call read with path A1 for all of it."}
	if in.Answer != "" {
		answer.items = []item{{id: "A1", head: "[A1] The worker claims:", body: fenced(in.Answer)}}
	}
	named := section{title: "Files that the objective names, as they stood when the goal was set", hint: "Call read with original: true for the rest."}
	for _, file := range in.Named {
		named.items = append(named.items, item{head: fmt.Sprintf("File %q:", file.Path), body: fenced(file.Text)})
	}
	diff := section{title: "Diff since the goal was set (each line that a file has now begins with its number)", hint: "Call list with changed: true, and read, for the rest."}
	// The later files have a section of their own, so that however many there are, they cannot crowd out the first.
	moreDiff := section{title: "The diff, continued", hint: diff.hint}
	for i, change := range in.Changes {
		next := item{head: fmt.Sprintf("File %q was %s:", change.Path, change.Kind), body: fenced(change.Patch)}
		if i < LeadingFiles {
			diff.items = append(diff.items, next)
		} else {
			moreDiff.items = append(moreDiff.items, next)
		}
	}
	opening := section{title: "The user's message that set the goal, with what it attaches or expands to", hint: "The history tool has it whole."}
	if in.Opening != "" {
		opening.items = []item{{head: "It is part of R1:", body: fenced(in.Opening)}}
	}
	git := section{title: "The state of git", hint: "The rest is of the same kind."}
	if in.Git != "" {
		git.items = []item{{head: "Since the start:", body: fenced(in.Git)}}
	}
	return []section{opening, said, in.earlierSection(), in.extensionSection(), in.priorSection(), background, evidence, answer, git, named, diff, moreDiff}
}

func (in *Input) earlierSection() section {
	s := section{
		title: "What was left unmet last time (settle these first, and raise a new objection only for a defect that you can show)",
		hint:  "The history tool has the worker's calls of the goal tool, with their results.",
	}
	for _, unmet := range in.Earlier {
		s.items = append(s.items, item{head: "The worker was told:", body: fenced(unmet)})
	}
	return s
}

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
// The latest messages get the most room, because a plan that the objective refers to is nearly always in one of them.
const (
	maxPrior       = 6000 * perToken
	latestMessages = 3
	maxLatest      = 3000 * perToken // each
	maxOlder       = 250 * perToken  // each
)

func (in *Input) priorSection() section {
	s := section{
		title: "What was said before the goal, latest first (it explains the objective, and adds to it only where the objective points to it)",
		hint:  "The history tool has each step whole.",
	}
	room := maxPrior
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
		if room < maxOlder {
			continue
		}
		body := fenced(message.Text)
		if kept := fit(body, min(limit, room)); len(kept) < len(body) {
			body = fmt.Sprintf("%s\n(cut: call history with step %d for all of it)", kept, message.Step)
		}
		id := fmt.Sprintf("P%d", i+1)
		next := item{id: id, head: fmt.Sprintf("[%s] Step %d, %s:", id, message.Step, speakers[message.Role]), body: body}
		s.items = append(s.items, next)
		room -= sizeOf(next.head) + sizeOf(body)
	}
	return s
}

// dossier returns the evaluator's first message, and the IDs in it that can be cited.
// It tries to stay within the size target, and returns an error if it cannot stay within limit.
func (in *Input) dossier(target, limit int) (dossier string, citable []string, err error) {
	sections := in.sections()
	sizes := make([]int, len(sections))
	overhead := 0
	for i, s := range sections {
		sizes[i] = s.size()
		overhead += min(sizes[i], s.overhead())
	}
	essentials := in.essentials(longFinding)
	if sizeOf(essentials) > target/2 {
		essentials = in.essentials(shortFinding)
	}
	closing := "\n" + in.askForVerdict()
	fixed := sizeOf(essentials) + overhead + sizeOf(closing)
	if fixed > limit {
		missing := (fixed-limit)/perToken + 1
		return "", nil, fmt.Errorf("its context window is too small for the objective: about %d more tokens are needed", missing)
	}
	// A long objective may use up the target. The sections then still get half of what the limit leaves.
	room := max(target-fixed, (limit-fixed)/2)
	share := fairShare(sizes, min(room, target))
	var out strings.Builder
	out.WriteString(essentials)
	for i, s := range sections {
		citable = append(citable, s.write(&out, min(sizes[i], share+s.overhead()))...)
	}
	return out.String() + closing, citable, nil
}

// wholeItem returns an item of the dossier without any cut, by its ID.
func (in *Input) wholeItem(id string) (whole string, exists bool) {
	items := map[string]string{}
	for _, finding := range in.Findings {
		items[finding.ID] = finding.Whole
	}
	for i, message := range in.UserMessages {
		items[fmt.Sprintf("U%d", i+1)] = message
	}
	for i, message := range in.Prior {
		items[fmt.Sprintf("P%d", i+1)] = message.Text
	}
	for i, exhibit := range in.Evidence {
		items[fmt.Sprintf("E%d", i+1)] = exhibit.Heading + "\n" + cmp.Or(exhibit.Whole, exhibit.Output)
	}
	items["A1"] = in.Answer
	items[noteID] = in.History.Note
	return items[id], items[id] != ""
}
