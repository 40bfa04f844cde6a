package scratch

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"pi-goal/internal/workspace/stamp"
)

// repository gives the copy of the folder p a git repository of its own, with the
// same commits and index. It has no remotes, hooks or links to other work trees.
func (u *update) repository(p pathPair, n *node) error {
	own, common := gitFolders(p.from)
	to := filepath.Join(p.to, ".git")
	if copied, err := stamp.Of(to); err != nil || !copied.Mode.IsDir() {
		n.children = nil
		if err := errors.Join(forceRemove(to), os.Mkdir(to, 0o700)); err != nil {
			return err
		}
	}
	sources := map[string]string{"HEAD": own, "index": own, "objects": common, "refs": common, "packed-refs": common, "shallow": common, "reftable": common, "info": common}
	// A split index keeps most of its entries in a file that is named for its content.
	entries, _ := os.ReadDir(own)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "sharedindex.") {
			sources[entry.Name()] = own
		}
	}
	children := map[string]*node{}
	for name := range sources {
		children[name] = cmp.Or(n.children[name], new(node))
	}
	n.children = children
	if err := removeOthers(to, n.children); err != nil {
		return err
	}
	for name, folder := range sources {
		u.entry(pathPair{name: ".git", from: folder, to: to, inRepository: true}.child(name), n.children[name])
	}
	original, _ := os.ReadFile(filepath.Join(common, "config"))
	config := "[core]\n\trepositoryformatversion = 1\n" + strings.Join(diskSetting.FindAllString(string(original), -1), "") +
		"[extensions]\n" + strings.Join(formatSetting.FindAllString(string(original), -1), "")
	return os.WriteFile(filepath.Join(to, "config"), []byte(config), 0o600)
}

// The lines of a repository's config that its copy keeps.
var (
	// diskSetting says how files were checked out. Without it, git would take them for changed.
	diskSetting   = regexp.MustCompile(`(?im)^[ \t]*(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode)\b.*\n`)
	formatSetting = regexp.MustCompile(`(?im)^[ \t]*(objectformat|refstorage)\b.*\n?`)
)

// gitFolders returns where the repository in dir keeps its own HEAD and index, and where it keeps its objects.
// The two differ for a linked work tree.
func gitFolders(dir string) (own, common string) {
	follow := func(folder, pointer, prefix string) (string, bool) {
		text, err := os.ReadFile(filepath.Join(folder, pointer))
		target := strings.TrimSpace(strings.TrimPrefix(string(text), prefix))
		if !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		return target, err == nil
	}
	own, isPointer := follow(dir, ".git", "gitdir:")
	if !isPointer {
		own = filepath.Join(dir, ".git")
	}
	common, isLinked := follow(own, "commondir", "")
	if !isLinked {
		common = own
	}
	return own, common
}
