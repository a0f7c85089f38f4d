package steps

import (
	"fmt"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

// operand is a field that holds a template or a plain value. Text inside a list
// or a map is a template too.
type operand interface {
	evaluate(v visit) (any, error)
	// constant returns the value if it is known without a run.
	constant() (any, bool)
}

func (l *loader) operand(node source.Node) operand {
	switch {
	case node.IsText():
		return l.text(node)
	case node.IsList():
		var list composite
		for _, item := range node.List() {
			list.parts = append(list.parts, l.operand(item))
		}
		return list
	case node.IsMap():
		object := composite{keys: []string{}}
		for _, entry := range node.Entries() {
			object.keys = append(object.keys, entry.Name())
			object.parts = append(object.parts, l.operand(entry))
		}
		return object
	case node.Present() && !node.IsScalar():
		// A template without its quotes, which text reports.
		return l.text(node)
	default:
		return literal{node.Value()}
	}
}

type literal struct{ value any }

func (c literal) evaluate(visit) (any, error) { return c.value, nil }
func (c literal) constant() (any, bool)       { return c.value, true }

// composite is a list of operands or, if it has keys, an object of them.
type composite struct {
	keys  []string
	parts []operand
}

func (c composite) evaluate(v visit) (any, error) {
	values, size := make([]any, len(c.parts)), 0
	for i, part := range c.parts {
		var err error
		if values[i], err = part.evaluate(v); err != nil {
			return nil, err
		}
		if size += value.Size(values[i], engine.MaxOutput); size > engine.MaxOutput {
			return nil, fmt.Errorf("a value is larger than the limit of %d KB", engine.MaxOutput>>10)
		}
	}
	return c.assemble(values), nil
}

func (c composite) constant() (any, bool) {
	values := make([]any, len(c.parts))
	for i, part := range c.parts {
		var known bool
		if values[i], known = part.constant(); !known {
			return nil, false
		}
	}
	return c.assemble(values), true
}

func (c composite) assemble(values []any) any {
	if c.keys == nil {
		return values
	}
	object := value.NewObject()
	for i, key := range c.keys {
		object.Set(key, values[i])
	}
	return object
}
