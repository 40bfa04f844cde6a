package git

import (
	"bufio"
	"errors"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

// A BlobReader reads objects from one `git cat-file`, in the order of the IDs that it was opened with.
type BlobReader struct {
	cmd *exec.Cmd
	out *bufio.Reader
}

// OpenBlobs runs cat-file on the given IDs. cmd is git with no subcommand yet. The caller must close the reader.
func OpenBlobs(cmd *exec.Cmd, ids []string) (*BlobReader, error) {
	if len(ids) == 0 {
		return new(BlobReader), nil
	}
	cmd.Args = append(cmd.Args, "cat-file", "--batch=%(objectsize)")
	cmd.Stdin = strings.NewReader(strings.Join(ids, "\n") + "\n")
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &BlobReader{cmd: cmd, out: bufio.NewReader(pipe)}, cmd.Start()
}

// Next passes the next object to read, and returns the result. read must consume the whole object.
// Next returns an error if git does not have the object.
func (r *BlobReader) Next(read func(content io.Reader, size int64) ([]byte, error)) ([]byte, error) {
	header, err := r.out.ReadString('\n')
	if err != nil {
		return nil, err
	}
	size, err := strconv.ParseInt(strings.TrimSpace(header), 10, 64)
	if err != nil {
		return nil, errors.New(strings.TrimSpace(header))
	}
	content, err := read(io.LimitReader(r.out, size), size)
	if err == nil {
		// The line break after the object shows that it came whole.
		_, err = r.out.ReadByte()
	}
	return content, err
}

// Close ends git.
func (r *BlobReader) Close() {
	if r.cmd != nil {
		// Next has already reported any failure.
		_ = r.cmd.Process.Kill()
		_ = r.cmd.Wait()
	}
}
