// Package schema derives from a Go type the JSON Schema that a model is shown,
// and checks what the model sends against it.
package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	reflector "github.com/invopop/jsonschema"
	validator "github.com/santhosh-tekuri/jsonschema/v5"

	"pi-goal/internal/text"
)

// Of returns T's schema. It has no references, $schema or additionalProperties, because some providers reject them.
// Fields without omitempty are required.
func Of[T any]() json.RawMessage {
	r := reflector.Reflector{DoNotReference: true, Anonymous: true, AllowAdditionalProperties: true}
	reflected := r.Reflect(new(T))
	reflected.Version = ""
	encoded, err := json.Marshal(reflected)
	if err != nil {
		panic(err) // Only a type that the program itself got wrong can fail.
	}
	return encoded
}

// A Reader turns decoded JSON into a T, if it fits T's schema.
type Reader[T any] struct{ schema *validator.Schema }

// NewReader compiles T's schema.
func NewReader[T any]() Reader[T] {
	const name = "mem:///schema" // A relative name would put the working folder into messages.
	compiler := validator.NewCompiler()
	compiler.LoadURL = func(url string) (io.ReadCloser, error) { return nil, errors.New("refusing to load " + url) }
	if err := compiler.AddResource(name, bytes.NewReader(Of[T]())); err != nil {
		panic(err)
	}
	return Reader[T]{compiler.MustCompile(name)}
}

// Read returns value as a T, or an error that names every fault in a stable order.
func (r Reader[T]) Read(value any) (T, error) {
	var result T
	err := r.schema.Validate(value)
	if invalid, ok := errors.AsType[*validator.ValidationError](err); ok {
		faults := faultsOf(invalid)
		slices.Sort(faults)
		const maxFaults = 20
		return result, errors.New(text.List(faults, "; ", maxFaults))
	}
	if err != nil {
		return result, err
	}
	encoded, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(encoded, &result)
	}
	return result, err
}

// faultsOf lists the innermost causes of e. Its own Error method would pick one of them at random.
func faultsOf(e *validator.ValidationError) []string {
	if len(e.Causes) == 0 {
		if e.InstanceLocation == "" {
			return []string{e.Message}
		}
		return []string{fmt.Sprintf("%s: %s", strings.TrimPrefix(e.InstanceLocation, "/"), e.Message)}
	}
	var faults []string
	for _, cause := range e.Causes {
		faults = append(faults, faultsOf(cause)...)
	}
	return faults
}

// A Tool is what a model is told of one tool.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}
