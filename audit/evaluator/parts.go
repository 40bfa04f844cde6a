package evaluator

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pi-goal/audit/internal/findings"
	"pi-goal/goal/ruling"
	"pi-goal/internal/repair"
	"pi-goal/internal/schema"
	"pi-goal/internal/text"
)

// This file has the changed code read in parts, where one conversation cannot hold it.
// A reader has no tools and gives no ruling. It reports defects, and where the requirements are implemented.

//go:embed reader.md
var readerInstructions string

const (
	maxParts   = 8
	reportTool = "report"
)

type reportArguments struct {
	Defects     []string         `json:"defects" jsonschema_description:"Each with its file and line, an input that shows it, and what goes wrong. Empty if there is none"`
	Implemented []placeArguments `json:"implemented,omitempty"`
	Summary     string           `json:"summary,omitempty" jsonschema_description:"What this part does, in two or three sentences"`
}

type placeArguments struct {
	Where string   `json:"where" jsonschema_description:"A path, or path:line"`
	IDs   []string `json:"ids" jsonschema_description:"The requirements that it implements or tests, such as R2"`
}

var reportReader = sync.OnceValue(schema.NewReader[reportArguments])

// repairDefects wraps a single defect in a list. It repairs nothing else, so that a malformed report is refused and no defect is lost.
func repairDefects(value any) any {
	if defect, isText := repair.Unquoted(value).(string); isText {
		return []any{defect}
	}
	return repair.Unquoted(value)
}

var repairReport = repair.Object(
	repair.Key(repairDefects, "defects"),
	repair.Key(repair.List(repair.Object(repair.Key(repair.Text, "where"), repair.Key(repair.List(repair.Text), "ids"))), "implemented"),
	repair.Key(repair.Text, "summary"),
)

// A reading is what the readers of the parts have reported, apart from the defects, which become findings.
type reading struct {
	summaries []string
	places    map[string][]string // by a requirement's ID
	// knewItems is false if the readers were not given the plan's items, because the code needed the room.
	knewItems bool
	// isLeftOut holds the files that the parts had no room for, or room for only the start of.
	isLeftOut map[string]bool
	// isTooLarge holds those that are too large for this model, even by themselves.
	isTooLarge map[string]bool
}

// missesCode reports whether there is changed code that no reader is shown.
func (r *reading) missesCode() bool { return len(r.isLeftOut)+len(r.isTooLarge) > 0 }

// placesOf returns a line that says where a requirement is implemented, as far as the readers can tell.
func (q *question) placesOf(id string) string {
	const maxPlaces = 3
	switch {
	case q.reading == nil || !q.reading.knewItems:
		return ""
	case len(q.reading.places[id]) > 0:
		return "\n" + fence + text.List(q.reading.places[id], ", ", maxPlaces)
	case q.buildsOnEarlier:
		// The requirement may be implemented in code that this audit has not read again.
		return ""
	}
	return "\n" + fence + "No reader has found it."
}

// readInParts has each part read, and adds the reports to q.
func (q *question) readInParts(ctx context.Context, provider Provider, room int) error {
	q.reading = &reading{places: map[string][]string{}, knewItems: true}
	brief, parts := q.divide(room)
	if q.reading.missesCode() && len(q.Items) > 0 {
		q.reading.knewItems = false
		brief, parts = q.divide(room)
	}
	for i, part := range parts {
		place := fmt.Sprintf("part %d of %d", i+1, len(parts))
		provider.Progress("reading " + place)
		message := fmt.Sprintf("%s\n## %s, %s\n%s\n%s", brief, q.titleOfDiff(), place, part, askForReport)
		report, err := readPart(ctx, provider, message, room)
		if err != nil {
			return fmt.Errorf("in %s of the changes, %w", place, err)
		}
		q.addReport(report)
	}
	return nil
}

// divide returns what every reader is told, and the parts of the code. It records the files that do not fit.
func (q *question) divide(room int) (brief string, parts []string) {
	brief = q.briefForReaders(min(room, maxDossier))
	// A file that needs nearly all of the parts could never be read to its end. Leave it out, rather than pay for reading its start.
	largest := (room - sizeOf(brief)) * (maxParts - 1)
	var code []Change
	q.reading.isTooLarge = map[string]bool{}
	for _, change := range codeOf(q.diff) {
		if sizeOf(linesForReader(change)) > largest {
			q.reading.isTooLarge[change.Path] = true
		} else {
			code = append(code, change)
		}
	}
	// Try parts of a dossier's size first, because a model overlooks more in a longer text. Use larger ones only if code is left out.
	for _, size := range []int{min(room-sizeOf(brief), maxDossier), room - sizeOf(brief)} {
		if parts, q.reading.isLeftOut = splitIntoParts(code, size); len(q.reading.isLeftOut) == 0 {
			break
		}
	}
	return brief, parts
}

// briefForReaders returns what was asked. The items take up to a third of limit, and the other sections a fifth.
func (q *question) briefForReaders(limit int) string {
	var out strings.Builder
	out.WriteString(q.requirementsOtherThanItems())
	if q.reading.knewItems && len(q.Items) > 0 {
		var sizes []int
		for _, item := range q.Items {
			sizes = append(sizes, sizeOf(item.Text))
		}
		const shortestItem = 12 * perToken
		share := max(fairShare(sizes, limit/3), shortestItem)
		out.WriteString("\n## Items of the plan (long ones are cut)\n")
		out.WriteString(q.listItems(q.Requirements, func(r ruling.Requirement) string { return fmt.Sprintf("[%s] %s\n", r.ID, fit(r.Text, share)) }))
	}
	sections := []section{q.openingSection(), q.saidSection(), q.priorSection(), q.rulesSection(), q.namedSection()}
	for i := range sections {
		sections[i].hint = "The rest is for the evaluator who rules."
	}
	writeSections(&out, sections, limit/5)
	return out.String()
}

// mostLineNumbers matches what comes before a line of a patch, unless that is a line number which ends in zero.
var mostLineNumbers = regexp.MustCompile(`(?m)^(?:\d*[1-9] | +(-))`)

// linesForReader leaves out most line numbers, which would take a fifth of the room.
func linesForReader(change Change) string {
	return fenced(mostLineNumbers.ReplaceAllString(strings.TrimSuffix(change.Patch, "\n"), "$1"))
}

// splitIntoParts fills up to [maxParts] parts of the given size with the changes, in order.
// A file is divided only if it is larger than a part, or if a quarter of the part would stay empty.
func splitIntoParts(changes []Change, size int) (parts []string, isLeftOut map[string]bool) {
	isLeftOut = map[string]bool{}
	free := 0
	for _, change := range changes {
		head := headOf(change) + ":"
		rest := linesForReader(change)
		for rest != "" {
			needsNewPart := free < size/4 && sizeOf(head+rest+"\n") > free
			isTooSmall := size < 4*sizeOf(head+"\n"+fence)
			if isTooSmall || (needsNewPart && len(parts) == maxParts) {
				isLeftOut[change.Path] = true
				break
			}
			if needsNewPart {
				parts = append(parts, "")
				free = size
			}
			piece := fit(rest, free-sizeOf(head+"\n"))
			parts[len(parts)-1] += head + piece + "\n"
			free -= sizeOf(head + piece + "\n")
			rest = rest[len(piece):]
			if rest != "" {
				free = 0
				head = fmt.Sprintf("File %q, continued:", change.Path)
				// The cut may have fallen within a line, whose rest must still be marked as data.
				rest = "\n" + fence + strings.TrimPrefix(rest, "\n"+fence)
			}
		}
	}
	return parts, isLeftOut
}

const askForReport = "Go through this part to its last line, and then call report. Answer with a function call, and no other text."

// readPart holds one reader's conversation.
func readPart(ctx context.Context, provider Provider, message string, room int) (report reportArguments, err error) {
	tool := schema.Tool{Name: reportTool, Description: "Report on your part. This ends your reading.", Parameters: schema.Of[reportArguments]()}
	// A part may fill all of room. A reader's instructions are shorter than the evaluator's, which leaves enough for another attempt.
	room += sizeOf(instructions) - sizeOf(readerInstructions)
	e := newExchange(provider, readerInstructions, message, []schema.Tool{tool}, room)
	err = e.run(ctx, func(reply Reply) (isDone bool, fault error) {
		if report, fault = reportIn(reply); fault == nil {
			return true, nil
		}
		explanation := "That is not a valid report: " + text.Head(fault.Error(), maxErrorMessage) + ". " + askForReport
		if len(reply.Calls) == 0 {
			e.add(Message{Text: explanation})
		}
		for _, call := range reply.Calls {
			e.addResult(call, "", errors.New(explanation))
		}
		return false, fault
	})
	return report, err
}

// reportIn reads the report of a reply. Several reports in one reply are added up.
func reportIn(reply Reply) (whole reportArguments, err error) {
	calls := reply.Calls
	if len(calls) == 0 {
		calls = []ToolCall{{Name: reportTool, Arguments: jsonInText(reply.Text, "defects")}}
	}
	for _, call := range calls {
		sent, err := repair.Decode(call.Arguments)
		if err != nil || call.Name != reportTool {
			return whole, errNoVerdict
		}
		report, err := reportReader().Read(repairReport(sent))
		if err != nil {
			return whole, err
		}
		whole.Defects = append(whole.Defects, report.Defects...)
		whole.Implemented = append(whole.Implemented, report.Implemented...)
		whole.Summary = cmp.Or(whole.Summary, report.Summary)
	}
	return whole, nil
}

// addReport makes a finding of each defect, so that the last conversation must rule on it.
func (q *question) addReport(report reportArguments) {
	q.reading.summaries = append(q.reading.summaries, text.Line(report.Summary, maxSummary))
	for _, place := range report.Implemented {
		for _, id := range place.IDs {
			q.reading.places[normalID(id)] = append(q.reading.places[normalID(id)], text.Line(place.Where, maxCite))
		}
	}
	for _, defect := range report.Defects {
		defect = "The evaluator's reader of one part of the changes reports: " + text.Line(defect, maxReason)
		q.Findings = append(slices.Clip(q.Findings), findings.Finding{
			Finding:    ruling.Finding{ID: fmt.Sprintf("F%d", len(q.Findings)+1), Text: defect},
			HarmlessIf: "you have read that code and it is right, or the defect is only a remark by your rules",
			Whole:      defect,
		})
	}
}

// readersSection holds each reader's summary of its part.
func (q *question) readersSection() section {
	s := section{title: "What the readers say of their parts of the diff", hint: "The files are listed below."}
	if q.reading == nil {
		return s
	}
	for i, summary := range q.reading.summaries {
		s.items = append(s.items, item{head: fmt.Sprintf("Part %d:", i+1), body: fenced(summary)})
	}
	return s
}
