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
		switch action, may := d.action.(unattended); {
		case may:
			action.checkUnattended(d, l.workflow.Triggers)
		case d.pauses:
			d.node.Key().Errorf("step %q cannot wait for a person: %s; use an approval with approvers", d.name, nobodyThere)
		case d.agent != nil && slices.ContainsFunc(d.agent.grants, func(g grant) bool { return g.confirm }):
			d.node.Errorf("agent %q cannot have a tool confirmed: %s", d.name, nobodyThere)
		}
		for _, e := range d.agentEdges {
			if e.approval {
				e.node.Errorf("this edge cannot ask for approval: %s", nobodyThere)
			}
		}
	}
}
