package workspace

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
)

// This file reads the files that a commit holds only as pointers of git LFS. It does not run git LFS.

var lfsPointer = regexp.MustCompile(`\Aversion https://git-lfs\S+\noid sha256:([0-9a-f]{64})\n`)

// isLFSObject reports whether a content in its stored form is the one that git LFS names id.
func isLFSObject(content []byte, id string) bool {
	return fmt.Sprintf("%x", sha256.Sum256(content)) == id || string(content) == largeFile+id+"\n"
}

// lfsObject returns the stored form of what git LFS keeps under id in a repository.
// If that is missing or damaged, the result is a placeholder (see [PlaceholderReason]), so that no test takes it for the file.
func (r Repository) lfsObject(ctx context.Context, repository, id string) []byte {
	content, err := readRegular(ctx, filepath.Join(r.files.gitFolder(ctx, repository), "lfs", "objects", id[:2], id[2:4], id))
	if err != nil || !isLFSObject(content, id) {
		return []byte(unfetchedFile + id + "\n")
	}
	return content
}
