// Package session stores a goal's events as entries of a Pi session, and
// replays a branch of them, live or from a file.
package session

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"pi-goal/goal"
)

// CustomType marks pi-goal's entries among a session's others.
const CustomType = "pi-goal"

// formatVersion is the newest stored format that this build reads, and the one it writes.
const formatVersion = 4

const spentElsewhere = "spent_elsewhere"

// eventTypes gives each event its stored name. A name, once released, never changes.
var eventTypes = map[string]reflect.Type{
	"set":             reflect.TypeFor[goal.Set](),
	"edited":          reflect.TypeFor[goal.Edited](),
	"cleared":         reflect.TypeFor[goal.Cleared](),
	"started":         reflect.TypeFor[goal.Started](),
	"stopped":         reflect.TypeFor[goal.Stopped](),
	"ended":           reflect.TypeFor[goal.Ended](),
	"cut_off":         reflect.TypeFor[goal.CutOff](),
	"warned":          reflect.TypeFor[goal.Warned](),
	spentElsewhere:    reflect.TypeFor[goal.SpentElsewhere](),
	"planned":         reflect.TypeFor[goal.Planned](),
	"claimed":         reflect.TypeFor[goal.Claimed](),
	"verified":        reflect.TypeFor[goal.Verified](),
	"shelved":         reflect.TypeFor[goal.Shelved](),
	"handed_over":     reflect.TypeFor[goal.HandedOver](),
	"offered":         reflect.TypeFor[goal.Offered](),
	"requested":       reflect.TypeFor[goal.Requested](),
	"reopened":        reflect.TypeFor[goal.Reopened](),
	"checkpoint":      reflect.TypeFor[goal.Checkpointed](),
	"restored":        reflect.TypeFor[goal.Restored](),
	"outdated":        reflect.TypeFor[goal.Outdated](),
	"tested_before":   reflect.TypeFor[goal.TestedBefore](),
	"changed_outside": reflect.TypeFor[goal.ChangedOutside](),
	"proposed":        reflect.TypeFor[goal.Proposed](),
	"accepted":        reflect.TypeFor[goal.Accepted](),
	"gaps_accepted":   reflect.TypeFor[goal.GapsAccepted](),
	"measured":        reflect.TypeFor[goal.Measured](),
	"undo_offered":    reflect.TypeFor[goal.UndoOffered](),
	"audited":         reflect.TypeFor[goal.Audited](),
}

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
		if eventType == reflect.TypeOf(e) {
			body, err := json.Marshal(e)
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
	body, err := d.Event, error(nil)
	if d.V < formatVersion {
		body, err = upgraded(d.Type, body)
	}
	event := reflect.New(eventType)
	if err := cmp.Or(err, json.Unmarshal(body, event.Interface())); err != nil {
		return nil, fmt.Errorf("its event cannot be read: %w", err)
	}
	decoded, _ := reflect.TypeAssert[goal.Event](event.Elem())
	return decoded, nil
}
