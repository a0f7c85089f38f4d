// Package schema reads and applies the part of JSON Schema that "output_schema" allows.
package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/engine/internal/hint"
	"github.com/bobbin/bobbin/engine/internal/value"
)

// Schema is the shape that a node's output must have. A nil one accepts anything.
type Schema struct {
	// types is empty if any will do.
	types      []string
	required   []string
	properties []property
	items      *Schema
	enum       []string
}

type property struct {
	name   string
	schema *Schema
}

// Check returns the first way in which an output does not fit, worded for a failure's
// message. The output is read as JSON, except that plain text will do for a string.
func (s *Schema) Check(output string) error {
	if s == nil {
		return nil
	}
	parsed, err := value.FromJSON(output)
	switch {
	case (err != nil || !s.admits(parsed)) && s.admits(""):
		parsed = strings.TrimSpace(output)
	case err != nil:
		return errors.New("the output does not fit output_schema: it is not JSON")
	}
	if path, problem := s.check(parsed); problem != "" {
		return fmt.Errorf("the output does not fit output_schema: output%s %s", path, problem)
	}
	return nil
}

// check returns what is wrong with a value, if anything, and where in it.
func (s *Schema) check(v any) (path, problem string) {
	if s == nil {
		return "", ""
	}
	if !s.admits(v) {
		return "", fmt.Sprintf("must be of type %s, not %s", hint.Or(s.types), value.Describe(v))
	}
	switch v := v.(type) {
	case string:
		if s.enum != nil && !slices.Contains(s.enum, v) {
			return "", fmt.Sprintf("must be %s, not %s", hint.Or(s.enum), hint.Quote(v))
		}
	case []any:
		for i, item := range v {
			if path, problem := s.items.check(item); problem != "" {
				return fmt.Sprintf("[%d]%s", i, path), problem
			}
		}
	case *value.Object:
		return s.checkObject(v)
	}
	return "", ""
}

func (s *Schema) checkObject(object *value.Object) (path, problem string) {
	for _, name := range s.required {
		if _, ok := object.Get(name); !ok {
			return "." + name, "is required"
		}
	}
	for _, p := range s.properties {
		if field, ok := object.Get(p.name); ok {
			if path, problem := p.schema.check(field); problem != "" {
				return "." + p.name + path, problem
			}
		}
	}
	return "", ""
}

func (s *Schema) admits(v any) bool {
	return len(s.types) == 0 || slices.ContainsFunc(s.types, func(kind string) bool { return hasType(v, kind) })
}

func hasType(v any, kind string) bool {
	var ok bool
	switch kind {
	case "object":
		_, ok = v.(*value.Object)
	case "array":
		_, ok = v.([]any)
	case "string":
		_, ok = v.(string)
	case "boolean":
		_, ok = v.(bool)
	case "number":
		_, ok = value.Float(v)
	case "integer":
		_, ok = value.Whole(v)
	case "null":
		ok = v == nil
	}
	return ok
}
