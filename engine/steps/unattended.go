package steps

import (
	"slices"

	"github.com/bobbin/bobbin/engine"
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
		case d.kind == "approval":
			l.checkSelfApproval(d)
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

// checkSelfApproval warns of a request that a trigger's run could only wait out.
func (l *loader) checkSelfApproval(d *draft) {
	a, ok := d.action.(*approval)
	if !ok || a.allowSelf || len(a.approvers.Roles) > 0 || len(a.approvers.Members) != 1 {
		return
	}
	only := a.approvers.Members[0]
	if only != "" && slices.ContainsFunc(l.workflow.Triggers, func(t engine.Trigger) bool { return t.Owner == only }) {
		d.fields.Get("approvers").Key().Warnf(
			"%s owns a trigger, and so cannot decide for its runs; name someone else too, or add allow_self: true", only)
	}
}
