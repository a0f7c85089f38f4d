package steps

import (
	"fmt"
	"slices"

	"github.com/bobbin/bobbin/engine/internal/hint"
)

// connect gives a step its edges, and checks that they are exactly those that it needs.
func (l *loader) connect(d *draft) {
	var labels []string
	if action, chooses := d.action.(brancher); chooses {
		labels = action.branches()
	}
	d.branches = map[string]*step{}
	seen := map[string]bool{}
	faulty := 0
	for _, e := range d.edges {
		if !d.attach(e, labels, seen) {
			faulty++
		}
	}

	var missing []string
	if d.onError == onErrorBranch && !seen[errorEdge] && !l.hasStray(errorEdge, "") {
		missing = append(missing, fmt.Sprintf("step %q has on_error: branch but no error edge; add {from: %s, to: ..., kind: error}", d.name, d.name))
	}
	for _, label := range labels {
		if _, connected := d.branches[label]; !connected && !d.vague && !l.hasStray(branchEdge, label) {
			missing = append(missing, fmt.Sprintf("branch %q of step %q has no edge; add {from: %s, to: ..., branch: %s}", label, d.name, d.name, label))
		}
	}
	// Each faulty edge was probably meant to be one of the missing ones.
	if len(missing) > faulty && !l.edgesLost {
		l.missingEdges += len(missing)
		for _, message := range missing {
			d.node.Key().Errorf("%s", message)
		}
	}
}

// hasStray reports whether such an edge was written with a wrong "from".
func (l *loader) hasStray(kind, label string) bool {
	return slices.ContainsFunc(l.strays, func(e edge) bool { return e.kind == kind && e.label.Word() == label })
}

// attach makes an edge one of the step's ways out, or reports why it cannot be.
// Seen holds the kinds of edge that the step has so far.
func (d *draft) attach(e edge, labels []string, seen map[string]bool) bool {
	_, chooses := d.action.(brancher)
	switch {
	case e.kind == "" || e.kind == errorEdge && d.onError == "":
	case e.kind == branchEdge && !chooses:
		e.label.Key().Errorf("step %q has no branches; remove this label, or put a condition or a router after the step", d.name)
	case e.kind == branchEdge:
		return d.attachBranch(e, labels)
	case e.kind == thenEdge && chooses && d.vague:
	case e.kind == thenEdge && chooses:
		e.node.Errorf("step %q chooses a branch, so this edge needs a label; add branch: %s", d.name, hint.Or(labels))
	case e.kind == errorEdge && d.pauses:
		e.node.Errorf("step %q waits for a person, so it cannot have an error edge", d.name)
	case e.kind == errorEdge && d.onError != onErrorBranch:
		e.node.Errorf("step %q can have an error edge only with on_error: branch", d.name)
	case seen[e.kind]:
		e.node.Errorf("step %q has more than one %s edge; a run follows one edge at a time", d.name, e.kind)
	case e.kind == errorEdge:
		d.rescue, seen[e.kind] = e.target(), true
		return true
	default:
		d.then, seen[e.kind] = e.target(), true
		return true
	}
	return false
}

func (d *draft) attachBranch(e edge, labels []string) bool {
	label := e.label.Word()
	_, taken := d.branches[label]
	switch {
	case label == "" || d.vague || e.label.Halted():
		return false
	case taken:
		e.label.Errorf("branch %q of step %q already has an edge; it can have only one", label, d.name)
		return false
	case !slices.Contains(labels, label):
		e.label.Errorf("step %q has no branch %s; %s", d.name, hint.Quote(label), hint.Accepted(label, labels))
		meant, near := hint.Nearest(label, labels)
		later := slices.ContainsFunc(d.edges, func(other edge) bool { return other.label.Word() == meant })
		if !near || later {
			return false
		}
		label = meant
	}
	d.branches[label] = e.target()
	return true
}
