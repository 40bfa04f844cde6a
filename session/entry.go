// Package session stores a goal's events as entries of a Pi session, and
// replays a branch of them, live or from a file.
package session

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"

	"pi-goal/goal"
)

// CustomType marks pi-goal's entries among a session's others.
const CustomType = "pi-goal"

// formatVersion is the newest stored format that this build reads, and the one it writes.
const formatVersion = 4

// Data is the `data` of one pi-goal entry.
type Data struct {
	V     int             `json:"v"`
	Seq   int             `json:"seq"`
	Type  string          `json:"type"`
	Event json.RawMessage `json:"event"`
	// Card is how the host draws the entry in the transcript. Replay ignores it.
	Card json.RawMessage `json:"card,omitempty"`
}

// Encode returns the data that stores e under the given sequence number.
func Encode(seq int, e goal.Event) (Data, error) {
	for name, eventType := range eventTypes {
		if stored := eventType.encode(e); stored != nil {
			body, err := json.Marshal(stored)
			return Data{V: formatVersion, Seq: seq, Type: name, Event: body}, err
		}
	}
	return Data{}, fmt.Errorf("%T has no stored name", e)
}

// decode returns the event that d stores.
func (d Data) decode() (goal.Event, error) {
	if d.V > formatVersion {
		return nil, fmt.Errorf("it has format version %d and this pi-goal reads up to %d: update pi-goal", d.V, formatVersion)
	}
	if d.V < 1 {
		return nil, errors.New("it has no format version")
	}
	eventType, ok := eventTypes[d.Type]
	if !ok {
		return nil, fmt.Errorf("its type %.64q is unknown", d.Type)
	}
	body, upgradeErr := d.Event, error(nil)
	if d.V < formatVersion {
		body, upgradeErr = upgraded(d.Type, body)
	}
	event, err := eventType.decode(gjson.ParseBytes(body))
	if err := cmp.Or(upgradeErr, err); err != nil {
		return nil, fmt.Errorf("its event cannot be read: %w", err)
	}
	return event, nil
}
