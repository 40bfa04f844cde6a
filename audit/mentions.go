package audit

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"pi-goal/internal/project"
	"pi-goal/internal/workspace"
)

// A mention is a word of the objective that may name a file.
type mention struct {
	path, typed string
	explicit    bool // written with @
	spec        bool // it says what to do; it is not what the work is done to
}

var (
	// A quoted name may hold spaces. A bare one ends where prose, also prose without spaces, resumes.
	fileName  = regexp.MustCompile("(@?)(?:\"([^\"\n]+\\.\\w+)\"|`([^`\n]+\\.\\w+)`|([~\\pL\\pN_./+\\[\\]-]*[\\pL\\pN]))")
	asciiPath = regexp.MustCompile(`[\w./-]+\.[A-Za-z0-9]+`)
	document  = regexp.MustCompile(`(?i)\.(md|mdx|markdown|rst|adoc|txt|feature)$|spec|openapi`)
	editing   = regexp.MustCompile(`(?i)\b(update|edit|rewrite|fix|write|translate|improve|extend|reformat|proofread|create|delete|remove|(add|append|document|move)\b[^.;]* (to|in|into))( the)? $`)
)

// Outside lists the files that an objective names with @ and that lie outside the workspace.
// It leaves out images, which are attached to the user's message instead.
func Outside(w Workspace, objective string) []string {
	var paths []string
	for _, m := range mentions(w, objective) {
		if m.explicit && m.isOutside() && !image.MatchString(m.path) {
			paths = append(paths, "@"+m.typed)
		}
	}
	return paths
}

func (m mention) isOutside() bool {
	return workspace.Under(m.path, "..") || strings.HasPrefix(m.typed, "~")
}

var image = regexp.MustCompile(`(?i)\.(png|jpe?g|gif|webp)$`)

// Named sorts out the files that an objective names. images are the absolute
// paths of those that may be shown, and ignored are the names, as they were
// typed, of those that stay private because they are ignored and have no @.
func Named(w Workspace, objective string, seen workspace.Snapshot) (images, ignored []string) {
	for _, m := range mentions(w, objective) {
		absolute := filepath.Join(w.Root(), m.path)
		if strings.HasPrefix(m.typed, "~") {
			absolute = workspace.ExpandHome(m.typed)
		}
		if info, err := os.Stat(absolute); err != nil || !info.Mode().IsRegular() {
			continue
		}
		isShown := m.explicit || seen.Holds(m.path)
		if isShown && image.MatchString(m.path) {
			images = append(images, absolute)
		} else if !isShown {
			ignored = append(ignored, m.typed)
		}
	}
	return images, ignored
}

// mentions finds the words of an objective that may name files, each once.
func mentions(w Workspace, objective string) []mention {
	var all []mention
	listed := map[string]bool{}
	for _, at := range fileName.FindAllStringIndex(objective, -1) {
		word := objective[at[0]:at[1]]
		explicit := strings.HasPrefix(word, "@")
		word = strings.Trim(word, "@\"`")
		const lookBehind = 80 // bytes, enough for a verb and its object
		isEdited := editing.MatchString(objective[max(at[0]-lookBehind, 0):at[0]])
		for _, name := range append([]string{word}, asciiPath.FindAllString(word, -1)...) {
			path := fromRoot(w, name)
			isPlainWord := !explicit && !strings.ContainsAny(name, "./") && strings.ToLower(name) == name
			if isPlainWord || listed[path] {
				continue
			}
			listed[path] = true
			isDocument := (explicit || document.MatchString(name)) && !project.IsSource(name)
			all = append(all, mention{path: path, typed: name, explicit: explicit, spec: isDocument && !isEdited})
		}
	}
	return all
}
