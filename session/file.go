package session

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

// A node is what replay needs of one line of a session file.
type node struct {
	parent int   // position among the nodes, or one of the constants below
	usage  Meter // of this node alone; At is the node's time
	// hasUsage says that the entry records model usage or a compaction.
	hasUsage bool
	data     []byte // of a pi-goal entry
}

const (
	noParent   = -1
	lostParent = -2
)

// A tree holds the entries of a session file, with only what replay needs of each.
type tree struct {
	nodes    []node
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
	end := len(t.nodes) - 1
	if leaf != "" {
		var ok bool
		end, ok = t.position[leaf]
		if !ok {
			return nil, fmt.Errorf("there is no entry %q", leaf)
		}
	}
	return t.replay(end)
}

// readLastGoal replays the branch of a session file that ends at pi-goal's last entry, which need not be on the last branch.
func readLastGoal(file io.Reader) (*Branch, error) {
	t, err := readTree(file)
	if err != nil {
		return nil, err
	}
	end := len(t.nodes) - 1
	for end >= 0 && t.nodes[end].data == nil {
		end--
	}
	return t.replay(end)
}

// replay replays the branch that ends at a position among the nodes.
func (t *tree) replay(end int) (*Branch, error) {
	var path []int
	for ; end >= 0; end = t.parent(end) {
		path = append(path, end)
		if len(path) > len(t.nodes) {
			return nil, errors.New("its entries' parent links form a loop")
		}
	}
	branch := new(Branch)
	if end == lostParent && t.hasGoal {
		branch.Sever()
	}
	for _, i := range slices.Backward(path) {
		branch.replayNode(t.nodes[i])
	}
	return branch, nil
}

// replayNode replays a pi-goal entry, or counts the usage of any other.
func (b *Branch) replayNode(n node) {
	if n.data != nil {
		b.Replay(Entry{Stamp{n.usage.At, b.meter}, n.data})
	} else if n.hasUsage {
		b.Advance(b.meter.plus(n.usage))
	}
}

func (m Meter) plus(usage Meter) Meter {
	m.Input += usage.Input
	m.CacheWrite += usage.CacheWrite
	m.Output += usage.Output
	m.Cost += usage.Cost
	m.Compactions += usage.Compactions
	m.At = max(m.At, usage.At)
	return m
}

func (t *tree) parent(i int) int {
	if id, orphaned := t.orphans[i]; orphaned {
		if parent, ok := t.position[id]; ok {
			return parent
		}
	}
	return t.nodes[i].parent
}

var errNoSession = errors.New("it is not a Pi session: it does not begin with a session header in UTF-8")

func readTree(file io.Reader) (*tree, error) {
	t := &tree{position: map[string]int{}, orphans: map[int]string{}}
	lines := newLineReader(file)
	hasHeader := false
	for number := 1; ; number++ {
		line, err := lines.next()
		switch {
		case errors.Is(err, io.EOF) && hasHeader:
			return t, nil
		case errors.Is(err, io.EOF):
			return nil, errNoSession
		case err != nil:
			return nil, err
		case tooDeep(line):
			return nil, fmt.Errorf("line %d is nested more than %d levels deep", number, maxDepth)
		case !gjson.ValidBytes(line):
		case hasHeader:
			t.add(line)
		case gjson.GetBytes(line, "type").Str == "session":
			hasHeader = true
		default:
			return nil, errNoSession
		}
	}
}

// add makes a node of one entry. It asks for each member by name, so that no copy is made of a long message.
func (t *tree) add(entry []byte) {
	member := func(path string) gjson.Result { return gjson.GetBytes(entry, path) }
	kind := member("type").Str
	id := member("id").Str
	if id == "" || kind == "session" {
		return // Entries of Pi's first format have no IDs, and no goal.
	}
	n := node{parent: noParent}
	var usage gjson.Result
	switch {
	case kind == "message":
		usage = member("message.usage")
	case kind == "custom" && member("customType").Str == CustomType:
		n.data = append([]byte{}, member("data").Raw...)
		t.hasGoal = true
	default:
		usage = member("usage")
	}
	n.hasUsage = usage.IsObject() || kind == "compaction"
	if n.hasUsage || n.data != nil {
		n.usage = readUsage(usage, member("timestamp").Str)
	}
	if kind == "compaction" {
		n.usage.Compactions = 1
	}
	if kind == "branch_summary" {
		// It is written when the user goes back, so the time since its parent was no work.
		n.usage.At = 0
	}
	parent := member("parentId").Str
	if i, ok := t.position[parent]; ok {
		n.parent = i
	} else if parent != "" {
		n.parent = lostParent
		t.orphans[len(t.nodes)] = parent
	}
	t.position[id] = len(t.nodes)
	t.nodes = append(t.nodes, n)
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
