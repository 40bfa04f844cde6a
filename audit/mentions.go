package audit

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/checklist"
	"pi-goal/internal/project"
	"pi-goal/internal/workspace"
)

// This file finds the names of files in an objective.

// A mention is a word of the objective that may name a file.
type mention struct {
	path, typed string
	explicit    bool // written with @
	isEdited    bool // the objective says that the work is done to it
	isSpec      bool // the file is a specification: it says what to do
	hasItems    bool // the goal has items from the file
	// mayBeFolder is true if the word is written as a path. A plain word that happens to match a folder's name does not count.
	mayBeFolder bool
	// mayBeNew is true if the objective may be asking to create the file.
	mayBeNew bool
	// isSource is true if the objective says that the work is described in it, as in "Do plan.md".
	isSource bool
	// lead is the text of the objective just before the name, followed by the name.
	// If a name with spaces was not quoted, its first words are found here.
	lead string
}

func (m mention) absolute(w Workspace) string {
	if strings.HasPrefix(m.typed, "~") {
		return workspace.ExpandHome(m.typed)
	}
	return filepath.Join(w.Root(), m.path)
}

var (
	// A quoted name may contain spaces. An unquoted one ends at the first character that is unusual in a path.
	fileName = regexp.MustCompile("(@?)(?:\"[^\"\n]+(?:\\.\\w+|/)\"|`[^`\n]+(?:\\.\\w+|/)`|" +
		`\B['‘“„«][^'‘’“”«»\n]+(?:\.\w+|/)['’”“»]|(?:[~\pL\pM\pN_./+\[\]-]|\\ )*[\pL\pM\pN]/?)`)
	asciiPath = regexp.MustCompile(`[\w./-]+\.[A-Za-z0-9]+`)
	document  = regexp.MustCompile(`(?i)\.(md|mdx|markdown|rst|adoc|txt|feature)$|spec|openapi`)
	editing   = regexp.MustCompile(`(?i)\b(update|edit|rewrite|fix|write|translate|improve|extend|reformat|proofread|create|delete|remove|(add|append|document|move)\b[^.;]* (to|in|into))( the)? $`)
	// creating matches the start of a sentence that may ask for a new file, unless source matches its end.
	creating = regexp.MustCompile(`(?i)\b(create|write|generate|draft|produce|save|put|record|output|export|summari[sz]e|document|add|append|` +
		`rename|move|copy|split|extract|convert|translate|(make|start|keep) an?|new)\b([^.;\n]|\.\S)*$`)
	source = regexp.MustCompile(`(?i)\b(from|per|of|do|follow(ing)?|implement|execute|finish|complete|through|carry out|see|according to|based on|(described|listed|specified) in)( the)? $`)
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

// Named classifies the files that an objective names. images holds the absolute paths of the images that may be shown to a
// model. ignored holds the names, as typed, of the files that stay private because they are ignored and were named without @.
func Named(w Workspace, objective string, seen workspace.Snapshot) (images, ignored []string) {
	for _, m := range mentionsAmong(w, objective, seen.Files) {
		absolute := m.absolute(w)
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
	var found []mention
	listed := map[string]bool{}
	for _, at := range fileName.FindAllStringIndex(objective, -1) {
		word := objective[at[0]:at[1]]
		explicit := strings.HasPrefix(word, "@")
		word = strings.ReplaceAll(strings.Trim(word, "@\"`'‘’“”„«»"), `\ `, " ")
		const lookBehind = 80 // bytes, enough for a verb and its object
		before := objective[max(at[0]-lookBehind, 0):at[0]]
		isEdited := editing.MatchString(before)
		for _, name := range append([]string{word}, asciiPath.FindAllString(word, -1)...) {
			path := workspace.FromRoot(w, name)
			isPlainWord := !explicit && !strings.ContainsAny(name, "./") && strings.ToLower(name) == name
			if isPlainWord || listed[path] {
				continue
			}
			listed[path] = true
			isDocument := (explicit || document.MatchString(name) || checklist.IsJSON(name)) && !project.IsSource(name)
			found = append(found, mention{
				path:        path,
				typed:       strings.TrimSuffix(name, "/"),
				explicit:    explicit,
				isEdited:    isEdited,
				isSpec:      isDocument && !isEdited,
				mayBeFolder: explicit || strings.Contains(name, "/"),
				mayBeNew:    creating.MatchString(before) && !source.MatchString(before),
				isSource:    explicit || source.MatchString(before),
				lead:        before + word[:strings.Index(word, name)+len(name)],
			})
		}
	}
	return found
}

// covers reports whether m names a file, or a folder that holds it.
func (m mention) covers(file string) bool {
	return m.path == file || (m.mayBeFolder && strings.HasPrefix(file, m.path+"/"))
}

func hasMentionOf(named []mention, path string) bool {
	return slices.ContainsFunc(named, func(m mention) bool { return m.path == path })
}

// documents returns the documents in the folder that m names. It is empty if m names a file.
func (m mention) documents(files workspace.Snapshot) []mention {
	if !m.mayBeFolder || m.path == "." {
		return nil
	}
	var inFolder []mention
	for _, file := range files.Files {
		if strings.HasPrefix(file.Path, m.path+"/") && checklist.IsDocument(file.Path) {
			inFolder = append(inFolder, mention{path: file.Path, typed: file.Path, isSpec: !m.isEdited})
		}
	}
	return inFolder
}

// mentionsOf lists the files and documents that the objective of g names. A plan that has items is always listed.
// Its name may have been corrected when the goal was set, and the work may since have created a file with the name as typed.
func mentionsOf(w Workspace, g *goal.Goal, files workspace.Snapshot) []mention {
	named := withDocuments(mentionsAmong(w, g.Objective, files.Files), files)
	for _, item := range g.Items {
		if !hasMentionOf(named, item.File) {
			named = append(named, mention{path: item.File, typed: item.File})
		}
	}
	for i, m := range named {
		named[i].hasItems = hasItemOf(g.Items, m.path)
		named[i].isSpec = m.isSpec || named[i].hasItems
	}
	return named
}

// withDocuments adds the documents of each named folder, unless they are named themselves.
func withDocuments(named []mention, files workspace.Snapshot) []mention {
	expanded := slices.Clone(named)
	listed := map[string]bool{}
	for _, m := range named {
		listed[m.path] = true
	}
	for _, m := range named {
		for _, document := range m.documents(files) {
			if !listed[document.path] {
				listed[document.path] = true
				expanded = append(expanded, document)
			}
		}
	}
	return expanded
}
