package store

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// RestoreCommand returns a shell command that undoes a change since a baseline, or
// "" if no copy was kept. The command destroys nothing, even if the file has
// changed again by the time that it runs: it overwrites no file, and moves the
// one in its way to the folder set-aside in the cache, which is never pruned.
func (s *Store) RestoreCommand(ctx context.Context, change workspace.Change) string {
	isKept := false
	err := s.ReadKept(ctx, []workspace.File{change.Old}, func(_ int, content []byte) error {
		isKept = workspace.PlaceholderReason(content) == ""
		return nil
	})
	aside, cacheErr := s.InCache("set-aside")
	above, found := s.NonFolderAbove(change.Path)
	isBehindLink := found && above.Mode()&os.ModeSymlink != 0
	if err != nil || cacheErr != nil || !isKept || isBehindLink || os.MkdirAll(aside, 0o700) != nil {
		return ""
	}
	target := text.QuoteShell(s.Absolute(change.Path))
	steps := []string{fmt.Sprintf(`mv %s "$(mktemp -d %s)"`, target, text.QuoteShell(filepath.Join(aside, "XXXXXX")))}
	if change.Kind() == workspace.Removed {
		steps = []string{"mkdir -p " + text.QuoteShell(filepath.Dir(s.Absolute(change.Path)))}
	}
	const shortID = 16
	kept := fmt.Sprintf("git --git-dir %s cat-file blob %s", text.QuoteShell(s.dir), change.Old.ID()[:shortID])
	switch change.Old.Mode {
	case workspace.ModeLink:
		steps = append(steps, fmt.Sprintf(`ln -sn "$(%s)" %s`, kept, target))
	case workspace.ModeFile, workspace.ModeExecutable:
		steps = append(steps, fmt.Sprintf("(set -C; %s > %s)", kept, target))
	}
	if change.Old.Mode == workspace.ModeExecutable {
		steps = append(steps, "chmod +x "+target)
	}
	return strings.Join(steps, " && ")
}
