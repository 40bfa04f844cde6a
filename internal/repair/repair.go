// Package repair corrects the mistakes that models make in a tool's arguments, where it is clear what was meant.
package repair

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
)

// A Func returns a decoded JSON value in the shape that the schema wants. It returns nil for an empty value,
// such as "" or [], which some models send for every argument that they do not use.
// It returns a value that it does not understand unchanged, so that validation reports it.
type Func func(value any) any

// A Field is one key of an object.
type Field struct {
	names  []string
	repair Func
}

// Key returns a field whose name is the first of names. The others are accepted as aliases.
func Key(repair Func, names ...string) Field { return Field{names: names, repair: repair} }

// Decode reads JSON. It keeps numbers as they were written, so that the id 1.10 stays "1.10".
func Decode(data []byte) (value any, err error) {
	if !json.Valid(data) {
		// Unmarshal gives the reason. A decoder would accept text after the value.
		return value, json.Unmarshal(data, new(any))
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// Unquoted decodes a string that holds a JSON list or object. It returns nil for an empty string or "null".
func Unquoted(value any) any {
	s, isString := value.(string)
	if !isString {
		return value
	}
	s = strings.TrimSpace(s)
	if s == "" || s == "null" {
		return nil
	}
	if inner, err := Decode([]byte(s)); err == nil && strings.ContainsAny(s[:1], "[{") {
		return inner
	}
	return value
}

// Object repairs the given fields of an object, and drops all others.
func Object(fields ...Field) Func {
	return func(value any) any {
		value = Unquoted(value)
		sent, isObject := value.(map[string]any)
		if !isObject {
			return value
		}
		repaired := map[string]any{}
		for _, field := range fields {
			for _, name := range field.names {
				if v := field.repair(sent[name]); v != nil {
					repaired[field.names[0]] = v
					break
				}
			}
		}
		return repaired
	}
}

// List repairs each item of a list. A single item is treated as a list of one.
func List(item Func) Func {
	return func(value any) any {
		value = Unquoted(value)
		sent, isList := value.([]any)
		if !isList {
			sent = []any{value}
		}
		var items []any
		for _, v := range sent {
			if v = item(v); v != nil {
				items = append(items, v)
			}
		}
		if items == nil {
			return nil
		}
		return items
	}
}

// Text trims a string, and turns a number into a string.
func Text(value any) any {
	switch v := value.(type) {
	case json.Number:
		return v.String()
	case []any:
		if len(v) == 0 {
			return nil
		}
	case string:
		if v = strings.TrimSpace(v); v != "" {
			return v
		}
		return nil
	}
	return value
}

// LowerCase is [Text] in lower case.
func LowerCase(value any) any {
	value = Text(value)
	if s, isString := value.(string); isString {
		return strings.ToLower(s)
	}
	return value
}

// Boolean turns a string such as "true" into a boolean.
func Boolean(value any) any {
	value = Text(value)
	if s, isString := value.(string); isString {
		if b, err := strconv.ParseBool(s); err == nil {
			return b
		}
	}
	return value
}
