package workspace

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// maxContent is the size of the largest file that is kept and compared line by line.
const maxContent = 8 << 20

// largeFile begins the stored form of a larger one. The NUL makes it binary to every reader.
const largeFile = "\x00pi-goal: a large file with SHA-256 "

// IsText reports whether content can be shown as lines.
func IsText(content []byte) bool {
	return !bytes.Contains(content[:min(len(content), 8000)], []byte{0})
}

// IsLarge reports whether content only stands in for a file that is too large to keep.
func IsLarge(content []byte) bool { return bytes.HasPrefix(content, []byte(largeFile)) }

// Read returns a file's stored form as it is on disk now: its bytes, a link's
// target, or for a very large file a line that holds its hash.
func (w *Workspace) Read(ctx context.Context, file File) ([]byte, error) {
	if file.IsLink() {
		target, err := os.Readlink(w.absolute(file.Path))
		return []byte(target), err
	}
	opened, err := os.Open(w.absolute(file.Path))
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() <= maxContent {
		content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		_, err := content.ReadFrom(opened)
		return content.Bytes(), err
	}
	digest := sha256.New()
	for err == nil {
		_, err = io.CopyN(digest, opened, maxContent)
		if err == nil {
			err = ctx.Err()
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return fmt.Appendf(nil, "%s%x\n", largeFile, digest.Sum(nil)), nil
}

// Resolve follows every link in path, and refuses to leave the workspace.
func (w *Workspace) Resolve(path string) (string, error) {
	target, err := filepath.EvalSymlinks(w.absolute(path))
	if err != nil {
		return "", err
	}
	inner, inside := w.relative(target)
	if !inside {
		return "", errors.New("it leads outside the workspace")
	}
	return inner, nil
}

// ReadKept calls visit with each file's content as a baseline keeps it. A zero File has none.
func (w *Workspace) ReadKept(ctx context.Context, files []File, visit func(i int, content []byte) error) error {
	var hashes strings.Builder
	for _, file := range files {
		if file.Mode != 0 {
			fmt.Fprintf(&hashes, "%x\n", file.Hash)
		}
	}
	var objects *bufio.Reader
	if hashes.Len() > 0 {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		cmd := w.private(ctx, w.store, "cat-file", "--batch=%(objectsize)")
		cmd.Stdin = strings.NewReader(hashes.String())
		pipe, err := cmd.StdoutPipe()
		if err == nil {
			err = cmd.Start()
		}
		if err != nil {
			return err
		}
		defer func() { stop(); _ = cmd.Wait() }() // Short output is noticed by the reads below.
		objects = bufio.NewReader(pipe)
	}
	for i, file := range files {
		var content []byte
		if file.Mode != 0 {
			var size int
			_, err := fmt.Fscanf(objects, "%d\n", &size)
			if err == nil {
				content = make([]byte, size+1)
				_, err = io.ReadFull(objects, content)
			}
			if err != nil {
				return fmt.Errorf("the kept copy of %q cannot be read: %w", file.Path, err)
			}
			content = content[:size]
		}
		if err := visit(i, content); err != nil {
			return err
		}
	}
	return nil
}
