package audit

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
	"strings"

	"pi-goal/audit/evaluator"
	"pi-goal/audit/internal/findings"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/git"
)

// This file writes the diff that the evaluator is shown.

// maxCode limits the bytes that are kept of all patches of code together. It is more than the largest windows can hold in parts.
const maxCode = 16 << 20

// diffOf returns the diff of changes that lead to the current files, the most important files first.
// It calls visit with each file that may be shown.
// A change counts as partial until its patch is whole, so that an error cannot pass code off as seen.
func (c *changeSet) diffOf(ctx context.Context, list []workspace.Change, visit func(findings.File)) ([]evaluator.Change, error) {
	sorter := c.newSorter(list)
	changes := sorter.byImportance(list)
	shown := make([]evaluator.Change, len(changes))
	old := make([]workspace.File, len(changes))
	for i, change := range changes {
		old[i] = change.Old
		shown[i] = evaluator.Change{Path: change.Path, Kind: string(change.Kind()), IsCode: isWrittenSource(change), IsPartial: true}
	}
	if len(changes) == 0 {
		return shown, nil
	}
	differ, err := git.NewDiffer()
	if err != nil {
		return shown, err
	}
	defer differ.Close()
	roomForCode := maxCode
	patches := map[int]*patch{} // by the position that the differ gave each file
	err = c.files.ReadKept(ctx, old, func(i int, before []byte) (err error) {
		file := findings.File{Change: changes[i], Before: before}
		if !c.mayShow(file.Change) {
			shown[i].Patch = "(not shown: it is ignored, has the content of an ignored file, or lies behind a link)"
			return nil
		}
		if file.Kind() != workspace.Removed {
			if file.After, err = c.files.Read(ctx, file.New); err != nil {
				return err
			}
		}
		visit(file)
		file, shown[i].Kind = sorter.withOrigin(ctx, file)
		how := sorter.treatmentOf(ctx, file)
		shown[i].Kind += how.remark + lineEndingRemark(file)
		if how.mode == onlyListed {
			shown[i].IsCode = false
			return nil
		}
		file, hasLines := c.describe(&shown[i], file)
		if !hasLines {
			return nil
		}
		position, err := differ.Add(file.Path, showNULs(file.Before), showNULs(file.After))
		shown[i].IsCode = how.mode != cutToFit
		patches[position] = &patch{change: &shown[i], mode: how.mode, room: new(how.limit)}
		if how.mode == whole {
			patches[position].room = &roomForCode
		}
		return err
	})
	if err == nil {
		err = differ.Patches(ctx, func(position int, line string) { patches[position].add(line) })
	}
	if err != nil {
		return shown, err
	}
	for _, p := range patches {
		p.finish()
	}
	return shown, nil
}

// isWrittenSource reports whether a change adds or edits source that no tool generates.
// If such a file cannot be shown at all, that is a gap. Any other file that cannot be shown is taken to be data.
func isWrittenSource(change workspace.Change) bool {
	return change.Kind() != workspace.Removed && project.IsSource(change.Path) && !project.IsGenerated(change.Path)
}

// lineEndingRemark names a change of line endings, which a patch does not show.
func lineEndingRemark(file findings.File) string {
	had := bytes.Contains(file.Before, []byte("\r\n"))
	has := bytes.Contains(file.After, []byte("\r\n"))
	switch {
	case file.Kind() != workspace.Changed || !file.IsText() || had == has:
		return ""
	case has:
		return " (its line endings went from LF to CRLF)"
	}
	return " (its line endings went from CRLF to LF)"
}

// showNULs replaces each NUL byte with a visible symbol.
func showNULs(content []byte) []byte {
	if !bytes.Contains(content, []byte{0}) {
		return content
	}
	return bytes.ReplaceAll(content, []byte{0}, []byte("␀"))
}

// describe notes in shown what a patch cannot say, such as that the file is binary. If the file has lines to show, it returns it masked.
func (c *changeSet) describe(shown *evaluator.Change, f findings.File) (masked findings.File, hasLines bool) {
	if why := f.PlaceholderReason(); why != "" {
		shown.Patch = "(not shown: " + why + ")"
		return f, false
	}
	masked = maskedChange(c.masker, f)
	switch {
	case !f.IsText():
		shown.Patch = fmt.Sprintf("(binary, from %d to %d bytes)", len(f.Before), len(f.After))
	case bytes.Equal(f.Before, f.After):
		shown.Patch = fmt.Sprintf("(%d bytes, mode %o)", len(f.After), f.New.Mode)
	case bytes.Equal(masked.Before, masked.After):
		shown.Patch = "(only text that is masked as a secret has changed)"
	case f.New.IsLink():
		shown.Patch = "(a symbolic link)\n"
		return masked, true
	default:
		return masked, true
	}
	shown.IsCode = false
	shown.IsPartial = false
	return masked, false
}

// A patch collects the hunks of one file for its [evaluator.Change], and prefixes each line with its number in the current file.
type patch struct {
	change *evaluator.Change
	room   *int // the bytes that may still be kept; patches of code share it
	text   strings.Builder
	number int // the number that the next line has in the current file
	isCut  bool
	mode   mode
}

func (p *patch) add(line string) {
	if strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") {
		p.change.Lines++
	}
	switch {
	case strings.HasPrefix(line, "@@"):
		_, newRange, _ := strings.Cut(line, " +")
		// If the header cannot be parsed, the only harm is wrong line numbers.
		_, _ = fmt.Sscanf(newRange, "%d", &p.number)
	case strings.HasPrefix(line, "+"), strings.HasPrefix(line, " "):
		line = strconv.Itoa(p.number) + " " + line
		p.number++
	default:
		line = strings.Repeat(" ", len(strconv.Itoa(p.number))+1) + line
	}
	p.isCut = p.isCut || len(line) > *p.room
	if *p.room > 0 {
		p.text.WriteString(text.Head(strings.TrimSuffix(line, "\r"), *p.room) + "\n")
		*p.room -= len(line) + 1
	}
}

func (p *patch) finish() {
	p.change.Patch += p.text.String()
	p.change.IsPartial = p.isCut
	switch {
	case p.isCut && p.mode == wholeIfShort:
		*p.change = evaluator.Change{Path: p.change.Path, Kind: p.change.Kind + ", in " + text.Count(p.change.Lines, "line")}
	case p.isCut:
		p.change.Patch += fmt.Sprintf("(cut: the whole change has %d lines; read the file)", p.change.Lines)
	}
}
