package workspace

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

var errNoGit = errors.New("git is not installed")

// git prepares a command that takes no lock, runs no hook and fetches nothing.
func git(ctx context.Context, dir string, args ...string) *exec.Cmd {
	harmless := []string{"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}
	cmd := exec.CommandContext(ctx, "git", append(harmless, args...)...)
	cmd.Dir = dir
	// Inside a git hook, GIT_DIR and its kin point at the hook's repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		isKept := strings.HasPrefix(variable, "GIT_CONFIG_") || strings.HasPrefix(variable, "GIT_EXEC_PATH=")
		return strings.HasPrefix(variable, "GIT_") && !isKept
	})
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "LC_ALL=C")
	return cmd
}

// storeGit prepares a git command on the store, with dir as its work tree.
func (w *Workspace) storeGit(ctx context.Context, dir string, args ...string) *exec.Cmd {
	return git(ctx, dir, append([]string{"--git-dir", w.store, "--work-tree", dir}, args...)...)
}

// output runs cmd and returns what it printed.
func output(cmd *exec.Cmd) (string, error) {
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if errors.Is(err, exec.ErrNotFound) {
		return "", errNoGit
	}
	if err != nil {
		first, _, _ := strings.Cut(stderr.String(), "\n")
		return "", fmt.Errorf("git failed (%w) %s", err, first)
	}
	return stdout.String(), nil
}

// ask returns git's one-line answer in the folder dir, or "" if it has none.
func (w *Workspace) ask(ctx context.Context, dir string, args ...string) string {
	out, _ := output(git(ctx, w.absolute(dir), args...))
	return strings.TrimSuffix(out, "\n")
}

func fields(nulSeparated string) []string {
	if nulSeparated == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(nulSeparated, "\x00"), "\x00")
}

// sha1Name returns the name that most repositories give to a content.
func sha1Name(content []byte) string {
	return hex.EncodeToString(hashAsBlob(sha1.New(), content))
}

// isBlob reports whether id is git's name for content, in either of its hash functions.
func isBlob(id string, content []byte) bool {
	return id == sha1Name(content) || id == File{Hash: blobHash(content)}.id()
}

// A treeEntry is one line of `git ls-tree`.
type treeEntry struct {
	mode     uint32
	id, path string
}

// parseTree reads the output of `git ls-tree -r -z`, where each entry is "MODE TYPE ID", a tab and the path.
func parseTree(listing string) []treeEntry {
	var entries []treeEntry
	for _, line := range fields(listing) {
		about, path, _ := strings.Cut(line, "\t")
		octal, _, _ := strings.Cut(about, " ")
		mode, _ := strconv.ParseUint(octal, 8, 32)
		entries = append(entries, treeEntry{mode: uint32(mode), id: about[strings.LastIndex(about, " ")+1:], path: path})
	}
	return entries
}

// A blobReader reads objects from one `git cat-file`, in the order of the IDs that it was opened with.
type blobReader struct {
	cmd *exec.Cmd
	out *bufio.Reader
}

// catBlobs is the arguments of the command that openBlobs takes.
var catBlobs = []string{"cat-file", "--batch=%(objectsize)"}

// openBlobs starts cmd on the given IDs. The caller must close the reader.
func openBlobs(cmd *exec.Cmd, ids []string) (*blobReader, error) {
	if len(ids) == 0 {
		return new(blobReader), nil
	}
	cmd.Stdin = strings.NewReader(strings.Join(ids, "\n") + "\n")
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &blobReader{cmd: cmd, out: bufio.NewReader(pipe)}, cmd.Start()
}

// next returns the next object in its stored form, or an error if git does not have it.
func (r *blobReader) next(ctx context.Context) ([]byte, error) {
	header, err := r.out.ReadString('\n')
	if err != nil {
		return nil, err
	}
	size, err := strconv.ParseInt(strings.TrimSpace(header), 10, 64)
	if err != nil {
		return nil, errors.New(strings.TrimSpace(header))
	}
	content, err := storedForm(ctx, io.LimitReader(r.out, size), size)
	if err == nil {
		// The line break after the object shows that it came whole.
		_, err = r.out.ReadByte()
	}
	return content, err
}

func (r *blobReader) close() {
	if r.cmd != nil {
		// Whatever went wrong has shown in next.
		_ = r.cmd.Process.Kill()
		_ = r.cmd.Wait()
	}
}
