package workspace

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"
	"unicode"

	"pi-goal/internal/project"
)

// This file finds untracked files that a commit may need in order to work, although they have not changed since the goal was set.

// neededAmong describes those of the untracked files that the commit may need: any that a
// committed file names, and any that lies in a folder of the commit, where code may find it by listing.
func (c commitComparison) neededAmong(ctx context.Context, untracked []string) ([]Difference, error) {
	untracked = slices.DeleteFunc(untracked, project.IsLitter)
	if len(untracked) == 0 {
		return nil, nil
	}
	namedBy, err := c.filesNaming(ctx, untracked)
	if err != nil {
		return nil, err
	}
	hasCommitted := map[string]bool{}
	for name := range c.committed {
		hasCommitted[path.Dir(name)] = true
	}
	var needed []Difference
	for _, name := range untracked {
		switch by := namedBy[lastWord(name)]; {
		case by != "":
			needed = append(needed, Difference{name, notInCommit + ", and " + by + " names it"})
		case path.Dir(name) != "." && hasCommitted[path.Dir(name)] && !project.IsProse(name):
			needed = append(needed, Difference{name, notInCommit})
		}
	}
	return needed, nil
}

// filesNaming maps the [lastWord] of each path to a committed file that contains that word, or else to "". Documentation does not count.
func (c commitComparison) filesNaming(ctx context.Context, paths []string) (map[string]string, error) {
	namedBy := map[string]string{}
	for _, name := range paths {
		namedBy[lastWord(name)] = ""
	}
	readers := c.Audited.Unpinned().Without(func(file File) bool {
		return c.committed[file.Path].ID == "" || project.IsProse(file.Path)
	})
	err := c.ReadKept(ctx, readers, func(i int, content []byte) error {
		for word := range bytes.FieldsFuncSeq(content, isOutsidePath) {
			names := []string{path.Base(string(word))}
			if word[0] == '.' {
				// Node adds this extension to a relative import.
				names = append(names, names[0]+".json")
			}
			for _, name := range names {
				if by, isSought := namedBy[name]; isSought && by == "" {
					namedBy[name] = readers[i].Path
				}
			}
		}
		return nil
	})
	return namedBy, err
}

// lastWord returns the last word of a file's name, such as "rows.csv" for "my rows.csv". Texts are searched word by word.
func lastWord(name string) string {
	words := strings.FieldsFunc(path.Base(name), isOutsidePath)
	if len(words) == 0 {
		return name
	}
	return words[len(words)-1]
}

func isOutsidePath(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("./_-", r)
}
