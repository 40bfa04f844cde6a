package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// RestoreCommand returns a shell command that undoes a change since a baseline, or
// "" if no copy was kept. The command destroys nothing, even if the file has
// changed again by the time that it runs: it overwrites no file, and moves the
// one in its way to the folder set-aside in the cache, which is never pruned.
func (w *Workspace) RestoreCommand(ctx context.Context, _ Baseline, change Change) string {
	isKept := false
	err := w.ReadKept(ctx, []File{change.Old}, func(_ int, content []byte) error {
		isKept = Opaque(content) == ""
		return nil
	})
	aside := filepath.Join(w.cache, "set-aside")
	above, found := w.nonFolderAbove(change.Path)
	isBehindLink := found && above.Mode()&os.ModeSymlink != 0
	if err != nil || !isKept || isBehindLink || os.MkdirAll(aside, 0o700) != nil {
		return ""
	}
	target := QuoteShell(w.absolute(change.Path))
	steps := []string{fmt.Sprintf(`mv %s "$(mktemp -d %s)"`, target, QuoteShell(filepath.Join(aside, "XXXXXX")))}
	if change.Kind() == Removed {
		steps = []string{"mkdir -p " + QuoteShell(filepath.Dir(w.absolute(change.Path)))}
	}
	const shortID = 16
	kept := fmt.Sprintf("git --git-dir %s cat-file blob %s", QuoteShell(w.store), change.Old.id()[:shortID])
	switch change.Old.Mode {
	case modeLink:
		steps = append(steps, fmt.Sprintf(`ln -sn "$(%s)" %s`, kept, target))
	case modeFile, modeExecutable:
		steps = append(steps, fmt.Sprintf("(set -C; %s > %s)", kept, target))
	}
	if change.Old.Mode == modeExecutable {
		steps = append(steps, "chmod +x "+target)
	}
	return strings.Join(steps, " && ")
}

// QuoteShell returns s as one word of a POSIX shell.
func QuoteShell(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
