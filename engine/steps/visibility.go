package steps

import (
	"fmt"
	"slices"

	"github.com/bobbin/bobbin/engine/internal/hint"
)

// step returns the step that the reference may be to, or nil, and the path into its output.
func (ref reference) step() (*draft, []string) {
	path := ref.Path
	if path[0] == stepsName && len(path) > 1 {
		path = path[1:]
	}
	return ref.level.find(path[0]), path[1:]
}

// standIn is the step that the reference is read at, as a level around it sees that: the
// reading step, or the container that holds it. It is nil for a loop's rule, within its body.
func (ref reference) standIn(lv *level) *draft {
	at := ref.from
	for at != nil && at.within != lv {
		at = at.within.owner
	}
	return at
}

// mayRead is false only if the edges are good enough to say that a step does not come before.
func (ref reference) mayRead(read *draft) bool {
	lv := read.within
	at := ref.standIn(lv)
	return at == nil || at != read && (!lv.reachable(read) || !lv.reachable(at) || read.leadsTo(at))
}

func (ref reference) stepProblem(read *draft, path []string) string {
	switch {
	case read == ref.from:
		return fmt.Sprintf("step %q cannot read its own output, only that of a step before it", read.name)
	case read == ref.standIn(read.within):
		return fmt.Sprintf("step %q has no output until the steps inside it have ended", read.name)
	case !ref.mayRead(read):
		return fmt.Sprintf("step %q does not come before %q, so its output cannot be read here", read.name, ref.from.name)
	default:
		return read.outputProblem(path)
	}
}

// outputProblem checks a path into a step's output.
func (d *draft) outputProblem(path []string) string {
	switch {
	case d.action == nil || d.vague || len(path) == 0:
		return ""
	case !slices.Contains(d.action.outputs(), path[0]):
		return noSuchField(fmt.Sprintf("step %q", d.name), path[0], d.action.outputs())
	case d.inner != nil && path[0] == "last":
		return d.inner.roundProblem(path[1:])
	case d.inner != nil && path[0] == "results":
		return dataProblem(d.name+".results", []any{}, path[1:])
	}
	if action, ok := d.action.(detailer); ok && len(path) > 1 {
		if known := action.details(path[0]); known != nil && !slices.Contains(known, path[1]) {
			return noSuchField(d.name+"."+path[0], path[1], known)
		}
	}
	return ""
}

// roundProblem checks a path into the outputs of one round of a body.
func (lv *level) roundProblem(path []string) string {
	switch {
	case len(path) == 0 || lv.unread:
		return ""
	case lv.drafts[path[0]] == nil:
		return fmt.Sprintf("step %q has no step %s inside it; %s", lv.owner.name, hint.Quote(path[0]), hint.Accepted(path[0], lv.stepNames()))
	default:
		return lv.drafts[path[0]].outputProblem(path[1:])
	}
}

// offeredProblem checks a path into a name that a container offers. An item may be anything.
func offeredProblem(owner *draft, name string, path []string) string {
	switch {
	case name == previousName:
		return owner.inner.roundProblem(path)
	case name != itemName && len(path) > 0:
		return fmt.Sprintf("%s is a number, which has no field %s", name, hint.Quote(path[0]))
	default:
		return ""
	}
}

// nestedProblem words the reading of a step from outside its container.
func nestedProblem(ref reference, nested *draft) string {
	owner := nested.within.owner
	if ref.level.owner == owner {
		return fmt.Sprintf("a label is written before step %q runs, so it cannot read its output", nested.name)
	}
	path := fmt.Sprintf("%s.results[0].%s", owner.name, nested.name)
	if _, loops := owner.action.(*loop); loops {
		path = owner.name + ".last." + nested.name
	}
	return fmt.Sprintf("step %q is inside %q; from outside, read it as in %s", nested.name, owner.name, path)
}

// readableSteps names the steps that may come before the reference.
func (ref reference) readableSteps() []string {
	var names []string
	for lv := ref.level; lv != nil; lv = lv.outer() {
		for _, d := range lv.order {
			if ref.mayRead(d) {
				names = append(names, d.name)
			}
		}
	}
	return names
}

// offeredNames lists what the containers around the reference give it.
func (ref reference) offeredNames() []string {
	var names []string
	for lv := ref.level; lv.owner != nil; lv = lv.outer() {
		names = append(names, lv.owner.action.(container).offers()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
