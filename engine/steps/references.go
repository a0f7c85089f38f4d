package steps

import (
	"fmt"
	"slices"
	"strings"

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
		if ref.in.Halted() {
			return
		}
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
		return l.builtinProblem(name, factProblem(name, inputValue(&engine.Run{}), rest))
	case runName:
		return l.builtinProblem(name, factProblem(name, runValue(&engine.Run{}), rest))
	case varsName:
		if len(rest) > 0 && l.variable(rest[0]) == nil {
			return l.builtinProblem(name, l.unknownVariable(rest[0]))
		}
		return ""
	case stepsName:
		if len(rest) == 0 {
			return `"steps" must be followed by a step's name, written out, as in steps["draft"].text`
		}
		name, rest = rest[0], rest[1:]
	}
	switch {
	case l.drafts[name] != nil:
		return l.stepProblem(from, l.drafts[name], rest)
	case l.excused[name]:
		return ""
	case path[0] == stepsName:
		return l.builtinProblem(stepsName, hint.Unknown("step", name, l.readableSteps(from)))
	default:
		return l.unknownName(from, name)
	}
}

// builtinProblem adds the way to a step that a built-in name hides.
func (l *loader) builtinProblem(name, problem string) string {
	if problem == "" || l.drafts[name] == nil {
		return problem
	}
	return fmt.Sprintf("%s (to read the step of that name, write steps[%q])", problem, name)
}

func (l *loader) unknownName(from *draft, name string) string {
	var meant string
	_, isInput := inputValue(&engine.Run{}).Get(name)
	_, isFact := runValue(&engine.Run{}).Get(name)
	switch {
	case l.variable(name) != nil:
		meant = varsName + "." + name
	case strings.EqualFold(name, "null") || name == "nil":
		meant = "none"
	case isInput:
		meant = inputName + "." + name
	case isFact:
		meant = runName + "." + name
	default:
		return hint.Unknown("name", name, append([]string{inputName, varsName, runName, stepsName}, l.readableSteps(from)...))
	}
	return fmt.Sprintf("unknown name %s; did you mean %q?", hint.Quote(name), meant)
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
	if from == read {
		return fmt.Sprintf("step %q cannot read its own output, only that of a step before it", from.name)
	}
	if !l.mayPrecede(read, from) {
		return fmt.Sprintf("step %q does not come before %q, so its output cannot be read here", read.name, from.name)
	}
	if read.action == nil || read.vague || len(path) == 0 || slices.Contains(read.action.outputs(), path[0]) {
		return ""
	}
	return noSuchField(fmt.Sprintf("step %q", read.name), path[0], read.action.outputs())
}

func noSuchField(owner, field string, known []string) string {
	return fmt.Sprintf("%s has no field %s; %s", owner, hint.Quote(field), hint.Accepted(field, known))
}

// mayPrecede is false only if the edges are good enough to say that it does not.
func (l *loader) mayPrecede(earlier, later *draft) bool {
	return !l.reachable(earlier) || !l.reachable(later) || earlier.leadsTo(later)
}

// readableSteps names the steps that may come before one or, for nil, all of them.
func (l *loader) readableSteps(from *draft) []string {
	var names []string
	for _, d := range l.order {
		if from == nil || d != from && l.mayPrecede(d, from) {
			names = append(names, d.name)
		}
	}
	return names
}
