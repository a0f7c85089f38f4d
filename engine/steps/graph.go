package steps

import (
	"slices"
	"strings"
)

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
			if e.to != nil && slices.Contains(path, e.to.name) {
				cycle := strings.Join(path[slices.Index(path, e.to.name):], " → ")
				e.node.Errorf("this edge closes a cycle (%s → %s); a flow only moves forward", cycle, e.to.name)
			}
			walk(e.to, path)
		}
	}
	for _, d := range l.order {
		walk(d, nil)
	}
}

func (l *loader) checkReachable(first *draft) {
	if !l.edgesSound {
		return
	}
	for _, d := range l.order {
		if d != first && (first == nil || !first.leadsTo(d)) {
			d.node.Key().Errorf("step %q cannot be reached from start; add an edge to it", d.name)
		}
	}
}
