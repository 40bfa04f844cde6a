package workspace

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
	"strings"

	"pi-goal/internal/hashes"
)

// Git's file modes.
const (
	ModeFile       = 0o100644
	ModeExecutable = 0o100755
	ModeLink       = 0o120000
	modeSubmodule  = 0o160000
)

// A File identifies one version of a file, without holding its content. Its zero value stands for no file.
type File struct {
	Path string
	Hash [sha256.Size]byte // the [BlobHash] of its stored form
	Mode uint32
}

// IsLink reports whether f is a symbolic link.
func (f File) IsLink() bool { return f.Mode == ModeLink }

// Exists reports whether f stands for a file.
func (f File) Exists() bool { return f.Mode != 0 }

// ID names the file's content in the store.
func (f File) ID() string { return hex.EncodeToString(f.Hash[:]) }

// FileOf returns the file whose content has the given ID in the store.
func FileOf(path string, mode uint32, id string) File {
	file := File{Path: path, Mode: mode}
	if hash, err := hex.DecodeString(id); err == nil {
		// A hash that is damaged shows as a change.
		copy(file.Hash[:], hash)
	}
	return file
}

// Files are the files of a workspace at one moment, sorted by path.
// They may come from the disk, from the store, or from a commit of the project.
type Files []File

// Sorted sorts files by their paths, in place.
func Sorted(files []File) Files {
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// Find looks a file up by its path.
func (f Files) Find(path string) (File, bool) {
	i, found := f.search(path)
	if !found {
		return File{}, false
	}
	return f[i], true
}

// Has reports whether there is a file at exactly this path.
func (f Files) Has(path string) bool {
	_, found := f.search(path)
	return found
}

// Holds reports whether there is a file at or under path.
func (f Files) Holds(path string) bool {
	if f.Has(path) || path == "." {
		return len(f) > 0
	}
	i, _ := f.search(path + "/")
	return i < len(f) && Under(f[i].Path, path)
}

func (f Files) search(path string) (int, bool) {
	return slices.BinarySearchFunc(f, path, func(file File, path string) int { return strings.Compare(file.Path, path) })
}

// Without returns a copy that lacks the files for which isLeftOut is true.
func (f Files) Without(isLeftOut func(File) bool) Files {
	return slices.DeleteFunc(slices.Clone(f), isLeftOut)
}

// A Snapshot is the result of a scan: the files, and their [Fingerprint].
type Snapshot struct {
	Fingerprint hashes.Fingerprint
	Files
}

// Fingerprint hashes the paths, modes and contents of the files that are not volatile.
// Two moments count as the same if their fingerprints are equal.
func Fingerprint(files Files, isVolatile func(path string) bool) hashes.Fingerprint {
	digest := sha256.New()
	var line []byte
	for _, file := range files {
		if isVolatile(file.Path) {
			continue
		}
		line = append(line[:0], file.Path...)
		line = append(line, 0)
		line = binary.BigEndian.AppendUint16(line, uint16(file.Mode))
		line = append(line, file.Hash[:]...)
		digest.Write(line)
	}
	const fingerprintBytes = 16
	return hashes.Fingerprint(hex.EncodeToString(digest.Sum(nil)[:fingerprintBytes]))
}

// BlobHash returns the ID that a git repository with SHA-256, such as the store, gives to content.
func BlobHash(content []byte) [sha256.Size]byte {
	return [sha256.Size]byte(hashAsBlob(sha256.New(), content))
}

func hashAsBlob(digest hash.Hash, content []byte) []byte {
	fmt.Fprintf(digest, "blob %d\x00", len(content))
	digest.Write(content)
	return digest.Sum(nil)
}

// SHA1Name returns the ID that a git repository with SHA-1, which is the usual kind, gives to content.
func SHA1Name(content []byte) string {
	return hex.EncodeToString(hashAsBlob(sha1.New(), content))
}

// isBlob reports whether id is git's ID for content, in either of its hash functions.
func isBlob(id string, content []byte) bool {
	return id == SHA1Name(content) || id == File{Hash: BlobHash(content)}.ID()
}

// Exact is the [Fingerprint] of all files, with those that change by themselves.
func (f Files) Exact() hashes.Exact {
	return hashes.Exact(Fingerprint(f, func(string) bool { return false }))
}
