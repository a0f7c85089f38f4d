package steps

import (
	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

var setKind = kind{fields: []string{"values"}, load: loadSet}

// set writes variables. Every value is worked out before any is written, so a
// step that fails writes none.
type set []assignment

type assignment struct {
	to   variable
	from operand
}

func loadSet(l *loader, fields source.Fields) action {
	var assignments set
	values := fields.Require("values")
	entries := values.Entries()
	if values.IsMap() && len(entries) == 0 {
		values.Errorf(`"values" must set at least one variable`)
	}
	l.current.vague = len(entries) == 0
	for _, entry := range entries {
		if entry.Halted() {
			break
		}
		clean := entry.Checkpoint()
		a := assignment{from: l.operand(entry)}
		declared := l.variable(entry.Name())
		if declared == nil {
			l.current.vague = true
			if problem := l.unknownVariable(entry.Name()); problem != "" {
				entry.Key().Errorf("%s", problem)
			}
			continue
		}
		if literal, known := a.from.constant(); known && clean() {
			declared.checkLiteral(entry, literal)
		}
		a.to = *declared
		assignments = append(assignments, a)
	}
	return assignments
}

func (s set) outputs() []string {
	var names []string
	for _, a := range s {
		names = append(names, a.to.name)
	}
	return names
}

func (s set) start(v visit) (*value.Object, error) {
	r := renderer{visit: v}
	written := value.NewObject()
	for _, a := range s {
		result := r.value(a.from)
		if result == nil {
			result = a.to.empty()
		}
		r.note(a.to.check(result))
		written.Set(a.to.name, result)
	}
	if r.note(checkOutput(written)); r.err != nil {
		return nil, r.err
	}
	v.record().Input = written
	for name, result := range written.All() {
		v.SetVar(name, result)
	}
	return written, nil
}
