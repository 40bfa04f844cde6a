package store

import (
	"context"
	"crypto/sha1"
	"io"
	"regexp"
	"slices"
	"strings"

	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/git"
)

var (
	objectID  = regexp.MustCompile(`[0-9a-f]{64}`)
	indexLine = regexp.MustCompile(`^index [0-9a-f]{64}\.\.[0-9a-f]{64}`)
)

// Patch writes the changes between two kept commits to out, a line at a time, in the form that `git apply` takes.
// An empty toID stands for the files as they are. leftOut names the files whose content is private, or was not kept.
func (s *Store) Patch(ctx context.Context, out io.Writer, fromID, toID hashes.Kept) (leftOut []string, err error) {
	return s.writeDiff(ctx, out, fromID, toID, "-p", "--binary", "--full-index")
}

// Stat is [Store.Patch] for the changed files and their counts of lines, as `git diff --stat` gives them.
func (s *Store) Stat(ctx context.Context, out io.Writer, fromID, toID hashes.Kept) (leftOut []string, err error) {
	return s.writeDiff(ctx, out, fromID, toID, "--stat=76", "--stat-graph-width=10")
}

// writeDiff passes the options of format to git.
func (s *Store) writeDiff(ctx context.Context, out io.Writer, fromID, toID hashes.Kept, format ...string) (leftOut []string, err error) {
	if toID == "" {
		toID, err = s.keepCurrent(ctx, fromID)
		if err != nil {
			return nil, err
		}
	}
	changes, err := s.Between(ctx, fromID, toID)
	if err != nil {
		return nil, err
	}
	// The store names contents by SHA-256, and `git apply` checks binary files by the names of the user's repository.
	sha1Of := map[string]string{workspace.File{}.ID(): strings.Repeat("0", 2*sha1.Size)}
	isOpaque := map[string]bool{}
	versions := versionsOf(changes)
	err = s.ReadKept(ctx, versions, func(i int, content []byte) error {
		sha1Of[versions[i].ID()] = workspace.SHA1Name(content)
		isOpaque[versions[i].Path] = isOpaque[versions[i].Path] || workspace.PlaceholderReason(content) != ""
		return nil
	})
	if err != nil {
		return nil, err
	}
	var before, after []workspace.File
	for _, change := range changes {
		if isOpaque[change.Path] || change.Private {
			leftOut = append(leftOut, change.Path)
			continue
		}
		before = append(before, change.Old)
		after = append(after, change.New)
	}
	usesSHA256 := s.Repository().UsesSHA256(ctx)
	return leftOut, s.diff(ctx, before, after, format, func(line []byte) error {
		if !usesSHA256 && indexLine.Match(line) {
			line = objectID.ReplaceAllFunc(line, func(id []byte) []byte { return []byte(sha1Of[string(id)]) })
		}
		_, err := out.Write(line)
		return err
	})
}

// keepCurrent stores the files as they are, because git compares only what the store holds.
func (s *Store) keepCurrent(ctx context.Context, previous hashes.Kept) (id hashes.Kept, err error) {
	now, err := s.Scan(ctx)
	if err != nil {
		return "", err
	}
	kept, err := s.Checkpoint(ctx, previous, now)
	return kept.ID, err
}

// diff has git compare two lists of files whose contents are in the store, and calls visit with each line of the patch.
func (s *Store) diff(ctx context.Context, before, after []workspace.File, format []string, visit func(line []byte) error) error {
	from, err := s.commit(ctx, newCommit{tree: before})
	if err != nil {
		return err
	}
	to, err := s.commit(ctx, newCommit{tree: after})
	if err != nil {
		return err
	}
	arguments := slices.Concat([]string{"-c", "core.quotePath=false", "diff-tree", "-r", "--histogram", "--no-renames"}, format, []string{string(from), string(to)})
	return git.EachLine(s.git(ctx, arguments...), visit)
}

// versionsOf lists the old and the new version of each change, where it has one.
func versionsOf(changes []workspace.Change) []workspace.File {
	var versions []workspace.File
	for _, change := range changes {
		versions = append(versions, change.Old, change.New)
	}
	return slices.DeleteFunc(versions, func(file workspace.File) bool { return !file.Exists() })
}

// newVersionsOf lists the new version of each change, which is a zero file for a removal.
func newVersionsOf(changes []workspace.Change) []workspace.File {
	versions := make([]workspace.File, len(changes))
	for i, change := range changes {
		versions[i] = change.New
	}
	return versions
}
