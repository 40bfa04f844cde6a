package tools

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
)

// A repair returns a value in the shape that the schema wants, or nil for
// filler. What it cannot make sense of it leaves for validation to name.
type repair func(value any) any

// A field is one key of an object, under its own name first and then its aliases.
type field struct {
	names  []string
	repair repair
}

var idNames = []string{"id", "task_id", "taskId"}

var repairTask = object(
	field{idNames, word},
	field{[]string{"title"}, word},
	field{[]string{"depends_on", "dependsOn"}, list(word)},
	field{[]string{"check"}, word},
	field{[]string{"review"}, word},
	field{[]string{"optional"}, boolean},
)

var repairCall = object(
	field{[]string{"action"}, lowerCase},
	field{idNames, word},
	field{[]string{"tasks"}, list(filled(repairTask))},
	field{[]string{"remove"}, list(word)},
	field{[]string{"note"}, word},
	field{[]string{"commands", "command"}, list(word)},
	field{[]string{"check"}, word},
)

// unmarshal keeps numbers as they were written, so that the id 1.10 stays "1.10".
func unmarshal(data []byte, into *any) error {
	if !json.Valid(data) {
		return json.Unmarshal(data, into)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// unquoted returns the value that a string holds as JSON, and nil for filler.
func unquoted(value any) any {
	s, ok := value.(string)
	s = strings.TrimSpace(s)
	if ok && (s == "" || s == "null") {
		return nil
	}
	var inner any
	if ok && strings.ContainsAny(s[:1], "[{") && unmarshal([]byte(s), &inner) == nil {
		return inner
	}
	return value
}

func object(fields ...field) repair {
	return func(value any) any {
		sent, ok := unquoted(value).(map[string]any)
		if !ok {
			return unquoted(value)
		}
		repaired := map[string]any{}
		for _, f := range fields {
			for _, name := range f.names {
				if v := f.repair(sent[name]); v != nil {
					repaired[f.names[0]] = v
					break
				}
			}
		}
		return repaired
	}
}

// filled treats an object of nothing but filler as filler.
func filled(inner repair) repair {
	return func(value any) any {
		value = inner(value)
		fields, isObject := value.(map[string]any)
		// A model that fills every argument sends "optional": false even with nothing else.
		onlyOptional := len(fields) == 1 && fields["optional"] != nil
		if isObject && (len(fields) == 0 || onlyOptional) {
			return nil
		}
		return value
	}
}

func list(item repair) repair {
	return func(value any) any {
		value = unquoted(value)
		sent, ok := value.([]any)
		if !ok {
			sent = []any{value}
		}
		var items []any
		for _, v := range sent {
			v = item(v)
			if v != nil {
				items = append(items, v)
			}
		}
		if items == nil {
			return nil
		}
		return items
	}
}

func word(value any) any {
	switch v := value.(type) {
	case json.Number:
		return v.String()
	case []any:
		if len(v) == 0 {
			return nil
		}
	case string:
		v = strings.TrimSpace(v)
		if v != "" {
			return v
		}
		return nil
	}
	return value
}

func lowerCase(value any) any {
	if s, ok := word(value).(string); ok {
		return strings.ToLower(s)
	}
	return word(value)
}

func boolean(value any) any {
	if s, ok := word(value).(string); ok {
		if b, err := strconv.ParseBool(s); err == nil {
			return b
		}
	}
	return word(value)
}
