// Package metadata reads documents' metadata and filters' bounds, in the same way for
// every search backend.
package metadata

import (
	"strconv"
	"strings"

	"github.com/bobbin/bobbin/engine"
)

// Values are the items under one key that a filter can test, by kind.
type Values struct {
	Texts   []string
	Numbers []float64
	// Printed has the numbers and the booleans, as a template prints them.
	Printed []string
}

// ValuesOf sorts a value, or the items of a list.
func ValuesOf(value any) Values {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var v Values
	for _, item := range items {
		switch item := item.(type) {
		case string:
			v.Texts = append(v.Texts, item)
		case bool:
			v.Printed = append(v.Printed, printed(item))
		case int64:
			v.Numbers, v.Printed = append(v.Numbers, float64(item)), append(v.Printed, printed(item))
		case float64:
			v.Numbers, v.Printed = append(v.Numbers, item), append(v.Printed, printed(item))
		}
	}
	return v
}

// printed is a number or a boolean as a template prints it, which is as an Object's JSON has it.
func printed(value any) string {
	object, _ := new(engine.Object).Set("", value).MarshalJSON()
	return string(object[len(`{"":`) : len(object)-1])
}

// Number reads a bound such as 12, -0.5 or 1e3, but not "inf" or "0x1p2".
func Number(bound string) (float64, bool) {
	bound = strings.TrimSpace(bound)
	number, err := strconv.ParseFloat(bound, 64)
	return number, err == nil && strings.Trim(bound, "0123456789+-.eE") == ""
}
