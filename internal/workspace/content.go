package workspace

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"unicode/utf8"

	"pi-goal/internal/workspace/git"
	"pi-goal/internal/workspace/stamp"
)

// maxFileBytes is the size of the largest file that is kept and compared line by line.
const maxFileBytes = 8 << 20

// A file's stored form is what gets hashed and kept. Usually that is its bytes. Where those are not available,
// it is a placeholder line that begins with one of these. The NUL makes every reader treat that line as binary.
const (
	largeFile      = "\x00pi-goal: a large file with SHA-256 "
	unreadableFile = "\x00pi-goal: an unreadable file"
	unfetchedFile  = "\x00pi-goal: a file that git LFS has not fetched, with SHA-256 "
	LostCopy       = "\x00pi-goal: a copy that the cache has lost"
)

// PlaceholderReason says why content is a placeholder for a file's bytes. It returns "" if content is the real bytes.
func PlaceholderReason(content []byte) (why string) {
	switch {
	case bytes.HasPrefix(content, []byte(largeFile)):
		return "it is too large"
	case bytes.HasPrefix(content, []byte(unreadableFile)):
		return "it cannot be read"
	case bytes.HasPrefix(content, []byte(unfetchedFile)):
		return "git LFS has not fetched it (run git lfs fetch for the commit that --since names, and give --since again)"
	case bytes.HasPrefix(content, []byte(LostCopy)):
		return "pi-goal's cache has lost its original"
	}
	return ""
}

// IsText reports whether content can be shown as lines. A few NUL bytes in
// what is otherwise UTF-8 do not make it binary, because adding one would then hide a file from the audit.
func IsText(content []byte) bool {
	const sniffed, bytesPerNUL = 8000, 10
	if !bytes.Contains(content[:min(len(content), sniffed)], []byte{0}) {
		return true
	}
	fewNULs := bytes.Count(content, []byte{0})*bytesPerNUL < len(content)
	return fewNULs && utf8.Valid(content) && PlaceholderReason(content) == ""
}

// Read returns a file's stored form as it is on disk now: its bytes, a link's
// target, or a line for which [PlaceholderReason] gives a reason. It fails only if ctx ends.
func (w *Workspace) Read(ctx context.Context, file File) ([]byte, error) {
	content, err := w.read(ctx, file)
	if err != nil && ctx.Err() == nil {
		return w.unreadable(file.Path), nil
	}
	return content, err
}

// unreadable returns the stored form of a file that cannot be read. It changes when the file does.
func (w *Workspace) unreadable(path string) []byte {
	s, _ := stamp.Of(w.Absolute(path))
	return fmt.Appendf(nil, "%s of %d bytes, modified at %d\n", unreadableFile, s.Size, s.Modified)
}

func (w *Workspace) read(ctx context.Context, file File) ([]byte, error) {
	if file.IsLink() {
		target, err := os.Readlink(w.Absolute(file.Path))
		// Git stores a target with slashes, which Windows turns round.
		return []byte(filepath.ToSlash(target)), err
	}
	return readRegular(ctx, w.Absolute(file.Path))
}

// OpenToRead is [os.Open], but does not hang if a named pipe has taken the file's place.
func OpenToRead(absolute string) (*os.File, error) {
	return os.OpenFile(absolute, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// readRegular returns the stored form of a regular file. Any other kind of file counts as missing.
func readRegular(ctx context.Context, absolute string) ([]byte, error) {
	opened, err := OpenToRead(absolute)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	return storedForm(ctx, opened, info.Size())
}

// storedForm reads content of about the given size. Of a large file it keeps only the hash.
func storedForm(ctx context.Context, content io.Reader, size int64) ([]byte, error) {
	if size <= maxFileBytes {
		buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		_, err := buffer.ReadFrom(content)
		return buffer.Bytes(), err
	}
	digest := sha256.New()
	for ctx.Err() == nil {
		_, err := io.CopyN(digest, content, maxFileBytes)
		if errors.Is(err, io.EOF) {
			return fmt.Appendf(nil, "%s%x\n", largeFile, digest.Sum(nil)), nil
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

// NextBlob returns the next object that git gives, in its stored form.
func NextBlob(ctx context.Context, blobs *git.BlobReader) ([]byte, error) {
	return blobs.Next(func(content io.Reader, size int64) ([]byte, error) { return storedForm(ctx, content, size) })
}
