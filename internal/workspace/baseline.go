package workspace

import (
	"bufio"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// maxKept bounds the bytes that one baseline adds to the cache.
const maxKept = 2 << 30

// A Baseline is a kept copy of the workspace: a commit in the private directory.
type Baseline struct {
	ID string
	Snapshot
	notes
}

// notes is a baseline's commit message.
type notes struct {
	Rules map[string]string `json:"rules"` // the ignore rules in force in each folder
	Pins  []string          `json:"pins"`  // files and folders kept although ignored
}

// Keep stores the workspace as it is. Of pins, those that ignore rules leave out
// altogether are stored too, though they do not count towards the fingerprint.
func (w *Workspace) Keep(ctx context.Context, pins []string) (Baseline, error) {
	snapshot, err := w.Scan(ctx)
	if err == nil {
		err = w.ensureStore(ctx)
	}
	if err != nil {
		return Baseline{}, err
	}
	w.prune()
	base := Baseline{Snapshot: snapshot}
	if base.Rules, err = w.ignoreRules(ctx); err != nil {
		return Baseline{}, err
	}
	return w.pin(ctx, base, snapshot, pins)
}

// Pin returns a baseline that is base with further pins, kept as they are now.
func (w *Workspace) Pin(ctx context.Context, base Baseline, pins []string) (Baseline, error) {
	now, err := w.Scan(ctx)
	if err != nil {
		return Baseline{}, err
	}
	return w.pin(ctx, base, now, pins)
}

func (w *Workspace) pin(ctx context.Context, base Baseline, now Snapshot, pins []string) (_ Baseline, err error) {
	pins = slices.DeleteFunc(slices.Clone(pins), func(pin string) bool {
		under := func(f File) bool { return Under(f.Path, pin) }
		return !filepath.IsLocal(pin) || slices.Contains(base.Pins, pin) || slices.ContainsFunc(base.Files, under) || slices.ContainsFunc(now.Files, under)
	})
	base.Pins = slices.Concat(base.Pins, pins)
	if base.Files, err = w.with(ctx, base.Files, pins); err != nil {
		return Baseline{}, err
	}
	base.ID, err = w.commit(ctx, base)
	return base, err
}

// with returns files and, whatever ignore rules say, the files at or under paths.
func (w *Workspace) with(ctx context.Context, files []File, paths []string) ([]File, error) {
	var more []string
	for _, top := range paths {
		err := filepath.WalkDir(w.absolute(top), func(absolute string, entry fs.DirEntry, err error) error {
			path, _ := w.relative(absolute)
			switch {
			case err != nil && entry == nil:
				return nil // It is gone.
			case err != nil:
				return err
			case len(more) > maxFiles:
				return fmt.Errorf("the folder %q is too large", top)
			case entry.IsDir() && (entry.Name() == ".git" || w.skips(path)):
				return fs.SkipDir
			}
			if _, listed := (Snapshot{Files: files}).Find(path); !listed && !entry.IsDir() && !w.skips(path) && !strings.Contains("/"+path+"/", "/.git/") {
				more = append(more, path)
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
	}
	if len(more) == 0 {
		return files, nil
	}
	slices.Sort(more)
	found, err := w.identify(ctx, slices.Compact(more), nil)
	return sorted(slices.Concat(files, snapshotOf(found).Files)), err
}

func sorted(files []File) []File {
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// commit writes one pack with fast-import, holding only the blobs that are new.
func (w *Workspace) commit(ctx context.Context, base Baseline) (string, error) {
	var hashes strings.Builder
	for _, file := range base.Files {
		fmt.Fprintf(&hashes, "%x\n", file.Hash)
	}
	lookup := w.private(ctx, w.store, "cat-file", "--batch-check=kept", "--buffer")
	lookup.Stdin = strings.NewReader(hashes.String())
	answers, err := output(lookup)
	if err != nil {
		return "", err
	}
	stream, input := io.Pipe()
	written := make(chan error, 1)
	go func() {
		written <- w.writeImport(ctx, input, base, strings.Split(answers, "\n"))
		input.Close()
	}()
	cmd := git(ctx, w.store, "--git-dir", w.store, "-c", "core.compression=1", "-c", "core.ignoreCase=false",
		"fast-import", "--quiet", "--force", "--done", "--depth=0")
	cmd.Stdin = stream
	id, err := output(cmd)
	stream.Close()
	if cause := <-written; cause != nil && !errors.Is(cause, io.ErrClosedPipe) {
		return "", cause
	}
	return strings.TrimSpace(id), err
}

func (w *Workspace) writeImport(ctx context.Context, to io.Writer, base Baseline, answers []string) error {
	message, err := json.Marshal(base.notes)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(to, 64<<10)
	fmt.Fprintf(out, "commit refs/baselines/%d-%d\nmark :1\ncommitter pi-goal <> 0 +0000\ndata %d\n%s\n", time.Now().UnixNano(), os.Getpid(), len(message), message)
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	total := 0
	for i, file := range base.Files {
		name := `"` + escape.Replace(file.Path) + `"`
		if answers[i] == "kept" {
			fmt.Fprintf(out, "M %o %x %s\n", file.Mode, file.Hash, name)
			continue
		}
		content, err := w.Read(ctx, file)
		if err != nil {
			return err
		}
		total += len(content)
		if total > maxKept {
			return fmt.Errorf("the folder is too large: it holds more than %d GiB", maxKept>>30)
		}
		if _, err := fmt.Fprintf(out, "M %o inline %s\ndata %d\n%s\n", file.Mode, name, len(content), content); err != nil {
			return err
		}
	}
	fmt.Fprint(out, "\nget-mark :1\ndone\n")
	return out.Flush()
}

// Load returns a kept baseline, without its fingerprint.
func (w *Workspace) Load(ctx context.Context, id string) (Baseline, error) {
	if _, err := hex.DecodeString(id); err != nil || id == "" {
		return Baseline{}, errors.New("no baseline was taken")
	}
	if err := w.ensureStore(ctx); err != nil {
		return Baseline{}, err
	}
	commit, err := output(w.private(ctx, w.store, "cat-file", "commit", id))
	if err != nil {
		return Baseline{}, fmt.Errorf("the baseline is no longer in the cache: %w", err)
	}
	base := Baseline{ID: id}
	_, message, _ := strings.Cut(commit, "\n\n")
	if err := json.Unmarshal([]byte(message), &base.notes); err != nil {
		return Baseline{}, fmt.Errorf("the baseline is damaged: %w", err)
	}
	tree, err := output(w.private(ctx, w.store, "ls-tree", "-r", "-z", id))
	for _, line := range fields(tree) {
		// Each line is "MODE blob HASH", a tab and the path.
		about, path, _ := strings.Cut(line, "\t")
		mode, hash, _ := strings.Cut(about, " blob ")
		bits, _ := strconv.ParseUint(mode, 8, 32)
		file := File{Path: path, Mode: uint32(bits)}
		_, _ = hex.Decode(file.Hash[:], []byte(hash)) // A wrong hash would show as a change.
		base.Files = append(base.Files, file)
	}
	base.Files = sorted(base.Files)
	return base, err
}

// A Change is a file that differs between two moments. Old is zero if it was added, New if removed.
type Change struct {
	Path     string
	Old, New File
}

// A ChangeKind says how a file differs, in a word that messages use too.
type ChangeKind string

// The kinds of change.
const (
	Added   ChangeKind = "added"
	Removed ChangeKind = "removed"
	Changed ChangeKind = "changed"
)

// Kind says how the file differs.
func (c Change) Kind() ChangeKind {
	switch {
	case c.Old.Mode == 0:
		return Added
	case c.New.Mode == 0:
		return Removed
	}
	return Changed
}

// Compare lists what differs between two sorted lists of files.
func Compare(before, after []File) []Change {
	var changes []Change
	for len(before) > 0 || len(after) > 0 {
		bothRemain := len(before) > 0 && len(after) > 0
		switch {
		case len(after) == 0, bothRemain && before[0].Path < after[0].Path:
			changes = append(changes, Change{Path: before[0].Path, Old: before[0]})
			before = before[1:]
		case len(before) == 0, after[0].Path < before[0].Path:
			changes = append(changes, Change{Path: after[0].Path, New: after[0]})
			after = after[1:]
		default:
			if before[0] != after[0] {
				changes = append(changes, Change{Path: before[0].Path, Old: before[0], New: after[0]})
			}
			before = before[1:]
			after = after[1:]
		}
	}
	return changes
}

// Since lists what has changed from base to now. Files of base that are ignored
// now, its pins, and whatever is at or under also, are compared all the same.
func (w *Workspace) Since(ctx context.Context, base Baseline, now Snapshot, also []string) ([]Change, error) {
	paths := slices.Concat(base.Pins, also)
	for _, change := range Compare(base.Files, now.Files) {
		if change.Kind() == Removed {
			paths = append(paths, change.Path)
		}
	}
	files, err := w.with(ctx, now.Files, paths)
	return Compare(base.Files, files), err
}

// RestoreCommand returns a shell command that undoes a change since base, or "" if no copy was kept.
func (w *Workspace) RestoreCommand(ctx context.Context, base Baseline, change Change) string {
	standIn := false
	if err := w.ReadKept(ctx, []File{change.Old}, func(_ int, content []byte) error {
		standIn = IsLarge(content)
		return nil
	}); err != nil || standIn {
		return ""
	}
	quote := func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
	target := quote(w.absolute(change.Path))
	kept := fmt.Sprintf("git --git-dir %s cat-file blob %s", quote(w.store), quote(base.ID[:12]+":"+change.Path))
	restore := "rm -f " + target
	if change.Kind() == Removed {
		restore = "mkdir -p " + quote(filepath.Dir(w.absolute(change.Path)))
	}
	switch change.Old.Mode {
	case modeLink:
		return fmt.Sprintf(`%s && ln -s "$(%s)" %s`, restore, kept, target)
	case modeExecutable:
		return fmt.Sprintf("%s && %s > %s && chmod +x %s", restore, kept, target, target)
	case modeFile:
		return fmt.Sprintf("%s && %s > %s", restore, kept, target)
	}
	return restore
}
