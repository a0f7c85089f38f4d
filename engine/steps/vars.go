package steps

import (
	"fmt"

	"github.com/bobbin/bobbin/engine/internal/hint"
	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

const maxVars = 50

// variable is a declared value that lasts as long as its conversation.
type variable struct {
	name string
	// holds is empty if the declared type is unknown.
	holds    string
	fallback any
}

func (l *loader) loadVars(node source.Node) {
	entries := node.Entries()
	if len(entries) > maxVars {
		node.Key().Errorf("a workflow has at most %d variables, not %d", maxVars, len(entries))
	}
	for _, entry := range entries[:min(len(entries), 2*maxVars)] {
		checkName("variable", entry.Key())
		fields := entry.Called("variable "+hint.Quote(entry.Name())).Fields("type", "default", "description")
		fields.Get("description").Text()
		declared := variable{
			name:  entry.Name(),
			holds: fields.Require("type").OneOf("type", "string", "number", "boolean", "list", "object"),
		}
		if fallback := fields.Get("default"); fallback.Present() {
			declared.fallback = fallback.Value()
			declared.checkLiteral(fallback, declared.fallback)
		}
		l.vars = append(l.vars, declared)
	}
}

func (l *loader) variable(name string) *variable {
	for i := range l.vars {
		if l.vars[i].name == name {
			return &l.vars[i]
		}
	}
	return nil
}

func (l *loader) unknownVariable(name string) string {
	if len(l.vars) == 0 {
		return fmt.Sprintf("unknown variable %s; declare it under vars", hint.Quote(name))
	}
	var names []string
	for _, declared := range l.vars {
		names = append(names, declared.name)
	}
	return hint.Unknown("variable", name, names)
}

// read returns the variable's value. One that another definition stored under
// another type stays in the conversation, but reads as the default.
func (d variable) read(stored *value.Object) any {
	if current := stored.At(d.name); hasType(current, d.holds) {
		return current
	}
	return d.fallback
}

func (d variable) check(v any) error {
	if d.holds == "" || hasType(v, d.holds) {
		return nil
	}
	return fmt.Errorf("variable %q has the type %s and cannot hold %s", d.name, d.holds, value.Describe(v))
}

func (d variable) checkLiteral(node source.Node, v any) {
	switch err := d.check(v); {
	case err == nil:
	case d.holds == "string" && node.Present() && !node.IsList() && !node.IsMap():
		node.Errorf("%v; put the value in quotes", err)
	default:
		node.Errorf("%v", err)
	}
}

// empty is what the variable takes from a step that did not run. Numbers and
// booleans have no such value.
func (d variable) empty() any {
	return map[string]any{"string": "", "list": []any{}, "object": value.NewObject()}[d.holds]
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
