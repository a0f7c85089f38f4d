package schema

import (
	"slices"

	"github.com/bobbin/bobbin/engine/source"
)

var types = []string{"object", "array", "string", "number", "integer", "boolean", "null"}

// typed pairs each keyword with the type that it says something about.
var typed = []struct{ keyword, kind string }{
	{"required", "object"}, {"properties", "object"}, {"items", "array"}, {"enum", "string"},
}

// Load reads a schema, and refuses any keyword that Check would not apply. Where "type" is
// left out, the other keywords imply it. An absent node gives nil.
func Load(node source.Node) *Schema {
	if !node.Present() {
		return nil
	}
	clean := node.Checkpoint()
	fields := node.Fields("type", "required", "properties", "items", "enum")
	refuseExtensions(node)
	s := &Schema{types: loadTypes(fields.Get("type"))}
	understood := clean()
	for _, each := range typed {
		switch field := fields.Get(each.keyword); {
		case !field.Present() || !understood:
		case len(s.types) == 0:
			s.types = []string{each.kind}
		case !slices.Contains(s.types, each.kind):
			field.Key().Errorf("%q applies only where the type is %s", each.keyword, each.kind)
		}
	}
	for _, name := range fields.Get("required").List() {
		s.required = append(s.required, name.Text())
	}
	for _, entry := range fields.Get("properties").Entries() {
		s.properties = append(s.properties, property{name: entry.Name(), schema: Load(entry)})
	}
	s.items = Load(fields.Get("items"))
	enum := fields.Get("enum")
	for _, choice := range enum.List() {
		s.enum = append(s.enum, choice.Text())
	}
	if enum.IsList() && s.enum == nil {
		enum.Errorf(`"enum" is empty, so no output could fit`)
	}
	return s
}

// refuseExtensions takes back what other maps allow: in a schema, a key such as x-nullable
// would be read as a rule.
func refuseExtensions(node source.Node) {
	if !node.IsMap() {
		return
	}
	for _, entry := range node.Entries() {
		if source.IsExtension(entry.Name()) {
			entry.Key().Errorf("%q would not be checked; a schema has only type, required, properties, items and enum", entry.Name())
		}
	}
}

func loadTypes(node source.Node) []string {
	items := []source.Node{node}
	if node.IsList() {
		items = node.List()
	}
	var kinds []string
	for _, item := range items {
		if item.Present() {
			kinds = append(kinds, item.OneOf("type", types...))
		} else if item.Written() && item.Typed() == "null" {
			kinds = append(kinds, "null")
		}
	}
	return kinds
}
