package steps

import (
	"strings"

	"github.com/bobbin/bobbin/engine/internal/value"
)

// asList returns a list, or the list in text that holds one as JSON.
func asList(v any) ([]any, bool) {
	if written, ok := v.(string); ok {
		v, _ = value.FromJSON(written)
	}
	list, ok := v.([]any)
	return list, ok
}

// asNumber returns a number, or the number in text that holds one.
func asNumber(v any) (any, bool) {
	if written, ok := v.(string); ok {
		return value.ParseNumber(written)
	}
	_, ok := value.Float(v)
	return v, ok
}

// oneOrMany returns a list's items, or else the value alone, or none for nothing. Unlike
// asList it never looks into text, so what a person types stays one value.
func oneOrMany(v any) []any {
	switch v := v.(type) {
	case nil:
		return nil
	case []any:
		return v
	default:
		return []any{v}
	}
}

// flattened is oneOrMany for a list whose items may be lists themselves.
func flattened(v any) []any {
	var all []any
	for _, item := range oneOrMany(v) {
		all = append(all, oneOrMany(item)...)
	}
	return all
}

func orEmpty(object *value.Object) *value.Object {
	if object == nil {
		return value.NewObject()
	}
	return object
}

// isEmpty is false for zero and for false, which are answers.
func isEmpty(v any) bool {
	switch v := v.(type) {
	case string:
		return strings.TrimSpace(v) == ""
	case []any:
		return len(v) == 0
	case *value.Object:
		return v.Len() == 0
	default:
		return v == nil
	}
}

// hasType knows the type names of variables and of a model's output fields.
func hasType(v any, name string) bool {
	switch v.(type) {
	case string:
		return name == "string"
	case bool:
		return name == "boolean"
	case int64, float64:
		_, whole := value.Whole(v)
		return name == "number" || name == "integer" && whole
	case []any:
		return name == "list" || name == "array"
	case *value.Object:
		return name == "object"
	default:
		return false
	}
}

// head returns the first characters of text.
func head(text string, count int) string {
	for offset := range text {
		if count--; count < 0 {
			return text[:offset]
		}
	}
	return text
}
