package workspace

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ignored lists the ignored files and folders; a folder ends in a slash. It also returns the files that are not.
func (w *Workspace) ignored(ctx context.Context, visit func(repository string)) (ignored, listed []string, err error) {
	listed, err = w.list(ctx, ".", func(dir string) error {
		visit(dir)
		names, err := w.names(ctx, dir, "--others", "--ignored", "--directory")
		for _, name := range names {
			ignored = append(ignored, strings.TrimPrefix(dir+"/", "./")+name)
		}
		return err
	})
	return ignored, listed, err
}

// ignoreRules returns the rules in force, as the text of one .gitignore for each folder.
func (w *Workspace) ignoreRules(ctx context.Context) (map[string]string, error) {
	rules := map[string]string{}
	add := func(dir, file string) {
		if text, err := os.ReadFile(file); err == nil {
			rules[dir] += string(text) + "\n"
		}
	}
	ignored, listed, err := w.ignored(ctx, func(dir string) {
		ask := func(args ...string) string {
			out, _ := output(git(ctx, w.absolute(dir), args...)) // No answer means no such file.
			return strings.TrimSuffix(out, "\n")
		}
		home, _ := os.UserHomeDir()
		config := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
		add(dir, cmp.Or(ask("config", "--path", "core.excludesFile"), filepath.Join(config, "git", "ignore")))
		if isRepository(w.absolute(dir)) {
			add(dir, ask("rev-parse", "--path-format=absolute", "--git-path", "info/exclude"))
		}
	})
	for _, name := range slices.Concat(listed, ignored) {
		// A cache folder often ignores itself from within.
		if strings.HasSuffix(name, "/") {
			name += ".gitignore"
		}
		if path.Base(name) == ".gitignore" {
			add(path.Dir(name), w.absolute(name))
		}
	}
	return rules, err
}

// Hidden lists the files that are ignored now, but not by the rules that base was taken under.
// It leaves out folders for which matters is false, as they can be vast.
func (w *Workspace) Hidden(ctx context.Context, base Baseline, matters func(folder string) bool) ([]string, error) {
	ignored, _, err := w.ignored(ctx, func(string) {})
	if err != nil || len(ignored) == 0 {
		return nil, err
	}
	then, err := os.MkdirTemp(w.store, "rules-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(then)
	for dir, rules := range base.Rules {
		dir = filepath.Join(then, filepath.FromSlash(dir))
		if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, ".gitignore"), []byte(rules), 0o600)); err != nil {
			return nil, err
		}
	}
	var hidden []string
	for len(ignored) > 0 {
		if ignored, err = w.notIgnoredIn(ctx, then, ignored); err != nil {
			return nil, err
		}
		var inside []string
		for _, name := range ignored {
			folder, isFolder := strings.CutSuffix(name, "/")
			if !isFolder {
				hidden = append(hidden, name)
			} else if matters(folder) && path.Base(folder) != ".git" {
				entries, err := os.ReadDir(w.absolute(folder))
				if err != nil {
					return nil, err
				}
				for _, entry := range entries {
					inside = append(inside, name+entry.Name())
					if entry.IsDir() {
						inside[len(inside)-1] += "/"
					}
				}
			}
		}
		ignored = inside
	}
	return hidden, nil
}

// notIgnoredIn returns the names that the .gitignore files under dir let through.
func (w *Workspace) notIgnoredIn(ctx context.Context, dir string, names []string) ([]string, error) {
	cmd := w.private(ctx, dir, "-c", "core.excludesFile="+os.DevNull, "check-ignore", "--no-index", "--stdin", "-z")
	// The "./" keeps a name that begins with a colon from being read as a pathspec.
	cmd.Stdin = strings.NewReader("./" + strings.Join(names, "\x00./") + "\x00")
	out, err := output(cmd)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return names, nil
	}
	ignored := map[string]bool{}
	for _, name := range fields(out) {
		ignored[strings.TrimPrefix(name, "./")] = true
	}
	return slices.DeleteFunc(names, func(name string) bool { return ignored[name] }), err
}
