package steps

import (
	"slices"
	"strings"
)

// graph is what is known of the edges as a whole.
type graph struct {
	// first is the step that a run begins with.
	first *draft
	// unsound is set when some edge does not join two known ends, so that it is
	// open which step leads to which.
	unsound bool
	// edgesLost is set when some edge could not be read at all.
	edgesLost bool
	// strays are the edges whose "from" is not known.
	strays []edge
	// missingEdges counts the branch and error edges that were reported missing.
	missingEdges int
}

// reachable reports whether a run is known to be able to get to a step.
func (g *graph) reachable(d *draft) bool {
	return !g.unsound && g.first != nil && (d == g.first || g.first.leadsTo(d))
}

// leadsTo reports whether some path of edges goes from d to other.
func (d *draft) leadsTo(other *draft) bool {
	if d.reach == nil {
		d.reach = map[*draft]bool{}
		d.explore(d.reach)
	}
	return d.reach[other]
}

func (d *draft) explore(reached map[*draft]bool) {
	for _, e := range d.edges {
		if e.to != nil && !reached[e.to] {
			reached[e.to] = true
			e.to.explore(reached)
		}
	}
}

// exploreAll follows the edges between agents too, and those that delegate only if it is told to.
func (d *draft) exploreAll(reached map[*draft]bool, delegating bool) {
	if d == nil || reached[d] {
		return
	}
	reached[d] = true
	for _, e := range slices.Concat(d.edges, d.agentEdges) {
		if delegating || e.kind != delegateEdge {
			e.to.exploreAll(reached, delegating)
		}
	}
}

// checkCycles reports each edge that leads back to a step on its own path.
func (l *loader) checkCycles() {
	done := map[*draft]bool{}
	var walk func(d *draft, path []string)
	walk = func(d *draft, path []string) {
		if d == nil || done[d] {
			return
		}
		done[d] = true
		path = append(path, d.name)
		for _, e := range d.edges {
			if e.to != nil && !e.node.Halted() && slices.Contains(path, e.to.name) {
				cycle := strings.Join(path[slices.Index(path, e.to.name):], " → ")
				e.node.Errorf("this edge closes a cycle (%s → %s); a flow only moves forward", cycle, e.to.name)
			}
			walk(e.to, path)
		}
	}
	walk(l.first, nil)
	for _, d := range l.order {
		walk(d, nil)
	}
}

// checkReachable reports the steps at which a part that no run gets to begins.
func (l *loader) checkReachable() {
	if l.unsound {
		return
	}
	reached := map[*draft]bool{}
	l.first.exploreAll(reached, true)
	var orphans []*draft
	for _, d := range l.order {
		if !reached[d] && !slices.ContainsFunc(l.order, func(other *draft) bool { return other.leadsTo(d) }) {
			orphans = append(orphans, d)
		}
	}
	// Each edge that is missing probably leads to one of them.
	if len(orphans) > l.missingEdges {
		for _, d := range orphans {
			d.node.Key().Errorf("%s %q cannot be reached from start; add an edge to it", d.noun(), d.name)
		}
	}
}

// checkDelegates reports what only an agent that is delegated to leads to. Its text goes back
// to the one that asked, so it follows no edge.
func (l *loader) checkDelegates() {
	if l.unsound || l.missingEdges > 0 {
		return
	}
	reached, entered := map[*draft]bool{}, map[*draft]bool{}
	l.first.exploreAll(reached, true)
	l.first.exploreAll(entered, false)
	for _, d := range l.order {
		if d.agent == nil || !reached[d] || entered[d] {
			continue
		}
		for _, e := range slices.Concat(d.edges, d.agentEdges) {
			switch {
			case e.to == nil || entered[e.to]:
			case e.kind == thenEdge:
				e.node.Errorf("%s %q cannot be reached from start: agent %q only takes tasks, and follows no edge after one", e.to.noun(), e.to.name, d.name)
			case e.kind == transferEdge:
				e.node.Warnf("agent %q only takes tasks, so it never has a conversation to transfer", d.name)
			}
		}
	}
}
