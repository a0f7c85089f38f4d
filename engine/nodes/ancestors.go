package nodes

import (
	"iter"

	"github.com/bobbin/bobbin/engine/nodes/internal/spec"
)

// ancestors yields all that a node depends on, nearest first. It costs only as much as is
// taken from it.
func ancestors(n *spec.Node) iter.Seq[*spec.Node] {
	return func(yield func(*spec.Node) bool) {
		seen := map[*spec.Node]bool{}
		for queue := []*spec.Node{n}; len(queue) > 0; queue = queue[1:] {
			for _, dependency := range queue[0].DependsOn {
				if seen[dependency] {
					continue
				}
				if !yield(dependency) {
					return
				}
				seen[dependency], queue = true, append(queue, dependency)
			}
		}
	}
}
