package audit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pi-goal/audit/internal/findings"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// fence begins every line of text that the worker could have written.
const fence = "| "

var idAtLineStart = regexp.MustCompile(`(?m)^\[[A-Z]\d+\]`)

// userText keeps the user's words whole, but lets no later line pass for an item of the dossier.
func userText(s string) string {
	first, rest, more := strings.Cut(s, "\n")
	if !more {
		return s
	}
	return first + "\n" + idAtLineStart.ReplaceAllString(rest, " $0")
}

// An item is a heading that is kept whole, and a body that may be cut.
type item struct {
	id         string // if it can be cited
	head, body string
}

// A section is a titled list of items, of which the last may be left out.
type section struct {
	title string
	items []item
	more  string // where to find what was cut
}

func (i item) weight() int { return weigh(i.head) + weigh(i.body) + 20 }

func (s section) weight() int {
	weight := 0
	for _, item := range s.items {
		weight += item.weight()
	}
	if weight > 0 {
		weight += s.overhead()
	}
	return weight
}

// cutNotice is the most that the words on one cut weigh, apart from section.more.
const cutNotice = 250

func (s section) overhead() int { return weigh(s.title) + weigh(s.more) + cutNotice }

// write adds the section within the weight limit, states each cut, and returns the IDs that it showed.
func (s section) write(out *strings.Builder, limit int) (ids []string) {
	if len(s.items) == 0 {
		return nil
	}
	fmt.Fprintf(out, "\n## %s\n", s.title)
	whole := s.weight() <= limit
	room, shown := limit-s.overhead(), s.items
	var bodies []int
	for i, item := range s.items {
		// Headings may take half the room, each with space to say that its body was cut.
		cost := weigh(item.head) + min(weigh(item.body), cutNotice) + 20
		if !whole && (room < cost || i > 0 && room-cost < limit/2) {
			shown = s.items[:i]
			break
		}
		room -= cost
		bodies = append(bodies, max(weigh(item.body)-cutNotice, 0))
	}
	share := fairShare(bodies, room)
	for i, item := range shown {
		body := item.body
		if !whole && bodies[i] > share {
			kept := fit(body, share)
			body = fmt.Sprintf("%s\n(cut: %d more characters)", kept, len(body)-len(kept))
		}
		fmt.Fprintf(out, "%s%s\n", item.head, body)
		if item.id != "" {
			ids = append(ids, item.id)
		}
	}
	if left := len(s.items) - len(shown); left > 0 {
		fmt.Fprintf(out, "(cut: %d more of these. %s)\n", left, s.more)
	} else if !whole {
		fmt.Fprintf(out, "(%s)\n", s.more)
	}
	return ids
}

func fenced(s string) string {
	if strings.TrimSpace(s) == "" {
		return ""
	}
	return "\n" + text.Indent(s, fence)
}

// essentials is the part of the dossier that is never cut: what must be ruled on.
func (a *Auditor) essentials(m *matter, findingLimit int) string {
	var out strings.Builder
	if m.task == "" {
		out.WriteString("## Requirements (the user's words)\n")
	} else {
		fmt.Fprintf(&out, "This is the review of one task, %q, on the way to a larger goal. Rule on its criterion alone.\n\n## Criterion (the worker's words)\n", m.task)
	}
	for _, r := range m.requirements {
		if m.task != "" {
			r.Text = text.Line(r.Text, len(r.Text))
		}
		fmt.Fprintf(&out, "[%s] %s\n", r.ID, userText(r.Text))
	}
	if len(m.findings) > 0 {
		out.WriteString("\n## Findings (raised by code; text in backticks is the worker's)\n")
	}
	for _, finding := range m.findings {
		fmt.Fprintf(&out, "[%s] %s\n", finding.ID, text.Head(finding.Text, findingLimit))
	}
	out.WriteString("\n## Notices\n")
	if prefix := a.Workspace.Prefix(); prefix != "." {
		fmt.Fprintf(&out, "Paths are relative to the repository's root. The user set the goal, and checks ran, in %q.\n", prefix)
	}
	switch {
	case m.blind != "":
		fmt.Fprintf(&out, "%s So there is no diff, and code could not look for edited tests. Use history to see what the worker did.\n", text.Line(m.blind, 400))
	case len(m.changes) == 0:
		out.WriteString("No file has changed since the goal was set.\n")
	default:
		fmt.Fprintf(&out, "%s changed since the goal was set.\n", text.Count(len(m.changes), "file"))
	}
	if len(m.evidence) == 0 && m.task == "" && m.answer == "" {
		out.WriteString("No check was run, so nothing shows that the work runs.\n")
	}
	if outside := Outside(a.Workspace, a.Goal.Objective); len(outside) > 0 {
		fmt.Fprintf(&out, "You cannot read %s, which is outside the workspace; history may show it.\n", text.Line(strings.Join(outside, ", "), 300))
	}
	if written := a.Goal.Written(); len(written) > 0 {
		fmt.Fprintf(&out, "Checks themselves wrote to: %s\n", text.Line(text.List(written, ", ", 20), 600))
	}
	if a.Goal.Rebaselines > 0 {
		out.WriteString("The user lifted the protection from some changes, so the diff may hold them. Judge them like any other.\n")
	}
	return out.String()
}

func (a *Auditor) sections(m *matter) []section {
	said := section{title: "What the user has said since, latest first", more: "If what was cut could matter, rule unknown."}
	for i, message := range slices.Backward(m.talk.UserMessages) {
		id := fmt.Sprintf("U%d", i+1)
		said.items = append(said.items, item{id, "[" + id + "] ", userText(message)})
	}
	background := section{title: "The larger goal, for background", more: "The rest does not bear on the criterion."}
	if m.task != "" {
		background.items = []item{{head: "Objective:", body: fenced(a.Goal.Objective)}}
	}
	evidence := section{title: "Evidence (commands that the plugin ran itself)", more: "Every check passed, shown or not."}
	for i, e := range m.evidence {
		id := fmt.Sprintf("E%d", i+1)
		evidence.items = append(evidence.items, item{id, fmt.Sprintf("[%s] %s: `%s` %s", id, e.whose, text.Line(e.Command, 600), e.Result()), fenced(e.Output)})
	}
	answer := section{title: "The worker's answer (a claim, not evidence)", more: "The history tool has its last reply."}
	if m.answer != "" {
		answer.items = []item{{"A1", "[A1] The worker claims:", fenced(m.answer)}}
	}
	named := section{title: "Files that the objective names, as they stood when the goal was set", more: "Call read with original: true for the rest."}
	for _, file := range m.named {
		if workspace.IsText(file.content) {
			named.items = append(named.items, item{head: fmt.Sprintf("File %q:", file.path), body: fenced(string(file.content))})
		}
	}
	return []section{said, background, evidence, answer, named, m.diff()}
}

// diff puts what people wrote ahead of what tools generated, which is the first to be cut.
func (m *matter) diff() section {
	var written, generated []item
	for i, change := range m.changes {
		next := item{head: fmt.Sprintf("File %q was %s:", change.Path, change.Kind()), body: fenced(m.patches[i])}
		if findings.IsGenerated(change.Path) {
			generated = append(generated, next)
		} else {
			written = append(written, next)
		}
	}
	return section{"Diff since the goal was set", append(written, generated...), "Call list with changed: true, and read, for the rest."}
}

// dossier writes the evaluator's first message. It aims at the weight target,
// fails if it cannot stay within limit, and returns the IDs that can be cited.
func (a *Auditor) dossier(m *matter, target, limit int) (string, []string, error) {
	sections := a.sections(m)
	weights, least := make([]int, len(sections)), 0
	for i, s := range sections {
		weights[i] = s.weight()
		least += min(weights[i], s.overhead())
	}
	essentials := a.essentials(m, 4000)
	if weigh(essentials) > target/2 {
		essentials = a.essentials(m, 300)
	}
	free := limit - weigh(essentials) - least
	if free < 0 {
		return "", nil, fmt.Errorf("its context window is too small for the objective: about %d more tokens are needed", -free/10+1)
	}
	share := fairShare(weights, min(max(target-weigh(essentials)-least, free/2), target))
	var out strings.Builder
	out.WriteString(essentials)
	var ids []string
	for i, s := range sections {
		ids = append(ids, s.write(&out, min(weights[i], share+s.overhead()))...)
	}
	return out.String(), ids, nil
}
