package session

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

const (
	// maxLine is far above any real entry, and keeps a file without newlines out of memory.
	maxLine = 256 << 20
	// usualLine is the size up to which the buffer grows by doubling.
	usualLine = 4 << 20
	// maxDepth is the nesting that encoding/json accepts.
	maxDepth = 10_000
)

var errLineTooLong = fmt.Errorf("a line is longer than %d MiB", maxLine>>20)

// A lineReader reads lines of any permitted length, and holds only one copy of a long one.
type lineReader struct {
	in     *bufio.Reader
	buffer []byte
}

func newLineReader(in io.Reader) *lineReader {
	const bufferSize = 256 << 10
	return &lineReader{in: bufio.NewReaderSize(in, bufferSize)}
}

// next returns the next line, which is valid until the next call, or else io.EOF.
func (r *lineReader) next() ([]byte, error) {
	r.buffer = r.buffer[:0]
	for {
		part, err := r.in.ReadSlice('\n')
		length := len(r.buffer) + len(part)
		if length > maxLine {
			return nil, errLineTooLong
		}
		if length > usualLine && cap(r.buffer) < maxLine {
			// Memory that is reserved and never written costs nothing, unlike the copies that growing leaves behind.
			r.buffer = append(make([]byte, 0, maxLine), r.buffer...)
		}
		r.buffer = append(r.buffer, part...)
		isLastLine := errors.Is(err, io.EOF) && length > 0
		if err == nil || isLastLine {
			return bytes.TrimPrefix(r.buffer, []byte("\uFEFF")), nil
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
	}
}

// tooDeep guards gjson, which recurses once for each level.
func tooDeep(line []byte) bool {
	if len(line) <= maxDepth || bytes.Count(line, []byte("["))+bytes.Count(line, []byte("{")) <= maxDepth {
		return false
	}
	depth := 0
	quoted := false
	for i := 0; i < len(line) && depth <= maxDepth; i++ {
		switch c := line[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > maxDepth
}
