package steps

import (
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
	thenEdge     = "then"
	branchEdge   = "branch"
	errorEdge    = "error"
	transferEdge = "transfer"
	delegateEdge = "delegate"
)

// edge is one way out of a step.
type edge struct {
	node source.Node
	// kind is empty if it is not known.
	kind  string
	label source.Node
	// to is nil for end, and for a target that does not exist.
	to *draft
	// when and approval belong to an edge between agents.
	when     string
	approval bool
}

func (e edge) joinsAgents() bool { return e.kind == transferEdge || e.kind == delegateEdge }

func (e edge) target() *step {
	if e.to == nil {
		return nil
	}
	return e.to.step
}

// loadEdges joins the steps of the current level, finds the first, and checks the graph.
func (l *loader) loadEdges() {
	edges := l.fields.Get("edges")
	l.edgesLost = edges.Present() && !edges.IsList()
	// A step with a reserved name leaves it open what an edge means by that name.
	l.unsound = l.unsound || l.edgesLost || len(l.order) == 0 || l.drafts[startName] != nil || l.drafts[endName] != nil
	start := &draft{step: &step{name: startName}}
	for _, node := range edges.List() {
		l.loadEdge(node.Called("an edge"), start)
	}
	l.findFirst(start)
	for _, d := range l.order {
		if d.action != nil {
			l.connect(d)
		}
	}
	l.checkCycles()
	l.checkReachable()
	l.checkDelegates()
}

func (l *loader) loadEdge(node source.Node, start *draft) {
	if !node.Present() {
		node.Errorf("an edge must not be empty; write {from: ..., to: ...}")
		return
	}
	fields := node.Fields("from", "to", "kind", "branch", "when", "approval")
	l.edgesLost = l.edgesLost || !node.IsMap()
	e := edge{node: node, kind: thenEdge, label: fields.Get("branch")}
	if kind := fields.Get("kind"); kind.Present() {
		e.kind = kind.OneOf("edge kind", thenEdge, branchEdge, errorEdge, transferEdge, delegateEdge)
	} else if e.label.Written() {
		e.kind = branchEdge
	}
	if e.kind == branchEdge {
		fields.Require("branch")
	} else if e.kind != "" && e.label.Present() {
		forbid(fields, "only a branch edge has a label", "branch")
		e.kind = ""
	}

	from := fields.Require("from")
	origin := start
	if from.Word() != startName {
		origin = l.endpoint(from, startName)
	}
	if to := fields.Require("to"); to.Word() != endName {
		e.to = l.endpoint(to, endName)
	}
	switch {
	case origin == nil:
		l.strays = append(l.strays, e)
	case !l.takeAgentEdge(origin, e, fields):
		origin.edges = append(origin.edges, e)
	}
}

// endpoint finds the step that a node names. The terminals may also stand there.
func (l *loader) endpoint(node source.Node, terminals ...string) *draft {
	name := node.Word()
	if d := l.drafts[name]; d != nil {
		return d
	}
	l.unsound = true
	switch other := l.anywhere(name); {
	case name == "" || len(l.order) == 0 || l.excused[name]:
	case name == startName && len(terminals) > 0:
		node.Errorf("no edge can lead to start; a flow only moves forward")
	case name == endName && len(terminals) > 0:
		node.Errorf("no edge can leave end")
	case other != nil && other.agent != nil && other.within.owner != nil:
		node.Errorf("agent %q already works inside %q, and can stand in only one flow", name, other.within.owner.name)
	case other != nil && l.owner != nil:
		node.Errorf("step %q is not one of the steps of %q, and an edge cannot lead into or out of it; end finishes a round", name, l.owner.name)
	case other != nil:
		node.Errorf("step %q is inside %q, and an edge cannot lead into or out of it", name, other.within.owner.name)
	default:
		node.Unknown("step", append(l.stepNames(), terminals...))
	}
	return nil
}

// findFirst finds where a run begins, from the start edge or from entry. A body of one
// step needs neither.
func (l *loader) findFirst(start *draft) {
	if l.drafts[startName] != nil {
		return
	}
	for i, e := range start.edges {
		if i > 0 {
			e.node.Errorf("a second edge leaves start; a run begins in one place")
			l.unsound = true
		} else if l.first = e.to; e.kind != thenEdge && e.kind != "" {
			e.node.Errorf(`the edge from start takes only "from" and "to"`)
		}
	}
	entry, edges := l.fields.Get("entry"), l.fields.Get("edges")
	switch {
	case entry.Present() && len(start.edges) == 0:
		l.first = l.endpoint(entry)
	case entry.Present() && l.first != nil && entry.Word() != l.first.name && entry.Word() != "":
		entry.Errorf(`"entry" names %s, but the edge from start leads to %q; remove "entry"`, hint.Quote(entry.Word()), l.first.name)
	case len(start.edges) == 0 && len(l.order) == 1 && l.owner != nil:
		l.first = l.order[0]
	case len(start.edges) == 0 && len(l.order) > 0 && len(l.strays) == 0 && !l.edgesLost:
		edges.Key().Errorf("no edge leaves start; add {from: start, to: %s} under edges", l.order[0].name)
		l.unsound, l.edgesLost = true, !edges.Present()
	}
}
