// Package hashes names the hashes by which pi-goal knows the user's files.
package hashes

import "cmp"

// A Fingerprint is a hash of the workspace's files, without those that change by themselves. It is empty if it is not known.
type Fingerprint string

// Exact is a hash of all of the workspace's files, with those that change by themselves. Only that says whether a result still holds.
type Exact string

// Kept is the ID under which the private store holds a copy of the files. It may be only the start of that ID.
type Kept string

// A Commit is the ID of a commit in the user's repository. It may be only the start of that ID.
type Commit string

// A FileState identifies the workspace at one moment. An empty field is not known.
type FileState struct {
	Fingerprint Fingerprint
	Commit      Commit
}

// A Lineage tells the worker's changes from what pi-goal's own commands have written.
// It maps each fingerprint that such a command has left to the one that the worker had left before it.
//
// It answers "has the worker made progress?". It must never decide whether a result still holds, because a command can break a test.
type Lineage map[Fingerprint]Fingerprint

// Add records that a command has changed the files from before to after.
func (l Lineage) Add(before, after Fingerprint) {
	if before != "" && after != "" {
		l[after] = l.Work(before)
	}
}

// Work returns the fingerprint that the files had when the worker last changed them.
func (l Lineage) Work(files Fingerprint) Fingerprint { return cmp.Or(l[files], files) }

// IsSameWork reports whether two states of the files differ at most by what pi-goal's commands have written.
func (l Lineage) IsSameWork(files, other Fingerprint) bool {
	return files != "" && l.Work(files) == l.Work(other)
}
