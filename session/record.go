package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"

	"pi-goal/internal/text"

	"github.com/tidwall/gjson"
)

// This file reads and writes records. The records themselves are in the files named for what they hold.

// A record is a stored JSON object. It gives each key the place in memory that the key is read into and written from.
// A place is a pointer to a plain value, another record, or a [codec]. A key whose value is zero is not written.
//
// A key never changes once it is released, whatever becomes of the Go name beside it.
type record map[string]any

// A codec reads and writes a place whose stored form differs from its form in memory.
type codec struct {
	// encode returns nil if there is nothing to store.
	encode func() any
	decode func(stored gjson.Result) error
}

// with returns r with the keys of other too.
func (r record) with(other record) record {
	maps.Copy(r, other)
	return r
}

func (r record) encode() map[string]any {
	object := map[string]any{}
	for key, place := range r {
		if value := encodePlace(place); value != nil {
			object[key] = value
		}
	}
	return object
}

func encodePlace(place any) any {
	switch place := place.(type) {
	case codec:
		return place.encode()
	case record:
		if object := place.encode(); len(object) > 0 {
			return object
		}
	default:
		if !reflect.ValueOf(place).Elem().IsZero() {
			return place
		}
	}
	return nil
}

// decode skips a key that r does not have, because an older format may have stored more.
func (r record) decode(stored gjson.Result) error {
	if !stored.IsObject() {
		return errors.New("it is no object")
	}
	for key, value := range stored.ForEach {
		place, isKnown := r[key.Str]
		if !isKnown || value.Type == gjson.Null {
			continue
		}
		if err := decodePlace(place, value); err != nil {
			return fmt.Errorf("%s: %w", key.Str, err)
		}
	}
	return nil
}

func decodePlace(place any, stored gjson.Result) error {
	switch place := place.(type) {
	case codec:
		return place.decode(stored)
	case record:
		return place.decode(stored)
	}
	return json.Unmarshal([]byte(stored.Raw), place)
}

// nested stores a struct under a key. It builds the struct's record only when that is needed, because most entries lack most keys.
func nested[T any](value *T, recordOf func(*T) record) codec {
	return codec{
		encode: func() any { return encodePlace(recordOf(value)) },
		decode: func(stored gjson.Result) error { return recordOf(value).decode(stored) },
	}
}

// optional stores a value that may be nil.
func optional[T any](pointer **T, recordOf func(*T) record) codec {
	return codec{
		encode: func() any {
			if *pointer == nil {
				return nil
			}
			return recordOf(*pointer).encode()
		},
		decode: func(stored gjson.Result) error {
			*pointer = new(T)
			return recordOf(*pointer).decode(stored)
		},
	}
}

// listOf stores a list. An empty list is written, and a nil one is not, because some events tell them apart.
func listOf[T any, Place record | codec](list *[]T, placeOf func(*T) Place) codec {
	return codec{
		encode: func() any {
			if *list == nil {
				return nil
			}
			items := make([]any, len(*list))
			for i := range *list {
				if items[i] = encodePlace(placeOf(&(*list)[i])); items[i] == nil {
					items[i] = struct{}{}
				}
			}
			return items
		},
		decode: func(stored gjson.Result) error {
			if !stored.IsArray() {
				return errors.New("it is no list")
			}
			items := stored.Array()
			*list = make([]T, len(items))
			for i, item := range items {
				if err := decodePlace(placeOf(&(*list)[i]), item); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

// shortened stores the start of a list, with the length of the whole.
func shortened[T any](list *text.Shortened[T], recordOf func(*T) record) record {
	return record{"first": listOf(&list.First, recordOf), "count": &list.Count}
}

// someFiles is [shortened] for a list of paths.
func someFiles(list *text.Shortened[string]) record {
	return record{"first": &list.First, "count": &list.Count}
}

// orSentence is [nested] for a value in whose place an older format stored a sentence.
func orSentence[T any](value *T, recordOf func(*T) record, fromSentence func(string) T) codec {
	c := nested(value, recordOf)
	c.decode = func(stored gjson.Result) error {
		if stored.Type != gjson.String {
			return recordOf(value).decode(stored)
		}
		*value = fromSentence(stored.Str)
		return nil
	}
	return c
}
