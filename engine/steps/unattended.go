package steps

import (
	"slices"

	"github.com/bobbin/bobbin/engine/source"
)

const nobodyThere = "a workflow with a trigger has no person in the chat"

// checkUnattended reports all that would need the person in the chat, under a trigger.
func (l *loader) checkUnattended(workflow source.Fields) {
	if len(l.workflow.Triggers) == 0 {
		return
	}
	if l.workflow.Private {
		forbid(workflow, nobodyThere, "private")
	}
	for _, d := range l.order {
		switch {
		case d.kind == "approval" && !d.fields.Get("approvers").Written():
			d.node.Key().Errorf(`step %q needs "approvers": %s`, d.name, nobodyThere)
		case d.kind == "ask":
			d.node.Key().Errorf("step %q cannot ask a question: %s; use an approval with approvers", d.name, nobodyThere)
		case d.kind == "handoff":
			d.node.Key().Errorf("step %q cannot hand the thread over: %s", d.name, nobodyThere)
		case d.agent != nil && slices.ContainsFunc(d.agent.grants, func(g grant) bool { return g.confirm }):
			d.node.Errorf("agent %q cannot have a tool confirmed: %s", d.name, nobodyThere)
		}
		for _, e := range d.handoffs {
			if e.approval {
				e.node.Errorf("this edge cannot ask for approval: %s", nobodyThere)
			}
		}
	}
}
