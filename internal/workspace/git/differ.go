package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// functionPatterns chooses, by a file's extension, git's way of finding the function that encloses a change.
const functionPatterns = "*.go diff=golang\n*.py diff=python\n*.rs diff=rust\n*.java diff=java\n*.kt diff=kotlin\n*.rb diff=ruby\n" +
	"*.sh diff=bash\n*.php diff=php\n*.cs diff=csharp\n*.cpp diff=cpp\n*.md diff=markdown\n"

// A Differ compares many pairs of texts with one run of git's histogram diff.
// It keeps them in a private temporary folder, so the caller must close it.
type Differ struct {
	dir   string
	pairs int
}

// NewDiffer returns an empty differ.
func NewDiffer() (*Differ, error) {
	dir, err := os.MkdirTemp("", "pi-goal-diff-")
	if err != nil {
		return nil, err
	}
	return &Differ{dir: dir}, errors.Join(
		os.Mkdir(filepath.Join(dir, "old"), 0o700),
		os.Mkdir(filepath.Join(dir, "new"), 0o700),
		os.WriteFile(filepath.Join(dir, "attributes"), []byte(functionPatterns), 0o600),
	)
}

// Close removes the texts.
func (d *Differ) Close() { _ = os.RemoveAll(d.dir) }

// Add takes two versions of the file at name, and returns the position of their patch.
func (d *Differ) Add(name string, before, after []byte) (int, error) {
	position := d.pairs
	d.pairs++
	extension := path.Ext(name)
	if !strings.Contains(functionPatterns, "*"+extension+" ") {
		extension = ".txt"
	}
	file := strconv.Itoa(position) + extension
	return position, errors.Join(
		os.WriteFile(filepath.Join(d.dir, "old", file), before, 0o600),
		os.WriteFile(filepath.Join(d.dir, "new", file), after, 0o600),
	)
}

// Patches calls visit with each line of each pair's hunks.
func (d *Differ) Patches(ctx context.Context, visit func(position int, line string)) error {
	cmd := Command(ctx, d.dir, "-c", "core.attributesFile="+filepath.Join(d.dir, "attributes"), "-c", "core.autocrlf=false",
		"diff", "--no-index", "--histogram", "--text", "--unified=3", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-prefix", "old", "new")
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+NoFile, "GIT_CEILING_DIRECTORIES="+filepath.Dir(d.dir))
	position := 0
	inHunks := false
	err := EachLine(cmd, func(raw []byte) error {
		line := strings.TrimSuffix(string(raw), "\n")
		// Each line of a hunk begins with a sign or a space, so none can be mistaken for a header.
		if strings.HasPrefix(line, "diff --git ") {
			_, _ = fmt.Sscanf(line, "diff --git old/%d", &position)
			inHunks = false
		}
		inHunks = inHunks || strings.HasPrefix(line, "@@")
		if inHunks {
			visit(position, line)
		}
		return nil
	})
	const filesDiffer = 1
	if err == nil || ExitedWith(err, filesDiffer) {
		return ctx.Err()
	}
	return fmt.Errorf("git diff failed: %w", err)
}
