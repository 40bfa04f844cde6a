package workspace

import (
	"io/fs"
	"maps"
	"slices"
	"strconv"
)

const (
	readBits    fs.FileMode = 0o444
	executeBits fs.FileMode = 0o111
)

// Permissions are those of a workspace's files at one moment. Git keeps only the executable bit,
// and without the rest a restore could bring a private file back for everyone to read.
// The zero value means that they are not known, as in a baseline of version 0.1.0.
type Permissions struct {
	// Usual is the permissions that most files have, without the executable bits.
	Usual fs.FileMode `json:"usual"`
	// Unusual holds the permissions of the files that differ from Usual, and of the folders that differ from a usual executable file.
	// Each path is quoted, because JSON would alter one that is not UTF-8.
	Unusual map[string]fs.FileMode `json:"unusual,omitempty"`
}

// LatestPermissions returns the permissions that the latest scan found.
func (w *Workspace) LatestPermissions() Permissions {
	w.mu.Lock()
	defer w.mu.Unlock()
	var counts [fs.ModePerm + 1]int
	for _, file := range w.scanned {
		if !file.IsLink() {
			counts[file.permissions&^executeBits]++
		}
	}
	mostCommon := slices.Index(counts[:], slices.Max(counts[:]))
	found := Permissions{Usual: fs.FileMode(mostCommon), Unusual: map[string]fs.FileMode{}}
	for _, file := range w.scanned {
		if !file.IsLink() && file.permissions != WithExecuteBitsOf(file.File, found.Usual) {
			found.Unusual[strconv.Quote(file.Path)] = file.permissions
		}
	}
	for dir, bits := range w.folders {
		if bits != WithExecuteBitsOf(asExecutable(dir), found.Usual) {
			found.Unusual[strconv.Quote(dir)] = bits
		}
	}
	return found
}

// OfFolder returns the permissions of a folder, or zero if they are not known.
func (p Permissions) OfFolder(dir string) fs.FileMode { return p.Of(asExecutable(dir)) }

func asExecutable(dir string) File { return File{Path: dir, Mode: ModeExecutable} }

// Of returns the permissions of one of the files, or zero if they are not known.
func (p Permissions) Of(file File) fs.FileMode {
	if file.IsLink() {
		return 0
	}
	if len(p.Unusual) > 0 {
		if own, isUnusual := p.Unusual[strconv.Quote(file.Path)]; isUnusual {
			return own
		}
	}
	return WithExecuteBitsOf(file, p.Usual)
}

// Equal reports whether every file and folder has the same permissions in both.
func (p Permissions) Equal(other Permissions) bool {
	return p.Usual == other.Usual && maps.Equal(p.Unusual, other.Unusual)
}

// WithExecuteBitsOf returns bits with the executable bits that suit the file.
// An executable file gets one for each read bit, and any other file gets none.
func WithExecuteBitsOf(file File, bits fs.FileMode) fs.FileMode {
	const fromReadToExecute = 2
	bits &^= executeBits
	if file.Mode == ModeExecutable {
		bits |= (bits & readBits) >> fromReadToExecute
	}
	return bits
}
