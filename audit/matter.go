package audit

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"pi-goal/audit/internal/findings"
	"pi-goal/goal"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// No dossier holds more than this of one file's patch, or of all of them, in bytes.
const (
	maxPatch   = 100 << 10
	maxPatches = 4 << 20
)

// A matter is all that is put before the evaluator: the goal, or one task's review.
type matter struct {
	task         string
	requirements []goal.Requirement
	evidence     []exhibit
	note         string // the worker's
	now          look

	talk    Talk
	answer  string // the worker's, where no file changed
	base    workspace.Baseline
	changes []workspace.Change
	blind   string // why there is no diff

	named    []namedFile
	patches  []string // one for each change
	findings []goal.Finding
}

// A namedFile is one that the objective names, as it stood at the start.
type namedFile struct {
	mention
	content []byte
}

// claim digests the worker's own words in the matter.
func (m *matter) claim() string {
	words := m.answer
	if m.task != "" {
		words += "\x00" + m.requirements[0].Text
	}
	if words == "" {
		return ""
	}
	digest := sha256.Sum256([]byte(words))
	return hex.EncodeToString(digest[:8])
}

// compare lists the changes since the baseline.
func (a *Auditor) compare(ctx context.Context, m *matter) {
	if m.blind = m.now.blind; m.blind != "" {
		return
	}
	if problem := a.Goal.Baseline.Problem; problem != "" {
		m.blind = "There is no baseline to compare with: " + problem + "."
		return
	}
	var err error
	if m.base, err = a.Workspace.Load(ctx, a.Goal.Baseline.ID); err == nil {
		m.changes, err = a.Workspace.Since(ctx, m.base, m.now.Snapshot, nil)
	}
	if err != nil {
		m.blind = "There is no baseline to compare with: " + err.Error() + "."
	}
}

// readable finds a file that the evaluator may see: one of the workspace, or one named with @.
func (m *matter) readable(path string) (workspace.File, bool) {
	if file, ok := m.now.Find(path); ok {
		return file, true
	}
	if slices.ContainsFunc(m.named, func(n namedFile) bool { return n.explicit && n.path == path }) {
		return m.base.Find(path)
	}
	return workspace.File{}, false
}

// pinned reports whether the baseline holds path although it is ignored.
func (m *matter) pinned(path string) bool {
	return slices.ContainsFunc(m.base.Pins, func(pin string) bool { return workspace.Under(path, pin) })
}

// study reads the named and the changed files, for the dossier and the findings.
func (a *Auditor) study(ctx context.Context, m *matter) error {
	var specs []string
	var files []workspace.File
	for _, mention := range mentions(a.Workspace, a.Goal.Objective) {
		if file, ok := m.base.Find(mention.path); ok && (mention.explicit || !m.pinned(mention.path)) {
			m.named, files = append(m.named, namedFile{mention: mention}), append(files, file)
			if mention.spec {
				specs = append(specs, mention.path)
			}
		}
	}
	if err := a.Workspace.ReadKept(ctx, files, func(i int, content []byte) error {
		m.named[i].content = content
		return nil
	}); err != nil {
		return err
	}
	scanner := a.scanner(ctx, m, specs)
	files = files[:0]
	for _, change := range m.changes {
		files = append(files, change.Old)
	}
	kept := 0
	err := a.Workspace.ReadKept(ctx, files, func(i int, before []byte) (err error) {
		file := findings.File{Change: m.changes[i], Before: before}
		if file.Kind() != "removed" {
			if file.After, err = a.Workspace.Read(ctx, file.New); err != nil {
				return err
			}
		}
		if !a.mayShow(m, file.Change) {
			m.patches = append(m.patches, "(not shown: it is ignored, or lies behind a link)")
			return nil
		}
		scanner.File(file)
		m.patches = append(m.patches, patch(file, min(maxPatch, max(maxPatches-kept, 200))))
		kept += len(m.patches[i])
		return ctx.Err()
	})
	if err != nil || m.task != "" {
		return err
	}
	if m.blind == "" {
		hidden, err := a.Workspace.Hidden(ctx, m.base, func(folder string) bool { return !findings.IsOutputFolder(folder) })
		if err != nil {
			return err
		}
		scanner.Hidden(hidden)
	}
	m.findings = scanner.Findings()
	return nil
}

// mayShow keeps ignored files, and what a link brings in from elsewhere, from the evaluator's provider.
func (a *Auditor) mayShow(m *matter, change workspace.Change) bool {
	_, readable := m.readable(change.Path)
	if change.Kind() == "removed" {
		return readable || !m.pinned(change.Path)
	}
	folder, err := a.Workspace.Resolve(path.Dir(change.Path))
	return readable && err == nil && folder == path.Dir(change.Path)
}

// scanner returns one that has seen everything but the files.
func (a *Auditor) scanner(ctx context.Context, m *matter, specs []string) *findings.Scanner {
	workerChecks := a.Goal.WorkerChecks()
	scanner := findings.NewScanner(findings.Trace(a.Workspace.Prefix(), a.Goal.Checks, workerChecks, func(path string) []byte {
		file, ok := m.now.Find(path)
		if !ok {
			return nil
		}
		content, _ := a.Workspace.Read(ctx, file) // What cannot be read leads nowhere.
		return content
	}), specs)
	for _, command := range workerChecks {
		scanner.WorkerCheck(command)
		if evidence, _ := a.Goal.Evidence(command); evidence.Before != "" &&
			slices.ContainsFunc(workerChecks, func(other string) bool { return other != command && a.Goal.Fresh(other, evidence.Before) }) {
			scanner.LateWrites(evidence)
		}
	}
	for _, exhibit := range m.evidence {
		scanner.Evidence(exhibit.Evidence)
	}
	for _, retreat := range a.Goal.Retreats() {
		scanner.Retreat(retreat, a.Goal.Offer)
	}
	return scanner
}

func patch(f findings.File, limit int) string {
	switch {
	case workspace.IsLarge(f.Before) || workspace.IsLarge(f.After):
		return "(not shown: it is too large)"
	case !workspace.IsText(f.Before) || !workspace.IsText(f.After):
		return fmt.Sprintf("(binary, from %d to %d bytes)", len(f.Before), len(f.After))
	case bytes.Equal(f.Before, f.After):
		return fmt.Sprintf("(%d bytes, mode %o)", len(f.After), f.New.Mode)
	}
	_, hunks, _ := strings.Cut(string(diff.Diff("a", f.Before, "b", f.After)), "+++ b\n")
	if f.New.IsLink() {
		hunks = "(a symbolic link)\n" + hunks
	}
	if len(hunks) > limit {
		return strings.Clone(text.Head(hunks, limit)) + fmt.Sprintf("\n(cut: the whole change has %d lines; read the file)", strings.Count(hunks, "\n"))
	}
	return hunks
}
