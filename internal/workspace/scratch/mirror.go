package scratch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/stamp"
)

// The most that a copy holds.
const (
	maxCopyBytes = 8 << 30
	maxCopyFiles = 1_000_000
)

var errCopyTooLarge = fmt.Errorf("with its ignored files the workspace holds more than %d GiB or %d files", maxCopyBytes>>30, maxCopyFiles)

// A mirror keeps a folder identical to the workspace. It remembers the stamps on both
// sides, so that an update copies only what has changed on either.
type mirror struct {
	source    *workspace.Folder
	to        string
	relocator relocator
	top       node
}

// A node is one file or folder as it was last copied.
type node struct {
	source, copied stamp.Stamp // a zero stamp makes the next update copy the file again
	children       map[string]*node
}

func newMirror(source *workspace.Folder, to string) *mirror {
	m := &mirror{source: source, to: to}
	m.relocator.moves = append(m.movesOf(workspace.UsualAliases(source.Root())), move{from: source.Root(), to: to})
	return m
}

// An update is one pass over the tree. Folders are updated in parallel.
type update struct {
	*mirror
	ctx     context.Context //nolint:containedctx // it lasts for one call
	fail    context.CancelCauseFunc
	since   int64         // in Unix nanoseconds
	workers chan struct{} // a semaphore that limits the goroutines
	group   sync.WaitGroup

	bytes, files  atomic.Int64
	mu            sync.Mutex
	modifiedSince []string
}

// A pathPair is the same file or folder in the workspace and in the copy.
type pathPair struct {
	name     string // in the workspace
	from, to string
	// inRepository says that it is part of git's own data, which is copied byte for byte.
	inRepository  bool
	linksFollowed int // the links out of the workspace that were followed to get here
	// aliases are further paths for the workspace, which the enclosing CMake build has recorded.
	aliases []move
}

func (p pathPair) child(name string) pathPair {
	const separator = string(os.PathSeparator)
	p.from += separator + name
	p.to += separator + name
	if p.name != "." {
		name = p.name + "/" + name
	}
	p.name = name
	return p
}

// update brings the copy up to date, and lists the files that were modified after since.
func (m *mirror) update(ctx context.Context, since time.Time) ([]string, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	u := &update{mirror: m, ctx: ctx, fail: fail, since: since.UnixNano(), workers: make(chan struct{}, 2*runtime.GOMAXPROCS(0))}
	u.entry(pathPair{name: ".", from: m.source.Root(), to: m.to}, &m.top)
	u.group.Wait()
	return u.modifiedSince, context.Cause(ctx)
}

// entry updates one file, link or folder.
func (u *update) entry(p pathPair, n *node) {
	source, err := stamp.Of(p.from)
	if err == nil && source.Mode&fs.ModeSymlink != 0 {
		err = u.link(p, n)
	} else if err == nil {
		err = u.fileOrFolder(p, n, source)
	}
	// What has vanished or cannot be read is left out. A test that needs it then fails in the copy
	// even on the current files, and so the audit does not trust the copy.
	isUnreadable := errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
	if isUnreadable {
		*n = node{}
		err = forceRemove(p.to)
	}
	if err != nil {
		u.fail(err)
	}
}

func (u *update) fileOrFolder(p pathPair, n *node, source stamp.Stamp) error {
	if source.Mode.IsDir() {
		return u.folder(p, n, source)
	}
	if !source.Mode.IsRegular() {
		return fs.ErrNotExist
	}
	if u.bytes.Add(source.Size) > maxCopyBytes || u.files.Add(1) > maxCopyFiles {
		return errCopyTooLarge
	}
	if source.Modified > u.since && !p.inRepository {
		u.mu.Lock()
		u.modifiedSince = append(u.modifiedSince, p.name)
		u.mu.Unlock()
	}
	if n.source == source {
		if copied, err := stamp.Of(p.to); err == nil && copied == n.copied {
			return nil
		}
	}
	*n = node{}
	if err := u.copyFile(p, source); err != nil {
		return err
	}
	n.copied, _ = stamp.Of(p.to)
	n.source = source.IfSettled()
	return nil
}

func (u *update) folder(p pathPair, n *node, source stamp.Stamp) error {
	copied, err := stamp.Of(p.to)
	if err != nil || !copied.Mode.IsDir() || copied.Mode.Perm()&0o700 != 0o700 {
		*n = node{}
		if err := errors.Join(forceRemove(p.to), os.Mkdir(p.to, 0o700)); err != nil {
			return err
		}
	}
	// A folder's stamp changes whenever it gains or loses an entry.
	if n.source != source || n.copied != copied {
		if err := u.relist(p, n); err != nil {
			return err
		}
	}
	if n.children[cmakeCache] != nil {
		p.aliases = slices.Concat(p.aliases, u.aliasesIn(filepath.Join(p.from, cmakeCache)))
	}
	for name, child := range n.children {
		if u.ctx.Err() != nil {
			return nil
		}
		u.child(p, name, child)
	}
	n.source = source.IfSettled()
	n.copied, _ = stamp.Of(p.to)
	return nil
}

// child updates one entry of a folder. A subfolder is handed to another goroutine if one is free.
func (u *update) child(parent pathPair, name string, n *node) {
	p := parent.child(name)
	if name == ".git" && !parent.inRepository {
		if err := u.repository(parent, n); err != nil {
			u.fail(err)
		}
		return
	}
	if n.children == nil {
		u.entry(p, n)
		return
	}
	select {
	case u.workers <- struct{}{}:
		u.group.Go(func() {
			u.entry(p, n)
			<-u.workers
		})
	default:
		u.entry(p, n)
	}
}

// relist sets the children of n to the entries that the source has now, and removes all others from the copy.
func (u *update) relist(p pathPair, n *node) error {
	entries, err := os.ReadDir(p.from)
	if err != nil {
		return err
	}
	children := make(map[string]*node, len(entries))
	for _, entry := range entries {
		name := entry.Name()
		// Python would reuse bytecode for a swapped file of the same size and second.
		if name == "__pycache__" || u.source.Skips(p.child(name).name) {
			continue
		}
		child := n.children[name]
		if child == nil {
			child = new(node)
		}
		if entry.IsDir() && child.children == nil {
			// It is made now, so that this folder's stamp is final before another goroutine takes it.
			child.children = map[string]*node{}
			_ = os.Mkdir(p.child(name).to, 0o700)
		}
		children[name] = child
	}
	n.children = children
	return removeOthers(p.to, children)
}

func removeOthers(dir string, kept map[string]*node) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if kept[entry.Name()] == nil {
			err = errors.Join(err, forceRemove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// find returns the node of a path, or nil.
func (m *mirror) find(name string) *node {
	n := &m.top
	for part := range strings.SplitSeq(name, "/") {
		n = n.children[part]
		if n == nil {
			return nil
		}
	}
	return n
}

// touch sets the modification time of a copied file, without making it look changed to the next update.
func (m *mirror) touch(name string, now time.Time) {
	n := m.find(name)
	if n == nil || !n.copied.Mode.IsRegular() || n.copied == (stamp.Stamp{}) {
		return
	}
	copied := filepath.Join(m.to, name)
	if os.Chtimes(copied, now, now) == nil {
		n.copied, _ = stamp.Of(copied)
	}
}
