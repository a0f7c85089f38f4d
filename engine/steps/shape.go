package steps

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/engine/internal/hint"
	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

const maxOutputFields = 30

// shape is the structured output that a model is asked for.
type shape []outputField

type outputField struct {
	name        string
	holds       string
	description string
	required    bool
	// options are the values that a string may have. Empty allows any.
	options []string
	// items is the type of an array's elements. Empty allows any.
	items string
}

func (l *loader) shape(node source.Node) shape {
	var s shape
	seen := map[string]bool{}
	for _, item := range l.declarations(node, 0, maxOutputFields) {
		fields := item.Called("an output field").Fields("name", "type", "description", "required", "options", "items")
		field := outputField{
			name:        l.uniqueName("output field", fields.Require("name"), seen),
			holds:       fields.RequireOneOf("type", "type", "string", "number", "integer", "boolean", "array"),
			description: fields.Get("description").TextUpTo(maxTemplate),
			required:    fields.Get("required").Bool(true),
			items:       fields.Get("items").OneOf("element type", "string", "number", "integer", "boolean"),
		}
		options := fields.Get("options")
		for _, option := range options.Words() {
			field.options = append(field.options, option.Word())
		}
		if field.holds == "string" && options.IsList() && len(options.List()) == 0 {
			options.Errorf(`"options" is empty; list the allowed values, or remove it to allow any`)
		}
		if field.holds != "string" && field.holds != "" {
			forbid(fields, "only a string field has options", "options")
		}
		if field.holds != "array" && field.holds != "" {
			forbid(fields, "only an array field has items", "items")
		}
		s = append(s, field)
	}
	return s
}

func (s shape) names() []string {
	var names []string
	for _, field := range s {
		names = append(names, field.name)
	}
	return names
}

func (s shape) schema() json.RawMessage {
	properties, required := value.NewObject(), []any{}
	for _, field := range s {
		properties.Set(field.name, field.schema())
		if field.required {
			required = append(required, field.name)
		}
	}
	return json.RawMessage(value.Text(value.NewObject().
		Set("type", "object").Set("properties", properties).Set("required", required).Set("additionalProperties", false)))
}

func (f outputField) schema() *value.Object {
	schema := value.NewObject().Set("type", f.holds)
	if f.description != "" {
		schema.Set("description", f.description)
	}
	if len(f.options) > 0 {
		schema.Set("enum", value.Strings(f.options))
	}
	if f.holds == "array" {
		items := value.NewObject()
		if f.items != "" {
			items.Set("type", f.items)
		}
		schema.Set("items", items)
	}
	return schema
}

// instructions put the schema into words, for servers that ignore it.
func (s shape) instructions() string {
	return "Reply with one JSON object and nothing else. It must follow this JSON Schema:\n" + string(s.schema())
}

// read checks a model's reply and returns the declared fields.
func (s shape) read(reply string) (*value.Object, error) {
	object, ok := objectIn(reply)
	if !ok {
		return nil, errors.New("the model's reply is not a JSON object")
	}
	output := value.NewObject()
	for _, field := range s {
		v := object.At(field.name)
		if problem := field.misfit(v); problem != "" {
			return nil, fmt.Errorf("in the model's reply, %q %s", field.name, problem)
		}
		output.Set(field.name, v)
	}
	return output, nil
}

func (f outputField) misfit(v any) string {
	list, _ := v.([]any)
	switch {
	case v == nil && f.required:
		return "is missing"
	case v == nil:
		return ""
	case !hasType(v, f.holds):
		return fmt.Sprintf("is %s, not of the type %s", value.Describe(v), f.holds)
	case len(f.options) > 0 && !slices.Contains(f.options, value.Text(v)):
		return "is not " + hint.Or(f.options)
	case f.items != "" && slices.ContainsFunc(list, func(item any) bool { return !hasType(item, f.items) }):
		return "has an element that is not of the type " + f.items
	default:
		return ""
	}
}

// objectIn finds the JSON object in a reply, with or without a code fence or a
// sentence around it.
func objectIn(reply string) (*value.Object, bool) {
	parsed, err := value.FromJSON(reply)
	if from, to := strings.Index(reply, "{"), strings.LastIndex(reply, "}"); err != nil && from >= 0 && to > from {
		parsed, _ = value.FromJSON(reply[from : to+1])
	}
	object, ok := parsed.(*value.Object)
	return object, ok
}
