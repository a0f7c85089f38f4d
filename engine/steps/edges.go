package steps

import (
	"slices"

	"github.com/bobbin/bobbin/engine/internal/hint"
	"github.com/bobbin/bobbin/engine/source"
)

// The two ends of every flow.
const (
	startName = "start"
	endName   = "end"
)

// The kinds of edge.
const (
	thenEdge   = "then"
	branchEdge = "branch"
	errorEdge  = "error"
)

// edge is one way out of a step.
type edge struct {
	node source.Node
	// kind is empty if it is not known.
	kind  string
	label source.Node
	// to is nil for end, and for a target that does not exist.
	to *draft
}

func (e edge) target() *step {
	if e.to == nil {
		return nil
	}
	return e.to.step
}

// loadEdges joins the steps, checks the graph, and returns the first step.
func (l *loader) loadEdges(workflow source.Fields) *step {
	edges := workflow.Get("edges")
	l.edgesSound = len(l.order) > 0 && (edges.IsList() || !edges.Present())
	start := &draft{step: &step{name: startName}}
	for _, node := range edges.List() {
		l.loadEdge(node.Called("an edge"), start)
	}
	first := l.firstStep(start, workflow)
	for _, d := range l.order {
		if d.action != nil {
			l.connect(d)
		}
	}
	l.checkCycles()
	l.checkReachable(first)
	return edge{to: first}.target()
}

func (l *loader) loadEdge(node source.Node, start *draft) {
	fields := node.Fields("from", "to", "kind", "branch")
	e := edge{node: node, kind: thenEdge, label: fields.Get("branch")}
	if kind := fields.Get("kind"); kind.Present() {
		e.kind = kind.OneOf("edge kind", thenEdge, branchEdge, errorEdge)
	} else if e.label.Present() {
		e.kind = branchEdge
	}
	if e.kind == branchEdge {
		fields.Require("branch")
	} else if e.kind != "" {
		forbid(fields, "only a branch edge has a label", "branch")
	}

	e.to = l.endpoint(fields.Require("to"), endName)
	from := fields.Require("from")
	if from.Word() == startName {
		start.edges = append(start.edges, e)
	} else if d := l.endpoint(from, startName); d != nil {
		d.edges = append(d.edges, e)
	}
}

// endpoint finds the step at one end of an edge, where terminal may also stand.
func (l *loader) endpoint(node source.Node, terminal string) *draft {
	name := node.Word()
	if name == terminal {
		return nil
	}
	if d := l.drafts[name]; d != nil {
		return d
	}
	l.edgesSound = false
	switch {
	case name == startName:
		node.Errorf("no edge can lead to start; a flow only moves forward")
	case name == endName:
		node.Errorf("no edge can leave end")
	case name != "" && len(l.order) > 0:
		node.Unknown("step", append(l.readableSteps(nil), terminal))
	}
	return nil
}

// firstStep finds where a run begins, from the start edge or from entry.
func (l *loader) firstStep(start *draft, workflow source.Fields) *draft {
	var first *draft
	for i, e := range start.edges {
		if i > 0 {
			e.node.Errorf("a second edge leaves start; a run begins in one place")
			l.edgesSound = false
		} else if first = e.to; e.kind != thenEdge && e.kind != "" {
			e.node.Errorf("the edge from start must be a then edge")
		}
	}
	entry := workflow.Get("entry")
	switch {
	case entry.Present() && len(start.edges) == 0:
		first = l.endpoint(entry, "")
	case entry.Present() && first != nil && entry.Word() != first.name:
		entry.Errorf(`"entry" names %s, but the edge from start leads to %q`, hint.Quote(entry.Word()), first.name)
	case len(start.edges) == 0 && l.edgesSound:
		workflow.Get("edges").Key().Errorf("no edge leaves start; add {from: start, to: %s} under edges", l.order[0].name)
		l.edgesSound = false
	}
	return first
}

// connect gives a step its edges, and checks that they are exactly those that it needs.
func (l *loader) connect(d *draft) {
	var labels []string
	chooser, chooses := d.action.(brancher)
	if chooses {
		labels = chooser.branches()
	}
	d.branches = map[string]*step{}
	counts := map[string]int{}
	for _, e := range d.edges {
		counts[e.kind]++
		switch {
		case e.kind == "":
		case e.kind == branchEdge && !chooses:
			e.node.Errorf("step %q has no branches; only a condition, router or approval does", d.name)
		case e.kind == branchEdge:
			d.connectBranch(e, labels)
		case e.kind == thenEdge && chooses:
			e.node.Errorf("step %q chooses a branch, so this edge needs a label: branch: %s", d.name, hint.Or(labels))
		case e.kind == errorEdge && d.onError != onErrorBranch:
			e.node.Errorf("step %q can have an error edge only with on_error: branch", d.name)
		case counts[e.kind] > 1:
			e.node.Errorf("step %q already has a %s edge; it can have only one", d.name, e.kind)
		case e.kind == errorEdge:
			d.rescue = e.target()
		default:
			d.then = e.target()
		}
	}
	if d.onError == onErrorBranch && counts[errorEdge] == 0 {
		d.node.Key().Errorf("step %q has on_error: branch but no error edge; add {from: %s, to: ..., kind: error}", d.name, d.name)
	}
	for _, label := range labels {
		if _, connected := d.branches[label]; !connected {
			d.node.Key().Errorf("branch %q of step %q has no edge; add {from: %s, to: ..., branch: %s}", label, d.name, d.name, label)
		}
	}
}

func (d *draft) connectBranch(e edge, labels []string) {
	label := e.label.Word()
	_, taken := d.branches[label]
	switch {
	case label == "":
	case !slices.Contains(labels, label):
		e.label.Errorf("step %q has no branch %s; %s", d.name, hint.Quote(label), hint.Accepted(label, labels))
	case taken:
		e.label.Errorf("branch %q of step %q already has an edge; it can have only one", label, d.name)
	default:
		d.branches[label] = e.target()
	}
}
