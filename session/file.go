package session

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const (
	// maxLine is far above any real entry, and keeps a file without newlines out of memory.
	maxLine = 256 << 20
	// maxDepth is the nesting that encoding/json accepts.
	maxDepth = 10_000
)

// A record is what replay needs of one line of a session file.
type record struct {
	parent int   // position among the records, or one of the constants below
	usage  Meter // of this record alone; At is the record's time
	spends bool
	data   []byte // of a pi-goal entry
}

const (
	noParent   = -1
	lostParent = -2
)

// A tree is a session file, less everything that is not replayed.
type tree struct {
	records  []record
	position map[string]int
	orphans  map[int]string // the parent's ID, where it had not been read yet
	hasGoal  bool
}

// Read replays the branch of a session file that ends at the entry leaf, or at
// the last entry if leaf is empty. Like Pi, it skips a line that is not JSON.
func Read(file io.Reader, leaf string) (*Branch, error) {
	t, err := readTree(file)
	if err != nil {
		return nil, err
	}
	end := len(t.records) - 1
	if leaf != "" {
		var ok bool
		end, ok = t.position[leaf]
		if !ok {
			return nil, fmt.Errorf("there is no entry %q", leaf)
		}
	}
	var path []int
	for ; end >= 0; end = t.parent(end) {
		path = append(path, end)
		if len(path) > len(t.records) {
			return nil, errors.New("its entries' parent links form a loop")
		}
	}
	branch := new(Branch)
	if end == lostParent && t.hasGoal {
		branch.Sever()
	}
	var meter Meter
	for _, i := range slices.Backward(path) {
		if r := &t.records[i]; r.data != nil {
			branch.Replay(Entry{Stamp{r.usage.At, meter}, r.data})
		} else if r.spends {
			meter.add(r.usage)
		}
	}
	branch.Advance(meter)
	return branch, nil
}

func (m *Meter) add(record Meter) {
	m.Input += record.Input
	m.CacheWrite += record.CacheWrite
	m.Output += record.Output
	m.Cost += record.Cost
	m.Compactions += record.Compactions
	m.At = max(m.At, record.At)
}

func (t *tree) parent(i int) int {
	if id, orphaned := t.orphans[i]; orphaned {
		if parent, ok := t.position[id]; ok {
			return parent
		}
	}
	return t.records[i].parent
}

func readTree(file io.Reader) (*tree, error) {
	t := &tree{position: map[string]int{}, orphans: map[int]string{}}
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, 256<<10), maxLine)
	headed := false
	for number := 1; lines.Scan(); number++ {
		line := bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF"))
		if tooDeep(line) {
			return nil, fmt.Errorf("line %d is nested more than %d levels deep", number, maxDepth)
		}
		if !gjson.ValidBytes(line) {
			continue
		}
		if headed {
			t.add(gjson.ParseBytes(line))
		} else if headed = gjson.GetBytes(line, "type").Str == "session"; !headed {
			break
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("a line is longer than %d MiB", maxLine>>20)
	}
	if lines.Err() == nil && !headed {
		return nil, errors.New("it is not a Pi session: it does not begin with a session header in UTF-8")
	}
	return t, lines.Err()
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

func (t *tree) add(entry gjson.Result) {
	var kind, customType, id, parent, timestamp string
	var data, usage gjson.Result
	entry.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			kind = value.Str
		case "customType":
			customType = value.Str
		case "id":
			id = value.Str
		case "parentId":
			parent = value.Str
		case "timestamp":
			timestamp = value.Str
		case "data":
			data = value
		case "usage":
			usage = value
		case "message":
			usage = value.Get("usage")
		}
		return true
	})
	if id == "" || kind == "session" {
		return // Entries of Pi's first format have no IDs, and no goal.
	}
	r := record{parent: noParent, spends: usage.IsObject() || kind == "compaction"}
	if kind == "custom" && customType == CustomType {
		r.data = append([]byte{}, data.Raw...)
		t.hasGoal = true
	}
	if r.spends || r.data != nil {
		r.usage = readUsage(usage, timestamp)
	}
	if kind == "compaction" {
		r.usage.Compactions = 1
	}
	// IDs are cloned so that they do not keep their whole line alive.
	if i, ok := t.position[parent]; ok {
		r.parent = i
	} else if parent != "" {
		r.parent = lostParent
		t.orphans[len(t.records)] = strings.Clone(parent)
	}
	t.position[strings.Clone(id)] = len(t.records)
	t.records = append(t.records, r)
}

func readUsage(usage gjson.Result, timestamp string) Meter {
	m := Meter{
		Input: max(usage.Get("input").Int(), 0), CacheWrite: max(usage.Get("cacheWrite").Int(), 0),
		Output: max(usage.Get("output").Int(), 0), Cost: max(usage.Get("cost.total").Num, 0),
	}
	if at, err := time.Parse(time.RFC3339, timestamp); err == nil {
		m.At = at.UnixMilli()
	}
	return m
}
