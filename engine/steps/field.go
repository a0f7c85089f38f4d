package steps

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/datafile"
	"github.com/bobbin/bobbin/engine/internal/template"
	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

const maxTemplate = 20_000

// text is a field that holds a template. The zero text, which stands for a field
// that is absent or broken, renders as nothing.
type text struct {
	label    string
	template *template.Template
	// readsData lets its value be as large as a data file's.
	readsData bool
}

// text loads a template, and notes its references for checking.
func (l *loader) text(node source.Node) text { return l.textUpTo(node, maxTemplate) }

func (l *loader) textUpTo(node source.Node, most int) text {
	written := node.TextUpTo(most)
	if !node.IsScalar() || utf8.RuneCountInString(written) > most {
		return text{}
	}
	parsed, err := template.Parse(written)
	if problem, ok := errors.AsType[*template.Error](err); ok {
		node.ErrorWithin(problem.Offset, "invalid template: "+problem.Message)
		return text{}
	}
	t := text{label: node.Label(), template: parsed}
	for _, ref := range parsed.References() {
		l.references = append(l.references, reference{Reference: ref, in: node, from: l.current, level: l.level})
		t.readsData = t.readsData || ref.Path[0] == dataName && l.data != nil
	}
	return t
}

// requiredText loads a template that must be there and must not be blank.
func (l *loader) requiredText(fields source.Fields, name string) text {
	node := fields.Require(name)
	if node.Word() == "" {
		return text{}
	}
	return l.text(node)
}

func (t text) present() bool { return t.template != nil }

func (t text) constant() (any, bool) {
	if !t.present() {
		return nil, false
	}
	return t.template.Constant()
}

func (t text) render(v visit) (string, error) {
	if !t.present() {
		return "", nil
	}
	rendered, err := t.template.Text(v.lookup)
	return rendered, t.blame(err)
}

func (t text) evaluate(v visit) (any, error) {
	if !t.present() {
		return nil, nil
	}
	limit := engine.MaxOutput
	if t.readsData {
		limit = datafile.MaxValue
	}
	result, err := t.template.ValueUpTo(v.lookup, limit)
	return result, t.blame(err)
}

func (t text) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("in %s: %w", t.label, err)
}

// renderer renders several fields and keeps the first error.
type renderer struct {
	visit visit
	err   error
}

func (r *renderer) text(t text) string {
	rendered, err := t.render(r.visit)
	r.note(err)
	return rendered
}

func (r *renderer) value(o operand) any {
	result, err := o.evaluate(r.visit)
	r.note(err)
	return result
}

func (r *renderer) note(err error) {
	if r.err == nil {
		r.err = err
	}
}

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
