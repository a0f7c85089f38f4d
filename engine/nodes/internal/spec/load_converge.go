package spec

import "github.com/bobbin/bobbin/engine/source"

const maxRounds = 10

func (l *loader) loadConverge(node source.Node) {
	if !node.Present() {
		return
	}
	fields := node.LenientFields("gate", "max_rounds", "on_exhaust")
	gate, onExhaust := fields.Require("gate"), fields.Get("on_exhaust")
	c := &Converge{
		Gate:         l.find(gate),
		MaxRounds:    fields.Require("max_rounds").Int(1, maxRounds, 1),
		AskOnExhaust: onExhaust.OneOf("on_exhaust value", "fail", "approval") == "approval",
	}
	if c.AskOnExhaust {
		l.needsPerson(onExhaust, "on_exhaust: approval", "use fail")
	}
	switch {
	case c.Gate == nil:
		return
	case c.Gate.Kind == LoopKind:
		gate.Errorf("the gate %q cannot be a loop, which repeats by itself", c.Gate.ID)
	case c.Gate.Retry != nil:
		l.drafts[c.Gate.Index].fields.Get("retry").Key().Errorf(`the gate of "converge" cannot have "retry": when it fails, the next round is the retry`)
	}
	for _, n := range l.graph.Nodes {
		if n.Converges = n == c.Gate || c.Gate.Follows(n); n.Converges {
			c.Nodes = append(c.Nodes, n)
		}
	}
	l.graph.Converge = c
}
