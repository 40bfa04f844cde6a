package rpc

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tidwall/gjson"
)

// maxLine is the size limit of one message.
const maxLine = 64 << 20

var errTooLong = fmt.Errorf("the line is longer than the limit of %d MiB", maxLine>>20)

// A lineStream frames one JSON object a line. The library closes the
// connection on anything that it cannot decode, so bad lines stop here.
type lineStream struct {
	in *bufio.Reader

	mu  sync.Mutex
	out io.Writer
}

func (s *lineStream) Close() error { return nil }

func (s *lineStream) WriteObject(object any) error {
	line, err := json.Marshal(object)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err = s.out.Write(append(line, '\n'))
	return err
}

func (s *lineStream) ReadObject(into any) error {
	for {
		id := json.RawMessage("null")
		code := int64(jsonrpc2.CodeParseError)
		line, err := s.readLine()
		switch {
		case errors.Is(err, errTooLong):
			// This is answered like any other line that cannot be parsed.
		case err != nil:
			return err
		case len(bytes.TrimSpace(line)) == 0:
			continue
		case !json.Valid(line):
			err = fmt.Errorf("the line is not JSON that can be read: %w", json.Unmarshal(line, new(any)))
		default:
			id, err = decode(line, into)
			if err == nil {
				return nil
			}
			code = jsonrpc2.CodeInvalidRequest
		}
		failure := map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc2.Error{Code: code, Message: err.Error()}}
		if err := s.WriteObject(failure); err != nil {
			return err
		}
	}
}

// readLine returns the next line. One that is too long is read to its end without being kept, and gives [errTooLong].
func (s *lineStream) readLine() ([]byte, error) {
	var line []byte
	for size := 0; ; {
		part, err := s.in.ReadSlice('\n')
		size += len(part)
		if size <= maxLine+1 {
			line = append(line, part...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil && size == 0:
			return nil, err
		case size > maxLine+1:
			return nil, errTooLong
		default:
			return line, nil
		}
	}
}

// decode hands the library a well-formed message, rebuilt from only the members
// it should see. On failure it returns the ID to answer under.
func decode(line []byte, into any) (json.RawMessage, error) {
	var id, method, params, result, failure gjson.Result
	gjson.ParseBytes(line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			id = value
		case "method":
			method = value
		case "params":
			params = value
		case "result":
			result = value
		case "error":
			failure = value
		}
		return true
	})
	var parsed jsonrpc2.ID
	hasValidID := id.Type != gjson.Null && json.Unmarshal([]byte(id.Raw), &parsed) == nil
	var clean []byte
	switch {
	case method.Type == gjson.String && (hasValidID || !id.Exists()):
		clean = fmt.Appendf(nil, `{"method":%s,"params":%s`, method.Raw, cmp.Or(params.Raw, "null"))
		if hasValidID {
			clean = fmt.Appendf(clean, `,"id":%s`, id.Raw)
		}
		clean = append(clean, '}')
	case method.Exists() && hasValidID:
		return json.RawMessage(id.Raw), errors.New("method must be a string")
	case method.Exists() || !hasValidID:
		return json.RawMessage("null"), errors.New("a message is one object with a method, or with the ID of a call; an ID is a string or a whole number")
	case result.Exists() && failure.Type == gjson.Null:
		clean = fmt.Appendf(nil, `{"id":%s,"result":%s}`, id.Raw, result.Raw)
	default:
		// Even a malformed reply must end the call that waits for it.
		message := failure.Get("message").String()
		if message == "" {
			message = "the reply has neither a result nor an error message"
		}
		clean, _ = json.Marshal(map[string]any{"id": parsed, "error": jsonrpc2.Error{Code: failure.Get("code").Int(), Message: message}})
	}
	return json.RawMessage("null"), json.Unmarshal(clean, into)
}
