package evaluator

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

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
func (q *question) essentials(findingLimit int) string {
	var out strings.Builder
	out.WriteString(q.requirementsOtherThanItems())
	if items := q.listItems(q.toRuleOn, q.itemToRuleOn); items != "" {
		out.WriteString(aboutItems + items)
	}
	if len(q.Findings) > 0 {
		out.WriteString("\n## Findings (doubts that have been raised; text in backticks is the worker's)\n")
	}
	for _, finding := range q.Findings {
		shown := text.Head(finding.Text, findingLimit)
		if shown != finding.Text || finding.IsCut {
			shown += " (cut: call read with path " + finding.ID + " for every case)"
		}
		fmt.Fprintf(&out, "[%s] %s\n     Is this harmless? It is if %s.\n", finding.ID, shown, finding.HarmlessIf)
	}
	out.WriteString("\n## Notices\n")
	for _, notice := range slices.Concat(q.Notices, q.noticesOfConversation()) {
		out.WriteString(text.Line(notice, len(notice)) + "\n")
	}
	return out.String()
}

func (in *Input) requirementsOtherThanItems() string {
	if in.Task != "" {
		// The worker's text is put on one line, so that it cannot imitate a part of the dossier.
		criterion := in.Requirements[0]
		return fmt.Sprintf("This is the review of one task, %q, on the way to a larger goal. Rule on its criterion alone.\n"+
			"\n## Criterion (the worker's words)\n[%s] %s\n", in.Task, criterion.ID, text.Line(criterion.Text, len(criterion.Text)))
	}
	var users, drafted string
	for _, r := range in.Requirements[:len(in.Requirements)-len(in.Items)] {
		line := fmt.Sprintf("[%s] %s\n", r.ID, userText(r.Text))
		if slices.Contains(in.Drafted, r.ID) {
			drafted += line
		} else {
			users += line
		}
	}
	if drafted != "" {
		drafted = "\n## Requirements that the worker proposed and the user accepted (they add to the user's words, and take nothing away)\n" + drafted
	}
	return "## Requirements (the user's words)\n" + users + drafted
}

// refusalsBeforeRemarks is the number of refusals after which a new defect that needs a rare input fails nothing.
// Some such input can nearly always be found, so without this rule the audits might never end.
const refusalsBeforeRemarks = 2

// noticesOfConversation tells the evaluator what its part in the audit is.
func (q *question) noticesOfConversation() (notices []string) {
	if q.buildsOnEarlier {
		notices = append(notices, "The last audit found no defects in the code that it read, but those that it left unmet. "+
			"So you are shown only what has changed since, and any file that it had no room for. Check that this mends them and breaks nothing, and read other code where you need to.")
	}
	if q.reading != nil {
		notices = append(notices, "The changed code is too large for this conversation, so readers have gone through it in parts. Each defect that they report is a finding. "+
			"None of them saw how the parts fit together, so read and search for what is missing, or is never called.")
	}
	if q.reading != nil && q.reading.missesCode() {
		notices = append(notices, "The parts had no room for some of the code. The user is told so, and decides on it. That alone is no reason to answer unknown.")
	}
	if q.reading != nil && q.reading.knewItems && len(q.Items) > 0 {
		notices = append(notices, "Under each item are the places where the readers found it. A place may be cited.")
	}
	if !q.rulesOnObjective() {
		notices = append(notices, "The plan is long, so you rule only on the items that are listed. Another conversation rules on the rest, and on the objective.")
	}
	if q.Earlier.Refusals >= refusalsBeforeRemarks {
		notices = append(notices, fmt.Sprintf("The work has been refused %d times, and the audits must come to an end. The objections that are still open are listed below, and one that is not mended is still a no. "+
			"A defect that you raise for the first time now goes in remarks if it needs a rare input, unless the user gave that very input. "+
			"That holds even if the user's words cover it or it worked before, and an input that combines several special cases is rare. "+
			"A defect that everyday use would meet is still a no, as is a security hole or the loss of stored data.", q.Earlier.Refusals))
	}
	return notices
}

// dossier returns the evaluator's first message, and the IDs in it that can be cited.
// It tries to stay within the size target, and returns an error if it cannot stay within limit.
func (q *question) dossier(target, limit int) (dossier string, citable []string, err error) {
	essentials := q.essentials(longFinding)
	if sizeOf(essentials) > target/2 {
		essentials = q.essentials(shortFinding)
	}
	closing := "\n" + q.askForVerdict()
	sections := slices.Concat(q.contextSections(), q.diffSections())
	fixed := sizeOf(essentials) + sizeOf(closing)
	for _, s := range sections {
		fixed += s.leastSize()
	}
	if fixed > limit {
		missing := (fixed-limit)/perToken + 1
		return "", nil, fmt.Errorf("its context window is too small for the objective: about %d more tokens are needed", missing)
	}
	// A long objective or much code may use up the target. The other sections then still get half of what the limit leaves.
	room := max(target-fixed, (limit-fixed)/2)
	var out strings.Builder
	out.WriteString(essentials)
	citable = writeSections(&out, sections, min(room, target))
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
	for _, objection := range in.Earlier.Unmet {
		items[objectionsID] += objection.Text + "\n"
	}
	items["A1"] = in.Answer
	items[noteID] = in.History.Note
	return items[id], items[id] != ""
}
