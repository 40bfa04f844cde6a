package workspace

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pi-goal/internal/workspace/git"
	"pi-goal/internal/workspace/stamp"
)

// ignoreRules are git's ignore rules at one moment.
type ignoreRules struct {
	// Rules holds, by folder, all the rules that apply there, written as one .gitignore.
	Rules      map[string]string `json:"rules"`
	IgnoreCase bool              `json:"ignoreCase,omitempty"`
}

// IsIgnoreFile reports whether the file at name is a .gitignore.
func IsIgnoreFile(name string) bool { return path.Base(name) == ".gitignore" }

// ignored lists the ignored files and folders. A folder ends in a slash.
func (w *Workspace) ignored(ctx context.Context, listed listing) ([]string, error) {
	ignored, err := w.lsFilesOfAll(ctx, listed.repositories, "--others", "--ignored", "--directory")
	return slices.DeleteFunc(ignored, w.Skips), err
}

// readIgnoreRules joins the sources of rules in git's own order of precedence, the weakest first.
func (w *Workspace) readIgnoreRules(ctx context.Context, listed listing, ignored []string) ignoreRules {
	rules := map[string]string{}
	add := func(dir, file string) {
		if text, err := os.ReadFile(file); err == nil {
			// Git skips a byte order mark only at the start of a file.
			rules[dir] += strings.TrimPrefix(string(text), "\uFEFF") + "\n"
		}
	}
	for _, dir := range listed.repositories {
		if dir != "." {
			// The rules of the enclosing repository end where a nested one begins.
			rules[dir] = "!*\n"
		}
		add(dir, w.excludesFile(ctx, dir))
		if isRepository(w.Absolute(dir)) {
			add(dir, w.askGit(ctx, dir, "rev-parse", "--path-format=absolute", "--git-path", "info/exclude"))
		}
	}
	for _, name := range slices.Concat(listed.paths, ignored) {
		// A cache folder often ignores itself from within.
		if strings.HasSuffix(name, "/") {
			name += ".gitignore"
		}
		if !IsIgnoreFile(name) {
			continue
		}
		// Git does not follow a .gitignore that is a link.
		if s, err := stamp.Of(w.Absolute(name)); err == nil && s.Mode.IsRegular() {
			add(path.Dir(name), w.Absolute(name))
		}
	}
	return ignoreRules{Rules: rules, IgnoreCase: w.askGit(ctx, ".", "config", "--bool", "core.ignoreCase") == "true"}
}

// excludesFile returns the user's own file of ignore rules for the repository in dir.
func (w *Workspace) excludesFile(ctx context.Context, dir string) string {
	file := w.askGit(ctx, dir, "config", "--path", "core.excludesFile")
	if file == "" {
		home, _ := os.UserHomeDir()
		config := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
		return filepath.Join(config, "git", "ignore")
	}
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(w.Absolute(dir), file)
}

// Hidden lists the files that are ignored now, but not by the rules that base was taken under.
// It does not look into a folder for which matters is false, since folders can be very large.
func (w *Workspace) Hidden(ctx context.Context, base Baseline, matters func(folder string) bool) ([]string, error) {
	listed, err := w.list(ctx)
	if err != nil {
		return nil, err
	}
	names, err := w.ignored(ctx, listed)
	if err != nil || len(names) == 0 {
		return nil, err
	}
	rules, err := openRules(base.ignoreRules)
	if err != nil {
		return nil, err
	}
	defer rules.close()
	var hidden []string
	for len(names) > 0 {
		ignoredThen, err := rules.ignored(ctx, names)
		if err != nil {
			return nil, err
		}
		var nextLevel []string
		for _, name := range names {
			folder, isFolder := strings.CutSuffix(name, "/")
			switch {
			case ignoredThen[name]:
			case !isFolder:
				hidden = append(hidden, name)
			case matters(folder):
				nextLevel = append(nextLevel, w.entriesOf(name)...)
			}
		}
		names = nextLevel
	}
	return hidden, nil
}

// entriesOf lists a folder, without .git and the skipped paths. The names of folders end in a slash, in the argument too.
func (w *Workspace) entriesOf(folder string) []string {
	entries, _ := os.ReadDir(w.Absolute(folder))
	var names []string
	for _, entry := range entries {
		name := folder + entry.Name()
		if entry.Name() == ".git" || w.Skips(name) {
			continue
		}
		if entry.IsDir() {
			name += "/"
		}
		names = append(names, name)
	}
	return names
}

// A ruleTree is a temporary folder that holds only .gitignore files. In it, git itself can apply the rules of an earlier moment.
type ruleTree struct {
	dir        string
	ignoreCase bool
}

// openRules writes rules into a new tree. The caller must close it.
func openRules(rules ignoreRules) (ruleTree, error) {
	dir, err := os.MkdirTemp("", "pi-goal-rules-")
	if err != nil {
		return ruleTree{}, err
	}
	tree := ruleTree{dir: dir, ignoreCase: rules.IgnoreCase}
	if err := git.EnsureBare(filepath.Join(dir, ".git")); err != nil {
		tree.close()
		return ruleTree{}, err
	}
	for folder, text := range rules.Rules {
		folder = filepath.Join(dir, filepath.FromSlash(folder))
		err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, ".gitignore"), []byte(text), 0o600))
		if err != nil {
			tree.close()
			return ruleTree{}, err
		}
	}
	return tree, nil
}

func (t ruleTree) close() { _ = os.RemoveAll(t.dir) }

// ignored returns those of names that the rules ignore.
func (t ruleTree) ignored(ctx context.Context, names []string) (map[string]bool, error) {
	cmd := git.Command(ctx, t.dir, "--git-dir", ".git", "--work-tree", t.dir,
		"-c", "core.excludesFile="+git.NoFile, "-c", "core.ignoreCase="+strconv.FormatBool(t.ignoreCase),
		"check-ignore", "--no-index", "--stdin", "-z")
	// The "./" keeps a name that begins with a colon from being read as a pathspec.
	out, err := git.OutputFor(cmd, "./"+strings.Join(names, "\x00./")+"\x00")
	const noneIgnored = 1
	if git.ExitedWith(err, noneIgnored) {
		err = nil
	}
	ignored := map[string]bool{}
	for _, name := range git.Fields(out) {
		ignored[strings.TrimPrefix(name, "./")] = true
	}
	return ignored, err
}
