package audit

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"pi-goal/audit/evaluator"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// This file decides what the evaluator may see, and so what can reach its provider.

// visible finds a file that the evaluator may see: one of the workspace, or one named with @.
func (c *changeSet) visible(name string) (workspace.File, bool) {
	if file, ok := c.now.Find(name); ok && !c.isPrivate(file) {
		return file, true
	}
	if slices.ContainsFunc(c.named, func(m mention) bool { return m.explicit && m.path == name }) {
		return c.base.Find(name)
	}
	return workspace.File{}, false
}

func (c *changeSet) isVisible(name string) bool {
	_, visible := c.visible(name)
	return visible
}

// isPrivate reports whether a file of the workspace was ignored when the goal was set, or is a copy of one that was.
func (c *changeSet) isPrivate(file workspace.File) bool {
	if c.problem != "" {
		return false
	}
	i, isChanged := slices.BinarySearchFunc(c.list, file.Path, func(change workspace.Change, name string) int {
		return strings.Compare(change.Path, name)
	})
	existed := c.base.Has(file.Path)
	switch {
	case existed && c.base.IsPinned(file.Path):
		return true
	case isChanged:
		return c.list[i].Private
	}
	// A new file is missing from the list of changes only if the original ignore rules exclude it.
	return !existed
}

// privatePaths lists the files of the workspace that the evaluator may not see.
func (c *changeSet) privatePaths() []string {
	var paths []string
	for _, file := range c.now.Files {
		if !c.isVisible(file.Path) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// mayShowOriginal reports whether the evaluator may see the baseline's copy of a file.
func (c *changeSet) mayShowOriginal(name string) bool {
	return c.isVisible(name) || !c.base.IsPinned(name)
}

// mayShow reports whether a change may appear in the diff. An ignored file may not, nor may one that lies behind a link.
func (c *changeSet) mayShow(change workspace.Change) bool {
	if change.Kind() == workspace.Removed {
		return c.mayShowOriginal(change.Path)
	}
	folder, err := c.files.Resolve(path.Dir(change.Path))
	return c.isVisible(change.Path) && err == nil && folder == path.Dir(change.Path)
}

// candidates returns the two ways to read a path from the evaluator: relative to the root, and relative to the goal's folder.
func (c *changeSet) candidates(asked string) []string {
	asked = strings.TrimPrefix(asked, "@")
	return []string{path.Clean(asked), workspace.FromRoot(c.files, asked)}
}

// List implements [evaluator.Files].
func (c *changeSet) List(under string, changedOnly bool) ([]string, error) {
	if c.now.problem != "" {
		return nil, errors.New(c.now.problem)
	}
	var paths []string
	if changedOnly {
		paths = workspace.Paths(c.list)
	} else {
		for _, file := range c.now.Files {
			if c.isVisible(file.Path) {
				paths = append(paths, file.Path)
			}
		}
	}
	for _, dir := range c.candidates(under) {
		found := slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !workspace.Under(name, dir) })
		if len(found) > 0 {
			return found, nil
		}
	}
	return nil, nil
}

// Text implements [evaluator.Files].
func (c *changeSet) Text(ctx context.Context, asked string, original bool) (string, error) {
	content, err := c.content(ctx, asked, original)
	if err != nil {
		return "", err
	}
	return asText(asked, content)
}

// asText returns a file's content as text, or else [evaluator.ErrNotText].
func asText(name string, content []byte) (string, error) {
	if decoded, isText := text.Decode(content); isText {
		return decoded, nil
	}
	isText := workspace.IsText(content) || project.IsSource(name)
	if !isText || workspace.PlaceholderReason(content) != "" {
		return "", evaluator.ErrNotText
	}
	return string(showNULs(content)), nil
}

// content returns a file without its secrets. It reads only what the snapshot or the baseline lists,
// and follows a link only to such a file.
func (c *changeSet) content(ctx context.Context, asked string, original bool) ([]byte, error) {
	if c.now.problem != "" {
		return nil, errors.New(c.now.problem)
	}
	for _, name := range c.candidates(asked) {
		if original {
			if file, ok := c.base.Find(name); ok && c.mayShowOriginal(name) {
				return maskedContent(c.masker, name, keptContent(ctx, c.files, file)), ctx.Err()
			}
			continue
		}
		target, err := c.files.Resolve(name)
		if file, ok := c.visible(target); err == nil && ok && !file.IsLink() {
			content, err := c.files.Read(ctx, file)
			return maskedContent(c.masker, target, content), err
		}
	}
	return nil, fmt.Errorf("%.200q is not a file of the workspace; ignored files, .git and everything outside are closed to you", asked)
}
