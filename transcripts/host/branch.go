package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
)

// This file gives the plugin its view of the current branch, as bridge/branch.ts does.

type meter struct {
	Input       int64   `json:"input"`
	Output      int64   `json:"output"`
	Cost        float64 `json:"cost"`
	Compactions int     `json:"compactions"`
	At          int64   `json:"at"`
}

func (m *meter) add(e *entry) {
	if used := cmp.Or(e.Usage, e.Message.Usage); used != nil {
		m.Input += used.Input
		m.Output += used.Output
		m.Cost += used.Cost.Total
		m.At = e.Timestamp.UnixMilli()
	}
	if e.Type == "compaction" {
		m.Compactions++
		m.At = e.Timestamp.UnixMilli()
	}
}

func (s *session) tip() *entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.leaf
}

func (s *session) meter() meter { return cmp.Or(s.tip(), new(entry)).meter }

// branch returns the entries from the root to the leaf.
func (s *session) branch() []*entry {
	var path []*entry
	for e := s.tip(); e != nil; e = e.parent {
		path = append(path, e)
	}
	slices.Reverse(path)
	return path
}

// latest returns the branch's last entry that matches, or an empty one.
func (s *session) latest(matches func(*entry) bool) *entry {
	for e := s.tip(); e != nil; e = e.parent {
		if matches(e) {
			return e
		}
	}
	return new(entry)
}

func isReply(e *entry) bool { return e.Message.Role == "assistant" }

// isUnfinished reports whether the branch ends in the middle of the run that wrote the plugin's last entry.
func (s *session) isUnfinished() bool {
	endsRun := func(e *entry) bool {
		return e.Message.Role == "user" || isReply(e) && e.Message.StopReason != "toolUse"
	}
	hasEnded := endsRun(s.latest(func(e *entry) bool { return e.isOurs() || endsRun(e) }))
	return !hasEnded && s.latest(isReply).Message.StopReason == "toolUse"
}

func stampOf(e *entry) fields { return fields{"at": e.Timestamp.UnixMilli(), "meter": e.meter} }

// page answers session/entries with all the entries at once.
func (s *session) page() fields {
	branch := s.branch()
	entries := []fields{}
	for _, e := range branch {
		if e.isOurs() {
			stamped := stampOf(e)
			stamped["data"] = e.Data
			entries = append(entries, stamped)
		}
	}
	return fields{"entries": entries, "meter": s.meter(), "severed": len(branch) > 0 && branch[0].ParentID != ""}
}

// appendData answers session/append.
func (s *session) appendData(data gjson.Result) (fields, error) {
	next := gjson.GetBytes(s.latest((*entry).isOurs).Data, "seq").Int() + 1
	if seq := data.Get("seq").Int(); seq != next {
		return nil, fmt.Errorf("the next entry is number %d, not %d", next, seq)
	}
	return stampOf(s.add(entry{Type: "custom", CustomType: customType, Data: []byte(data.Raw)})), nil
}
