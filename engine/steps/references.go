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
	// level is where its names are looked for. For a container's own fields it may be the body.
	level *level
	// sets names the variable that its template is written to, if any.
	sets string
	// compared is set if its template is a side of a numeric comparison.
	compared bool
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
		if problem := l.referenceProblem(ref); problem != "" {
			ref.in.ErrorWithin(ref.Offset, problem)
		}
	}
}

// indexedSteps names the steps that are read through "steps", which takes only a constant name.
func (l *loader) indexedSteps() []string {
	var names []string
	for _, ref := range l.references {
		if len(ref.Path) > 1 && ref.Path[0] == stepsName {
			names = append(names, ref.Path[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (l *loader) referenceProblem(ref reference) string {
	name, rest := ref.Path[0], ref.Path[1:]
	if owner := ref.level.offering(name); owner != nil {
		return offeredProblem(owner, name, rest)
	}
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
	case dataName:
		if l.data != nil {
			return l.builtinProblem(name, dataProblem(name, l.data, rest))
		}
	case stepsName:
		if len(rest) == 0 {
			return `"steps" must be followed by a step's name, written out, as in steps["draft"].text`
		}
		name, rest = rest[0], rest[1:]
	}
	if read := ref.level.find(name); read != nil {
		return ref.stepProblem(read, rest)
	}
	switch nested := l.anywhere(name); {
	case l.excused[name] || ref.level.unread:
		return ""
	case nested != nil:
		return nestedProblem(ref, nested)
	case ref.Path[0] == stepsName:
		return l.builtinProblem(stepsName, hint.Unknown("step", name, ref.readableSteps()))
	default:
		return l.unknownName(ref, name)
	}
}

// builtinProblem adds the way to a step that a built-in name hides.
func (l *loader) builtinProblem(name, problem string) string {
	if problem == "" || l.drafts[name] == nil {
		return problem
	}
	return fmt.Sprintf("%s (to read the step of that name, write steps[%q])", problem, name)
}

func (l *loader) unknownName(ref reference, name string) string {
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
	case l.data.At(name) != nil:
		meant = dataName + "." + name
	case name == dataName:
		return `unknown name "data"; list the files under "data" at the top of the workflow`
	case offers(&forEach{}, name):
		return fmt.Sprintf("%q can be read only inside a for_each", name)
	case offers(&loop{}, name):
		return fmt.Sprintf("%q can be read only inside a loop", name)
	default:
		return hint.Unknown("name", name, slices.Concat([]string{inputName, varsName, runName, stepsName}, ref.offeredNames(), ref.readableSteps()))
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

func noSuchField(owner, field string, known []string) string {
	return fmt.Sprintf("%s has no field %s; %s", owner, hint.Quote(field), hint.Accepted(field, known))
}
