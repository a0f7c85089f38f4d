package substitution

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/bobbin/bobbin/engine/internal/value"
)

// Outputs reads nodes' outputs and their fields, and parses each output at most once.
type Outputs struct {
	// Of returns the output of a node, by its id. If it is nil, all are empty.
	Of func(id string) string
	// Warnings has a line for each output that a field was read of, and is not JSON.
	Warnings []string

	parsed map[string]*value.Object
}

// Read returns a node's output, or one field of it. A field that is text is given as it
// is, null or a missing one as nothing, and any other as compact JSON.
func (o *Outputs) Read(id, field string) string {
	if o.Of == nil {
		return ""
	}
	if field == "" {
		return o.Of(id)
	}
	object, done := o.parsed[id]
	if !done {
		if o.parsed == nil {
			o.parsed = map[string]*value.Object{}
		}
		output := o.Of(id)
		parsed, err := value.FromJSON(output)
		if err != nil && strings.TrimSpace(output) != "" {
			o.Warnings = append(o.Warnings, fmt.Sprintf("the output of %q is not JSON, so $%s.output.%s is empty", id, id, field))
		}
		object, _ = parsed.(*value.Object)
		o.parsed[id] = object
	}
	if text, ok := object.At(field).(string); ok {
		return text
	}
	var compact bytes.Buffer
	// Only the empty text of null is not JSON, and it writes nothing.
	_ = json.Compact(&compact, []byte(value.Text(object.At(field))))
	return compact.String()
}
