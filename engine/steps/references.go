package steps

import (
	"fmt"
	"slices"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/hint"
	"github.com/bobbin/bobbin/engine/internal/template"
	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

// reference is a name that a step's template reads.
type reference struct {
	template.Reference
	in   source.Node
	from *draft
}

// checkReferences reports each name that could hold nothing where it is read.
func (l *loader) checkReferences() {
	for _, ref := range l.references {
		if ref.Path[0] == inputName {
			l.workflow.ReadsMessage = true
		}
		if problem := l.referenceProblem(ref.from, ref.Path); problem != "" {
			ref.in.ErrorWithin(ref.Offset, problem)
		}
	}
}

func (l *loader) referenceProblem(from *draft, path []string) string {
	name, rest := path[0], path[1:]
	switch name {
	case inputName:
		return factProblem(name, inputValue(&engine.Run{}), rest)
	case runName:
		return factProblem(name, runValue(&engine.Run{}), rest)
	case varsName:
		if len(rest) > 0 && l.variable(rest[0]) == nil {
			return l.unknownVariable(rest[0])
		}
		return ""
	case stepsName:
		if len(rest) == 0 {
			return `"steps" must be followed by a step's name, written out, as in steps["draft"].text`
		}
		if l.drafts[rest[0]] == nil {
			return hint.Unknown("step", rest[0], l.readableSteps(from))
		}
		name, rest = rest[0], rest[1:]
	}
	if l.drafts[name] == nil {
		return hint.Unknown("name", name, append([]string{inputName, varsName, runName, stepsName}, l.readableSteps(from)...))
	}
	return l.stepProblem(from, l.drafts[name], rest)
}

// factProblem checks a path into an object of fixed shape. An empty object stands
// for one whose shape is the sender's business.
func factProblem(name string, facts *value.Object, path []string) string {
	if len(path) == 0 || facts.Len() == 0 {
		return ""
	}
	fact, known := facts.Get(path[0])
	if !known {
		return noSuchField(name, path[0], facts.Keys())
	}
	inner, _ := fact.(*value.Object)
	return factProblem(name+"."+path[0], inner, path[1:])
}

func (l *loader) stepProblem(from, read *draft, path []string) string {
	if from == read || l.edgesSound && !read.leadsTo(from) {
		return fmt.Sprintf("step %q does not come before %q, so its output cannot be read here", read.name, from.name)
	}
	if read.action == nil || len(path) == 0 || slices.Contains(read.action.outputs(), path[0]) {
		return ""
	}
	return noSuchField(fmt.Sprintf("step %q", read.name), path[0], read.action.outputs())
}

func noSuchField(owner, field string, known []string) string {
	return fmt.Sprintf("%s has no field %s; %s", owner, hint.Quote(field), hint.Accepted(field, known))
}

func (l *loader) readableSteps(from *draft) []string {
	var names []string
	for _, d := range l.order {
		if d != from && (!l.edgesSound || d.leadsTo(from)) {
			names = append(names, d.name)
		}
	}
	return names
}
