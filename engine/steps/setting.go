package steps

import (
	"fmt"
	"slices"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/hint"
	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

// setting is a field whose value must be read as a T, whether it is written out or
// comes from a template. One that is absent is read from nil.
type setting[T any] struct {
	operand operand
	read    func(v any) (T, error)
}

// loadSetting checks now what is known without a run.
func loadSetting[T any](node source.Node, load func(source.Node) operand, read func(any) (T, error)) setting[T] {
	clean := node.Checkpoint()
	s := setting[T]{operand: load(node), read: read}
	if constant, known := s.operand.constant(); known && node.Present() && clean() {
		if _, err := read(constant); err != nil {
			node.Errorf("%v", err)
		}
	}
	return s
}

func (s setting[T]) get(r *renderer) T {
	result, err := s.read(r.value(s.operand))
	r.note(err)
	return result
}

// known returns the value if it needs no run, and otherwise the zero value.
func (s setting[T]) known() (result T) {
	if constant, ok := s.operand.constant(); ok {
		result, _ = s.read(constant)
	}
	return result
}

// mapping loads a map of templates, or one template that gives an object or nothing.
func (l *loader) mapping(node source.Node) setting[*value.Object] {
	label := node.Label()
	return loadSetting(node, l.operand, func(v any) (*value.Object, error) { return readMapping(label, v) })
}

func readMapping(label string, v any) (*value.Object, error) {
	object, ok := v.(*value.Object)
	if !ok && v != nil {
		return nil, fmt.Errorf("%s must be a map of names to values, not %s", label, value.Describe(v))
	}
	return object.AsStored(), nil
}

// count loads a whole number from 1 to most. A template's may be higher, and then counts
// as most, or nothing, and then is the fallback.
func (l *loader) count(node source.Node, most, fallback int) setting[int] {
	label := node.Label()
	s := setting[int]{read: func(v any) (int, error) {
		if v == nil || v == "" {
			return fallback, nil
		}
		number, _ := asNumber(v)
		whole, ok := value.Whole(number)
		if !ok || whole < 1 {
			return 0, fmt.Errorf("%s must be a whole number from 1 to %d, not %s", label, most, hint.Quote(value.Text(v)))
		}
		return int(min(whole, int64(most))), nil
	}}
	if node.IsText() && holdsTemplate(node.Text()) {
		s.operand = l.text(node)
	} else {
		s.operand = literal{int64(node.Int(1, most, fallback))}
	}
	return s
}

// fixedName reads a name that nothing in a run may choose.
func fixedName(node source.Node) string {
	name := node.Word()
	if holdsTemplate(name) {
		node.Errorf("%s must be written out, not a template", node.Label())
		return ""
	}
	return name
}

// configured reads the name of something in the settings, which a home lists.
func (l *loader) configured(node source.Node, what string, listed func(*engine.Home) []string) string {
	name := fixedName(node)
	if l.home != nil && name != "" && !slices.Contains(listed(l.home), name) {
		node.Errorf("%s (%ss are named in bobbin.yaml)", hint.Unknown(what, name, listed(l.home)), what)
	}
	return name
}
